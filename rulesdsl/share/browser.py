"""What Pyodide runs in a shared page: the service on the page's folder, and the calls that only such a page has.

`static/shared/worker.js` calls `prepare`, `hold` and `reply`, with texts alone. Files go in base64.
"""

import json
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import PurePosixPath

from rulesdsl.errors import RulesError
from rulesdsl.loader import SUFFIXES, bundled_name
from rulesdsl.messages import Message, speaking
from rulesdsl.service.calls import FILE_CALLS, answer, fault_data
from rulesdsl.service.protocol import Body, Json, buffer_of
from rulesdsl.service.workspace import Workspace, WorkspaceFile
from rulesdsl.share.folder import PageFolder
from rulesdsl.words import fold, printable

_held: dict[str, Workspace] = {}


def prepare() -> None:
    """Does what every page needs first, so that a snapshot of this Python has it done."""
    answer(Workspace(PageFolder({})), "library", {})


def hold(game: str) -> None:
    """The folder that the next calls are about: its `files`, and the `first` to open."""
    given = json.loads(game)
    folder = PageFolder({name: b64decode(data) for name, data in given["files"].items()})
    workspace = _held["workspace"] = Workspace(folder, WorkspaceFile(**given["first"]))
    workspace.adopt(folder.contents)


def reply(call: str, request: str) -> str:
    """As the server's: a `status` and an `answer`. With them go the `changes` that were made to the folder."""
    workspace, fields = _held["workspace"], json.loads(request)
    assert isinstance(workspace.folder, PageFolder)
    with speaking(fields.get("lang")):
        try:
            ok, data = answer(workspace, call, fields, _CALLS)
            status = 200 if ok else 400
        except Exception as error:
            status, data = 500, fault_data(error)
    written, workspace.folder.changes = workspace.folder.changes, {}
    changes = {name: None if each is None else b64encode(each).decode() for name, each in written.items()}
    return json.dumps({"status": status, "answer": data, "changes": changes})


def _book(workspace: Workspace, body: Body) -> Json:
    """Of the text in the editor, with the unsaved texts of its parents."""
    from rulesdsl.share.rulebook import shown_book

    book = shown_book(buffer_of(workspace, body).family)
    return {"title": book.title, "markup": book.markup}


def _admit(workspace: Workspace, body: Body) -> Json:
    """Checks a file from the user's computer, and gives the `path` and `data` that it would have here."""
    from rulesdsl.share.game import visible_name

    # Notepad and phones add `.txt`. A download has lost its folder, so it goes back where its namesake is.
    name, data = visible_name(printable(body.need("name", str))).removesuffix(".txt"), body.binary("data")
    paths = {fold(path.name): path.relative_to(workspace.root).as_posix() for path in workspace.folder.walk()}
    if name.lower().endswith(".toml"):
        data = _party_here(data, name, paths)
    elif name.lower().endswith(SUFFIXES):
        Workspace(PageFolder({name: data})).read(name)
    else:
        cause = Message("`{name}` is neither a rule file nor a party file.", name=body.need("name", str))
        hint = Message("Rules end in `.rules` or `.md`, and a party in `.toml`.")
        raise RulesError.of("file", cause, hint + Message("To bring in a spreadsheet's tables, drop it on the text."))
    return {"path": paths.get(fold(name), name), "data": b64encode(data).decode()}


def _party_here(data: bytes, name: str, paths: dict[str, str]) -> bytes:
    """The path of its rules was one on the user's computer."""
    from rulesdsl.party.document import read_document
    from rulesdsl.share.game import party_following

    try:
        rules = read_document(data, name).rules
    except RulesError as error:
        if not (first := error.diagnostics[0]).line:
            raise
        where = Message("`{name}` has an error on line {line}.", name=name, line=first.line)
        raise RulesError.of("party", where + first.cause, first.fix) from None
    if not rules or bundled_name(rules.value):
        return data
    file = PurePosixPath(rules.value.replace("\\", "/")).name
    return party_following(data, name, paths.get(fold(file), file))


def _relink(workspace: Workspace, body: Body) -> Json:
    """The `parties` that play a bundled ruleset that was `copied` to a file, each as it would be to play that file."""
    from rulesdsl.party.document import read_document
    from rulesdsl.share.game import party_following

    copied, parties = body.part("copied"), {}
    for name in workspace.parties():
        with suppress(RulesError):
            rules = read_document(data := workspace.party_file(name).read(), name).rules
            if rules and (path := copied.maybe(bundled_name(rules.value) or "", str)):
                parties[name] = b64encode(party_following(data, name, "../" * name.count("/") + path)).decode()
    return {"parties": parties}


_CALLS = FILE_CALLS | {"book": _book, "admit": _admit, "relink": _relink}
