"""Takes the page's request for a new game or a fork, and gives its name and its first text."""

from pathlib import PurePosixPath

from rulesdsl.files import free_name
from rulesdsl.forks.new_files import new_fork, new_game
from rulesdsl.loader import family_of_text, merge_as_checked, read_family
from rulesdsl.messages import say
from rulesdsl.service.library import NO_FILES
from rulesdsl.service.protocol import Body, Json
from rulesdsl.service.workspace import Workspace, bundled_path
from rulesdsl.syntax.formatting.printer import quoted


def start_file(workspace: Workspace, body: Body) -> Json:
    """Writes nothing. `taken` are the names of the page's other documents, which may not be saved yet."""
    taken = body.maybe("taken", list) or []

    def free(stem: str) -> PurePosixPath:
        return PurePosixPath(free_name(stem, ".rules", lambda name: name in taken or workspace.is_taken(name)))

    if not body.part("parent").fields:
        path = free(say("my_game"))
        return {"path": str(path), "text": new_game(path.stem)}
    parent, is_bundled = body.part("parent").document
    if is_bundled:
        family, reference = read_family(bundled_path(parent).stem, files=NO_FILES), parent
        path = free(say("{parent}_house", parent=parent))
    else:
        text = workspace.read(parent).text or ""
        family = family_of_text(text, str(workspace.locate(parent)), files=workspace.folder)
        path = free(say("{parent}_house", parent=str(PurePosixPath(parent).with_suffix(""))))
        reference = quoted(PurePosixPath(parent).name)
    return {"path": str(path), "text": new_fork(family, path.stem, reference, merge_as_checked)}
