"""Gathers the Python that a shared page runs, from this installation: our package, its libraries, their licences."""

import json
import lzma
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from rulesdsl.loader import bundled
from rulesdsl.messages.catalogue import CATALOGUES
from rulesdsl.syntax.grammar import TABLES

_PACKAGE = Path(__file__).parent.parent
_LEFT_OUT = ("cli", "lsp", "studio")
_WHOLE = ("**/*.py",)
LIBRARIES: dict[str, dict[str, tuple[str, ...]]] = {
    "attrs": {"attr": _WHOLE, "attrs": _WHOLE},
    "charset-normalizer": {"charset_normalizer": _WHOLE},
    "et-xmlfile": {"et_xmlfile": _WHOLE},
    "ftfy": {"ftfy": _WHOLE},
    "markdown-it-py": {"markdown_it": _WHOLE},
    "mdurl": {"mdurl": _WHOLE},
    "openpyxl": {"openpyxl": _WHOLE},
    "rich": {"rich": ("__init__.py", "_extension.py", "cells.py", "_unicode_data/*.py")},
    "tomlkit": {"tomlkit": _WHOLE},
}
"""For each distribution, its packages and what is taken of each. All of them work without their compiled parts."""
_WCWIDTH = b"from rich.cells import cell_len as wcswidth, cell_len as wcwidth\n"
"""ftfy imports these for functions that we never call, and the real package would take a sixth of the page."""


def program_files() -> dict[str, bytes]:
    """By their paths under site-packages, laid out as in the wheel."""
    return dict(sorted([*_ours(), *_libraries(), ("wcwidth.py", _WCWIDTH)]))


@cache
def program() -> bytes:
    """JSON with a character for each byte, in xz: browsers inflate only gzip, which is a quarter larger."""
    files = {name: data.decode("latin-1") for name, data in program_files().items()}
    return lzma.compress(json.dumps(files, ensure_ascii=False).encode())


def _ours() -> Iterator[tuple[str, bytes]]:
    for path in (*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.css")):
        if (inside := path.relative_to(_PACKAGE)).parts[0] not in _LEFT_OUT:
            yield f"rulesdsl/{inside.as_posix()}", path.read_bytes()
    shelf = next(iter(bundled().values())).parent
    for path in bundled().values():
        yield f"rulesdsl/rulesets/{path.relative_to(shelf).as_posix()}", path.read_bytes()
    for folder, built in (("grammar", TABLES), *(("messages/locales", each) for each in CATALOGUES.values())):
        # A built file is found by its source's checksum. The source goes empty, and that has a checksum of 0.
        yield f"rulesdsl/{folder}/{built.source.name}", b""
        yield f"rulesdsl/{folder}/{built.source.stem}.00000000{built.suffix}", built.read()


def _libraries() -> Iterator[tuple[str, bytes]]:
    for package, patterns in (each for packages in LIBRARIES.values() for each in packages.items()):
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            yield path.relative_to(folder.parent).as_posix(), path.read_bytes()


def licences() -> Iterator[str]:
    """Ours with the notices of the shelf's games, then each library's."""
    for found in map(distribution, ("rulesdsl", *LIBRARIES)):
        paths = [each for each in found.files or () if re.search(r"-info/.*(LICEN[CS]E|NOTICE)", each.as_posix())]
        texts = (each.read_binary().decode(errors="replace").strip() for each in sorted(paths))
        yield "\n\n".join([f"==== {found.name} {found.version} ====", *texts, ""])
