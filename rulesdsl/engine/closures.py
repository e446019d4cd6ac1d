"""Compiles expressions to closures. Each reads one sequence of slots, whose last item is the Roller if it rolls."""

import operator
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, Protocol, TypeVar, assert_never

from rulesdsl.engine import failures
from rulesdsl.engine.gathering import Gathering, times_applied, without_debts
from rulesdsl.engine.operations import answer_of, arguments_of, as_draw, as_pick, last_faces, match_of, move_of
from rulesdsl.engine.tables import Finder
from rulesdsl.engine.totals import Totals
from rulesdsl.engine.values import said
from rulesdsl.errors import Span
from rulesdsl.language.comparisons import COMPARISONS
from rulesdsl.language.functions import COUNT, MOST, SUM, Numeric, PoolFunction, PoolOperation
from rulesdsl.language.moves import Move
from rulesdsl.limits import Limits
from rulesdsl.model import DICE, Line, Node, Rule, Ruleset, Value, nodes
from rulesdsl.model.analysis import rolls, slots_read, value_rolls, with_face
from rulesdsl.model.builders import constant
from rulesdsl.model.rules import Scene
from rulesdsl.pools.die import Handful
from rulesdsl.pools.operations import Changed
from rulesdsl.pools.recipe import MEASURES

Closure = Callable[[Any], Any]
T = TypeVar("T")

_IT = -2
"""The slot that stands for `it`."""
_FACE = operator.itemgetter(0)
_PLAIN: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "within": lambda value, one, other: one <= value <= other or other <= value <= one,
    "member": lambda who, team: who in team,
    "length": len,
}


class Linker(Protocol):
    """What closures need of the rest of the ruleset."""

    ruleset: Ruleset

    def once(self, key: Hashable, make: Callable[[], T]) -> T: ...
    def can_end(self, row: Node, reads: tuple[int, ...]) -> Callable[..., bool]: ...
    def finder(self, lookup: Node) -> Finder: ...
    def call(self, rule: Rule, given: Sequence[Any], roller: Any) -> list[Any]: ...
    def outputs(self, rule: Rule, slots: list[Any]) -> tuple[Any, ...]: ...
    def loop(self, scene: Scene, arguments: Sequence[Any], roller: Any) -> tuple[Any, ...]: ...
    def rounds(self, scene: Scene) -> Any: ...


