"""Takes a rule, and gives the tables of its odds and the length of its scene as blocks of a book."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from rulesdsl.book.phrases import Speaker
from rulesdsl.book.statements import table_rows
from rulesdsl.book.studies import MOST_OUTCOMES, Chances, Series, Study, length_odds, stand_ins, studies_of
from rulesdsl.book.voice import Voice, called, capital, joined, named, plain
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import usual_value
from rulesdsl.model import Characters, Options, Plain, Rule, Type, Value
from rulesdsl.model.naming import caption, shown_option
from rulesdsl.render.documents.blocks import Block, Grid, Paragraph, Text
from rulesdsl.render.odds import figures

Labels = Mapping[Plain, Text]
Column = tuple[Text, Callable[[Chances], Fraction]]

_FEW_ROWS = 5
_MOST_COLUMNS = 7
_LONGEST_HEADER = 40
_RARE = 50
"""A tail with less than one chance in this many gets no column."""


def length_of(say: Voice, game: Game, rule: Rule, steps_left: int) -> tuple[Text, int]:
    """How long a scene lasts, if that can be said; and the steps that it took."""
    odds, spent = length_odds(game, rule, steps_left)
    if odds is None:
        return (), spent
    given = say.some([_setting(say, *each) for each in stand_ins(rule).items()]) or say("default values")
    if len(odds.chances) == 1:
        text = say("the number of rounds is always {0}", say.number(int(*odds.chances)))
    else:
        text = say("the number of rounds is {0} on average", say.mean(float(odds.mean or 0)))
    return say("With {0}, {1}.", given, text) if rule.inputs else say("{0}.", capital(text)), spent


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
    room = _MOST_COLUMNS if across else MOST_OUTCOMES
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
    rest = frozenset(ranked[MOST_OUTCOMES - 1 :] if len(values) > MOST_OUTCOMES else ())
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
