"""Takes the words of `odds A --vs B`, and gives each side the rule, the inputs and the dice that it has."""

from collections.abc import Collection, Sequence

from rulesdsl.cli.invocation import (
    Inputs,
    Invocation,
    is_ruleset,
    open_game,
    read_invocation,
    read_words,
    rejoin_inputs,
)
from rulesdsl.engine.inputs import Situation, name_key
from rulesdsl.engine.resolver import Game
from rulesdsl.model import Rule
from rulesdsl.model.analysis import dice_names


def read_rivals(rules: str, words: Sequence[str], others: Sequence[str]) -> dict[str, Invocation]:
    """By a label for each. After `--vs`, a ruleset may be followed by a rule and inputs of its own, which win."""
    sides = [(rules, list[str]()), *map(_apart, others)]
    opened = {name: open_game(name) for name, _ in sides if is_ruleset(name)}
    games = [game for _, game in opened.values()]
    if rules not in opened:
        # `2d6 + 1` may come as three words, and those that follow are for the rulesets.
        words = rejoin_inputs(words) if games else words
        end = next((at for at, word in enumerate(words) if _is_for(games, word)), len(words))
        sides[0], words = (rules, list(words[:end])), words[end:]
    named, inputs = read_words(games, words) if games else (None, {})
    calls: dict[str, Invocation] = {}
    for name, own in sides:
        if name in opened:
            family, game = opened[name]
            own_rule, own_inputs = _own_words(game, _rule(game, named), own)
            has = {name_key(each.name) for each in own_rule.inputs} - set(map(name_key, own_inputs))
            taken = {key: text for key, text in inputs.items() if name_key(key) in has}
            call, label = Invocation(name, game, own_rule, {**taken, **own_inputs}, family), " ".join([name, *own])
        else:
            call = read_invocation(name, own)
            label = call.rules
        calls[f"{label} ({len(calls) + 1})" if label in calls else label] = call
    rulesets = [call for call in calls.values() if not call.bare]
    for key in inputs:
        if not any(name_key(key) == name_key(each.name) for call in rulesets for each in call.rule.inputs):
            Situation(rulesets[0].game, rulesets[0].rule).input(key)
    return calls


def dice_for(call: Invocation, calls: Collection[Invocation], options: Sequence[str]) -> list[str]:
    """The `--dice` that name some of its own. Those that no side has go to all, to be refused."""

    def has(each: Invocation, option: str) -> bool:
        return name_key(option.rpartition("=")[0]) in map(name_key, dice_names(each.rule))

    return [option for option in options if has(call, option) or not any(has(each, option) for each in calls)]


def _apart(text: str) -> tuple[str, list[str]]:
    """The longest start that names a ruleset, since a path may hold spaces; else all of it."""
    words = text.split(" ")
    for end in range(min(len(words), 12), 0, -1):
        if is_ruleset(name := " ".join(words[:end])):
            return name, list(filter(None, words[end:]))
    return text, []


def _is_for(games: Sequence[Game], word: str) -> bool:
    rules = [rule for game in games for rule in game.ruleset.rules.values()]
    names = (name for rule in rules for name in (rule.name, *(each.name for each in rule.inputs)))
    name, equals, _ = word.partition("=")
    return name_key(name) in map(name_key, names) or bool(games and equals and name.isidentifier())


def _rule(game: Game, name: str | None) -> Rule:
    has_it = name is not None and name_key(name) in map(name_key, game.ruleset.rules)
    return game.rule(name if has_it else None)


def _own_words(game: Game, rule: Rule, words: Sequence[str]) -> tuple[Rule, Inputs]:
    names_one = bool(words) and name_key(words[0]) in map(name_key, game.ruleset.rules)
    name, inputs = read_words([game], words if names_one else [rule.name, *words])
    return game.rule(name), inputs
