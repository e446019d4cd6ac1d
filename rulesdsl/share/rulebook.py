"""A ruleset's rulebook, as the markup and the style of a shadow tree. There its headings' ids can't meet the page's."""

import re
from typing import NamedTuple

from rulesdsl.book.contents import rulebook
from rulesdsl.forks import Family
from rulesdsl.messages import language
from rulesdsl.render.documents.page import page_text


class ShownBook(NamedTuple):
    title: str
    style: str
    markup: str


def shown_book(family: Family) -> ShownBook:
    """Raises RulesError if the rules don't compile."""
    document = rulebook(family, language())
    parts = re.search("<style>(.*?)</style>.*?<body>(.*)</body>", page_text(document), re.DOTALL)
    assert parts
    style = re.sub(r"(:root|\bhtml)(?= \{)", ":host", parts[1]).replace("body {", "article {")
    markup = re.sub(r'<a href="([^#"][^"]*)"[^>]*>(.*?)</a>', _as_text, parts[2], flags=re.DOTALL)
    return ShownBook(document.title, style, f'<div lang="{document.language}">{markup}</div>')


def _as_text(link: re.Match[str]) -> str:
    """The page leads to no other address. One on the web is shown, and one in the author's vault is of no use."""
    address, label = link[1].removeprefix("mailto:"), link[2]
    return f"{label} ({address})" if ":" in link[1] and address != label else label
