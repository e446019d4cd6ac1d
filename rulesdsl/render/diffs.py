"""A comparison of two rulesets as text, or as data for JSON."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any

from rulesdsl.diff.comparison import RESULT, Comparison, Shifts, Subject
from rulesdsl.diff.report import Report, RuleReport
from rulesdsl.errors import Span
from rulesdsl.forks.changes import LineChange
from rulesdsl.language.french import spoken_keywords
from rulesdsl.messages import Message, Plural, captioned, figure, listing, say
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.model import Plain
from rulesdsl.model.naming import Names
from rulesdsl.model.sheets import SHEET_RULE
from rulesdsl.render.diagnostics.data import diagnostic_data
from rulesdsl.render.odds import figures
from rulesdsl.render.odds.chart import Case, Labeller, chart_of
from rulesdsl.render.odds.tables import NEVER
from rulesdsl.render.odds.text import shortened
from rulesdsl.render.text import PLAIN, Cell, Pen, clipped, columns, each_of, inputs_text, value_text
from rulesdsl.syntax.formatting.retelling import retold
from rulesdsl.words import spoken

_MOST_LINES = 12
"""Of the rule text of one change."""
_MOST_NAMED = 3
_ABSENT = {
    "note": Message("(not said)"),
    "effect": Message("(unchanged)"),
    "ask": Message("(not asked)"),
    "status": Message("(does not hold)"),
}
_CHANGES = {
    "added": (Message("added"), Message("added, and moved")),
    "removed": (Message("removed"), Message("removed, and moved")),
    "replaced": (Message("replaced"), Message("replaced, and moved")),
}
_VERDICTS = {
    "added": Message("Only in the new rules: {rules}."),
    "removed": Message("Only in the old rules: {rules}."),
    "identical": Message("No change in how these roll: {rules}."),
    "equivalent": Message("No change in the odds on any input, each of which was tried: {rules}."),
}
_PROBLEMS = {"refused": Message("{versions} refuse: {cause}"), "usage": Message("{versions} don't take this: {cause}")}


def diff_text(report: Report, pen: Pen = PLAIN) -> str:
    parts = [[f"{pen(report.old, 'bold')} → {pen(report.new, 'bold')}"]]
    if report.changes:
        parts.append([pen(say("What is written differently"), "bold")])
        parts[-1] += (f"  {line}" for change in report.changes for line in _change(pen, change))
    elif not report.reworded:
        parts.append([say("No line of the rules differs.")])
    if report.reworded:
        reworded = Plural(
            "The bundled rules describe {count:,} line in other words. To see it, swap the two rulesets.",
            "The bundled rules describe {count:,} lines in other words. To see them, swap the two rulesets.",
            report.reworded,
        )
        parts.append([str(reworded)])
    shown: dict[object, str] = {}
    for rule in (*report.rules, *report.sheets):
        rewritten = {change.kind for change in report.changes if rule.comparisons and rule.name in change.rules}
        parts += (list(_comparison(pen, rule, each, rewritten, shown)) for each in rule.comparisons)
    parts += [list(_verdicts(pen, (*report.rules, *report.sheets))), list(_examples(pen, report))]
    return "\n\n".join("\n".join(part) for part in parts if part)


def diff_data(report: Report) -> dict[str, Any]:
    return {
        "old": report.old,
        "new": report.new,
        "changes": list(map(_change_data, report.changes)),
        "odds": [_comparison_data(rule.name, each) for rule in report.rules for each in rule.comparisons],
        "rules": [
            {"rule": rule.name, **{key: getattr(rule, key) for key in ("verdict", "tried", "only_old", "only_new")}}
            for rule in report.rules
        ],
        "sheets": [
            {"sheet": sheet.name.removeprefix(SHEET_RULE), "verdict": sheet.verdict}
            | {"odds": [_comparison_data(sheet.name, each) for each in sheet.comparisons]}
            for sheet in report.sheets
        ],
        "examples": [
            {"title": each.title, **_place(each.span), "diagnostics": list(map(diagnostic_data, each.diagnostics))}
            for each in report.broken
        ],
    }


def subject_name(subject: Subject) -> str:
    kind, name = subject
    if kind == "order":
        return say("order key {name}", name=name)
    if kind in ("result", "report", "effect"):
        return retold(f"after({name})" if kind == "effect" else name)
    return say("status {name}", name=name) if kind == "status" else spoken_keywords().word(kind, name)


def old_and_new(shifts: Shifts, key: Callable[[Any], Plain]) -> list[figures.Weights]:
    old = {key(each.value): each.old for each in shifts.values if each.old}
    new = {key(each.value): each.new for each in shifts.values if each.new}
    return [figures.weights(old), figures.weights(new)]


def _change(pen: Pen, change: LineChange) -> Iterator[str]:
    span = change.new_span or change.old_span
    done = Message("moved") if change.moved and change.old == change.new else _CHANGES[change.change][change.moved]
    if change.moved and change.kind == "rule":
        done = Message("now the default rule")
    place = f"  ({span.source.path}:{span.line})" if span else ""
    name = change.name_in(span.source.language if span else ENGLISH)
    yield captioned(pen(name), done) + pen(place, "dim")
    same = change.old == change.new
    for sign, text, style in (("-", None if same else change.old, "red"), (" " if same else "+", change.new, "green")):
        lines = text.split("\n") if text else []
        yield from (pen(f"  {sign} {clipped(line, 200)}", style) for line in lines[:_MOST_LINES])
        if len(lines) > _MOST_LINES:
            more = Plural("and {count:,} more line", "and {count:,} more lines", len(lines) - _MOST_LINES)
            yield pen(f"  {sign} {more}", style)


def _comparison(
    pen: Pen, rule: RuleReport, comparison: Comparison, rewritten: Collection[str], shown: dict[object, str]
) -> Iterator[str]:
    """Notes and effects that only follow from a result that moves are named, and not tabled."""
    moved = [each for each in comparison.shifts if each.moved]
    following = []
    if moved and moved[0].subject == RESULT and not set(rewritten) & {"note", "effect", "ask", "field", "order"}:
        following = [each for each in moved if each.subject.kind not in ("result", "report")]
    tabled = [each for each in comparison.shifts if each not in following]
    if rule.verdict == "changed" and (comparison.old_problem or comparison.new_problem):
        tabled, following = [], []
    inputs = {**comparison.inputs, **({} if following else comparison.answers)}
    given = inputs_text(inputs) or say("its defaults")
    title = say("{rule} with {inputs}", rule=rule.names.rule(rule.name), inputs=given)
    if rule.name.startswith(SHEET_RULE):
        title = say("The sheet {sheet} with {inputs}", sheet=spoken(rule.name.removeprefix(SHEET_RULE)), inputs=given)
    old, new = Message("only the old rules have {names}"), Message("only the new rules have {names}")
    one_sided = [
        str(remark.given(names=listing(names)))
        for remark, only in ((old, rule.only_old), (new, rule.only_new))
        if (names := [name for name in inputs if name in only or name.partition(".")[0] in only])
    ]
    yield pen(title, "bold") + (pen(f"  ({each_of(one_sided)})", "dim") if one_sided else "")
    problems = list(_problems(pen, comparison))
    key = (*problems, *((each.subject, each.values) for each in tabled))
    if rule.verdict == "changed" and shown.setdefault(key, title) != title:
        yield pen("  " + say("The same as {other}.", other=shown[key]))
    else:
        yield from problems
        for place, shifts in enumerate(tabled):
            yield from [""] * bool(place)
            if len(tabled) > 1 and not shifts.moved:
                yield "  " + say("The odds of the result stay as they are.")
            else:
                yield from (f"  {line}" for line in _table(pen, shifts, comparison, rule.names))
    if following:
        yield pen(f"  {_following([subject_name(each.subject) for each in following])}", "dim")
    if comparison.rounds:
        was, now = (figures.number_text(float(each)) for each in comparison.rounds)
        yield "  " + say("Its length changes: {was} rounds on average, and now {now}.", was=was, now=now)
    elif not problems and not moved:
        together = say("Each figure is as it was, but results, notes and effects now go together differently.")
        yield "  " + (together if comparison.differs else say("The same on these inputs."))


def _following(names: Sequence[str]) -> Message:
    if len(names) <= _MOST_NAMED + 1:
        return Message("These move with it: {others}.", others=", ".join(names))
    some = Message("These move with it: {others} and {count:,} more, which `--format json` lists.")
    return some.given(others=", ".join(names[:_MOST_NAMED]), count=len(names) - _MOST_NAMED)


def _problems(pen: Pen, comparison: Comparison) -> Iterator[str]:
    old, new = comparison.old_problem, comparison.new_problem
    sides = [(say("The old rules"), old), (say("The new rules"), new)]
    for versions, problem in [(say("Both versions"), old)] if old and new and old.cause == new.cause else sides:
        if problem:
            sentence = _PROBLEMS.get(problem.code, Message("{versions} can fail ({code}): {cause}"))
            yield pen(f"  {sentence.given(versions=versions, code=problem.code, cause=problem.cause)}", "yellow")
        elif old or new:
            yield "  " + say("{versions} allow it.", versions=versions)


def _table(pen: Pen, shifts: Shifts, comparison: Comparison, names: Names) -> list[str]:
    both = not comparison.old_problem and not comparison.new_problem
    header = names.of(subject_name(shifts.subject), str), say("old"), say("new"), say("shift") * both
    rows = [[pen.cell(cell, "dim") for cell in header]]

    def row(label: str, old: str, new: str, shift: str) -> list[Cell]:
        cells = [pen.cell(each, "dim" if each == NEVER else "") for each in (old, new)]
        return [pen.cell(clipped(label, 70)), *cells, pen.cell(shift * both, "cyan" if "+" in shift else "yellow")]

    for label, old, new in _rows(shifts):
        before, after = (figures.chance_text(each) if each else NEVER for each in (old, new))
        rows.append(row(label, before, after, figures.shift_text(new - old)))
    if both and shifts.subject.kind != "effect" and all(type(each.value) is int for each in shifts.values):
        old_mean, new_mean = (figures.mean_and_spread(each)[0] for each in old_and_new(shifts, int))
        moved = figure(f"{new_mean - old_mean:+.2f}") if abs(new_mean - old_mean) >= 0.005 else ""
        rows.append(row(say("mean"), figures.number_text(old_mean), figures.number_text(new_mean), moved))
    return columns(rows, (1, 2, 3), widest=72)


def _rows(shifts: Shifts) -> Iterator[tuple[str, Fraction, Fraction]]:
    if all(type(each.value) is int for each in shifts.values):
        chart = shortened(chart_of("number", list(map(Case, old_and_new(shifts, int)))))
        olds, news = map(chart.chances, chart.cases)
        yield from zip([each.label for each in chart.outcomes], olds, news, strict=True)
        return
    for value, old, new in shifts.for_people:
        yield shift_label(shifts, value), old, new


def shift_label(shifts: Shifts, value: Plain | None, label: Labeller = value_text) -> str:
    if value is None:
        return str(_ABSENT.get(shifts.subject.kind, Message("(none)")))
    return say("asked") if shifts.subject.kind == "ask" else label(value, shifts.type)


def _verdicts(pen: Pen, rules: Sequence[RuleReport]) -> Iterator[str]:
    for verdict, sentence in _VERDICTS.items():
        if names := [rule.name for rule in rules if rule.verdict == verdict]:
            yield pen(str(sentence.given(rules=listing(names))))
    unknown = Message("Can't tell whether `{rule}` is affected: no difference showed on {tried}, but others remain.")
    for rule in rules:
        if rule.verdict == "unknown":
            tried = Plural("{count:,} set of inputs", "{count:,} sets of inputs", rule.tried)
            yield pen(str(unknown.given(rule=rule.name, tried=tried)), "yellow")


def _examples(pen: Pen, report: Report) -> Iterator[str]:
    if report.broken:
        title = Message("Examples of {old} that no longer hold ({failed:,} of {count:,})", failed=len(report.broken))
        yield pen(str(title.given(old=report.old, count=report.held)), "bold")
    elif report.held == 2:
        yield pen(say("Both examples of {old} still hold.", old=report.old))
    elif report.held:
        held = Plural("The example of {old} still holds.", "All {count:,} examples of {old} still hold.", report.held)
        yield pen(str(held.given(old=report.old)))
    for example in report.broken:
        yield f"  {pen(example.title, 'red')}{pen(f'  ({example.span.source.path}:{example.span.line})', 'dim')}"
        for each in example.diagnostics:
            if example.compiles and each.span and each.span != example.span:
                yield pen(f"    {clipped(each.span.text, 200)}", "dim")
            yield pen(f"    {each.cause if example.compiles else Message('It no longer fits the rules.') + each.cause}")


def _place(span: Span) -> dict[str, Any]:
    return {"file": span.source.path, "line": span.line}


def _change_data(change: LineChange) -> dict[str, Any]:
    span = change.new_span or change.old_span
    keys = ("name", "change", "kind", "old", "new", "moved", "rules")
    return {key: getattr(change, key) for key in keys} | (_place(span) if span else {})


def _comparison_data(rule: str, comparison: Comparison) -> dict[str, Any]:
    moved: dict[Subject, list[dict[str, Any]]] = {
        each.subject: [
            {"value": value, "old": figures.fraction_text(old), "new": figures.fraction_text(new)}
            for value, old, new in each.values
            if old != new
        ]
        for each in comparison.shifts
    }
    data: dict[str, Any] = {"rule": rule, "inputs": comparison.inputs, "differs": comparison.differs}
    data |= {"shifts": moved.pop(RESULT, []), "answers": comparison.answers}
    data["others"] = [{"kind": each.kind, "of": each.name, "shifts": shifts} for each, shifts in moved.items()]
    if comparison.rounds:
        data["mean_rounds"] = dict(zip(("old", "new"), map(figures.fraction_text, comparison.rounds), strict=True))
    for side, problem in (("old", comparison.old_problem), ("new", comparison.new_problem)):
        if problem:
            data[f"{side}_problem"] = {"code": problem.code, "message": str(problem.cause)}
    return data
