"""Takes a roll's Trace and gives its account: the words that the terminal and the studio's page lay out, or its JSON.

Each value is shown as it starts, beside where that comes from. Each line after that is beside the value that it leaves.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rulesdsl.engine.roll.trace import Face, MatchedRow, Step, Trace, ValueTrace
from rulesdsl.engine.values import Shown
from rulesdsl.errors import Span
from rulesdsl.messages import NOTHING, Message, say
from rulesdsl.model import Type
from rulesdsl.model.naming import NO_NAMES, Names, about, shown_name
from rulesdsl.model.nodes import Output
from rulesdsl.render.text import all_of, clipped, value_text
from rulesdsl.syntax.formatting.retelling import CELLS, CHANGE, EFFECT, retold
from rulesdsl.words import spoken

MOST_FACES = 120
MOST_TEXT = 100
_STOPPED = {
    ("top", True): Message("{change} is stopped at {end}, the top of its range"),
    ("bottom", True): Message("{change} is stopped at {end}, the bottom of its range"),
    ("top", False): Message("{change} does nothing: {end} is the top of its range"),
    ("bottom", False): Message("{change} does nothing: {end} is the bottom of its range"),
}
"""By the end of the range, and whether the field moved at all."""


class Citation(NamedTuple):
    """A line that changed a value, or the row that a table matched."""

    label: str
    text: str
    span: Span
    outcome: str = ""
    description: str = ""


class ValueAccount(NamedTuple):
    name: str
    start: str
    """The value before any line, or the dice that it starts with."""
    origin: str
    """The formula of `start`, unless that reads the same; or how an ask was answered."""
    row: Citation | None
    before: Sequence[Citation]
    """The lines that changed what is rolled."""
    faces: Sequence[Face]
    calls: Sequence[tuple[str, str]]
    """Each rule that it called, with its result."""
    notes: Sequence[str]
    """Those of the rules that it called."""
    after: Sequence[Citation]
    is_dice: bool
    """Whether `start` is dice as written, which needs no `origin`."""


def value_account(value: ValueTrace) -> ValueAccount:
    start, origin = _start(value)
    return ValueAccount(
        shown_name(value.source),
        start,
        origin or "",
        value.match and _row(value.match, value.names),
        [_line(step._replace(after=step.after or say("no dice")), "text") for step in value.modifiers],
        told_faces(value),
        [
            (value.names.rule(rule, str), _text(value.names.told(result), None))
            for rule, result in value.calls[:MOST_FACES]
        ],
        value.notes[:MOST_FACES],
        [_line(step, value.source.type, value.names) for step in value.steps or _counted(value)],
        origin is None,
    )


def _counted(value: ValueTrace) -> list[Step]:
    return [Step("", value.value, value.value, line) for line in value.counted]


def told_faces(value: ValueTrace) -> Sequence[Face]:
    """With their symbols under the names that players see."""
    return [it._replace(shown=value.names.told(it.shown)) if isinstance(it.shown, str) else it for it in value.faces]


def result_and_reports(trace: Trace) -> tuple[str | None, list[tuple[str, str]]]:
    types, names = {each.source.name: each.source.type for each in trace.value_traces}, trace.names
    reports = [(names.of(name), value_text(names.told(value, name), types.get(name))) for name, value in trace.reports]
    return None if trace.result is None else value_text(trace.result, types.get("result")), reports


class EffectAccount(NamedTuple):
    target: str
    before: str
    after: str
    name: str
    stopped: str
    """A sentence, if the field's range stopped some or all of it."""


def effect_accounts(trace: Trace) -> list[EffectAccount]:
    accounts, names = [], trace.names
    for effect, whose, stopped_at, change, _ in trace.applied:
        before, after = (value_text(names.told(each, effect.target)) for each in (effect.before, effect.after))
        stopped = _STOPPED[stopped_at, effect.before != effect.after] if stopped_at else NOTHING
        sentence = str(stopped.given(change=change, end=after))
        target = f"{whose if effect.character else names.of(whose, str)}.{names.field(effect.target, str)}"
        accounts.append(EffectAccount(target, before, after, names.effect(effect.name), sentence))
    return accounts


