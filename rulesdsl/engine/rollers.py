"""Where faces come from: a seed, or real dice read off the table.

The stream behind a seed is a promise to users, so it rests on nothing that Python may change. Each named value has
a stream of its own: block `i` is the BLAKE2b-512 digest of `"{seed in hex} {folded name} {i}"`, read as eight
little-endian 64-bit words, and a word `w` gives a die of `n` faces the face at place `w * n >> 64`. A card is
taken in the same way from those that are left, in declared order.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from itertools import count, islice
from struct import Struct
from typing import Any

from rulesdsl.engine import failures
from rulesdsl.engine.totals import Lone, Summed, Throw
from rulesdsl.engine.values import in_english, quoted_name
from rulesdsl.errors import RulesError, Span
from rulesdsl.limits import Limits
from rulesdsl.messages import NOTHING, Message, Plural, listing
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die, Handful, Landed, Rolled
from rulesdsl.pools.moves import EndlessReroll, Move
from rulesdsl.words import fold

SEED_BITS = 48
"""Of a seed that we draw: few enough to be exact in any JSON reader."""
_ROUND_WORK = 20
"""What a round counts for, beside one for each die and each call."""
_WORDS = Struct("<8Q").unpack
_NO_CARDS: Counter[int] = Counter()

Faces = Mapping[str, Sequence[int | str]]
"""Faces given for some of a rule's values, under their declared names."""


