"""Takes a scene's Loop, and gives how it can end: its reachable states are those of an absorbing Markov chain.

A state holds only the tracks and fields that can matter. One plan gives a round's odds from any of them.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from rulesdsl.engine import failures
from rulesdsl.engine.closures import Linker
from rulesdsl.engine.exact import chains
from rulesdsl.engine.exact.cards import Carry
from rulesdsl.engine.exact.narrowing import Probe, can_fail, live_inputs, scene_of
from rulesdsl.engine.exact.planner import Plan, variable
from rulesdsl.engine.exact.runner import Answer, Failed, Runner, Table, spread
from rulesdsl.engine.rollers import Faces
from rulesdsl.model import Characters, nodes
from rulesdsl.model.analysis import dice_names, uses
from rulesdsl.pools.weights import add_into

RARE_LENGTH = 10_000
"""The odds of a scene's length stop at the first that is reached less than once in so many."""
_STATE_BYTES, _TRANSITION_BYTES = 500, 110
_STATE_STEPS = 200
"""More than a state takes to find, so that a chain too long to be solved is refused sooner."""
_FORECAST = 16
State = tuple[Any, ...]


class Transitions(NamedTuple):
    """What follows from a state that hasn't ended."""

    next: chains.Row
    total: int
    failed: Failed
    found: Table
    """By a probe."""


