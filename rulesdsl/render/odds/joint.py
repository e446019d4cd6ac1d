"""Joint odds for people: two values as a grid, and more as rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulesdsl.engine.joint import Asked, parts_of
from rulesdsl.engine.odds import Odds
from rulesdsl.engine.sweep.survey import Survey
from rulesdsl.messages import figure, say
from rulesdsl.model.naming import Names
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import subject_text
from rulesdsl.render.odds.tables import MOST_COLUMNS, NEVER, OddsTable, condition_remarks, why_not
from rulesdsl.render.text import inputs_text, value_text

_MOST_ROWS = 300
"""Enough for the faces of 5d6."""
_WIDEST = 130


def joint_tables(survey: Survey, subject: str, every_value: bool) -> Iterator[OddsTable]:
    """One for each point."""
    for point in survey.points:
        title = inputs_text({axis: point.inputs[axis] for axis in survey.axes})
        if odds := point.odds.get(subject):
            table = _grid(odds, survey.names) or _rows(odds, survey.names, every_value)
            yield table._replace(title=title, remarks=[*table.remarks, *condition_remarks(odds)])
        else:
            yield OddsTable([], 0, title, remarks=[why_not(point)])


def _label(part: Asked, value: Any) -> str:
    return value_text(list(value) if part.type == "bundle" else value, part.type)


def _labels(part: Asked, values: Sequence[Any]) -> dict[Any, str]:
    return {value: _label(part, value) for value in sorted(set(values), key=part.rank)}


def _grid(odds: Odds, names: Names) -> OddsTable | None:
    """The first value runs down and the second across, unless only the other way fits."""
    if len(odds.parts) != 2:
        return None
    labels = [_labels(part, [value[at] for value in odds.chances]) for at, part in enumerate(odds.parts)]
    for down, across in ((0, 1), (1, 0)):
        width = sum(max(len(label), 7) + 2 for label in labels[across].values())
        if len(labels[across]) <= MOST_COLUMNS and width <= _WIDEST and len(labels[down]) <= _MOST_ROWS:
            break
    else:
        return None
    weights, total = figures.weights(odds.chances)
    by_cell = {(value[down], value[across]): weights[value] for value in odds.chances}
    cells = [[by_cell.get((row, column), 0) for column in labels[across]] for row in labels[down]]
    cells.append(list(map(sum, zip(*cells, strict=True))))
    corner = " \\ ".join(subject_text(odds.parts[at].text, names) for at in (down, across))
    rows = [[corner, *labels[across].values(), say("total")]]
    for label, row in zip([*labels[down].values(), say("total")], cells, strict=True):
        texts = (figures.percent_text(each, total, bool(odds.samples)) if each else NEVER for each in (*row, sum(row)))
        rows.append([label, *texts])
    rows[-1][-1] = figure("100%")
    return OddsTable(rows, 1, open_end=say("total") if odds.parts[down].type == "number" else None)


def _rows(odds: Odds, names: Names, every_value: bool) -> OddsTable:
    (weights, total), parts, estimate = figures.weights(odds.chances), odds.parts, bool(odds.samples)
    remarks = []
    if len(weights) > _MOST_ROWS and not every_value:
        kept = set(sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_ROWS])
        rest = figures.percent_text(sum(each for value, each in weights.items() if value not in kept), total, estimate)
        count, weights = len(weights) - len(kept), {value: each for value, each in weights.items() if value in kept}
        remarks.append(
            say("The {count:,} least likely, {rest} together, are left out; --all lists them.", count=count, rest=rest)
        )
    exactly = not estimate and total < 10**7
    rows = [[*(subject_text(part.text, names) for part in parts), say("chance"), *[say("exactly")] * exactly]]
    for value, weight in weights.items():
        row = [*map(_label, parts, parts_of(value, parts)), figures.percent_text(weight, total, estimate)]
        rows.append([*row, str(odds.chances[value])] if exactly else row)
    most = max(weights.values())
    return OddsTable(rows, len(parts), bars=[weight / most for weight in weights.values()], remarks=remarks)
