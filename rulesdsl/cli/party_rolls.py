"""The `--party` option: turns names among the inputs into characters, and saves a roll's effects on their sheets."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import islice
from typing import Any

from rulesdsl.cli import terminal
from rulesdsl.cli.invocation import Invocation
from rulesdsl.cli.roll_request import RollRequest, answered, told
from rulesdsl.engine.inputs import Character, Situation, name_key
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.engine.roll.tracer import Paused
from rulesdsl.engine.rollers import seeds
from rulesdsl.engine.sheets import SheetChange
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.messages import Message, Plural, listing, say
from rulesdsl.model import Characters, Rule, Value
from rulesdsl.party.document import character_key
from rulesdsl.party.rolls import Attempt, Rolled, check_nobody_left_out, fingerprint, roll_all, save_rolls
from rulesdsl.party.state import Members, PartyState, Rules, character_named, read_state
from rulesdsl.party.store import Store
from rulesdsl.render.sheets import changes_data, changes_text
from rulesdsl.render.shell import shell_command

_COUNTS = r"(?i)any|-?[0-9]+|[0-9]+(?:(?:,|\.\.)[0-9]+)+"
_MOST_WARNINGS = 10
_MOST_ROLLS = 10_000
"""In one change of a party: they are all rolled, under the lock, before any is saved or shown."""


def open_party(call: Invocation, path: str) -> PartyState:
    """The party, read with the call's rules."""
    if call.family is None:
        hint = Message("Leave `--party` out, or name a rule.")
        raise RulesError.of("usage", Message("A dice expression takes no characters."), hint)
    state = read_state(Store(path), Rules(call.family, call.game))
    report_warnings(state.warnings)
    return state


def report_warnings(warnings: Sequence[Diagnostic]) -> None:
    """Only the first few: they come back at every command, and must not bury its answer."""
    shown, more = list(warnings[:_MOST_WARNINGS]), len(warnings) - _MOST_WARNINGS
    if more > 0:
        cause = Plural("The party file has {count} more warning.", "The party file has {count:,} more warnings.", more)
        shown.append(Diagnostic("party", cause, severity="warning"))
    if shown:
        terminal.report(shown)


def with_characters(call: Invocation, state: PartyState) -> Invocation:
    """The call with characters in place of their names."""
    blank = Situation(call.game, call.rule)
    known = {name_key(each.name) for each in call.rule.inputs}
    inputs: dict[str, Any] = dict(call.inputs)
    for name, text in call.inputs.items():
        if text is True and character_key(name) in state.members and name_key(name) not in known:
            raise _lone_character(name, call.rule)
        if isinstance((value := blank.input(name)).type, Characters):
            if not isinstance(text, str):
                hint = Message("Write `{name}=NAME`.", name=value.name)
                raise RulesError.of("usage", Message("`{name}` needs a character.", name=value.name), hint)
            inputs[name] = _input_characters(state.members, value, text)
    return call._replace(inputs=inputs)


def _input_characters(members: Members, value: Value, text: str) -> Character | tuple[Character, ...] | str:
    """The characters that `text` names for this input. A count, or a sweep of counts, is given back as it is."""
    assert isinstance(value.type, Characters)
    is_one_name = character_key(text) in members
    if not value.type.listed and not is_one_name and character_key(text.partition(",")[0]) in members:
        cause = Message("`{name}` takes one character, not `{text}`.", name=value.name, text=text)
        raise RulesError.of("usage", cause, Message("Give one command for each."))
    if not value.type.listed or is_one_name:
        return character_named(members, text)
    if not text.strip() or (re.fullmatch(_COUNTS, text) and not all(each in members for each in text.split(","))):
        return text
    return characters_named(members, text)


def characters_named(members: Members, text: str) -> tuple[Character, ...]:
    """From a list such as `Bob,Chloé`."""
    parts = text.split(",")
    team: list[Character] = []
    while parts:
        # A name may have commas of its own: the longest that fits wins.
        ends = (end for end in range(min(len(parts), 8), 1, -1) if character_key(",".join(parts[:end])) in members)
        end = next(ends, 1)
        if (name := ",".join(parts[:end])).strip():
            team.append(character_named(members, name.strip()))
        del parts[:end]
    return tuple(team)


def _lone_character(name: str, rule: Rule) -> RulesError:
    roles = [(it.name, it.type.listed) for it in rule.inputs if isinstance(it.type, Characters)]
    parts = [shell_command([f"{role}={name}"]) + ",…" * listed for role, listed in roles]
    cause = Message("`{name}` is a character, and nothing says which part they play.", name=name)
    hint = Message("Write {inputs}.") if parts else Message("The rule `{rule}` takes no characters.")
    return RulesError.of("usage", cause, hint.given(inputs=listing(parts, "or"), rule=rule.name))


def roll_and_save(request: RollRequest, state: PartyState, options: Sequence[str]) -> None:
    """Each roll sees the sheets as the one before left them, and all are saved as one change, or none is.

    The lock covers the read, the rolls and the write. It is released while a person answers an ask; the file is then
    read again, and the rolls are made again from their seeds. `options` are for the command that replays them.
    """
    check_nobody_left_out(request.situation)
    if request.times > _MOST_ROLLS:
        cause = Message("`--times` is past the limit of {most:,} rolls that change a party.", most=_MOST_ROLLS)
        raise RulesError.of("limit", cause, Message("Roll fewer times, or ask `rulesdsl odds`."))
    times = ["--times", str(request.times)] * (request.times > 1)
    options = [*options, *times, *["--dry-run"] * request.dry_run]
    attempts = [Attempt(request.situation, seed, request.faces) for seed in islice(seeds(request.seed), request.times)]
    while True:
        rolled: list[Rolled] = []
        try:
            with nullcontext() if request.dry_run else state.store.locked():
                state = state.reread()
                members = roll_all(state.members, attempts, request.interactive, rolled)
                if not request.dry_run:
                    save_rolls(state, members, rolled, times)
            break
        except Paused as pause:
            paused = attempts[len(rolled)]
            pause.trace = pause.trace._replace(seed=request.seed)  # A replay starts from the first roll.
            situation = answered(request, pause, paused.situation, options)
            attempts[len(rolled)] = paused._replace(situation=situation, seen=fingerprint(pause.trace))
    _show(request, rolled, state.store.shown, members != state.members)


def _show(request: RollRequest, rolled: Sequence[Rolled], path: str, changed: bool) -> None:
    pen = terminal.pen()
    closing = say("Saved to {file}.", file=path) if changed else ""
    if request.dry_run:
        closing = say("Dry run: {file} is not changed.", file=path)
    for place, (trace, sheets, _) in enumerate(rolled, 1):
        lines = [changes_text(_other_changes(trace, sheets), pen), pen(closing) * (place == len(rolled))]
        result = told(request, trace, place > 1, sheets, "\n".join(filter(None, lines)))
        if isinstance(result, dict):
            result |= {"sheets": changes_data(sheets), "saved": changed and not request.dry_run}
        if not terminal.write(result):
            break
    if request.dry_run and request.style.brief and request.style.format_ == "text":
        terminal.warn(pen(closing))


def _other_changes(trace: Trace, sheets: Sequence[SheetChange]) -> list[SheetChange]:
    """What the roll's list of effects doesn't show. An effect may start from a field that was given directly."""
    listed = {(effect.character, effect.field): effect.before for effect in reversed(trace.effects)}
    rest = (
        change._replace(fields=tuple(each for each in change.fields if listed[change.character, each[0]] != each[1]))
        for change in sheets
    )
    return [it for it in rest if it.fields or it.derived or it.gained or it.lost or it.failures]
