"""A roll at the table, by one character or by each of several, saved as one change of the party.

Nothing is kept between calls. One that stops for dice or an answer is made again with them, from the same seed.
"""

from contextlib import suppress
from typing import NamedTuple

from rulesdsl.engine.failures import Refused
from rulesdsl.engine.gathering import handful_text
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.roll.due import next_dice
from rulesdsl.engine.roll.tracer import Paused
from rulesdsl.engine.rollers import Faces, fresh_seed, seeds
from rulesdsl.engine.sheets import order_seed, turn_order
from rulesdsl.engine.sweep.axes import usual_value
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message, captioned, say
from rulesdsl.model import Rule
from rulesdsl.model.naming import shown_name
from rulesdsl.party.log import LogLine, note_of
from rulesdsl.party.rolls import (
    Attempt,
    Rolled,
    check_nobody_left_out,
    fingerprint,
    line_of,
    roll_all,
    save_rolls,
    told_line,
    with_current_sheets,
)
from rulesdsl.party.state import Members, PartyState, character_named
from rulesdsl.pools.die import Die
from rulesdsl.service.protocol import Body, Json
from rulesdsl.service.table.casting import absent, situation_for
from rulesdsl.service.table.parties import started
from rulesdsl.service.table.view import named_control, party_data
from rulesdsl.service.workspace import Workspace
from rulesdsl.words import spoken

_MOST_KEYS = 60
"""A die or a deck with more faces has them typed."""


class _Waiting(Exception):
    """With what the page is to ask of a player."""


class _Entrant(NamedTuple):
    """One of the request's `rolls`."""

    place: int
    who: str | None
    attempt: Attempt
    thrown: Faces | None
    """If they throw real dice, those so far. A list of one is then a first face, and only a bare number a total."""


def roll(workspace: Workspace, body: Body) -> Json:
    """Gives the `party` as it then is, or else what it is `waiting` for. A rule with `order by` sets the turns."""
    state = started(workspace, body)
    rule, given = state.rules.game.rule(body.need("rule", str)), body.maybe("seed", int)
    seed = fresh_seed() if given is None else given
    try:
        with state.store.locked():
            state = state.reread()
            if rule.order and body.flag("order"):
                state = _set_order(state, rule, body, seed)
            else:
                state = _act(state, rule, body, seed)
    except _Waiting as waiting:
        return {"waiting": waiting.args[0], "seed": seed}
    return {"party": party_data(state, body)}


def _rollers(state: PartyState, rule: Rule, body: Body, seed: int) -> list[_Entrant]:
    found = []
    for place, (each, own_seed) in enumerate(zip(body.parts("rolls") or [Body({})], seeds(seed), strict=False)):
        who, inputs = each.maybe("who", str), body.part("inputs").fields | each.part("answers").fields
        who = who and character_named(state.seated, who).name
        situation = situation_for(state.rules.game, rule, state.members, inputs, who)
        faces, seen = situation.faces(dice := each.part("dice").fields), each.maybe("seen", list) or ()
        thrown = {name: list(own) if isinstance(dice.get(name), list) else own for name, own in faces.items()}
        attempt = Attempt(situation, own_seed, faces, seen)
        found.append(_Entrant(place, who, attempt, thrown if each.flag("throws") else None))
    return found


def _act(state: PartyState, rule: Rule, body: Body, seed: int) -> PartyState:
    """Of several, those who are refused are only noted."""
    members, rollers = state.members, _rollers(state, rule, body, seed)
    rolled: list[Rolled] = []
    lines: list[LogLine] = []
    for roller in rollers:
        check_nobody_left_out(roller.attempt.situation)
        try:
            members = _rolled(roller, members, rolled)
        except Refused as refusal:
            if not rolled and roller is rollers[-1]:
                raise
            lines.append(_refused(roller.who, refusal.diagnostics[0].cause))
        else:
            lines.append(line_of(rolled[-1], roller.who))
    turns = state.turns._replace(rolls=state.turns.rolls + 1)
    if body.flag("ends_turn") and turns.now in (each.who for each in rollers):
        turns = turns.advanced(absent(state.rules.game, turns, {**state.seated, **members}))
    return save_rolls(state, members, rolled, [], turns, lines)


