"""Rules, sheets and examples. A rule is a list of values, each in a numbered slot."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from attrs import field, frozen

from rulesdsl.errors import Diagnostic, Span
from rulesdsl.language.comparisons import Test
from rulesdsl.limits import LIST_SIZE, Limits
from rulesdsl.model.nodes import Line, Lookup, Node
from rulesdsl.model.types import Characters, Option, Options, Plain, Type
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die

Kind = Literal[
    "setting", "input", "field", "reply", "derived", "pool", "let", "table", "column", "result", "ask", "working",
    "track", "play",
]  # fmt: skip


@frozen(eq=False)
class Value:
    """One slot.

    - A `setting`, an `input` and a `field` (`who.sparks`, `who.base.body`) are given from outside.
    - So is a `reply`: the answer to the `ask` of the same name, or None.
    - A `derived` value is a sheet's `let` for one character (`who.score.body`).
    - A `column` is one answer of a table with `gives` or with templates: `find.worth`. The first has the table's
      own name. The `table` itself then holds the place of its row, by which each column `pick`s.
    - A `track` is a scene's track as it starts, as one effect leaves it (its one line), or as it ends.
    - A `play` is the bundle that a played rule gives.
    - A `working` is one that the checker needed and nobody wrote.
    """

    slot: int
    kind: Kind
    name: str
    type: Type
    span: Span
    description: str = ""
    bounds: tuple[int, int] | None = None
    """The range of a number that is given or asked."""
    default: Any = None
    """For what is given, as a slot holds it. None if it must be given, and for a character."""
    start: Node | None = None
    """For the others, the value before its lines. An ask's default, if it has one."""
    lines: tuple[Line, ...] = ()
    """For a pool, those after the roll."""
    condition: Node | None = None
    """When an ask is due."""
    reply: int | None = None
    """For an ask, the slot of its reply."""
    parts: tuple[int, ...] = ()
    """For an input of one character, the slot here of each value of their sheet, by its slot there.
    For a table, its columns."""
    per: str = ""
    """On a sheet, the choice or ladder for each option of which there is such a value."""
    index: Option | None = None
    """And the option that this one is for."""
    rolls_as: str = ""
    """The name of its dice, where that is not its own."""

    @property
    def ends(self) -> tuple[int, int]:
        """The least and the most that a given number, flag or option can be, or the size of a list."""
        last = LIST_SIZE if isinstance(self.type, Characters) else 1
        return self.bounds or (0, len(self.type.options) - 1 if isinstance(self.type, Options) else last)

    @property
    def table(self) -> Lookup | None:
        return self.start.op if self.start and isinstance(self.start.op, Lookup) else None

    @property
    def all_lines(self) -> tuple[Line, ...]:
        """For a pool, those before the roll too."""
        return *(self.start.lines if self.start else ()), *self.lines

    @property
    def dice_name(self) -> str:
        """That under which its dice are given and drawn. A table and its columns share one."""
        return self.rolls_as or (self.name.partition(".")[0] if self.kind == "column" else self.name)

    @property
    def is_named(self) -> bool:
        """Whether a rule writes it out, and its name reads it."""
        return self.kind in ("pool", "let", "column", "result", "track") or (self.kind == "table" and not self.parts)


@frozen
class SettingDefault:
    """How a sheet reads a setting: outside a rule it has its default, and a rule's copy reads its slot instead."""

    setting: Value

    def __call__(self) -> Any:
        return self.setting.default


@frozen(eq=False)
class Sheet:
    name: str
    values: tuple[Value, ...]
    """By slot: the fields (`sparks`, `base.body`), then the derived values, each after those it uses."""
    description: str
    span: Span

    @property
    def fields(self) -> tuple[Value, ...]:
        return tuple(value for value in self.values if value.kind == "field")


class Require(NamedTuple):
    name: str
    condition: Node
    message: str
    span: Span


class Note(NamedTuple):
    name: str
    parts: tuple[str | Node, ...]
    condition: Node | None
    description: str
    span: Span


