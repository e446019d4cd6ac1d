"""Rollers that remember each die and what became of it: for explanations, and loaded, to look for failures."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from rulesdsl.engine.failures import Failure, endless_scene
from rulesdsl.engine.roll.trace import Face, ValueTrace
from rulesdsl.engine.rollers import Faces, ScriptedRoller
from rulesdsl.engine.totals import Summed, Throw
from rulesdsl.errors import RulesError, Span
from rulesdsl.limits import Limits
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die, Handful, Landed, Rolled
from rulesdsl.pools.moves import Explode, Move, Reroll

Script = Mapping[tuple[tuple[Span | int, ...], Any, Die | None], list[Any]]
"""Faces by the calls under way, the place that rolls them, and the die. With neither, a round that is stuck.

In place of a card stands a list of those that will do."""
_LOADED_ROUNDS, _TRIED_ROUNDS = 3, 100

LOW, HIGH, FAIR, EXTREME = range(4)
_MIXES = ((LOW, HIGH, FAIR), (LOW, LOW, HIGH), (LOW, LOW, FAIR), (HIGH, HIGH, LOW), (HIGH, HIGH, FAIR))


class Recorder(ScriptedRoller):
    def __init__(self, limits: Limits, seed: int = 0, given: Faces | None = None) -> None:
        super().__init__(limits, seed, given)
        self.drawn: dict[str, list[Landed]] = {}
        self.path: tuple[Span | int, ...] = ()
        """The calls that are under way, and the number of each round."""
        self.played: tuple[tuple[ValueTrace, ...], tuple[str, ...]] = (), ()
        """The values and the notes of the last rule that a scene played."""
        self.clear()

    def clear(self) -> None:
        """Starts the record of another value."""
        self.record: list[Face] = []
        self.calls: list[tuple[str, Any]] = []
        self.notes: list[str] = []
        # Two dice may be equal, so each is known by its identity, which holds for as long as it is kept here.
        self._places: dict[int, tuple[Landed, int]] = {}

    def shown(self) -> dict[str, list[int | str]]:
        return {name: [die.shown(face) for face, die in drawn] for name, drawn in self.drawn.items()}

    def draw(self, die: Die, count: int, site: Span) -> list[int]:
        faces = super().draw(die, count, site)
        self.drawn.setdefault(self.name, []).extend(map(die.land, faces))
        return faces

    def throw(self, handful: Handful, site: Span) -> Rolled:
        dice = super().throw(handful, site)
        for landed in dice:
            self._add(landed, "roll")
        return dice

    def total_of(self, throw: Throw) -> tuple[int, Summed] | None:
        if landed := super().total_of(throw):
            self.drawn[self.name] = [landed]
            self._add(landed, "roll")
        return landed

    def deal(self, deck: Deck, count: int, site: Span) -> Rolled:
        cards = super().deal(deck, count, site)
        for card in cards:
            self.drawn.setdefault(self.name, []).append(card)
            self._add(card, "draw")
        return cards

    def derived(self, dice: Rolled, among: Rolled | None = None) -> Rolled:
        if among is None:
            for landed in dice:
                self._add(landed, "worked")
        else:
            self.borrow(among)
            self.narrowed(among, dice)
        return dice

    def move(self, move: Move, dice: Rolled, site: Span) -> Rolled:
        self.borrow(dice)
        already = len(self.drawn.get(self.name, ()))
        after = super().move(move, dice, site)
        drawn = self.drawn.get(self.name, [])[already:]
        if isinstance(move, Reroll):
            self._rerolled(dice, after, drawn)
        elif not isinstance(move, Explode):
            self.narrowed(dice, after)
        elif move.compound:
            self._compounded(move, dice, after, drawn)
        else:
            for landed in after[len(dice) :]:
                self._add(landed, "explosion")
        return after

    def call(self, work: Callable[[], Any], name: str, site: Span) -> Any:
        outer, self.path = self.path, (*self.path, site)
        result = work()
        self.path = outer
        if not self.nested:
            self.calls.append((name, result))
        return result

    @contextmanager
    def in_scene(self) -> Iterator[Callable[[int, Span], None]]:
        outer = self.path

        def next_round(number: int, site: Span) -> None:
            self.path = (*outer, number)
            self.next_round(number, site)

        with super().in_scene():
            yield next_round
        self.path = outer

    def again(self, row: Callable[[], int], site: Span) -> int:
        def noted() -> int:
            first = len(self.record)
            if (place := row()) < 0:
                self.record[first:] = [face._replace(fate="rerolled") for face in self.record[first:]]
            return place

        return super().again(noted, site)

    def hear(self, notes: Iterator[tuple[str, str]]) -> None:
        with suppress(Failure):  # A called rule's note doesn't stop the roll.
            self.notes.extend(text for _, text in notes)

    def borrow(self, dice: Rolled) -> None:
        """Shows with this value the dice that it took from another."""
        for landed in dice:
            if id(landed) not in self._places:
                self._add(landed, "earlier")

    def narrowed(self, before: Rolled, after: Rolled) -> None:
        kept = set(map(id, after))
        for landed in before:
            if id(landed) not in kept:
                self._mark(landed, fate="dropped")

    def _add(self, landed: Landed, origin: Any, fate: Any = "kept") -> None:
        self._places[id(landed)] = (landed, len(self.record))
        face, die = landed
        name = "" if origin == "worked" else die.name
        self.record.append(Face(die.shown(face), name, fate, origin, (), isinstance(die, Summed)))

    def _mark(self, landed: Landed, **changes: Any) -> int:
        place = self._places[id(landed)][1]
        self.record[place] = self.record[place]._replace(**changes)
        return place

    def _rerolled(self, before: Rolled, after: Rolled, drawn: list[Landed]) -> None:
        final: dict[Landed, list[Landed]] = {}
        for old, new in zip(before, after, strict=True):
            if old is not new:
                self._mark(old, fate="rerolled")
                final.setdefault(new, []).append(new)
        for landed in drawn:
            if final.get(landed):
                self._add(final[landed].pop(), "reroll")
            else:
                self._add(landed, "reroll", "rerolled")

    def _compounded(self, move: Explode, before: Rolled, after: Rolled, drawn: list[Landed]) -> None:
        added: dict[int, list[int]] = {place: [] for place, landed in enumerate(before) if move.match.hits(*landed)}
        waiting = list(added)
        for turn, landed in enumerate(drawn):
            added[waiting[turn]].append(landed[0])
            if move.match.hits(*landed):
                waiting.append(waiting[turn])
        for place, faces in added.items():
            if faces:
                spot = self._places[id(before[place])][1]
                parts = (*(self.record[spot].parts or (before[place][0],)), *faces)
                self._mark(before[place], shown=after[place][0], parts=parts)
                self._places[id(after[place])] = (after[place], spot)


class CutShort(RulesError):
    """A scene that was only being tried has gone on for long enough."""


class LoadedDice(Recorder):
    """Faces from a script, and past it as the seed says: all low, all high, fair, or mostly at either end."""

    def __init__(self, limits: Limits, seed: int, script: Script | None = None, given: Faces | None = None) -> None:
        super().__init__(limits, seed, given)
        self.spoken_for = {die: Counter() for _, _, die in script or () if die}
        self.script = {key: iter([self._settled(key[2], it) for it in faces]) for key, faces in (script or {}).items()}
        self.bias = seed if seed < FAIR else FAIR + seed % 2
        self.mix = _MIXES[seed // 2 % len(_MIXES)]
        self.forever = False

    def _settled(self, die: Any, face: int | list[int]) -> int:
        """Of the cards that will do, one that the script doesn't take elsewhere."""
        if isinstance(face, int):
            return face
        back = next(iter(Counter(face) - self.spoken_for[die]), face[0])
        self.spoken_for[die][back] += 1
        return back

    def card(self, deck: Deck, left: list[int], site: Span) -> int:
        if self.name in self.given:
            return super().card(deck, left, site)
        if (back := next(self.script.get((self.path, site, deck.backs), iter(())), None)) is not None:
            self.spoken_for[deck.backs][back] -= 1
            if back in left:
                return left.index(back)
        end = self._end(FAIR if self.forever else self.bias)
        if end == FAIR:
            return super().card(deck, left, site)
        return (min if end == LOW else max)(self.free(deck, left), key=left.__getitem__)

    def _end(self, bias: int) -> int:
        return self.mix[next(self.words) % len(self.mix)] if bias == EXTREME else bias

    def move(self, move: Move, dice: Rolled, site: Span) -> Rolled:
        with self._fair(isinstance(move, Reroll) and move.forever):
            return super().move(move, dice, site)

    def again(self, row: Callable[[], int], site: Span) -> int:
        with self._fair(True):
            return super().again(row, site)

    def next_round(self, number: int, site: Span) -> None:
        if (self.path, None, None) in self.script:
            raise endless_scene(site)
        if number > _TRIED_ROUNDS + len(self.script):
            raise CutShort
        self.bias = FAIR if number > _LOADED_ROUNDS else self.bias
        super().next_round(number, site)

    @contextmanager
    def _fair(self, forever: bool) -> Iterator[None]:
        """Loaded dice might never stop."""
        outer, self.forever = self.forever, self.forever or forever
        yield
        self.forever = outer

    def faces(self, die: Die, count: int, site: Span) -> list[int]:
        if self.name in self.given:
            return super().faces(die, count, site)
        scripted: Iterator[int] = self.script.get((self.path, site, die), iter(()))
        bias = FAIR if self.forever else self.bias
        faces = []
        for fair in super().faces(die, count, site):
            end = self._end(bias)
            faces.append(next(scripted, die.bottom if end == LOW else die.top if end == HIGH else fair))
        return faces
