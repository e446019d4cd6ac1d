"""From two families of rule files to all that `diff` says of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from attrs import evolve

from rulesdsl.check.ruleset import with_plain_braces
from rulesdsl.check.statements.examples import example_for
from rulesdsl.diff.comparison import Comparison, RulePair, RuleVersion
from rulesdsl.diff.search import ChangedLines, DifferenceSearch, SearchResult, Verdict
from rulesdsl.diff.structure import HashConser
from rulesdsl.engine.examples import try_example
from rulesdsl.engine.inputs import Situation, name_key
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.sweep.axes import size, swept
from rulesdsl.engine.values import in_english
from rulesdsl.errors import Diagnostic, RulesError, Span
from rulesdsl.forks import Family, merge
from rulesdsl.forks.changes import LineChange, changes
from rulesdsl.forks.family import Merged
from rulesdsl.forks.translation import all_marked
from rulesdsl.limits import DEFAULT_LIMITS, Budget, Limits, Watch
from rulesdsl.loader import bundled, compile_family
from rulesdsl.messages import Message
from rulesdsl.model import Rule
from rulesdsl.model.analysis import answers_of
from rulesdsl.model.naming import NO_NAMES, Names
from rulesdsl.model.sheets import SHEET_RULE
from rulesdsl.words import fold

_MOST_CHANGES = 12
"""So many changes are each looked for on their own, and the rest together."""


class Version(NamedTuple):
    family: Family
    game: Game

    @classmethod
    def of(cls, family: Family, limits: Limits = DEFAULT_LIMITS) -> "Version":
        """Raises RulesError if it doesn't compile."""
        return cls(family, Game(compile_family(family, limits)))


class RuleReport(NamedTuple):
    name: str
    verdict: Verdict
    comparisons: tuple[Comparison, ...] = ()
    tried: int = 0
    """How many sets of inputs were compared."""
    only_old: tuple[str, ...] = ()
    only_new: tuple[str, ...] = ()
    """The inputs that the other version doesn't have, and ignores."""
    names: Names = NO_NAMES


class BrokenExample(NamedTuple):
    """An example that held, and no longer does."""

    title: str
    span: Span
    compiles: bool
    diagnostics: tuple[Diagnostic, ...]


class Report(NamedTuple):
    old: str
    new: str
    """As named on the command line."""
    changes: tuple[LineChange, ...]
    rules: tuple[RuleReport, ...]
    broken: tuple[BrokenExample, ...]
    held: int
    """How many of the old examples held under the old rules."""
    sheets: tuple[RuleReport, ...] = ()
    """For each sheet whose statuses or values may differ, as a rule that works it out."""
    reworded: int = 0
    """How many lines are not among `changes`, since a bundled file only describes them differently."""


def _comparable(old: Family, new: Family) -> tuple[Merged, Merged]:
    """Prose between braces may read as an expression in one language alone, which is no change."""
    if len({each.source.language for side in (old, new) for each in side.lineage()}) == 1:
        return merge(old), merge(new)
    return all_marked(with_plain_braces(merge(old))), all_marked(with_plain_braces(merge(new)))


