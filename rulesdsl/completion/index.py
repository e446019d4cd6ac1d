"""Takes a family of files, however broken, and gives its symbols, with forks and `from` applied, and the language's."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from attrs import evolve

from rulesdsl.check.ruleset import value_types
from rulesdsl.errors import Span
from rulesdsl.forks import Family, merge
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import EXAMPLE_CALLS, KEYWORDS, Word
from rulesdsl.language.moves import MOVES, Declaration
from rulesdsl.language.statements import BY_WORD, STATEMENTS, VALUES, WITH_OPTIONS, Keyword, StatementKind, namespace
from rulesdsl.messages.quoting import ENGLISH, BuiltinWord, written_language
from rulesdsl.model import Characters, Type
from rulesdsl.syntax.tree import Expr, Name, Statement
from rulesdsl.words import fold

_Entry = StatementKind | Declaration | Word
# `add` is written as a sign after a label, and the word is a fork's. `forever` comes after the faces to reroll.
WORDS: dict[str, _Entry] = {
    **{word: STATEMENTS[keyword] for word, keyword in BY_WORD.items()},
    **{verb.removeprefix("reroll "): move for verb, move in MOVES.items() if verb != "add"},
    **KEYWORDS,
}
_SECOND_WORDS = {"most": "at most", "least": "at least", "highest": "keep highest", "lowest": "keep lowest"}


class Symbol(NamedTuple):
    """Something that a word can stand for."""

    kind: str
    """The keyword of its statement; or else `column`, `keyword`, `function`, `code`, `file` or `folder`."""
    name: str
    """As it is written where it was asked for, which may be with its owner: `dice.helped`."""
    statement: Statement | None = None
    owner: Statement | None = None
    usage: str = ""
    about: str = ""
    """For what has no statement: an example, and what it does in Markdown."""
    column: Name | None = None
    """For a column, whose statement is its table."""

    @property
    def span(self) -> Span | None:
        """Its name where it is declared."""
        return (self.column or self.statement.name or self.statement).span if self.statement else None


def symbols(statements: Iterable[Statement], kinds: Collection[str], owner: Statement | None = None) -> list[Symbol]:
    return [Symbol(each.keyword, each.text, each, owner) for each in statements if each.name and each.keyword in kinds]


def parts(owner: Statement | None, *kinds: str) -> list[Symbol]:
    return symbols(owner.body, kinds, owner) if owner else []


def columns(table: Statement | None, owner: Statement | None) -> list[Symbol]:
    return [Symbol("column", it.name.text, table, owner, column=it.name) for it in table.columns] if table else []


def in_full(symbol: Symbol) -> Symbol:
    """An option with its type before it."""
    owner = symbol.owner and symbol.owner.name
    return symbol._replace(name=f"{owner.text}.{symbol.name}") if owner and symbol.kind == "option" else symbol


def keywords(*words: str) -> list[Symbol]:
    return [_built_in("keyword", word, WORDS[word]) for word in words]


def functions(in_example: bool = False) -> list[Symbol]:
    entries: dict[str, _Entry] = {**FUNCTIONS, **(EXAMPLE_CALLS if in_example else {})}
    return [_built_in("function", name, entry) for name, entry in entries.items()]


def spelled(symbol: Symbol) -> Symbol:
    """A word of the language as the file writes it. Until then, words go by their English."""
    if symbol.kind not in ("keyword", "function") and not isinstance(symbol.name, BuiltinWord):
        return symbol
    language, name = written_language(), symbol.name
    if language is ENGLISH or symbol.kind != "keyword":
        return symbol._replace(name=language.word(name))
    whole = _SECOND_WORDS.get(name, name)
    # French sets the amount inside these phrases, so one is offered with them.
    phrase = language.change(whole, "2") if whole.startswith(("keep", "drop")) else language.word(whole)
    return symbol._replace(name=phrase if whole == name else phrase.partition(" ")[2])


def _built_in(kind: str, name: str, entry: _Entry) -> Symbol:
    spelling = entry.spelling if isinstance(entry, StatementKind) else ""
    return Symbol(kind, spelling or name, usage=written_language().rewritten(entry.example), about=str(entry.help))


class SymbolIndex:
    def __init__(self, family: Family) -> None:
        self.family = family
        self._merged = merge(_without_extends(family, {}))
        self.statements = self._merged.statements or family.file.statements
        self._tops = {(namespace(each.keyword), each.key): each for each in self.statements if each.key}
        self._values: dict[int, tuple[Statement, dict[str, Statement]]] = {}
        self._types: dict[str, Mapping[Span, Type]] = {}

    def top(self, *kinds: str) -> list[Symbol]:
        return symbols(self.statements, kinds)

    def named(self, kind: Keyword, key: str) -> Statement | None:
        """Ladders, choices and sheets share their names, so any of those kinds finds any of them."""
        return self._tops.get((namespace(kind), key))

    def whole(self, block: Statement | None) -> Statement | None:
        """A block of the file with all that it inherits. For an example, the rule that it rolls."""
        if not block:
            return None
        if block.keyword == "example":
            key = next((each.key for each in block.body if each.keyword == "roll"), "")
            return self.named("rule", key) if key else next((each.statement for each in self.top("rule")), None)
        merged = self.named(block.keyword, block.key)
        # A block that could not be merged still knows what it declares itself.
        return merged if merged and (merged.body or not merged.broken) else block

    def values(self, scope: Statement | None) -> list[Symbol]:
        return parts(scope, *VALUES) + self.top("setting")

    def value(self, scope: Statement | None, key: str) -> Statement | None:
        if scope and id(scope) not in self._values:
            self._values[id(scope)] = scope, {each.key: each for each in scope.body if each.keyword in VALUES}
        return (scope and self._values[id(scope)][1].get(key)) or self.named("setting", key)

    def options(self, first: Statement | None = None) -> list[Symbol]:
        """Those of the type `first` lead."""
        kinds = [each for each in self.statements if each.keyword in WITH_OPTIONS]
        kinds.sort(key=lambda each: each is not first)
        return [option for kind in kinds for option in parts(kind, "option")]

    def type_of(self, scope: Statement | None, node: Statement | Expr | None) -> Type | None:
        """Of a value, a table's subject, or one of its `first_answers`. None where an error hides it."""
        if not node:
            return None
        key = scope.key if scope else ""
        if key not in self._types:
            own = [self.whole(each) or each for each in self.family.file.statements if each.keyword == "rule"]
            blocks = {(each.keyword, each.key): each for each in (*self.statements, *own) if each.keyword != "example"}
            # A rule with `from` shares spans with its origin, and the first rule with a span gives its type.
            ordered = sorted(blocks.values(), key=lambda each: each.key != key)
            self._types[key] = value_types(evolve(self._merged, statements=tuple(map(_with_table_parts, ordered))))
        return self._types[key].get(node.span)

    def owner(self, scope: Statement | None, key: str) -> Statement | None:
        """The sheet, ladder or choice whose parts may follow this name and a dot."""
        if isinstance(kind := self.type_of(scope, self.value(scope, key)), Characters):
            return self.named("sheet", fold(kind.sheet))
        named = self.named("ladder", key)
        return named if named and named.keyword in WITH_OPTIONS else None


def first_answers(table: Statement, column: int = 0) -> list[Expr]:
    return [row.answers[column] for row in table.rows[:4] if row.cells is not None and row.answers[column:]]


def _with_table_parts(block: Statement) -> Statement:
    """The checker gives the types of values, so each subject and first answer of a table gets a `let` of its own."""
    tables = [each for each in block.body if each.keyword == "table"]
    found = [subject for table in tables for subject in table.items]
    found += [part for table in tables for at in range(len(table.shape.texts)) for part in first_answers(table, at)]
    lets = (
        Statement(keyword="let", span=part.span, name=Name(f"part {at}", part.span), value=part)
        for at, part in enumerate(found)
    )
    return evolve(block, body=(*block.body, *lets))


def _without_extends(family: Family, done: dict[Family, Family]) -> Family:
    """Nothing at all would be merged past a faulty `extends`."""
    if family not in done:
        kept = tuple(each for each in family.file.statements if each.keyword != "extends")
        parents = tuple(_without_extends(parent, done) for parent in family.parents)
        done[family] = evolve(family, file=evolve(family.file, statements=kept, errors=()), parents=parents, errors=())
    return done[family]
