"""From a family to the one ruleset that it describes: every file applied, then every `from` written out."""

from collections.abc import Iterator
from functools import partial
from operator import is_

from attrs import evolve

from rulesdsl.errors import Diagnostic, RulesError, Source, Span
from rulesdsl.forks.family import Fallback, Family, Merged
from rulesdsl.forks.merging import mistakes
from rulesdsl.forks.merging.editing import MOST_GUESSES, Editor
from rulesdsl.forks.merging.history import ALL_FILES, FamilyFile, History, Namespace, Owners, Revision
from rulesdsl.forks.merging.replaced_result import fallback
from rulesdsl.language.statements import TYPES, WITH_LINES, WITH_OPTIONS
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.model.naming import handed_down
from rulesdsl.syntax.table_rows import reread
from rulesdsl.syntax.tree import Expr, Member, Name, Row, Statement, Written

_MOST_INHERITED = 200_000
"""Each `from` copies a rule, so a short file could otherwise describe a huge ruleset."""


def merge(family: Family, upto: int | None = None) -> Merged:
    """With `upto`, the file counts only for its first so many `steps()`, and without its examples."""
    lineage = family.lineage()
    errors = [error for each in lineage for error in (*each.file.errors, *each.errors)]
    statements: list[Statement] = []
    duplicates: list[tuple[str, Statement]] = []
    fallbacks: dict[str, Fallback] = {}
    if not any(_lacks_a_file(each) for each in lineage):
        try:
            merger = _Merger(lineage, errors)
            statements, duplicates, fallbacks = merger.statements(upto), merger.duplicates(), merger.fallbacks()
            statements += [each for each in family.file.statements if each.keyword == "example" and upto is None]
        except RulesError as refusal:
            errors += refusal.diagnostics
    heading = family.heading
    span = heading.span if heading else Span(family.source, 1, 1, 1, 1)
    description = (heading.description if heading else None) or ""
    found = tuple(statements), tuple(dict.fromkeys(errors)), tuple(duplicates)
    merged = Merged(family.name, description, span, *found, _later_rules(lineage), fallbacks)
    return merged if all(each.source.language is ENGLISH for each in lineage) else _with_builtins(merged)


def _with_builtins(merged: Merged) -> Merged:
    from rulesdsl.syntax.builtins import OwnNames, with_builtins

    marked = partial(with_builtins, known=OwnNames.of(merged.statements, merged.later_rules))
    return evolve(
        merged,
        statements=tuple(map(marked, merged.statements)),
        duplicates=tuple((key, marked(each)) for key, each in merged.duplicates),
        fallbacks={key: evolve(each, rule=marked(each.rule)) for key, each in merged.fallbacks.items()},
    )


def _later_rules(lineage: list[Family]) -> dict[Source, frozenset[str]]:
    seen: dict[Family, frozenset[str]] = {}
    for each in lineage:
        own = (it.key for it in each.file.statements if it.keyword == "rule")
        seen[each] = frozenset(own).union(*(seen[parent] for parent in each.parents))
    return {each.source: seen[lineage[-1]] - seen[each] for each in lineage}


def _lacks_a_file(family: Family) -> bool:
    """Whether a whole file is missing, so that any name might have been declared."""
    statements = family.file.statements
    unread = family.errors or (family.file.errors and not statements)
    return bool(unread) or any(each.keyword == "extends" and each.broken for each in statements)


