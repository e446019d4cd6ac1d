"""Takes a place in a document, and gives the words around it. It reads tokens, so a line need not be complete."""

import re
from typing import NamedTuple

from rulesdsl.errors import Source, Span
from rulesdsl.language.french import spoken_keywords
from rulesdsl.language.keywords import VERBS
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.syntax.cells import scan_row
from rulesdsl.syntax.languages import in_its_language
from rulesdsl.syntax.lines import LogicalLine, logical_lines, rule_text
from rulesdsl.syntax.markdown import Fence
from rulesdsl.syntax.tokens import ENDS_OPERAND, Scanner, Token, composed, plain_signs
from rulesdsl.syntax.tree import Shape

_ROW = re.compile(r"[>\s]*+(?=\|)")
_LOOK_BACK = 200
"""How many lines above the cursor its statement may start."""


class Cursor(NamedTuple):
    word: Span
    """The word that it touches, or an empty span. Between quotes, all that they hold."""
    column: int
    before: list[Token]
    """The statement up to the word; between the braces of a text, only what those hold."""
    following: str
    """The kind of token that follows the word."""
    within: str
    """`statement`, `braces`, `quotes` (a cell of text too) or `comment`."""
    lines: list[tuple[int, int]]
    """The statement's lines, each with the width of its margin."""

    @property
    def text(self) -> str:
        return composed(self.word.text)

    @property
    def bar(self) -> int | None:
        """Where its row opens, if it is in a row of one line."""
        found = len(self.lines) == 1 and _ROW.match(self.word.source.lines[self.word.line - 1], self.lines[0][1])
        return found.end() if found else None

    @property
    def typed(self) -> str:
        return self.word.source.lines[self.word.line - 1][self.word.column - 1 : self.column - 1]


def cursor_at(source: Source, line: int, column: int) -> Cursor | None:
    """None outside the rules of a note, and in the header of a pasted table. A new file takes the language spoken."""
    source = in_its_language(source, spoken_keywords())
    filled = (each for each in rule_text(source) if each.lines)
    fence = next((each for each in filled if each.lines[0][0] <= line <= each.lines[-1][0]), None)
    if not fence:
        return None
    near = fence.lines[max(0, line - fence.lines[0][0] - _LOOK_BACK) :]
    found = logical_lines(source, Fence(fence.margin, near), DEFAULT_LIMITS.nesting)
    logical = next((each for each in found if each.last >= line), None)
    if not logical or logical.number > line or logical.heading:
        return None
    lines = [each for each in near if logical.number <= each[0] <= logical.last]
    return _on_line(source, logical, line, column, lines) if column > dict(lines)[line] else None


def in_row(cursor: Cursor, shape: Shape) -> Cursor:
    """Read again, now that its table says which cells are text."""
    source, line = cursor.word.source, cursor.word.line
    if cursor.bar is None:
        return cursor
    scanner = scan_row(source, line, cursor.bar, shape, DEFAULT_LIMITS.nesting)
    tokens = scanner.tokens
    # A cell of text takes the spaces up to the next bar, after which a name in braces may be typed.
    ends = [*(each.column for each in tokens[1:]), len(source.lines[line - 1]) + 1]
    tokens = [it._replace(end=end) if it.kind == "PROSE" else it for it, end in zip(tokens, ends, strict=True)]
    return _on_line(source, LogicalLine(line, line, tokens, scanner.comments), line, cursor.column, cursor.lines)


def _on_line(source: Source, logical: LogicalLine, line: int, column: int, lines: list[tuple[int, int]]) -> Cursor:
    text, tokens, within = source.lines[line - 1], logical.tokens, "statement"
    if comment := next((each for each in logical.comments if each.line == line and each.column < column), None):
        word = _word(source, line, column, r"[\w-]*")
        typed = comment._replace(text=text[comment.column - 1 : word.column - 1])
        return Cursor(word, column, [typed], "", "comment", lines)
    if quote := next((each for each in tokens if _holds(each, line, column)), None):
        start, end = quote.column - (quote.kind == "PROSE"), quote.end - (quote.kind == "TEXT")
        before = tokens[: tokens.index(quote)]
        _, brace, inside = text[start : column - 1].replace("{{", "  ").rpartition("{")
        if not brace or "}" in inside or not _is_value(before):
            return Cursor(Span(source, line, start + 1, line, end), column, before, "", "quotes", lines)
        scanner = Scanner(DEFAULT_LIMITS.nesting, source)
        scanner.feed(text[: end - 1], line, column - 1 - len(inside))
        tokens, within = scanner.tokens, "braces"
    word = _word(source, line, column, r"\w*")
    before = [each for each in tokens if (each.line, each.end) <= (line, word.column)]
    following = next((each.kind for each in tokens if (each.line, each.column) >= (line, word.end_column)), "")
    return Cursor(word, column, before, following, within, lines)


def _holds(token: Token, line: int, column: int) -> bool:
    if token.kind == "PROSE":
        return token.column <= column <= token.end
    closed = token.kind == "TEXT"
    return (closed or token.kind == "UNCLOSED") and token.line == line and token.column < column <= token.end - closed


def _is_value(before: list[Token]) -> bool:
    """Whether a text after these tokens is a value or a note, and not a description or a path."""
    keys = [each.key for each in before]
    if not keys or keys[0] == "extends":
        return False
    if keys[-1] == ":":
        return "note" in keys[:2]
    opens = keys[-1] == "become" or (keys[-1] in ("result", "expect") and set(keys[:-1]) <= set(VERBS))
    return opens or before[-1].kind not in ENDS_OPERAND


def _word(source: Source, line: int, column: int, letters: str) -> Span:
    plain = plain_signs(source.lines[line - 1])
    back, ahead = (len(re.findall(f"^{letters}", part)[0]) for part in (plain[: column - 1][::-1], plain[column - 1 :]))
    return Span(source, line, column - back, line, column + ahead)


def without_statement(cursor: Cursor) -> str:
    """The text as if the cursor's statement were not there yet: what is half typed then misleads nothing."""
    lines = list(cursor.word.source.lines)
    for number, margin in cursor.lines:
        # A table without a row would lose its subjects.
        is_row = bool(_ROW.match(lines[number - 1], margin))
        lines[number - 1] = lines[number - 1][:margin] + "| otherwise | 0 |" * is_row
    return "\n".join(lines)
