"""Spells a table as a rule. Whatever came from the source is written as text, as a comment or as a checked name."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rulesdsl.importer.calls import TableCalls
from rulesdsl.importer.faces import ends_of, faces_text, is_open
from rulesdsl.importer.ladders import DraftLadder
from rulesdsl.importer.names import NameGiver, is_vague
from rulesdsl.importer.tables import PASTED, CellPart, DieTable, FreshRoll, InlineDice, SourceCell, TableRoll, text_of
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import say
from rulesdsl.messages.quoting import written_language
from rulesdsl.syntax.formatting.printer import quoted
from rulesdsl.syntax.tokens import QUOTED
from rulesdsl.words import fold, printable

_SPELLING = {
    "ladder": "ladder {name}",
    "rule": "rule {name}",
    "input": "  input {name}: {low}..{high}",
    "table": "  table {name} on {roll}",
    "weighted": "  table {name} by weight",
    "columns": " gives {columns}",
    "text": " as text",
    "result": "  result {name}",
    "report": "  report {names}",
    "again": "again()",
    "answer": "answer",
    "detail": "detail",
    "roll": "roll",
}
"""The keywords of a draft, which is in the language that is being written."""
_WHOLE = re.compile(r"([-+−]?(?:0|[1-9][0-9]{0,8}))(?:\.00?|,00)?")
_MARGIN = 20
"""How far an input goes past the numbers of a table that is open at an end."""


def _spelled(what: str, /, **values: object) -> str:
    return written_language().rewritten(_SPELLING[what]).format_map(values)


class RuleWriter(NamedTuple):
    names: Mapping[DieTable, str]
    calls: TableCalls
    ladders: Mapping[DieTable, tuple[str, DraftLadder]]
    declared: Counter[str]
    """The keys of the ladders and of their outcomes, and how often each is declared."""

    def lines(self, table: DieTable) -> Iterator[str]:
        place = say("From {file}, line {line}.", file=table.file, line=table.line or 0)
        if table.file != PASTED:
            yield f"# {printable(place if table.line else say('From {file}.', file=table.file))}"
        yield from (f"# {printable(str(each.message))}" for each in table.remarks)
        if table in self.ladders:
            name, ladder = self.ladders[table]
            yield _spelled("ladder", name=name)
            for outcome in ladder.outcomes:
                yield f"  {outcome.name}{written_language().colon} {quoted(outcome.description)}"
            yield ""
        yield _spelled("rule", name=self.names[table])
        yield from self._body(table)

    def _body(self, table: DieTable) -> Iterator[str]:
        entries = [entry for entry in table.entries if entry.faces]
        values = NameGiver(self.declared)
        first, *others = columns = [
            values.give([] if is_vague(header) else [header], _spelled("detail" if at else "answer"))
            for at, header in enumerate(table.headers)
        ]
        roll = table.dice
        if table.takes_input:
            roll, ends = values.give([], _spelled("roll")), ends_of(table.rows)
            margin, most = _MARGIN * is_open(table.rows), DEFAULT_LIMITS.written_number
            stretches = [stretch for faces in table.rows for stretch in faces]
            low = min(0, *ends) - margin if any(low is None for low, _ in stretches) else min(ends)
            high = max(100, max(ends) + margin) if any(high is None for _, high in stretches) else max(ends)
            yield _spelled("input", name=roll, low=max(low, -most), high=min(high, most))
        cells = [[self._text(table, entry.cells[at]) for entry in entries] for at in range(len(columns))]
        marks = [_spelled("text")] * len(columns)
        for at in range(len(columns)):
            if all(
                _WHOLE.fullmatch(entry.cells[at].text) and cell[:1] != "{"
                for entry, cell in zip(entries, cells[at], strict=True)
            ):
                cells[at], marks[at] = [str(int(_WHOLE.sub(r"\1", cell).replace("−", "-"))) for cell in cells[at]], ""
        if table in self.ladders:
            name, ladder = self.ladders[table]
            answers = (ladder.answers[entry] for entry in entries)
            cells[0], marks[0] = [f"{name}.{it}" if self.declared[fold(it)] > 1 else it for it in answers], ""
        opening = _spelled("weighted" if table.weighted else "table", name=first, roll=roll)
        given = ", ".join(name + mark for name, mark in zip(columns, marks, strict=True))
        yield opening + (_spelled("columns", columns=given) if others else marks[0])
        for entry, *answers_ in zip(entries, *cells, strict=True):
            yield f"    | {' | '.join([written_language().rewritten(faces_text(entry.faces)), *answers_])} |"
        yield _spelled("result", name=first)
        if others:
            yield _spelled("report", names=", ".join(f"{first}.{name}" for name in others))

    def _text(self, table: DieTable, cell: SourceCell) -> str:
        pieces = []
        for part in cell.content.parts:
            rolled = self._expression(table, part)
            pieces.append(f"{{{rolled}}}" if rolled else text_of([part]).replace("{", "{{").replace("}", "}}"))
        text = "".join(pieces).replace("|", "\\|")
        if text and not re.fullmatch(QUOTED, text):
            return text
        # A cell loses the quotes round it, so it takes a second pair, or else starts with an empty text.
        wrapped = (opening + text + closing for opening, closing in ('""', "“”", "«»"))
        return next((each for each in wrapped if re.fullmatch(QUOTED, each)), '{""}' + text)

    def _expression(self, table: DieTable, part: CellPart) -> str:
        if isinstance(part, InlineDice):
            return part.expression
        if isinstance(part, TableRoll) and (target := self.calls.targets.get((table, part))):
            return f"{self.names[target]}()"
        return _spelled("again") if isinstance(part, FreshRoll) and table in self.calls.again else ""
