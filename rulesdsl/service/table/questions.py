"""What the table asks about a roll: its odds and dice beforehand, its explanation afterwards. None reads the party."""

from contextlib import suppress

from attrs import evolve

from rulesdsl.engine.failures import Unanswered
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.roll import tracer
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget, OverBudget
from rulesdsl.messages import Message, say
from rulesdsl.model.analysis import dice_names
from rulesdsl.party.rolls import Attempt, Rolled, fingerprint, roll_all
from rulesdsl.party.state import Members
from rulesdsl.render.rolls.brief import brief_of
from rulesdsl.service.charts import RulesetOdds, chart_data
from rulesdsl.service.protocol import Body, EditorBuffer, Json, buffer_of, game_of
from rulesdsl.service.rolls import told
from rulesdsl.service.subjects import query, subjects, usual_subject
from rulesdsl.service.table.casting import members_in, situation_for
from rulesdsl.service.table.parties import rules_in
from rulesdsl.service.table.rolling import due_data
from rulesdsl.service.workspace import Workspace

_SHARE = 4
"""Of a question's steps, since players are waiting."""
_SAMPLES = 1_000


def prospect(buffer: EditorBuffer, body: Body) -> Json:
    """For each of `who`: why they can't roll; or else the odds, or what is sure to happen."""
    game, members = rules_in(buffer).game, members_in(body)
    rule, everyone = game.rule(body.need("rule", str)), body.maybe("who", list) or [None]
    found = []
    for who in everyone:
        try:
            situation = situation_for(game, rule, members, body.part("inputs").fields, who and str(who))
            _ = situation.prepared  # which enforces the requires
            found.append({"who": who} | _prospect(situation, members, _SHARE * len(everyone)))
        except RulesError as error:
            found.append({"who": who, "refusal": str(error.diagnostics[0].cause)})
    return {"prospects": found}


def _prospect(situation: Situation, members: Members, share: int) -> Json:
    game, rule = situation.game, situation.rule
    if not dice_names(rule):
        with suppress(Unanswered):
            roll_all(members, [Attempt(situation, 0, {})], True, rolled := list[Rolled]())
            brief = brief_of(game.ruleset, rolled[0].trace, rolled[0].changes)
            return {"sure": list(filter(None, [brief.result, *brief.rest]))}
        return {}
    # Odds may hang on an answer, or meet a gap that this roll will miss. Neither forbids the roll.
    with suppress(RulesError):
        of, limits = usual_subject(game, rule, [situation]), game.ruleset.limits
        asked = query(situation, of)
        try:
            odds = asked.exact(situation, budget=Budget(evolve(limits, steps=limits.steps // share)))
        except OverBudget:
            odds = asked.estimate(situation, _SAMPLES, 0)
        chart = chart_data([RulesetOdds("", [odds], odds.samples)], [""], False, False, of)
        if odds.type == "flag":
            chart["outcomes"] = [{"label": say("yes")}, {"label": say("no")}]
        return {"odds": chart | {"of": "" if of == "result" else subjects(game, rule)[of]}}
    return {}


def first_dice(workspace: Workspace, body: Body) -> Json:
    """Those that are `due` from the first of `who`. It costs one roll, so it waits for no worker and for no odds."""
    game, who = rules_in(buffer_of(workspace, body)).game, next(iter(body.maybe("who", list) or []), None)
    rule, inputs = game.rule(body.need("rule", str)), body.part("inputs").fields
    return {"due": due_data(situation_for(game, rule, members_in(body), inputs, who and str(who)), {})}


def explain(buffer: EditorBuffer, body: Body) -> Json:
    """Makes a `roll` of the log again, on the sheets as they then stood."""
    game, record = game_of(buffer.family), body.part("roll")
    with suppress(RulesError):
        rule, inputs = game.rule(record.need("rule", str)), record.part("inputs").fields
        situation = situation_for(game, rule, members_in(record), inputs, None)
        trace = tracer.trace(situation, record.need("seed", int), situation.faces(record.part("dice").fields))
        if fingerprint(trace) == record.need("fingerprint", list):
            return told(trace, rule, buffer, body.flag("every"))
    raise RulesError.of("usage", Message("The rules have changed since this roll, so it can't be explained again."))