def _start(value: ValueTrace) -> tuple[str, str | None]:
    source, start = value.source, value.start
    if source.kind == "ask":
        reply = say("answered") if value.answered else say("default") if value.asked else say("not asked")
        return _text(value.value, source.type), reply
    if value.gathers:
        return str(start) or ("" if value.modifiers else say("no dice")), None
    is_carried = source.rolls_as or (source.start and isinstance(source.start.op, Output))
    is_carried = is_carried or (source.kind == "track" and source.start and source.start.span == source.span)
    if value.match or source.kind == "column" or is_carried:
        return _text(start, source.type), ""
    formula = clipped(retold(source.start.span.text), MOST_TEXT) if source.start else ""
    if isinstance(start, list) and any(face.origin in ("draw", "worked") for face in value.faces):
        return formula, None
    if source.kind == "pool" and any(face.total for face in value.faces):
        return formula, None
    if source.kind == "pool" and (kinds := Counter(face.die for face in value.faces if face.origin == "roll")):
        rolled = " + ".join(f"{count}{die}" for die, count in kinds.items())
        return rolled, "" if formula.lower() in rolled else formula
    if isinstance(start, list) and value.faces:
        return formula, None
    text = _text(start, source.type, value.names)
    return text, "" if text in (spoken(formula), value.names.told(formula)) else formula


def _text(value: Shown, type_: Type | None, names: Names = NO_NAMES) -> str:
    text = value_text(names.told(value) if isinstance(value, list) else value, type_)
    return clipped(text, 3 * MOST_FACES) if isinstance(value, list) else text


def _line(step: Step, type_: Type, names: Names = NO_NAMES) -> Citation:
    line, outcome = step.source, _text(step.after, type_, names)
    return Citation(
        shown_name(line), clipped(retold(line.text, CHANGE, EFFECT), MOST_TEXT), line.span, outcome, about(line)
    )


def _row(match: MatchedRow, names: Names) -> Citation:
    subjects = ((names.of(text, retold), names.told(value, text)) for text, value in match.subjects)
    read = [say("{name} is {value}", name=clipped(text, 60), value=value_text(value)) for text, value in subjects]
    return Citation(say("row {cells}", cells=clipped(retold(match.cells, CELLS), 60)), all_of(read), match.span)


def roll_data(trace: Trace) -> dict[str, Any]:
    return {
        "ruleset": trace.ruleset,
        "rule": trace.rule,
        "seed": trace.seed,
        "inputs": trace.inputs,
        "dice": trace.dice,
        **({"totals": totals} if (totals := trace.totals) else {}),
        **_values_data(trace),
        "result": trace.result,
        "description": trace.description,
        "reports": dict(trace.reports),
        "notes": [text for _, text in trace.notes],
        "effects": _effects_data(trace),
        **({} if trace.began is None else {"rounds": list(map(_round_data, trace.rounds))}),
    }


def _round_data(round_: Trace) -> dict[str, Any]:
    notes = [note for each in round_.value_traces for note in each.notes]
    return _values_data(round_) | {"notes": notes, "effects": _effects_data(round_)}


def _values_data(trace: Trace) -> dict[str, Any]:
    return {
        "values": trace.values,
        "modifiers": [_step_data(step, step.before or "no dice", step.after or "no dice") for step in trace.modifiers],
        "steps": [_step_data(step, step.before, step.after) for step in trace.steps],
    }


def _effects_data(trace: Trace) -> list[dict[str, Any]]:
    keys = "target", "before", "after", "character", "field"
    return [{key: getattr(effect, key) for key in keys} for effect in trace.effects]


def _step_data(step: Step, before: Shown, after: Shown) -> dict[str, Any]:
    return {"name": step.name, "before": before, "after": after, "file": step.file, "line": step.line}
