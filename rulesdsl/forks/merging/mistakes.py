"""What a modder is told when a fork doesn't fit its parents, or a name is declared twice."""

from rulesdsl.errors import Diagnostic, Related, Span
from rulesdsl.forks.merging.history import FamilyFile, Owners, Revision
from rulesdsl.forks.outline import name_of
from rulesdsl.language.statements import ENDINGS, TYPED, VALUES, Keyword
from rulesdsl.messages import NOTHING, Message, Plural, code, listing, suggest
from rulesdsl.syntax.tree import Name, Statement
from rulesdsl.words import PLAIN_DICE, nearest

A_STATEMENT: dict[Keyword, Message] = {
    "rule": Message("a rule"),
    "scene": Message("a scene"),
    "track": Message("a track"),
    "play": Message("a play"),
    "ladder": Message("a ladder"),
    "choice": Message("a choice"),
    "setting": Message("a setting"),
    "die": Message("a die"),
    "deck": Message("a deck"),
    "sheet": Message("a sheet"),
    "input": Message("an input"),
    "field": Message("a field"),
    "pool": Message("a pool"),
    "let": Message("a `let`"),
    "table": Message("a table"),
    "result": Message("a result"),
    "ask": Message("an `ask`"),
    "require": Message("a require"),
    "note": Message("a note"),
    "effect": Message("an effect"),
    "name": Message("a name"),
}
_DONE_HERE = {
    "add": Message("{who} adds it here."),
    "replace": Message("{who} replaces it here."),
    "change": Message("{who} changes it here."),
    "remove": Message("{who} removes it here."),
}
_CONFLICTS = {
    ("add", "add"): Message("{first} and {second} both add `{name}`, in different ways."),
    ("add", "replace"): Message("{first} adds `{name}`, and {second} replaces it."),
    ("add", "change"): Message("{first} adds `{name}`, and {second} changes it."),
    ("add", "remove"): Message("{first} adds `{name}`, and {second} removes it."),
    ("replace", "add"): Message("{first} replaces `{name}`, and {second} adds it."),
    ("replace", "replace"): Message("{first} and {second} both replace `{name}`, in different ways."),
    ("replace", "change"): Message("{first} replaces `{name}`, and {second} changes it."),
    ("replace", "remove"): Message("{first} replaces `{name}`, and {second} removes it."),
    ("change", "add"): Message("{first} changes `{name}`, and {second} adds it."),
    ("change", "replace"): Message("{first} changes `{name}`, and {second} replaces it."),
    ("change", "change"): Message("{first} and {second} both change `{name}`, in different ways."),
    ("change", "remove"): Message("{first} changes `{name}`, and {second} removes it."),
    ("remove", "add"): Message("{first} removes `{name}`, and {second} adds it."),
    ("remove", "replace"): Message("{first} removes `{name}`, and {second} replaces it."),
    ("remove", "change"): Message("{first} removes `{name}`, and {second} changes it."),
}
_DECLARED_HERE = Message("It is declared here.")


def duplicate(owners: Owners, old: Revision, edit: Statement, file: FamilyFile) -> Diagnostic:
    first, name = old.statement, name_of(edit)
    where = Message("on line {line}", line=first.span.line)
    if first.span.source is not edit.span.source:
        where = Message("in {file}", file=first.span.source.path)
    if owners:
        where = Message("{place}, {where}", place=_place(owners), where=where)
    cause = Message("`{name}` is already declared {where}.")
    if name and first.name and PLAIN_DICE.fullmatch(name.text) and first.text != name.text:
        cause = Message("`{name}` is already declared {where}, as `{other}`, which is the same dice.", other=first.text)
    elif name and first.name and first.text != name.text:
        cause = Message(
            "`{name}` is already declared {where}, as `{other}` (letter case and accents don't tell two names apart).",
            other=first.text,
        )
    may_rename = name and name.key != "result"
    if old.file is not file or (owners and owners[0].origin):
        fix = Message("To change it, write `replace {target} …`.", target=_reference(owners, edit))
        fix += Message("To add another, give it a new name.") if may_rename else NOTHING
    elif may_rename:
        fix = Message("Give one of the two another name, or delete one.")
    elif edit.keyword == "until":
        fix = Message("Join the two conditions on one line, with `or`.")
    elif edit.keyword == "at":
        fix = Message("A scene has only one: delete the other.")
    else:
        fix = Message("A rule has only one: delete the other.")
    cause = cause.given(name=name_text(edit), where=where)
    related = (Related(first.span, Message("It is first declared here.")),)
    return Diagnostic("duplicate-name", cause, (name or edit).span, fix, related=related)


