"""The odds that a player most wants: a rule's result, as the input that matters most goes through its range.

All the work is counted, so that a book takes a bounded time and is the same on every machine.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from attrs import evolve

from rulesdsl.engine.failures import Refused
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.lengths import has_length
from rulesdsl.engine.odds import Odds, OddsQuery, row_subjects
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import every_value, usual_value
from rulesdsl.engine.sweep.survey import Sweep
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget
from rulesdsl.messages import NOTHING, Message
from rulesdsl.model import Characters, Options, Plain, Rule, Value
from rulesdsl.model.analysis import needed_for, value_rolls
from rulesdsl.model.builders import slot
from rulesdsl.model.rules import Question
from rulesdsl.model.scenes import ROUNDS

Chances = Mapping[Plain, Fraction]

BOOK_STEPS = 24_000_000
_RULE_STEPS = 4_000_000
_LEAST_STEPS = 40_000
"""What a rule has even when those before it have used the whole budget."""
_POINT_STEPS = 800_000
_MOST_ROWS = 9
_MOST_INPUTS = 24
_TELLING = 0.6
"""An input tells enough if it moves the odds by this share of the most that any does.

Of those, the first is taken, since authors put the main one first."""
MOST_OUTCOMES = 24
_MOST_TABLES = 3
_TOO_LONG = Message("No odds are given: they would take too long to work out exactly.")
_REFUSED = Message("No odds are given: this rule does not apply with the default values.")
_FAILS = Message("No odds are given: in some cases this rule does not say what happens.")
_TROUBLES = {"limit": _TOO_LONG, "endless-scene": Message("No odds are given: this scene may never end.")}
_STRIDES = tuple(digit * 10**power for power in range(10) for digit in (1, 2, 5))


class Series(NamedTuple):
    """The odds as one input varies: one table of the book."""

    fixed: Mapping[Value, Plain]
    """What is not at its default."""
    axis: Value | None
    rows: Sequence[tuple[Plain, Chances]]
    gaps: bool = False
    """Some values of the input have no odds, and so no row."""


def studies_of(game: Game, rule: Rule, steps_left: int) -> "tuple[list[Study], int]":
    """Of the rule's result, or else of its first report that has odds; and the steps that they took.

    None if its answer owes nothing to dice. Texts that are too many to list give way to the rows that they come from.
    """
    for place in rule.reports if rule.result is None else [rule.result]:
        subject = rule.values[place]
        if subject.type == "symbol dice" or isinstance(subject.type, Characters) or not _rolls(rule, subject):
            continue
        study = Study(game, rule, subject, steps_left)
        texts = {text for series in study.series for _, chances in series.rows for text in chances}
        tables = [each for each in row_subjects(rule).values() if each in study.needed and _rolls(rule, each)]
        is_short = all(each.table and len(each.table.rows) <= MOST_OUTCOMES for each in tables)
        is_many = len(texts) > MOST_OUTCOMES and is_short if texts else study.trouble is _TOO_LONG
        of_rows, spent = [], study.spent
        for table in tables[:_MOST_TABLES] if subject.type == "text" and is_many else ():
            of_rows.append(Study(game, rule, table, steps_left - spent))
            spent += of_rows[-1].spent
        return [each for each in of_rows if each.series] or [study], spent
    return [], 0


def _needed(rule: Rule, subject: Value) -> list[Value]:
    return [rule.values[each] for each in sorted(needed_for(rule.values, [subject.slot]))]


def _rolls(rule: Rule, subject: Value) -> bool:
    return any(map(value_rolls, _needed(rule, subject)))


def length_odds(game: Game, rule: Rule, steps_left: int) -> tuple[Odds | None, int]:
    """Those of a scene's rounds, if they can be had; and the steps that they took."""
    if not has_length(rule):
        return None, 0
    limits = game.ruleset.limits
    budget = Budget(evolve(limits, steps=min(limits.steps, 2 * _POINT_STEPS, max(steps_left, _LEAST_STEPS))))
    try:
        situation = Situation(game, rule).given({value.name: given for value, given in stand_ins(rule).items()})
        return OddsQuery(game, rule, ROUNDS).exact(situation, budget=budget), budget.spent
    except RulesError:
        return None, budget.spent


def stand_ins(rule: Rule) -> dict[Value, Plain]:
    """A usual value for each input that must be given."""
    return {value: usual_value(value) for value in rule.inputs if _must_be_given(value)}


