"""A keyword of the other language: English in a French file, or French in an English one."""

from collections.abc import Sequence

from attrs import evolve

from rulesdsl.errors import Diagnostic
from rulesdsl.language.french import EITHER, FRENCH, PHRASES
from rulesdsl.language.moves import MOVES
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.french import THE
from rulesdsl.syntax.lalr import reach
from rulesdsl.syntax.mistakes.bad_line import BadLine, brief, write
from rulesdsl.syntax.tokens import Scanner, Token, span_of

_LOOK_BACK = 3
_PAIRS = ("list of", "as text", "by weight", "order by")


def not_ours(written: str, ours: str, language: RuleLanguage) -> tuple[Message, Message]:
    """The cause and the fix."""
    cause = Message("This file's keywords are in English: `{word}` is `{ours}`.", word=written, ours=ours)
    if language is FRENCH:
        cause = Message("This file's keywords are in French: `{word}` is `{ours}`.", word=written, ours=ours)
    return cause, write(ours) + Message("The first keyword of a file sets its language.")


def other_keyword(line: BadLine) -> Diagnostic | None:
    """A word at or just before the one that doesn't fit, with which the line reads further in the other language."""
    language, tokens = line.source.language, line.tokens
    theirs = [] if language is EITHER else _in_the_other(line)
    places = {(token.line, token.column): at for at, token in enumerate(theirs)}
    for index in range(min(line.index, len(tokens) - 1), max(line.index - _LOOK_BACK, -1), -1):
        at = places.get((tokens[index].line, tokens[index].column))
        if at is None or not theirs[at].key.islower() or theirs[at].key == tokens[index].key:
            continue
        if at and f"{theirs[at - 1].key} {theirs[at].key}" in PHRASES:
            continue
        count, ours = _phrase(theirs[at:], language)
        words, after = theirs[at : at + count], theirs[at + count :]
        keywords = [words[0]._replace(kind=words[0].key), *words[1:]]
        is_further = reach(line.start, [*tokens[:index], *keywords, *after]) > max(line.index, index + count - 1)
        if is_further and ours != (span := span_of(line.source, words[0], words[-1])).text.lower():
            return line.error(*not_ours(brief(span.text), ours, language), span, ours)
    return None


def _phrase(tokens: Sequence[Token], language: RuleLanguage) -> tuple[int, str]:
    """How many of the first tokens are translated together, and their translation."""
    first, second, third, fourth, *_ = *(each.key for each in tokens[:4]), "", "", ""
    pair = f"{first} {second}"
    if second == THE and f"{first} {fourth}" in MOVES:
        return 4, language.change(f"{first} {fourth}", tokens[2].text)
    if first in ("keep", "drop") and pair in MOVES:
        if len(tokens) == 2:
            return 2, language.change(pair, "1")
        if third == "NUMBER" and fourth not in ("+", "-", "*", "/"):
            return 3, language.change(pair, tokens[2].text)
    is_pair = pair in PHRASES or pair in MOVES or pair in _PAIRS
    return (2, language.word(pair)) if is_pair else (1, language.word(first))


def _in_the_other(line: BadLine) -> list[Token]:
    source, last = line.source, line.tokens[-1]
    other = evolve(source, language=FRENCH if source.language is ENGLISH else ENGLISH, inherited={})
    scanner = Scanner(DEFAULT_LIMITS.nesting, other)
    starts = {token.line: token.column for token in reversed(line.tokens)}
    for number in sorted(starts):
        text = source.lines[number - 1]
        scanner.feed(text[: last.end - 1] if number == last.line else text, number, starts[number] - 1)
    return scanner.tokens
