"""From any two merged rulesets to the lines in which they differ, each with the rules that it can affect."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal, NamedTuple

from attrs import evolve

from rulesdsl.errors import Span
from rulesdsl.forks.derived_rules import as_derived
from rulesdsl.forks.family import Merged
from rulesdsl.forks.outline import Children, Key, KeyPath, children, dependencies, origin_of, own_line, title
from rulesdsl.graphs import reachable
from rulesdsl.language.statements import ENDINGS, PLACED, Keyword
from rulesdsl.messages.quoting import RuleLanguage, writing
from rulesdsl.syntax.formatting.layout import statements_text
from rulesdsl.syntax.tree import Statement

_ORDERED = ("line", "option", "effect")
"""The statements whose place changes what a roll gives."""


class LineChange(NamedTuple):
    name: str
    """Such as `action.result.threat`, `action.tired`, `outcome.Legendary` or `threshold`."""
    change: Literal["added", "removed", "replaced"]
    kind: Keyword
    """The keyword, or `line` or `option`. It tells a value from a require or an effect of the same name."""
    old: str | None
    new: str | None
    """Rule text. What is added or removed comes with all that is under it; a table, with the rows that differ."""
    old_span: Span | None
    new_span: Span | None
    rules: tuple[str, ...]
    """The rules whose rolls it may change: its own, those that inherit it, and those that call any of them."""
    moved: bool = False
    """It stands in another place. For a rule: it has become the default one."""
    reworded: bool = False
    """Only its description differs."""

    def name_in(self, language: RuleLanguage) -> str:
        """With the parts that are keywords, such as `result` or `at most`, as a file of that language writes them."""
        *above, last = language.path(self.name).split(".")
        return ".".join([*above, language.word(last) if self.kind in (*ENDINGS, "order") else last])


class _Difference(NamedTuple):
    path: KeyPath
    name: str
    kind: Keyword
    old: Statement | None
    new: Statement | None
    moved: bool


def changes(old: Merged, new: Merged) -> list[LineChange]:
    """In the order of the new ruleset. What a rule inherits through `from` is listed once, under its origin."""
    before, after = children(old), children(new)
    found = {each.path: each for each in _differences(before, after, (), "")}
    rules_of: dict[KeyPath, list[Key]] = {}
    for path in found:
        rules_of.setdefault(_origin_path(path, found, before, after), []).append(path[0])

    users: dict[Key, set[Key]] = {}
    for top in (before, after):
        for user, needed in dependencies(top).items():
            for key in needed:
                users.setdefault(key, set()).add(user)
    rules = {key: title(each) for key, each in (after | before | after).items() if each.keyword == "rule"}
    ranks = {key: rank for rank, key in enumerate(rules)}
    affected: dict[KeyPath, tuple[str, ...]] = {}
    listed = []
    for path, difference in found.items():
        if starts := tuple(rules_of.get(path, ())):
            if starts not in affected:
                keys = sorted(reachable(starts, users) & rules.keys(), key=ranks.__getitem__)
                affected[starts] = tuple(rules[key] for key in keys)
            listed.append(_change(difference, affected[starts], before, after)._replace(reworded=_reworded(difference)))
    return listed


def _differences(
    before: Children, after: Children, path: KeyPath, prefix: str, in_scene: bool = False
) -> Iterator[_Difference]:
    moved = _moved(before, after, PLACED if in_scene else _ORDERED)
    for key in _in_order(before, after):
        old, new = before.get(key), after.get(key)
        name = prefix + title(new or before[key])
        if not old or not new or key in moved or own_line(old) != own_line(new) or set(old.rows) != set(new.rows):
            yield _Difference((*path, key), name, (new or before[key]).keyword, old, new, key in moved)
        if old and new and (old.body or new.body):
            yield from _differences(children(old), children(new), (*path, key), f"{name}.", new.is_scene)


def _reworded(difference: _Difference) -> bool:
    old, new = difference.old, difference.new
    if not old or not new or difference.moved:
        return False
    return evolve(own_line(old), description=new.description) == own_line(new) and set(old.rows) == set(new.rows)


def _in_order(before: Children, after: Children) -> list[Key]:
    """The new keys, with each removed one after the key that it used to follow."""
    following: dict[Key | None, list[Key]] = {}
    last = None
    for key in before:
        if key in after:
            last = key
        else:
            following.setdefault(last, []).append(key)
    return following.get(None, []) + [each for key in after for each in (key, *following.get(key, ()))]


def _moved(before: Children, after: Children, ordered: tuple[str, ...]) -> set[Key]:
    """The fewest statements that must have moved: those outside a longest increasing subsequence of places."""
    places = {key: place for place, key in enumerate(before)}
    shared = [key for key in after if key in places and after[key].keyword in ordered]
    tails: list[Key] = []
    previous: dict[Key, Key | None] = {}
    for key in shared:
        length = bisect_left(tails, places[key], key=places.__getitem__)
        previous[key] = tails[length - 1] if length else None
        tails[length : length + 1] = [key]
    moved = set(shared)
    stayed = tails[-1] if tails else None
    while stayed:
        moved.remove(stayed)
        stayed = previous[stayed]
    was, now = (next((key for key in top if key[0] == "rule"), None) for top in (before, after))
    if now and was != now and was in after and now in before:
        moved.add(now)
    return moved


def _origin_path(path: KeyPath, found: dict[KeyPath, _Difference], before: Children, after: Children) -> KeyPath:
    """Follow `from` for as long as the origin has the very same difference."""
    while len(path) > 1:
        was, now = origin_of(before[path[0]], before), origin_of(after[path[0]], after)
        if not was or not now or was.key != now.key:
            break
        own, inherited = found[path], found.get((("rule", now.key), *path[1:]))
        if not inherited or _content(own) != _content(inherited):
            break
        path = inherited.path
    return path


def _content(difference: _Difference) -> object:
    old, new = _shown(difference)
    return old and evolve(old, body=()), new and evolve(new, body=()), difference.moved


def _shown(difference: _Difference) -> tuple[Statement | None, Statement | None]:
    old, new = difference.old, difference.new
    if not old or not new:
        return old, new
    shared = set(old.rows) & set(new.rows)
    old, new = (evolve(it, body=(), rows=tuple(row for row in it.rows if row not in shared)) for it in (old, new))
    return old, new


def _change(difference: _Difference, rules: tuple[str, ...], before: Children, after: Children) -> LineChange:
    old, new = _shown(difference)
    new_span = new.span if new else None
    if old and new and new.rows and own_line(old) == own_line(new):
        new_span = new.rows[-1].span
    change: Literal["added", "removed", "replaced"] = "replaced" if old and new else "added" if new else "removed"
    texts, spans = (_text(old, before), _text(new, after)), (old.span if old else None, new_span)
    return LineChange(difference.name, change, difference.kind, *texts, *spans, rules, difference.moved)


def _text(statement: Statement | None, top: Children) -> str | None:
    if not statement:
        return None
    if statement.body and (origin := origin_of(statement, top)):
        statement = as_derived(statement, origin)
    with writing(statement.span.source.language):
        return statements_text([statement]).rstrip("\n").removesuffix(":").rstrip(" ")
