"""Reads CSV, TSV and Excel workbooks into grids of cells."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any
from zipfile import ZipFile

from rulesdsl.errors import RulesError
from rulesdsl.importer.blocks import CellGrid
from rulesdsl.importer.cells import one_line, plain_cell
from rulesdsl.importer.faces import faces_in, read_faces
from rulesdsl.importer.grids import tables_in
from rulesdsl.importer.layouts import GridLine, filled_columns
from rulesdsl.importer.tables import EMPTY, MOST_COLUMNS, SOURCE_BYTES, DieTable, ImportRemark, SourceCell, check_count
from rulesdsl.messages import Message
from rulesdsl.words import printable

_DIVIDERS = ("\t", ";", ",", "|")
RETYPED = re.compile(r"[0-9]+(?:[-/:][0-9]+){1,2}|0[0-9]+|[0-9]+[eE][0-9]+")
"""What a spreadsheet would turn into a date, a time or a number that reads otherwise."""
_GUARD = re.compile(rf"""(^|;)'(?=[\s"]*[-=+@＝＋－＠])|^'(?=(?:{RETYPED.pattern})$)""")
"""The apostrophe that keeps a text from being taken for a formula, or retyped."""
_UNNAMED = re.compile(r"(?i)(?:sheet|feuil(?:le)?|tabelle|hoja) ?[0-9]*")
_UNIT = re.compile(r'"[^"]{0,40}[^\W\d][^"]{0,40}"|[€£]')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,2}[0-9]{1,6}:[A-Z]{1,2}[0-9]{1,6})"')
_MOST_TAGS = 1_000_000
_MOST_SHEETS = 1_000


def csv_cell(raw: str) -> SourceCell:
    text = _GUARD.sub(r"\1", raw.strip()) if "'" in raw else raw.strip()
    return SourceCell(text, plain_cell) if raw else EMPTY


def read_csv(file: str, text: str, divider: str = "", only_rolled: bool = False) -> Iterator[DieTable]:
    skipped = 0
    if declared := re.match(r'"?sep=([^\r\n"])"?\r?\n', text):
        text, divider, skipped = text[declared.end() :], declared[1], 1
    divider = divider or _divider(text[:50_000])
    check_count(file, max(text.count("\n"), text.count("\r")) // 3, text.count(divider) // 10)
    try:
        lines = _lines(file, text, divider, skipped, csv.QUOTE_MINIMAL)
    except RulesError as refusal:
        if divider not in "\t\0" or refusal.code == "limit":
            raise
        # Between tabs, many programs write quotes as they are.
        lines = _lines(file, text, divider, skipped, csv.QUOTE_NONE)
    grid = CellGrid(file, lines, divider={",": ", ", ";": "; "}.get(divider, ""))
    return tables_in(grid, only_rolled)


def _lines(file: str, text: str, divider: str, skipped: int, quoting: Any) -> list[GridLine]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=divider, quoting=quoting, strict=True, skipinitialspace=True
    )
    lines: list[GridLine] = []
    number, cells = skipped + 1, 0
    try:
        for row in reader:
            # Excel may write thousands of empty cells after each row.
            row = row if any(row[MOST_COLUMNS:]) else row[:MOST_COLUMNS]
            if any(row):
                check_count(file, len(lines), cells := cells + len(row) - row.count(""))
                lines.append(GridLine(number, list(map(csv_cell, row))))
            number = skipped + reader.line_num + 1
    except csv.Error:
        cause = Message("Line {line} of `{file}` has a cell whose quotes don't close at its end, or that is too long.")
        hint = Message('Close the quotes, and write a quote inside them twice: `"a ""dry"" crate"`.')
        raise RulesError.of("file", cause.given(line=number, file=printable(file)), hint) from None
    return lines


def _divider(sample: str) -> str:
    """The one that sets most rolls apart, or else splits most rows alike. A null if there is one column."""

    def merit(divider: str) -> tuple[int, int]:
        rows = [row for row in islice(csv.reader(io.StringIO(sample, newline=""), delimiter=divider), 200) if row]
        split = [row for row in rows if len(row) > 1]
        rolls = sum(bool(read_faces(next(filter(None, row), "").strip()[:100])) for row in split)
        alike = max(Counter(map(len, split)).values(), default=0)
        return (rolls, alike) if rolls > 1 or 2 * alike > len(rows) else (0, 0)

    merits = {divider: merit(divider) for divider in _DIVIDERS}
    best = max(merits, key=merits.__getitem__)
    return best if any(merits[best]) else "\0"


def read_workbook(file: str, data: bytes) -> Iterator[DieTable | ImportRemark]:
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = _sheets(file, data)
    except RulesError:
        raise
    except Exception:  # A damaged workbook fails in whichever of zipfile, zlib, XML or openpyxl meets the damage.
        cause = Message("`{file}` can't be read as an Excel workbook.", file=printable(file))
        raise RulesError.of(
            "file", cause, Message("Open it in a spreadsheet, and save it as `.xlsx` or CSV.")
        ) from None
    for title, lines, remarks in sheets:
        tables = list(tables_in(CellGrid(file, lines, [] if _UNNAMED.fullmatch(title) else [title])))
        if tables:
            tables[0].remarks += remarks
        elif lines:
            yield ImportRemark(file, None, Message("The sheet `{sheet}` holds no table.", sheet=title))
        yield from tables


def _sheets(file: str, data: bytes) -> list[tuple[str, list[GridLine], list[ImportRemark]]]:
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    _check_unpacked(file, data)
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheets = []
    rows = cells = 0
    sheet: Any
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # The size that a sheet declares is often wrong.
        lines, remarks = [], []
        for number, row in enumerate(sheet.iter_rows(), 1):
            check_count(file, (rows := rows + 1) // 11, (cells := cells + len(row)) // 4)
            shown = [SourceCell(_shown(cell), plain_cell) if cell.value is not None else EMPTY for cell in row]
            if any(cell.raw for cell in shown):
                lines.append(GridLine(number, shown))
            for style in {cell.number_format for cell in row if isinstance(cell.value, int | float)}:
                if unit := _UNIT.search(style or ""):
                    cause = Message("The sheet shows `{unit}` beside a number, and the draft has the number alone.")
                    remarks.append(ImportRemark(file, number, cause.given(unit=one_line(unit[0].strip('" ')))))
            first = next((at for at, cell in enumerate(shown) if cell.raw), 0)
            for at in (at for at, cell in enumerate(row) if at > first and isinstance(cell.value, date)):
                cause = Message("The date `{date}` may once have been a range.", date=shown[at].raw)
                remarks.append(ImportRemark(file, number, cause))
        # openpyxl tells of merged cells only if it makes an object for each.
        with sheet._get_source() as source:
            merged: list[Any] = [range_boundaries(each.decode()) for each in _MERGED.findall(source.read())]
        check_count(file, 0, sum((right - left + 1) * (high - low + 1) for left, low, right, high in merged) // 4)
        _fill(lines, merged)
        sheets.append((one_line(sheet.title), lines, remarks))
    return sheets


def _fill(lines: list[GridLine], merged: list[tuple[int, int, int, int]]) -> None:
    """Gives a merged cell's text to each cell that it covers. A title and a roll stay one cell."""
    rows = {line.number: at for at, line in enumerate(lines)}
    used = filled_columns(lines)
    for left, top, right, bottom in merged:
        cells = lines[rows[top]].cells[:left] if top in rows else []
        is_first = not any(cell.raw for cell in cells[:-1])
        if len(cells) < left or (is_first and faces_in(cells[-1])):
            continue
        covered = used.intersection(range(left - 1, left if is_first else right))
        for at in (rows[number] for number in range(top, bottom + 1) if number in rows):
            row = [*lines[at].cells, *[EMPTY] * (right - len(lines[at].cells))]
            for column in covered:
                row[column] = cells[-1]
            lines[at] = lines[at]._replace(cells=row)


def _check_unpacked(file: str, data: bytes) -> None:
    """zipfile gives no more of a member than the size that it declares."""
    with ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        too_large = len(members) > 3 * _MOST_SHEETS or sum(each.file_size for each in members) > 2 * SOURCE_BYTES
        parts = [] if too_large else [archive.read(each) for each in members if "/media/" not in each.filename]
    if any(b"<!ENTITY" in part.replace(b"\0", b"") for part in parts):
        raise ValueError
    if too_large or sum(part.count(b"<") for part in parts) > _MOST_TAGS:
        cause = Message("Once unpacked, `{file}` is larger than the limit for a workbook.", file=printable(file))
        raise RulesError.of("limit", cause, Message("Copy the tables that you need to a smaller file."))


def _shown(cell: Any) -> str:
    value, style = cell.value, (cell.number_format or "").lower()
    if isinstance(value, date):
        # With no day in its format, it was typed as a month and a year: `11-20`.
        return value.strftime("%Y-%m-%d" if "d" in style or "y" not in style else "%b-%y")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if style.endswith("%"):
            return f"{value * 100:.12g}%"
        return f"{value:.15g}".zfill(len(style) if value == 0 and not style.strip("0") else 0)
    return str(value).strip()
