"""Checks the labelled lines under a pool or a value, and works each into a change of the value's own slot."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, assert_never

from attrs import astuple

from rulesdsl.check.expressions.dice import NEEDS_NUMBERS, ladder_on, moved, read_match
from rulesdsl.check.expressions.reader import mixed_dice
from rulesdsl.check.faults import UNKNOWN, any_unknown, described, unknown, written
from rulesdsl.check.scope import Scope, conversion, option_for
from rulesdsl.language.functions import MAX, MIN
from rulesdsl.language.moves import BEFORE_THE_ROLL, MOVES, Adjustment, Declaration, Move
from rulesdsl.messages import NOTHING, BuiltinWord, Message
from rulesdsl.messages.quoting import writing
from rulesdsl.model import DICE, Line, Node, Options, Type, Value
from rulesdsl.model.analysis import rolls, traits
from rulesdsl.model.builders import clamped, slot
from rulesdsl.model.naming import name_alone
from rulesdsl.model.nodes import Add, Draw, Gather, Multiply, RollDice, Rolls
from rulesdsl.model.types import has_dice, is_ladder
from rulesdsl.syntax.formatting.printer import change_text
from rulesdsl.syntax.tree import Chain, Change, Expr, Operation, Statement, Written
from rulesdsl.words import fold

_NEEDS_POOL = Message("`{verb}` works on dice: gather them in a `pool`, and put this line under it.")
_NOT_DICE = Message("`{text}` is {type}, but a pool holds dice.")


def changes(statement: Statement) -> list[tuple[Statement, Change]]:
    return [(line, line.change) for line in statement.body if line.change and not line.broken]


class _Changed(NamedTuple):
    """The fields of a Line that depend on its verb."""

    change: Node
    amount: Node | None = None
    per: Node | None = None


def _line(scope: Scope, line: Statement, change: Change, changed: _Changed) -> Line:
    move = MOVES[change.verb]
    if line.per and not (isinstance(move, Adjustment) and move.repeats):
        scope.skim(line.per)
        cause = Message("`per` repeats a `+`, `-`, `up` or `down` change, and can't repeat `{verb}`.", verb=change.verb)
        scope.faults.mismatch(line.per.span, cause, Message("Take `per` away, and work it into the amount instead."))
    condition = scope.condition(line)
    description = (name_alone if line.outdated else str)(line.description or "")
    with writing(line.span.source.language):
        text = change_text(line)
    return Line(line.text, change.verb, *changed, condition, text, description, line.span)


def _refuse(
    scope: Scope, line: Statement, change: Change, cause: Message = NOTHING, fix: Message = NOTHING
) -> _Changed:
    """Report a change that doesn't suit its value, and still look inside it."""
    scope.skim(change.amount, line.per)
    if change.match:
        read_match(scope, unknown(change.span), change.match)
    return _Changed(scope.faults.mismatch(change.span, cause, fix) if cause else unknown(change.span))


def value_lines(scope: Scope, statement: Statement, own: Value) -> tuple[Line, ...]:
    """The lines of anything but a pool. The scope already reads `own` as the value so far."""
    return tuple(_line(scope, line, change, _changed(scope, line, change, own)) for line, change in changes(statement))


def _changed(scope: Scope, line: Statement, change: Change, own: Value) -> _Changed:
    verb, type, span, amount = change.verb, own.type, change.span, _amount(change)
    if type is UNKNOWN:
        return _refuse(scope, line, change)
    if isinstance(type, Options) and not type.ordered and verb in ("up", "down", "at most", "at least"):
        _refuse(scope, line, change)
        return _Changed(scope.without_order(type, verb, span))
    fix = Message("Use `become` to give it another value.")
    match verb:
        case "become":
            new = scope.typed(amount, type, own.name)
            return _Changed(new, new)
        case "at most" | "at least":
            if type == "number" or is_ladder(type):
                cap = (
                    scope.number(amount, BuiltinWord(verb))
                    if type == "number"
                    else scope.typed(amount, type, BuiltinWord(verb))
                )
                return _Changed(Node(MIN if verb == "at most" else MAX, type, span, (slot(own, span), cap)), cap)
        case "add" | "up" | "down":
            if type == "number" if verb == "add" else is_ladder(type):
                return _added(scope, line, change, own)
            if type == "number":
                fix = Message("Write `{sign}1` to change a number; `{verb}` moves along a ladder.", verb=verb)
                fix = fix.given(sign="+" if verb == "up" else "-")
                fix = _option_meant(scope, own) or fix
            elif is_ladder(type):
                fix = Message("Write `up 1` or `down 1` to move along a ladder.")
        case "keep highest" | "keep lowest" | "drop highest" | "drop lowest":
            fix = _NEEDS_POOL.given(verb=verb)
        case "explode" | "compound" | "reroll" | "reroll forever":
            fix = _NEEDS_POOL.given(verb=verb)
        case _:
            assert_never(verb)
    cause = Message("`{name}` is {type}, so `{change}` can't change it.", name=own.name, type=described(type))
    return _refuse(scope, line, change, cause.given(change=written(span)), fix)


