"""A Survey, or the Report of a diff, as the text of an SVG file, each Chart in the form that suits it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from rulesdsl.diff.comparison import Comparison, Shifts
from rulesdsl.diff.report import Report, RuleReport
from rulesdsl.engine.sweep.survey import Survey
from rulesdsl.engine.sweep.versus import Rival, are_alike, side_by_side
from rulesdsl.engine.values import Shown, written
from rulesdsl.messages import Message, Plural, captioned, listing, say, verbatim
from rulesdsl.model import Plain, Type
from rulesdsl.model.naming import Names
from rulesdsl.render.diffs import old_and_new, shift_label, subject_name
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import NO_ODDS, Case, Chart, Outcome, survey_chart
from rulesdsl.render.odds.text import footnotes, with_conditions
from rulesdsl.render.odds.versus import versus_title
from rulesdsl.render.svg import bars, graphs, labels
from rulesdsl.render.svg.canvas import SOFT, Canvas
from rulesdsl.render.svg.curves import curves
from rulesdsl.render.text import answer_text, each_of
from rulesdsl.words import spoken

_MOST_CHARTS = 6
T = TypeVar("T")

_MOST_ROWS = 48
_LONG_SWEEP = 24
_MOST_ALONG = 120
_MOST_BARS = 40
_MOST_LAYERS = 10
_FEW_NUMBERS = 7


def odds_svg(
    survey: Survey, bare: bool = False, defaults: bool = False, lengths: Survey | Message | None = None
) -> str:
    """`bare` is for a dice expression. `defaults` says that the rule has inputs which were not given.

    `lengths` is for a scene: the odds of its rounds at the same points, or why there are none."""
    title = survey.ruleset if bare else captioned(survey.names.game(survey.ruleset), survey.names.rule(survey.rule))
    chart = _surveyed(survey)
    about = _about(survey, chart)
    if survey.axes:
        axes = listing([verbatim(survey.names.of(axis)) for axis in survey.axes])
        about = say("{title}, by {inputs}", title=about, inputs=axes)
    about, fixed = with_conditions(about, survey, name_text=spoken), survey.fixed
    inputs = [say("With {inputs}.", inputs=_inputs(fixed, survey.names))] if fixed else []
    if defaults:
        inputs += [say("Other inputs at their defaults.") if fixed or survey.axes else say("Inputs at their defaults.")]
    canvas = _headed(title, f"{about}.", " ".join(inputs))
    if lengths:
        _subheaded(canvas, say("How it ends"))
    remarks = _draw(canvas, chart, side_by_side=not survey.axes)
    if not survey.axes and chart.type == "number" and len(chart.outcomes) > _FEW_NUMBERS:
        _footed(canvas, remarks)
        canvas.y, remarks = canvas.y + 12, []
        curves(canvas, chart, at_least=True)
    if lengths:
        _footed(canvas, remarks)
        canvas.y += 16
        _subheaded(canvas, say("How long it lasts"))
        if isinstance(lengths, Survey):
            remarks = _draw(canvas, _surveyed(lengths), side_by_side=not survey.axes)
        else:
            remarks = [say("This is not shown. {cause}", cause=lengths)]
    _footed(canvas, [*remarks, " ".join(map(str, footnotes(survey._replace(left_out={}))))])
    return canvas.svg()


def versus_svg(rivals: Sequence[Rival]) -> str:
    """On one chart, or on one each if their answers differ in kind."""
    both, names = side_by_side(rivals), [each.label for each in rivals]
    about = with_conditions(_about(both, _surveyed(rivals[0].survey)), both, name_text=spoken)
    given = [
        say("{rule} with {inputs}", rule=label, inputs=_inputs(survey.fixed, survey.names))
        for label, survey, _ in rivals
        if survey.fixed
    ]
    canvas = _headed(versus_title(names), f"{about}.", *given)
    if are_alike(rivals):
        _footed(canvas, _beside(canvas, both))
    for label, survey, _ in () if are_alike(rivals) else rivals:
        _subheaded(canvas, label)
        _footed(canvas, _draw(canvas, _surveyed(survey), side_by_side=not survey.axes))
        canvas.y += 16
    _footed(canvas, [" ".join(map(str, footnotes(both._replace(left_out={}))))])
    return canvas.svg()


def _about(survey: Survey, chart: Chart) -> str:
    about = Message("Estimated odds of {subject}") if survey.samples else Message("Exact odds of {subject}")
    return str(about.given(subject=labels.subject_phrase(chart)))


def _beside(canvas: Canvas, both: Survey) -> list[str]:
    chart = _surveyed(both, both.axes[-1])
    drawn = [case for case in chart.cases if case.has_odds]
    if both.axes[1:] or chart.type != "number" or len(drawn) > graphs.MOST_LINES:
        return _draw(canvas, chart, side_by_side=False)
    curves(canvas, chart._replace(cases=drawn), at_least=False)
    canvas.y += 8
    curves(canvas, chart._replace(cases=drawn), at_least=True)
    means = (say("{name}: mean {mean}.", name=case.label, mean=labels.mean_text(chart, case)) for case in drawn)
    reasons = (captioned(case.label, labels.reason(case)) for case in chart.cases if not case.has_odds)
    return [" ".join(means), *reasons]


def diff_svg(report: Report) -> str:
    canvas = _headed(f"{report.old} → {report.new}", say("Exact odds under the old rules and the new."))
    charts: dict[object, tuple[list[str], Chart]] = {}
    for rule in report.rules:
        for chart in _compared(rule):
            name = rule.names.rule(rule.name)
            if len(chart.cases) == 2:
                name = say("{rule} with {inputs}", rule=name, inputs=chart.cases[0].group)
                chart = chart._replace(cases=[case._replace(group="") for case in chart.cases])
            cases = [(case.group, labels.reason(case), *case.weights.of.items()) for case in chart.cases]
            charts.setdefault((chart.subject, *cases), ([], chart))[0].append(name)
    for names, chart in list(charts.values())[:_MOST_CHARTS]:
        canvas.paragraph(names[0], 14, bold=True)
        if names[1:]:
            canvas.paragraph(say("The same for {rules}.", rules=each_of(names[1:])), 12, SOFT)
        canvas.y += 8
        _footed(canvas, _draw(canvas, chart, side_by_side=len(chart.cases) == 2))
        canvas.y += 12
    remarks = []
    if len(charts) > _MOST_CHARTS:
        left_out = dict.fromkeys(name for names, _ in list(charts.values())[_MOST_CHARTS:] for name in names)
        more = Plural("{count:,} more chart", "{count:,} more charts", len(charts) - _MOST_CHARTS)
        remarks.append(say("Not shown: {charts}, for {rules}.", charts=more, rules=each_of(list(left_out))))
    if unknown := ", ".join(rule.names.rule(rule.name) for rule in report.rules if rule.verdict == "unknown"):
        remarks.append(say("No difference showed in {rules}, but not every input could be tried.", rules=unknown))
    if not charts:
        canvas.paragraph(say("There is no change in the odds to show."), 14)
        canvas.y += 8
    _footed(canvas, remarks)
    return canvas.svg()


def _headed(title: str, *lines: str) -> Canvas:
    canvas = Canvas(title)
    canvas.paragraph(title, 18, bold=True, most=2)
    canvas.y += 2
    for line in lines:
        canvas.paragraph(line, 13, SOFT, most=6)
    canvas.y += 14
    return canvas


def _subheaded(canvas: Canvas, title: str) -> None:
    canvas.paragraph(title, 14, bold=True)
    canvas.y += 8


def _footed(canvas: Canvas, remarks: Sequence[str]) -> None:
    for remark in remarks:
        canvas.paragraph(remark, 11, SOFT)


def _label(value: Shown, type_: Type | None = None) -> str:
    return labels.mark_text(value) if type(value) is int else answer_text(value, type_) or say("(empty)")


def _inputs(inputs: Mapping[str, Shown], names: Names) -> str:
    told = ((names.of(name), names.told(value, name)) for name, value in inputs.items())
    return ", ".join(
        name if value is True else say("not {flag}", flag=name) if value is False else f"{name} = {_label(value)}"
        for name, value in told
    )


def _surveyed(survey: Survey, sides: str = "") -> Chart:
    """The longest axis runs along the chart, and the others make groups. The axis of `sides` does so only alone."""
    chart = survey_chart(survey, survey.subjects[0], _label)
    sizes = {axis: len({written(point.inputs[axis]) for point in survey.points}) for axis in survey.axes}
    inner = max(reversed(survey.axes), key=lambda axis: (axis != sides, sizes[axis]), default="")
    groups: dict[str, list[Case]] = {}
    for point, case in zip(survey.points, chart.cases, strict=True):
        at = point.inputs.get(inner, "")
        group = _inputs({axis: point.inputs[axis] for axis in survey.axes if axis not in (inner, sides)}, survey.names)
        if sides and sides != inner:
            group = ", ".join(filter(None, [str(point.inputs[sides]), group]))
        case = case._replace(
            label=_label(survey.names.told(at, inner)), group=group, at=at if type(at) is int else None
        )
        groups.setdefault(group, []).append(case)
    cases = [case for group in groups.values() for case in group]
    return chart._replace(cases=cases, axis="" if inner == sides else survey.names.of(inner))


def _compared(rule: RuleReport) -> Iterator[Chart]:
    """The result, unless only other things move. A sweep is one chart; what a search found is a chart each."""
    found: dict[str, list[tuple[Comparison, Shifts]]] = {}
    for comparison in rule.comparisons:
        moved = [each for each in comparison.shifts if each.moved]
        asked = comparison.shifts[:1] if rule.verdict == "given" else ()
        for shifts in {each.subject: each for each in (*asked, *moved[:1])}.values():
            found.setdefault(subject_name(shifts.subject), []).append((comparison, shifts))
    for name, pairs in found.items():
        for shown in [pairs] if rule.verdict == "given" else [[pair] for pair in pairs]:
            yield _contrasted(rule.names.of(name), shown, rule.names)


def _contrasted(subject: str, pairs: Sequence[tuple[Comparison, Shifts]], names: Names) -> Chart:
    type_, cases = pairs[0][1].type, []
    values = [shift.value for _, each in pairs for shift in each.values]
    # An old result may be a number where the new one is a flag, and Python finds `True` equal to 1.
    kinds = set(map(type, values))

    def key(value: Plain | None) -> Plain:
        return repr(value) if len(kinds) > 1 or value is None else value

    for comparison, each in pairs:
        group = _inputs(comparison.inputs, names) or say("its defaults")
        problems = comparison.old_problem, comparison.new_problem
        for weights, problem, label in zip(old_and_new(each, key), problems, (say("old"), say("new")), strict=True):
            cases.append(Case(NO_ODDS if problem else weights, problem, label, group))
    texts = {key(value): shift_label(pairs[0][1], value, _label) for value in values}
    # Outcomes that only the old ladder has come last.
    ordered = dict.fromkeys([] if len(kinds) > 1 else figures.in_order(texts, type_)) | texts
    outcomes = [Outcome(texts[value], [value]) for value in ordered]
    type_ = "number" if kinds == {int} else "flag" if kinds == {bool} else "text"
    return Chart(type_, outcomes, cases, subject=subject)


def _draw(canvas: Canvas, chart: Chart, side_by_side: bool) -> list[str]:
    """Gives the remarks that belong under it. `side_by_side` is for one case, or two to be compared."""
    if side_by_side and all(case.has_odds for case in chart.cases):
        return _distribution(canvas, chart)
    groups = [list(run) for _, run in groupby(chart.cases, lambda case: case.group)]
    along = len(groups[0]) if chart.cases[0].at is not None else 0
    many = chart.type == "number" and len(chart.outcomes) > _FEW_NUMBERS
    long = along > _LONG_SWEEP and len(groups) == 1 and bool(chart.outcomes)
    if along > 3 and (many or (chart.type == "flag" and (long or len(groups) > 1))):
        form, room = graphs.lines, (graphs.MOST_LINES, _MOST_ALONG)
    elif long:
        form, room = graphs.stacked_columns, (1, _MOST_ALONG)
    else:
        form = bars.means if many else bars.chance_by_case if chart.type == "flag" else bars.stacked
        rows = min(len(groups[0]), max(_MOST_ROWS // len(groups), 8))
        room = _MOST_ROWS // rows, rows
    shown = [case for group in _spaced(groups, room[0]) for case in _spaced(group, room[1])]
    remarks, some, all_ = [], len(shown), len(chart.cases)
    if some < all_:
        remarks.append(say("Shows {some:,} of the {all:,} cases, evenly spread.", some=some, all=all_))
    if not any(case.has_odds for case in shown):
        form, shown = bars.stacked, _spaced(shown, _MOST_ROWS)
        chart = chart._replace(outcomes=())
    if form in (graphs.lines, graphs.stacked_columns):
        reasons = list(dict.fromkeys(labels.reason(case) for case in shown if not case.has_odds))
        remarks += [f"× {reason}" for reason in reasons[:4]]
    chart = chart._replace(cases=shown)
    form(canvas, chart if many else chart.likeliest(_MOST_LAYERS))
    return remarks


def _distribution(canvas: Canvas, chart: Chart) -> list[str]:
    remarks = []
    if chart.type == "number":
        old, new = (labels.mean_text(chart, case) for case in (chart.cases[0], chart.cases[-1]))
        both = say("Mean {old} before, {new} after.", old=old, new=new)
        remarks.append(both if len(chart.cases) > 1 else say("Mean {mean}.", mean=new))
        values = [int(each.values[0]) for each in chart.outcomes]
        span, count = max(values) - min(values), len(values)
        if count > 12 or (count > 3 and span < 2 * count):
            return [*remarks, *graphs.columns(canvas, chart)]
    bars.by_value(canvas, chart.likeliest(_MOST_BARS))
    return remarks


def _spaced(items: Sequence[T], most: int) -> list[T]:
    """No more than `most`, a regular stride apart."""
    return list(items[:: -(-len(items) // most)])