class Study:
    """The `series` worth a table for one value, which reads the `needed` ones; or else the `trouble` that left none."""

    def __init__(self, game: Game, rule: Rule, subject: Value, steps_left: int) -> None:
        self.rule = rule
        self.subject = subject
        self.needed = _needed(rule, subject)
        self.limits = game.ruleset.limits
        # A table with columns holds the place of its row.
        row = Question(slot(subject), ()) if subject.parts else None
        self.asked = OddsQuery(game, rule, None if subject.kind == "result" else subject.name, built=row)
        self.steps = max(min(steps_left, _RULE_STEPS), _LEAST_STEPS)
        self.spent = 0
        self.trouble = NOTHING
        self.sweep = Sweep(Situation(game, rule), self._solve)
        self.series = self._telling_series()

    def _telling_series(self) -> list[Series]:
        fixed = stand_ins(self.rule)
        self.at(fixed)
        inputs = [value for value in self.needed if value.kind in ("input", "field") and not value.parts]
        inputs += [value for value in self.needed if value.kind == "setting"]
        inputs = [value for value in inputs if not isinstance(value.type, Characters) or value.type.listed]
        inputs = inputs[:_MOST_INPUTS]
        # The larger part of the budget is kept for the rows themselves.
        spans = {value: self._span(fixed, value) for value in inputs if self.spent < self.steps // 3}
        most = max((shift for _, shift in spans.values()), default=0)
        telling = [value for value, (_, shift) in spans.items() if shift and shift >= most * _TELLING]
        telling += [value for value, (_, shift) in spans.items() if not most and self.at(fixed) is None]
        # Numbers and counts come first, and of those the ones that have no default.
        telling.sort(key=lambda it: (not it.bounds and not isinstance(it.type, Characters), it not in fixed))
        for axis in telling:
            if (series := _trimmed(self._series(fixed, axis, spans[axis][0]))).rows:
                return [series, *self._revealing(series, inputs)]
        chances = self.at(fixed)
        return [Series(fixed, None, [(0, chances)])] if chances else []

    def at(self, inputs: Mapping[Value, Plain]) -> Chances | None:
        answer = self.sweep.at({value.name: given for value, given in inputs.items()})
        if isinstance(answer, Odds):
            return answer.chances
        trouble = _REFUSED if isinstance(answer, Refused) else _TROUBLES.get(answer.code, _FAILS)
        self.trouble = self.trouble or trouble
        return None

    def _solve(self, situation: Situation) -> Odds:
        budget = Budget(evolve(self.limits, steps=min(self.limits.steps, _POINT_STEPS, self.steps - self.spent)))
        try:
            budget.spend(500 + 20 * len(self.rule.values))
            odds = self.asked.exact(situation, budget=budget)
            # Comparing and summing the fractions is work too.
            budget.spend(40 * len(odds.chances))
        finally:
            self.spent += budget.spent
        return odds

    def _span(self, fixed: Mapping[Value, Plain], value: Value) -> tuple[Sequence[Plain], float]:
        """The values worth a row, and how far the odds move across them, from 0 to 1."""
        best: tuple[Sequence[Plain], float] = (), -1.0
        for window in _windows(value):
            found = (self.at({**fixed, value: each}) for each in window)
            first = next(filter(None, found), None)
            last = first and next(filter(None, (self.at({**fixed, value: each}) for each in reversed(window))), None)
            shift = _distance(first, last) if first and last else 0.0
            if shift > best[1]:
                best = window, shift
            if shift >= _TELLING or not shift:
                break
        return best

    def _series(self, fixed: Mapping[Value, Plain], axis: Value, window: Sequence[Plain]) -> Series:
        # The defaults' odds are known already, so they have their row even when the steps have run out.
        points = {each: fixed if each == axis.default and axis.bounds else {**fixed, axis: each} for each in window}
        rows = [(each, chances) for each, inputs in points.items() if (chances := self.at(inputs))]
        others = {value: each for value, each in fixed.items() if value is not axis}
        return Series(others, axis, rows, len(rows) < len(window))

    def _revealing(self, series: Series, inputs: Sequence[Value]) -> Iterator[Series]:
        """The same series with one more input set, if that brings out an outcome which the first never shows."""
        if not isinstance(self.asked.type, Options) or series.axis is None:
            return
        seen, ends = {outcome for _, chances in series.rows for outcome in chances}, (series.rows[0], series.rows[-1])
        others = [value for value in inputs if value is not series.axis and len(seen) < len(self.asked.type.options)]
        best: tuple[tuple[int, float], dict[Value, Plain]] | None = None
        for value in others:
            for given in list(next(_windows(value)))[:4]:
                fixed = {**series.fixed, value: given}
                found = [(self.at({**fixed, series.axis: at}), usual) for at, usual in ends]
                if new := {outcome for chances, _ in found for outcome in chances or ()} - seen:
                    # Of those that show as much, the one that changes least else.
                    merit = len(new), -sum(_distance(chances, usual) for chances, usual in found if chances)
                    best = (merit, fixed) if best is None or merit > best[0] else best
        if best:
            yield self._series(best[1], series.axis, [at for at, _ in series.rows])


def _trimmed(series: Series) -> Series:
    """Without the rows at either end of a range that only repeat their neighbour."""
    rows = list(series.rows)
    for end, next_in in ((0, 1), (-1, -2)) if series.axis and series.axis.bounds else ():
        while len(rows) > 2 and rows[end][1] == rows[next_in][1]:
            del rows[end]
    return series._replace(rows=rows)


def _must_be_given(value: Value) -> bool:
    return value.default is None and value.kind in ("input", "setting") and not isinstance(value.type, Characters)


def _windows(value: Value) -> Iterator[Sequence[Plain]]:
    """Runs of values round the usual one, each wider than the last."""
    if not value.bounds:
        yield every_value(value)[: 6 if isinstance(value.type, Characters) else 2 * _MOST_ROWS]
        return
    (low, high), usual = value.bounds, int(usual_value(value))
    for stride in _STRIDES:
        first, last = -(-low // stride), high // stride
        first = max(first, min(usual // stride - 3, last - _MOST_ROWS + 1))
        yield range(first * stride, min(last, first + _MOST_ROWS - 1) * stride + 1, stride)
        if high - low < stride * (_MOST_ROWS + 2):
            return


def _distance(first: Chances, second: Chances) -> float:
    return sum(abs(float(first.get(key, 0)) - float(second.get(key, 0))) for key in {**first, **second}) / 2
