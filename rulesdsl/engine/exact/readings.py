"""Finds what a rule reads of each roll of dice, so that only the joint odds of those readings are worked out.

Dice are lowered to Terms. A PoolRoll is one roll with all that is read of it. A reading of dice that were only joined
or narrowed is pushed down to their rolls; when that can't be done, the faces themselves are what is read.
"""

from collections.abc import Callable
from itertools import count
from typing import assert_never

from rulesdsl.engine.exact.formulas import Formulas
from rulesdsl.engine.exact.planner import Graph, PlanStep, variable, variables_in
from rulesdsl.engine.exact.terms import (
    Branching,
    Combining,
    Demand,
    KnownDice,
    Moving,
    NewCards,
    NewDice,
    PoolRoll,
    Term,
    branchings,
    is_test,
    kinds_in,
    only_if,
)
from rulesdsl.engine.operations import applied, match_of, tupled
from rulesdsl.errors import Span
from rulesdsl.model import Node
from rulesdsl.model.analysis import walk
from rulesdsl.model.builders import constant, total
from rulesdsl.pools.layout import Made, PoolLayout, Query
from rulesdsl.pools.operations import Joined
from rulesdsl.pools.recipe import Fresh, Known, Measure, Reading, Then, Together

_MOST_BRANCHINGS = 4
_MOST_GUESSES = 1100
_FEW_COUNTS = 3


