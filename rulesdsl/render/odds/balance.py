"""What each input is worth, and the points nearest to a target: for people, and as data."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulesdsl.engine.sweep.balance import NearPoint, Nudge, Worth
from rulesdsl.engine.sweep.survey import Survey
from rulesdsl.messages import Message, Plural, figure, say
from rulesdsl.model.naming import Names
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import axis_names, subject_text
from rulesdsl.render.odds.data import survey_head
from rulesdsl.render.odds.tables import OddsTable, markdown_page, text_page, why_not
from rulesdsl.render.odds.text import footnotes, odds_title
from rulesdsl.render.text import PLAIN, Pen, value_text, wrapped

_WIDEST = 100


class Wording(NamedTuple):
    is_chance: bool
    """Or else a mean."""
    estimate: bool

    def figure(self, value: Fraction) -> str:
        if self.is_chance:
            return figures.chance_text(value, self.estimate)
        return "~" * self.estimate + figures.number_text(float(value))

    def shift(self, shift: Fraction) -> str:
        """In points for a chance."""
        return figures.shift_text(shift if self.is_chance else shift / 100) or "0"


def _wording(survey: Survey) -> Wording:
    is_chance = any(odds.type == "flag" for point in survey.points for odds in point.odds.values())
    return Wording(is_chance, bool(survey.samples))


def change_text(nudge: Nudge, names: Names) -> str:
    return " → ".join([value_text(names.told(each, nudge.input)) for each in (nudge.before, nudge.to)])


def worth_table(survey: Survey, worth: Worth) -> OddsTable:
    """`survey` has the one point from which the inputs are changed."""
    wording, names = _wording(survey), survey.names
    subject, base = subject_text(survey.subjects[0], names), wording.figure(worth.base)
    title, header = say("{subject}: a mean of {base}", subject=subject, base=base), [say("mean"), say("shift")]
    if wording.is_chance:
        title, header = say("{subject}: a chance of {base}", subject=subject, base=base), [say("chance"), say("points")]
    moved = worth.moved
    rows = [
        [names.of(it.input, str), change_text(it, names), wording.figure(value), wording.shift(by)]
        for it, value, by in moved
    ]
    bars = [float(abs(shift / moved[0][2])) for _, _, shift in moved]
    header = [say("input"), say("change"), *header]
    return OddsTable([header, *rows] if rows else [], 2, title, bars, worth_remarks(worth, names))


def worth_remarks(worth: Worth, names: Names) -> list[str]:
    """An input is named alone if no change to it that was tried matters."""
    moving = {nudge.input for nudge, _, _ in worth.moved}
    idle = (nudge for nudge, value in worth.nudged if value == worth.base)
    inputs = dict.fromkeys(
        names.of(it.input, str) + f" → {value_text(names.told(it.to, it.input))}" * (it.input in moving) for it in idle
    )
    remarks = [say("No difference from here: {inputs}.", inputs=", ".join(inputs))] if inputs else []
    for nudge, error in worth.skipped:
        name, change, cause = names.of(nudge.input, str), change_text(nudge, names), error.diagnostics[0].cause
        remarks.append(say("Skipped {input} {change}: {cause}", input=name, change=change, cause=cause))
    return remarks or ([] if worth.nudged else [say("This rule has no input to change.")])


def nearest_table(survey: Survey, target: Fraction, points: Sequence[NearPoint], shown: int) -> OddsTable:
    wording, names = _wording(survey), survey.names
    subject, wanted = (
        subject_text(survey.subjects[0], names),
        f"{float(target * 100 if wording.is_chance else target):g}",
    )
    title = say("{subject}: nearest to a mean of {target}", subject=subject, target=figure(wanted))
    header = [say("mean"), say("off by")]
    if wording.is_chance:
        title = say("{subject}: nearest to a chance of {target}%", subject=subject, target=figure(wanted))
        header = [say("chance"), say("points off")]
    rows = [[*axis_names(survey), *header]]
    for inputs, value in points[:shown]:
        labels = (value_text(names.told(inputs[axis], axis)) for axis in survey.axes)
        rows.append([*labels, wording.figure(value), wording.shift(value - target)])
    remarks, low, high = [], min(each.value for each in points), max(each.value for each in points)
    if not low <= target <= high:
        ends = {"low": wording.figure(low), "high": wording.figure(high)}
        remarks.append(say("The target is out of reach: this sweep goes from {low} to {high}.", **ends))
    if others := len(points[shown:]):
        more = Plural("{count:,} more point; --all lists it.", "{count:,} more points; --all lists them.", others)
        remarks.append(str(more))
    for reason, count in Counter(why_not(point) for point in survey.points if point.refusal).items():
        skipped = Plural("Skipped {count:,} point, {reason}", "Skipped {count:,} points, {reason}", count)
        remarks.append(str(skipped.given(reason=reason)))
    return OddsTable(rows, len(survey.axes), title, remarks=remarks)


def balance_text(survey: Survey, table: OddsTable, pen: Pen, bare: bool) -> str:
    table = table._replace(remarks=[line for remark in table.remarks for line in wrapped(remark, _WIDEST)])
    return text_page(pen, odds_title(pen, survey, bare), [table], _notes(survey))


def balance_markdown(survey: Survey, table: OddsTable, bare: bool) -> str:
    return markdown_page(odds_title(PLAIN, survey, bare), [table], _notes(survey))


def _notes(survey: Survey) -> list[Message]:
    return list(footnotes(survey, chances=_wording(survey).is_chance))


def worth_data(survey: Survey, worth: Worth) -> dict[str, Any]:
    nudged = [{"input": it.input, "to": it.to, "value": figures.fraction_text(value)} for it, value in worth.nudged]
    skipped = [{"input": it.input, "to": it.to, "reason": str(why.diagnostics[0].cause)} for it, why in worth.skipped]
    found = {"base": figures.fraction_text(worth.base), "worth": nudged, "skipped": skipped}
    return survey_head(survey) | {"inputs": survey.points[0].inputs} | found


def nearest_data(survey: Survey, target: Fraction, points: Sequence[NearPoint]) -> dict[str, Any]:
    nearest = [{"inputs": inputs, "value": figures.fraction_text(value)} for inputs, value in points]
    return survey_head(survey) | {"target": figures.fraction_text(target), "nearest": nearest}
