"""`rulesdsl book` writes a ruleset as a rulebook."""

from pathlib import Path

from rulesdsl.book.contents import rulebook
from rulesdsl.cli import declare, terminal
from rulesdsl.cli.output_file import check_output, write_output
from rulesdsl.loader import read_family
from rulesdsl.messages import Message, language
from rulesdsl.render.documents.markdown import markdown_text
from rulesdsl.render.documents.page import page_text


@declare.command(
    Message("""Write the rules as a rulebook for players, with odds: Markdown for Obsidian, or one HTML file to print.

    RULES is a rule file or a bundled ruleset. The book of a fork is complete, and opens with what it changes."""),
    examples=Message("""
    rulesdsl book my_game.rules
    rulesdsl book my_game.rules -o rulebook.html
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
def book_command(rules: str, format_: str | None, output: str | None) -> None:
    family = read_family(rules)
    output = None if output == "-" else output
    if output is not None:
        check_output(output, "rulebook.html" if format_ == "html" else "rulebook.md", [family])
    as_page = format_ == "html" if format_ else Path(output or "").suffix.lower() in (".html", ".htm")
    text = (page_text if as_page else markdown_text)(rulebook(family, language()))
    if output is None:
        terminal.write(text.removesuffix("\n"))
    else:
        write_output(output, text)
