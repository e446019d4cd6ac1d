"""Lowers a rule's values into steps small enough that few variables are ever needed at once."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, assert_never

from attrs import evolve

from rulesdsl.engine.closures import Compiler, Linker
from rulesdsl.engine.exact.cards import NO_DECKS, Carry, Dealer
from rulesdsl.engine.exact.dice import DiceLowerer
from rulesdsl.engine.exact.formulas import Formulas
from rulesdsl.engine.exact.given_faces import GivenFaces
from rulesdsl.engine.exact.narrowing import can_fail, narrowed
from rulesdsl.engine.exact.pairs import pairs_up
from rulesdsl.engine.exact.planner import Graph, Plan, Planner, Subplan, variable, variables_in
from rulesdsl.engine.exact.readings import Readings
from rulesdsl.engine.exact.scenes import SceneSolver
from rulesdsl.engine.exact.sums import cap_within, regrouped, rivals_in
from rulesdsl.engine.exact.terms import KnownDice, PoolRoll, Term
from rulesdsl.engine.exact.unread_text import unread_check, unread_value
from rulesdsl.engine.operations import (
    answer_of,
    applied,
    arguments_of,
    as_draw,
    as_pick,
    last_faces,
    notes_and_effects,
    tupled,
)
from rulesdsl.engine.rollers import Faces
from rulesdsl.errors import RulesError, Span
from rulesdsl.language.functions import (
    COUNT,
    FUNCTIONS,
    MOST,
    SIZE,
    SUM,
    Extremum,
    Numeric,
    PoolFunction,
    PoolOperation,
)
from rulesdsl.language.moves import Move
from rulesdsl.model import DICE, GIVEN, Node, Require, Value, analysis, nodes
from rulesdsl.model.builders import compare, constant, either
from rulesdsl.model.cards import Stocks, decks_drawn, stocks_for
from rulesdsl.model.scenes import play_outputs
from rulesdsl.pools.die import Worked


def lower_rule(
    game: Linker,
    values: Sequence[Value],
    requires: Sequence[Require],
    wanted: Sequence[Node],
    *,
    tried: Sequence[Value | Node] = (),
    faces: Faces | None = None,
    free: bool = False,
    known: Iterable[tuple[int, Any]] = (),
    thorough: bool = False,
    partly: bool = False,
    carry: Carry = NO_DECKS,
    put_back: bool = False,
) -> Plan:
    """The plan that gives the joint odds of `wanted`, and whose arguments are the given slots.

    What is `tried` is worked out too, only to see it fail. With `free` the plan has no arguments: each input takes
    every value. With some given slots `known`, it is for just those values, and leaves out what they rule out.
    A `thorough` plan rolls every pool that it meets, and all those of the rules that it calls. One that may use
    its `faces` only `partly` also gives how many it took of each name. The decks in `carry` come before its
    arguments and after its outputs. With `put_back`, drawn cards are counted, but can come again.
    """
    faces, known = faces or {}, list(known)
    checks, also = [it for it in tried if isinstance(it, Node)], {it.slot for it in tried if isinstance(it, Value)}
    checks = checks if thorough else list(map(unread_check, checks))
    plays = free and any(isinstance(it.op, nodes.Play) for check in checks for it in analysis.walk(check))
    if (partly or plays or any(each.type == "bundle" for each in values)) and not (thorough or faces):
        required = analysis.slots_read(each.condition for each in requires)
        values, roots, _ = narrowed(game, values, [*wanted, *checks], [*also, *required])
        wanted, checks = roots[: len(wanted)], roots[len(wanted) :]
    roots = [*wanted, *checks, *(require.condition for require in requires)]
    scripted = analysis.dice_turns(each for each in values if each.dice_name in faces) if faces else {}
    read = {*analysis.slots_read(roots), *scripted}
    if not thorough and any(values[slot].type == "text" for slot in also):
        unread = {slot: unread_value(values[slot]) for slot in also}
        shown = analysis.needed_for(values, read.union(*map(analysis.uses, unread.values())))
        values = [each if each.slot in shown else unread.get(each.slot, each) for each in values]
    needed = analysis.needed_for(values, [*read, *also])
    reads = [part.slot for part in analysis.walk(*roots)]
    for slot in needed:
        reads += [each for part in analysis.walk(*analysis.expressions(values[slot])) if (each := part.slot) != slot]
    read_once = _once_in(reads)
    stocks = {} if carry.stocks or not game.ruleset.decks else stocks_for(game.ruleset, values, needed, roots)
    stocks = {deck: evolve(stock, is_put_back=True) for deck, stock in stocks.items()} if put_back else stocks
    lowerer = Lowerer(game, len(values), thorough, carry, stocks)
    lowerer.given = GivenFaces(game, lowerer.cards, faces, values)
    if lowerer.given.hands and not partly:
        lowerer.given.set_aside()
    given = tuple(slot for slot in sorted(needed) if values[slot].kind in GIVEN)
    lowerer.named |= {slot: constant(held, values[slot].span) for slot, held in known}
    for slot in given if free else ():
        lowerer.graph.add(values[slot], constant(None, values[slot].span), slot)
    for item in analysis.agenda(values, requires, needed):
        if isinstance(item, Require):
            lowerer.graph.add(item, lowerer.lower(item.condition))
        elif item.slot in scripted:
            lowerer.script(item, scripted[item.slot][1] and not partly)
        else:
            # What can fail is rolled even if the inputs that are known rule its one reader out.
            lowerer.define(item, alone=item.slot in read_once and not (thorough or (known and item.slot in also)))
    for check in checks:
        lowerer.bound(check)
    wanted = [*wanted, *(lowerer.given.used[name] for name in faces if partly)]
    return lowerer.plan(() if free else tuple(range(given[-1] + 1 if given else 0)), wanted)


def _once_in(slots: Sequence[int | None]) -> set[int | None]:
    seen: set[int | None] = set()
    again: set[int | None] = set()
    for slot in slots:
        (again if slot in seen else seen).add(slot)
    return seen - again


class Lowerer:
    """A lowered node rolls nothing and reads only variables. Lowering it again changes nothing."""

    def __init__(
        self, game: Linker, first_variable: int, thorough: bool, carry: Carry = NO_DECKS, stocks: Stocks | None = None
    ) -> None:
        self.game = game
        self.thorough = thorough
        self.compiler = Compiler(game)
        self.graph = Graph(first_variable)
        self.readings = Readings(self.graph, self.combine)
        self.cards, self.carry = Dealer(self.readings, stocks or {}), carry
        self.decks = self.cards.resume(carry, game.ruleset.span)
        """The variables that hold the decks as the plan takes them."""
        self.given = GivenFaces(game, self.cards, {}, ())
        self.dice = DiceLowerer(self)
        self.named: dict[int, Node] = {}
        self.deferred: dict[int, Node] = {}
        """Readings that one thing reads, left until then in case it is a sum that can take them in."""

    def plan(self, parameters: tuple[int, ...], wanted: Sequence[Node]) -> Plan:
        outputs = [self.bound(node) for node in wanted]
        outputs += self.cards.state(self.carry, self.game.ruleset.span, whole=False)
        outputs = [self.graph.add("value", node) if node.is_constant else node for node in outputs]
        self.readings.finish(Formulas(self.game, self.graph, [node.number for node in outputs]))
        return Planner(self.game, self.graph, [node.number for node in outputs]).plan((*self.decks, *parameters))

    def define(self, value: Value, alone: bool) -> None:
        if value.type in DICE:
            self.dice.define(value, alone)
            return
        start = answer_of(value) if value.kind == "ask" else value.start
        assert start is not None
        if alone and not value.lines and start.op in (SUM, SIZE, COUNT) and self._reads_a_source(start):
            self.deferred[value.slot] = start
            return
        self.named[value.slot] = self.bound(start)
        for line in value.lines:
            change, span = line.change, line.span
            if line.condition and line.verb == "add":
                # Settling the condition apart from the total lets its inputs be summed out sooner.
                own, added = change.operands
                change = change.over(own, either(line.condition, added, constant(0, span)))
            elif line.condition:
                change = either(line.condition, change, self.named[value.slot])
            self.named[value.slot] = self.bound(change)

    def _reads_a_source(self, reading: Node) -> bool:
        dice = reading.operands[0]
        term = None if dice.slot is None else self.dice.named.get(dice.slot)
        rolled = term is not None and isinstance(term.op, PoolRoll)
        return rolled and variables_in(reading) == {dice.slot} and analysis.harmless(reading)

    def script(self, value: Value, is_last: bool) -> None:
        """A value whose faces are given is worked out as in a roll."""
        assert value.start is not None
        own = value.slot
        start = self.hoisted(value.start, own)
        lines = tuple(analysis.rewrite_line(line, lambda node: self.hoisted(node, own)) for line in value.lines)
        found = self.given.worked_out(evolve(value, start=start, lines=lines), is_last)
        if value.type in DICE:
            self.dice.named[own] = Term(KnownDice(found), value.span)
        else:
            self.named[own] = found

    def lower(self, node: Node, cap: int | None = None) -> Node:
        """If the node is a count, all totals from `cap` up may be given as that."""
        match op := node.op:
            case nodes.Constant():
                return node
            case nodes.Slot():
                if op.number in self.deferred:
                    return self.lower(self.deferred[op.number], cap)
                return self.named.get(op.number, node)
            case PoolFunction():
                term = self.dice.term(node.operands[0])
                if op is MOST:
                    return self.readings.most(term, node.operands[1])
                if op is not COUNT:
                    return self.readings.read(op.measure, term)
                return self.readings.read(op.measure, term, self.dice.parameter(node.operands[1]), cap)
            case nodes.Add():
                return self._strict(regrouped(node, self.deferred))
            case nodes.Compare():
                left, right = node.operands
                if left.op is FUNCTIONS["straight"] and right.is_constant and self.cards.stocks:
                    floor = right.value + (op.operator in (">", "<=")) if right.value > 0 else 0
                    run = self.readings.straight(self.dice.term(left.operands[0]), floor)
                    return self.combine(node.over(run, right))
                if right.is_constant and isinstance(right.value, int):
                    enough = max(right.value + (op.operator not in (">=", "<")), 1)
                    return self.combine(node.over(self.lower(left, enough), right))
                return self._strict(node)
            case Extremum() if self.cards.stocks:  # Other questions keep their cost, on which seeded samples rest.
                return self._extremum(node)
            case nodes.Multiply() | Numeric() | nodes.Computed() | nodes.FaceTest() | nodes.Output():
                return self._strict(node)
            case "not" | "within" | "member" | "length" | "answer":
                return self._strict(node)
            case "if" | "pick":
                return self._choice(node)
            case nodes.Lookup():
                return self._choice(as_pick(node, self.game.finder(node)))
            case "and" | "or":
                eager = all(map(analysis.harmless, node.operands[1:]))
                return self._strict(node) if eager else self._short_circuit(node)
            case "attempt":
                return self.hoisted(node)
            case nodes.CallRule() | nodes.Play():
                return self._call(op, node)
            case nodes.Loop():
                return self._loop(op, node)
            case "weighted":
                return self.lower(as_draw(self.bound(last_faces(node, self.game.ruleset.limits))))
            case "again":
                row = self._subplan(constant(0, node.span), node.operands[:1], again=node.span)
                return self._choice(node._replace(op="pick", operands=(row, *node.operands[1:])))
            case nodes.Concat():
                parts = (self.dice.faces(self.dice.term(it)) if it.type in DICE else it for it in node.operands)
                return self._strict(node.over(*parts))
            case "repeat":
                return self._subplan(self.lower(node.operands[1]), node.operands[:1], repeated=True)
            case nodes.RollDice() | nodes.Gather() | Move() | "join":
                raise AssertionError("Dice are lowered to terms, by DiceLowerer.")
            case nodes.Draw() | nodes.Rolls() | nodes.Each() | PoolOperation() | "it":
                raise AssertionError("Dice are lowered to terms, by DiceLowerer.")
            case _:
                assert_never(op)

    def bound(self, node: Node) -> Node:
        """Lowered to a constant or a variable."""
        return self.graph.bind(self.lower(node))

    def _strict(self, node: Node) -> Node:
        """An operation that always works out all its operands."""
        return self.combine(node.over(*[self.lower(part) for part in node.operands]))

    def _extremum(self, node: Node) -> Node:
        """Reads no more of a hand than the largest or the smallest can tell."""
        if rivals := rivals_in(node, self.deferred):
            return self.lower(rivals)
        count, cap = cap_within(node)
        if count is not None:
            capped = self.lower(count, cap)
            node = analysis.rewrite(node, lambda part: capped if part is count else None)
        return self._strict(node)

    def _short_circuit(self, node: Node) -> Node:
        so_far, stop = self.lower(node.operands[0]), constant(node.op == "or", node.span)
        for part in node.operands[1:]:
            branches = (part, stop) if node.op == "and" else (stop, part)
            so_far = self.graph.bind(self._choice(Node("if", "flag", node.span, (so_far, *branches))))
        return so_far

    def combine(self, node: Node) -> Node:
        """An operation on lowered operands, with those that vary apart made steps, and long ones done in pairs."""
        graph, operands = self.graph, node.operands
        known = [part.op.value for part in operands if isinstance(part.op, nodes.Constant)]
        if node.op in ("and", "or") and (node.op == "or") in known:
            if self.thorough or analysis.may_fail(operands[0]):  # It decides nothing, but a roll works it out.
                graph.bind(operands[0])
            return constant(node.op == "or", node.span)
        if len(known) == len(operands):
            with suppress(RulesError):
                return constant(self.compiler(node)(()), node.span)
        each_varies = [graph.varies(part) for part in operands] if len(operands) - len(known) > 1 else []
        varying = [each for each in each_varies if each]
        if len(set(varying)) < 2:
            return node
        if isinstance(node.op, (nodes.Add, nodes.Multiply, Extremum)) or node.op in ("and", "or"):
            return self._in_pairs(node, each_varies)
        if node.op == "pick" and len(varying) > 3:
            which, picked = graph.bind(operands[0]), operands[1]
            for place, branch in enumerate(operands[2:], 1):
                picked = graph.bind(either(compare(which, "=", place), graph.bind(branch), picked))
            return picked
        # Making a step of an operand helps only if that lets some variable be summed out.
        alone = _once_in([number for each in varying for number in each])
        parts = [graph.bind(part) if each & alone else part for part, each in zip(operands, each_varies, strict=True)]
        return node.over(*parts)

    def _in_pairs(self, node: Node, varies: Sequence[frozenset[int]]) -> Node:
        """Where order is free, the operands that are known first are combined first."""
        graph, order = self.graph, list(range(len(node.operands)))
        if not isinstance(node.op, nodes.Multiply) and not analysis.may_fail(*node.operands):
            order.sort(key=lambda place: max((graph.producer[each] for each in varies[place]), default=-1))
        so_far = node.operands[order[0]]
        for place in order[1:]:
            op = node.op
            if isinstance(op, nodes.Add):
                op = nodes.Add((op.signs[order[0]] if place == order[1] else 1, op.signs[place]))
            elif isinstance(op, nodes.Multiply):
                op = nodes.Multiply((op.symbols[place - 1],))
            so_far = node._replace(op=op, operands=(graph.bind(so_far), graph.bind(node.operands[place])))
        return graph.bind(so_far) if pairs_up(so_far) else so_far

    def _choice(self, node: Node) -> Node:
        """An `if` or a `pick`: a branch that isn't taken may neither roll nor fail."""
        which, branches = self.lower(node.operands[0]), node.operands[1:]
        if which.is_constant:
            return self.lower(branches[not which.value if node.op == "if" else which.value])
        if analysis.rolls(*branches):
            place = applied(bool, node.span, which) if node.op == "if" else which
            return self._subplan(place, branches[::-1] if node.op == "if" else branches)
        if all(map(analysis.harmless, branches)):
            return self.combine(node.over(which, *[self.lower(each) for each in branches]))
        return node.over(self.graph.bind(which), *map(self.hoisted, branches))

    def hoisted(self, node: Node, own: int | None = None) -> Node:
        """The node over variables, with its harmless readings and comparisons worked out beforehand."""

        def swap(part: Node) -> Node | None:
            if part.slot not in (None, own):
                if part.type not in DICE:
                    return self.lower(part)
                faces = self.dice.faces(self.dice.term(part))
                return faces._replace(type=part.type) if faces.slot is not None else faces
            narrows = isinstance(part.op, (PoolFunction, nodes.Compare)) or part.op == "within"
            if narrows and analysis.harmless(part) and own not in variables_in(part) and not analysis.reads_face(part):
                return self.bound(part)
            return None

        return analysis.rewrite(node, swap)

    def rolls(self, op: nodes.Rolls, face: Node, count: Node) -> tuple[Node, bool]:
        """The die that is rolled so many times; or, if each roll draws cards, the dice. And whether it is those."""
        return self._subplan(count, [face], repeated=True, die=op.die), bool(decks_drawn(self.game.ruleset, [face]))

    def _subplan(
        self,
        which: Node,
        bodies: Sequence[Node],
        repeated: bool = False,
        again: Span | None = None,
        die: Worked | None = None,
    ) -> Node:
        which, hoisted = self.graph.bind(which), [self.hoisted(body) for body in bodies]
        reads, game, thorough = tuple(sorted(analysis.slots_read(hoisted))), self.game, self.thorough
        carry = self.cards.carry(decks_drawn(game.ruleset, hoisted), which.span, always=repeated or bool(again))

        @cache
        def plan(place: int) -> Plan:
            return Lowerer(game, max(reads, default=0) + 1, thorough, carry.settled()).plan(reads, [hoisted[place]])

        # The rows of a table can wait until they match, and decks until it is known whether they are drawn from again.
        for place in range(len(bodies)) if len(bodies) <= 2 and not carry.stocks else ():
            plan(place)
        arguments = [variable(each, which.span) for each in reads]
        return self._run(Subplan(plan, repeated, again=again, die=die), carry, bodies[0].span, which, arguments)

    def _run(self, subplan: Subplan, carry: Carry, span: Span, which: Node, arguments: Sequence[Node]) -> Node:
        node = tupled(span, which, *self.cards.state(carry, span), *arguments)
        return self.graph.add(subplan._replace(carried=carry.width), node, others=self.cards.resume(carry, span))

    def _loop(self, op: nodes.Loop, node: Node) -> Node:
        operands = list(map(self.bound, node.operands))
        carry = self.cards.carry(decks_drawn(self.game.ruleset, [node.over()]), node.span)
        solver = SceneSolver(self.game, op, lower_rule, self.thorough, self.given.faces, carry)
        subplan = Subplan(lambda _: solver.plan(()), scene=solver)
        return self._run(subplan, carry, node.span, constant(0, node.span), operands)

    def _call(self, op: nodes.CallRule | nodes.Play, node: Node) -> Node:
        game, rule, thorough = self.game, self.game.ruleset.rules[op.rule], self.thorough
        asked = op.is_read if isinstance(op, nodes.CallRule) else (op.wanted, op.only_require)

        def lowered() -> Plan:
            outputs, none = play_outputs(rule), constant("", rule.span)
            tried: Sequence[Value | Node] = analysis.fallible(rule.values)
            wanted = outputs[0] if asked else none
            if isinstance(op, nodes.Play):
                parts = (each if op.wanted is None or at in op.wanted else none for at, each in enumerate(outputs))
                wanted, tried = tupled(rule.span, *parts), can_fail(rule)
                if op.only_require is not None:
                    return lower_rule(game, rule.values, [rule.requires[op.only_require]], [wanted])
            tried = [*rule.values, *tried] if thorough else tried
            lower = partial(lower_rule, tried=tried, thorough=thorough, carry=carry.settled())
            return lower(game, rule.values, rule.requires, [wanted])

        # An argument that the rule never reads is only checked, so that it can be summed out at once.
        shown = [*play_outputs(rule), *notes_and_effects(rule)] if isinstance(op, nodes.Play) else []
        read = analysis.slots_read([*shown, *(each.condition for each in rule.requires)])
        read = read.union(*map(analysis.uses, rule.values))
        checked = [self.bound(each) for each in arguments_of(node, rule)]
        arguments = [each if slot in read else constant(None, node.span) for slot, each in enumerate(checked)]
        carry = self.cards.carry(decks_drawn(game.ruleset, [node.over()]), node.span)

        def plan(_: int) -> Plan:
            return game.once(("called", rule, thorough, asked, carry.stocks, frozenset(carry.followed)), lowered)

        return self._run(Subplan(plan, rule=rule.name), carry, node.span, constant(0, node.span), arguments)
