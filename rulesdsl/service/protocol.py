"""What every call shares: a request's JSON, read field by field, and spans and diagnostics as the page takes them."""

import json
from base64 import b64decode
from collections.abc import Collection
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from rulesdsl.engine.resolver import Game
from rulesdsl.errors import Diagnostic, RulesError, Source, Span
from rulesdsl.files import Files
from rulesdsl.forks import Family
from rulesdsl.loader import compile_family, family_of_text, is_bundled
from rulesdsl.messages import Message
from rulesdsl.model.sheets import SHEET_RULE
from rulesdsl.service.workspace import Workspace, WorkspaceFile, bundled_path

T = TypeVar("T")
Json = dict[str, Any]


class Body:
    """A JSON object. Any field that is missing or of the wrong kind is refused."""

    def __init__(self, fields: Json) -> None:
        self.fields = fields

    @classmethod
    def checked(cls, fields: object) -> "Body":
        try:
            json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()
        except UnicodeEncodeError:
            hint = Message("Delete the broken character, which the editor shows as a box or a `?`.")
            cause = Message("The text holds half of an emoji or of another character.")
            raise RulesError.of("usage", cause, hint) from None
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise _malformed(Message("its body"))
        return cls(fields)

    def maybe(self, name: str, kind: type[T]) -> T | None:
        value = self.fields.get(name)
        if value is not None and type(value) is not kind:
            raise _malformed(f"`{name}`")
        return value

    def need(self, name: str, kind: type[T]) -> T:
        if (value := self.maybe(name, kind)) is None:
            raise _malformed(f"`{name}`")
        return value

    def binary(self, name: str) -> bytes:
        try:
            return b64decode(self.need(name, str), validate=True)
        except ValueError:
            raise _malformed(f"`{name}`") from None

    def flag(self, name: str) -> bool:
        return bool(self.maybe(name, bool))

    def part(self, name: str) -> "Body":
        return Body(self.maybe(name, dict) or {})

    def parts(self, name: str) -> list["Body"]:
        return [Body({name: each}).part(name) for each in self.maybe(name, list) or ()]

    def one_of(self, name: str, known: Collection[str]) -> str:
        if (value := self.need(name, str)) not in known:
            raise _malformed(f"`{name}`")
        return value

    @property
    def document(self) -> WorkspaceFile:
        return WorkspaceFile(self.need("path", str), self.flag("bundled"))


def _malformed(part: str | Message) -> RulesError:
    cause = Message("The studio could not read this request: {part} is wrong.", part=part)
    return RulesError.of("usage", cause, Message("Reload the page."))


def game_of(family: Family) -> Game:
    return Game(compile_family(family))


class EditorBuffer:
    """The text in the editor, with its ancestors. Lines are from 1, and offsets in the UTF-16 units of a browser."""

    def __init__(self, family: Family, files: Files, folder: Path) -> None:
        self.family = family
        self.files = files
        self.documents = {each.source: document_of(each, folder) for each in family.lineage()}

    def ancestors(self) -> list[Json]:
        return [each._asdict() for source, each in self.documents.items() if source is not self.family.source]

    def digest(self) -> str:
        """Of all that was read."""
        return sha256(ascii([(source.path, source.lines) for source in self.documents]).encode()).hexdigest()

    def offset(self, line: int, column: int) -> int:
        return _position(self.family.source, line, column)[1]

    def cursor(self, body: Body) -> tuple[int, int]:
        """The line and column of a request's `line` and `offset`."""
        lines, line, offset = self.family.source.lines, body.need("line", int), body.need("offset", int)
        if not 0 < line <= len(lines) or offset < 0:
            raise _malformed("`line`")
        return line, 1 + len(lines[line - 1].encode("utf-16-le")[: 2 * offset].decode("utf-16-le", "ignore"))

    def place(self, span: Span | None) -> Json | None:
        """None for what stands in no file, such as the expression that odds are asked of."""
        if span is None or span.source not in self.documents:
            return None
        return {
            "here": span.source is self.family.source,
            "file": Path(span.source.path).name,
            "document": self.documents[span.source]._asdict(),
            "start": _position(span.source, span.line, span.column),
            "end": _position(span.source, span.end_line, span.end_column),
        }

    def finding(self, diagnostic: Diagnostic) -> Json:
        related = [(self.place(each.span), str(each.label)) for each in diagnostic.related]
        witness = diagnostic.witness
        return {
            "code": diagnostic.code,
            "severity": diagnostic.severity,
            "message": str(diagnostic.cause),
            "hint": str(diagnostic.fix),
            "place": self.place(diagnostic.span),
            "related": [{"place": place, "message": message} for place, message in related if place],
            # The page has controls for declared rules only.
            "witness": None if not witness or witness.rule.startswith(SHEET_RULE) else witness._asdict(),
            "replacement": diagnostic.replacement,
        }


def buffer_of(workspace: Workspace, body: Body) -> EditorBuffer:
    """The text in the editor, whose parents may have unsaved texts too."""
    name, is_on_shelf = body.document
    if is_on_shelf:
        name = bundled_path(name).name  # it is read as the copy that saving it would make
    else:
        workspace.locate(name)
    others = body.part("others")
    unsaved = {workspace.locate(path): others.need(path, str) for path in others.fields}
    files = workspace.folder.with_unsaved(unsaved)
    return EditorBuffer(family_of_text(body.need("text", str), name, files=files), files, workspace.root)


def document_of(family: Family, folder: Path) -> WorkspaceFile:
    path = family.path
    if path and path.is_relative_to(folder) and not is_bundled(family):
        return WorkspaceFile(path.relative_to(folder).as_posix())
    return WorkspaceFile(Path(family.source.path).stem, bundled=True)


def _position(source: Source, line: int, column: int) -> tuple[int, int]:
    before = "".join(source.lines[line - 1 : line])[: column - 1]
    return line, len(before.encode("utf-16-le", "surrogatepass")) // 2
