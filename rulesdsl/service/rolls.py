"""A roll as the page takes it: its account, each line with its place, and the ask that it may stop at."""

from collections.abc import Sequence

from rulesdsl.engine.roll import tracer
from rulesdsl.engine.roll.trace import Face, Trace, ValueTrace
from rulesdsl.engine.roll.tracer import Paused
from rulesdsl.engine.rollers import fresh_seed
from rulesdsl.engine.sweep.axes import usual_value
from rulesdsl.messages import say
from rulesdsl.model import Options, Rule
from rulesdsl.model.naming import caption
from rulesdsl.render.rolls.account import Citation, effect_accounts, result_and_reports, value_account
from rulesdsl.render.rolls.rounds import acted, ending, ending_text, events, told_rounds
from rulesdsl.render.text import clipped
from rulesdsl.service.charts import scale_of
from rulesdsl.service.controls import control
from rulesdsl.service.inputs import situation_of
from rulesdsl.service.protocol import Body, EditorBuffer, Json, game_of
from rulesdsl.words import spoken

_MOST_ACCOUNTS = 200
_MOST_FACES = 200
_MOST_IN_LINE = 12
"""Of the dice of one value, in the line that tells a round."""
_MOST_ROUNDS = 500
_MOST_TEXT = 400


def roll(buffer: EditorBuffer, body: Body) -> Json:
    """With `insist`, it stops at an ask that has a default too. With `every`, it tells all of a long scene."""
    game = game_of(buffer.family)
    rule = game.rule(body.maybe("rule", str))
    situation = situation_of(game, rule, body.part("inputs").fields)
    seed = body.maybe("seed", int)
    dealt = situation.faces(body.part("dice").fields)
    try:
        trace = tracer.trace(situation, fresh_seed() if seed is None else seed, dealt, body.flag("insist"))
    except Paused as pause:
        so_far = _accounts(pause.trace.value_traces, buffer) | {"seed": pause.seed}
        return so_far | {
            "ask": control(pause.ask, usual_value(pause.ask), pause.trace.names) | {"suggested": pause.default}
        }
    return told(trace, rule, buffer, body.flag("every"))


def told(trace: Trace, rule: Rule, buffer: EditorBuffer, every: bool) -> Json:
    whole = _accounts(trace.value_traces[: trace.began], buffer) | {"seed": trace.seed} | _outcome(trace, rule)
    return whole | {"scene": _scene(trace, buffer, every)} if rule.scene else whole


def _scene(trace: Trace, buffer: EditorBuffer, every: bool) -> Json:
    """Its rounds, and the values that are read once it has ended."""
    tellable = len(trace.rounds) <= _MOST_ROUNDS
    rounds = [
        {"gap": each, "tellable": tellable} if isinstance(each, str) else _round(*each, buffer)
        for each in told_rounds(trace, every and tellable)
    ]
    return {"rounds": rounds, "ending": ending_text(trace)} | _accounts(ending(trace), buffer)


def _round(number: int, round_: Trace, buffer: EditorBuffer) -> Json:
    return _accounts(acted(round_), buffer) | {
        "number": number,
        "events": [each._asdict() | _faces(each.faces, _MOST_IN_LINE) for each in events(round_)],
        "notes": [note for each in round_.value_traces for note in each.notes][:_MOST_ACCOUNTS],
        "effects": _effects(round_),
    }


def _accounts(values: Sequence[ValueTrace], buffer: EditorBuffer) -> Json:
    shown = values[-_MOST_ACCOUNTS:]
    return {"earlier": len(values) - len(shown), "accounts": [_account(each, buffer) for each in shown]}


def _faces(faces: Sequence[Face], most: int) -> Json:
    return {"faces": [face._asdict() for face in faces[:most]], "unseen": max(0, len(faces) - most)}


def _effects(trace: Trace) -> list[Json]:
    return [each._replace(target=spoken(each.target))._asdict() for each in effect_accounts(trace)]


def _account(value: ValueTrace, buffer: EditorBuffer) -> Json:
    account = value_account(value)

    def cited(line: Citation) -> Json:
        texts = {"label": line.label, "text": line.text, "outcome": clipped(line.outcome, _MOST_TEXT)}
        return texts | {"description": line.description, "place": buffer.place(line.span)}

    return {
        "name": account.name,
        "start": account.origin,
        "value": clipped(account.start, _MOST_TEXT),
        "before": [cited(line) for line in account.before],
        **_faces(account.faces, _MOST_FACES),
        "calls": [say("{rule} gave {result}", rule=spoken(rule), result=result) for rule, result in account.calls],
        "notes": account.notes,
        "after": [cited(line) for line in (account.row, *account.after) if line],
        **({} if value.played is None else {"played": _accounts(value.played, buffer)}),
    }


def rung(type_: Options, name: str) -> Json:
    """What gives an outcome its colour."""
    names = [option.name for option in type_.options]
    return {"scale": scale_of(type_), "place": names.index(name), "count": len(names)}


def _outcome(trace: Trace, rule: Rule) -> Json:
    result, reports = result_and_reports(trace)
    type_ = None if rule.result is None else rule.values[rule.result].type
    return {
        "result": result,
        "description": caption(trace.description).rest,
        "rung": rung(type_, str(trace.result)) if isinstance(type_, Options) else None,
        "reports": reports,
        "notes": [text for _, text in trace.notes],
        "effects": _effects(trace),
    }
