"""The language of the rule text that is being written: in a message's backticks, or by the printer.

It is that of a rule file, and has nothing to do with the language that is spoken.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar


class RuleLanguage:
    """The keywords of a rule file. These are the English ones, by which the code knows all the others."""

    code = "en"
    colon = ":"

    def word(self, english: str, following: str = "") -> str:
        """A keyword, a phrase or a function, then the rule text that follows it."""
        return f"{english} {following}" if following else english

    def path(self, name: str) -> str:
        """A name with dots, such as `action.result.luck`. Nothing of the user's is named `result`."""
        return ".".join(self.word(part) if part == "result" else part for part in name.split("."))

    def change(self, verb: str, amount: str) -> str:
        """What a line does, where that is a verb and an amount."""
        return self.word(verb, amount)

    def english(self, key: str) -> str:
        """The English for a folded word, if it is one of this language. Any word may be English."""
        return key

    def rewritten(self, template: str) -> str:
        """English rule text from a template, with its `{values}` left alone."""
        return template

    def __reduce__(self) -> str:
        """Each is the only one of its class, and stays so through a pickle."""
        return "ENGLISH"


class BuiltinWord(str):
    """An English keyword or function as a message's value, which is no text of the user's and may be rewritten."""

    __slots__ = ()


_ALWAYS_BUILTIN = ("keyword", "verb", "operator")
ENGLISH = RuleLanguage()
_WRITTEN = ContextVar("written", default=ENGLISH)
written_language = _WRITTEN.get
_NO_RULE_TEXT = ("--", "rulesdsl", ".", "#", "{command}")
"""How commands, their options, file endings and comments start."""


@contextmanager
def writing(language: RuleLanguage) -> Iterator[None]:
    token = _WRITTEN.set(language)
    try:
        yield
    finally:
        _WRITTEN.reset(token)


def requoted(template: str, values: Mapping[str, object]) -> str:
    """The filled template, with what it has of ours between backticks in the language that is being written."""
    if (language := _WRITTEN.get()) is not ENGLISH:
        parts = template.split("`")
        parts[1::2] = (each if each.startswith(_NO_RULE_TEXT) else language.rewritten(each) for each in parts[1::2])
        template = "`".join(parts)
        quoted = " ".join(parts[1::2])
        values = {
            name: _respelled(name, it, language) if f"{{{name}}}" in quoted else it for name, it in values.items()
        }
    return template.format_map(values)


def _respelled(name: str, value: object, language: RuleLanguage) -> object:
    if isinstance(value, str) and (isinstance(value, BuiltinWord) or name in _ALWAYS_BUILTIN):
        return language.word(value)
    if isinstance(value, str) and name in ("name", "value"):
        return language.path(value)
    return value
