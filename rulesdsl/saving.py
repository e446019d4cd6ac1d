"""Bytes to a file, whole or not at all: a crash or a full disk leaves the old file or the new one."""

import errno
import os
import stat
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from rulesdsl.errors import RulesError
from rulesdsl.files import on_disk, system_reason
from rulesdsl.messages import NOTHING, Message
from rulesdsl.words import printable

_NO_ROOM = Message("the disk is full"), Message("Free some space, then try again.")
_NO_RIGHT = Message("it, or its folder, is read-only"), Message("Allow writing to it, or work on a copy.")
_IN_USE = Message("another program has it open"), Message("Close it in that program, then try again.")
_CAUSES = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EACCES: _NO_RIGHT,
    errno.EPERM: _NO_RIGHT,
    errno.EROFS: _NO_RIGHT,
    errno.EBUSY: _IN_USE,
    errno.ETXTBSY: _IN_USE,
    errno.ENOENT: (Message("its folder doesn't exist"), Message("Check the path, or create the folder.")),
    errno.EISDIR: (Message("it is not an ordinary file"), Message("Give the path of a file.")),
}
_WINDOWS_IN_USE = 5, 32, 33
"""Access denied, sharing violation and lock violation. A read-only file was ruled out before the rename."""
_TRIES = 20
_SAVES: ContextVar[dict[Message, None]] = ContextVar("saves")


def write_atomically(path: Path, data: bytes) -> None:
    """Creates or replaces the file. Its mode and owner are kept, and a symlink still points to it."""
    with writing(path):
        replace_file(Path(os.path.realpath(on_disk(path))), data, was_saved(path))


@contextmanager
def recording_saves() -> Iterator[Collection[Message]]:
    """Gives a sentence for each file saved inside the block, to tell the user if something fails afterwards."""
    saves: dict[Message, None] = {}
    token = _SAVES.set(saves)
    try:
        yield saves
    finally:
        _SAVES.reset(token)


def record_save(sentence: Message) -> None:
    _SAVES.get({})[sentence] = None


def was_saved(path: Path) -> Message:
    return Message("`{path}` was saved before this happened.", path=printable(str(path)))


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turns the system's refusal to write this file into ours."""
    try:
        yield
    except OSError as error:
        reason, hint = _CAUSES.get(error.errno or 0, (system_reason(error), NOTHING))
        cause = Message("`{path}` can't be written: {reason}. It was not changed.", path=printable(str(path)))
        raise RulesError.of("file", cause.given(reason=reason), hint) from None


def check_writable(path: Path) -> os.stat_result | None:
    """The file's status, or None if there is no file yet. Raises OSError for one that must not be replaced."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EISDIR, "not an ordinary file")
    # A rename needs only the folder's permission, and root has every permission: the file's own bits say no.
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "read-only")
    return status


def replace_file(target: Path, data: bytes, saved: Message = NOTHING) -> None:
    """As `write_atomically`, for a real path, and raising OSError. `saved` is the sentence to record."""
    old = check_writable(target)
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with os.fdopen(os.open(draft, flags, 0o600 if old else 0o666), "wb") as stream:
            stream.write(data)
            stream.flush()
            if old:
                _copy_owner_and_mode(draft, old)
            os.fsync(stream.fileno())
        _rename(draft, target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    if saved:
        record_save(saved)
    _sync_folder(target.parent)


def _rename(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open. A virus scanner, a backup or another reader soon lets go of it."""
    for _ in range(_TRIES):
        try:
            draft.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _WINDOWS_IN_USE:
                raise
        time.sleep(0.05)
    raise OSError(errno.EBUSY, "in use")


def _copy_owner_and_mode(draft: Path, old: os.stat_result) -> None:
    """As far as the file system and the user's rights allow: a memory stick has neither owners nor modes."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(PermissionError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _sync_folder(folder: Path) -> None:
    """Makes the rename outlast a power cut, where folders can be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
