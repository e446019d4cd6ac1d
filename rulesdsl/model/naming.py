"""Takes anything that has a name and a description, and gives the name that players see and the rest of the text.

The model keeps both as they are written, which is what JSON, CSV and printed commands give.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar

from rulesdsl.model.nodes import Line
from rulesdsl.model.rules import Value
from rulesdsl.model.types import Options, Type
from rulesdsl.words import fold, spoken

# An emoji may come before the name, and a colon, a full stop or a dash after it, or just inside the marks.
_OPENING = re.compile(
    r"\s*(?P<emblem>[^\w\s\x00-\xff\u2010-\u2027]{1,8}\s*)?\*{2,3}(?P<name>[^*]+)\*{2,3}\s*(?:[:.,;–—]|-\s)?(?P<rest>.*)",
    re.DOTALL,
)


class Described(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...


T = TypeVar("T", bound=Described)


class Caption(NamedTuple):
    name: str
    """Empty if the description opens with none."""
    rest: str


def caption(description: str) -> Caption:
    """`**Critical!** It goes well.` is `Critical!` and `It goes well.`"""
    match = _OPENING.fullmatch(description)
    if not match or not (name := match["name"].strip().removesuffix(":").rstrip()):
        return Caption("", description)
    return Caption(name, f"{match['emblem'] or ''}{match['rest'].strip()}".strip())


def about(thing: Described | Line) -> str:
    """The description, less the name that it opens with."""
    return caption(thing.description).rest


def shown_name(thing: Described | Line, joint: str = ".") -> str:
    """The name in bold, or else the declared one as it is spoken. `joint` stands for the dots of `who.base.body`."""
    own = caption(thing.description).name
    if not isinstance(thing, Value):
        return own or spoken(thing.label if isinstance(thing, Line) else thing.name)
    parts = spoken(thing.name).split(".")
    if thing.index:
        parts[-1] = shown_name(thing.index)
    if own:
        parts[-2 if thing.index else -1] = own
    return joint.join(parts)


def shown_option(name: str, type_: Type | None) -> str:
    """The option of that declared name. Without its type, the name as it is spoken."""
    options = type_.options if isinstance(type_, Options) else ()
    return next((shown_name(each) for each in options if each.name == name), spoken(name))


def shown_as(typed: str, things: Iterable[T]) -> T | None:
    """The one thing whose shown name someone typed, whatever its case, spaces and apostrophes."""
    key = _key(typed)
    found = [each for each in things if _key(shown_name(each)) == key]
    return found[0] if len(found) == 1 else None


def _key(name: str) -> str:
    return fold("".join(name.replace("’", "'").replace("_", " ").split()))
