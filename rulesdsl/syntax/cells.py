"""Takes the line of a table's row, and gives its tokens. A cell that the table takes `as text` is one `PROSE` token."""

import re
from collections.abc import Sequence

from rulesdsl.errors import Source
from rulesdsl.syntax.tokens import QUOTED, Scanner, Token
from rulesdsl.syntax.tree import Shape

_PROSE = re.compile(r"(?:\\\||[^|])*+")
_CODE = re.compile(rf"(?:{QUOTED}|[^|#])*+")
_BAR = re.compile(r"(?<!\\)\|")


def scan_row(source: Source, line: int, start: int, shape: Shape, deepest: int) -> Scanner:
    """From the opening bar, which stands at `start`."""
    scanner, texts = Scanner(deepest, source), (False,) * shape.subjects + shape.texts
    text, at = source.lines[line - 1], start
    for is_text in texts if any(texts) else ():
        end = (found := (_PROSE if is_text else _CODE).match(text, at + 1)) and found.end()
        if not end or text[at : at + 1] != "|" or scanner.too_deep:
            break
        cell = text[at + 1 : end]
        if end == len(text) and cell.lstrip().startswith("#"):
            break
        scanner.feed(text[at : at + 1 if is_text else end], line, shift=at)
        if is_text and (typed := cell.strip()):
            column = at + 2 + len(cell) - len(cell.lstrip())
            scanner.tokens.append(Token("PROSE", "PROSE", typed, line, column, column + len(typed)))
        at = end
    if not scanner.too_deep:
        scanner.feed(text, line, at)
    if shape.subjects > 1 and any(texts):
        cells = split_cells(scanner.tokens)
        if cells and len(cells) != len(texts) and [each.key for each in without_bold(cells[0])] == ["otherwise"]:
            return scan_row(source, line, start, shape._replace(subjects=1), deepest)
    return scanner


def split_cells(tokens: Sequence[Token]) -> list[list[Token]]:
    """What stands between the bars. The closing bar is optional."""
    cells: list[list[Token]] = []
    for token in tokens:
        if token.kind == "|":
            cells.append([])
        else:
            cells[-1].append(token)
    return cells if cells[-1] else cells[:-1]


def without_bold(cell: list[Token]) -> list[Token]:
    return cell[1:-1] if len(cell) > 1 and cell[0].kind == cell[-1].kind == "**" else cell


def typed_cells(text: str) -> list[str]:
    """The cells of a line of a Markdown table, whatever they hold."""
    cells = [cell.strip() for cell in _BAR.split(text)[1:]]
    return cells if cells[-1] else cells[:-1]
