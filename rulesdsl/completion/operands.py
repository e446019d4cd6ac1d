"""Takes a cursor, and gives the symbols that may be written there in an expression."""

from collections.abc import Sequence
from itertools import pairwise

from rulesdsl.completion import scenes
from rulesdsl.completion.cursor import Cursor, in_row
from rulesdsl.completion.fixed_words import Tokens
from rulesdsl.completion.index import Symbol, SymbolIndex, columns, first_answers, functions, in_full, keywords, parts
from rulesdsl.language.comparisons import COMPARISONS
from rulesdsl.language.functions import FUNCTIONS, Extremum
from rulesdsl.language.statements import (
    WITH_OPTIONS,
)
from rulesdsl.model import Characters, Options
from rulesdsl.syntax.tokens import ENDS_OPERAND, open_bracket
from rulesdsl.syntax.tree import Expr, Name, Statement
from rulesdsl.words import PLAIN_DICE, fold

Kind = Statement | str | None
"""A ladder, a choice or a sheet; or the name of a plain type; or None if the type is not known."""

_COMPARISONS = (*COMPARISONS, "is")


class Operands:
    def __init__(self, index: SymbolIndex, cursor: Cursor) -> None:
        self.index = index
        first = cursor.lines[0][0]
        self.earlier = [each for each in index.family.file.statements if each.span.line < first]
        self.block = self.earlier[-1] if self.earlier else None
        self.scope = index.whole(self.block)
        """The rule, sheet or type that the cursor is in."""
        body = self.block.body if self.block else ()
        self.above = next((each for each in reversed(body) if each.span.line < first), None)
        self.table = self._table() if cursor.bar is not None or key_at(cursor.before, 0) == "|" else None
        """The one whose row the cursor is in."""
        self.cursor = in_row(cursor, self.table.shape) if self.table else cursor
        self.inside: str = self.block.keyword if self.block else ""
        self.scene = self.scope if self.scope and self.scope.is_scene else None

    def _table(self) -> Statement | None:
        if not self.above or self.above.keyword != "table":
            return None
        merged = self.index.value(self.scope, self.above.key)
        return merged if merged and merged.looks_up else self.above

    def names(self, kind: Kind = None) -> list[Symbol]:
        """All that can start an expression."""
        options = self.index.options(kind if isinstance(kind, Statement) else None)
        fitting = [each for each in options if each.owner is kind]
        found = fitting + self._readable() + list(map(not_rolled, options[len(fitting) :]))
        found += [each for each in functions(self.inside == "example") if self.table or each.name != "again"]
        if self.inside == "rule":
            found += [each for each in self.index.top("rule") if each.statement is not self.scope]
        if self.inside == "sheet":
            # The type after `per` stands for each of its options, on that line and on those under it.
            repeated = [
                fold(following.text) for each, following in pairwise(self.cursor.before[:5]) if each.key == "per"
            ]
            repeated += [self.above.per.key] if self.above and isinstance(self.above.per, Name) else []
            found += [each for each in self.index.top(*WITH_OPTIONS) if fold(each.name) in repeated]
        return found + keywords("if", "not", "true", "false")

    def _readable(self) -> list[Symbol]:
        values = self.index.values(self.scope)
        if not (self.scope and self.scene and self.block):
            return values
        return scenes.readable(values, self.scene, self.block, self.cursor)

    def _expression(self, tokens: Tokens, kind: Kind = None, tail: Sequence[str] = ()) -> list[Symbol]:
        """`kind` is what the whole should be, and `tail` the words that may follow it."""
        last, opening = key_at(tokens, -1), open_bracket(tokens)
        if last == ".":
            return self._members(tokens)
        if tokens and tokens[-1].kind in ENDS_OPERAND:
            keys = [each.key for each in tokens]
            choosing = any(
                key == "if" and (not at or tokens[at - 1].kind not in ENDS_OPERAND) for at, key in enumerate(keys)
            )
            branch = ("else",) if keys.count("then") > keys.count("else") else ("then",) if choosing else ()
            return keywords(*branch, *(tail if opening is None else ()), "and", "or", "is", "in", "not")
        called = tokens[opening - 1] if opening else None
        rule = self.index.named("rule", fold(called.text)) if called and called.kind == "NAME" else None
        if called and called.kind == "DICE_OPEN" and last == "(":
            return self.index.top("die") + self.names()
        if called and not rule and (called.key, last) in (("draw", "("), ("matches", ",")):
            return self.index.top("deck" if last == "(" else "choice")
        if rule and last in ("(", ","):
            given = {each.text for each in tokens[opening:] if each.key == "ARGUMENT"}
            is_played = opening == 1 and scenes.keyword_of(self.cursor) == "play"
            taken = parts(rule, "input", "ask") if is_played else parts(rule, "input")
            return [each for each in taken if fold(each.name) not in map(fold, given)]
        if rule and key_at(tokens, -2) == "ARGUMENT":
            kind = self._kind(self.index.value(rule, fold(tokens[-2].text)))
        elif last == "[":
            kind = self._per(self._operand(tokens[:-1]))
        elif last in _COMPARISONS or (last == "not" and key_at(tokens, -2) == "is"):
            kind = self._kind(self._operand(tokens[: -2 if last == "not" else -1]))
        elif last not in ("", "then", "else") and not (called and isinstance(FUNCTIONS.get(called.key), Extremum)):
            kind = None
        return self.names(kind)

    def _operand(self, tokens: Tokens) -> Statement | Expr | None:
        """The value that the tokens end with, or an answer of that column."""
        if key_at(tokens, -2) == "." and (table := self.index.value(self.scope, name_at(tokens, -3))):
            named = (at for at, each in enumerate(table.columns) if each.name.key == name_at(tokens, -1))
            if answers := [answer for at in named for answer in first_answers(table, at)]:
                return answers[0]
        if key_at(tokens, -1) == "]":
            tokens = tokens[: open_bracket(tokens[:-1]) or 0]
        holder = self.index.owner(self.scope, name_at(tokens, -3)) if key_at(tokens, -2) == "." else self.scope
        return self.index.value(holder, name_at(tokens, -1))

    def _members(self, tokens: Tokens) -> list[Symbol]:
        found = parts(self.index.owner(self.scope, name_at(tokens, -2)), "field", "let", "option")
        found += columns(self.index.value(self.scope, name_at(tokens, -2)), self.scope)
        # An effect can change only what a character keeps.
        is_target = scenes.keyword_of(self.cursor) == "effect" and len(tokens) == 2
        return [each for each in found if each.kind == "field"] if is_target else found

    def _constants(self, kind: Kind, tokens: Tokens) -> list[Symbol]:
        if key_at(tokens, -1) == ".":
            return parts(self.index.named("ladder", name_at(tokens, -2)), "option")
        if isinstance(kind, Statement):
            return parts(kind, "option")
        return keywords("true", "false") if kind == "flag" else [] if kind else self.index.options()

    def _kind(self, node: Statement | Expr | None) -> Kind:
        match kind := self.index.type_of(self.scope, node):
            case Options():
                return self.index.named("ladder", fold(kind.name))
            case Characters():
                return self.index.named("sheet", fold(kind.sheet))
        return "number" if kind == "dice" else kind

    def _per(self, value: Statement | Expr | None) -> Statement | None:
        per = value.per if isinstance(value, Statement) else None
        return self.index.named("choice", per.key) if isinstance(per, Name) else None


def key_at(tokens: Tokens, at: int) -> str:
    return tokens[at].key if -len(tokens) <= at < len(tokens) else ""


def name_at(tokens: Tokens, at: int) -> str:
    """The key of a name. A token's own is that of the keyword which it may also be, in English."""
    token = tokens[at] if -len(tokens) <= at < len(tokens) else None
    return "" if not token else token.kind if token.kind == "result" else fold(token.text)


def not_rolled(symbol: Symbol) -> Symbol:
    """Where no option is due, `d8` would be a roll."""
    return in_full(symbol) if PLAIN_DICE.fullmatch(symbol.name) else symbol
