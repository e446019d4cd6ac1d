"""What the page can set for a rule, and the Situation that its values make.

The page has no party. A list is a count of like characters, whose fields are set together: `team.sparks`.
"""

from collections import Counter
from collections.abc import Mapping

from attrs import evolve

from rulesdsl.engine.inputs import Character, Situation, member_name
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import usual_value
from rulesdsl.model import Characters, Plain, Rule, Value
from rulesdsl.model.types import is_list


def changed_fields(game: Game, rule: Rule) -> list[tuple[Value, Value]]:
    """Each input that an effect is aimed at, with each field of its sheet that the effect may change."""
    found = [
        (rule.values[effect.who.number], game.ruleset.sheets[effect.who.type.sheet].values[slot])
        for effect in rule.effects
        if isinstance(effect.who.type, Characters)
        for slot in sorted(effect.fields)
    ]
    return list(dict.fromkeys(found))


def settable(game: Game, rule: Rule) -> dict[str, Value]:
    """By name. One character is set through their fields; of a list's, only those that effects change matter."""
    values = [value for value in rule.inputs if is_list(value.type) or not isinstance(value.type, Characters)]
    for who, field in changed_fields(game, rule):
        if is_list(who.type):
            values.append(evolve(field, name=f"{who.name}.{field.name}"))
    return {value.name: value for value in values}


def usual_inputs(game: Game, rule: Rule) -> dict[str, Plain]:
    """What stands for each input that the page doesn't set. An ask stays unanswered."""
    return {name: _usual(game, rule, value) for name, value in settable(game, rule).items() if value.kind != "reply"}


def _usual(game: Game, rule: Rule, value: Value) -> Plain:
    """For a number that must be given, the file's examples know better than the middle of its range."""
    examples = game.ruleset.examples if value.bounds and value.default is None else ()
    tried = (each.inputs.get(value.name, ()) for each in examples if each.rule == rule.name)
    given = [values[0] for values in tried if len(values) == 1]
    return Counter(given).most_common(1)[0][0] if given else usual_value(value)


def required_inputs(game: Game, rule: Rule) -> dict[str, Plain]:
    """The usual values of the inputs that have no default."""
    values = settable(game, rule)
    return {name: value for name, value in usual_inputs(game, rule).items() if values[name].default is None}


def situation_of(game: Game, rule: Rule, inputs: Mapping[str, object]) -> Situation:
    given: dict[str, object] = {**required_inputs(game, rule), **inputs}
    members: dict[Value, dict[str, Plain]] = {}
    for who, field in changed_fields(game, rule):
        if is_list(who.type) and isinstance(value := given.pop(f"{who.name}.{field.name}", None), Plain):
            members.setdefault(who, {})[field.name] = value
    situation = Situation(game, rule).given(given)
    for who, fields in members.items():
        assert isinstance(who.type, Characters)
        places = range(len(situation.slots[who.slot]))
        team = [Character(member_name(who, place), who.type.sheet, fields) for place in places]
        situation = situation.given({who.name: team})
    return situation
