"""The page's views that have one figure for each case: what each input is worth, and two sweeps as a heat map."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.engine.odds import Odds
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.balance import Nudge, measure, nudges_of, ranked
from rulesdsl.engine.sweep.survey import Answer
from rulesdsl.errors import RulesError
from rulesdsl.messages import say
from rulesdsl.model import Options, Plain, Rule
from rulesdsl.model.naming import Names, shown_option
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.balance import Wording, change_text, worth_remarks
from rulesdsl.render.odds.chart import case_of, chart_of
from rulesdsl.render.text import value_text
from rulesdsl.service.charts import check_room
from rulesdsl.service.inputs import settable, situation_of, usual_inputs
from rulesdsl.service.protocol import Json

_MOST_CELLS = 700
_MOST_YARDSTICKS = 40


class Yardstick(NamedTuple):
    """How odds come down to one figure."""

    label: str
    values: Sequence[Plain] | None
    """Those whose chance it is. None for the mean."""

    def __call__(self, odds: Odds) -> Fraction:
        if self.values is None:
            return measure(odds)
        return sum([odds.chances[value] for value in self.values if value in odds.chances], Fraction())


def _yardsticks(answers: Sequence[Answer]) -> tuple[list[Yardstick], Yardstick]:
    """All that suit, and the one to start with: for a ladder, its better half."""
    type_ = next(each.type for each in answers if isinstance(each, Odds))
    if type_ == "number":
        found = [Yardstick(say("Mean"), None)]
    elif type_ == "flag":
        found = [Yardstick(say("Chance that it is true"), [True])]
    elif isinstance(type_, Options):
        names = [option.name for option in type_.options]
        found = [Yardstick(say("Chance of {outcome}", outcome=shown_option(name, type_)), [name]) for name in names]
        for at, name in enumerate(names[1:-1] if type_.ordered else (), 1):
            found[at] = Yardstick(
                say("Chance of {outcome} or better", outcome=shown_option(name, type_)), names[: at + 1]
            )
        return found, found[(len(names) - 1) // 2 * type_.ordered]
    else:
        chart = chart_of(type_, list(map(case_of, answers))).in_order_of(answers).likeliest(_MOST_YARDSTICKS)
        found = [Yardstick(say("Chance of {outcome}", outcome=each.label), each.values) for each in chart.outcomes]
    return found, found[0]


def _chosen(answers: Sequence[Answer], wanted: str | None, estimate: bool) -> tuple[Yardstick, Wording, Json]:
    offered, usual = _yardsticks(answers)
    chosen = next((each for each in offered if each.label == wanted), usual)
    menu = {"yardsticks": [each.label for each in offered], "yardstick": chosen.label}
    return chosen, Wording(chosen.values is not None, estimate), menu


class WorthView:
    def __init__(self, game: Game, rule: Rule, inputs: Json) -> None:
        situation_of(game, rule, inputs)  # which refuses those that don't suit
        self.names = Names(game.ruleset, rule)
        standing, values = usual_inputs(game, rule) | inputs, settable(game, rule)
        self.nudges: list[Nudge] = [
            nudge for name, value in values.items() if name in standing for nudge in nudges_of(value, standing[name])
        ]
        self.points = [inputs, *(inputs | {nudge.input: nudge.to} for nudge in self.nudges)]

    def data(self, answers: Sequence[Answer], wanted: str | None, estimate: bool) -> Json:
        standing, *others = answers
        if isinstance(standing, RulesError):
            raise standing
        yardstick, wording, menu = _chosen(answers, wanted, estimate)
        values = (yardstick(each) if isinstance(each, Odds) else each for each in others)
        worth = ranked(yardstick(standing), zip(self.nudges, values, strict=True))
        moved = worth.moved
        rows = [
            {
                "input": self.names.of(nudge.input),
                "change": change_text(nudge, self.names),
                "figure": wording.figure(value),
                "shift": wording.shift(shift),
                "share": float(shift / abs(moved[0][2])),
            }
            for nudge, value, shift in moved
        ]
        unit = say("Points") if wording.is_chance else say("Shift")
        found = {
            "base": wording.figure(worth.base),
            "unit": unit,
            "rows": rows,
            "remarks": worth_remarks(worth, self.names),
        }
        return menu | {"view": "worth"} | found


class HeatView:
    def __init__(self, inputs: Json, axes: Mapping[str, Sequence[Plain]], names: Names) -> None:
        """The first of the two axes runs down."""
        self.names = names
        (self.down, self.rows), (self.across, self.columns) = axes.items()
        check_room(len(self.rows) * len(self.columns), _MOST_CELLS)
        self.points = [inputs | {self.down: row, self.across: column} for row in self.rows for column in self.columns]

    def data(self, answers: Sequence[Answer], wanted: str | None, estimate: bool) -> Json:
        """`heat` goes from 0 to 1: over all chances, or from the lowest mean to the highest."""
        yardstick, wording, menu = _chosen(answers, wanted, estimate)
        values = {at: yardstick(each) for at, each in enumerate(answers) if isinstance(each, Odds)}
        low, high = (0, 1) if wording.is_chance else (min(values.values()), max(values.values()))

        def cell(at: int) -> Json:
            if isinstance(answer := answers[at], RulesError):
                return {"problem": {"code": answer.code, "message": str(answer.diagnostics[0].cause)}}
            full = wording.figure(values[at])
            short = figures.short_chance_text(values[at], estimate) if wording.is_chance else full
            return {"figure": full, "short": short, "heat": float((values[at] - low) / ((high - low) or 1))}

        width = len(self.columns)
        rows = [
            {
                "label": value_text(self.names.told(row, self.down)),
                "cells": [cell(place * width + at) for at in range(width)],
            }
            for place, row in enumerate(self.rows)
        ]
        columns = [value_text(self.names.told(each, self.across)) for each in self.columns]
        axes = {"down": self.names.of(self.down), "across": self.names.of(self.across), "columns": columns}
        return menu | axes | {"view": "heat", "rows": rows}
