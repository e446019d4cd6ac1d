"""Takes a party, and gives all that the table draws: cards, the rules that can be played, the turns and the log."""

from collections.abc import Iterator
from itertools import islice

from rulesdsl.engine.inputs import Character
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sheets import SheetState, sheet_state
from rulesdsl.engine.values import plain
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.messages import say
from rulesdsl.model import Options, Plain, Rule, Sheet, Value
from rulesdsl.model.analysis import dice_names, slots_read, uses
from rulesdsl.model.naming import about, shown_name
from rulesdsl.model.sheets import is_status
from rulesdsl.party.log import LogLine, log_of
from rulesdsl.party.state import PartyState, read_state
from rulesdsl.render.text import value_text
from rulesdsl.service.inputs import changed_fields, usual_inputs
from rulesdsl.service.protocol import Body, Json, buffer_of
from rulesdsl.service.rolls import rung
from rulesdsl.service.table.casting import absent, barred, roles
from rulesdsl.service.table.parties import rules_in, version_of
from rulesdsl.service.workspace import Workspace

_RECENT = 30
"""Entries of the log, unless all are asked for."""
_MOST_WARNINGS = 10
_NO_SHEET: Json = {"name": "", "label": "", "fields": []}


def party(workspace: Workspace, body: Body) -> Json:
    """One that has no file yet is empty. A `problem` is `in_rules`, or else in the party file."""
    file, buffer = workspace.party_file(body.need("party", str)), buffer_of(workspace, body)
    data = b"" if file.is_blank() else file.read()
    rules = None
    try:
        rules = rules_in(buffer)
        return party_data(read_state(file, rules, data), body)
    except RulesError as error:
        return {"version": version_of(data), "problem": _said(error.diagnostics[0]), "in_rules": rules is None}


def party_data(state: PartyState, body: Body) -> Json:
    game, turns = state.rules.game, state.turns
    ruleset, most = game.ruleset, None if body.flag("whole_log") else _RECENT
    log = list(islice(log_of(state.store), most and most + 1)) if state.data else []
    played = {field for rule in ruleset.rules.values() for _, field in changed_fields(game, rule)}
    return {
        "version": version_of(state.data),
        "game": shown_name(ruleset),
        "sheets": [_sheet(each, played) for each in ruleset.sheets.values()] or [_NO_SHEET],
        "rules": [_rule(game, each) for each in ruleset.rules.values()],
        "characters": [_card(game, each, played) for each in state.seated.values()],
        "turns": {
            "order": turns.order,
            "now": turns.now,
            "round": turns.round,
            "absent": absent(game, turns, state.seated),
        },
        "log": [{"round": it.round, "lines": [_line(game, each) for each in it.lines]} for it in log[:most]],
        "earlier": len(log) > len(log[:most]),
        "warnings": list(map(_said, state.warnings[:_MOST_WARNINGS])),
    }


def _said(problem: Diagnostic) -> Json:
    span = problem.span
    where = say("{file}, line {line}", file=span.source.path, line=span.line) if span else ""
    return {"message": str(problem.cause), "hint": str(problem.fix), "where": where}


def named_control(value: Value, default: Plain | None) -> Json:
    """As players see it. An option or a flag has `choices`, each a value with its label and its description."""
    named: Json = {"name": value.name, "label": shown_name(value, " "), "description": about(value), "default": default}
    if isinstance(value.type, Options):
        choices = [(it.name, shown_name(it), about(it)) for it in value.type.options]
        return named | {"kind": "options", "choices": choices}
    if value.bounds:
        return named | {"kind": "number", "low": value.bounds[0], "high": value.bounds[1]}
    return named | {"kind": "flag", "choices": [(True, say("yes"), ""), (False, say("no"), "")]}


def _parts(value: Value) -> Json:
    """The values of a `per` stand together, under the name that they share."""
    if not value.index:
        return {"group": "", "label": shown_name(value)}
    return {"group": shown_name(value, "\n").partition("\n")[0], "label": shown_name(value.index)}


def _sheet(sheet: Sheet, played: set[Value]) -> Json:
    """A field is `played` if some rule changes it."""
    fields = [
        named_control(it, plain(it.default, it.type)) | _parts(it) | {"played": it in played} for it in sheet.fields
    ]
    return {"name": sheet.name, "label": shown_name(sheet), "fields": fields}


