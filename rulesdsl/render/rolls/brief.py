"""Takes a roll's Trace and gives one line, fit for a chat: who, what, the dice, the result and what changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulesdsl.engine.roll.trace import Trace, ValueTrace
from rulesdsl.engine.sheets import SheetChange
from rulesdsl.messages import Plural, captioned, say
from rulesdsl.model import Characters, Rule, Ruleset, Sheet, Value
from rulesdsl.model.naming import shown_name
from rulesdsl.model.sheets import is_status, sheet_rule
from rulesdsl.render.rolls.account import told_faces
from rulesdsl.render.rolls.text import faces_cell, is_bare
from rulesdsl.render.text import PLAIN, Pen, answer_text, clipped

_MOST_FACES = 20
_MOST_PARTS = 12
"""Of each kind: inputs, rolls, notes, characters."""
_MOST_TEXT = 300
_GAP = " · "


class Brief(NamedTuple):
    """The parts of the line, for a screen that lays them out. Any but the action may be empty."""

    actor: str
    action: str
    dice: str
    result: str
    rest: Sequence[str]
    """Reports, notes, and what changed for each character."""

    @property
    def text(self) -> str:
        title = ", ".join(filter(None, [self.actor, self.action]))
        story = " → ".join(filter(None, [self.dice, self.result]))
        return _GAP.join([captioned(title, story) if story else title, *self.rest])


def brief_of(ruleset: Ruleset, trace: Trace, changes: Sequence[SheetChange] = (), pen: Pen = PLAIN) -> Brief:
    """`changes` tell which statuses were gained and lost. A roll that waits for an answer is told as far as it went."""
    rule = ruleset.rules.get(trace.rule) or _sheet_rule(ruleset, trace.rule)
    values = {each.source.name: each for each in trace.value_traces}
    rolled = ", ".join(_some([text for each in trace.value_traces for text in _rolled(each, pen)]))
    if trace.began is not None:
        rounds = pen(str(Plural("{count:,} round", "{count:,} rounds", len(trace.rounds))))
        rolled = ", ".join(filter(None, [rolled, rounds]))
    result = pen(_value(values["result"].value, values["result"].source), "bold") if "result" in values else ""
    actor, action = ("", pen(clipped(trace.ruleset, _MOST_TEXT))) if is_bare(trace) else _title(rule, trace, pen)
    reported = zip([rule.values[at] for at in rule.reports], trace.reports, strict=False)
    parts = _some([f"{pen(shown_name(it, ' '))} {pen(_value(value, it), 'bold')}" for it, (_, value) in reported])
    notes = [*(text for each in trace.value_traces for text in each.notes), *(text for _, text in trace.notes)]
    parts += _some([pen(_one_line(text)) for text in dict.fromkeys(notes)])
    parts += _some(list(_changed(ruleset, rule, trace, changes, pen)))
    is_idle = not parts and rule.result is None and all(each.kind != "ask" for each in rule.values)
    return Brief(actor, action, rolled, result, parts + [say("nothing changes")] * is_idle)


def _sheet_rule(ruleset: Ruleset, name: str) -> Rule:
    return next(rule for sheet in ruleset.sheets.values() if (rule := sheet_rule(ruleset, sheet)).name == name)


def _some(parts: list[str]) -> list[str]:
    extra = len(parts) - _MOST_PARTS
    return [*parts[:_MOST_PARTS], say("and {count:,} more", count=extra)] if extra > 1 else parts


def _one_line(text: str) -> str:
    return clipped(" ".join(text.split()), _MOST_TEXT)


def _value(shown: object, source: Value) -> str:
    if isinstance(source.type, Characters):
        return _one_line(", ".join(shown) if isinstance(shown, list) else str(shown))
    assert isinstance(shown, int | str | list)
    return _one_line(answer_text(shown, source.type))


def _title(rule: Rule, trace: Trace, pen: Pen) -> tuple[str, str]:
    """`Alice`, and `attack (target Ogre, helped)`. Who acts is the rule's first character, or list of them."""
    answered = {each.source.reply for each in trace.value_traces if each.answered}
    given = [
        each for each in rule.inputs if each.name in trace.chosen and (each.kind != "reply" or each.slot in answered)
    ]
    who = next((each for each in rule.inputs if isinstance(each.type, Characters)), None)
    who = who if who in given and who and isinstance(trace.chosen[who.name], str | list) else None
    asks = {each.reply: each for each in rule.values if each.kind == "ask"}
    inputs = []
    for each in (each for each in given if each is not who):
        name, value = shown_name(asks.get(each.slot, each), " "), trace.chosen[each.name]
        inputs.append(pen(name if value is True else f"{name} {_value(value, each)}"))
    what = pen(_one_line(shown_name(rule)), "bold") + f" ({', '.join(_some(inputs))})" * bool(inputs)
    actor = who and _value(trace.chosen[who.name], who)
    return pen(actor, "bold") if actor else "", what


def _rolled(value: ValueTrace, pen: Pen) -> Iterator[str]:
    """Its dice, by name unless they are the result's."""
    if faces := [face for face in told_faces(value) if face.origin != "earlier"]:
        name = "" if value.source.kind == "result" else pen(shown_name(value.source, " "), "dim")
        yield f"{name} {faces_cell(pen, faces, _MOST_FACES).text}".lstrip()


def _changed(ruleset: Ruleset, rule: Rule, trace: Trace, changes: Sequence[SheetChange], pen: Pen) -> Iterator[str]:
    """For each character, their fields from first to last, then their statuses."""
    sheets = {each.name: each.type.sheet for each in rule.values if isinstance(each.type, Characters)}
    fields: dict[str, tuple[Sheet, dict[str, list[object]]]] = {}
    for effect, whose, *_ in trace.applied:
        sheet = ruleset.sheets[sheets[effect.target.removesuffix(f".{effect.field}")]]
        fields.setdefault(whose, (sheet, {}))[1].setdefault(effect.field, [effect.before, None])[1] = effect.after
    statuses = {each.character: each for each in changes}
    for whose, (sheet, moved) in fields.items():
        named, told = {each.name: each for each in sheet.values}, []
        change = statuses.get(whose)
        flags = {name: True for name, _ in change.gained} | {name: False for name, _ in change.lost} if change else {}
        for name, (before, after) in moved.items():
            if before != after and is_status(field := named[name]):
                flags[name] = bool(after)
            elif before != after:
                told.append(f"{shown_name(field, ' ')} {_value(before, field)} → {_value(after, field)}")
        for name, is_gained in flags.items():
            status = shown_name(named[name], " ")
            told.append(say("now {status}", status=status) if is_gained else say("no longer {status}", status=status))
        if told:
            yield captioned(pen(whose, "bold"), pen(", ".join(told)))
