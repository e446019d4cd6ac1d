"""Takes a layout and queries, and walks along the faces: for their joint odds, or for one way to get some answers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, product
from operator import getitem
from typing import Any, NamedTuple

from rulesdsl.limits import Budget
from rulesdsl.pools.cards import Hand
from rulesdsl.pools.cost import STEPS_PER_CHARGE, product_steps, table_bytes
from rulesdsl.pools.die import Landed, Rivals
from rulesdsl.pools.layout import Formula, Made, PoolLayout, Query, Source, queries_in, source_parts
from rulesdsl.pools.operations import Pairs, Unblocked
from rulesdsl.pools.recipe import Joint, Reading
from rulesdsl.pools.solvers.compositions import Solver
from rulesdsl.pools.walk.circuit import Lazy, Machine, Wire, fixed, gate, in_turns
from rulesdsl.pools.walk.pairings import Asked, as_losses
from rulesdsl.pools.walk.pieces import Counts, counts_of, measured, terms_of
from rulesdsl.pools.walk.sources import Sources, WalkTurn
from rulesdsl.pools.weights import Weights, unpack

State = tuple[int, ...]
"""That of each machine."""
Extra = Callable[[dict[int, Counts]], Wire]
"""A query of the caller's own, given the pools of the layout."""

_WIDEST_SUM = 20_000
_SMALL_CAP = 3
_VALUES = 3
"""That a wire takes, as a guess."""
_SHORT_WALK = 5_000


class _Packed(NamedTuple):
    """One sum is kept out of the states, and packed into the weights: a shift then adds to all its values at once."""

    place: int
    cap: int | None
    increments: list[Wire]
    floors: dict[int, int]
    """The least that each turn can add. At -1, what is there from the start."""
    span: int


class _Route(NamedTuple):
    turns: list[WalkTurn]
    machines: list[Machine]
    packed: _Packed | None

    def effort(self) -> int:
        """Grows as the states do, with the wires that are held at once."""
        changes = [0] * (len(self.turns) + 1)
        for first, last in (each for machine in self.machines for each in machine.held()):
            changes[first] += 1
            changes[last] -= 1
        return sum([_VALUES**held for held in accumulate(changes)])


