"""Takes a sheet, and gives a rule that works it out from its fields, so that `roll`, lint and diff can try it alone."""

from attrs import evolve

from rulesdsl.model.analysis import rewrite_value, setting_read
from rulesdsl.model.builders import slot
from rulesdsl.model.naming import in_full
from rulesdsl.model.nodes import Node, Slot
from rulesdsl.model.rules import Note, Rule, Ruleset, Sheet, Value

SHEET_RULE = "sheet."
"""Starts the name of such a rule. No declared name has a dot."""


def is_status(value: Value) -> bool:
    return value.type == "flag" and bool(value.description)


def sheet_rule(ruleset: Ruleset, sheet: Sheet) -> Rule:
    """It reports each `let`, and says each status that holds as a note."""
    first = len(ruleset.settings)

    def swap(node: Node) -> Node | None:
        if setting := setting_read(node):
            return slot(setting, node.span)
        return None if node.slot is None else node._replace(op=Slot(first + node.slot))

    copies = [rewrite_value(each, swap, first + each.slot, each.name) for each in sheet.values]
    values = [evolve(each, kind="let") if each.kind == "derived" else each for each in copies]
    lets = [each for each in values if each.kind == "let"]
    reports = tuple(each.slot for each in lets if not is_status(each))
    notes = tuple(Note(it.name, (in_full(it.description),), slot(it), "", it.span) for it in lets if is_status(it))
    name, everything = SHEET_RULE + sheet.name, (*ruleset.settings, *values)
    return Rule(name, everything, None, reports, (), notes, (), (), None, sheet.description, sheet.span)
