"""Takes a place in a document, and gives the words that could be written there."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve

from rulesdsl.completion.candidates import Candidates
from rulesdsl.completion.cursor import Cursor, cursor_at, without_statement
from rulesdsl.completion.index import Symbol, SymbolIndex, in_full
from rulesdsl.errors import Source, Span
from rulesdsl.files import Files
from rulesdsl.loader import SUFFIXES
from rulesdsl.messages.quoting import RuleLanguage, writing
from rulesdsl.render.text import clipped, safe
from rulesdsl.syntax.formatting.printer import statement_text
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import PLAIN_DICE, fold

WIDEST = 160
"""Of a line of rule text that an editor shows beside a word."""


class Completions(NamedTuple):
    span: Span
    """What a chosen word takes the place of. It ends at the cursor."""
    symbols: list[Symbol]
    """The likeliest first. They are not narrowed to what is typed: editors do that."""


def complete(
    source: Source, line: int, column: int, files: Files, index_of: Callable[[str], SymbolIndex]
) -> Completions | None:
    """`index_of` reads a text that stands in for the source. It gets the same one at each letter of a statement."""
    cursor = cursor_at(source, line, column)
    if not cursor:
        return None
    if cursor.within == "quotes" and cursor.bar is None:
        return _files(files, cursor) if cursor.before and cursor.before[0].key == "extends" else None
    candidates = Candidates(index_of(without_statement(cursor)), cursor)
    cursor, found = candidates.cursor, candidates.symbols()
    if cursor.typed.lstrip("dD")[:1].isdigit() and not (found := [it for it in found if PLAIN_DICE.fullmatch(it.name)]):
        return None
    if not cursor.before or cursor.before[-1].kind != ".":
        shared = Counter(fold(each.name) for each in found if each.kind == "option")
        leading = found[0].owner if found else None
        found = [in_full(each) if shared[fold(each.name)] > 1 and each.owner is not leading else each for each in found]
    once: dict[tuple[str, bool], Symbol] = {}
    for each in found:
        once.setdefault((each.name, each.kind in ("rule", "function")), each)
    return Completions(cursor.word._replace(end_column=column), list(once.values()))


def spelled_as_typed(name: str, typed: str) -> str:
    """What an editor should match against, so that `res` finds `réserve` as it would in a rule file."""
    return typed + fold(name)[len(fold(typed)) :] if typed and fold(name).startswith(fold(typed)) else name


def headline(symbol: Symbol, language: RuleLanguage) -> str:
    """One line, for a list of completions."""
    if not symbol.statement:
        return symbol.usage
    if symbol.kind == "option" and symbol.owner:
        return language.word(symbol.owner.keyword, symbol.owner.text)
    with writing(language):
        return statement_line(symbol.statement)


def statement_line(statement: Statement) -> str:
    if statement.broken:
        return clipped(safe(statement.span.text), WIDEST)
    return clipped(safe(statement_text(evolve(statement, description=None, verb=""))), WIDEST)


def _files(files: Files, cursor: Cursor) -> Completions:
    span = cursor.word._replace(end_column=cursor.column)
    folder, slash, _ = cursor.typed.replace("\\", "/").rpartition("/")
    own, found = files.real(span.source.path), []
    for path in files.listing(own.parent / (folder + slash)):
        if path.name.startswith(".") or files.real(path) == own or not files.allows(files.real(path)):
            continue
        if files.kind(path) == "folder":
            found.append(Symbol("folder", path.name))
        elif path.suffix.lower() in SUFFIXES:
            found.append(Symbol("file", path.name))
    return Completions(span._replace(column=span.column + len(folder + slash)), found)
