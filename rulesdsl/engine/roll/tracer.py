"""Rolls a rule from a seed: quickly for its result alone, or line by line for the Trace of each value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from rulesdsl.engine.closures import Closure, Compiler
from rulesdsl.engine.failures import Unanswered, refused, too_deep, unanswered
from rulesdsl.engine.gathering import handful_text, without_debts
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.roll.recorder import Recorder
from rulesdsl.engine.roll.trace import AppliedEffect, Effect, MatchedRow, Step, Trace, ValueTrace
from rulesdsl.engine.rollers import Faces, Roller, ScriptedRoller
from rulesdsl.engine.tables import stretch_text
from rulesdsl.engine.totals import Totals
from rulesdsl.engine.values import NOBODY, plain
from rulesdsl.model import Characters, Line, Node, Options, Require, Rule, Value
from rulesdsl.model.analysis import agenda, dice_turns, expressions, rolls, uses, value_rolls, walk
from rulesdsl.model.effects import Update, next_state
from rulesdsl.model.naming import Names
from rulesdsl.model.nodes import Gather, Play, Slot
from rulesdsl.model.rules import Scene
from rulesdsl.model.types import DICE, is_character
from rulesdsl.pools.die import Handful

_KNOWN_TRACES = 500


class Paused(Unanswered):
    """An ask is due, and this is the roll up to it."""

    trace: Trace
    default: Any = None
    """What stands if nobody answers, as users see it."""

    @property
    def seed(self) -> int:
        return self.trace.seed

    @property
    def dice(self) -> Mapping[str, list[int | str]]:
        return self.trace.dice


def trace(situation: Situation, seed: int, faces: Faces | None = None, insist: bool = False) -> Trace:
    """The whole explanation. Raises Paused at an open ask; with `insist`, even at one that has a default."""
    try:
        if situation.rule.scene:  # One that never ends is refused sooner without its explanation.
            situation.resolver.run(situation.prepared, ScriptedRoller(situation.game.ruleset.limits, seed, faces))
        return trace_with(situation, Recorder(situation.game.ruleset.limits, seed, faces), insist)
    except RecursionError:
        raise too_deep(situation.rule.span) from None


def result(situation: Situation, seed: int) -> Any:
    """The result alone. It raises whatever `trace` would."""
    rule, game = situation.rule, situation.game
    try:
        resolver = situation.resolver
        slots = resolver.run(situation.prepared, Roller(game.ruleset.limits, seed))
    except RecursionError:
        raise too_deep(rule.span) from None
    for ask in resolver.open_asks:
        if slots[ask.slot] is ask:
            return trace(situation, seed).result
    return None if rule.result is None else plain(slots[rule.result], rule.values[rule.result].type)


def trace_with(situation: Situation, recorder: Recorder, insist: bool = False) -> Trace:
    """As `trace`, with the dice of this recorder."""
    return tracer_of(situation.game, situation.rule).trace(situation, recorder, insist)


def tracer_of(game: Game, rule: Rule) -> "Tracer":
    return game.once(("tracer", rule), lambda: Tracer(game, rule))


class Tracer:
    def __init__(self, game: Game, rule: Rule) -> None:
        self.game = game
        self.rule = rule
        self.names = Names(game.ruleset, rule)
        self.compile = Compiler(game)
        self.agenda = agenda(rule.values, rule.requires)
        self.turns = dice_turns(rule.values)
        self.filters = {id(line) for value in rule.values for line in value.lines if not rolls(line.change)}
        """Under a pool, these lines can only set dice aside."""
        self.closures: dict[int, Any] = {}
        """By the identity of a node or value of the rule, since to hash a tree takes too long."""
        self.diceless = {value.slot: sorted(uses(value)) for value in rule.values if _is_diceless(value)}
        """The slots that each reads. Its trace depends on nothing else, so `known` keeps it for other rolls."""
        self.known: dict[tuple[Any, ...], tuple[Any, ValueTrace]] = {}

    def _evaluate(self, node: Node | Value, slots: list[Any]) -> Any:
        if (closure := self.closures.get(id(node))) is None:
            closure = self.compile(node) if isinstance(node, Node) else self.compile.value(node)
            self.closures[id(node)] = closure
        return closure(slots)

    def trace(self, situation: Situation, recorder: Recorder, insist: bool) -> Trace:
        rule, ruleset, traces, rounds = self.rule, self.game.ruleset, list[ValueTrace](), list[Trace]()
        if ruleset.decks:
            recorder.set_aside(situation.resolver.hands)

        def so_far(*ending: Any) -> Trace:
            given = situation.shown(), situation.shown(everything=False), recorder.shown()
            return Trace(
                ruleset.name, rule.name, recorder.seed, *given, tuple(traces), ruleset.span, self.names, *ending
            )

        def loop(scene: Scene, arguments: list[Any]) -> tuple[Any, ...]:
            tracer, sheets = tracer_of(self.game, scene.round), dict(situation.sheets)
            empty = Trace(ruleset.name, rule.name, recorder.seed, {}, {}, {}, (), ruleset.span, tracer.names)

            def one(state: list[Any]) -> list[Any]:
                slots = tracer.work_out(state, recorder, values := list[ValueTrace]())
                rounds.append(empty._replace(value_traces=tuple(values), applied=tuple(tracer.effects(sheets, slots))))
                return slots

            return self.game.rounds(scene).play(arguments, recorder, one)

        if rule.scene:
            recorder.open_scene()
        try:
            slots = self.work_out(situation.slots, recorder, traces, insist, loop)
        except Paused as pause:
            pause.trace = so_far()
            raise
        result, description = None, ""
        if rule.result is not None:
            held, type_ = slots[rule.result], rule.values[rule.result].type
            result, description = plain(held, type_), type_.at(held).description if isinstance(type_, Options) else ""
        reports = tuple([(rule.values[at].name, plain(slots[at], rule.values[at].type)) for at in rule.reports])
        notes = tuple(self.game.resolver(rule).notes(slots))
        if not rule.scene:
            return so_far(result, description, reports, notes, tuple(self.effects(dict(situation.sheets), slots)))
        recorder.close_scene()
        began = sum(each.source.slot < rule.scene.loop for each in traces)
        return so_far(result, description, reports, notes, tuple(_as_one(situation, rounds)), tuple(rounds), began)

    def work_out(
        self,
        given: Sequence[Any],
        recorder: Recorder,
        traces: list[ValueTrace],
        insist: bool = False,
        loop: Callable[[Scene, list[Any]], Any] | None = None,
    ) -> list[Any]:
        """Gives the slots and fills `traces`. `loop` plays the rounds of a scene, if they are to be told."""
        scene, evaluate = self.rule.scene, self._evaluate
        slots: list[Any] = [*given, *[None] * (len(self.rule.values) - len(given)), recorder]
        rows: dict[int, ValueTrace] = {}  # How a table with columns found its row, by the slot of the first.
        for item in self.agenda:
            if isinstance(item, Require):
                if not evaluate(item.condition, slots):
                    raise refused(item)
            elif loop and scene and item.slot == scene.loop and item.start:
                slots[item.slot] = loop(scene, [evaluate(each, slots) for each in item.start.operands])
            elif item.kind in ("derived", "working"):
                slots[item.slot] = evaluate(item, slots)
            elif item.kind == "play":
                traces += self._play(item, slots, recorder)
            elif item.table and item.parts:
                rows[item.slot + 1] = self._value(item, slots, recorder)
            elif item.slot in self.diceless:
                traces.append(self._diceless(item, slots, recorder))
            elif item.reply is None:
                traces.append(_with_row(self._value(item, slots, recorder), rows.get(item.slot)))
            else:
                held = slots[item.slot] = evaluate(item, slots)
                shown: Any = None if held is None or held is item else plain(held, item.type)
                asked = bool(item.condition is None or evaluate(item.condition, slots))
                answered = asked and slots[item.reply] is not None
                if asked and not answered and (insist or item.start is None):
                    pause = Paused(*unanswered(item).diagnostics)
                    pause.ask, pause.default = item, shown
                    raise pause
                if shown is not None:
                    traces.append(ValueTrace(item, shown, shown, asked=asked, answered=answered))
        return slots

    def _play(self, value: Value, slots: list[Any], recorder: Recorder) -> list[ValueTrace]:
        """Nothing, if its condition doesn't hold."""
        assert value.start
        recorder.clear()
        if not recorder.nested:
            recorder.begin(value.name)
        node = value.start
        if node.op == "if":
            node = node.operands[1 if self._evaluate(node.operands[0], slots) else 2]
        if not isinstance(node.op, Play):
            slots[value.slot] = node.value
            return []
        if id(node) not in self.closures:
            self.closures[id(node)] = self.compile.call(node.op, node, self._played)
        slots[value.slot] = self.closures[id(node)](slots)
        values, notes = recorder.played
        result = next((each for each in values if each.source.kind == "result"), None)
        source, shown = (evolve(value, type=result.source.type), result.value) if result else (value, "")
        faces = tuple([face for each in values for face in each.faces if face.origin != "earlier"])
        return [ValueTrace(source, shown, shown, faces=faces, notes=notes, played=values, names=self.names)]

    def _played(self, rule: Rule, given: Sequence[Any], recorder: Recorder) -> list[Any]:
        recorder.nested += 1
        slots = tracer_of(self.game, rule).work_out(given, recorder, values := list[ValueTrace]())
        recorder.nested -= 1
        recorder.played = tuple(values), tuple([text for _, text in self.game.resolver(rule).notes(slots)])
        return slots

    def effects(self, sheets: dict[str, list[Any]], slots: list[Any]) -> Iterator[AppliedEffect]:
        """In the order of the effects, then of a list's members. `sheets` is left as they leave each character."""
        for check in self.game.resolver(self.rule).checks:  # An effect on an empty list can fail too.
            check(slots)
        states: dict[str, list[tuple[Update, Any, Any, Any]]] = {}
        for effect in self.rule.effects:
            owner = self.rule.values[effect.who.number]
            assert isinstance(owner.type, Characters)
            for member in slots[owner.slot] if owner.type.listed else [slots[owner.slot]]:
                if member not in states and member in sheets:
                    states[member] = list(self._updated(owner.type.sheet, [*slots[:-1], member, *sheets[member]]))
                    changed = {update.field.slot: after for update, _, after, _ in states[member]}
                    sheets[member] = [changed.get(slot, held) for slot, held in enumerate(sheets[member])]
                for update, before, after, asked in states.get(member, ()):
                    if update.effect is effect and not before == after == asked:
                        field, character = update.field, None if member.startswith(NOBODY) else member
                        shown = plain(before, field.type), plain(after, field.type)
                        made = Effect(f"{owner.name}.{field.name}", *shown, character, field.name, effect.name)
                        whose = member.removeprefix(NOBODY)
                        if asked == after:
                            yield AppliedEffect(made, whose, None, "", effect.slot)
                        else:
                            change = f"{effect.operator} {+self._evaluate(effect.amount, slots)}"
                            yield AppliedEffect(made, whose, "top" if asked > after else "bottom", change, effect.slot)

    def _updated(self, sheet: str, state: list[Any]) -> Iterator[tuple[Update, Any, Any, Any]]:
        """Each with its field before, after and as asked. `state` is the rule's slots, a character, their fields."""

        def compiled() -> list[tuple[Update, Closure, Closure]]:
            first = len(self.rule.values)
            who, fields = Node(Slot(first), Characters(sheet), self.rule.span), self.game.ruleset.sheets[sheet].fields
            held = {field: Node(Slot(first + 1 + field.slot), field.type, field.span) for field in fields}
            updates = next_state(self.rule.effects, who, held, len(state))
            return [(each, self.compile.value(each.after), self.compile(each.asked)) for each in updates]

        for update, work, asked in self.game.once(("next state", self.rule, sheet), compiled):
            state.append(work(state))
            yield update, state[update.before.number], state[-1], asked(state)

    def _diceless(self, value: Value, slots: list[Any], recorder: Recorder) -> ValueTrace:
        key, turns = (value, *[slots[at] for at in self.diceless[value.slot]]), recorder.turns
        if known := self.known.get(key):
            slots[value.slot] = known[0]
            return known[1]
        traced = self._value(value, slots, recorder)
        if len(self.known) < _KNOWN_TRACES and recorder.turns == turns and not isinstance(traced.value, list):
            self.known[key] = slots[value.slot], (traced := traced._replace(worded={}))
        return traced

    def _value(self, value: Value, slots: list[Any], recorder: Recorder) -> ValueTrace:
        assert value.start is not None
        own, type_, modifiers, match, steps = value.slot, value.type, list[Step](), None, []
        recorder.clear()
        name, is_last = self.turns.get(own, ("", False))
        if name and not recorder.nested:
            recorder.begin(name)
        if recorder.total is not None and value.type == "dice" and (told := self._total(value, slots)):
            return told
        if isinstance(value.start.op, Gather):
            start, handful = self._gather(value, value.start, slots, modifiers)
            slots[own] = recorder.throw(handful, value.start.span)
        else:
            node, match = self._row(value.start, slots) if value.table else (value.start, None)
            slots[own] = self._evaluate(node, slots)
            start = plain(slots[own], type_)
        if value.kind == "pool":
            recorder.borrow(slots[own])
        for line in value.lines:
            if line.condition is None or self._evaluate(line.condition, slots):
                before, left = slots[own], recorder.left
                after = slots[own] = self._evaluate(line.change, slots)
                if value.kind == "pool" and id(line) in self.filters:
                    recorder.narrowed(before, after)
                if after != before or recorder.left != left:
                    steps.append(_step(value, line, plain(before, type_), plain(after, type_)))
        if is_last and not recorder.nested:
            recorder.end()
        calls = tuple([(name, self._result(name, result)) for name, result in recorder.calls])
        shown, faces, notes = plain(slots[own], type_), tuple(recorder.record), tuple(recorder.notes)
        return ValueTrace(
            value, start, shown, tuple(modifiers), faces, match, calls, tuple(steps), notes, names=self.names
        )

    def _total(self, pool: Value, slots: list[Any]) -> ValueTrace | None:
        """If what was given for it is a total."""
        assert pool.start
        total = Totals(self.compile, self.compile.handful)
        if not value_rolls(pool) or not (dice := self.game.once(("total", pool), lambda: total.pool(pool))(slots)):
            return None
        slots[pool.slot], shown, modifiers = dice, plain(dice, pool.type), list[Step]()
        start = self._gather(pool, pool.start, slots, modifiers)[0] if isinstance(pool.start.op, Gather) else shown
        due = tuple([line for line in pool.lines if line.condition is None or self._evaluate(line.condition, slots)])
        return ValueTrace(pool, start, shown, tuple(modifiers), tuple(slots[-1].record), counted=due)

    def _result(self, name: str, held: Any) -> Any:
        rule = self.game.ruleset.rules[name]
        return plain(held, rule.values[rule.result or 0].type)

    def _gather(self, value: Value, gather: Node, slots: list[Any], modifiers: list[Step]) -> tuple[Any, Handful]:
        """Fills `modifiers`. Gives the dice that the pool started with, as written, and those that it rolls."""
        if id(gather) not in self.closures:
            self.closures[id(gather)] = self.compile.gathering(gather)
        start, changes = self.closures[id(gather)]
        handful = first = start(slots)
        for line, change in zip(gather.lines, changes, strict=True):
            before, handful = handful, change(handful, slots)
            if handful != before:
                modifiers.append(_step(value, line, handful_text(before), handful_text(handful)))
        return handful_text(first), without_debts(handful)

    def _row(self, lookup: Node, slots: list[Any]) -> tuple[Node, MatchedRow]:
        """The answer of the row that matches, and that row."""
        finder = self.game.finder(lookup)
        values = [self._evaluate(subject, slots) for subject in finder.subjects]
        row = finder.row(*values)
        answer, span = lookup.operands[len(values) + row], finder.table.rows[row].span
        if (first := finder.subjects[0]).op == "weighted":
            weights = [max(self._evaluate(each, slots), 0) for each in first.operands[: row + 1]]
            face, faces = slots[-1].record[-1], stretch_text(sum(weights[:-1]) + 1, sum(weights))
            return answer, MatchedRow(((face.die, face.shown),), span, faces)
        shown = tuple([(it.span.text, plain(held, it.type)) for it, held in zip(finder.subjects, values, strict=True)])
        return answer, MatchedRow(shown, span)


