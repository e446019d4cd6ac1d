"""The odds of several rules or dice for people: side by side, or one after another if they differ in kind."""

from collections.abc import Iterator, Sequence
from functools import reduce

from rulesdsl.engine.sweep.survey import Survey
from rulesdsl.engine.sweep.versus import Rival, are_alike, side_by_side
from rulesdsl.messages import captioned, say
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import survey_chart
from rulesdsl.render.odds.tables import OddsTable, markdown_page, text_page, why_not
from rulesdsl.render.odds.text import (
    cell_texts,
    footnotes,
    odds_markdown,
    odds_tables,
    odds_text,
    odds_title,
    shortened,
    summary,
    summary_header,
    with_conditions,
)
from rulesdsl.render.text import PLAIN, Pen


def versus_text(rivals: Sequence[Rival], pen: Pen, every_value: bool) -> str:
    if not are_alike(rivals):
        return "\n\n".join(odds_text(each.survey, pen, every_value, each.bare) for each in rivals)
    both = side_by_side(rivals)
    return text_page(pen, _title(pen, rivals, both), _tables(rivals, both, every_value), footnotes(both))


def versus_markdown(rivals: Sequence[Rival], every_value: bool) -> str:
    if not are_alike(rivals):
        return "\n\n".join(odds_markdown(each.survey, every_value, each.bare) for each in rivals)
    both = side_by_side(rivals)
    return markdown_page(_title(PLAIN, rivals, both), _tables(rivals, both, every_value), footnotes(both))


def versus_title(names: Sequence[str]) -> str:
    return reduce(lambda one, other: say("{one} vs {other}", one=one, other=other), names)


def _title(pen: Pen, rivals: Sequence[Rival], both: Survey) -> str:
    titles = [odds_title(pen, each.survey._replace(given=None, dice={}), each.bare) for each in rivals]
    return with_conditions(versus_title(titles), both, pen)


def _tables(rivals: Sequence[Rival], both: Survey, every_value: bool) -> Iterator[OddsTable]:
    if both.axes[1:]:
        yield from odds_tables(both, every_value)
        return
    for subject in both.subjects:
        chart = survey_chart(both, subject)
        chart = chart if every_value else shortened(chart)
        cases = {each.label: case for each, case in zip(rivals, chart.cases, strict=True) if case.has_odds}
        sums = [(case, chart.sums(case)) for case in cases.values()]
        views = {say("chance"): sums}
        if figures.is_ordered(chart.type):
            views[say("at least")] = [(case, figures.at_least(each, chart.type)) for case, each in sums]
        for view, found in views.items():
            columns = [[each.label for each in chart.outcomes], *(cell_texts(chart, *each) for each in found)]
            rows = [[chart.subject, *cases], *map(list, zip(*columns, strict=True))]
            yield OddsTable(rows, 1, captioned(chart.subject, view))
        if chart.type == "number":
            rows = [["", *summary_header()], *([label, *summary(chart, case)] for label, case in cases.items())]
            yield OddsTable(rows, 1, say("{name}: in short", name=chart.subject))
    refused = ((each.label, point) for each, point in zip(rivals, both.points, strict=True) if point.refusal)
    yield OddsTable([], 0, remarks=[captioned(label, why_not(point)) for label, point in refused])