def _option_meant(scope: Scope, own: Value) -> Message:
    """For a value that starts from `d8`, where some ladder has that option."""
    meant = scope.declared.options.get(fold(own.start.span.text), ()) if own.start else ()
    return option_for(own.start, meant[0].type) if own.start and meant else NOTHING


def _amount(change: Change) -> Expr:
    return change.amount or Written(1, change.span)


def _added(scope: Scope, line: Statement, change: Change, own: Value) -> _Changed:
    """`+`, `-`, `up` and `down`."""
    verb, span = change.verb, change.span
    whole = amount = scope.number(_amount(change), Message("a line under a number") if verb == "add" else verb)
    per = scope.number(line.per, "per") if line.per else None
    if line.per and per:
        whole = Node("repeat" if rolls(amount) else Multiply(("*",)), "number", span.to(line.per.span), (amount, per))
    after = Node(Add((1, -1 if verb == "down" else 1)), own.type, span, (slot(own, span), whole))
    return _Changed(after if verb == "add" else clamped(after, *own.ends), amount, per)


def pool_start(scope: Scope, statement: Statement) -> Node:
    """A pool's dice as they land: its start, with the before-the-roll lines."""
    name = statement.text
    start = scope.read(statement.value) if statement.value else None
    if start and start.type not in DICE and start.type is not UNKNOWN:
        fix = Message("Write dice such as `2d6` or `(skill)d6`. For any other value, use `let {name} = …`.", name=name)
        if has_dice(start.type):
            fix = conversion(start, "dice")
        elif start.op == "if":
            fix = Message("Both branches must be dice. No dice at all is `0d6`.")
        elif isinstance(start.op, Add):
            fix = Message("Keep only the dice here, and add or subtract numbers in the value that reads the pool.")
        start = scope.faults.mistyped(start, _NOT_DICE, fix)
    early = [(line, change) for line, change in changes(statement) if change.verb in BEFORE_THE_ROLL]
    if start and not early:
        return start
    if start and start.type is not UNKNOWN and not _is_plain(start):
        cause = Message("`{name}` starts from dice that are already rolled, so it is too late for this line.")
        fix = Message(
            "Start it from plain dice such as `4d6`, with lines to keep or reroll; or join a second pool with `+`."
        )
        if isinstance(start.op, Draw | Rolls):
            cause = Message("`{name}` takes its number of dice or cards from its start, so this line can't change it.")
            fix = Message("Work the number out in a `let` with such lines, and use that name in `{text}`.")
            fix = fix.given(text=written(start.span))
        for line, change in early:
            _line(scope, line, change, _refuse(scope, line, change, cause.given(name=name), fix))
        return start
    lines = tuple([_line(scope, line, change, _gathered(scope, line, change)) for line, change in early])
    dice = [start] if start else []
    dice += [each for line in lines if line.verb == "add" for each in line.change.operands]
    complete = not any_unknown(dice) and not any(part.broken for part in (statement, *statement.body))
    dice = [each for each in dice if each.type is not UNKNOWN]
    type: Type = dice[0].type if dice else "dice" if complete else UNKNOWN
    if odd := next((each for each in dice if each.type != type), None):
        type = mixed_dice(scope, odd).type
    elif complete:
        _check_caps(scope, name, dice, [change for _, change in early if change.verb != "add"])
    return Node(Gather(lines), type, statement.span, (start,) if start else ())


def _gathered(scope: Scope, line: Statement, change: Change) -> _Changed:
    if change.verb in ("at most", "at least"):
        cap = scope.number(_amount(change), change.verb)
        return _Changed(cap, cap)
    assert change.verb == "add", f"`{change.verb}` is not checked before the roll."
    per = scope.number(line.per, "per") if line.per else None
    terms = list(_terms(_amount(change), 1))
    dice = tuple([_plain(scope, scope.read(term)) for _, term in terms])
    added = Node(Add(tuple([sign for sign, _ in terms])), "dice", change.span, dice)
    return _Changed(added, added, per)


