"""What a labelled line or a suffix can do: adjust a value or the dice to be rolled, or move dice after the roll."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from attrs import field, frozen

from rulesdsl.language.intervals import PoolRange, Range, no_less, times
from rulesdsl.messages import BuiltinWord, Message
from rulesdsl.pools import moves

Verb = Literal[
    "add", "at most", "at least", "become", "up", "down",
    "keep highest", "keep lowest", "drop highest", "drop lowest",
    "explode", "compound", "reroll", "reroll forever",
]  # fmt: skip
EXPLOSIONS = 9
"""How many more rolls a die explodes into, unless told otherwise."""


@frozen(eq=False)
class Declaration:
    name: str = field(converter=BuiltinWord)
    example: str
    help: Message

    def __reduce__(self) -> tuple[Any, ...]:
        """A model holds declarations, which hold functions, so it is pickled with their examples alone."""
        return _declared, (self.example,)

    def __attrs_post_init__(self) -> None:
        _BY_EXAMPLE[self.example] = self


_BY_EXAMPLE: dict[str, Declaration] = {}


def _declared(example: str) -> Declaration:
    return _BY_EXAMPLE[example]


@frozen(eq=False)
class Adjustment(Declaration):
    """A change to a value, which the checker writes out as arithmetic."""

    before_the_roll: bool = False
    """A pool takes it too, and applies it to the dice that it gathers."""
    repeats: bool = False
    """It takes `per`."""


@frozen(eq=False, kw_only=True)
class Move(Declaration):
    """From dice to dice. Its operands are the dice, then a test on their faces and an amount, if it has them."""

    kind: Literal["keep", "drop", "only", "matched", "explode", "compound", "reroll"]
    make: Callable[..., moves.Move]
    """Its meaning, given the test and the amount."""
    range: Callable[[PoolRange, Range], PoolRange]
    """Given the ranges of the dice and of the amount."""
    phrases: tuple[Message, ...]
    """In the book. With an amount, for one, for several and for one that is worked out.

    If it is `endless`, for a test of one face, and for any other with the faces that stop it."""
    suffix: str = ""
    tested: bool = False
    amount: int | None = None
    """What stands where none is written."""
    symbols: bool = False
    """It also takes dice with symbols."""
    draws: Callable[[int], int] | None = None
    """If it rolls: the most new rolls for each die, given the amount. `forever` counts as once."""
    endless: bool = False
    convention: Message | None = None
    """What a book that uses it has to tell its readers."""


def keeping(name: str, example: str, help: Message, *phrases: Message, suffix: str = "") -> Move:
    """`keep` or `drop`, of the `highest` or the `lowest`, as the name says."""
    drop, highest = "drop" in name, "highest" in name

    def kept(pool: PoolRange, amount: Range) -> PoolRange:
        (fewest, most), (low, high) = pool.size, no_less(amount)
        return pool._replace(size=no_less((fewest - high, most - low)) if drop else (min(fewest, low), min(most, high)))

    def make(count: int) -> moves.Move:
        return moves.Keep(highest, max(count, 0), drop)

    kind: Literal["keep", "drop"] = "drop" if drop else "keep"
    return Move(name, example, help, kind=kind, make=make, range=kept, phrases=phrases, suffix=suffix, amount=1)


def _rerolling(name: str, example: str, help: Message, *phrases: Message, suffix: str, forever: bool) -> Move:
    return Move(
        name,
        example,
        help,
        kind="reroll",
        make=lambda test, most=None: moves.Reroll(test, forever, most and max(most, 0)),
        range=lambda pool, _: pool,
        phrases=phrases,
        suffix=suffix,
        tested=True,
        symbols=True,
        draws=lambda _: 1,
        endless=forever,
    )


MOVES: Mapping[Verb, Adjustment | Move] = {
    "add": Adjustment("add", "+1d6", Message("Adds dice to a pool, or adds to a number."), True, repeats=True),
    "at most": Adjustment(
        "at most", "at most 6", Message("A ceiling on a number, an outcome or the size of a pool."), True
    ),
    "at least": Adjustment(
        "at least", "at least 1", Message("A floor under a number, an outcome or the size of a pool."), True
    ),
    "become": Adjustment(
        "become", "become Critical if count(dice = 6) >= 2", Message("Puts another value in place of the one so far.")
    ),
    "up": Adjustment("up", "up 1", Message("Moves so many rungs towards the best outcome."), repeats=True),
    "down": Adjustment("down", "down 1", Message("Moves so many rungs towards the worst outcome."), repeats=True),
    "keep highest": keeping(
        "keep highest",
        "keep highest 2",
        Message("Keeps only the best dice."),
        Message("keep the highest die"),
        Message("keep the {0} highest dice"),
        Message("keep as many of the highest dice as {0}"),
        suffix="kh",
    ),
    "keep lowest": keeping(
        "keep lowest",
        "keep lowest 2",
        Message("Keeps only the worst dice."),
        Message("keep the lowest die"),
        Message("keep the {0} lowest dice"),
        Message("keep as many of the lowest dice as {0}"),
        suffix="kl",
    ),
    "drop highest": keeping(
        "drop highest",
        "drop highest 1",
        Message("Sets the best dice aside."),
        Message("drop the highest die"),
        Message("drop the {0} highest dice"),
        Message("drop as many of the highest dice as {0}"),
        suffix="dh",
    ),
    "drop lowest": keeping(
        "drop lowest",
        "drop lowest 1",
        Message("Sets the worst dice aside."),
        Message("drop the lowest die"),
        Message("drop the {0} lowest dice"),
        Message("drop as many of the lowest dice as {0}"),
        suffix="dl",
    ),
    "explode": Move(
        "explode",
        "explode >= 9 up to 3 times",
        Message("Adds a die for each match, by default the top face."),
        kind="explode",
        make=lambda test, waves: moves.Explode(test, max(waves, 0)),
        range=lambda pool, waves: pool._replace(size=(pool.size[0], pool.size[1] * (max(waves[1], 0) + 1))),
        phrases=(Message("for each die that shows {0}, roll one more die"),),
        suffix="!",
        tested=True,
        amount=EXPLOSIONS,
        symbols=True,
        draws=lambda waves: max(waves, 0),
    ),
    "compound": Move(
        "compound",
        "compound >= 9",
        Message("Rolls each match again, and adds that to the same die."),
        kind="compound",
        make=lambda test, waves: moves.Explode(test, max(waves, 0), compound=True),
        range=lambda pool, waves: pool._replace(faces=times(pool.faces, (1, max(waves[1], 0) + 1))),
        phrases=(Message("roll each die that shows {0} again, and add the new roll to that die"),),
        suffix="!!",
        tested=True,
        amount=EXPLOSIONS,
        draws=lambda waves: max(waves, 0),
    ),
    "reroll": _rerolling(
        "reroll",
        "reroll 1",
        Message("Rolls each match once more."),
        Message("reroll once each die that shows {0}"),
        suffix="ro",
        forever=False,
    ),
    "reroll forever": _rerolling(
        "reroll forever",
        "reroll 1 forever",
        Message("Until the die no longer matches."),
        Message("reroll each die that shows {0} until it shows something else"),
        Message("reroll each die that shows {0} until it shows {1}"),
        suffix="rr",
        forever=True,
    ),
}
BEFORE_THE_ROLL = tuple(verb for verb, each in MOVES.items() if isinstance(each, Adjustment) and each.before_the_roll)
