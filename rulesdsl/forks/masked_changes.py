"""Finds the changes of a fork that never reach a derived rule, because that rule replaces the same thing."""

from collections.abc import Iterator, Sequence
from functools import cache

from rulesdsl.errors import Diagnostic, Related, Source, Span
from rulesdsl.forks.blame import blame
from rulesdsl.forks.family import Family, Merged
from rulesdsl.forks.merging.merger import merge
from rulesdsl.forks.outline import Children, KeyPath, children, origin_of, own_line, title
from rulesdsl.messages import Message, Plural, code, listing
from rulesdsl.syntax.tree import Statement

_PARTS = (
    "keyword",
    "type",
    "value",
    "items",
    "cards",
    "shape",
    "change",
    "per",
    "when",
    "unless",
    "target",
    "operator",
)


def masked_changes(family: Family) -> list[Diagnostic]:
    """The `masked-change` warnings of a family that compiles, already placed as `blame` would place them."""
    if not family.parents:
        return []
    search = _MaskFinder(family)
    return blame(family, search.find(merge(family)), search.find)


class _MaskFinder:
    def __init__(self, family: Family) -> None:
        lineage = family.lineage()
        self.forks = {each.source: each for each in lineage if each.parents}
        self.lineages = {each.source: {seen.source for seen in each.lineage()} for each in lineage}
        self.before_fork = cache(lambda source: dict(_by_path(children(merge(self.forks[source], 0)), ())))
        """For a fork, each statement of its parents by its path."""
        self.amendments = {
            row.span: step.span for fork in self.forks.values() for step in fork.steps() for row in step.rows
        }
        """The statement that each row of a fork stands under."""

    def find(self, merged: Merged) -> Sequence[Diagnostic]:
        top = children(merged)
        masks: dict[tuple[Span, str], dict[str, Span]] = {}
        for rule in top.values():
            if not (origin := origin_of(rule, top)):
                continue
            own = dict(_by_path(children(rule), ()))
            for path, original in _by_path(children(origin), ()):
                version = own.get(path)
                if not version or version is original:
                    continue
                for span, mask in self._masked((("rule", origin.key), *path), original, version):
                    name = ".".join(title(own[path[:at]]) for at in range(1, len(path) + 1))
                    masks.setdefault((span, name), {})[title(rule)] = mask
        return [_warning(span, name, rules) for (span, name), rules in masks.items()]

    def _masked(self, path: KeyPath, original: Statement, version: Statement) -> Iterator[tuple[Span, Span]]:
        """Each change to `original` that the derived rule's `version` hides, with the line that hides it."""
        source = original.span.source
        is_replaced = version.span != original.span
        if is_replaced and source in self.forks and not self._written_after(version, original, source):
            old = self.before_fork(source).get(path)
            changed = [part for part in _PARTS if old and getattr(old, part) != getattr(original, part)]
            if old and not changed and own_line(old) != own_line(original):
                changed = ["description"]
            if any(getattr(version, part) != getattr(original, part) for part in changed):
                yield original.span, version.span
        kept = set(version.rows)
        inherited = {row.span for row in original.rows}
        mask = next((row.span for row in version.rows if row.span not in inherited), version.span)
        older_rows: dict[Source, set[object] | None] = {}
        for row in original.rows:
            source = row.span.source
            if row in kept or source not in self.forks:
                continue
            if source not in older_rows:
                old = None if self._written_after(version, original, source) else self.before_fork(source).get(path)
                older_rows[source] = set(old.rows) if old else None
            if (rows := older_rows[source]) is not None and row not in rows:
                yield self.amendments.get(row.span, original.span), mask

    def _written_after(self, version: Statement, original: Statement, fork: Source) -> bool:
        """Whether the derived rule's version was written by the fork, or by a file that extends it."""
        spans = {each.span for each in version.rows} - {each.span for each in original.rows}
        spans |= {version.span} - {original.span}
        return any(fork in self.lineages[span.source] for span in spans)


def _by_path(level: Children, path: KeyPath) -> Iterator[tuple[KeyPath, Statement]]:
    for key, statement in level.items():
        yield (*path, key), statement
        yield from _by_path(children(statement), (*path, key))


def _warning(span: Span, name: str, masks: dict[str, Span]) -> Diagnostic:
    cause = Plural(
        "This change doesn't reach the rule {rules}, which replaces `{name}`.",
        "This change doesn't reach the rules {rules}, which replace `{name}`.",
        len(masks),
    ).given(rules=listing(masks), name=name)
    fix = Message(
        "Change it under {amends} too. If it is meant this way, end the line with `# lint: ignore masked-change`.",
        amends=listing(code("amend {rule}", rule=rule) for rule in masks),
    )
    related = tuple(Related(mask, Message("`{rule}` replaces it here.", rule=rule)) for rule, mask in masks.items())
    return Diagnostic("masked-change", cause, span, fix, "warning", related)
