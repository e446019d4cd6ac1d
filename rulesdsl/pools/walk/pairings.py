"""Takes counts of the pairs that one pool wins or loses, and asks for them in the form that is quickest to walk."""

from collections.abc import Callable, Sequence
from typing import Any

from rulesdsl.pools.layout import Formula, Made, Query
from rulesdsl.pools.operations import OPPOSITE, Comparator, Pairs
from rulesdsl.pools.recipe import Joint, Reading

Asked = Query | Formula
_SIZE = Reading("size")


def _counted(asked: Asked) -> tuple[Comparator, Any, Any] | None:
    """The comparison and the two pools, if it just counts their pairs."""
    if isinstance(asked, Query) and isinstance(made := asked.source, Made) and isinstance(made.operation, Pairs):
        return (made.operation.comparator, made.parts[0], made.parts[1]) if asked.reading == _SIZE else None
    return None


def _count(comparator: Comparator, one: Any, other: Any) -> Query:
    if comparator in (">", ">="):
        comparator, one, other = "<" if comparator == ">" else "<=", other, one
    return Query(Made(Pairs(comparator), (one, other)), _SIZE)


def as_losses(asked: Asked) -> Asked:
    """The pairs that one pool wins are those that the other loses. A die with no partner needn't be kept from those."""
    return _count(*found) if (found := _counted(asked)) else asked


def by_difference(asked: Sequence[Asked], solve: Callable[[tuple[Asked, ...]], Joint]) -> Joint | None:
    """If the pairs that are won and those that aren't are both counted, one count and that of all pairs will do."""
    asked = list(map(as_losses, asked))
    for at, found in enumerate(map(_counted, asked)):
        if found and (opposite := _count(OPPOSITE[found[0]], *found[1:])) in asked:
            pairs = Formula(min, (Query(found[1], _SIZE), Query(found[2], _SIZE)))
            (weights, total), place = solve((*asked[:at], pairs, *asked[at + 1 :])), asked.index(opposite)
            return {(*row[:at], row[at] - row[place], *row[at + 1 :]): each for row, each in weights.items()}, total
    return None
