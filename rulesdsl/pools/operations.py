"""From one pool or two to another, without a roll. `apply` is the meaning of each, for rolls and odds alike.

Each also has a piece in `walk/pieces.py`, which says the same in counts of faces.
"""

import operator
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

from attrs import frozen

from rulesdsl.pools.die import WORKED, Die, Rolled

Comparator = Literal["=", "!=", "<", "<=", ">", ">="]
COMPARISONS: dict[Comparator, Callable[[Any, Any], Any]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
OPPOSITE: dict[Comparator, Comparator] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@frozen
class Changed:
    """Each die with another face. It keeps the symbols beside its number, unless it becomes `die`."""

    function: Callable[[int], int]
    die: Die | None = None

    def apply(self, dice: Rolled) -> Rolled:
        return tuple([(self.function(face), self.die or die) for face, die in dice])


@frozen
class Sets:
    """One die for each face that shows, whose face is how many show it."""

    def apply(self, dice: Rolled) -> Rolled:
        return tuple([(size, WORKED) for size in sorted(Counter([face for face, _ in dice]).values(), reverse=True)])


@frozen
class Singles:
    def apply(self, dice: Rolled) -> Rolled:
        sizes = Counter([face for face, _ in dice])
        return tuple([landed for landed in dice if sizes[landed[0]] == 1])


@frozen
class Pairs:
    """Of the first pool, the dice that pass a comparison with the die of the same rank in the other."""

    comparator: Comparator

    def apply(self, dice: Rolled, others: Rolled) -> Rolled:
        passes, pairs = COMPARISONS[self.comparator], zip(_highest_first(dice), sorted(others)[::-1], strict=False)
        return _at(dice, [place for place, other in pairs if passes(dice[place][0], other[0])])


@frozen
class Without:
    """Each of the others cancels one die of its face: one just like it if it can, and else the lowest in rank."""

    def apply(self, dice: Rolled, others: Rolled) -> Rolled:
        spare, left = Counter(others), _highest_first(dice)[::-1]
        left = [place for place in left if not _takes(spare, dice[place])]
        faces = Counter([face for face, _ in spare.elements()])
        return _at(dice, [place for place in left if not _takes(faces, dice[place][0])])


@frozen
class Unblocked:
    """Each of the others, from the highest down, cancels the highest die left that is no higher."""

    def apply(self, dice: Rolled, others: Rolled) -> Rolled:
        blockers, left = sorted([face for face, _ in others]), []
        for place in _highest_first(dice):
            if blockers and blockers[-1] >= dice[place][0]:
                blockers.pop()
            else:
                left.append(place)
        return _at(dice, left)


@frozen
class Among:
    """The dice whose face shows among the others, or with `inside` false the rest."""

    inside: bool

    def apply(self, dice: Rolled, others: Rolled) -> Rolled:
        faces = {face for face, _ in others}
        return tuple([landed for landed in dice if (landed[0] in faces) == self.inside])


@frozen
class Joined:
    def apply(self, *pools: Rolled) -> Rolled:
        return sum(pools, ())


Operation = Changed | Sets | Singles | Pairs | Without | Unblocked | Among | Joined


def _highest_first(dice: Rolled) -> list[int]:
    return sorted(range(len(dice)), key=dice.__getitem__, reverse=True)


def _at(dice: Rolled, places: list[int]) -> Rolled:
    return tuple([dice[place] for place in sorted(places)])


def _takes(spare: Counter[Any], one: Any) -> bool:
    found = spare[one] > 0
    spare[one] -= found
    return found
