"""A Document as Markdown that Obsidian renders, in which users' text can only ever be text."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from rulesdsl.render.documents.blocks import (
    Block,
    Bullets,
    Document,
    Heading,
    Inset,
    Paragraph,
    Prose,
    Run,
    Text,
    flattened,
    merged,
)
from rulesdsl.render.formats import markdown_escaped, markdown_table
from rulesdsl.render.text import safe

# What would become a link without any brackets, a block's id, or an inline field.
_BARE = re.compile(r"(?i)(:(?=[/:])|(?<=www)\.|@|\^)")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=-|\+(?:\s|$)|=))")


def markdown_text(document: Document) -> str:
    headings = {each.anchor: each.text for each in flattened(document.blocks) if isinstance(each, Heading)}
    title = [] if document.layout == "note" else [Heading(1, document.title)]
    return _blocks([*title, *document.blocks], headings) + "\n"


def _blocks(blocks: Iterable[Block], headings: Mapping[str, str]) -> str:
    return "\n\n".join(filter(None, [_block(block, headings) for block in blocks]))


def _prose(prose: Prose, headings: Mapping[str, str]) -> str:
    lines: list[str] = []
    gap: str | None = None
    for line in prose.lines:
        if isinstance(line, Inset):
            first, *rest = _blocks(line.blocks, headings).split("\n")
            gap = line.margin.rstrip()
            if first:
                lines += [gap] * bool(lines and lines[-1].strip("> "))
                lines += [line.opening + first, *((line.margin + each).rstrip() for each in rest)]
            elif line.opening.strip("> \t"):
                lines.append(line.opening.rstrip())
            continue
        # One blank line follows an inset: with none, the next line would join its last table or paragraph.
        if gap is not None and lines and bool(line.strip("> \t")) == bool(lines[-1].strip("> ")):
            if line.strip("> \t"):
                lines.append(gap)
            elif line.strip() == lines[-1].strip():
                continue
        lines.append("\t".join(map(safe, line.split("\t"))))
        gap = None
    return "\n".join(lines).strip("\n")


def _block(block: Block, headings: Mapping[str, str]) -> str:
    def line(text: Text) -> str:
        return _OPENS_A_BLOCK.sub(r"\1\\", _inline(text, headings))

    if isinstance(block, Prose):
        return _prose(block, headings)
    if isinstance(block, Heading):
        return "" if block.is_written else f"{'#' * block.level} {note_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return line(block.text)
    if isinstance(block, Bullets):
        return "\n".join([f"- {line(item)}" for item in block.items])
    rows = [[_inline(cell, headings) for cell in row] for row in (block.header, *block.rows)]
    return markdown_table(rows, () if block.figures is None else range(block.figures, len(block.header)), escaped=True)


def _inline(text: Text, headings: Mapping[str, str]) -> str:
    parts: list[str] = []
    for run in merged(tuple([Run(run.text) if run.style == "quoted" else run for run in text])):
        words = note_escaped(run.text)
        if run.style == "link":
            words = f"[{words}](#{quote(headings[run.target])})" if run.target in headings else words
        elif run.style == "aside":
            words = (" " if parts[-1].endswith(".") else " — ") + words if parts else words
        elif run.style:
            mark = "*" if run.style == "name" else "**"
            words = mark + words + mark
        parts.append(words)
    return "".join(parts).strip()


def note_escaped(text: str) -> str:
    # Both signs of `%%` and `==` are escaped, so that the pair is nowhere left whole.
    text = re.sub(r"(?<=\\([%=]))\1", r"\\\1", markdown_escaped(text))
    return _BARE.sub(r"\\\1", text)
