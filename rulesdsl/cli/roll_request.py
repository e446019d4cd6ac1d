"""What `roll` was asked for, how it is told, and how an `ask` is answered: at a terminal, or by a printed command."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import click
from attrs import evolve

from rulesdsl.cli import terminal
from rulesdsl.cli.invocation import Invocation
from rulesdsl.engine.failures import allowed
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.engine.roll.tracer import Paused
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.sheets import SheetChange
from rulesdsl.engine.sweep.axes import every_value
from rulesdsl.engine.values import written
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message, say
from rulesdsl.model import Options, Value
from rulesdsl.model.naming import about, label, shown_name, typed_key
from rulesdsl.render.rolls.account import roll_data
from rulesdsl.render.rolls.brief import brief_of
from rulesdsl.render.rolls.text import account_text, roll_text, seed_text
from rulesdsl.render.shell import roll_words, shell_command
from rulesdsl.render.text import Pen, answer_text

_MOST_COMMANDS = 6


class Style(NamedTuple):
    format_: str
    full: bool
    brief: bool
    knows_seed: bool
    """Whoever asked chose the seed of this very roll."""


class RollRequest(NamedTuple):
    call: Invocation
    situation: Situation
    faces: Faces
    seed: int
    times: int
    interactive: bool
    dry_run: bool
    style: Style


def told(
    request: RollRequest, trace: Trace, gap: bool, changes: Sequence[SheetChange] = (), sheets: str = ""
) -> str | dict[str, Any]:
    """A roll as it is written out. `gap` sets it apart from the one before, and `sheets` is as for `roll_text`."""
    (format_, full, brief, knows_seed), ruleset, pen = request.style, request.call.game.ruleset, terminal.pen()
    if format_ == "json":
        return roll_data(trace) | ({"brief": brief_of(ruleset, trace, changes).text} if brief else {})
    if not brief:
        return "\n" * gap + roll_text(trace, pen, sheets, full)
    used_seed = any(len(faces) > len(request.faces.get(name, ())) for name, faces in trace.dice.items())
    line = brief_of(ruleset, trace, changes, pen).text
    return f"{line}   {seed_text(pen, trace.seed)}" if used_seed and not knows_seed else line


def answered(request: RollRequest, pause: Paused, situation: Situation, options: Sequence[str] = ()) -> Situation:
    """Shows the dice so far, then asks until the answer is valid. `options` are for the command that replays them."""
    if not request.interactive:
        _exit_unanswered(request, pause, options)
    screen = sys.stderr if terminal.is_terminal(sys.stderr) else sys.stdout
    ask, pen = pause.ask, terminal.pen(screen)
    question = about(ask) or say("{question}?", question=shown_name(ask))
    terminal.write(f"{_so_far(request, pause.trace, pen)}\n{pen(question, 'bold')}", stream=screen)
    names = list(map(shown_name, ask.type.options)) if isinstance(ask.type, Options) else []
    offer = ", ".join(names) or (f"{ask.bounds[0]}..{ask.bounds[1]}" if ask.bounds else say("yes, no"))
    if pause.default is not None:
        default = answer_text(pause.default, ask.type)
        offer = say("{answers}; Enter for {default}", answers=offer, default=default)
    while True:
        terminal.write(pen(say("{name} ({answers}): ", name=label(ask), answers=offer)), end="", stream=screen)
        text = _read_line()
        try:
            if text or pause.default is not None:
                answer = _answer(text, ask) if text else pause.default
                situation = situation.given({ask.name: answer})
                terminal.write("", end="\n" * (not request.style.brief), stream=screen)
                return situation
            problem = Message("Give {allowed}.", allowed=allowed(ask))
        except RulesError as error:
            problem = error.diagnostics[0].cause
        terminal.write(pen(str(problem), "yellow"), stream=screen)


def _so_far(request: RollRequest, trace: Trace, pen: Pen) -> str:
    if request.style.brief:
        return brief_of(request.call.game.ruleset, trace, pen=pen).text
    return account_text(trace, pen) + "\n"


def _exit_unanswered(request: RollRequest, pause: Paused, options: Sequence[str]) -> NoReturn:
    """Exits with the dice so far, and a command for each answer that replays them."""
    trace, ask, pen = pause.trace, pause.ask, terminal.pen(sys.stderr)
    answers = every_value(ask)
    hint = Message("Nothing was changed. Roll the same dice again with your answer:")
    if len(answers) > _MOST_COMMANDS:
        hint = Message("Nothing was changed. Roll the same dice again with your answer, {allowed}, as in:")
        answers, hint = answers[:1], hint.given(allowed=allowed(ask))
    terminal.warn(_so_far(request, trace, pen))
    terminal.report([evolve(pause.diagnostics[0], span=None, fix=hint)])
    options = [*options, *[f"--format={request.style.format_}"] * (request.style.format_ != "text")]
    for answer in answers:
        words = roll_words(request.call.rules, trace.rule, {**trace.chosen, ask.name: written(answer)}, request.faces)
        terminal.warn("    " + pen(shell_command([*words, *options, "--seed", str(trace.seed)]), "cyan"))
    raise click.exceptions.Exit(2)


def _read_line() -> str:
    line = sys.stdin.buffer.readline()
    if not line:
        terminal.warn("")
        raise RulesError.of("unanswered", Message("The question got no answer, so nothing was changed."))
    return line.decode(sys.stdin.encoding, "replace").strip()


def _answer(text: str, ask: Value) -> str:
    """An option's declared name wins, then the name that is shown, then the start of either."""
    names = {} if ask.bounds else {word: word for word in ("yes", "no", "oui")}
    if isinstance(ask.type, Options):
        names = {typed_key(shown_name(each)): each.name for each in ask.type.options}
        names |= {typed_key(each.name): each.name for each in ask.type.options}
    fitting = {name for key, name in names.items() if typed_key(text) and key.startswith(typed_key(text))}
    return names.get(typed_key(text)) or (fitting.pop() if len(fitting) == 1 else text)
