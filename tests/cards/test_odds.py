"""Odds of cards and pools that the oracle can't list, each against a count made another way."""

import pickle
from fractions import Fraction
from itertools import permutations
from math import comb

import pytest

import rulesdsl
from rulesdsl.limits import Budget
from tests.cli.calling import run
from tests.oracle.comparing import shares

SUITS = "choice suit: spades, hearts, diamonds, clubs\ndeck cards: 2..14 per suit\n"


def rule(text, name=None, **inputs):
    ruleset = rulesdsl.loads(text)
    return ruleset[name or next(iter(ruleset))].given(**inputs)


def test_poker_hands():
    deal = rule(
        SUITS + "rule deal\n  pool hand = draw(cards, 5)\n  pool low = each(hand, if it = 14 then 1 else it)\n"
        "  let run = straight(hand) = 5 or straight(low) = 5\n  let flush = matches(hand, suit) = 5\n"
        "  result 1000 * run + 100 * flush + 10 * matches(hand) + count(sets(hand) >= 2)\n"
    )
    hands = {1110: 40, 41: 624, 32: 3744, 110: 5108, 1010: 10200, 31: 54912, 22: 123552, 21: 1098240, 10: 1302540}
    assert deal.odds() == {value: Fraction(count, comb(52, 5)) for value, count in hands.items()}


def test_what_a_hand_needs_is_not_a_table_of_every_count():
    """Twenty counts have a million rows."""
    names = [f"s{place}" for place in range(20)]
    text = f"choice sign: {', '.join(names)}\ndeck cards: {', '.join(f'2 of {name}' for name in names)}\n"
    missing = " + ".join(f"max(0, 1 - count(hand = {name}))" for name in names)
    odds = rule(f"{text}rule deal\n  pool hand = draw(cards, 20)\n  result {missing}\n").odds()
    assert (odds[0], odds[10]) == (Fraction(2**20, comb(40, 20)), Fraction(comb(20, 10), comb(40, 20)))


def test_large_pools_are_paired_at_once():
    odds = rule("rule clash\n  result count(pairs(12d6 > 11d6))\n").odds()
    mirrored = rule("rule clash\n  result 11 - count(pairs(11d6 >= 12d6))\n").odds()
    assert odds == mirrored and len(odds) == 12
    assert rule("rule clash\n  result count(pairs(1d6 > 2d6))\n").odds()[1] == Fraction(55, 216)


def test_again_draws_from_what_is_left():
    rows = "    | 1-2 | 10 + again() |\n    | 3 | 3 |\n    | 4 | 4 |\n"
    fate = rule(f"deck lots: 1..4\nrule fate\n  table omen on draw(lots, 1)\n{rows}  result omen\n")
    orders = permutations(range(1, 5))
    assert fate.odds() == shares(10 * (order[0] <= 2) + next(it for it in order if it > 2) for order in orders)


TWIST = """deck lots: 1..5
scene twist
  track total: 0..20 = draw(lots, 1)
  effect take: total += draw(lots, 1)
  until total >= 6
  result total
rule one_more
  let so_far = twist()
  result 10 * so_far + draw(lots, 1)
"""


def twists():
    for order in permutations(range(1, 6)):
        taken = next(size for size in range(1, 6) if sum(order[:size]) >= 6)
        yield order, taken


def test_a_deck_runs_down_through_a_scene_and_beyond():
    assert rule(TWIST, "twist").odds(of="rounds") == shares(taken - 1 for _, taken in twists())
    expected = shares(10 * sum(order[:taken]) + order[taken] for order, taken in twists())
    assert rule(TWIST, "one_more").odds() == expected
    assert {rule(TWIST, "one_more").roll(seed=seed).result for seed in range(300)} == set(expected)


def test_cards_given_to_a_scene_come_first():
    expected = shares(sum(order[:taken]) for order, taken in twists() if order[1] == 2)
    assert rule(TWIST, "twist").odds(dice={"take": [2]}) == expected
    assert {rule(TWIST, "twist").roll(dice={"take": [2]}, seed=seed).result for seed in range(100)} == set(expected)


HANDS = "deck lots: 1..4\nrule deal\n  pool mine = draw(lots, 1)\n  pool theirs = draw(lots, 2)\n  result mine\n"


def test_cards_given_for_a_later_hand_are_not_in_an_earlier_one():
    deal, dice = rule(HANDS), {"theirs": [1, 4]}
    assert deal.odds(dice=dice) == shares([2, 3])
    assert {deal.roll(dice=dice, seed=seed).result for seed in range(30)} == {2, 3}


@pytest.mark.parametrize(
    ("dice", "said"),
    [
        ({"mine": [1], "theirs": [1, 2]}, "has no such card left"),
        ({"theirs": [2, 2]}, "has no such card left"),
        ({"mine": [7]}, "has no such card."),
        ({"theirs": [1]}, "needs at least 2 faces"),
    ],
)
def test_cards_that_cannot_be_given(dice, said):
    for ask in (rule(HANDS).roll, rule(HANDS).odds):
        with pytest.raises(rulesdsl.RulesError, match=said):
            ask(dice=dice)


