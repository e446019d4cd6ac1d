"""The odds of a rule's answer at each point of a sweep, with the points that have none marked."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from random import Random
from typing import Any, NamedTuple

from attrs import evolve

from rulesdsl.engine.explosions import often_cut_short
from rulesdsl.engine.failures import Failure, Refused, Unanswered
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.lengths import has_length
from rulesdsl.engine.odds import Impossible, Odds, OddsQuery, odds_query
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.sweep.axes import Axes, grid, size
from rulesdsl.engine.values import Shown, quoted_inputs
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget, OverBudget, Watch
from rulesdsl.messages import NOTHING, Message
from rulesdsl.model.naming import NO_NAMES, Names
from rulesdsl.model.scenes import ROUNDS

_MOST_GAUGED = 12
Answer = Odds | RulesError
"""The odds at one point, or why there are none."""


class Sweep:
    """Answers each point once, and only when it is asked for. What to do about an error is left to the caller."""

    def __init__(self, situation: Situation, solve: Callable[[Situation], Odds]) -> None:
        self.situation = situation
        self.solve = solve
        self._answers: dict[frozenset[tuple[str, Any]], Answer] = {}

    def at(self, inputs: Mapping[str, Any]) -> Answer:
        key = frozenset(inputs.items())
        if key not in self._answers:
            try:
                self._answers[key] = self.solve(self.situation.given(inputs))
            except RulesError as error:
                self._answers[key] = error.with_traceback(None)
        return self._answers[key]


class Point(NamedTuple):
    inputs: Mapping[str, Shown]
    """Those that were given."""
    odds: Mapping[str, Odds]
    """By what was asked. A report that can't be worked out here is left out."""
    refusal: RulesError | None = None
    """Why there are no odds: a require refused, or the condition can't hold."""


class Survey(NamedTuple):
    ruleset: str
    rule: str
    subjects: tuple[str, ...]
    """What was asked, then the rule's reports if that was its result."""
    given: str | None
    dice: Faces
    axes: tuple[str, ...]
    """The inputs that vary."""
    points: tuple[Point, ...]
    samples: int | None = None
    seed: int = 0
    left_out: Mapping[str, Message] = {}
    """Why a report is missing from some points."""
    remarks: tuple[Message, ...] = ()
    """What a person should know of these odds."""
    names: Names = NO_NAMES

    @property
    def fixed(self) -> dict[str, Shown]:
        """The inputs that were given and don't vary."""
        return {name: value for name, value in self.points[0].inputs.items() if name not in self.axes}


