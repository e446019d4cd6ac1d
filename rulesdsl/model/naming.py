"""Takes anything that has a name and a description, and gives the name that players see and the rest of the text.

The model keeps both as they are written, which is what JSON, CSV and printed commands give.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol, TypeVar

from rulesdsl.messages import captioned, say
from rulesdsl.model.nodes import Line
from rulesdsl.model.rules import Rule, Ruleset, Value
from rulesdsl.model.types import Characters, Options, Type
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


@lru_cache(maxsize=1024)
def caption(description: str) -> Caption:
    """`**Critical!** It goes well.` is `Critical!` and `It goes well.`"""
    match = _OPENING.fullmatch(description)
    if not match or not (name := re.sub(r"\s*(:|(?<![.\w]\.\w)(?<!\.)\.)$", "", match["name"].strip())):
        return Caption("", description)
    return Caption(name, f"{match['emblem'] or ''}{match['rest'].strip()}".strip())


def handed_down(description: str | None) -> str | None:
    """What a rule takes of the description of the one that it is made `from`: not its name."""
    return description and (caption(description).rest or None)


def name_alone(description: str) -> str:
    """A description that gives the same name, and says no more."""
    name = caption(description).name
    return name and f"**{name}**"


def in_full(description: str) -> str:
    """The whole description without its marks, for a place that shows the declared name too."""
    return titled(*caption(description))


def titled(name: str, text: str) -> str:
    """`Miss: No luck.`, but `Critical! It goes well.`"""
    if not name or not text:
        return name or text
    return f"{name} {text}" if ends_a_sentence(name) else captioned(name, text)


def ends_a_sentence(name: str) -> bool:
    return name.endswith(("!", "?", ".", "…"))


def about(thing: Described | Line) -> str:
    """The description, less the name that it opens with."""
    return caption(thing.description).rest


def shown_name(thing: Described | Line, joint: str = ".") -> str:
    """The name in bold, or else the declared one as it is spoken. `joint` stands for the dots of `who.base.body`."""
    own = caption(thing.description).name
    if not isinstance(thing, Value):
        return own or spoken(thing.label if isinstance(thing, Line) else thing.name)
    parts = [say("result")] if thing.kind == "result" else spoken(thing.name).split(".")
    if thing.kind == "column":
        return joint.join([own or parts[0], *parts[1:]])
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
    key = typed_key(typed)
    found = [each for each in things if typed_key(shown_name(each)) == key]
    return found[0] if len(found) == 1 else None


def typed_key(name: str) -> str:
    return fold("".join(name.replace("’", "'").replace("_", " ").split())).rstrip("!?.…")


def label(thing: Described) -> str:
    """The name in bold, or else the declared one as it is typed."""
    is_renamed = caption(thing.description).name or (isinstance(thing, Value) and thing.index and _own(thing.index))
    return shown_name(thing) if is_renamed else thing.name


def _own(thing: Described | None) -> str:
    return caption(thing.description).name if thing else ""


class Names:
    """For results that hold only declared names: what players call those of one rule."""

    def __init__(self, ruleset: Ruleset | None = None, rule: Rule | None = None) -> None:
        self._ruleset = ruleset
        self._rule = rule

    @cached_property
    def _values(self) -> dict[str, Value]:
        values = self._rule.values if self._rule else ()
        return {each.name: each for each in reversed(values) if each.kind != "working"}

    @cached_property
    def _options(self) -> dict[str, str]:
        """Those that are renamed, unless two types disagree."""
        found: dict[str, str] = {}
        for type_ in self._ruleset.types.values() if self._ruleset else ():
            for each in type_.options:
                found[each.name] = _own(each) if found.get(each.name, _own(each)) == _own(each) else ""
        return {name: shown for name, shown in found.items() if shown}

    def _find(self, name: str) -> Value | None:
        """For `who.sparks`, the sheet's own value."""
        owner, _, field = name.partition(".")
        if field and self._ruleset and (who := self._values.get(owner)) and isinstance(who.type, Characters):
            return next((each for each in self._ruleset.sheets[who.type.sheet].values if each.name == field), None)
        return self._values.get(name)

    def game(self, name: str) -> str:
        return _own(self._ruleset) or spoken(name)

    def rule(self, name: str, otherwise: Callable[[str], str] = spoken) -> str:
        return _own(self._ruleset and self._ruleset.rules.get(name)) or otherwise(name)

    def effect(self, name: str) -> str:
        effects = self._rule.effects if self._rule else ()
        return _own(next((each for each in effects if each.name == name), None)) or self.rule(name, self.of)

    def field(self, target: str, otherwise: Callable[[str], str] = spoken) -> str:
        """`sparks`, of `who.sparks`."""
        field, value = target.partition(".")[2], self._find(target)
        return label(value) if value and label(value) != field else otherwise(field)

    def of(self, name: str, otherwise: Callable[[str], str] = spoken) -> str:
        """A value or a field. What is not renamed, an expression included, goes through `otherwise`."""
        owner, _, field = name.partition(".")
        if field and (who := self._values.get(owner)) and isinstance(who.type, Characters):
            return f"{self.of(owner, otherwise)}.{self.field(name, otherwise)}"
        value = self._values.get(name)
        return label(value) if value and label(value) != name else otherwise(name)

    def told(self, value: Any, name: str = "") -> Any:
        """A plain value or a list of faces, with its options renamed. `name` is that of what holds it, if known."""
        if isinstance(value, list):
            return [self.told(each) for each in value] if self._options or "blank" in value else value
        if not isinstance(value, str):
            return value
        if (holder := self._find(name)) and (holder.type == "text" or isinstance(holder.type, Options)):
            options = holder.type.options if isinstance(holder.type, Options) else ()
            return _own(next((each for each in options if each.name == value), None)) or value
        if value == "blank" and value not in self._options:
            return say("blank")
        return "+".join([self._options.get(part, part) for part in value.split("+")])


NO_NAMES = Names()
