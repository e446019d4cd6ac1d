"""Checks dice written out, the tests that their faces meet, and the moves made on them after the roll."""

from typing import Any

from rulesdsl.check.declared import BLANK
from rulesdsl.check.faults import UNKNOWN, any_unknown, unknown, written
from rulesdsl.check.scope import COUNT_SYMBOLS, Scope, conversion
from rulesdsl.errors import Span
from rulesdsl.language.moves import MOVES, Move
from rulesdsl.messages import BuiltinWord, Message
from rulesdsl.model import DICE, Node, Options
from rulesdsl.model.analysis import walk
from rulesdsl.model.builders import constant
from rulesdsl.model.nodes import Add, Constant, Draw, FaceTest, Multiply, OptionDice, RollDice, SymbolTest
from rulesdsl.model.types import has_dice
from rulesdsl.pools.die import D66, D666, FUDGE, Die, Marked, Showing, Top, numbered
from rulesdsl.syntax.tree import Call, Change, Dice, Expr, Match, Member, Name, Operation, Written
from rulesdsl.words import PLAIN_DICE, fold

_SPECIAL = {"%": numbered(100), "F": FUDGE, "66": D66, "666": D666}
NEEDS_NUMBERS = Message("`{text}` shows symbols, but `{word}` needs faces that are numbers.")


def read_dice(scope: Scope, expr: Dice) -> Node:
    span = expr.span
    if expr.suffixes:
        span = span._replace(end_line=expr.suffixes[0].span.line, end_column=expr.suffixes[0].span.column)
    count = scope.number(expr.count, Message("the count before `d`")) if expr.count else constant(1, span)
    sides = _sides(scope, expr)
    if isinstance(sides, Node) and has_dice(sides.type):
        node = _of_option(scope, expr, count, sides, span)
    else:
        node = _plain(scope, expr, count, sides, span)
    for suffix in expr.suffixes:
        move = MOVES[suffix.verb]
        assert isinstance(move, Move)
        node = moved(scope, node, move, suffix, expr.span.to(suffix.span))
    return node if scope.may_roll(expr) else unknown(expr.span)


def _plain(scope: Scope, expr: Dice, count: Node, sides: Die | Node, span: Span) -> Node:
    most = scope.declared.limits.dice
    if count.is_constant and count.value > most:
        cause = Message("{count:,} dice are more than the limit of {most:,} in one roll.", count=count.value, most=most)
        scope.faults.report("limit", expr.span, cause, Message("Roll fewer dice."))
    if isinstance(sides, Die):
        node = Node(RollDice(sides), "symbol dice" if sides.symbols else "dice", span, (count,))
        return node._replace(written="d%") if expr.sides == "%" else node
    return unknown(span) if sides.type is UNKNOWN else Node(RollDice(None), "dice", span, (count, sides))


def _of_option(scope: Scope, expr: Dice, count: Node, option: Node, span: Span) -> Node:
    """`2d(torch)`. An option that isn't dice has none of the nearest die before it, for `at least` to add to."""
    assert isinstance(option.type, Options)
    spelled = [(each.span, PLAIN_DICE.fullmatch(each.name)) for each in option.type.options]
    nearest, branches = next((place, found) for place, found in spelled if found), list[Node]()
    scope.declared.count_copies(len(spelled) * sum(1 for _ in walk(count)), span, scope.faults)
    for place, found in spelled:
        nearest = (place, found) if found else nearest
        each, faces = int(found[1] or 1) if found else 0, nearest[1][2].upper()
        sides: Any = faces if faces in _SPECIAL else Written(int(faces), nearest[0])
        many = Node(Multiply(("*",)), "number", span, (count, constant(each, span)))
        many = constant(count.value * each, span) if count.is_constant else many
        branches.append(_plain(scope, expr, many, _sides(scope, Dice(None, sides, (), nearest[0])), span))
    if any_unknown(branches):
        return unknown(span)
    if option.is_constant:
        return branches[-1 - int(option.value)]
    return Node("pick", "dice", span, (option, *branches[::-1]), OptionDice(count))


