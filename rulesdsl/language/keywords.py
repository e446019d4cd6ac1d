"""The keywords that start neither a statement nor a move, each with an example and its help."""

from typing import Literal, NamedTuple, get_args

from rulesdsl.messages import BuiltinWord, Message

EditVerb = Literal["add", "replace", "remove", "amend"]
"""What a fork, or a rule with `from`, does to something that it inherits."""
VERBS: tuple[EditVerb, ...] = get_args(EditVerb)


class Word(NamedTuple):
    example: str
    help: Message
    reserved: bool = False
    """It can't be a name. Any other keyword can, and no new one may be reserved: released files would break."""
    also: tuple[str, ...] = ()
    """Its other spellings, and the words that are only written with it."""


KEYWORDS = {
    "amend": Word("amend action", Message("Opens an inherited rule, ladder, choice, sheet or table, to change it.")),
    "add": Word("add dice.tired: -1d6 if tired", Message("Adds a line or an option to something inherited.")),
    "replace": Word(
        "replace pool dice = 2d6", Message("Swaps something inherited, and keeps the parts that you leave out.")
    ),
    "remove": Word("remove dice.helped", Message("Deletes something inherited.")),
    "before": Word(
        "add result.luck before threat: up 1", Message("Puts what is added ahead of another line or option.")
    ),
    "after": Word("add result.luck after threat: up 1", Message("Puts what is added behind another line or option.")),
    "from": Word("rule attack from action", Message("Starts as a copy of another rule.")),
    "on": Word("table reading on score", Message("What the table looks up.")),
    "by weight": Word("table weather by weight", Message("The first cell of each row says how likely that row is.")),
    "as text": Word("table omen on d6 as text", Message("The answers are text, as they are typed.")),
    "gives": Word("table find on d8 gives thing as text, worth", Message("Names several answers in each row.")),
    "rounds": Word("at most 10 rounds", Message("In a scene, how many rounds are finished."), also=("round",)),
    "with": Word("roll action with skill = 0..4, helped", Message("The inputs of this example.")),
    "flag": Word("input helped: flag", Message("True or false.")),
    "list of": Word("input team: list of hero", Message("Several characters.")),
    "any": Word("any", Message("Every value.")),
    "otherwise": Word("| otherwise | Failure |", Message("A last row, for all that no other row takes.")),
    "blank": Word("die omen: blank, blank, hit", Message("A face without a symbol.")),
    "of": Word("deck oracle: 3 of sun, 18 of blank", Message("So many copies of a card.")),
    "up to": Word(
        "reroll <= 2 up to 3 dice",
        Message("Limits the dice that are rerolled, or the times that a die explodes."),
        also=("times", "time", "dice", "die"),
    ),
    "per": Word("+1d6 per skill", Message("Repeats a change. In a sheet or deck, gives one for each option."), True),
    "if": Word("+1d6 if helped", Message("Only when this holds. In a value: `if … then … else …`."), True),
    "unless": Word("down 1 unless result is Critical", Message("Not when this holds."), True),
    "then": Word("if helped then 2 else 0", Message("The value when the condition holds."), True),
    "else": Word("if helped then 2 else 0", Message("The value when the condition doesn't hold."), True),
    "and": Word("helped and skill > 0", Message("Both hold."), True),
    "or": Word("helped or skill > 0", Message("At least one holds."), True),
    "not": Word("not helped", Message("The opposite."), True),
    "is": Word("result is Success", Message("The same as `=`."), True),
    "in": Word("score in 7..9", Message("Within a range, or among a list of characters."), True),
    "true": Word("true", Message("A flag that is set."), True),
    "false": Word("false", Message("A flag that is not set."), True),
    "to": Word("| 4 to 5 | Partial |", Message("From one number to the other."), also=("à",)),
    "or more": Word("| 6 or more | Success |", Message("This number and all above."), also=("or higher", "ou plus")),
    "or less": Word(
        "| 3 or less | Failure |", Message("This number and all below."), also=("or fewer", "or lower", "ou moins")
    ),
}
RESULT = BuiltinWord("result")
RESERVED = frozenset({"result", *(spelling for spelling, word in KEYWORDS.items() if word.reserved)})

EXAMPLE_CALLS = {
    "chance": Word("chance(result is Success) >= 50%", Message("The exact odds that a condition holds.")),
    "after": Word("after(who.wounds)", Message("A field as the roll's effects leave it.")),
    "row": Word("row(find)", Message("The row that a table of text reads, as it is typed.")),
}
"""These are written like functions, and only in an example."""
