"""Takes the tokens of an expression, and gives its tree."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal, TypeVar

from rulesdsl.errors import RulesError, Span
from rulesdsl.language.keywords import RESULT
from rulesdsl.language.moves import MOVES, Move
from rulesdsl.messages import BuiltinWord, Message
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.syntax.lalr import LineParser, UnexpectedToken
from rulesdsl.syntax.tokens import SIGNS, Scanner, Token, composed, inside_quotes
from rulesdsl.syntax.tree import (
    Braces,
    Call,
    Chain,
    Change,
    Dice,
    Expr,
    Match,
    Member,
    Name,
    Operation,
    Template,
    Written,
    operands,
)

T = TypeVar("T")
_SUFFIX_PARTS = re.compile(r"([a-z!]+)([<>=≤≥]*)(-?)([0-9]*)")
_BY_SUFFIX = {move.suffix: verb for verb, move in MOVES.items() if isinstance(move, Move)}
_BY_SUFFIX["k"] = _BY_SUFFIX["kh"]
_BRACES = re.compile(r"""\{\{|\}\}|\{((?:"[^"]*+"|“[^“”]*+”|«[^«»]*+»|[^{}])*)(\}?)""")


class ExpressionParser(LineParser):
    def read_expression(self, tokens: Sequence[Token]) -> Expr:
        if len(tokens) == 1 and tokens[0].kind in ("NAME", "NUMBER", "TEXT", "PROSE"):
            # The answer in most rows, and in a table of thousands it is worth going straight to it.
            build = {"NAME": self._word, "NUMBER": self._number}.get(tokens[0].kind, self._text)
            return build(list(tokens), tokens[0].span(self.source))
        expression: Expr = self.read("expression", tokens)
        if len(tokens) > self.limits.nesting:
            self.check_nesting([expression])
        return expression

    def check_nesting(self, expressions: Iterable[Expr | None]) -> None:
        """Brackets are counted as they are scanned. This counts `if`, `not` and signs, and bounds the tree's height."""
        deepest = self.limits.nesting
        pending = [(each, 0, 0) for each in expressions if each][::-1]
        while pending:
            node, levels, height = pending.pop()
            levels += isinstance(node, Operation) and node.operator in ("if", "not", "neg", "pos")
            if levels > deepest or height > 2 * deepest + 4:
                raise self.too_deep(node.span)
            pending += ((part, levels, height + 1) for part in operands(node) if part)

    def name_of(self, token: Token) -> Name:
        if token.kind == "DICE":  # For the limit on its numbers.
            self._dice([token], token.span(self.source))
        if token.key == "until" and self.source.language is not ENGLISH:
            return Name(BuiltinWord("until"), token.span(self.source), is_builtin=True)
        return self._word([token], token.span(self.source))

    def number_of(self, digits: str, span: Span) -> int:
        digits, limit = digits.lstrip("0") or "0", self.limits.written_number
        # The length comes first: `int` refuses thousands of digits.
        if len(digits) > len(str(limit)) or int(digits) > limit:
            cause = Message("This number is past the limit of {limit:,} for a written number.", limit=limit)
            raise RulesError.of("limit", cause, Message("Use a smaller number."), span)
        return int(digits)

    def _word(self, children: list[Any], span: Span) -> Name:
        return Name(RESULT if children[0].kind == "result" else composed(children[0].text), span)

    def _number(self, children: list[Any], span: Span) -> Expr:
        return Written(self.number_of(children[0].text, span), span)

    def _whole(self, children: list[Any], span: Span) -> int:
        number = self.number_of(children[-1].text, span)
        return -number if children[0].kind == "-" else number

    def _signed_number(self, children: list[Any], span: Span) -> Expr:
        number = self._number(children[-1:], children[-1].span(self.source))
        return Operation("neg", (number,), span) if children[0].kind == "-" else number

    def _path_text(self, children: list[Any], span: Span) -> Expr:
        return Written(composed(inside_quotes(children[0])[0]), span)

    def _text(self, children: list[Any], span: Span) -> Expr:
        token, text = children[0], composed(inside_quotes(children[0])[0])
        if token.kind == "TEXT" and "{" not in text and "}" not in text:
            return Written(text, span)
        pieces = (str(each.value) if isinstance(each, Written) else each for each in self.pieces(token, self.leniently))
        return Template(text, tuple(filter(None, pieces)), span, token.kind == "PROSE")

    def leniently(self, span: Span, read: Callable[[], Expr]) -> Braces:
        with suppress(RulesError, UnexpectedToken):
            return Braces(read(), span)
        return Braces(None, span, span.text)

    def pieces(self, token: Token, braces: Callable[[Span, Callable[[], Expr]], T]) -> Iterator[Written | T]:
        """A text, then in turn what `braces` makes of a pair and the next text, even an empty one."""
        text, shift = inside_quotes(token)

        def place(start: int, end: int) -> Span:
            return Span(self.source, token.line, shift + start + 1, token.line, shift + end + 1)

        def words(start: int, end: int) -> Written:
            typed = composed(text[start:end]).replace("{{", "{").replace("}}", "}")
            return Written(typed.replace("\\|", "|") if token.kind == "PROSE" else typed, place(start, end))

        def value(found: re.Match[str]) -> Expr:
            scanner = Scanner(self.limits.nesting, self.source)
            scanner.feed(found[1], token.line, shift=shift + found.start(1))
            if scanner.too_deep:
                raise self.too_deep(place(*found.span()))
            if not found[2] or not scanner.tokens or scanner.comments:
                empty, unclosed = Message("These braces don't hold a value."), Message("This `{{` is never closed.")
                hint = Message("A note shows a value as in `{{result}}`. For a brace itself, write `{{{{`.")
                raise RulesError.of("syntax", empty if found[2] else unclosed, hint, place(*found.span()))
            return self.read_expression(scanner.tokens)

        start = 0
        for found in _BRACES.finditer(text):
            if found[1] is not None:
                yield words(start, found.start())
                yield braces(place(*found.span()), partial(value, found))
                start = found.end()
        yield words(start, len(text))

    def _flag(self, children: list[Any], span: Span) -> Written:
        return Written(children[0].kind == "true", span)

    def _logic(self, children: list[Any], span: Span) -> Operation:
        """`if`, `or`, `and` or `not`: the first keyword says which."""
        operator: Any = next(each.kind for each in children if isinstance(each, Token))
        return Operation(operator, tuple(each for each in children if not isinstance(each, Token)), span)

    def _signed(self, children: list[Any], span: Span) -> Operation:
        return Operation("neg" if children[0].kind == "-" else "pos", (children[1],), span)

    def _comparator(self, children: list[Any], span: Span) -> str:
        written = " ".join(token.kind for token in children)
        return {"is": "=", "is not": "!="}.get(written, written)

    _membership = _comparator

    def _compare(self, children: list[Any], span: Span) -> Operation:
        left, operator, *right = children
        return Operation(operator, (left, *right), span)

    def _chain(self, children: list[Any], span: Span) -> Chain:
        return Chain(tuple(sign.kind for sign in children[1::2]), tuple(children[::2]), span)

    def _call(self, children: list[Any], span: Span) -> Call:
        return Call(self.name_of(children[0]), tuple(children[1:]), span)

    def _argument(self, children: list[Any], span: Span) -> tuple[Name | None, Expr]:
        return self.name_of(children[0]) if len(children) == 2 else None, children[-1]

    def _owned(self, children: list[Any], span: Span) -> Member:
        owner, name, *index = children
        return Member(self.name_of(owner), self.name_of(name), index[0] if index else None, span)

    def _indexed(self, children: list[Any], span: Span) -> Member:
        return Member(None, self.name_of(children[0]), children[1], span)

    def _dice(self, children: list[Any], span: Span) -> Dice:
        count: Expr | None = None if isinstance(children[0], Token) else children.pop(0)
        token, *suffixes = children
        place = token.span(self.source)
        digits, _, faces = token.text.upper().partition("D")
        if digits:
            if count:
                dice = f"({count.span.text[:40]} * {digits[:12]})d{faces[:12]}"
                hint = Message("Multiply inside the parentheses: `{dice}`.", dice=dice)
                raise RulesError.of("syntax", Message("These dice have two counts."), hint, span)
            at = place._replace(end_column=place.column + len(digits))
            count = Written(self.number_of(digits, at), at)
        sides: Expr | Literal["%", "F", "66", "666"]
        if not faces:
            sides = suffixes.pop(0)
        elif faces in ("%", "F", "66", "666"):
            sides = faces
        else:
            at = place._replace(column=place.end_column - len(faces))
            sides = Written(self.number_of(faces, at), at)
        return Dice(count, sides, tuple(suffixes), span)

    def _suffix(self, children: list[Any], span: Span) -> Change:
        letters, operator, sign, digits = _SUFFIX_PARTS.findall(children[0].text.lower())[0]
        number: Expr | None = children[1] if len(children) == 2 else None
        if digits:
            at = span._replace(column=span.end_column - len(digits))
            number = Written(self.number_of(digits, at), at)
            if sign:
                number = Operation("neg", (number,), at._replace(column=at.column - 1))
        if letters[0] in "kd":
            return Change(_BY_SUFFIX[letters], number or Written(1, span), None, span)
        place = span._replace(column=span.column + len(letters))
        test: Any = SIGNS.get(operator, operator or "=")
        match = Match(test, (number,), place) if number else None
        return Change(_BY_SUFFIX[letters], None, match, span)
