"""`rulesdsl share` writes a game, with the studio and the table, as one HTML file."""

from pathlib import Path

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.languages import asked_language
from rulesdsl.cli.output_file import check_output, write_output
from rulesdsl.errors import RulesError
from rulesdsl.loader import bundled, read_family
from rulesdsl.messages import Message, listing, say
from rulesdsl.party.state import read_rules, read_state
from rulesdsl.party.store import Store
from rulesdsl.render.text import safe
from rulesdsl.share.runtime import VERSION, read_runtime


@declare.command(
    Message(
        """Write a game as one HTML file that anyone can open, read, edit and play, with nothing installed.

    RULES is a rule file or a bundled ruleset. Left out, it is the party's, or else the first of the shelf. The file
    holds it with its parents, its rulebook, the shelf, the studio and the table. When opened, it fetches
    Pyodide {version}, the Python that it runs on, from cdn.jsdelivr.net, and reaches no other address.""",
        version=VERSION,
    ),
    examples=Message("""
    rulesdsl share my_game.rules -o my_game.html
    rulesdsl share --party table.toml -o tonight.html
    rulesdsl share my_game.rules -o offline.html --runtime node_modules/pyodide"""),
)
@declare.rules("rules", required=False)
@declare.option(
    "-o", "--output", type=declare.FILE, metavar="FILE", required=True, help=Message("Write the page to this file.")
)
@declare.option("--party", type=declare.FILE, metavar="FILE", help=Message("Include the characters of this file."))
@declare.option(
    "--runtime",
    type=declare.FILE,
    metavar="DIR",
    help=Message("Embed this copy of the npm package pyodide@{version}: the page needs no network.", version=VERSION),
)
def share_command(rules: str | None, output: str, party: str | None, runtime: str | None) -> None:
    from rulesdsl.share.game import game_files, party_following, visible_name
    from rulesdsl.share.page import shared_page

    state = None if party is None else read_state(store := Store(party), read_rules(rules, store))
    family = state.rules.family if state else read_family(next(iter(bundled())) if rules is None else rules)
    check_output(output, say("game.html"), [family], party)
    if Path(output).suffix.lower() not in (".html", ".htm"):
        cause = Message("A shared page is an HTML file, and `{file}` doesn't end in `.html`.", file=output)
        raise RulesError.of("usage", cause, Message("Give a name such as `-o game.html`, so that a browser opens it."))
    embedded = None if runtime is None else read_runtime(runtime)
    first, files = game_files(family)
    if state:
        name = visible_name(state.store.path.stem) + ".toml"
        files[name] = party_following(state.data, state.store.shown, first.path)
    write_output(output, shared_page(family, first, files, embedded, asked_language()))
    if files:
        names = listing(map(safe, files))
        terminal.warn(say("Whoever gets it can read all of {files}, comments included.", files=names))
