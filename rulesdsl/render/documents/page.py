"""A Document as one HTML file that needs nothing else, runs no script, and prints well."""

import re
from html import escape
from math import inf
from pathlib import Path
from typing import NamedTuple

from rulesdsl.render.documents.blocks import (
    Block,
    Bullets,
    Document,
    Grid,
    Heading,
    Paragraph,
    Prose,
    Run,
    Text,
    flattened,
    merged,
    texts_of,
)
from rulesdsl.render.documents.prose import NotePages, Pictures
from rulesdsl.render.text import safe

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TAGS = {"name": "<em>{}</em>", "strong": "<strong>{}</strong>", "aside": '<span class="aside">{}</span>'}
_SHORT_TABLE = 16
"""A table of up to so many rows is never split between two pages."""
_UNBROKEN = 48
"""How many letters of a row may stand in columns that never wrap, so that these hug their text."""
_LINE = 52
"""About so many letters fit across a column of an aid."""
_DENSITIES = {"roomy": 105, "close": 145, "tight": inf}
"""The most lines that each of the style sheet's sizes holds on a page."""


class _Page(NamedTuple):
    language: str
    anchors: frozenset[str]
    notes: NotePages


def page_text(document: Document, pictures: Pictures | None = None) -> str:
    """Without `pictures`, a note's images are only named."""
    title = escape(safe(document.title))
    head = [
        "<!DOCTYPE html>",
        f'<html lang="{escape(document.language)}">',
        "<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title>",
        f"<style>\n{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>",
        "</head>",
    ]
    everything = list(flattened(document.blocks))
    anchors = frozenset(each.anchor for each in everything if isinstance(each, Heading))
    notes = NotePages([each for each in everything if isinstance(each, Prose)], pictures)
    page = _Page(document.language, anchors, notes)
    body = [f"<h1>{title}</h1>"] * (document.layout != "note") + [_block(block, page) for block in document.blocks]
    opening = f'<body class="aid {_density(document)}">' if document.layout == "aid" else "<body>"
    return "\n".join([*head, opening, *body, "</body>", "</html>", ""])


def _density(aid: Document) -> str:
    """The largest type in which it is likely to fit one page."""
    lines = 0.0
    for block in aid.blocks:
        if isinstance(block, Grid):
            texts = [tuple(run for cell in row for run in (*cell, Run(" " * 8))) for row in (block.header, *block.rows)]
        else:
            texts = list(texts_of(block))
        lines += 1.5 * isinstance(block, Heading) + 0.5
        lines += sum(1.3 + sum(len(run.text) for run in text) // _LINE for text in texts)
    return next(name for name, most in _DENSITIES.items() if lines <= most)


def _block(block: Block, page: _Page) -> str:
    if isinstance(block, Prose):
        return page.notes.html(block, lambda inset: "\n".join([_block(each, page) for each in inset.blocks]))
    if isinstance(block, Heading):
        anchor = f' id="{escape(block.anchor)}"' if block.anchor else ""
        if block.is_written:
            return f"<span{anchor}></span>"
        return f"<h{block.level}{anchor}>{escape(safe(block.text))}</h{block.level}>"
    if isinstance(block, Paragraph):
        role = f' class="{block.role}"' if block.role else ""
        return f"<p{role}>{_inline(block.text, page)}</p>"
    if isinstance(block, Bullets):
        return "\n".join(["<ul>", *(f"<li>{_inline(item, page)}</li>" for item in block.items), "</ul>"])
    return _table(block, page)


def _table(grid: Grid, page: _Page) -> str:
    classes, room = [], _UNBROKEN
    for place, title in enumerate(grid.header):
        longest = max(sum(len(run.text) for run in cell) for cell in (title, *(row[place] for row in grid.rows)))
        if grid.figures is not None and place >= grid.figures:
            classes.append(' class="figure"')
        elif grid.figures is None and longest <= room and place < len(grid.header) - 1:
            classes.append(' class="short"')
            room -= longest
        else:
            classes.append("")

    def cell(row: int, place: int, text: Text) -> str:
        share = grid.shares.get((row, place))
        shade = f' style="background: rgb(var(--tint) / {share * 0.45:.2f})"' if share else ""
        return f"<td{classes[place]}{shade}>{_inline(text, page)}</td>"

    header = "".join(f"<th{classes[at]}>{_inline(text, page)}</th>" for at, text in enumerate(grid.header))
    rows = [f"<tr>{''.join(cell(at, *each) for each in enumerate(row))}</tr>" for at, row in enumerate(grid.rows)]
    kind = ' class="figures"' * (grid.figures is not None)
    start = f'<div class="table{" whole" * (len(rows) <= _SHORT_TABLE)}"><table{kind}>'
    return "\n".join([start, f"<thead><tr>{header}</tr></thead>", "<tbody>", *rows, "</tbody></table></div>"])


def _inline(text: Text, page: _Page) -> str:
    parts: list[str] = []
    for run in merged(text):
        words = safe(run.text)
        words = escape(_in_french_type(words) if page.language == "fr" and run.style in ("quoted", "aside") else words)
        if run.style == "link" and run.target in page.anchors:
            parts.append(f'<a href="#{escape(run.target)}">{words}</a>')
        elif run.style == "aside":
            parts.append(" " + _TAGS["aside"].format(words) if parts else words)
        else:
            parts.append(_TAGS.get(run.style, "{}").format(words))
    return "".join(parts)


def _in_french_type(text: str) -> str:
    """As typed on a keyboard, a line could start with `?`, and its apostrophes would not match the book's."""
    return re.sub(r" (?=[:;!?»])|(?<=«) ", "\u00a0", re.sub(r"(?<=\w)'(?=\w)", "’", text))
