"""A Survey for people, laid out as tables."""

from collections.abc import Callable, Iterator, Mapping

from rulesdsl.engine.odds import Odds
from rulesdsl.engine.sweep.survey import Point, Survey
from rulesdsl.engine.totals import Lone
from rulesdsl.engine.values import quoted_name, written
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message, Plural, captioned, say
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import Case, Chart, axis_names, survey_chart
from rulesdsl.render.odds.joint import joint_tables
from rulesdsl.render.odds.tables import (
    MOST_COLUMNS,
    NEVER,
    OddsTable,
    condition_remarks,
    markdown_page,
    text_page,
    why_not,
)
from rulesdsl.render.text import PLAIN, Pen, all_of, clipped, heading, value_text

_MOST_ROWS = 100
"""A longer list of numbers is grouped into ranges."""
_MOST_CELLS = 2_000_000
"""A grid has one for each value at each point, possible there or not."""
_RANGES = 40
_WIDEST_HEADER = 100
_RARE = 20_000
"""One chance in this many rounds to 0.00%."""


def odds_text(survey: Survey, pen: Pen = PLAIN, every_value: bool = False, bare: bool = False) -> str:
    """`bare` is for a dice expression, which has no rule to name."""
    return text_page(pen, odds_title(pen, survey, bare), odds_tables(survey, every_value), footnotes(survey))


def odds_markdown(survey: Survey, every_value: bool = False, bare: bool = False) -> str:
    return markdown_page(odds_title(PLAIN, survey, bare), odds_tables(survey, every_value), footnotes(survey))


def odds_title(pen: Pen, survey: Survey, bare: bool) -> str:
    title = (
        pen(clipped(survey.ruleset, 100), "bold")
        if bare
        else heading(pen, survey.ruleset, survey.rule, survey.fixed, survey.names)
    )
    return with_conditions(title, survey, pen)


def odds_tables(survey: Survey, every_value: bool = False) -> Iterator[OddsTable]:
    for subject in survey.subjects:
        if any(odds.parts for point in survey.points for odds in point.odds.values()):
            yield from joint_tables(survey, subject, every_value)
            continue
        chart = survey_chart(survey, subject)
        chart = chart if every_value else shortened(chart)
        if not chart.outcomes:
            if subject == survey.subjects[0]:
                alone = OddsTable([], 0, remarks=[why_not(survey.points[0])])
                yield _by_point(survey, "", [say("chance")], {}) if survey.axes else alone
        elif not survey.axes:
            yield _distribution(chart, survey.points[0].odds[subject])
        elif chart.type == "flag":
            yield _flags(survey, chart)
        else:
            yield from _sweep(survey, chart, every_value)


def shortened(chart: Chart) -> Chart:
    """With its numbers in ranges, if there are too many for a row each."""
    too_many = chart.type == "number" and len(chart.outcomes) > _MOST_ROWS
    return chart.in_ranges(_RANGES, _RARE, 0, "{}..{}".format) if too_many else chart


def footnotes(survey: Survey, chances: bool = True) -> Iterator[Message]:
    """`chances` says that each value is shown with its own, and not just one figure for them all."""
    yield from survey.remarks
    for name, reason in survey.left_out.items():
        yield Message("{name} is left out.", name=survey.names.of(name)) + reason
    if chances and survey.axes and any(odds.or_more for point in survey.points for odds in point.odds.values()):
        yield Message("At each point, the last length holds all the longer ones: less than 0.01% together.")
    if survey.samples:
        fewest = min((odds.samples or 1 for point in survey.points for odds in point.odds.values()), default=1)
        estimated = Message("Estimated from {rolls} (seed {seed}), not exact.")
        if survey.axes:
            estimated = Message("Estimated from {rolls} at each point (seed {seed}), not exact.")
        yield estimated.given(rolls=Plural("{count:,} roll", "{count:,} rolls", survey.samples), seed=survey.seed)
        within = Message(
            "Each figure is within {margin} points, 95 times in 100.", margin=figures.widest_margin(fewest)
        )
        if chances:
            yield within + Message("What never came up may still be possible.")


def with_conditions(title: str, survey: Survey, pen: Pen = PLAIN, name_text: Callable[[str], str] = str) -> str:
    """The title, with what the odds take as known: real dice, and the condition of `--given`."""
    known = []
    for declared, faces in survey.dice.items():
        name = survey.names.of(declared, lambda text: name_text(str(quoted_name(text))))
        if isinstance(faces, Lone) and not faces.refusal:
            known.append(say("the roll of {name} totals {total}", name=name, total=faces.number))
        else:
            known.append(say("{name} shows {faces}", name=name, faces=written(list(faces)) or say("no dice")))
    known += [survey.given] if survey.given else []
    return say("{title}, given that {known}", title=title, known=pen(all_of(known))) if known else title


def _distribution(chart: Chart, odds: Odds) -> OddsTable:
    """A row for each outcome."""
    (case,) = chart.cases
    sums, total, values = chart.sums(case), case.weights.total, len(odds.chances)
    columns = [[chart.subject, *(each.label for each in chart.outcomes)], [say("chance"), *chart.percents(case, sums)]]
    if odds.samples:
        margins = (figures.margin(weight, total, odds.samples) for weight in sums)
        columns.append([say("margin"), *map(figures.margin_text, margins)])
    elif total < 10**7:
        columns.append([say("exactly"), *map(str, chart.chances(case))])
    if figures.is_ordered(chart.type):
        columns.append([say("at least"), *chart.percents(case, figures.at_least(sums, chart.type))])
    remarks = []
    if chart.type == "number" and values > 1:
        mean, spread = chart.mean_and_spread(case)
        remarks.append(say("Mean {mean}, spread {spread} (standard deviation).", mean=mean, spread=spread))
    if odds.mean is not None and 1 < odds.mean.denominator < 10**7:
        remarks.append(say("The mean is exactly {fraction}.", fraction=str(odds.mean)))
    remarks += condition_remarks(odds)
    if len(sums) < values:
        remarks.append(say("{count:,} values are gathered into ranges; --all lists each one.", count=values))
    end = chart.outcomes[-1].label if case.or_more else None
    most, rows = max(sums), list(map(list, zip(*columns, strict=True)))
    return OddsTable(rows, 1, bars=[weight / most for weight in sums], remarks=remarks, open_end=end)


