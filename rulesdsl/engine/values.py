"""Values as slots hold them, to values as users see them, and back."""

from collections.abc import Mapping
from typing import Any

from rulesdsl.language.keywords import KEYWORDS
from rulesdsl.messages import Message, separated, verbatim
from rulesdsl.model import Characters, Options, Plain, Type
from rulesdsl.model.naming import shown_name
from rulesdsl.words import fold

Shown = Plain | list[int | str] | list[str]
"""A plain value, the faces of dice, or the names in a list."""

NOBODY = "#"
"""Starts the identity of a character who comes from no party file."""


def plain(held: Any, type_: Type) -> Any:
    if type_ == "number":
        return int(held)
    if isinstance(type_, Options):
        return type_.at(held).name
    if type_ == "flag":
        return bool(held)
    if isinstance(type_, Characters):
        return [each.removeprefix(NOBODY) for each in held] if type_.listed else held.removeprefix(NOBODY)
    return held if type_ == "text" else [die.shown(face) for face, die in held]


def written(value: Shown | None) -> str:
    """As on the command line."""
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def quoted_value(value: Shown | None) -> Message:
    """As `written`, for a message: a flag is in the language that is spoken, which can be typed too."""
    if isinstance(value, bool):
        return Message("true") if value else Message("false")
    return verbatim(written(value))


def quoted_name(name: str) -> Message:
    """Of a value, or of its dice. The result goes by its keyword, which can be typed in either language."""
    return Message("result") if name == "result" else verbatim(name)


def quoted_inputs(inputs: Mapping[str, Shown]) -> Message:
    """`skill=2 helped=true`"""
    return separated((separated([name, quoted_value(value)], "=") for name, value in inputs.items()), " ")


def as_typed(value: Shown) -> Plain:
    """With a list as one text."""
    return written(value) if isinstance(value, list) else value


def said(held: Any, type_: Type) -> str:
    """As in a sentence."""
    value = plain(held, type_)
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return shown_name(type_.at(held)) if isinstance(type_, Options) else written(value)


def in_english(typed: str) -> str:
    """The key of a word that is typed on the command line, in English if it is a French keyword."""
    if not (key := fold(typed.strip())).isalpha() or key in KEYWORDS:
        return key
    from rulesdsl.language.french import EITHER

    return EITHER.english(key)
