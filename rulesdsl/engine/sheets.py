"""What sheets say of characters: their derived values and statuses, what changed for them, and their turn order."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from rulesdsl.engine.closures import Compiler
from rulesdsl.engine.failures import Failure, Refused, Unanswered
from rulesdsl.engine.inputs import Character, Situation, sheet_values
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.roll import tracer
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.engine.rollers import SEED_BITS, Faces, ScriptedRoller, words
from rulesdsl.engine.values import Shown, plain
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.messages import Message, listing
from rulesdsl.model import Plain, Rule, Sheet, Value
from rulesdsl.model.analysis import uses
from rulesdsl.model.naming import Names
from rulesdsl.model.sheets import is_status
from rulesdsl.model.types import is_character
from rulesdsl.words import fold


class SheetState(NamedTuple):
    """One character as they are now."""

    character: Character
    sheet: Sheet
    derived: Mapping[str, Plain]
    """Without those that fail."""
    statuses: Mapping[str, str]
    """The description of each flag that has one and is true."""
    failures: tuple[Diagnostic, ...]


def sheet_state(game: Game, character: Character) -> SheetState:
    """A derived value that fails, by dividing by zero say, doesn't hide the rest of the sheet."""
    sheet, compile_ = game.ruleset.sheets[character.sheet], Compiler(game)
    works = game.once(
        ("sheet", sheet),
        lambda: [(each, uses(each), compile_.value(each)) for each in sheet.values if each.kind != "field"],
    )
    slots = sheet_values(sheet, character) + [None] * len(works)
    failed: set[int] = set()
    failures: list[Diagnostic] = []
    for value, used, work in works:
        try:
            if failed.isdisjoint(used):
                slots[value.slot] = work(slots)
                continue
        except Failure as failure:
            failures += failure.diagnostics
        failed.add(value.slot)
    known = [each for each in sheet.values if each.slot not in failed and each.kind != "working"]
    derived = {each.name: plain(slots[each.slot], each.type) for each in known if each.kind != "field"}
    statuses = {each.name: each.description for each in known if is_status(each) and slots[each.slot]}
    return SheetState(character, sheet, derived, statuses, tuple(failures))


class SheetChange(NamedTuple):
    """What became of one character's sheet."""

    character: str
    fields: tuple[tuple[str, Plain, Plain], ...]
    """Each that differs, before and after."""
    derived: tuple[tuple[str, Plain, Plain], ...]
    gained: tuple[tuple[str, str], ...]
    """Statuses, with their descriptions."""
    lost: tuple[tuple[str, str], ...]
    failures: tuple[Diagnostic, ...]
    """Of the derived values that could be worked out before, and no longer can."""
    sheet: Sheet


def changes(game: Game, before: Mapping[str, Character], after: Mapping[str, Character]) -> list[SheetChange]:
    """For those who are in both, and differ."""
    found = []
    for key, character in after.items():
        if key in before and before[key] != character and before[key].sheet == character.sheet:
            old, new = sheet_state(game, before[key]), sheet_state(game, character)
            fields, derived = (
                tuple((name, was[name], value) for name, value in now.items() if was.get(name, value) != value)
                for was, now in ((old.character.fields, character.fields), (old.derived, new.derived))
            )
            statuses = {each.name for each in new.sheet.values if is_status(each)}
            derived = tuple(each for each in derived if each[0] not in statuses)
            gained = tuple(each for each in new.statuses.items() if each[0] not in old.statuses)
            # Of a status that fails, nothing is known.
            untrue = {*character.fields, *new.derived} - new.statuses.keys()
            lost = tuple(each for each in old.statuses.items() if each[0] in untrue)
            failures = tuple(each for each in new.failures if each not in old.failures)
            found.append(SheetChange(character.name, fields, derived, gained, lost, failures, new.sheet))
    return found


class Turn(NamedTuple):
    name: str
    trace: Trace
    keys: tuple[Plain, ...]


class Order(NamedTuple):
    rule: Rule
    inputs: Mapping[str, Shown]
    seed: int
    turns: tuple[Turn, ...]
    refused: tuple[tuple[str, Message], ...]
    """Each name, with what the `require` said."""
    names: Names


def ordered_input(game: Game, rule: Rule) -> Value:
    """The input that `order` gives each character to."""
    if not rule.order:
        able = [each.name for each in game.ruleset.rules.values() if each.order]
        add = Message("Add a line such as `order by result` to it.")
        hint = Message("Use {rules}.", rules=listing(able, "or")) if able else add
        cause, keywords = Message("The rule `{name}` has no `order by`.", name=rule.name), rule.span.source.language
        raise RulesError.of("usage", cause.quoting(keywords), hint.quoting(keywords))
    return next(each for each in rule.inputs if is_character(each.type))


def order_seed(seed: int, name: str) -> int:
    return next(words(seed, f"#order {fold(name)}")) >> (64 - SEED_BITS)


def turn_order(
    situation: Situation,
    characters: Sequence[Character],
    seed: int,
    dice: Mapping[str, Faces],
    answered: Mapping[str, Situation] | None = None,
) -> Order:
    """A character's dice depend on the seed and their name, not on who else is there.

    `dice` is by name, and so is `answered`: the situation, for those who gave their own answers to its asks."""
    game, rule = situation.game, situation.rule
    who, resolver = ordered_input(game, rule), game.resolver(rule)
    keys = [resolver.compile(node) for node in rule.order]
    ranked: list[tuple[list[Any], Turn]] = []
    refused = []
    for character in characters:
        own = (answered or {}).get(character.name, situation).given({who.name: character})
        faces, own_seed = dice.get(character.name), order_seed(seed, character.name)
        _ = own.slots  # An input that is missing is no fault of anyone's dice.
        try:
            trace = tracer.trace(own, own_seed, faces)
        except Refused as refusal:
            refused.append((character.name, refusal.diagnostics[0].cause))
            continue
        except RulesError as error:
            if error.code != "usage" or isinstance(error, Unanswered):
                raise
            whose = Message("These are the dice of `{name}`.", name=character.name)
            raise RulesError(evolve(first := error.diagnostics[0], cause=first.cause + whose)) from None
        slots = resolver.run(own.prepared, ScriptedRoller(game.ruleset.limits, own_seed, faces))
        held = [key(slots) for key in keys]
        shown = tuple(plain(each, node.type) for each, node in zip(held, rule.order, strict=True))
        ranked.append((held, Turn(character.name, trace, shown)))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    turns = tuple(turn for _, turn in ranked)
    return Order(rule, situation.shown(everything=False), seed, turns, tuple(refused), Names(game.ruleset, rule))
