"""`rulesdsl list` lists the bundled rulesets or the rules of one, and `rulesdsl show` prints one, forks applied."""

import os
from pathlib import Path

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.invocation import open_game
from rulesdsl.cli.languages import asked_language
from rulesdsl.errors import RulesError
from rulesdsl.loader import bundled, read_family
from rulesdsl.messages import Message
from rulesdsl.render.listings import BundledRuleset, bundled_text, ruleset_data, ruleset_text
from rulesdsl.render.text import safe


@declare.command(
    Message("List the bundled rulesets or, given one or a rule file, its rules and their inputs."),
    examples=Message("""
    rulesdsl list
    rulesdsl list my_game.rules
    rulesdsl list my_game.rules action"""),
)
@declare.rules("rules", required=False)
@declare.words(metavar="[RULE]")
@declare.formats("json")
def list_command(rules: str | None, words: tuple[str, ...], format_: str) -> None:
    if rules is None:
        shelf = _bundled_rulesets()
        if format_ == "json":
            terminal.write({"rulesets": [each._asdict() for each in shelf]})
        else:
            terminal.write(bundled_text(shelf, terminal.pen()))
        return
    if len(words) > 1:
        hint = Message("Leave out `{word}`.", word=words[1])
        raise RulesError.of("usage", Message("`rulesdsl list` takes one rule at the most."), hint)
    _, game = open_game(rules)
    chosen = [game.rule(words[0])] if words else list(game.ruleset.rules.values())
    if format_ == "json":
        terminal.write(ruleset_data(game.ruleset, chosen))
    else:
        terminal.write(ruleset_text(game.ruleset, chosen, terminal.pen()))


def _bundled_rulesets() -> list[BundledRuleset]:
    root = Path(os.path.commonpath([path.parent for path in bundled().values()]))
    shelf = []
    for name, path in bundled().items():
        family = read_family(path)
        description = family.heading.description if family.heading else ""
        folder = "/".join(path.parent.relative_to(root).parts)
        parents = [parent.path.stem for parent in family.parents if parent.path]
        shelf.append(BundledRuleset(name, description or "", folder, parents, str(path)))
    return shelf


@declare.command(
    Message("""Print a ruleset with its forks applied: a rule file that stands alone, with a comment on each line that a
    fork changed. With RULE, only that rule and what it needs.""")
    + Message("With --lang, its keywords are those of that language."),
    examples=Message("""
    rulesdsl show house.rules
    rulesdsl show house.rules action
    rulesdsl show house.rules > flat.rules"""),
)
@declare.rules("rules")
@declare.argument("rule", required=False, complete="rules_and_inputs")
def show_command(rules: str, rule: str | None) -> None:
    from rulesdsl.forks.flattening import show_text
    from rulesdsl.language.french import rule_language
    from rulesdsl.loader import merge_as_checked

    family, game = open_game(rules)
    language = rule_language(asked) if (asked := asked_language()) else None
    text = show_text(family, None if rule is None else game.rule(rule).name, merge_as_checked, language)
    terminal.write("\n".join(map(safe, text.split("\n"))), end="")
