"""From a rule file to the same text with the keywords of another language. Names, comments and layout stay."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from attrs import evolve

from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.forks.family import Family, Merged, Merging
from rulesdsl.forks.outline import descendants
from rulesdsl.language.french import FRENCH
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import RuleLanguage
from rulesdsl.syntax.builtins import OwnNames, declared_names, function_named, with_builtins
from rulesdsl.syntax.cells import scan_row
from rulesdsl.syntax.formatting.respelling import Edit, edited, line_edits, tokens_at
from rulesdsl.syntax.formatting.spacing import found_in
from rulesdsl.syntax.inherited import inherited_names, is_reserved, is_reserved_for_rules
from rulesdsl.syntax.lalr import UnexpectedToken
from rulesdsl.syntax.lines import LINE_END, rule_text
from rulesdsl.syntax.parser import parse
from rulesdsl.syntax.rows import RowParser
from rulesdsl.syntax.tokens import Token
from rulesdsl.syntax.tree import Braces, File, Name, Row, Shape, Statement

T = TypeVar("T")


def translated(family: Family, text: str, language: RuleLanguage, merging: Merging) -> tuple[File, str]:
    """The new text, and its tree. `text` is that of the family's own file.

    Raises RulesError if it has a syntax error, or if a name is in the way.
    """
    source = family.source
    if family.file.errors and rule_text(source):
        raise RulesError(*family.file.errors)
    if language is source.language or not family.file.statements:
        return family.file, text
    statements, inherited = _as_meant(family, merging), inherited_by(family, language)
    if reserved := reserved_names(statements, language, inherited):
        raise RulesError(*reserved)
    margins = {number: width for fence in rule_text(source) for number, width in fence.lines}
    edits = sorted(edit for each in descendants(statements) for edit in _edits(each, margins, language))
    lines = list(source.lines)
    for number, on_line in groupby(edits, lambda edit: edit.line):
        lines[number - 1] = edited(lines[number - 1], on_line)
    ends = [*LINE_END.findall(text), ""]
    new = "\ufeff" * text.startswith("\ufeff") + "".join(line + end for line, end in zip(lines, ends, strict=True))
    file = parse(new, source.path, family.file.limits, inherited)
    if (again := _as_meant(evolve(family, file=file), merging)) != statements or file.errors:
        raise RulesError(*changed_meaning(statements, again, language, source.path))
    return file, new


def inherited_by(family: Family, language: RuleLanguage) -> dict[str, str]:
    return inherited_names([it for each in family.lineage()[:-1] for it in each.file.statements], language)


def marked(statements: Sequence[Statement], merged: Merged) -> list[Statement]:
    """With their built-in names marked, so that they can be written in any language."""
    known = OwnNames.of([*merged.statements, *statements], merged.later_rules)
    return [with_builtins(each, known._replace(plain_braces=merged.plain_braces)) for each in statements]


def all_marked(merged: Merged) -> Merged:
    return evolve(merged, statements=tuple(marked(merged.statements, merged)))


def reserved_names(
    statements: Sequence[Statement], language: RuleLanguage, inherited: dict[str, str]
) -> list[Diagnostic]:
    """An error for each name that a file of this language can't declare."""
    taken = {each.partition("(")[0] for each in inherited}
    rules = [each.name for each in statements if each.keyword == "rule" and each.verb in ("", "add") and each.name]
    names = [name for name in declared_names(statements) if is_reserved(name.key, language)]
    names += [name for name in rules if is_reserved_for_rules(name.key, language)]
    cause = Message("`{name}` is a reserved word in English, so it can't be a name there.")
    if language is FRENCH:
        cause = Message("`{name}` is a reserved word in French, so it can't be a name there.")
    return _refusals([name for name in names if name.key not in taken], cause)


def _all(kind: type[T], statements: Sequence[Statement]) -> list[T]:
    lines = (node for each in descendants(statements) for node in (evolve(each, body=()), *each.rows))
    return [found for node in lines for found in found_in(node, kind)]


