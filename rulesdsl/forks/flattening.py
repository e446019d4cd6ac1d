"""From a family to one rule file that stands alone, with a comment on each line that a fork wrote."""

import re
from collections.abc import Iterable, Iterator
from math import inf

from attrs import evolve

from rulesdsl.errors import RulesError, Span
from rulesdsl.forks.changes import changes
from rulesdsl.forks.derived_rules import as_derived
from rulesdsl.forks.family import Family, Merged, Merging
from rulesdsl.forks.merging.merger import merge
from rulesdsl.forks.new_files import ruleset_name
from rulesdsl.forks.outline import Children, children, dependencies, descendants, key_of, origin_of, title
from rulesdsl.forks.translation import all_marked, census, changed_meaning, reserved_names
from rulesdsl.graphs import reachable
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.statements import BY_WORD, STATEMENTS, TYPES
from rulesdsl.messages import Message, listing, say, suggest
from rulesdsl.messages.quoting import RuleLanguage, writing, written_language
from rulesdsl.model.naming import name_alone
from rulesdsl.syntax.builtins import function_named
from rulesdsl.syntax.formatting.layout import statements_text
from rulesdsl.syntax.parser import parse
from rulesdsl.syntax.tree import Call, Name, Row, Statement, own_expressions, parts
from rulesdsl.words import fold, printable

_MARKS = {"replace": Message("replaced by {file}"), "amend": Message("changed by {file}")}


def show_text(
    family: Family, rule: str | None = None, merging: Merging = merge, language: RuleLanguage | None = None
) -> str:
    """With `rule`, that rule in full and what it needs, without examples. Raises RulesError if the forks don't fit.

    Without a `language` it is the file's own, or else that of a parent whose names the file's would reserve.
    """
    merged = merging(family)
    if merged.errors:
        raise RulesError(*merged.errors)
    used = list(dict.fromkeys(each.source.language for each in reversed(family.lineage())))
    hides_pairs = any(function_named(key, used[0]) == "pairs" for keys in merged.later_rules.values() for key in keys)
    if len(used) == 1 and language in (None, *used) and not hides_pairs:
        with writing(used[0]):
            return _shown(family, rule, merged)
    merged = all_marked(merged)
    top = _rule_and_dependencies(children(merged), rule) if rule else children(merged)
    needed = [evolve(each, origin=None) for each in top.values()]
    refusals = {each: reserved_names(needed, each, {}) for each in ([language] if language else used)}
    if len(refusals) > 1 and all(refusals.values()):
        cause = Message("These files can't be shown as one: each language reserves a name that they use.")
        names = (listing((it.span.text for it in each if it.span), most=3) for each in refusals.values())
        fix = Message("Rename either {names}, or else {others}.", names=next(names), others=next(names))
        raise RulesError.of("file", cause, fix)
    language = min(refusals, key=lambda each: bool(refusals[each]))
    if refusals[language]:
        raise RulesError(*refusals[language])
    with writing(language):
        again = all_marked(merging(Family(parse(statements_text(needed), "shown.rules")))).statements
        if census(again) != census(needed):
            raise RulesError(*changed_meaning(needed, again, language, family.source.path))
        return _shown(family, rule, merged)


def _shown(family: Family, rule: str | None, merged: Merged) -> str:
    top = {key: _reordered(each) for key, each in children(merged).items()}
    if rule is None:
        examples = [each for each in merged.statements if each.keyword == "example"]
        statements = [*_keeping_from(top), *examples]
    else:
        top = _rule_and_dependencies(top, rule)
        statements = [evolve(each, origin=None) for each in top.values()]
    name = Name(ruleset_name(merged.name), merged.span)
    heading = Statement(keyword="ruleset", span=merged.span, name=name, description=merged.description or None)
    remarks = _Remarks(family, top)
    first = statements_text([heading])
    rest = statements_text([*map(_truthful, statements)], remarks.of)
    lines = [*_provenance(family, top if rule else None), *_hidden_functions(merged)]
    provenance = "".join(f"# {printable(line)}\n" for line in lines)
    return "\n".join(filter(None, (first, provenance, rest)))


def _hidden_functions(merged: Merged) -> Iterator[str]:
    """In one file, a rule wins over the function that a parent called by the same name."""
    roots = (expr for each in _statements(merged.statements) for expr in own_expressions(each))
    calls = (each for each in parts(roots) if isinstance(each, Call) and not each.arguments)
    for name in sorted(
        {
            it.name.key
            for it in calls
            if it.name.key in merged.later_rules.get(it.span.source, ()) and it.name.key in FUNCTIONS
        }
    ):
        yield say("Rename the rule `{name}` before you roll this: it hides the function that is used here.", name=name)


def _statements(body: Iterable[Statement]) -> Iterator[Statement]:
    for each in body:
        yield each
        yield from _statements(each.body)


def _reordered(statement: Statement) -> Statement:
    """Merging puts what a fork adds last. Where the place means nothing, put it where a reader looks for it."""
    if statement.keyword in ("rule", "sheet"):
        body = sorted(map(_reordered, statement.body), key=_rank)
        return evolve(statement, body=tuple(body))
    return evolve(statement, rows=in_reading_order(statement.rows)) if statement.rows else statement


def _truthful(statement: Statement) -> Statement:
    """Written out in one file, a line would make its own the description of the line that it replaced."""
    if statement.keyword == "line" and statement.outdated and not statement.verb:
        return evolve(statement, description=name_alone(statement.description or "") or None)
    is_holder = any(each.outdated for each in _statements(statement.body))
    return evolve(statement, body=tuple(map(_truthful, statement.body))) if is_holder else statement


