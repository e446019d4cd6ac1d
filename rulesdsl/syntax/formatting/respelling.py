"""Takes a line whose built-in names are marked, and gives the edits that put its keywords in another language."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulesdsl.errors import Span
from rulesdsl.language.french import PHRASES
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages.quoting import RuleLanguage
from rulesdsl.syntax.formatting.spacing import names_in
from rulesdsl.syntax.french import THE
from rulesdsl.syntax.tokens import Scanner, Token
from rulesdsl.syntax.tree import Braces, Expr, Row, Statement, Template, own_expressions, parts

_BORROWED = {"a": "to", "ou": "or", "plus": "more", "moins": "less"}
"""The French that an English file's cells may hold."""


class Edit(NamedTuple):
    line: int
    column: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit], column: int = 1) -> str:
    """One line, which starts at this column."""
    pieces, done = list[str](), 0
    for edit in sorted(edits):
        pieces += text[done : edit.column - column], edit.text
        done = edit.end - column
    return "".join(pieces) + text[done:]


def tokens_at(span: Span, margins: dict[int, int] | None = None) -> list[Token]:
    scanner = Scanner(DEFAULT_LIMITS.nesting, span.source)
    for number in range(span.line, span.end_line + 1):
        text = span.source.lines[number - 1]
        start = span.column - 1 if number == span.line else (margins or {}).get(number, 0)
        scanner.feed(text[: span.end_column - 1] if number == span.end_line else text, number, start)
    return scanner.tokens


def line_edits(tokens: Sequence[Token], node: Statement | Row | Expr, language: RuleLanguage) -> Iterator[Edit]:
    words = _english_words(tokens, node)
    spelled = {at: language.word(word) for at, word in words.items()}
    for at in sorted(words):
        phrase = f"{words[at]} {words.get(at + 1)}"
        if at in spelled and phrase in PHRASES and tokens[at].line == tokens[at + 1].line:
            del spelled[at + 1]
            words[at], spelled[at] = phrase, language.word(phrase)
    if isinstance(node, Statement) and node.change and node.change.verb.startswith(("keep", "drop")):
        yield from _keeping_edits(tokens, node, language, spelled)
    for at, text in spelled.items():
        first, last = tokens[at], tokens[at + (words[at] in PHRASES)]
        end = last.end
        following = tokens[at + 1] if last is first and at + 1 < len(tokens) else None
        if following and following.line == last.line and words[at] in ("up", "down", "of", "from", "until"):
            # An elided word touches the next.
            word = spelled.get(at + 1, following.text)
            text, end = language.word(words[at], word).removesuffix(word), following.column
        yield Edit(first.line, first.column, end, text)
    for number in (each for each in tokens if each.kind == "DECIMAL"):
        yield Edit(number.line, number.column, number.end, number.text.replace(",", "."))
    for inner in _in_braces(node):
        yield from line_edits(tokens_at(inner.span), inner, language)


def _english_words(tokens: Sequence[Token], node: Statement | Row | Expr) -> dict[int, str]:
    """For the place of each token that is no name of the user's."""
    names = {(name.span.line, name.span.column): name for name in names_in(node)}
    words = {}
    for at, token in enumerate(tokens):
        if name := names.get((token.line, token.column)):
            if name.is_builtin or name.key == "result":
                words[at] = name.key
        elif token.kind == "NAME" or token.kind.islower():
            words[at] = _BORROWED.get(token.key, token.key)
    return words


def _keeping_edits(
    tokens: Sequence[Token], line: Statement, language: RuleLanguage, spelled: dict[int, str]
) -> Iterator[Edit]:
    """French puts the amount in the middle. The words that this settles are taken out of `spelled`."""
    assert line.change
    _, top, column, bottom, end = line.change.span
    first, second, *rest = (at for at, it in enumerate(tokens) if (top, column) <= it[3:5] < (bottom, end))
    del spelled[first], spelled[second]
    if tokens[second].key == THE:
        del spelled[rest[-1]]
        closing, rest = tokens[rest[-1]], rest[:-1]
        is_alone = closing.line != tokens[rest[-1]].line
        yield Edit(closing.line, closing.column if is_alone else tokens[rest[-1]].end, closing.end, "")
    is_one = [tokens[at].text for at in rest] in ([], ["1"])
    before, _, after = language.change(line.change.verb, "1" if is_one else "…").partition("…")
    last = tokens[rest[-1] if rest else second]
    yield Edit(top, column, last.end if is_one else tokens[rest[0]].column, before)
    if after:
        yield Edit(last.line, last.end, last.end, after)


def _in_braces(node: Statement | Row | Expr) -> Iterator[Expr]:
    """The expressions in the texts that stand directly on the line."""
    if isinstance(node, Statement):
        yield from node.items[1::2] if node.keyword == "note" else ()
        roots = [it for it in own_expressions(node) if node.keyword != "note" or it in (node.when, node.unless)]
        roots += [node.target, *(value for given in node.givens for value in given.values)]
    else:
        roots = [node.weight, *node.answers] if isinstance(node, Row) else [node]
    for text in (each for each in parts(roots, braces=False) if isinstance(each, Template)):
        yield from (each.value for each in text.pieces if isinstance(each, Braces) and each.value)
