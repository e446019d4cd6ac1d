"""The table of commands, and the one place where whatever goes wrong becomes a message and an exit code."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

import click

from rulesdsl import __version__
from rulesdsl.cli.declare import Command, CommandOption, section
from rulesdsl.cli.languages import take_language, usual_language
from rulesdsl.cli.terminal import prepare, report, warn
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message, say, speaking, suggest
from rulesdsl.saving import recording_saves
from rulesdsl.words import fold

COMMANDS = {
    "roll": Message("Roll a rule or some dice, and explain the result."),
    "odds": Message("Give the exact odds of a rule or some dice."),
    "balance": Message("Tell what each input is worth, or which reach a target."),
    "party": Message("Show or change the sheets in a party file."),
    "order": Message("Roll the turn order of a party."),
    "list": Message("List the bundled rulesets, or the rules of one."),
    "new": Message("Write a small rule file to start from."),
    "import": Message("Draft a rule file from tables in notes or spreadsheets."),
    "export": Message("Write a ruleset's tables as Markdown, CSV or for Foundry."),
    "lint": Message("Find what is wrong before play."),
    "explain": Message("Teach one of lint's findings."),
    "test": Message("Run the examples in rule files."),
    "fmt": Message("Lay rule files out in the one way."),
    "fork": Message("Start a house rule from another ruleset."),
    "pin": Message("Record what a fork hides, so that lint sees its parents change."),
    "show": Message("Print a ruleset with its forks applied."),
    "diff": Message("Show what a change does to a game."),
    "book": Message("Write the rules as a rulebook for players."),
    "studio": Message("Edit rules in a browser, with live odds."),
    "share": Message("Write a game as one HTML file that anyone can open and play."),
    "lsp": Message("Serve findings and completion to a text editor."),
}
"""Each command's line in the help. Its module is imported only when it runs."""
_MODULE_OF = {"fork": "new", "explain": "lint", "show": "list", "lsp": "studio", "order": "party"}


class CommandGroup(Command, click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (name := fold(cmd_name)) not in COMMANDS:
            return None
        module = import_module(f"rulesdsl.cli.commands.{_MODULE_OF.get(name, name)}")
        command: click.Command = getattr(module, f"{name}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"] or not (args or ctx.resilient_parsing):
            args = [*args[1:], "--help"]
        return click.Group.parse_args(self, ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if fold(args[0]) not in COMMANDS and not ctx.resilient_parsing:
            hint = suggest(args[0], COMMANDS, Message("The commands are: {names}."))
            raise RulesError.of("usage", Message("There is no command `{name}`.", name=args[0]), hint)
        return super().resolve_command(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with section(formatter, say("Commands")):
            formatter.write_dl([(name, str(line)) for name, line in COMMANDS.items()])
        super().format_epilog(ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        names = [CompletionItem(name, help=str(line)) for name, line in COMMANDS.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def main(self, args: Sequence[str] | None = None, prog_name: str | None = None, **extra: Any) -> NoReturn:  # type: ignore[override]
        prepare()
        asked, args = take_language(sys.argv[1:] if args is None else args)
        with speaking(asked or usual_language()):
            self._run(args, prog_name, {**extra, "obj": asked, "standalone_mode": False})

    def _run(self, args: list[str], prog_name: str | None, settings: dict[str, Any]) -> NoReturn:
        with recording_saves() as saves:
            try:
                sys.exit(super().main(args, prog_name, **settings) or 0)
            except (click.Abort, KeyboardInterrupt):
                warn(say("Stopped."))
                code = 130  # as a shell reports Ctrl-C
            except Exception as error:
                from rulesdsl.cli.refusals import as_refusal

                refusal = as_refusal(error)
                report(refusal.diagnostics)
                code = 1 if refusal.code == "refused" else 2
        for sentence in saves:
            warn(str(sentence))
        sys.exit(code)


@click.group(
    "rulesdsl",
    cls=CommandGroup,
    context_settings={"max_content_width": 100},
    help=Message("""Write a tabletop game's rules in one file: rolls that explain themselves, exact odds, and a lint
    that finds the holes."""),
    examples=Message("""
    rulesdsl roll 4d6kh3
    rulesdsl odds "2d6 + 1 >= 9"
    rulesdsl list
    rulesdsl new my_game.rules
    rulesdsl odds --help"""),
)
@click.version_option(
    __version__, "--version", "-V", message="rulesdsl %(version)s", cls=CommandOption, help=Message("Show the version.")
)
def main() -> None:
    pass
