"""Takes the tokens of one line, and gives its Statement, with nothing under it yet.

A part of a statement is built as the fields that it sets, and the statement is their union.
"""

from collections.abc import Callable, Sequence
from typing import Any

from rulesdsl.errors import RulesError, Span
from rulesdsl.language.keywords import RESULT
from rulesdsl.language.moves import MOVES, Move
from rulesdsl.messages import Message
from rulesdsl.syntax.expressions import ExpressionParser
from rulesdsl.syntax.tokens import Token, composed, inside_quotes
from rulesdsl.syntax.tree import (
    Cards,
    Chain,
    ChanceTest,
    Change,
    Column,
    Given,
    Match,
    Member,
    Name,
    Statement,
    Type,
    own_expressions,
)

Fields = dict[str, Any]
_KEEP_OR_DROP = {tuple(verb.split()) for verb, move in MOVES.items() if isinstance(move, Move) and not move.tested}
_LONGEST_LABEL = len(("add", "block", ".", "label", "before", "other", ":"))


def _union(children: list[Any], **fields: Any) -> Fields:
    for child in children:
        if isinstance(child, dict):
            fields.update(child)
    return fields


def _sets(field: str) -> Callable[..., Fields]:
    """The builder of a part that is one field: an expression, or the token of a name."""
    return lambda self, children, span: {field: self.name_of(it) if isinstance(it := children[0], Token) else it}


def _is_a(keyword: str) -> Callable[..., Fields]:
    """The builder of a statement that no keyword starts."""
    return lambda self, children, span: _union(children, keyword=keyword)


