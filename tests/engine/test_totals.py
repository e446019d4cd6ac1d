"""A lone number stands for dice of which only the sum is read, and for no others."""

import itertools
import os
import pickle
import re
from fractions import Fraction
from random import Random

import pytest

import rulesdsl
from rulesdsl.engine.gathering import handful_text
from rulesdsl.engine.roll.due import next_dice
from tests.engine.generated import rule_text


def rule(body, more=""):
    return rulesdsl.loads("rule r\n" + "".join(f"  {line}\n" for line in body.split(";")) + more)["r"]


@pytest.mark.parametrize(
    "dice",
    ["2d6", "3d4kh2", "3d4dl1", "2d4ro1", "2d3!", "2d3!!", "4dF", "d4 + d6", "2d4kh1 + d3", "2d(odd)", "2d(marked)"],
)
@pytest.mark.parametrize("body", ["result {} + 1", "pool p = {};result p + 1", "let x = {};result x + 1"])
def test_just_the_totals_that_can_occur_are_taken(dice, body):
    more = "choice s: sun\ndie odd: 1, 3, 7\ndie marked: 1, 2 + sun, 5\n"
    asked, name = rule(body.format(dice), more), {"r": "result", "p": "p", "l": "x"}[body[0]]
    possible = asked.odds()
    for total in range(-6, 20):
        if total + 1 in possible:
            roll = asked.roll(dice={name: total})
            assert (roll.result, roll.dice) == (total + 1, {name: [total]})
            assert f"[total {total}]" in str(roll)
            assert asked.odds(dice={name: total}) == {total + 1: 1}
        else:
            with pytest.raises(rulesdsl.RulesError, match="can't total that"):
                asked.roll(dice={name: total})


def test_a_total_gives_what_its_faces_give():
    test = rulesdsl.load("destin")["test"]
    for advantages, hindered, faces in itertools.product((0, 1, 2), (False, True), ([6, 1, 4, 2], [3, 5, 5, 6])):
        asked, net = test.given(avantages=advantages, désavantage=hindered, trait=2), advantages - hindered
        thrown = asked.roll(dice={"dés": faces[: 2 + abs(net)]})
        told = asked.roll(dice={"dés": sum(thrown.values["dés"])})
        assert (told.result, told.values["score"]) == (thrown.result, thrown.values["score"])
        assert ("keep" in str(told)) == bool(net)
        assert told.steps == []


@pytest.mark.parametrize(
    ("body", "name", "result"),
    [
        ("result 2d6 + 3 + d4", "result", 12),
        ("input n: 0..3 = 2;result (n)d6 * 2", "result", 18),
        ("result other() - 1", "result", 9),
        ("pool p = 2d6;pool both = p + 2d1;result both", "p", 11),
        ("pool p = 2d1;result p + 2d6", "result", 11),
        ("pool p = 2d6;report p;result p >= 9", "p", True),
        ("table t on 2d6;  | 2-8 | 0 |;  | 9-12 | 5 |;result t", "t", 5),
        ("result if 2d6 > 10 then d6 else 0", "result", 0),
        ("result d6!", "result", 9),
    ],
)
def test_where_a_total_is_taken(body, name, result):
    asked = rule(body, "rule other\n  pool q = 3d6\n    best: keep highest 2\n  result q + 1\n")
    roll = asked.roll(dice={name: 9}, seed=1)
    assert roll.result == result
    assert asked.roll(dice=roll.dice).result == result
    assert asked.odds(dice={name: 9}) == {result: 1}


@pytest.mark.parametrize(
    ("body", "name", "why"),
    [
        ("pool p = 2d6;result p + matches(p)", "p", "`matches(p)` needs each face"),
        ('pool p = 2d6;result p;note n: "Six!" if highest(p) = 6', "p", "`highest(p)` needs each face"),
        ("pool p = 2d6;pool q = p + d6;result count(q >= 4)", "p", "needs each face"),
        ("pool p = 2d6;pool q = p;  best: keep highest 1;result q", "p", "needs each face"),
        ("pool p = 2d6;  again: reroll 1 if p < 5;result p", "p", "`p < 5` needs each face"),
        ("result count(2d6 >= 4)", "result", "needs each face"),
        ("result sum(each(2d6, it * 2))", "result", "needs each face"),
        ("result doubles()", "result", "`matches(q)` needs each face"),
        ("result 2d6 - d4", "result", "rolls other dice after"),
        ("result if 2d6 > 3 then d6 else 0", "result", "rolls other dice after"),
        ("result clock()", "result", "A scene takes the faces"),
    ],
)
def test_where_a_total_is_refused_and_why(body, name, why):
    more = "rule doubles\n  pool q = 2d6\n  result matches(q)\n"
    more += "scene clock\n  track t: 0..30 = 0\n  effect tick: t += 2d6\n  at most 2 rounds\n  result t\n"
    for work in (rule(body, more).roll, rule(body, more).odds):
        with pytest.raises(rulesdsl.RulesError, match=re.escape(why)):
            work(dice={name: 9})