class _Merger:
    def __init__(self, lineage: list[Family], errors: list[Diagnostic]) -> None:
        self.errors = errors
        self.files: dict[Family, FamilyFile] = {}
        for at, family in enumerate(lineage):
            bits = 1 << at
            for parent in family.parents:
                bits |= self.files[parent].lineage
            self.files[family] = FamilyFile(family, 1 << at, bits)
        self.own = self.files[lineage[-1]]
        self.top = Namespace(self.own)
        self.types: list[Statement] = []
        self.rules: dict[str, Revision] = {}
        self.expanded: dict[str, tuple[Statement, Namespace]] = {}
        self.inherited = 0

    def statements(self, upto: int | None) -> list[Statement]:
        for family, file in self.files.items():
            Editor(file, self.top, self.errors).apply_file(family.declarations(upto if file is self.own else None))
        found = [revision for entry in self.top if not (revision := self._resolve(entry, (), self.top)).removed]
        self.types = [each.statement for each in found if each.statement.keyword in WITH_OPTIONS]
        self.rules = {each.statement.key: each for each in found if each.statement.keyword == "rule"}
        self._expand_rules()
        whole = [self.expanded[s.key][0] if s.keyword == "rule" else s for s in (each.statement for each in found)]
        return whole + self.top.unnamed

    def duplicates(self) -> list[tuple[str, Statement]]:
        scopes = {"": self.top} | {key: scope for key, (_, scope) in self.expanded.items()}
        return [(key, each) for key, scope in scopes.items() for each in scope.duplicates]

    def fallbacks(self) -> dict[str, Fallback]:
        ranks = {family.source: at for at, family in enumerate(self.files)}
        results: dict[str, dict[Source, Expr | None]] = {}
        found = {}
        for key, (rule, scope) in self.expanded.items() if len(ranks) > 1 else ():
            entry = scope.entries.get(("value", "result"))
            own = [each.statement for each in entry.revisions.values() if not each.removed] if entry else []
            earlier = results.get(rule.origin.key, {}) if rule.origin else {}
            results[key] = earlier | {each.span.source: each.value for each in own}
            if other_form := fallback(rule, results[key], ranks):
                found[key] = other_form
        return found

    def _expand_rules(self) -> None:
        """Each rule after the one that it starts from, without recursion: a chain of `from` may be long."""
        unknown_origins: dict[str, list[Statement]] = {}
        for key in self.rules:
            chain: dict[str, Statement] = {}
            while key in self.rules and key not in self.expanded and key not in chain:
                rule = chain[key] = self.rules[key].statement
                key = rule.origin.key if rule.origin and not rule.broken else ""
            if key in chain:
                cycle = list(chain.values())[list(chain).index(key) :]
                at = cycle.index(min(cycle, key=lambda each: (self.rules[each.key].file.bit, each.span.line)))
                self.errors.append(mistakes.origin_cycle(cycle[at:] + cycle[:at]))
            elif key and key not in self.rules:
                unknown_origins.setdefault(key, []).append(rule)
            for rule in reversed(chain.values()):
                self.expanded[rule.key] = self._expand(rule)
        # The name of a rule with a syntax error is a guess, which may have run two words together.
        guessed = [key for key, each in self.rules.items() if each.statement.broken]
        for key, derived_rules in unknown_origins.items():
            if not any(key in guess for guess in guessed):
                self._report_unknown_origin(key, derived_rules)

    def _expand(self, rule: Statement) -> tuple[Statement, Namespace]:
        revision = self.rules[rule.key]
        origin = self.expanded.get(rule.origin.key) if rule.origin else None
        scope = Namespace(revision.file)
        if rule.broken or (rule.origin and (not origin or origin[0].broken)):
            return evolve(rule, broken=True, origin=None, body=()), scope
        if origin:
            self.inherited += len(origin[1].entries) + len(origin[1].duplicates)
            if self.inherited > _MOST_INHERITED:
                cause = Message("Rules with `from` copy more than the limit of {most:,} statements in all.")
                hint = Message("Call the shared rule instead of starting from it.")
                raise RulesError.of("limit", cause.given(most=_MOST_INHERITED), hint, rule.span)
            scope, rule = origin[1].derived(), evolve(rule, is_scene=rule.is_scene or origin[0].is_scene)
            if rule.description is None:
                rule = evolve(rule, description=handed_down(origin[0].description))
        for file, edit in revision.inner.pending:
            Editor(file, self.top, self.errors).apply(scope, (rule,), edit.body)
        return _with_body(rule, self._body(scope, (rule,))), scope

    def _report_unknown_origin(self, key: str, derived_rules: list[Statement]) -> None:
        entry = self.top.entries.get(("rule", key))
        if entry and entry.final:
            self.errors.append(mistakes.removed_origin(entry.final, derived_rules))
        elif not self.top.unnamed:
            for rule in derived_rules:
                rules = self.rules.values() if len(self.errors) < MOST_GUESSES else ()
                self.errors.append(mistakes.unknown_origin(rule, [each.statement for each in rules]))

    def _body(self, scope: Namespace, owners: Owners) -> list[Statement]:
        found = [entry.final or self._resolve(entry, owners, scope) for entry in scope]
        return [each.statement for each in found if not each.removed] + scope.unnamed

    def _resolve(self, entry: History, owners: Owners, scope: Namespace) -> Revision:
        """The final revision of a name, with all that is under it. One in conflict is left as `broken`."""
        revision = entry.visible(ALL_FILES)
        assert revision
        statement = revision.statement
        if in_conflict := self._report_conflict(entry, owners):
            statement = evolve(statement, broken=True)
        if statement.before or statement.after:
            statement = evolve(statement, before=None, after=None)
        if not revision.removed and statement.keyword != "rule":
            lines = self._body(revision.inner, (*owners, statement))
            if in_conflict and statement.keyword in TYPES:
                lines += _losing_parts(entry, revision, lines)
            if statement.keyword in (*WITH_LINES, *TYPES):
                statement = _with_body(statement, lines)
            elif lines:
                if not statement.broken:
                    self.errors.append(mistakes.stranded_lines(owners, statement, lines))
                statement = evolve(statement, body=(), broken=True)
            elif statement.body:
                statement = evolve(statement, body=())
            if statement.keyword == "table" and not statement.broken:
                if (rows := self._rows(statement, statement.rows, scope)) is not statement.rows:
                    statement = evolve(statement, rows=rows)
                if entry.inner_edits:
                    statement = self._amended_table(entry, revision, statement, owners, scope)
        entry.final = revision if statement is revision.statement else revision._replace(statement=statement)
        return entry.final

    def _report_conflict(self, entry: History, owners: Owners) -> bool:
        if len(entry.revisions) < 2 and not entry.inner_edits and not entry.conflicts_with_origin:
            return False
        for first, second in _conflicts(entry):
            if any(each.statement.broken and not each.removed for each in (first, second)):
                return True
            if first.file.is_unrelated_to(second.file):
                first, second = sorted((first, second), key=lambda each: each.file.bit)
                child = self._first_descendant(first.file, second.file)
                self.errors.append(mistakes.conflict(owners, first, second, child))
                return True
            if first is entry.inherited:
                self.errors.append(mistakes.breaks_derived(owners, first, second))
                return True
        return False

    def _first_descendant(self, first: FamilyFile, second: FamilyFile) -> FamilyFile:
        """The first file that extends both."""
        return next(file for file in self.files.values() if file.sees(first) and file.sees(second))

    def _rows(self, table: Statement, rows: tuple[Row, ...], scope: Namespace) -> tuple[Row, ...]:
        """As the table reads them, now that its own line is settled."""
        shape = table.shape
        if all(row.shape == shape for row in rows):
            return rows

        def is_known(name: Name) -> bool:
            if table.weighted:
                return any(("value", name.key) in each.entries for each in (scope, self.top))
            return any(name == option.name for kind in self.types for option in kind.body)

        read, errors = reread(table, rows, self.own.family.file.limits, is_known)
        self.errors += errors
        return read

    def _amended_table(
        self, entry: History, revision: Revision, table: Statement, owners: Owners, scope: Namespace
    ) -> Statement:
        from rulesdsl.forks.merging.rows import AmendedRows, Layer
        from rulesdsl.forks.merging.weighted_rows import WeightedRows

        amendments = list(revision.inner.pending)
        for edited in entry.discarded_edits(revision, ALL_FILES):
            amendments += [each for each in edited.inner.pending if each[0] is edited.file]
        amendments.sort(key=lambda each: each[0].bit)
        # Rows that came through `from` are older than any that this rule writes, whoever wrote them.
        through_from = entry.inherited and entry.inherited.inner is revision.inner
        first = FamilyFile(revision.file.family, 0, ALL_FILES) if through_from else revision.inner.file
        layers = [Layer(first, table.rows)]
        layers += [Layer(file, self._rows(table, edit.rows, scope)) for file, edit in amendments]
        amended = WeightedRows(layers) if table.weighted else AmendedRows(layers, len(table.items), self._siblings)
        for conflict in amended.conflicts():
            (one, _), (other, _) = conflict.rows
            if not any(file.sees(one) and file.sees(other) for file in entry.revisions):
                self.errors.append(mistakes.row_conflict(owners, table, *conflict, self._first_descendant(one, other)))
        return evolve(table, rows=amended.rows())

    def _siblings(self, word: Name | Member | Written) -> list[Name | Member | Written]:
        """All the options of the type that a cell's word belongs to."""
        if isinstance(word, Written):
            return [Written(flag, word.span) for flag in (True, False)] if isinstance(word.value, bool) else []
        owner, name = (word.owner, word.name) if isinstance(word, Member) else (None, word)
        for kind in self.types:
            if owner in (None, kind.name) and any(option.name == name for option in kind.body):
                taken = {option.key for other in self.types if other is not kind for option in other.body}
                names = [Name(option.name.text, word.span) for option in kind.body if option.name]
                return [Member(kind.name, each, None, word.span) if each.key in taken else each for each in names]
        return []