class Walk:
    def __init__(
        self, layout: PoolLayout, asked: Sequence[Asked], solve: Solver, budget: Budget, every_hand: bool = False
    ) -> None:
        self._asked = asked = list(map(as_losses, asked))
        self._queries = [query for each in asked for query in queries_in(each)]
        read = {part for query in self._queries for part in source_parts(query.source) if isinstance(part, int)}
        # A hand that nobody looks at leaves the odds of the others as they were. Dice are rolled, since they may fail.
        pools = [(at, pool) for at, pool in layout.pools if every_hand or at in read or not isinstance(pool, Hand)]
        self.sources = Sources(PoolLayout(tuple(pools)), solve, budget)
        self._budget = budget

    def _route(self, descending: bool, backwards: bool, packs: bool, extra: Extra | None) -> _Route:
        turns, piles = self.sources.turns(descending, backwards)
        pools = {number: counts_of(source, piles, descending) for number, source in self.sources.pools.items()}
        counted = Lazy[Source, Counts](lambda source: counts_of(source, pools, descending))

        def wire(asked: Asked, is_answer: bool = False) -> Wire:
            if isinstance(asked, Formula):
                return gate(asked.function, *map(wire, asked.parts))
            self._budget.spend(20 * len(counted[_viewed(asked)].each))
            return measured(asked.reading, counted[_viewed(asked)], descending, is_answer)

        queries = [(at, it) for at, it in enumerate(self._asked) if packs and isinstance(it, Query)]
        sums = [found for at, it in queries if (found := _packable(at, it.reading, counted[_viewed(it)]))]
        packed = max(sums, key=lambda each: each.span, default=None)
        machines = [
            Machine(fixed(0), packed.increments) if packed and at == packed.place else Machine(wire(each, True))
            for at, each in enumerate(self._asked)
        ]
        machines += [Machine(extra(pools))] if extra else []
        self._budget.spend(sum([machine.size for machine in machines]) * 12)
        return _Route(turns, machines, packed)

    def _best_route(self, packs: bool, extra: Extra | None = None) -> _Route:
        made = (part for query in self._queries for part in source_parts(query.source) if isinstance(part, Made))
        from_the_top = any(isinstance(part.operation, Pairs | Unblocked) for part in made)
        directions, orders = (True, False)[: 1 if from_the_top else 2], (True, False)[: len(self.sources.streams) or 1]
        routes: list[tuple[int, _Route]] = []
        for descending, backwards in product(directions, orders):
            route = self._route(descending, backwards, packs, extra)
            routes.append((effort := route.effort(), route))
            # One wire for each query is as few as any order holds, and a short walk is over before another is planned.
            is_narrow = effort <= (len(route.turns) + 1) * _VALUES ** sum([each.start >= 0 for each in route.machines])
            if is_narrow or effort * self.sources.breadth < _SHORT_WALK:
                break
        return min(routes, key=lambda each: each[0])[1]

    def joint(self, extra: Extra | None = None) -> Joint:
        # Where the faces are read too they determine a sum, and the packed numbers would be all gaps.
        packs = not any(isinstance(it.reading, Reading) and it.reading.measure == "faces" for it in self._queries)
        turns, machines, packed = self._best_route(packs, extra)
        total, budget = self.sources.total, self._budget
        width = total.bit_length() // 8 + 1
        bits = width * 8 * (packed.span // 4 + 1 if packed else 1)
        each = 1 + product_steps(bits, min(total.bit_length() // 4, 200)) + bits // 2500
        live: dict[State, Weights] = {tuple([machine.start for machine in machines]): self.sources.start}
        done: dict[State, int] = {}
        for at, turn in enumerate(turns):
            spent = budget.spent
            live = self._advance(live, at, turn, machines, packed, width * 8, each)
            if turn.rest:
                rest = Lazy(turn.rest)
                for state in [state for state in live if not state or max(state) < 0]:
                    weight = sum([weight * rest[left] for left, weight in live.pop(state).items()])
                    done[state] = done.get(state, 0) + weight
            if not live:
                break
            # A later turn seldom costs much less than this one, short of the last of each stream.
            later = max(len(turns) - at - 1 - 2 * len(self.sources.streams), 0)
            entries = sum(map(len, live.values()))
            budget.foresee((budget.spent - spent) * later // 4, table_bytes(2 * entries, bits) + 600 * len(live))
        done |= dict.fromkeys(live, self.sources.total)  # There was nothing to roll.
        return self._answers(done, machines, packed, width), total

    def _advance(
        self,
        live: dict[State, Weights],
        at: int,
        turn: WalkTurn,
        machines: list[Machine],
        packed: _Packed | None,
        slot_bits: int,
        each: int,
    ) -> dict[State, Weights]:
        floor = packed.floors.get(at, 0) if packed else 0
        follow = _follower(machines, at)
        ways, unit, span = Lazy(turn.ways), turn.unit, turn.span
        after: defaultdict[State, Weights] = defaultdict(dict)
        steps, per_target = 60 * len(machines), 3 + len(machines) // 2
        for state, weights in live.items():
            targets: dict[int, tuple[Weights, int]] = {}
            for left, weight in weights.items():
                options = ways[left // unit % span]
                steps += each * len(options) + 1
                if steps > STEPS_PER_CHARGE:
                    steps = self._charged(steps, machines)
                for count, change, way in options:
                    if count in targets:
                        into, shift = targets[count]
                    else:
                        reached, added = follow(state, count)
                        targets[count] = into, shift = after[reached], (added - floor) * slot_bits
                    then = left + change
                    into[then] = into.get(then, 0) + (weight * way << shift)
            steps += 6 + per_target * len(targets)
        self._charged(steps + 2 * sum(map(len, ways.values())), machines)
        return after

    def _charged(self, steps: int, machines: list[Machine]) -> int:
        for machine in machines:
            steps, machine.work = steps + machine.work, 0
        self._budget.spend(steps)
        return 0

    def _answers(
        self, done: dict[State, int], machines: list[Machine], packed: _Packed | None, width: int
    ) -> dict[tuple[Any, ...], int]:
        values = [machine.answers() for machine in machines]
        self._budget.spend(len(done) * (3 + len(machines)))
        found = {tuple(map(getitem, values, state)): weight for state, weight in done.items() if weight}
        if not packed:
            return found
        place, cap, lowest, result = packed.place, packed.cap, sum(packed.floors.values()), dict[tuple[Any, ...], int]()
        for row, number in found.items():
            self._budget.spend(10 + number.bit_length() // (8 * width) * 3)
            for value, weight in unpack(number, width, lowest).items():
                key = (*row[:place], value if cap is None else min(value, cap), *row[place + 1 :])
                result[key] = result.get(key, 0) + weight
        return result

    def piles_for(self, wanted: tuple[Any, ...]) -> list[list[Landed]] | None:
        """The dice of each pile on one way to these answers."""
        turns, machines, _ = self._best_route(packs=False)
        first = tuple([machine.start for machine in machines])
        paths: dict[tuple[State, int], Any] = {(first, left): None for left in self.sources.start}
        for at, turn in enumerate(turns):
            follow, ways = _follower(machines, at), Lazy(turn.ways)
            after: dict[tuple[State, int], Any] = {}
            for (state, left), path in paths.items():
                options = ways[left // turn.unit % turn.span]
                self._charged(len(options) * (4 + len(machines)), machines)
                for count, change, _ in options:
                    after.setdefault((follow(state, count)[0], left + change), (turn, count, path))
            values = [machine.answers() for machine in machines]
            paths = {key: path for key, path in after.items() if all(map(_may_give, values, key[0], wanted))}
        if not paths:
            return None
        piles: list[list[Landed]] = [[] for _ in self.sources.piles]
        path = next(iter(paths.values()))
        while path:
            turn, count, path = path
            if turn.landed:
                piles[turn.pile] += [turn.landed] * count
        return piles


def _follower(machines: list[Machine], turn: int) -> Callable[[State, int], tuple[State, int]]:
    """The Step of all the machines together. No more than one has a sum."""
    starts = tuple([machine.start for machine in machines])
    if starts.count(0) == 1:  # The others had their answers from the start, so no move comes twice.
        place = starts.index(0)
        only, before, after = machines[place].turn(turn), starts[:place], starts[place + 1 :]

        def follow_one(state: State, count: int) -> tuple[State, int]:
            reached, added = only(state[place], count)
            return before + (reached,) + after, added  # noqa: RUF005 (the quicker spelling)

        return follow_one
    steps = [machine.turn(turn) for machine in machines]
    known: list[defaultdict[int, dict[int, tuple[int, int]]]] = [defaultdict(dict) for _ in steps]

    def follow(state: State, count: int) -> tuple[State, int]:
        reached, added = [], 0
        for place, own in enumerate(state):
            if own not in (moves := known[place][count]):
                moves[own] = steps[place](own, count)
            then, more = moves[own]
            reached.append(then)
            added += more
        return tuple(reached), added

    return follow


def _may_give(values: dict[int, Any], state: int, wanted: Any) -> bool:
    return state >= 0 or bool(values[state] == wanted)


def _viewed(query: Query) -> Source:
    source = query.source
    for view in () if isinstance(query.reading, Rivals) else query.reading.views:
        source = Made(view, (source,))
    return source


def _packable(place: int, reading: Reading | Rivals, pool: Counts) -> _Packed | None:
    """The reading, if it is a sum that is worth packing."""
    terms = terms_of(reading, pool)
    if not terms or isinstance(reading, Rivals) or (reading.cap is not None and reading.cap <= _SMALL_CAP):
        return None
    floors: dict[int, int] = {}
    for factor, wire in terms:
        least = factor * wire.value if wire.turn < 0 else min(factor, 0) * min(wire.most, pool.most)
        floors[wire.turn] = floors.get(wire.turn, 0) + least
    dice = min(pool.most, sum([wire.most for _, wire in terms]))
    span = max(0, *[factor for factor, _ in terms]) * dice - sum([floors[turn] for turn in floors if turn >= 0])
    if span > min(_WIDEST_SUM, 40 * len(terms) * (dice + 1)):
        return None
    return _Packed(place, reading.cap, [wire for wire in in_turns(terms) if wire.turn >= 0], floors, span)
