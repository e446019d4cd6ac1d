"""A lone number that is given for dice of which only the sum is read: their total, with no face made up.

It is the total of the dice that count, once they are kept, rerolled and exploded, and it holds no modifier.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from attrs import frozen

from rulesdsl.engine.gathering import by_kind, handful_text
from rulesdsl.engine.operations import move_of
from rulesdsl.engine.values import quoted_name
from rulesdsl.errors import RulesError
from rulesdsl.language.moves import Move
from rulesdsl.limits import Budget, Limits, OverBudget
from rulesdsl.messages import NOTHING, Message, listing
from rulesdsl.model import DICE, Node, Rule, Ruleset, Value, nodes, sums
from rulesdsl.model.analysis import rewrite
from rulesdsl.model.builders import constant
from rulesdsl.pools.die import Die, Handful
from rulesdsl.pools.moves import EndlessReroll
from rulesdsl.pools.recipe import Fresh, Reading, Recipe, Then, Together, recipe_parts

Closure = Callable[[Any], Any]


class Lone(list[int | str]):
    """One number, given for a name. It is a face if one die is rolled, and else a total."""

    def __init__(self, number: int, refusal: Message = NOTHING) -> None:
        super().__init__([number])
        self.number = number
        self.refusal = refusal
        """Why it can't be a total."""


@frozen(eq=False, repr=False)
class Summed(Die):
    """Stands for several dice whose total alone is known. It is named after them, as in `2d6`."""


def refusal(ruleset: Ruleset, rule: Rule, name: str) -> Message:
    """Why the dice of that name take no total, or nothing if they do."""
    if rule.scene or sums.calls_a_scene(ruleset, rule, name):
        return Message("A scene takes the faces of its dice one by one, and no total.")
    reader = next(sums.face_readers(ruleset, rule, name), None)
    return NOTHING if reader is None else _needs_faces(reader)


def _needs_faces(reader: Node) -> Message:
    text = reader.span.text if len(reader.span.text) <= 80 else reader.span.text[:79] + "…"
    return Message("A total won't do here, because `{expression}` needs each face.", expression=text)


def as_asked(given: Any, name: str, values: Sequence[Value], wanted: Sequence[Node]) -> Any:
    """What was given for a name, for a question that reads `wanted` of these values."""
    if isinstance(given, Lone) and not given.refusal:
        for pool in (each for each in values if each.type in DICE and each.dice_name == name):
            for reader in sums.readers_of(pool, values, wanted):
                return Lone(given.number, _needs_faces(reader))
    return given


class Throw(NamedTuple):
    """Dice that are about to be rolled and added up."""

    recipe: Recipe

    @property
    def handful(self) -> Handful:
        return tuple([each for it in recipe_parts(self.recipe) if isinstance(it, Fresh) for each in it.handful])

    @property
    def has_moves(self) -> bool:
        return any(isinstance(each, Then) for each in recipe_parts(self.recipe))

    def is_face(self, number: int) -> bool:
        """For one die, a number is its face, unless that could only come of an explosion."""
        (die, count), *others = self.handful
        return count == 1 and not others and (number in die.faces or not self.has_moves)

    def totals(self, limits: Limits) -> Sequence[int]:
        """Those that can occur, rising. None is known of dice that are too many to work out."""
        from rulesdsl.pools.exact import distribution

        handful = self.handful
        if not self.has_moves and all(isinstance(die.faces, range) for die, _ in handful):
            return range(sum([die.bottom * n for die, n in handful]), sum([die.top * n for die, n in handful]) + 1)
        try:
            return sorted(total for (total,) in distribution(self.recipe, (Reading("sum"),), Budget(limits))[0])
        except (OverBudget, EndlessReroll):
            return ()

    def landed(self, name: str, total: int, limits: Limits) -> tuple[int, Summed]:
        """Raises if the dice can't come to that total."""
        dice, totals = handful_text(by_kind(self.handful)), self.totals(limits)
        if total in totals:
            return total, Summed(dice, (total,))
        cause = Message("`{total}` was given for `{name}`, but {dice} can't total that here.")
        if not totals:
            cause = Message("`{total}` was given for `{name}`, but the totals of {dice} can't be worked out here.")
            hint = Message("Give each face.")
        elif totals[0] < total < totals[-1]:
            nearest = max(each for each in totals if each < total), min(each for each in totals if each > total)
            hint = Message("Give each face, or another total, such as {totals}.")
            hint = hint.given(totals=listing(map(str, nearest), "or"))
        else:
            hint = Message("Give each face, or the total of the dice alone, from {low} to {high}.")
            hint = hint.given(low=totals[0], high=totals[-1])
        raise RulesError.of("usage", cause.given(total=total, name=quoted_name(name), dice=dice), hint)


class Totals(NamedTuple):
    """Compiles the other way to work out a sum or a pool, for when the roller holds a total. That is seldom, so each
    closure is made when it is first called."""

    compile: Callable[[Node], Closure]
    handful: Callable[[Node], Closure]

    def number(self, node: Node, rolled: Closure) -> Closure:
        """For a sum, or an addition of sums, which is otherwise `rolled`."""

        @cache
        def compiled() -> tuple[list[Any], Closure]:
            dice = sums.summed_dice(node)
            rest = rewrite(node, lambda part: constant((), part.span) if any(part is it for it in dice) else None)
            return list(map(self._recipe, dice)), self.compile(rest) if dice else rolled

        def number(slots: Any) -> Any:
            parts, rest = compiled()
            # If a term between the dice fails, the number may be the one face that was drawn before it did.
            added = rest(slots) if parts else 0
            landed = slots[-1].total_of(Throw(Together(tuple([part(slots, None) for part in parts]))))
            return rolled(slots) if landed is None else landed[0] + added

        return number

    def pool(self, pool: Value) -> Closure:
        """Gives what stands for its dice, or None if they are to be rolled."""

        @cache
        def compiled() -> tuple[Any, list[tuple[Any, Any]]]:
            assert pool.start
            lines = [(it.condition and self.compile(it.condition), self._recipe(it.change)) for it in pool.lines]
            return self._recipe(pool.start), lines

        def dice(slots: Any) -> Any:
            start, lines = compiled()
            recipe = start(slots, None)
            for condition, change in lines:
                recipe = change(slots, recipe) if condition is None or condition(slots) else recipe
            landed = slots[-1].total_of(Throw(recipe))
            return landed and (landed,)

        return dice

    def _recipe(self, dice: Node) -> Any:
        """A function of the slots and of the pool's recipe so far."""
        if dice.slot is not None:
            return lambda _, so_far: so_far
        if isinstance(dice.op, nodes.RollDice | nodes.Gather):
            handful = self.handful(dice)
            return lambda slots, _: Fresh(handful(slots))
        if isinstance(dice.op, Move):
            before, move = self._recipe(dice.operands[0]), self.compile(move_of(dice.op, dice))
            return lambda slots, so_far: Then(before(slots, so_far), move(slots))
        parts = list(map(self._recipe, _dice_among(dice.operands)))
        if dice.op == "join":
            return lambda slots, so_far: Together(tuple([part(slots, so_far) for part in parts]))
        which, parts = self.compile(dice.operands[0]), parts[::-1] if dice.op == "if" else parts
        return lambda slots, so_far: parts[which(slots)](slots, so_far)


def _dice_among(operands: Iterable[Node]) -> list[Node]:
    return [each for each in operands if each.type in DICE]
