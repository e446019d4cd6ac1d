"""From sources to the draft of a rule file, with a list of all that was guessed or not understood."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from rulesdsl.errors import RulesError
from rulesdsl.importer.calls import TableCalls
from rulesdsl.importer.ladders import DraftLadder, ladder_of
from rulesdsl.importer.names import FUNCTION_WORDS, NameGiver, is_vague, name_from
from rulesdsl.importer.sources import read_source
from rulesdsl.importer.tables import PASTED, DieTable, ImportRemark
from rulesdsl.importer.writing import RuleWriter
from rulesdsl.language.french import FUNCTION_KEYS
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import NOTHING, Message, code, listing, suggest
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage, writing, written_language
from rulesdsl.syntax.formatting.layout import format_text
from rulesdsl.words import fold, printable

_ROLLS_AGAIN = re.compile(
    r"(?i)\bre-?roll|\broll(?:\s\w+){0,4}?\s(?:again|twice|thrice|times|on (?:\w+ ){1,5}tables?)\b"
    r"|\brelance[rz]?\b|\b(?:lance|tire)[rz]? (?:\w+ fois|à nouveau|sur la table)"
)
_DITTOS = ("^", "^^", '"', "〃", "idem", "Idem")
_GARBLED = re.compile("[a-z][Ž‚]|\ufffd")
"""What Excel's CSV for Macintosh and for MS-DOS make of `é`."""


class RulesDraft(NamedTuple):
    text: str
    """A rule file that compiles."""
    rules: tuple[str, ...]
    remarks: tuple[ImportRemark, ...]
    """The text has each in a comment too."""


def import_tables(
    sources: Mapping[str, bytes | str],
    *,
    ladder: bool = False,
    only: Sequence[str] = (),
    taken: Sequence[str] = (),
    language: RuleLanguage = ENGLISH,
) -> RulesDraft:
    """Drafts a rule for each table of the sources, which are contents by file name. Raises RulesError if there is none.

    Pasted text takes a name without a dot, and its format is told from what it holds. `only` picks tables by their
    rules' names, in which `*` stands for anything; those that they roll on come too. No rule, ladder or value gets one
    of the names that are `taken`, so that the draft can join a file that has them.
    """
    with writing(language):
        return _drafted(sources, ladder, only, taken)


def _drafted(sources: Mapping[str, bytes | str], ladder: bool, only: Sequence[str], taken: Sequence[str]) -> RulesDraft:
    tables, loose = _read(sources)
    functions = FUNCTION_WORDS if written_language() is ENGLISH else FUNCTION_KEYS
    giver = NameGiver([*functions, *taken])
    names = {table: giver.give(_titles(table), "table") for table in tables}
    size = 0

    def charge(more: int) -> None:
        nonlocal size
        if (size := size + more) > DEFAULT_LIMITS.file_bytes:
            raise _too_large(list(names.values()))

    calls = TableCalls(tables, charge)
    picked = _picked(names, only)
    charge(sum(map(_least_size, picked)))
    size = 0
    for table in picked:
        calls.follow(table)
    tables = [table for table in tables if table in calls.depths]
    outcome = str(code("outcome"))
    ladders: dict[DieTable, tuple[str, DraftLadder]] = {}
    for table in tables:
        if ladder and (found := ladder_of(table)):
            ladders[table] = giver.give([f"{names[table][:30]} {outcome}"], outcome), found
        _remark_on_rows(table, ladders[table][1] if table in ladders else None)
    declared = Counter(fold(it) for name, each in ladders.values() for it in (name, *(o.name for o in each.outcomes)))
    declared.update(set(map(fold, taken)))
    writer = RuleWriter(names, calls, ladders, declared)
    loose = [] if only else loose
    blocks = ["\n".join(f"# {remark_text(each)}" for each in loose), *("\n".join(writer.lines(it)) for it in tables)]
    text = "\n\n".join(filter(None, blocks)) + "\n"
    size = 0
    charge(len(text.encode()))
    # Lining the columns up may take more room than there is.
    laid_out = format_text(text, "draft.rules")
    text = laid_out if len(laid_out.encode()) <= DEFAULT_LIMITS.file_bytes - 100 else text
    remarks = [*loose, *(each._replace(rule=names[table]) for table in tables for each in table.remarks)]
    remarks = [each._replace(message=each.message.quoting(written_language())) for each in remarks]
    return RulesDraft(text, tuple(names[table] for table in tables), tuple(remarks))


