"""Turns an expression of the syntax tree into a typed node."""

from collections.abc import Iterable, Sequence
from typing import Literal, assert_never

from rulesdsl.check.expressions.dice import read_dice
from rulesdsl.check.expressions.functions import read_function
from rulesdsl.check.expressions.members import read_member
from rulesdsl.check.expressions.pools import are_alike
from rulesdsl.check.expressions.texts import read_template
from rulesdsl.check.faults import UNKNOWN, any_unknown, described, unknown, written
from rulesdsl.check.scope import Scope, conversion, option_for
from rulesdsl.errors import Span
from rulesdsl.language.comparisons import Comparator
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import EXAMPLE_CALLS
from rulesdsl.messages import NOTHING, BuiltinWord, Message, code
from rulesdsl.model import DICE, Characters, Node, Options, Type
from rulesdsl.model.builders import constant, negated
from rulesdsl.model.nodes import Add, Compare, Constant, Multiply, Signed
from rulesdsl.model.types import has_dice, is_character, is_list
from rulesdsl.syntax.tree import Call, Chain, Dice, Expr, Member, Name, Operation, Template, Written

_INSTEAD = {
    "floor": Message("`/` already rounds down: write `a / b`."),
    "round": Message("`a / b` rounds down and `ceil(a / b)` rounds up."),
    "mod": Message("Write `remainder(a, b)`."),
    "after": Message("`after(who.field)` only works in an `expect`, in `--of` and in `--given`."),
    "row": Message("`row(table)` only works in an `expect`, in `--of` and in `--given`."),
    "chance": Message("`chance(…)` only works right after `expect`, followed by a comparison such as `>= 50%`."),
}


class ExpressionScope(Scope):
    """A scope that reads expressions."""

    def read(self, expr: Expr, expected: Type | None = None) -> Node:
        if isinstance(expr, Name):
            return self.named(expr, expected)
        if isinstance(expr, Written):
            type: Type = "flag" if isinstance(expr.value, bool) else "text" if isinstance(expr.value, str) else "number"
            return constant(expr.value, expr.span, type)
        if isinstance(expr, Template):
            return read_template(self, expr)
        if isinstance(expr, Operation):
            return _operation(self, expr, expected)
        if isinstance(expr, Chain):
            return _chain(self, expr)
        if isinstance(expr, Dice):
            return read_dice(self, expr)
        if isinstance(expr, Member):
            return read_member(self, expr)
        function = self.declared.function(expr)
        return read_function(self, function, expr, expected) if function else self.other_call(expr)

    def other_call(self, call: Call) -> Node:
        """A call of what is not a built-in function."""
        return self.refuse_call(call, ())

    def refuse_call(self, call: Call, known: Iterable[str]) -> Node:
        name = call.name
        if name.key in self.declared.rules:
            self.may_roll(call)
            return unknown(call.span)
        # Without the function, nothing says what a test such as `dice = hit` should be.
        self.skim(*(value for _, value in call.arguments if not isinstance(value, Operation | Name)))
        cause, fix = Message("There is no function or rule named `{name}`."), _INSTEAD.get(name.key, NOTHING)
        if name.key in EXAMPLE_CALLS:
            return self.faults.mismatch(name.span, Message("`{name}` can't be used here."), fix, name=name.text)
        functions = map(name.span.source.language.word, FUNCTIONS)
        some = Message("The functions and rules are: {names}.")
        return self.faults.unknown(name, cause, () if fix else (*functions, *known), fix, some)


def _chain(scope: Scope, chain: Chain) -> Node:
    nodes = [scope.read(operand) for operand in chain.operands]
    if set(chain.operators) == {"+"} and all(node.type in DICE or node.type is UNKNOWN for node in nodes):
        if any_unknown(nodes):
            return unknown(chain.span)
        if odd := next((node for node in nodes if node.type != nodes[0].type), None):
            return mixed_dice(scope, odd)
        if not are_alike(scope, nodes):
            return unknown(chain.span)
        return Node("join", nodes[0].type, chain.span, tuple(nodes))
    operators = (chain.operators[0], *chain.operators)
    terms = tuple([scope.term(node, operator) for node, operator in zip(nodes, operators, strict=True)])
    if chain.operators[0] in "*/":
        product = Multiply(tuple(["*" if each == "*" else "/" for each in chain.operators]))
        return Node(product, "number", chain.span, terms)
    if any(term.type is UNKNOWN and node.type is not UNKNOWN for term, node in zip(terms, nodes, strict=True)):
        # `outcome + 1` was not meant to be a number, so what reads it is not told that it is one.
        return unknown(chain.span)
    return Node(Add((1, *(1 if sign == "+" else -1 for sign in chain.operators))), "number", chain.span, terms)


def mixed_dice(scope: Scope, odd: Node) -> Node:
    cause = Message("`{text}` shows numbers, and can't be in one pool with dice that show symbols.")
    if odd.type == "symbol dice":
        cause = Message("`{text}` shows symbols, and can't be in one pool with dice that show numbers.")
    return scope.faults.mistyped(odd, cause, Message("Keep them in two pools."))


