"""Turns headings and headers into names that are legal, and unlike one another."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from rulesdsl.errors import Source
from rulesdsl.importer.dice import DICE
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import EXAMPLE_CALLS, KEYWORDS
from rulesdsl.language.statements import STATEMENTS
from rulesdsl.messages.quoting import written_language
from rulesdsl.syntax.tokens import Scanner
from rulesdsl.words import fold

_LONGEST = 40
FUNCTION_WORDS = frozenset({*FUNCTIONS, *EXAMPLE_CALLS})
"""A rule named so would hide the function."""
OPENING_WORDS = frozenset({*STATEMENTS, *KEYWORDS})
"""An option named so might be read as a statement."""


def name_from(title: str) -> str:
    """Its words, with `_` between them. The dice that a heading mentions are no part of a name."""
    title = re.sub(rf"(?i)(?:\b(?:roll|lance[rz]|dice ?:) )?{DICE.pattern}", " ", title[:300])
    letters = (each if each.isalnum() or unicodedata.category(each) in ("Mn", "Mc") else " " for each in title)
    words = re.sub("[\ufe00-\ufe0f]", "", "".join(letters)).split()
    while len("_".join(words)) > _LONGEST and len(words) > 1:
        words.pop()
    return unicodedata.normalize("NFC", "_".join(words)[:_LONGEST])


def is_vague(title: str) -> bool:
    return fold(name_from(title)) in ("", "result", "results", "resultat")


def _is_legal(name: str) -> bool:
    scanner = Scanner(1, Source("", (), written_language()))
    scanner.feed(name, 1)
    return [token.kind for token in scanner.tokens] == ["NAME"]


class NameGiver:
    def __init__(self, barred: Iterable[str] = ()) -> None:
        self._barred = set(map(fold, barred))
        self._given: set[str] = set()
        self._numbers: dict[str, count[int]] = {}

    def give(self, titles: Iterable[str], plain: str, lower: bool = True) -> str:
        """From the first title that is free, or else the first with a number. `plain` is a name of last resort."""
        names = [name for title in titles if (name := name_from(title.lower() if lower else title))]
        names = [self._mended(name, plain) for name in names] or [self._mended(plain, plain)]
        name = next((name for name in names if fold(name) not in self._given), names[0])
        while fold(name) in self._given or fold(name) in self._barred:
            name = f"{names[0]}_{next(self._numbers.setdefault(fold(names[0]), count(2)))}"
        self._given.add(fold(name))
        return name

    def _mended(self, name: str, plain: str) -> str:
        spellings = (name, f"{name}_{plain}", f"{plain}_{name}")
        return next((each for each in spellings if _is_legal(each) and fold(each) not in self._barred), plain)
