"""Where the loader gets a user's rule files: from the disk, or from memory.

A path is absolute, or starts from the folder that the files stand for. A real path is absolute, with links followed.
"""

import errno
import os
import stat
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Literal, Protocol
from unicodedata import normalize

from attrs import field, frozen

from rulesdsl.messages import Message, verbatim

PathKind = Literal["file", "folder", "device"] | None
_REASONS = {
    errno.EACCES: Message("permission denied"),
    errno.EPERM: Message("operation not permitted"),
    errno.ENOENT: Message("no such file or directory"),
    errno.EISDIR: Message("is a directory"),
    errno.ENOTDIR: Message("not a directory"),
    errno.EEXIST: Message("file exists"),
    errno.ENAMETOOLONG: Message("file name too long"),
    errno.ELOOP: Message("too many levels of symbolic links"),
    errno.EINVAL: Message("invalid argument"),
    errno.EIO: Message("input/output error"),
    errno.ENOSPC: Message("no space left on device"),
    errno.EFBIG: Message("file too large"),
    errno.EROFS: Message("read-only file system"),
}
"""Python gives the system's words in English, whatever the system speaks."""


def system_reason(error: OSError) -> Message:
    """Why the system refused, to follow a colon."""
    return _REASONS.get(error.errno or 0) or verbatim((error.strerror or str(error)).lower())


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def free_name(stem: str, suffix: str, is_taken: Callable[[str], bool]) -> str:
    """`game.rules`, or else `game_2.rules` and so on."""
    names = (stem + f"_{number}" * (number > 1) + suffix for number in count(1))
    return next(name for name in names if not is_taken(name))


def _composed(path: str | Path) -> str:
    return normalize("NFC", str(path))


def on_disk(path: str | Path) -> Path:
    """The path, with each name that isn't there respelled as one that is, and differs only in how accents are stored.

    A Mac saves `è` as `e` and an accent, and so do its archives. Windows and Linux tell the two spellings apart.
    """
    path = Path(path)
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = Path()
    for name in path.parts:
        if not name.isascii() and not os.path.lexists(found / name):
            name = next((each.name for each in DISK.listing(found) if _composed(each.name) == _composed(name)), name)
        found /= name
    return found


class Files(Protocol):
    def real(self, path: str | Path) -> Path: ...

    def kind(self, path: str | Path) -> PathKind:
        """None if there is nothing there."""

    def read(self, real: Path, most: int) -> str | bytes:
        """A file's text, or its bytes, which may be cut short after `most`. Raises OSError."""

    def listing(self, real: Path) -> list[Path]:
        """What a folder holds, in order."""

    def allows(self, real: Path) -> bool:
        """Whether a file there may be extended."""


@frozen
class Disk:
    folder: Path = Path()
    unsaved: Mapping[Path, str] = field(factory=dict)
    """An editor's texts by real path, which are read instead of the disk."""
    confined: bool = False
    """Whether a parent must be in the folder."""

    def real(self, path: str | Path) -> Path:
        try:
            real = Path(os.path.realpath(on_disk(self.folder / path)))
        except (OSError, ValueError):
            return self.folder / path
        # Past a loop of links, `realpath` follows no more of them, so nothing says where such a path leads.
        if any(map(os.path.islink, (real, *real.parents))):
            return Path(os.devnull, real.name)
        # A Mac opens both spellings, and an editor there may use either.
        twins = (each for each in self.unsaved if _composed(each) == _composed(real))
        return real if real in self.unsaved else next(twins, real)

    def kind(self, path: str | Path) -> PathKind:
        if self.real(path) in self.unsaved:
            return "file"
        try:
            mode = on_disk(self.folder / path).stat().st_mode
        except PermissionError:
            return "file"  # so that reading it says why it is refused
        except (OSError, ValueError):
            return None
        return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "device"

    def read(self, real: Path, most: int) -> str | bytes:
        if real in self.unsaved:
            return self.unsaved[real]
        with real.open("rb") as file:
            return file.read(most)

    def listing(self, real: Path) -> list[Path]:
        try:
            return sorted(real.iterdir())
        except (OSError, ValueError):
            return []

    def allows(self, real: Path) -> bool:
        return not self.confined or real.is_relative_to(self.real(""))


DISK = Disk()
"""From the current folder."""


class Memory:
    """Texts or bytes by path, such as `games/heist.rules`. Neither the disk nor the current folder is looked at."""

    def __init__(self, contents: Mapping[str, str | bytes]) -> None:
        self.contents = {self.real(path): content for path, content in contents.items()}

    def real(self, path: str | Path) -> Path:
        return Path(os.path.normpath(Path("/memory", _composed(path))))

    def kind(self, path: str | Path) -> PathKind:
        """A party's history is hundreds of files, so texts are compared, and not paths."""
        if (real := self.real(path)) in self.contents:
            return "file"
        inside = str(real / "_")[:-1]
        return "folder" if real == self.real("") or any(str(it).startswith(inside) for it in self.contents) else None

    def read(self, real: Path, most: int) -> str | bytes:
        return self.contents[real]

    def listing(self, real: Path) -> list[Path]:
        return sorted(path for path in self.contents if path.parent == real)

    def allows(self, real: Path) -> bool:
        return real.is_relative_to(self.real(""))
