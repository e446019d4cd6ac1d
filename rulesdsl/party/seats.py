"""Changes to those who sit at the table of a game that has no sheet. They are only names, kept with the turn order."""

from collections.abc import Sequence

from rulesdsl.messages import Message, say
from rulesdsl.party.actions import check_free, new_name
from rulesdsl.party.document import character_key
from rulesdsl.party.log import note_of
from rulesdsl.party.state import PartyState, character_named
from rulesdsl.party.turns import Turns


def add(state: PartyState, names: Sequence[str], after: str | None) -> PartyState:
    """Under the lock, like the others here. The names are free."""
    names = list(map(new_name, names))
    turns, listed = state.turns._replace(names=(*state.turns.names, *names)).joined(names, after), ", ".join(names)
    return _saved(state, turns, f"add {listed}", say("Added {names}.", names=listed))


def rename(state: PartyState, name: str, called: str) -> PartyState:
    old, new = character_named(state.seated, name).name, new_name(called or name)
    if character_key(new) != character_key(old):
        check_free(state.seated, new, Message("Give them another name."))
    told = say("{old} is now called {new}.", old=old, new=new)
    return _saved(state, state.turns.renamed(old, new), f"rename {old} {new}", told)


def remove(state: PartyState, name: str) -> PartyState:
    name = character_named(state.seated, name).name
    turns = state.turns._replace(names=tuple(each.name for each in state.seated.values() if each.name != name))
    return _saved(state, turns.among(turns.seated), f"remove {name}", say("Removed {name}.", name=name))


def _saved(state: PartyState, turns: Turns, label: str, told: str) -> PartyState:
    return state.save_fields(state.members, label, turns, note_of(told, round_=state.turns.round))
