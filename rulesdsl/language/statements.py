"""Each kind of statement, declared once: where it stands, what it needs and holds, and its help.

grammar/rules.lark says how its line is written. Editors offer the statements in the order of `STATEMENTS`.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from rulesdsl.messages import NOTHING, Message, code

Keyword = Literal[
    "ruleset", "extends", "rule", "ladder", "choice", "setting", "die", "deck", "sheet", "example",
    "input", "field", "pool", "let", "table", "result", "report", "ask", "require", "note", "effect", "order",
    "scene", "track", "play", "until", "at",
    "roll", "dice", "expect", "line", "option", "name",
]  # fmt: skip


class StatementKind(NamedTuple):
    model: str
    """A correct line, for hints. `{name}` stands for the user's own name."""
    example: str = ""
    """What an editor shows with the help. The kinds that no keyword starts have neither."""
    help: Message = NOTHING
    under: tuple[Keyword, ...] = ()
    """The blocks that it may stand in. With none, it stands at the top level."""
    link: Literal["", ":", "=", "on", "from", "with"] = ""
    """What joins its name to the rest of its line."""
    needs: Mapping[str, Message] = {}
    """The fields of `tree.Statement` that only `replace` may leave out, each with what is said if it is missing."""
    takes: Literal["", "lines", "rows"] = ""
    """What may stand directly under it."""
    space: Literal["", "type", "value", "rule"] = ""
    """The namespace that it shares with other kinds, if any."""
    named: bool = True
    spelling: str = ""
    """Where it takes more words than its keyword."""


_TYPE = {
    "type": Message(
        "The {keyword} `{name}` doesn't say what it can be: "
        "a range, `flag`, or the name of a ladder, a choice or a sheet."
    )
}