def _is_diceless(value: Value) -> bool:
    parts = walk(*expressions(value))
    is_plain = value.kind in ("let", "table", "result") and not value.parts
    return is_plain and not value_rolls(value) and not any(part.type in DICE for part in parts)


def _as_one(situation: Situation, rounds: Sequence[Trace]) -> Iterator[AppliedEffect]:
    """For each field that the rounds changed, one effect from where it began to where it ended."""
    scene, first = situation.rule, dict[tuple[str, str], AppliedEffect]()
    people = (each for each in reversed(scene.inputs) if is_character(each.type))
    inputs = {situation.slots[each.slot].removeprefix(NOBODY): each.name for each in people}
    last: dict[tuple[str, str], Effect] = {}
    for each in (applied for round_ in rounds for applied in round_.applied):
        key = each.whose, each.effect.field
        first.setdefault(key, each)
        last[key] = each.effect
    for key, (effect, whose, *_) in first.items():
        if effect.before != last[key].after:
            # A `let` may name one character in this round and another in the next, so the target is an input.
            owner = effect.target.partition(".")[0]
            owner = owner if any(each.name == owner for each in scene.inputs) else inputs[whose]
            whole = effect._replace(target=f"{owner}.{effect.field}", after=last[key].after, name=scene.name)
            yield AppliedEffect(whole, whose, None, "")


def _with_row(column: ValueTrace, row: ValueTrace | None) -> ValueTrace:
    """A table's first column tells how its row was found."""
    if row is None:
        return column
    dice, calls, notes = row.faces + column.faces, row.calls + column.calls, row.notes + column.notes
    return column._replace(match=row.match, faces=dice, calls=calls, notes=notes)


def _step(value: Value, line: Line, before: Any, after: Any) -> Step:
    return Step(f"{value.name}.{line.label}", before, after, line)
