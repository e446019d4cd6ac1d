"""The explanation of a roll, as data that a screen only draws."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from rulesdsl.engine.values import Shown
from rulesdsl.errors import Span
from rulesdsl.model import Line, Plain, Value
from rulesdsl.model.naming import NO_NAMES, Names


class Step(NamedTuple):
    """A line that changed a value."""

    name: str
    """`result.threat`"""
    before: Shown
    after: Shown
    """Before the roll, dice as written: `2d6 + 1d8`, or the empty string for none."""
    source: Line

    @property
    def file(self) -> str:
        return self.source.span.source.path

    @property
    def line(self) -> int:
        return self.source.span.line

    def __repr__(self) -> str:
        return f"Step(name={self.name!r}, before={self.before!r}, after={self.after!r})"


class Face(NamedTuple):
    """One die on the table."""

    shown: int | str
    die: str
    fate: Literal["kept", "dropped", "rerolled"] = "kept"
    origin: Literal["roll", "explosion", "reroll", "earlier", "draw", "worked"] = "roll"
    """`earlier` is a die that another value rolled, and `worked` a face that `rolls`, `each` or `sets` gave."""
    parts: tuple[int, ...] = ()
    """The rolls that add up to a die that compounded."""
    total: bool = False
    """It is no die, but the total that was given for those that `die` names: `2d6`."""


class MatchedRow(NamedTuple):
    """The row of a table that was read."""

    subjects: tuple[tuple[str, Shown], ...]
    """Each as written, with its value."""
    span: Span
    faces: str = ""
    """In a table by weight, those that the row takes."""

    @property
    def cells(self) -> str:
        """As written, less the answers."""
        if self.faces:
            return self.faces
        cells = [cell.strip(" \t*") for cell in self.span.text.lstrip("|").split("|")][: len(self.subjects)]
        return cells[0] if cells[0].lower() == self.span.source.language.word("otherwise") else " | ".join(cells)


class ValueTrace(NamedTuple):
    """How one named value came to be."""

    source: Value
    start: Shown
    """Before its lines. For a pool that gathers dice, those that it starts with, as in a Step."""
    value: Shown
    modifiers: tuple[Step, ...] = ()
    """The before-the-roll lines that changed what is rolled."""
    faces: tuple[Face, ...] = ()
    match: MatchedRow | None = None
    calls: tuple[tuple[str, Shown], ...] = ()
    """Each rule that it called, with its result."""
    steps: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
    """Those of the rules that it called."""
    played: "tuple[ValueTrace, ...] | None" = None
    """For a play, how the values of its rule came to be."""
    asked: bool = False
    """For an ask: it was due."""
    answered: bool = False
    """And it was answered, rather than left at its default."""
    counted: tuple[Line, ...] = ()
    """For a pool that was given as a total, the lines after the roll that the total takes in."""
    names: Names = NO_NAMES
    worded: dict[Any, Any] | None = None
    """If many rolls share this trace, where a screen may keep what it makes of it."""

    @property
    def gathers(self) -> bool:
        """Whether it is a pool whose dice are gathered before the roll, so that `start` is dice as written."""
        return self.source.kind == "pool" and isinstance(self.start, str)


class Effect(NamedTuple):
    """A field that a roll changes."""

    target: str
    """As on the command line: `who.sparks`, `target.wounds.body`."""
    before: Plain
    after: Plain
    character: str | None
    """Their name in the party, or None for one who comes from no party file."""
    field: str
    """`sparks`, `wounds.body`"""
    name: str
    """The effect's own."""


class AppliedEffect(NamedTuple):
    """An effect on one field of one character, which changed it or was stopped by its range."""

    effect: Effect
    whose: str
    """The character's name, the input's, or for one of a list that is given as a count, `team 2`."""
    stopped_at: Literal["top", "bottom"] | None
    change: str
    """If it was stopped, all that it asked for: `+= 3`."""
    slot: int = 0
    """As in an EffectLine."""


class Trace(NamedTuple):
    ruleset: str
    rule: str
    seed: int
    inputs: Mapping[str, Shown]
    """With their defaults."""
    chosen: Mapping[str, Shown]
    """Only those that were given."""
    dice: Mapping[str, list[int | str]]
    """Every face drawn, or the total that was given in their place: enough to replay the roll."""
    value_traces: tuple[ValueTrace, ...]
    """Pools, lets, tables, the asks that have a value and the result, in the order of work."""
    home: Span
    """Where the ruleset is declared: a line with another source comes from a parent."""
    names: Names
    result: Plain | None = None
    description: str = ""
    """Of the outcome."""
    reports: tuple[tuple[str, Shown], ...] = ()
    notes: tuple[tuple[str, str], ...] = ()
    """Name and text."""
    applied: tuple[AppliedEffect, ...] = ()
    rounds: "tuple[Trace, ...]" = ()
    """Of a scene. Each has only its values and its effects."""
    began: int | None = None
    """In a scene, how many of `value_traces` come before the rounds."""

    @property
    def effects(self) -> tuple[Effect, ...]:
        """Those that changed a field."""
        return tuple([each.effect for each in self.applied if each.effect.before != each.effect.after])

    @property
    def totals(self) -> dict[str, int | str]:
        """Those of `dice` that are a total."""
        given = ((each.source.dice_name, face) for each in self.value_traces for face in each.faces)
        return {name: face.shown for name, face in given if face.total and face.origin == "roll"}

    @property
    def values(self) -> dict[str, Shown]:
        return {each.source.name: each.value for each in self.value_traces if each.source.kind != "result"}

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for each in self.value_traces for step in each.steps)

    @property
    def modifiers(self) -> tuple[Step, ...]:
        return tuple(step for each in self.value_traces for step in each.modifiers)
