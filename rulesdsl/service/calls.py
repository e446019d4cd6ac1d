"""Takes the name of a call and its JSON, and gives the JSON of the reply."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from rulesdsl.errors import RulesError
from rulesdsl.messages import NOTHING, Message, speaking
from rulesdsl.service import checks, controls, library, odds
from rulesdsl.service.protocol import Body, EditorBuffer, Json, buffer_of
from rulesdsl.service.workspace import Workspace

FileCalls = dict[str, Callable[[Workspace, Body], Json]]


class Reply(NamedTuple):
    ok: bool
    """False if the request itself is refused. Rules that give no answer are a `problem` in an ordinary reply."""
    data: Json


def _later(module: str, name: str) -> Callable[[Any, Body], Json]:
    """Imported when it is first called, since a shared page has to compile all that comes before its first odds."""
    return lambda *given: getattr(import_module(f"rulesdsl.service.{module}"), name)(*given)


RULE_CALLS: dict[str, Callable[[EditorBuffer, Body], Json]] = {
    "outline": controls.outline,
    "lint": checks.lint,
    "examples": checks.examples,
    "complete": _later("words", "words"),
    "odds": odds.odds,
    "roll": _later("rolls", "roll"),
    "import": _later("imports", "tables"),
    "prospect": _later("table.questions", "prospect"),
    "explain": _later("table.questions", "explain"),
}
"""About the text in the editor. These may take long, and change nothing."""
FILE_CALLS: FileCalls = {
    "library": library.contents,
    "open": library.open_file,
    "versions": library.versions,
    "start": _later("starting", "start_file"),
    "save": library.save_file,
    "parties": _later("table.parties", "parties"),
    "party_version": _later("table.parties", "version"),
    "party": _later("table.view", "party"),
    "party_change": _later("table.changes", "change"),
    "party_dice": _later("table.questions", "first_dice"),
    "party_roll": _later("table.rolling", "roll"),
}


def answer(workspace: Workspace, call: str, fields: object, file_calls: FileCalls = FILE_CALLS) -> Reply:
    """Worded in the language of the field `lang`, and in English without it. A shared page has more `file_calls`."""
    with speaking(fields.get("lang") if isinstance(fields, dict) else None):
        return _answer(workspace, call, fields, file_calls)


def _answer(workspace: Workspace, call: str, fields: object, file_calls: FileCalls) -> Reply:
    try:
        body = Body.checked(fields)
        if call in file_calls:
            return Reply(True, file_calls[call](workspace, body))
        buffer = buffer_of(workspace, body)
    except RulesError as error:
        return Reply(False, refusal_data(error.diagnostics[0].cause, error.diagnostics[0].fix))
    try:
        return Reply(True, RULE_CALLS[call](buffer, body))
    except RulesError as error:
        return Reply(True, {"problem": buffer.finding(error.diagnostics[0])})


def refusal_data(cause: Message, fix: Message = NOTHING) -> Json:
    return {"message": str(cause), "hint": str(fix)}


def fault_data(error: Exception) -> Json:
    cause = Message("The studio met a fault of its own: `{error}`.", error=ascii(error)[:200])
    return refusal_data(cause, Message("Your text is safe. Please report this."))
