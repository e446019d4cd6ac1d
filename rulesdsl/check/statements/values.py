"""Checks the values that a rule or a sheet works out, each after those it uses."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve

from rulesdsl.check.expressions.members import qualifier
from rulesdsl.check.expressions.pools import names_of_no_value
from rulesdsl.check.faults import UNKNOWN, unknown
from rulesdsl.check.ordering import in_order
from rulesdsl.check.scope import Scope, conversion
from rulesdsl.check.statements.lines import changes, pool_lines, pool_start, value_lines
from rulesdsl.check.statements.tables import read_table
from rulesdsl.errors import Span
from rulesdsl.graphs import components, reachable
from rulesdsl.language.functions import SUM
from rulesdsl.language.moves import BEFORE_THE_ROLL
from rulesdsl.messages import Message
from rulesdsl.model import Kind, Node, Value
from rulesdsl.model.naming import name_alone
from rulesdsl.model.types import is_list
from rulesdsl.syntax.tree import Braces, Call, Dice, Expr, Member, Name, Statement, Template, own_expressions, parts


def work_order(scope: Scope, statements: Mapping[str, Statement]) -> list[str]:
    return in_order(statements, _uses(scope, statements), scope.faults)


def needed_by(scope: Scope, reader: Statement, statements: Mapping[str, Statement]) -> set[str]:
    """The keys of those that it reads, however indirectly."""
    return reachable([""], {key: set(used) for key, used in _uses(scope, {**statements, "": reader}).items()}) - {""}


def _uses(scope: Scope, statements: Mapping[str, Statement]) -> dict[str, list[str]]:
    """Braces that would close a cycle are left in `scope.circular`, and count for nothing."""
    uses: dict[str, list[str]] = {}
    in_braces: list[tuple[str, Span, list[str]]] = []
    for key, statement in statements.items():
        early, late = own_expressions(statement), []
        for line, change in changes(statement):
            if statement.keyword == "pool" and change.verb in BEFORE_THE_ROLL:
                early += own_expressions(line)
            else:
                late += own_expressions(line)
        index, uses[key] = statement.per.key if isinstance(statement.per, Name) else "", []
        for exprs, so_far in ((early, ""), (late, key)) if late else ((early, ""),):
            outside = list(parts(exprs, braces=False))
            for span, found in ((None, outside), *[(it.span, parts([it.value], False)) for it in _braces(outside)]):
                read = _keys_read(scope, found, index)
                keys = [used for used in read if used in statements and used != so_far and used not in scope.clashes]
                if span:
                    in_braces.append((key, span, keys))
                else:
                    uses[key] += keys
    if any(keys for _, _, keys in in_braces):
        everything = {key: keys.copy() for key, keys in uses.items()}
        for key, _, keys in in_braces:
            everything[key] += keys
        group_of = {key: place for place, group in enumerate(components(everything)) for key in group}
        for key, span, keys in in_braces:
            if any(group_of[used] == group_of[key] for used in keys):
                scope.circular.add(span)
            else:
                uses[key] += keys
    return uses


def _braces(exprs: Iterable[Expr]) -> Iterator[Braces]:
    """Those of the texts among these, however deep."""
    templates = (it for it in parts([each for each in exprs if isinstance(each, Template)]) if isinstance(it, Template))
    return (piece for template in templates for piece in template.pieces if isinstance(piece, Braces))


def _keys_read(scope: Scope, exprs: Iterable[Expr], index: str) -> Iterator[str]:
    no_values: set[int] = set()
    for expr in exprs:
        if isinstance(expr, Name):
            if scope.means_value(expr) and expr.key != index and id(expr) not in no_values:
                yield expr.key
        elif isinstance(expr, Member):
            if not qualifier(scope, expr):
                yield (expr.owner or expr.name).key
        elif isinstance(expr, Dice) and isinstance(expr.sides, Name) and expr.sides.key in scope.declared.dice:
            no_values.add(id(expr.sides))
        elif isinstance(expr, Call) and (function := scope.declared.function(expr)):
            no_values.update(map(id, names_of_no_value(function, expr)))
            if function.name == "pairs":  # In `pairs(a = b)`, the first pool was taken for the name of an argument.
                yield from (label.key for label, _ in expr.arguments if label and scope.means_value(label))


def worked_value(scope: Scope, statement: Statement, kind: Kind, name: str) -> Value:
    """A pool, let, table or result, in the scope's next slot."""
    start, *columns = _start(scope, statement)
    if statement.keyword == "result" or (statement.body and statement.keyword != "pool"):
        start = scope.summed(start)
    if statement.keyword == "result" and is_list(start.type):
        cause = Message("A result can't be a list of characters.")
        start = scope.faults.mistyped(start, cause, conversion(start, "number"))
    value = Value(len(scope.slots), kind, name, start.type, statement.span, statement.description or "", start=start)
    scope.values[statement.key] = value
    if statement.body:
        lines = (pool_lines if statement.keyword == "pool" else value_lines)(scope, statement, value)
        # What a line with a syntax error was meant to do is unknown, and with it whether these are still dice.
        doubtful = start.op is SUM and kind == "let" and all(line.broken for line in statement.body)
        scope.values[statement.key] = value = evolve(value, type=UNKNOWN if doubtful else start.type, lines=lines)
    if columns:
        value = evolve(value, parts=tuple(range(value.slot + 1, value.slot + 1 + len(columns))))
    scope.slots.append(value)
    names = [(name, statement.span), *((f"{name}.{it.name.text}", it.name.span) for it in statement.columns[1:])]
    for place, (own, span), answer in zip(value.parts, names, columns, strict=False):
        scope.slots.append(Value(place, "column", own, answer.type, span, name_alone(value.description), start=answer))
        scope.values[statement.key] = scope.slots[value.parts[0]]
    return value


def _start(scope: Scope, statement: Statement) -> list[Node]:
    """Then that of each column, if it has some."""
    if statement.keyword == "pool":
        start = pool_start(scope, statement)
        return [unknown(statement.span) if statement.broken else start]
    if statement.broken:
        return [unknown(statement.span)]
    return [scope.read(statement.value)] if statement.value else read_table(scope, statement)