def test_a_tie_goes_to_the_card_declared_first():
    ends = "  let top = highest(hand, 1)\n  let low = lowest(hand, 1)\n"
    deal = rule(f"{SUITS}rule deal\n  pool hand = draw(cards, 2)\n{ends}  result 1\n")
    values = deal.roll(dice={"hand": ["9+clubs", "9 + Hearts"]}).values
    assert (values["top"], values["low"]) == (["9+hearts"], ["9+clubs"])


def test_a_pickled_deck_deals_the_same():
    ruleset = rulesdsl.load("crossing")
    copy = pickle.loads(pickle.dumps(ruleset))
    assert copy["hazard"].given().odds() == ruleset["hazard"].given().odds()
    assert str(copy["voyage"].given().roll(seed=3)) == str(ruleset["voyage"].given().roll(seed=3))


def test_a_file_keeps_its_own_names():
    text = (
        "deck cards: 1..3\nrule main\n  let it = 5\n  pool cards = draw(cards, 3)\n  let deck = each(cards, it * 2)\n"
        "  result deck + it + pairs(a = 1) + draw()\n"
        "rule pairs\n  input a: 0..1\n  result 100 * a\nrule draw\n  result 1000\n"
    )
    assert rule(text).odds() == {1117: 1}


def test_the_best_of_some_outcomes():
    text = "ladder grade: Good, Bad\nrule group\n  result highest(rolls(3, if d2 = 2 then Good else Bad))\n"
    assert rule(text).odds() == {"Good": Fraction(7, 8), "Bad": Fraction(1, 8)}


@pytest.mark.parametrize(
    ("scene", "codes"),
    [
        ("input stand: 12..21 = 17\n  effect take: total += draw(cards, 1)\n  until total >= stand", []),
        ("effect take: total += highest(draw(cards, 5)) > highest(draw(cards, 2))\n  at most 7 rounds", []),
        ("effect take: total += highest(draw(cards, 5)) > highest(draw(cards, 2))\n  at most 8 rounds", ["can-fail"]),
    ],
)
def test_lint_tells_whether_a_whole_deck_lasts(scene, codes, tmp_path):
    text = f"{SUITS}scene play\n  track total: 0..40 = 0\n  {scene}\n  result total\n"
    (tmp_path / "game.rules").write_text(text, encoding="utf-8")
    assert [each.code for each in rulesdsl.lint(tmp_path / "game.rules")] == codes


@pytest.mark.parametrize(
    ("dice", "result", "hint"),
    [
        ("rolls(3, d6 >= 5)", "count(tries)", "`sum(tries)`"),
        ("3d6", "count(each(tries, it >= 5))", "`sum(each(tries, it >= 5))`"),
        ("rolls(3, d6 >= 5)", "count(tries = 1)", None),
        ("rolls(d3, 2d6)", "count(tries)", None),
    ],
)
def test_lint_warns_of_a_count_that_takes_in_the_false_flags(dice, result, hint, tmp_path):
    (tmp_path / "game.rules").write_text(f"rule main\n  pool tries = {dice}\n  result {result}\n", encoding="utf-8")
    found = [(each.code, hint in each.hint) for each in rulesdsl.lint(tmp_path / "game.rules")]
    assert found == [("misreading", True)] * bool(hint)


def test_hopeless_workings_of_a_hand_are_refused_before_the_budget_is_spent(monkeypatch):
    charges, spend = [], Budget.spend
    monkeypatch.setattr(Budget, "spend", lambda budget, steps: (charges.append(steps), spend(budget, steps)))
    text, steps = f"{SUITS}rule best\n  result highest(rolls(4, sum(draw(cards, 2))))\n", 2_000_000
    with pytest.raises(rulesdsl.RulesError, match="limit"):
        rulesdsl.loads(text, limits=rulesdsl.Limits(steps=steps))["best"].odds()
    assert sum(charges) < steps // 2


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("sum(without(3d6, 2d6))", "d6[5 1 2 3 1] → [5 2] → 7"),
        ("sum(highest(pairs(3d6 > 2d6), 1))", "d6[5 1 2 3 1] → [5 (2)] → 5"),
        ("sum(singles(5d6))", "[5 (1) 2 3 (1)] → 10"),
    ],
)
def test_a_roll_tells_the_dice_that_are_left_from_those_that_they_met(text, told):
    assert told in str(rulesdsl.dice(text).roll(dice={"result": [5, 1, 2, 3, 1]}))


def test_show_keeps_a_parent_s_pairs_apart_from_a_fork_s_rule_of_that_name(tmp_path):
    (tmp_path / "a.rules").write_text("rule r\n  pool a = 2d4\n  pool b = 2d4\n  result count(pairs(a = b))\n")
    (fork := tmp_path / "b.rules").write_text(
        'extends "a.rules"\nrule pairs\n  input a: 0..3\n  result a\nrule mine\n  result pairs(a = 2)\n'
    )
    shown = rulesdsl.loads(run("show", str(fork)).stdout)
    assert shown["r"].odds() == rulesdsl.load(tmp_path / "a.rules")["r"].odds()
    assert shown["mine"].odds() == {2: 1}


@pytest.mark.parametrize("dice", ["count(pairs(3d6>2d6))", "count(pairs(3d6=3d6))", "3d6>2d6"])
def test_dice_against_dice_are_no_other_roller_s_count(dice):
    assert run("odds", dice).stderr == ""
