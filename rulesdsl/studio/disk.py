"""A folder of this computer's disk, as the service takes it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from rulesdsl.errors import RulesError
from rulesdsl.files import DISK, Disk, Files
from rulesdsl.loader import bundled, find, path_from, read_family
from rulesdsl.messages import Message
from rulesdsl.party.document import read_document
from rulesdsl.party.file import PartyFile
from rulesdsl.party.state import check_same_game, own_family
from rulesdsl.party.store import Store
from rulesdsl.saving import write_atomically
from rulesdsl.service.protocol import document_of
from rulesdsl.service.workspace import Workspace, WorkspaceFile


class DiskFolder(Disk):
    def write(self, real: Path, data: bytes) -> None:
        write_atomically(real, data)

    def walk(self) -> Iterator[Path]:
        folders = [self.folder]
        for folder in folders:
            with suppress(OSError):
                for entry in sorted(os.scandir(folder), key=lambda entry: entry.name.casefold()):
                    if not entry.name.startswith(".") and entry.name not in ("node_modules", "site-packages"):
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(Path(entry))
                        yield Path(entry)

    def with_unsaved(self, texts: Mapping[Path, str]) -> Files:
        if self.kind("") != "folder":
            hint = Message("Put it back, or copy your text.")
            raise RulesError.of("file", Message("The studio's folder is gone."), hint)
        return evolve(self, unsaved=texts)

    def party_file(self, real: Path, shown: str) -> PartyFile:
        return Store(str(real), files=self, shown=shown)


def workspace_at(argument: str | None) -> Workspace:
    """For a folder, a file, a bundled name, or nothing: the last two work in the current folder."""
    if argument is None or (argument and DISK.kind(argument) == "folder"):
        return Workspace(DiskFolder(DISK.real(argument or ""), confined=True))
    path = find(argument)
    if DISK.kind(argument) != "file":
        return Workspace(DiskFolder(DISK.real(""), confined=True), WorkspaceFile(path.stem, bundled=True))
    workspace = Workspace(DiskFolder(path.parent, confined=True), WorkspaceFile(path.name), only=True)
    workspace.read(path.name)
    return workspace


def workspace_of_party(argument: str | None, party: str) -> Workspace:
    """Opens on the party's rules, unless `argument` names others. Without one, it reaches no further than they need."""
    store = Store(party)
    if store.path.parent.is_dir() and store.is_blank():
        workspace = workspace_at(argument or str(store.path.parent))
    elif argument and DISK.kind(argument) != "folder":
        check_same_game(read_document(store.read(), party), store, read_family(argument))
        workspace = workspace_at(argument)
    else:
        document = read_document(store.read(), party)
        paths = (each.path for each in own_family(document, store).lineage())
        folders = [path.parent for path in paths if path and path not in bundled().values()]
        is_beside = all(each.is_relative_to(store.path.parent) for each in folders)
        workspace = workspace_at(argument or (str(store.path.parent) if is_beside else os.path.commonpath(folders)))
        workspace.first = document_of(
            own_family(document, workspace.folder.party_file(store.path, party)), workspace.root
        )
    workspace.party = path_from(workspace.root, store.path)
    return workspace
