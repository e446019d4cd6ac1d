"""What a document is made of. Its text is plain: whoever writes the document out escapes it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

Style = Literal["", "name", "strong", "quoted", "aside", "link"]
"""`quoted` and `aside` are an author's own words; an aside stands apart from what it follows."""


class Run(NamedTuple):
    text: str
    style: Style = ""
    target: str = ""
    """For a link, the anchor of a heading."""


Text = tuple[Run, ...]


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str = ""
    is_written: bool = False
    """The note has this heading already, so it only gives links their target."""


class Paragraph(NamedTuple):
    text: Text
    role: Literal["", "lead", "step", "small", "contents"] = ""


class Bullets(NamedTuple):
    items: tuple[Text, ...]


class Grid(NamedTuple):
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    figures: int | None = None
    """The first of the columns that hold figures."""
    shares: Mapping[tuple[int, int], float] = {}
    """By row and column, the chances that a page may shade."""


class Inset(NamedTuple):
    """What stands in a note in the place of a `rules` block."""

    opening: str
    """What comes before the block on its first line: indentation, a list's bullet, the `> ` of a callout."""
    margin: str
    """And on the others."""
    blocks: "tuple[Block, ...]"


class Prose(NamedTuple):
    """A note as its author wrote it, a line or an inset at a time. Unlike all other text here, it is Markdown."""

    lines: tuple[str | Inset, ...]
    name: str
    """The note's, by which wikilinks know it."""
    path: Path | None = None


Block = Heading | Paragraph | Bullets | Grid | Prose


class Document(NamedTuple):
    title: str
    language: str
    blocks: tuple[Block, ...]
    layout: Literal["book", "note", "aid"] = "book"
    """A `note` opens with a title of its own. An `aid` is set small, to fit one page."""


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """With those that are set in a note after it."""
    for block in blocks:
        yield block
        for line in block.lines if isinstance(block, Prose) else ():
            yield from line.blocks if isinstance(line, Inset) else ()


def texts_of(block: Block) -> Iterator[Text]:
    """Its paragraph, its items or its cells."""
    if isinstance(block, Grid):
        yield from (cell for row in (block.header, *block.rows) for cell in row)
    elif isinstance(block, Paragraph | Bullets):
        yield from [block.text] if isinstance(block, Paragraph) else block.items


def merged(text: Text) -> list[Run]:
    """With neighbours of one style joined, so that no markup can form across the seam between them."""
    groups = groupby((run for run in text if run.text), lambda run: (run.style, run.target))
    return [Run("".join([run.text for run in runs]), style, target) for (style, target), runs in groups]
