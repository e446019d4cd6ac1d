"""Takes an expression, and says how to spell what other rollers mean by it, or that they read it another way."""

import re
from typing import NamedTuple

from rulesdsl.errors import Diagnostic, RulesError, Source
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import NOTHING, Message, Plural, code, listing, verbatim
from rulesdsl.syntax.expressions import ExpressionParser
from rulesdsl.syntax.lalr import UnexpectedToken
from rulesdsl.syntax.rollers.dialects import (
    AVRAE,
    MIXED,
    OURS,
    ROLL20,
    ROLLERS,
    Dialect,
    Fractional,
    NoSpelling,
    NotTheirs,
)
from rulesdsl.syntax.rollers.reader import Spelling, spell
from rulesdsl.syntax.tokens import SIGNS, Scanner, plain_signs
from rulesdsl.syntax.tree import Dice, Expr, Written, parts

_LONGEST = 200
Reading = Spelling | type[NoSpelling]


class Advice(NamedTuple):
    cause: Message
    fix: Message


def parsed(text: str) -> Expr | None:
    """The tree of a text that is an expression here."""
    scanner = Scanner(DEFAULT_LIMITS.nesting)
    scanner.feed(text, 1)
    try:
        return ExpressionParser(Source("", (text,)), DEFAULT_LIMITS).read_expression(scanner.tokens)
    except (UnexpectedToken, RulesError):
        return None


def _reading(text: str, dialect: Dialect) -> Reading | None:
    """None if the text is not that roller's."""
    plain = re.sub("[≤≥≠]", lambda sign: SIGNS[sign[0]], "".join(map(_plain, text)))
    try:
        spelling = spell(plain, dialect)
    except NotTheirs:
        return None
    except NoSpelling as refusal:
        return type(refusal)
    return spelling if parsed(spelling.expression) else None


def _plain(character: str) -> str:
    return character if (plain := plain_signs(character)) == "_" else plain


def readings(text: str) -> dict[Reading, list[str]]:
    """Each thing that the text means to some roller, with the names of those rollers."""
    found: dict[Reading, list[str]] = {}
    for dialect in ROLLERS if len(text) <= _LONGEST else ():
        if reading := _reading(text, dialect):
            found.setdefault(reading, []).append(dialect.name)
    return found


def advice(text: str) -> Advice | None:
    """For an expression that was refused. None if it is no roller's notation."""
    if len(text) <= _LONGEST and (ours := _from_books(text)) != text and isinstance(_reading(ours, OURS), Spelling):
        return Advice(Message("`{text}` is a book's notation.", text=text), Message("Write `{text}`.", text=ours))
    if len(text) > _LONGEST or not re.search(r"(?i)d[0-9%f({\[c]|[{(][^(]*,.*[})][kpd]|^[/!]r|\[\[", text):
        return None
    found = readings(text)
    if not found and isinstance(mixed := _reading(text, MIXED), Spelling):
        found = {mixed: []}
    # `3d6x5` is how books multiply.
    product = re.sub(r"(?i)(?<![a-z_])(d([0-9]+))x(?!\2\b)(?=[0-9]+\b(?![<>=]))", r"\1 * ", text)
    multiplied = product != text and isinstance(_reading(product, OURS), Spelling)
    spellings = [each for each in found if isinstance(each, Spelling)]
    if not found or (parsed(text) and any(parsed(each.expression) == parsed(text) for each in spellings)):
        return None
    cause = Message("`{text}` is another roller's notation.", text=text)
    fix = _choices(found)
    if multiplied:
        fix += Message("To multiply, write `{text}`.", text=product)
    elif len(spellings) > 1:
        cause = Message("Dice rollers disagree on what `{text}` means.", text=text)
    elif len(spellings) == len(found):
        [only], [names] = spellings, found.values()
        if 0 < len(names) < 4:
            cause = Message("`{text}` is the notation of {rollers}.", text=text, rollers=listing(map(verbatim, names)))
        fix = _how(only)
    if re.search("(?i)c[sf][<>=0-9]", text) and any(ROLL20.name in names for names in found.values()):
        fix += Message("In Roll20, `cs` and `cf` only colour the dice.")
    return Advice(cause, fix)


def _from_books(text: str) -> str:
    """German books write `2W6`, and many write `4d6-L` to drop the lowest die."""
    text = re.sub(r"\b([0-9]+[wW]|W)(?=[0-9]+\b)", lambda found: f"{found[1][:-1]}d", text)
    return re.sub(r"\b([0-9]+[dD][0-9]+) ?- ?([LH])\b", lambda it: f"{it[1]}d{it[2].lower()}1", text)


def _how(spelling: Spelling) -> Message:
    expression, dice, lines = code(spelling.expression), [*map(code, spelling.dice)], [*map(code, spelling.lines)]
    if not (dice or lines):
        return Message("Write `{text}`.", text=expression)
    how = Message("Declare {dice} at the top of a rule file.", dice=listing(dice)) if dice else NOTHING
    if lines:
        give = Plural("Give a rule the line {lines}.", "Give a rule these lines, in order: {lines}.", len(lines))
        how += give.given(lines=listing(lines))
    return how + Message("The result is then `{text}`.", text=expression)


