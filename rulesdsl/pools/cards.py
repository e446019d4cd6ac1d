"""A deck, and the same deck as coarse as a question allows."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from attrs import frozen

from rulesdsl.pools.die import Die, Landed, Rolled


@frozen(eq=False)
class Deck:
    die: Die
    """It has a face for each card, and the deck's name."""
    description: str = ""

    @property
    def name(self) -> str:
        return self.die.name

    @property
    def backs(self) -> Die:
        """Its faces are what a roller draws. `land` turns one over."""
        return self.die.coded or self.die

    def __len__(self) -> int:
        return len(self.die.faces)


@frozen(eq=False)
class Stock:
    """A deck in which the cards that nothing tells apart are copies of the first of them."""

    deck: Deck
    alike: Mapping[Landed, list[int]]
    """The faces of `Deck.backs` that each card stands for."""
    is_put_back: bool = False
    """Only the number of cards that were drawn is remembered. More can then happen than really does, never less."""

    @classmethod
    def of(cls, deck: Deck, seen: Callable[[Landed], Hashable] = lambda card: card) -> "Stock":
        """`seen` gives all that is ever asked of a card."""
        firsts: dict[Hashable, Landed] = {}
        alike: dict[Landed, list[int]] = {}
        classes: dict[int, list[int]] = {}
        for back in deck.backs.faces:
            if back not in classes:
                card = deck.backs.land(back)
                classes[back] = alike.setdefault(firsts.setdefault(seen(card), card), [])
            classes[back].append(back)
        return cls(deck, alike)

    def standing_for(self, back: int) -> Landed:
        return next(card for card, backs in self.alike.items() if back in backs)

    def left(self, gone: Rolled) -> dict[Landed, int]:
        taken = Counter(gone)
        return {card: left for card, backs in self.alike.items() if (left := len(backs) - taken[card]) > 0}


class Hand(NamedTuple):
    """Cards that are drawn here. Hands of one stock that are asked about together share no card."""

    stock: Stock
    size: int
    gone: Rolled
    """Drawn before any of them, in rising order."""
    site: Hashable = None
