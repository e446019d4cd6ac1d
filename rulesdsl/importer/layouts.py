"""Turns the layouts that save room on a page into the plain one: a column of rolls, and the answers beside it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from rulesdsl.engine.tables import merged, stretch_text
from rulesdsl.importer.dice import dice_in, digit_dice, heads_rolls
from rulesdsl.importer.faces import closed, ends_of, faces_in, looks_rolled, read_faces
from rulesdsl.importer.tables import EMPTY, RowFaces, SourceCell, literal_cell
from rulesdsl.messages import NOTHING, Message
from rulesdsl.words import fold

_NUMBERED = re.compile(r"([0-9]{1,4}(?: ?[-–—] ?[0-9]{1,4})?\+?)(?: ?[.):]\s*| [-–—] |\s+)(\S.*)", re.DOTALL)

FIRST_ROLLS = (1, 2, 3, 11)
_END_HEADERS = {("min", "max"), ("low", "high"), ("from", "to"), ("de", "a"), ("debut", "fin")}


class GridLine(NamedTuple):
    number: int | None
    cells: Sequence[SourceCell]


def filled_columns(lines: Sequence[GridLine]) -> set[int]:
    return {at for line in lines for at, cell in enumerate(line.cells) if cell.raw}


class PlainLayout(NamedTuple):
    header: list[str]
    body: list[GridLine]
    guess: Message = NOTHING


def column(lines: Sequence[GridLine], at: int) -> list[SourceCell]:
    return [line.cells[at] for line in lines]


def rolls_in(cells: Sequence[SourceCell]) -> list[RowFaces]:
    return list(filter(None, map(faces_in, cells)))


def is_rolled(cells: Sequence[SourceCell]) -> bool:
    """Whether these are a die's rolls, though nothing says so. A few may be mistyped."""
    rows = rolls_in(cells)
    if 5 * len(rows) < 3 * sum(bool(cell.raw) for cell in cells) or len(rows) < 2:
        return False
    ends = [min(ends_of([faces])) for faces in rows]
    # One part of a table that is folded row by row has every second or third number.
    steps = {b - a for a, b in pairwise(ends)}
    return looks_rolled(rows) or looks_rolled(rows[:-1], 1) or (ends[0] == 1 and steps in ({2}, {3}, {4}))


def straightened(header: list[str], body: list[GridLine]) -> PlainLayout:
    layout = PlainLayout(header, body)
    for change in (_numbers_in_text, _square, _turned, _two_ends, _two_digits):
        layout = (change(layout.header, layout.body) if layout.body else None) or layout
    return layout


def table_in_each_row(header: list[str], body: list[GridLine]) -> list[list[GridLine]]:
    """Where the header has the answers and each row shares a die among them: each row's name, then its rolls."""
    tables = []
    for line in body if len(header) > 2 and all(header[1:]) and not any(map(read_faces, header)) else ():
        name, *cells = line.cells
        taken = [(cell, answer) for cell, answer in zip(cells, header[1:], strict=True) if cell.raw.strip("-–—")]
        rows = [] if faces_in(name) else rolls_in([cell for cell, _ in taken])
        top = max(ends_of(rows), default=0)
        if len(rows) < len(taken) or top <= len(cells) or merged(closed(rows)) != [(1, top)]:
            return []
        table = [(name, ""), *taken]
        tables.append([GridLine(line.number, [cell, literal_cell(answer)]) for cell, answer in table])
    return tables


def numbered(text: str) -> tuple[str, str] | None:
    """The roll that starts a text such as `1-2. A crow`, and the rest."""
    found = _NUMBERED.fullmatch(re.sub(r"^\*\*([^*]{1,12})\*\*", r"\1", text))
    return (found[1], found[2]) if found else None


def starts_with_roll(cell: SourceCell, below: list[GridLine]) -> bool:
    return all(numbered(each.raw) and not faces_in(each) for each in (cell, below[0].cells[0]))


def _numbers_in_text(header: list[str], body: list[GridLine]) -> PlainLayout | None:
    """`1-2. A crow`, in every cell."""
    lines = []
    for line in body:
        for cell in (cell for cell in line.cells if cell.raw):
            if not (found := numbered(cell.raw)) or faces_in(cell):
                return None
            lines.append(GridLine(line.number, [literal_cell(found[0]), evolve(cell, raw=found[1])]))
    rows = rolls_in(column(lines, 0))
    if not looks_rolled(rows, 0.9) or min(ends_of(rows)) not in FIRST_ROLLS:
        return None
    lines.sort(key=lambda line: ends_of(rolls_in(line.cells[:1])))
    guess = Message("The number that starts each text is read as its roll.")
    return PlainLayout([" ".join(dice_in(header[0])), header[0]], lines, guess)


