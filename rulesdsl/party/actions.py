"""Changes to a party that no roll makes: adding, correcting and removing characters, and taking a change back."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from rulesdsl.engine.inputs import Character, held, name_key, number_in
from rulesdsl.engine.values import plain, quoted_value
from rulesdsl.errors import RulesError
from rulesdsl.messages import NOTHING, Message, say
from rulesdsl.model import Plain
from rulesdsl.model.naming import shown_name
from rulesdsl.model.types import is_ladder
from rulesdsl.party.characters import SHEET, SheetFields, sheet_named
from rulesdsl.party.document import character_key, check_format_line, decode_party, name_problem
from rulesdsl.party.file import PartyFile, UndoStep
from rulesdsl.party.log import note_of
from rulesdsl.party.state import PartyState, Rules, character_named, read_rules, read_state, rules_entry
from rulesdsl.party.toml_editor import empty_party, with_character, with_name, without_character
from rulesdsl.render.shell import shell_command
from rulesdsl.render.text import answer_text
from rulesdsl.words import printable

_ASSIGNMENT = re.compile(r"(?P<field>[^=]*?)\s*(?:(?P<sign>[+-]?)=(?P<value>.*))?", re.DOTALL)
Edit = tuple[PartyState, PartyState]
"""The party before and after."""


def new_name(name: str) -> str:
    """As it is stored."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    controls = Message("A name can't hold control characters.") if printable(name) != name else NOTHING
    if problem := name_problem(name) or controls:
        raise RulesError.of("usage", problem, Message("Give them another name."))
    if "=" in name:
        cause = Message("`{name}` looks like a field.", name=name)
        raise RulesError.of("usage", cause, Message("Give the character's name first, then fields."))
    return name


def numbered(members: Mapping[str, Character], name: str, count: int) -> list[str]:
    """So many free names like this one: more of `Orc`, or of `Orc 1`, are `Orc 2` and `Orc 3`."""
    name = new_name(name)
    if count == 1 and character_key(name) not in members:
        return [name]
    stem = re.sub(r" [0-9]{1,6}$", "", name)
    first = int(name[len(stem) :] or 1 + (character_key(name) in members))
    names = (f"{stem} {number}" for number in range(first, first + len(members) + count))
    return [each for each in names if character_key(each) not in members][:count]


def first_bytes(store: PartyFile, rules: Rules) -> bytes:
    """Those of a party that has nobody yet."""
    return empty_party(rules_entry(rules.family, store)).encode(errors="replace")


def add(
    store: PartyFile,
    names: Sequence[str],
    assignments: Sequence[str],
    rules: Rules | None,
    sheet: str | None,
    after: str | None = None,
) -> Edit:
    """Creates the file if there is none. Only the fields that are given are written.

    In a turn order, the newcomers come `after` that character, or else last."""
    names = list(map(new_name, names))
    if rules is None and not store.exists():
        hint = Message("To start one, say which rules it follows, with `--rules RULES`.")
        raise store.refusal("usage", Message("There is no party file `{path}`."), hint)
    sheets = [each.partition("=")[2] for each in assignments if name_key(each.partition("=")[0]) == SHEET]
    others = [each for each in assignments if name_key(each.partition("=")[0]) != SHEET]
    sheets += [] if sheet is None else [sheet]
    if len(set(map(name_key, sheets))) > 1:
        raise RulesError.of("usage", Message("A character has one sheet, and several are given."), Message("Keep one."))

    def prepared() -> tuple[PartyState, str, dict[str, Character], bool]:
        start = first_bytes(store, rules) if rules and store.is_blank() else None
        state = read_state(store, rules, start)
        members, text = dict(state.members), ""
        for name in names:
            check_free(members, name, Message("Change their sheet with `set`, or give another name."))
            known = SheetFields(sheet_named(state.rules.game.ruleset, next(iter(sheets), None), name))
            if others and "=" not in others[0] and others[0][:1].isupper():
                # If this word is no field, it is likely the rest of the name.
                hint = Message("A name with spaces stands between quotes: `{name}`.")
                known.field(others[0], hint.given(name=shell_command([f"{name} {others[0]}"])))
            fields = _assigned(known, Character(name, known.sheet.name, known.defaults), others)
            text = with_character(state.edited(text) if text else state.document, name, known.sheet.name, fields)
            members[character_key(name)] = Character(name, known.sheet.name, {**known.defaults, **fields})
        return state, text, members, start is not None

    prepared()  # Once before the lock, so that a mistake leaves no undo folder behind.
    with store.locked():
        state, text, members, create = prepared()
        turns, listed = state.turns.joined(names, after), ", ".join(names)
        note = note_of(say("Added {names}.", names=listed), round_=turns.round)
        return state, state.save_text(text, members, f"add {listed}", create, turns, note)


