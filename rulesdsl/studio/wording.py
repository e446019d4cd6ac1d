"""Finds the templates in the studio's scripts and pages, and gives a page their translations to carry."""

import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from rulesdsl.messages.catalogue import CATALOGUES, translations

STATIC = Path(__file__).parent / "static"
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_LITERAL = rf"{_STRING}(?:\s*\+\s*{_STRING})*"
_CALL = re.compile(rf"\b(?:say\(\s*({_LITERAL})|plural\(\s*({_LITERAL})\s*,\s*({_LITERAL}))")
_LABELS = ("alt", "aria-label", "placeholder", "title")
"""The attributes that `messages.js` words."""


class FoundTemplate(NamedTuple):
    line: int
    forms: tuple[str, ...]
    """One, or the singular and the plural."""


def script_templates(script: str) -> Iterator[FoundTemplate]:
    """Of each `say` and `plural`, which take literals between double quotes, joined by `+` if they are long."""
    for call in _CALL.finditer(script):
        forms = ("".join(map(json.loads, re.findall(_STRING, literal))) for literal in call.groups() if literal)
        yield FoundTemplate(script.count("\n", 0, call.start()) + 1, tuple(forms))


class _PageReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[FoundTemplate] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if name in _LABELS and value:
                self.handle_data(value)

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem and any(map(str.isalpha, data)):
            self.found.append(FoundTemplate(self.getpos()[0], (" ".join(data.split()),)))


def page_templates(page: str) -> list[FoundTemplate]:
    """Every text and label of a page is one, with no mark."""
    reader = _PageReader()
    reader.feed(page)
    return reader.found


def _translated(code: str, forms: tuple[str, ...]) -> str | list[str]:
    catalogue = translations(code)
    if len(forms) == 1:
        return catalogue.gettext(forms[0])
    counts = {catalogue.plural(count): count for count in range(200)}  # type: ignore[attr-defined]
    return [catalogue.ngettext(forms[0], forms[1], count) for _, count in sorted(counts.items())]


def with_translations(page: str, language: str | None = None) -> str:
    """The page, carrying all that `messages.js` needs. `language` is spoken in place of the browser's."""
    scripts = (path for path in sorted(STATIC.rglob("*.js")) if path.parent.name != "vendor")
    found = [each for path in scripts for each in script_templates(path.read_text(encoding="utf-8"))]
    found += [each for path in sorted(STATIC.rglob("*.html")) for each in page_templates(path.read_text("utf-8"))]
    catalogues = {code: {"\0".join(forms): _translated(code, forms) for _, forms in found} for code in CATALOGUES}
    data = json.dumps({"language": language, "catalogues": {"en": {}, **catalogues}}, ensure_ascii=False)
    data = data.replace("<", "\\u003c")
    return page.replace("</head>", f'<script id="translations" type="application/json">{data}</script></head>', 1)
