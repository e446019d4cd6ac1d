"""Takes a text, and gives its outline: the rules, and for one of them the page's controls and menus."""

from rulesdsl.errors import RulesError
from rulesdsl.limits import LIST_SIZE
from rulesdsl.messages import say
from rulesdsl.model import Characters, Options, Plain, Value
from rulesdsl.model.naming import Names, about, shown_name
from rulesdsl.service.inputs import settable, usual_inputs
from rulesdsl.service.opening import opening_inputs
from rulesdsl.service.protocol import Body, EditorBuffer, Json, game_of
from rulesdsl.service.subjects import subjects

_MOST_SUBJECTS = 300
_ORDER = ("input", "field", "setting", "reply")


def outline(buffer: EditorBuffer, body: Body) -> Json:
    """If the rule that is wanted is gone, one that is not among the `former` names is taken for it, or else the first.

    `digest` changes with the text of any of the files, so that the page knows when its answers still hold.
    """
    lineage = {"ancestors": buffer.ancestors(), "digest": buffer.digest()}
    try:
        game = game_of(buffer.family)
    except RulesError as error:
        return lineage | {"errors": [buffer.finding(each) for each in error.diagnostics]}
    rules, wanted, former = game.ruleset.rules, body.maybe("rule", str), body.maybe("former", list)
    if not rules:
        return lineage | {"rules": [], "rule": None, "description": "", "controls": [], "subjects": [], "opening": {}}
    if wanted not in rules:
        wanted = next((name for name in rules if former and wanted in former and name not in former), None)
    rule = game.rule(wanted)
    usual = usual_inputs(game, rule)
    values = sorted(settable(game, rule).values(), key=lambda value: _ORDER.index(value.kind))
    return lineage | {
        "rules": list(rules),
        "rule": rule.name,
        "labels": [shown_name(each) for each in rules.values()],
        "description": about(rule),
        "controls": [control(value, usual.get(value.name), Names(game.ruleset, rule)) for value in values],
        "subjects": list(subjects(game, rule).items())[:_MOST_SUBJECTS],
        "opening": opening_inputs(game, rule),
    }


def control(value: Value, default: Plain | None, names: Names) -> Json:
    group, label = {"setting": say("Settings"), "reply": say("Decisions")}.get(value.kind, ""), shown_name(value)
    if value.kind == "field":
        group, label = names.of(value.name.partition(".")[0]), shown_name(value, " · ").partition(" · ")[2]
    described: Json = {
        "name": value.name,
        "label": label,
        "title": names.of(value.name),
        "group": group,
        "description": about(value),
        "default": default,
    }
    if isinstance(value.type, Characters):
        label = say("{name} (how many)", name=label)
        return described | {"kind": "number", "low": 0, "high": LIST_SIZE, "label": label}
    if isinstance(value.type, Options):
        options = value.type.options
        return described | {
            "kind": "options",
            "options": [it.name for it in options],
            "labels": [*map(shown_name, options)],
        }
    if value.bounds:
        return described | {"kind": "number", "low": value.bounds[0], "high": value.bounds[1]}
    return described | {"kind": "flag"}