STATEMENTS: dict[Keyword, StatementKind] = {
    "ruleset": StatementKind("ruleset {name}", 'ruleset NAME "description"', Message("Names this file's game.")),
    "extends": StatementKind(
        'extends "parent.rules"',
        'extends NAME, "file.rules"',
        Message("Starts from a bundled ruleset or another file, to change it."),
        named=False,
    ),
    "rule": StatementKind("rule {name}", "rule action", Message("Something that players resolve."), link="from"),
    # In the tree a scene is a `rule` that `is_scene`, since it is named, called and amended as one.
    "scene": StatementKind(
        "scene {name}", "scene duel", Message("Rolls that go on, round after round."), link="from", space="rule"
    ),
    "ladder": StatementKind(
        "ladder {name}: Success, Partial, Failure",
        "ladder outcome: Success, Partial, Failure",
        Message("Outcomes in order, the best first."),
        link=":",
        space="type",
    ),
    "choice": StatementKind(
        "choice {name}: body, mind",
        "choice trait: body, mind",
        Message("Options that have no order."),
        link=":",
        space="type",
    ),
    "setting": StatementKind(
        "setting {name}: 0..4 = 1",
        "setting threshold: 2..8 = 7",
        Message("An input shared by all the rules."),
        link=":",
        needs=_TYPE,
        space="value",
    ),
    "die": StatementKind(
        "die {name}: 0, 0, 1, 2",
        "die boost: 0, 0, 1, 2",
        Message("A die with faces of your own. Roll it as `2d(boost)`."),
        link=":",
        needs={"items": Message("The die `{name}` has no faces.")},
    ),
    "deck": StatementKind(
        "deck {name}: 4 of 1..13",
        "deck cards: 2..14 per suit, 2 of 15",
        Message("Cards, of which none comes twice in one roll. Draw them as `draw(cards, 3)`."),
        link=":",
        needs={"cards": Message("The deck `{name}` has no cards.")},
    ),
    "sheet": StatementKind(
        "sheet {name}",
        "sheet hero",
        Message("What is written on a character, and lasts from roll to roll."),
        space="type",
    ),
    "example": StatementKind(
        'example "a 6 is a success"',
        'example "title"',
        Message("A roll and what it should give, for `rulesdsl test`."),
        needs={"description": Message("This example has no title.")},
        named=False,
    ),
    "input": StatementKind(
        "input {name}: 0..4 = 1",
        "input skill: 0..4 = 1",
        Message("Something that is given for each roll."),
        under=("rule",),
        link=":",
        needs=_TYPE,
        space="value",
    ),
    "field": StatementKind(
        "field {name}: 0..4 = 1",
        "field wounds: 0..9 = 0",
        Message("Something that a character keeps."),
        under=("sheet",),
        link=":",
        needs=_TYPE,
        space="value",
    ),
    "pool": StatementKind(
        "pool {name} = 2d6",
        "pool dice = 2d6",
        Message("Dice that lines gather, and that are rolled once."),
        under=("rule",),
        link="=",
        takes="lines",
        space="value",
    ),
    "let": StatementKind(
        "let {name} = 2d6 + 1",
        "let score = 2d6 + skill",
        Message("Gives a value a name."),
        under=("rule", "sheet"),
        link="=",
        needs={"value": Message("`{name}` has no value.")},
        takes="lines",
        space="value",
    ),
    "table": StatementKind(
        "table {name} on 2d6",
        "table reading on highest(dice)",
        Message("Looks an answer up in the rows below."),
        under=("rule",),
        link="on",
        needs={"looks_up": Message("The table `{name}` doesn't say what it looks up.")},
        takes="rows",
        space="value",
    ),
    "result": StatementKind(
        "result 2d6 + 1", "result reading", Message("The rule's answer."), under=("rule",), takes="lines", space="value"
    ),
    "report": StatementKind(
        "report damage, stress",
        "report damage",
        Message("Shows more values beside the result."),
        under=("rule",),
        named=False,
    ),
    "ask": StatementKind(
        'ask {name}: flag = false "Push the roll?"',
        'ask push: flag = false "Push the roll?"',
        Message("A decision that is made once the dice are seen."),
        under=("rule",),
        link=":",
        needs=_TYPE,
        space="value",
    ),
    "require": StatementKind(
        'require {name}: skill > 0 "You need the skill."',
        'require paid: cost <= who.coins "Too dear."',
        Message("Refuses the roll unless a condition holds."),
        under=("rule",),
        link=":",
        needs={"value": Message("The require `{name}` has no condition.")},
    ),
    "note": StatementKind(
        'note {name}: "You rolled {{result}}." if result > 6',
        'note hurt: "Lose {damage}." if damage > 0',
        Message("Words to say beside the result."),
        under=("rule",),
        link=":",
        needs={"items": Message("The note `{name}` has no text.")},
    ),
    "effect": StatementKind(
        "effect {name}: who.wounds += 1 if result < 7",
        "effect hurt: who.wounds += 1 if result is Failure",
        Message("Changes a character's sheet after the roll."),
        under=("rule",),
        link=":",
        needs={"target": Message("The effect `{name}` doesn't say what it changes.")},
    ),
    "order": StatementKind(
        "order by result",
        "order by result, who.speed",
        Message("Sorts characters for `rulesdsl order`, the highest first."),
        under=("rule",),
        named=False,
        spelling="order by",
    ),
    "track": StatementKind(
        "track {name}: 0..9 = 9",
        "track goblin: 0..12 = 7",
        Message("Something that a scene carries from round to round, and how it starts."),
        under=("scene",),
        link=":",
        needs={
            "type": Message("The track `{name}` doesn't say what it can be: a range, `flag`, a ladder or a choice.")
        },
        space="value",
    ),
    "play": StatementKind(
        "play {name}: attack(who = hero)",
        "play strike: attack(who = hero, target = ogre)",
        Message("Rolls a rule in each round of a scene, and applies its effects."),
        under=("scene",),
        link=":",
        needs={"value": Message("The play `{name}` doesn't say which rule it rolls.")},
        space="value",
    ),
    "until": StatementKind(
        "until hero = 0", "until hero = 0", Message("Ends the scene, before any round."), under=("scene",), named=False
    ),
    "at": StatementKind(
        "at most 10 rounds",
        "at most 10 rounds",
        Message("Ends the scene after so many rounds."),
        under=("scene",),
        named=False,
        spelling="at most",
    ),
    "roll": StatementKind(
        "roll action with skill = 2, helped",
        "roll action with skill = 2",
        Message("The rule that this example tries."),
        under=("example",),
        link="with",
    ),
    "dice": StatementKind(
        "dice {name} = 6, 3",
        "dice threat = 7, 2",
        Message("The faces that some dice show in this example."),
        under=("example",),
        link="=",
    ),
    "expect": StatementKind(
        "expect result is Success",
        "expect result is Success",
        Message("Must hold however the other dice fall."),
        under=("example",),
        named=False,
    ),
    # A labelled line stands under a kind that takes lines, and directly in a block only as `add value.label: …`.
    "line": StatementKind("{name}: +1d6 if helped", under=("rule", "sheet"), link=":"),
    "option": StatementKind('{name}: "What it means."', under=("ladder", "choice"), link=":"),
    # The bare `remove NAME`, which also removes a setting at the top level.
    "name": StatementKind("remove {name}", under=("rule", "sheet", "ladder", "choice"), space="value"),
}


