"""Takes a layout, and gives the turns of a walk along its faces, with the ways in which each can go.

A turn settles how many dice of one kind in one pool show one face. What is still to come is one number, `left`, with a
digit for the dice of each kind and the cards of each hand.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import comb, prod
from typing import Any, NamedTuple

from attrs import evolve

from rulesdsl.limits import Budget
from rulesdsl.pools.cards import Hand, Stock
from rulesdsl.pools.die import Die, Landed, Match, Side
from rulesdsl.pools.layout import Made, PoolLayout, Source
from rulesdsl.pools.moves import Explode, Reroll
from rulesdsl.pools.operations import Joined
from rulesdsl.pools.recipe import Fresh, Known, Recipe, Then, Together, recipe_parts
from rulesdsl.pools.solvers.compositions import Compositions, Solver
from rulesdsl.pools.solvers.decomposition import Decomposition, extent, per_die_move
from rulesdsl.pools.walk.circuit import Wire, fixed
from rulesdsl.pools.walk.listing import listed, weighted_sides
from rulesdsl.pools.walk.pieces import Counts
from rulesdsl.pools.weights import Weights, convolve

Way = tuple[int, int, int]
"""A count, what that adds to `left`, and in how many ways that comes about."""


class Stream(NamedTuple):
    """Like dice that are independent, or the cards of one hand."""

    pile: int
    faces: dict[Landed, int]
    """The weight of each, or how many such cards there are."""
    stock: Stock | None = None


class WalkTurn(NamedTuple):
    ways: Callable[[int], list[Way]]
    """Given the digits of `left` that matter to it, which are `left // unit % span`."""
    unit: int
    span: int
    rest: Callable[[int], int] | None = None
    """The ways in which all that is left after it can fall, where that is simple to tell."""
    pile: int = -1
    landed: Landed | None = None
    """None if its count is the size of the pile."""


def is_marked(recipe: Recipe) -> bool:
    """Whether some die has numbers with symbols."""
    parts = list(recipe_parts(recipe))
    rolled = (die for part in parts if isinstance(part, Fresh) for die, _ in part.handful)
    return any(it.coded for it in rolled) or any(it.coded for p in parts if isinstance(p, Known) for _, it in p.dice)


class _OnceLanded(NamedTuple):
    match: Match

    def hits(self, face: int, die: Die) -> int:
        return self.match.hits(*die.land(face))


def _as_thrown(recipe: Recipe) -> Recipe | None:
    """With each die of numbers with symbols as its stand-in, unless a move ranks the dice, which that would upset."""
    if isinstance(recipe, Fresh):
        return Fresh(tuple([(die.coded or die, count) for die, count in recipe.handful]))
    if isinstance(recipe, Known):
        return Known(tuple([(it.code, it.coded or it) if isinstance(it, Side) else (n, it) for n, it in recipe.dice]))
    if isinstance(recipe, Together):
        parts = [thrown for part in recipe.parts if (thrown := _as_thrown(part))]
        return Together(tuple(parts)) if len(parts) == len(recipe.parts) else None
    inner, move = _as_thrown(recipe.recipe), per_die_move(recipe.move)
    if not inner or not move:
        return None
    test: Any = _OnceLanded(move.match)
    return Then(inner, evolve(move, match=test))


class Sources:
    """A pile is a part of a layout that is rolled or drawn as a whole. Views and joins are left to circuits."""

    def __init__(self, layout: PoolLayout, solve: Solver, budget: Budget) -> None:
        self.piles: list[Recipe | Hand] = []
        self.pools = {number: self._peeled(pool) for number, pool in layout.pools}
        """Each pool of the layout, made from piles by their places."""
        self._solve, self._budget = solve, budget
        self.streams: list[Stream] = []
        starts = [self._start(pile, place) for place, pile in enumerate(self.piles)]
        self._sizes = [{sum(counts) for counts in start} for start in starts]
        self._radix = (sum(map(max, self._sizes)) + 1) | 1
        self._units = [self._radix**place for place in range(len(self.streams) + 1)]
        """The last digit holds how many of the present card the hands before have taken."""
        self._span = self._units[-1] * self._radix
        self.breadth = prod([max(sizes) + 1 for sizes in self._sizes])
        """About how many values `left` takes at one turn."""
        self.start: Weights = {0: 1}
        first = 0
        for start in starts:
            budget.spend(len(start) * len(next(iter(start))))
            own = {sum(map(int.__mul__, counts, self._units[first:])): weight for counts, weight in start.items()}
            self.start = convolve(self.start, own, budget)
            first += len(next(iter(start)))
        whole = [sum(stream.faces.values()) for stream in self.streams]
        self.total = sum([weight * self._rest(whole, left) for left, weight in self.start.items()])

    def _peeled(self, pool: Recipe | Hand) -> Source:
        if isinstance(pool, Known):
            return pool
        if isinstance(pool, Together):
            return Made(Joined(), tuple(map(self._peeled, pool.parts)))
        if isinstance(pool, Then) and not isinstance(pool.move, Explode | Reroll):
            return Made(pool.move, (self._peeled(pool.recipe),))
        self.piles.append(pool)
        return len(self.piles) - 1

    def _start(self, pile: Recipe | Hand, place: int) -> dict[tuple[int, ...], int]:
        """Adds the pile's streams, and gives the weight of each number of dice in them."""
        if isinstance(pile, Hand):
            self.streams += [Stream(place, pile.stock.left(pile.gone), pile.stock)] * bool(pile.size)
            return {(pile.size,) * bool(pile.size): 1}
        if isinstance(pile, Fresh):
            self._budget.spend(sum([len(die.faces) for die, _ in pile.handful]))
            self.streams += [Stream(place, weighted_sides(die)) for die, _ in pile.handful]
            return {tuple([count for _, count in pile.handful]): 1}
        thrown = _as_thrown(pile) if is_marked(pile) else pile
        if thrown is None:
            pools = [(Counter(dice), weight) for dice, weight in listed(pile, self._budget).items()]
            sides = list({landed: None for dice, _ in pools for landed in dice})
            self.streams += [Stream(place, {landed: 1}) for landed in sides]
            return {tuple([dice[landed] for landed in sides]): weight for dice, weight in pools}
        made = Compositions(extent(thrown)[0], self._solve, self._budget)
        weights, units = made.of(Decomposition(thrown))[0], made.units.values()
        self.streams += [Stream(place, {die.land(face): weight for face, weight in faces}) for die, faces in made.units]
        return {tuple([pool // unit % made.radix for unit in units]): weight for pool, weight in weights.items()}

    def turns(self, descending: bool, backwards: bool) -> tuple[list[WalkTurn], dict[int, Counts]]:
        """The turns, with the piles of each face in order or `backwards`; and the wires of each pile."""
        turns: list[WalkTurn] = []
        piles: dict[int, Counts] = {}
        for place, sizes in enumerate(self._sizes):
            piles[place] = Counts([], max(sizes), Wire(len(turns)) if len(sizes) > 1 else fixed(max(sizes)))
            if len(sizes) > 1:
                units = [unit for unit, it in zip(self._units, self.streams, strict=False) if it.pile == place]
                turns.append(WalkTurn(partial(self._size, units), 1, self._span))
        # The hands of a stock take their turns at one card together.
        groups: dict[Stock | int, list[int]] = {}
        for place, stream in list(enumerate(self.streams))[:: -1 if backwards else 1]:
            groups.setdefault(stream.stock or place, []).append(place)
        stops = [(it, places) for places in groups.values() for it in sorted(self.streams[places[0]].faces)[::-1]]
        self._budget.spend(sum([len(places) for _, places in stops]) * (12 + len(self.streams) // 2))
        stops.sort(key=lambda stop: -stop[0][0] if descending else stop[0][0])
        after = [sum(stream.faces.values()) for stream in self.streams]
        for landed, places in stops:
            weight, after = self.streams[places[0]].faces[landed], after.copy()
            for at, place in enumerate(places):
                after[place] -= weight
                (pile, _, stock), unit = self.streams[place], self._units[place]
                if stock:
                    units = [self._units[each] for each in places]
                    ways, unit, span = partial(self._cards, units, at, weight, after[place]), 1, self._span
                else:
                    ways, span = partial(_dice, unit, weight, after[place]), self._radix
                piles[pile].each.append((landed, Wire(len(turns), None, (), weight if stock else piles[pile].most)))
                rest = partial(self._rest, after) if place == places[-1] else None
                turns.append(WalkTurn(ways, unit, span, rest, pile, landed))
        return turns, piles

    def _digits(self, units: Iterable[int], left: int) -> list[int]:
        return [left // unit % self._radix for unit in units]

    def _size(self, units: list[int], left: int) -> list[Way]:
        return [(sum(self._digits(units, left)), 0, 1)]

    def _cards(self, units: list[int], at: int, copies: int, after: int, left: int) -> list[Way]:
        """Only the ways that leave enough cards for every hand."""
        taken, left = divmod(left, self._units[-1])
        wanted, is_last = self._digits(units, left), at == len(units) - 1
        fewest, ways = max(sum(wanted[: at + 1]) - after, 0), []
        for count in range(fewest, min(wanted[at], copies - taken) + 1):
            held = (-taken if is_last else count) * self._units[-1]
            ways.append((count, held - count * units[at], comb(copies - taken, count)))
        return ways

    def _rest(self, after: Sequence[int], left: int) -> int:
        ways = 1
        dealt: dict[Stock, int] = {}
        for place, (_, _, stock) in enumerate(self.streams):
            left, dice = divmod(left, self._radix)
            if stock:
                ways *= comb(after[place] - dealt.get(stock, 0), dice)
                dealt[stock] = dealt.get(stock, 0) + dice
            else:
                ways *= after[place] ** dice
        return ways


def _dice(unit: int, weight: int, after: int, dice: int) -> list[Way]:
    if not after:
        return [(dice, -dice * unit, weight**dice)]
    ways, way = [], 1
    for count in range(dice + 1):
        ways.append((count, -count * unit, way))
        way = way * (dice - count) * weight // (count + 1)
    return ways
