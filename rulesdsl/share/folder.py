"""A shared page's folder, as the service takes it: files in memory, and a note of each change for the page to keep."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from rulesdsl.files import Files, Memory
from rulesdsl.party.file import PartyFile
from rulesdsl.service.party_files import FolderParty


class PageFolder(Memory):
    def __init__(self, contents: Mapping[str, str | bytes]) -> None:
        super().__init__(contents)
        self.root = self.real("")
        self.changes: dict[str, bytes | None] = {}
        """By path from the folder. None is a file that was removed."""

    def name(self, real: Path) -> str:
        return real.relative_to(self.root).as_posix()

    def write(self, real: Path, data: bytes) -> None:
        self.contents[real] = self.changes[self.name(real)] = data

    def remove(self, real: Path) -> None:
        self.contents.pop(real, None)
        self.changes[self.name(real)] = None

    def party_file(self, real: Path, shown: str) -> PartyFile:
        return FolderParty(self, real, shown)

    def walk(self) -> Iterator[Path]:
        visible = (path for path in self.contents if "/." not in path.as_posix())
        return iter(sorted(visible, key=lambda path: (len(path.parts), str(path).casefold())))

    def with_unsaved(self, texts: Mapping[Path, str]) -> Files:
        files = Memory({})
        files.contents = {**self.contents, **texts}
        return files
