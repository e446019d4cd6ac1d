"""`rulesdsl balance` tells what each input is worth, or which inputs come nearest to a target."""

from collections.abc import Sequence
from functools import partial

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.invocation import faces_of, grid_of, read_invocation
from rulesdsl.cli.party_rules import with_rules
from rulesdsl.engine.odds import odds_query
from rulesdsl.engine.rollers import fresh_seed
from rulesdsl.engine.sweep.balance import check_measurable, nearest_points, read_target, worth
from rulesdsl.engine.sweep.survey import refuse_if_all_refused, survey, with_remarks
from rulesdsl.errors import RulesError
from rulesdsl.messages import NOTHING, Message
from rulesdsl.model.types import is_character
from rulesdsl.render.odds import balance as render
from rulesdsl.render.text import safe

_NEAREST = 5


@declare.command(
    Message("""Tell what each input is worth, or which inputs reach a target.

    From the inputs given, each flag is turned over, each number goes one higher, and each other option is tried.
    With --target, inputs that sweep (threshold=any, skill=0..4) are searched for the nearest chance or mean."""),
    examples=Message("""
    rulesdsl balance my_game.rules action skill=2 --of "result >= Partial"
    rulesdsl balance my_game.rules action skill=any helped=any --of "result >= Partial" --target "65%"
    """),
)
@declare.rules_or_party()
@declare.words()
@declare.option(
    "--of", metavar="EXPR", help=Message("The condition or number to balance; else the result."), complete="values"
)
@declare.option("--target", metavar="65%", help=Message("The chance, or for a number the mean, to come near."))
@declare.given()
@declare.dice()
@declare.party()
@declare.samples()
@declare.samples_seed()
@declare.option("--all", "every_point", is_flag=True, help=Message("With --target: list every point of the sweep."))
@declare.formats("json", "markdown")
def balance_command(
    rules: str | None,
    words: Sequence[str],
    of: str | None,
    target: str | None,
    given: str | None,
    dice: Sequence[str],
    party: str | None,
    samples: int | None,
    seed: int | None,
    every_point: bool,
    format_: str,
) -> None:
    call = read_invocation(*with_rules(rules, words, party))
    if party is not None:
        from rulesdsl.cli import party_rolls

        call = party_rolls.with_characters(call, party_rolls.open_party(call, party))
    situation, axes = grid_of(call)
    faces, seed = faces_of(situation, dice), fresh_seed() if seed is None else seed
    query = odds_query(call.game, call.rule, of, given)
    check_measurable(query)
    if axes and target is None:
        cause = Message("`{name}` takes several values, but there is no target to look for.", name=next(iter(axes)))
        raise RulesError.of("usage", cause, Message("Add one, as in `--target 65%`, or give one value to start from."))
    if target is not None and not axes:
        names = [each.name for each in call.rule.inputs if not is_character(each.type)]
        hint = Message("Say which input may vary, as in `{name}=any`.", name=names[0]) if names else NOTHING
        raise RulesError.of("usage", Message("`--target` needs an input that takes several values."), hint)
    aim = None if target is None else read_target(target, query)
    with terminal.progress(Message("Rolling") if samples else Message("Working out the odds")) as watch:
        found = survey(situation, axes, query.of, given, faces, samples, seed, watch)
        refuse_if_all_refused([found])
        found = with_remarks(found, situation)
        if aim is None:
            shifts = worth(query, situation, found.points[0].odds[query.of], faces, samples, seed, watch)
            table, data = render.worth_table(found, shifts), partial(render.worth_data, found, shifts)
        else:
            points = nearest_points(found, aim)
            shown = len(points) if every_point else _NEAREST
            table = render.nearest_table(found, aim, points, shown)
            data = partial(render.nearest_data, found, aim, points[:shown])
    if format_ == "markdown":
        terminal.write(render.balance_markdown(found, table, call.bare))
    else:
        terminal.write(data() if format_ == "json" else render.balance_text(found, table, terminal.pen(), call.bare))
    for remark in found.remarks if format_ == "json" else ():
        terminal.warn(safe(str(remark)))
