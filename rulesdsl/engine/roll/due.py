"""Takes a situation and the real dice given so far, and gives those that a player has to throw next."""

from contextlib import suppress
from typing import NamedTuple

from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.roll.recorder import Recorder
from rulesdsl.engine.roll.tracer import Paused, trace_with
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.totals import Lone, Summed, Throw
from rulesdsl.errors import Span
from rulesdsl.model.analysis import dice_names
from rulesdsl.model.sums import is_one_sum
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die, Handful, Rolled


class Due(NamedTuple):
    name: str
    """Their faces go after those already given under it."""
    dice: Handful
    """For cards, the backs of their deck."""
    total: tuple[int, int] | None = None
    """If one number will do in place of these faces and of all that would follow them, its least and its most."""
    summed: Handful = ()
    """The dice of that total. They may be several throws, whose faces are asked for one throw after the other."""


class _Reached(Exception):
    pass


def next_dice(situation: Situation, faces: Faces) -> Due | None:
    """None once the roll has all its dice, or all of those before an ask that is due.

    A `Lone` number may be a total. The first face of several must come as a plain list, or it would be read as one.
    """
    try:
        with suppress(Paused):
            trace_with(situation, _Asker(situation, faces), insist=True)
    except _Reached as reached:
        due: Due = reached.args[0]
        return due
    return None


class _Asker(Recorder):
    has_seed = False

    def __init__(self, situation: Situation, faces: Faces) -> None:
        super().__init__(situation.game.ruleset.limits, 0, {name: each for name, each in faces.items() if each})
        self.situation = situation
        self.offer: tuple[tuple[int, int] | None, Handful] = None, ()

    def turn_to(self, name: str) -> None:
        super().turn_to(name)
        ruleset, rule = self.situation.game.ruleset, self.situation.rule
        if name not in self.given and name in dice_names(rule):
            lone = self.situation.faces({name: 0})[name]
            assert isinstance(lone, Lone)
            self.total = None if lone.refusal or not is_one_sum(ruleset, rule, name) else lone

    def total_of(self, throw: Throw) -> tuple[int, Summed] | None:
        if self.name in self.given or not throw.handful:
            return super().total_of(throw)
        totals = throw.totals(self.limits) if sum(count for _, count in throw.handful) > 1 else ()
        self.total = None  # The sums within this one take none of their own.
        if totals:
            self.offer = (totals[0], totals[-1]), throw.handful
        return None

    def _ask_for(self, handful: Handful) -> None:
        """Those of these dice that have no face yet."""
        left, due = len(self.given.get(self.name, ())) - self.used, []
        for die, count in handful:
            due += [(die, count - max(left, 0))] * (count > max(left, 0))
            left -= count
        if due and self.name not in self.totals:
            raise _Reached(Due(self.name, tuple(due), *self.offer))

    def throw(self, handful: Handful, site: Span) -> Rolled:
        self._ask_for(handful)
        return super().throw(handful, site)

    def faces(self, die: Die, count: int, site: Span) -> list[int]:
        self._ask_for(((die, count),))
        return super().faces(die, count, site)

    def deal(self, deck: Deck, count: int, site: Span) -> Rolled:
        self._ask_for(((deck.backs, count),))
        return super().deal(deck, count, site)
