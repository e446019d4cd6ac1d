"""`rulesdsl fmt` formats rule files in place."""

from collections.abc import Sequence
from functools import partial

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.languages import asked_language
from rulesdsl.cli.rule_files import for_each_file, rewrite_file
from rulesdsl.loader import family_of_text, merge_as_checked
from rulesdsl.messages import Message, Plural, say
from rulesdsl.syntax.formatting.layout import format_file


@declare.command(
    Message("""Lay rule files out in the one way, keeping their comments and what they say.

    A PATH is a rule file or a folder. In a note, only the rules blocks are touched.""")
    + Message("With --lang, their keywords are translated into that language."),
    examples=Message("""
    rulesdsl fmt my_game.rules
    rulesdsl fmt . --check"""),
)
@declare.argument("paths", nargs=-1, required=True, metavar="PATH...", type=declare.FILE)
@declare.option("--check", is_flag=True, help=Message("Change nothing, and exit 1 if a file would change."))
def fmt_command(paths: Sequence[str], check: bool) -> int:
    pen = terminal.pen()
    changed: list[bool] = []

    def lay_out(path: str) -> None:
        changed.append(rewrite_file(path, partial(_laid_out, path), save=not check))
        if changed[-1]:
            terminal.write(pen(say("Would lay out {file}", file=path) if check else say("Laid out {file}", file=path)))

    all_done = for_each_file(paths, lay_out)
    if same := changed.count(False):
        terminal.write(str(Plural("{count} file is already laid out.", "{count:,} files are already laid out.", same)))
    return 2 if not all_done else int(check and any(changed))


def _laid_out(path: str, text: str) -> str:
    """Its parents are read for the names that it inherits, and need not be there."""
    family = family_of_text(text, path)
    if asked := asked_language():
        from rulesdsl.forks.translation import translated
        from rulesdsl.language.french import rule_language

        return format_file(*translated(family, text, rule_language(asked), merge_as_checked))
    return format_file(family.file, text)
