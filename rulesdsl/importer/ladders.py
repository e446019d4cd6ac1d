"""Reads a table's first answers as outcomes: a name, often in bold, and a description."""

import re
from typing import NamedTuple

from rulesdsl.importer.faces import ends_of
from rulesdsl.importer.names import OPENING_WORDS, NameGiver, name_from
from rulesdsl.importer.tables import DieTable, SourceCell, TableEntry
from rulesdsl.messages import Message, code
from rulesdsl.messages.quoting import ENGLISH, written_language
from rulesdsl.words import fold

_MOST_WORDS = 5


class DraftOutcome(NamedTuple):
    name: str
    description: str


class DraftLadder(NamedTuple):
    outcomes: list[DraftOutcome]
    """Best first."""
    answers: dict[TableEntry, str]


def ladder_of(table: DieTable) -> DraftLadder | None:
    """None, with a remark, if these are no outcomes."""
    entries = [entry for entry in _best_first(table) if entry.faces or entry.cells[0].text]
    read = [_outcome(entry.cells[0]) for entry in entries]
    if len({fold(title) for title, _ in read}) < 2 or not all(title for title, _ in read) or table.weighted:
        cause = Message("Not every answer names an outcome, in bold or before a colon, so this is no ladder.")
        table.remark(cause)
        return None
    names, answers = NameGiver(OPENING_WORDS if written_language() is ENGLISH else ()), {}
    outcomes: dict[str, DraftOutcome] = {}
    for entry, (title, description) in zip(entries, read, strict=True):
        key = fold(title)
        if key not in outcomes:
            outcomes[key] = DraftOutcome(names.give([title], str(code("outcome")), lower=False), description)
        elif description not in ("", outcomes[key].description):
            cause = Message("`{outcome}` keeps its first description, and not this one: {text}", text=description)
            table.remark(cause.given(outcome=outcomes[key].name), entry.line)
        if not all(isinstance(part, str) for part in entry.cells[0].content.parts):
            table.remark(
                Message("A description rolls nothing, so this stays text: {text}", text=description), entry.line
            )
        answers[entry] = outcomes[key].name
    return DraftLadder(list(outcomes.values()), answers)


def _best_first(table: DieTable) -> list[TableEntry]:
    """The highest roll is best. A row whose roll is in words keeps its place among its neighbours."""

    def height(entry: TableEntry) -> int:
        return max(ends_of([entry.faces or ()]))

    rolled = [entry for entry in table.entries if entry.faces]
    entries = table.entries[::-1] if height(rolled[0]) < height(rolled[-1]) else table.entries
    ranked = iter(sorted((entry for entry in entries if entry.faces), key=height, reverse=True))
    return [next(ranked) if entry.faces else entry for entry in entries]


def _outcome(cell: SourceCell) -> tuple[str, str]:
    """Its title, or nothing, and its description."""
    text, bold = cell.text, cell.content.bold
    title, _, rest = text.partition(":")
    if bold and bold in text:
        before, title, rest = text.partition(bold)
        if name_from(before):
            # Bold words further on are only stressed, if a colon comes first.
            title, _, rest = text.partition(":") if ":" in before else (bold, "", text)
    is_title = name_from(title) and (title == bold or len(re.findall(r"\w+", title)) <= _MOST_WORDS)
    return title.strip(" :\xa0\u202f") if is_title else "", re.sub(r"^[\s:.,–—]*(?:-\s+)?", "", rest)
