"""Takes the odds of a ruleset and of its parents, and gives one Chart as the page takes it, each figure in words."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.engine.odds import Odds
from rulesdsl.engine.sweep.survey import Answer
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message, Plural, say
from rulesdsl.model import Options, Plain, Type
from rulesdsl.model.naming import about, shown_name
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import Case, Chart, Outcome, case_of, chart_of, range_text
from rulesdsl.render.text import value_text
from rulesdsl.service.protocol import Json
from rulesdsl.words import fold

_MOST_BARS = 32
_MOST_PARTS = 13
"""Of one stacked bar."""
_MOST_CELLS = 3_000
"""Outcomes times points, which is what the page has to draw."""
_RARE = 2_000
"""A tail with less than one chance in this many is a single range."""


class OwnDefault(NamedTuple):
    """An input that nobody set, and that a parent takes at another value than its fork."""

    name: str
    ours: Plain | None
    """None if the fork has no such input."""
    theirs: Plain


class RulesetOdds(NamedTuple):
    """One ruleset's answer at each point."""

    name: str
    answers: Sequence[Answer]
    samples: int | None = None
    """None if they are exact."""
    defaults: Sequence[OwnDefault] = ()

    @property
    def type(self) -> Type:
        return next(each.type for each in self.answers if isinstance(each, Odds))

    @property
    def margin(self) -> float:
        """In percentage points."""
        return figures.margin(1, 2, self.samples) if self.samples else 0


def check_room(points: int, most: int) -> None:
    if not 0 < points <= most:
        cause = Message("This sweep has {count:,} points, and the chart has room for 1 to {most}.")
        hint = Message("Narrow its range, or use `rulesdsl odds` for a long sweep.")
        raise RulesError.of("limit", cause.given(count=points, most=most), hint)


def scale_of(type_: Type) -> str:
    """Which colours the page gives the outcomes."""
    if isinstance(type_, Options) and type_.ordered:
        return "ladder"
    return str(type_) if type_ in ("number", "flag") else "choice"


def chart_data(series: Sequence[RulesetOdds], labels: Sequence[str], swept: bool, ungrouped: bool, of: str) -> Json:
    """The first series is the ruleset's own. `labels` are those of the points."""
    chart = _chart(series[0].type, [answer for each in series for answer in each.answers])
    chart = chart._replace(subject=of)
    count, grouped = len(chart.outcomes), _grouped(chart, _MOST_PARTS if swept else _MOST_BARS)
    drawable = count * len(labels) <= _MOST_CELLS
    chart = (chart if drawable and ungrouped else grouped or chart).likeliest(_MOST_CELLS // len(labels))
    points = []
    for at, label in enumerate(labels):
        cases = list(zip(series, chart.cases[at :: len(labels)], strict=True))
        points.append({"label": label, "spreads": [_spread(chart, *each, cases[0]) for each in cases]})
    return {
        "scale": scale_of(chart.type),
        "outcomes": [{"label": each.label, "description": each.description} for each in chart.outcomes],
        "points": points,
        "regroupable": bool(grouped) and drawable,
    }


def _grouped(chart: Chart, most: int) -> Chart | None:
    """With its numbers in ranges, if there are more than `most`, or if most of them are a tail that hardly comes up."""
    if chart.type != "number" or len(chart.outcomes) <= _MOST_PARTS:
        return None
    grouped = chart.in_ranges(most - 1, _RARE, 1, range_text)  # dice start at 1, so ranges read 1 to 5 and 6 to 10
    is_worth_it = len(chart.outcomes) > most or 2 * len(grouped.outcomes) <= len(chart.outcomes)
    return grouped if is_worth_it else None


def _chart(type_: Type, answers: Sequence[Answer]) -> Chart:
    """Flags and options show even where they can't happen. One that only a parent has keeps its place there."""
    cases = list(map(case_of, answers))
    if type_ == "flag":
        return Chart(type_, [Outcome(value_text(flag), [flag]) for flag in (True, False)], cases)
    if not isinstance(type_, Options):
        return chart_of(type_, cases).in_order_of(answers)
    outcomes = [Outcome(shown_name(each), [each.name], about(each)) for each in type_.options]
    for other in dict.fromkeys(each.type for each in answers if isinstance(each, Odds) and each.type is not type_):
        at = 0
        for option in other.options if isinstance(other, Options) else ():
            keys = [fold(str(each.values[0])) for each in outcomes]
            if fold(option.name) in keys:
                at = keys.index(fold(option.name))
                outcomes[at] = outcomes[at]._replace(values=list(dict.fromkeys([*outcomes[at].values, option.name])))
            else:
                outcomes.insert(at, Outcome(shown_name(option), [option.name], about(option)))
            at += 1
    return Chart(type_, outcomes, cases)


def _spread(chart: Chart, series: RulesetOdds, case: Case, own: tuple[RulesetOdds, Case]) -> Json:
    """`own` is the fork at the same point, which a parent is compared with."""
    if case.problem:
        return {"name": series.name, "problem": {"code": case.problem.code, "message": str(case.problem.cause)}}
    chart = chart._replace(estimate=bool(series.samples))
    sums, total = chart.sums(case), case.weights.total

    def percent(weight: int) -> str:
        always = chart.estimate and weight == total
        return say("every roll") if always else figures.percent_text(weight, total, chart.estimate)

    chances = [
        {
            "share": weight / total,
            "possible": weight > 0,
            "percent": percent(weight),
            "at_least": percent(at_least),
            "fraction": str(Fraction(weight, total)) if total < 10**15 and not chart.estimate else "",
        }
        for weight, at_least in zip(sums, figures.at_least(sums, chart.type), strict=True)
    ]
    if own[1] is not case and own[1].has_odds:
        for chance, old, new in zip(chances, chart.chances(case), chart.chances(own[1]), strict=True):
            chance["shift"] = _shift(new - old, series.margin + own[0].margin)
    spread = {"name": series.name, "chances": chances}
    if chart.type != "number":
        return spread
    mean, deviation = chart.mean_and_spread(case)
    return spread | {"mean": mean, "deviation": deviation, **_length(chart, case)}


def _length(chart: Chart, case: Case) -> Json:
    """What to say of it, where these are the odds of a scene's rounds."""
    if chart.subject != ROUNDS:
        return {}
    mean, exactly = chart.mean_and_spread(case)[0], case.mean
    if len(case.weights.of) == 1 and not chart.estimate:
        length = str(Plural("Always {count:,} round.", "Always {count:,} rounds.", int(*case.weights.of)))
    elif exactly is not None and 1 < exactly.denominator < 10**7:
        length = say("{mean} rounds on average (exactly {fraction}).", mean=mean, fraction=str(exactly))
    else:
        length = say("{mean} rounds on average.", mean=mean)
    return {"length": length, "mean_size": figures.mean_and_spread(case.weights, exactly)[0]}


def _shift(change: Fraction, margin: float) -> str:
    """In percentage points. Within the margin of an estimate, not even its direction is known."""
    if abs(change) * 100 <= margin:
        return "~0" if margin else "="
    return f"{'▲' if change > 0 else '▼'} {figures.chance_text(abs(change), bool(margin)).removesuffix('%').rstrip()}"