class SceneSolver:
    """`lower` is `lower_rule`."""

    def __init__(
        self, game: Linker, loop: nodes.Loop, lower: Callable[..., Plan], thorough: bool, faces: Faces, carry: Carry
    ) -> None:
        self.game, self.lower, self.thorough, self.carry = game, lower, thorough, carry
        self.scene = scene = scene_of(game, loop)
        self.probe: Probe | None = loop.probe
        self.faces = tuple([(name, tuple(faces[name])) for name in dice_names(scene.round) if faces.get(name)])
        self.counter = len(scene.round.inputs) - 1
        live = live_inputs(game, loop)
        self.wanted = live if loop.wanted is None else loop.wanted
        self.varying = sorted(live & scene.carried.keys(), key=scene.carried.__getitem__)
        """In the order in which a round settles them, which is most often that of the plan's last table."""
        self.counts = self.counter in live_inputs(game, nodes.Loop(loop.rule, self._without_counter(), self.probe))
        """Whether a round reads how many are finished, so that the count is part of a state."""
        self.counts |= bool(self.faces) and any(self.counter in uses(value) for value in scene.round.values)
        self._plans: dict[Any, Plan] = {}

    def _without_counter(self) -> frozenset[int]:
        return frozenset(self.wanted) - {self.counter}

    def plan(self, faces: tuple[tuple[str, Any], ...], cast: tuple[tuple[int, Any], ...] = ()) -> Plan:
        """Gives the next state, then how many of each name's faces it took, then the decks.

        With the `cast` known, it needn't ask at each effect whether two inputs are one character.
        """
        if (faces, cast) not in self._plans:
            round_, carried = self.scene.round, self.scene.carried
            wanted = [variable(carried[slot], round_.span) for slot in self.varying]
            tried = round_.values if self.thorough else can_fail(round_)
            options = {"thorough": self.thorough, "faces": dict(faces), "partly": True, "known": cast}
            options["carry"] = self.carry.following_all()
            self._plans[faces, cast] = self.lower(self.game, round_.values, (), wanted, tried=tried, **options)
        return self._plans[faces, cast]

    def probe_plan(self, probe: Probe) -> Plan:
        if None not in self._plans:
            values, carry = (*self.scene.round.values, *probe.workings), Carry(self.carry.stocks)
            self._plans[None] = self.lower(self.game, values, (), probe.wanted, tried=probe.tried, carry=carry)
        return self._plans[None]

    def chain(self, runner: Runner, given: Sequence[Any]) -> "MarkovChain":
        """One run keeps a chain for each setting of the inputs that no round changes."""
        fixed = tuple([None if slot in self.scene.carried else held for slot, held in enumerate(given)])
        if (self, fixed) not in runner.chains:
            runner.chains[self, fixed] = MarkovChain(self, runner, fixed)
        chain: MarkovChain = runner.chains[self, fixed]
        return chain

    def __call__(self, runner: Runner, asked: Mapping[Any, Table], failed: Failed) -> Iterator[Answer]:
        """`asked` has the rows for each tuple of operands. Starts that nothing later tells apart are solved as one."""
        starts: dict[tuple[Any, MarkovChain, int | None], dict[int, Any]] = {}
        for (_, *arguments), rows in asked.items():
            decks, (most, *given) = arguments[: self.carry.width], arguments[self.carry.width :]
            chain = self.chain(runner, given)
            runner.budget.spend(len(given) + 4 * len(rows))
            for row, weight in rows.items():
                add_into(starts.setdefault((row, chain, most), {}), [(chain.start(given, decks), weight)])
        for (row, chain, most), mass in starts.items():
            if most is not None:
                ends = chain.bounded(mass, most, failed)
            else:
                ends = chain.outcomes(chain.absorbed(mass)) if runner.counting else chain.reachable(mass, failed)
            if runner.counting:
                yield {row: sum(mass.values())}, ends, sum(ends.values())
            else:
                yield {row: runner.one}, ends, 1

    def lengths(self, runner: Runner, starts: Table) -> tuple[dict[int, int], Fraction]:
        """For a scene without a bound, from the weights of the Loop's operands and the decks: those of its lengths.

        Then their mean. The last length holds all the rest, if there is any.
        """
        size = self.counter + 1
        chain = self.chain(runner, next(iter(starts))[1:size])
        mass = add_into({}, ((chain.start(row[1:size], row[size:]), weight) for row, weight in starts.items()))
        ends = chain.absorbed(mass, timed=True)
        mean = Fraction(ends.pop(chains.TIME, 0), sum(ends.values()))
        total, found = sum(mass.values()), list[tuple[int, int]]()
        while (reached := sum(mass.values())) * RARE_LENGTH >= total:
            ended, mass, scale = chain.step(mass, len(found) + 1, {})
            found.append((sum(ended.values()), total))
            total *= scale
        runner.budget.spend(len(found) * (total.bit_length() ** 2 // 20_000))
        weights = [*(weight * (total // then) for weight, then in found), reached]
        return {length: weight for length, weight in enumerate(weights) if weight}, mean


class Numbering(dict[State, int]):
    """Gives each state the next number when it is first looked up."""

    def __init__(self) -> None:
        self.states: list[State] = []

    def __missing__(self, state: State) -> int:
        self[state] = number = len(self.states)
        self.states.append(state)
        return number


class MarkovChain:
    """The states that have been met, by number, and what follows from each."""

    def __init__(self, solver: SceneSolver, runner: Runner, fixed: Sequence[Any]) -> None:
        self.solver, self.runner, self.budget = solver, runner, runner.budget
        self.has_ended: Callable[[list[Any]], bool] = solver.game.rounds(solver.scene).has_ended
        self.inputs = [*fixed, 0]
        people = (it.slot for it in solver.scene.round.inputs if isinstance(it.type, Characters) and not it.type.listed)
        self.cast = tuple([(slot, fixed[slot]) for slot in people if fixed[slot] is not None])
        self.slots = [*solver.varying, *[solver.counter] * solver.counts]
        self.numbers = Numbering()
        self.states = self.numbers.states
        """The value of each of `slots`; then the decks; then, if faces were given, those that are left."""
        self.decks = slice(len(self.slots), len(self.slots) + solver.carry.width)
        self.turns: dict[int, Transitions | None] = {}
        """None for a state in which the scene has ended."""
        self.transitions = 0

    def start(self, given: Sequence[Any], decks: Sequence[Any]) -> int:
        solver, given = self.solver, (*given, 0)
        return self.numbers[*(given[slot] for slot in self.slots), *decks, *[solver.faces] * bool(solver.faces)]

    def _inputs_at(self, number: int) -> list[Any]:
        state = self.states[number]
        for place, slot in enumerate(self.slots):
            self.inputs[slot] = state[place]
        return self.inputs

    def ended(self, number: int) -> bool:
        self.budget.spend(10)
        return self.has_ended(self._inputs_at(number))

    def turn(self, number: int) -> Transitions | None:
        if number not in self.turns:
            try:
                self.turns[number] = None if self.ended(number) else self._turn(number)
            except failures.Failure as failure:
                self.turns[number] = turn = Transitions({}, 1, {}, {})
                self.runner.fail(turn.failed, failure, self.runner.one)
        return self.turns[number]

    def _visited(self, numbers: list[int]) -> Iterator[tuple[int, Transitions | None]]:
        """The list may grow meanwhile. If its first states make it look hopeless, a forecast decides."""
        budget, began, played = self.budget, self.budget.spent, 0
        for done, number in enumerate(numbers, 1):
            is_new = number not in self.turns
            yield number, (turn := self.turn(number))
            played += bool(turn and is_new)
            if turn and is_new and played >= _FORECAST and played.bit_count() == 1:
                likely = (budget.spent - began) * (len(numbers) - done) // played
                if budget.spent + likely > budget.limits.steps:
                    self._forecast([each for each in numbers[done:] if each not in self.turns])

    def _forecast(self, waiting: list[int]) -> None:
        """Refuses a hopeless list from a few states, taken from all over, which would be played in any case.

        The dearest are left out, as they may have paid for what the others share.
        """
        costs = []
        for number in spread(waiting, _FORECAST) if waiting else ():
            spent = self.budget.spent
            self.turn(number)
            costs.append(self.budget.spent - spent)
        self.budget.foresee(sum(sorted(costs)[: -_FORECAST // 4]) * (len(waiting) - _FORECAST) // (2 * _FORECAST))

    def _turn(self, number: int) -> Transitions:
        solver, runner, inputs = self.solver, self.runner, self.inputs
        faces = self.states[number][-1] if solver.faces else ()
        runner.share(plan := solver.plan(faces, self.cast))
        arguments = [*decks, *inputs] if (decks := self.states[number][self.decks]) else inputs
        table, failed = runner.run(plan, arguments)
        found, more = runner.run(solver.probe_plan(solver.probe), arguments) if solver.probe else ({}, {})
        found = {row[: -len(decks)]: ways for row, ways in found.items()} if decks else found
        if solver.counts or solver.faces:
            table = {self._extended(state, faces): weight for state, weight in table.items()}
        self.transitions += len(table)
        self.budget.spend(2 * len(table) + (_STATE_STEPS if runner.counting else 20))
        self.budget.foresee(memory_bytes=_STATE_BYTES * len(self.states) + _TRANSITION_BYTES * self.transitions)
        common = gcd(*table.values()) if runner.counting else 1
        numbers = self.numbers
        if common > 1:
            row = {numbers[state]: weight // common for state, weight in table.items()}
        else:
            row = {numbers[state]: weight for state, weight in table.items()}
        return Transitions(row, sum(row.values()) if runner.counting else 1, more | failed, found)

    def _extended(self, outputs: State, faces: Sequence[tuple[str, Any]]) -> State:
        solver, size = self.solver, len(self.solver.varying)
        taken, decks = zip(faces, outputs[size:], strict=False), outputs[size + len(faces) :]
        left = tuple([(name, given[used:]) for (name, given), used in taken if given[used:]])
        return *outputs[:size], *[self.inputs[-1] + 1] * solver.counts, *decks, *[left] * bool(solver.faces)

    def outcomes(self, ends: Mapping[int, Any], rounds: int | None = None) -> Table:
        """Each state as the bundle that a Loop gives, with only the parts that are wanted."""
        self.budget.spend(len(ends) * (6 + len(self.inputs) // 3))
        wanted, carry, bundles = self.solver.wanted, self.solver.carry, []
        for number in ends:
            inputs = *self._inputs_at(number)[:-1], rounds
            bundle = tuple([held if slot in wanted else None for slot, held in enumerate(inputs)])
            bundles.append((bundle, *carry.onward(self.states[number][self.decks])) if carry.stocks else (bundle,))
        return add_into({}, zip(bundles, ends.values(), strict=True))

    def absorbed(self, start: chains.Row, timed: bool = False) -> chains.Row:
        rows, waiting, seen = {}, list(start), set(start)
        for number, turn in self._visited(waiting):
            if turn:
                rows[number] = turn.next
                waiting += (new := [each for each in turn.next if each not in seen])
                seen.update(new)
        try:
            return chains.absorbed(rows, start, self.budget, timed)
        except chains.Trapped:
            raise failures.endless_scene(self.solver.scene.span) from None

    def step(self, mass: Mapping[int, Any], round_: int, failed: Failed) -> tuple[dict[int, Any], dict[int, Any], int]:
        """The states that have ended; those that follow the others; and by how much the second were scaled."""
        runner, turns = self.runner, self.turns
        deque(self._visited([number for number in mass if number not in turns]), maxlen=0)
        going = [(weight, turn) for number, weight in mass.items() if (turn := turns[number])]
        scale = lcm(*[turn.total for _, turn in going])
        size = going[0][0].bit_length() if going and runner.counting else 2_000
        cost = 1 + size * (30 + scale.bit_length()) // 40_000
        self.budget.spend(cost * sum([len(turn.next) + 8 for _, turn in going]) + 2 * len(mass) + 20)
        after: dict[int, Any] = {}
        for weight, turn in going:
            share, row = weight * (scale // turn.total), turn.next
            if not runner.counting:
                row = {number: runner.in_round(round_, ways) for number, ways in row.items()}
                for failure, ways in turn.failed.values():
                    runner.fail(failed, failure, weight * runner.in_round(round_, ways))
            for number, ways in row.items():
                after[number] = after.get(number, 0) + share * ways
        return {number: weight for number, weight in mass.items() if not turns[number]}, after, scale

    def _probed(self, mass: Mapping[int, Any], round_: int, found: Table) -> None:
        for number, weight in mass.items():
            for values, ways in turn.found.items() if (turn := self.turn(number)) else ():
                key = values, *self.solver.carry.untouched
                found[key] = found.get(key, 0) + weight * self.runner.in_round(round_, ways)

    def bounded(self, mass: dict[int, Any], most: int, failed: Failed) -> Table:
        """Round by round. If nothing is wanted of the end, a state that was met before has nothing more to tell."""
        solver, runner, limit = self.solver, self.runner, self.budget.limits.rounds
        seen, layers, found = set(mass), list[tuple[Table, int]](), Table()
        while mass and len(layers) < most:
            round_ = len(layers) + 1
            if solver.probe:
                self._probed(mass, round_, found)
            ended, after, scale = self.step(mass, round_, failed)
            if round_ > limit and after:
                runner.fail(failed, failures.too_many_rounds(solver.scene.span, limit), sum(after.values()))
                after = {}
            mass = after
            if not runner.counting and not solver.wanted and not solver.carry.followed and most <= limit:
                ended |= {number: after.pop(number) for number in after.keys() & seen}
                seen.update(after)
            layers.append((self.outcomes(ended, round_ - 1), scale))
        ends, scale = self.outcomes(self._at_the_bound(mass, failed), len(layers)), 1
        for outcomes, factor in reversed(layers):
            scale *= factor
            self.budget.spend(len(outcomes) * (2 + scale.bit_length() ** 2 // 100_000))
            add_into(ends, ((bundle, weight * scale) for bundle, weight in outcomes.items()))
        return found if solver.probe else ends

    def _at_the_bound(self, mass: Mapping[int, Any], failed: Failed) -> dict[int, Any]:
        """`until` is still worked out there, and may fail."""
        standing = {}
        for number, weight in mass.items():
            try:
                self.ended(number)
                standing[number] = weight
            except failures.Failure as failure:
                self.runner.fail(failed, failure, weight)
        return standing

    def reachable(self, mass: dict[int, Any], failed: Failed) -> Table:
        """For a semiring that doesn't count: a shortest way to each end, to each failure, and into a trap."""
        depths, ways, ends, found = dict.fromkeys(mass, 1), mass.copy(), Table(), Table()
        while mass:
            round_ = depths[next(iter(mass))]
            if self.solver.probe:
                self._probed(mass, round_, found)
            ended, after, _ = self.step(mass, round_, failed)
            add_into(ends, self.outcomes(ended).items())
            mass = {number: weight for number, weight in after.items() if number not in ways}
            ways |= mass
            depths |= dict.fromkeys(mass, round_ + 1)
        turns = {number: turn for number in ways if (turn := self.turns[number])}
        failing = {number for number, turn in turns.items() if turn.failed}
        failure = failures.endless_scene(self.solver.scene.span)
        for number in chains.trapped({number: turn.next for number, turn in turns.items()}, failing):
            self.runner.fail(failed, failure, ways[number] * self.runner.stuck(depths[number]))
        return found if self.solver.probe else ends