def remark_text(remark: ImportRemark) -> str:
    """`marsh.md:12: bird: No row takes …`, on one line."""
    place = f"{remark.file}:{remark.line}" if remark.line else remark.file
    return printable(": ".join(filter(None, [place * (remark.file != PASTED), remark.rule, str(remark.message)])))


def _read(sources: Mapping[str, bytes | str]) -> tuple[list[DieTable], list[ImportRemark]]:
    tables, loose = [], []
    for file, data in sources.items():
        found = read_source(file, data)
        for each in found:
            if isinstance(each, ImportRemark):
                loose.append(each)
            elif each.rows:
                tables.append(each)
            else:
                title = next(filter(None, _titles(each)), file)
                cause = Message("No row of `{table}` can be rolled, so it is left out.", table=title)
                loose.append(ImportRemark(file, each.line, cause))
        if not found and len(sources) > 1:
            loose.append(ImportRemark(file, None, Message("This file holds no table.")))
    if not tables:
        cause = Message("There is no table in {files}.", files=listing(map(printable, sources), "or", most=3))
        why = loose[0].message if loose and len(sources) == 1 else NOTHING
        hint = Message(
            "A table is rows between bars or a numbered list in a note, a spreadsheet, a Foundry RollTable or a "
            "Datasworn oracle."
        )
        raise RulesError.of("file", cause + why, hint)
    return tables, loose


def _titles(table: DieTable) -> list[str]:
    stem = PurePosixPath(table.file.replace("\\", "/")).stem
    # A header such as "Result" says less than the file's name.
    return [title for title in table.titles if not is_vague(title)] or [stem]


def _picked(names: Mapping[DieTable, str], only: Sequence[str]) -> list[DieTable]:
    picked = set()
    for wanted in only:
        pattern = "*".join(map(name_from, fold(wanted.replace("_", "\u02cd")).split("*"))).replace("\u02cd", "_")
        if not (found := [table for table, name in names.items() if fnmatchcase(fold(name), pattern)]):
            hint = suggest(wanted, names.values(), Message("The tables are: {names}."))
            raise RulesError.of("usage", Message("There is no table `{name}`.", name=printable(wanted)), hint)
        picked.update(found)
    return [table for table in names if table in picked or not only]


def _least_size(table: DieTable) -> int:
    """Told without reading any markup. Tags and links may hide most of a cell."""
    cells = (cell.raw for entry in table.entries for cell in entry.cells)
    return 10 * len(table.entries) + sum(len(raw) // 2 for raw in cells if "<" not in raw and "]" not in raw)


def _too_large(names: Sequence[str]) -> RulesError:
    cause = Message("The draft would be larger than the limit of 1 MiB for a rule file.")
    hint = Message('Take fewer tables, with `--only {name}` or `--only "{start}*"`. The tables are: {names}.')
    hint = hint.given(name=names[0], start=names[0][:1], names=listing(names))
    return RulesError.of("limit", cause, hint if len(names) > 1 else Message("Split the table into smaller ones."))


def _remark_on_rows(table: DieTable, ladder: DraftLadder | None) -> None:
    for entry in table.entries:
        answer = entry.cells[0]
        if not entry.faces:
            row = " | ".join(filter(None, [entry.roll, *(cell.text for cell in entry.cells)]))
            cause = Message("This row has no roll that can be read, so it is left out: {row}", row=row)
            if ladder and entry in ladder.answers and entry.roll:
                cause = Message("Left to write: the line that gives `{outcome}` on `{roll}`. The row was: {row}")
                cause = cause.given(outcome=ladder.answers[entry], roll=entry.roll, row=row)
            table.remark(cause, entry.line)
        elif _GARBLED.search(answer.text):
            table.remark(Message("Its accents seem garbled. Save the file as UTF-8, and import it again."))
        elif mark := next((cell.text for cell in entry.cells if cell.text in _DITTOS), ""):
            table.remark(Message("`{mark}` may stand for the cell above it, and stays text.", mark=mark), entry.line)
        elif not answer.text:
            table.remark(Message("A row has an empty answer."), entry.line)
        elif not any(not isinstance(part, str) for part in answer.content.parts) and (
            found := _ROLLS_AGAIN.search(" ".join(cell.text for cell in entry.cells))
        ):
            cause = Message("The words `{words}` stay text, and roll nothing.", words=found[0])
            table.remark(
                cause + Message("For a roll, write `{{again()}}`, or a call such as `{{name()}}`."), entry.line
            )
    # The same thing said of several rows is said once, at the first.
    table.remarks = list({each.message: each for each in reversed(table.remarks)}.values())[::-1]
