"""`rulesdsl odds` gives the exact or sampled odds of a rule."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.invocation import Invocation, faces_of, grid_of, read_invocation
from rulesdsl.cli.party_rules import with_rules
from rulesdsl.cli.rivals import dice_for, read_rivals
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.lengths import has_length
from rulesdsl.engine.rollers import fresh_seed
from rulesdsl.engine.sweep.axes import size
from rulesdsl.engine.sweep.survey import Survey, refuse_if_all_refused, survey, with_remarks
from rulesdsl.engine.sweep.versus import Rival, remarks_of, side_by_side
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.render.odds.data import odds_csv, odds_data
from rulesdsl.render.odds.text import odds_markdown, odds_text
from rulesdsl.render.odds.versus import versus_markdown, versus_text
from rulesdsl.render.text import safe

_FOR_PROGRAMS = ("json", "csv")
_VERSUS = Message("Other dice or rules to show beside these. Repeat it for more.")


@declare.command(
    Message("""Give the exact odds of a rule.

    RULES is a rule file, a bundled ruleset or a dice expression. RULE defaults to the first one. An INPUT is
    name=value, or a bare name for a flag that is true. It may also sweep: skill=0..4, target=4..20..2,
    position=risky,desperate or helped=any. Several sweeps make a grid."""),
    examples=Message("""
    rulesdsl odds 4d6kh3
    rulesdsl odds 2d10 --vs 1d20 --vs 3d6
    rulesdsl odds my_game.rules action skill=0..4 helped=any
    rulesdsl odds my_game.rules action --of "result >= Partial" --given "highest(dice) < 6"
    rulesdsl odds 200d10! --samples 10000"""),
)
@declare.rules_or_party()
@declare.words()
@declare.option(
    "--of",
    metavar="EXPR",
    help=Message('A value or condition to ask about instead, or several: "a, b".'),
    complete="values",
)
@declare.given()
@declare.option("--vs", multiple=True, metavar="RULES", help=_VERSUS, complete="rulesets")
@declare.dice()
@declare.party()
@declare.samples()
@declare.samples_seed()
@declare.option("--all", "every_value", is_flag=True, help=Message("List every value of a long distribution."))
@declare.plot()
@declare.formats("json", "csv", "markdown")
def odds_command(
    rules: str | None,
    words: Sequence[str],
    of: str | None,
    given: str | None,
    vs: Sequence[str],
    dice: Sequence[str],
    party: str | None,
    samples: int | None,
    seed: int | None,
    every_value: bool,
    plot: str | None,
    format_: str,
) -> None:
    rules, words = with_rules(rules, words, party)
    calls = read_rivals(rules, words, vs) if vs else {rules: read_invocation(rules, words)}
    if plot is not None:
        from rulesdsl.cli.output_file import check_plot, write_output
        from rulesdsl.render.svg.plots import odds_svg, versus_svg

        check_plot(plot, [call.family for call in calls.values()], party)
    if party is not None:
        from rulesdsl.cli.party_rolls import open_party, with_characters

        takers = {label: call for label, call in calls.items() if not call.bare} or calls
        calls |= {label: with_characters(call, open_party(call, party)) for label, call in takers.items()}
    seed = fresh_seed() if seed is None else seed

    def ask(call: Invocation, of: str | None, doing: Message) -> tuple[Situation, Survey]:
        situation, axes = grid_of(call)
        faces = faces_of(situation, dice_for(call, calls.values(), dice))
        with terminal.progress(doing) as watch:
            return situation, survey(situation, axes, of, given, faces, samples, seed, watch, format_ in _FOR_PROGRAMS)

    if vs:  # Side by side, they make a grid of all the inputs that any of them sweeps.
        grids = [grid_of(call) for call in calls.values()]
        size(grids[0][0], {name: values for _, axes in grids for name, values in axes.items()})
    rivals = []
    for label, call in calls.items():
        with _saying_which(label if vs else None):
            situation, found = ask(call, of, Message("Rolling") if samples else Message("Working out the odds"))
        rivals.append(Rival(label, with_remarks(found, situation), call.bare))
    if any(each.survey.axes or not each.survey.points[0].refusal for each in rivals):
        _show(rivals, format_, every_value)
    refuse_if_all_refused(each.survey for each in rivals)
    if plot is not None and vs:
        write_output(plot, versus_svg(rivals))
    elif plot is not None:
        defaults = any(value.name not in found.points[0].inputs for value in call.rule.inputs)
        lengths: Survey | Message | None = None
        if of is None and has_length(call.rule) and found.subjects[0] != ROUNDS:
            try:
                _, lengths = ask(call, ROUNDS, Message("Working out how long it lasts"))
            except RulesError as error:
                lengths = error.diagnostics[0].cause
        write_output(plot, odds_svg(rivals[0].survey, call.bare, defaults, lengths))


@contextmanager
def _saying_which(label: str | None) -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        if label is None:
            raise
        first, *others = error.diagnostics
        cause = first.cause + Message("This happens with `{point}`.", point=label)
        raise type(error)(evolve(first, cause=cause), *others) from None


def _show(rivals: Sequence[Rival], format_: str, every_value: bool) -> None:
    (_, found, bare), *others = rivals
    if format_ in _FOR_PROGRAMS:
        with terminal.progress(Message("Writing the fractions")) as watch:
            if format_ == "json":
                results: list[str | dict[str, Any]] = [odds_data(each.survey, watch) for each in rivals]
            else:
                results = [odds_csv(side_by_side(rivals) if others else found, watch)]
        for result in results:
            terminal.write(result)
        for remark in remarks_of(rivals):
            terminal.warn(safe(str(remark)))
    elif format_ == "markdown":
        terminal.write(versus_markdown(rivals, every_value) if others else odds_markdown(found, every_value, bare))
    else:
        pen = terminal.pen()
        terminal.write(versus_text(rivals, pen, every_value) if others else odds_text(found, pen, every_value, bare))
