"""A party file in a folder that no other program reaches, such as a browser's. It needs no lock."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Protocol

from rulesdsl.files import Files, as_bytes
from rulesdsl.messages import NOTHING, Message
from rulesdsl.party.file import PartyFile


class Editable(Files, Protocol):
    def write(self, real: Path, data: bytes) -> None: ...

    def remove(self, real: Path) -> None:
        """It may be gone already."""


class FolderParty(PartyFile):
    def __init__(self, folder: Editable, real: Path, shown: str) -> None:
        super().__init__(folder, real, shown)
        self._editable = folder

    def exists(self) -> bool:
        return self.files.kind(self.path) == "file"

    def read(self) -> bytes:
        if not self.exists():
            raise self.refusal("file", Message("There is no party file `{path}`."), NOTHING)
        data = as_bytes(self.files.read(self.path, self.limits.file_bytes + 1))
        self.check_size(data, Message("`{path}` is larger than the limit of {most} for a party file."))
        return data

    def locked(self) -> AbstractContextManager[None]:
        return nullcontext()

    def _put(self, path: Path, data: bytes, saved: Message = NOTHING) -> None:
        self._editable.write(path, data)

    def _rename(self, old: Path, new: Path) -> None:
        self._editable.write(new, self._kept(old))
        self._editable.remove(old)

    def _remove(self, path: Path) -> None:
        self._editable.remove(path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._recover()
