"""Takes a file's text, and gives its logical lines: the tokens of each statement or row, with the comments on it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rulesdsl.errors import Source
from rulesdsl.syntax.cells import scan_row
from rulesdsl.syntax.markdown import Fence, fences, is_markdown
from rulesdsl.syntax.tokens import ENDS_OPERAND, Scanner, Token, plain_signs
from rulesdsl.syntax.tree import Statement

LINE_END = re.compile(r"\r\n|\r|\n")
_CALLOUT = re.compile(r"[>\s]*+(?=\||\^|\[!|$)")
_LEFTOVER = re.compile(r"\^[\w-]+\s*(#.*)?|\|[\s|]*\|\s*(#.*)?|\[![\w-]+\].*")
"""An Obsidian block id, a row of empty cells, or the title of a callout."""
_OPERAND_STARTS = frozenset({"NAME", "NUMBER", "DICE", "DICE_OPEN", "TEXT", "result", "true", "false", "if"})


class LogicalLine(NamedTuple):
    """Blank lines and lines with only a comment have no tokens."""

    number: int
    last: int
    """A later line than `number` when a parenthesis was left open."""
    tokens: list[Token]
    comments: list[Token]
    heading: str = ""
    """The text of a pasted table's header, separator or other leftover, which is not read."""
    too_deep: bool = False
    under_blank_header: bool = False


def source_of(text: str, path: str) -> Source:
    return Source(path, tuple(LINE_END.split(text.removeprefix("\ufeff"))))


def rule_text(source: Source) -> list[Fence]:
    if is_markdown(source.path):
        return fences(source)
    return [Fence("", [(number, 0) for number in range(1, len(source.lines) + 1)])]


def is_separator(text: str) -> bool:
    plain = plain_signs(text).partition("#")[0].strip()
    return plain.startswith("|") and "-" in plain and not plain.strip("|-: \t\xa0\u202f")


def logical_lines(
    source: Source, fence: Fence, deepest: int, table_above: Callable[[], Statement | None] = lambda: None
) -> Iterator[LogicalLine]:
    """`table_above` gives the table that the next line stands under, once the lines before it have been taken."""

    def alone(at: int) -> list[Token]:
        scanner, (number, start) = Scanner(deepest, source), places[at]
        scanner.feed(source.lines[number - 1], number, start)
        return scanner.tokens

    places, at = fence.lines, 0
    header, among_rows, blank_header = "", False, False
    while at < len(places):
        (number, start), table = places[at], table_above()
        text = source.lines[number - 1]
        at += 1
        start = _past_callout(text, start) if table else len(text) - len(text[start:].lstrip())
        is_row = text.startswith("|", start)
        if is_row and is_separator(text[start:]):
            among_rows = True
            yield _heading(text, number, start)
            continue
        # A separator further down is a ruled line: the row above it counts, unless it repeats the header.
        if is_row and _separator_follows(source, places, at) and (not among_rows or header == "".join(text.split())):
            header, blank_header = "".join(text.split()), bool(_LEFTOVER.fullmatch(text, start))
            yield _heading(text, number, start)
            continue
        if table and _LEFTOVER.fullmatch(text, start):
            yield _heading(text, number, start)
            continue
        last = number
        if is_row and table:
            scanner = scan_row(source, number, start, table.shape, deepest)
        else:
            scanner = Scanner(deepest, source)
            scanner.feed(text, number, start)
        if is_row and scanner.tokens[-1].kind in ("|", "PROSE"):
            scanner.open.clear()  # Its row is over, and the parenthesis may be part of a text.
        ahead = at
        while scanner.open and not scanner.too_deep and ahead < len(places):
            following, start = places[ahead]
            if _starts_statement(tokens := alone(ahead), scanner.tokens[-1]):
                break
            ahead += 1
            scanner.feed(source.lines[following - 1], following, start)
            if tokens:
                at, last = ahead, following
        while scanner.too_deep and at < len(places) and not _starts_statement(alone(at)):
            at += 1
        comments = [comment for comment in scanner.comments if comment.line <= last]
        yield LogicalLine(number, last, scanner.tokens, comments, "", scanner.too_deep, blank_header and is_row)
        if scanner.tokens:
            among_rows, blank_header = is_row, False


def _past_callout(text: str, start: int) -> int:
    return found.end() if (found := _CALLOUT.match(text, start)) else start


def _separator_follows(source: Source, places: list[tuple[int, int]], at: int) -> bool:
    for index in range(at, len(places)):
        number, start = places[index]
        text = source.lines[number - 1]
        text = text[_past_callout(text, start) :].strip()
        if text and text[0] != "#":
            return is_separator(text)
    return False


def _heading(text: str, number: int, start: int) -> LogicalLine:
    # A header may well be `| # | Result |`.
    mark = text.find("#", start if is_separator(text[start:]) else max(text.rfind("|"), start))
    if mark < 0:
        return LogicalLine(number, number, [], [], text[start:].strip())
    comment = Token("COMMENT", "COMMENT", text[mark:], number, mark + 1, len(text) + 1)
    return LogicalLine(number, number, [], [comment], text[start:mark].strip())


def _starts_statement(tokens: list[Token], before: Token | None = None) -> bool:
    """Whether a line can't be the middle of an expression, so that a parenthesis left open stops short of it."""
    if before and tokens and before.kind in ENDS_OPERAND and tokens[0].key in ("result", "expect", "roll"):
        return True
    if len(tokens) < 2:
        return False
    first, second = tokens[:2]
    if first.kind == "|" or second.kind == ":" or (first.kind, second.kind) == ("result", "("):
        return True
    return first.kind in ("NAME", "result") and second.kind in _OPERAND_STARTS
