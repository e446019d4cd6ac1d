"""What the rest of the package needs of a party file, wherever it is kept. `store.py` keeps one on a disk."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from rulesdsl.errors import RulesError
from rulesdsl.files import Files
from rulesdsl.limits import Limits
from rulesdsl.messages import Message


class UndoStep(NamedTuple):
    after: bytes
    """A digest."""
    label: str
    before: bytes
    note: bytes = b""
    """What `log.py` wrote of the change, if anything."""


class PartyFile(Protocol):
    shown: str
    path: Path
    limits: Limits
    files: Files
    """Where its rules are read."""

    def refusal(self, code: str, cause: Message, hint: Message) -> RulesError:
        """Fills in `{path}`, and `{command}`: the start of a command on this file."""

    def exists(self) -> bool: ...

    def read(self) -> bytes: ...

    def check_size(self, data: bytes, cause: Message) -> None: ...

    def locked(self) -> AbstractContextManager[None]: ...

    def start(self, data: bytes) -> None:
        """Under the lock, creates the file, with nothing to undo."""

    def write(self, before: bytes, after: bytes, label: str, create: bool = False, note: bytes = b"") -> None:
        """Under the lock. `before` is what was read, or with `create` what `undo` should leave."""

    def undo(self) -> tuple[UndoStep, bytes]:
        """Under the lock. Gives the step that was taken back, and the bytes that it had left."""

    def history(self) -> Iterator[UndoStep]:
        """The latest change first."""


def changed_meanwhile(store: PartyFile) -> RulesError:
    cause = Message("`{path}` has changed since it was read, so nothing was saved.")
    return store.refusal("party", cause, Message("Try again on the file as it is now."))