def _rolled(roller: _Entrant, members: Members, rolled: list[Rolled]) -> Members:
    """As `roll_all`, unless it must wait for real dice or for an answer."""
    situation = with_current_sheets(roller.attempt.situation, members)
    if roller.thrown is not None and (due := due_data(situation, roller.thrown)):
        raise _Waiting({"place": roller.place, "due": due})
    try:
        return roll_all(members, [roller.attempt], True, rolled)
    except Paused as pause:
        ask = named_control(pause.ask, usual_value(pause.ask)) | {"suggested": pause.default}
        so_far, seen = told_line(situation.game.ruleset, pause.trace, (), roller.who), fingerprint(pause.trace)
        raise _Waiting({"place": roller.place, "ask": ask, "so_far": so_far._asdict(), "seen": seen}) from None


def _refused(who: str | None, why: Message) -> LogLine:
    return LogLine(captioned(who, why) if who else str(why))


def _set_order(state: PartyState, rule: Rule, body: Body, seed: int) -> PartyState:
    """As `rulesdsl order`, which applies no effect. Those who are refused come last, in case they recover."""
    rollers = _rollers(state, rule, body, seed)
    team = {each.who: each for each in rollers if each.who}
    if not team:
        raise RulesError.of("usage", Message("Nobody is chosen."), Message("Tap those who take part."))
    attempts = {name: each.attempt._replace(seed=order_seed(seed, name)) for name, each in team.items()}
    for name, roller in team.items():
        with suppress(Refused):
            _rolled(roller._replace(attempt=attempts[name]), state.members, [])
    characters = [character_named(state.members, name) for name in team]
    dice = {name: each.faces for name, each in attempts.items()}
    answered = {name: each.situation for name, each in attempts.items()}
    order = turn_order(rollers[0].attempt.situation, characters, seed, dice, answered)
    lines = [line_of(Rolled(it.trace._replace(applied=()), [], attempts[it.name]), it.name) for it in order.turns]
    lines += [_refused(name, why) for name, why in order.refused]
    names = (*(each.name for each in order.turns), *(name for name, _ in order.refused))
    lines.insert(0, LogLine(say("Turn order: {names}.", names=", ".join(names))))
    turns = state.turns._replace(order=names, now=names[0], round=1, by=rule.name, rolls=state.turns.rolls + 1)
    return state.save_fields(state.members, f"order {rule.name}", turns, note_of(*lines, round_=1))


def due_data(situation: Situation, faces: Faces) -> Json | None:
    """The dice to throw next: for each kind, how many, and its faces or else the `ends` of its numbers.

    A total `is_plain` if it adds up just those that are `summed`, with none dropped and none added."""
    if (due := next_dice(situation, faces)) is None:
        return None
    rule = situation.rule
    label = next((shown_name(it) for it in rule.all_values if it.dice_name == due.name and it.kind != "result"), "")
    dice = [
        {"name": die.name, "count": count, "faces": _keys(die), "ends": (min(die.faces), max(die.faces))}
        for die, count in due.dice
    ]
    deck = next((name for name, each in situation.game.ruleset.decks.items() if each.backs == due.dice[0][0]), None)
    return {
        "name": due.name,
        "label": label,
        "deck": deck and spoken(deck),
        "text": handful_text(due.dice),
        "dice": dice,
        "total": due.total,
        "summed": due.total and handful_text(due.summed),
        "is_plain": due.total == tuple(sum(count * end(die.faces) for die, count in due.summed) for end in (min, max)),
    }


def _keys(die: Die) -> list[int | str] | None:
    if len(die.faces) > _MOST_KEYS and not die.symbols:
        return None
    return [die.shown(face) for face in dict.fromkeys(die.faces)]
