"""A party file on the disk: its lock, and writes that a crash or a full disk leaves whole."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from threading import get_ident

from rulesdsl.errors import RulesError
from rulesdsl.files import DISK, Files, on_disk, system_reason
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.messages import NOTHING, Message
from rulesdsl.party.file import PartyFile
from rulesdsl.saving import check_writable, replace_file, writing
from rulesdsl.words import printable

LOCK_SECONDS = 60.0
_DRAFT = r"\.[0-9a-f]{12}\.tmp"
_HOLDERS: set[tuple[int, Path]] = set()


class Store(PartyFile):
    def __init__(self, path: str, limits: Limits = DEFAULT_LIMITS, files: Files = DISK, shown: str = "") -> None:
        self.shown = printable(shown or path)
        try:
            real = Path(os.path.realpath(on_disk(path)))
        except (OSError, ValueError):
            raise self.refusal("file", Message("`{path}` can't be the path of a file."), Message("Check it.")) from None
        if real.suffix.lower() == ".rules":
            hint = Message("A party is a file of its own, such as `table.toml`.")
            raise self.refusal("usage", Message("`{path}` is the name of a rule file, not of a party file."), hint)
        super().__init__(files, real, self.shown, limits)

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
        if self._leads_out():
            cause = Message("The history of `{path}` is a link that leads outside the folder that is open.")
            raise self.refusal("file", cause, Message("Delete the link `{name}`.", name=printable(self.folder.name)))
        status = check_writable(self.path)
        mode = (stat.S_IMODE(status.st_mode) if status else 0o644) & 0o666 | 0o600
        self.folder.mkdir(exist_ok=True)
        with suppress(OSError):
            self.folder.chmod(mode | (mode & 0o444) >> 2)
        return mode

    def _put(self, path: Path, data: bytes, saved: Message = NOTHING) -> None:
        replace_file(path, data, saved)

    def _rename(self, old: Path, new: Path) -> None:
        old.rename(new)

    def _remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)

    def _recover(self) -> None:
        """Also clears the drafts of a killed process."""
        super()._recover()
        for folder, name in ((self.folder, ".*"), (self.path.parent, re.escape(f".{self.path.name}"))):
            with suppress(OSError):
                for each in folder.iterdir():
                    if re.fullmatch(name + _DRAFT, each.name):
                        each.unlink()
