"""Several values asked together, the faces of a pool, and sweeps with a step."""

import csv
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from xml.etree import ElementTree

import pytest

import rulesdsl
from tests.cli.calling import data, refusal, run, write
from tests.oracle.comparing import shares

GAME = """\
ladder outcome: Full, Partial, Miss
choice symbol: hit, edge
die boost: blank, hit, edge
rule act
  input threshold: 2..20 = 8
  input helped: flag
  require ok: threshold > 2 "Too easy."
  pool p = 2d6
    help: +1d4 if helped
  pool s = 2d(boost)
  let total = sum(p)
  let word = if total > 9 then "high, very" else "low"
  result if total >= threshold + 3 then Full else if total >= threshold then Partial else Miss
"""
D6, D4 = range(1, 7), range(1, 5)


@pytest.fixture
def act():
    return rulesdsl.load(write("game.rules", GAME))["act"]


def test_values_together_are_tuples_in_order(act):
    found = act.odds("max(highest(p), 2), total >= 8, word")
    words = ["low", "high, very"]
    assert found == shares((max(*it, 2), sum(it) >= 8, words[sum(it) > 9]) for it in product(D6, D6))
    assert list(act.odds("total > 9, result")) == [
        (True, "Full"),
        (True, "Partial"),
        (False, "Partial"),
        (False, "Miss"),
    ]


def test_faces_are_highest_first_whatever_die_shows_them(act):
    rolls = [tuple(sorted(it, reverse=True)) for it in product(D6, D6, D4)]
    helped = act.given(helped=True)
    assert helped.odds("faces(p)") == shares(rolls)
    assert helped.odds("faces(highest(p, 2))", given="total > 12") == shares(it[:2] for it in rolls if sum(it) > 12)
    assert helped.odds("faces(only(p > 5)), total") == shares(((6,) * it.count(6), sum(it)) for it in rolls)
    assert act.odds("faces(p)", dice={"p": [2, 5]}) == {(5, 2): 1}
    assert act.odds("faces(s)")["hit", "blank"] == Fraction(2, 9)


def test_faces_of_cards_and_of_outcomes():
    cards = "choice suit: spades, hearts\ndeck cards: 9..10 per suit\n"
    cards += "rule r\n  pool hand = draw(cards, 2)\n  result hand\n"
    hands = combinations(["10+spades", "10+hearts", "9+spades", "9+hearts"], 2)
    assert rulesdsl.loads(cards)["r"].odds("faces(hand)") == shares(hands)
    tries = "ladder end: Win, Loss\nrule r\n  pool p = rolls(2, if d2 = 1 then Win else Loss)\n  result count(p)\n"
    ends = [("Win", "Win"), ("Win", "Loss"), ("Win", "Loss"), ("Loss", "Loss")]
    assert rulesdsl.loads(tries)["r"].odds("faces(p)") == shares(ends)


@pytest.mark.parametrize(
    ("dice", "faces"),
    [
        ("pairs(a > b)", lambda a, b: [mine for mine, theirs in zip(a, b, strict=True) if mine > theirs]),
        ("without(a, b)", lambda a, b: (Counter(a) - Counter(b)).elements()),
        ("sets(a + b)", lambda a, b: Counter(a + b).values()),
        ("each(a, it * 2)", lambda a, _: [face * 2 for face in a]),
    ],
)
def test_faces_of_pools_that_are_worked_out(dice, faces):
    rule = rulesdsl.loads("rule r\n  pool a = 2d4\n  pool b = 2d4\n  result a\n")["r"]
    hands = [sorted(it, reverse=True) for it in product(D4, D4)]
    expected = shares(tuple(sorted(faces(*both), reverse=True)) for both in product(hands, hands))
    assert rule.odds(f"faces({dice})") == expected


def test_an_estimate_meets_the_same_values(act):
    line = 'odds game.rules --of "faces(only(p > 4)), result" --given "total > 4"'
    exact, rolled = (data(line, *more)["rows"][0]["odds"] for more in ((), ("--samples", "3000", "--seed", "1")))
    assert [it["value"] for it in exact] == [it["value"] for it in rolled]
    assert exact[0]["value"] == [[], "Partial"]
    assert all(abs(one["percent"] - other["percent"]) < 3 for one, other in zip(exact, rolled, strict=True))


