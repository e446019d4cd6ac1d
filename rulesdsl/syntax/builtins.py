"""Takes statements, and gives them with each name that stands for a built-in word marked, and spelled in English.

A function, `rounds`, `blank`, `it` and `any` are names to the parser, and a ruleset's own names win over most. After
this, a French file and its English translation have equal trees.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from attrs import evolve, fields, has

from rulesdsl.errors import Source, Span
from rulesdsl.language.french import FRENCH, FUNCTION_KEYS
from rulesdsl.language.functions import EACH, FACES, FUNCTIONS
from rulesdsl.language.keywords import EXAMPLE_CALLS
from rulesdsl.language.statements import VALUES
from rulesdsl.messages import BuiltinWord
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.tree import Braces, Call, Cards, Expr, Given, Name, Operation, Statement

T = TypeVar("T")
CALLABLE = {*FUNCTIONS, *EXAMPLE_CALLS, FACES.name}
_NO_EXPRESSIONS = {"name", "owner", "block", "before", "after", "origin", "type", "path", "cells", "continued"}
"""The fields of nodes in which a name can only be the user's."""


class OwnNames(NamedTuple):
    """The keys of a ruleset's own names."""

    rules: frozenset[str] = frozenset()
    shared: frozenset[str] = frozenset()
    """Options and settings."""
    values: Mapping[str, frozenset[str]] = {}
    """Those of each rule and sheet."""
    later_rules: Mapping[Source, frozenset[str]] = {}
    plain_braces: frozenset[Span] = frozenset()
    """What these hold is text, in which no word is the language's."""

    @classmethod
    def of(cls, statements: Iterable[Statement], later_rules: Mapping[Source, frozenset[str]]) -> "OwnNames":
        rules, shared, values = set(), set(), dict[str, frozenset[str]]()
        for each in statements:
            shared |= {it.key for it in (each, *each.body) if it.keyword in ("option", "setting")}
            if each.keyword in ("rule", "sheet"):
                own = (it.key for it in each.body if it.keyword in VALUES)
                values[each.key] = values.get(each.key, frozenset()).union(own)
            if each.keyword == "rule":
                rules.add(each.key)
        return cls(frozenset(rules), frozenset(shared), values, later_rules)


def function_named(key: str, language: RuleLanguage) -> str:
    """The English name of the function that a file of this language calls so, or nothing."""
    if language is not ENGLISH and key in FUNCTION_KEYS:
        return FUNCTION_KEYS[key]
    return key if key in CALLABLE and language.english(key) == key else ""


def declared_names(statements: Iterable[Statement]) -> Iterator[Name]:
    for each in statements:
        yield from (name for name in (each.name, *(column.name for column in each.columns)) if name)
        yield from declared_names(each.body)


def with_builtins(statement: Statement, known: OwnNames) -> Statement:
    if statement.keyword == "extends":
        return statement
    owner = statement.key
    if statement.keyword == "example":
        rolled = next((each.key for each in statement.body if each.keyword == "roll"), "")
        owner = rolled or next((key for key in known.values if key in known.rules), "")
    return _Marker(known, known.shared | known.values.get(owner, frozenset())).marked(statement)


def expression_with_builtins(expr: Expr, known: OwnNames) -> Expr:
    return _Marker(known, known.shared).marked(expr)


class _Marker(NamedTuple):
    known: OwnNames
    names: frozenset[str]
    words: tuple[str, ...] = ("rounds", "blank")
    """Those that can stand here."""

    def marked(self, node: T) -> T:
        """The node itself if nothing in it changes."""
        found: Any = node
        if isinstance(node, Name):
            found = self._name(node)
        elif isinstance(node, Call):
            found = self._call(node)
        elif isinstance(node, Braces) and node.span in self.known.plain_braces:
            found = Braces(None, node.span, node.span.text)
        elif type(node) is tuple:
            each = tuple(map(self.marked, found))
            found = node if all(new is old for new, old in zip(each, found, strict=True)) else each
        elif has(type(node)):
            inner = self._replace(words=(*self.words, "any")) if isinstance(node, Given) else self
            found = self._whole(inner._parts(node))
        result: T = found
        return result

    def _parts(self, node: Any) -> Any:
        per_option = isinstance(node, Cards) or (isinstance(node, Statement) and node.keyword != "line")
        skipped = _NO_EXPRESSIONS | {"per"} if per_option else _NO_EXPRESSIONS
        held = ((it.name, getattr(node, it.name)) for it in fields(type(node)) if it.name not in skipped)
        changed = {name: new for name, old in held if old and (new := self.marked(old)) is not old}
        return evolve(node, **changed) if changed else node

    def _whole(self, node: Any) -> Any:
        if isinstance(node, Statement) and "until" not in self.names:
            for part in ("before", "after", *["name"] * (node.keyword == "name")):
                if (name := getattr(node, part)) and name.key == "until":
                    ending: Any = {part: Name(BuiltinWord("until"), name.span, is_builtin=True)}
                    return evolve(node, **ending)
        return node

    def _name(self, name: Name) -> Name:
        word = name.span.source.language.english(name.key)
        if word not in self.words:
            return name
        # Where the French word is a name of the ruleset's, the English one serves in either language.
        is_free = self.names.isdisjoint({name.key, word, FRENCH.word(word)} - {"it"})
        return Name(BuiltinWord(word), name.span, is_builtin=True) if is_free else name

    def _call(self, call: Call) -> Call:
        name, arguments = call.name, call.arguments
        function = function_named(name.key, name.span.source.language)
        if name.key in self.known.rules and all(label for label, _ in arguments):
            could_be_function = not arguments or (function == "pairs" and len(arguments) == 1)
            if not (could_be_function and name.key in self.known.later_rules.get(name.span.source, ())):
                function = ""
            elif arguments and (label := arguments[0][0]):
                # Written out beside the fork's rule of that name, `pairs(a = b)` would call it.
                arguments = ((None, Operation("=", (label, arguments[0][1]), label.span.to(arguments[0][1].span))),)
        later = self._replace(words=(*self.words, "it")) if function == EACH.name else self
        marked = tuple((label, (later if at else self).marked(value)) for at, (label, value) in enumerate(arguments))
        return Call(Name(BuiltinWord(function), name.span, is_builtin=True) if function else name, marked, call.span)
