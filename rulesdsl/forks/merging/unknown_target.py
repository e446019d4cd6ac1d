"""From an edit whose target doesn't exist to its error, with a guess at what was meant."""

from rulesdsl.errors import Diagnostic, Related
from rulesdsl.forks.merging.history import FamilyFile, Namespace, Owners
from rulesdsl.forks.merging.mistakes import A_STATEMENT, located, name_text
from rulesdsl.forks.outline import Key
from rulesdsl.language.statements import IN_ROUND, TYPES, WITH_LINES, namespace
from rulesdsl.messages import NOTHING, Message, code, listing
from rulesdsl.syntax.tree import Name, Statement
from rulesdsl.words import fold, nearest

KINDS = {
    "rule": (Message("rule {name}"), Message("rules")),
    "ladder": (Message("ladder {name}"), Message("ladders")),
    "choice": (Message("choice {name}"), Message("choices")),
    "setting": (Message("setting {name}"), Message("settings")),
    "die": (Message("die {name}"), Message("dice")),
    "deck": (Message("deck {name}"), Message("decks")),
    "sheet": (Message("sheet {name}"), Message("sheets")),
    "value": (Message("value {name}"), Message("values")),
    "table": (Message("table {name}"), Message("tables")),
    "report": (Message("report {name}"), Message("reports")),
    "require": (Message("require {name}"), Message("requires")),
    "note": (Message("note {name}"), Message("notes")),
    "effect": (Message("effect {name}"), Message("effects")),
    "statement": (Message("statement {name}"), Message("statements")),
    "line": (Message("line {name}"), Message("lines")),
    "option": (Message("option {name}"), Message("options")),
}
"""How one of a kind is named, and how several are."""


def unknown_target(
    scope: Namespace,
    top: Namespace,
    owners: Owners,
    file: FamilyFile,
    key: Key,
    name: Name | None,
    edit: Statement,
    guess: bool,
) -> tuple[Diagnostic, Key | None]:
    """The error, and the key of the statement that was most likely meant."""
    span = (name or edit).span
    if not name:
        cause = Message("There is no {target}.", target=located(edit.word, owners))
        fix = Message("Write `{keyword} …` to add one.", keyword=edit.word)
        if edit.verb == "remove":
            fix = Message("There is nothing to remove: delete this line.")
        return Diagnostic("unknown-target", cause, span, fix), None
    is_block, is_anchor = name is edit.block, name is edit.before or name is edit.after
    kind: str = edit.keyword
    if is_block or (key[0] == "value" and kind != "table"):
        kind = "value" if owners else "setting"
    target = KINDS[kind][0].given(name=located(name.text, owners))
    if is_anchor:
        beside = Message("{target} to put `{new}` before") if edit.before else Message("{target} to put `{new}` after")
        target = beside.given(target=target, new=name_text(edit))

    if (gone := scope.visible(key, file)) and gone.removed:
        cause = Message("There is no {target}: {file} removes it.", file=gone.file.path)
        if gone.file is file:
            cause = Message("There is no {target}: line {line} removes it.", line=gone.edit.span.line)
        if not file.sees(gone.file):
            fix = Message("Keep it and `replace` it instead, or write the rule `{rule}` anew with `replace rule`.")
            fix = fix.given(rule=owners[0].text)
        elif is_anchor:
            fix = Message("Place it beside something that stays.")
        else:
            fix = Message("Delete one of the two statements.")
        removal = Related(gone.edit.span, Message("It is removed here."))
        return Diagnostic("unknown-target", cause.given(target=target), span, fix, related=(removal,)), None
    if owners and (origin := owners[0].origin) and not file.sees(scope.file):
        cause = Message("There is no {target}, which starts from `{origin}` and changes it: {file} leaves it out.")
        cause = cause.given(target=target, origin=origin.text, file=scope.file.path)
        fix = Message("Keep it there, or write `replace rule {rule}` or `remove rule {rule}` too.", rule=owners[0].text)
        return Diagnostic("unknown-target", cause, span, fix), None
    cause = Message("There is no {target}.", target=target)
    if not guess:
        return Diagnostic("unknown-target", cause, span, Message("Check its spelling.")), None

    known = _known(scope, file, key)
    if is_anchor and edit.keyword in (*IN_ROUND, "let", "table") and owners and owners[0].is_scene:
        known = [*_known(scope, file, ("value", "")), *_known(scope, file, ("effect", ""))]
        known, kind = [each for each in known if each.keyword not in ("input", "track")], "statement"
        cause = Message("There is no {target} to put `{new}` beside.", target=located(name.text, owners), new=edit.text)
    if is_block:
        known = [each for each in known if each.keyword in WITH_LINES]
    elif edit.verb == "amend":
        known = [each for each in known if each.keyword == edit.keyword]
    names = [name_text(each) for each in known]
    fix = NOTHING if is_anchor or is_block else _other_kind(scope, file, key, edit)
    if owners and not fix and name is edit.name and (setting := top.visible(key, file)) and not setting.removed:
        line = code("{verb} setting {name}", verb=edit.verb, name=setting.statement.text)
        fix = Message("It is a setting, which all rules share: write `{line}`.", line=line)
    close = None if fix else nearest(name.text, names)
    if close:
        fix = Message("Did you mean `{name}`?", name=close)
    elif not fix and not (fix := _missing_parent(owners, file, names)):
        kinds = Message("values with lines") if is_block and owners else KINDS[kind][1]
        fix = Message("The {kinds} are: {names}.") if names else Message("There are no {kinds} there.")
        fix = fix.given(kinds=kinds, names=listing(names))
        if edit.verb == "replace" and not is_anchor and not is_block:
            fix += Message("To make a new one, write `add` instead of `replace`.")
    related = tuple(Related(it.span, Message("`{name}` is declared here.", name=it.text)) for it in owners[-1:])
    mistake = Diagnostic("unknown-target", cause, span, fix, related=related, replacement=close)
    return mistake, (key[0], fold(close)) if close else None


