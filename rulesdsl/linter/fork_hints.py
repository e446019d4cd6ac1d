"""Takes a finding that a fork has to mend in what it inherits, and gives a fix in the words that a fork can write."""

from collections.abc import Iterator
from typing import NamedTuple

from rulesdsl.errors import Diagnostic, Span
from rulesdsl.linter.checks.table_gap import Gap
from rulesdsl.messages import NOTHING, Message, code
from rulesdsl.model import Ruleset, Value


class _Inherited(NamedTuple):
    span: Span
    amend: str | Message
    """What follows `amend` to reach it; empty at the top level."""
    name: str | Message
    """What follows `remove`."""
    value: Value | None = None


def fix_in_fork(ruleset: Ruleset, finding: Diagnostic, arises: Span) -> Message:
    """`arises` is where lint found it, before it was moved to the fork's line."""
    found = [it for it in _declared(ruleset) if it.span.source is arises.source and it.span.line == arises.line]
    if not found:
        return finding.fix
    _, amend, name, value = found[0]
    inherited = arises != finding.span
    if value and value.table and finding.code in ("table-gap", "table-overlap"):
        inherited |= any(row.span.source is not arises.source for row in value.table.rows)
    return _fix(finding, amend, name) if inherited else finding.fix


def _fix(finding: Diagnostic, amend: str | Message, name: str | Message) -> Message:
    before, after = NOTHING, NOTHING
    if finding.severity == "warning":
        after = Message("If it is what you want, end this line with `# lint: ignore {code}`.", code=finding.code)
    if isinstance(gap := finding.part, Gap):
        fix = Message("Under `amend {amend}`, write `amend table {name}` and then a row such as `| {cells} | … |`.")
        fix = fix.given(cells=gap.cells)
        if gap.floor:
            after = Message("Or write `add {value}.floor: at least {least}` there.", value=gap.floor[0])
            after = after.given(least=gap.floor[1])
    elif finding.code == "table-overlap":
        fix = Message("Under `amend {amend}`, write `amend table {name}` and then one row for those values.")
    elif finding.code == "unreachable-row":
        fix = Message("Under `amend {amend}`, write `replace table {name}` and then the rows to keep.")
    elif finding.code in ("dead-line", "unused", "unreachable-outcome"):
        fix = Message("Under `amend {amend}`, write `remove {name}`.") if amend else Message("Write `remove {name}`.")
    else:
        before, fix = finding.fix, Message("To change `{name}` in a fork, `replace` it under `amend {amend}`.")
    return before + fix.given(amend=amend, name=name) + after


def _declared(ruleset: Ruleset) -> Iterator[_Inherited]:
    """What a sheet or a rule declares comes before the copies that other rules have of it."""
    yield from (_Inherited(each.span, "", code("setting {name}", name=each.name)) for each in ruleset.settings)
    for ladder in ruleset.types.values():
        amend = code("ladder {name}", name=ladder.name)
        yield from (_Inherited(each.span, amend, each.name) for each in ladder.options)
    for sheet in ruleset.sheets.values():
        yield from (each for value in sheet.values for each in _parts(value, code("sheet {name}", name=sheet.name)))

    def depth(name: str) -> int:
        origin = ruleset.rules[name].origin
        return 1 + depth(origin) if origin else 0

    for rule in map(ruleset.rules.__getitem__, sorted(ruleset.rules, key=depth)):
        yield from (each for value in rule.all_values for each in _parts(value, rule.name))
        for keyword, statements in (("require", rule.requires), ("note", rule.notes), ("effect", rule.effects)):
            for each in statements:
                yield _Inherited(each.span, rule.name, code("{keyword} {name}", keyword=keyword, name=each.name))


def _parts(value: Value, amend: str | Message) -> Iterator[_Inherited]:
    name = value.name.partition(".")[0] if value.kind != "result" else value.name
    if value.kind != "working":
        spans = value.span, *(row.span for row in (value.table.rows if value.table else ()))
        yield from (_Inherited(span, amend, name, value) for span in spans)
        for line in value.all_lines:
            yield _Inherited(line.span, amend, code("{name}.{label}", name=name, label=line.label))