class Compiler:
    def __init__(self, game: Linker, place: Callable[[int], int] = int) -> None:
        self.game = game
        self.limits = game.ruleset.limits
        self.place = place
        """Where a slot is in the sequence."""

    def __call__(self, node: Node) -> Closure:
        match op := node.op:
            case nodes.Slot():
                return operator.itemgetter(self.place(op.number))
            case nodes.Constant():
                value = op.value
                return lambda _: value
            case nodes.Computed():
                return self._function(op.function, node.operands)
            case nodes.Add():
                return self._add(node)
            case nodes.Compare():
                return self._function(COMPARISONS[op.operator], node.operands)
            case "if":
                condition, then, otherwise = map(self, node.operands)
                return lambda slots: then(slots) if condition(slots) else otherwise(slots)
            case Numeric():
                return self._numeric(op, node)
            case PoolFunction():
                return self._reading(op, node)
            case nodes.RollDice() | nodes.Gather():
                handful, site = self.handful(node), node.span
                return lambda slots: slots[-1].throw(handful(slots), site)
            case nodes.Draw():
                count, deck = self(node.operands[0]), op.deck
                return lambda slots: slots[-1].deal(deck, count(slots), node.span)
            case nodes.Rolls():
                return self._rolls(op, node)
            case nodes.Each():
                return self._each(op, node)
            case PoolOperation():
                return self._operation(op, node)
            case "it":
                raise AssertionError("It is given a slot, by `new_face`.")
            case nodes.Multiply():
                return self._multiply(op, node)
            case Move():
                return self._move(op, node)
            case nodes.FaceTest():
                return self(match_of(node))
            case nodes.Lookup():
                return self(as_pick(node, self.game.finder(node)))
            case nodes.CallRule() | nodes.Play():
                return self.call(op, node, self.game.call)
            case nodes.Loop():
                scene, parts = self.game.ruleset.rules[op.rule].scene, list(map(self, node.operands))
                assert scene
                return lambda slots: self.game.loop(scene, [part(slots) for part in parts], slots[-1])
            case nodes.Output():
                return self._function(operator.itemgetter(op.place), node.operands)
            case "and" | "or":
                return self._short_circuit(node)
            case "not" | "within" | "member" | "length":
                return self._function(_PLAIN[op], node.operands)
            case "pick":
                return self._pick(node)
            case "weighted":
                return self(as_draw(last_faces(node, self.limits)))
            case "again":
                return self._again(node)
            case nodes.Concat():
                return self._function(partial(_concatenated, op, node.span, self.limits), node.operands)
            case "repeat":
                return self._repeat(node)
            case "join":
                return self._join(node)
            case "answer":
                return self._function(partial(_answer, node), node.operands)
            case "attempt":
                return partial(_attempt, self(node.operands[0]))
            case _:
                assert_never(op)

    def _function(self, function: Callable[..., Any], operands: Sequence[Node]) -> Closure:
        if len(operands) == 1:
            only = self(operands[0])
            return lambda slots: function(only(slots))
        if len(operands) == 2:
            left = self(operands[0])
            if isinstance(second := operands[1].op, nodes.Constant):
                value = second.value
                return lambda slots: function(left(slots), value)
            right = self(operands[1])
            return lambda slots: function(left(slots), right(slots))
        parts = list(map(self, operands))
        return lambda slots: function(*[part(slots) for part in parts])

    def _add(self, node: Node) -> Closure:
        terms = [(sign, self(term)) for sign, term in node.terms]
        most = self.limits.computed_number

        def add(slots: Any) -> int:
            total = 0
            for sign, term in terms:
                total += sign * term(slots)
            if -most <= total <= most:
                return total
            raise failures.too_large(node.span, self.limits)

        if sum([not term.is_constant and term.slot is None and rolls(term) for term in node.operands]) < 2:
            return add
        told = Totals(self, self.handful).number(node, add)
        return lambda slots: add(slots) if slots[-1].total is None else told(slots)

    def _multiply(self, op: nodes.Multiply, node: Node) -> Closure:
        first, *rest = map(self, node.operands)
        factors = [(nodes.PRODUCTS[symbol], factor) for symbol, factor in zip(op.symbols, rest, strict=True)]
        most = self.limits.computed_number

        def multiply(slots: Any) -> Any:
            product = first(slots)
            for operation, factor in factors:
                try:
                    product = operation(product, factor(slots))
                except ZeroDivisionError:
                    raise failures.division_by_zero(node.span) from None
                if not -most <= product <= most:
                    raise failures.too_large(node.span, self.limits)
            return product

        return multiply

    def _numeric(self, function: Numeric, node: Node) -> Closure:
        most, divisor = self.limits.computed_number, function.divisor
        if divisor is None and not function.grows:
            return self._function(function.apply, node.operands)

        def guarded(*numbers: int) -> int:
            if divisor is not None and not numbers[divisor]:
                raise failures.division_by_zero(node.span)
            if abs(result := function.apply(*numbers)) > most and function.grows:
                raise failures.too_large(node.span, self.limits)
            return result

        return self._function(guarded, node.operands)

    def _short_circuit(self, node: Node) -> Closure:
        parts = list(map(self, node.operands))
        if len(parts) != 2:
            combine = all if node.op == "and" else any
            return lambda slots: combine(part(slots) for part in parts)
        left, right = parts
        if node.op == "and":
            return lambda slots: left(slots) and right(slots)
        return lambda slots: left(slots) or right(slots)

    def _pick(self, node: Node) -> Closure:
        which, branches = self(node.operands[0]), node.operands[1:]
        if all(branch.is_constant for branch in branches):
            values = [branch.value for branch in branches]
            return lambda slots: values[which(slots)]
        closures = list(map(self, branches))
        return lambda slots: closures[which(slots)](slots)

    def _again(self, node: Node) -> Closure:
        row, *answers = map(self, node.operands)
        reads = tuple(sorted(slots_read(node.operands[:1])))
        can_end, places = self.game.can_end(node.operands[0], reads), list(map(self.place, reads))

        def again(slots: Any) -> Any:
            if not can_end(*[slots[place] for place in places]):
                raise failures.endless_again(node.span)
            return answers[slots[-1].again(partial(row, slots), node.span)](slots)

        return again

    def _repeat(self, node: Node) -> Closure:
        body, how_often = map(self, node.operands)

        def repeat(slots: Any) -> Any:
            times = how_often(slots)
            if abs(times) > self.limits.dice:
                raise failures.too_many_dice(node.span, self.limits)
            slots[-1].turn(abs(times), node.span)
            return sum([body(slots) for _ in range(abs(times))]) * (1 if times > 0 else -1)

        return repeat

    def _rolls(self, op: nodes.Rolls, node: Node) -> Closure:
        face, how_many = map(self, node.operands)

        def rolls(slots: Any) -> Any:
            count, roller = max(how_many(slots), 0), slots[-1]
            if count > self.limits.dice:
                raise failures.too_many_dice(node.span, self.limits)
            roller.turn(count, node.span)
            return roller.derived(tuple([(+face(slots), op.die) for _ in range(count)]))

        return rolls

    def new_face(self, face: Node) -> tuple[list[int], Closure]:
        """The slots that the new face of an Each reads, and a closure over the old face, those and a roller."""
        reads = sorted(slots_read([face]))
        work = Compiler(self.game, [_IT, *reads].index)(with_face(face, Node(nodes.Slot(_IT), "number", face.span)))
        return reads, work

    def _each(self, op: nodes.Each, node: Node) -> Closure:
        dice, (reads, work) = self(node.operands[0]), self.new_face(node.operands[1])
        places, is_rolled = list(map(self.place, reads)), rolls(node.operands[0])
        calls = rolls(node.operands[1])

        def each(slots: Any) -> Any:
            before, known = dice(slots), [*map(slots.__getitem__, places), slots[-1] if calls else None]
            after = Changed(cache(lambda face: +work((face, *known))), op.die).apply(before)
            return slots[-1].derived(after) if is_rolled else after

        return each

    def _operation(self, op: PoolOperation, node: Node) -> Closure:
        pools, is_rolled = list(map(self, node.operands)), rolls(node)
        apply: Callable[..., Any] = op.operation.apply
        # Beside other dice that were rolled here, those that are left can't be told by marking the rest as dropped.
        is_marked = op.selects and not any(map(rolls, node.operands[1:]))

        def operate(slots: Any) -> Any:
            before = [pool(slots) for pool in pools]
            return slots[-1].derived(apply(*before), before[0] if is_marked else None) if is_rolled else apply(*before)

        return operate

    def call(self, op: nodes.CallRule | nodes.Play, node: Node, work: Callable[..., list[Any]]) -> Closure:
        """`work` is as `Linker.call`."""
        name, site, rule = op.rule, node.span, self.game.ruleset.rules[op.rule]
        arguments = list(map(self, arguments_of(node, rule)))
        result: Closure = operator.itemgetter(rule.result or 0)
        answer = partial(self.game.outputs, rule) if isinstance(op, nodes.Play) else result

        def call(slots: Any) -> Any:
            given, roller = [argument(slots) for argument in arguments], slots[-1]
            roller.turn(1, site)
            try:
                return roller.call(lambda: answer(work(rule, given, roller)), name, site)
            except failures.Refused as refusal:
                raise failures.call_refused(name, refusal, site) from None

        return call

    def _join(self, node: Node) -> Closure:
        parts = list(map(self, node.operands))

        def join(slots: Any) -> Any:
            dice: list[Any] = []
            for part in parts:
                dice += part(slots)
                if len(dice) > self.limits.dice:
                    raise failures.too_many_dice(node.span, self.limits)
            return tuple(dice)

        return join

    def _reading(self, reading: PoolFunction, node: Node) -> Closure:
        dice = self(node.operands[0])
        if reading is SUM:
            return self._sum(dice, node)
        if reading is MOST:
            return self._function(node.operands[1].value.most, node.operands[:1])
        if reading.measure == "faces":
            return lambda slots: tuple(sorted(dice(slots)))
        if reading is not COUNT:
            measure = MEASURES[reading.measure]
            return lambda slots: measure(dice(slots)) or 0
        test = self(node.operands[1])

        def count(slots: Any) -> int:
            rolled, hits = dice(slots), test(slots).hits
            return sum([hits(face, die) for face, die in rolled])

        return count

    def _sum(self, dice: Closure, node: Node) -> Closure:
        def rolled(slots: Any) -> Any:
            return sum(map(_FACE, dice(slots)))

        if not rolls(node):
            return rolled
        told = Totals(self, self.handful).number(node, rolled)
        return lambda slots: sum(map(_FACE, dice(slots))) if slots[-1].total is None else told(slots)

    def _move(self, op: Move, node: Node) -> Closure:
        dice, move, site = self(node.operands[0]), self(move_of(op, node)), node.span
        if not rolls(node):
            return lambda slots: move(slots).apply(dice(slots))

        def moved(slots: Any) -> Any:
            rolled = dice(slots)
            return slots[-1].move(move(slots), rolled, site)

        return moved

    def handful(self, dice: Node) -> Closure:
        """Plain dice, or a nodes.Gather, as the Handful that is to be rolled."""
        start, lines = self.gathering(dice)

        def gather(slots: Any) -> Handful:
            handful = start(slots)
            for line in lines:
                handful = line(handful, slots)
            return without_debts(handful)

        return gather if lines else start

    def gathering(self, dice: Node) -> tuple[Closure, list[Callable[[Handful, Any], Handful]]]:
        """The Handful to start with, and what each before-the-roll line makes of the Handful so far."""
        return self(Gathering(self.limits).start(dice)), [self._gather_line(line, dice) for line in dice.lines]

    def _gather_line(self, line: Line, gather: Node) -> Callable[[Handful, Any], Handful]:
        change, operands = Gathering(self.limits).change(line, gather)
        how_often, parts = self(times_applied(line)), list(map(self, operands))

        def apply(handful: Handful, slots: Any) -> Handful:
            times = how_often(slots)
            return change(handful, times, *[part(slots) for part in parts]) if times else handful

        return apply

    def value(self, value: Value, written: Value | None = None) -> Closure:
        """The whole of a named value, lines included. With lines it writes the value so far into its own slot.

        `written` is the value as the rule has it, if this one was rewritten."""
        work, written = self._worked_out(value), written or value
        if value.type != "dice" or not value_rolls(written):
            return work
        told = Totals(self, self.handful).pool(written)
        return lambda slots: work(slots) if slots[-1].total is None else told(slots) or work(slots)

    def _worked_out(self, value: Value) -> Closure:
        start = self(answer_of(value) if value.kind == "ask" else value.start or constant(None, value.span))
        if not value.lines:
            return start
        own = self.place(value.slot)
        lines = [(line.condition and self(line.condition), self(line.change)) for line in value.lines]

        def work(slots: Any) -> Any:
            slots[own] = start(slots)
            for condition, change in lines:
                if condition is None or condition(slots):
                    slots[own] = change(slots)
            return slots[own]

        return work


def _concatenated(op: nodes.Concat, span: Span, limits: Limits, *parts: Any) -> str:
    # Odds don't know in which order dice fell.
    text = "".join([said(sorted(it) if of in DICE else it, of) for it, of in zip(parts, op.types, strict=True)])
    if len(text) > limits.text_length:
        raise failures.too_long(span, limits)
    return text


def _answer(node: Node, answer: Any) -> Any:
    if answer is None:
        raise failures.not_asked(node.span)
    if isinstance(answer, Value):
        raise failures.unanswered(answer)
    return answer


def _attempt(work: Closure, slots: Any) -> None:
    with suppress(failures.Unanswered):
        work(slots)
