"""Expressions, as trees of a closed set of operations.

Each pass over them is a `match` that ends in `assert_never`, so mypy names every pass that a new operation is missing
from. Dice are never used as a number without a sum, and a flag is used as one only by `Add`, `Multiply` and `Numeric`.
Plain dice are `RollDice`, and a `join`, an `if` or a `pick` of plain dice.
"""

from collections.abc import Callable
from operator import floordiv, mul
from typing import Any, Literal, NamedTuple

from attrs import frozen

from rulesdsl.errors import Span
from rulesdsl.language.comparisons import Comparator, Test
from rulesdsl.language.functions import Numeric, PoolFunction, PoolOperation
from rulesdsl.language.moves import Move, Verb
from rulesdsl.model.types import Type
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die, Worked

Factor = Literal["*", "/", "ceil"]
PRODUCTS: dict[Factor, Callable[[int, int], int]] = {"*": mul, "/": floordiv, "ceil": lambda a, b: -(-a // b)}
Stretch = tuple[int | None, int | None]
"""Numbers, ranks or flags from one to the other, both included. An open end is None."""


@frozen(eq=False)
class Constant:
    value: Any
    """As a slot holds it. As a test on faces, a pools.Showing or pools.Top."""


@frozen(eq=False)
class Slot:
    """Reads a value. In that value's own lines, it is the value so far."""

    number: int


@frozen(eq=False)
class Add:
    signs: tuple[int, ...]
    """1 or -1, for each operand."""


@frozen(eq=False)
class Multiply:
    symbols: tuple[Factor, ...]
    """For each operand but the first. `ceil` divides and rounds up."""


@frozen(eq=False)
class Compare:
    operator: Comparator


@frozen(eq=False)
class FaceTest:
    """A test on a face, against one number or the two ends of a range."""

    operator: Test


@frozen(eq=False)
class RollDice:
    """Its operands are a count, then the number of sides if the die isn't known."""

    die: Die | None


@frozen(eq=False)
class Draw:
    """Its operand is a count."""

    deck: Deck


@frozen(eq=False)
class Rolls:
    """Its operands are a face, and a count: so many dice, each of which works the face out afresh."""

    die: Worked


@frozen(eq=False)
class Each:
    """Its operands are dice, and their new face. That rolls nothing, and reads the old one as `it`."""

    die: Worked | None
    """What the dice become, if they don't stay numbers with the same symbols."""


@frozen(eq=False)
class Gather:
    """Starts a pool that has before-the-roll lines. Its operand, if it has one, is plain dice."""

    lines: tuple["Line", ...]


class TableRow(NamedTuple):
    cells: tuple[tuple[Stretch, ...], ...] | None
    """For each subject, the values that match; None for `otherwise`."""
    span: Span


@frozen(eq=False)
class Lookup:
    """The whole start of a table. Its operands are the subjects, then an answer for each row."""

    name: str
    subjects: int
    rows: tuple[TableRow, ...]
    columns: tuple[str, ...] = ()
    """The names after `gives`."""


@frozen(eq=False)
class Concat:
    """A text: its operands as a sentence says them, one after the other."""

    types: tuple[Type, ...]


@frozen(eq=False)
class CallRule:
    """Gives a rule's result. It has an operand for each of `Rule.inputs`."""

    rule: str
    given: tuple[int, ...]
    """Which of those were written, in that order."""
    is_read: bool = True
    """If not, the rule is worked out only to see whether it fails, and gives an empty text."""


@frozen(eq=False)
class Play:
    """Rolls a rule, with operands as for a call, and gives the bundle of `scenes.play_outputs`."""

    rule: str
    given: tuple[int, ...]
    wanted: frozenset[int] | None = None
    """The parts that a plan reads, once it has been narrowed."""
    only_require: int | None = None
    """For lint's search for a refusal, the place of a require: nothing else of the rule is worked out."""


@frozen(eq=False)
class Loop:
    """Plays the rounds of a scene, and gives the bundle of its round's inputs as they stand at the end.

    Its operands are the most rounds or None, then those inputs as they start, but for the last, which counts rounds."""

    rule: str
    wanted: frozenset[int] | None = None
    probe: Any = None
    """For lint, an `exact.scenes.Probe`: it then gives what that finds in any round."""


@frozen(eq=False)
class Output:
    """One part of a bundle, which is read from its slot."""

    place: int


@frozen(eq=False)
class Computed:
    """A Python function of the operands. No rule file gives one: it is how the engine writes its own steps."""

    function: Callable[..., Any]
    may_fail: bool = False


Op = (
    Constant | Slot | Add | Multiply | Compare | Numeric | Computed
    | RollDice | Gather | FaceTest | Move | PoolFunction | Lookup | CallRule | Concat | Play | Loop | Output
    | Draw | Rolls | Each | PoolOperation
    | Literal[
        "within",   # a value, and two ends in any order
        "member",   # a character, a list
        "length",   # a list
        "not",
        "and",      # two flags or more, worked out until one settles it
        "or",
        "if",       # a flag, and two branches of which only one is worked out
        "pick",     # a number from 0, and branches: `base[trait]` by rank
        "repeat",   # a number with dice, and a count: the sum of that many fresh workings, negated below zero
        "it",       # the face, in the nearest Each
        "join",     # two or more dice, as one pool
        "weighted", # a table's weights: rolls a die of their total, and gives the place of the row that takes its face
        "again",    # a Lookup that gives a place, worked out afresh while that is -1; then the branches to `pick` among
        "answer",   # the slot of an ask without a default; fails if it was not asked
        "attempt",  # works its operand out only to see whether it fails, lets an open ask be, and gives None
    ]
)  # fmt: skip


class NameRead(NamedTuple):
    """`who.score[body]`; and on a sheet a field, a setting, or the name that stands for each option in turn."""

    name: str
    kind: Literal["field", "derived", "setting", "index"]
    owner: "Node | None" = None
    rank: "Node | None" = None


class Signed(NamedTuple):
    sign: int
    operand: "Node"


class SymbolTest(NamedTuple):
    operator: Test
    symbol: "Node | None"
    """None for `blank`."""


class OptionDice(NamedTuple):
    """`2d(torch)`, which is a `pick` among the dice of each option."""

    times: "Node"


class Node(NamedTuple):
    op: Op
    type: Type
    span: Span
    operands: tuple["Node", ...] = ()
    written: NameRead | Signed | SymbolTest | OptionDice | Literal["unless", "d%"] | None = None
    """How the designer put it, where the operations no longer tell. It is for the book, and means nothing."""

    @property
    def slot(self) -> int | None:
        """The slot that it reads, if that is all it does."""
        return self.op.number if isinstance(self.op, Slot) else None

    @property
    def number(self) -> int:
        """The slot, of a node that is known to be one."""
        assert isinstance(self.op, Slot)
        return self.op.number

    @property
    def is_constant(self) -> bool:
        return isinstance(self.op, Constant)

    @property
    def value(self) -> Any:
        """Of a node that is known to be a constant."""
        assert isinstance(self.op, Constant)
        return self.op.value

    def over(self, *operands: "Node") -> "Node":
        """The same operation on other operands."""
        return Node(self.op, self.type, self.span, operands, self.written)

    @property
    def lines(self) -> tuple["Line", ...]:
        """The before-the-roll lines, if it is a Gather."""
        return self.op.lines if isinstance(self.op, Gather) else ()

    @property
    def terms(self) -> list[tuple[int, "Node"]]:
        """Of a node that is known to be an Add: each operand with its sign."""
        assert isinstance(self.op, Add)
        return list(zip(self.op.signs, self.operands, strict=True))


class Line(NamedTuple):
    """A labelled line."""

    label: str
    verb: Verb
    change: Node
    """The value after the line, in terms of the value's own slot, with `per` and the ends of a ladder worked in.

    Before the roll it is instead a number for `at most` and `at least`, and for `add` an Add of type dice."""
    amount: Node | None
    """What follows the verb, unless that is a Move."""
    per: Node | None
    condition: Node | None
    """`if` and `unless` together."""
    text: str
    """The change with its `per` and conditions, as rule text."""
    description: str
    span: Span
