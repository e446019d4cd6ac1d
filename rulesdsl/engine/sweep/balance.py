"""Balancing: what each input is worth to a chance or a mean, and which points of a sweep come nearest to a target."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.engine.failures import Failure, Refused, Unanswered
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.odds import Impossible, Odds, OddsQuery
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.sweep.axes import every_value
from rulesdsl.engine.sweep.survey import Survey
from rulesdsl.engine.values import Shown, plain, quoted_name
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget, OverBudget, Watch
from rulesdsl.messages import Message
from rulesdsl.model import Characters, Options, Plain, Value

_TARGET = re.compile(r"\s*([-+]?[0-9]{0,18}[.,]?[0-9]{1,18}|[-+]?[0-9]{1,18}/0{0,18}[1-9][0-9]{0,18})\s*(%?)\s*")


class Nudge(NamedTuple):
    """One input, changed a little."""

    input: str
    before: Plain
    to: Plain


class Worth(NamedTuple):
    base: Fraction
    """The chance or the mean, before any change."""
    nudged: tuple[tuple[Nudge, Fraction], ...]
    """What it is after each, the largest shift first."""
    skipped: tuple[tuple[Nudge, RulesError], ...]

    @property
    def moved(self) -> list[tuple[Nudge, Fraction, Fraction]]:
        """Those that make a difference, each with its shift too."""
        return [(nudge, value, value - self.base) for nudge, value in self.nudged if value != self.base]


class NearPoint(NamedTuple):
    inputs: Mapping[str, Shown]
    value: Fraction


def check_measurable(query: OddsQuery) -> None:
    """Only a condition or a number comes down to one figure."""
    if query.type in ("flag", "number"):
        return
    hint = Message('Ask about one condition or one number, as in `--of "total >= 8"`.')
    if isinstance(query.type, Options):
        if query.type.ordered:
            hint = Message('Ask about a condition, as in `--of "{of} >= {option}"`.')
        else:
            hint = Message('Ask about a condition, as in `--of "{of} is {option}"`.')
        options = query.type.options
        hint = hint.given(of=quoted_name(query.of), option=options[(len(options) - 1) // 2].name)
    cause = Message("`{of}` has no single chance or mean to balance.", of=quoted_name(query.of))
    raise RulesError.of("usage", cause, hint)


def measure(odds: Odds) -> Fraction:
    """The chance of a condition, or the mean of a number."""
    if odds.mean is not None:
        return odds.mean
    return sum([value * chance for value, chance in odds.chances.items()], Fraction())


def nudges_of(value: Value, before: Plain) -> list[Nudge]:
    """A flag turned over, a number one higher (one lower at its top), or each other option."""
    others = every_value(value)
    if isinstance(others, range):
        others = [each for each in (int(before) + 1, int(before) - 1) if each in others][:1]
    return [Nudge(value.name, before, other) for other in others if other != before]


def nudges(situation: Situation) -> Iterator[Nudge]:
    for value in situation.rule.inputs:
        if (before := _standing(situation, value)) is not None:
            yield from nudges_of(value, before)


def ranked(base: Fraction, tried: Iterable[tuple[Nudge, Fraction | RulesError]]) -> Worth:
    tried = list(tried)
    found = [(nudge, each) for nudge, each in tried if isinstance(each, Fraction)]
    skipped = [(nudge, each) for nudge, each in tried if isinstance(each, RulesError)]
    return Worth(base, tuple(sorted(found, key=lambda each: -abs(each[1] - base))), tuple(skipped))


def _standing(situation: Situation, value: Value) -> Plain | None:
    """None for an ask that is left open, and for characters unless they are only counted."""
    held = situation.slots[value.slot]
    if isinstance(value.type, Characters):
        is_count = value.type.listed and not isinstance(situation.chosen.get(value.slot), tuple)
        return len(held) if is_count else None
    return None if held is None else plain(held, value.type)


def worth(
    query: OddsQuery,
    situation: Situation,
    standing: Odds,
    dice: Faces | None = None,
    samples: int | None = None,
    seed: int = 0,
    watch: Watch = None,
) -> Worth:
    """From the odds that are `standing`. Each change has steps of its own.

    Estimates share their seed, so that an input that changes nothing shows it."""
    check_measurable(query)
    changes = list(nudges(situation))

    def measured(place: int, nudge: Nudge) -> Fraction | RulesError:
        point = situation.given({nudge.input: nudge.to})
        part = watch and (lambda share: watch((place + share) / len(changes)))
        try:
            if samples:
                return measure(query.estimate(point, samples, seed, dice, part))
            return measure(query.exact(point, dice, Budget(situation.game.ruleset.limits, part)))
        except RulesError as error:
            # Real dice may no longer suit a pool that has grown.
            if dice or isinstance(error, Refused | Impossible | Unanswered | Failure | OverBudget):
                return error
            raise

    return ranked(measure(standing), ((nudge, measured(place, nudge)) for place, nudge in enumerate(changes)))


def read_target(text: str, query: OddsQuery) -> Fraction:
    """`65%`, `0.65` or `13/20` for a condition; `7.5` for a mean. A decimal comma will do."""
    check_measurable(query)
    found = _TARGET.fullmatch(text.replace("−", "-"))
    target = found and Fraction(found[1].replace(",", ".")) / (100 if found[2] else 1)
    if query.type == "flag":
        if target is not None and 0 <= target <= 1:
            return target
        cause = Message("`{of}` is a condition, so its target is a chance from 0% to 100%, not `{text}`.")
        hint = Message("Write it as in `--target 65%` or `--target 2/3`.")
    else:
        if found and target is not None and not found[2]:
            return target
        cause = Message("`{of}` is a number, so its target is a mean, not `{text}`.")
        hint = Message('Write it as in `--target 7.5`. For a chance, ask about a condition, as in `--of "{of} >= 8"`.')
    of = quoted_name(query.of)
    raise RulesError.of("usage", cause.given(of=of, text=text[:60]), hint.given(of=of))


def nearest_points(survey: Survey, target: Fraction) -> list[NearPoint]:
    """All that have odds, the nearest first, and equally near ones in the order of the sweep."""
    subject = survey.subjects[0]
    points = (NearPoint(each.inputs, measure(each.odds[subject])) for each in survey.points if subject in each.odds)
    return sorted(points, key=lambda point: abs(point.value - target))
