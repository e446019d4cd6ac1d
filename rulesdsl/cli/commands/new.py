"""`rulesdsl new` and `rulesdsl fork` each start a rule file, and never overwrite anything."""

from pathlib import Path

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.invocation import open_game
from rulesdsl.cli.output_file import as_saved, create, new_rule_path
from rulesdsl.errors import RulesError
from rulesdsl.forks import Family
from rulesdsl.forks.new_files import new_fork, new_game
from rulesdsl.loader import SUFFIXES, compile_family, family_of_text, is_bundled, merge_as_checked, path_from
from rulesdsl.messages import Message, say
from rulesdsl.render.shell import path_word, shell_command
from rulesdsl.render.text import columns
from rulesdsl.syntax.formatting.printer import quoted


@declare.command(
    Message("""Write a small rule file to start from. A FILE that ends in .md is a note, for Obsidian and the like.

    Nothing is ever overwritten."""),
    examples=Message("""
    rulesdsl new my_game.rules
    rulesdsl new "My game.md"
    """),
)
@declare.argument("file", type=declare.FILE)
def new_command(file: str) -> None:
    path = new_rule_path(file)
    create(path, new_game(path.stem))
    _announce(path, (["roll"], say("rolls it")), (["odds"], say("gives its odds")), (["lint"], say("finds its holes")))


@declare.command(
    Message("""Start a house rule: a FILE that extends RULES, and lists in comments all that can be changed.

    RULES is a rule file or a bundled ruleset. Nothing is ever overwritten."""),
    examples=Message("""
    rulesdsl fork my_game.rules house.rules
    rulesdsl fork my_game.rules "vault/House rules.md"
    """),
)
@declare.rules("rules")
@declare.argument("file", type=declare.FILE)
def fork_command(rules: str, file: str) -> None:
    parent, _ = open_game(rules)
    path = new_rule_path(file)
    text = new_fork(parent, path.stem, _parent_name(parent, path), merge_as_checked)
    # Compiled before it is saved: one more fork may pass the depth limit, and some paths can't be quoted.
    compile_family(family_of_text(as_saved(path, text), str(path)))
    create(path, text)
    _announce(
        path, (["diff", path_word(rules)], say("shows what your changes do")), (["lint"], say("finds their holes"))
    )


def _parent_name(parent: Family, child: Path) -> str:
    """What follows `extends`: a bundled name, or the path from the new file's real folder."""
    assert parent.path is not None
    if is_bundled(parent):
        return parent.argument
    if parent.path.suffix.lower() not in SUFFIXES:
        cause = Message("`{file}` can't be extended: a parent is a `.rules` or a `.md` file.")
        raise RulesError.of("file", cause.given(file=parent.argument), Message("Rename it first."))
    return quoted(path_from(child.parent, parent.path))


def _announce(path: Path, *steps: tuple[list[str], str]) -> None:
    """Says that the file is there, and which commands to try on it."""
    pen, name = terminal.pen(), path_word(str(path))
    rows = [
        [pen.cell("  " + shell_command(["rulesdsl", *words, name]), "cyan"), pen.cell(why, "dim")]
        for words, why in steps
    ]
    terminal.write(say("Wrote {file}. Open it in any text editor, and try:", file=pen(str(path), "bold")))
    terminal.write("\n".join(columns(rows, widest=70)))
