"""The tables of odds that a player most wants: a rule's result, as the input that matters most goes through its range.

All the work is counted, so that a book takes a bounded time and is the same on every machine.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from attrs import evolve

from rulesdsl.book.phrases import Speaker
from rulesdsl.book.statements import table_rows
from rulesdsl.book.voice import Voice, called, capital, joined, named, plain
from rulesdsl.engine.failures import Refused
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.lengths import has_length
from rulesdsl.engine.odds import Odds, OddsQuery, row_subjects
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import every_value, usual_value
from rulesdsl.engine.sweep.survey import Sweep
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget
from rulesdsl.messages import NOTHING, Message
from rulesdsl.model import Characters, Options, Plain, Rule, Type, Value
from rulesdsl.model.analysis import needed_for, value_rolls
from rulesdsl.model.builders import slot
from rulesdsl.model.naming import caption, shown_option
from rulesdsl.model.rules import Question
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.render.documents.blocks import Block, Grid, Paragraph, Text
from rulesdsl.render.odds import figures

Chances = Mapping[Plain, Fraction]
Labels = Mapping[Plain, Text]
Column = tuple[Text, Callable[[Chances], Fraction]]

BOOK_STEPS = 24_000_000
_RULE_STEPS = 4_000_000
_LEAST_STEPS = 40_000
"""What a rule has even when those before it have used the whole budget."""
_POINT_STEPS = 800_000
_MOST_ROWS = 9
_FEW_ROWS = 5
_MOST_INPUTS = 24
_TELLING = 0.6
"""An input tells enough if it moves the odds by this share of the most that any does.

