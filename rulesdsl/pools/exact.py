"""Takes a recipe and readings, and gives their exact joint distribution by the quickest solver that applies.

- `formulas`: sums, kept dice, sets and runs of independent dice.
- `fold`: readings that combine die by die; `conditioning` extends that to a reroll or an explosion after a keep.
- `face_by_face`: the rest of what is read of one pool of plain dice, by dynamic programming.
- `walk`: a layout of several pools or of cards, the operations that make new pools, and numbers with symbols.

The steps that a solver charges decide which method a seeded `sample` uses, so they are as fixed as its answers.
"""

from typing import Any

from rulesdsl.limits import Budget
from rulesdsl.pools.cost import AnswerCache
from rulesdsl.pools.die import WORKED
from rulesdsl.pools.layout import Formula, Made, PoolLayout, Query
from rulesdsl.pools.moves import Explode, Reroll, View
from rulesdsl.pools.operations import Changed
from rulesdsl.pools.recipe import Fresh, Joint, Reading, Recipe, Then, recipe_parts
from rulesdsl.pools.solvers.compositions import Compositions
from rulesdsl.pools.solvers.conditioning import by_conditioning
from rulesdsl.pools.solvers.decomposition import Decomposition, extent, faces_of
from rulesdsl.pools.solvers.face_by_face import face_by_face
from rulesdsl.pools.solvers.fold import MixedRadix, by_folding, foldable
from rulesdsl.pools.solvers.formulas import by_formula
from rulesdsl.pools.walk.listing import by_listing
from rulesdsl.pools.walk.pairings import by_difference
from rulesdsl.pools.walk.solver import Walk
from rulesdsl.pools.walk.sources import is_marked
from rulesdsl.pools.walk.suits import by_shape, is_of_symbols, sees_symbols
from rulesdsl.pools.weights import add_into

ANSWERS: AnswerCache[Joint] = AnswerCache(16 * 2**20)


def distribution(recipe: Recipe | PoolLayout, readings: tuple[Any, ...], budget: Budget) -> Joint:
    """The weight of each tuple of readings that can occur, and the total. The dictionary is shared: never change it.

    A recipe takes Readings, and a layout Queries and Formulas.

    Raises EndlessReroll if a reroll can go on for ever, and OverBudget rather than start work that is too long.
    """
    return ANSWERS.answer((recipe, readings), budget, lambda: _solved(recipe, readings, budget), _bytes)


def _bytes(answer: Joint) -> int:
    """Roughly, going by one row, and with room for the question."""
    weights, total = answer
    row = sum([40 + 8 * len(value) if isinstance(value, tuple) else 8 for value in next(iter(weights))])
    return 2000 + len(weights) * (160 + row + total.bit_length() // 7)


def is_for_the_walk(recipe: Recipe, readings: tuple[Reading, ...]) -> bool:
    """The other solvers take a die of numbers with symbols for its numbers alone."""
    if not is_marked(recipe):
        return False
    tests = (getattr(part.move, "match", None) for part in recipe_parts(recipe) if isinstance(part, Then))
    return any(map(is_of_symbols, tests)) or any(sees_symbols(Query(0, each)) for each in readings)


def _of_layout(layout: PoolLayout, queries: tuple[Any, ...], budget: Budget) -> Joint:
    budget.spend(100)
    if listed := by_listing(layout, queries, budget):
        return listed
    if paired := by_difference(queries, lambda fewer: _of_layout(layout, fewer, budget)):
        return paired
    if any(isinstance(each, Formula) for each in queries):
        return Walk(layout, queries, distribution, budget).joint()
    readings = tuple([each.reading for each in queries if isinstance(each.reading, Reading)])
    if len(readings) == len(queries) and (recipe := _as_new_dice(layout, queries, budget)):
        return distribution(recipe, readings, budget)
    return by_shape(layout, queries, distribution, budget) or Walk(layout, queries, distribution, budget).joint()


def _as_new_dice(layout: PoolLayout, queries: tuple[Query, ...], budget: Budget) -> Recipe | None:
    """If only plain dice with each face changed are read, those are as good as dice of another kind."""
    (number, pool), *others = layout.pools or [(0, None)]
    source = queries[0].source if len({query.source for query in queries}) == 1 else None
    if others or not (isinstance(pool, Fresh) and isinstance(source, Made) and isinstance(source.operation, Changed)):
        return None
    if source.parts != (number,) or is_marked(pool) or any(map(sees_symbols, queries)):
        return None
    budget.spend(sum([len(die.faces) * 10 for die, _ in pool.handful]))
    change = source.operation.function
    faces = [
        (add_into({}, [(change(it), weight) for it, weight in faces_of(die).items()]), n) for die, n in pool.handful
    ]
    return Fresh(tuple([(WORKED.weighing(weights), dice) for weights, dice in faces]))


def _solved(recipe: Recipe | PoolLayout, readings: tuple[Any, ...], budget: Budget) -> Joint:
    if isinstance(recipe, PoolLayout):
        return _of_layout(recipe, readings, budget)
    if is_for_the_walk(recipe, readings):
        return _of_layout(PoolLayout(((0, recipe),)), tuple([Query(0, each) for each in readings]), budget)
    views: tuple[View, ...] = ()
    while isinstance(recipe, Then) and not isinstance(recipe.move, Explode | Reroll):
        views = (recipe.move, *views)
        recipe = recipe.recipe
    if views:
        readings = tuple([Reading(r.measure, views + r.views, r.match, r.cap, r.face_tests) for r in readings])
    parts = Decomposition(recipe)
    budget.spend(60 + 20 * len(parts.independent) + len(parts.known) * (3 + 2 * len(readings)))
    if not parts.independent and not parts.dependent:
        return {tuple([reading.of(tuple(parts.known)) for reading in readings]): 1}, 1
    if not parts.known and not parts.dependent and (answer := by_formula(parts.independent, readings, budget)):
        return answer
    if foldable(readings):
        if isinstance(recipe, Then) and parts.dependent == [recipe]:
            answer = by_conditioning(recipe, readings, distribution, budget)
        else:
            others = [distribution(pool, readings, budget) for pool in parts.dependent]
            answer = by_folding(parts, others, MixedRadix(readings, extent(recipe), budget))
        if answer:
            return answer
    compositions = Compositions(extent(recipe)[0], distribution, budget)
    return face_by_face(compositions, compositions.of(parts), readings, budget)
