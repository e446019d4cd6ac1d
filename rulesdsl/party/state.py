"""Reads a party file with its rules into a PartyState, and saves changed characters as the file's next version."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from rulesdsl.engine.inputs import Character, Situation
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.roll.trace import Effect
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.files import Files
from rulesdsl.forks import Family
from rulesdsl.loader import SUFFIXES, bundled, bundled_name, compile_family, is_bundled, path_from, read_family
from rulesdsl.messages import Message, listing, suggest
from rulesdsl.party.characters import read_characters
from rulesdsl.party.document import PartyDocument, character_key, read_document
from rulesdsl.party.file import PartyFile
from rulesdsl.party.turns import Turns, read_turns
from rulesdsl.syntax.lines import rule_text
from rulesdsl.words import fold

Members = Mapping[str, Character]
"""By `character_key`, in the order of the file."""
_RULE_FILES = Message("A party's rules are a file that ends in `.rules`, or an `.md` note with a `rules` block.")


class Rules(NamedTuple):
    """A ruleset, with where it comes from."""

    family: Family
    game: Game


class PartyState(NamedTuple):
    store: PartyFile
    data: bytes
    document: PartyDocument
    rules: Rules
    members: Members
    warnings: tuple[Diagnostic, ...]
    turns: Turns

    @property
    def seated(self) -> Members:
        """Those who can have a card and a turn: the members, or in a game without sheets mere names."""
        return self.members if self.rules.game.ruleset.sheets else self.turns.seated

    def reread(self) -> "PartyState":
        """As the file is now."""
        data = self.store.read()
        return self if data == self.data else read_state(self.store, self.rules, data)

    def save_fields(self, members: Members, label: str, turns: Turns | None = None, note: bytes = b"") -> "PartyState":
        """Under the lock, writes the fields in which `members` differ from this state's, as one step of the history."""
        if members == self.members and turns in (None, self.turns):
            return self
        return self.save_text(self.text_with(members), members, label, turns=turns, note=note)

    def text_with(self, members: Members) -> str:
        from rulesdsl.party.toml_editor import with_fields

        changes = {
            new.name: {name: value for name, value in new.fields.items() if value != old.fields[name]}
            for key, new in members.items()
            if new != (old := self.members[key])
        }
        return with_fields(self.document, changes)

    def edited(self, text: str) -> PartyDocument:
        """For one more edit before it is saved."""
        try:
            return read_document(self.document.encoded(text), self.store.shown)
        except RulesError:
            raise self._misfit() from None

    def _misfit(self) -> RulesError:
        cause = Message("This change doesn't fit the way that `{path}` is laid out, so nothing was saved.")
        hint = Message("Give each character a heading, `[characters.Name]`, above their fields.")
        return self.store.refusal("party", cause, hint)

    def save_text(
        self,
        text: str,
        members: Members,
        label: str,
        create: bool = False,
        turns: Turns | None = None,
        note: bytes = b"",
    ) -> "PartyState":
        """Under the lock, saves an edited text, after checking that it reads back as `members`."""
        from rulesdsl.party.toml_editor import with_turns

        if turns is not None and turns != self.turns:
            text = with_turns(self.edited(text), turns)
        store, data = self.store, self.document.encoded(text)
        store.check_size(data, Message("`{path}` would be larger than the limit of {most} for a party file."))
        try:
            after = read_state(store, self.rules, data)
        except RulesError:
            after = None
        if after is None or after.members != members:
            raise self._misfit()
        store.write(self.data, data, label, create, note)
        return after


def read_rules(name_or_path: str | None, store: PartyFile) -> Rules | None:
    return None if name_or_path is None else _compiled(read_family(name_or_path, store.limits, store.files), store)


def read_state(store: PartyFile, rules: Rules | None = None, data: bytes | None = None) -> PartyState:
    """With the rules that the file names, or else with `rules`, which must be of the same game."""
    data = store.read() if data is None else data
    document = read_document(data, store.shown)
    if rules is None:
        rules = _compiled(own_family(document, store), store)
    else:
        check_same_game(document, store, rules.family)
    members, warnings = read_characters(document, rules.game.ruleset)
    turns, unread = read_turns(document, store.shown)
    state = PartyState(store, data, document, rules, members, warnings + unread, turns)
    return state._replace(turns=turns.among(state.seated))