def _operation(scope: Scope, expr: Operation, expected: Type | None) -> Node:
    operator, operands, span = expr.operator, expr.operands, expr.span
    match operator:
        case "and" | "or" | "not":
            return Node(
                operator, "flag", span, tuple([scope.typed(each, "flag", BuiltinWord(operator)) for each in operands])
            )
        case "neg" | "pos":
            sign = -1 if operator == "neg" else 1
            node = scope.term(scope.read(operands[0]), "-" if sign < 0 else "+")
            if node.is_constant:
                return Node(Constant(sign * node.value), "number", span, (), Signed(sign, node))
            if sign > 0 and node.type == "number":
                return node._replace(written=Signed(sign, node))
            return Node(Add((sign,)), "number", span, (node,), Signed(sign, node))
        case "if":
            test = scope.typed(operands[0], "flag", BuiltinWord("if"))
            type, branches = alike(scope, scope.together(operands[1:], expected), Message("the `then` branch"))
            return Node("if", type, span, (test, *branches))
        case "in" | "not in":
            node = _member(scope, operands, span) if len(operands) == 2 else _comparison(scope, "in", operands, span)
            return node if operator == "in" else negated(node)
        case "=" | "!=" | "<" | "<=" | ">" | ">=":
            return _comparison(scope, operator, operands, span)
        case _:
            assert_never(operator)


def alike(scope: Scope, nodes: list[Node], top: Message) -> tuple[Type, list[Node]]:
    """The one type of several branches or answers. Dice beside numbers are their sum."""
    if any(node.type == "number" for node in nodes):
        nodes = [scope.summed(node) if node.type == "dice" else node for node in nodes]
    first = nodes[0]
    if first.type is UNKNOWN:
        return UNKNOWN, nodes
    if odd := next((node for node in nodes if node.type != first.type and node.type is not UNKNOWN), None):
        cause = Message("`{text}` is {type}, but {top} gives {wanted}.", top=top, wanted=described(first.type))
        fix = option_for(odd, first.type) or option_for(first, odd.type)
        scope.faults.mistyped(odd, cause, fix or Message("All of them must give the same kind of value."))
        return UNKNOWN, nodes
    is_faulty = first.type in DICE and (any_unknown(nodes) or not are_alike(scope, nodes))
    return (UNKNOWN if is_faulty else first.type), nodes


def _comparison(scope: Scope, operator: Comparator | Literal["in"], operands: Sequence[Expr], span: Span) -> Node:
    nodes = [scope.summed(node) for node in scope.compared(operands)]
    checked = Node("within" if operator == "in" else Compare(operator), "flag", span, tuple(nodes))
    if any_unknown(nodes):
        return checked
    first = nodes[0]
    if odd := next((node for node in nodes if node.type != first.type), None):
        cause = Message("`{left}` is {one} and `{text}` is {other}: they can't be compared.")
        cause = cause.given(one=described(first.type), other=described(odd.type))
        fix = conversion(odd, first.type)
        if first.type == "flag":
            fix = Message("A flag is a condition by itself: write `{left}` or `not {left}`.")
        elif has_dice(first.type) and odd.type == "number":
            fix += Message("To roll its dice, write `d({text})`.", text=written(first.span))
        elif is_character(first.type) and is_list(odd.type):
            fix = Message("Write `{left} in {text}`.")
        scope.faults.mismatch(span, cause, fix, left=written(first.span), text=written(odd.span))
    elif is_list(first.type):
        fix = Message("Compare their sizes, with `count(…)`.")
        scope.faults.mismatch(span, Message("Lists of characters can't be compared."), fix)
    elif operator not in ("=", "!="):
        if isinstance(first.type, Options) and not first.type.ordered:
            scope.without_order(first.type, operator, span)
        elif first.type == "text" or is_character(first.type):
            cause = Message("`{text}` is {type}, which has no order for `{operator}`.", operator=operator)
            fix = Message("Use `is` or `is not`.")
            scope.faults.mismatch(span, cause, fix, text=written(first.span), type=described(first.type))
    return checked


def _member(scope: Scope, operands: Sequence[Expr], span: Span) -> Node:
    who, group = map(scope.read, operands)
    if isinstance(group.type, Characters) and group.type.listed:
        who = scope.conform(who, Characters(group.type.sheet), code("in {list}", list=written(group.span)))
    elif group.type is not UNKNOWN:
        cause = Message("`{text}` is {type}, but `in` needs a range or a list of characters.")
        fix = Message("Write a range as in `in 2..5`, or compare with `is`.")
        if group.type in DICE:
            fix = Message("To look for a face, write `count({text} = {face}) > 0`.", face=written(who.span))
        scope.faults.mistyped(group, cause, fix)
    return Node("member", "flag", span, (who, group))
