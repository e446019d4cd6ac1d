"""The word on the bound on explosions."""

import json

import pytest

import rulesdsl
from rulesdsl.engine.explosions import often_cut_short
from tests.cli.calling import run, write


def cut(rule, **inputs):
    found = often_cut_short([rule.given(**inputs)._situation], {})
    return found and found[1]


@pytest.mark.parametrize("dice", ["d6", "20d6!", "8d4!!", "d2!", "d6!>=4", "10d10!>=8kh3"])
def test_one_roll_in_1000_or_fewer_goes_unsaid(dice):
    assert cut(rulesdsl.dice(dice)) is None


@pytest.mark.parametrize(
    ("dice", "chance", "enough"),
    [
        ("2d2!", 1 - (1 - 2**-10) ** 2, 10),
        ("d2! + d6!!>=4", 1 - (1 - 2**-10) ** 2, 10),
        ("10d6!>=3", 1 - (1 - (2 / 3) ** 10) ** 10, 22),
        ("d6!>=1", 1, None),
    ],
)
def test_the_chance_and_a_bound_that_would_do(dice, chance, enough):
    found = cut(rulesdsl.dice(dice))
    assert (found.chance, found.bound, found.enough) == (pytest.approx(chance), 9, enough)


GAME = """\
rule hit
  input wild: flag
  input size: 1..9 = 2
  pool dice = (size)d6
    best: keep highest 1
    more: explode up to 1 times if wild
  result sum(dice)
rule twice
  result hit(wild = true) + hit(wild = true)
scene fight
  track total: 0..99 = 0
  effect blow: total += hit(wild = true)
  at most 3 rounds
  result total
"""


@pytest.mark.parametrize(("name", "times"), [("hit", 1), ("twice", 2), ("fight", 3)])
def test_dice_that_were_kept_called_or_rolled_in_rounds(name, times):
    game = rulesdsl.loads(GAME)
    once = game["hit"].given(wild=True).odds()[12]
    found = cut(game[name], **{"wild": True} if name == "hit" else {})
    assert found.chance == pytest.approx(1 - (1 - once) ** times, rel=0.15)
    assert cut(game["hit"]) is None


def test_odds_say_so_and_leave_json_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("game.rules", GAME)
    said = run("odds game.rules size=1,9 wild=any").stdout.splitlines()[-1]
    assert "`size=9 wild=true`" in said
    assert said.endswith("end the `explode` line with `up to 4 times`.")
    result = run("odds 2d2! --format json")
    assert set(json.loads(result.stdout)) == {"ruleset", "rule", "of", "exact", "rows"}
    assert "about 0.2% of rolls" in result.stderr
    assert "0.2% of rolls" in run("balance 2d2!").stdout
    assert "0.2% of rolls" in run("balance 2d2! --format json").stderr
    assert "2d2!: A die explodes" in run("odds d4 --vs 2d2!").stdout
    assert "bound" not in run("odds game.rules wild --dice dice=6,1,6").output
    assert "bound" not in run("odds", write("game.rules", GAME.replace("up to 1", "up to 4")), "size=9", "wild").output
