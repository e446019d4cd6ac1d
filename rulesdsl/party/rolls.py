"""Rolls that change a party, for the command line and the table alike: each sees what the one before left."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from rulesdsl.engine.inputs import Character, Situation
from rulesdsl.engine.roll import tracer
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.engine.roll.tracer import Paused
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.sheets import SheetChange, changes
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.messages import Message
from rulesdsl.model import Characters, Node, Rule, Ruleset, Value
from rulesdsl.model.analysis import expressions
from rulesdsl.party.log import LogLine, note_of
from rulesdsl.party.state import Members, PartyState, apply_effects, character_named, characters_in
from rulesdsl.party.turns import Turns
from rulesdsl.render.rolls.brief import brief_of
from rulesdsl.render.shell import shell_command
from rulesdsl.render.text import input_words

_MOST_TOLD = 50
"""More rolls at once are logged as their command."""


class Attempt(NamedTuple):
    """A roll to make, or to make again once an ask is answered."""

    situation: Situation
    seed: int
    faces: Faces
    seen: Sequence[str] = ()
    """The `fingerprint` of what was shown with that ask."""


class Rolled(NamedTuple):
    trace: Trace
    changes: list[SheetChange]
    attempt: Attempt
    """With the sheets as they then stood."""


def roll_all(members: Members, attempts: Sequence[Attempt], insist: bool, rolled: list[Rolled]) -> Members:
    """Adds to `rolled`, so that it tells which roll an ask has paused."""
    for attempt in attempts:
        situation = with_current_sheets(attempt.situation, members)
        try:
            trace = tracer.trace(situation, attempt.seed, attempt.faces, insist)
        except Paused as pause:
            _check_same_dice(attempt, pause.trace)
            raise
        _check_same_dice(attempt, trace)
        before, members = members, apply_effects(members, trace.effects)
        rolled.append(Rolled(trace, changes(situation.game, before, members), attempt._replace(situation=situation)))
    return members


def save_rolls(
    state: PartyState,
    members: Members,
    rolled: Sequence[Rolled],
    options: Sequence[str],
    turns: Turns | None = None,
    lines: Sequence[LogLine] = (),
) -> PartyState:
    """Under the lock, as one step of the history. Its label is the command, which ends in those `options`.

    The log tells each roll, unless it is given other `lines`."""
    first = rolled[0].trace
    label = shell_command(["roll", first.rule, *input_words(first.chosen), *options])
    told = lines or list(map(line_of, rolled if len(rolled) <= _MOST_TOLD else ()))
    return state.save_fields(members, label, turns, note_of(*told, round_=state.turns.round))


def line_of(rolled: Rolled, who: str | None = None) -> LogLine:
    """For the log, with all that is needed to make the roll again once the sheets have moved on."""
    trace, (situation, seed, faces, _) = rolled.trace, rolled.attempt
    record = {
        "rule": trace.rule,
        "who": who,
        "inputs": trace.chosen,
        "characters": [each._asdict() for each in characters_in(situation)],
        "seed": seed,
        "dice": {name: list(each) for name, each in faces.items()},
        "result": trace.result,
        "fingerprint": fingerprint(trace),
    }
    return told_line(situation.game.ruleset, trace, rolled.changes, who)._replace(roll=record)


def told_line(ruleset: Ruleset, trace: Trace, changed: Sequence[SheetChange], who: str | None) -> LogLine:
    """`who` rolled it, which a rule that takes no character doesn't say."""
    brief = brief_of(ruleset, trace, changed)
    brief = brief._replace(actor=who or brief.actor)
    return LogLine(brief.text, None, [*brief[:4], *brief.rest])


def fingerprint(trace: Trace) -> list[str]:
    """A short digest of each value that was worked out, with its dice."""
    values = ((each.source.name, each.start, each.value, each.faces) for each in trace.value_traces)
    return [sha256(ascii(each).encode()).hexdigest()[:8] for each in values]


def _check_same_dice(attempt: Attempt, trace: Trace) -> None:
    if attempt.seen and list(attempt.seen) != fingerprint(trace)[: len(attempt.seen)]:
        cause = Message("The sheets changed while you were answering, and the roll that you saw no longer holds.")
        raise RulesError.of("party", cause, Message("Nothing was saved. Roll again."))


def with_current_sheets(situation: Situation, members: Members) -> Situation:
    """The same roll, with its characters as they are in `members`."""
    again: dict[str, object] = {}
    for slot, chosen in situation.chosen.items():
        name = situation.rule.values[slot].name
        if isinstance(chosen, Character):
            again[name] = character_named(members, chosen.name)
        elif isinstance(chosen, tuple):
            again[name] = tuple(character_named(members, each.name) for each in chosen)
    return situation.given(again)


def check_nobody_left_out(situation: Situation) -> None:
    """Before any die is rolled, so that whether a command works doesn't depend on luck."""
    problems: list[Diagnostic] = []
    for value, effect in _targets(situation.rule).items():
        assert isinstance(value.type, Characters)
        chosen = situation.chosen.get(value.slot)
        if value.type.listed and isinstance(chosen, int) and chosen:
            cause = Message("`{name}` is only a count, so the effect `{effect}` would have no sheet to write on.")
            hint = Message("Name them, as in `{name}=NAME,NAME`.", name=value.name)
        elif not value.type.listed and chosen is None:
            cause = Message("`{name}` is left out, so the effect `{effect}` would have no sheet to write on.")
            hint = Message("Name a character of the party, with `{name}=NAME`.", name=value.name)
        else:
            continue
        problems.append(Diagnostic("usage", cause.given(name=value.name, effect=effect), fix=hint))
    if problems:
        raise RulesError(*problems)


def _targets(rule: Rule) -> dict[Value, str]:
    """Each input whose characters an effect may change, with the first such effect."""
    found: dict[Value, str] = {}
    seen: set[int] = set()
    for effect in rule.effects:
        waiting: list[Node] = [effect.who]
        while waiting:
            node = waiting.pop()
            if not isinstance(node.type, Characters):
                continue
            waiting += node.operands
            if node.slot is not None and node.slot not in seen:
                seen.add(node.slot)
                value = rule.values[node.slot]
                waiting += expressions(value)
                if value.kind == "input":
                    found[value] = effect.name
    return found
