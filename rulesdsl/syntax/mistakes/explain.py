"""Takes a line that the grammar refused, and gives a diagnostic that names the cause and the fix."""

from rulesdsl.errors import Diagnostic, Source
from rulesdsl.messages import BuiltinWord, Message, listing
from rulesdsl.syntax.blocks import Blocks
from rulesdsl.syntax.grammar import END
from rulesdsl.syntax.lalr import UnexpectedToken
from rulesdsl.syntax.mistakes import (
    declarations,
    french_sayings,
    openings,
    other_language,
    phrases,
    rollers,
    scenes,
    signs,
)
from rulesdsl.syntax.mistakes.bad_line import WITH_MODEL, BadLine, did_you_mean, like
from rulesdsl.syntax.mistakes.guessing import CHANGES

# The first that recognises the mistake gives the diagnostic.
_FINDERS = (
    signs.unclosed_quote,
    other_language.other_keyword,
    french_sayings.saying,
    declarations.dice_option,
    rollers.other_roller,
    rollers.foreign_suffix,
    rollers.foreign_notation,
    scenes.bare_effect,
    scenes.unnamed_play,
    scenes.ending,
    openings.not_a_statement,
    openings.missing_keyword,
    openings.missing_block,
    openings.label_without_colon,
    openings.unknown_keyword,
    openings.sign_after_keyword,
    phrases.cell,
    declarations.table_line,
    declarations.deck_entry,
    declarations.reserved_name,
    declarations.broken_name,
    signs.decimal,
    signs.foreign_sign,
    rollers.loose_dice,
    declarations.range_type,
    declarations.colon,
    declarations.quotes,
    phrases.chained_comparison,
    phrases.foreign_word,
    phrases.change,
    phrases.condition,
    phrases.chance,
    signs.brackets,
    phrases.missing_link,
)
_KINDS = {
    "NAME": Message("a name"), "NUMBER": Message("a number"), "TEXT": Message("a quoted text"),
    "<=": Message("a comparison"),
}  # fmt: skip


def explain(failure: UnexpectedToken, source: Source, blocks: Blocks) -> Diagnostic:
    line = BadLine(source, failure.tokens, failure.index, failure.start, failure.expected, blocks)
    return next(filter(None, (find(line) for find in _FINDERS)), None) or _generic(line)


def _generic(line: BadLine) -> Diagnostic:
    words = sorted(each for each in line.expected if each.isalpha() and each.islower() and len(each) > 1)
    if close := line.mistyped(line.token, words):
        return line.error(Message("`{word}` doesn't fit here."), did_you_mean(close), text=close)
    keyword = "amend" if line.tokens[0].key == "amend" and line.keyword not in WITH_MODEL else line.keyword
    hint = like(keyword) if keyword in WITH_MODEL else Message("Write it like `2d6 + 1` or `d20 >= 15`.")
    wanted = _wanted(line.expected)
    if line.ended:
        return line.error(Message("{wanted:upper} is missing after `{before}`.", wanted=wanted), hint)
    if not line.index:
        return line.error(Message("An expression can't start with `{word}`."), hint)
    if END in line.expected:
        hint += Message("A remark can follow a `#`.")
        return line.error(Message("`{word}` doesn't fit after `{before}`."), hint)
    return line.error(Message("After `{before}` comes {wanted}, not `{word}`.", wanted=wanted), hint)


def _wanted(expected: frozenset[str]) -> Message:
    if expected >= {"NAME", "NUMBER", "("}:
        return Message("a value")
    if expected >= set(CHANGES):
        return Message("a change")
    if "flag" in expected:
        return Message("a range, `flag` or the name of a type")
    if kinds := [words for kind, words in _KINDS.items() if kind in expected and (kind != "<=" or "*" not in expected)]:
        return listing(kinds, "or")
    operators = {"+", "-", "*", "/", "=", "!=", "<", "<=", ">", ">=", "is", "in", "not", "and", "or", ".", "(", "["}
    plain = sorted(each for each in expected - (operators if "*" in expected else set()) if not each.isupper())
    return listing(map(BuiltinWord, plain), "or", 5) or Message("something")
