"""`rulesdsl import` drafts a rule file from tables as people keep them."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.languages import asked_language
from rulesdsl.cli.output_file import create, new_rule_path
from rulesdsl.cli.rule_files import files_under, matching_paths
from rulesdsl.errors import RulesError
from rulesdsl.files import DISK
from rulesdsl.importer.draft import import_tables, remark_text
from rulesdsl.importer.sources import SUFFIXES, suffix_of
from rulesdsl.importer.tables import SOURCE_BYTES
from rulesdsl.language.french import rule_language
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.loader import read_content
from rulesdsl.messages import Message, Plural, suggest
from rulesdsl.render.text import safe


@declare.command(
    Message("""Draft a rule file from your tables, with a rule for each. What was guessed or not understood is listed.

    A FILE is a Markdown note, a CSV or TSV file, an .xlsx workbook, a Foundry RollTable or a Datasworn package. A
    folder stands for all those in it."""),
    examples=Message("""
    rulesdsl import encounters.md
    rulesdsl import loot.xlsx names.csv -o tables.rules
    rulesdsl import rulebook.md --only results --ladder"""),
)
@declare.argument("files", nargs=-1, required=True, metavar="FILE...", type=declare.FILE)
@declare.option("-o", "--output", type=declare.FILE, metavar="OUT", help=Message("Write the draft to this new file."))
@declare.option("--ladder", is_flag=True, help=Message("Read the answers as outcomes, the highest roll being best."))
@declare.option(
    "--only",
    multiple=True,
    metavar="NAME",
    help=Message("Take this table, and those that it rolls on. A * stands for anything. Repeat it for others."),
)
def import_command(files: Sequence[str], output: str | None, ladder: bool, only: Sequence[str]) -> None:
    path = None if output in (None, "-") else new_rule_path(str(output))
    limits = evolve(DEFAULT_LIMITS, file_bytes=SOURCE_BYTES)
    found = {DISK.real(file): file for given in files for file in _files(given)}
    sources = {file: read_content(DISK, real, file, limits) for real, file in found.items()}
    draft = import_tables(sources, ladder=ladder, only=only, language=rule_language(asked_language() or "en"))
    if path:
        create(path, draft.text)
    else:
        terminal.write(draft.text, end="")
    if draft.remarks:
        terminal.warn("\n".join(map(remark_text, draft.remarks)))
    if path:
        wrote = Plural("Wrote {count} rule to {file}.", "Wrote {count:,} rules to {file}.", len(draft.rules))
        terminal.warn(str(wrote.given(file=safe(str(path)))))


def _files(given: str) -> list[str]:
    kind = DISK.kind(given) if given else None
    if kind == "file":
        return [given]
    if kind == "device":
        cause = Message("`{path}` is a pipe or a device, not a file.", path=given)
        raise RulesError.of("file", cause, Message("Save the tables in a file."))
    matches = [given] if kind else matching_paths(given)
    paths = (it for each in matches for it in (files_under(each, SUFFIXES) if Path(each).is_dir() else [Path(each)]))
    # Excel keeps a lock, `~$loot.xlsx`, beside a workbook that is open, and Windows a `Thumbs.db` among pictures.
    if found := [str(it) for it in paths if it.is_file() and not it.name.startswith(("~$", "Thumbs.db"))]:
        return list(dict.fromkeys(found))
    if kind:
        cause = Message("The folder `{path}` holds no note, spreadsheet or JSON file.", path=given)
        raise RulesError.of("file", cause, Message("Name the files that hold your tables."))
    beside = [each.name for each in DISK.listing(Path(given).parent) if suffix_of(each.name) in SUFFIXES]
    hint = suggest(Path(given).name, beside, Message("Check the path."), Message("Check the path."))
    raise RulesError.of("file", Message("There is no file `{path}`.", path=given), hint)
