"""`rulesdsl party` shows or edits a party file, and `rulesdsl order` rolls its turn order."""

from collections.abc import Sequence

from attrs import evolve

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.invocation import Inputs, Invocation, faces_of, open_game, read_words, rejoin_inputs
from rulesdsl.cli.party_rolls import characters_named, open_party, report_warnings, with_characters
from rulesdsl.cli.party_rules import with_rules
from rulesdsl.cli.placeholders import with_placeholders
from rulesdsl.engine.inputs import Character, Situation, name_key
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.rollers import Faces, fresh_seed
from rulesdsl.engine.sheets import changes, ordered_input, sheet_state, turn_order
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.messages import NOTHING, Message, suggest
from rulesdsl.model import Characters, Rule, Value
from rulesdsl.model.naming import shown_name
from rulesdsl.party.document import character_key
from rulesdsl.party.state import Members, PartyState, character_named, read_rules, read_state
from rulesdsl.party.store import Store
from rulesdsl.render.sheets import (
    changes_data,
    changes_text,
    order_data,
    order_text,
    party_data,
    party_text,
    turns_text,
)
from rulesdsl.render.shell import path_word, shell_command
from rulesdsl.words import fold

_ACTIONS = {
    "show": ("show", 0, False),
    "add": ("add NAME [FIELD=VALUE]...", 1, True),
    "set": ("set NAME FIELD=VALUE...", 2, True),
    "remove": ("remove NAME", 1, False),
    "undo": ("undo", 0, False),
}
"""How each is called, how many words it needs, and whether more may follow."""


@declare.command(
    Message("""Show or change the characters of a party file.

    `add` creates the file if there is none. `set` takes field=value, field+=N, field-=N, or the bare name of a flag.
    `undo` takes back the last change, whether a roll or one of these."""),
    examples=Message("""
    rulesdsl party table.toml add Alice --rules my_game.rules base.body=3
    rulesdsl party table.toml
    rulesdsl party table.toml set Alice sparks+=1
    rulesdsl party table.toml remove Alice
    rulesdsl party table.toml undo"""),
)
@declare.argument("file", type=declare.FILE)
@declare.argument("words", nargs=-1, metavar="[add|set|remove|undo] [NAME] [FIELD=VALUE]...", complete="party_words")
@declare.option(
    "--rules",
    metavar="RULES",
    help=Message("The rules of a new party, or a fork of the party's own."),
    complete="rulesets",
)
@declare.option("--sheet", metavar="SHEET", help=Message("With add: the character's sheet, if the rules have several."))
@declare.formats("json")
def party_command(file: str, words: Sequence[str], rules: str | None, sheet: str | None, format_: str) -> None:
    action, words = _action(file, words)
    if sheet is not None and action != "add":
        raise RulesError.of("usage", Message("`--sheet` goes only with `add`."), Message("Leave it out."))
    store = Store(file)
    if action == "show":
        _show(read_state(store, read_rules(rules, store)), format_)
        return
    from rulesdsl.party import actions
    from rulesdsl.party.log import worded

    if action == "undo":
        label, edit = actions.undo(store, rules)
        before, after = edit or (None, None)
        done = Message("Undid `{change}` in {file}.", change=worded(label))
    elif action == "add":
        before, after = actions.add(store, words[:1], words[1:], read_rules(rules, store), sheet)
        done = Message("Added {name} to {file}.", name=character_named(after.members, words[0]).name)
    elif action == "set":
        before, after = actions.assign(store, words[0], words[1:], read_rules(rules, store))
        done = Message("Saved to {file}.") if after.data != before.data else Message("Nothing changes.")
    else:
        before, after = actions.remove(store, words[0], read_rules(rules, store))
        done = Message("Removed {name} from {file}.", name=character_named(before.members, words[0]).name)
    _show_edit(before, after, str(done.given(file=file)), format_)