def survey(
    situation: Situation,
    axes: Axes,
    of: str | None = None,
    given: str | None = None,
    dice: Faces | None = None,
    samples: int | None = None,
    seed: int = 0,
    watch: Watch = None,
    in_full: bool = False,
) -> Survey:
    """Exact, or with `samples` estimated. Each point has steps of its own, and they all share the memory.

    `in_full` says that every fraction will be written out, which can cost far more than finding it.
    A point that is refused is kept, with its reason. Any other error ends the survey.
    """
    game, rule, limits = situation.game, situation.rule, situation.game.ruleset.limits
    wanted = [of]
    if of is None:
        reported = [rule.values[slot] for slot in rule.reports if slot != rule.result]
        reports = [value.name for value in reported if value.type != "symbol dice"]  # those have no sum
        wanted = [*reports] if reports and rule.result is None else [None, *reports]
        wanted = [ROUNDS] if rule.result is None and not reports and has_length(rule) else wanted
    found: list[Point] = []
    left_out: dict[str, Message] = {}
    memory = 0

    def solve(question: OddsQuery, place: int, point: Situation) -> Odds:
        part = watch and (lambda share: watch((len(found) * len(wanted) + place + share) / jobs))
        if samples:
            return question.estimate(point, samples, seed, dice, part)
        odds = question.exact(point, dice, budget := Budget(limits, part))
        if in_full and budget.spent + _steps_to_write(odds) > limits.steps:
            message = Message("Writing out these exact fractions would take more than the limit of {steps:,} steps.")
            hint = Message("Leave `--format` out for percentages alone, or estimate them with `--samples 100000`.")
            raise OverBudget.of("limit", message.given(steps=limits.steps), hint)
        return odds

    questions = [odds_query(game, rule, each, given) for each in wanted]
    sweeps = [(each.of, Sweep(situation, partial(solve, each, place))) for place, each in enumerate(questions)]
    jobs = size(situation, axes) * len(questions)

    def point_at(varied: Mapping[str, Any]) -> Point:
        inputs = situation.given(varied).shown(everything=False)
        odds: dict[str, Odds] = {}
        for subject, sweep in sweeps:
            if subject in left_out:
                continue
            answer = sweep.at(varied)
            if isinstance(answer, Odds):
                odds[subject] = answer
            elif isinstance(answer, Refused | Impossible):
                return Point(inputs, {}, answer)
            elif odds and isinstance(answer, OverBudget | Unanswered):
                left_out[subject] = answer.diagnostics[0].cause
            else:
                raise _at_point(answer, situation, varied) if isinstance(answer, Failure | OverBudget) else answer
        return Point(inputs, odds)

    # The last point usually costs most: if it is past the limit, that is said before the others are worked out.
    last = {name: values[-1] for name, values in axes.items()}
    if not samples and isinstance(error := sweeps[0][1].at(last), OverBudget):
        raise _at_point(error, situation, last)
    for point in map(point_at, grid(situation, axes)):
        found.append(point)
        memory += sum(_bytes_to_show(each, in_full) for each in point.odds.values())
        if axes and memory > limits.memory_bytes:
            message = Message("This sweep would take more than the limit of {size:,} MiB of memory.")
            hint = Message("Sweep narrower ranges, or ask about one condition with `--of`.")
            raise RulesError.of("limit", message.given(size=limits.memory_bytes // 2**20), hint)
    subjects = tuple(question.of for question in questions)
    asked = game.ruleset.name, rule.name, subjects, given, dice or {}, tuple(axes)
    return Survey(*asked, tuple(found), samples, seed, left_out, names=Names(game.ruleset, rule))


def refuse_if_all_refused(surveys: Iterable[Survey]) -> None:
    refusals = [point.refusal for each in surveys for point in each.points]
    if all(refusals):
        raise min(filter(None, refusals), key=lambda refusal: refusal.code != "refused")


def with_remarks(found: Survey, situation: Situation) -> Survey:
    """Says if the bound on explosions matters. Of a long sweep, only the ends and a few points between are tried."""
    points = [point for point in found.points if point.odds]
    if len(points) > _MOST_GAUGED:
        points = [points[0], *Random(0).sample(points[1:-1], _MOST_GAUGED - 2), points[-1]]
    varied = [{axis: point.inputs[axis] for axis in found.axes} for point in points]
    if not (worst := varied and often_cut_short(list(map(situation.given, varied)), found.dice)):
        return found
    place, cut = worst
    point = quoted_inputs(varied[place])
    where = Message("This happens with `{point}`.", point=point) if point else NOTHING
    return found._replace(remarks=(cut.cause + where + cut.fix,))


def _steps_to_write(odds: Odds) -> int:
    """Turning a number into digits takes the square of its length."""
    return sum(chance.denominator.bit_length() ** 2 for chance in odds.chances.values()) // 100_000


def _bytes_to_show(odds: Odds, in_full: bool) -> int:
    bits = sum(chance.denominator.bit_length() for chance in odds.chances.values())
    return 600 * len(odds.chances) + bits * (5 if in_full else 1) // 2


def _at_point(error: RulesError, situation: Situation, varied: Mapping[str, Any]) -> RulesError:
    """The same error, saying at which point of the sweep it arose."""
    if not varied:
        return error
    first, inputs = error.diagnostics[0], situation.given(varied).shown()
    point = quoted_inputs({name: inputs[name] for name in varied})
    return type(error)(evolve(first, cause=first.cause + Message("This happens with `{point}`.", point=point)))
