"""Checks what is given from outside (settings, inputs, fields and replies): its type, its range and its default."""

from typing import Any

from rulesdsl.check.expressions.members import qualifier
from rulesdsl.check.faults import UNKNOWN, described, name_of, written
from rulesdsl.check.scope import Scope, as_due
from rulesdsl.errors import Diagnostic
from rulesdsl.messages import Message
from rulesdsl.model import Characters, Kind, Options, Type, Value
from rulesdsl.model.types import is_list
from rulesdsl.syntax.tree import Expr, Member, Name, Operation, Statement, Written

_RANGE_WORDS = frozenset({"number", "int", "integer", "nombre", "entier"})


def declared_type(scope: Scope, statement: Statement) -> tuple[Type, tuple[int, int] | None]:
    """The type of a setting, an input, a field or an ask, with its bounds if it is a number."""
    faults, type, name = scope.faults, statement.type, statement.text
    if statement.broken or type is None:
        return UNKNOWN, None
    if type.bounds:
        low, high = type.bounds
        if low > high:
            cause, mended = Message("The range of `{name}` is backwards.", name=name), f"{high}..{low}"
            fix = Message("Put the low end first: `{range}`.", range=mended)
            faults.add(Diagnostic("out-of-range", cause, type.span, fix, replacement=mended))
        return "number", (min(low, high), max(low, high))
    found = _named_type(scope, type.name) if type.name else "flag"
    if isinstance(found, Characters) and statement.keyword != "input":
        cause = Message("Only an input can be a character, and `{name}` is declared with `{keyword}`.", name=name)
        fix = Message("Use a range, `flag`, a ladder or a choice.")
        return faults.mismatch(type.span, cause, fix, keyword=statement.keyword).type, None
    if isinstance(found, Characters):
        return Characters(found.sheet, type.listed), None
    if type.listed and found is not UNKNOWN:
        fix = Message("Name a sheet after `list of`, or use one input for each value.")
        return faults.mismatch(type.span, Message("A list can only hold characters."), fix).type, None
    return found, None


def _named_type(scope: Scope, name: Name) -> Type:
    types, sheets = scope.declared.types, scope.declared.sheets
    if name.key in types:
        return types[name.key] if types[name.key].options else UNKNOWN
    if name.key in sheets:
        return Characters(sheets[name.key].name)
    known = [
        name.span.source.language.word("flag"),
        *(type.name for type in types.values()),
        *(sheet.name for sheet in sheets.values()),
    ]
    cause = Message("There is no ladder, choice or sheet named `{name}`.")
    fix = Message("A type is a range such as `0..10`, `flag`, or the name of a ladder, a choice or a sheet.")
    return scope.faults.unknown(name, cause, () if name.key in _RANGE_WORDS else known, fix).type


def given_value(scope: Scope, statement: Statement, kind: Kind, slot: int) -> Value:
    """A setting, an input or a field."""
    name = statement.text
    type, bounds = declared_type(scope, statement)
    default: Any = False if type == "flag" else () if is_list(type) else None
    if statement.value and isinstance(type, Characters):
        cause = Message("`{name}` is {type}, which takes no default.", name=name, type=described(type))
        fix = Message("Take the default away: its fields have their own.")
        fix = Message("Take the default away: it starts empty.") if type.listed else fix
        scope.faults.mismatch(statement.value.span, cause, fix)
    elif statement.value and type is not UNKNOWN:
        default = fixed(scope, statement.value, type, name, bounds)
    elif default is None and kind != "input" and type is not UNKNOWN:
        first = type.options[0].name if isinstance(type, Options) else bounds and min(max(0, bounds[0]), bounds[1])
        cause = Message("The {keyword} `{name}` needs a default.", keyword=kind, name=name)
        fix = Message("Give it one after its type, as in `= {value}`.", value=str(first))
        scope.faults.report("syntax", statement.span, cause, fix)
    return Value(slot, kind, name, type, statement.span, statement.description or "", bounds, default)


def fixed(scope: Scope, expr: Expr, type: Type, name: str, bounds: tuple[int, int] | None) -> Any:
    """A written number, flag or option for `name`, as a slot holds it; None after an error."""
    expr = as_due(expr, type)
    if isinstance(expr, Name) and isinstance(type, Options) and (ranked := scope.declared.option(type, expr.key)):
        return ranked.rank
    if not _is_fixed(scope, expr):
        cause = Message("`{text}` has to be worked out, but `{name}` needs a plain value here.")
        fix = Message("Write a number, `true`, `false` or an option. Only a `let` works things out.")
        scope.faults.mismatch(expr.span, cause, fix, text=written(expr.span), name=name)
        return None
    node = scope.bounded(expr, type, name, bounds)
    return node.value if node.is_constant else None


def _is_fixed(scope: Scope, expr: Expr) -> bool:
    if isinstance(expr, Operation):
        return expr.operator in ("neg", "pos") and isinstance(expr.operands[0], Written)
    if isinstance(expr, Member):
        return expr.owner is not None and (expr.owner.key not in scope.spellings or bool(qualifier(scope, expr)))
    return isinstance(expr, Written) or (isinstance(expr, Name) and not scope.means_value(expr))


def check_option_clash(scope: Scope, statement: Statement) -> bool:
    """Report a value that is spelled exactly as an option is, and say whether it is."""
    name = name_of(statement)
    clash = next((each for each in scope.declared.options.get(name.key, ()) if each.option.name == name.text), None)
    if clash and not statement.broken:
        cause = Message("`{name}` is both a value and an option of `{of}`.", name=name.text, of=clash.type.name)
        fix = Message("Rename one of them. A capital letter is enough to tell an option from a value.")
        scope.faults.duplicate(clash.option.span, name.span, cause, fix)
    return clash is not None