def _action(file: str, words: Sequence[str]) -> tuple[str, list[str]]:
    action, *rest = [fold(words[0]), *words[1:2], *rejoin_inputs(words[2:])] if words else ["show"]
    if action not in _ACTIONS:
        hint = suggest(action, _ACTIONS, Message("The actions are: {names}."))
        if fold(file) in _ACTIONS:
            hint = Message(
                "The file comes first: `rulesdsl party FILE {usage}`.", usage=with_placeholders(_ACTIONS[fold(file)][0])
            )
        raise RulesError.of("usage", Message("`rulesdsl party` has no action `{word}`.", word=words[0]), hint)
    usage, needed, more = _ACTIONS[action]
    command = shell_command(["rulesdsl", "party", path_word(file)])
    hint = Message("Write `{command} {usage}`.", command=command, usage=with_placeholders(usage))
    if needed and not rest:
        raise RulesError.of("usage", Message("`{action}` needs a character's name.", action=action), hint)
    if len(rest) < needed:
        raise RulesError.of("usage", Message("`{action}` needs a field and its value.", action=action), hint)
    if len(rest) > needed and not more:
        hint += Message("A name with spaces stands between quotes.") if needed else NOTHING
        raise RulesError.of("usage", Message("`{word}` is one word too many.", word=rest[needed]), hint)
    return action, rest


def _show(state: PartyState, format_: str) -> None:
    game = state.rules.game
    standings = [sheet_state(game, each) for each in state.members.values()]
    prefix = Message("For {name}: {cause}")
    failures = [
        evolve(failure, severity="warning", cause=prefix.given(name=each.character.name, cause=failure.cause))
        for each in standings
        for failure in each.failures
    ]
    report_warnings([*failures, *state.warnings])
    path, turns, pen = state.store.shown, state.turns, terminal.pen()
    if format_ == "json":
        kept = {"turns": {"order": list(turns.order), "now": turns.now, "round": turns.round}} if turns.order else {}
        terminal.write(party_data(path, game.ruleset.name, standings) | kept)
    else:
        order = [turns_text(turns.order, turns.now, turns.round, pen)] if turns.order else []
        names = [each.name for each in state.seated.values() if not each.sheet]
        terminal.write("\n\n".join([party_text(path, shown_name(game.ruleset), standings, names, pen), *order]))


def _show_edit(before: PartyState | None, after: PartyState | None, done: str, format_: str) -> None:
    pen = terminal.pen()
    old, new = (before.members, after.members) if before and after else ({}, {})
    changed = changes(after.rules.game, old, new) if after else []
    added = [each.name for key, each in new.items() if key not in old]
    removed = [each.name for key, each in old.items() if key not in new]
    report_warnings(after.warnings if after else ())
    if format_ == "json":
        terminal.write({"message": done, "added": added, "removed": removed, "sheets": changes_data(changed)})
    else:
        terminal.write("\n".join(filter(None, [changes_text(changed, pen), pen(done)])))


@declare.command(
    Message("""Roll a rule for each character, and sort them by its `order by`.

    With no NAME, everyone who has the rule's sheet takes part. An INPUT is given to each of them. The party file is
    not changed."""),
    examples=Message("""
    rulesdsl order --party table.toml
    rulesdsl order my_game.rules initiative Alice Ogre surprised --party table.toml
    rulesdsl order my_game.rules initiative --party table.toml --dice Alice=6,3"""),
)
@declare.rules_or_party()
@declare.words(metavar="[RULE] [NAME]... [INPUT]...")
@declare.party(required=True)
@declare.dice(help=Message("Use a character's real dice: Alice=6,3, or Alice.POOL=6,3."), complete=None)
@declare.seed()
@declare.formats("json")
def order_command(
    rules: str | None, words: Sequence[str], party: str, dice: Sequence[str], seed: int | None, format_: str
) -> None:
    rules, words = with_rules(rules, words, party)
    family, game = open_game(rules)
    call = Invocation(rules, game, game.rule(None), {}, family)
    state = open_party(call, party)
    rule, words = _ordering_rule(game, state.members, words)
    who = ordered_input(game, rule)
    names, inputs = _names_and_inputs(game, rule, state.members, rejoin_inputs(words))
    if any(name_key(name) == name_key(who.name) for name in inputs):
        cause = Message("`{name}` is each character in turn.", name=who.name)
        raise RulesError.of("usage", cause, Message("Give just their names."))
    situation = with_characters(call._replace(rule=rule, inputs=inputs), state).situation()
    team = _team(state.members, who, names)
    order = turn_order(situation, team, fresh_seed() if seed is None else seed, _faces_by_name(situation, team, dice))
    if any(turn.trace.effects for turn in order.turns):
        cause = Message("`{rule}` has effects, which `order` doesn't write on the sheets.", rule=rule.name)
        hint = Message("To apply them, use `rulesdsl roll` with the character's seed, from `--format json`.")
        terminal.report([Diagnostic("party", cause, fix=hint, severity="warning")])
    name = game.ruleset.name
    terminal.write(order_data(name, order) if format_ == "json" else order_text(name, order, terminal.pen()))


