"""Checks a text with braces. Those that don't compile stay as typed, with a warning."""

from rulesdsl.check.faults import any_unknown, written
from rulesdsl.check.scope import Scope
from rulesdsl.errors import Diagnostic
from rulesdsl.messages import NOTHING, Message
from rulesdsl.model import Node
from rulesdsl.model.analysis import walk
from rulesdsl.model.builders import constant
from rulesdsl.model.nodes import Concat
from rulesdsl.syntax.tree import Braces, Template

_MOST_WARNINGS = 500
"""A file of junk may hold hundreds of thousands of braces."""


def read_template(scope: Scope, template: Template) -> Node:
    span = template.span
    parts = [constant(it, span, "text") if isinstance(it, str) else _braces(scope, it) for it in template.pieces]
    if all(part.is_constant and part.type == "text" for part in parts):
        return constant("".join(part.value for part in parts), span, "text")
    return Node(Concat(tuple([part.type for part in parts])), "text", span, tuple(parts))


def _braces(scope: Scope, braces: Braces) -> Node:
    span = braces.span
    why, fix = Message("They hold no value."), Message("To show a value, write it as in `{{2d6}}` or `{{result}}`.")
    is_plain = True
    if span in scope.circular:
        why, fix = Message("They read a value that depends on this one."), NOTHING
    elif braces.value:
        with scope.faults.apart() as errors:
            node = scope.read(braces.value)
        if not errors and not any_unknown(walk(node)):
            return scope.summed(node) if node.type == "dice" else node
        if is_plain := bool(errors):
            why, fix = errors[0].cause, errors[0].fix
    if is_plain:
        scope.faults.plain_braces.add(span)
    typed = span.source.lines[span.line - 1][span.column - 1 : span.end_column - 1]
    doubled = typed.replace("{", "{{").replace("}", "}}")
    cause = Message("The braces of `{text}` stay as they are typed.", text=written(span)) + why
    fix += Message("For the braces themselves, write `{text}`.", text=doubled[:80])
    if len(scope.faults.warnings) < _MOST_WARNINGS:
        warning = Diagnostic("misreading", cause, span, fix, "warning", replacement=doubled)
        scope.faults.warnings.setdefault(span, warning)
    return constant(typed.replace("\\|", "|"), span, "text")
