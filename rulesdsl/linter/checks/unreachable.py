"""`unreachable-row`: no value of a row can occur. `unreachable-outcome`: no result or report gives a rung."""

from collections.abc import Iterator
from functools import partial

from rulesdsl.engine.bounds.ranges import Ranges
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.engine.tables import meets, stretch_words
from rulesdsl.errors import Diagnostic, Span
from rulesdsl.linter.checks import Check, Goal, Goals, Lesson
from rulesdsl.linter.checks.table_gap import TABLE
from rulesdsl.linter.prover.reachability import Prover
from rulesdsl.messages import Message
from rulesdsl.model import Option, Options, Rule, Value
from rulesdsl.model.analysis import expressions, needed_for, walk
from rulesdsl.model.builders import slot
from rulesdsl.model.nodes import CallRule, Output, TableRow


def _rows(prover: Prover, table: Value) -> Goals:
    finder = prover.finder(table)
    undecided = Message("Lint could not tell whether every row of `{table}` is reached.", table=table.name)

    def possible(row: TableRow, ranges: Ranges) -> bool:
        subjects = ranges.subjects[table.slot]
        return all(meets(cell, *subject) for cell, subject in zip(row.cells or (), subjects, strict=True))

    def warning(row: TableRow) -> Diagnostic:
        message = Message("The table `{table}` never uses its row `{row}`: no roll gives any of its values.")
        if [each.type for each in finder.subjects] == ["number"] and not possible(row, prover.ranges):
            message = Message(
                "The table `{table}` never uses its row `{row}`: what it looks up stays within {values}.",
                values=stretch_words(*prover.ranges.subjects[table.slot][0]),
            )
        cells = " | ".join(cell.strip() for cell in row.span.text.strip().strip("|").split("|")[: len(finder.subjects)])
        hint = Message("Correct its values, change what the table looks up, or delete the row.")
        if finder.subjects[0].op == "weighted":
            message = Message("The table `{table}` never uses this row: its weight `{row}` is never above 0.")
            hint = Message("Correct its weight, or delete the row.")
        return Diagnostic("unreachable-row", message.given(table=table.name, row=cells), row.span, hint, "warning")

    rows = ((at, row) for at, row in enumerate(finder.table.rows) if row.cells)
    goals = {at: Goal(row.span, partial(possible, row), partial(warning, row), undecided) for at, row in rows}
    return Goals(goals, lambda _: (finder.subjects, ()), finder.rows_reached)


_ROW = Lesson(
    Message("A row that never matches"),
    Message("No inputs and no dice give any of the row's values. Often the dice were changed and the table was not."),
    TABLE.format("7-9", '\n    | 13+   | "triumph" |'),
    ('\n    | 13+   | "triumph" |', ""),
    "warning",
)
ROWS = Check(
    {"unreachable-row": _ROW},
    goals=lambda prover: (_rows(prover, value) for value in prover.rule.values if value.table),
    covered=lambda _, trace: (each.match.span for each in trace.value_traces if each.match),
)


def _answers(rule: Rule) -> Iterator[tuple[Value, Options]]:
    """The result and the reports that are typed by a ladder."""
    for place in (rule.result, *rule.reports):
        if place is not None and isinstance(ladder := rule.values[place].type, Options) and ladder.ordered:
            yield rule.values[place], ladder


def _rungs(rule: Rule, answer: Value, ladder: Options) -> Goals:
    written = _written_rungs(rule, answer)

    def goal(rank: int, option: Option) -> Goal:
        def possible(ranges: Ranges) -> bool:
            low, high = ranges.of[answer.slot]
            return low <= rank <= high and (written is None or rank in written)

        cause = Message("No rule ever gives `{outcome}`, whatever the inputs and the dice.", outcome=option.name)
        hint = Message("Give it a row or a `become` line that can be reached, or take it off the ladder `{ladder}`.")
        warning = Diagnostic("unreachable-outcome", cause, option.span, hint.given(ladder=ladder.name), "warning")
        undecided = Message("Lint could not tell whether any rule gives `{outcome}`.", outcome=option.name)
        return Goal(option.span, possible, lambda: warning, undecided)

    goals = {(rank,): goal(rank, option) for rank, option in enumerate(reversed(ladder.options))}
    return Goals(goals, lambda _: ([slot(answer)], ()))


def _written_rungs(rule: Rule, answer: Value) -> set[int] | None:
    """The rungs that the answer is chosen among, or None if it can also step to others or be given one."""
    rungs = set()
    for place in needed_for(rule.values, [answer.slot]):
        value = rule.values[place]
        steps = any(line.verb in ("up", "down") for line in value.lines)
        if value.type is answer.type and (steps or value.start is None or value.kind == "ask"):
            return None
        for node in (part for root in expressions(value) for part in walk(root) if part.type is answer.type):
            if isinstance(node.op, CallRule | Output):
                return None
            if node.is_constant:
                rungs.add(node.value)
    return rungs


def _covered(prover: Prover, trace: Trace) -> Iterator[Span]:
    given = {"result": trace.result, **dict(trace.reports)}
    for answer, ladder in _answers(prover.rule):
        yield from (option.span for option in ladder.options if option.name == given.get(answer.name))


_OUTCOME = Lesson(
    Message("An outcome that never happens"),
    Message("A ladder types some result or report, and no rule of the ruleset ever gives one of its rungs."),
    "ladder outcome: Critical, Hit, Miss\n\nrule check\n  let die = d20\n  result if die >= 11 then Hit else Miss\n",
    ("else Miss\n", "else Miss\n    natural: become Critical if die = 20\n"),
    "warning",
)
OUTCOMES = Check(
    {"unreachable-outcome": _OUTCOME},
    goals=lambda prover: (_rungs(prover.rule, *each) for each in _answers(prover.rule)),
    covered=_covered,
    costly=True,
)
