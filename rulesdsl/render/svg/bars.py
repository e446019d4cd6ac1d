"""Charts made of rows: a bar for each value, a stacked bar for each case, or a mean with its spread for each case."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from rulesdsl.messages import captioned, say
from rulesdsl.render.odds.chart import Case, Chart, range_text
from rulesdsl.render.odds.figures import chance_text, ends, mean_and_spread, short_chance_text
from rulesdsl.render.svg import labels
from rulesdsl.render.svg.canvas import BLUE, INK, LEFT, PALE, PAPER, RIGHT, SOFT, Canvas, fitted, measure, wrapped
from rulesdsl.render.svg.labels import PERCENTS, mark_text, round_marks

_WIDEST_LABEL = 220
_WIDEST_TEXT = 400
_MOST_LINES = 6
_LINE = 14
_GROUP = 26
_BAR = 20
_RAMP = ((22, 50, 92), (33, 102, 154), (72, 164, 172), (163, 207, 155), (248, 228, 134))
"""Always lighter from one to the next, so that the order shows without any sense of colour."""
SLIVER = 1.2
"""What is possible always leaves a mark."""


class _RowFrame:
    """The labels down the left, and an axis under the rows."""

    def __init__(
        self, canvas: Canvas, names: Sequence[str], heading: str, spare: float, widest: float = _WIDEST_LABEL
    ) -> None:
        self.canvas = canvas
        self.room = min(max(measure(label[:80]) for label in [*names, heading]), widest)
        self.left = LEFT + self.room + 12
        self.length = RIGHT - spare - self.left
        if heading:
            canvas.text(self.left - 12, canvas.y + 6, fitted(heading, self.room), "end", fill=SOFT)
            canvas.y += 16

    def label(self, y: float, label: str) -> None:
        self.canvas.text(self.left - 12, y, fitted(label, self.room), "end")

    def scale(self, marks: Sequence[float]) -> Callable[[float], float]:
        return lambda value: self.left + self.length * (value - marks[0]) / (marks[-1] - marks[0])

    def rows(self, cases: Sequence[Case], grid_lines: Sequence[float]) -> Iterator[tuple[float, Case]]:
        """The middle of each row that has odds. The others say why not."""
        canvas, group = self.canvas, ""
        for case in cases:
            if case.group != group:
                group = case.group
                name = fitted(group, (RIGHT - self.left) / 1.15)
                canvas.text(self.left, canvas.y + _GROUP - 11, name).set("font-weight", "bold")
                canvas.y += _GROUP
            middle = canvas.y + _BAR / 2 + 3
            self.label(middle, case.label)
            if case.has_odds:
                for x in grid_lines:
                    canvas.line(x, canvas.y, x, canvas.y + _BAR + 6)
                yield middle, case
            else:
                reason = labels.reason(case)
                outline = canvas.box(self.left, middle - _BAR / 2, self.length, _BAR, "none", reason)
                outline.attrib.update({"stroke": SOFT, "stroke-dasharray": "3 3", "stroke-width": "0.7"})
                canvas.text(self.left + 8, middle, fitted(reason, self.length - 16, 11), size=11, fill=SOFT)
            canvas.y += _BAR + 6

    def axis(self, marks: Sequence[float], unit: str, title: str) -> None:
        canvas, x = self.canvas, self.scale(marks)
        canvas.line(self.left, canvas.y + 2, self.left + self.length, canvas.y + 2, SOFT)
        for mark in marks:
            label = mark_text(mark, unit)
            canvas.line(x(mark), canvas.y + 2, x(mark), canvas.y + 6, SOFT)
            half = measure(label, 11) / 2
            canvas.text(max(half + 4, min(x(mark), RIGHT + 20 - half)), canvas.y + 15, label, "middle", 11, SOFT)
        canvas.text(self.left + self.length / 2, canvas.y + 34, fitted(title, self.length), "middle", fill=SOFT)
        canvas.y += 46


def by_value(canvas: Canvas, chart: Chart) -> None:
    """One distribution, or an old and a new one side by side."""
    cases = chart.cases
    colours, thick = ([BLUE], _BAR) if len(cases) == 1 else ([PALE, BLUE], 14)
    if len(cases) > 1:
        canvas.swatches([case.label for case in cases], colours)
    names, widest = [each.label for each in chart.outcomes], _WIDEST_TEXT if chart.type == "text" else _WIDEST_LABEL
    frame = _RowFrame(canvas, names, labels.subject_title(chart), 66, widest)
    chances = list(map(chart.chances, cases))
    marks = round_marks(0, 100 * float(max(map(max, chances))), min(6, frame.length / 55))
    texts = [list(wrapped(name, frame.room + 0.01, 12, _MOST_LINES)) for name in names]
    heights = [max(thick * len(cases) + 4 + 4 * len(cases), _LINE * len(lines) + 10) for lines in texts]
    x = frame.scale(marks)
    for mark in marks:
        canvas.line(x(mark), canvas.y, x(mark), canvas.y + sum(heights))
    for at, (lines, height) in enumerate(zip(texts, heights, strict=True)):
        for place, line in enumerate(lines):
            canvas.text(frame.left - 12, canvas.y + height / 2 + (place - (len(lines) - 1) / 2) * _LINE, line, "end")
        for place, colour in enumerate(colours):
            middle = canvas.y + height / 2 + (place - (len(cases) - 1) / 2) * (thick + 1)
            _bar(canvas, chart, x, middle, thick, chances[place][at], colour)
        canvas.y += height
    frame.axis(marks, "%", say("Chance"))


def _bar(
    canvas: Canvas, chart: Chart, x: Callable[[float], float], y: float, thick: float, chance: Fraction, colour: str
) -> None:
    length, text = max(x(100 * float(chance)) - x(0), SLIVER * bool(chance)), chance_text(chance, chart.estimate)
    canvas.box(x(0), y - thick / 2, length, thick, colour)
    canvas.box(x(0) + length + 3, y - 7, measure(text), 14, PAPER)
    canvas.text(x(0) + length + 6, y, text)


def chance_by_case(canvas: Canvas, chart: Chart) -> None:
    """How likely a flag is to be true."""
    frame = _RowFrame(canvas, [case.label for case in chart.cases], chart.axis, 66)
    x = frame.scale(PERCENTS)
    for y, case in frame.rows(chart.cases, [*map(x, PERCENTS)]):
        _bar(canvas, chart, x, y, _BAR, Fraction(case.weights.of.get(True, 0), case.weights.total), BLUE)
    frame.axis(PERCENTS, "%", labels.flag_title(chart))


def ramp(size: int) -> list[str]:
    """From dark to light."""
    colours = []
    for place in range(size):
        at = place * (len(_RAMP) - 1) / (size - 1) if size > 2 else 1 + 3 * place
        low = min(int(at), len(_RAMP) - 2)
        mixed = (round(a + (b - a) * (at - low)) for a, b in zip(_RAMP[low], _RAMP[low + 1], strict=True))
        colours.append("#{:02x}{:02x}{:02x}".format(*mixed))
    return colours


def _ink_on(colour: str) -> str:
    red, green, blue = ((int(colour[at : at + 2], 16) / 255) ** 2.2 for at in (1, 3, 5))
    return PAPER if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.2 else "#000000"


def colours_of(canvas: Canvas, chart: Chart) -> list[str]:
    """Draws the legend too. Darker is better, or higher."""
    colours = ramp(len(chart.outcomes))[:: -1 if chart.type == "number" else 1]
    if colours:
        canvas.swatches([each.label for each in chart.outcomes], colours)
    return colours


def stacked(canvas: Canvas, chart: Chart) -> None:
    colours = colours_of(canvas, chart)
    frame = _RowFrame(canvas, [case.label for case in chart.cases], chart.axis, 6)
    for y, case in frame.rows(chart.cases, ()):
        found = [each for each in zip(chart.chances(case), chart.outcomes, colours, strict=True) if each[0]]
        x, shared = frame.left, frame.length - (SLIVER + 1) * len(found) + 1
        for chance, outcome, colour in found:
            length, text = SLIVER + shared * float(chance), short_chance_text(chance, chart.estimate)
            tip = captioned(outcome.label, chance_text(chance, chart.estimate))
            canvas.box(x, y - _BAR / 2, length, _BAR, colour, tip)
            if measure(text, 10) <= length:
                size = 11 if measure(text, 12) <= length else 10
                canvas.text(x + length / 2, y, text, "middle", size, _ink_on(colour))
            x += length + 1
    frame.axis(PERCENTS, "%", labels.chance_title(chart))


def means(canvas: Canvas, chart: Chart) -> None:
    found = [case for case in chart.cases if case.has_odds]
    dot, band = canvas.legend(labels.band_legend())
    canvas.add("circle", cx=dot[0] + 7, cy=dot[1], r=4.5, fill=INK)
    canvas.box(band[0], band[1] - 5, 14, 10, PALE)
    spare = max(measure(labels.mean_text(chart, case)) for case in found) + 16
    frame = _RowFrame(canvas, [case.label for case in chart.cases], chart.axis, spare)
    extent = [number for case in found for number in mean_and_band(case)]
    widest = max(measure(mark_text(round(end)), 11) for end in (min(extent), max(extent)))
    marks = round_marks(min(extent), max(extent), min(8, frame.length / (1.3 * widest + 20) - 2), whole=True)
    x = frame.scale(marks)
    for y, case in frame.rows(chart.cases, [*map(x, marks)]):
        mean, low, high = mean_and_band(case)
        canvas.box(x(low), y - 5, x(high) - x(low), 10, PALE, range_text(low, high))
        canvas.add("circle", cx=x(mean), cy=y, r=4.5, fill=INK)
        canvas.text(RIGHT, y, labels.mean_text(chart, case), "end")
    frame.axis(marks, "", labels.subject_title(chart))


def mean_and_band(case: Case) -> tuple[float, int, int]:
    """The mean, and two numbers between which at least 9 rolls in 10 fall."""
    return mean_and_spread(case.weights, case.mean)[0], *ends(case.weights, 20)
