"""Works out what a table is rolled with: the dice that its header names, or else those that its rows fit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

from rulesdsl.check.ruleset import expression_ruleset
from rulesdsl.engine.tables import merged, stretch_text
from rulesdsl.errors import RulesError
from rulesdsl.importer.faces import closed, digit_sides, ends_of, is_open, size_of
from rulesdsl.importer.tables import DieTable, RowFaces
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import Message, code, listing
from rulesdsl.model import Stretch
from rulesdsl.syntax.tokens import plain_signs
from rulesdsl.words import fold

_DIE = r"[0-9]{0,4}d(?:[0-9]{1,9}|%|f|\([0-9]{1,9}\))(?:[kd][hl][0-9]{0,4})?"
_TERM = rf"(?:{_DIE}|[0-9]{{1,9}})(?!\w)"
DICE = re.compile(rf"(?<![\w%])(?:[0-9]{{1,9}} ?[-+*] ?(?=[0-9]*d))?{_DIE}(?!\w)(?: ?[-+*] ?{_TERM}){{0,20}}", re.I)
ROLL_WORDS = frozenset(
    {"roll", "rolls", "rolled", "dice", "die", "result", "total", "score", "range"}
    | {"jet", "de", "des", "lancer", "tirage", "resultat"}
)
"""Folded. They head a column of rolls."""
_FILLERS = ROLL_WORDS | {"a", "on", "the", "of", "du", "un", "le"}
_FORMULA = re.compile(r"(?:[0-9 +*/()<>=!%-]|[dfkhl]|r[or]){1,100}")
_SUMMED = re.compile(r"([-+]?)(?:([0-9]*)d\(?([0-9]+|%|f)\)?(?:k[hl]([0-9]*))?|([0-9]+))")
_IN_WORDS = re.compile(r"\b(?:([0-9]) )?dés? (?:à )?(4|6|8|10|12|20|100)\b(?: faces)?(?![-d])")
_USUAL_SIDES = (4, 6, 8, 10, 12, 20)


def dice_in(text: str) -> list[str]:
    return [found[0] for found in DICE.finditer(_plain(text))]


def _plain(text: str) -> str:
    return _IN_WORDS.sub(r"\1d\2", plain_signs(text[:400]).lower())


def heads_rolls(header: str) -> bool:
    """Whether it is dice or a word such as `Roll`, with nothing else but small words."""
    words = _other_words(header)
    return _FILLERS.issuperset(words) and bool(dice_in(header) or ROLL_WORDS.intersection(words))


def _other_words(header: str) -> list[str]:
    return re.findall(r"\w+", fold(DICE.sub(" ", _plain(header))))


@lru_cache(maxsize=1024)
def formula(text: str) -> str | None:
    """Another roller's dice as the language spells them, if it has them. No name or call gets through."""
    plain = plain_signs(text).lower().strip()
    # To other rollers, a d66 has 66 sides.
    plain = re.sub(r"d(666?)(?![0-9])", r"d(\1)", re.sub(r"(?<=[0-9)]) ?x ?(?=[0-9]{2})", " * ", plain))
    # Others don't round a division down, and they read a comparison as a count of dice.
    if not _FORMULA.fullmatch(plain) or re.search(r"/|(?<![!or<>])[<>=]|(?<![0-9)])[khl]{3}", plain):
        return None
    try:
        expression_ruleset(plain)
    except RulesError:
        return None
    return plain.replace("df", "dF")


def foundry_formula(text: str) -> str | None:
    """To Foundry, `x` explodes a die, and words in brackets or after `#` are a label."""
    plain = re.sub(r"#.*|\[[^\[\]]*\]", "", text)
    return None if re.search("(?i)x ?[0-9]", plain) else formula(plain.lower().replace("x", "!"))


def plain_die(sides: int) -> str:
    return "" if sides > DEFAULT_LIMITS.sides else f"d({sides})" if sides in (66, 666) else f"d{sides}"


def digit_dice(sides: str, spelled_out: bool = False) -> str:
    if sides in ("66", "666") and not spelled_out:
        return f"d{sides}"
    return " + ".join(f"d{side} * {10**place}" if place else f"d{side}" for place, side in _places(sides))


def _places(sides: str) -> list[tuple[int, str]]:
    return list(zip(reversed(range(len(sides))), sides, strict=True))


def reach(dice: str) -> list[Stretch] | None:
    """The totals of plain dice, added up or read as digits. None for any others."""
    text = dice.lower().replace(" ", "")
    sides = text[1:] if text in ("d66", "d666") else "".join(re.findall(r"d([0-9])", text))
    if 2 <= len(sides) <= 3 and text == digit_dice(sides).replace(" ", ""):
        rolls = product(*(range(1, int(side) + 1) for side in sides))
        return merged((total, total) for total in (int("".join(map(str, roll))) for roll in rolls))
    if not text or _SUMMED.sub("", text) or "d66" in text:
        return None
    low = high = 0
    for sign, count, faces, kept, number in _SUMMED.findall(text):
        times = int(kept or 1) if "k" in text and kept else int(count or 1)
        least, most = (int(number),) * 2 if number else {"%": (1, 100), "f": (-1, 1)}.get(faces) or (1, int(faces))
        low, high = (
            (low - times * most, high - times * least) if sign == "-" else (low + times * least, high + times * most)
        )
    return None if re.search(r"k[hl](?![0-9])", text) else [(low, high)]