def census(statements: Sequence[Statement]) -> Counter[tuple[str, bool]]:
    """It changes if a name or a text comes to be read as words of the language, or the other way round."""
    names = Counter((name.key, name.is_builtin) for name in _all(Name, statements))
    return names + Counter((each.typed, False) for each in _all(Braces, statements))


def changed_meaning(
    statements: Sequence[Statement], again: Sequence[Statement], language: RuleLanguage, path: str
) -> list[Diagnostic]:
    """Why a translation read back as `again`: a name or a text of the user's is made of the new language's words."""
    lost = Counter(each.typed for each in _all(Braces, statements)) - Counter(it.typed for it in _all(Braces, again))
    if woken := [each for each in _all(Braces, statements) if each.typed and each.typed in lost]:
        return list(map(_woken_braces, woken))
    used = _all(Name, statements)
    words = {name.key for name in used if name.is_builtin or name.key == "result"}
    words |= {"any", "otherwise", "flag"}
    cause = Message("In the other language, `{name}` would be taken for one of its own words.")
    whole = Message("`{path}` can't be translated without changing what it says.", path=path)
    own = (name for name in used if not name.is_builtin and name.key != "result")
    meanings = ((name, {language.english(name.key), function_named(name.key, language)}) for name in own)
    names = [name for name, theirs in meanings if theirs & words or is_reserved(name.key, language)]
    return _refusals(names, cause) or [Diagnostic("file", whole)]


def _woken_braces(braces: Braces) -> Diagnostic:
    cause = Message("`{text}` is plain text here, and would be worked out in the other language.", text=braces.typed)
    doubled = braces.typed.replace("{", "{{").replace("}", "}}")
    fix = Message("For the braces themselves, write `{text}`.", text=doubled)
    return Diagnostic("file", cause, braces.span, fix, replacement=doubled)


def _refusals(names: Sequence[Name], cause: Message) -> list[Diagnostic]:
    firsts = {name.key: name for name in reversed(names)}.values()
    fix = Message("Give it another name wherever it is written, then translate again.")
    return [Diagnostic("file", cause.given(name=name.text), name.span, fix) for name in reversed(firsts)]


def _as_meant(family: Family, merging: Merging) -> list[Statement]:
    """The file's own statements, with what only its parents can tell: how rows and braces read, and their names."""
    merged = merging(family)
    shapes = {row.span: row.shape for each in descendants(merged.statements) for row in each.rows}

    def with_rows(statement: Statement) -> Statement:
        needs_parents = statement.rows and statement.verb in ("amend", "replace")
        if family.errors and (needs_parents or _all(Braces, [statement])):
            raise RulesError(*family.errors)
        shape = next((shapes[row.span] for row in statement.rows if row.span in shapes), None)
        rows = (_reread(row, shape) if row.span in shapes or row.answers else row for row in statement.rows)
        return evolve(statement, body=tuple(map(with_rows, statement.body)), rows=tuple(rows))

    return marked(list(map(with_rows, family.file.statements)), merged)


def _row_tokens(row: Row, shape: Shape) -> Sequence[Token]:
    source, number, column, _, _ = row.span
    return row.continued or scan_row(source, number, column - 1, shape, DEFAULT_LIMITS.nesting).tokens


def _reread(row: Row, shape: Shape | None) -> Row:
    if not shape or shape == row.shape:
        return row
    try:
        read = RowParser(row.span.source, DEFAULT_LIMITS).read_row(_row_tokens(row, shape), shape)
    except (UnexpectedToken, RulesError):
        return row
    return evolve(read, continued=row.continued)


def _edits(statement: Statement, margins: dict[int, int], language: RuleLanguage) -> Iterator[Edit]:
    if statement.keyword == "option" and statement.name and statement.span == statement.name.span:
        return  # It stands on its ladder's line.
    yield from line_edits(tokens_at(statement.span, margins), evolve(statement, rows=()), language)
    for row in statement.rows:
        if row.shape:
            yield from line_edits(_row_tokens(row, row.shape), row, language)
