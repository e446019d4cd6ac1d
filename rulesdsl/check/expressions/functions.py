"""Checks calls of the built-in functions."""

from math import inf
from typing import assert_never

from rulesdsl.check.expressions import pools
from rulesdsl.check.expressions.dice import as_dice, ladder_on, read_match
from rulesdsl.check.faults import UNKNOWN, any_unknown, unknown, written
from rulesdsl.check.scope import Scope
from rulesdsl.errors import Span
from rulesdsl.language import functions
from rulesdsl.language.comparisons import is_test
from rulesdsl.language.functions import (
    AMONG,
    DRAW,
    EACH,
    MAX,
    MIN,
    MOST,
    ROLLS,
    SIZE,
    Extremum,
    Function,
    Maker,
    Numeric,
    PoolFunction,
    PoolOperation,
)
from rulesdsl.language.moves import Move
from rulesdsl.messages import Message, code, listing
from rulesdsl.model import DICE, Node, Options, Type
from rulesdsl.model.builders import constant
from rulesdsl.model.nodes import Multiply, NameRead
from rulesdsl.model.types import is_ladder, is_list
from rulesdsl.syntax.tree import Call, Chain, Expr, Match, Member, Name, Operation


def read_function(scope: Scope, function: Function, call: Call, expected: Type | None) -> Node:
    name, arguments, span = function.name, [value for _, value in call.arguments], call.span
    if name in scope.declared.hidden_functions:
        return unknown(span)
    if function.name == "pairs" and len(call.arguments) == 1:
        return pools.read_pairs(scope, call)
    several, also = (function.several, function.also) if isinstance(function, PoolFunction) else (None, "")
    shown = 0 if function.example.endswith("()") else function.example.count(",") + 1
    fewest = shown if type(function) in (Numeric, PoolOperation, Maker) and function is not DRAW else min(shown, 1)
    most = inf if isinstance(function, Extremum) else 2 if several or name == MOST.name else max(fewest, shown)
    if not fewest <= len(arguments) <= most:
        if not isinstance(function, Maker):
            scope.skim(*(argument for argument in arguments if not isinstance(argument, Operation)))
        few, many = Message("`{name}` is given too few values."), Message("`{name}` is given too many values.")
        examples = sorted(filter(None, [function.example, several.example if several else "", also]), key=len)
        fix = Message("Write it as in {examples}.", examples=listing(map(code, examples), "or"))
        return scope.faults.mismatch(span, few if len(arguments) < fewest else many, fix, name=name)
    if label := next((label for label, _ in call.arguments if label), None):
        fix = Message("Take `{label} =` away. To compare, write `{label} is …`.", label=label.text)
        return scope.faults.mismatch(label.span, Message("`{name}` takes its values without names.", name=name), fix)
    match function:
        case Extremum():
            nodes = scope.compared(arguments, expected if isinstance(expected, Options) else None)
            return unknown(span) if any_unknown(nodes) else _extremum(scope, function, nodes, span)
        case Numeric():
            return Node(function, "number", span, tuple([scope.term(scope.read(each), name) for each in arguments]))
        case PoolFunction(measure="count") | Move(tested=True):
            return _filter(scope, function, arguments[0], span)
        case PoolFunction() if several and len(arguments) == 2:
            return _several(scope, several, scope.read(arguments[0]), scope.number(arguments[1], name), span)
        case PoolFunction() if len(arguments) == 2:
            return pools.read_most(scope, arguments[0], arguments[1], span)
        case PoolOperation():
            return pools.operated(scope, function, [scope.read(each) for each in arguments], span)
        case Maker():
            return {DRAW: pools.read_draw, ROLLS: pools.read_rolls, EACH: pools.read_each}[function](scope, call)
        case PoolFunction() | Move():
            dice = scope.read(arguments[0])
            if several and (ladder := ladder_on(scope, dice)):
                return Node(function, ladder, span, (dice,))
            dice = as_dice(scope, dice, name, function.symbols)
            return Node(function, dice.type if isinstance(function, Move) else "number", span, (dice,))
        case functions.RollAgain():
            cause = Message("`again()` rolls on the table that it stands in, so it belongs in the answer of a row.")
            fix = Message("To roll on a table from elsewhere, give it a rule of its own, and call that rule.")
            return scope.again(span) if scope.again else scope.faults.mismatch(span, cause, fix)
        case functions.RoundUp():
            return _ceil(scope, arguments[0], span)
        case functions.Capacity():
            return _capacity(scope, arguments[0], span)
        case _:
            assert_never(function)