Of those, the first is taken, since authors put the main one first."""
_MOST_COLUMNS = 7
_LONGEST_HEADER = 40
_MOST_OUTCOMES = 24
_MOST_TABLES = 3
_RARE = 50
"""A tail with less than one chance in this many gets no column."""
_TOO_LONG = Message("No odds are given: they would take too long to work out exactly.")
_REFUSED = Message("No odds are given: this rule does not apply with the default values.")
_FAILS = Message("No odds are given: in some cases this rule does not say what happens.")
_TROUBLES = {"limit": _TOO_LONG, "endless-scene": Message("No odds are given: this scene may never end.")}
_STRIDES = tuple(digit * 10**power for power in range(10) for digit in (1, 2, 5))


class Series(NamedTuple):
    """The odds as one input varies: one table of the book."""

    fixed: Mapping[Value, Plain]
    """What is not at its default."""
    axis: Value | None
    rows: Sequence[tuple[Plain, Chances]]
    gaps: bool = False
    """Some values of the input have no odds, and so no row."""


def studies_of(game: Game, rule: Rule, steps_left: int) -> "tuple[list[Study], int]":
    """Of the rule's result, or else of its first report that has odds; and the steps that they took.

    None if its answer owes nothing to dice. Texts that are too many to list give way to the rows that they come from.
    """
    for place in rule.reports if rule.result is None else [rule.result]:
        subject = rule.values[place]
        if subject.type == "symbol dice" or isinstance(subject.type, Characters) or not _rolls(rule, subject):
            continue
        study = Study(game, rule, subject, steps_left)
        texts = {text for series in study.series for _, chances in series.rows for text in chances}
        tables = [each for each in row_subjects(rule).values() if each in study.needed and _rolls(rule, each)]
        is_short = all(each.table and len(each.table.rows) <= _MOST_OUTCOMES for each in tables)
        is_many = len(texts) > _MOST_OUTCOMES and is_short if texts else study.trouble is _TOO_LONG
        of_rows, spent = [], study.spent
        for table in tables[:_MOST_TABLES] if subject.type == "text" and is_many else ():
            of_rows.append(Study(game, rule, table, steps_left - spent))
            spent += of_rows[-1].spent
        return [each for each in of_rows if each.series] or [study], spent
    return [], 0


def _needed(rule: Rule, subject: Value) -> list[Value]:
    return [rule.values[each] for each in sorted(needed_for(rule.values, [subject.slot]))]


def _rolls(rule: Rule, subject: Value) -> bool:
    return any(map(value_rolls, _needed(rule, subject)))


def length_of(say: Voice, game: Game, rule: Rule, steps_left: int) -> tuple[Text, int]:
    """How long a scene lasts, if that can be said; and the steps that it took."""
    if not has_length(rule):
        return (), 0
    limits, fixed = game.ruleset.limits, {value: usual_value(value) for value in rule.inputs if _must_be_given(value)}
    budget = Budget(evolve(limits, steps=min(limits.steps, 2 * _POINT_STEPS, max(steps_left, _LEAST_STEPS))))
    try:
        situation = Situation(game, rule).given({value.name: given for value, given in fixed.items()})
        odds = OddsQuery(game, rule, ROUNDS).exact(situation, budget=budget)
    except RulesError:
        return (), budget.spent
    given = say.some([_setting(say, *each) for each in fixed.items()]) or say("default values")
    if len(odds.chances) == 1:
        text = say("the number of rounds is always {0}", say.number(int(*odds.chances)))
    else:
        text = say("the number of rounds is {0} on average", say.mean(float(odds.mean or 0)))
    return say("With {0}, {1}.", given, text) if rule.inputs else say("{0}.", capital(text)), budget.spent


class Study:
    """The `series` worth a table for one value, which reads the `needed` ones; or else the `trouble` that left none."""

    def __init__(self, game: Game, rule: Rule, subject: Value, steps_left: int) -> None:
        self.rule = rule
        self.subject = subject
        self.needed = _needed(rule, subject)
        self.limits = game.ruleset.limits
        # A table with columns holds the place of its row.
        row = Question(slot(subject), ()) if subject.parts else None
        self.asked = OddsQuery(game, rule, None if subject.kind == "result" else subject.name, built=row)
        self.steps = max(min(steps_left, _RULE_STEPS), _LEAST_STEPS)
        self.spent = 0
        self.trouble = NOTHING
        self.sweep = Sweep(Situation(game, rule), self._solve)
        self.series = self._telling_series()

    def _telling_series(self) -> list[Series]:
        fixed = {value: usual_value(value) for value in self.rule.inputs if _must_be_given(value)}
        self.at(fixed)
        inputs = [value for value in self.needed if value.kind in ("input", "field") and not value.parts]
        inputs += [value for value in self.needed if value.kind == "setting"]
        inputs = [value for value in inputs if not isinstance(value.type, Characters) or value.type.listed]
        inputs = inputs[:_MOST_INPUTS]
        # The larger part of the budget is kept for the rows themselves.
        spans = {value: self._span(fixed, value) for value in inputs if self.spent < self.steps // 3}
        most = max((shift for _, shift in spans.values()), default=0)
        telling = [value for value, (_, shift) in spans.items() if shift and shift >= most * _TELLING]
        telling += [value for value, (_, shift) in spans.items() if not most and self.at(fixed) is None]
        # Numbers and counts come first, and of those the ones that have no default.
        telling.sort(key=lambda it: (not it.bounds and not isinstance(it.type, Characters), it not in fixed))
        for axis in telling:
            if (series := _trimmed(self._series(fixed, axis, spans[axis][0]))).rows:
                return [series, *self._revealing(series, inputs)]
        chances = self.at(fixed)
        return [Series(fixed, None, [(0, chances)])] if chances else []

    def at(self, inputs: Mapping[Value, Plain]) -> Chances | None:
        answer = self.sweep.at({value.name: given for value, given in inputs.items()})
        if isinstance(answer, Odds):
            return answer.chances
        trouble = _REFUSED if isinstance(answer, Refused) else _TROUBLES.get(answer.code, _FAILS)
        self.trouble = self.trouble or trouble
        return None

    def _solve(self, situation: Situation) -> Odds:
        budget = Budget(evolve(self.limits, steps=min(self.limits.steps, _POINT_STEPS, self.steps - self.spent)))
        try:
            budget.spend(500 + 20 * len(self.rule.values))
            odds = self.asked.exact(situation, budget=budget)
            # Comparing and summing the fractions is work too.
            budget.spend(40 * len(odds.chances))
        finally:
            self.spent += budget.spent
        return odds

    def _span(self, fixed: Mapping[Value, Plain], value: Value) -> tuple[Sequence[Plain], float]:
        """The values worth a row, and how far the odds move across them, from 0 to 1."""
        best: tuple[Sequence[Plain], float] = (), -1.0
        for window in _windows(value):
            found = (self.at({**fixed, value: each}) for each in window)
            first = next(filter(None, found), None)
            last = first and next(filter(None, (self.at({**fixed, value: each}) for each in reversed(window))), None)
            shift = _distance(first, last) if first and last else 0.0
            if shift > best[1]:
                best = window, shift
            if shift >= _TELLING or not shift:
                break
        return best

    def _series(self, fixed: Mapping[Value, Plain], axis: Value, window: Sequence[Plain]) -> Series:
        # The defaults' odds are known already, so they have their row even when the steps have run out.
        points = {each: fixed if each == axis.default and axis.bounds else {**fixed, axis: each} for each in window}
        rows = [(each, chances) for each, inputs in points.items() if (chances := self.at(inputs))]
        others = {value: each for value, each in fixed.items() if value is not axis}
        return Series(others, axis, rows, len(rows) < len(window))

    def _revealing(self, series: Series, inputs: Sequence[Value]) -> Iterator[Series]:
        """The same series with one more input set, if that brings out an outcome which the first never shows."""
        if not isinstance(self.asked.type, Options) or series.axis is None:
            return
        seen, ends = {outcome for _, chances in series.rows for outcome in chances}, (series.rows[0], series.rows[-1])
        others = [value for value in inputs if value is not series.axis and len(seen) < len(self.asked.type.options)]
        best: tuple[tuple[int, float], dict[Value, Plain]] | None = None
        for value in others:
            for given in list(next(_windows(value)))[:4]:
                fixed = {**series.fixed, value: given}
                found = [(self.at({**fixed, series.axis: at}), usual) for at, usual in ends]
                if new := {outcome for chances, _ in found for outcome in chances or ()} - seen:
                    # Of those that show as much, the one that changes least else.
                    merit = len(new), -sum(_distance(chances, usual) for chances, usual in found if chances)
                    best = (merit, fixed) if best is None or merit > best[0] else best
        if best:
            yield self._series(best[1], series.axis, [at for at, _ in series.rows])


def _trimmed(series: Series) -> Series:
    """Without the rows at either end of a range that only repeat their neighbour."""
    rows = list(series.rows)
    for end, next_in in ((0, 1), (-1, -2)) if series.axis and series.axis.bounds else ():
        while len(rows) > 2 and rows[end][1] == rows[next_in][1]:
            del rows[end]
    return series._replace(rows=rows)


def _must_be_given(value: Value) -> bool:
    return value.default is None and value.kind in ("input", "setting") and not isinstance(value.type, Characters)


def _windows(value: Value) -> Iterator[Sequence[Plain]]:
    """Runs of values round the usual one, each wider than the last."""
    if not value.bounds:
        yield every_value(value)[: 6 if isinstance(value.type, Characters) else 2 * _MOST_ROWS]
        return
    (low, high), usual = value.bounds, int(usual_value(value))
    for stride in _STRIDES:
        first, last = -(-low // stride), high // stride
        first = max(first, min(usual // stride - 3, last - _MOST_ROWS + 1))
        yield range(first * stride, min(last, first + _MOST_ROWS - 1) * stride + 1, stride)
        if high - low < stride * (_MOST_ROWS + 2):
            return


def _distance(first: Chances, second: Chances) -> float:
    return sum(abs(float(first.get(key, 0)) - float(second.get(key, 0))) for key in {**first, **second}) / 2


def glance(speaker: Speaker, game: Game, rule: Rule, steps_left: int) -> tuple[list[Block], int]:
    """For players: a few rows, or nothing if there are no odds or the rule shows them; and the steps taken."""
    length, spent = length_of(speaker.say, game, rule, steps_left)
    is_text = rule.result is not None and rule.values[rule.result].type == "text"
    studies, more = ([], 0) if is_text else studies_of(game, rule, steps_left - spent)
    blocks: list[Block] = []
    for study in (each for each in studies if each.series and not _is_even(each.series[0])):
        study.series = [each._replace(rows=_few(each)) for each in study.series]
        blocks += odds_blocks(speaker, study, titled=True)
    return [*blocks, *[Paragraph(length, "small")] * bool(length)], spent + more


def _is_even(series: Series) -> bool:
    """As with a coin, or one die."""
    return series.axis is None and len(set(series.rows[0][1].values())) == 1


def _few(series: Series) -> Sequence[tuple[Plain, Chances]]:
    """Those from just below the usual value, or every other one of a wide range."""
    rows, axis = series.rows, series.axis
    if not axis or not axis.bounds or len(rows) <= _FEW_ROWS:
        return rows
    if int(rows[1][0]) - int(rows[0][0]) > 1:
        return rows[::2] if len(rows) >= 2 * _FEW_ROWS - 1 else rows[:_FEW_ROWS]
    first = max(0, min(int(usual_value(axis)) - 1 - int(rows[0][0]), len(rows) - _FEW_ROWS))
    return rows[first : first + _FEW_ROWS]


def odds_blocks(speaker: Speaker, study: Study, titled: bool = False) -> Iterator[Block]:
    """`titled` is for where no heading says that these are odds."""
    say = speaker.say
    if not study.series:
        yield Paragraph(say(study.trouble))
        return
    subject = study.subject
    type_ = "number" if subject.type == "dice" else subject.type
    what = say("Result") if subject.kind == "result" else called(subject)
    found = [chances for series in study.series for _, chances in series.rows]
    values = figures.in_order((value for chances in found for value in chances), type_)
    values = sorted(values, key=study.asked.order) if study.asked.order else values
    labels = {each: _value(say, each, type_) for each in values}
    title = say("your chances") * titled if subject.kind == "result" else say("odds of {0}", what)
    if subject.table and subject.parts:
        rows, type_, title = table_rows(speaker, subject), "text", say("odds of each row of {0}", what)
        labels = {each: rows[int(each)][subject.table.subjects] for each in values}
    for series in study.series:
        parts = [title]
        if series.axis:
            parts.append(say("by {0}", _input(say, series.axis)))
        if series.fixed:
            parts.append(say("with {0}", say.some([_setting(say, *each) for each in series.fixed.items()])))
        if any(parts):
            yield Paragraph(say("{0}:", capital(joined(parts, ", "))))
        yield _table(say, series, type_, found, labels, capital(what))
    first = study.series[0]
    remarks = []
    inputs = [each for each in study.needed if each.kind in ("setting", "input", "field")]
    if others := [each for each in inputs if each not in (first.axis, *first.fixed)]:
        is_bare = titled and all(it.kind == "setting" or (it.kind == "input" and _adds_nothing(it)) for it in others)
        remarks.append(say("With no other modifier.") if is_bare else say("Everything else is at its default."))
    if any(each.kind == "ask" for each in study.needed):
        remarks.append(say("Each decision is taken to be the default one."))
    if any(series.gaps for series in study.series):
        remarks.append(say("Values for which no odds can be given are left out."))
    if remarks:
        yield Paragraph(joined(remarks, " "), "small")


def _adds_nothing(value: Value) -> bool:
    return value.type in ("number", "flag") and not value.default


def _input(say: Voice, value: Value) -> Text:
    if value.kind == "field":
        owner, field, *index = value.name.split(".")
        entry = plain(caption(value.description).name, "name") or named(field)
        entry = say("{0} ({1})", entry, say.option(index[0])) if index else entry
        return say("{0}’s {1}", named(owner), entry)
    if isinstance(value.type, Characters):
        return say("the number of characters in {0}", called(value))
    return called(value)


def _setting(say: Voice, value: Value, given: Plain) -> Text:
    if given is True and value.kind != "field":
        return called(value)
    return say("{0} at {1}", _input(say, value), _value(say, given, value.type))


def _value(say: Voice, value: Plain, type_: Type) -> Text:
    if isinstance(value, bool):
        return say.constant(value, "flag")
    if isinstance(value, int):
        return say.number(value)
    return plain(shown_option(value, type_), "strong") if isinstance(type_, Options) else plain(value, "quoted")


def _table(say: Voice, series: Series, type_: Type, found: Sequence[Chances], values: Labels, what: Text) -> Grid:
    axis, numeric = series.axis, type_ == "number"
    is_wordy = type_ == "text" and any(sum(len(run.text) for run in each) > _LONGEST_HEADER for each in values.values())
    across = axis is not None and (numeric or len(values) <= _MOST_COLUMNS) and not is_wordy
    room = _MOST_COLUMNS if across else _MOST_OUTCOMES
    columns = _thresholds(say, found, room - 1) if numeric and len(values) > room else _each(say, values, found)
    figured = [[chance(chances) for _, chance in columns] for _, chances in series.rows]
    if axis is None:
        labels = [say("Chance")]
        if numeric and len(values) <= room:
            weighed = figures.weights(found[0])
            running = figures.at_least([weighed.of[value] for value in values], type_)
            figured.append([Fraction(weight, weighed.total) for weight in running])
            labels.append(say("That or more"))
    else:
        labels = [_value(say, at, axis.type) for at, _ in series.rows]
    header = [capital(title) for title, _ in columns]
    cells = [[say.chance(each) if each else plain("–") for each in row] for row in figured]
    shares = {(at, place): float(each) for at, row in enumerate(figured) for place, each in enumerate(row)}
    if numeric:
        header.append(say("Average"))
        means = [say.mean(figures.mean_and_spread(figures.weights(chances))[0]) for _, chances in series.rows]
        cells = [[*row, mean] for row, mean in zip(cells, [*means, ()], strict=False)]
    if axis and across:
        rows = tuple((label, *row) for label, row in zip(labels, cells, strict=True))
        return Grid((capital(_input(say, axis)), *header), rows, 1, {(a, b + 1): x for (a, b), x in shares.items()})
    rows = tuple(zip(header, *cells, strict=True))
    corner = say("{0}, by {1}", what, _input(say, axis)) if axis else what
    return Grid((corner, *labels), rows, 1, {(b, a + 1): x for (a, b), x in shares.items()})


def _each(say: Voice, values: Labels, found: Sequence[Chances]) -> list[Column]:
    """A column for each value, or for the likeliest ones and the rest."""
    ranked = sorted(values, key=lambda value: -max(float(chances.get(value, 0)) for chances in found))
    rest = frozenset(ranked[_MOST_OUTCOMES - 1 :] if len(values) > _MOST_OUTCOMES else ())
    columns: list[Column] = [(values[each], partial(_among, {each})) for each in values if each not in rest]
    return [*columns, (say("anything else"), partial(_among, rest))] if rest else columns


def _thresholds(say: Voice, found: Sequence[Chances], most: int) -> list[Column]:
    """Round numbers to reach, across all but the rare ends."""
    ends = [end for chances in found for end in figures.ends(figures.weights(chances), _RARE)]
    low, high = min(ends), max(min(ends) + 1, *ends)
    strides = (digit * 10**power for power in range(20) for digit in (1, 2, 3, 5))
    stride = next(each for each in strides if high // each - low // each <= most)
    marks = range((low // stride + 1) * stride, high + 1, stride)
    return [(say("{0} or more", say.number(mark)), partial(_reaching, mark)) for mark in marks]


def _among(values: set[Plain] | frozenset[Plain], chances: Chances) -> Fraction:
    return sum((chances[value] for value in values if value in chances), Fraction())


def _reaching(mark: int, chances: Chances) -> Fraction:
    weighed = figures.weights(chances)
    return Fraction(sum(weight for value, weight in weighed.of.items() if int(value) >= mark), weighed.total)
