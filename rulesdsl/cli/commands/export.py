"""`rulesdsl export` writes a ruleset's tables for notes, spreadsheets and Foundry."""

import os
from pathlib import Path

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.output_file import already_exists, check_output, write_output
from rulesdsl.errors import RulesError
from rulesdsl.exporter.export import export_tables
from rulesdsl.exporter.formats import FORMATS
from rulesdsl.loader import compile_family, read_family
from rulesdsl.messages import Message
from rulesdsl.render.text import safe
from rulesdsl.saving import writing


@declare.command(
    Message("""Write the tables that are plain enough for a note, a spreadsheet or Foundry, and say which aren't.

    RULES is a rule file or a bundled ruleset. A RULE picks its tables, and those that they roll on."""),
    examples=Message("""
    rulesdsl export tables.rules --to markdown
    rulesdsl export tables.rules treasure --to csv -o treasure.csv
    rulesdsl export tables.rules --to foundry -o foundry/"""),
)
@declare.rules("rules")
@declare.argument("rule", required=False)
@declare.option("--to", type=declare.one_of(tuple(FORMATS)), required=True, help=Message("The format."))
@declare.option(
    "-o",
    "--output",
    type=declare.FILE,
    metavar="FILE",
    help=Message("Write to this new file. For Foundry, a folder takes a file for each table."),
)
def export_command(rules: str, rule: str | None, to: str, output: str | None) -> None:
    family, form = read_family(rules), FORMATS[to]
    tables, remarks = export_tables(compile_family(family), to, rule)
    if remarks:
        terminal.warn("\n".join(safe(str(each)) for each in remarks))
    if not tables:
        hint = Message("A plain table rolls its own dice, or has weights that are numbers, and reads no input.")
        raise RulesError.of("usage", Message("`{rules}` has no table that can be written.", rules=rules), hint)
    if output in (None, "-"):
        terminal.write(form.write(tables), end="")
        return
    files = {str(output): tables}
    is_folder = to == "foundry" and (str(output).endswith(("/", os.sep)) or os.path.isdir(str(output)))  # noqa: PTH112
    if is_folder:
        files = {str(Path(str(output), table.name + form.suffix)): [table] for table in tables}
    for file in files:
        check_output(file, "tables" + form.suffix, [family])
        # It may well be the note or the sheet that the tables came from, with more in it.
        if os.path.lexists(file):
            raise already_exists(file)
    if is_folder:
        with writing(str(output)):
            Path(str(output)).mkdir(parents=True, exist_ok=True)
    for file, some in files.items():
        # Without the mark, Excel takes the file for Windows-1252.
        write_output(file, "\ufeff" * (to == "csv") + form.write(some))
