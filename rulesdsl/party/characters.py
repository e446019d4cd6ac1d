"""Takes a party document and a ruleset, and gives the characters, with every field checked or defaulted."""

import re
from collections.abc import Mapping

from rulesdsl.engine.failures import allowed
from rulesdsl.engine.inputs import Character, held, name_key
from rulesdsl.engine.values import plain
from rulesdsl.errors import Diagnostic, RulesError, Span
from rulesdsl.messages import NOTHING, Message, listing, suggest
from rulesdsl.model import Options, Plain, Ruleset, Sheet, Value
from rulesdsl.model.naming import shown_as
from rulesdsl.party.document import CharacterEntry, FieldEntry, PartyDocument, raise_errors

SHEET = "sheet"
"""The entry that names a character's sheet."""
_MOST_HINTS = 200
"""Later unknown fields get no hint, since each hint is a search through the whole sheet."""


def read_characters(document: PartyDocument, ruleset: Ruleset) -> tuple[dict[str, Character], tuple[Diagnostic, ...]]:
    """By `character_key`, with the warnings. Raises every error at once."""
    characters: dict[str, Character] = {}
    problems = list(document.warnings)
    sheets = {name: SheetFields(sheet) for name, sheet in ruleset.sheets.items()}
    for key, member in document.members.items():
        named = member.entries.get(SHEET)
        try:
            sheet = sheet_named(ruleset, named and str(named.value), member.name, (named or member).span)
        except RulesError as error:
            problems += error.diagnostics
        else:
            characters[key] = _character(member, sheets[sheet.name], problems)
    return characters, raise_errors(problems)


def sheet_named(ruleset: Ruleset, name: str | None, who: str, span: Span | None = None) -> Sheet:
    """With no name, the ruleset's only sheet."""
    sheets = ruleset.sheets
    if not sheets:
        cause = Message("`{ruleset}` has no sheet, so it can't keep characters.", ruleset=ruleset.name)
        hint = Message("Declare one in the rule file, with `sheet NAME` and its `field` lines.")
        hint = hint.quoting(ruleset.span.source.language)
        raise RulesError.of("party", cause, hint, span)
    for sheet in sheets.values():
        if len(sheets) == 1 if name is None else name_key(name) == name_key(sheet.name):
            return sheet
    if name is None:
        how = f'sheet = "{next(iter(sheets))}"' if span else f"--sheet {next(iter(sheets))}"
        cause = Message("`{ruleset}` has several sheets, and {who} needs one: {sheets}.", ruleset=ruleset.name, who=who)
        cause = cause.given(sheets=listing(sheets, "or"))
        raise RulesError.of("party", cause, Message("Say which, as in `{how}`.", how=how), span)
    cause = Message("`{ruleset}` has no sheet `{name}`.", ruleset=ruleset.name, name=name)
    raise RulesError.of("party", cause, suggest(name, sheets, Message("The sheets are: {names}.")), span)


