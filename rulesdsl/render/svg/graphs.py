"""Charts with numbers along the bottom: columns for a distribution or a long sweep, and lines."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from math import gcd

from rulesdsl.messages import Message, captioned, say
from rulesdsl.render.odds.chart import Case, Chart, range_text
from rulesdsl.render.odds.figures import chance_text, ends, round_step, short_chance_text
from rulesdsl.render.svg import labels
from rulesdsl.render.svg.bars import SLIVER, colours_of, mean_and_band
from rulesdsl.render.svg.canvas import BLUE, GRID, LEFT, PALE, PAPER, RIGHT, SOFT, Canvas, fitted, measure
from rulesdsl.render.svg.labels import PERCENTS, mark_text, round_marks

_HEIGHT = 260
_MOST_COLUMNS = 120
_RARE = 2_000
# The colours are Okabe and Ito's, chosen for colour-blind readers. Dashes and marks tell lines apart in grey.
PENS = (
    ("#0072b2", "none", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0"),
    ("#d55e00", "7 4", "m-3.2 -3.2h6.4v6.4h-6.4z"),
    ("#009e73", "2 3", "m0 -4.5l4.2 7.5h-8.4z"),
    ("#000000", "10 3 2 3", "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z"),
    ("#cc79a7", "14 4", "m0 4.5l4.2 -7.5h-8.4z"),
    ("#e69f00", "4 2", "m-1.5 -4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z"),
)
MOST_LINES = len(PENS)


class GraphFrame:
    """Draws the upright axis at once, and the other one last."""

    def __init__(self, canvas: Canvas, marks: Sequence[float], unit: str, title: str) -> None:
        self.canvas, self.marks = canvas, marks
        texts = [mark_text(mark, unit) for mark in marks]
        self.left = LEFT + max(measure(label, 11) for label in texts) + 8
        self.length = RIGHT - self.left
        canvas.text(LEFT, canvas.y + 6, fitted(title, RIGHT - LEFT), fill=SOFT)
        self.top = canvas.y + 30
        self.bottom = self.top + _HEIGHT
        for mark, label in zip(marks, texts, strict=True):
            canvas.line(self.left, self.y(mark), RIGHT, self.y(mark), GRID)
            canvas.text(self.left - 8, self.y(mark), label, "end", 11, SOFT)

    def y(self, value: float) -> float:
        return self.bottom - _HEIGHT * (value - self.marks[0]) / (self.marks[-1] - self.marks[0])

    def axis(self, ticks: Iterable[tuple[float, str]], title: str) -> None:
        """A label that would touch the last one, or the edge, is left out."""
        canvas, free = self.canvas, 0.0
        canvas.line(self.left, self.bottom, RIGHT, self.bottom, SOFT)
        for x, label in ticks:
            half = measure(label, 11) / 2
            if x - half >= free and x + half <= RIGHT + 20:
                canvas.line(x, self.bottom, x, self.bottom + 4, SOFT)
                canvas.text(x, self.bottom + 14, label, "middle", 11, SOFT)
                free = x + half + 4
        canvas.text(self.left + self.length / 2, self.bottom + 34, fitted(title, self.length), "middle", fill=SOFT)
        canvas.y = self.bottom + 46

    def numbers(self, low: int, high: int, x: Callable[[float], float], title: str, stride: int = 1) -> None:
        widest = max(measure(mark_text(end), 11) for end in (low, high))
        step = stride * int(round_step((high - low) / stride + 1, self.length / (widest + 10), whole=True))
        first = low + (-low % step if low % stride == 0 else 0)
        self.axis(((x(mark), mark_text(mark)) for mark in range(first, high + 1, step)), title)


def drawn_ends(cases: Sequence[Case], least: int, most: int) -> tuple[int, int]:
    """Of an axis for values from `least` to `most`. A rare tail is cut where it would take much of the room."""
    extent = [end for case in cases for end in ends(case.weights, _RARE)]
    low, high = min(extent), max(extent)
    return (least, most) if most - least <= max(40, (high - low) * 1.2) else (low, high)


def pen_legend(canvas: Canvas, names: Sequence[str]) -> None:
    for (x, y), pen in zip(canvas.legend(names, 30), PENS, strict=False):
        stroke(canvas, pen, [(x, y), (x + 30, y)], [(x + 15, y, "")])


def columns(canvas: Canvas, chart: Chart) -> list[str]:
    """One distribution of numbers, or an old and a new one. Gives its remarks."""
    values, cases, remarks = sorted(int(each.values[0]) for each in chart.outcomes), chart.cases, []
    low, high = drawn_ends(cases, values[0], values[-1])
    is_open = any(case.or_more for case in cases)
    if is_open and high == values[-1]:
        remarks.append(say("The last column holds {value} or more.", value=mark_text(high)))
    if (low, high) != (values[0], values[-1]):
        remark = Message("Values run from {low} to {high}; those off the chart come up less than once in 1,000 rolls.")
        if is_open:
            remark = Message("Values start at {low}; those off the chart come up less than once in 1,000 rolls.")
        remarks.append(str(remark.given(low=mark_text(values[0]), high=mark_text(values[-1]))))
    stride = gcd(*(value - low for value in values if low <= value <= high)) or 1
    each = int(round_step((high - low) // stride + 1, _MOST_COLUMNS // len(cases), whole=True))
    size = each * stride
    slots = (high - low) // size + 1
    if each > 1:
        remarks.append(say("Each column gathers a range of {size}.", size=mark_text(size)))
    heights = [_binned(case, low, size, slots) for case in cases]
    colours = [BLUE] if len(cases) == 1 else [PALE, BLUE]
    if len(cases) > 1:
        canvas.swatches([case.label for case in cases], colours)
    frame = GraphFrame(canvas, round_marks(0, 100 * float(max(map(max, heights))), 6), "%", say("Chance"))
    slot = frame.length / slots
    thick = min(slot * 0.86, 64) / len(cases)

    def x(value: float) -> float:
        return frame.left + slot * (value - low + stride / 2) / size

    worded = chance_text if thick / 0.86 > 50 else short_chance_text
    texts = [[worded(chance, chart.estimate) for chance in row] for row in heights]
    labelled = each == 1 and all(measure(text, 10) + 2 <= thick / 0.86 for row in texts for text in row)
    for place, (row, colour) in enumerate(zip(heights, colours, strict=True)):
        for at, chance in filter(lambda pair: pair[1], enumerate(row)):
            left = frame.left + slot * (at + 0.5) + thick * (place - len(cases) / 2)
            top, first = min(frame.y(100 * float(chance)), frame.bottom - SLIVER), low + at * size
            name = range_text(mark_text(first), mark_text(first + size - stride)) if each > 1 else mark_text(first)
            tip = captioned(name, chance_text(chance, chart.estimate))
            canvas.box(left, top, thick, frame.bottom - top, colour, tip)
            if labelled:
                canvas.box(left, top - 14, thick, 12, PAPER)
                canvas.text(left + thick / 2, top - 8, texts[place][at], "middle", 10)
    frame.numbers(low, low + slots * size - stride, x, labels.subject_title(chart), stride)
    return remarks


def _binned(case: Case, start: int, size: int, slots: int) -> list[Fraction]:
    sums = [0] * slots
    for value, weight in case.weights.of.items():
        if 0 <= (at := (int(value) - start) // size) < slots:
            sums[at] += weight
    return [Fraction(each, case.weights.total) for each in sums]


def stacked_columns(canvas: Canvas, chart: Chart) -> None:
    """A long sweep of one number. The first value is at the foot, so that each edge reads as `this or better`."""
    colours, cases = colours_of(canvas, chart), sorted(chart.cases, key=lambda case: case.at or 0)
    frame = GraphFrame(canvas, PERCENTS, "%", say("{title}, stacked", title=labels.chance_title(chart)))
    slot = frame.length / len(cases)
    for at, case in enumerate(cases):
        x, below = frame.left + slot * at, 0.0
        for outcome, chance, colour in zip(chart.outcomes, chart.chances(case), colours, strict=True):
            if chance:
                below += 100 * float(chance)
                tip = captioned(f"{case.label}, {outcome.label}", chance_text(chance, chart.estimate))
                box = canvas.box(x, frame.y(below), slot + 0.5, _HEIGHT * float(chance), colour, tip)
                box.set("shape-rendering", "crispEdges")
        if not case.has_odds:
            canvas.cross(x + slot / 2, frame.bottom - 8, labels.reason(case))
    for mark in (25, 50, 75):
        canvas.line(frame.left, frame.y(mark), RIGHT, frame.y(mark), PAPER, 0.6)
    ticks = [(frame.left + slot * (at + 0.5), case.label, case.at or 0) for at, case in enumerate(cases)]
    step = round_step(ticks[-1][2] - ticks[0][2], 12, whole=True)
    round_ones = [tick for tick in ticks if not tick[2] % step]
    frame.axis((tick[:2] for tick in (round_ones if len(round_ones) > 3 else ticks[::5])), chart.axis)


def lines(canvas: Canvas, chart: Chart) -> None:
    """The chance of a flag or the mean of a number, a line for each group of cases."""
    series = [sorted(run, key=lambda case: case.at or 0) for _, run in groupby(chart.cases, lambda case: case.group)]
    spreads = {id(case): mean_and_band(case) for case in chart.cases if case.has_odds and chart.type == "number"}
    banded = chart.type == "number" and len(series) == 1
    if banded:
        mean, band = canvas.legend(labels.band_legend(), 30)
        stroke(canvas, PENS[0], [mean, (mean[0] + 30, mean[1])], [])
        canvas.box(band[0], band[1] - 6, 30, 12, PALE)
    elif len(series) > 1:
        pen_legend(canvas, [run[0].group for run in series])
    if chart.type == "number":
        extent = [end for each in spreads.values() for end in (each if banded else each[:1])]
        title = labels.subject_title(chart) if banded else say("Mean of {name}", name=labels.subject_phrase(chart))
        frame = GraphFrame(canvas, round_marks(min(extent), max(extent), 7, banded), "", title)
    else:
        frame = GraphFrame(canvas, PERCENTS, "%", labels.flag_title(chart))
    low, high = series[0][0].at or 0, series[0][-1].at or 0

    def x_of(value: float | None) -> float:
        return frame.left + 12 + (frame.length - 24) * ((value or 0) - low) / (high - low)

    def point(case: Case) -> tuple[float, float, str]:
        if chart.type == "number":
            tip = captioned(case.label, chart.mean_and_spread(case)[0])
            return x_of(case.at), frame.y(spreads[id(case)][0]), tip
        chance = Fraction(case.weights.of.get(True, 0), case.weights.total)
        return x_of(case.at), frame.y(100 * float(chance)), captioned(case.label, chance_text(chance, chart.estimate))

    for run, pen in zip(series, PENS, strict=False):
        for has_odds, group in groupby(run, lambda case: case.has_odds):
            stretch = list(group)
            if not has_odds:
                for case in stretch:
                    canvas.cross(x_of(case.at), frame.bottom - 8, f"{case.group} {labels.reason(case)}".strip())
                continue
            if banded:
                edge = [(x_of(case.at), frame.y(spreads[id(case)][1])) for case in stretch]
                edge += [(x_of(case.at), frame.y(spreads[id(case)][2])) for case in reversed(stretch)]
                outline = 6 if len(stretch) == 1 else 0  # a lone case has no width of its own
                canvas.add("polygon", points=_points(edge), fill=PALE, opacity=0.7, stroke=PALE, stroke_width=outline)
            found = list(map(point, stretch))
            stroke(canvas, pen, [each[:2] for each in found], found[:: 1 + len(run) // 32])
    frame.numbers(low, high, x_of, chart.axis)


def stroke(
    canvas: Canvas, pen: Sequence[str], path: Sequence[tuple[float, float]], marks: Iterable[tuple[float, float, str]]
) -> None:
    colour, dashes, shape = pen
    canvas.add("polyline", points=_points(path), fill="none", stroke=colour, stroke_width=2, stroke_dasharray=dashes)
    for x, y, tip in marks:
        canvas.add("path", tip, d=f"M{x:.1f} {y:.1f}{shape}", fill=colour)


def _points(path: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in path)