def _where(test: Callable[[StatementKind], object]) -> tuple[Keyword, ...]:
    return tuple(keyword for keyword, kind in STATEMENTS.items() if test(kind))


BY_WORD: dict[str, Keyword] = {keyword: keyword for keyword in _where(lambda kind: kind.example)}
"""The statement that a word starts."""
_HELD = {block: tuple(each for each in STATEMENTS if block in STATEMENTS[each].under) for block in STATEMENTS}
HOLDS: dict[str, tuple[Keyword, ...]] = {block: held for block, held in _HELD.items() if held}
"""Each kind of block, with what may stand in it."""
HEADINGS: tuple[Keyword, ...] = ("ruleset", "extends")
"""These come first in a file, and once."""
TOP_LEVEL = _where(lambda kind: not kind.under)
DECLARATIONS = tuple(keyword for keyword in TOP_LEVEL if keyword not in (*HEADINGS, "example"))
"""The top-level statements that a fork inherits."""
TYPES = _where(lambda kind: kind.space == "type")
VALUES = _where(lambda kind: kind.space == "value" and kind.example)
TYPED = _where(lambda kind: "type" in kind.needs)
"""The values that are given rather than worked out, so their type is written."""
WITH_LINES = _where(lambda kind: kind.takes == "lines")
WITH_OPTIONS = STATEMENTS["option"].under
LISTS: tuple[Keyword, ...] = (*WITH_OPTIONS, "die", "deck")
"""A list follows their colon."""
AMENDABLE = (*(keyword for keyword in DECLARATIONS if keyword in HOLDS), *_where(lambda kind: kind.takes == "rows"))


ENDINGS: tuple[Keyword, ...] = ("until", "at")
"""These end a scene. A `let` or a `table` below one is read once it has ended."""
IN_ROUND: tuple[Keyword, ...] = ("pool", "effect", "play")
"""In a scene, these are part of each round wherever they stand."""
PLACED: tuple[Keyword, ...] = (*IN_ROUND, "let", "table")
"""In a scene, the order of these counts, and a fork may add one before or after another."""


def namespace(keyword: Keyword) -> str:
    """Two statements of one scope may share a name only if their namespaces differ."""
    return STATEMENTS[keyword].space or keyword


def model_line(keyword: Keyword, name: str = "") -> Message:
    return code(STATEMENTS[keyword].model, name=name[:40] or code("name"))


def write_like(keyword: Keyword, name: str = "") -> Message:
    return Message("Write it like `{line}`.", line=model_line(keyword, name))
