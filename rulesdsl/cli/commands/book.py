"""`rulesdsl book` writes a ruleset as a rulebook."""

from pathlib import Path

from rulesdsl.book.contents import aid, reference, rulebook
from rulesdsl.book.pictures import Album
from rulesdsl.cli import declare, terminal
from rulesdsl.cli.output_file import check_output, write_output
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.loader import read_family
from rulesdsl.messages import Message, language, say
from rulesdsl.render.documents.markdown import markdown_text
from rulesdsl.render.documents.page import page_text

_NOT_TEXT = (".pdf", ".doc", ".docx", ".odt", ".epub")


@declare.command(
    Message("""Write the rules as a rulebook for players, with odds: Markdown for Obsidian, or one HTML file to print.

    RULES is a rule file or a bundled ruleset. The book of a fork is complete, and opens with what it changes.
    A note keeps its prose, with each `rules` block set in its place."""),
    examples=Message("""
    rulesdsl book my_game.rules
    rulesdsl book my_game.rules -o rulebook.html
    rulesdsl book my_game.rules --brief -o aid.html
    rulesdsl book house.rules --lang fr -o livret.md"""),
)
@declare.rules("rules")
@declare.option(
    "--format",
    "format_",
    type=declare.one_of(("markdown", "html")),
    help=Message("By default html if FILE ends in .html, and otherwise markdown."),
)
@declare.option("-o", "--output", type=declare.FILE, metavar="FILE", help=Message("Write the book to this file."))
@declare.option("--brief", is_flag=True, help=Message("A one-page aid to print: just what it takes to resolve a roll."))
@declare.option("--full", is_flag=True, help=Message("For designers: every rule, range and formula, in words."))
def book_command(rules: str, format_: str | None, output: str | None, brief: bool, full: bool) -> None:
    if brief and full:
        cause = Message("`--brief` and `--full` ask for two different books.")
        raise RulesError.of("usage", cause, Message("Give one of them, or neither for the players' book."))
    family = read_family(rules)
    output = None if output == "-" else output
    if output is not None:
        check_output(output, say("rulebook.html") if format_ == "html" else say("rulebook.md"), [family])
    as_page = format_ == "html" if format_ else Path(output or "").suffix.lower() in (".html", ".htm")
    document = (aid if brief else reference if full else rulebook)(family, language())
    text = page_text(document, Album().address) if as_page else markdown_text(document)
    if output is None:
        terminal.write(text.removesuffix("\n"))
    else:
        write_output(output, text)
        if (suffix := Path(output).suffix.lower()) in _NOT_TEXT:
            cause = Message("`{path}` holds text, and is no real `{suffix}` file.", path=output, suffix=suffix)
            fix = Message("Write the book to a name that ends in `.html`, then print that from a browser.")
            terminal.report([Diagnostic("usage", cause, fix=fix, severity="warning")])
