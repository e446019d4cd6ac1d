"""Applies one file's statements to a scope: add, replace, remove and amend, with their placement."""

import re
from collections.abc import Iterable

from attrs import evolve

from rulesdsl.errors import Diagnostic
from rulesdsl.forks.merging import mistakes
from rulesdsl.forks.merging.history import ALL_FILES, FamilyFile, History, Namespace, Owners, Revision
from rulesdsl.forks.merging.unknown_target import unknown_target
from rulesdsl.forks.outline import Key, is_cap, key_of, name_of, read_by_the_round
from rulesdsl.language.statements import ENDINGS, IN_ROUND, TYPED, TYPES, WITH_LINES, WITH_OPTIONS
from rulesdsl.syntax.tree import Name, Statement, Type

MOST_GUESSES = 50
"""Looking for the nearest of thousands of names, once for each of thousands of mistakes, would take minutes."""
_WHOLE_HEADING = r"""(?i)((add|replace)\s+)?(rule|amend)\s+\w+\s*([:{]$|:?\s*["“«'])"""
"""A stray colon or quote after a rule's name hides no `from`, so what stands under it can still be checked."""


class Editor:
    """Applies one file's edits. Mistakes go to `errors`, and what they may have meant is left as `broken`."""

    def __init__(self, file: FamilyFile, top: Namespace, errors: list[Diagnostic]) -> None:
        self.file = file
        self.top = top
        self.errors = errors
        self.caps: dict[Namespace, History | None] = {}
        """Where each block's closing caps start, for as long as lines are only added to it in the usual place."""
        self.past_ending = False
        """The statement that is being applied belongs below `until` and `at most`."""

    def apply_file(self, statements: Iterable[Statement]) -> None:
        """At top level the order of writing does not matter."""

        def phase(statement: Statement) -> int:
            if statement.verb == "remove" and self._present(self.top, key_of(statement)):
                return 0
            return {"replace": 2, "remove": 3, "amend": 4}.get(statement.verb, 1)

        for statement in sorted(statements, key=phase):
            if statement.broken and statement.body and re.match(_WHOLE_HEADING, statement.span.text):
                statement = evolve(statement, broken=False)
            self._apply(self.top, (), statement)

    def apply(self, scope: Namespace, owners: Owners, statements: tuple[Statement, ...]) -> None:
        """In written order, except that a line waits for a block that is declared below it."""
        declared = {key_of(each) for each in statements if each.keyword in WITH_LINES and each.verb != "remove"}
        waiting = []
        is_fork = bool(owners) and owners[0].is_scene and any((each, "") in scope.entries for each in ENDINGS)
        has_ended, of_the_round = False, read_by_the_round(statements) if is_fork else set()
        for statement in statements:
            has_ended |= statement.keyword in ENDINGS and statement.verb != "remove"
            self.past_ending = has_ended and key_of(statement) not in of_the_round
            block = statement.block and ("value", statement.block.key)
            if block and block in declared and not self._present(scope, block):
                waiting.append(statement)
            elif statement.keyword == "report" and len(statement.items) > 1:
                for item in statement.items:
                    self._apply(scope, owners, evolve(statement, items=(item,)))
            else:
                self._apply(scope, owners, statement)
        for statement in waiting:
            self._apply(scope, owners, statement)

    def _apply(self, scope: Namespace, owners: Owners, edit: Statement) -> None:
        if edit.keyword == "name" and owners and owners[-1].keyword in WITH_OPTIONS:
            edit = evolve(edit, keyword="option")
        if edit.keyword == "name" and edit.key == "until" and not self._present(scope, key_of(edit)):
            edit = evolve(edit, keyword="until", name=None) if owners and owners[0].is_scene else edit
        if edit.verb != "add" or edit.before or edit.after:
            self.caps.pop(scope, None)
        if edit.block:
            self._edit_line(scope, owners, edit, edit.block)
        elif not key_of(edit)[1] and edit.keyword not in ("order", *ENDINGS):
            options = () if edit.verb or edit.keyword == "rule" else edit.body
            scope.unnamed.append(evolve(edit, verb="", body=options, broken=True))
        elif edit.verb == "amend":
            self._amend(scope, owners, edit)
        elif edit.verb in ("replace", "remove"):
            self._change(scope, owners, edit)
        else:
            self._add(scope, owners, edit)

    def _edit_line(self, scope: Namespace, owners: Owners, edit: Statement, name: Name) -> None:
        """An edit such as `add NAME.label`."""
        key = ("value", name.key)
        block = self._target(scope, key, edit)
        line = evolve(edit, block=None)
        if not block:
            meant = self._unknown(scope, owners, key, name, edit)
            if not meant or not (block := self._target(scope, meant, edit)):
                return
            key, line = meant, evolve(line, broken=True)
        if block.statement.keyword in WITH_LINES:
            self._apply(self._enter(scope, key, block, edit), (*owners, block.statement), line)
        elif not (line.broken or block.statement.broken):
            self.errors.append(mistakes.takes_no_lines(owners, block.statement, name))

    def _amend(self, scope: Namespace, owners: Owners, edit: Statement) -> None:
        assert edit.name
        key = key_of(edit)
        target = self._target(scope, key, edit)
        if not target:
            meant = self._unknown(scope, owners, key, edit.name, edit)
            if not meant or not (target := self._target(scope, meant, edit)):
                return
            key, edit = meant, _unchecked(edit)
        if target.statement.keyword != edit.keyword:
            if not (edit.broken or target.statement.broken):
                self.errors.append(mistakes.wrong_kind(target.statement, edit))
            if "table" in (edit.keyword, target.statement.keyword):
                return
            edit = _unchecked(edit)
        if edit.keyword in TYPES and edit.body:
            self.apply(self._enter(scope, key, target, edit), (target.statement,), edit.body)
        elif edit.body or edit.rows:
            self._enter(scope, key, target, edit).pending.append((self.file, edit))

    def _add(self, scope: Namespace, owners: Owners, edit: Statement) -> None:
        key = key_of(edit)
        entry = scope.entries.get(key)
        if entry and (old := self._present(scope, key)):
            if edit.broken or edit.keyword == "report":
                return
            if old is entry.inherited and not self.file.sees(old.file) and not old.statement.broken:
                entry.conflicts_with_origin = True
            elif not old.statement.broken:
                self.errors.append(mistakes.duplicate(owners, old, edit, self.file))
                if edit != old.statement and not (edit.type and _alike(old.statement.type, edit.type)):
                    scope.duplicates.append(edit)
                return
        if not entry:
            entry = scope.entries[key] = History()
            scope.place(entry, self._successor(scope, owners, edit))
        else:
            successor = self._successor(scope, owners, edit)
            # A rule that is removed and declared again is still the default one.
            if owners and (last := entry.visible(ALL_FILES)) and last.removed:
                scope.place(entry, successor)
            self.caps.pop(scope, None)
        self._declare(entry, owners, edit, evolve(edit, verb="") if edit.verb else edit)

    def _change(self, scope: Namespace, owners: Owners, edit: Statement) -> None:
        key = key_of(edit)
        old = self._target(scope, key, edit)
        if not old:
            meant = self._unknown(scope, owners, key, name_of(edit), edit)
            if meant and (near := self._present(scope, meant)) and _may_leave_unchecked(near, self.file, owners):
                self._mark_broken(scope, meant, near, edit)
            if edit.verb == "replace" and edit.keyword != "report":
                self._add(scope, owners, _unchecked(evolve(edit, verb="")))
            return
        entry = scope.entries[key]
        if edit.broken:
            self._mark_broken(scope, key, old, edit)
        elif edit.verb == "replace":
            entry.conflicts_with_origin = entry.conflicts_with_origin or old.removed
            self._replace(scope, owners, old, edit)
        elif edit.keyword in TYPES and edit.keyword != old.statement.keyword and not old.statement.broken:
            self.errors.append(mistakes.wrong_kind(old.statement, edit))
        else:
            entry.revise(Revision(self.file, edit, old.statement, old.inner, removed=True))

    def _replace(self, scope: Namespace, owners: Owners, old: Revision, edit: Statement) -> None:
        key = key_of(edit)
        entry = scope.entries[key]
        new = _replaced(old.statement, edit)
        if mistake := mistakes.incomplete(old.statement, edit, new):
            if not old.statement.broken:
                self.errors.append(mistake)
            new = evolve(new, broken=True)
        if keeps_inner(old.statement, edit):
            inner = self._unshared(entry, old)
            entry.revise(Revision(self.file, edit, new, inner))
            self.apply(inner, (*owners, new), tuple(evolve(line, verb=line.verb or "add") for line in edit.body))
            return
        if edit.keyword in WITH_OPTIONS:
            kept = [self._present(old.inner, key_of(option)) for option in new.body]
            options = [
                evolve(option, description=was.statement.description) if was and option.description is None else option
                for option, was in zip(new.body, kept, strict=True)
            ]
            new = evolve(new, body=tuple(options))
        self._declare(entry, owners, edit, new)

    def _declare(self, entry: History, owners: Owners, edit: Statement, statement: Statement) -> None:
        """Give a name a revision that keeps nothing of what stood under it."""
        identical = (
            other.inner
            for other in entry.revisions.values()
            if other.file.is_unrelated_to(self.file) and not other.removed and other.statement == statement
        )
        inner = next(identical, None) or Namespace(self.file)
        entry.revise(Revision(self.file, edit, statement, inner))
        if statement.keyword == "rule":
            inner.pending.append((self.file, statement))
        elif statement.body:
            self.apply(inner, (*owners, statement), statement.body)

    def _mark_broken(self, scope: Namespace, key: Key, old: Revision, edit: Statement) -> None:
        entry = scope.entries[key]
        entry.revise(Revision(self.file, edit, evolve(old.statement, broken=True), self._unshared(entry, old)))

    def _enter(self, scope: Namespace, key: Key, revision: Revision, edit: Statement) -> Namespace:
        """What stands under a revision, noting that this file edits it."""
        entry = scope.entries[key]
        inner = self._unshared(entry, revision)
        edited = entry.inner_edits.get(self.file)
        if not edited or edited.inner is not inner:
            entry.inner_edits[self.file] = Revision(self.file, edit, revision.statement, inner)
        return inner

    def _unshared(self, entry: History, revision: Revision) -> Namespace:
        """What stands under a revision, copied first if it is still shared with the rule that it came from."""
        if entry.final and revision is entry.inherited:
            revision = entry.inherited = revision._replace(inner=revision.inner.derived())
        entry.final = None
        return revision.inner

    def _present(self, scope: Namespace, key: Key) -> Revision | None:
        revision = scope.visible(key, self.file)
        return revision if revision and not revision.removed else None

    def _target(self, scope: Namespace, key: Key, edit: Statement) -> Revision | None:
        """What an edit works on. If a later fork took it from the rule after `from`, that fork is to blame."""
        revision = scope.visible(key, self.file)
        if revision and revision.removed:
            unforeseen = revision is scope.entries[key].inherited and not self.file.sees(revision.file)
            return revision if unforeseen else None
        return revision

    def _unknown(self, scope: Namespace, owners: Owners, key: Key, name: Name | None, edit: Statement) -> Key | None:
        """Report a missing target, unless a syntax error may be the cause, and give what was likely meant."""
        guess = len(self.errors) < MOST_GUESSES
        mistake, meant = unknown_target(scope, self.top, owners, self.file, key, name, edit, guess)
        if not (edit.broken or scope.unnamed or any(owner.broken for owner in owners)):
            self.errors.append(mistake)
        return meant

    def _successor(self, scope: Namespace, owners: Owners, edit: Statement) -> History | None:
        """The entry before which an added statement goes; None for the end."""
        if anchor := edit.before or edit.after:
            # The statements of a round take their places among one another, whatever their kinds.
            spaces = [key_of(edit)[0], *(("value", "effect") if edit.keyword not in ("line", "option") else ())]
            keys = [
                *((space, anchor.key) for space in spaces),
                *((each, "") for each in ENDINGS if anchor.key == "until"),
            ]
            key = next((each for each in keys if self._present(scope, each)), keys[0])
            if not self._present(scope, key):
                self._unknown(scope, owners, key, anchor, edit)
            elif edit.before:
                return scope.entries[key]
            else:
                # What an earlier parent put there stays first.
                entry = scope.entries[key].next
                while entry and not entry.visible(self.file.lineage):
                    entry = entry.next
                return entry
        if edit.keyword == "line" and edit.verb and not is_cap(edit):
            self.caps[scope] = self.caps.get(scope) or self._closing_caps(scope)
            return self.caps[scope]
        if edit.keyword in (*IN_ROUND, "let", "table") and owners and owners[0].is_scene and not self.past_ending:
            return self._end_of_round(scope)
        return None

    def _end_of_round(self, scope: Namespace) -> History | None:
        """The first `until` or `at most` below which no statement of the round stands."""
        ending, entry = None, scope.last if any((each, "") in scope.entries for each in ENDINGS) else None
        while entry:
            revision = entry.visible(ALL_FILES)
            keyword = revision.statement.keyword if revision else ""
            if keyword in IN_ROUND:
                break
            ending, entry = entry if keyword in ENDINGS else ending, entry.previous
        return ending

    def _closing_caps(self, scope: Namespace) -> History | None:
        """The first of the caps that end a block. Another parent's lines don't hide the caps that this file sees."""
        first, entry, at_end = None, scope.last, True
        while entry:
            seen = entry.visible(self.file.lineage)
            revision = seen or (entry.visible(ALL_FILES) if at_end else None)
            if revision and not revision.removed:
                if is_cap(revision.statement):
                    first = entry
                elif seen:
                    break
                else:
                    at_end = False
            entry = entry.previous
        return first


