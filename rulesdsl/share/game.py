"""Takes a ruleset and a party from wherever they are on the author's disk, and gives them as the files of one folder.

No name tells where a file was: one from outside the ruleset's folder goes to the top, and what names it is rewritten.
"""

import posixpath
from collections.abc import Collection, Mapping
from pathlib import Path
from unicodedata import normalize

from rulesdsl.files import DISK, free_name
from rulesdsl.forks import Family
from rulesdsl.loader import SUFFIXES, is_bundled
from rulesdsl.party.document import read_document
from rulesdsl.service.workspace import WorkspaceFile
from rulesdsl.syntax.formatting.printer import quoted
from rulesdsl.syntax.tree import Written


def game_files(family: Family) -> tuple[WorkspaceFile, dict[str, bytes]]:
    """The file to open first, and those of the family that aren't on the shelf."""
    if is_bundled(family):
        return WorkspaceFile(family.argument, bundled=True), {}
    own = {each.path: each for each in reversed(family.lineage()) if each.path and not is_bundled(each)}
    top, names = next(iter(own)).parent, dict[Path, str]()
    for path in sorted(own, key=lambda path: not path.is_relative_to(top)):
        name = path.relative_to(top).as_posix() if path.is_relative_to(top) else path.name
        name += "" if name.lower().endswith(SUFFIXES) else ".rules"
        names[path] = _unlike(visible_name(name), names.values())
    files = {names[path]: _relinked(each, path, names) for path, each in own.items()}
    return WorkspaceFile(next(iter(files))), files


def visible_name(name: str) -> str:
    """The page's folder lists no name that starts with a dot, and spells accents one way."""
    return "/".join(part.lstrip(".") for part in normalize("NFC", name).split("/"))


def _unlike(name: str, others: Collection[str]) -> str:
    stem, suffix = posixpath.splitext(name)
    return free_name(stem, suffix, lambda each: each.casefold() in map(str.casefold, others))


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