def cell_texts(chart: Chart, case: Case, weights: list[int]) -> list[str]:
    return [figures.percent_text(each, case.weights.total, chart.estimate) if each else NEVER for each in weights]


def _sweep(survey: Survey, chart: Chart, every_value: bool) -> Iterator[OddsTable]:
    found = {at: case for at, case in enumerate(chart.cases) if case.has_odds}
    labels, name = [each.label for each in chart.outcomes], chart.subject
    wordy = chart.type == "text" and sum(map(len, labels)) > _WIDEST_HEADER
    tall = (wordy or len(labels) > MOST_COLUMNS) and len(survey.points) <= MOST_COLUMNS
    in_full = tall or len(labels) <= MOST_COLUMNS or every_value or chart.type != "number"
    if in_full:
        if (size := len(labels) * len(found)) > _MOST_CELLS:
            message = Message("This table would have {size:,} figures, past the limit of {most:,}.")
            hint = Message("Use `--format csv`, which lists only what can happen.")
            raise RulesError.of("limit", message.given(size=size, most=_MOST_CELLS), hint)
        sums = {at: chart.sums(case) for at, case in found.items()}
        views = {say("chance"): sums}
        if figures.is_ordered(chart.type):
            views[say("at least")] = {at: figures.at_least(each, chart.type) for at, each in sums.items()}
        for view, rows in views.items():
            cells = {at: cell_texts(chart, found[at], row) for at, row in rows.items()}
            layout = _by_value if tall else _by_key if wordy else _by_point
            yield layout(survey, captioned(name, view), labels, cells)
    if chart.type == "number":
        summaries = {at: summary(chart, case) for at, case in found.items()}
        table = _by_point(survey, say("{name}: in short", name=name), summary_header(), summaries)
        yield table._replace(remarks=[] if in_full else [say("--all or --format csv gives the chance of each value.")])


def summary_header() -> list[str]:
    return [say("mean"), say("spread"), say("lowest"), say("median"), say("highest")]


def summary(chart: Chart, case: Case) -> list[str]:
    values, (median, _) = list(case.weights.of), figures.ends(case.weights, 2)
    lowest, middle, highest = ("~" * chart.estimate + str(each) for each in (values[0], median, values[-1]))
    return [*chart.mean_and_spread(case), lowest, middle, highest + "+" * case.or_more]


def _labels(survey: Survey, point: Point) -> list[str]:
    return [value_text(survey.names.told(point.inputs[axis], axis)) for axis in survey.axes]


def _by_point(survey: Survey, title: str, header: list[str], cells: Mapping[int, list[str]]) -> OddsTable:
    rows = [[*_labels(survey, point), *(cells.get(at) or [why_not(point)])] for at, point in enumerate(survey.points)]
    return OddsTable([[*axis_names(survey), *header], *rows], len(survey.axes), title)


def _by_key(survey: Survey, title: str, texts: list[str], cells: Mapping[int, list[str]]) -> OddsTable:
    """Texts that are too long to head a column are numbered, and listed below."""
    keys = [f"({at + 1})" for at in range(len(texts))]
    return _by_point(survey, title, keys, cells)._replace(remarks=list(map("{} {}".format, keys, texts)))


def _by_value(survey: Survey, title: str, labels: list[str], cells: Mapping[int, list[str]]) -> OddsTable:
    names = [", ".join(_labels(survey, point)) for point in survey.points]
    rows = [[label, *(each[place] for each in cells.values())] for place, label in enumerate(labels)]
    header = [captioned(", ".join(axis_names(survey))), *(names[at] for at in cells)]
    remarks = [captioned(names[at], why_not(point)) for at, point in enumerate(survey.points) if at not in cells]
    return OddsTable([header, *rows], 1, title, remarks=remarks)


def _flags(survey: Survey, chart: Chart) -> OddsTable:
    """One figure a point, so a last axis that is short enough runs across."""
    points, title = survey.points, say("{name}: chance that it is true", name=chart.subject)
    cells = {at: cell_texts(chart, c, [c.weights.of.get(True, 0)]) for at, c in enumerate(chart.cases) if c.has_odds}
    across = list(dict.fromkeys(_labels(survey, point)[-1] for point in points))
    if len(survey.axes) == 1 or len(across) > MOST_COLUMNS:
        bars = [of[True] / total if True in of else None for of, total in (case.weights for case in chart.cases)]
        return _by_point(survey, title, [say("chance")], cells)._replace(bars=bars)
    none = say("n/a")
    rows = [
        [*_labels(survey, points[first])[:-1], *(cells.get(first + place, [none])[0] for place in range(len(across)))]
        for first in range(0, len(points), len(across))
    ]
    reasons = dict.fromkeys(captioned(none, why_not(point)) for at, point in enumerate(points) if at not in cells)
    axes = axis_names(survey)
    header = [*axes[:-2], f"{axes[-2]} \\ {axes[-1]}", *across]
    return OddsTable([header, *rows], len(survey.axes) - 1, title, remarks=list(reasons))
