"""Checks one round of a scene, from top to bottom. Each change gives a track or a field a new slot."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from rulesdsl.check.expressions.calls import read_call
from rulesdsl.check.faults import UNKNOWN, unknown, written
from rulesdsl.check.scenes.scope import ENDED, StageScope, in_ending, in_round
from rulesdsl.check.statements import consequences
from rulesdsl.check.statements.values import needed_by, work_order, worked_value
from rulesdsl.messages import BuiltinWord, Message
from rulesdsl.messages.quoting import writing
from rulesdsl.model import Characters, EffectLine, Kind, Line, Node, Rule, Value, nodes
from rulesdsl.model.analysis import rolls
from rulesdsl.model.builders import constant, either, slot
from rulesdsl.model.effects import changed, next_state
from rulesdsl.model.scenes import EFFECT_PARTS, play_outputs
from rulesdsl.model.types import is_list
from rulesdsl.syntax.formatting.printer import statement_columns
from rulesdsl.syntax.tree import Call, Member, Statement
from rulesdsl.words import fold

_BELOW = (
    Message("`{name}` isn't worked out yet: a round runs from top to bottom."),
    Message(
        "Move `{name}` above this line: in a fork, with `before` after its name. "
        "To carry it over from the round before, keep it in a `track`."
    ),
)
_AT_THE_END = (
    Message("`{name}` is only read once the scene has ended."),
    Message("A round sees its tracks, and the values above `until` and `at most`."),
)
_MAY_NOT_BE_PLAYED = (
    Message("The play `{name}` has a condition, so it may have no result to read."),
    Message("Read what its effects change, or take the condition away."),
)
AFRESH = (
    Message("`{name}` is worked out afresh in each round, and is gone between two."),
    Message(
        "Keep what matters of it in a `track`, with an `effect`. "
        "Or move a `let` that rolls nothing below `until`: in a fork, with `after until` after its name."
    ),
)


class RoundScope(StageScope):
    """Its statement is the scene's, with each track as an input."""

    def check(self, tracks: Sequence[str], until: Statement | None) -> tuple[Rule, dict[int, int], Node | None]:
        """The round, what it carries to the next, and the condition that ends the scene."""
        self.tracks = {key: self.values[key] for key in tracks}
        self.effects: list[EffectLine] = []
        self.steps: list[Value | EffectLine] = []
        parts, ending = in_round(self.statement), in_ending(self.statement)
        own = [part.key for part in parts if part.keyword != "effect"]
        self.hide(own, AFRESH)
        ended = self._until(until, ending) if until else None
        self.hide(ending, _AT_THE_END)
        self.hide(own, _BELOW)
        for part in parts:
            self.diceless = None
            if part.keyword == "effect":
                self._effect(part)
            elif part.keyword == "play":
                self._play(part)
            else:
                kind: Kind = "pool" if part.keyword == "pool" else "table" if part.looks_up else "let"
                self.steps.append(worked_value(self, part, kind, part.text))
        carried = {at: now for at, now in self.current.items() if self.slots[at].kind == "field"}
        carried |= {was.slot: self.values[key].slot for key, was in self.tracks.items() if self.values[key] is not was}
        rule = Rule(
            self.name, tuple(self.slots), None, (), (), (), tuple(self.effects), (), None, "", self.statement.span
        )
        return rule, carried, ended

    def _until(self, until: Statement, ending: Mapping[str, Statement]) -> Node:
        self.diceless, first = ENDED, len(self.slots)
        read = needed_by(self, until, ending)
        needed = {key: ending[key] for key in ending if key in read}
        for key in work_order(self, needed):
            worked_value(self, needed[key], "let", needed[key].text)
        condition = self.typed(until.value, "flag", BuiltinWord("until")) if until.value else unknown(until.span)
        self.slots[first:] = [evolve(each, kind="working") for each in self.slots[first:]]
        return condition

    def _effect(self, part: Statement) -> None:
        if part.target and not part.target.owner:
            self._change_track(part, part.target)
        elif not part.broken and (effect := consequences.read_effect(self, part)):
            self.steps.append(effect)
            due = effect.condition and self._rolled(effect.condition, None, part)
            rank, amount = effect.rank and self._rolled(effect.rank, due, part), self._rolled(effect.amount, due, part)
            self._apply([effect._replace(condition=due, rank=rank, amount=amount)])

    def _rolled(self, node: Node, due: Node | None, effect: Statement) -> Node:
        """A part of an effect, whose dice are rolled once however many characters it may reach."""
        if not rolls(node):
            return node
        start = either(due, node, constant(0, node.span, node.type))
        return slot(self.add("let", self._dice_name(effect), start, effect.span))

    def _change_track(self, part: Statement, target: Member) -> None:
        key, condition = target.name.key, self.condition(part)
        if key not in self.tracks:
            self.skim(part.value)
            cause = Message("This scene has no track named `{name}`.")
            fix = Message("An effect changes a `track`, or a character's field, as in `who.{name}`.")
            owners = [who.name for sheet, inputs in self.characters.items() for who in inputs if self._has(sheet, key)]
            if owners:
                fix = Message("To change that field, say whose: `{who}.{name}`.", who=owners[0])
            elif key in self.parts:
                fix = Message("Only a track lasts from round to round: declare one, as in `track left: 0..9 = 9`.")
            if not self.incomplete and key not in self.clashes:
                self.faults.unknown(target.name, cause, (each.name for each in self.tracks.values()), fix)
            return
        before = self.values[key]
        if before.type is UNKNOWN or (amount := consequences.read_amount(self, part, target, before)) is None:
            return
        after = self.values[key] = self.add("track", before.name, slot(before, part.span), part.span, before)
        _, change = changed(before, slot(after, part.span), part.operator, amount)
        with writing(part.span.source.language):
            text = statement_columns(part)[1]
        line = Line(part.text, "become", change, amount, None, condition, text, part.description or "", part.span)
        self.slots[-1] = self.values[key] = evolve(after, lines=(line,), rolls_as=self._dice_name(part))
        self.steps.append(self.slots[-1])

    def _has(self, sheet: str, key: str) -> bool:
        return any(fold(each.name) == key for each in self.declared.sheets[fold(sheet)].values)

    def _dice_name(self, effect: Statement) -> str:
        """An effect and a value of one name share their dice, however each spells it."""
        return self.spellings.get(effect.key, effect.text)

    def _apply(self, effects: Sequence[EffectLine]) -> None:
        """Two inputs may be one character, so an effect may reach any input of its sheet."""
        self.effects += [each._replace(slot=len(self.slots)) for each in effects]
        for sheet, inputs in self.characters.items():
            for who in inputs:
                given = {
                    it: who.parts[it.slot] for it in self.declared.sheets[fold(sheet)].values if it.kind == "field"
                }
                now = {field: slot(self.slots[self.current.get(at, at)]) for field, at in given.items()}
                updates = next_state(effects, slot(who), now, len(self.slots))
                self.declared.count_copies(10 * len(updates), self.statement.span, self.faults)
                self.slots += [update.after for update in updates]
                self.current |= {given[update.field]: update.after.slot for update in updates}
                self.derive_again(who, {given[update.field] for update in updates})

    def _play(self, part: Statement) -> None:
        condition, (rule, call) = self.condition(part), self._played(part)
        if rule is None:
            self.values[part.key] = self.add("let", part.text, unknown(part.span), part.span)
            return
        outputs = play_outputs(rule)
        unplayed = constant((0,) * len(outputs), part.span, "bundle")
        bundle = self.add("play", part.text, either(condition, call, unplayed), part.span)
        self.slots[-1] = evolve(bundle, description=part.description or "")
        self.steps.append(self.slots[-1])

        def output(place: int) -> Node:
            return Node(nodes.Output(place), outputs[place].type, part.span, (slot(bundle),))

        def named(name: str, node: Node) -> Node:
            return node if node.slot is not None else slot(self.add("working", name, node, part.span))

        if condition or rule.result is None:
            self.hide([part.key], _MAY_NOT_BE_PLAYED if condition else _no_result(rule))
        else:
            self.values[part.key] = self.add("working", part.text, output(0), part.span)
        effects = []
        for first, effect in zip(range(1, len(outputs), EFFECT_PARTS), rule.effects, strict=True):
            owner = rule.values[effect.who.number]
            who = call.operands[owner.slot] if owner.kind == "input" else output(first + 1)
            if isinstance(who.type, Characters) and not who.is_constant:  # Otherwise the play names nobody for it.
                due, rank = named(part.text, output(first)), effect.rank and named(part.text, output(first + 2))
                amount = effect.amount if effect.amount.is_constant else named(part.text, output(first + 3))
                effects.append(effect._replace(who=named(owner.name, who), condition=due, rank=rank, amount=amount))
        self._apply(effects)

    def _played(self, part: Statement) -> tuple[Rule | None, Node]:
        call = part.value
        if isinstance(call, Call) and (scope := self.rules.get(call.name.key)):
            node, rule = read_call(self, call, scope.callee, is_played=True), self.declared.finished.get(call.name.key)
            effects = rule.scene.round.effects if rule and rule.scene else ()
            if any(is_list(each.who.type) for each in effects):
                cause = Message("The scene `{name}` changes a list of characters, so another can't play it.")
                self.faults.mismatch(call.span, cause, Message("Write its round in this scene."), name=scope.name)
            whole = rule and all(isinstance(each.who.type, Characters) for each in rule.effects)
            return rule if whole and node.type is not UNKNOWN else None, node
        if isinstance(call, Call) and not self.declared.function(call):
            self.refuse_call(call, (rule.name for rule in self.rules.values()))
        elif call:
            is_rule = fold(written(call.span)) in self.rules
            fix = Message("Call it: `{text}()`.") if is_rule else Message("For dice or any other value, use a `let`.")
            self.faults.mismatch(call.span, Message("A `play` rolls a rule."), fix, text=written(call.span))
        return None, unknown(part.span)


def _no_result(rule: Rule) -> tuple[Message, Message]:
    return Message("`{rule}` has no result to give.", rule=rule.name), Message("Read what its effects change.")
