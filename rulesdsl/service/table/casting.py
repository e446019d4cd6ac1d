"""Who plays which part in a rule: the Situation that the page's choices make, and whom a rule refuses outright."""

from collections.abc import Mapping

from rulesdsl.engine.failures import Refused
from rulesdsl.engine.inputs import Character, Situation
from rulesdsl.engine.resolver import Game
from rulesdsl.errors import RulesError
from rulesdsl.model import Characters, Rule, Value
from rulesdsl.model.analysis import needed_for, slots_read
from rulesdsl.party.document import character_key
from rulesdsl.party.state import Members, character_named
from rulesdsl.party.turns import Turns
from rulesdsl.service.inputs import required_inputs
from rulesdsl.service.protocol import Body


def roles(rule: Rule) -> dict[Value, Characters]:
    """The inputs that take characters."""
    return {each: each.type for each in rule.inputs if isinstance(each.type, Characters)}


def actor(rule: Rule) -> Value | None:
    """The first input that takes one character."""
    return next((each for each, type_ in roles(rule).items() if not type_.listed), None)


def situation_for(game: Game, rule: Rule, members: Members, inputs: Mapping[str, object], who: str | None) -> Situation:
    """Among `inputs`, a character is a name and a list holds names. `who` acts, if the rule takes someone."""
    given = dict(inputs)
    if who is not None and (acting := actor(rule)):
        given[acting.name] = who
    for name in (each.name for each in roles(rule)):
        if isinstance(named := given.get(name), str):
            given[name] = character_named(members, named)
        elif isinstance(named, list):
            given[name] = [character_named(members, str(each)) for each in named]
    return Situation(game, rule).given(given)


def members_in(body: Body) -> Members:
    """The `characters` that a request carries, for a question that reads no party file."""
    found = (
        Character(it.need("name", str), it.need("sheet", str), it.need("fields", dict))
        for it in body.parts("characters")
    )
    return {character_key(each.name): each for each in found}


def barred(game: Game, rule: Rule, character: Character) -> str:
    """What a `require` says, if it refuses that they act whatever the other inputs are."""
    if not (who := actor(rule)) or roles(rule)[who].sheet != character.sheet:
        return ""
    others = {each.slot for each in rule.inputs if each.kind != "setting"} - {who.slot, *who.parts}
    own = [it.span for it in rule.requires if others.isdisjoint(needed_for(rule.values, slots_read([it.condition])))]
    try:
        _ = own and Situation(game, rule).given({**required_inputs(game, rule), who.name: character}).prepared
    except RulesError as error:
        refusal = error.diagnostics[0]
        return str(refusal.cause) if isinstance(error, Refused) and refusal.span in own else ""
    return ""


def absent(game: Game, turns: Turns, members: Members) -> dict[str, str]:
    """Those who miss their turn, each with the reason: the rule that gives the order refuses them now."""
    if (rule := game.ruleset.rules.get(turns.by)) is None:
        return {}
    return {name: why for name in turns.order if (why := barred(game, rule, character_named(members, name)))}
