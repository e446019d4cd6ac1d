"""What can be told of expressions without working them out: what they read, whether they roll, whether they fail."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, assert_never

from attrs import evolve

from rulesdsl.language.functions import Numeric, PoolFunction, PoolOperation
from rulesdsl.language.moves import Move
from rulesdsl.model import nodes
from rulesdsl.model.nodes import Line, Node
from rulesdsl.model.rules import GIVEN, Require, Rule, SettingDefault, Value
from rulesdsl.model.types import DICE
from rulesdsl.pools.die import Die

Swap = Callable[[Node], Node | None]


def walk(*roots: Node) -> list[Node]:
    """The nodes and all below them, the lines of a Gather included."""
    found, waiting = [], list(roots)
    while waiting:
        found.append(node := waiting.pop())
        waiting += node.operands
        if type(node.op) is nodes.Gather:
            waiting += [part for line in node.op.lines for part in (line.change, line.per, line.condition) if part]
    return found


def rewrite(node: Node, swap: Swap) -> Node:
    """The node with each outermost part for which `swap` gives a replacement replaced."""
    if (swapped := swap(node)) is not None:
        return swapped
    if type(op := node.op) is nodes.Gather and op.lines:
        op = nodes.Gather(tuple(rewrite_line(line, swap) for line in op.lines))
    return Node(op, node.type, node.span, tuple([rewrite(part, swap) for part in node.operands]), node.written)


def rewrite_line(line: Line, swap: Swap) -> Line:
    condition, change = line.condition and rewrite(line.condition, swap), rewrite(line.change, swap)
    # After the roll, `per` is already worked into the change.
    per = rewrite(line.per, swap) if line.per and change.type == "dice" else line.per
    return line._replace(change=change, per=per, condition=condition)


def rewrite_value(value: Value, swap: Swap, slot: int, name: str) -> Value:
    """A copy in another slot, reading what `swap` says."""
    lines = tuple([rewrite_line(line, swap) for line in value.lines])
    return evolve(value, slot=slot, name=name, start=value.start and rewrite(value.start, swap), lines=lines)


def renumbering(slots: dict[int, int]) -> Swap:
    return lambda node: node._replace(op=nodes.Slot(slots[node.number])) if node.slot in slots else None


def multiple(node: Node) -> tuple[int, Node] | None:
    """The written number and the other factor, if this is such a product."""
    if not isinstance(node.op, nodes.Multiply) or node.op.symbols != ("*",):
        return None
    number, other = sorted(node.operands, key=lambda each: not each.is_constant)
    return (number.value, other) if number.is_constant else None


def dice_written(roots: Iterable[Node]) -> set[Die | None]:
    """The kinds of dice, with None for one whose sides vary."""
    return {part.op.die for part in walk(*roots) if isinstance(part.op, nodes.RollDice)}


def origins(dice: Node, value_at: Callable[[int], Value | None]) -> Iterator[Node]:
    """What made the dice of this expression: each RollDice, Draw, Rolls, Each or `sets`, however far back."""
    waiting, seen = [dice], set[int]()
    while waiting:
        match op := (node := waiting.pop()).op:
            case nodes.Slot():
                value = None if op.number in seen else value_at(op.number)
                seen.add(op.number)
                waiting += [value.start] if value and value.start else []
            case nodes.RollDice() | nodes.Draw() | nodes.Rolls() | PoolOperation(selects=False):
                yield node
            case nodes.Each():
                yield node
                waiting += () if op.die else node.operands[:1]
            case Move() | PoolOperation():
                waiting += node.operands[:1]
            case _:
                waiting += [each for each in node.operands if each.type in DICE]
                waiting += [line.change for line in node.lines if line.verb == "add"]


def with_face(body: Node, face: Node) -> Node:
    """The new face of an Each, with something in place of its `it`."""

    def swap(node: Node) -> Node | None:
        if isinstance(node.op, nodes.Each):
            return node._replace(operands=(rewrite(node.operands[0], swap), node.operands[1]))
        return face._replace(type=node.type, span=node.span) if node.op == "it" else None

    return rewrite(body, swap)


def reads_face(node: Node) -> bool:
    """Whether it holds the `it` of an Each that is outside it."""
    return node.op == "it" or any(map(reads_face, node.operands[: 1 if isinstance(node.op, nodes.Each) else None]))


def setting_read(node: Node) -> Value | None:
    """The setting, if this is a sheet's read of one."""
    function = node.op.function if isinstance(node.op, nodes.Computed) else None
    return function.setting if isinstance(function, SettingDefault) else None


def expressions(value: Value) -> list[Node]:
    """Everything that working out a value may evaluate."""
    parts = [value.condition, value.start]
    for line in value.lines:
        parts += line.condition, line.change
    return [part for part in parts if part]


class Traits(NamedTuple):
    """Of one operation, whatever is below it."""

    rolls: bool = False
    """It rolls a die or calls a rule."""
    fails: bool = False
    """It can end in a Failure, numbers and pools that are merely too large aside."""
    grows: bool = False
    """It can take numbers well within the limit past it."""


