"""A party file on the disk: its bytes, its lock, and the earlier versions that `undo` goes back to.

Beside `table.toml`, the folder `.table.toml.undo` holds the lock and a numbered step for each change: the digest of
the file after it, what it was, and the bytes before it. The file and its step can't be written at once, so a step
is marked `.pending` while the file is being replaced, in either direction. Whoever takes the lock next sees from the
file whether the step happened. A step may have a `.note` for the log, which starts with the step's digest: a release
that knows no notes leaves them behind, and uses their numbers again.
"""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from threading import get_ident

from rulesdsl.errors import RulesError
from rulesdsl.files import DISK, Files, on_disk, system_reason
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.messages import Message
from rulesdsl.party.file import UndoStep, changed_meanwhile
from rulesdsl.render.shell import path_word, shell_command
from rulesdsl.saving import check_writable, replace_file, writing
from rulesdsl.words import printable

STEPS_KEPT = 200
LOCK_SECONDS = 60.0
_PENDING = ".pending"
_NOTE = ".note"
_STEP = re.compile(r"[0-9]{9}(\.pending)?")
_DRAFT = r"\.[0-9a-f]{12}\.tmp"
_SAVED = Message(
    "`{path}` was saved before this happened, so don't run the command again: it would count twice. "
    "`{command}` shows the party as it is now."
)
_HOLDERS: set[tuple[int, Path]] = set()


