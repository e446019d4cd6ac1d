"""Cuts a grid of cells into its tables, and sets each one's title and header apart from its rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from rulesdsl.importer.dice import dice_in, heads_rolls
from rulesdsl.importer.faces import ends_of, faces_in
from rulesdsl.importer.layouts import (
    GridLine,
    column,
    filled_columns,
    is_rolled,
    starts_with_roll,
    table_in_each_row,
)
from rulesdsl.importer.tables import EMPTY, DieTable
from rulesdsl.messages import Message

_MOST_TITLES = 12


@frozen
class CellGrid:
    file: str
    lines: Sequence[GridLine]
    titles: Sequence[str] = ()
    keys: tuple[str, ...] = ()
    nearby: str = ""
    """The words just above it."""
    headed: bool | None = None
    """Whether the first line is marked as a header. None in a sheet, where nothing marks one."""
    divider: str = ""
    """What parts the cells, if one may have been typed in a text by mistake."""


class GridBlock(NamedTuple):
    """One table of a grid."""

    above: list[GridLine]
    header: list[str]
    body: list[GridLine]


def blocks_in(grid: CellGrid, lines: list[GridLine]) -> Iterator[tuple[int | None, GridBlock]]:
    for stacked in _stacked(_without_empty_columns(lines)):
        block = _headed(grid, stacked)
        for each in (in_rows := table_in_each_row(block.header, block.body)):
            yield each[0].number, GridBlock(each[:1], ["Roll", ""], each[1:])
        if not in_rows:
            yield stacked[0].number, block


def shown(line: GridLine) -> str:
    return " | ".join(cell.text for cell in line.cells if cell.raw)


def rejoined(grid: CellGrid, lines: list[GridLine], remarks: DieTable) -> list[GridLine]:
    """A row with more cells than the header has a divider in its text, and the last cell takes the rest."""
    width = None if grid.headed is None else len(grid.lines[0].cells)
    rejoined = []
    for line in lines:
        if grid.headed is None and len(line.cells) > 1 and _names_dice(line):
            width = len(line.cells)
        if width and any(cell.raw for cell in line.cells[width:]):
            rest = grid.divider.join(cell.raw for cell in line.cells[width - 1 :]).rstrip(grid.divider)
            line = line._replace(cells=[*line.cells[: width - 1], evolve(line.cells[0], raw=rest)])
            cause = Message("This row has more cells than the header, so its last cell is read as: {text}")
            remarks.remark(cause.given(text=line.cells[-1].text), line.number)
        rejoined.append(line)
    return rejoined


def _without_empty_columns(lines: list[GridLine]) -> list[GridLine]:
    used = sorted(filled_columns(lines))
    return [GridLine(it.number, [it.cells[at] if at < len(it.cells) else EMPTY for at in used]) for it in lines]


def filled(line: GridLine) -> int:
    return sum(bool(cell.raw) for cell in line.cells)


def _names_dice(line: GridLine) -> bool:
    first = line.cells[0]
    return len(first.raw) < 40 and not first.raw.isdecimal() and heads_rolls(first.text)


def _stacked(lines: list[GridLine]) -> Iterator[list[GridLine]]:
    """A header further down starts another table, unless it only repeats the first above rolls that go on."""
    block: list[GridLine] = []
    top: int | None = None
    rises = True
    for at, line in enumerate(lines):
        faces = faces_in(line.cells[0])
        following = faces_in(lines[at + 1].cells[0]) if not faces and at + 1 < len(lines) else None
        if top is not None and following:
            first = min(ends_of([following]))
            repeats = _names_dice(line) and any(shown(line) == shown(other) for other in block[:_MOST_TITLES])
            titled = filled(block[-1]) == 1 and not faces_in(block[-1].cells[0])
            restarts = rises and first == 1 < top and bool(line.cells[0].raw)
            is_new = titled or first <= top or (dice_in(line.cells[0].text) and not repeats)
            if restarts or (_names_dice(line) and is_new):
                title = [block.pop()] if titled else []
                yield _without_empty_columns(block)
                block, top, rises = title, None, True
            elif repeats:
                continue
        block.append(line)
        if faces:
            ends = ends_of([faces])
            rises, top = rises and (top is None or min(ends) > top), max(ends if top is None else [*ends, top])
    if block:
        yield _without_empty_columns(block)


def _headed(grid: CellGrid, lines: list[GridLine]) -> GridBlock:
    """Sets apart the title rows and the header."""
    width = len(lines[0].cells)
    start = 0
    while start < min(_MOST_TITLES, len(lines) - 1) and width > 1 and filled(lines[start]) == 1:
        if faces_in(lines[start].cells[0]) or (faces_in(lines[start + 1].cells[0]) and _heads(lines[start])):
            break
        start += 1
    if grid.headed is not None and not any(map(_names_dice, lines[start : start + 1])):
        start = 0
    top = lines[: _MOST_TITLES + 1]
    first_roll = next((at for at, line in enumerate(top) if faces_in(line.cells[0])), 0)
    named = [at for at in range(first_roll) if _names_dice(lines[at])]
    if (grid.headed is None or named) and first_roll > start + 1 and is_rolled(column(lines[first_roll:], 0)):
        start = named[-1] if named else max(range(first_roll), key=lambda at: (filled(lines[at]), at))
    above, first, rest = lines[:start], lines[start], lines[start + 1 :]
    if rest and _is_header(grid, first, rest) and (grid.headed or not starts_with_roll(first.cells[0], rest)):
        return GridBlock(above, [cell.text for cell in first.cells], rest)
    is_alone = not rest and grid.headed is not False and not faces_in(first.cells[0])
    return GridBlock(above, [""] * width, [] if is_alone else [first, *rest])


def _heads(line: GridLine) -> bool:
    return _names_dice(line) or not line.cells[0].raw


def _is_header(grid: CellGrid, first: GridLine, rest: list[GridLine]) -> bool:
    if faces_in(first.cells[0]):
        return False
    if grid.headed is not False or any(heads_rolls(cell.text) for cell in first.cells):
        return True
    # Under a blank header, the real one stands out: it is in bold, or it has no roll where the others have.
    bold = [all(cell.content.bold == cell.text for cell in line.cells) for line in (first, rest[0])]
    return bold == [True, False] or is_rolled(column(rest, 0))