class SheetFields:
    """A sheet's fields, to look up by any spelling."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.fields = {name_key(field.name): field for field in sheet.fields}
        self.defaults: Mapping[str, Plain] = {each.name: plain(each.default, each.type) for each in sheet.fields}
        self.groups: dict[str, list[Value]] = {}
        for key, field in self.fields.items():
            self.groups.setdefault(key.partition(".")[0], []).append(field)

    def field(self, name: str, more: Message = NOTHING) -> Value:
        """`more` ends the hint for an unknown name."""
        if field := self.fields.get(name_key(name)) or shown_as(name, self.fields.values()):
            return field
        cause = Message("The sheet `{sheet}` has no field `{name}`.", sheet=self.sheet.name, name=name)
        raise RulesError.of("usage", cause, self.hint(name, Message("The fields are: {names}.")) + more)

    def hint(self, name: str, otherwise: Message) -> Message:
        key = name_key(name)
        if any(name_key(value.name) == key for value in self.sheet.values):
            return Message("The sheet works that value out from its fields.")
        if key in self.groups:
            return Message("Name one of {names}.", names=listing((field.name for field in self.groups[key]), "or"))
        if owners := [field.name for each, field in self.fields.items() if each.partition(".")[2] == key]:
            return Message("Did you mean {names}?", names=listing(owners, "or"))
        return suggest(name, self.defaults, otherwise, Message("There are no fields."))

    def misspelled(self, key: str, given: Mapping[str, FieldEntry]) -> Value | None:
        """The field of which `key` is almost surely a typo: it has nearly that name, and is not given itself."""
        from difflib import SequenceMatcher

        def close(one: str, other: str) -> bool:
            # `level3` beside `level2` is a field that was taken out, not a typo.
            if re.sub(r"\d", "", one) == re.sub(r"\d", "", other):
                return one == other
            swapped = len(one) > 3 and sorted(one) == sorted(other)
            return swapped or SequenceMatcher(None, one[:80], other).ratio() > 0.8

        parts = key.split(".")
        for name, field in self.fields.items():
            others = name.split(".")
            if name not in given and len(parts) == len(others) and all(map(close, parts, others)):
                return field
        return None


def _character(member: CharacterEntry, known: SheetFields, problems: list[Diagnostic]) -> Character:
    fields = dict(known.defaults)
    for key, entry in member.entries.items():
        if key == SHEET:
            continue
        if (field := known.fields.get(key)) is None:
            if entry.value != {} or key not in known.groups:
                problems.append(_unknown(member, entry, known, len(problems) < _MOST_HINTS))
            continue
        try:
            fields[field.name] = plain(held(field, entry.value), field.type)
        except RulesError:
            problems.append(_wrong_value(member, entry, field))
    return Character(member.name, known.sheet.name, fields)


def _wrong_value(member: CharacterEntry, entry: FieldEntry, field: Value) -> Diagnostic:
    cause = Message("{who}'s `{field}` takes {allowed}.")
    if typed := entry.span.text.partition("=")[2].strip()[:60]:
        cause = Message("{who}'s `{field}` takes {allowed}, not `{typed}`.", typed=typed)
    hint = Message("Correct it in the file.")
    if isinstance(field.type, Options) and isinstance(entry.value, str):
        hint = suggest(entry.value, (option.name for option in field.type.options), hint)
    return Diagnostic("party", cause.given(who=member.name, field=field.name, allowed=allowed(field)), entry.span, hint)


def _unknown(member: CharacterEntry, entry: FieldEntry, known: SheetFields, hinted: bool) -> Diagnostic:
    key, who = name_key(entry.name), member.name
    if group := known.groups.get(key):
        name, option = group[0].name.split(".", 1)
        cause = Message("{who}'s `{name}` takes a value for each option.", who=who, name=name)
        hint = Message("Write `{name} = {{ {option} = … }}`.", name=name, option=option)
        return Diagnostic("party", cause, entry.span, hint)
    if field := known.fields.get(key.partition(".")[0]):
        cause = Message("{who}'s `{field}` takes {allowed}, not several values.", who=who, allowed=allowed(field))
        hint = Message("Write `{field} = …`.", field=field.name)
        return Diagnostic("party", cause.given(field=field.name), entry.span, hint)
    cause = Message("{who} has `{name}`, which is not a field of the sheet `{sheet}`.")
    cause = cause.given(who=who, name=entry.name, sheet=known.sheet.name)
    if hinted and (meant := known.misspelled(key, member.entries)):
        hint = Message("Did you mean `{name}`? If not, give `{name}` too, and both will be kept.", name=meant.name)
        return Diagnostic("party", cause, entry.span, hint)
    hint = known.hint(entry.name, NOTHING) if hinted else NOTHING
    return Diagnostic("party", cause + Message("It is kept, and not read."), entry.span, hint, "warning")
