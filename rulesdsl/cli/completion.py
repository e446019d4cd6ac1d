"""What a shell offers at the Tab key. A file that doesn't compile offers nothing, and says nothing."""

import os
from collections.abc import Iterable
from pathlib import Path

import click
from click.shell_completion import CompletionItem, split_arg_string

from rulesdsl.cli.invocation import open_game
from rulesdsl.cli.party_rules import with_rules
from rulesdsl.engine.inputs import name_key
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import every_value
from rulesdsl.engine.values import written
from rulesdsl.errors import RulesError
from rulesdsl.loader import SUFFIXES, bundled
from rulesdsl.model import Characters, Rule, Value
from rulesdsl.model.analysis import dice_names
from rulesdsl.model.naming import in_full
from rulesdsl.render.shell import shell_command
from rulesdsl.render.text import safe
from rulesdsl.words import fold


def rulesets(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    """Bundled names with the rule files of this folder; failing those, the shell completes a path."""
    names = _matching(incomplete, ((name, "") for name in bundled()))
    if not names or "/" in incomplete:
        return [CompletionItem(incomplete, type="file")]
    try:
        here = [(each.name, "") for each in sorted(Path().iterdir()) if each.suffix in SUFFIXES or each.is_dir()]
    except OSError:
        here = []
    return names + _matching(incomplete, (each for each in here if not each[0].startswith(".")))


def rules_and_inputs(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    if not (found := _rule(ctx)):
        return []
    (game, rule), words = found, [*(ctx.params.get("words") or ())]
    inputs = rule.inputs if ctx.command.name in ("roll", "odds", "balance", "diff") else ()
    names = _party_names(ctx.params.get("party"))
    # Bash makes three words of `skill=2`, and replaces only the last.
    if words and (words[-1] == "=" or _cursor_on_equals()):
        name = name_key(words[-2] if words[-1] == "=" and words[1:] else words[-1])
        return _matching(
            incomplete, ((it, "") for each in inputs if name_key(each.name) == name for it in _values(each, names))
        )
    taken = {name_key(word.partition("=")[0]) for word in words}
    left = [each for each in inputs if name_key(each.name) not in taken and (each.kind != "field" or "." in incomplete)]
    offers = [] if words else [(each.name, in_full(each.description)) for each in game.ruleset.rules.values()]
    offers += [(each.name + "=" * (each.type != "flag"), in_full(each.description)) for each in left]
    items = _matching(incomplete, offers)
    # A shell adds a space after an only offer, so an input that is alone comes with its values.
    if "=" in incomplete or (len(items) == 1 and items[0].value.endswith("=")):
        pairs = ((f"{each.name}={it}", "") for each in left for it in _values(each, names))
        return _matching(incomplete, pairs) or items
    return items + _matching(incomplete, ((name, "") for name in names if words and ctx.command.name == "order"))


def party_words(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    words = [fold(word) for word in ctx.params.get("words") or ()]
    names = _party_names(ctx.params.get("file")) if words in (["set"], ["remove"]) else []
    return _matching(incomplete, ((word, "") for word in (names if words else ("add", "set", "remove", "undo"))))


def dice(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    found = _rule(ctx)
    described = {each.name: in_full(each.description) for each in found[1].values} if found else {}
    names = dice_names(found[1]) if found else []
    return _matching(incomplete, ((f"{name}=", described.get(name, "")) for name in names))


def values(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    found = _rule(ctx)
    named = {each.name: in_full(each.description) for each in found[1].values if each.is_named} if found else {}
    return _matching(incomplete, named.items())


def codes(ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    from rulesdsl.linter.lint import LESSONS

    return _matching(incomplete, ((code, str(lesson.title)) for code, lesson in LESSONS.items()))


def _rule(ctx: click.Context) -> tuple[Game, Rule] | None:
    # While an option waits for its value, click leaves the arguments unread.
    words = [ctx.params.get("rules") or ctx.params.get("new"), *(ctx.params.get("words") or ())]
    typed = [str(each) for each in (words if words[0] else ctx.args)]
    party = ctx.params.get("party")
    try:
        rules, rest = with_rules(typed[0] if typed else None if party else "", typed[1:], party)
        _, game = open_game(rules)
        named = [name for name in game.ruleset.rules if rest and fold(name) == fold(str(rest[0]))]
        return game, game.rule(named[0] if named else None)
    except RulesError:
        return None


def _cursor_on_equals() -> bool:
    """Click hides from a completer that the word under the cursor is `=`."""
    place = os.environ.get("COMP_CWORD", "")
    return place.isdecimal() and split_arg_string(os.environ.get("COMP_WORDS", ""))[int(place) :][:1] == ["="]


def _party_names(party: str | None) -> list[str]:
    """The names that need no quotes, since a shell inserts an offer as it is."""
    if not party:
        return []
    from rulesdsl.party.document import read_document
    from rulesdsl.party.store import Store

    try:
        members = read_document(Store(party).read(), party).members
    except RulesError:
        return []
    return [each.name for each in members.values() if shell_command([each.name]) == each.name]


def _values(value: Value, names: list[str]) -> list[str]:
    return names if isinstance(value.type, Characters) else [written(each) for each in every_value(value)[:50]]


def _matching(incomplete: str, offers: Iterable[tuple[str, str]]) -> list[CompletionItem]:
    start = fold(incomplete)
    return [
        CompletionItem(safe(word), help=safe(help_) or None) for word, help_ in offers if fold(word).startswith(start)
    ]
