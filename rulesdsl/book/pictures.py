"""The images of a note, found as Obsidian finds them and made into addresses that hold their bytes."""

import os
from base64 import b64encode
from pathlib import Path, PurePosixPath

from rulesdsl.files import DISK
from rulesdsl.render.documents.prose import IMAGE_TYPES
from rulesdsl.words import fold

_MOST_BYTES = 50 * 2**20


class Album:
    """Of one book. Nothing is read outside a note's vault, or its folder if it has none."""

    def __init__(self, most: int = _MOST_BYTES) -> None:
        self.room = most
        self.vaults: dict[Path, dict[str, Path]] = {}
        """The files of each, by name."""

    def address(self, note: Path, name: str) -> str | None:
        """None for what is no image, is not there, or no longer fits."""
        name = name.strip()
        vault = next((each for each in note.parents if DISK.kind(each / ".obsidian")), None)
        root = vault or note.parent
        paths = [note.parent / name, root / name.lstrip("/")]
        if vault and ":" not in name and (namesake := self._files(vault).get(fold(PurePosixPath(name).name))):
            paths.append(namesake)
        # An absolute name is never looked at: on Windows it could be that of another machine.
        for real in (DISK.real(each) for each in paths if each.is_relative_to(root)):
            if (
                (kind := IMAGE_TYPES.get(real.suffix.lower()))
                and real.is_relative_to(root)
                and DISK.kind(real) == "file"
            ):
                return (data := self._bytes(real)) and f"data:image/{kind};base64,{data}"
        return None

    def _bytes(self, real: Path) -> str | None:
        try:
            if (size := real.stat().st_size) > self.room:
                return None
            self.room -= size
            return b64encode(real.read_bytes()).decode()
        except OSError:
            return None

    def _files(self, vault: Path) -> dict[str, Path]:
        if vault not in self.vaults:
            found = self.vaults[vault] = {}
            for folder, inner, names in os.walk(vault):
                inner[:] = sorted(each for each in inner if not each.startswith("."))
                for name in sorted(names):
                    found.setdefault(fold(name), Path(folder, name))
        return self.vaults[vault]