def _rank(statement: Statement) -> int:
    return {"input": 0, "field": 0, "track": 1}.get(statement.keyword, 2)


def in_reading_order(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """The rows of an amended table on one number, rising or falling as those of its first file do."""
    starts = {
        id(row): -inf if (low := row.cells[0][0].low) is None else low
        for row in rows
        if row.cells and len(row.cells) == 1 and not row.cells[0][0].word
    }
    numbered = [row for row in rows if row.cells]
    if len(starts) < len(numbered) or len({row.span.source for row in numbered}) < 2:
        return rows
    first = [starts[id(row)] for row in numbered if row.span.source is numbered[0].span.source]
    numbered.sort(key=lambda row: starts[id(row)], reverse=first[0] > first[-1])
    return (*numbered, *(row for row in rows if not row.cells))


def _by_kind(rule: Statement) -> list[Statement]:
    """In a scene, the order of all its statements counts."""
    return sorted(rule.body, key=lambda each: (_rank(each), "" if rule.is_scene else key_of(each)[0]))


def _rule_and_dependencies(top: Children, rule: str) -> Children:
    key = ("rule", fold(rule))
    if key not in top:
        names = [title(each) for each in top.values() if each.keyword == "rule"]
        hint = suggest(rule, names, Message("The rules are: {names}."), Message("There are no rules."))
        raise RulesError.of("usage", Message("There is no rule `{name}`.", name=rule), hint)
    needed = reachable([key], dependencies(top))
    keys = [each for each in top if each in needed and each != key]
    keys.sort(key=lambda each: each[0] == "rule")
    keys.insert(sum(each[0] != "rule" for each in keys), key)
    return {each: top[each] for each in keys}


def _keeping_from(top: Children) -> list[Statement]:
    """Derived rules keep their `from`, except those that would not then read back as they are."""
    origins = {key: origin for key, each in top.items() if (origin := origin_of(each, top))}
    short = {key: as_derived(top[key], origin) for key, origin in origins.items()}
    for _ in range(2):
        statements = [short.get(key) or evolve(each, origin=None) for key, each in top.items()]
        if not short:
            return statements
        again = merge(Family(parse(statements_text(statements), "shown.rules")))
        read = children(again)
        wrong = [key for key in short if key not in read or _by_kind(read[key]) != _by_kind(top[key])]
        if not wrong and not again.errors:
            return statements
        for key in wrong:
            del short[key]
    return [evolve(each, origin=None) for each in top.values()]


def _provenance(family: Family, only: Children | None) -> Iterator[str]:
    """Which files were merged, and what they removed, since no line is left to say so."""
    lineage = family.lineage()
    if len(lineage) > 1:
        yield say("Merged from {files}.", files=", ".join(each.source.path for each in lineage))
    titles = {title(each) for each in (only or {}).values()}
    for fork in lineage:
        if fork.parents:
            for change in changes(merge(fork, 0), merge(fork)):
                concerned = not only or titles.intersection((*change.rules, change.name.partition(".")[0]))
                if change.change == "removed" and concerned:
                    what = change.name_in(language := written_language())
                    if change.kind in BY_WORD and STATEMENTS[change.kind].named:
                        what = language.word(change.kind, what)
                    yield say("Removed by {file}: {what}", file=fork.source.path, what=what)


class _Remarks:
    """The comment at the end of each line: which fork wrote it, and any `lint: ignore` that it had."""

    def __init__(self, family: Family, top: Children) -> None:
        lineage = family.lineage()
        self.marks: dict[Span, str] = {}
        self.rows: dict[Span, Row] = {}
        for each in lineage:
            self._mark(each, each.declarations(), False)
        self.narrowed = {id(row): mark for table in descendants(top.values()) for row, mark in self._narrowed(table)}
        self.ignores = {
            (comment.source, comment.line): found[0]
            for each in lineage
            for comment in each.file.comments
            if (found := re.search(r"lint:\s*ignore[^#]*", comment.text, re.IGNORECASE))
        }

    def of(self, node: Statement | Row) -> str:
        if isinstance(node, Statement) and node.verb == "remove":
            return ""
        mark = self.narrowed.get(id(node)) or self.marks.get(node.span, "")
        ignore = self.ignores.get((node.span.source, node.span.line), "").strip()
        return "  # ".join(filter(None, (mark, ignore)))

    def _mark(self, family: Family, statements: Iterable[Statement], in_replaced: bool) -> None:
        for each in statements:
            self.rows.update((row.span, row) for row in each.rows)
            if family.parents:
                mark = _MARKS.get(each.verb, _MARKS["replace"] if in_replaced else Message("added by {file}"))
                spans = (each.span, *(row.span for row in each.rows))
                self.marks.update(dict.fromkeys(spans, str(mark.given(file=family.source.path))))
            self._mark(family, each.body, in_replaced or (each.verb == "replace" and each.keyword in ("rule", *TYPES)))

    def _narrowed(self, table: Statement) -> Iterator[tuple[Row, str]]:
        """The rows from which a fork has taken values."""
        sources = list(dict.fromkeys(row.span.source for row in table.rows if row.span in self.marks))
        for row in table.rows if sources else ():
            others = [source.path for source in sources if source is not row.span.source]
            if others and self.rows.get(row.span, row).cells not in (row.cells, ()):
                yield row, say("narrowed by {files}", files=", ".join(others))
