"""Takes a party document and a change, and gives the new text. Lines that the change doesn't concern are kept.

tomlkit edits one statement at a time. Given the whole file, it counts the comment above a heading as part of the
table before: new fields would land under it, and it would leave with the wrong character.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from rulesdsl.engine.inputs import name_key
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message
from rulesdsl.model import Plain
from rulesdsl.party.characters import SHEET
from rulesdsl.party.document import FORMAT, CharacterEntry, PartyDocument, character_key
from rulesdsl.party.toml_parser import Keys, TomlStatement
from rulesdsl.party.turns import MARK, Turns, turns_line
from rulesdsl.words import fold

Fields = Mapping[str, Plain]
"""By name as on the command line."""
_Splice = tuple[int, int, str]
_KEY = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+""")


def empty_party(rules: str) -> str:
    return tomlkit.dumps({"format": FORMAT, "rules": rules})


def with_rules(document: PartyDocument, rules: str) -> str:
    text = document.toml.text
    for statement in document.toml.statements:
        if document.rules and statement.keys == document.rules.keys and statement.value:
            return _spliced(text, [(*statement.value, _toml_value(rules))])
    return _spliced(text, [_inserted(document, 0, _lines({("rules",): rules}))])


def with_character(document: PartyDocument, name: str, sheet: str, fields: Fields) -> str:
    """The sheet is always named, so that the file still reads once the rules gain a second."""
    _check_storable(fields)
    text, fields = document.toml.text, {SHEET: sheet, **fields}
    group = next((key for key in document.toml.data if fold(key) == "characters"), "characters")
    values = {tuple(field.split(".")): value for field, value in fields.items()}
    for statement in document.toml.statements:
        if statement.keys == (group,) and statement.value:
            return _spliced(text, [_edited(text, statement, {(name,): _nested(values)})])
    gap = "" if re.search(r"(\A|\n\r?\n)\Z", text[-4:]) else "\n"
    return _spliced(text, [_inserted(document, len(text), f"{gap}[{_dotted((group, name))}]\n{_lines(values)}")])


def without_character(document: PartyDocument, name: str) -> str:
    """The comments among their fields leave with them; those above and below stay."""
    text, keys = document.toml.text, document.members[character_key(name)].keys
    cuts: list[_Splice] = []
    for statement in document.toml.statements:
        if statement.value and statement.keys == keys[:1]:
            cuts.append(_edited(text, statement, {keys[1:]: None}))
        elif statement.keys[:2] == keys:
            under_own_heading = statement.value and statement.table[:2] == keys
            cuts.append((cuts.pop()[0] if under_own_heading else statement.start, statement.end, ""))
    for place, (start, end, new) in enumerate(cuts):
        before = re.search(r"(?<=\n)\r?\n\Z", text[max(start - 3, 0) : start])
        if not new and before and text[end : end + 1] in ("", "\r", "\n"):
            cuts[place] = start - len(before[0]), end, ""
    return _spliced(text, cuts)


def with_name(document: PartyDocument, old: str, new: str) -> str:
    """In each heading and dotted key that names the character."""
    text, keys = document.toml.text, document.members[character_key(old)].keys
    splices: list[_Splice] = []
    for statement in document.toml.statements:
        place = 1 - (len(statement.table) if statement.value else 0)
        if statement.keys[:2] == keys and place >= 0:
            key = list(_KEY.finditer(text, statement.start, statement.end))[place]
            splices.append((key.start(), key.end(), _dotted((new,))))
    return _spliced(text, splices)


def with_turns(document: PartyDocument, turns: Turns) -> str:
    """The line stands above the characters, so that none of them takes it along when they leave."""
    given = {name: value for name, value in turns._asdict().items() if value}
    line, text = f"{MARK} {_toml_value(given)}\n" if given else "", document.toml.text
    if old := turns_line(document):
        return _spliced(text, [(old.start(), old.end(), _inserted(document, old.start(), line)[2])])
    heads = (each.end for each in document.toml.statements if not each.table and fold(each.keys[0]) == "rules")
    return _spliced(text, [_inserted(document, next(heads, 0), line)])


def with_fields(document: PartyDocument, changes: Mapping[str, Fields]) -> str:
    """`changes` are by character."""
    statements: dict[Keys, list[TomlStatement]] = {}
    for statement in document.toml.statements:
        statements.setdefault(statement.keys[:2], []).append(statement)
    edits: dict[TomlStatement, dict[Keys, Plain]] = {}
    additions: dict[tuple[int, Keys, str], dict[Keys, Plain]] = {}
    for name, fields in changes.items():
        _check_storable(fields)
        member = document.members[character_key(name)]
        own = statements.get(member.keys, [])
        holders = {each.keys: each for each in (*statements.get(member.keys[:1], ()), *own) if each.value}
        for field, value in fields.items():
            keys = _keys_of(member, field)
            if holder := next((holders[keys[:end]] for end in range(len(keys) + 1) if keys[:end] in holders), None):
                edits.setdefault(holder, {})[keys[len(holder.keys) :]] = value
            else:
                point = _insertion_point(document, own, keys)
                additions.setdefault(point, {})[keys[len(point[1]) :]] = value
    text = document.toml.text
    splices = [_edited(text, statement, values) for statement, values in edits.items()]
    # At one offset, lines for the table above come before a new heading.
    for (at, table, opening), values in sorted(additions.items(), key=lambda pair: pair[0][2].startswith("[")):
        if opening.startswith("["):
            new = f"{opening}{_lines(values)}\n"
        else:
            new = "".join(opening + line + "\n" for line in _lines(values, document, table).split("\n")[:-1])
        splices.append(_inserted(document, at, new))
    return _spliced(text, splices)


