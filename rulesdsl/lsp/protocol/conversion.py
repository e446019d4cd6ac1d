"""Converts between this package's records and the protocol's, in the units that the editor asked for."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path, urlparse

from rulesdsl.completion.offers import Completions, headline, spelled_as_typed
from rulesdsl.errors import Diagnostic, Span
from rulesdsl.forks import Family
from rulesdsl.forks.outline import descendants
from rulesdsl.language.statements import BY_WORD, ENDINGS, HOLDS
from rulesdsl.lsp.documents import OpenDocument
from rulesdsl.lsp.features.diagnostics import diagnostic_text
from rulesdsl.lsp.features.edits import Replacement
from rulesdsl.lsp.features.hover import literal_markdown
from rulesdsl.lsp.protocol.positions import column_at, position_at, units
from rulesdsl.messages import say
from rulesdsl.model.naming import in_full
from rulesdsl.render.text import clipped, safe
from rulesdsl.syntax.markdown import is_markdown
from rulesdsl.syntax.tree import Statement

_KINDS = {
    "ruleset": ("Module", "Module"), "ladder": ("Enum", "Enum"), "choice": ("Enum", "Enum"),
    "option": ("EnumMember", "EnumMember"), "setting": ("Constant", "Constant"), "die": ("Array", "Unit"),
    "deck": ("Array", "Unit"),
    "sheet": ("Struct", "Struct"), "field": ("Field", "Field"), "rule": ("Function", "Function"),
    "input": ("Property", "Property"), "ask": ("Property", "Property"), "line": ("Key", "Reference"),
    "require": ("Boolean", "Event"), "note": ("String", "Text"), "effect": ("Event", "Event"),
    "example": ("Method", "Method"), "keyword": ("Key", "Keyword"), "function": ("Function", "Function"),
    "code": ("Constant", "Constant"), "file": ("File", "File"), "folder": ("File", "Folder"),
    "column": ("Field", "Field"), "track": ("Field", "Field"), "play": ("Method", "Method"),
    "until": ("Boolean", "Keyword"), "at": ("Number", "Keyword"),
}  # fmt: skip
"""The icon of each kind of symbol, in an outline and among completions."""
_VARIABLE = ("Variable", "Variable")
_UNLISTED = ("extends", "report", *HOLDS["example"])
_FADED = ("unused", "dead-line", "unreachable-row")


class Buffer(NamedTuple):
    name: str
    path: Path | None
    """The real file. None for what is not one, such as a new tab or an old version."""
    text: str
    version: int


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(os.path.realpath(path)) if path and "\0" not in path else None


def buffer_of(item: types.TextDocumentItem) -> Buffer:
    name = (to_fs_path(item.uri) or urlparse(item.uri)[2] or "untitled").replace("\0", "")
    # Editors start a server in the project's folder, which is also where their terminal opens.
    if Path(name).is_relative_to(Path.cwd()):
        name = Path(name).relative_to(Path.cwd()).as_posix()
    if item.language_id == "markdown" and not is_markdown(name) and not name.endswith(".rules"):
        name += ".md"
    return Buffer(name, path_of(item.uri), item.text, item.version)


class Snapshot:
    """One document at one moment, so that a thread can work on it while the editor types on."""

    def __init__(self, uri: str, buffers: Mapping[str, Buffer], encoding: str, markdown: bool = True) -> None:
        self.uri = uri
        self.encoding = encoding
        self.markdown = markdown
        own = buffers[uri]
        self.version = own.version
        self.uris = {each.path: key for key, each in buffers.items() if each.path}
        others = tuple((each.path, each.text) for key, each in buffers.items() if each.path and key != uri)
        self.document = OpenDocument(own.name, own.text, others)

    def place(self, position: types.Position) -> tuple[int, int]:
        lines = self.document.source.lines
        line = lines[position.line] if position.line < len(lines) else ""
        return position.line + 1, column_at(line, position.character, self.encoding)

    def range(self, span: Span) -> types.Range:
        def position(line: int, column: int) -> types.Position:
            text = "".join(span.source.lines[line - 1 : line])
            return types.Position(line - 1, units(text[: column - 1], self.encoding))

        return types.Range(position(span.line, span.column), position(span.end_line, span.end_column))

    def location(self, span: Span, family: Family | None) -> types.Location:
        parents = family.lineage()[:-1] if family else []
        path = next((each.path for each in parents if each.source is span.source), None)
        return types.Location((self.uris.get(path) or path.as_uri()) if path else self.uri, self.range(span))

    def edit(self, edit: Replacement) -> types.TextEdit:
        start, end = (position_at(self.document.text, offset, self.encoding) for offset in (edit.start, edit.end))
        return types.TextEdit(types.Range(types.Position(*start), types.Position(*end)), edit.text)

    def content(self, text: str) -> types.MarkupContent:
        return types.MarkupContent(types.MarkupKind.Markdown if self.markdown else types.MarkupKind.PlainText, text)

    def diagnostic(self, finding: Diagnostic, family: Family | None) -> types.Diagnostic:
        assert finding.span
        related = [
            types.DiagnosticRelatedInformation(self.location(each.span, family), safe(str(each.label)))
            for each in finding.related
        ]
        # A finding in a parent is shown on `extends`, which must not be greyed out.
        is_faded = finding.code in _FADED and all(each.span.source is finding.span.source for each in finding.related)
        return types.Diagnostic(
            range=self.range(finding.span),
            message=diagnostic_text(finding, self.document),
            severity=types.DiagnosticSeverity[finding.severity.title()],
            code=finding.code,
            source="rulesdsl",
            tags=[types.DiagnosticTag.Unnecessary] if is_faded else None,
            related_information=related or None,
        )

    def fix(self, finding: Diagnostic, family: Family) -> types.CodeAction:
        assert finding.span and finding.replacement is not None
        text = finding.replacement
        title = say("Change to `{text}`", text=text) if text.strip() else say("Remove `{text}`", text=finding.span.text)
        return types.CodeAction(
            title=safe(title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[self.diagnostic(finding, family)],
            is_preferred=True,
            edit=types.WorkspaceEdit(changes={self.uri: [types.TextEdit(self.range(finding.span), text)]}),
        )

    def completions(self, completions: Completions) -> types.CompletionList:
        where, typed, items = self.range(completions.span), completions.span.text, []
        for rank, symbol in enumerate(completions.symbols):
            description = in_full((symbol.statement and symbol.statement.description) or "")
            about = (literal_markdown if self.markdown else safe)(description) or symbol.about
            item = types.CompletionItem(
                label=safe(symbol.name),
                kind=types.CompletionItemKind[_KINDS.get(symbol.kind, _VARIABLE)[1]],
                detail=headline(symbol, completions.span.source.language) or None,
                documentation=self.content(about) if about else None,
                sort_text=f"{rank:06}",
                filter_text=spelled_as_typed(symbol.name, typed),
                text_edit=types.TextEdit(where, symbol.name),
            )
            items.append(item)
        # An editor's own matching minds accents, so it must ask again at each letter.
        return types.CompletionList(not all(each.name.isascii() for each in completions.symbols), items)

    def outline(self, statements: Iterable[Statement]) -> list[types.DocumentSymbol]:
        return [self._symbol(each) for each in statements if each.keyword not in _UNLISTED]

    def _symbol(self, statement: Statement) -> types.DocumentSymbol:
        keyword, language = statement.keyword, statement.span.source.language
        origin = language.word("from", statement.origin.text) if statement.origin else ""
        names = (each.text for each in (statement.block, statement.name) if each)
        title = language.path(".".join(names)) or statement.description
        title = statement.span.text if keyword in ENDINGS else title
        word = "scene" if statement.is_scene else None if keyword in ENDINGS else BY_WORD.get(keyword)
        spans = (each.rows[-1].span if each.rows else each.span for each in descendants([statement]))
        return types.DocumentSymbol(
            name=clipped(safe(title or ""), 200).strip() or language.word(keyword),  # Editors need a name.
            kind=types.SymbolKind[_KINDS.get(keyword, _VARIABLE)[0]],
            range=self.range(statement.span.to(max(spans, key=lambda span: (span.end_line, span.end_column)))),
            selection_range=self.range((statement.name or statement).span),
            detail=" ".join(filter(None, (language.word(statement.verb), language.word(word or ""), origin))) or None,
            children=self.outline(statement.body),
        )

    def flat(self, symbol: types.DocumentSymbol, container: str | None = None) -> Iterator[types.SymbolInformation]:
        location = types.Location(self.uri, symbol.range)
        yield types.SymbolInformation(location=location, name=symbol.name, kind=symbol.kind, container_name=container)
        for child in symbol.children or ():
            yield from self.flat(child, symbol.name)