def _several(scope: Scope, move: Move, dice: Node, count: Node, span: Span) -> Node:
    """`highest(dice, 2)`"""
    if dice.type == "number":
        cause = Message("`{text}` is a number, but `{name}` picks among dice.", name=move.name)
        fix = Message("To choose between numbers, use `{name}`.", name=(MAX if move.name == MAX.of_dice else MIN).name)
        return scope.faults.mistyped(dice, cause, fix)
    dice = as_dice(scope, dice, move.name, move.symbols or bool(ladder_on(scope, dice)))
    return Node(move, dice.type, span, (dice, count))


def _filter(scope: Scope, function: PoolFunction | Move, test: Expr, span: Span) -> Node:
    """`count` and `only`."""
    name, counts = function.name, isinstance(function, PoolFunction)
    if not isinstance(test, Operation) or not is_test(test.operator):
        node = scope.read(test)
        if counts and is_list(node.type):
            return Node("length", "number", span, (node,))
        if counts and node.type != "flag":
            return Node(SIZE, "number", span, (as_dice(scope, node, name),))
        cause = Message("`{name}` needs dice and one test on their faces.")
        fix = Message("Write it as in `{name}(dice >= 5)` or `{name}(dice in 2..4)`, and add up several with `+`.")
        return node if node.type is UNKNOWN else scope.faults.mismatch(test.span, cause, fix, name=name)
    left, right = scope.read(test.operands[0]), test.operands[1]
    others = scope.read(right) if left.type in DICE and test.operator in AMONG and len(test.operands) == 2 else None
    if others and (others.type in DICE or others.type is UNKNOWN):
        among = pools.operated(scope, AMONG[test.operator], [left, others], span)
        return Node(SIZE, "number", span, (among,)) if counts else among
    if left.type in DICE or left.type is UNKNOWN:
        match = read_match(scope, left, Match(test.operator, test.operands[1:], test.span))
        return Node(function, "number" if counts else left.type, span, (left, match))
    if scope.read(right, UNKNOWN).type not in DICE:
        return as_dice(scope, left, name)
    flipped = test.operator.translate(str.maketrans("<>", "><"))
    mended = code(f"{name}({{dice}} {flipped} {{face}})", dice=written(right.span), face=written(left.span))
    fix = Message("Write `{text}`.", text=mended)
    return scope.faults.mismatch(test.span, Message("In `{name}`, the dice stand on the left.", name=name), fix)


def _extremum(scope: Scope, function: Extremum, nodes: list[Node], span: Span) -> Node:
    name, type = function.name, nodes[0].type
    if len(nodes) == 1:
        fix = Message("Write it as in `{name}(a, b)`.")
        if type == "dice":
            one = code(f"{function.of_dice}({{dice}})", dice=written(nodes[0].span))
            fix = Message("For one face of dice, write `{text}`.", text=one)
        return scope.faults.mismatch(span, Message("`{name}` chooses among two values or more."), fix, name=name)
    if is_ladder(type):
        return Node(function, type, span, tuple([scope.conform(node, type, name) for node in nodes]))
    if isinstance(type, Options):
        return scope.without_order(type, name, span)
    return Node(function, "number", span, tuple([scope.as_number(node, name) for node in nodes]))


def _ceil(scope: Scope, quotient: Expr, span: Span) -> Node:
    node = scope.read(quotient)
    if isinstance(quotient, Chain) and quotient.operators[-1] == "/" and isinstance(node.op, Multiply):
        return node._replace(span=span, op=Multiply((*node.op.symbols[:-1], "ceil")))
    fix = Message("Write it as `ceil(a / b)`, with the division last: `ceil((a + 1) / 2)`.")
    return scope.faults.mismatch(span, Message("`ceil` rounds a division up, and this is not a division."), fix)


def _capacity(scope: Scope, field: Expr, span: Span) -> Node:
    node = read = scope.read(field)
    if node.type is UNKNOWN:
        return unknown(span)
    if isinstance(field, Name | Member) and isinstance(node.written, NameRead) and node.written.kind == "field":
        # Whichever character or option is picked, the field has one declaration.
        while read.slot is None:
            read = read.operands[-1]
        if bounds := scope.slots[read.slot].bounds:
            return constant(bounds[1], span, "number")
    cause = Message("`capacity` needs a field that holds a number, and `{text}` is not one.")
    fix = Message("Write it as in `capacity(who.stress)`. For the larger of two numbers, use `max`.")
    return scope.faults.mistyped(node, cause, fix)