def _choices(found: dict[Reading, list[str]]) -> Message:
    said = NOTHING
    for reading, names in sorted(found.items(), key=lambda each: not isinstance(each[0], Spelling)):
        rollers = listing(map(verbatim, names))
        if not isinstance(reading, Spelling):
            said += reading.why.given(rollers=rollers)
        elif reading.dice or reading.lines:
            said += Message("What it means in {rollers} takes a rule file.", rollers=rollers) + _how(reading)
        else:
            text = code(reading.expression)
            said += Message("For what it means in {rollers}, write `{text}`.", rollers=rollers, text=text)
    texts = " ".join(each.expression for each in found if isinstance(each, Spelling))
    if re.search("ro[-0-9<>=]", texts) and re.search("rr[-0-9<>=]", texts):
        said += Message("`ro` rerolls once, and `rr` until the die no longer matches.")
    if set(found) == {NoSpelling}:
        said += Message("A rule can do more: name the dice with `pool`, and read them with `count`, `only` and `sum`.")
    return said


def remark(text: str) -> Diagnostic | None:
    """A warning for an expression that is right here, but looks meant for a roller that reads it another way."""
    if len(text) > _LONGEST or not (tree := parsed(text)):
        return None
    dice = [each for each in parts([tree]) if isinstance(each, Dice)]
    compared = [each for each in dice if re.match("[<>=≤≥]|!=", text[each.span.end_column - 1 :])]
    counts = [each for each in compared if _looks_counted(each, text)]
    # Where the sum is plainly meant, a space keeps every roller from counting.
    spaced = text
    for end in sorted((each.span.end_column - 1 for each in compared if each not in counts), reverse=True):
        spaced = f"{spaced[:end]} {spaced[end:]}"
    others = _other_readings(spaced) if counts or any(each.suffixes for each in dice) else {}
    if not (counts and others) and not any(isinstance(each, Spelling) for each in others):
        return next(filter(None, (_never_explodes(each, text) for each in dice)), None)
    cause = Message("Here the suffixes of `{text}` apply one by one as written, and `<` and `>` leave the number out.")
    fix = _choices(others)
    if counts:
        cause = Message("Here `{text}` compares the sum of the dice.")
        fix += Message("If you mean the sum, put spaces round the sign.")
    return Diagnostic("other-roller", cause.given(text=text), None, fix, "warning")


def _other_readings(text: str) -> dict[Reading, list[str]]:
    """Without the differences that would be raised at every roll: `/`, `d66`, and Avrae's `k3` and `d%`."""
    ours = _reading(text, OURS)
    if not isinstance(ours, Spelling) or "d66" in text.lower():
        return {}
    passed_over = [AVRAE.name] if re.search(r"(?i)k[0-9]|d%", text) else []
    return {it: names for it, names in readings(text).items() if it not in (ours, Fractional) and names != passed_over}


def _number(expr: object) -> int | None:
    return expr.value if isinstance(expr, Written) and type(expr.value) is int else None


def _top(dice: Dice) -> int | None:
    return {"%": 100, "F": 1}.get(dice.sides) if isinstance(dice.sides, str) else _number(dice.sides)


def _looks_counted(dice: Dice, text: str) -> bool:
    """Whether the comparison that touches these dice has a number that one of them can show, and may not be ours."""
    sign = re.match("([<>=!≤≥]+)(-?[0-9]+)(?![0-9]*[dD][0-9%fF(])", text[dice.span.end_column - 1 :])
    verbs = {each.verb for each in dice.suffixes}
    if not sign or (int(sign[2]) > (_top(dice) or 0) and "compound" not in verbs):
        return False
    # `2d20kh1>=15` is one die, and the same either way. But `d6!=6` explodes elsewhere, and `4d6k>2` keeps.
    kept = [_number(each.amount) for each in dice.suffixes if each.verb.startswith("keep")]
    is_one = 1 in kept or (_number(dice.count or Written(1, dice.span)) == 1 and "explode" not in verbs)
    return sign[1] == "!=" or dice.span.text[-1] in "kK" or not is_one


def _never_explodes(dice: Dice, text: str) -> Diagnostic | None:
    """`5d6!!>8` is how people try to count the dice that compound past 8."""
    last, top = dice.suffixes[-1] if dice.suffixes else None, _top(dice)
    if not (last and last.match and top) or last.verb not in ("explode", "compound"):
        return None
    sign, target = last.match.operator, _number(last.match.operands[0])
    is_compounded = any(each.verb == "compound" for each in dice.suffixes[:-1])
    if target is None or is_compounded or sign not in (">", ">=", "=") or target + (sign == ">") <= top:
        return None
    before, after = text[: dice.span.column - 1], text[dice.span.end_column - 1 :]
    test = f"{text[dice.span.column - 1 : last.match.span.column - 1]} {sign} {target}"
    cause = Message("`{dice}` never explodes: no die shows more than {top}.", dice=dice.span.text, top=top)
    fix = Message("Leave the comparison out to explode on {top}.", top=top)
    if last.verb == "compound":
        counted = code("{before}count({test}){after}", before=before, after=after)
        fix = Message("To count the dice that match once they have compounded, write `{text}`.")
        fix = fix.given(text=counted.given(test=test))
        if sign == ">":
            inclusive = counted.given(test=test.replace(" > ", " >= "))
            fix += Message("Roll20's `>` includes the number, as in `{text}`.", text=inclusive)
    if not (before + after).strip():
        fix += Message("To compare the sum, write `{text}`.", text=test)
    return Diagnostic("other-roller", cause, None, fix, "warning")
