"""A message and the ways to put several together. `str`, or a place in an f-string, words it."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Literal, Self

from rulesdsl.messages.catalogue import language, speaking, translations
from rulesdsl.messages.numbers import figure
from rulesdsl.messages.quoting import RuleLanguage, requoted, writing
from rulesdsl.words import nearest


class _Number:
    """In a template, it takes the language's decimal mark, and with `{count:,}` its mark for thousands."""

    __slots__ = ("number",)

    def __init__(self, number: float) -> None:
        self.number = number

    def __format__(self, spec: str) -> str:
        return figure(format(self.number, spec))


def _filled(template: str, values: Mapping[str, object]) -> str:
    if language() != "en":
        values = {name: _Number(each) if isinstance(each, int | float) else each for name, each in values.items()}
    return requoted(template, values)


class Message:
    __slots__ = ("quotes", "template", "values")

    def __init__(self, template: str, /, **values: "str | float | Message") -> None:
        self.template = template
        self.values = values
        self.quotes: RuleLanguage | None = None

    def quoting(self, language: RuleLanguage) -> Self:
        """With the rule text of its template, and of those of the messages in it, in this language."""
        other = copy(self)
        other.quotes = language
        return other

    def given(self, /, **values: "str | float | Message") -> Self:
        """With more values, for a template that is declared apart from where they are known."""
        other = copy(self)
        other.values = self.values | values
        return other

    def translated(self) -> str:
        """The template in the current language."""
        return self.template and translations(language()).gettext(self.template)

    def __str__(self) -> str:
        if self.quotes:
            with writing(self.quotes):
                return _filled(self.translated(), self.values)
        return _filled(self.translated(), self.values)

    def __format__(self, spec: str) -> str:
        """In a template, `{cause:lower}` and `{thing:upper}` set the case of the first letter."""
        text = str(self)
        if spec in ("lower", "upper"):
            return (text[:1].lower() if spec == "lower" else text[:1].upper()) + text[1:]
        return format(text, spec)

    def __add__(self, other: "Message") -> "Message":
        """One sentence after the other."""
        return _Sentences("{first} {second}", first=self, second=other) if self and other else self or other

    def __bool__(self) -> bool:
        return bool(self.template)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash((self.template, frozenset(self.values.items())))

    def __repr__(self) -> str:
        return f"Message({english(self)!r})"


class Plural(Message):
    """`Plural("{count} die", "{count} dice", 3)`. Each language has its own rule for which form a count takes."""

    __slots__ = ("count", "many")

    def __init__(self, one: str, many: str, count: int, /, **values: str | float | Message) -> None:
        super().__init__(one, count=count, **values)
        self.many = many
        self.count = count

    def translated(self) -> str:
        return translations(language()).ngettext(self.template, self.many, self.count)


class _Verbatim(Message):
    """A template without words of its own."""

    __slots__ = ()

    def translated(self) -> str:
        return self.template


class _RuleText(Message):
    __slots__ = ()

    def translated(self) -> str:
        return f"`{self.template}`"

    def __str__(self) -> str:
        return super().__str__()[1:-1]


class _Sentences(_Verbatim):
    __slots__ = ()

    def given(self, /, **values: str | float | Message) -> Self:
        """Each sentence takes the values that it lacks."""
        filled = {}
        for place, part in self.values.items():
            assert isinstance(part, Message)
            filled[place] = part.given(**(values if isinstance(part, _Sentences) else values | part.values))
        return super().given(**filled)


NOTHING: Message = _Verbatim("")


def verbatim(text: str) -> Message:
    """A user's own text, or rule text, where a message is due."""
    return _Verbatim("{text}", text=text) if text else NOTHING


def code(template: str, /, **values: str | float | Message) -> Message:
    """Rule text of our own, in English, as a message's value. It is rewritten as the text between backticks is."""
    return _RuleText(template, **values)


def say(template: str, /, **values: str | float | Message) -> str:
    """A message worded at once, for the code that shows it."""
    return _filled(translations(language()).gettext(template), values)


def captioned(name: str | Message, value: str | Message = "") -> str:
    """`name: value`. Some languages set a space before the colon."""
    return say("{name}: {value}", name=name, value=value) if value else say("{name}:", name=name)


def english(message: Message) -> str:
    with speaking("en"):
        return str(message)


def separated(parts: Iterable[str | Message], mark: str = ", ", around: str = "{}") -> Message:
    """`a, b, c`, or `(a, b, c)` with `around="({})"`."""
    places = {f"item{place}": part for place, part in enumerate(parts)}
    return _Verbatim(around.format(mark.join(f"{{{place}}}" for place in places)), **places)


def listing(items: Iterable[str | Message], last: Literal["and", "or"] = "and", most: int = 20) -> Message:
    """`a`, `b` and `c`, cut short past `most` items. Names and `code` are put between backticks."""
    parts = [_Verbatim("`{text}`", text=item) if isinstance(item, str | _RuleText) else item for item in items]
    if len(parts) > most + 1:
        parts[most:] = [Message("{count} more", count=len(parts) - most)]
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    pair = Message("{others} and {last}") if last == "and" else Message("{others} or {last}")
    return pair.given(others=separated(parts[:-1]), last=parts[-1])


def suggest(name: str, known: Iterable[str], some: Message, none: Message = NOTHING) -> Message:
    """A hint for an unknown name: the nearest known one, or else `some` with all of them as its `{names}`."""
    names = list(known)
    if close := nearest(name, names):
        return Message("Did you mean `{name}`?", name=close)
    return some.given(names=listing(names)) if names else none
