"""Takes a ruleset and a party from wherever they are on the author's disk, and gives them as the files of one folder.

No name tells where a file was: one from outside the ruleset's folder goes to the top, and what names it is rewritten.
"""

import posixpath
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from rulesdsl.files import DISK
from rulesdsl.forks import Family
from rulesdsl.loader import SUFFIXES, bundled
from rulesdsl.party.document import read_document
from rulesdsl.service.workspace import WorkspaceFile
from rulesdsl.syntax.formatting.printer import quoted
from rulesdsl.syntax.tree import Written


def game_files(family: Family) -> tuple[WorkspaceFile, dict[str, bytes]]:
    """The file to open first, and those of the family that aren't on the shelf."""
    if _is_on_shelf(family):
        return WorkspaceFile(family.argument, bundled=True), {}
    own = {each.path: each for each in reversed(family.lineage()) if each.path and not _is_on_shelf(each)}
    top, names = next(iter(own)).parent, dict[Path, str]()
    for path in sorted(own, key=lambda path: not path.is_relative_to(top)):
        name = path.relative_to(top).as_posix() if path.is_relative_to(top) else path.name
        name += "" if name.lower().endswith(SUFFIXES) else ".rules"
        names[path] = free_name(visible_name(name), names.values())
    files = {names[path]: _relinked(each, path, names) for path, each in own.items()}
    return WorkspaceFile(next(iter(files))), files


def _is_on_shelf(family: Family) -> bool:
    return bundled().get(family.argument) == family.path


def visible_name(name: str) -> str:
    """The page's folder lists no name that starts with a dot, and spells accents one way."""
    return "/".join(part.lstrip(".") for part in normalize("NFC", name).split("/"))


def free_name(name: str, taken: Collection[str]) -> str:
    path, used = PurePosixPath(name), {each.casefold() for each in taken}
    names = (str(path.with_stem(f"{path.stem}_{number}")) if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in used)


def _relinked(family: Family, path: Path, names: Mapping[Path, str]) -> bytes:
    """Its bytes as they are saved, unless a path after `extends` would no longer lead to that parent."""
    lines, folder = list(family.source.lines), posixpath.dirname(names[path])
    items = [item for each in family.file.statements if each.keyword == "extends" for item in each.items]
    for item in reversed([each for each in items if isinstance(each, Written)]):
        written = str(item.value).replace("\\", "/")
        parent = DISK.real(path.parent / written)
        wanted = posixpath.relpath(f"/{names[parent]}", f"/{folder}") if parent in names else None
        if wanted != normalize("NFC", written).removeprefix("./"):
            line, span = lines[item.span.line - 1], item.span
            reference = quoted(wanted) if wanted else parent.stem
            lines[span.line - 1] = line[: span.column - 1] + reference + line[span.end_column - 1 :]
    return path.read_bytes() if tuple(lines) == family.source.lines else "\n".join(lines).encode()


def party_following(data: bytes, shown: str, rules: str) -> bytes:
    """A party file whose `rules` is this, and which is otherwise as it was."""
    from rulesdsl.party.toml_editor import with_rules

    document = read_document(data, shown)
    return data if document.rules and document.rules.value == rules else document.encoded(with_rules(document, rules))
