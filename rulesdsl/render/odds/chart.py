"""The odds of one thing in several cases, over the same outcomes.

The terminal's tables, the SVG drawings and the studio's page are each laid out from a Chart.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.engine.odds import Odds
from rulesdsl.engine.sweep.survey import Answer, Survey
from rulesdsl.errors import Diagnostic
from rulesdsl.messages import say
from rulesdsl.model import Plain, Type
from rulesdsl.model.naming import Names
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.figures import Weights
from rulesdsl.render.text import value_text
from rulesdsl.syntax.formatting.retelling import retold
from rulesdsl.words import spoken

Labeller = Callable[[Plain, Type], str]
NO_ODDS = Weights({}, 1)


class Outcome(NamedTuple):
    """One value, or several that are shown as one."""

    label: str
    values: Sequence[Plain]
    description: str = ""


class Case(NamedTuple):
    """One point of a sweep, or one version of the rules."""

    weights: Weights
    problem: Diagnostic | None = None
    """Why it has no odds."""
    label: str = ""
    group: str = ""
    """What it has in common with its neighbours."""
    at: int | None = None
    """Its place on an axis of numbers."""
    mean: Fraction | None = None
    """Of a scene's length."""
    or_more: bool = False
    """Its highest value holds all those beyond it."""

    @property
    def has_odds(self) -> bool:
        return bool(self.weights.of)


class Chart(NamedTuple):
    type: Type
    outcomes: Sequence[Outcome]
    cases: Sequence[Case]
    estimate: bool = False
    subject: str = ""
    axis: str = ""
    """What the labels of the cases are."""

    def sums(self, case: Case) -> list[int]:
        """The weight of each outcome."""
        return [sum([case.weights.of.get(value, 0) for value in each.values]) for each in self.outcomes]

    def chances(self, case: Case) -> list[Fraction]:
        return [Fraction(weight, case.weights.total) for weight in self.sums(case)]

    def percents(self, case: Case, weights: Sequence[int]) -> list[str]:
        return [figures.percent_text(weight, case.weights.total, self.estimate) for weight in weights]

    def mean_and_spread(self, case: Case) -> list[str]:
        mean, spread = map(figures.number_text, figures.mean_and_spread(case.weights, case.mean))
        return ["~" * self.estimate + mean, "~" * (self.estimate or case.or_more) + spread]

    def in_ranges(self, most: int, rare: int, start: int, label: Callable[[Plain, Plain], str]) -> "Chart":
        """With its numbers in ranges of one round width, counted from `start` and labelled by their two ends.

        A tail with less than one chance in `rare` is a single range, on top of the `most` others.
        """
        ends = [end for case in self.cases if case.has_odds for end in figures.ends(case.weights, rare)]
        width = int(figures.round_step(max(ends) - min(ends) + 1, most, whole=True))
        low, high = (min(ends) - start) // width - 1, (max(ends) - start) // width + 1
        ranges: dict[int, list[Plain]] = {}
        for value in (value for each in self.outcomes for value in each.values):
            ranges.setdefault(max(low, min((int(value) - start) // width, high)), []).append(value)
        outcomes = [Outcome(label(each[0], each[-1]) if each[1:] else str(each[0]), each) for each in ranges.values()]
        return self._replace(outcomes=outcomes).open_ended()

    def open_ended(self) -> "Chart":
        """With a last outcome that says so, if it holds all the lengths beyond it."""
        cut = [max(case.weights.of) for case in self.cases if case.or_more]
        if not cut or self.outcomes[-1].values[-1] not in cut:
            return self
        *others, last = self.outcomes
        return self._replace(outcomes=[*others, last._replace(label=say("{value} or more", value=last.values[0]))])

    def in_order_of(self, answers: Iterable[Answer | None]) -> "Chart":
        """With its texts in the order of their rows, and its lists in that of their parts."""
        order = next((each.order for each in answers if isinstance(each, Odds)), None)
        return self._replace(outcomes=sorted(self.outcomes, key=lambda each: order(each.values[0]))) if order else self

    def likeliest(self, most: int) -> "Chart":
        """With the least likely outcomes as one, if there are more than `most`."""
        if len(self.outcomes) <= most:
            return self
        shares = [[weight / case.weights.total for weight in self.sums(case)] for case in self.cases]
        peaks = [max(each) for each in zip(*shares, strict=True)]
        ranked = sorted(range(len(peaks)), key=peaks.__getitem__, reverse=True)
        kept, rest = ([self.outcomes[at] for at in sorted(part)] for part in (ranked[: most - 1], ranked[most - 1 :]))
        others = Outcome(say("{count:,} others", count=len(rest)), [value for each in rest for value in each.values])
        return self._replace(outcomes=[*kept, others])


def range_text(first: Plain, last: Plain) -> str:
    return say("{first} to {last}", first=first, last=last)


def case_of(answer: Answer | None) -> Case:
    if isinstance(answer, Odds):
        return Case(figures.weights(answer.chances), mean=answer.mean, or_more=answer.or_more)
    return Case(NO_ODDS, answer.diagnostics[0] if answer else None)


def chart_of(type_: Type, cases: Sequence[Case], estimate: bool = False, label: Labeller = value_text) -> Chart:
    """With an outcome for each value that occurs."""
    values = figures.in_order((value for case in cases for value in case.weights.of), type_)
    return Chart(type_, [Outcome(label(value, type_), [value]) for value in values], cases, estimate).open_ended()


def survey_chart(survey: Survey, subject: str, label: Labeller = value_text) -> Chart:
    """With a case for each point, in order."""
    cases = [case_of(point.odds.get(subject) or point.refusal) for point in survey.points]
    type_: Type = next((point.odds[subject].type for point in survey.points if subject in point.odds), "text")
    chart = chart_of(type_, cases, bool(survey.samples), label)
    chart = chart.in_order_of(point.odds.get(subject) for point in survey.points)
    return chart._replace(subject=subject_text(subject, survey.names))


def subject_text(subject: str, names: Names) -> str:
    return names.of(subject, lambda text: spoken(retold(text)) if text.isidentifier() else retold(text))


def axis_names(survey: Survey) -> list[str]:
    return [survey.names.of(axis, str) for axis in survey.axes]
