"""Finds a workspace's party files, and reads one with the rules that are in the editor."""

from hashlib import sha256
from pathlib import PurePosixPath

from rulesdsl.engine.resolver import Game
from rulesdsl.errors import RulesError
from rulesdsl.files import free_name
from rulesdsl.messages import Message, say
from rulesdsl.party.actions import first_bytes
from rulesdsl.party.document import read_document
from rulesdsl.party.file import PartyFile
from rulesdsl.party.state import PartyState, Rules, own_family, read_rules, read_state
from rulesdsl.service.protocol import Body, EditorBuffer, Json, buffer_of, document_of, game_of
from rulesdsl.service.workspace import Workspace, bundled_path

_LAST_GAME: dict[str, Game] = {}


def parties(workspace: Workspace, body: Body) -> Json:
    """Each with its rules, and whether those are the editor's or `inherited` by them. `free` names a new one."""
    own, ancestors = body.document._asdict(), buffer_of(workspace, body).ancestors()
    found: list[Json] = []
    for name in workspace.parties():
        try:
            file = workspace.party_file(name)
            document = read_document(file.read(), name)
            rules = document_of(own_family(document, file), workspace.root)._asdict()
        except RulesError:
            found.append({"path": name, "rules": None, "count": None, "own": False, "inherited": False})
        else:
            fit = {"own": rules == own, "inherited": rules in ancestors}
            found.append({"path": name, "rules": rules, "count": len(document.members), **fit})
    stem = say("{stem}_party", stem=PurePosixPath(own["path"]).stem)
    return {"parties": found, "free": free_name(stem, ".toml", workspace.is_taken)}


def version(workspace: Workspace, body: Body) -> Json:
    """Cheap enough to ask again and again, to follow what other programs do."""
    file = workspace.party_file(body.need("party", str))
    return {"version": version_of(b"" if file.is_blank() else file.read())}


def version_of(data: bytes) -> str:
    return sha256(data).hexdigest() if data else ""


def rules_in(buffer: EditorBuffer) -> Rules:
    """The last game is kept: play asks about the same rules at every tap, and compiling them is most of the work."""
    if (game := _LAST_GAME.get(digest := buffer.digest())) is None:
        game = game_of(buffer.family)
        _LAST_GAME.clear()
        _LAST_GAME[digest] = game
    return Rules(buffer.family, game)


def started(workspace: Workspace, body: Body) -> PartyState:
    """For a change. The first one creates the file, which names the rules as they are stored."""
    file, buffer = workspace.party_file(body.need("party", str)), buffer_of(workspace, body)
    rules = rules_in(buffer)
    if file.is_blank():
        first = first_bytes(file, _stored_rules(workspace, body, file))
        with file.locked():
            if file.is_blank():
                file.start(first)
    return read_state(file, rules)


def _stored_rules(workspace: Workspace, body: Body, file: PartyFile) -> Rules:
    path, is_bundled = body.document
    if not is_bundled and not workspace.version(path):
        cause = Message("A party file names its rules, and `{name}` is not saved yet.", name=path)
        raise RulesError.of("file", cause, Message("Save the rules first."))
    rules = read_rules(bundled_path(path).stem if is_bundled else str(workspace.locate(path)), file)
    assert rules is not None
    return rules
