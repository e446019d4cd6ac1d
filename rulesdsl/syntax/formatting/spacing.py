"""Takes a line's tokens, and gives its words with the usual spaces between them and keywords in lower case."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from attrs import astuple, evolve, has

from rulesdsl.language.keywords import RESERVED
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.tokens import ENDS_OPERAND, SIGNS, Token
from rulesdsl.syntax.tree import Expr, Name, Statement

T = TypeVar("T")
_TIGHT_BEFORE = frozenset({",", ":", ")", "]", "[", ".", "..", "%", "SUFFIX", "SUFFIX_OPEN"})
_TIGHT_AFTER = frozenset({"(", "[", ".", "..", "DICE_OPEN", "SUFFIX_OPEN"})
_ENDS_OPERAND = ENDS_OPERAND - {"NAME", "result"}  # A word may be a keyword.


def spaced(tokens: Sequence[Token], node: Statement | Expr) -> list[str]:
    """One word for each token, with the space that goes before it. `node` tells which words are names."""
    names = {(name.span.line, name.span.column): name for name in names_in(node)}
    chance = isinstance(node, Statement) and node.odds is not None
    fractions = max(at for at, token in enumerate(tokens) if token.kind == ")") if chance else len(tokens)
    words, language = [], node.span.source.language
    tight, after_operand, after_name = True, False, False
    for at, token in enumerate(tokens):
        kind, is_name = token.kind, (token.line, token.column) in names
        if is_name and kind in RESERVED and names[token.line, token.column].key != "result":
            token = token._replace(kind=(kind := "NAME"))  # It is inherited.
        over = kind == "/" and at > fractions
        tight = tight or over or kind in _TIGHT_BEFORE or (kind == "**" and at > 0)
        tight = tight or (kind == "(" and (after_name or (chance and at == 2)))
        tight = tight or (kind in ("DICE", "DICE_OPEN") and after_operand)
        tight = tight and (kind != ":" or language is ENGLISH)
        words.append(("" if tight else " ") + _spelling(token, is_name, language))
        tight = (
            over
            or words[-1].endswith("'")
            or kind in _TIGHT_AFTER
            or kind == "**"
            or (kind in ("+", "-") and not after_operand)
        )
        after_operand, after_name = is_name or kind in _ENDS_OPERAND, is_name
    return words


def as_written(tokens: Sequence[Token]) -> str:
    """With one space wherever the author left any, since `6 -- 8` and `-7--1` are read by their spaces."""
    return "".join(
        token.text if not before or before.touches(token) else f" {token.text}"
        for before, token in pairwise([None, *tokens])
        if token
    )


def _spelling(token: Token, is_name: bool, language: RuleLanguage) -> str:
    if token.kind in ("NUMBER", "DECIMAL", "TEXT", "PROSE") or (is_name and token.kind in ("NAME", "DICE")):
        return token.text
    if token.kind in ("DICE", "DICE_OPEN", "SUFFIX", "SUFFIX_OPEN"):
        text = token.text.lower().replace("df", "dF")
        for sign, plain in SIGNS.items():
            text = text.replace(sign, plain)
        return text
    if language is ENGLISH or not token.text[0].isalpha():
        return token.key
    from rulesdsl.syntax.french import tidied

    return tidied(token)


def names_in(node: Any) -> Iterator[Name]:
    return found_in(node, Name)


def found_in(node: Any, kind: type[T]) -> Iterator[T]:
    """On the node's own line. The `result` that starts a statement is its keyword, and no name."""
    if isinstance(node, Statement):
        options = tuple(each for each in node.body if each.span.line == node.span.line)
        node = evolve(node, name=None if node.keyword == "result" else node.name, body=options, rows=())
    pending = [node]
    while pending:
        if isinstance(part := pending.pop(), kind):
            yield part
        if type(part) is tuple or (has(type(part)) and not isinstance(part, Name)):
            pending += part if isinstance(part, tuple) else astuple(part, recurse=False)