_INERT, _ROLLS, _ROLLS_AND_FAILS = Traits(), Traits(rolls=True), Traits(rolls=True, fails=True)


def traits(node: Node) -> Traits:
    match op := node.op:
        case nodes.Constant() | nodes.Slot() | nodes.Add() | nodes.Compare() | PoolFunction() | nodes.FaceTest():
            return _INERT
        case Numeric() if op.divisor is None and not op.grows:
            return _INERT
        case nodes.RollDice():
            return _ROLLS if op.die else _ROLLS_AND_FAILS
        case "if" | "and" | "or" | "not" | "pick" | "within" | "member" | "length" | "join" | "repeat" | "attempt":
            return _INERT
        case PoolOperation() | nodes.Each() | "it":
            return _INERT
        case nodes.Rolls():
            return _ROLLS
        case nodes.Draw():
            return _ROLLS_AND_FAILS
        case nodes.Computed():
            return Traits(fails=op.may_fail)
        case Numeric():
            return Traits(fails=op.divisor is not None and _may_be_zero(node.operands[op.divisor]), grows=op.grows)
        case nodes.Multiply():
            divisors = [each for symbol, each in zip(op.symbols, node.operands[1:], strict=True) if symbol != "*"]
            varying = sum(not each.is_constant for each in node.operands)
            return Traits(fails=any(map(_may_be_zero, divisors)), grows=varying > 1)
        case Move():
            return Traits(rolls=op.draws is not None, fails=op.endless)
        case nodes.Gather():
            return _ROLLS
        case nodes.Output():
            return _INERT
        case nodes.CallRule() | nodes.Play() | nodes.Loop():
            return _ROLLS_AND_FAILS
        case "weighted" | "again":
            return _ROLLS_AND_FAILS
        case nodes.Concat():
            return Traits(grows=True)
        case nodes.Lookup() | "answer":
            return Traits(fails=True)
        case _:
            assert_never(op)


def _may_be_zero(node: Node) -> bool:
    return not (node.is_constant and node.value)


def rolls(*roots: Node) -> bool:
    return any(traits(part).rolls for part in walk(*roots))


def value_rolls(value: Value) -> bool:
    return rolls(*expressions(value))


def dice_turns(values: Iterable[Value]) -> dict[int, tuple[str, bool]]:
    """For the slot of each that rolls: the name of the dice that it starts on, and whether it takes their last."""
    rolling = [each for each in values if each.dice_name and value_rolls(each)]
    names = ["", *(each.dice_name for each in rolling), ""]
    turns = zip(rolling, names, names[1:], names[2:], strict=False)
    return {each.slot: (name * (name != before), name != after) for each, before, name, after in turns}


def dice_names(rule: Rule) -> list[str]:
    """Those under which its dice can be given."""
    return list(dict.fromkeys(each.dice_name for each in rule.all_values if each.dice_name and value_rolls(each)))


def answers_of(values: Sequence[Value], table: Value) -> list[tuple[Node, ...]]:
    """For each row of a table, its answers."""
    assert table.start and table.table
    picks = [start.operands[1:] for slot in table.parts if (start := values[slot].start)]
    return list(zip(*(picks or [table.start.operands[table.table.subjects :]]), strict=True))


def may_fail(*roots: Node) -> bool:
    return any(traits(part).fails for part in walk(*roots))


def harmless(node: Node) -> bool:
    """Whether it can be worked out even where the rule wouldn't."""
    return all(traits(part) == _INERT for part in walk(node))


def fallible(values: Sequence[Value]) -> list[Value]:
    """The values that can make a roll fail, whether or not anything reads them."""
    return [it for it in values if may_fail(*expressions(it)) or (it.kind == "ask" and it.start and it.bounds)]


def slots_read(roots: Iterable[Node]) -> set[int]:
    return {part.op.number for part in walk(*roots) if isinstance(part.op, nodes.Slot)}


def uses(value: Value) -> set[int]:
    """The other slots that a value reads."""
    read = slots_read(expressions(value)) - {value.slot}
    return read if value.reply is None else read | {value.reply}


def needed_for(values: Sequence[Value], slots: Iterable[int], known: Collection[int] = ()) -> set[int]:
    """These slots and all that they read, however indirectly, short of those already known."""
    needed: set[int] = set()
    waiting = list(slots)
    while waiting:
        slot = waiting.pop()
        if slot not in needed and slot not in known:
            needed.add(slot)
            waiting += uses(values[slot])
    return needed


def agenda(
    values: Sequence[Value], requires: Sequence[Require], slots: Iterable[int] | None = None
) -> list[Value | Require]:
    """The order of work: each require after just the values that it needs, then the others, or those of `slots`."""
    order: list[Value | Require] = []
    placed: set[int] = set()
    for require in requires:
        needed = needed_for(values, slots_read([require.condition]), placed)
        placed |= needed
        order += [*(values[slot] for slot in sorted(needed)), require]
    order += [values[slot] for slot in (range(len(values)) if slots is None else sorted(slots)) if slot not in placed]
    return [item for item in order if isinstance(item, Require) or item.kind not in GIVEN]
