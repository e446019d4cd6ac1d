"""`rulesdsl roll` rolls a rule, and explains the result."""

import sys
from collections.abc import Sequence

import click

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.invocation import faces_of, read_invocation
from rulesdsl.cli.languages import asked_language
from rulesdsl.cli.party_rules import with_rules
from rulesdsl.cli.roll_request import RollRequest, Style, answered, told
from rulesdsl.engine.roll import tracer
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.engine.roll.tracer import Paused
from rulesdsl.engine.rollers import fresh_seed, seeds
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message
from rulesdsl.render.shell import path_word


@declare.command(
    Message("""Roll a rule, and explain the result.

    RULES is a rule file, a bundled ruleset or a dice expression. RULE defaults to the first one. An INPUT is
    name=value, or a bare name for a flag that is true; `rulesdsl list RULES` shows them. With --party, RULES may be
    left out, an input may name a character, and the roll's effects are saved on the sheets."""),
    examples=Message("""
    rulesdsl roll 4d6kh3
    rulesdsl roll "d20 + 5 >= 15" --times 3
    rulesdsl roll my_game.rules action skill=2 helped
    rulesdsl roll my_game.rules action skill=1 --dice dice=6,3
    rulesdsl roll attack who=Alice target=Ogre --party table.toml --dice 9 --brief"""),
)
@declare.rules_or_party()
@declare.words()
@declare.dice()
@declare.seed()
@declare.option(
    "--times", type=click.IntRange(1), default=1, metavar="N", help=Message("Roll N times, each with its own seed.")
)
@declare.option("--full", is_flag=True, help=Message("Explain each round of a scene in full."))
@declare.option("--brief", is_flag=True, help=Message("Tell each roll in one line, fit for a chat."))
@declare.party()
@declare.option("--dry-run", is_flag=True, help=Message("With --party: show what would change, and save nothing."))
@declare.option("--no-prompt", is_flag=True, help=Message("Never ask a question, even at a terminal."))
@declare.formats("json")
def roll_command(
    rules: str | None,
    words: Sequence[str],
    dice: Sequence[str],
    seed: int | None,
    times: int,
    full: bool,
    brief: bool,
    party: str | None,
    dry_run: bool,
    no_prompt: bool,
    format_: str,
) -> None:
    if full and brief:
        cause = Message("`--brief` and `--full` don't go together.")
        raise RulesError.of("usage", cause, Message("Keep one of the two."))
    call = read_invocation(*with_rules(rules, words, party))
    if party is not None:
        from rulesdsl.cli import party_rolls

        state = party_rolls.open_party(call, party)
        call = party_rolls.with_characters(call, state)
    situation = call.situation()
    faces = faces_of(situation, dice)
    can_ask = terminal.is_terminal(sys.stdin) and any(map(terminal.is_terminal, (sys.stderr, sys.stdout)))
    is_seeded, seed = seed is not None, fresh_seed() if seed is None else seed
    style = Style(format_, full, brief, is_seeded and times == 1)
    request = RollRequest(call, situation, faces, seed, times, can_ask and not no_prompt, dry_run, style)
    options = ([] if party is None else ["--party", path_word(party)]) + ["--brief"] * brief
    options += ["--lang", language] if (language := asked_language()) else []
    if party is not None and call.rule.effects:
        party_rolls.roll_and_save(request, state, options)
        return
    asks = request.interactive and any(value.kind == "ask" for value in call.rule.values)
    # Rolls that scroll past on the terminal need no progress bar.
    wants_bar = times > 1 and not asks and not terminal.is_terminal(sys.stdout)
    with terminal.progress(Message("Rolling"), wants_bar) as watch:
        for done, each in zip(range(times), seeds(seed), strict=False):
            trace = _finished(request, each, options)
            if not terminal.write(told(request, trace, gap=done > 0 and not call.bare)):
                break
            if watch:
                watch(done / times)


def _finished(request: RollRequest, seed: int, options: Sequence[str]) -> Trace:
    """Rolls until no `ask` is left open."""
    situation = request.situation
    while True:
        try:
            return tracer.trace(situation, seed, request.faces, insist=request.interactive)
        except Paused as pause:
            situation = answered(request, pause, situation, options)
