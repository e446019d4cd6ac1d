"""Takes a party file's bytes, and gives its `rules` and its characters' entries, not yet checked against sheets."""

import codecs
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rulesdsl.encoding import decode
from rulesdsl.engine.inputs import name_key, number_in
from rulesdsl.engine.values import NOBODY
from rulesdsl.errors import Diagnostic, Related, RulesError, Span
from rulesdsl.messages import NOTHING, Message
from rulesdsl.party.toml_parser import LONGEST_NAME, Keys, ParsedToml, parse_toml, toml_source
from rulesdsl.words import fold, nearest

FORMAT = 1
_PARTS = ("format", "rules", "characters")


class FieldEntry(NamedTuple):
    """One value of one character."""

    keys: Keys
    value: Any
    span: Span

    @property
    def name(self) -> str:
        return ".".join(self.keys[2:])


class CharacterEntry(NamedTuple):
    keys: Keys
    span: Span
    entries: Mapping[str, FieldEntry]
    """By `name_key`."""

    @property
    def name(self) -> str:
        return self.keys[1]


class PartyDocument(NamedTuple):
    toml: ParsedToml
    rules: FieldEntry | None
    members: Mapping[str, CharacterEntry]
    """By `character_key`."""
    warnings: tuple[Diagnostic, ...]
    line_end: str
    has_utf8_bom: bool

    def encoded(self, text: str) -> bytes:
        """An edited text as it is to be saved: in UTF-8, which alone can hold any name."""
        text = text.replace("\n", "\r") if self.line_end == "\r" else text
        return text.encode("utf-8-sig" if self.has_utf8_bom else "utf-8")


def character_key(name: str) -> str:
    """The key under which a character is looked up. Keyboards differ on apostrophes and spaces."""
    return fold(" ".join(name.replace("’", "'").split()))


def name_problem(name: str) -> Message:
    """Why a character can't have this name, if they can't."""
    if not name.strip():
        return Message("A character's name can't be empty.")
    if len(name) > LONGEST_NAME:
        return Message("A character's name can't be longer than {most} letters.", most=LONGEST_NAME)
    if name.lstrip().startswith(NOBODY):
        return Message("A character's name can't start with `{sign}`.", sign=NOBODY)
    return NOTHING


def decode_party(data: bytes, path: str) -> str:
    try:
        return decode(data, path)
    except RulesError:
        cause = Message("`{path}` is not a plain text file, so it can't be a party.", path=path)
        raise RulesError.of("file", cause, Message("Check the path, or save the file as plain text (UTF-8).")) from None


def read_document(data: bytes, path: str) -> PartyDocument:
    text = decode_party(data, path)
    line_end = found[0] if (found := re.search(r"\r\n|\n", text) or re.search("\r", text)) else "\n"
    text = text.replace("\r", "\n") if line_end == "\r" else text
    try:
        toml = parse_toml(text, path)
    except RulesError:
        check_format_line(text, path)
        raise
    parts: dict[str, list[FieldEntry]] = {part: [] for part in _PARTS}
    unknown: list[FieldEntry] = []
    for key, value in toml.data.items():
        parts.get(fold(key), unknown).append(FieldEntry((key,), value, toml.places[key,]))
    for entry in parts["format"]:
        _check_format(entry.value, entry.span)
    problems = [_unknown_key(entry, parts) for entry in unknown]
    problems += [_twice(parts[part][0].span, each.span, part) for part in _PARTS[:2] for each in parts[part][1:]]
    members = _members(toml, parts["characters"], problems)
    rules = next(iter(parts["rules"]), None)
    if rules and not (isinstance(rules.value, str) and rules.value.strip()):
        hint = Message('Write `rules = "…"` with a bundled name, or a path that starts from this file.')
        problems.append(Diagnostic("party", Message("`rules` should name one ruleset."), rules.span, hint))
    return PartyDocument(toml, rules, members, raise_errors(problems), line_end, data.startswith(codecs.BOM_UTF8))


