"""Mistakes of punctuation: quotes, brackets, and signs from other languages."""

import unicodedata

from rulesdsl.errors import Diagnostic
from rulesdsl.messages import NOTHING, BuiltinWord, Message
from rulesdsl.syntax.mistakes.bad_line import BadLine, write
from rulesdsl.syntax.tokens import open_bracket

_CLOSING = {'"': '"', "“": "”", "„": "“", "«": "»", "(": ")", "[": "]"}
# What was written, and what to write instead.
_RESPELLED = {
    "&&": "and", "||": "or", "&": "and", "<>": "!=", "=>": ">=", "=<": "<=", "===": "=", "!==": "!=", ":=": "=",
    "÷": "/", "//": "/", "...": "..", "…": "..", "·": "*", "⋅": "*", "：": ":", "，": ",", "（": "(", "）": ")",
    "＝": "=", "＋": "+", "、": ",", "> =": ">=", "< =": "<=", "! =": "!=", "+ =": "+=", "- =": "-=",
}  # fmt: skip
_MEANINGLESS = Message("`{word}` has no meaning here.")
_MISUSED = {
    "%": (
        Message("`%` is not an operator."),
        Message("Write `remainder(a, b)` for a remainder, or `x * 50 / 100` for 50% of `x`."),
    ),
    "**": (_MEANINGLESS, Message("For a power, multiply: `x * x`. In a table, bold goes around a whole cell.")),
    "^": (Message("There are no powers."), Message("Multiply instead: `x * x`.")),
    "?": (_MEANINGLESS, Message("To choose between two values, write `if … then … else …`.")),
    ";": (_MEANINGLESS, Message("Write one statement a line, and commas between the items of a list.")),
    "!": (Message("`!` doesn't mean “not”."), Message("Write `not`.")),
    "|": (
        Message("`|` only separates the cells of a table's row."),
        Message("Write `or` between conditions, and commas in a list."),
    ),
    "\\": (_MEANINGLESS, Message("To go on over several lines, leave a parenthesis open. To divide, write `/`.")),
    "{": (
        Message("Braces only show a value inside a note's text."),
        Message("Group with `( )`. A block needs no braces."),
    ),
    "`": (Message("Backticks have no meaning here."), Message("Write names bare, and texts between double quotes.")),
    "»": (Message("This closing quote has no opening one."), Message('Write the text as `« … »` or `"…"`.')),
}
_MISUSED["}"] = _MISUSED["{"]


def unclosed_quote(line: BadLine) -> Diagnostic | None:
    last = line.tokens[-1]
    if last.kind != "UNCLOSED" or line.index < min(len(line.tokens) - 1, 2):
        return None
    span = last.span(line.source)
    if not last.text[1:].strip() or last.text[0] == "”":
        hint = Message('Write the text between two quotes: `"…"`.')
        return line.error(Message("This closing quote has no opening one."), hint, span)
    hint = Message(
        "End it with `{quote}` on the same line: a text can't go on to the next one.", quote=_CLOSING[last.text[0]]
    )
    return line.error(Message("This text is never closed."), hint, span)


def decimal(line: BadLine) -> Diagnostic | None:
    before, token, after = line.at(-1), line.token, line.at(1)
    with_comma = (before.kind, token.kind, after.kind) == ("NUMBER", ",", "NUMBER") and token.touches(after)
    if with_comma and "%" in line.expected:
        fix = f"{before.text}.{after.text}"
        hint = Message("Write it like `62.5%`.")
        return line.error(Message("A decimal is written with a point."), hint, line.span(-1, 1), fix)
    if (with_comma and len(after.text) == 3) or (before.kind == token.kind == "NUMBER" and token.text == "000"):
        span = line.span(-1, int(with_comma))
        hint = Message("Write it like `1000`.")
        return line.error(Message("A number is written without commas or spaces."), hint, span)
    without_zero = token.kind == "." and after.kind == "NUMBER" and before.kind != "NAME"
    if token.kind == "DECIMAL" or with_comma or without_zero:
        span = line.span(-with_comma, token.kind != "DECIMAL")
        hint = Message(
            "Multiply, then divide: `x * 3 / 2` is one and a half times `x`, rounded down. A range is `1..6`."
        )
        return line.error(Message("Numbers are whole: there are no decimals."), hint, span)
    return None


