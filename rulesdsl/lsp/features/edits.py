"""Takes a document, and gives the edits that format it, or its quick fixes."""

import re
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.lsp.documents import OpenDocument, analyse
from rulesdsl.syntax.formatting.layout import format_file

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Replacement(NamedTuple):
    start: int
    end: int
    """Offsets in the text."""
    text: str


def layout_edits(document: OpenDocument) -> list[Replacement]:
    """Nothing on a syntax error. The lines at either end that are right already are left out, so the cursor stays."""
    if len(document.text) > DEFAULT_LIMITS.file_bytes:
        return []
    try:
        formatted = format_file(analyse(document).family.file, document.text)
    except RulesError:
        return []
    if formatted == document.text:
        return []
    old, new = _LINE.findall(document.text), _LINE.findall(formatted)
    head = sum(takewhile(bool, map(eq, old, new)))
    tail = sum(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:]))))
    start, end = (len("".join(old[:count])) for count in (head, len(old) - tail))
    return [Replacement(start, end, "".join(new[head : len(new) - tail]))]


def fixable(document: OpenDocument, first: int, last: int) -> list[Diagnostic]:
    """The errors on these lines that have a replacement."""
    analysis = analyse(document)
    errors = analysis.compiled if isinstance(analysis.compiled, tuple) else ()
    return [
        each
        for each in errors
        if each.replacement is not None and each.span and each.span.source is analysis.family.source
        if each.span.line <= last and first <= each.span.end_line
    ]
