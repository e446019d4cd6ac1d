"""The party, for a program: characters to give to rules, and rolls to write on their sheets."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from os import PathLike
from threading import get_ident
from typing import Self

from rulesdsl.api import NotFound, Roll, Ruleset, path_text
from rulesdsl.engine.inputs import Character, held
from rulesdsl.engine.sheets import sheet_state
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.messages import Message
from rulesdsl.model import Plain
from rulesdsl.party.characters import SheetFields
from rulesdsl.party.document import character_key
from rulesdsl.party.state import PartyState, apply_effects, character_named, characters_in, read_rules, read_state
from rulesdsl.party.store import Store


class Party(Mapping[str, Character]):
    """The characters of a party file, by name. `rules` may name a fork of the file's own ruleset.

    `with party:` takes the file's lock, reads it afresh, and saves at the end unless the block raises. Threads may
    share a party if each changes it only inside such a block.
    """

    def __init__(
        self, path: str | PathLike[str], *, rules: str | PathLike[str] | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> None:
        store = Store(path_text(path, Message("A path")), limits)
        self._start_from(read_state(store, read_rules(None if rules is None else path_text(rules), store)))
        self._rules = Ruleset(self._state.rules.game)
        self._lock = ExitStack()
        self._holder: int | None = None

    def _start_from(self, state: PartyState) -> None:
        self._state, self._members = state, state.members
        self._applied: list[str] = []

    @property
    def rules(self) -> Ruleset:
        return self._rules

    @property
    def warnings(self) -> list[Diagnostic]:
        """What the file holds that is kept but not read."""
        return list(self._state.warnings)

    def __getitem__(self, name: str) -> Character:
        """To give to a rule. It has a `name`, a `sheet` and `fields`, and doesn't follow later changes."""
        try:
            character = character_named(self._members, str(name))
        except RulesError as error:
            raise NotFound(*error.diagnostics) from None
        return character._replace(fields=dict(character.fields))

    def __contains__(self, name: object) -> bool:
        return character_key(str(name)) in self._members

    def __iter__(self) -> Iterator[str]:
        return iter([character.name for character in self._members.values()])

    def __len__(self) -> int:
        return len(self._members)

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def derived(self, name: str) -> dict[str, Plain]:
        """The values that this character's sheet works out."""
        return dict(sheet_state(self._state.rules.game, self[name]).derived)

    def statuses(self, name: str) -> dict[str, str]:
        """This character's statuses, each with its description."""
        return dict(sheet_state(self._state.rules.game, self[name]).statuses)

    def apply(self, roll: Roll) -> None:
        """Makes all of a roll's effects, in memory, or none. Refuses a roll made on sheets that have changed since."""
        if not isinstance(roll, Roll):
            hint = Message("Give it what `rule.roll()` returns.")
            raise RulesError.of("usage", Message("`apply` takes a roll."), hint)
        situation = roll._situation
        for character in characters_in(situation):
            if character != character_named(self._members, character.name):
                cause = Message("This roll was made on another version of {who}'s sheet.", who=character.name)
                raise RulesError.of("party", cause, Message("Take the character from the party again, and roll again."))
        if situation.game is not self._state.rules.game:
            self._check_sheets(roll)
        self._members = apply_effects(self._members, roll.effects)
        self._applied.append(situation.rule.name)

    def _check_sheets(self, roll: Roll) -> None:
        """A ruleset that was loaded separately may be a fork, with other fields or wider ranges."""
        for effect in roll.effects:
            if effect.character is not None:
                sheet = self._state.rules.game.ruleset.sheets[self[effect.character].sheet]
                try:
                    held(SheetFields(sheet).field(effect.field), effect.after)
                except RulesError as error:
                    hint = Message("Open the party with the rules of the roll: `Party(path, rules=…)`.")
                    raise RulesError.of("party", error.diagnostics[0].cause, hint) from None

    def save(self) -> None:
        """Writes what was applied, as one step for `undo`. Refuses if the file has changed since it was read."""
        if self._members != self._state.members:
            label = "roll " + ", ".join(dict.fromkeys(self._applied))
            with ExitStack() if self._holder == get_ident() else self._state.store.locked():
                self._start_from(self._state.save_fields(self._members, label))

    def __enter__(self) -> Self:
        with ExitStack() as lock:
            lock.enter_context(self._state.store.locked())
            if self._members != self._state.members:
                hint = Message("Call `save()` first, or open the file again to drop them.")
                raise RulesError.of("usage", Message("This party has changes that are not saved."), hint)
            self._start_from(self._state.reread())
            self._lock, self._holder = lock.pop_all(), get_ident()
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        with self._lock:
            try:
                if raised is None:
                    self.save()
            finally:
                self._start_from(self._state)
                self._holder = None

    def __repr__(self) -> str:
        return f"<Party {self._state.store.shown}: {', '.join(self)}>"
