"""Checks the functions that draw cards, work faces out, or make a pool from others."""

from collections.abc import Iterator, Sequence

from rulesdsl.check.expressions.dice import as_dice, ladder_on, sides_shown, symbol_test
from rulesdsl.check.faults import UNKNOWN, any_unknown, unknown, written
from rulesdsl.check.scope import Scope
from rulesdsl.errors import Span
from rulesdsl.language.functions import DRAW, EACH, MOST, PAIRS, Function, PoolOperation
from rulesdsl.messages import Message
from rulesdsl.model import DICE, Node, Options, nodes
from rulesdsl.model.analysis import traits, walk
from rulesdsl.model.builders import constant
from rulesdsl.pools.die import WORKED, Rivals, Worked
from rulesdsl.syntax.tree import Call, Expr, Name, Operation, parts
from rulesdsl.words import fold


def names_of_no_value(function: Function, call: Call) -> Iterator[Expr]:
    """The names here that a value may have too, and that don't read it: a deck, a choice of suits, `it`."""
    arguments = [value for _, value in call.arguments]
    if function is EACH:
        yield from (each for each in parts(arguments[1:]) if isinstance(each, Name) and each.key == "it")
    else:
        yield from arguments[:1] if function is DRAW else arguments[1:] if function.name == MOST.name else ()


def are_alike(scope: Scope, pools: Sequence[Node]) -> bool:
    """Whether dice of one type can be put together. Options are held as ranks, which mean nothing in another list."""
    shown = [scope.options_on(each) for each in pools]
    odd = next((pool for pool, options in zip(pools, shown, strict=True) if options is not shown[0]), None)
    if odd:
        cause = Message("`{text}` and `{first}` don't show the same kind of face.", first=written(pools[0].span))
        scope.faults.mistyped(odd, cause, Message("Read each of them on its own."))
    return odd is None


def operated(scope: Scope, function: PoolOperation, pools: list[Node], span: Span) -> Node:
    name = function.name
    pools = [as_dice(scope, each, name, not function.ordered or bool(ladder_on(scope, each))) for each in pools]
    if any_unknown(pools):
        return unknown(span)
    if pools[0].type != pools[-1].type:
        cause = Message("`{name}` compares faces, and only one of these pools shows numbers.", name=name)
        return scope.faults.mismatch(span, cause, Message("Give it two pools of numbers, or two of symbols."))
    type = pools[0].type if function.selects else "dice"
    return Node(function, type, span, tuple(pools)) if are_alike(scope, pools) else unknown(span)


def read_pairs(scope: Scope, call: Call) -> Node:
    ((label, test),) = call.arguments
    if label:
        test = Operation("=", (label, test), label.span.to(test.span))
    if not isinstance(test, Operation) or test.operator not in PAIRS:
        cause = Message("`pairs` needs two pools, and a comparison between them.")
        return scope.faults.mismatch(test.span, cause, Message("Write it as in `pairs(attack > defence)`."))
    function = next(each for comparator, each in PAIRS.items() if comparator == test.operator)
    return operated(scope, function, [scope.read(each) for each in test.operands], call.span)


def read_most(scope: Scope, hand: Expr, suits: Expr, span: Span) -> Node:
    """`matches(hand, suit)`"""
    dice = as_dice(scope, scope.read(hand), MOST.name)
    if not isinstance(suits, Name):
        cause = Message("After the cards, `matches` takes the name of a choice.")
        return scope.faults.mismatch(suits.span, cause, Message("Write it as in `matches(hand, suit)`."))
    choice = scope.declared.suits(suits, scope.faults)
    if not choice or dice.type is UNKNOWN:
        return unknown(span)
    sides = sides_shown(scope, dice)
    if choice not in scope.declared.symbol_choices or scope.options_on(dice) or (dice.type == "dice" and not sides):
        cause = Message("`{text}` shows no symbols of `{name}`.", name=choice.name)
        return scope.faults.mistyped(dice, cause, Message("For the largest set of one face, write `matches({text})`."))
    tests = tuple([symbol_test(scope, fold(option.name), sides, True, span) for option in choice.options])
    return Node(MOST, "number", span, (dice, constant(Rivals(tests), suits.span, choice)))