class StatementParser(ExpressionParser):
    def read_statement(self, tokens: Sequence[Token]) -> Statement:
        if len(tokens) > 1 and tokens[0].kind == "NAME" and tokens[1].kind == ":":
            tokens = [tokens[0]._replace(key=""), *tokens[1:]]
        if len(tokens) == 3 and (tokens[1].key, tokens[2].key) == ("until", "TEXT"):  # An option of that name.
            tokens = [tokens[0], tokens[1]._replace(key=""), tokens[2]]
        statement: Statement = self.read("start", with_one_die(tokens))
        if len(tokens) > self.limits.nesting:
            givens = (value for given in statement.givens for value in given.values)
            self.check_nesting([*own_expressions(statement), statement.target, *givens])
        return statement

    _name = _rolled = _sets("name")
    _per = _each = _sets("per")
    _value, _when, _unless, _block, _origin = map(_sets, ("value", "when", "unless", "block", "origin"))
    _line, _option_line, _bare_name = map(_is_a, ("line", "option", "name"))

    def _statement(self, children: list[Any], span: Span) -> Statement:
        verb = children[0].key if isinstance(children[0], Token) else ""
        fields = _union(children, span=span, verb=verb)
        if fields["keyword"] == "scene":
            fields |= {"keyword": "rule", "is_scene": fields.get("verb") != "amend"}
        return Statement(**fields)

    def _unowned(self, children: list[Any], span: Span) -> Member:
        return Member(None, self.name_of(children[0]), None, span)

    def _declare(self, children: list[Any], span: Span) -> Fields:
        fields = _union(children, keyword=children[0].key)
        if fields["keyword"] == "result":
            fields["name"] = Name(RESULT, children[0].span(self.source))
        return fields

    def _amend(self, children: list[Any], span: Span) -> Fields:
        return _union(children, verb="amend", keyword=children[1].key if len(children) == 3 else "rule")

    def _description(self, children: list[Any], span: Span) -> Fields:
        return {"description": composed(inside_quotes(children[0])[0])}

    def _items(self, children: list[Any], span: Span) -> Fields:
        return {"items": tuple(children)}

    def _deck(self, children: list[Any], span: Span) -> Fields:
        return {"cards": tuple(children)}

    def _cards(self, children: list[Any], span: Span) -> Cards:
        face = next((each for each in children if not isinstance(each, dict)), None)
        return Cards(**_union(children, copies=None, face=face, last=None, per=None, span=span))

    def _copies(self, children: list[Any], span: Span) -> Fields:
        return {"copies": self.number_of(children[0].text, children[0].span(self.source))}

    def _numbers(self, children: list[Any], span: Span) -> Fields:
        first, last, *symbols = children[::2]
        return {"face": Chain(("+",) * len(symbols), (first, *symbols), span) if symbols else first, "last": last}

    def _options(self, children: list[Any], span: Span) -> Fields:
        names = map(self.name_of, children)
        return {"body": tuple(Statement(keyword="option", name=name, span=name.span) for name in names)}

    def _type(self, children: list[Any], span: Span) -> Fields:
        if children and isinstance(children[0], int):
            return {"type": Type((children[0], children[1]), None, False, span)}
        return {"type": Type(None, self.name_of(children[0]) if children else None, False, span)}

    def _list_type(self, children: list[Any], span: Span) -> Fields:
        return {"type": Type(None, self.name_of(children[0]), True, span)}

    def _place(self, children: list[Any], span: Span) -> Fields:
        return {children[0].key: self.name_of(children[1])}

    def _assignment(self, children: list[Any], span: Span) -> Fields:
        return {"target": children[0], "operator": children[1].kind, "value": children[2]}

    def _move(self, children: list[Any], span: Span) -> Fields:
        if len(children) == 4:  # `garde les 2 meilleurs`
            children = [children[0], children[3], children[2]]
        verb: Any = " ".join(token.key for token in children[:-1]) or "add"
        return {"change": Change(verb, children[-1], None, span)}

    def _again(self, children: list[Any], span: Span) -> Fields:
        forever = isinstance(children[-1], Token) and children[-1].key == "forever"
        match = next((child for child in children if isinstance(child, Match)), None)
        amount = next((child for child in children if not isinstance(child, Token | Match)), None)
        return {"change": Change("reroll forever" if forever else children[0].key, amount, match, span)}

    def _match(self, children: list[Any], span: Span) -> Match:
        if isinstance(children[0], Token):
            return Match("=", (self._signed_number(children, span),), span)
        return Match(children[0], tuple(children[1::2]), span)

    def _givens(self, children: list[Any], span: Span) -> Fields:
        return {"givens": tuple(children)}

    def _given(self, children: list[Any], span: Span) -> Given:
        path = tuple(self.name_of(each) for each in children if isinstance(each, Token))
        return Given(path, tuple(children[len(path) :]), span)

    def _odds(self, children: list[Any], span: Span) -> Fields:
        return {"odds": ChanceTest(children[0], tuple(children[1:]))}

    def _fraction(self, children: list[Any], span: Span) -> tuple[int, int]:
        whole, _, decimals = children[0].text.replace(",", ".").partition(".")
        if len(decimals) > 30:
            hint = Message("Write a fraction.")
            raise RulesError.of("limit", Message("This number is past the limit of 30 decimals."), hint, span)
        denominator = 10 ** len(decimals)
        numerator = self.number_of(whole, span) * denominator + int(decimals or 0)
        if len(children) == 3:
            denominator = self.number_of(children[2].text, span)
        elif len(children) == 2:
            denominator *= 100
        elif numerator > denominator:
            hint = Message("For a percentage, write `{number}%`.", number=span.text)
            raise RulesError.of("syntax", Message("A chance is a percentage or a fraction."), hint, span)
        if not denominator:
            hint = Message("Write it like `5/18` or `62.5%`.")
            raise RulesError.of("syntax", Message("A fraction can't be over zero."), hint, span)
        return numerator, denominator

    def _wording(self, children: list[Any], span: Span) -> Fields:
        return {"items": tuple(self.pieces(children[0], lambda _, read: read()))}

    def _weighted(self, children: list[Any], span: Span) -> Fields:
        return {"weighted": True}

    def _as_text(self, children: list[Any], span: Span) -> Fields:
        return {"as_text": True}

    def _columns(self, children: list[Any], span: Span) -> Fields:
        return {"columns": tuple(children)}

    def _column(self, children: list[Any], span: Span) -> Column:
        return Column(self.name_of(children[0]), len(children) > 1)


def with_one_die(tokens: Sequence[Token]) -> Sequence[Token]:
    """`keep highest` with no number keeps one. The grammar can't say so, since a number may start with `if` too."""
    for at, token in enumerate(tokens[:_LONGEST_LABEL]):
        if token.kind == ":" and tuple(each.key for each in tokens[at + 1 : at + 3]) in _KEEP_OR_DROP:
            kinds = [each.kind for each in tokens[at + 3 :]]
            is_singular = not tokens[at + 2].text.isalpha()  # In `garde le meilleur dé`, `dé` is no amount.
            if is_singular or kinds[:1] in ([], ["unless"], ["TEXT"]) or (kinds[0] == "if" and "then" not in kinds):
                one = tokens[at + 2]._replace(kind="NUMBER", key="NUMBER", text="1")
                return [*tokens[: at + 3], one, *tokens[at + 3 :]]
    return tokens
