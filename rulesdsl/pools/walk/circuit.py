"""Circuits over counts of dice, and the state machine that works one out as the counts come in, turn by turn."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from operator import add, attrgetter, itemgetter, mul
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")
Term = tuple[int, "Wire"]
"""With its factor."""
Step = Callable[[int, int], tuple[int, int]]
"""From the state of a machine and the count of a turn: its next state, and what that adds to its sum."""

_SERIALS = count()
_UNKNOWN = 2**62


class Wire:
    """A constant, the count that one turn settles, or a function of other wires."""

    __slots__ = ("function", "inputs", "is_final", "most", "serial", "turn", "value")

    def __init__(self, turn: int, function: Any = None, inputs: Sequence["Wire"] = (), most: int = _UNKNOWN) -> None:
        self.turn = turn
        """After which it is known: -1 for a constant."""
        self.function = function
        self.inputs = inputs
        self.most = most
        self.serial = next(_SERIALS)
        self.value: Any = None
        self.is_final: Callable[[Any], bool] | None = None
        """Whether a value of it is the answer to the whole query, whatever comes later."""


def fixed(value: Any) -> Wire:
    wire = Wire(-1, most=value if isinstance(value, int) else _UNKNOWN)
    wire.value = value
    return wire


by_turn, _by_serial = attrgetter("turn"), attrgetter("serial")


def gate(function: Callable[..., Any], *inputs: Wire) -> Wire:
    turn = -1
    for wire in inputs:
        if wire.turn > turn:
            turn = wire.turn
    return Wire(turn, function, inputs) if turn >= 0 else fixed(function(*[each.value for each in inputs]))


def linear(terms: Sequence[Term]) -> Wire:
    """A weighted sum, in one gate."""
    factors, wires = zip(*terms, strict=True)
    return gate(lambda *counts: sum(map(mul, factors, counts)), *wires)


def in_turns(terms: Iterable[Term]) -> list[Wire]:
    """What each turn adds to a weighted sum."""
    groups: defaultdict[int, list[Term]] = defaultdict(list)
    for term in terms:
        groups[term[1].turn].append(term)
    return [group[0][1] if len(group) == 1 and group[0][0] == 1 else linear(group) for group in groups.values()]


def total(wires: Sequence[Wire]) -> Wire:
    if len(wires) < 2:
        return wires[0] if wires else fixed(0)
    so_far, *rest = sorted(wires, key=by_turn)
    for wire in rest:
        so_far = gate(add, so_far, wire)
    so_far.most = sum([wire.most for wire in wires])
    return so_far


class Lazy(dict[K, V], Generic[K, V]):
    """Works each entry out when it is first read."""

    __slots__ = ("_work",)

    def __init__(self, work: Callable[[K], V]) -> None:
        self._work = work

    def __missing__(self, key: K) -> V:
        value = self[key] = self._work(key)
        return value


class Machine:
    """A state is the values of the wires that a later turn reads, known by a number. Below 0, it is an answer.

    A machine that is given `increments` has no answer of its own: each turn hands out what it adds to a sum.
    """

    def __init__(self, answer: Wire, increments: Sequence[Wire] = ()) -> None:
        self._answer = answer
        self._increments = {wire.turn: wire for wire in increments}
        self._last_turn = max([answer.turn, *self._increments])
        self._last_read = last_read = {wire: wire.turn for wire in (answer, *increments)}
        waiting = list(last_read)
        for wire in waiting:
            for read in wire.inputs:
                if read not in last_read:
                    waiting.append(read)
                    last_read[read] = wire.turn
                elif last_read[read] < wire.turn:
                    last_read[read] = wire.turn
        self._turns: defaultdict[int, list[Wire]] = defaultdict(list)
        for wire in sorted(last_read, key=_by_serial):
            self._turns[wire.turn].append(wire)
        self._answers: dict[Any, int] = {}
        self._held: list[Wire] = []
        self._states: dict[tuple[Any, ...], int] = {(): 0}
        self.start = 0 if self._last_turn >= 0 else self._answered(answer.value)
        self.size = len(self._last_read)
        self.work = 0
        """Gates worked out, and values held, since the caller last took them."""

    def held(self) -> list[tuple[int, int]]:
        """For each wire of some state, the turns from which and until which it is held."""
        return [(wire.turn, last) for wire, last in self._last_read.items() if 0 <= wire.turn < last]

    def answers(self) -> dict[int, Any]:
        return {state: value for value, state in self._answers.items()}

    def _answered(self, value: Any) -> int:
        return self._answers.setdefault(value, ~len(self._answers))

    def turn(self, turn: int) -> Step:
        """Turns are taken in order, each once."""
        if turn not in self._turns:
            return lambda state, _: (state, 0)
        wires = self._turns[turn]
        gates = wires[1:]  # The first is the count.
        constants = {read: read.value for wire in gates for read in wire.inputs if read.turn < 0}
        order = [*self._held, *constants, *wires]
        places = {wire: place for place, wire in enumerate(order)}
        program = [(wire.function, *_reader(wire.inputs, places), wire.is_final) for wire in gates]
        self._held = [wire for wire in (*self._held, *wires) if self._last_read[wire] > turn]
        keep, known = _getter([places[wire] for wire in self._held]), tuple(constants.values())
        before = list(self._states)
        after: dict[tuple[Any, ...], int] = {}
        self._states, cost = after, 4 + 2 * len(gates) + len(order) // 4
        increment = places[self._increments[turn]] if turn in self._increments else None
        is_last, answer = turn == self._last_turn, places.get(self._answer)

        def step(state: int, counted: int) -> tuple[int, int]:
            if state < 0:
                return state, 0
            self.work += cost
            values = [*before[state], *known, counted]
            for function, first, second, is_final in program:
                value = function(*first(values)) if second is None else function(values[first], values[second])
                if is_final and is_final(value):
                    return self._answered(value), 0
                values.append(value)
            added = 0 if increment is None else values[increment]
            if is_last:
                return self._answered(self._answer.value if answer is None else values[answer]), added
            return after.setdefault(tuple(keep(values)), len(after)), added

        return step


def _reader(inputs: Sequence[Wire], places: dict[Wire, int]) -> tuple[Any, int | None]:
    """The places of two inputs, as most gates have; or else what gets them all."""
    if len(inputs) == 2:
        return places[inputs[0]], places[inputs[1]]
    return _getter([places[wire] for wire in inputs]), None


def _getter(places: Sequence[int]) -> Callable[[list[Any]], Sequence[Any]]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