def dice_for(text: str, count: int) -> tuple[str, Sequence[int]] | None:
    """Dice that the text names and that have so many totals, with those totals."""
    for dice in dice_in(text):
        if (totals := reach(dice)) and size_of(totals) == count and formula(dice):
            return dice, [roll for low, high in closed([tuple(totals)]) for roll in range(low, high + 1)]
    return None


def settle_dice(table: DieTable, header: str, nearby: str = "") -> None:
    """Gives the table its dice, or leaves it to an input. `nearby` is the heading and the words just above it."""
    named = list(dict.fromkeys(dice_in(header)))
    bare = re.sub(r"(?i)^dice ?:", "", header).strip()
    whole = formula(bare) if named and not DICE.fullmatch(plain_signs(bare)) else None
    named = [whole] if whole else named
    if not table.rows:
        return
    _read_zero_as_ten(table, named)
    rows = table.rows
    if len(named) > 1:
        cause = Message("The header `{header}` names several dice, so the roll is an input.", header=header)
        table.remark(cause)
    elif named and (sides := digit_sides(rows)) and re.fullmatch(rf"[1{len(sides)}]?d{max(sides)}", named[0]):
        table.dice = digit_dice(sides)
        table.remark(Message("The rows read `{header}` as digits, and so does the draft.", header=header))
    elif named:
        table.dice = _as_named(named[0], rows)
        if not table.dice:
            table.remark(Message("The dice `{dice}` can't be rolled here, so the roll is an input.", dice=header))
        elif not whole and not heads_rolls(header):
            cause = Message("The header says `{header}`, and the draft rolls just `{dice}`.", header=header)
            table.remark(cause.given(dice=table.dice))
        if (ends := ends_of(rows)) and min(ends) == 0 and reach(table.dice) == [(1, max(ends) + 1)]:
            table.dice += " - 1"
            table.remark(Message("The rows start at 0, so the draft rolls `{dice}`.", dice=table.dice))
    elif dice := _fitting(rows, nearby):
        table.dice = dice
        table.remark(Message("No die heads the rows. They fit `{dice}`, which the draft rolls.", dice=dice))
    else:
        table.remark(Message("No die heads the rows, and none fits them, so the roll is an input."))
    remark_on_coverage(table)


def _as_named(dice: str, rows: Sequence[RowFaces]) -> str:
    if found := re.fullmatch(r"1?d([2-8]{2,3})", dice):
        ends = [str(end) for end in ends_of(rows)]
        fits = [
            len(end) == len(found[1]) and all("1" <= a <= b for a, b in zip(end, found[1], strict=True)) for end in ends
        ]
        # One mistyped row doesn't make a d66 a die with 66 sides.
        if min(map(int, ends)) >= 10 ** (len(found[1]) - 1) and sum(fits) >= 0.8 * len(fits):
            return digit_dice(found[1])
    return formula(re.sub(r"^(1?d)00$", r"\g<1>100", dice)) or ""


def _fitting(rows: Sequence[RowFaces], nearby: str) -> str:
    if is_open(rows):
        return ""
    ends = ends_of(rows)
    low, high = min(ends), max(ends)
    if (sides := digit_sides(rows)) and (len(set(sides)) == 1 or len(rows) > int(max(sides))):
        return digit_dice(sides)
    if low == 1:
        return plain_die(high)
    for dice in filter(None, map(formula, dice_in(nearby))):
        if reach(dice) == [(low, high)]:
            return dice
    if low == 0 and high in (9, 99):
        return f"d{high + 1} - 1"
    return f"{low}d{high // low}" if 2 <= low <= 5 and high % low == 0 and high // low in _USUAL_SIDES else ""


def _read_zero_as_ten(table: DieTable, named: list[str]) -> None:
    ends = ends_of(table.rows)
    top = next((int(each.split("d")[1]) for each in named if re.fullmatch(r"1?d10+", each)), max(ends) + 1)
    if top in (10, 100) and min(ends) == 0 and max(ends) < top and (0, 0) not in table.rows[0][:1]:
        table.entries = [
            entry._replace(faces=entry.faces and tuple((top, top) if each == (0, 0) else each for each in entry.faces))
            for entry in table.entries
        ]


def uncovered(whole: Sequence[Stretch], taken: Sequence[Stretch]) -> list[Stretch]:
    """What `taken` leaves of `whole`, whose stretches are closed."""
    left: list[Stretch] = []
    taken = merged(taken)
    for low, high in whole:
        assert low is not None and high is not None
        for start, end in taken:
            if low <= high and (end is None or end >= low) and (start is None or start <= high):
                left += [(low, start - 1)] if start is not None and start > low else []
                low = high + 1 if end is None else end + 1
        left += [(low, high)] if low <= high else []
    return left


def remark_on_coverage(table: DieTable) -> None:
    """Lint finds these too. They are said here since a misread table has them as well."""
    if not (totals := reach(table.dice)):
        return
    rows, stretches = table.rows, sorted(closed(table.rows))
    shared = [(b[0], min(a[1], b[1])) for a, b in pairwise(stretches) if b[0] <= a[1]]
    span = [(totals[0][0], totals[-1][1])]
    for found, cause in (
        (uncovered(totals, [each for faces in rows for each in faces]), Message("No row takes {rolls} on `{dice}`.")),
        (merged(shared), Message("More than one row takes {rolls} on `{dice}`.")),
        ([] if is_open(rows) else uncovered(merged(stretches), span), Message("`{dice}` never rolls {rolls}.")),
    ):
        if found:
            rolls = listing([code(stretch_text(*each)) for each in found], most=8)
            table.remark(cause.given(rolls=rolls, dice=table.dice))
