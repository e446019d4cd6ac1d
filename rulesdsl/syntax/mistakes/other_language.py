"""A keyword of the other language: English in a French file, or French in an English one."""

from attrs import evolve

from rulesdsl.errors import Diagnostic
from rulesdsl.language.french import EITHER, FRENCH, PHRASES
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.lalr import reach
from rulesdsl.syntax.mistakes.bad_line import BadLine, brief, write
from rulesdsl.syntax.tokens import Scanner, Token, span_of

_LOOK_BACK = 3


def not_ours(written: str, english: str, language: RuleLanguage) -> tuple[Message, Message]:
    """The cause and the fix."""
    ours = language.word(english)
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
        is_pair = " ".join(each.key for each in theirs[at : at + 2]) in PHRASES
        words = theirs[at : at + 1 + is_pair]
        after = theirs[at + len(words) :]
        english = " ".join(each.key for each in words)
        keywords = [each._replace(kind=each.key) for each in words]
        if at and f"{theirs[at - 1].key} {english}" in PHRASES:
            continue
        end = index + len(words)
        is_further = reach(line.start, [*tokens[:index], *keywords, *after]) > max(line.index, end - 1)
        if is_further and language.word(english) != (span := span_of(line.source, words[0], words[-1])).text.lower():
            return line.error(*not_ours(brief(span.text), english, language), span, language.word(english))
    return None


def _in_the_other(line: BadLine) -> list[Token]:
    source, last = line.source, line.tokens[-1]
    other = evolve(source, language=FRENCH if source.language is ENGLISH else ENGLISH, inherited={})
    scanner = Scanner(DEFAULT_LIMITS.nesting, other)
    starts = {token.line: token.column for token in reversed(line.tokens)}
    for number in sorted(starts):
        text = source.lines[number - 1]
        scanner.feed(text[: last.end - 1] if number == last.line else text, number, starts[number] - 1)
    return scanner.tokens
