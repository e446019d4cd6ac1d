"""What the page asks about files: the list and the shelf, one file's text, and saving."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from rulesdsl.files import Memory
from rulesdsl.loader import bundled, family_of_text
from rulesdsl.render.listings import shelf_line
from rulesdsl.service.protocol import Body, Json
from rulesdsl.service.workspace import Saved, Stored, Workspace, WorkspaceFile, bundled_path
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import printable

NO_FILES = Memory({})
"""So that a name can only be that of a bundled ruleset."""


def contents(workspace: Workspace, _: Body) -> Json:
    """`key` tells this workspace from any other. `named` says that the user asked for the `first` file."""
    files, complete = workspace.files()
    first = workspace.first or (WorkspaceFile(files[0]) if files else None)
    return {
        "folder": printable(workspace.root.name or str(workspace.root)),
        "key": sha256(ascii((str(workspace.root), workspace.only and workspace.first)).encode()).hexdigest()[:16],
        "files": files,
        "complete": complete,
        "shelf": [{"name": name, "description": shelf_line(line)} for name, line in _shelf().items()],
        "first": first and first._asdict(),
        "named": workspace.first is not None,
        "party": workspace.party,
    }


@cache
def _shelf() -> dict[str, str]:
    headings = {name: _heading(path) for name, path in bundled().items()}
    return {name: (heading and heading.description) or "" for name, heading in headings.items()}


def _heading(path: Path) -> Statement | None:
    """A bundled file's first statement is its `ruleset` line. Parsing the whole shelf would hold up a page's start."""
    lines = (line for line in path.read_text("utf-8").splitlines() if line.strip() and not line.startswith("#"))
    return family_of_text(next(lines), files=NO_FILES).heading


def open_file(workspace: Workspace, body: Body) -> Json:
    path, is_bundled = body.document
    if is_bundled:
        return {"text": bundled_path(path).read_text("utf-8")}
    stored = workspace.read(path)
    return _stored_data(stored) | ({} if stored.line_end == "\n" else {"line_end": stored.line_end})


def _stored_data(stored: Stored) -> Json:
    return {"text": stored.text, "version": stored.version}


def versions(workspace: Workspace, body: Body) -> Json:
    """For each of `paths`, its version now: None if it is gone, and empty if it can't be read."""
    return {"versions": [workspace.version(str(path)) for path in body.need("paths", list)]}


def save_file(workspace: Workspace, body: Body) -> Json:
    """A new file gets the `line_end` that `open` gave for the one that it is a copy of."""
    path, line_end = body.need("path", str), body.maybe("line_end", str) or "\n"
    outcome = workspace.save(path, body.need("text", str), body.maybe("version", str), line_end)
    return {"path": path, **outcome._asdict()} if isinstance(outcome, Saved) else {"conflict": _stored_data(outcome)}
