"""Takes the words `RULES [RULE] [INPUT…]` of a command, and gives the rule with its inputs and dice."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from rulesdsl.check.ruleset import expression_ruleset
from rulesdsl.cli import terminal
from rulesdsl.engine.inputs import Situation, name_key, number_in
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.rollers import Faces
from rulesdsl.errors import RulesError
from rulesdsl.files import DISK
from rulesdsl.forks import Family
from rulesdsl.loader import compile_family, find, read_family
from rulesdsl.messages import NOTHING, Message, listing
from rulesdsl.model import Rule
from rulesdsl.model.analysis import dice_names
from rulesdsl.render.shell import path_word, shell_command
from rulesdsl.words import nearest

Inputs = Mapping[str, str | bool]
"""As typed. A bare name is True."""

_LIKE_A_FILE = r"(?i).*\.[a-z]+|\w*_\w*|(?!/(?:r|roll|gr|gmroll|br|sr)(?:\s|$))[.~/\\].*"
_LIKE_DICE = r"(?i)^[-+−–(\d]|^\w+\(|(?:^|[\s({\[+*,-])\d*d(?:[\d%({\[]|f\b|fk|fr)"


class Invocation(NamedTuple):
    rules: str
    """The path, bundled name or dice expression, as it would be typed again."""
    game: Game
    rule: Rule
    inputs: Inputs
    family: Family | None
    """None for a dice expression."""

    @property
    def bare(self) -> bool:
        return self.family is None

    def situation(self) -> Situation:
        return Situation(self.game, self.rule).given(self.inputs)


def open_game(rules: str) -> tuple[Family, Game]:
    """From a path or a bundled name."""
    family = read_family(rules)
    return family, Game(compile_family(family))


def is_ruleset(name: str) -> bool:
    try:
        find(name)
    except RulesError:
        return False
    return True


def is_like_dice(words: Sequence[str]) -> bool:
    return not re.fullmatch(_LIKE_A_FILE, words[0]) and bool(re.search(_LIKE_DICE, " ".join(words)))


def read_invocation(rules: str, words: Sequence[str]) -> Invocation:
    """RULES is a path, else a bundled name, else the start of a dice expression."""
    try:
        find(rules)
    except RulesError:
        _check_unquoted_path(rules, words)
        if not is_like_dice([rules, *words]):
            raise
        text = " ".join([rules, *words])
        game = _of_dice(text)
        _remark_on(text)
        return Invocation(text, game, game.rule(None), {}, None)
    family, game = open_game(rules)
    name, inputs = read_words([game], words)
    return Invocation(rules, game, game.rule(name), inputs, family)


def _of_dice(text: str) -> Game:
    try:
        return Game(expression_ruleset(text))
    except RulesError as error:
        first, *others = error.diagnostics
        if first.span and first.span.text.lower() == "vs":
            first = evolve(first, fix=Message("To see two rolls side by side, write as in `odds 2d6 --vs d12`."))
        raise RulesError(first, *others) from None


def _remark_on(dice: str) -> None:
    from rulesdsl.syntax.rollers.advice import remark

    if warning := remark(dice):
        terminal.report([warning])


def _check_unquoted_path(rules: str, words: Sequence[str]) -> None:
    for end in range(1, min(len(words), 12) + 1):
        if DISK.kind(path := " ".join([rules, *words[:end]])) == "file":
            hint = Message("A path with spaces stands between quotes: `{path}`.", path=shell_command([path_word(path)]))
            raise RulesError.of("file", Message("There is no rule file or bundled ruleset `{name}`.", name=rules), hint)


def read_words(games: Sequence[Game], words: Sequence[str]) -> tuple[str | None, Inputs]:
    """The rule that is named, if one is, and the inputs. A first word that is both a rule and a flag is the rule."""
    every = (it for game in games for rule in game.ruleset.rules.values() for it in rule.inputs)
    words = rejoin_inputs(words, {name_key(each.name) for each in every} if any("," in word for word in words) else ())
    name = None
    if words and "=" not in words[0]:
        rules = [each for game in games for each in game.ruleset.rules]
        sheets = [each for game in games for each in game.sheet_rules if "." in words[0]]
        if name := next((each for each in rules + sheets if name_key(each) == name_key(words[0])), None):
            words = words[1:]
        else:
            inputs = [each.name for game in games for each in game.rule(None).inputs]
            if not words[0].isdecimal() and name_key(words[0]) not in map(name_key, inputs):
                raise _unknown_word(games[-1], words[0], list(dict.fromkeys(rules)), inputs)
    given: dict[str, str | bool] = {}
    seen = set()
    for word in words:
        key, equals, text = word.partition("=")
        if not key.strip():
            hint = Message("Write an input as `name=value`.")
            raise RulesError.of("usage", Message("`{word}` names no input.", word=word), hint)
        if key.isdecimal() and not equals:
            hint = Message("An input is written `name={word}`, and dice `--dice NAME=6,{word}`, with no spaces.")
            cause = Message("`{word}` stands alone, and nothing says what it is for.", word=word)
            raise RulesError.of("usage", cause, hint.given(word=word))
        if name_key(key) in seen:
            raise RulesError.of("usage", Message("`{name}` is given twice.", name=key), Message("Keep one of the two."))
        seen.add(name_key(key))
        given[key] = text if equals else True
    return name, given


def grid_of(call: Invocation) -> tuple[Situation, dict[str, Sequence[Any]]]:
    """As `call.situation()`, with the inputs that take several values set apart under their declared names."""
    from rulesdsl.engine.sweep.axes import swept

    blank = Situation(call.game, call.rule)
    fixed, axes = {}, {}
    for name, text in call.inputs.items():
        value = blank.input(name)
        if isinstance(text, str) and (values := swept(value, text)) is not None:
            axes[value.name] = values
        else:
            fixed[name] = text
    return blank.given(fixed), axes


def faces_of(situation: Situation, options: Sequence[str]) -> Faces:
    """From each `--dice NAME=6,3`. The name may be left out when the rule has only one value that rolls."""
    dice: dict[str, str] = {}
    for option in options:
        name, equals, faces = option.rpartition("=")
        if not equals:
            names = dice_names(situation.rule)
            if not names:
                raise RulesError.of("usage", Message("There are no dice to give here."), Message("Leave `--dice` out."))
            if len(names) > 1:
                cause = Message("`--dice {option}` doesn't say which dice these are.", option=option)
                hint = Message("Write `--dice {dice}`, naming {names}.", dice=shell_command([f"{names[0]}={faces}"]))
                raise RulesError.of("usage", cause, hint.given(names=listing(names, "or")))
            name = names[0]
        if name in dice:
            cause = Message("Dice are given twice for `{name}`.", name=name)
            raise RulesError.of("usage", cause, Message("Give all its faces at once."))
        dice[name] = faces
    return situation.faces(dice)


def rejoin_inputs(words: Sequence[str], inputs: Collection[str] = ()) -> list[str]:
    """`skill = 2` and `team=Bob, Chloé`, which a shell splits, are each one input.

    A comma before one of `inputs`, which are keys, only separates the two: a roll's heading says `skill=2, helped`.
    """
    joined: list[str] = []
    for place, word in enumerate(words):
        last = joined[-1] if joined else ""
        continues_list = "=" in last and "=" not in word and (last.endswith(",") or word.startswith(","))
        lacks_value = last.endswith("=") and (words[place - 1] == "=" or number_in(word) is not None)
        if last.endswith(",") and name_key(word.partition("=")[0].rstrip(",")) in inputs:
            joined[-1:] = [last[:-1], word]
        elif joined and ((word.startswith("=") and "=" not in last) or lacks_value or continues_list):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _unknown_word(game: Game, word: str, rules: list[str], inputs: list[str]) -> RulesError:
    rule, value = nearest(word, rules), nearest(word, inputs)
    guesses = [Message("the rule `{name}`", name=rule)] if rule else []
    guesses += [Message("the input `{name}`", name=value)] if value else []
    hint = Message("Did you mean {names}?", names=listing(guesses, "or"))
    if not guesses:
        hint = Message("The rules are: {names}.", names=listing(rules))
        hint += Message("The inputs are: {names}.", names=listing(inputs)) if inputs else NOTHING
    cause = Message("`{word}` is neither a rule of `{ruleset}` nor an input of its rule `{rule}`.")
    return RulesError.of("usage", cause.given(word=word, ruleset=game.ruleset.name, rule=game.rule(None).name), hint)