def check_free(members: Mapping[str, Character], name: str, hint: Message) -> None:
    if other := members.get(character_key(name)):
        raise RulesError.of("usage", Message("`{who}` is already in the party.", who=other.name), hint)


def assign(store: PartyFile, name: str, assignments: Sequence[str], rules: Rules | None, called: str = "") -> Edit:
    """They are `called` something else from now on, if that is given."""
    state = read_state(store, rules)
    with store.locked():
        state = state.reread()
        old, sheets = character_named(state.members, name), state.rules.game.ruleset.sheets
        fields = _assigned(SheetFields(sheets[old.sheet]), old, assignments)
        new = old._replace(fields={**old.fields, **fields})
        members, label = {**state.members, character_key(name): new}, " ".join(["set", old.name, *assignments])
        told = [
            say(
                "{field} {before} → {after}",
                field=shown_name(each, " "),
                before=answer_text(old.fields[each.name], each.type),
                after=answer_text(new.fields[each.name], each.type),
            )
            for each in sheets[old.sheet].fields
            if old.fields[each.name] != new.fields[each.name]
        ]
        lines = [say("Corrected {name}: {changes}.", name=old.name, changes=", ".join(told))] * bool(told)
        if not called or (called := new_name(called)) == old.name:
            return state, state.save_fields(members, label, note=note_of(*lines, round_=state.turns.round))
        text = with_name(state.edited(state.text_with(members)), old.name, called)
        del members[character_key(name)]
        check_free(members, called, Message("Give them another name."))
        members[character_key(called)] = new._replace(name=called)
        note = note_of(*lines, say("{old} is now called {new}.", old=old.name, new=called), round_=state.turns.round)
        label = f"rename {old.name} {called}"
        return state, state.save_text(text, members, label, turns=state.turns.renamed(old.name, called), note=note)


def remove(store: PartyFile, name: str, rules: Rules | None) -> Edit:
    state = read_state(store, rules)
    with store.locked():
        state = state.reread()
        name = character_named(state.members, name).name
        members = {key: each for key, each in state.members.items() if key != character_key(name)}
        text = without_character(state.document, name)
        note = note_of(say("Removed {name}.", name=name), round_=state.turns.round)
        return state, state.save_text(text, members, f"remove {name}", turns=state.turns.among(members), note=note)


def take_back(store: PartyFile, seen: bytes | None = None) -> tuple[UndoStep, bytes]:
    """The last change, and the bytes that it had left. Refused if those aren't the ones that were `seen`."""
    check_format_line(decode_party(store.read(), store.shown), store.shown)
    with store.locked():
        if seen not in (None, store.read()):
            raise store.changed_meanwhile()
        return store.undo()


def undo(store: PartyFile, rules: str | None) -> tuple[str, Edit | None]:
    """What was undone; and the party before and after, unless it can't be read, which doesn't stop an undo."""
    step, undone = take_back(store)
    try:
        before = read_state(store, read_rules(rules, store), undone)
        return step.label, (before, read_state(store, before.rules, step.before))
    except RulesError:
        return step.label, None


def _assigned(known: SheetFields, character: Character, assignments: Sequence[str]) -> dict[str, Plain]:
    """`field=value`, `field+=1`, `field-=1`, or the bare name of a flag."""
    fields: dict[str, Plain] = {}
    for assignment in assignments:
        found = _ASSIGNMENT.fullmatch(assignment)
        assert found is not None
        if name_key(found["field"]) == SHEET:
            hint = Message("Edit the `sheet` line of the file, or remove the character and add them again.")
            raise RulesError.of("usage", Message("`set` changes fields, and not which sheet a character has."), hint)
        field = known.field(found["field"])
        if field.name in fields:
            cause = Message("`{name}` is given twice.", name=field.name)
            raise RulesError.of("usage", cause, Message("Keep one of the two."))
        value: object = True if found["value"] is None else found["value"]
        if found["sign"]:
            amount, now = number_in(found["value"]), character.fields[field.name]
            if amount is None or not (field.bounds or is_ladder(field.type)):
                hint = Message("Write `{field}=…` instead. It is now `{now}`.", field=field.name, now=quoted_value(now))
                cause = Message("`{sign}=` takes a whole number, on a number field or a ladder.", sign=found["sign"])
                raise RulesError.of("usage", cause, hint)
            value = moved = held(field, now) + (amount if found["sign"] == "+" else -amount)
            if not field.bounds:
                value = plain(min(max(moved, 0), field.ends[1]), field.type)
        fields[field.name] = plain(held(field, value), field.type)
    return fields
