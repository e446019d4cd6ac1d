"""Books of small rulesets, as plain sentences."""

from rulesdsl.book.contents import reference
from rulesdsl.loader import family_of_text
from rulesdsl.render.documents.blocks import Bullets, Grid, Heading, Prose, flattened

HOSTILE = (
    "<script>alert(1)</script> <b>x</b> &amp; [a](b) ![c](d) [[wiki]] ![[embed]] a|b $x$ #tag %%hide%% ==mark== "
    "**b** _i_ `c` ~~s~~ \\ https://example.com www.example.com a@example.com [^1] ]]> <!-- ^id"
)


def book(text, language="en", kind=reference, **options):
    return kind(family_of_text(text, "game.rules"), language, **options)


def flat(text):
    return "".join(" — " * (run.style == "aside") + run.text for run in text)


def lines(document):
    """A heading, a paragraph, an item or a row a line."""
    found = []
    for block in (each for each in flattened(document.blocks) if not isinstance(each, Prose)):
        if isinstance(block, Heading):
            found.append(f"{'#' * block.level} {block.text}")
        elif isinstance(block, Grid):
            found += [" | ".join(map(flat, row)) for row in (block.header, *block.rows)]
        else:
            found += map(flat, block.items if isinstance(block, Bullets) else [block.text])
    return found


def chapter(document, title):
    rest = lines(document)
    rest = rest[rest.index(f"## {title}") + 1 :]
    return rest[: next((at for at, line in enumerate(rest) if line.startswith("## ")), len(rest))]
