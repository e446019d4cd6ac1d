"""Pins: comments in a fork that record what its parents say for each thing that it replaces or removes.

They let lint tell when a parent has been corrected under a line that hides the correction.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulesdsl.errors import Diagnostic, Related, Span
from rulesdsl.forks.family import Family, Merged
from rulesdsl.forks.merging.editing import keeps_inner
from rulesdsl.forks.merging.merger import merge
from rulesdsl.forks.outline import Key, children, key_of, own_line, title
from rulesdsl.language.statements import namespace
from rulesdsl.messages import NOTHING, Message, listing
from rulesdsl.messages.quoting import ENGLISH, writing
from rulesdsl.syntax.formatting.layout import statements_text
from rulesdsl.syntax.formatting.retelling import LINES, retold
from rulesdsl.syntax.lines import LINE_END, rule_text
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold, printable

_PIN = re.compile(r"#\s*pinned\s+(\w+)\s+([^:]*[^\s:])\s*:(.*)")
_HEADING = re.compile(r"# pinned: .*`rulesdsl pin`.*")
_ABOUT = Message("what the parents said for each thing that this file hides. `rulesdsl pin` writes these lines.")
_ROWS = "rows"
_MOST_QUOTED = 5


class Pin(NamedTuple):
    kind: str
    """A namespace, or `rows` for those that an `amend table` overrides."""
    name: str
    lines: tuple[str, ...]
    """What the parents say."""
    edit: Span
    where: Span
    """In a parent."""

    @property
    def key(self) -> Key:
        return self.kind, fold(self.name)


def pins(fork: Family) -> list[Pin]:
    """As the parents now stand. The fork must compile."""
    own = {each.key: each for each in fork.declarations() if each.keyword == "rule" and each.verb in ("", "add")}
    found = _PinFinder(fork, own).under(fork.declarations(), [merge(each) for each in fork.parents], merge(fork), "")
    once: dict[Key, Pin] = {}
    for pin in found:
        once.setdefault(pin.key, pin)
    return list(once.values())


class _PinFinder:
    def __init__(self, fork: Family, own_rules: dict[str, Statement]) -> None:
        self.source = fork.source
        self.own_rules = own_rules

    def under(
        self, edits: Iterable[Statement], old: Sequence[Merged | Statement], new: Merged | Statement | None, above: str
    ) -> Iterator[Pin]:
        """`old` is what the edits stand under in each parent, and `new` the same once they are made."""
        before, after = list(map(children, old)), children(new)
        for edit in (each for whole in edits for each in _one_by_one(whole)):
            keys = [key_of(edit), *[("option", edit.key), (edit.key, "")] * (edit.keyword == "name")]
            found = [level[key] for level in before for key in keys if key in level]
            name, made = above + title(found[0] if found else edit), after.get(key_of(edit))
            if found and edit.verb in ("replace", "remove"):
                is_whole = edit.verb == "remove" or not keeps_inner(found[0], edit)
                yield _pin(namespace(found[0].keyword), name, found if is_whole else list(map(own_line, found)), edit)
                found = [] if is_whole else found
            elif found and made and edit.rows:
                kept = {row for row in made.rows if row.span.source is not self.source}
                hidden = [evolve(each, rows=tuple(row for row in each.rows if row not in kept)) for each in found]
                yield _pin(_ROWS, name, hidden, edit)
            if edit.keyword == "rule" and not found:
                keys = self._origins(edit)
                found = [level[key] for level in before for key in keys if key in level]
            if found and edit.body:
                yield from self.under(edit.body, found, made, f"{name}.")

    def _origins(self, rule: Statement) -> list[Key]:
        """The parents' rule that one of the fork's own starts from, if there is one."""
        origin = (self.own_rules.get(rule.key, rule) if rule.verb == "amend" else rule).origin
        while origin and origin.key in self.own_rules:
            origin = self.own_rules[origin.key].origin
        return [("rule", origin.key)] if origin else []


def _one_by_one(edit: Statement) -> list[Statement]:
    """With `replace dice.cap` as a line under an amendment of `dice`."""
    if edit.block:
        line = evolve(edit, block=None)
        return [Statement(keyword="let", span=edit.span, verb="amend", name=edit.block, body=(line,))]
    return [evolve(edit, items=(item,)) for item in edit.items] if edit.keyword == "report" and edit.items else [edit]


def _pin(kind: str, name: str, versions: Sequence[Statement], edit: Statement) -> Pin:
    with writing(ENGLISH):  # So that a parent's translation is no change.
        texts = [statements_text([each]).split("\n")[kind == _ROWS :] for each in versions]
    different = dict.fromkeys(tuple(filter(None, map(_plain, lines))) for lines in texts)
    return Pin(kind, name, tuple(line for lines in different for line in lines), edit.span, versions[-1].span)


def _plain(line: str) -> str:
    """Columns move when a neighbour grows, which is no change."""
    return printable(" ".join(line.split()))


def recorded(fork: Family) -> dict[Key, list[str]]:
    found: dict[Key, list[str]] = {}
    for match in filter(None, (_PIN.fullmatch(each.text) for each in fork.file.comments)):
        found.setdefault((fold(match[1]), fold(match[2])), []).extend(filter(None, [_plain(match[3])]))
    return found


def changed_pins(fork: Family, now: Iterable[Pin]) -> Iterator[tuple[Pin, list[str]]]:
    """Each with the lines that it had when the fork was pinned."""
    then = recorded(fork)
    return ((pin, then[pin.key]) for pin in now if pin.key in then and tuple(then[pin.key]) != pin.lines)


def parent_changes(family: Family) -> list[Diagnostic]:
    """The `parent-changed` warnings of a family that compiles."""
    pinned = (each for each in family.lineage() if each.parents and recorded(each))
    return [_warning(pin, old) for fork in pinned for pin, old in changed_pins(fork, pins(fork))]


def _warning(pin: Pin, old: Sequence[str]) -> Diagnostic:
    cause = Message("`{name}` has changed in {file} since this fork was pinned, and this line hides that change.")
    gone, come = [it for it in old if it not in pin.lines], [it for it in pin.lines if it not in old]
    gone, come = (gone, come) if gone or come else (list(old), list(pin.lines))  # Only their order has changed.
    code = pin.edit.source.language.code
    gone, come = ([retold(it, *LINES, code=code) for it in lines[:_MOST_QUOTED]] for lines in (gone, come))
    cause = cause.given(name=pin.name, file=pin.where.source.path)
    cause += Message("It said {old}.", old=listing(gone)) if gone else NOTHING
    cause += Message("It now says {new}.", new=listing(come)) if come else NOTHING
    fix = Message("Carry the change into this line if you want it. Then run `rulesdsl pin` on this file again.")
    related = Related(pin.where, Message("The parent has it here."))
    return Diagnostic("parent-changed", cause, pin.edit, fix, "warning", (related,))


def with_pins(fork: Family, text: str, now: Sequence[Pin]) -> str:
    """The fork's text with these pins in place of its old ones, at the end of its rule text."""
    ends = [*LINE_END.findall(text), ""]
    lines = dict(enumerate((line + end for line, end in zip(fork.source.lines, ends, strict=True)), 1))
    fences = [each for each in rule_text(fork.source) if each.lines]
    margins = {number: width for fence in fences for number, width in fence.lines}

    def is_blank(number: int, upto: int | None = None) -> bool:
        return number in margins and number in lines and not lines[number][margins[number] : upto].strip()

    for comment in fork.file.comments:
        is_heading = _HEADING.fullmatch(comment.text)
        if (is_heading or _PIN.fullmatch(comment.text)) and is_blank(comment.line, comment.column - 1):
            del lines[comment.line]
            if is_heading and is_blank(comment.line - 1):
                del lines[comment.line - 1]
    if now:
        margin, end = fences[-1].margin, ends[0] or "\n"
        numbers = [number for number, _ in fences[-1].lines]
        last = max((number for number in numbers if number in lines and not is_blank(number)), default=numbers[0] - 1)
        written = (f"# pinned {pin.kind} {pin.name}: {line}" for pin in now for line in pin.lines or [""])
        block = "".join((margin + line).rstrip() + end for line in ("", f"# pinned: {_ABOUT}", *written))
        lines[last] += block if ends[last - 1] else end + block
    return "\ufeff" * text.startswith("\ufeff") + "".join(lines.values())