def wrong_kind(found: Statement, edit: Statement) -> Diagnostic:
    name, span = name_text(found), (edit.name or edit).span
    kind, other = A_STATEMENT[found.keyword], A_STATEMENT[edit.keyword]
    cause = Message("`{name}` is {kind}, not {other}.", name=name, kind=kind, other=other)
    fix = Message("Write `{line}`.", line=code(f"{edit.verb} {found.keyword} {{name}}", name=name))
    if edit.keyword == "table":
        fix = Message("To turn it into one, write `replace table {name} on …` with all its rows.", name=name)
    related = (Related(found.span, _DECLARED_HERE),)
    return Diagnostic("unknown-target", cause, span, fix, related=related)


def takes_no_lines(owners: Owners, found: Statement, name: Name) -> Diagnostic:
    subject, kind = located(name_text(found), owners), A_STATEMENT[found.keyword]
    cause = Message("{subject} is {kind}, which has no labelled lines.", subject=subject, kind=kind)
    fix = Message("Only a pool, a `let` and a result have lines: add this one to the value that reads it.")
    if found.keyword == "table":
        fix = Message("Change its rows with `amend table {name}`, or add this line to the value that reads it.")
    related = (Related(found.span, _DECLARED_HERE),)
    return Diagnostic("unknown-target", cause, name.span, fix.given(name=found.text), related=related)


def stranded_lines(owners: Owners, value: Statement, lines: list[Statement]) -> Diagnostic:
    cause = Message("{subject} keeps its labelled lines when it is replaced, and {kind} has none.")
    cause = cause.given(subject=located(value.text, owners), kind=A_STATEMENT[value.keyword])
    removals = (code("remove {value}.{line}", value=value.text, line=line.text) for line in lines)
    fix = Message("First write {removals}, or use a new name and write `replace let {name} = …` to read it.")
    fix = fix.given(removals=listing(removals), name=value.text)
    related = tuple(Related(line.span, Message("This line is kept.")) for line in lines[:3])
    return Diagnostic("type-mismatch", cause, value.span, fix, related=related)


def incomplete(old: Statement, edit: Statement, new: Statement) -> Diagnostic | None:
    """A replacement of another kind leaves out a part that it needs, and can't keep."""
    if new.keyword in TYPED and not new.type:
        cause, rest = Message("This {new} needs a type: the {old} that it replaces has none to keep."), ": 0..5 = 0"
    elif new.keyword in ("let", "result") and not new.value:
        cause, rest = Message("This {new} needs a value: the {old} that it replaces has none to keep."), " = 0"
    elif new.keyword == "play" and not new.value:
        cause, rest = Message("This {new} needs a rule: the {old} that it replaces has none to keep."), ": …"
    elif new.keyword == "table" and not new.looks_up:
        cause, rest = Message("This {new} needs a subject: the {old} that it replaces has none to keep."), " on …"
    else:
        return None
    line = code(f"replace {edit.keyword} {{name}}{rest}", name=edit.text)
    fix = Message("Write it in full, such as `{line}`.", line=line)
    related = (Related(old.span, Message("This is what it replaces.")),)
    return Diagnostic("syntax", cause.given(new=edit.word, old=old.word), edit.span, fix, related=related)


def conflict(owners: Owners, first: Revision, second: Revision, child: FamilyFile) -> Diagnostic:
    """Two parents disagree. `child` is the first file that extends both."""
    statement = (second if first.removed else first).statement
    cause = _CONFLICTS[_action(first), _action(second)]
    cause = cause.given(first=first.file.path, second=second.file.path, name=_qualified(owners, statement))
    fix = Message("Settle it in {file}, with `replace {target} …` or `remove {removal}`.")
    if owners:
        fix = Message("Settle it under `amend {owner}` in {file}, with `replace {target} …` or `remove {removal}`.")
    fix = fix.given(file=child.path, **_rule_texts(owners, statement))
    related = tuple(Related(it.edit.span, _DONE_HERE[_action(it)].given(who=it.file.path)) for it in (first, second))
    return Diagnostic("fork-conflict", cause, child.family.extends, fix, related=related)


def row_conflict(
    owners: Owners, table: Statement, cells: str, rows: list[tuple[FamilyFile, Span]], child: FamilyFile
) -> Diagnostic:
    cause = Message("{first} and {second} give different answers for `{cells}` in the table `{name}`.")
    cause = cause.given(first=rows[0][0].path, second=rows[1][0].path, cells=cells, name=_qualified(owners, table))
    fix = Message("Settle it under `amend {owner}` in {file}, with `amend {target}` and a row `| {cells} | … |`.")
    if table.weighted:
        cause = Message("{first} and {second} give different rows for `{cells}` in the table `{name}`.", **cause.values)
        fix = Message("Settle it under `amend {owner}` in {file}, with `amend {target}` and a row `| … | {cells} |`.")
    fix = fix.given(file=child.path, cells=cells, **_rule_texts(owners, table))
    related = tuple(Related(span, Message("{file} answers here.", file=file.path)) for file, span in rows)
    return Diagnostic("fork-conflict", cause, child.family.extends, fix, related=related)