def _unchecked(edit: Statement) -> Statement:
    """An edit that may not be where it was meant to be: its names are known, and nothing else of it is checked."""
    return evolve(edit, broken=True, rows=(), body=tuple(_unchecked(part) for part in edit.body))


def _may_leave_unchecked(revision: Revision, file: FamilyFile, owners: Owners) -> bool:
    """Whether leaving a statement unchecked hides none of this file's own mistakes."""
    return bool(owners) and revision.file is not file and not revision.inner.entries


def _replaced(old: Statement, new: Statement) -> Statement:
    """What `new` leaves out is kept. Not so conditions, a line's `per` or a `from`: that is how they are taken off."""
    same, kind = old.keyword == new.keyword, None
    keeps_value = same or (old.keyword in WITH_LINES and new.keyword in WITH_LINES)
    if new.keyword in TYPED:
        kind = new.type or old.type
        keeps_value = old.keyword in TYPED and _alike(old.type, kind)
    merged = evolve(
        new,
        verb="",
        block=None,
        # Output and party files keep the spelling that was declared.
        name=Name(old.name.text, new.name.span) if old.name and new.name else new.name,
        before=old.before,
        after=old.after,
        type=kind,
        value=new.value or (old.value if keeps_value else None),
        target=new.target or (old.target if same else None),
        operator=new.operator or (old.operator if same else ""),
        cards=new.cards or old.cards,
        items=new.items or (old.items if same and not new.weighted else ()),
        weighted=new.weighted or (same and old.weighted and not new.items),
        as_text=new.as_text or (same and old.as_text and not new.columns),
        columns=new.columns or (old.columns if same else ()),
        rows=new.rows or (old.rows if same else ()),
        per=new.per or (old.per if new.keyword in ("field", "let") else None),
        description=old.description if new.description is None else new.description,
        body=old.body if keeps_inner(old, new) else new.body,
    )
    is_formula = old.keyword in (*WITH_LINES, "table", "line", "effect", "note", "play")
    if new.description is None and (is_formula or (old.keyword == "ask" and not same)):
        return evolve(merged, outdated=old.outdated or merged != old)
    return merged


def keeps_inner(old: Statement, new: Statement) -> bool:
    """Whether what stood under the old statement stands under the new one."""
    if new.keyword == "rule":
        return False
    if new.keyword in TYPES:
        return not new.body and (old.keyword == "sheet") == (new.keyword == "sheet")
    return old.keyword != "table" or (new.keyword == "table" and not new.rows)


def _alike(old: Type | None, new: Type | None) -> bool:
    """A default outlives a change of range, but means nothing in a type of another kind."""
    return old == new or bool(old and new and old.bounds and new.bounds)
