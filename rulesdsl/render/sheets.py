"""Sheets, changes to them and turn orders, as text for a person or as data for JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulesdsl.engine.sheets import Order, SheetChange, SheetState, Turn
from rulesdsl.messages import Message, Plural, captioned, say
from rulesdsl.model import Value
from rulesdsl.model.naming import about, label, shown_name
from rulesdsl.model.sheets import is_status
from rulesdsl.render.rolls.account import roll_data
from rulesdsl.render.rolls.text import seed_text
from rulesdsl.render.text import BLANK, PLAIN, Cell, Pen, answer_text, clipped, columns, heading, joined, value_text
from rulesdsl.syntax.formatting.retelling import retold

_WIDTH = 100
_MOST_FACES = 24


def party_text(path: str, game: str, states: Sequence[SheetState], names: Sequence[str], pen: Pen = PLAIN) -> str:
    """A table for each sheet, with a column for each character, and then who has which status.

    `names` are those at the table of a game without sheets."""
    count = Plural("{count:,} character", "{count:,} characters", len(states) + len(names))
    title = say("{path}: {count}, playing {game}", path=pen(path, "bold"), count=count, game=pen(game))
    by_sheet: dict[str, list[SheetState]] = {}
    for each in states:
        by_sheet.setdefault(each.sheet.name, []).append(each)
    parts = [title, *(table for group in by_sheet.values() for table in _tables(group, pen))]
    if names:
        parts.append("\n".join(pen(name, "bold") for name in names))
    statuses = [
        (pen.cell(each.character.name, "bold"), pen.cell(shown_name(it), "yellow"), pen.cell(about(it)))
        for each in states
        for it in each.sheet.values
        if it.name in each.statuses
    ]
    if statuses:
        parts.append("\n  ".join([say("Statuses:"), *columns(statuses)]))
    return "\n\n".join(parts)


def turns_text(order: Sequence[str], now: str, round_: int, pen: Pen = PLAIN) -> str:
    """The order that the table keeps."""
    rows = [
        [pen.cell(f"{place}."), pen.cell(name, "bold"), pen.cell(say("their turn") * (name == now), "yellow")]
        for place, name in enumerate(order, 1)
    ]
    return "\n  ".join([say("Turn order, round {number}:", number=round_), *columns(rows, {0})])


def _tables(group: Sequence[SheetState], pen: Pen) -> Iterator[str]:
    """Fields have names that `set` takes. Characters who don't fit across go to another table."""
    sheet = group[0].sheet
    values = [each for each in sheet.values if each.kind != "working" and not is_status(each)]
    labels = [
        pen.cell(label(sheet), "dim"),
        *(pen.cell("= " * (each.kind != "field") + label(each)) for each in values),
    ]
    margin = max(each.width for each in labels)
    tables: list[list[list[Cell]]] = []
    room = 0
    for each in group:
        column = [pen.cell(each.character.name, "bold"), *(_cell(each, value, pen) for value in values)]
        needed = 2 + max(cell.width for cell in column)
        if needed > room:
            tables.append([labels])
            room = _WIDTH - margin
        tables[-1].append(column)
        room -= needed
    for table in tables:
        yield "\n".join(columns(list(zip(*table, strict=True)), range(1, len(table)), _WIDTH))


def _cell(state: SheetState, value: Value, pen: Pen) -> Cell:
    held = (state.character.fields if value.kind == "field" else state.derived).get(value.name)
    if held is None:
        return pen.cell("?", "red")
    return pen.cell(answer_text(held, value.type), "" if held else "dim")


def party_data(path: str, ruleset: str, states: Sequence[SheetState]) -> dict[str, Any]:
    characters = [{**each.character._asdict(), "derived": each.derived, "statuses": each.statuses} for each in states]
    return {"file": path, "ruleset": ruleset, "characters": characters}


