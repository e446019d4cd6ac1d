"""What the page can ask the odds of: a rule's result, its other values, and fields once the effects have applied."""

from collections.abc import Iterable
from contextlib import suppress

from attrs import evolve

from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.lengths import has_length
from rulesdsl.engine.odds import OddsQuery, odds_query, row_subjects
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.values import plain
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget
from rulesdsl.messages import Message, say
from rulesdsl.model import Characters, Plain, Rule, Value
from rulesdsl.model.builders import constant, slot
from rulesdsl.model.effects import next_state
from rulesdsl.model.naming import Names, shown_name
from rulesdsl.model.rules import Question
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.model.types import is_list
from rulesdsl.service.inputs import changed_fields
from rulesdsl.words import fold

_SEARCH_SHARE = 20
"""Looking for a field that changes may take this fraction of a question's steps."""
_STEPS_TO_ASK = 2_000
"""Charged for planning each question of that search."""


def subjects(game: Game, rule: Rule) -> dict[str, str]:
    """Each as `of` names it, with its label."""
    names = Names(game.ruleset, rule)
    found = {} if rule.result is None else {"result": names.of("result", lambda _: say("result"))}
    named = [rule.values[slot] for slot in rule.reports]
    named += [value for value in rule.values if value.is_named and value.kind != "result"]
    values = {each.name: shown_name(each) for each in named if each.type != "symbol dice"}
    values |= {of: say("the rows of {table}", table=shown_name(table)) for of, table in row_subjects(rule).items()}
    changed = {
        _after(who, field): say("{field}, afterwards", field=names.of(f"{who.name}.{field.name}"))
        for who, field in changed_fields(game, rule)
        if not (rule.scene and is_list(who.type))  # The rounds don't keep track of a list's members.
    }
    if rule.scene:
        length = {ROUNDS: say("the number of rounds")} if has_length(rule) else {}
        reported = {each.name: values[each.name] for each in named[: len(rule.reports)] if each.name in values}
        return found | reported | length | changed | values | length
    return found | values | changed if found else changed | values


def _after(who: Value, field: Value) -> str:
    name, _, index = field.name.partition(".")
    return f"after({who.name}.{name}[{index}])" if index else f"after({who.name}.{name})"


def _field(situation: Situation, of: str) -> tuple[Value, Value] | None:
    """The input and the field, if that is what `of` names."""
    for who in situation.rule.inputs if of.startswith("after(") else ():
        if isinstance(who.type, Characters) and not (situation.rule.scene and who.type.listed):
            for field in situation.game.ruleset.sheets[who.type.sheet].fields:
                if fold(_after(who, field)) == fold(of):
                    return who, field
    return None


def _character(situation: Situation, who: Value) -> str:
    """The members of a list are alike, so the first stands for all."""
    held = situation.slots[who.slot]
    if not held:
        cause = Message("There is nobody in `{name}`.", name=who.name)
        raise RulesError.of("usage", cause, Message("Say how many there are, under Inputs."))
    return str(held[0] if is_list(who.type) else held)


def before(situation: Situation, of: str) -> Plain | None:
    """What a field holds before the roll. None for any other subject."""
    if not (found := _field(situation, of)):
        return None
    who, field = found
    held: Plain = plain(situation.sheets[_character(situation, who)][field.slot], field.type)
    return held


def _of_member(situation: Situation, who: Value, field: Value) -> Question:
    """A field of a list's members once the effects have applied, which no expression can name."""
    assert isinstance(who.type, Characters)
    rule, name = situation.rule, _character(situation, who)
    member = constant(name, who.span, Characters(who.type.sheet))
    start = constant(situation.sheets[name][field.slot], field.span, field.type)
    workings = tuple(update.after for update in next_state(rule.effects, member, {field: start}, len(rule.values)))
    return Question(slot(workings[-1]) if workings else start, workings)


def query(situation: Situation, of: str) -> OddsQuery:
    if (found := _field(situation, of)) and is_list(found[0].type):
        return OddsQuery(situation.game, situation.rule, of, built=_of_member(situation, *found))
    return odds_query(situation.game, situation.rule, None if of == "result" else of)


def first_change(game: Game, rule: Rule, situations: Iterable[Situation]) -> tuple[Situation, str] | None:
    """The first situation in which a roll can change a field, with that field. None if a short search finds none."""
    limits, fields = game.ruleset.limits, changed_fields(game, rule)
    budget = Budget(evolve(limits, steps=limits.steps // _SEARCH_SHARE))
    with suppress(RulesError):
        for situation in situations if fields else ():
            for of in (_after(who, field) for who, field in fields):
                budget.spend(_STEPS_TO_ASK)
                with suppress(RulesError):
                    if list(query(situation, of).exact(situation, budget=budget).chances) != [before(situation, of)]:
                        return situation, of
    return None


def usual_subject(game: Game, rule: Rule, situations: Iterable[Situation]) -> str:
    """The result; or else a field that these rolls change, or for a scene a report or its length."""
    if rule.result is None and not rule.scene and (change := first_change(game, rule, situations)):
        return change[1]
    if first := next(iter(subjects(game, rule)), None):
        return first
    cause = Message("The rule `{name}` has no result or other value to give odds of.", name=rule.name)
    raise RulesError.of("usage", cause)
