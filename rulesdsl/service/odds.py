"""Works out what the page charts: a ruleset's odds and its parents', at each point of a sweep."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rulesdsl.engine.lengths import has_length
from rulesdsl.engine.odds import Odds, coarser_subjects
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import every_value
from rulesdsl.engine.sweep.survey import Answer
from rulesdsl.errors import RulesError
from rulesdsl.forks import Family
from rulesdsl.limits import OverBudget
from rulesdsl.messages import Message
from rulesdsl.model import Options, Plain, Rule
from rulesdsl.model.naming import Names
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.render.odds.figures import widest_margin
from rulesdsl.render.text import value_text
from rulesdsl.service.balance import HeatView, WorthView
from rulesdsl.service.charts import OwnDefault, RulesetOdds, chart_data, check_room, scale_of
from rulesdsl.service.inputs import required_inputs, settable, situation_of, usual_inputs
from rulesdsl.service.protocol import Body, EditorBuffer, Json, game_of
from rulesdsl.service.subjects import before, query, subjects, usual_subject
from rulesdsl.words import fold, spoken

_MOST_POINTS = 101
_SAMPLES = 5_000
_MANY_TEXTS = 32
_ESTIMATE = Message("Estimated from {n:,} rolls, not exact: each figure is within {margin} points, 95 times in 100.")


class _Question(NamedTuple):
    game: Game
    rule: Rule
    of: str
    points: Sequence[Json]
    """All the inputs that are given, at each point."""

    def answers(self, samples: int | None, seed: int = 0) -> Iterator[Answer]:
        """Exact without `samples`. Raises OverBudget."""
        for inputs in self.points:
            try:
                situation = situation_of(self.game, self.rule, inputs)
                asked = query(situation, self.of)
                yield asked.estimate(situation, samples, seed) if samples else asked.exact(situation)
            except OverBudget:
                raise
            except RulesError as error:
                yield error


def odds(buffer: EditorBuffer, body: Body) -> Json:
    """With `estimate`, from so many `samples`. `sampled` names the parents whose exact odds take too long.

    For a scene, `length` is what to ask the odds of to learn how long it lasts.

    With `worth`, or with a second sweep `across`, each case has one figure, which `yardstick` chooses."""
    game = game_of(buffer.family)
    rule = game.rule(body.maybe("rule", str))
    samples = max(1, min(body.maybe("samples", int) or _SAMPLES, _SAMPLES)) if body.flag("estimate") else None
    swept, values = _sweep(game, rule, body.part("sweep"))
    inputs = required_inputs(game, rule) | body.part("inputs").fields
    across, columns = _sweep(game, rule, body.part("across"))
    names = Names(game.ruleset, rule)
    view: WorthView | HeatView | None = None
    if body.flag("worth"):
        view = WorthView(game, rule, inputs)
    elif swept and across and across != swept:
        view = HeatView(inputs, {swept: values, across: columns}, names)
    points = view.points if view else [inputs | {swept: value} for value in values] if swept else [inputs]
    of = body.maybe("of", str) or usual_subject(game, rule, (situation_of(game, rule, each) for each in points))
    question = _Question(game, rule, of, points)
    try:
        answers = list(question.answers(samples))
    except OverBudget as error:
        problem = buffer.finding(error.diagnostics[0]) | {"hint": ""}
        return {"problem": problem, "estimable": True, "instead": _instead(question, None)}
    if isinstance(answers[0], RulesError) and not any(isinstance(each, Odds) for each in answers):
        raise answers[0]
    remark = str(_ESTIMATE.given(n=samples, margin=widest_margin(samples))) if samples else ""
    if view:
        shown = view.data(answers, body.maybe("yardstick", str), bool(samples))
        return shown | {"of": of, "exact": not samples, "remark": remark, "sampled": []}
    own = RulesetOdds(spoken(buffer.family.name), answers, samples)
    sampled = body.maybe("sampled", list) or []
    parents = [_of_parent(each, question, own, spoken(each.name) in sampled) for each in buffer.family.parents]
    labels = [value_text(names.told(each, swept or "")) for each in values] or [""]
    start = None if swept else before(situation_of(game, rule, inputs), of)
    at_first = Message("Before the scene, it is {value}.") if rule.scene else Message("Before the roll, it is {value}.")
    return chart_data([own, *parents], labels, bool(swept), body.flag("ungrouped"), of) | {
        "of": of,
        "length": ROUNDS if has_length(rule) and of != ROUNDS else None,
        "instead": _instead(question, answers),
        "exact": not samples,
        "swept": swept and names.of(swept),
        "before": "" if start is None else str(at_first.given(value=value_text(names.told(start)))),
        "sampled": [each.name for each in parents if each.samples],
        "defaults": [_defaults_data(each) for each in parents if each.defaults],
        "remark": remark,
    }


def _instead(asked: _Question, answers: Sequence[Answer] | None) -> list[tuple[str, str]]:
    """Rows and columns, each with its label, if there are far more texts than rows, or too many for any `answers`."""
    game, rule, of, points = asked
    if not (coarser := coarser_subjects(rule)) or of in coarser:
        return []
    if answers is None:
        is_many = query(situation_of(game, rule, points[0]), of).type == "text"
    else:
        texts = {text for each in answers if isinstance(each, Odds) and each.type == "text" for text in each.chances}
        is_many = len(texts) > max(_MANY_TEXTS, *(len(each.table.rows) for each in rule.values if each.table))
    labels = subjects(game, rule)
    return [(each, labels[each]) for each in coarser if each in labels] if is_many else []


def _sweep(game: Game, rule: Rule, sweep: Body) -> tuple[str | None, Sequence[Plain]]:
    if not sweep.fields:
        return None, ()
    name = sweep.need("name", str)
    swept = settable(game, rule).get(name) or situation_of(game, rule, {}).input(name)
    values = every_value(swept)
    if isinstance(values, range):
        first, last = (sweep.maybe(end, int) for end in ("first", "last"))
        low, high = sorted((values[0] if first is None else first, values[-1] if last is None else last))
        values = range(max(low, values[0]), min(high, values[-1]) + 1)
    check_room(len(values), _MOST_POINTS)
    return swept.name, values


def _of_parent(parent: Family, asked: _Question, own: RulesetOdds, too_long: bool) -> RulesetOdds:
    """Exact wherever it can be, even beside an estimate: two estimates would double the noise in each change."""
    name = spoken(parent.name)
    try:
        game = game_of(parent)
        rule = game.rule(asked.rule.name)
        # An input that only the fork has means nothing to the parent.
        names = {fold(each): each for each in settable(game, rule)}
        points = [{names[fold(key)]: value for key, value in at.items() if fold(key) in names} for at in asked.points]
        question, answers, samples = _Question(game, rule, asked.of, points), None, None
        with suppress(OverBudget):
            answers = None if too_long and own.samples else list(question.answers(None))
        if answers is None:
            if not (samples := own.samples):
                raise RulesError.of("limit", Message("The parent's exact odds take too long for this chart."))
            answers = list(question.answers(samples, seed=1))
        if len({_kind(each) for each in (*own.answers, *answers) if isinstance(each, Odds)}) > 1:
            raise RulesError.of("usage", Message("There, this is another kind of value."))
    except RulesError as error:
        return RulesetOdds(name, [error] * len(asked.points))
    ours = {fold(key): (key, value) for key, value in usual_inputs(asked.game, asked.rule).items()}
    defaults = []
    for key, theirs in usual_inputs(game, rule).items():
        spelled, value = ours.get(fold(key), (key, None))
        if key not in points[0] and (value is None or fold(str(value)) != fold(str(theirs))):
            defaults.append(OwnDefault(spelled, value, theirs))
    return RulesetOdds(name, answers, samples, defaults)


def _kind(odds: Odds) -> tuple[str, ...]:
    """What two versions must share to be charted together."""
    parts = (scale_of(each.type) if isinstance(each.type, Options) else str(each.type) for each in odds.parts)
    return scale_of(odds.type), *parts


def _defaults_data(parent: RulesetOdds) -> Json:
    """`inputs` would have the parent take the fork's values."""
    remarks = []
    for name, ours, theirs in parent.defaults:
        remark = Message("{parent} is shown with {name} at {theirs}, an input that this fork doesn't have.")
        if ours is not None:
            remark = Message("{parent} is shown with its own default: {name} is {theirs} there, and {ours} here.")
        values = {"name": spoken(name), "theirs": value_text(theirs), "ours": "" if ours is None else value_text(ours)}
        remarks.append(str(remark.given(parent=parent.name, **values)))
    return {"remarks": remarks, "inputs": {name: ours for name, ours, _ in parent.defaults if ours is not None}}