def _losing_parts(entry: History, revision: Revision, parts: list[Statement]) -> list[Statement]:
    """The options or fields that only the other side of a conflict has, so that what reads them is not reported."""
    sides = (*entry.heads(ALL_FILES), *entry.discarded_edits(revision, ALL_FILES))
    found = (each.visible(ALL_FILES) for side in sides for each in side.inner)
    others = {each.statement.key: each.statement for each in found if each and not each.removed}
    own = {part.key for part in parts}
    return [evolve(part, before=None, after=None, broken=True) for key, part in others.items() if key not in own]


def _with_body(statement: Statement, body: list[Statement]) -> Statement:
    unchanged = len(body) == len(statement.body) and all(map(is_, body, statement.body))
    return statement if unchanged else evolve(statement, body=tuple(body))


def _conflicts(entry: History) -> Iterator[tuple[Revision, Revision]]:
    """The pairs of revisions that can't both hold, and that no later file has chosen between."""
    heads = entry.heads(ALL_FILES)
    for at, head in enumerate(heads):
        yield from ((earlier, head) for earlier in heads[:at] if not earlier.agrees(head))
    head = heads[-1]
    # A table that one parent rewrites and another amends is compared value by value instead.
    if head.removed or head.statement.keyword != "table":
        yield from ((head, edited) for edited in entry.discarded_edits(head, ALL_FILES))
    inherited = entry.inherited
    if entry.conflicts_with_origin and inherited and entry.is_unresolved(inherited, ALL_FILES):
        same_change = inherited.agrees(head) and (head.removed or inherited.file.is_unrelated_to(head.file))
        if not same_change:
            yield inherited, head
