"""Mistakes in dice: another roller's notation, a suffix that we lack, or a space among them."""

import re

from rulesdsl.errors import Diagnostic, Span
from rulesdsl.messages import Message
from rulesdsl.syntax.mistakes.bad_line import BadLine, write
from rulesdsl.syntax.rollers.advice import advice, parsed
from rulesdsl.syntax.tokens import ENDS_OPERAND, span_of

_BEFORE_A_VALUE = (":", ",", "on", "by", "become", "up", "down", "most", "least", "per", "unless")


def _expression(line: BadLine) -> Span:
    """The whole expression that holds the token that doesn't fit, without the rest of its statement."""
    tokens = line.tokens
    if line.start == "expression":
        return span_of(line.source, tokens[0], tokens[-1])
    first, depth = min(line.head + 1, len(tokens) - 1), 0
    may_assign = line.keyword not in ("result", "expect", "line", "require", "table")
    for at, token in enumerate(tokens):
        is_condition = token.kind == "if" and at > first and tokens[at - 1].kind in (*ENDS_OPERAND, "FOREIGN")
        assigns = may_assign and token.kind in ("=", "+=", "-=")
        if at > line.head and not depth and (is_condition or assigns or token.key in (*_BEFORE_A_VALUE, "TEXT")):
            if at >= line.index:
                return span_of(line.source, tokens[min(first, at - 1)], tokens[at - 1])
            first, may_assign = min(at + 1, len(tokens) - 1), may_assign and not assigns
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
    return span_of(line.source, tokens[first], tokens[-1])


def other_roller(line: BadLine) -> Diagnostic | None:
    span = _expression(line)
    starts_before = (span.line, span.column) <= (line.span().line, line.span().column)
    if line.start == "cell" or not starts_before or parsed(span.text) or not (found := advice(span.text)):
        return None
    return Diagnostic("syntax", found.cause, line.span(), found.fix)


def foreign_suffix(line: BadLine) -> Diagnostic | None:
    if line.token.kind != "FOREIGN":
        return None
    if not (start := re.match(r"(?i)(!!?|r[or])([<>]=?|==?|[≤≥])", line.token.text)):
        hint = Message("The suffixes are `kh`, `kl`, `dh`, `dl`, `!`, `!!`, `ro` and `rr`.")
        hint += Message("A number or a comparison may follow each, as in `kh3`, `kh(n)`, `!>=5` or `ro1`.")
        return line.error(Message("`{word}` is not a suffix of dice here."), hint)
    hint = Message(
        "Write the match without spaces, as in `{suffix}5`, or `{suffix}(n)` for a value. "
        "To compare the sum, put a space before the sign."
    )
    return line.error(Message("`{word}` doesn't say which faces it takes."), hint.given(suffix=start[0]))


def foreign_notation(line: BadLine) -> Diagnostic | None:
    """What is left when no roller reads the whole expression."""
    token, before, after = line.token, line.at(-1), line.at(1)
    if re.match(r"(?i)[/!](r|roll|gr|gmroll|br|sr)\s+\S", line.span(0, len(line.tokens)).text[:200]):
        return line.error(Message("`{word}` is a chat command."), Message("Keep only the dice."), line.span(0, 1), "")
    if token.kind == "[" == after.kind:
        hint = Message("Write the dice alone, or group with `( )`.")
        return line.error(Message("`[[ ]]` is an inline roll of a virtual tabletop."), hint)
    if token.kind == "[" and before.kind in ("DICE", "SUFFIX", "NUMBER"):
        return line.error(Message("Dice take no tag in brackets."), Message("Name them with `let` instead."))
    if token.text == "{" and before.key == "d":
        hint = Message("Declare it like `die boost: 0, 0, 1, 2`, then roll `d(boost)`.")
        return line.error(Message("A die's faces are not listed in braces."), hint)
    if token.text == "{" and "NUMBER" in line.expected and before.kind not in ("in", ":"):
        hint = Message("`+` joins dice in a pool, `highest(…)` is its best die, and `max(…)` the best of some totals.")
        return line.error(Message("Dice are not grouped with braces."), hint)
    if token.text == "@" and before.kind == "NUMBER":
        hint = Message("`highest(…)` is the best die, and `lowest(highest(…, 2))` the second.")
        return line.error(Message("`@` is AnyDice's notation."), hint)
    if token.text in ("@", "$") or (token.text == "?" and after.text == "{"):
        hint = Message("Declare it, as in `input bonus: 0..5`, then write `bonus`.")
        return line.error(Message("This is how a macro reads a value."), hint)
    if token.kind == "COMMENT":
        hint = Message("Write the dice alone, and roll them several times with `--times`.")
        return line.error(Message("`#` doesn't repeat a roll."), hint)
    if token.key in ("adv", "dis", "advantage", "disadvantage") and before.kind in ("DICE", "NUMBER"):
        hint = Message("Roll two dice, with the suffix `kh1` for the better or `kl1` for the worse.")
        return line.error(Message("`{word}` is another roller's word."), hint)
    return None


def _rejoined(line: BadLine, cause: Message, joined: str, otherwise: Message) -> Diagnostic:
    """`joined` takes the place of the token that doesn't fit and the one before it."""
    whole, span = _expression(line), line.span(-1, 0)
    written = whole.source.lines[whole.line - 1]
    text = written[whole.column - 1 : span.column - 1] + joined + written[span.end_column - 1 : whole.end_column - 1]
    is_whole = whole.line == whole.end_line and len(text) <= 200 and parsed(text)
    return line.error(cause, write(text) if is_whole else otherwise, span, joined)


def loose_dice(line: BadLine) -> Diagnostic | None:
    token, before, after = line.token, line.at(-1), line.at(1)
    is_suffix = re.fullmatch(r"(?i)(k[hl]?|d[hl]|r[or])[0-9]*", token.text)
    if before.kind in ("DICE", "SUFFIX") and (token.text == "!" or is_suffix):
        cause = Message("A suffix follows its dice without a space.")
        return _rejoined(line, cause, before.text + token.text, Message("Remove the space."))
    if before.kind == "NUMBER" and token.kind in ("DICE", "DICE_OPEN") and token.text[0] in "dD":
        cause = Message("Dice are written without a space.")
        return _rejoined(line, cause, before.text + token.text, Message("Remove the space."))
    if (token.key == "d" and after.kind == "NUMBER") or (
        re.fullmatch(r"[0-9]*d", before.key) and token.kind == "NUMBER"
    ):
        return line.error(Message("Dice are written without spaces."), Message("Write them like `2d6`."))
    if before.kind == "NAME" and token.kind == "DICE" and token.text[0] in "dD" and "*" in line.expected:
        cause = Message("A count of dice that is a value stands in parentheses.")
        return _rejoined(line, cause, f"({before.text}){token.text}", Message("Put `{before}` in parentheses."))
    if before.kind == ")" and is_suffix:
        hint = Message("For a mixed pool, write `highest(…, 1)` or `lowest(…, 1)`.")
        return line.error(Message("A suffix only follows dice."), hint)
    return None