def _ordering_rule(game: Game, members: Members, words: Sequence[str]) -> tuple[Rule, Sequence[str]]:
    """The rule that is named, or else the first that orders, and the other words. A rule wins over a character."""
    rules = game.ruleset.rules
    if words and "=" not in (first := words[0]):
        is_character = character_key(first) in members or character_key(first.partition(",")[0]) in members
        if fold(first) in map(fold, rules) or not is_character:
            return game.rule(first), words[1:]
    return next((each for each in rules.values() if each.order), game.rule(None)), words


def _names_and_inputs(game: Game, rule: Rule, members: Members, words: Sequence[str]) -> tuple[list[str], Inputs]:
    """A word that is both a character and a flag is the character."""
    known = {name_key(each.name) for each in rule.inputs}
    inputs = [word for word in words if character_key(word) not in members and ("=" in word or name_key(word) in known)]
    return [word for word in words if word not in inputs], read_words([game], [rule.name, *inputs])[1]


def _team(members: Members, who: Value, names: Sequence[str]) -> list[Character]:
    assert isinstance(who.type, Characters)
    if not names:
        if everyone := [each for each in members.values() if each.sheet == who.type.sheet]:
            return everyone
        cause = Message("Nobody in the party has the sheet `{sheet}`.", sheet=who.type.sheet)
        raise RulesError.of("usage", cause, Message("Add characters with `rulesdsl party FILE add NAME`."))
    team: dict[str, Character] = {}
    for character in (each for name in names for each in characters_named(members, name)):
        if character.name in team:
            hint = Message("Name each character once.")
            raise RulesError.of("usage", Message("`{name}` is named twice.", name=character.name), hint)
        team[character.name] = character
    return list(team.values())


def _faces_by_name(situation: Situation, team: Sequence[Character], options: Sequence[str]) -> dict[str, Faces]:
    """`Alice=6,3` and `Alice.pool=6,3` are hers; `pool=6,3` is for everyone who has no faces of their own for it."""
    names = {character_key(each.name): each.name for each in team}
    values = {fold(each.name) for each in situation.rule.values}
    own: dict[str, list[str]] = {}
    shared = []
    for dice in options:
        name, equals, faces = dice.rpartition("=")
        who, _, value = name.rpartition(".")
        if character_key(name) in names:
            own.setdefault(names[character_key(name)], []).append(faces)
        elif character_key(who) in names:
            own.setdefault(names[character_key(who)], []).append(f"{value}={faces}")
        elif equals and fold(name) in values:
            shared.append(dice)
        else:
            cause = Message("`--dice {dice}` doesn't say whose dice these are.", dice=dice)
            hint = Message("Start with the name of someone in this order, as in `--dice {dice}`.")
            raise RulesError.of("usage", cause, hint.given(dice=shell_command([f"{team[0].name}={faces}"])))
    common = faces_of(situation, shared)
    return {name: {**common, **faces_of(situation, own.get(name, ()))} for name in names.values()}
