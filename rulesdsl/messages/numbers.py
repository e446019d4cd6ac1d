"""Takes a number as English writes it, and gives it as the current language does."""

from functools import cache

from rulesdsl.messages.catalogue import LANGUAGES, language


@cache
def _marks(code: str) -> dict[int, str]:
    return str.maketrans(dict(zip(".,%", LANGUAGES[code], strict=True)))


def figure(text: str) -> str:
    """`1,234.5%` is `1 234,5 %` in French. It is for people: JSON, CSV and commands to paste never go through it."""
    return text.translate(_marks(language()))
