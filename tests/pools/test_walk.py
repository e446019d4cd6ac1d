"""The walk agrees with a listing of every way for the pools to fall, and its witnesses lead where they say."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

from rulesdsl.limits import Budget
from rulesdsl.pools import operations
from rulesdsl.pools.cards import Deck, Hand, Stock
from rulesdsl.pools.die import FUDGE, Between, Marked, Rivals, Top, marked_die, numbered
from rulesdsl.pools.exact import distribution
from rulesdsl.pools.layout import Formula, Made, PoolLayout, Query, dice_of
from rulesdsl.pools.moves import Explode, Keep, Matched, Only, Reroll, sides_of
from rulesdsl.pools.recipe import Fresh, Known, Reading, Then
from rulesdsl.pools.walk.solver import Walk
from rulesdsl.pools.walk.suits import by_shape
from tests.pools.enumerator import pools

SUITED = [(number, (suit,)) for number in range(1, 5) for suit in "ab"]
STOCK = Stock.of(Deck(marked_die("cards", (*SUITED, (5, ())))))
TESTS = [Between(2, None), Between(None, 2), Between(3, 3, inside=False), Marked("a", 1), Marked("b", 1, inside=False)]
CHANGES = [abs, lambda face: -face, lambda face: face // 2, lambda face: face % 3, lambda face: face * 1000]
SUITS = Rivals((Marked("a", 1), Marked("b", 1)))


def recipe(random):
    kinds = random.sample([numbered(2), numbered(3), numbered(4), FUDGE], random.choice([1, 1, 2]))
    fresh = Fresh(tuple((die, random.randint(1, 3 // len(kinds))) for die in kinds))
    moves = [Keep(True, 2), Explode(Top(), 1), Explode(Top(), 1, compound=True), Reroll(Between(1, 1))]
    return Then(fresh, random.choice(moves)) if random.random() < 0.3 else fresh


def source(random, depth):
    if not depth:
        return random.choice([0, 0, 1, 1, Known(((2, numbered(4)),))])
    pick = random.choice
    if random.random() < 0.5:
        both = [operations.Pairs(pick(list(operations.COMPARISONS))), operations.Without(), operations.Unblocked()]
        operation = pick([*both, operations.Among(pick([True, False])), operations.Joined()])
        return Made(operation, (source(random, depth - 1), source(random, random.randrange(depth))))
    keep = Keep(pick([True, False]), random.randrange(3), pick([True, False]))
    one = [keep, keep, Only(pick(TESTS)), Matched(), operations.Sets(), operations.Singles()]
    return Made(pick([*one, operations.Changed(pick(CHANGES))]), (source(random, depth - 1),))


def query(random):
    pick = random.choice
    readings = [Reading(measure) for measure in ("sum", "size", "highest", "lowest", "matches", "straight", "faces")]
    counts = [Reading("count", match=pick(TESTS), cap=cap) for cap in (None, 1, 4)]
    return Query(source(random, random.randrange(4)), pick([*readings, *counts, SUITS, Reading("straight", floor=2)]))


def every_way(layout):
    """Each pair of pools, with its weight."""
    (_, first), (_, second) = layout.pools
    if isinstance(second, Hand):
        cards = sides_of(STOCK.deck.die)
        for mine in combinations(cards, first.size):
            rest = [card for card in cards if card not in mine]
            yield from (({0: mine, 1: theirs}, 1) for theirs in combinations(rest, second.size))
    else:
        for (mine, one), (theirs, other) in product(*[pools(it, Budget())[0].items() for it in (first, second)]):
            yield {0: mine, 1: theirs}, one * other


def assert_agrees(layout, asked, joint):
    expected = Counter()
    for dice, weight in every_way(layout):
        expected[tuple(each.of(dice) for each in asked)] += weight
    weights, total = joint
    found = {row: Fraction(weight, total) for row, weight in weights.items()}
    assert found == {row: Fraction(weight, expected.total()) for row, weight in expected.items()}


def hands(random):
    return PoolLayout(tuple((place, Hand(STOCK, random.randrange(4 - place), ())) for place in (0, 1)))


@pytest.mark.parametrize("seed", range(400))
def test_odds_and_witnesses(seed):
    random = Random(seed)
    layout = PoolLayout(((0, recipe(random)), (1, recipe(random)))) if seed % 3 else hands(random)
    asked = [query(random) for _ in range(random.randint(1, 3))]
    if seed % 5 == 0:
        asked[0] = Formula(lambda one, other: one == other, (asked[0], query(random)))
    walk = Walk(layout, asked, distribution, Budget())
    assert_agrees(layout, asked, joint := walk.joint())
    wanted = random.choice(list(joint[0]))
    piles = dict(enumerate(map(tuple, walk.piles_for(wanted))))
    dice = {number: dice_of(made, piles) for number, made in walk.sources.pools.items()}
    assert tuple(each.of(dice) for each in asked) == wanted


@pytest.mark.parametrize("seed", range(60))
def test_counts_of_pairs_won_and_lost(seed):
    random = Random(seed)
    layout = PoolLayout(((0, recipe(random)), (1, recipe(random)))) if seed % 3 else hands(random)
    sides = source(random, seed % 2), source(random, 0)
    asked = [
        Query(Made(operations.Pairs(comparator), sides[:: random.choice([1, 1, -1])]), Reading("size"))
        for comparator in random.choices(list(operations.COMPARISONS), k=5)
    ]
    assert_agrees(layout, asked, Walk(layout, asked, distribution, Budget()).joint())
    assert_agrees(layout, asked, distribution(layout, tuple(asked), Budget()))


def test_losses_cost_little_more_than_wins():
    layout, spent = PoolLayout(((0, Fresh(((numbered(6), 8),))), (1, Fresh(((numbered(6), 7),))))), []
    won, lost = (Query(Made(operations.Pairs(each), (0, 1)), Reading("size")) for each in (">", "<="))
    for asked in ((won,), (won, lost)):
        distribution(layout, asked, budget := Budget())
        spent.append(budget.spent)
    assert spent[1] < 1.5 * spent[0]


@pytest.mark.parametrize("seed", range(40))
def test_suits_apart_from_numbers(seed):
    random = Random(seed)
    layout, both = hands(random), Made(operations.Joined(), (0, 1))
    numbers = Reading(random.choice(["sum", "matches"]))
    asked = [
        Query(random.choice([0, 1, both]), Reading("count", match=Marked("a", 1), cap=random.choice([None, 1]))),
        Query(random.choice([0, both, Made(operations.Pairs(">"), (0, 1))]), numbers),
        Query(random.choice([0, 1, both]), SUITS),
    ]
    random.shuffle(asked)
    assert_agrees(layout, asked, by_shape(layout, asked, distribution, Budget()))