def raise_errors(found: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Gives the warnings, if there is no error."""
    found = sorted(found, key=lambda each: each.line or 0)
    if errors := [each for each in found if each.severity == "error"]:
        raise RulesError(*errors[:50])
    return tuple(found)


def _check_format(value: object, span: Span) -> None:
    number = number_in(value) if isinstance(value, str) else value
    if isinstance(number, int | float) and number > FORMAT:
        cause = Message("This party file is in format {number}, and this version of rulesdsl reads format {ours}.")
        hint = Message("Upgrade rulesdsl to open it. The file was not changed.")
        raise RulesError.of("party", cause.given(number=number, ours=FORMAT), hint, span)
    if number != FORMAT or number is True:
        hint = Message("Write `format = {ours}`.", ours=FORMAT)
        raise RulesError.of("party", Message("`format` is not one that exists."), hint, span)


def check_format_line(text: str, path: str) -> None:
    """Refuses a newer format without parsing the text, whose syntax may be newer too."""
    source = toml_source(text, path)
    for number, line in enumerate(source.lines, 1):
        if line.lstrip().startswith("["):
            return
        if found := re.match(r"\s*format\s*=\s*([1-9][0-9]{0,8})\b", line):
            _check_format(found[1], Span(source, number, 1, number, found.end() + 1))


def _unknown_key(entry: FieldEntry, parts: Mapping[str, list[FieldEntry]]) -> Diagnostic:
    name = entry.keys[0]
    cause = Message("`{name}` is no part of a party file.", name=name)
    close = nearest(name, _PARTS)
    if close and (not parts[close] or (close == "characters" and isinstance(entry.value, dict))):
        return Diagnostic("party", cause, entry.span, Message("Did you mean `{name}`?", name=close))
    hint = Message("A character's fields stand under `[characters.Name]`.")
    return Diagnostic("party", cause + Message("It is kept, and not read."), entry.span, hint, "warning")


def _twice(first: Span, second: Span, name: str) -> Diagnostic:
    hint = Message("Names ignore letter case and accents: keep one, or rename the other.")
    cause = Message("`{name}` is given twice.", name=name)
    return Diagnostic("party", cause, second, hint, related=(Related(first, Message("first here")),))


def _members(toml: ParsedToml, groups: list[FieldEntry], problems: list[Diagnostic]) -> dict[str, CharacterEntry]:
    members: dict[str, CharacterEntry] = {}
    hint = Message("Start each character with a line such as `[characters.Alice]`.")
    for group in groups:
        if not isinstance(group.value, dict):
            cause = Message("`characters` should hold a sheet for each name.")
            problems.append(Diagnostic("party", cause, group.span, hint))
            continue
        for name, table in group.value.items():
            keys = (*group.keys, name)
            span = toml.places[keys]
            if not isinstance(table, dict):
                cause = Message("`{name}` stands where a character should.", name=name)
                problems.append(Diagnostic("party", cause, span, hint))
            elif problem := name_problem(name):
                problems.append(Diagnostic("party", problem, span, Message("Give them another name.")))
            elif first := members.get(character_key(name)):
                problems.append(_twice(first.span, span, name))
            else:
                entries: dict[str, FieldEntry] = {}
                for entry in _entries(toml, keys, table):
                    if (other := entries.setdefault(name_key(entry.name), entry)) is not entry:
                        problems.append(_twice(other.span, entry.span, entry.name))
                members[character_key(name)] = CharacterEntry(keys, span, entries)
    return dict(sorted(members.items(), key=lambda pair: pair[1].span[1:3]))


def _entries(toml: ParsedToml, keys: Keys, table: Mapping[str, Any]) -> Iterator[FieldEntry]:
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _entries(toml, (*keys, key), value)
        else:
            yield FieldEntry((*keys, key), value, toml.places[(*keys, key)])
