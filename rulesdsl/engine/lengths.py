"""How long a scene lasts: `--of rounds`, the one question that is answered even where the rounds have no bound."""

from collections.abc import Mapping
from fractions import Fraction

from rulesdsl.engine.exact.cards import Carry
from rulesdsl.engine.exact.lowering import lower_rule
from rulesdsl.engine.exact.runner import Runner
from rulesdsl.engine.exact.scenes import RARE_LENGTH, SceneSolver
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.values import in_english
from rulesdsl.limits import Budget
from rulesdsl.model import Plain, Rule, nodes
from rulesdsl.model.cards import stocks_for
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.words import fold


def has_length(rule: Rule) -> bool:
    """Whether it is a scene, in which `rounds` is not the name of something else."""
    return rule.scene is not None and rule.values[rule.scene.loop + 1].kind == "track"


def asks_length(rule: Rule, of: str) -> bool:
    if not has_length(rule) or (key := fold(of.strip())) in (
        fold(each.name) for each in rule.values if each.name != ROUNDS
    ):
        return False
    return in_english(key) == ROUNDS


def unbounded_lengths(situation: Situation, faces: Faces, budget: Budget) -> tuple[dict[int, int], Fraction]:
    """The weight of each length, of which the last may hold the rest, and the mean."""
    game, rule, runner = situation.game, situation.rule, Runner(budget)
    loop = rule.values[rule.scene.loop].start if rule.scene else None
    assert loop
    stocks = stocks_for(game.ruleset, rule.values, range(len(rule.values)), ())
    carry = Carry(tuple(stocks.values())).following_all()
    plan = lower_rule(game, rule.values, (), loop.operands, faces=faces, carry=carry)
    starts, _ = runner.run(plan, (*carry.untouched, *situation.slots))
    op = nodes.Loop(rule.name, None if faces else frozenset())
    solver = SceneSolver(game, op, lower_rule, False, faces, Carry(carry.stocks))
    return solver.lengths(runner, starts)


def cut_short(chances: Mapping[Plain, Fraction]) -> tuple[dict[Plain, Fraction], bool]:
    """Up to the first length that is seldom reached, which then holds the rest; and whether there is one."""
    kept: dict[Plain, Fraction] = {}
    reached, last = Fraction(1), 0
    for length, chance in chances.items():
        if reached * RARE_LENGTH < 1:
            return kept | {last + 1: reached}, True
        kept[length], reached, last = chance, reached - chance, int(length)
    return kept, False
