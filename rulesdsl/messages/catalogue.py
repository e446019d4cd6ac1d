"""The language in which messages are worded, and its gettext catalogue: `locales/LANGUAGE.po`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from rulesdsl.built import Built


class NumberStyle(NamedTuple):
    decimal: str
    thousands: str
    percent: str


# French has a full no-break space, since Windows' code pages and console fonts lack the narrow one.
LANGUAGES = {
    "en": NumberStyle(".", ",", "%"),
    "fr": NumberStyle(",", "\u00a0", "\u00a0%"),
}
_LANGUAGE = ContextVar("language", default="en")


def language() -> str:
    return _LANGUAGE.get()


def language_of(locale: object) -> str:
    """`fr` for `fr`, `fr-CA` or `fr_FR.UTF-8`, and English for all that has no catalogue."""
    code = re.split("[^a-z]", str(locale).strip().lower(), maxsplit=1)[0]
    return code if code in LANGUAGES else "en"


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Words explanations and errors in this language, such as `fr` or `fr-CA`, in this thread or task alone."""
    token = _LANGUAGE.set(language_of(language))
    try:
        yield
    finally:
        _LANGUAGE.reset(token)


def _compiled(po: bytes) -> bytes:
    from babel.messages import mofile, pofile

    mo = BytesIO()
    mofile.write_mo(mo, pofile.read_po(BytesIO(po)))
    return mo.getvalue()


_LOCALES = Path(__file__).parent / "locales"
CATALOGUES = {code: Built(_LOCALES / f"{code}.po", ".mo", _compiled) for code in LANGUAGES if code != "en"}


@cache
def translations(code: str) -> NullTranslations:
    return NullTranslations() if code == "en" else GNUTranslations(BytesIO(CATALOGUES[code].read()))
