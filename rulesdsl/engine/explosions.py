"""How often the bound on explosions cuts a roll short, which is when a die's last allowed roll would explode again.

A few rolls from a fixed seed find which dice come to explode. The chance that each then reaches its bound is worked
out, not waited for, so the figure is exact where the same dice explode in every roll, and an estimate elsewhere.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import prod
from typing import NamedTuple

from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.odds import SeriesRoller
from rulesdsl.engine.rollers import Faces
from rulesdsl.errors import RulesError, Span
from rulesdsl.language import moves
from rulesdsl.messages import Message, Plural
from rulesdsl.messages.quoting import RuleLanguage
from rulesdsl.model import Node, Rule, Ruleset, Value, nodes
from rulesdsl.model.analysis import expressions, slots_read, walk
from rulesdsl.model.cards import entered
from rulesdsl.pools.die import Die, Match, Rolled
from rulesdsl.pools.moves import Explode, Move, sides_of

OFTEN = 1 / 1000
_FEW_ROLLS, _SOME_ROLLS, _MOST_ROLLS = 24, 200, 1000
_MOST_DICE = 30_000
_LONGEST = 1000
"""No higher bound is offered."""


class ExplosionSite(NamedTuple):
    word: str
    is_line: bool
    is_blind: bool
    """Nothing looks at the dice before they explode, so their first faces can be taken as still to be rolled."""
    language: RuleLanguage


class Fuse(NamedTuple):
    """Like dice that came to one explosion."""

    site: Span
    bound: int
    again: float
    """The chance that a roll of one explodes."""
    dice: int
    lit: int
    """How many of them show a face that does."""


class BoundReached(NamedTuple):
    chance: float
    bound: int
    enough: int | None
    """A bound that would seldom matter."""
    site: ExplosionSite

    @property
    def cause(self) -> Message:
        percent = f"{100 * self.chance:.2g}" if self.chance < 0.1 else f"{100 * self.chance:.0f}"
        return Plural(
            "A die explodes {count} time at most. That bound cuts short about {percent:g}% of rolls.",
            "A die explodes {count} times at most. That bound cuts short about {percent:g}% of rolls.",
            self.bound,
            percent=float(percent),
        )

    @property
    def fix(self) -> Message:
        fix = Message("To raise the bound, end the `{word}` line with `up to {times} times`.")
        if not self.site.is_line:
            fix = Message("To raise the bound, use a pool with a line `{word} …` that ends in `up to {times} times`.")
        return fix.given(word=self.site.word, times=self.enough or "N").quoting(self.site.language)


def often_cut_short(situations: Sequence[Situation], faces: Faces) -> tuple[int, BoundReached] | None:
    """The place of the situation in which it happens most, if that is often. They are all of one rule."""
    game, rule = situations[0].game, situations[0].rule
    sites = game.once(("explosions", rule), lambda: dict(_sites(game.ruleset, rule)))
    found = [(at, cut) for at, each in enumerate(situations) if sites and (cut := _gauged(each, faces, sites))]
    return max(found, key=lambda each: each[1].chance, default=None)


def _sites(ruleset: Ruleset, rule: Rule) -> Iterator[tuple[Span, ExplosionSite]]:
    roots = [root for value in rule.values for root in expressions(value)]
    for values in (rule.values, *(values for values, _ in entered(ruleset, roots))):
        for value in values:
            for node in (node for root in expressions(value) for node in walk(root)):
                if isinstance(node.op, moves.Move) and node.op.kind in ("explode", "compound"):
                    is_line = any(line.change is node for line in value.lines)
                    yield (
                        node.span,
                        ExplosionSite(node.op.name, is_line, _is_blind(node, value), node.span.source.language),
                    )


def _is_blind(move: Node, value: Value) -> bool:
    dice = move.operands[0]
    if value.start and value.lines and (first := value.lines[0]).change is move:
        if value.slot in slots_read(filter(None, [first.condition, *move.operands[1:]])):
            return False
        dice = value.start
    parts = dice.operands if dice.op == "join" else [dice]
    return all(isinstance(part.op, nodes.RollDice | nodes.Gather) for part in parts)


class _Gauge(SeriesRoller):
    """Notes the dice that come to an explosion."""

    fuses: list[Fuse]

    def move(self, move: Move, dice: Rolled, site: Span) -> Rolled:
        if isinstance(move, Explode) and move.times and self.name not in self.given:
            lit = Counter(die for face, die in dice if move.match.hits(face, die))
            for die, count in Counter(die for _, die in dice).items():
                self.fuses.append(Fuse(site, move.times, _explodes(die, move.match), count, lit[die]))
        return super().move(move, dice, site)


@lru_cache(maxsize=64)
def _explodes(die: Die, match: Match) -> float:
    sides = sides_of(die)
    return sum([bool(match.hits(*side)) for side in sides]) / len(sides)


def _gauged(situation: Situation, faces: Faces, sites: dict[Span, ExplosionSite]) -> BoundReached | None:
    limits = situation.game.ruleset.limits
    gauge, rolls, work = _Gauge(limits, 0, faces), list[list[Fuse]](), 0

    def reached(fuse: Fuse, bound: int = 0, blind: bool = False) -> float:
        """The chance that one of these dice is cut short, were the bound no lower than this."""
        run = fuse.again ** max(fuse.bound, bound)
        if blind or sites[fuse.site].is_blind:
            return 1 - (1 - run * fuse.again) ** fuse.dice
        return 1 - (1 - run) ** fuse.lit

    def chance(bound: int = 0, blind: bool = False) -> float:
        return sum([1 - prod([1 - reached(fuse, bound, blind) for fuse in roll]) for roll in rolls]) / len(rolls)

    while len(rolls) < _MOST_ROLLS and work < _MOST_DICE:
        gauge.restart()
        gauge.fuses = []
        with suppress(RulesError):  # The odds didn't need what stopped this roll, such as an open ask.
            situation.resolver.run(situation.prepared, gauge)
        rolls.append(gauge.fuses)
        work += limits.dice - gauge.left + gauge.turns + gauge.spent
        met_all = len(rolls) == _FEW_ROLLS and {fuse.site for roll in rolls for fuse in roll} == sites.keys()
        if (met_all or len(rolls) == _SOME_ROLLS) and max(chance(), chance(blind=True)) < OFTEN / 4:
            return None
    if (found := chance()) <= OFTEN * (1 + 1e-9):
        return None
    worst = max((fuse for roll in rolls for fuse in roll), key=reached)
    enough = bisect_left(range(_LONGEST), True, key=lambda bound: chance(bound) <= OFTEN)
    return BoundReached(found, worst.bound, enough if enough < _LONGEST else None, sites[worst.site])