def _sides(scope: Scope, expr: Dice) -> Die | Node:
    sides, dice = expr.sides, scope.declared.dice
    if isinstance(sides, str):
        return _SPECIAL[sides]
    if isinstance(sides, Name):
        if sides.key in dice:
            return dice[sides.key] or unknown(sides.span)
        if sides.key in scope.declared.decks and not scope.means_value(sides):
            cause, fix = Message("`{name}` is a deck, not a die."), Message("To take a card, write `draw({name}, 1)`.")
            return scope.faults.mismatch(sides.span, cause, fix, name=sides.text)
        if sides.key not in scope.spellings and sides.key not in scope.declared.options and not scope.incomplete:
            known = (*scope.spellings.values(), *(die.name[2:-1] for die in dice.values() if die))
            fix = Message("Declare its faces, as in `die {name}: 0, 0, 1, 2`.")
            if has_dice(scope.declared.types.get(sides.key)):
                return scope.unknown_value(sides, None)
            return scope.faults.unknown(sides, Message("There is no die or value named `{name}`."), known, fix)
    node = scope.read(sides)
    if has_dice(node.type):
        return node
    if isinstance(node.type, Options) and node.type is not UNKNOWN:
        cause = Message("`{text}` is {type}, and none of its options is dice.")
        return scope.faults.mistyped(node, cause, Message("Spell them as dice, as in `ladder usage: d8, d6, d4`."))
    node = scope.as_number(node, "d(…)")
    if not node.is_constant:
        return node
    most = scope.declared.limits.sides
    if node.value < 1:
        fix = Message("Give it one side or more. No dice is `0d6`.")
        return scope.faults.report("out-of-range", expr.span, Message("A die can't have {n} sides.", n=node.value), fix)
    if node.value > most:
        cause = Message("{count:,} sides are more than the limit of {most:,}.", count=node.value, most=most)
        fix = Message("Combine smaller dice, as in `100 * (d100 - 1) + d100`.")
        return scope.faults.report("limit", expr.span, cause, fix)
    return numbered(node.value)


def as_dice(scope: Scope, node: Node, word: str, symbols: bool = True) -> Node:
    """The node, if it is dice as the function or move `word` needs. Without `symbols`, their faces must be numbers."""
    if node.type == "symbol dice" and not symbols:
        if options := scope.options_on(node):
            cause = Message("`{text}` shows options of `{name}`, but `{word}` needs faces that are numbers.")
            fix = Message("Count them instead, as in `count({text} = {option})`.", option=options.options[0].name)
            return scope.faults.mistyped(node, cause, fix, word=word, name=options.name)
        return scope.faults.mistyped(node, NEEDS_NUMBERS, COUNT_SYMBOLS, word=word)
    if node.type in DICE or node.type is UNKNOWN:
        return node
    fix = Message("Name a pool, or write dice such as `2d6`.")
    if has_dice(node.type):
        fix = conversion(node, "dice")
    elif isinstance(node.op, Add):
        fix = Message("Only `dice + dice` is still dice. Add or subtract numbers afterwards.")
    elif node.slot in range(len(scope.slots)) and scope.slots[node.number].lines:
        fix = Message("With lines under it, a `let` is the sum of its dice. A `pool` keeps them apart.")
    return scope.faults.mistyped(node, Message("`{text}` is {type}, but `{word}` needs dice."), fix, word=word)


def moved(scope: Scope, dice: Node, move: Move, change: Change, span: Span) -> Node:
    """The dice after a suffix or an after-the-roll line."""
    dice = as_dice(scope, dice, move.name, move.symbols or (not move.tested and bool(ladder_on(scope, dice))))
    if move.draws and (refusal := _never_rolled_again(scope, dice, move)):
        dice = scope.faults.mismatch(change.span, *refusal, word=BuiltinWord(move.name.split()[0]))
    amounts = [] if move.amount is None else [constant(move.amount, span)]
    if change.amount:
        amounts = [scope.number(change.amount, move.name)]
    if not move.tested:
        return Node(move, dice.type, span, (dice, *amounts))
    if not change.match and dice.type == "symbol dice":
        fix = Message("Name the symbol in a line of a pool: `again: explode = hit`.")
        return scope.faults.mismatch(change.span, Message("Dice with symbols have no top face to explode on."), fix)
    test = read_match(scope, dice, change.match) if change.match else constant(Top(), change.span, "flag")
    return Node(move, dice.type, span, (dice, test, *amounts))


def ladder_on(scope: Scope, dice: Node) -> Options | None:
    """The ladder, if the faces of these dice are its outcomes."""
    options = scope.options_on(dice)
    return options if options and options.ordered else None


def _never_rolled_again(scope: Scope, dice: Node, move: Move) -> tuple[Message, Message] | None:
    for made in scope.origins(dice):
        if isinstance(made.op, Draw):
            cause = Message("These are cards, so `{word}` can't roll them again.")
            return cause, Message("Draw more in a pool of their own, and join the two with `+`.")
        if not isinstance(made.op, RollDice):
            cause = Message(
                "The faces of `{text}` are worked out, so `{word}` has no die to roll.", text=written(made.span)
            )
            return cause, Message("Reroll or explode the dice that they come from, or roll new dice in another pool.")
        if move.kind == "compound" and made.op.die and made.op.die.coded:
            cause = Message("`{text}` shows symbols beside its numbers, which `{word}` can't add into one die.")
            return cause.given(text=written(made.span)), Message("Use `explode`, which adds a die.")
    return None