def _rule(game: Game, rule: Rule) -> Json:
    """It is `superseded` if it takes no character and one that does is built on it."""
    usual = usual_inputs(game, rule)
    read = _slots_read(rule)
    given = [it for it in rule.inputs if it.kind == "input" or (it.kind == "setting" and it.slot in read)]
    heirs = (each for each in game.ruleset.rules.values() if roles(each))
    return {
        "name": rule.name,
        "label": shown_name(rule),
        "description": about(rule),
        "roles": [
            {"name": it.name, "label": shown_name(it), "description": about(it)}
            | {"sheet": type_.sheet, "listed": type_.listed}
            for it, type_ in roles(rule).items()
        ],
        "controls": [
            named_control(it, usual[it.name]) | {"setting": it.kind == "setting", "required": it.default is None}
            for it in given
            if it not in roles(rule)
        ],
        "orders": bool(rule.order),
        "scene": bool(rule.scene),
        "rolls": bool(dice_names(rule)),
        "superseded": not roles(rule) and any(rule.name in _origins(game, each) for each in heirs),
    }


def _slots_read(rule: Rule) -> set[int]:
    """By any of its lines. A setting that none reads would only take room."""
    nodes = [*rule.read_afterwards, *(each.condition for each in rule.requires)]
    return slots_read(nodes).union(*map(uses, rule.values))


def _origins(game: Game, rule: Rule) -> Iterator[str]:
    while rule.origin and rule.origin in game.ruleset.rules:
        rule = game.ruleset.rules[rule.origin]
        yield rule.name


def _card(game: Game, character: Character, played: set[Value]) -> Json:
    """What the rules have changed from its default is `marked`."""
    card: Json = character._asdict() | {"figures": [], "flags": [], "failures": [], "barred": {}}
    if not character.sheet:
        return card
    state = sheet_state(game, character)
    held = {**character.fields, **state.derived}
    marked = [it for it in state.sheet.fields if it in played and held[it.name] != plain(it.default, it.type)]
    return card | {
        "figures": _figures(game, state, marked),
        "flags": [
            {"label": shown_name(it, " "), "description": about(it), "status": is_status(it), "marked": it in marked}
            for it in state.sheet.values
            if it.kind != "working" and it.type == "flag" and held.get(it.name)
        ],
        "failures": [str(each.cause) for each in state.failures],
        "barred": {it.name: why for it in game.ruleset.rules.values() if (why := barred(game, it, character))},
    }


def _figures(game: Game, state: SheetState, marked: list[Value]) -> list[Json]:
    """A base and its wounds are left out, beside their sum. That then says what it would be `unhurt`."""
    named = [each for each in state.sheet.values if each.kind != "working" and each.type != "flag"]
    summed = {at for each in named if each.kind != "field" for at in uses(each)}
    hidden = [it for it in named if it.slot in summed and it.kind == "field" and it.per]
    fields = state.character.fields
    held, unhurt = {**fields, **state.derived}, state.derived
    if healed := {it.name: plain(it.default, it.type) for it in hidden if it in marked}:
        unhurt = sheet_state(game, state.character._replace(fields={**fields, **healed})).derived
    figures = []
    for value in (each for each in named if each not in hidden):
        text = value_text(held[value.name], value.type) if value.name in held else "?"
        whole = value_text(unhurt[value.name], value.type) if value.name in unhurt else text
        figures.append(_parts(value) | {"name": value.name, "text": text, "unhurt": whole * (whole != text)})
    return figures


def _line(game: Game, line: LogLine) -> Json:
    """A roll's outcome has its colour and its description while the rules know it."""
    told: Json = line._asdict()
    rule = game.ruleset.rules.get(str(line.roll.get("rule"))) if line.roll else None
    if rule and line.roll and rule.result is not None:
        type_, result = rule.values[rule.result].type, line.roll.get("result")
        if type_ == "flag" and isinstance(result, bool):
            told |= {"rung": {"scale": "flag", "place": int(not result), "count": 2}}
        elif isinstance(type_, Options) and (option := next((it for it in type_.options if it.name == result), None)):
            told |= {"about": about(option), "rung": rung(type_, option.name)}
    return told