class EffectLine(NamedTuple):
    name: str
    who: Node
    """A character or a list."""
    fields: tuple[int, ...]
    """Slots of their sheet: one, or for a field with an index, one for each rank."""
    rank: Node | None
    """Which of the fields."""
    operator: str
    """`+=`, `-=` or `=`. What that does is in `effects`."""
    amount: Node
    condition: Node | None
    description: str
    span: Span
    slot: int = 0
    """In a round, the first that is worked out after it."""


@frozen(eq=False)
class Rule:
    name: str
    values: tuple[Value, ...]
    """By slot, which is also the order of work: all that is given, then the rest as written but after what it uses."""
    result: int | None
    reports: tuple[int, ...]
    requires: tuple[Require, ...]
    notes: tuple[Note, ...]
    effects: tuple[EffectLine, ...]
    order: tuple[Node, ...]
    origin: str | None
    """The rule named after `from`."""
    description: str
    span: Span
    scene: "Scene | None" = None
    """Its values are then the starts of its tracks, one Loop, and what is read once that has ended. Its effects
    give each field that the rounds change its last value."""

    @property
    def inputs(self) -> tuple[Value, ...]:
        """What is given from outside: the first slots."""
        return tuple(value for value in self.values if value.kind in GIVEN)

    @property
    def all_values(self) -> tuple[Value, ...]:
        """For a scene, those of its round too."""
        return *self.values, *(self.scene.round.values if self.scene else ())

    @property
    def read_afterwards(self) -> list[Node]:
        """The expressions of its notes, its effects and its order."""
        parts = [part for note in self.notes for part in (note.condition, *note.parts)]
        parts += [part for each in self.effects for part in (each.who, each.rank, each.amount, each.condition)]
        return [each for each in (*parts, *self.order) if isinstance(each, Node)]


@frozen(eq=False)
class Scene:
    round: Rule
    """One round, as a rule. It is given the scene's own inputs, then each track, then the rounds finished."""
    carried: Mapping[int, int]
    """For each of those that a round changes, the slot that holds it once the round is over."""
    until: Node | None
    """Over the round's slots, as it begins."""
    most: Node | None
    """The bound on the rounds, over the scene's slots."""
    loop: int
    """The scene's slot of its Loop. The next one holds the number of rounds."""
    finals: Mapping[int, int]
    """For the scene's slot of a character's field or derived value, the one that holds it at the end."""
    span: Span
    """Of `until`, or else of `at most`."""
    steps: tuple[Value | EffectLine, ...] = ()
    """The statements of the round as they are written, for the book. An effect on a track is the value it leaves."""


GIVEN = frozenset({"setting", "input", "field", "reply"})


class Question(NamedTuple):
    """An expression about a rule, from `--of`, `--given` or `expect`. It rolls no dice of its own."""

    node: Node
    workings: tuple[Value, ...] = ()
    """What it needs beyond the rule's values, such as fields after the effects. Their slots follow the rule's."""


class Expectation(NamedTuple):
    question: Question
    operator: Test | None
    """For `chance(…)`."""
    bounds: tuple[Fraction, ...]
    span: Span


@frozen(eq=False)
class Example:
    title: str
    rule: str
    inputs: Mapping[str, tuple[Plain, ...] | range]
    """Every value to try, under the declared name of a setting, input, field or ask. A list is a count."""
    dice: Mapping[str, tuple[int | str, ...]]
    expectations: tuple[Expectation, ...]
    span: Span


@frozen(eq=False)
class Ruleset:
    """Mappings are keyed by declared name, in declared order."""

    name: str
    description: str
    types: Mapping[str, Options]
    dice: Mapping[str, Die]
    die_descriptions: Mapping[str, str]
    sheets: Mapping[str, Sheet]
    settings: tuple[Value, ...]
    """Also the first slots of every rule."""
    rules: Mapping[str, Rule]
    """The default rule comes first."""
    examples: tuple[Example, ...]
    limits: Limits
    span: Span
    """The `ruleset` line, or else the start of the file that was loaded."""
    misread: tuple[Diagnostic, ...] = ()
    """A warning for each pair of braces that stays as typed."""
    decks: Mapping[str, Deck] = field(factory=dict)