def sides_shown(scope: Scope, dice: Node) -> list[Die]:
    """Each side of the dice and cards here whose faces are numbers with symbols."""
    made = (each.op for each in scope.origins(dice))
    kinds = dict.fromkeys(
        op.deck.die if isinstance(op, Draw) else op.die for op in made if isinstance(op, Draw | RollDice)
    )
    return [side for die in kinds if die and die.coded for _, side in die.coded.sides]


def read_match(scope: Scope, dice: Node, match: Match) -> Node:
    """A test on faces, or for a symbol that is only known at the roll, a `pick` of one for each option."""
    if dice.type is UNKNOWN:
        scope.skim(*(operand for operand in match.operands if not _is_blank(scope, operand)))
        return unknown(match.span)
    if match.operator in ("in", "not in") and len(match.operands) != 2:
        scope.skim(*match.operands)
        cause = Message("Faces are tested against a range.")
        return scope.faults.mismatch(match.span, cause, Message("Write it as in `in 4..5`."))
    if options := scope.options_on(dice):
        if not options.ordered and match.operator not in ("=", "!="):
            return scope.without_order(options, match.operator, match.span)
        ranks = tuple([scope.typed(each, options, Message("a test on these faces")) for each in match.operands])
        return Node(FaceTest(match.operator), "flag", match.span, ranks)
    sides = sides_shown(scope, dice) if dice.type == "dice" else []
    if dice.type == "dice" and not (sides and _is_symbol(scope, match.operands[0])):
        ends = tuple([scope.number(operand, Message("a test on numbered faces")) for operand in match.operands])
        return Node(FaceTest(match.operator), "flag", match.span, ends)
    if match.operator not in ("=", "!="):
        cause = Message("Symbols have no order, so `{operator}` can't test them.", operator=match.operator)
        return scope.faults.mismatch(match.span, cause, Message("Test one symbol with `=` or `!=`."))
    return _symbol_match(scope, match, sides)


def _is_symbol(scope: Scope, expr: Expr) -> bool:
    if _is_blank(scope, expr) or scope.meanings(expr):
        return True
    if isinstance(expr, Operation) and expr.operator == "if":
        return any(_is_symbol(scope, branch) for branch in expr.operands[1:])
    return isinstance(expr, Name | Member | Call) and isinstance(scope.read(expr, UNKNOWN).type, Options)


def symbol_test(scope: Scope, key: str, sides: list[Die], inside: bool, span: Span) -> Showing | Marked:
    """For the numbers with symbols that have these `sides`, or if there are none, for dice of symbols alone."""
    symbols = scope.declared.symbols
    scope.declared.count_copies(len(symbols) + len(sides) // 8, span, scope.faults)
    if sides:
        return Marked("" if key == BLANK else key, max(1, *[side.marks.count(key) for side in sides]), inside)
    if inside:
        return Showing(tuple(sorted([face for face, shown in symbols.items() for symbol in shown if symbol == key])))
    return Showing(tuple(sorted([face for face, shown in symbols.items() if key not in shown])))


def _is_blank(scope: Scope, expr: Expr) -> bool:
    return isinstance(expr, Name) and expr.key == BLANK and not scope.means_value(expr)


def _symbol_match(scope: Scope, match: Match, sides: list[Die]) -> Node:
    operand = match.operands[0]

    def showing(key: str, symbol: Node | None) -> Node:
        test = symbol_test(scope, key, sides, match.operator == "=", match.span)
        return Node(Constant(test), "flag", match.span, (), SymbolTest(match.operator, symbol))

    if _is_blank(scope, operand):
        return showing(BLANK, None)
    choices = scope.declared.symbol_choices
    meant = [ranked.type for ranked in scope.meanings(operand) if ranked.type in choices]
    symbol = scope.read(operand, next(iter(meant or choices), None))
    if not isinstance(symbol.type, Options) or symbol.type not in choices:
        if symbol.type is not UNKNOWN:
            cause = Message("`{text}` is {type}, but these dice show symbols.")
            scope.faults.mistyped(symbol, cause, Message("Name a symbol that is on their faces, or `blank`."))
        return unknown(match.span)
    if symbol.is_constant:
        return showing(fold(symbol.type.at(symbol.value).name), symbol)
    branches = [showing(fold(option.name), None) for option in reversed(symbol.type.options)]
    return Node("pick", "flag", match.span, (symbol, *branches), SymbolTest(match.operator, symbol))