def _square(header: list[str], body: list[GridLine]) -> PlainLayout | None:
    """One die down the side, and another along the top."""
    units = [read_faces(name) for name in header[1:]]
    tens = [faces_in(cell) for cell in column(body, 0)] if len(units) > 1 and all(units) else [None]
    sides = _sides(tens) + _sides(units)
    named = re.findall(r"d([0-9]+)", " ".join(dice_in(header[0])))
    if len(sides) != 2 or not ("".join(named) == sides or (sides == "66" and (not header[0] or named == ["6"]))):
        return None
    lines = [
        GridLine(line.number, [_as_digits(ten, unit), cell])
        for ten, line in zip(tens, body, strict=True)
        for unit, cell in zip(units, line.cells[1:], strict=True)
    ]
    guess = Message("One die is read down the side and another along the top, as tens and units.")
    return PlainLayout([digit_dice(sides), ""], lines, guess)


def _sides(rows: Sequence[RowFaces | None]) -> str:
    """The die, of one digit, that these rolls come from."""
    ends = ends_of(filter(None, rows))
    return str(max(ends)) if all(rows) and ends and min(ends) == 1 and 1 < max(ends) < 10 else ""


def _as_digits(tens: RowFaces | None, units: RowFaces | None) -> SourceCell:
    assert tens and units
    starts = [10 * ten for low, high in closed([tens]) for ten in range(low, high + 1)]
    return literal_cell(
        ", ".join(stretch_text(ten + low, ten + high) for ten in starts for low, high in closed([units]))
    )


def _turned(header: list[str], body: list[GridLine]) -> PlainLayout | None:
    """The rolls run along the first row."""
    lines = [GridLine(None, list(map(literal_cell, header))), *body] if any(header) else body
    top = lines[0].cells
    labelled = not faces_in(top[0])
    rolls = top[labelled:]
    if len(lines) < 2 or len(rolls) < 2 or not all(faces_in(cell) for cell in rolls if cell.raw):
        return None
    side = column(lines[labelled:], 0)
    if not (is_rolled(rolls) or heads_rolls(top[0].text)) or (is_rolled(side) and len(lines) > 2):
        return None
    if len(lines) == len(top) == 2 and is_rolled(side):
        return None
    turned = [GridLine(None, column(lines, at)) for at in range(len(top))]
    return PlainLayout([cell.text if labelled else "" for cell in turned[0].cells], turned[labelled:])


def _two_ends(header: list[str], body: list[GridLine]) -> PlainLayout | None:
    """The lowest roll in one column, and the highest in the next."""
    if len(header) < 3 or len(body) < 2:
        return None
    named = [at for at, pair in enumerate(pairwise(map(fold, header))) if pair in _END_HEADERS]
    at, ends = named[0] if named else 0, []
    for line in body:
        low, high = line.cells[at].raw, line.cells[at + 1].raw or line.cells[at].raw
        if not re.fullmatch(r"[0-9]{1,9} [0-9]{1,9}", f"{low} {high}") or int(low) > (int(high) or 100):
            return None
        ends.append((int(low), int(high)))
    follow = sum(b[0] == a[1] + 1 for a, b in pairwise(ends))
    if follow < 0.7 * (len(ends) - 1) or (not named and all(b[0] == a[0] + 1 for a, b in pairwise(ends))):
        return None
    lines = [
        GridLine(it.number, [literal_cell(f"{low}-{high}"), *it.cells[:at], *it.cells[at + 2 :]])
        for (low, high), it in zip(ends, body, strict=True)
    ]
    guess = Message("Two columns are read as the lowest and the highest roll of each row.")
    return PlainLayout([" ".join(dice_in(header[at])), *header[:at], *header[at + 2 :]], lines, guess)


def _two_digits(header: list[str], body: list[GridLine]) -> PlainLayout | None:
    """A d66 whose digits are apart: in two columns, the first of which may be left blank, or as in `3-5`."""
    pairs = [re.fullmatch(r"([1-6]) ?[-–,./] ?([1-6])", line.cells[0].text) for line in body] if len(body) == 36 else []
    if len({pair.groups() for pair in pairs if pair}) == 36:
        lines = [
            GridLine(it.number, [literal_cell(pair[1] + pair[2]), *it.cells[1:]])
            for pair, it in zip(filter(None, pairs), body, strict=True)
        ]
        return PlainLayout(["d66", *header[1:]], lines, Message("Each roll is read as two digits."))
    if len(header) < 3 or not dice_in(header[0]) or not dice_in(header[1] or header[0]):
        return None
    tens: list[RowFaces | None] = []
    for cell in column(body, 0):
        tens.append(tens[-1] if tens and cell.raw == EMPTY.raw else faces_in(cell))
    units = [faces_in(cell) for cell in column(body, 1)]
    sides = _sides(tens) + _sides(units)
    if len(sides) != 2 or len(set(tens)) == len(tens) or len(set(zip(tens, units, strict=True))) < len(tens):
        return None
    lines = [
        GridLine(it.number, [_as_digits(ten, unit), *it.cells[2:]])
        for ten, unit, it in zip(tens, units, body, strict=True)
    ]
    guess = Message("The first two columns are read as two dice, for the tens and the units.")
    return PlainLayout([digit_dice(sides), *header[2:]], lines, guess)
