"""Takes a place in a document, and gives the symbol that the word there stands for, wherever that is declared."""

import re
from pathlib import Path
from typing import NamedTuple

from rulesdsl.completion.candidates import Candidates
from rulesdsl.completion.cursor import Cursor, cursor_at, without_statement
from rulesdsl.completion.index import WORDS, Symbol, SymbolIndex, columns, functions, keywords, parts, spelled
from rulesdsl.errors import Span
from rulesdsl.files import Files
from rulesdsl.forks import Family
from rulesdsl.language.statements import VALUES, WITH_OPTIONS
from rulesdsl.loader import bundled
from rulesdsl.lsp.documents import Analysis, OpenDocument, analyse
from rulesdsl.messages.quoting import ENGLISH, writing
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold

_CALLED = ("rule", "function")


class Definition(NamedTuple):
    word: Span
    symbol: Symbol
    analysis: Analysis
    """Where the symbol was found. For what `replace` or `remove` names, the ruleset without that statement."""


def definition_at(document: OpenDocument, line: int, column: int) -> Definition | None:
    cursor = cursor_at(document.source, line, column)
    if cursor and cursor.bar is not None:
        cursor = Candidates(analyse(document).index, cursor).cursor
    if not cursor or not cursor.text:
        return None
    keys = [each.key for each in cursor.before]
    is_target = keys[:1] in (["replace"], ["remove"]) and _names_target(keys[1:]) and cursor.within == "statement"
    analysis = analyse(document._replace(text=without_statement(cursor)) if is_target else document)
    if keys[:1] == ["extends"] and keys[1:2] != [":"]:
        symbol = _parent(analysis.family, cursor, document.files)
    else:
        with writing(cursor.word.source.language):
            symbol = _declared(analysis.index, cursor) or _used(analysis.index, cursor)
    return Definition(cursor.word, symbol, analysis) if symbol else None


def _names_target(keys: list[str]) -> bool:
    return not keys or (len(keys) == 1 and keys[0] not in ("result", ":")) or keys[1:] == ["."]


def _parent(family: Family, cursor: Cursor, files: Files) -> Symbol | None:
    if cursor.within == "quotes" and family.path:
        path: Path | None = files.real(family.path.parent / cursor.text.replace("\\", "/"))
    else:
        path = next((path for name, path in bundled().items() if fold(name) == fold(cursor.text)), None)
    parent = next((each for each in family.parents if each.path == path), None)
    if not parent:
        return None
    start = Statement(keyword="ruleset", span=Span(parent.source, 1, 1, 1, 1))
    return Symbol("ruleset", parent.name, parent.heading or start)


def _declared(index: SymbolIndex, cursor: Cursor) -> Symbol | None:
    """The statement whose own name the cursor is on."""
    place = cursor.word.line, cursor.word.column
    waiting: list[tuple[Statement, Statement | None]] = [(each, None) for each in index.family.file.statements]
    while waiting:
        statement, owner = waiting.pop()
        name = statement.name
        names_another = statement.verb not in ("", "add") or statement.keyword in ("roll", "dice", "report")
        if name and (name.span.line, name.span.column) == place and not names_another:
            if statement.block:
                owner = index.value(index.whole(owner), statement.block.key)
            elif owner and owner.keyword not in VALUES:
                owner = index.whole(owner)
            elif not owner and statement.keyword != "ruleset":
                statement = index.whole(statement) or statement
            return Symbol(statement.keyword, name.text, statement, owner)
        for column in columns(statement, index.whole(owner)) if statement.columns else ():
            if column.span and (column.span.line, column.span.column) == place:
                return column
        if statement.span.line <= place[0]:
            waiting += [(each, statement) for each in statement.body]
    return None


def _words(cursor: Cursor, key: str, phrase: str) -> list[Symbol]:
    """The keywords that are spelled so. A French one may also be told by its first word, or be in the plural."""
    language = cursor.word.source.language
    line = cursor.word.source.lines[cursor.word.line - 1]
    for elided in re.finditer(r"\b\w+['’]\w+", line):
        if elided.start() < cursor.word.column <= elided.end():
            key = fold(elided[0]).replace("’", "'")
    is_call = cursor.following == "(" and language is not ENGLISH
    words = [(each.name, spelled(each)) for each in keywords(*WORDS) + functions(in_example=True) * is_call]
    exact = [each for _, each in words if fold(each.name) in (key, phrase)]
    if exact or language is ENGLISH:
        return exact
    return [
        each for name, each in words if key == re.split("[ /]", fold(each.name))[0] or name == language.english(key)
    ]


def _used(index: SymbolIndex, cursor: Cursor) -> Symbol | None:
    candidates = Candidates(index, cursor)
    key = fold(cursor.text)
    rest = cursor.word.source.lines[cursor.word.line - 1][cursor.word.end_column - 1 :]
    phrase = " ".join([key, *map(fold, rest.split()[:1])])
    found = [each for each in candidates.symbols() if fold(each.name) in (key, phrase)]
    if cursor.within in ("comment", "quotes"):
        return next(iter(found), None)
    before = cursor.before[-1].kind if cursor.before else ""
    if cursor.following == "." and before != ".":
        # A character, a block before its label, or a type before its option.
        owners = [each for each in map(spelled, index.values(candidates.scope)) if fold(each.name) == key]
        holder = index.owner(candidates.scope, key)
        is_block = len(cursor.before) == 1 and cursor.before[0].key in ("add", "replace", "remove")
        if holder and holder.name and holder.keyword in WITH_OPTIONS and not is_block:
            return Symbol(holder.keyword, holder.name.text, holder)
        return next(iter(owners), None)
    if not found and before != ".":
        found = _words(cursor, key, phrase)
        if before and not found:
            found = [each for each in parts(candidates.scope, *VALUES) + candidates.names() if fold(each.name) == key]
    called = cursor.following == "("
    # Only an option and a value may differ by their spelling alone.
    found.sort(key=lambda each: ((each.kind in _CALLED) != called, each.kind == "keyword", each.name != cursor.text))
    return next(iter(found), None)
