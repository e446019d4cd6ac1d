"""A party's turn order, and the line that keeps it in the file.

The line is a comment that holds TOML, so a release that knows nothing of turns keeps it and has nothing to warn of.
"""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from rulesdsl.engine.inputs import Character
from rulesdsl.errors import Diagnostic, Span
from rulesdsl.messages import Message
from rulesdsl.party.document import PartyDocument, character_key, name_problem
from rulesdsl.party.toml_parser import toml_source

MARK = "# rulesdsl table:"
_LINE = re.compile(rf"^[ \t]*{MARK}([^\r\n]*)(?:\r?\n)?", re.MULTILINE)
_MOST_COUNTED = 10**12


class Turns(NamedTuple):
    order: tuple[str, ...] = ()
    now: str = ""
    round: int = 0
    by: str = ""
    """The rule that gave the order. Those whom it refuses miss their turn."""
    rolls: int = 0
    """Counted so that a roll without effect still changes the file, as each step of its history must."""
    names: tuple[str, ...] = ()
    """Who is at the table, if the rules have no sheet: the first release refuses any character of such a game."""

    @property
    def seated(self) -> dict[str, Character]:
        return {character_key(each): Character(each, "", {}) for each in self.names if not name_problem(each)}

    def among(self, members: Mapping[str, Character]) -> "Turns":
        """Without those who have left the party, and with the names as it spells them."""
        keys = list(dict.fromkeys(map(character_key, self.order)))
        order = tuple(members[key].name for key in keys if key in members)
        if not order:
            return Turns(rolls=self.rolls, names=self.names)
        at = keys.index(character_key(self.now)) if character_key(self.now) in keys else 0
        now = next((members[key].name for key in keys[at:] if key in members), None)
        return self._replace(order=order, now=now or order[0], round=max(self.round, 1) + (now is None))

    def advanced(self, absent: Collection[str] = ()) -> "Turns":
        """To the next who isn't `absent`, or just to the next if they all are."""
        if not self.order:
            return self
        at, count = self.order.index(self.now), len(self.order)
        at = next((it for it in range(at + 1, at + count + 1) if self.order[it % count] not in absent), at + 1)
        return self._replace(now=self.order[at % count], round=self.round + at // count)

    def joined(self, names: Sequence[str], after: str | None = None) -> "Turns":
        """Newcomers act after that character, if that one acts at all, or else last."""
        if not self.order or (after and after not in self.order):
            return self
        at = self.order.index(after) + 1 if after else len(self.order)
        return self._replace(order=(*self.order[:at], *names, *self.order[at:]))

    def renamed(self, old: str, new: str) -> "Turns":
        order, names = (tuple(new if each == old else each for each in them) for them in (self.order, self.names))
        return self._replace(order=order, names=names, now=new if self.now == old else self.now)


def turns_line(document: PartyDocument) -> re.Match[str] | None:
    """The first that is a comment, and not part of a long text."""
    statements = document.toml.statements
    lines = _LINE.finditer(document.toml.text)
    return next((it for it in lines if not any(each.start <= it.start() < each.end for each in statements)), None)


def read_turns(document: PartyDocument, path: str) -> tuple[Turns, tuple[Diagnostic, ...]]:
    """With a warning if the line can't be read."""
    if not (line := turns_line(document)):
        return Turns(), ()
    try:
        given = tomllib.loads(f"it = {line[1]}")["it"]
        known: dict[str, Any] = {name: tuple(map(str, it)) if type(it) is list else it for name, it in given.items()}
        turns = Turns(**{name: known[name] for name in Turns._fields if name in known})
        is_typed = list(map(type, turns)) == list(map(type, Turns()))
        if is_typed and all(0 <= each < _MOST_COUNTED for each in (turns.round, turns.rolls)):
            return turns, ()
    except (ValueError, AttributeError, RecursionError):
        pass
    text = document.toml.text
    number, source = text.count("\n", 0, line.start()) + 1, toml_source(text, path)
    span = Span(source, number, 1, number, len(source.lines[number - 1]) + 1)
    hint = Message("Delete the line, or set the order again at the table, which replaces it.")
    return Turns(), (Diagnostic("party", Message("This turn order can't be read."), span, hint, "warning"),)
