"""What there is to roll: the bundled rulesets, and one ruleset's rules with their inputs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rulesdsl.engine.values import plain, written
from rulesdsl.language.french import spoken_keywords
from rulesdsl.messages import Message, captioned, say
from rulesdsl.model import Characters, Options, Rule, Ruleset, Type, Value
from rulesdsl.model.naming import in_full
from rulesdsl.render.text import BLANK, PLAIN, Cell, Pen, clipped, columns
from rulesdsl.syntax.formatting.retelling import retold

_FOLDERS = {"": Message("Rulesets"), "games": Message("Games"), "house": Message("House"), "scenes": Message("Scenes")}


class BundledRuleset(NamedTuple):
    name: str
    description: str
    folder: str
    extends: list[str]
    path: str


def shelf_line(description: str) -> str:
    """What a bundled ruleset says of itself. The catalogues have these lines too."""
    return in_full(Message(description).translated())


def bundled_text(rulesets: Sequence[BundledRuleset], pen: Pen = PLAIN) -> str:
    rows: list[Sequence[Cell]] = []
    for folder, group in groupby(sorted(rulesets, key=lambda each: each.folder), lambda each: each.folder):
        rows.append([pen.cell(str(_FOLDERS.get(folder, folder)), "bold")])
        rows += [[pen.cell(f"  {each.name}", "cyan"), pen.cell(shelf_line(each.description))] for each in group]
        rows.append([])
    hint = say("`rulesdsl list NAME` shows the rules of one; `rulesdsl roll NAME` rolls it.")
    return "\n".join([*columns(rows), hint])


def ruleset_text(ruleset: Ruleset, rules: Sequence[Rule], pen: Pen = PLAIN) -> str:
    parts = [[_titled(pen, ruleset.name, "", ruleset.description)]]
    if ruleset.settings:
        parts.append([say("Settings, which every rule takes"), *_lines(pen, ruleset.settings)])
    default = next(iter(ruleset.rules.values()), None)
    for rule in rules:
        title = _titled(pen, rule.name, say("(the default)") if rule is default else "", rule.description)
        keyword = _word("scene" if rule.scene else "rule")
        parts.append([f"{keyword} {title}", *_lines(pen, [*_of_kind(rule, "input"), *_of_kind(rule, "ask")])])
    used = {value.type.sheet for rule in rules for value in rule.inputs if isinstance(value.type, Characters)}
    for sheet in ruleset.sheets.values():
        if sheet.name in used or len(rules) == len(ruleset.rules):
            title = _titled(pen, sheet.name, say("(give a field as INPUT.FIELD=…)"), sheet.description)
            parts.append([_word("sheet", title), *_lines(pen, [each for each in sheet.values if each.kind == "field"])])
    return "\n\n".join("\n".join(part) for part in parts)


def ruleset_data(ruleset: Ruleset, rules: Sequence[Rule]) -> dict[str, Any]:
    return {
        "ruleset": ruleset.name,
        "description": ruleset.description,
        "settings": list(map(_value_data, ruleset.settings)),
        "rules": [
            {
                "name": rule.name,
                "description": rule.description,
                "inputs": list(map(_value_data, _of_kind(rule, "input"))),
                "asks": list(map(_value_data, _of_kind(rule, "ask"))),
                "result": None if rule.result is None else _type_data(rule.values[rule.result].type),
                **({"scene": True} if rule.scene else {}),
            }
            for rule in rules
        ],
        "sheets": [
            {"name": sheet.name, "fields": [_value_data(each) for each in sheet.values if each.kind == "field"]}
            for sheet in ruleset.sheets.values()
        ],
    }


def _word(english: str, following: str = "") -> str:
    return spoken_keywords().word(english, following)


def _type_text(value: Value) -> str:
    if isinstance(value.type, Options):
        return clipped(", ".join(option.name for option in value.type.options), 200)
    if isinstance(value.type, Characters):
        return _word("list of", value.type.sheet) if value.type.listed else value.type.sheet
    return f"{value.bounds[0]}..{value.bounds[1]}" if value.bounds else _word(value.type)


def _of_kind(rule: Rule, kind: str) -> list[Value]:
    return [value for value in rule.values if value.kind == kind]


def _titled(pen: Pen, name: str, remark: str, description: str) -> str:
    title = pen(name, "bold") + pen(remark and f" {remark}", "dim")
    return captioned(title, pen(in_full(description))) if description else title


def _lines(pen: Pen, values: Sequence[Value]) -> Iterator[str]:
    rows = [
        [
            pen.cell(each.name, "cyan"),
            pen.cell(_type_text(each)),
            _default(pen, each),
            pen.cell(in_full(each.description)),
        ]
        for each in values
    ]
    return (f"  {line}" for line in columns(rows))


def _default(pen: Pen, value: Value) -> Cell:
    if value.kind == "ask":
        default = value.start and clipped(retold(value.start.span.text), 24)
        return pen.cell(say("asked, else {default}", default=default) if default else say("asked"), "dim")
    if isinstance(value.type, Characters):
        return BLANK
    if value.default is None:
        return pen.cell(say("required"), "yellow")
    default = _word("true") if value.default is True else written(plain(value.default, value.type))
    return pen.cell("" if value.default is False else f"= {default}", "dim")


def _type_data(type_: Type) -> dict[str, Any]:
    if isinstance(type_, Options):
        return {"type": "ladder" if type_.ordered else "choice", "options": [each.name for each in type_.options]}
    if isinstance(type_, Characters):
        return {"type": "list" if type_.listed else "character", "sheet": type_.sheet}
    return {"type": type_}


def _value_data(value: Value) -> dict[str, Any]:
    data = {"name": value.name, **_type_data(value.type)}
    if value.bounds:
        data["range"] = list(value.bounds)
    if value.kind != "ask" and not isinstance(value.type, Characters):
        data["default"] = None if value.default is None else plain(value.default, value.type)
    return data | {"description": value.description}