def test_one_die_takes_a_face_as_ever():
    assert "total" not in str(rulesdsl.dice("d20 + 5").roll(dice={"result": 9}))
    for dice, face in (("d6!", 6), ("d6ro1", 1)):
        with pytest.raises(rulesdsl.RulesError, match="needs at least 2 faces"):
            rulesdsl.dice(dice).roll(dice={"result": face})


def test_a_question_may_not_read_the_faces_of_a_total():
    asked = rule("pool p = 2d6;pool q = d6;result p + q")
    assert asked.odds("result > 14", dice={"p": 9})[True] == Fraction(1, 6)
    for question in ({"of": "highest(p)"}, {"of": "faces(p)"}, {"given": "matches(p) = 2"}):
        with pytest.raises(rulesdsl.RulesError, match="needs each face"):
            asked.odds(**question, dice={"p": 9})


def test_a_roll_from_a_total_can_be_pickled():
    roll = rule("pool p = 2d6;result p").roll(dice={"p": 9})
    assert str(pickle.loads(pickle.dumps(roll))) == str(roll)


def due(asked, **faces):
    situation = asked._situation
    found = next_dice(situation, situation.faces(faces))
    return found and (found.name, handful_text(found.dice), found.total)


def test_the_dice_that_are_due_come_one_throw_after_the_other():
    asked = rule("pool p = 2d6;  more: explode;pool q = 2d8;result p + highest(q)")
    assert due(asked) == ("p", "2d6", (2, 120))
    assert due(asked, p=[6, 2]) == ("p", "1d6", None)
    assert due(asked, p=[6, 2, 1]) == due(asked, p=9) == ("q", "2d8", None)
    assert due(asked, p=9, q=[1, 2]) is None
    assert due(rule("result 2d6 - d4")) == ("result", "2d6", None)
    assert due(rule("result 2d6 - d4"), result=[1, 2]) == ("result", "1d4", None)
    assert due(rule("result d20")) == ("result", "1d20", None)
    assert due(rulesdsl.load("destin")["frapper"].given(avantages=1)) == ("dés", "3d6", (2, 12))
    assert due(rulesdsl.load("destin")["frapper"], dés=9) is None


@pytest.mark.parametrize("game", ["impact", "crossing", "random_tables", "savage_worlds", "genesys", "usage_die"])
def test_giving_the_dice_that_are_due_makes_the_roll(game):
    asked = next(iter(rulesdsl.load(game).values()))
    for seed in range(5):
        drawn, faces = asked.roll(seed=seed).dice, {}
        while found := next_dice(asked._situation, faces):
            given = len(faces.get(found.name, ())) + sum(count for _, count in found.dice)
            assert given <= len(drawn[found.name])
            faces[found.name] = drawn[found.name][:given]
        assert faces == {name: each for name, each in drawn.items() if each}


@pytest.mark.parametrize(
    "dice", ["d4! + d8!", "d4ro1 + d8", "2d4!kh1 + d8 + 1", "if d6 + d4 > 5 then d8 else 0", "(d6 + d4) * d8"]
)
def test_each_face_that_is_due_is_taken_for_the_die_that_was_asked(dice):
    asked = rule(f"result {dice}")
    for seed in range(12):
        rolled, faces = asked.roll(seed=seed), []
        drawn = [(face.die, face.shown) for face in rolled._trace.value_traces[-1].faces]
        while found := next_dice(asked._situation, {"result": faces}):
            names = [die.name for die, count in found.dice for _ in range(count)]
            assert names == [die for die, _ in drawn[len(faces) :][: len(names)]]
            faces = [face for _, face in drawn[: len(faces) + len(names)]]
        assert faces == rolled.dice["result"]


def test_a_face_drawn_before_a_failure_replays_it():
    with pytest.raises(rulesdsl.RulesError, match="divides by zero"):
        rule("input x: 0..2 = 0;result d6 + 6 / x + d6").roll(dice={"result": [1]})


@pytest.mark.parametrize("seed", range(int(os.environ.get("RULESDSL_GENERATED", "60"))))
def test_in_generated_rules_a_total_gives_only_what_dice_of_that_total_give(seed):
    main = rulesdsl.loads(rule_text(Random(seed), risk=0))["main"]
    try:
        drawn, possible = main.roll(seed=seed).dice, main.odds()
    except rulesdsl.RulesError:
        return
    for name, total in itertools.product(drawn, range(-1, 9)):
        try:
            roll = main.roll(seed=seed, dice={name: total})
        except rulesdsl.RulesError as error:
            assert error.code == "usage"
            continue
        is_pool = isinstance(roll.values.get(name), list) and f"[total {total}]" in str(roll)
        assert roll.result in (main.odds(given=f"sum({name}) = {total}") if is_pool else possible)
        assert main.odds(dice=roll.dice) == {roll.result: 1}
