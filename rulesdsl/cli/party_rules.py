"""Takes the words of a command that has `--party`, and puts the party's own rules first if RULES was left out."""

import re
from collections.abc import Sequence
from contextlib import suppress

import click

from rulesdsl.cli.invocation import is_like_dice, is_ruleset
from rulesdsl.engine.inputs import name_key
from rulesdsl.errors import RulesError
from rulesdsl.files import DISK
from rulesdsl.loader import bundled_name, read_family


def with_rules(first: str | None, words: Sequence[str], party: str | None) -> tuple[str, Sequence[str]]:
    """RULES, and the words after it."""
    if party is not None and (own := _own_rules(party, first, words)):
        return own, words if first is None else [first, *words]
    if first is None:
        context = click.get_current_context()
        raise click.MissingParameter(ctx=context, param=next(it for it in context.command.params if it.name == "rules"))
    return first, words


def _own_rules(path: str, first: str | None, words: Sequence[str]) -> str | None:
    """As RULES would name them, unless the first word is RULES, or is likely to be meant for it."""
    from rulesdsl.party.document import character_key
    from rulesdsl.party.state import read_state
    from rulesdsl.party.store import Store

    if first is not None and is_ruleset(first):
        return _own_before_bundled(path, first) if bundled_name(first) and DISK.kind(first) != "file" else None
    state = read_state(Store(path))
    rules = state.rules.game.ruleset.rules
    names = {name_key(name) for rule in rules.values() for name in (rule.name, *(each.name for each in rule.inputs))}
    word = (first or "").partition("=")[0]
    if first is not None and name_key(word) not in names and character_key(first) not in state.members:
        is_before_a_rule = bool(words) and name_key(words[0]) in map(name_key, rules)
        if is_before_a_rule or re.search(r"[./\\]", word) or is_like_dice([first]):
            return None
    return state.rules.family.argument


def _own_before_bundled(path: str, name: str) -> str | None:
    """A rule of the party's game may have the name of another game, which the party could not play."""
    from rulesdsl.party.document import read_document
    from rulesdsl.party.state import is_same_game, read_state
    from rulesdsl.party.store import Store

    with suppress(RulesError):
        store = Store(path)
        if (entry := read_document(store.read(), store.shown).rules) and entry.value != name:
            family, game = read_state(store).rules
            if name_key(name) in map(name_key, game.ruleset.rules) and not is_same_game(family, read_family(name)):
                return family.argument
    return None
