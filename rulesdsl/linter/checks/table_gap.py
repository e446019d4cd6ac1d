"""`table-gap` and `table-overlap`: a value that can occur and has no row, or two."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import prod
from typing import Any

from attrs import evolve

from rulesdsl.engine.bounds.ranges import Holder, Ranges
from rulesdsl.engine.exact.lowering import lower_rule
from rulesdsl.engine.exact.runner import Runner
from rulesdsl.engine.failures import Failure
from rulesdsl.engine.tables import Finder, merged, stretch_words
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.language.functions import COUNT, PoolFunction
from rulesdsl.language.intervals import Range
from rulesdsl.linter.checks import Check, Lesson, PendingErrors
from rulesdsl.linter.checks.undecided import undecided
from rulesdsl.linter.prover.counterexamples import counterexamples, finding
from rulesdsl.linter.prover.min_plus import ChoicePath
from rulesdsl.linter.prover.reachability import Found, Prover
from rulesdsl.messages import NOTHING, Message, separated
from rulesdsl.model import Node, Rule, Stretch, Value
from rulesdsl.model.analysis import dice_written

_MOST_CELLS = 200_000
_MOST_LISTED = 6


class Gap(tuple[int | None, ...]):
    """In a table on one number, a run of values without a row. In any other, empty."""

    occurring: Sequence[tuple[int, ...]] = ()
    """Those of the run that can occur."""
    cells: Message
    """Of a row that would fill it."""
    floor: tuple[str, int] | None = None
    """A value, and the `at least` under it that would keep rolls out of the gap."""


def marks(diagnostic: Diagnostic) -> list[Hashable]:
    """For `blame`: a gap that a fork fills only in part is still the same gap."""
    part = diagnostic.part
    return [part, *(part.occurring if isinstance(part, Gap) else ())]


def _errors(prover: Prover) -> Iterator[PendingErrors]:
    return ((each, prover.ranges.passed[each.slot], _faults(prover, each)) for each in prover.rule.values if each.table)


def _faults(prover: Prover, table: Value) -> Iterator[Diagnostic]:
    finder, passed = prover.finder(table), prover.ranges.passed[table.slot]
    if _one_row_each(finder, prover.ranges.subjects[table.slot]):
        return
    failing: dict[Hashable, list[tuple[int, ...]]] = {}
    bisected = False  # then `failing` has only some of the values that fail

    def missing(found: Found) -> Callable[[Ranges], bool]:
        nonlocal bisected
        bisected, known = True, set(map(finder.fault, found.outcomes))
        return lambda ranges: not _one_row_each(finder, ranges.subjects[table.slot], known)

    def candidates(earlier: Sequence[Holder] | None) -> tuple[dict[Hashable, ChoicePath], bool]:
        found = prover.search(finder.subjects, (), passed, earlier or (), relax=earlier is None, missing=missing)
        paths: dict[Hashable, ChoicePath] = {}
        for values, path in sorted(found.outcomes.items()):
            if (key := finder.fault(values)) is not None:
                paths[key] = paths.get(key, path) + path
                failing.setdefault(key, []).append(values)
        return paths, found.complete

    rolls, settled = counterexamples(prover, table, passed, finder.span, candidates)
    if not settled:
        message = Message("Lint could not tell whether the table `{table}` has exactly one row for all that can occur.")
        yield undecided(finder.span, message.given(table=table.name))
    chances = cache(partial(_chances, prover, finder))
    for roll in rolls:
        assert isinstance(roll.end, Failure)
        diagnostic, occurring = finding(roll), failing.get(roll.key, [])
        if diagnostic.code == "table-gap":
            is_round = roll.situation.rule is not prover.rule
            chance = None if is_round else chances(tuple(roll.situation.slots)).get(roll.key)
            message = _gap_message(finder, roll.end, occurring, bisected).given(table=table.name)
            diagnostic = evolve(diagnostic, cause=message + _how_often(chance, bool(roll.witness.inputs)))
            gap = Gap(run := finder.gap_at(roll.end.values) or ())
            gap.cells = finder.cells(roll.end.values)
            if run:
                gap.occurring, gap.floor = occurring, _floor(prover.rule, finder.subjects[0], run)
            diagnostic = evolve(diagnostic, part=gap)
        yield diagnostic


def _floor(rule: Rule, subject: Node, run: Stretch) -> tuple[str, int] | None:
    if run[0] is not None or run[1] is None:
        return None
    if subject.slot is not None and rule.values[subject.slot].kind in ("let", "result"):
        return rule.values[subject.slot].name, run[1] + 1
    if run[1] or not isinstance(subject.op, PoolFunction) or subject.op is COUNT:
        return None
    dice = subject.operands[0]  # They read as 0 when there are none.
    parts = dice.operands if dice.op == "join" else [dice]
    for pool in (rule.values[each.slot] for each in parts if each.slot is not None):
        if pool.start and pool.start.lines and not pool.lines:
            kinds = dice_written([pool.start])
            if len(kinds) == 1 and all(die and die.bottom > 0 for die in kinds):
                return pool.name, 1
    return None


def _one_row_each(finder: Finder, ranges: Sequence[Range], known: Collection[Hashable] = ()) -> bool:
    """Whether every value in the ranges has one row, or a known fault: it is enough to try one of each segment."""
    tried = [
        [low, *starts[bisect_right(starts, low) : bisect_right(starts, high)]]
        for starts, (low, high) in zip(finder.starts, ranges, strict=True)
    ]
    small = len(tried) == 1 or prod(map(len, tried)) <= _MOST_CELLS
    return small and all(fault is None or fault in known for fault in map(finder.fault, product(*tried)))


def _gap_message(finder: Finder, failure: Failure, occurring: list[tuple[int, ...]], bisected: bool) -> Message:
    message = Message("The table `{table}` has no row for {values}.")
    others = [] if bisected else sorted(set(occurring) - {failure.values})
    if gap := finder.gap_at(failure.values):
        stretches = [gap] if bisected else merged((each, each) for (each,) in (*others, failure.values))
        runs: list[str | Message] = [stretch_words(*each) for each in stretches]
        runs[_MOST_LISTED - 1 : -1] = ["…"] * (len(runs) > _MOST_LISTED)
        return message.given(values=separated(runs))
    if len(others) > _MOST_LISTED:
        message = Message("The table `{table}` has no row for {values}, nor for {others}, or {count} more.")
    elif others:
        message = Message("The table `{table}` has no row for {values}, nor for {others}.")
    first, *listed = map(finder.named, (failure.values, *others[:_MOST_LISTED]))
    return message.given(values=first, others=separated(listed), count=len(others) - _MOST_LISTED)


def _chances(prover: Prover, finder: Finder, inputs: Sequence[Any]) -> dict[Hashable, Fraction]:
    """Of each fault of the table with these inputs, unless that is too much work."""
    by_fault: Counter[Hashable] = Counter()
    with suppress(RulesError), prover.budget.spending() as budget:
        plan = lower_rule(prover.game, prover.rule.values, (), finder.subjects)
        for values, weight in Runner(budget).run(plan, inputs)[0].items():
            by_fault[finder.fault(values)] += weight
    total = by_fault.total()
    return {key: Fraction(weight, total) for key, weight in by_fault.items()}


def _how_often(chance: Fraction | None, with_inputs: bool) -> Message:
    if chance is None:
        return NOTHING
    if chance == 1:
        always = Message("With the inputs of the roll below, that happens every time.")
        return always if with_inputs else Message("That happens every time.")
    percent = float(chance * 100)
    rounded = Message("over 99.99%") if percent > 99.99 else Message("{percent:.2f}%", percent=percent)
    share = Message("{percent} of rolls")
    if chance.denominator < 10**7:
        share = Message("{percent} of rolls ({fraction})", fraction=str(chance))
    share = share.given(percent=Message("under 0.01%") if percent < 0.01 else rounded)
    sometimes = Message("With the inputs of the roll below, that happens in {share}.")
    return (sometimes if with_inputs else Message("That happens in {share}.")).given(share=share)


TABLE = """\
rule check
  table reading on 2d6
    | 2-6   | "miss"    |
    | {:5} | "partial" |
    | 10-12 | "hit"     |{}
  result reading
"""
_GAP = Lesson(
    Message("A value without a row"),
    Message(
        "Some inputs and dice give a value that no row of the table takes, and that roll would stop the game. Only "
        "values that can occur count. A last row `| otherwise | … |` takes all that are left."
    ),
    TABLE.format("8-9", ""),
    ("8-9", "7-9"),
)
_OVERLAP = Lesson(
    Message("A value with two rows"),
    Message(
        "Rows have no priority, so a value that two of them take has no answer. To let a special case outrank the "
        "table, put a `become` line under the value that reads it."
    ),
    TABLE.format("7-10", ""),
    ("7-10", "7-9 "),
)
CHECK = Check({"table-gap": _GAP, "table-overlap": _OVERLAP}, errors=_errors)