class Readings:
    def __init__(self, graph: Graph, combine: Callable[[Node], Node]) -> None:
        self.graph = graph
        self.combine = combine
        """Splits an operation on lowered operands into steps."""
        self.rolls: list[PoolRoll] = []
        self._numbers = count()
        self.guesses: dict[tuple[int, range], tuple[int, Node]] = {}
        """For a variable and a range: the guess, and the flag that confirms it."""

    def share(self, term: Term) -> Term:
        """The same dice with all that rolls made a PoolRoll, so that they can be read more than once."""
        parts = list(term.walk())
        if not any(part.rolls for part in parts):
            return term
        if term.rolls or not any(isinstance(part.op, PoolRoll) for part in parts):
            return self.roll(term)
        parts = list(term.parts)
        if isinstance(term.op, Branching):
            taken = [applied(place.__eq__, term.span, term.op.which) for place in range(len(parts))]
            parts = list(map(only_if, taken, parts))
        return term._replace(parts=tuple(map(self.share, parts)))

    def roll(self, term: Term) -> Term:
        roll = PoolRoll(term, next(self._numbers))
        recipe = roll.recipe = self._recipe(term, roll)
        roll.place = len(self.graph.steps)
        self.graph.steps.append(PlanStep("dice", (), recipe, variables_in(recipe)))
        self.rolls.append(roll)
        return Term(roll, term.span)

    def _recipe(self, term: Term, consumer: PoolRoll) -> Node:
        span, inner = term.span, term
        while isinstance(inner.op, Moving) and not inner.rolls:
            inner = inner.parts[0]
        match op := inner.op if isinstance(inner.op, (PoolRoll, KnownDice, Combining)) else term.op:
            case NewDice():
                return applied(lambda handful: Fresh(handful, span), span, op.handful)
            case NewCards():
                return op.hand
            case PoolRoll() | KnownDice() | Combining():
                return applied(Known, span, self._read(Demand("faces", consumer=consumer), term))
            case Moving():
                before = self._recipe(term.parts[0], consumer)
                return applied(lambda recipe, move: Then(recipe, move, span) if move else recipe, span, before, op.made)
            case "join":
                return applied(lambda *each: Together(each), span, *[self._recipe(p, consumer) for p in term.parts])
            case Branching():
                return Node("pick", "number", span, (op.which, *[self._recipe(p, consumer) for p in term.parts]))
            case _:
                assert_never(op)

    def read(self, measure: Measure, term: Term, match: Node | None = None, cap: int | None = None) -> Node:
        found = self._read(Demand(measure, (), match, cap), self.share(term))
        return applied(lambda face: face or 0, term.span, found) if measure in ("highest", "lowest") else found

    def straight(self, term: Term, floor: int) -> Node:
        """Of which the caller only asks whether it is `floor` or more, and if so what it is."""
        if not any(isinstance(roll.term.op, NewCards) for roll in term.pool_rolls):
            return self.read("straight", term)
        return self._read_together(Demand("straight", floor=floor), self.share(term))

    def most(self, term: Term, rivals: Node) -> Node:
        return self._read_together(Demand("matches", (), rivals), self.share(term))

    def top_face(self, term: Term) -> Node:
        """None without dice."""
        return self._read_together(Demand("highest"), term)

    def _read(self, demand: Demand, term: Term) -> Node:
        span, parts = term.span, term.parts
        match op := term.op:
            case PoolRoll():
                return self._demand(demand, op, span)
            case Moving():
                if not (op.when and self._decided_by(op.when, parts[0]) and branchings(term) <= _MOST_BRANCHINGS):
                    return self._read(demand._replace(views=(op, *demand.views)), parts[0])
                which, parts = op.when, (parts[0], term._replace(op=op._replace(when=None)))
            case Branching():
                which = op.which
            case "join":
                return self._read_join(demand, term)
            case KnownDice():
                whole = demand.measure == "faces" and not demand.views
                return op.faces if whole else applied(Reading.of, span, demand.reading(span), op.faces)
            case Combining():
                return self._read_together(demand, term)
            case NewDice() | NewCards():
                raise AssertionError("Dice are shared before they are read.")
            case _:
                assert_never(op)
        return self.combine(Node("pick", "number", span, (which, *[self._read(demand, part) for part in parts])))

    def _decided_by(self, node: Node, term: Term) -> bool:
        varying = self.graph.varies(node)
        return any(self.graph.descends(varying, part.op.place) for part in term.walk() if isinstance(part.op, PoolRoll))

    def _read_join(self, demand: Demand, term: Term) -> Node:
        span, measure, views = term.span, demand.measure, demand.views
        rolls = term.pool_rolls
        if len(rolls) > 1 and all(roll.group is rolls[0].group for roll in rolls):
            return self._read_together(demand, term)
        if measure in ("sum", "size", "count", "highest", "lowest") and all(view.move.kind == "only" for view in views):
            parts = [self._read(demand, part) for part in term.parts]
            if measure not in ("highest", "lowest"):
                return self.combine(total(parts, span))
            best, pick = parts[0], max if measure == "highest" else min
            for part in parts[1:]:
                better = applied(lambda a, b: b if a is None else a if b is None else pick(a, b), span, best, part)
                best = self.combine(better)
            return best
        if term.is_for_a_layout:
            return self._read_together(demand, term)
        if views and views[0].move.kind == "keep":  # The best dice of all are among the best dice of each.
            term = term._replace(parts=tuple(Term(views[0], views[0].node.span, (part,)) for part in term.parts))
        return self._read(demand, self.roll(term))

    def _read_together(self, demand: Demand, term: Term) -> Node:
        """Makes one step of as many of the rolls as don't depend on one another. The others are read as faces."""
        graph, span, rolls = self.graph, term.span, term.pool_rolls
        needs, members = variables_in(self._source(term, rolls)), list[PoolRoll]()
        for roll in sorted(rolls, key=lambda roll: -roll.place):
            if not graph.descends(needs, roll.place) and (not members or self._merged(members[0], roll)):
                members.append(roll)
        source = self._source(term, members)
        if members and not graph.descends(variables_in(source), members[0].place):
            return self._demand(demand._replace(source=source, consumer=None), members[0], span)
        source = self._source(term, []) if members else source
        return applied(lambda *parts: Query(*parts).of({}), span, source, demand.reading(span))

    def _source(self, term: Term, members: list[PoolRoll]) -> Node:
        span, parts = term.span, [self._source(part, members) for part in term.parts]
        match op := term.op:
            case PoolRoll() if op in members:
                return constant(op.number, span)
            case PoolRoll() | KnownDice():
                return applied(Known, span, self._read(Demand("faces"), term))
            case Branching():
                return Node("pick", "number", span, (op.which, *parts))
            case Moving():
                operation = op.made
            case Combining():
                operation = op.operation
            case "join":
                operation = constant(Joined(), span)
            case NewDice() | NewCards():
                raise AssertionError("Dice are shared before they are read.")
            case _:
                assert_never(op)
        return applied(lambda made, *each: Made(made, each) if made else each[0], span, operation, *parts)

    def merge(self, one: Term, other: Term) -> None:
        """For two rolls that are known not to depend on one another."""
        is_merged = self._merged(*one.pool_rolls, *other.pool_rolls)
        assert is_merged

    def _merged(self, one: PoolRoll, other: PoolRoll) -> bool:
        graph = self.graph
        if one.group is other.group:
            return True
        first, last = sorted((one.place, other.place))
        earlier, later = graph.steps[first], graph.steps[last]
        if graph.descends(earlier.reads, last) or graph.descends(later.reads, first):
            return False
        graph.steps[last] = later._replace(reads=earlier.reads | later.reads)
        graph.vacate(first)
        group = sorted(one.group + other.group, key=lambda roll: roll.number)
        for roll in group:
            roll.group, roll.place = group, last
            graph.producer |= dict.fromkeys(roll.demands, last)
        return True

    def _demand(self, demand: Demand, roll: PoolRoll, span: Span) -> Node:
        graph, reading, source = self.graph, demand.reading(span), demand.source
        if graph.descends(variables_in(reading), roll.place):
            guessed = None if source else self._guessing(demand, roll, span)
            return guessed or applied(
                Reading.of, span, reading, self._demand(Demand("faces", source=source), roll, span)
            )
        reading = applied(Query, span, source, reading) if source else reading
        reads = variables_in(reading)
        shared = roll.shared if reading.is_constant and demand.consumer is None else None
        if shared and reading.value in shared:
            return variable(shared[reading.value], span)
        out = graph.new_variable()
        if shared is not None:
            shared[reading.value] = out
        roll.demands[out] = demand
        graph.varying.add(out)
        if demand.measure == "faces":
            graph.faces.add(out)
        graph.producer[out] = roll.place
        step = graph.steps[roll.place]
        graph.steps[roll.place] = step._replace(reads=step.reads | reads)
        return variable(out, span)

    def _guessing(self, demand: Demand, roll: PoolRoll, span: Span) -> Node | None:
        """For a test that depends on the roll itself, as in `count(p = highest(p))`: the dice are read against every
        bound that their faces can tell apart, and later the rows with a wrong one are dropped."""
        graph, kinds = self.graph, kinds_in(roll.term)
        tested = [part for node in walk(demand.reading(span)) if is_test(node) for part in node.operands]
        bounds = {part.slot for part in tested if part.slot is not None and graph.descends([part.slot], roll.place)}
        if not kinds or None in kinds or not bounds or demand.measure == "faces":
            return None
        possible = range(min(die.bottom for die in kinds if die) - 1, max(die.top for die in kinds if die) + 2)
        unguessed = variables_in(demand._replace(guessed=tuple((each, -1) for each in bounds)).reading(span))
        if len(possible) ** len(bounds) > _MOST_GUESSES or graph.descends(unguessed, roll.place):
            return None

        def is_right(actual: int, guess: int) -> bool:
            return guess == max(possible[0], min(actual, possible[-1]))

        for bound in bounds:
            if (bound, possible) not in self.guesses:
                guess = graph.add(possible, constant(None, span))
                right = applied(is_right, span, variable(bound, span), guess)
                self.guesses[bound, possible] = guess.number, graph.add("confirm", right)
        guessed = tuple((bound, self.guesses[bound, possible][0]) for bound in bounds)
        found = self._demand(demand._replace(guessed=guessed), roll, span)
        # Reading the confirmations too keeps anything from seeing what a wrong guess gave.
        return graph.bind(applied(lambda *each: each[0], span, found, *(self.guesses[b, possible][1] for b in bounds)))

    def finish(self, formulas: Formulas) -> None:
        """Completes each roll's step, now that all its readings are known."""
        for roll in reversed(self.rolls):
            if roll.group[1:] or isinstance(roll.term.op, NewCards) or any(it.source for it in roll.demands.values()):
                if roll is roll.group[0]:
                    self._finish_layout(roll.group, formulas)
                continue
            span, step = roll.term.span, self.graph.steps[roll.place]
            readings = [each.reading(span, _only_tests(each, roll)) for each in roll.demands.values()]
            node = tupled(span, step.node, tupled(span, *readings))
            self.graph.steps[roll.place] = PlanStep("dice", tuple(roll.demands), node, variables_in(node))
            roll.tests = self._tests(roll)

    def _finish_layout(self, group: list[PoolRoll], formulas: Formulas) -> None:
        span, numbers = group[0].term.span, [roll.number for roll in group]
        layout = applied(
            lambda *each: PoolLayout(tuple(zip(numbers, each, strict=True))), span, *[it.recipe for it in group]
        )
        queries = {
            out: applied(Query, span, demand.source or constant(roll.number, span), demand.reading(span))
            for roll in group
            for out, demand in roll.demands.items()
        }
        counts = [out for roll in group for out, demand in roll.demands.items() if demand.measure == "count"]
        if len(counts) == len(queries) > _FEW_COUNTS:
            queries = formulas.absorbed(queries, group[0].place)
        node = tupled(span, layout, tupled(span, *queries.values()))
        self.graph.steps[group[0].place] = PlanStep("dice", tuple(queries), node, variables_in(node))

    def _tests(self, roll: PoolRoll) -> tuple[list[Node], bool] | None:
        ops = [term.op for term in roll.term.walk()]
        if not any(isinstance(op, PoolRoll) for op in ops):
            return None
        tests, ranked = [], False
        for demand in roll.demands.values():
            ops += demand.views
            if demand.measure == "faces" and demand.consumer and demand.consumer.tests:
                tests += demand.consumer.tests[0]
                ranked |= demand.consumer.tests[1]
            elif demand.measure not in ("count", "size"):
                return None
            elif demand.match:
                tests.append(demand.match)
        for move, node, _ in (op for op in ops if isinstance(op, Moving)):
            match move.kind:
                case "compound" | "matched":
                    return None
                case "keep" | "drop":
                    ranked = True
                case "only" | "explode" | "reroll":
                    ranked |= move.kind == "reroll" and len(node.operands) > 2
                    tests.append(match_of(node.operands[1]))
                case _:
                    assert_never(move.kind)
        if any(map(self.graph.varies, tests)) or (ranked and "join" in ops):
            return None
        return tests, ranked


def _only_tests(demand: Demand, roll: PoolRoll) -> list[Node] | None:
    """Faces that a later roll can't tell apart are one. Ranking tells them apart, unless the dice are all alike."""
    if demand.consumer is None or demand.consumer.tests is None:
        return None
    tests, ranked = demand.consumer.tests
    return tests if not ranked or (len(kinds := kinds_in(roll.term)) == 1 and None not in kinds) else None
