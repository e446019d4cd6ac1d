"""Takes a round of a scene and gives what happened in it, short enough for a line or two."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from rulesdsl.engine.roll.trace import Face, Trace, ValueTrace
from rulesdsl.messages import Plural
from rulesdsl.model.naming import shown_name
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.render.rolls.account import MOST_TEXT, effect_accounts, told_faces
from rulesdsl.render.text import clipped, value_text

FIRST_ROUNDS, LAST_ROUNDS = 30, 10
"""Those of a long scene that are told, unless all are asked for."""


class Event(NamedTuple):
    """A value that was rolled or looked up, a rule that was played, or a change."""

    name: str
    value: str
    faces: Sequence[Face] = ()
    before: str | None = None
    """Only for a change."""


def events(round_: Trace) -> list[Event]:
    """In the order in which they happened."""
    effects = zip(round_.applied, effect_accounts(round_), strict=True)
    found = [(at.slot, Event(it.target, it.after, before=it.before)) for at, it in effects if it.before != it.after]
    found += [(each.source.slot, event) for each in round_.value_traces for event in _value_events(each)]
    return [event for _, event in sorted(found, key=itemgetter(0))]


def _value_events(trace: ValueTrace) -> Iterator[Event]:
    source, faces = trace.source, [face for face in trace.faces if face.origin != "earlier"]
    value = clipped(value_text(trace.value, source.type), MOST_TEXT)
    if source.kind != "track":
        if faces or trace.match or trace.calls or source.kind == "play":
            yield Event(shown_name(source), "" if faces and source.kind == "pool" else value, told_faces(trace))
        return
    if faces:
        yield Event(shown_name(source.lines[0] if source.rolls_as and source.lines else source), "", faces)
    if trace.start != trace.value:
        yield Event(shown_name(source), value, before=value_text(trace.start, source.type))


def told_rounds(trace: Trace, every: bool = False) -> Iterator[tuple[int, Trace] | str]:
    """Each with its number, and a sentence in the place of those that are left out."""
    numbered, skipped = list(enumerate(trace.rounds, 1)), len(trace.rounds) - FIRST_ROUNDS - LAST_ROUNDS
    if every or skipped < LAST_ROUNDS:
        yield from numbered
    else:
        yield from numbered[:FIRST_ROUNDS]
        yield str(Plural("{count:,} round is left out.", "{count:,} rounds are left out.", skipped))
        yield from numbered[-LAST_ROUNDS:]


def ending_text(trace: Trace) -> str:
    return str(Plural("It ends after {count:,} round.", "It ends after {count:,} rounds.", len(trace.rounds)))


def acted(round_: Trace) -> list[ValueTrace]:
    """Its values, less the effects on tracks that neither rolled nor changed anything."""
    return [each for each in round_.value_traces if each.source.kind != "track" or each.steps or each.faces]


def ending(trace: Trace) -> list[ValueTrace]:
    """The values that are read once the scene has ended, less the count of its rounds."""
    return [each for each in trace.value_traces[trace.began :] if each.source.name != ROUNDS or each.source.bounds]