def character_named(members: Members, name: str) -> Character:
    if (character := members.get(character_key(name))) is None:
        names = (each.name for each in members.values())
        hint = suggest(name, names, Message("The characters are: {names}."), Message("There are no characters."))
        raise RulesError.of("usage", Message("Nobody in the party is named `{name}`.", name=name), hint)
    return character


def characters_in(situation: Situation) -> list[Character]:
    """Those who were given to it, alone or in a list."""
    given = (it for each in situation.chosen.values() for it in (each if type(each) is tuple else [each]))
    return [each for each in given if isinstance(each, Character)]


def apply_effects(members: Members, effects: Iterable[Effect]) -> Members:
    after = dict(members)
    for effect in effects:
        if effect.character is None:
            owner = effect.target.removesuffix(f".{effect.field}")
            cause = Message("This roll changes `{target}`, but `{owner}` is nobody of the party.", owner=owner)
            hint = Message("Roll again with characters of the party.")
            raise RulesError.of("party", cause.given(target=effect.target), hint)
        old = character_named(after, effect.character)
        after[character_key(old.name)] = old._replace(fields={**old.fields, effect.field: effect.after})
    return after


def rules_entry(family: Family, store: PartyFile) -> str:
    """The party file's `rules` value that names this family."""
    assert family.path is not None
    if is_bundled(family):
        return family.argument
    if not _has_rule_suffix(family.path, store.files):
        raise RulesError.of("usage", Message("A party can't follow `{rules}`.", rules=family.argument), _RULE_FILES)
    relative = path_from(store.path.parent, family.path)
    return f"./{relative}" if bundled_name(relative) else relative


def _compiled(family: Family, store: PartyFile) -> Rules:
    return Rules(family, Game(compile_family(family, store.limits)))


def own_family(document: PartyDocument, store: PartyFile) -> Family:
    if document.rules is None:
        names = listing(bundled(), "or", 4)
        hint = Message('Start it with `rules = "…"`, giving the path of a rule file or {names}.', names=names)
        raise store.refusal("party", Message("`{path}` doesn't say which rules it follows."), hint)
    written, files = document.rules.value.strip(), store.files
    if name := bundled_name(written):
        # The loader would prefer a file of that name in the current folder.
        return read_family(str(bundled()[name]) if files.kind(name) == "file" else name, store.limits, files)
    path = store.path.parent / written.replace("\\", "/")
    if not files.allows(files.real(path)):
        cause = Message("`{path}` is outside the folder that is open.", path=written)
        hint = Message("Copy it into that folder, or open one that holds both.")
        raise RulesError.of("party", cause, hint, document.rules.span)
    if files.kind(path) != "file":
        known = [*(each.name for each in files.listing(store.path.parent) if each.suffix == ".rules"), *bundled()]
        hint = suggest(written, known, Message("A path starts from the folder that holds the party file."))
        cause = Message("There is no rule file or bundled ruleset `{name}`.", name=written)
        raise RulesError.of("party", cause, hint, document.rules.span)
    # A party file may come from a stranger, and must not get another file's lines quoted in an error.
    if _has_rule_suffix(path, files):
        here = files.real("")
        family = read_family(str(path.relative_to(here) if path.is_relative_to(here) else path), store.limits, files)
        if rule_text(family.file.source):
            return family
    cause = Message("`{name}` is not a rule file.", name=written)
    raise RulesError.of("party", cause, _RULE_FILES, document.rules.span)


def _has_rule_suffix(path: Path, files: Files) -> bool:
    return all(each.suffix.lower() in SUFFIXES for each in (path, files.real(path)))


def _lineage(family: Family) -> set[str]:
    return {fold(each.name) for each in family.lineage()}


def is_same_game(one: Family, other: Family) -> bool:
    return not _lineage(one).isdisjoint(_lineage(other))


def check_same_game(document: PartyDocument, store: PartyFile, family: Family) -> None:
    """Two games may well give their sheets one name, and the fields of one must not be written on the other's."""
    if document.rules is None or fold(document.rules.value) in _lineage(family):
        return
    own = own_family(document, store)
    if not is_same_game(own, family):
        cause = Message("This party plays `{own}`, and `{other}` is neither that ruleset nor a fork of it.")
        hint = Message("Use `{rules}`, or change this line if the party has changed games.", rules=own.argument)
        raise RulesError.of("party", cause.given(own=own.name, other=family.name), hint, document.rules.span)