def compare(
    old: Version, new: Version, rule: str | None = None, inputs: Mapping[str, Any] | None = None, watch: Watch = None
) -> Report:
    """With `inputs`, typed as for `odds`, compares one rule there. Without, finds where `rule` or each one differs."""
    changed, reworded = _line_changes(old.family, new.family)
    pairs, conser = _pair_rules(old.game, new.game, rule, bool(inputs)), HashConser()
    sheet_pairs = [] if rule or inputs else list(_pair_sheets(old.game, new.game))
    reports = []
    for done, (before, after) in enumerate([*pairs, *sheet_pairs]):
        if not before or not after:
            reports += [RuleReport(each.name, "removed" if before else "added") for each in (before, after) if each]
            continue
        if not inputs and conser.of(old.game, before) == conser.of(new.game, after):
            reports.append(RuleReport(after.name, "identical"))
            continue
        pair = RulePair(RuleVersion(old.game, before, after), RuleVersion(new.game, after, before))
        part, lines = _part(watch, done, len(pairs) + len(sheet_pairs)), _changed_lines(changed, before, after)
        found = _given(pair, inputs, part) if inputs else DifferenceSearch(pair, part).run(lines)
        only = _only(pair.old, pair.new), _only(pair.new, pair.old)
        reports.append(RuleReport(after.name, *found, *only, Names(new.game.ruleset, after)))
    rules, sheets = reports[: len(pairs)], [each for each in reports[len(pairs) :] if each.verdict != "identical"]
    tried = list(_try_examples(old, new))
    before_name, after_name = (each.family.argument or each.family.name for each in (old, new))
    broken = tuple(filter(None, tried))
    return Report(before_name, after_name, changed, tuple(rules), broken, len(tried), tuple(sheets), reworded)


def _line_changes(old: Family, new: Family) -> tuple[tuple[LineChange, ...], int]:
    """A release may reword the bundled files. From somebody's copy of one, that is counted and not listed."""
    shelf = {each.source for side in (old, new) for each in side.lineage() if each.path in bundled().values()}

    def is_ours(change: LineChange) -> bool:
        was, now = (span is not None and span.source in shelf for span in (change.old_span, change.new_span))
        return change.reworded and now and not was

    found = changes(*_comparable(old, new))
    return tuple(each for each in found if not is_ours(each)), sum(map(is_ours, found))


def _pair_sheets(old: Game, new: Game) -> Iterator[tuple[Rule, Rule]]:
    """Their statuses, and the values that both have: one that is added or removed is only a line that differs."""
    earlier = {fold(name): rule for name, rule in old.sheet_rules.items()}
    for name, after in new.sheet_rules.items():
        if before := earlier.get(fold(name)):
            shared = set.intersection(*({it.values[at].name for at in it.reports} for it in (before, after)))
            one, other = (
                evolve(it, reports=tuple(at for at in it.reports if it.values[at].name in shared))
                for it in (before, after)
            )
            yield one, other


def _part(watch: Watch, done: int, jobs: int) -> Watch:
    return watch and (lambda share: watch((done + share) / jobs))


def _pair_rules(old: Game, new: Game, rule: str | None, just_one: bool) -> list[tuple[Rule | None, Rule | None]]:
    """Rules by name. Two rulesets that share none are compared by their default rules."""
    before, after = ({fold(name): each for name, each in game.ruleset.rules.items()} for game in (old, new))
    if rule is not None:
        return [(before.get(fold(rule)), after.get(fold(rule)) if fold(rule) in before else new.rule(rule))]
    pairs = [(before.get(key), after.get(key)) for key in {**after, **before}]
    if before and after and before.keys().isdisjoint(after):
        defaults = old.rule(None), new.rule(None)
        pairs = [defaults, *(pair for pair in pairs if pair[0] is not defaults[0] and pair[1] is not defaults[1])]
    return pairs[:1] if just_one else pairs


def _only(version: RuleVersion, other: RuleVersion) -> tuple[str, ...]:
    missing = [value for key, value in version.inputs.items() if key not in other.inputs]
    owners = {value.name for value in missing}
    return tuple(each.name for each in missing if each.kind != "field" or each.name.partition(".")[0] not in owners)


def _changed_lines(changed: Sequence[LineChange], old: Rule, new: Rule) -> list[ChangedLines]:
    found = []
    for change in changed:
        if new.name in change.rules or old.name in change.rules or _on_sheet(change, new):
            places = [[span] if span else [] for span in (change.old_span, change.new_span)]
            if change.kind == "table":
                before, after = (_rows(rule, change.name.rpartition(".")[2]) for rule in (old, new))
                places[0] += [span for row, span in before.items() if row not in after]
                places[1] += [span for row, span in after.items() if row not in before]
            found.append(ChangedLines(*places))
    if rest := found[_MOST_CHANGES:]:
        spans = [list(chain(*version)) for version in zip(*rest, strict=True)]
        found[_MOST_CHANGES:] = [ChangedLines(*spans)]
    return found


