"""Takes the cells of a note's table or of a sheet, and finds its rolls and its answers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from rulesdsl.importer.blocks import CellGrid, GridBlock, blocks_in, filled, rejoined, shown
from rulesdsl.importer.cells import block_key
from rulesdsl.importer.dice import dice_for, dice_in, heads_rolls, plain_die, reach, settle_dice
from rulesdsl.importer.faces import ends_of, faces_in, faces_text, guess_faces, looks_rolled, range_of_date
from rulesdsl.importer.layouts import (
    GridLine,
    column,
    filled_columns,
    is_rolled,
    rolls_in,
    straightened,
)
from rulesdsl.importer.tables import EMPTY, DieTable, RowFaces, SourceCell, TableEntry, check_count, check_width
from rulesdsl.messages import NOTHING, Message
from rulesdsl.words import fold

_EACH_COLUMN = re.compile(r"(?i)(?:each|every|per) column|(?:chaque|par) colonne")
_WEIGHTS = ("weight", "weights", "poids")


def tables_in(grid: CellGrid, only_rolled: bool = False) -> Iterator[DieTable]:
    lines = [line for line in grid.lines if any(cell.raw for cell in line.cells)]
    width = len(filled_columns(lines))
    check_width(grid.file, width)
    check_count(grid.file, len(lines), len(lines) * width)
    remarks = DieTable(grid.file, None, [])
    if grid.divider and lines:
        lines = rejoined(grid, lines, remarks)
    for number, block in blocks_in(grid, lines):
        header, body, change = straightened(block.header, block.body)
        starts = _roll_columns(header, body)
        if only_rolled and not starts:
            continue
        for table in _tables(grid, GridBlock(block.above, header, body), starts):
            table.line = number
            table.remarks = [each._replace(line=each.line or table.line) for each in table.remarks]
            for line in (line for at, line in enumerate(block.above) if at or filled(line) > 1):
                table.remark(Message("This line above the table is left out: {text}", text=shown(line)), line.number)
            if change:
                table.remark(change)
            table.remarks += remarks.remarks
            remarks.remarks, grid = [], evolve(grid, keys=())
            yield table


def _roll_columns(header: list[str], body: list[GridLine]) -> list[int]:
    """The first column of rolls, then each that starts another part of a folded table, or another table."""
    found: list[int] = []
    for at, name in enumerate(header if len(header) > 1 else ()):
        cells = column(body, at)
        if at == 0 and dice_in(name) and heads_rolls(name) and any(guess_faces(cell.text) for cell in cells[:20]):
            found.append(at)
        if at in found or not any(map(faces_in, cells[:20])) or (at == 0 and _only_counts(header, body)):
            continue
        rows, count = rolls_in(cells), sum(bool(cell.raw) for cell in cells)
        named = heads_rolls(name) or (bool(dice_in(name)) and (at == 0 or is_rolled(cells)))
        if not found:
            ranges = any(low != high for faces in rows for low, high in faces)
            if (named and 2 * len(rows) >= count) or (
                is_rolled(cells) and (at == 0 or (ranges and 1 in ends_of(rows)))
            ):
                found.append(at)
        elif found[-1] + 1 < at < len(header) - 1 and 2 * len(rows) >= count:
            before = [faces for start in found for faces in rolls_in(column(body, start))]
            same = name == header[found[0]] or not name or heads_rolls(name)
            goes_on = looks_rolled(before + rows) or min(ends_of(rows)) == max(ends_of(before)) + 1
            if (same and (goes_on or rows == rolls_in(column(body, found[0])))) or (dice_in(name) and is_rolled(cells)):
                found.append(at)
    return found


def _only_counts(header: list[str], body: list[GridLine]) -> bool:
    """Whether the first column numbers the rows, and the second has their rolls."""
    if len(header) < 3 or heads_rolls(header[0]) or dice_in(header[0]) or not heads_rolls(header[1]):
        return False
    numbers = [cell.text for cell in column(body, 0)]
    counted = (list(map(str, range(start, start + len(body)))) for start in (0, 1))
    return numbers in counted and is_rolled(column(body, 1))


def _tables(grid: CellGrid, block: GridBlock, starts: list[int]) -> Iterator[DieTable]:
    header, body = block.header, block.body
    if not body:
        return
    if not starts or fold(header[starts[0]]) in _WEIGHTS:
        yield _unrolled(grid, block)
        return
    groups = [list(range(start, end)) for start, end in pairwise([*starts, len(header)])]
    left, right = list(range(starts[0])), groups[0][1:]
    groups[0] = [starts[0], *(right + left if _only_counts(header, body) else left + right)]
    # Parts whose rolls go on from one another are one table.
    folds: list[list[list[int]]] = []
    for group in groups:
        rows = rolls_in(column(body, group[0]))
        taken = {faces for part in (folds[-1] if folds else ()) for faces in rolls_in(column(body, part[0]))}
        if taken and 2 * sum(faces in taken for faces in rows) < len(rows) and min(ends_of(rows)) > min(ends_of(taken)):
            folds[-1].append(group)
        else:
            folds.append([group])
    for parts in folds:
        table = _rolled(grid, block, parts)
        if len(folds) > 1:
            table.titles.insert(0, table.headers[0])
            table.remark(Message("It stands beside another table, and each becomes a rule."))
        yield table
        grid = evolve(grid, keys=())


def _started(grid: CellGrid, block: GridBlock, headers: list[str]) -> DieTable:
    title = [next(cell.text for cell in line.cells if cell.raw) for line in block.above[:1]]
    titles = [*grid.titles, *title] if grid.keys else [*title, *grid.titles]
    keys = grid.keys or tuple(block_key("", each) for each in title)
    return DieTable(grid.file, None, [*titles, *headers[:1]], keys, headers)


def _rolled(grid: CellGrid, block: GridBlock, parts: list[list[int]]) -> DieTable:
    widest = max(parts, key=len)
    table = _started(grid, block, [block.header[at] for at in widest[1:]])
    heads = block.header[parts[0][0]]
    is_small = any(totals[-1][1] in range(1001) for totals in map(reach, dice_in(heads)) if totals)
    for roll, *answers in parts:
        for line in block.body:
            cell = line.cells[roll]
            cells = (*(line.cells[at] for at in answers), *[EMPTY] * (len(widest) - 1 - len(answers)))
            if any(re.search(r"[^-–— ]", each.raw) for each in (cell, *cells)):
                faces, guess = _read_roll(cell, is_small)
                table.entries.append(TableEntry(faces, cells, line.number, cell.text))
                if guess:
                    table.remark(guess, line.number)
    others = [at for at in widest[1:] if _rival(block, at, widest[0])]
    if others and dice_in(heads):
        heads = " / ".join([heads, *(block.header[at] for at in others if dice_in(block.header[at]))])
    for at in others:
        cause = Message("The column `{header}` seems to hold rolls too, and is not rolled on.", header=block.header[at])
        table.remark(cause)
    # Such a column is no answer, so it goes last.
    order = sorted(range(len(widest) - 1), key=lambda at: widest[at + 1] in others)
    table.headers = [table.headers[at] for at in order]
    table.entries = [entry._replace(cells=tuple(entry.cells[at] for at in order)) for entry in table.entries]
    if len(order) > 1 and _EACH_COLUMN.search(grid.nearby):
        table.remark(
            Message("The text above asks for a roll for each column, and the draft reads them all on one row.")
        )
    settle_dice(table, heads, " ".join([*map(shown, block.above), grid.nearby]))
    return table


def _read_roll(cell: SourceCell, is_small: bool) -> tuple[RowFaces | None, Message]:
    """Its faces, and what is to be said if they are a guess."""
    if dated := range_of_date(cell.text, as_days=is_small):
        cause = Message("A spreadsheet seems to have turned a range into the date `{date}`.", date=cell.text)
        return (dated,), cause + Message("It is read as `{range}`.", range=faces_text((dated,)))
    if (faces := faces_in(cell)) or not (faces := guess_faces(cell.text)):
        return faces, NOTHING
    return faces, Message("The roll `{roll}` is read as `{faces}`.", roll=cell.text, faces=faces_text(faces))


def _rival(block: GridBlock, at: int, roll: int) -> bool:
    """Whether a column of answers would serve as well as the rolls, as when there is one for each region."""
    cells = column(block.body, at)
    if (at == len(block.header) - 1 and not roll) or not any(map(faces_in, cells[:20])):
        return False
    rows = rolls_in(cells)
    has_ranges = any(low != high for faces in rows for low, high in faces)
    alike = has_ranges and {1, max(ends_of(rolls_in(column(block.body, roll))), default=1)} <= set(ends_of(rows))
    return looks_rolled(rows, 0.95) and (bool(dice_in(block.header[at])) or alike)


def _unrolled(grid: CellGrid, block: GridBlock) -> DieTable:
    header, body = block.header, block.body
    for at in range(len(header) if len(header) > 1 else 0):
        if weights := _weights(column(body, at), is_named=at == 0 and fold(header[0]) in _WEIGHTS):
            table = _started(grid, block, [*header[:at], *header[at + 1 :]])
            answers = ([*line.cells[:at], *line.cells[at + 1 :]] for line in body)
            weigh(table, list(zip(weights, answers, (line.number for line in body), strict=True)))
            cause = Message("No column holds rolls, so `{header}` is read as each row's weight.")
            table.remark(cause.given(header=header[at] or "%"))
            return table
    # A die may head a column that was left empty.
    start = int(len(header) > 1 and not any(cell.raw for cell in column(body, 0)))
    width = next((at for at in range(1, len(header)) if header[0] and header == header[:at] * (len(header) // at)), 0)
    spans = [(at, at + width) for at in range(0, len(header), width)] if width else [(start, len(header))]
    table = _started(grid, block, header[slice(*spans[0])])
    rows = [(line.cells[low:high], line.number) for low, high in spans for line in body]
    rows = [(cells, number) for cells, number in rows if any(cell.raw for cell in cells)]
    dice, rolls = dice_for(header[0], len(rows)) or (plain_die(len(rows)), range(1, len(rows) + 1))
    table.entries = [TableEntry(((at, at),), tuple(row), line) for at, (row, line) in zip(rolls, rows, strict=True)]
    table.dice = dice
    guess = Message("No column holds rolls, so the draft guesses that each row is as likely as the others.")
    if rows and rolls[0] != 1:
        guess = Message("No column holds rolls, so the rows take those of `{dice}` in order.", dice=dice)
    elif not dice:
        guess = Message("No column holds rolls, and no die has so many sides, so the row's number is an input.")
    unmarked = grid.headed is None and any(header)
    table.remark(guess + (Message("`{header}` is taken for the header.", header=header[0]) if unmarked else NOTHING))
    return table


def _weights(cells: Sequence[SourceCell], is_named: bool) -> list[int]:
    """Whole numbers under `Weight`, or percentages that add up to 100."""
    weights = []
    for cell in cells:
        found = len(cell.raw) < 20 and re.fullmatch(r"([0-9]{1,4})\s?(%?)", cell.text)
        if not found or not (is_named or found[2]):
            return []
        weights.append(int(found[1]))
    return weights if is_named or sum(weights) == 100 else []


def weigh(table: DieTable, rows: Sequence[tuple[int, Sequence[SourceCell], int | None]]) -> None:
    """Gives it these rows, each with its weight and its line."""
    table.entries = [TableEntry(((weight, weight),), tuple(cells), line) for weight, cells, line in rows]
    table.weighted = True