def changes_text(changes: Sequence[SheetChange], pen: Pen = PLAIN) -> str:
    lines = []
    for change in changes:
        rows: list[Sequence[Cell]] = []
        values = {each.name: each for each in change.sheet.values}
        for name, *both in (*change.fields, *change.derived):
            value = values[str(name)]
            old, new = (value_text(each, value.type) for each in both)
            mark = "= " * (value.kind != "field")
            rows.append((pen.cell(mark + label(value)), joined([pen.cell(f"{old} →"), pen.cell(new, "bold")])))
        lines += [pen(captioned(change.character), "bold"), *(f"  {line}" for line in columns(rows))]
        for status in (values[name] for name, _ in change.gained):
            now = Message("now {status}: {text}") if about(status) else Message("now {status}")
            lines.append(f"  {now.given(status=pen(shown_name(status), 'yellow'), text=pen(about(status)))}")
        for name, _ in change.lost:
            lines.append("  " + say("no longer {status}", status=pen(shown_name(values[name]), "green")))
        for each in change.failures:
            lines.append("  " + pen(say("Part of the sheet can't be worked out: {cause}", cause=each.cause), "red"))
    return "\n".join(lines)


def changes_data(changes: Sequence[SheetChange]) -> list[dict[str, Any]]:
    return [
        {
            "character": change.character,
            "fields": {name: {"before": old, "after": new} for name, old, new in change.fields},
            "derived": {name: {"before": old, "after": new} for name, old, new in change.derived},
            "gained": dict(change.gained),
            "lost": dict(change.lost),
        }
        for change in changes
    ]


def order_text(ruleset: str, order: Order, pen: Pen = PLAIN) -> str:
    rule = order.rule
    keys = [pen.cell(clipped(order.names.of(node.span.text, retold), 30), "dim") for node in rule.order]
    shows_result = rule.result is not None and not any(n.slot == rule.result for n in rule.order)
    rows = [[BLANK, BLANK, *keys, *[pen.cell(say("result"), "dim")] * shows_result, pen.cell(say("dice"), "dim")]]
    for place, turn in enumerate(order.turns, 1):
        shown = [value_text(order.names.told(each)) for each in (*turn.keys, *[turn.trace.result] * shows_result)]
        rows.append([pen.cell(f"{place}."), pen.cell(turn.name, "bold"), *map(pen.cell, shown), _dice(turn, pen)])
    parts = [heading(pen, ruleset, rule.name, order.inputs, order.names)]
    if order.turns:
        parts.append("\n".join(f"  {line}" for line in columns(rows, {0, *range(2, len(rows[0]) - 1)})))
    if notes := [(turn.name, text) for turn in order.turns for _, text in turn.trace.notes]:
        parts.append(_by_name(say("Notes:"), notes, pen))
    if order.refused:
        parts.append(_by_name(say("Not in the order:"), [(name, str(why)) for name, why in order.refused], pen))
    return "\n\n".join([*parts, seed_text(pen, order.seed)])


def _by_name(title: str, texts: Sequence[tuple[str, str]], pen: Pen) -> str:
    return "\n  ".join([title, *columns([(pen.cell(name, "bold"), pen.cell(text)) for name, text in texts])])


def _dice(turn: Turn, pen: Pen) -> Cell:
    groups = [
        say("total {total}", total=faces[0])
        if name in turn.trace.totals
        else " ".join(map(str, faces[:_MOST_FACES])) + " …" * (len(faces) > _MOST_FACES)
        for name, faces in turn.trace.dice.items()
        if faces
    ]
    return pen.cell(" ".join(f"[{each}]" for each in groups), "cyan")


def order_data(ruleset: str, order: Order) -> dict[str, Any]:
    turns = []
    for turn in order.turns:
        roll = roll_data(turn.trace)
        kept: dict[str, Any] = {
            key: each for key, each in roll.items() if key in {"seed", "dice", "totals", "values", "notes"}
        }
        turns.append({"name": turn.name, "result": turn.trace.result, "keys": turn.keys, **kept})
    refused = [{"name": name, "message": str(message)} for name, message in order.refused]
    return {"ruleset": ruleset, "rule": order.rule.name, "seed": order.seed, "order": turns, "refused": refused}