def read_draw(scope: Scope, call: Call) -> Node:
    name, *rest = (value for _, value in call.arguments)
    if not isinstance(name, Name):
        cause = Message("`draw` takes the name of a deck first, and then how many cards.")
        return scope.faults.mismatch(name.span, cause, Message("Write it as in `draw(cards, 3)`."))
    count = scope.number(rest[0], DRAW.name) if rest else constant(1, call.span)
    if name.key in scope.declared.dice and name.key not in scope.declared.decks:
        cause, fix = Message("`{name}` is a kind of die, not a deck."), Message("To roll one, write `1d({name})`.")
        return scope.faults.mismatch(name.span, cause, fix, name=name.text)
    if name.key not in scope.declared.decks:
        known = (deck.name for deck in scope.declared.decks.values() if deck)
        fix = Message("Declare its cards, as in `deck {name}: 4 of 1..13`.")
        return scope.faults.unknown(name, Message("There is no deck named `{name}`."), known, fix)
    deck = scope.declared.decks[name.key]
    if not _may_roll(scope, call) or not deck:
        return unknown(call.span)
    return Node(nodes.Draw(deck), "symbol dice" if deck.die.symbols else "dice", call.span, (count,))


def _may_roll(scope: Scope, call: Call) -> bool:
    if scope.diceless:
        cause = Message("`{text}` draws cards, which {place} can't do.")
        cause = cause if call.name.key == DRAW.name else Message("`{text}` rolls dice, which {place} can't do.")
        scope.faults.mismatch(call.span, cause, scope.diceless.fix, text=written(call.span), place=scope.diceless.name)
    return not scope.diceless


def read_rolls(scope: Scope, call: Call) -> Node:
    (_, how_many), (_, expr) = call.arguments
    if not _may_roll(scope, call):
        return unknown(call.span)
    count, face = scope.number(how_many, "rolls"), _face(scope, expr, "rolls")
    most = scope.declared.limits.dice
    if count.is_constant and count.value > most:
        cause = Message("{count:,} dice are more than the limit of {most:,} in one roll.", count=count.value, most=most)
        scope.faults.report("limit", call.span, cause, Message("Roll fewer dice."))
    if face.type is UNKNOWN:
        return unknown(call.span)
    die = _die_showing(face)
    return Node(nodes.Rolls(die), "symbol dice" if die.symbols else "dice", call.span, (face, count))


def read_each(scope: Scope, call: Call) -> Node:
    (_, pool), (_, expr) = call.arguments
    dice = scope.read(pool)
    options = scope.options_on(dice)
    dice = as_dice(scope, dice, EACH.name, symbols=bool(options))
    outer, scope.face = scope.face, options or ("number" if dice.type in DICE else UNKNOWN)
    face = _face(scope, expr, "each")
    scope.face = outer
    for part in (each for each in walk(face) if traits(each).rolls):
        if not (isinstance(part.op, nodes.CallRule) and part.op.rule in scope.declared.diceless):
            cause = Message("`{text}` rolls dice, and the new face in `each` can't.")
            fix = Message("Name the roll first, as in `let rolled = {text}`. For a fresh roll each time, use `rolls`.")
            return scope.faults.mismatch(part.span, cause, fix, text=written(part.span))
    if any_unknown([dice, face]):
        return unknown(call.span)
    die = _die_showing(face)
    op = nodes.Each(die if options or die.symbols else None)
    return Node(op, "symbol dice" if die.symbols else "dice", call.span, (dice, face))


def _face(scope: Scope, expr: Expr, name: str) -> Node:
    """A number, a flag as 1 or 0, or an option."""
    node = scope.read(expr)
    return node if isinstance(node.type, Options) else scope.as_number(node, name)


def _die_showing(face: Node) -> Worked:
    if not isinstance(face.type, Options):
        return WORKED
    names = dict(enumerate(option.name for option in reversed(face.type.options)))
    return Worked("", tuple(names), names)