def foreign_sign(line: BadLine) -> Diagnostic | None:
    token = line.token
    for first, last in ((-1, 1), (0, 2), (-1, 0), (0, 1), (0, 0)):
        if line.at(first).kind and line.at(last).kind and (written := line.span(first, last).text) in _RESPELLED:
            fix = BuiltinWord(_RESPELLED[written])
            also = Message("A comment starts with `#`.") if written == "//" else NOTHING
            return line.error(_MEANINGLESS, write(fix) + also, line.span(first, last), fix)
    if token.text in ("'", "‘", "’"):
        if line.at(-1).kind == "NAME" and line.at(-1).touches(token):
            hint = Message("Write `_` in its place, or put a text in double quotes.")
            return line.error(Message("A name can't hold an apostrophe."), hint)
        hint = Message('Write `"…"` or `« … »`.')
        return line.error(Message("A text stands between double quotes, not single ones."), hint)
    if token.text == "!" and "*" in line.expected:
        hint = Message("Write `!` right after dice, as in `2d6!`, or put a line under the pool: `sixes: explode`.")
        return None if line.at(-1).kind in ("DICE", "SUFFIX") else line.error(Message("Only dice can explode."), hint)
    if token.text in _MISUSED and (token.kind != "%" or line.keyword != "expect"):
        return line.error(*_MISUSED[token.text])
    if token.kind in ("+=", "-=") and line.keyword != "effect":
        hint = Message("To change a value, put a line under it: `bonus: +1`.")
        return line.error(Message("`{word}` is only for an `effect`."), hint)
    if token.kind == "STRAY":
        character = token.text[0]
        if unicodedata.category(character)[0] in "CMZ":
            cause = Message("An invisible character (U+{code:04X}) has no meaning here.", code=ord(character))
            return line.error(cause, Message("Delete it, or type the line again."))
        hint = Message("Names are letters, digits and `_`. Anything else can stand in a quoted text, or after a `#`.")
        return line.error(_MEANINGLESS.given(word=character), hint)
    return None


def brackets(line: BadLine) -> Diagnostic | None:
    token, opened = line.token, open_bracket(line.tokens[: line.index])
    if token.kind in (")", "]") and opened is None:
        hint = Message("Remove it, or add the one that opens it.")
        return line.error(Message("This `{word}` closes nothing."), hint)
    if token.kind == "[":
        hint = Message("Group with `( )`.")
        return line.error(Message("Square brackets only pick a field, as in `who.score[body]`."), hint)
    if opened is None:
        return None
    opening, closing = line.tokens[opened], _CLOSING[line.tokens[opened].kind]
    if token.kind in (")", "]") and token.kind != closing:
        cause = Message("`{opening}` is closed by `{closing}`.", opening=opening.kind, closing=closing)
        return line.error(cause, write(closing), text=closing)
    kinds = [each.kind for each in line.tokens]
    if kinds.count(opening.kind) > kinds.count(closing):
        hint = Message("Add `{closing}` where it should end.")
        if closing in line.expected and not line.ended:
            hint = Message("Add `{closing}` before `{word}`.", word=line.text())
        cause = Message("This `{word}` is never closed.")
        return line.error(cause, hint.given(closing=closing), opening.span(line.source))
    if token.kind == "," and "in" in kinds[: line.index]:
        hint = Message("Write `x in 1..3`, or `x = 1 or x = 3`.")
        return line.error(Message("`in` takes a range, not a list."), hint)
    return None