def words(seed: int, name: str) -> Iterator[int]:
    for block in count():
        yield from _WORDS(blake2b(f"{seed:x} {name} {block}".encode()).digest())


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(SEED_BITS // 8))


def seeds(seed: int) -> Iterator[int]:
    """The seed of each roll in a series, starting with `seed` itself, so that any one can be replayed alone."""
    yield seed
    for word in words(seed, "#series"):
        yield word >> (64 - SEED_BITS)


class Roller:
    """Rolls the dice of one roll from its seed."""

    words: Iterator[int]
    turns = 0
    """Rules called and changes repeated so far."""
    nested = 0
    """How many calls and plays are under way. Their dice go by the name of the value that makes them."""
    scenes = 0
    spent = 0
    """The work of the rounds so far. Each round has the limits on dice and calls to itself."""
    streams: dict[str, Iterator[int]] | None = None
    """In a scene, each name goes on from where it stopped."""
    decks: Mapping[Deck, list[int]] = {}
    """What is left of each that was drawn from."""
    spoken_for: Mapping[Die, Counter[int]] = {}
    """Cards that a later hand is to have, by the backs of their deck."""
    total: Lone | None = None
    """What may be the total of the next dice."""

    def __init__(self, limits: Limits, seed: int = 0) -> None:
        self.limits = limits
        self.seed = seed
        self.left = limits.dice

    def begin(self, name: str) -> None:
        """The dice that follow belong to the value of this name."""
        self.words = words(self.seed, fold(name))
        if self.streams is not None:
            self.words = self.streams.setdefault(name, self.words)

    def open_scene(self) -> None:
        self.streams = {}

    def close_scene(self) -> None:
        self.streams = None

    @contextmanager
    def in_scene(self) -> Iterator[Callable[[int, Span], None]]:
        """Gives what to call before each round, with its number."""
        outer, self.scenes = (self.left, self.turns), self.scenes + 1
        yield self.next_round
        (self.left, self.turns), self.scenes = outer, self.scenes - 1

    def next_round(self, number: int, site: Span) -> None:
        limits = self.limits
        if number > limits.rounds:
            raise failures.too_many_rounds(site, limits.rounds)
        self.spent += _ROUND_WORK + limits.dice - self.left + self.turns
        if self.spent > 10 * _ROUND_WORK * limits.rounds:
            raise failures.too_long_a_scene(site)
        self.left, self.turns = limits.dice, 0

    def end(self) -> None:
        """That value has all its dice."""

    def faces(self, die: Die, count: int, site: Span) -> list[int]:
        faces, stream = die.faces, self.words
        sides = len(faces)
        return [faces[next(stream) * sides >> 64] for _ in range(count)]

    def draw(self, die: Die, count: int, site: Span) -> list[int]:
        self.left -= count
        if self.left < 0:
            raise failures.too_many_dice(site, self.limits)
        return self.faces(die, count, site)

    def throw(self, handful: Handful, site: Span) -> Rolled:
        """As `draw` for each kind of die, with fewer calls, which are most of what a small roll costs."""
        dice: list[Landed] = []
        for die, how_many in handful:
            self.left -= how_many
            if self.left < 0:
                raise failures.too_many_dice(site, self.limits)
            if die.coded:
                dice += map(die.coded.land, self.faces(die.coded, how_many, site))
                continue
            faces = die.faces
            sides = len(faces)
            for word in islice(self.words, how_many):
                dice.append((faces[word * sides >> 64], die))
        return tuple(dice)

    def deal(self, deck: Deck, count: int, site: Span) -> Rolled:
        if deck not in self.decks:
            self.decks = {**self.decks, deck: list(deck.backs.faces)}
        left, cards = self.decks[deck], []
        if count > len(left):
            raise failures.out_of_cards(deck.name, count, len(left), site)
        self.left -= max(count, 0)
        if self.left < 0:
            raise failures.too_many_dice(site, self.limits)
        for _ in range(count):
            cards.append(left.pop(self.card(deck, left, site)))
        return tuple(map(deck.backs.land, cards))

    def card(self, deck: Deck, left: list[int], site: Span) -> int:
        """The place of the next one, among those that are left."""
        free = self.free(deck, left)
        return free[next(self.words) * len(free) >> 64]

    def free(self, deck: Deck, left: list[int]) -> Sequence[int]:
        """The places of the cards that are not spoken for, or if there is none, of all."""
        if not (kept := +self.spoken_for.get(deck.backs, _NO_CARDS)):
            return range(len(left))
        free = []
        for place, back in enumerate(left):
            kept[back] -= 1
            free += [place] * (kept[back] < 0)
        return free or range(len(left))

    def dealt(self, deck: Deck) -> tuple[int, ...]:
        return tuple((Counter(deck.backs.faces) - Counter(self.decks.get(deck, deck.backs.faces))).elements())

    def set_aside(self, hands: Mapping[str, Deck]) -> dict[str, list[int]]:
        """Before a roll with these hands: keeps the cards that are given for one out of the others, and gives them."""
        return {}

    def derived(self, dice: Rolled, among: Rolled | None = None) -> Rolled:
        """Dice that were just worked out, or picked `among` others."""
        return dice

    def move(self, move: Move, dice: Rolled, site: Span) -> Rolled:
        try:
            return move.apply(dice, lambda die: self.draw(die, 1, site)[0])
        except EndlessReroll as error:
            raise failures.endless(error, site) from None

    def turn(self, times: int, site: Span) -> None:
        """Calls within calls multiply, even when they roll nothing, so they have a limit too."""
        self.turns += times
        if self.turns > self.limits.turns:
            raise failures.too_many_calls(site, self.limits.turns)

    def again(self, row: Callable[[], int], site: Span) -> int:
        """The first of fresh rolls on a table that is not to be ignored."""
        while (place := row()) < 0:
            self.turn(1, site)
        return place

    def hear(self, notes: Iterator[tuple[str, str]]) -> None:
        """Those of a rule that was called. They are worked out only if an explanation takes them."""

    def call(self, work: Callable[[], Any], name: str, site: Span) -> Any:
        """Works out a called rule, whose dice count as the calling value's."""
        return work()


class ScriptedRoller(Roller):
    """Uses the faces that were given, and the seed where there are none, or a scene has used them up."""

    has_seed = True

    def __init__(self, limits: Limits, seed: int = 0, given: Faces | None = None) -> None:
        super().__init__(limits, seed)
        self.given = given or {}
        self.name = ""
        self.used = 0
        self.taken: dict[str, int] = {}
        """In a scene, how many faces each name had used when another began."""
        self.totals: dict[str, int] = {}
        """The lone numbers that were taken as totals."""

    def begin(self, name: str) -> None:
        super().begin(name)
        self.turn_to(name)

    def turn_to(self, name: str) -> None:
        if self.streams is not None:
            self.taken[self.name] = self.used
        self.name, self.used = name, self.taken.get(name, 0)
        given = self.given.get(name)
        self.total = given if isinstance(given, Lone) and not given.refusal else None

    def total_of(self, throw: Throw) -> tuple[int, Summed] | None:
        """What stands for these dice, if the number that was given is their total."""
        if self.total is None or self.used or not throw.handful or throw.is_face(self.total.number):
            return None
        self.used, self.totals[self.name] = 1, self.total.number
        return throw.landed(self.name, self.total.number, self.limits)

    def open_scene(self) -> None:
        super().open_scene()
        self.taken, self.used = {}, 0

    def close_scene(self) -> None:
        for name in self.given:
            self.turn_to(name)
            self._check_all_used()
        super().close_scene()

    def end(self) -> None:
        if self.streams is None:
            self._check_all_used()

    def _check_all_used(self) -> None:
        given = self.given.get(self.name, ())
        if self.used < len(given):
            cause = Plural(
                "`{name}` rolls {dice} here, but {count} was given.",
                "`{name}` rolls {dice} here, but {count} were given.",
                len(given),
            ).given(name=quoted_name(self.name), dice=Plural("{count:,} die", "{count:,} dice", self.used))
            hint = Message("Give {faces}, or check the inputs.", faces=_faces(self.used))
            raise RulesError.of("usage", cause, hint if self.used else Message("Leave it out, or check the inputs."))

    def throw(self, handful: Handful, site: Span) -> Rolled:
        thrown = [(die.coded or die, count) for die, count in handful]
        return tuple([die.land(face) for die, count in thrown for face in self.draw(die, count, site)])

    def set_aside(self, hands: Mapping[str, Deck]) -> dict[str, list[int]]:
        aside = {name: self._cards(name, deck) for name, deck in hands.items() if name in self.given}
        spoken_for = self.spoken_for = {**self.spoken_for, **{hands[name].backs: Counter[int]() for name in aside}}
        for name, backs in aside.items():
            deck = hands[name]
            spoken_for[deck.backs].update(backs)
            if extra := spoken_for[deck.backs] - Counter(deck.backs.faces):
                raise _drawn_already(deck, next(iter(extra)), name)
        return aside

    def _cards(self, name: str, deck: Deck) -> list[int]:
        return [_face(shown, deck.backs, name, deck) for shown in self.given[name]]

    def card(self, deck: Deck, left: list[int], site: Span) -> int:
        if self.name not in self.given:
            return super().card(deck, left, site)
        if self.used >= len(self.given[self.name]):
            if self._rolls_the_rest():
                return super().card(deck, left, site)
            raise self._too_few(self.used + 1, Message("Add the next card from `{deck}`.", deck=deck.name))
        back = _face(self.given[self.name][self.used], deck.backs, self.name, deck)
        if back not in left:
            raise _drawn_already(deck, back, self.name)
        self.used += 1
        if kept := self.spoken_for.get(deck.backs):
            kept[back] -= 1
        return left.index(back)

    def faces(self, die: Die, count: int, site: Span) -> list[int]:
        if self.name not in self.given:
            return super().faces(die, count, site)
        given = self.given[self.name][self.used : self.used + count]
        self.used += count
        if len(given) < count and self._rolls_the_rest():
            return [*self._read(given, die), *super().faces(die, count - len(given), site)]
        if len(given) < count:
            hint = Message("Add a face for the next {die}. Rerolls and explosions come after the first dice, in order.")
            if given and (why := self._why_no_total()):
                hint = why + Message("Give them all, with commas between them.")
            raise self._too_few(self.used, hint.given(die=die.name))
        return self._read(given, die)

    def _read(self, given: Sequence[int | str], die: Die) -> list[int]:
        return [_face(shown, die, self.name, also=self._why_no_total(die)) for shown in given]

    def _why_no_total(self, die: Die | None = None) -> Message:
        """With a die, for a number that it can't show."""
        given = self.given[self.name]
        return given.refusal if isinstance(given, Lone) and (die is None or given.number > die.top) else NOTHING

    def _rolls_the_rest(self) -> bool:
        return self.has_seed and bool(self.scenes or self.streams is not None)

    def _too_few(self, needed: int, hint: Message) -> RulesError:
        if self.name in self.totals:
            cause = Message(
                "`{name}` rolls other dice after its first ones, so one total won't do.", name=quoted_name(self.name)
            )
            return RulesError.of("usage", cause, Message("Give each face, in the order in which the dice are rolled."))
        cause = Plural(
            "`{name}` needs at least {faces}, but {count} was given.",
            "`{name}` needs at least {faces}, but {count} were given.",
            len(self.given[self.name]),
        )
        return RulesError.of("usage", cause.given(name=quoted_name(self.name), faces=_faces(needed)), hint)


def _face(shown: int | str, die: Die, name: str, deck: Deck | None = None, also: Message = NOTHING) -> int:
    if die.symbols:
        wanted = _symbols(str(shown))
        if in_english(str(shown)) == "blank" and not any(wanted[0] in _symbols(it) for it in die.symbols.values()):
            wanted = ["blank"]
        for face, spelling in die.symbols.items():
            if _symbols(spelling) == wanted and face in die.faces:
                return face
    elif isinstance(shown, int) and shown in die.faces:
        return shown
    faces = listing((str(die.shown(face)) for face in dict.fromkeys(die.faces)), most=12 if deck else 36)
    cause = Message("`{face}` was given for `{name}`, but a {die} can't show it.")
    if deck:
        cause = Message("`{face}` was given for `{name}`, but the deck `{die}` has no such card.")
        hint = Message("Its cards are {faces}.", faces=faces)
    elif isinstance(die.faces, range):
        hint = Message("Its faces go from {low} to {high}.", low=die.faces[0], high=die.top)
    else:
        hint = Message("Its faces are {faces}.", faces=faces)
    raise RulesError.of("usage", cause.given(face=shown, name=quoted_name(name), die=die.name), hint + also)


def _drawn_already(deck: Deck, back: int, name: str) -> RulesError:
    cause = Message("`{face}` was given for `{name}`, but the deck `{deck}` has no such card left.")
    cause = cause.given(face=deck.backs.shown(back), name=quoted_name(name), deck=deck.name)
    return RulesError.of("usage", cause, Message("No card is drawn twice. Give another one."))


def _faces(count: int) -> Message:
    return Plural("{count:,} face", "{count:,} faces", count)


def _symbols(spelling: str) -> list[str]:
    return sorted(fold(symbol.strip()) for symbol in spelling.split("+"))
