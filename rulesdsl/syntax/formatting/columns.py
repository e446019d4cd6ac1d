"""Takes lines cut into columns, and gives aligned text, for both `fmt` and `show`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rulesdsl.language.statements import HOLDS, LISTS, STATEMENTS, WITH_OPTIONS
from rulesdsl.messages.quoting import written_language
from rulesdsl.syntax.tree import Statement

INDENT = "  "
# One very long label or answer stands out, rather than push all its neighbours across the screen.
_WIDEST = 60


class OutputLine(NamedTuple):
    """One line of output. With no columns it is a comment on its own, or else blank."""

    depth: int = 0
    columns: Sequence[str] = ()
    """A row's cells; or a statement's head, what follows its colon or `=`, and its description."""
    group: str = ""
    """Neighbours of one group are aligned. Rows are `|`, and the separator of a pasted table is `-`."""
    comment: str = ""


def width(text: str) -> int:
    """Columns on a screen: none for a combining accent, two for an emoji."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def alignment_group(statement: Statement) -> str:
    keyword = statement.keyword
    aligned = STATEMENTS[keyword].link == ":" and keyword not in LISTS
    if statement.verb != "remove" and (aligned or (keyword == "let" and statement.description is not None)):
        return f"{statement.verb} {keyword}"
    return ""


def stands_apart(statement: Statement) -> bool:
    """Whether a top-level statement has a blank line on either side."""
    if statement.keyword in WITH_OPTIONS and statement.verb != "amend":
        return any(option.span.line != statement.span.line for option in statement.body)
    return statement.keyword in HOLDS and statement.verb != "remove"


def render(entries: Sequence[OutputLine]) -> Iterator[str]:
    for run in _runs(entries):
        lined = [entry for entry in run if entry.columns]
        texts = _rows(lined) if lined and lined[0].group in ("|", "-") else _statements(lined)
        for entry in run:
            text = "  ".join(filter(None, (next(texts) if entry.columns else "", entry.comment)))
            yield INDENT * entry.depth + text if text else ""


def _runs(entries: Sequence[OutputLine]) -> Iterator[list[OutputLine]]:
    """A comment doesn't end a run; a blank line does."""
    keys: list[object] = []
    for at, entry in enumerate(entries):
        if entry.comment and not entry.columns and keys:
            keys.append(keys[-1])
        else:
            keys.append((entry.depth, "|" if entry.group == "-" else entry.group) if entry.group else at)
    for _, run in groupby(zip(keys, entries, strict=True), lambda pair: pair[0]):
        yield [entry for _, entry in run]


def _padded(text: str, wide: int) -> str:
    return text + " " * (wide - width(text))


def _widest(texts: Iterator[str]) -> int:
    return max((wide for wide in map(width, texts) if wide <= _WIDEST), default=0)


def _statements(run: list[OutputLine]) -> Iterator[str]:
    parts = [entry.columns for entry in run]
    wide = _widest(head for head, rest, _ in parts if rest)
    bodies = [(f"{_padded(head, wide)} {rest}" if rest else head, description) for head, rest, description in parts]
    widest = max((width(body) for body, description in bodies if description and width(body) <= 80), default=0)
    return (f"{_padded(body, widest)} {description}" if description else body for body, description in bodies)


def _rows(run: list[OutputLine]) -> Iterator[str]:
    columns: dict[int, list[str]] = {}
    count = max(len(entry.columns) for entry in run)
    for entry in run:
        if entry.group == "|" and not _spans(entry, count):
            for at, cell in enumerate(entry.columns):
                columns.setdefault(at, []).append(cell)
        elif entry.group == "|":
            for at, cell in enumerate(entry.columns[1:], count - len(entry.columns) + 1):
                columns.setdefault(at, []).append(cell)
    widths = [max(_widest(iter(columns.get(at, ()))), 1) for at in range(count)]
    across = max((count - len(entry.columns) + 1 for entry in run if _spans(entry, count)), default=0)
    spanned = sum(widths[:across]) + 3 * (across - 1)
    if across and spanned < (needed := len(written_language().word("otherwise"))):
        widths[0] += needed - spanned
        spanned = needed
    for entry in run:
        wides = [spanned, *widths[count - len(entry.columns) + 1 :]] if _spans(entry, count) else widths
        cells = zip(entry.columns, wides, strict=False)
        if entry.group == "-":
            yield "|" + "".join(f"{_ruled(cell, wide)}|" for cell, wide in cells)
        else:
            yield "|" + "".join(f" {_padded(cell, wide)} |" for cell, wide in cells)


def _spans(entry: OutputLine, count: int) -> bool:
    """`otherwise` stands across the cells of all the subjects."""
    return 1 < len(entry.columns) < count and entry.columns[0].lower().strip("*") == written_language().word(
        "otherwise"
    )


def _ruled(cell: str, wide: int) -> str:
    """Keeps the colons with which Markdown aligns a column."""
    return (":" if cell.startswith(":") else "-") + "-" * wide + (":" if cell.endswith(":") else "-")
