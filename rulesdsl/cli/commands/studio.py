"""`rulesdsl studio` serves the studio to a browser, and `rulesdsl lsp` the language server to an editor."""

import sys

import click

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.languages import asked_language
from rulesdsl.messages import Message, say
from rulesdsl.words import printable


@declare.command(
    Message("""Edit rules in a browser, with odds and lint that follow each change.

    PATH is a folder, a rule file or a bundled ruleset, and the current folder if left out. The page is served to
    this computer alone, needs no network, and reads and writes only the rule files and party files of PATH.
    With a party file, as PATH or after --party, it opens on the table, where that party is played."""),
    examples=Message("""
    rulesdsl studio
    rulesdsl studio my_game.rules
    rulesdsl studio table.toml
    rulesdsl studio campaign/ --port 8000 --no-browser"""),
)
@declare.rules("path", required=False)
@declare.party(help=Message("Open the table on this party file, which is started if there is none."))
@declare.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=Message("Listen on this port; 0 takes any free one.")
)
@declare.option("--no-browser", is_flag=True, help=Message("Print the address without opening it."))
def studio_command(path: str | None, party: str | None, port: int | None, no_browser: bool) -> None:
    from rulesdsl.studio.disk import workspace_at, workspace_of_party
    from rulesdsl.studio.server import serve

    if path and party is None and path.lower().endswith(".toml"):
        path, party = None, path
    workspace = workspace_at(path) if party is None else workspace_of_party(path, party)

    def announce(address: str) -> None:
        terminal.write(say("The studio is at {address}", address=address))
        terminal.warn(say("It saves in {folder}. Press Ctrl-C to stop it.", folder=printable(str(workspace.root))))

    serve(workspace, port, not no_browser, announce, asked_language())
    terminal.warn(say("The studio has stopped."))


@declare.command(
    Message("""Give an editor findings, completion, hover, definitions, an outline and formatting.

    This is the language server. An editor starts it, and talks to it over standard input and output."""),
    examples=Message("rulesdsl lsp"),
)
@declare.option(
    "--stdio", is_flag=True, expose_value=False, help=Message("Talk over standard input and output, as by default.")
)
@click.option("--clientProcessId", hidden=True, expose_value=False)  # VS Code's client library may add it.
def lsp_command() -> None:
    from rulesdsl.lsp.protocol.server import serve

    if sys.stdin.isatty():
        notice = say("This command is for an editor to start, and is now waiting for one. Press Ctrl-C to stop it.")
        terminal.warn(notice)
    sys.exit(serve(asked_language()))