class Store:
    def __init__(self, path: str, limits: Limits = DEFAULT_LIMITS, files: Files = DISK, shown: str = "") -> None:
        self.shown = printable(shown or path)
        self.files = files
        self.limits = limits
        try:
            self.path = Path(os.path.realpath(on_disk(path)))
        except (OSError, ValueError):
            raise self.refusal("file", Message("`{path}` can't be the path of a file."), Message("Check it.")) from None
        if self.path.suffix.lower() == ".rules":
            hint = Message("A party is a file of its own, such as `table.toml`.")
            raise self.refusal("usage", Message("`{path}` is the name of a rule file, not of a party file."), hint)
        self.folder = self.path.parent / f".{self.path.name}.undo"

    def refusal(self, code: str, cause: Message, hint: Message) -> RulesError:
        return RulesError.of(code, self._about(cause), self._about(hint))

    def _about(self, message: Message) -> Message:
        return message.given(path=self.shown, command=shell_command(["rulesdsl", "party", path_word(self.shown)]))

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def read(self) -> bytes:
        """Needs no lock, since a write replaces the file whole."""
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                cause = Message("`{path}` is a folder, a pipe or a device, not a party file.")
                raise self.refusal("file", cause, Message("Give the path of a `.toml` file."))
            with self.path.open("rb") as file:
                data = file.read(self.limits.file_bytes + 1)
        except FileNotFoundError:
            hint = Message("Check the path, or start one with `{command} add NAME --rules RULES`.")
            raise self.refusal("file", Message("There is no party file `{path}`."), hint) from None
        except OSError as error:
            cause = Message("`{path}` could not be read: {reason}.", reason=system_reason(error))
            hint = Message("Check the path, that you are allowed to open it, and that no other program has locked it.")
            raise self.refusal("file", cause, hint) from None
        self.check_size(data, Message("`{path}` is larger than the limit of {most} for a party file."))
        return data

    def check_size(self, data: bytes, cause: Message) -> None:
        if len(data) > (size := self.limits.file_bytes):
            most = Message("1 MiB") if size == 2**20 else Message("{count:,} bytes", count=size)
            raise self.refusal("limit", cause.given(most=most), Message("Split it into several parties."))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps out other processes and threads. The system frees the lock of a process that dies."""
        holder = get_ident(), self.path
        if holder in _HOLDERS:
            cause = Message("This thread already holds `{path}`, and would wait for itself.")
            hint = Message("End the first `with` block before the next, and don't `await` inside one.")
            raise self.refusal("usage", cause, hint)
        with ExitStack() as stack:
            _HOLDERS.add(holder)
            stack.callback(_HOLDERS.discard, holder)
            with writing(self.shown):
                stack.enter_context(self._lock(self._make_folder()))
                self._recover()
            yield

    def _lock(self, mode: int) -> AbstractContextManager[object]:
        from filelock import FileLock, Timeout

        try:
            return FileLock(self.folder / "lock", mode=mode).acquire(LOCK_SECONDS, poll_interval=0.02)
        except Timeout:
            cause = Message("Another program has held `{path}` for {seconds:g} seconds. Nothing was changed.")
            hint = Message("Let it finish or stop it, then try again.")
            raise self.refusal("file", cause.given(seconds=LOCK_SECONDS), hint) from None

    def start(self, data: bytes) -> None:
        with self._writing():
            _forget(self._steps())
            replace_file(self.path, data)

    def write(self, before: bytes, after: bytes, label: str, create: bool = False, note: bytes = b"") -> None:
        # An editor knows nothing of the lock.
        if (self.exists() and self.read().strip()) if create else self.read() != before:
            raise changed_meanwhile(self)
        with self._writing():
            steps = self._steps()
            step = self.folder / f"{int(steps[-1].stem) + 1 if steps else 1:09}{_PENDING}"
            replace_file(step, kept := b"\n".join([_digest(after), printable(label).encode(), before]))
            replace_file(self.path, after, self._about(_SAVED))
        with suppress(OSError):
            _forget(steps if create else steps[: 1 - STEPS_KEPT])
            if note:
                replace_file(step.with_suffix(_NOTE), _digest(kept) + b"\n" + note)

    def undo(self) -> tuple[UndoStep, bytes]:
        now = self.read()
        with self._writing():
            if not (steps := self._steps()):
                cause = Message("There is nothing to undo in `{path}`.")
                hint = Message("The last {most} changes made by rulesdsl can be undone, and none is left.")
                raise self.refusal("party", cause, hint.given(most=STEPS_KEPT))
            step = _step(steps[-1])
            if step.after != _digest(now):
                cause = Message("`{path}` was edited by hand since its last change, and undoing would lose that edit.")
                hint = Message("Take the edit back first, or correct the sheets with `{command} set`.")
                raise self.refusal("party", cause, hint)
            steps[-1].rename(steps[-1].with_suffix(_PENDING))
            replace_file(self.path, step.before, self._about(_SAVED))
        return step, now

    def history(self) -> Iterator[UndoStep]:
        """Needs no lock: it ends at a step that has just gone."""
        with suppress(OSError):
            yield from (_step(each) for each in reversed(self._steps()) if not each.suffix and _is_plain(each))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with writing(self.shown):
                yield
        finally:
            with suppress(OSError, RulesError):
                self._recover()

    def _make_folder(self) -> int:
        """Open to just those who may open the file. Gives the mode for the lock."""
        status = check_writable(self.path)
        mode = (stat.S_IMODE(status.st_mode) if status else 0o644) & 0o666 | 0o600
        self.folder.mkdir(exist_ok=True)
        with suppress(OSError):
            self.folder.chmod(mode | (mode & 0o444) >> 2)
        return mode

    def _steps(self) -> list[Path]:
        return sorted(each for each in self.folder.iterdir() if _STEP.fullmatch(each.name))

    def _recover(self) -> None:
        """Keeps or drops the step that was being written or undone, and clears the drafts of a killed process."""
        for step in self._steps():
            if step.suffix:
                if self.exists() and _step(step).after == _digest(self.read()):
                    step.rename(step.with_suffix(""))
                else:
                    _forget([step])
        for folder, name in ((self.folder, ".*"), (self.path.parent, re.escape(f".{self.path.name}"))):
            with suppress(OSError):
                for each in folder.iterdir():
                    if re.fullmatch(name + _DRAFT, each.name):
                        each.unlink()


def _digest(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()


def _is_plain(path: Path) -> bool:
    """The folder may have come from a stranger, with links to other files."""
    return path.is_file() and not path.is_symlink()


def _step(path: Path) -> UndoStep:
    kept, noted = path.read_bytes(), path.with_suffix(_NOTE)
    after, label, before = [*kept.split(b"\n", 2), b"", b""][:3]
    owner, _, note = (noted.read_bytes() if _is_plain(noted) else b"").partition(b"\n")
    return UndoStep(after, label.decode(errors="replace"), before, note if owner == _digest(kept) else b"")


def _forget(steps: list[Path]) -> None:
    for step in steps:
        step.with_suffix(_NOTE).unlink(missing_ok=True)
        step.unlink()