def _check_storable(fields: Fields) -> None:
    for name in fields:
        if name_key(name).partition(".")[0] == SHEET:
            cause = Message(
                "A party file can't keep a field named `{name}`: that word names a character's sheet there."
            )
            raise RulesError.of("party", cause.given(name=name), Message("Rename the field in the rule file."))


def _keys_of(member: CharacterEntry, field: str) -> Keys:
    """The keys of a field: as the file spells them, as far as it has them."""
    if entry := member.entries.get(name_key(field)):
        return entry.keys
    group, *rest = field.split(".")
    written = (entry.keys[2] for entry in member.entries.values() if name_key(entry.keys[2]) == name_key(group))
    return (*member.keys, next(written, group), *rest)


def _insertion_point(document: PartyDocument, own: list[TomlStatement], keys: Keys) -> tuple[int, Keys, str]:
    """Where a new field goes: the offset, the table there, and the indentation or else the heading that it needs."""
    above = [each for each in own if keys[: len(each.table)] == each.table]
    if not above:
        return own[0].start, keys[:2], f"[{_dotted(keys[:2])}]\n"
    last = max(above, key=lambda each: (len(each.table), each.keys[:3] == keys[:3], each.start))
    line = document.toml.text[last.start : last.end]
    return last.end, last.table, line[: len(line) - len(line.lstrip())]


def _edited(text: str, statement: TomlStatement, values: Mapping[Keys, Any]) -> _Splice:
    """Sets keys below a statement's own. None takes one out."""
    assert statement.value is not None
    start, end = statement.value
    written = text[start:end]
    for keys, value in values.items():
        piece = tomlkit.parse(f"it={written}")
        _put(piece, ("it", *keys), value)
        written = piece.as_string().removeprefix("it=").strip()
    return start, end, written


def _put(table: Any, keys: Keys, value: Any) -> None:
    braces = None
    for place, key in enumerate(keys):
        if key not in table:
            assert braces is not None
            owner, name, rest = braces
            # Appending through tomlkit would leave `{ a = 1, b = 2}`.
            inside = owner[name].as_string().strip()[1:-1].strip()
            owner[name] = tomlkit.value(f"{{ {inside}{', ' * bool(inside)}{_dotted(rest)} = {_toml_value(value)} }}")
        elif place < len(keys) - 1:
            braces = (table, key, keys[place + 1 :]) if isinstance(table[key], InlineTable) else braces
            table = table[key]
            continue
        elif value is None:
            del table[key]
        else:
            table[key] = value
        return


def _lines(values: Mapping[Keys, Plain], document: PartyDocument | None = None, table: Keys = ()) -> str:
    """A line for each field. A group that the file doesn't have yet is written `base = { body = 3 }`."""
    lines: dict[Keys, dict[Keys, Plain]] = {}
    for keys, value in values.items():
        is_new_group = len(keys) > 1 and not (document and (*table, *keys[:-1]) in document.toml.places)
        cut = len(keys) - is_new_group
        lines.setdefault(keys[:cut], {})[keys[cut:]] = value
    return "".join(f"{_dotted(keys)} = {_toml_value(rest.get((), _nested(rest)))}\n" for keys, rest in lines.items())


def _nested(values: Mapping[Keys, Plain]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for keys, value in values.items():
        if keys:
            (nested.setdefault(keys[0], {}) if len(keys) > 1 else nested)[keys[-1]] = value
    return nested


def _toml_value(value: Any) -> str:
    if not isinstance(value, dict):
        return str(tomlkit.item(value).as_string())
    pairs = ", ".join(f"{_dotted((key,))} = {_toml_value(each)}" for key, each in value.items())
    return f"{{ {pairs} }}" if pairs else "{}"


def _dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def _inserted(document: PartyDocument, at: int, lines: str) -> _Splice:
    unended = at and document.toml.text[at - 1] != "\n"
    return at, at, ("\n" * bool(unended) + lines).replace("\n", "\r\n" if document.line_end == "\r\n" else "\n")


def _spliced(text: str, splices: Iterable[_Splice]) -> str:
    pieces, copied = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[0]):
        pieces += [text[copied:start], new]
        copied = end
    return "".join([*pieces, text[copied:]])
