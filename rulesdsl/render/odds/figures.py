"""Chances as figures that never mislead: what can happen is never 0%, and what may not is never 100%."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, count
from math import lcm, sqrt
from typing import NamedTuple

from rulesdsl.messages import figure, say
from rulesdsl.model import Options, Plain, Type

_Z = 1.96
"""A margin holds 95 times in 100."""


class Weights(NamedTuple):
    """Chances over one denominator, since adding long fractions one by one is slow."""

    of: dict[Plain, int]
    total: int


def weights(chances: Mapping[Plain, Fraction]) -> Weights:
    total = 1
    for chance in chances.values():
        if total % chance.denominator:
            total = lcm(total, chance.denominator)
    return Weights({value: each.numerator * (total // each.denominator) for value, each in chances.items()}, total)


def is_ordered(type_: Type) -> bool:
    return type_ == "number" or (isinstance(type_, Options) and type_.ordered)


def in_order(values: Iterable[Plain], type_: Type) -> list[Plain]:
    """Each value once: numbers rising, options as declared, true before false."""
    found = dict.fromkeys(values)
    if type_ == "bundle":
        return list(found)
    if isinstance(type_, Options):
        return [option.name for option in type_.options if option.name in found]
    return sorted(found, reverse=type_ == "flag")


def at_least(weights: Sequence[int], type_: Type) -> list[int]:
    """For values in order, the weight of each and all that are better: higher numbers, or earlier options."""
    return list(accumulate(reversed(weights)))[::-1] if type_ == "number" else list(accumulate(weights))


def ends(odds: Weights, rare: int) -> tuple[int, int]:
    """The lowest and highest numbers, once a tail of less than one chance in `rare` is left out at each end."""

    def past_the_tail(values: list[int]) -> int:
        sums = accumulate(odds.of[value] for value in values)
        return next(value for value, weight in zip(values, sums, strict=True) if weight * rare >= odds.total)

    rising = sorted(map(int, odds.of))
    return past_the_tail(rising), past_the_tail(rising[::-1])


def round_step(span: float, most: float, whole: bool = False) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that cuts the span into no more than so many parts."""
    steps = (digit * 10**power for power in count(0 if whole else -6) for digit in (1, 2, 5))
    step: float = next(step for step in steps if span <= step * max(most, 1))
    return step


def mean_and_spread(odds: Weights, mean: Fraction | None = None) -> tuple[float, float]:
    """The spread is the standard deviation. `mean` is known apart when the highest value stands for many."""
    first = sum(int(value) * weight for value, weight in odds.of.items())
    second = sum(int(value) ** 2 * weight for value, weight in odds.of.items())
    return first / odds.total if mean is None else float(mean), sqrt((second * odds.total - first**2) / odds.total**2)


def percent_text(weight: int, total: int, estimate: bool = False) -> str:
    """An estimate is neither 0% nor 100%: no number of rolls shows that."""
    hundredths = (weight * 20_000 + total) // (2 * total)
    if estimate:
        return figure(f"~{min(max(hundredths, 1), 9_999) / 100:.2f}%") if weight else say("not seen")
    if weight in (0, total):
        return figure("100%" if weight else "0%")
    return figure("<0.01%" if hundredths == 0 else ">99.99%" if hundredths == 10_000 else f"{hundredths / 100:.2f}%")


def chance_text(chance: Fraction, estimate: bool = False) -> str:
    return percent_text(chance.numerator, chance.denominator, estimate)


def short_chance_text(chance: Fraction, estimate: bool = False) -> str:
    """To a whole percent, for a narrow place."""
    if not estimate and chance in (0, 1):
        return figure(f"{chance * 100}%")
    whole = (chance * 200 + 1) // 2
    return figure("<1%" if whole < 1 else ">99%" if whole > 99 else f"{'~' * estimate}{whole}%")


def percent(weight: int, total: int, estimate: bool = False) -> float:
    """To four places, and for a chance too small for those, to four digits."""
    exact = weight * 100 / total
    if weight < total or estimate:
        return min(round(exact, 4), 99.9999) or (max(float(f"{exact:.4g}"), 1e-300) if weight else 0.0)
    return 100.0


def shift_text(shift: Fraction) -> str:
    """In points. What moves at all is never shown as 0."""
    if not shift:
        return ""
    points = int(abs(shift) * 10_000 + Fraction(1, 2))
    return ("+" if shift > 0 else "-") + figure(f"{points / 100:.2f}" if points else "<0.01")


def margin(weight: int, total: int, samples: int) -> float:
    """In points. This is Agresti and Coull's interval, which stays honest near 0% and 100%."""
    size = samples + _Z**2
    share = (weight / total * samples + _Z**2 / 2) / size
    return 100 * (_Z * sqrt(share * (1 - share) / size) + abs(share - weight / total))


def margin_text(points: float) -> str:
    return figure(f"±{max(points, 0.01):.2f}")


def widest_margin(samples: int) -> str:
    return margin_text(margin(1, 2, samples))


def fraction_text(chance: Fraction) -> str:
    top = _digits(chance.numerator)
    return top if chance.denominator == 1 else f"{top}/{_digits(chance.denominator)}"


@lru_cache(maxsize=256)
def _digits(number: int) -> str:
    """`str` refuses a number past some thousands of digits."""
    return str(number) if number.bit_length() < 2_000 else str(Decimal(number))


def number_text(number: float) -> str:
    text = f"{number:.2f}"
    return figure("0.00" if text == "-0.00" else text)


def bar(share: float, length: int) -> str:
    """What is possible always leaves a mark."""
    whole, eighths = divmod(max(round(share * length * 8), 1), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()
