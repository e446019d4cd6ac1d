"""Finds the row of a table that matches, in time that grows with the logarithm of its length."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice

from rulesdsl.engine.failures import Failure
from rulesdsl.engine.values import Shown, plain, quoted_value, written
from rulesdsl.errors import Diagnostic, Related
from rulesdsl.messages import BuiltinWord, Message, code, separated
from rulesdsl.model import Node, Stretch
from rulesdsl.model.nodes import Lookup


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The same values in rising stretches that neither overlap nor touch."""
    joined: list[Stretch] = []
    for low, high in sorted(stretches, key=lambda stretch: (stretch[0] is not None, stretch[0] or 0)):
        if joined and ((end := joined[-1][1]) is None or low is None or low <= end + 1):
            joined[-1] = (joined[-1][0], None if end is None or high is None else max(end, high))
        else:
            joined.append((low, high))
    return joined


def meets(cell: Iterable[Stretch], least: int, most: int) -> bool:
    """Whether the cell takes some value from `least` to `most`."""
    return any((low is None or low <= most) and (high is None or least <= high) for low, high in cell)


def stretch_text(low: int | None, high: int | None) -> str:
    """As a cell of a table is written."""
    if low is None or high is None:
        return "any" if low is high else f"{high} or less" if low is None else f"{low} or more"
    return str(low) if low == high else f"{low}{'..' if low < 0 else '-'}{high}"


def stretch_words(low: int | None, high: int | None) -> Message:
    """The same in a sentence, and so in the language that is spoken."""
    if high is None and low is not None:
        return Message("{value} or more", value=low)
    if low is None and high is not None:
        return Message("{value} or less", value=high)
    return code(stretch_text(low, high))