def breaks_derived(owners: Owners, inherited: Revision, own: Revision) -> Diagnostic:
    """A fork adds or removes something in one rule, and a rule that starts from it was counting on the opposite."""
    rule = owners[0]
    if inherited.removed:
        cause = Message("This removes `{name}`, but the rule `{rule}`, which starts from `{origin}`, still changes it.")
        fix = Message(
            "Say what becomes of it there: under `amend {owner}`, write `remove {removal}` or `replace {target} …`."
        )
    else:
        cause = Message(
            "This adds `{name}`, but the rule `{rule}`, which starts from `{origin}`, already declares that name."
        )
        fix = Message("Choose another name, or settle it under `amend {owner}` with `replace {target} …`.")
    origin, kind = rule.origin.text if rule.origin else "", "unknown-target" if inherited.removed else "duplicate-name"
    cause = cause.given(name=_qualified(owners[1:], own.statement), rule=rule.text, origin=origin)
    related = (Related(own.edit.span, _DONE_HERE[_action(own)].given(who=f"`{rule.text}`")),)
    return Diagnostic(
        kind, cause, inherited.edit.span, fix.given(**_rule_texts(owners, own.statement)), related=related
    )


def unknown_origin(rule: Statement, rules: list[Statement]) -> Diagnostic:
    origin = rule.origin
    assert origin
    others = [other.text for other in rules if other.key != rule.key]
    cause = Message("There is no rule `{origin}` for `{rule}` to start from.", origin=origin.text, rule=rule.text)
    known, none = Message("The other rules are: {names}."), Message("Declare it, or leave out `from`.")
    fix = suggest(origin.text, others, known, none)
    return Diagnostic("unknown-name", cause, origin.span, fix, replacement=nearest(origin.text, others))


def removed_origin(removal: Revision, derived: list[Statement]) -> Diagnostic:
    rules = listing(rule.text for rule in derived)
    cause = Plural(
        "The rule `{name}` is removed, but {rules} still starts from it.",
        "The rule `{name}` is removed, but {rules} still start from it.",
        len(derived),
    ).given(name=removal.statement.text, rules=rules)
    fix = Message("Keep it, or also remove or replace {rules}.", rules=rules)
    related = tuple(Related(rule.span, Message("`{rule}` starts from it here.", rule=rule.text)) for rule in derived)
    return Diagnostic("unknown-name", cause, removal.edit.span, fix, related=related)


def origin_cycle(rules: list[Statement]) -> Diagnostic:
    """Each rule starts from the next, and the last from the first."""
    cause = Message("The rule `{name}` starts from itself.")
    if len(rules) > 1:
        link = rules[0].span.source.language.word("from")
        chain = f" {link} ".join(f"`{rule.text}`" for rule in [*rules[:10], rules[0]])
        cause = Message("The rule `{name}` starts from itself: {chain}.", chain=chain)
    fix = Message(
        "A rule has to be written in full somewhere: leave out a `from`. To change an inherited rule, use `amend`."
    )
    related = tuple(Related(it.span, Message("`{rule}` is part of the circle.", rule=it.text)) for it in rules[1:10])
    return Diagnostic("cycle", cause.given(name=rules[0].text), rules[0].span, fix, related=related)


def _action(revision: Revision) -> str:
    if revision.removed:
        return "remove"
    return "change" if revision.edit.verb == "amend" or revision.edit.block else revision.edit.verb or "add"


def _rule_texts(owners: Owners, statement: Statement) -> dict[str, str | Message]:
    """What follows `amend`, `replace` and `remove` in the lines that would settle a conflict over a statement."""
    target = _reference(owners, statement)
    owner = next((each.text if each.keyword == "rule" else _reference((), each) for each in owners), "")
    is_value = statement.keyword in VALUES and statement.keyword != "setting"
    return {"owner": owner, "target": target, "removal": statement.text if is_value else target}


def name_text(statement: Statement) -> str:
    name = name_of(statement)
    return name.text if name else statement.word


def _qualified(owners: Owners, statement: Statement) -> str:
    return ".".join(name_text(each) for each in (*owners, statement))


def _reference(owners: Owners, statement: Statement) -> str | Message:
    """How `replace` names a statement."""
    if statement.keyword == "line":
        return code("{block}.{name}", block=name_text(owners[-1]), name=statement.text) if owners else statement.text
    if statement.keyword in ("option", "result", "order", *ENDINGS):
        return name_text(statement)
    return code("{keyword} {name}", keyword=statement.keyword, name=name_text(statement))


def _place(owners: Owners) -> Message:
    where = Message("in the {keyword} `{owner}`")
    if len(owners) > 1:
        where = Message("under `{value}` in the {keyword} `{owner}`", value=owners[1].text)
    return where.given(keyword=owners[0].word, owner=owners[0].text)


def located(name: str, owners: Owners) -> Message:
    return Message("`{name}` {place}", name=name, place=_place(owners)) if owners else listing([name])