def _on_sheet(change: LineChange, rule: Rule) -> bool:
    return fold(SHEET_RULE + change.name.partition(".")[0]) == fold(rule.name)


def _rows(rule: Rule, table: str) -> dict[object, Span]:
    for value in rule.values:
        if fold(value.name) == fold(table) and value.start and value.table:
            first, rows = value.start.operands[0], value.table.rows
            matches = [it.span.text for it in first.operands] if first.op == "weighted" else [it.cells for it in rows]
            answers = (tuple(each.span.text for each in row) for row in answers_of(rule.values, value))
            return dict(zip(zip(matches, answers, strict=True), (row.span for row in rows), strict=True))
    return {}


def _given(pair: RulePair, inputs: Mapping[str, Any], watch: Watch) -> SearchResult:
    """An input, or a value of one, need only suit one of the two versions."""
    blank = Situation(pair.new.game, pair.new.rule)
    axes: dict[str, Sequence[Any]] = {}
    for name, text in inputs.items():
        values = pair.inputs.get(name_key(name)) or [blank.input(name)]
        versions = [version for version in (pair.new, pair.old) if name_key(name) in version.inputs]
        axes[values[0].name] = _axis(versions, values[0].name, text)
    count, limits = size(blank, axes), blank.game.ruleset.limits
    comparisons: list[Comparison] = []
    for values_here in product(*axes.values()):
        point = dict(zip(axes, values_here, strict=True))
        part = _part(watch, len(comparisons), count)
        old, new = pair.odds_at(point, [Budget(limits, part), Budget(limits, part)])
        for odds, version in ((new, pair.new), (old, pair.old)):
            if not odds.known and odds.problem:
                hint = Message("Use fewer dice, or estimate each side with `rulesdsl odds … --samples 100000`.")
                raise RulesError.of("limit", odds.problem.cause, hint)
            if odds.problem and odds.problem.code == "usage":
                _refuse_if_missing(version, point)
        comparisons.append(pair.comparison(point, old, new))
    return "given", tuple(comparisons), count


def _refuse_if_missing(version: RuleVersion, point: Mapping[str, Any]) -> None:
    try:
        situation = version.situation(point)
    except RulesError:
        return
    _ = situation.slots


def _axis(versions: Sequence[RuleVersion], name: str, text: Any) -> Sequence[Any]:
    """The values that the text stands for in either version."""
    found: list[Sequence[Any]] = []
    errors = []
    for version in versions:
        value = version.inputs[name_key(name)]
        try:
            values = swept(value, text) if isinstance(text, str) else None
            found.append([version.situation({name: text}).shown(False)[value.name]] if values is None else values)
        except RulesError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    if len(found) == 1 or (len(found[0]) == 1 == len(found[1]) and in_english(str(text)) != "any"):
        return found[0]
    for each in found:
        size(Situation(versions[0].game, versions[0].rule), {name: each})
    return list(dict.fromkeys(chain(*found)))


def _try_examples(old: Version, new: Version) -> Iterator[BrokenExample | None]:
    """For each example of the old version that holds there: None if it still does."""
    statements = [each for each in old.family.file.statements if each.keyword == "example"]
    for statement, example in zip(statements, old.game.ruleset.examples, strict=True):
        if try_example(old.game, example):
            continue
        try:
            failures = try_example(new.game, example_for(new.game.ruleset, statement))
            yield BrokenExample(example.title, example.span, True, tuple(failures)) if failures else None
        except RulesError as error:
            yield BrokenExample(example.title, example.span, False, error.diagnostics)