def _terms(expr: Expr, sign: int) -> Iterator[tuple[int, Expr]]:
    if isinstance(expr, Operation) and expr.operator in ("pos", "neg"):
        yield from _terms(expr.operands[0], sign if expr.operator == "pos" else -sign)
    elif isinstance(expr, Chain) and expr.operators[0] in "+-":
        for operator, operand in zip(("+", *expr.operators), expr.operands, strict=True):
            yield from _terms(operand, sign if operator == "+" else -sign)
    else:
        yield sign, expr


def _is_plain(node: Node) -> bool:
    """Whether these are dice not yet rolled, without a suffix."""
    if node.op in ("join", "if", "pick"):
        return all(map(_is_plain, node.operands[node.op != "join" :]))
    return isinstance(node.op, RollDice)


def _plain(scope: Scope, node: Node) -> Node:
    if node.type is UNKNOWN or _is_plain(node):
        return node
    if node.type not in DICE:
        cause, count = _NOT_DICE, written(node.span) if node.is_constant else f"({written(node.span)})"
        fix = Message("Say which dice, as in `+{n}d6`. A bonus to the total goes under the value that reads the pool.")
        fix = fix.given(n=count)
        if has_dice(node.type):
            fix = conversion(node, "dice")
        elif rolls(node):
            fix = Message("To add dice several times, use `per`, as in `+1d6 per skill`.")
    elif isinstance(node.op, Draw):
        cause = Message("Before the roll a pool takes plain dice, and `{text}` is not.")
        fix = Message("Give the cards a pool of their own, and join the two with `+`.")
    elif isinstance(node.op, Move) and node.op.kind not in ("only", "matched"):
        cause = Message("Before the roll a pool takes plain dice, and `{text}` is not.")
        fix = Message("Add plain dice here, and keep, explode or reroll them in a line of its own.")
    else:
        cause = Message("`{text}` is already rolled, and this line adds dice before the roll.")
        fix = Message("Join them where they are read, as in `highest(first + second)`.")
    return scope.faults.mistyped(node, cause, fix)


def _check_caps(scope: Scope, name: str, dice: Sequence[Node], caps: Sequence[Change]) -> None:
    kinds = {kind for each in dice for kind in _kinds(each)} if caps else set()
    for cap in caps:
        if len(kinds) > 1:
            cause = Message("`{name}` holds several kinds of die, so `{verb}` can't tell which to add or take away.")
            fix = Message("Give each kind a pool of its own, and join them with `+`.")
            scope.faults.mismatch(cap.span, cause, fix, name=name, verb=cap.verb)
        elif not kinds and cap.verb == "at least":
            cause = Message("Nothing says which kind of die `{name}` holds, so `at least` has none to add.")
            scope.faults.mismatch(cap.span, cause, Message("Start it with dice, as in `pool {name} = 0d6`."), name=name)


def _kinds(dice: Node) -> frozenset[Hashable]:
    """A key for each kind of die. Two equal keys are the same kind in every roll."""
    if dice.op == "join":
        return frozenset(kind for part in dice.operands for kind in _kinds(part))
    if isinstance(dice.op, RollDice):
        return frozenset([dice.op.die or _identity(dice.operands[1])])
    if dice.op == "pick":
        return frozenset([_identity(dice.operands[0])])
    first, second = map(_kinds, dice.operands[1:])
    if first != second and len(first) == len(second) == 1:
        return frozenset([(_identity(dice.operands[0]), first, second)])
    return first | second


def _identity(node: Node) -> Hashable:
    op = node.op if isinstance(node.op, str | Declaration) else (str(type(node.op)), astuple(node.op, recurse=False))
    return (node.span if traits(node).rolls else op, *map(_identity, node.operands))


def pool_lines(scope: Scope, statement: Statement, own: Value) -> tuple[Line, ...]:
    """A pool's after-the-roll lines. The scope already reads `own` as the dice so far."""
    lines = []
    for line, change in changes(statement):
        if change.verb in BEFORE_THE_ROLL:
            continue
        move = MOVES[change.verb]
        if isinstance(move, Adjustment):
            cause = Message("`{name}` is a pool, so `{verb}` can't change it.", name=own.name, verb=change.verb)
            fix = Message("Put this line under the `let` or `result` that reads the pool.")
            node = _refuse(scope, line, change, cause, fix)
        elif own.type == "symbol dice" and not move.symbols and (move.tested or not ladder_on(scope, slot(own))):
            fix = Message("Dice with symbols can `explode` or `reroll` on a symbol.")
            node = _refuse(scope, line, change, NEEDS_NUMBERS.given(text=own.name, word=BuiltinWord(change.verb)), fix)
        else:
            node = _Changed(moved(scope, slot(own, change.span), move, change, change.span))
        lines.append(_line(scope, line, change, node))
    return tuple(lines)
