"""A party's log: what each step of its undo history did, in words, with enough of each roll to explain it again."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rulesdsl.messages import Message, verbatim
from rulesdsl.party.file import PartyFile, UndoStep

_LABELS = {
    "add": Message("add {words}"),
    "set": Message("set {words}"),
    "rename": Message("rename {words}"),
    "remove": Message("remove {words}"),
    "roll": Message("roll {words}"),
    "order": Message("order {words}"),
    "next turn": Message("next turn"),
    "turn order": Message("turn order"),
}


class LogLine(NamedTuple):
    text: str
    roll: Mapping[str, Any] | None = None
    """As `rolls.line_of` gives it."""
    parts: Sequence[str] = ()
    """Of a roll's text: who, the action, the dice, the result, and then all the rest."""


class LogEntry(NamedTuple):
    lines: Sequence[LogLine]
    round: int = 0
    """Of the turn order, if there was one."""


def note_of(*lines: str | LogLine, round_: int = 0) -> bytes:
    """What is kept beside a step."""
    return json.dumps(LogEntry([LogLine(each) if isinstance(each, str) else each for each in lines], round_)).encode()


def worded(label: str) -> Message:
    """A step's label is kept as a command, such as `add Bob`, and is said in the language of whoever reads it."""
    action, _, words = label.partition(" ")
    return (_LABELS.get(label) or _LABELS.get(action) or verbatim(label)).given(words=words)


def entry_of(step: UndoStep) -> LogEntry:
    """A step without a note that can be read is told by its command."""
    plain = [LogLine(str(worded(step.label)))]
    try:
        lines, round_ = json.loads(step.note)[:2]
        read = [LogLine(str(text), roll and dict(roll), list(map(str, parts))) for text, roll, parts, *_ in lines]
        json.dumps(read, ensure_ascii=False, allow_nan=False).encode()
        return LogEntry(read or plain, int(round_))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return LogEntry(plain)


def log_of(store: PartyFile) -> Iterator[LogEntry]:
    """The latest first."""
    return map(entry_of, store.history())