def _known(scope: Namespace, file: FamilyFile, key: Key) -> list[Statement]:
    revisions = (entry.visible(file.lineage) for (space, _), entry in scope.entries.items() if space == key[0])
    return [each.statement for each in revisions if each and not each.removed and not each.statement.broken]


def _other_kind(scope: Namespace, file: FamilyFile, key: Key, edit: Statement) -> Message:
    """A hint for a name that is right, but belongs to another kind of statement."""
    for space in dict.fromkeys(("value", "type", *map(namespace, A_STATEMENT))):
        other = scope.visible((space, key[1]), file)
        if other and not other.removed and space != key[0] and edit.keyword != "report":
            found = other.statement
            verb = "replace" if edit.verb == "amend" and found.keyword not in (*TYPES, "rule") else edit.verb
            keyword = "" if (verb, found.keyword) == ("amend", "rule") else f"{found.keyword} "
            line = code(f"{verb} {keyword}{{name}}", name=found.text)
            return Message("It is {kind}: write `{line}`.", kind=A_STATEMENT[found.keyword], line=line)
    for block in _known(scope, file, key) if key[0] == "value" else ():
        revision = scope.visible(("value", block.key), file)
        if revision and (inner := revision.inner.visible(("line", key[1]), file)) and not inner.removed:
            line = code("{verb} {block}.{name}", verb=edit.verb, block=block.text, name=inner.statement.text)
            return Message("It is a line of `{value}`: write `{line}`.", value=block.text, line=line)
    return NOTHING


def _missing_parent(owners: Owners, file: FamilyFile, names: list[str]) -> Message:
    """A hint for an edit that has nothing to work on, for want of an `extends` or a `from`."""
    if file.family.parents:
        return NOTHING
    if not owners:
        return Message("To change another ruleset, start this file with `extends` and that ruleset's name.")
    if owners[0].keyword == "rule" and not names and not owners[0].origin:
        return Message("To start from another rule, write `from` and its name after this rule's name.")
    return NOTHING