class Finder:
    """The look-up of one table. Each subject's values are cut into segments on which the same rows match."""

    def __init__(self, lookup: Node) -> None:
        assert isinstance(lookup.op, Lookup)
        self.table = lookup.op
        self.span = lookup.span
        self.subjects = lookup.operands[: self.table.subjects]
        rows = self.table.rows
        self.otherwise = len(rows) - 1 if rows and rows[-1].cells is None else None
        self.starts: list[list[int]] = []
        """For each subject, the first value of each segment but the lowest."""
        self.masks: list[list[int]] = []
        """With several subjects: for each segment, a bit for each row that matches."""
        self.firsts: list[tuple[int, ...]] = []
        """With one subject: for each segment, up to two of the rows that match."""
        for subject in range(self.table.subjects):
            self._index(subject)

    def _index(self, subject: int) -> None:
        toggled: defaultdict[int | None, list[int]] = defaultdict(list)
        for place, row in enumerate(self.table.rows):
            for low, high in merged(row.cells[subject]) if row.cells else ():
                toggled[low].append(place)
                if high is not None:
                    toggled[high + 1].append(place)
        starts = sorted(start for start in toggled if start is not None)
        self.starts.append(starts)
        self.masks.append([])
        matching: set[int] = set()
        mask = 0
        for start in (None, *starts):
            if self.table.subjects == 1:
                matching.symmetric_difference_update(toggled[start])
                self.firsts.append(tuple(sorted(islice(matching, 2))))
            else:
                for place in toggled[start]:
                    mask ^= 1 << place
                self.masks[-1].append(mask)

    def some_rows(self, values: Sequence[int]) -> tuple[int, ...]:
        """Up to two of the rows that match, `otherwise` aside."""
        if len(values) == 1:
            return self.firsts[bisect_right(self.starts[0], values[0])]
        mask = -1
        for value, starts, masks in zip(values, self.starts, self.masks, strict=True):
            mask &= masks[bisect_right(starts, value)]
        return tuple(sorted({(mask & -mask).bit_length() - 1, mask.bit_length() - 1})) if mask else ()

    def all_rows(self, values: Sequence[int]) -> Sequence[int]:
        if len(some := self.some_rows(values)) < 2:
            return some
        rows = enumerate(self.table.rows)
        return [at for at, (cells, _) in rows if cells and all(map(meets, cells, values, values))]

    def rows_reached(self, looked_up: Iterable[Sequence[int]]) -> set[int]:
        by_segment = {tuple(map(bisect_right, self.starts, values)): values for values in looked_up}
        return {row for values in by_segment.values() for row in self.all_rows(values)}

    def row(self, *values: int) -> int:
        rows = self.some_rows(values)
        if len(rows) == 1:
            return rows[0]
        if not rows and self.otherwise is not None:
            return self.otherwise
        failure = self._overlap(values, rows) if rows else self._gap(values)
        failure.values = values
        raise failure

    @cached_property
    def lookup(self) -> Callable[..., int]:
        """`row`, with a short cut for the usual case."""
        if len(self.starts) > 1:
            return self.row
        starts, only = self.starts[0], [rows[0] if len(rows) == 1 else -1 for rows in self.firsts]
        return lambda value: row if (row := only[bisect_right(starts, value)]) >= 0 else self.row(value)

    def fault(self, values: Sequence[int]) -> Hashable:
        """The key of the Failure that looking these up would be, or None."""
        rows = self.some_rows(values)
        if len(rows) == 1 or (not rows and self.otherwise is not None):
            return None
        return "table-overlap" if rows else "table-gap", self.span, self._part(values, rows)

    def _part(self, values: Sequence[int], rows: tuple[int, ...]) -> Hashable:
        """In a table on one number each run without a row is a fault of its own, as is each pair of rows."""
        run = self.gap_at(values)
        return run and (tuple(self.table.rows[row].span for row in rows) or run)

    def gap_at(self, values: Sequence[int]) -> Stretch | None:
        """In a table on one number, the whole run without a row in which this value lies."""
        if len(values) > 1 or self.subjects[0].type != "number":
            return None
        starts = self.starts[0]
        segment = bisect_right(starts, values[0])
        return starts[segment - 1] if segment else None, starts[segment] - 1 if segment < len(starts) else None

    def _plain(self, values: Sequence[int]) -> list[Shown]:
        return [plain(value, subject.type) for value, subject in zip(values, self.subjects, strict=True)]

    def named(self, values: Sequence[int], around: str = "({})") -> Message:
        """`5`, or `(5, true)`."""
        return separated(map(quoted_value, self._plain(values)), around=around if values[1:] else "{}")

    def cells(self, values: Sequence[int]) -> Message:
        """Of a row for the gap in which these values lie."""
        if run := self.gap_at(values):
            return code(stretch_text(*run))
        named = zip(map(written, self._plain(values)), self.subjects, strict=True)
        cells = {f"cell{at}": BuiltinWord(text) if it.type == "flag" else text for at, (text, it) in enumerate(named)}
        return code(" | ".join(f"{{{name}}}" for name in cells), **cells)

    def _gap(self, values: Sequence[int]) -> Failure:
        run, shown = self.gap_at(values), self.named(values)
        cause = Message("The table `{name}` has no row for {values}.", name=self.table.name, values=shown)
        hint = Message("Add a row such as `| {cells} | … |`, widen a row, or end the table with `| otherwise | … |`.")
        return Failure(Diagnostic("table-gap", cause, self.span, hint.given(cells=self.cells(values)), part=run))

    def _overlap(self, values: Sequence[int], rows: tuple[int, ...]) -> Failure:
        named, part = self.named(values, around="{}"), self._part(values, rows)
        cause = Message("The table `{name}` has more than one row for {values}.", name=self.table.name, values=named)
        hint = Message("Rows have no priority: narrow one. To let a case outrank another, use a `become` line instead.")
        label = Message("this row takes {values}", values=named)
        related = tuple(Related(self.table.rows[row].span, label) for row in rows)
        return Failure(Diagnostic("table-overlap", cause, self.span, hint, related=related, part=part))