def test_a_scene_s_ends_together():
    text = "scene race\n  track a: 0..1 = 0\n  track b: 0..1 = 0\n  effect x: a += d2 - 1\n  effect y: b += d2 - 1\n"
    scene = rulesdsl.loads(text + "  until a + b > 0\n  result a\n")["race"]
    assert scene.odds("a, b") == dict.fromkeys([(0, 1), (1, 0), (1, 1)], Fraction(1, 3))


def test_two_values_are_a_grid_at_each_point(act):
    assert run('odds game.rules threshold=2,8 --of "result, total > 9"').stdout.splitlines() == [
        "game: act",
        "",
        "threshold=2",
        "refused: Too easy.",
        "",
        "threshold=8",
        "  result \\ total > 9    true   false   total",
        "  Full                 8.33%       -   8.33%",
        "  Partial              8.33%  25.00%  33.33%",
        "  Miss                     -  58.33%  58.33%",
        "  total               16.67%  83.33%    100%",
    ]


def test_a_wide_grid_is_turned_and_a_long_list_is_cut():
    write("wide.rules", "rule r\n  let a = d2\n  let b = d20\n  pool p = 3d20\n  result a\n")
    assert "  b \\ a " in run('odds wide.rules --of "a, b"').stdout
    assert "The 1,240 least likely" in run('odds wide.rules --of "faces(p)"').stdout
    assert run('odds wide.rules --of "faces(p)" --all').stdout.count("%") == 1540


def test_other_formats(act):
    line = 'odds game.rules threshold=2,8 --of "faces(p), word, result"'
    rows = list(csv.DictReader(run(line, "--format", "csv").stdout.splitlines()))
    assert rows[0]["refused"] == "Too easy."
    assert [rows[1][key] for key in ("value", "faces(p)", "word", "fraction")] == ["1 1,low,Miss", "1 1", "low", "1/36"]
    assert "| 6 6 | high, very | Full | 2.78% | 1/36 |" in run(line, "--format", "markdown").stdout
    run('odds game.rules --of "faces(p), result" --plot joint.svg')
    assert "6 5, Full" in ElementTree.fromstring(Path("joint.svg").read_bytes()).itertext()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--of", "total,"), "`,` doesn't fit"),
        (("--of", "total > 1,5"), "no decimals"),
        (("--of", "total, nothing"), "`nothing`"),
        (("--of", "faces(total)"), "name the dice"),
        (("--of", "faces(p, s)"), "takes one pool"),
        (("--of", "faces(p) = 3"), "only stands alone"),
        (("--given", "faces(p)"), "only stands alone"),
        (("--given", "helped, total > 3"), "`,`"),
        (("threshold=4..20..0",), "1 or more"),
        (("threshold=4..20..-2",), "1 or more"),
        (("threshold=4..20..2..2",), "1 or more"),
        (("threshold=4..21..2",), "not `21`"),
    ],
)
def test_slips(act, options, said):
    assert said in refusal("odds game.rules", *options)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [("4..9..4", [4, 8]), ("9..4..4", [9, 5]), ("9..4..-4", [9, 5]), ("3,10..20..10", [3, 10, 20])],
)
def test_a_sweep_steps_from_its_first_end(act, sweep, values):
    assert [row["inputs"]["threshold"] for row in data(f"odds game.rules threshold={sweep}")["rows"]] == values
    changed = write("house.rules", GAME.replace("+ 3", "+ 1"))
    compared = data(f"diff game.rules {changed} threshold={sweep}")["odds"]
    assert [each["inputs"]["threshold"] for each in compared] == values


@pytest.mark.parametrize(("sweep", "code"), [("4..20..2", 0), ("20..3..2", 0), ("4..20..3", 1), ("4..20..0", 1)])
def test_an_example_steps_too(sweep, code):
    example = f'\nexample "even"\n  roll act with threshold = {sweep}\n  expect remainder(threshold, 2) = 0\n'
    run("test", write("game.rules", GAME + example), code=code)
    run("fmt game.rules")
    assert f"threshold = {sweep}\n" in Path("game.rules").read_text(encoding="utf-8")
