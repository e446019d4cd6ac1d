"""Distributions of numbers as curves on one graph: the chance of each value, or of at least that value."""

from bisect import bisect_left
from fractions import Fraction
from itertools import accumulate

from rulesdsl.messages import captioned, say
from rulesdsl.render.odds.chart import Case, Chart
from rulesdsl.render.odds.figures import chance_text
from rulesdsl.render.svg import labels
from rulesdsl.render.svg.canvas import Canvas
from rulesdsl.render.svg.graphs import PENS, GraphFrame, drawn_ends, pen_legend, stroke
from rulesdsl.render.svg.labels import PERCENTS, mark_text, round_marks

_MOST_POINTS = 400
_MOST_MARKS = 30


def curves(canvas: Canvas, chart: Chart, at_least: bool) -> None:
    values = [int(value) for case in chart.cases for value in case.weights.of]
    low, high = drawn_ends(chart.cases, min(values), max(values))
    series = [_heights(case, low, high, at_least) for case in chart.cases]
    if chart.cases[1:]:
        pen_legend(canvas, [case.label for case in chart.cases])
    if at_least:
        frame = GraphFrame(canvas, PERCENTS, "%", say("Chance of at least that much"))
    else:
        top = max(chance for each in series for chance in each.values())
        frame = GraphFrame(canvas, round_marks(0, 100 * float(top), 6), "%", say("Chance of exactly that much"))

    def x_of(value: float) -> float:
        return frame.left + 12 + (frame.length - 24) * ((value - low) / (high - low) if high > low else 0.5)

    for case, heights, pen in zip(chart.cases, series, PENS, strict=False):
        points = []
        for value, chance in heights.items():
            name = f"{case.label}, " * (len(series) > 1) + mark_text(value)
            tip = captioned(name, chance_text(chance, chart.estimate))
            points.append((x_of(value), frame.y(100 * float(chance)), tip))
        stroke(canvas, pen, [each[:2] for each in points], points[:: 1 + len(points) // _MOST_MARKS])
    frame.numbers(low, high, x_of, labels.subject_title(chart))


def _heights(case: Case, low: int, high: int, at_least: bool) -> dict[int, Fraction]:
    """Along a short axis every number has a point, so that a line doesn't pass over one that can't come up."""
    weights, total = case.weights
    values = sorted(map(int, weights))
    first, last = (low, high) if at_least else (max(low, values[0]), min(high, values[-1]))
    along = [*range(first, last + 1)] if last - first < _MOST_POINTS else [it for it in values if first <= it <= last]
    if len(along) > _MOST_POINTS:
        stride = len(along) // _MOST_POINTS + 1
        along = [max(along[at : at + stride], key=weights.__getitem__) for at in range(0, len(along), stride)]
    if not at_least:
        return {value: Fraction(weights.get(value, 0), total) for value in along}
    below = [0, *accumulate(weights[value] for value in values)]
    return {value: 1 - Fraction(below[bisect_left(values, value)], total) for value in along}
