"""The changes that the table makes without a roll: to characters, to the turn order, and undo."""

from collections.abc import Callable

from rulesdsl.engine.values import written
from rulesdsl.messages import say
from rulesdsl.party import actions, seats
from rulesdsl.party.log import note_of
from rulesdsl.party.state import PartyState, character_named
from rulesdsl.service.protocol import Body, Json
from rulesdsl.service.table.casting import absent
from rulesdsl.service.table.parties import started, version_of
from rulesdsl.service.table.view import party_data
from rulesdsl.service.workspace import Workspace

_MOST_ADDED = 50


def change(workspace: Workspace, body: Body) -> Json:
    """Makes the `change` that is named, and gives the party as it then is."""
    make = _CHANGES[body.one_of("change", _CHANGES)]
    return party_data(make(started(workspace, body), body), body)


def _assignments(body: Body) -> list[str]:
    return [f"{name}={written(value)}" for name, value in body.part("fields").fields.items()]


def _add(state: PartyState, body: Body) -> PartyState:
    """So many of them, numbered as need be. Copies act `after` their original."""
    count = max(1, min(body.maybe("count", int) or 1, _MOST_ADDED))
    name, after = body.need("name", str), body.maybe("after", str)
    if not state.rules.game.ruleset.sheets:
        with state.store.locked():
            state = state.reread()
            return seats.add(state, actions.numbered(state.seated, name, count), after)
    names = actions.numbered(state.members, name, count)
    return actions.add(state.store, names, _assignments(body), state.rules, body.maybe("sheet", str), after)[1]


def _correct(state: PartyState, body: Body) -> PartyState:
    """Only the `fields` that are given, so that what someone else did to the others stays."""
    name, called = body.need("name", str), body.maybe("called", str) or ""
    if not state.rules.game.ruleset.sheets:
        with state.store.locked():
            return seats.rename(state.reread(), name, called)
    return actions.assign(state.store, name, _assignments(body), state.rules, called)[1]


def _remove(state: PartyState, body: Body) -> PartyState:
    if not state.rules.game.ruleset.sheets:
        with state.store.locked():
            return seats.remove(state.reread(), body.need("name", str))
    return actions.remove(state.store, body.need("name", str), state.rules)[1]


def _check_seen(state: PartyState, body: Body) -> None:
    """What `undo` and `next` mean depends on what the screen showed."""
    if body.need("version", str) != version_of(state.data):
        raise state.store.changed_meanwhile()


def _undo(state: PartyState, body: Body) -> PartyState:
    _check_seen(state, body)
    actions.take_back(state.store, state.data)
    return state.reread()


def _next(state: PartyState, body: Body) -> PartyState:
    with state.store.locked():
        _check_seen(state := state.reread(), body)
        turns = state.turns.advanced(absent(state.rules.game, state.turns, state.seated))
        note = note_of(say("{name}'s turn is over.", name=state.turns.now), round_=state.turns.round)
        return state.save_fields(state.members, "next turn", turns, note)


def _arrange(state: PartyState, body: Body) -> PartyState:
    """The `order`, and whose turn it is `now`. An empty one ends the turns."""
    with state.store.locked():
        state = state.reread()
        old, rules = state.turns, state.rules.game.ruleset.rules
        order = tuple(character_named(state.seated, str(each)).name for each in body.need("order", list))
        by = old.by or next((name for name, rule in rules.items() if rule.order), "")
        turns = old._replace(order=order, now=body.maybe("now", str) or "", by=by).among(state.seated)
        told = say("Turn order: {names}.", names=", ".join(turns.order)) if order else say("The turns are over.")
        return state.save_fields(state.members, "turn order", turns, note_of(told, round_=turns.round))


_CHANGES: dict[str, Callable[[PartyState, Body], PartyState]] = {
    "add": _add,
    "correct": _correct,
    "remove": _remove,
    "undo": _undo,
    "next": _next,
    "arrange": _arrange,
}
