"""A party file, wherever it is kept, and the earlier versions that `undo` goes back to.

Beside `table.toml`, the folder `.table.toml.undo` holds the lock and a numbered step for each change: the digest of
the file after it, what it was, and the bytes before it. The file and its step can't be written at once, so a step
is marked `.pending` while the file is being replaced, in either direction. Whoever takes the lock next sees from the
file whether the step happened. A step may have a `.note` for the log, which starts with the step's digest: a release
that knows no notes leaves them behind, and uses their numbers again.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from rulesdsl.errors import RulesError
from rulesdsl.files import Files, as_bytes
from rulesdsl.limits import DEFAULT_LIMITS, Limits, file_size
from rulesdsl.messages import NOTHING, Message
from rulesdsl.render.shell import path_word, shell_command
from rulesdsl.words import printable

STEPS_KEPT = 200
_PENDING = ".pending"
_NOTE = ".note"
_STEP = re.compile(r"[0-9]{9}(\.pending)?")
_MOST_KEPT = 4 * 2**20
"""Bytes of a step or of its note, beyond those of the file."""
_SAVED = Message(
    "`{path}` was saved before this happened, so don't run the command again: it would count twice. "
    "`{command}` shows the party as it is now."
)


class UndoStep(NamedTuple):
    after: bytes
    """A digest."""
    label: str
    before: bytes
    note: bytes = b""
    """What `log.py` wrote of the change, if anything."""


class PartyFile(ABC):
    def __init__(self, files: Files, real: Path, shown: str, limits: Limits = DEFAULT_LIMITS) -> None:
        """Its history and its rules are read through `files`."""
        self.files = files
        self.path = real
        self.shown = shown
        self.limits = limits
        self.folder = real.parent / f".{real.name}.undo"

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def read(self) -> bytes: ...

    @abstractmethod
    def locked(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def _put(self, path: Path, data: bytes, saved: Message = NOTHING) -> None:
        """Whole or not at all. `saved` is to be said if something fails afterwards."""

    @abstractmethod
    def _rename(self, old: Path, new: Path) -> None: ...

    @abstractmethod
    def _remove(self, path: Path) -> None:
        """It may be gone already."""

    @abstractmethod
    def _writing(self) -> AbstractContextManager[None]:
        """Ends with `_recover`, whatever happens."""

    def refusal(self, code: str, cause: Message, hint: Message) -> RulesError:
        """Fills in `{path}`, and `{command}`: the start of a command on this file."""
        return RulesError.of(code, self._about(cause), self._about(hint))

    def _about(self, message: Message) -> Message:
        return message.given(path=self.shown, command=shell_command(["rulesdsl", "party", path_word(self.shown)]))

    def check_size(self, data: bytes, cause: Message) -> None:
        if len(data) > self.limits.file_bytes:
            most = file_size(self.limits)
            raise self.refusal("limit", cause.given(most=most), Message("Split it into several parties."))

    def is_blank(self) -> bool:
        """Whether a party may be started there."""
        return not (self.exists() and self.read().strip())

    def changed_meanwhile(self) -> RulesError:
        cause = Message("`{path}` has changed since it was read, so nothing was saved.")
        return self.refusal("party", cause, Message("Try again on the file as it is now."))

    def start(self, data: bytes) -> None:
        """Under the lock, creates the file, with nothing to undo."""
        with self._writing():
            self._forget(self._steps())
            self._put(self.path, data)

    def write(self, before: bytes, after: bytes, label: str, create: bool = False, note: bytes = b"") -> None:
        """Under the lock. `before` is what was read, or with `create` what `undo` should leave."""
        # An editor knows nothing of the lock.
        if not self.is_blank() if create else self.read() != before:
            raise self.changed_meanwhile()
        with self._writing():
            steps = self._steps()
            step = self.folder / f"{int(steps[-1].stem) + 1 if steps else 1:09}{_PENDING}"
            self._put(step, kept := b"\n".join([_digest(after), printable(label).encode(), before]))
            self._put(self.path, after, self._about(_SAVED))
        with suppress(OSError):
            self._forget(steps if create else steps[: 1 - STEPS_KEPT])
            if note:
                self._put(step.with_suffix(_NOTE), _digest(kept) + b"\n" + note)

    def undo(self) -> tuple[UndoStep, bytes]:
        """Under the lock. Gives the step that was taken back, and the bytes that it had left."""
        now = self.read()
        with self._writing():
            if not (steps := self._steps()):
                cause = Message("There is nothing to undo in `{path}`.")
                hint = Message("The last {most} changes made by rulesdsl can be undone, and none is left.")
                raise self.refusal("party", cause, hint.given(most=STEPS_KEPT))
            step = self._step(steps[-1])
            if step.after != _digest(now):
                cause = Message("`{path}` was edited by hand since its last change, and undoing would lose that edit.")
                hint = Message("Take the edit back first, or correct the sheets with `{command} set`.")
                raise self.refusal("party", cause, hint)
            self._rename(steps[-1], steps[-1].with_suffix(_PENDING))
            self._put(self.path, step.before, self._about(_SAVED))
        return step, now

    def history(self) -> Iterator[UndoStep]:
        """The latest change first. Needs no lock: it leaves out a step that is being written, or has just gone."""
        with suppress(OSError):
            yield from (
                step for each in reversed(self._steps()) if not each.suffix and (step := self._step(each)).after
            )

    def _steps(self) -> list[Path]:
        listed = [] if self._leads_out() else self.files.listing(self.folder)
        return [each for each in listed if _STEP.fullmatch(each.name)]

    def _leads_out(self) -> bool:
        """Whether the history is a link to somewhere out of reach."""
        return (real := self.files.real(self.folder)) != self.folder and not self.files.allows(real)

    def _kept(self, path: Path) -> bytes:
        """The folder may have come from a stranger, with links to other files."""
        if self.files.real(path).parent != self.files.real(self.folder) or self.files.kind(path) != "file":
            return b""
        return as_bytes(self.files.read(path, self.limits.file_bytes + _MOST_KEPT))

    def _step(self, path: Path) -> UndoStep:
        kept = self._kept(path)
        after, label, before = [*kept.split(b"\n", 2), b"", b""][:3]
        owner, _, note = self._kept(path.with_suffix(_NOTE)).partition(b"\n")
        return UndoStep(after, label.decode(errors="replace"), before, note if owner == _digest(kept) else b"")

    def _forget(self, steps: list[Path]) -> None:
        for step in steps:
            self._remove(step.with_suffix(_NOTE))
            self._remove(step)

    def _recover(self) -> None:
        """Keeps or drops the step that was being written or undone."""
        for step in self._steps():
            if step.suffix:
                if self.exists() and self._step(step).after == _digest(self.read()):
                    self._rename(step, step.with_suffix(""))
                else:
                    self._forget([step])


def _digest(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()
