"""Questions that enumeration could never answer fit a small budget of steps."""

from fractions import Fraction

import pytest

import rulesdsl
from rulesdsl import Limits, RulesError
from rulesdsl.engine.odds import odds_query
from rulesdsl.limits import Budget, OverBudget
from tests.oracle import enumeration
from tests.oracle.interpreter import Game

SCORES = "".join(f" let s{n} = 4d6kh3\n" for n in range(6))
CHAIN = "".join(f" pool r{n + 1} = (if matches(r{n}) = 2 then 2 else 0)d6\n" for n in range(9))
SHAPES = {
    "two pools read against each other's best die": (
        " pool x = 10d10\n pool y = 10d10\n result count(x > highest(y)) - count(y > highest(x))"
    ),
    "a pool read against itself": " pool x = 30d10\n result count(x = highest(x))",
    "values that are each read twice": SCORES + " result max(s0, s1, s2, s3, s4, s5) + s5 + s4 + s3 + s2 + s1 + s0",
    "a chain of pools summed at the end": " pool r0 = 2d6\n"
    + CHAIN
    + " result "
    + " + ".join(f"r{n}" for n in range(10)),
    "a push decided by the first roll": (
        " pool first = 20d6\n pool again = first\n  push: reroll in 2..5 if count(first = 6) < 3\n"
        " result count(again = 6)"
    ),
    "a line that the inputs rule out": (
        " input lucky: flag\n pool first = 30d10\n pool again = first\n  luck: reroll 1 if lucky\n result first + again"
    ),
    "counts and a sum of one pool added up": (
        " pool p = 200d10\n let ones = count(p = 1)\n result count(p >= 7) + 2 * count(p = 10) - ones + p + count(p)"
    ),
    "the greater of two large sums": " result max(200d20, 300d12)",
    "two large sums compared": " let x = 200d6\n let y = 200d6\n result x > y",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_hard_shapes_are_cheap(shape):
    odds = rulesdsl.loads("rule a\n" + SHAPES[shape], limits=Limits(steps=3_000_000))["a"].odds()
    assert sum(odds.values()) == 1
    assert len(odds) > 1


def test_reading_a_pool_against_itself_is_exact():
    odds = rulesdsl.loads("rule a\n" + SHAPES["a pool read against itself"])["a"].odds()
    assert odds[30] == Fraction(10, 10**30)
    assert odds[1] == Fraction(30 * sum(below**29 for below in range(10)), 10**30)


def test_impact_with_every_input_at_its_maximum():
    flags = dict.fromkeys(["archétype", "compétence", "préparé", "lien", "blessé", "contusionné", "ardu"], True)
    action = rulesdsl.load("impact", limits=Limits(steps=50_000))["action"]
    odds = action.given(situation=6, étincelles=10, alliés=8, cartes=5, cartes_critiques=5, **flags).odds()
    assert odds["Désastre"] == Fraction(1, 2) ** 39 * (1 - Fraction(3, 4) ** 4)


@pytest.mark.parametrize("text", ["(d100)d(d100)", "(d3000)d6", "(d20)d(d1000)", "d(d10000)"])
def test_dice_counted_by_dice_are_refused_before_the_work(text):
    situation, budget = rulesdsl.dice(text)._situation, Budget()
    with pytest.raises(OverBudget):
        odds_query(situation.game, situation.rule).exact(situation, budget=budget)
    assert budget.spent < budget.limits.steps // 50


def test_answers_that_wait_to_be_mixed_count_as_memory():
    with pytest.raises(RulesError, match="2 MiB of memory"):
        rulesdsl.dice("(d100)d20", limits=Limits(memory_bytes=2**21)).odds()


def test_a_refusal_does_not_depend_on_what_was_asked_before():
    rule = rulesdsl.dice("30d20kh10 * 30d20kh10", limits=Limits(steps=100_000))
    for _ in range(3):
        with pytest.raises(RulesError, match="--samples"):
            rule.odds()


@pytest.mark.parametrize(
    "result",
    [
        "count(p >= 3) - 2 * ones + p",
        "count(p + q = 1) * 3 - sum(q + p) + count(p + q) + highest(p) + (ones >= 1)",
        "(count(p = 4) - p) * (count(p = 2) >= 1) - q - count(q < 0) + ones",
        "max(d12, p)",
        "min(d12 - 6, p)",
        "(d12 - 6) * p",
        "d12 != p",
        "(d8 * q >= p) + (ones > 0)",
        "matches(p) * 10 + highest(matched(p)) + ones",
    ],
)
def test_short_cuts_agree_with_every_roll(result):
    text = f"rule a\n pool p = 2d4\n pool q = 2dF\n let ones = count(p = 1)\n result {result}"
    assert rulesdsl.loads(text)["a"].odds() == enumeration.odds(enumeration.every_roll(Game(text), "a", {}, 10_000))


def test_a_cell_of_a_sweep_has_the_odds_and_the_cost_that_it_has_alone():
    text = (
        "rule a\n input good: 0..9\n input bad: 0..9\n pool mine = (good)d6\n pool theirs = (bad)d4\n"
        " result highest(mine) - highest(theirs)\n  pair: +2 if count(mine = 6) >= 2\n  floor: at least 0"
    )

    def asked(rules, good, bad):
        situation, budget = rules["a"].given(good=good, bad=bad)._situation, Budget()
        chances = odds_query(situation.game, situation.rule).exact(situation, budget=budget).chances
        return list(chances.items()), budget.spent

    swept = rulesdsl.loads(text)
    for good in (1, 2, 3, 4, 9):
        for bad in (0, 1, 2, 5):
            assert asked(swept, good, bad) == asked(rulesdsl.loads(text), good, bad)
