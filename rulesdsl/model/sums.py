"""Tells whether only the sum of some dice is read, so that their total can stand for their faces."""

from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.language.functions import SUM
from rulesdsl.language.moves import Move
from rulesdsl.model import nodes
from rulesdsl.model.analysis import expressions, rolls, slots_read, value_rolls, walk
from rulesdsl.model.nodes import Node
from rulesdsl.model.rules import Rule, Ruleset, Value
from rulesdsl.model.types import DICE


def summed_dice(node: Node) -> list[Node]:
    """The dice that a sum rolls, or an addition whose every roll is a sum that it adds."""
    if node.op is SUM:
        return [each for each in _joined(node.operands[0]) if rolls(each)]
    terms = [(sign, term) for sign, term in node.terms if rolls(term)] if isinstance(node.op, nodes.Add) else []
    found = [summed_dice(term) if sign > 0 else [] for sign, term in terms]
    return [each for dice in found for each in dice] if all(found) else []


def _joined(dice: Node) -> list[Node]:
    return [each for part in dice.operands for each in _joined(part)] if dice.op == "join" else [dice]


def face_readers(ruleset: Ruleset, rule: Rule, name: str | None = None) -> Iterator[Node]:
    """What needs the faces of the dice of that name, or of any of the rule's, in the rules that it calls too."""
    for value in rule.values:
        if name in (None, value.dice_name) and value_rolls(value):
            yield from _in_pool(rule, value) if value.type in DICE else ()
            for root in expressions(value):
                yield from () if value.type in DICE else _unsummed(root)
    for called in _called(ruleset, rule, name) if name else ():
        yield from face_readers(ruleset, called)


def calls_a_scene(ruleset: Ruleset, rule: Rule, name: str) -> bool:
    return any(each.scene for each in _called(ruleset, rule, name))


def is_one_sum(ruleset: Ruleset, rule: Rule, name: str | None = None) -> bool:
    """Whether no dice of that name can follow those of a first sum."""
    return _most_sums(ruleset, rule, name, {}) <= 1


def _most_sums(ruleset: Ruleset, rule: Rule, name: str | None, known: dict[str, int]) -> int:
    def most(node: Node) -> int:
        if summed_dice(node):
            return 1
        parts = list(map(most, node.operands))
        if isinstance(op := node.op, nodes.CallRule):
            if op.rule not in known:
                known[op.rule] = _most_sums(ruleset, ruleset.rules[op.rule], None, known)
            return sum(parts) + known[op.rule]
        if op in ("if", "pick") or isinstance(op, nodes.Lookup):
            split = op.subjects if isinstance(op, nodes.Lookup) else 1
            return sum(parts[:split]) + max(parts[split:], default=0)
        return 2 if op in ("repeat", "again") else sum(parts) + (op == "weighted")

    values = [each for each in rule.values if name in (None, each.dice_name) and value_rolls(each)]
    return sum([1 if each.type in DICE else sum(map(most, expressions(each))) for each in values])


def _called(ruleset: Ruleset, rule: Rule, name: str) -> list[Rule]:
    found: dict[str, Rule] = {}
    waiting = [each for each in rule.values if each.dice_name == name]
    while waiting:
        for part in (part for root in expressions(waiting.pop()) for part in walk(root)):
            if isinstance(part.op, nodes.CallRule) and part.op.rule not in found:
                found[part.op.rule] = ruleset.rules[part.op.rule]
                waiting += found[part.op.rule].values
    return list(found.values())


def _unsummed(node: Node) -> Iterator[Node]:
    """In an expression that is not dice."""
    for dice in (each for each in node.operands if rolls(each)):
        if dice.type not in DICE:
            yield from _unsummed(dice)
        elif node.op is not SUM:
            yield node
        else:
            yield from (reader for part in summed_dice(node) for reader in _unthrown(part))


def _unthrown(dice: Node, own: int | None = None) -> Iterator[Node]:
    """The parts that keep dice from being one throw, whose size and moves are known before any face is."""
    if isinstance(dice.op, nodes.RollDice | nodes.Gather):
        yield from (part for part in walk(dice) if part.type not in DICE and rolls(part))
    elif isinstance(dice.op, Move) or dice.op in ("join", "if", "pick"):
        for part in dice.operands:
            if part.type in DICE:
                yield from _unthrown(part, own)
            elif rolls(part) or own in slots_read([part]):
                yield part
    elif own is None or dice.slot != own:
        yield dice


def _in_pool(rule: Rule, pool: Value) -> Iterator[Node]:
    assert pool.start
    yield from _unthrown(pool.start)
    for line in pool.lines:
        yield from _unthrown(line.change, pool.slot)
        if line.condition and (rolls(line.condition) or pool.slot in slots_read([line.condition])):
            yield line.condition
    yield from readers_of(pool, rule.values, rule.read_afterwards)


def readers_of(pool: Value, values: Sequence[Value], roots: Iterable[Node]) -> Iterator[Node]:
    """What reads more than the sum of a pool, in these values and these other expressions."""
    holders = {pool.slot}

    def holds(dice: Node) -> bool:
        return dice.slot in holders or (dice.op in ("join", "if", "pick") and any(map(holds, dice.operands)))

    def readers(root: Node) -> Iterator[Node]:
        parts = (each for each in walk(root) if each.op is not SUM and each.op not in ("join", "if", "pick"))
        return (each for each in parts if any(map(holds, each.operands)))

    for value in (each for each in values if each is not pool):
        for root in expressions(value):
            yield from readers(root)
            if holds(root):
                holders.add(value.slot)
    for root in roots:
        yield from [root] if holds(root) else readers(root)
