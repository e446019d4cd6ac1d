import pickle
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import pytest

import rulesdsl
from rulesdsl import Limits, RulesError


@pytest.fixture(scope="module")
def impact():
    return rulesdsl.load("impact")


@pytest.fixture(scope="module")
def action(impact):
    return impact["action"].given(archétype=True, ardu=True)


def test_the_public_names_are_these():
    names = "Limits Party Roll Rule RulesError Ruleset dice lint load loads speaking"
    assert sorted(rulesdsl.__all__) == names.split()
    assert all(callable(getattr(rulesdsl, name)) for name in rulesdsl.__all__)


def test_a_roll_with_real_dice_explains_itself(action):
    roll = action.roll(dice={"réserve": [6, 3], "défi": [7]})
    assert roll.result == "Mitigé"
    assert roll.values == {"réserve": [6, 3], "éclat": [], "défi": [7], "lecture": "Parfait"}
    assert [(step.name, step.before, step.after, step.file) for step in roll.steps] == [
        ("result.défi", "Parfait", "Mitigé", "impact.rules")
    ]
    assert roll.effects == []
    assert "down 1 if highest(défi) >= seuil_défi" in str(roll)


def test_a_ruleset_is_a_mapping_that_ignores_case_and_accents(impact):
    assert next(iter(impact)) == "action"
    assert impact["SE_PREPARER"].name == "se_préparer"
    assert "guerir" in impact
    assert impact.get("nothing") is None
    with pytest.raises(RulesError, match="Did you mean `action`"):
        impact["acton"]


def test_ligatures_can_be_typed_as_two_letters():
    assert rulesdsl.loads("rule Manœuvre\n input cœur: 0..3\n result COEUR")["manoeuvre"].given(coeur=2).odds() == {
        2: 1
    }


def test_given_leaves_the_rule_as_it_was(action):
    assert action.given(ardu=False).odds() != action.odds()
    assert action.odds()["Désastre"] == Fraction(1, 16)


def test_fields_are_given_by_path_or_nested():
    rule = rulesdsl.load("destin")["épreuve"].given(avec="mental")
    nested = rule.given(qui={"base": {"mental": 5}}).odds()
    assert nested == rule.given(**{"qui.base.mental": 5}).odds() == rule.given(**{"QUI.base[mental]": "5"}).odds()
    assert nested != rule.odds()


@pytest.mark.parametrize(
    ("expression", "kind"), [("d6", int), ("d6 > 3", bool), ("+(d6 > 3)", int), ("max(d6 > 3, 0)", int), ('"x"', str)]
)
def test_results_are_plain(expression, kind):
    rule = rulesdsl.dice(expression)
    assert {type(each) for each in (rule.roll().result, *rule.odds(), *rule.sample(20))} == {kind}


@pytest.mark.parametrize(
    "call",
    [
        lambda rule: rule.given(situation=7),
        lambda rule: rule.given(situation=True),
        lambda rule: rule.given(situation=1.5),
        lambda rule: rule.given(situation=10**5000),
        lambda rule: rule.given(situation=None),
        lambda rule: rule.given(ardu=2),
        lambda rule: rule.given(ardu=[object()]),
        lambda rule: rule.given(lecture="Parfait"),
        lambda rule: rule.given(ardu=True, ARDU=False),
        lambda rule: rule.roll(seed="7"),
        lambda rule: rule.roll(seed=10**5000),
        lambda _: rulesdsl.load("impact", limits=None),
        lambda rule: rule.roll(seed=7, rng=random.Random()),
        lambda rule: rule.roll(dice=[6, 3]),
        lambda rule: rule.roll(dice={"réserve": [6]}),
        lambda rule: rule.roll(dice={"réserve": [6, 3, 3]}),
        lambda rule: rule.roll(dice={"réserve": [6, 7]}),
        lambda rule: rule.roll(dice={"réserve": [6, True]}),
        lambda rule: rule.roll(dice={"éclat": [6]}),
        lambda rule: rule.roll(dice={"lecture": [6]}),
        lambda rule: rule.odds(of=3),
        lambda rule: rule.odds(of="lectur"),
        lambda rule: rule.odds(given="highest(réserve) = 7"),
        lambda rule: rule.sample(-1),
        lambda rule: rule.sample(10**12),
        lambda _: rulesdsl.load(None),
        lambda _: rulesdsl.load("missing.rules"),
        lambda _: rulesdsl.loads(b"rule a"),
        lambda _: rulesdsl.loads("rule a\n  result 2d"),
        lambda _: rulesdsl.dice("4d6d1"),
        lambda _: rulesdsl.lint("missing.rules"),
    ],
)
def test_every_refusal_is_a_rules_error_that_can_cross_processes(action, call):
    with pytest.raises(RulesError) as raised:
        call(action)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_an_rng_is_used_and_moved_on(action):
    one, other = random.Random(3), random.Random(3)
    seeds = [action.roll(rng=one).seed for _ in range(3)]
    assert seeds == [action.roll(rng=other).seed for _ in range(3)]
    assert len(set(seeds)) == 3


def test_lint_reports_a_file_that_is_too_large():
    assert [each.code for each in rulesdsl.lint("impact", limits=Limits(file_bytes=10))] == ["limit"]


def test_dice_without_sides_are_not_taken_for_a_name():
    with pytest.raises(RulesError, match="Write it like `2d6`"):
        rulesdsl.dice("2d + 1")


def test_limits_can_be_changed():
    with pytest.raises(RulesError, match="limit"):
        rulesdsl.dice("11d6", limits=Limits(dice=10))
    assert rulesdsl.dice("20000d1", limits=Limits(dice=20_000)).roll().result == 20_000


@pytest.mark.parametrize("name", ["impact", "destin_panache", "genesys", "fate", "vampire"])
def test_a_ruleset_is_the_same_after_pickling(name):
    rules = rulesdsl.load(name)
    first = next(iter(rules))
    odds, roll = rules[first].odds(), rules[first].roll(seed=5)
    copy = pickle.loads(pickle.dumps(rules))[first]
    assert (copy.odds(), str(copy.roll(seed=5))) == (odds, str(roll))
    assert str(pickle.loads(pickle.dumps(roll))) == str(roll)


def test_a_rule_works_in_a_process_pool(action):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(action.odds).result() == action.odds()


def test_threads_share_a_ruleset():
    def work(rules, n):
        rule = rules["action"].given(situation=n % 7, cartes_critiques=n % 3, ardu=True)
        return rule.odds(), str(rule.roll(seed=n)), rule.odds(of="lecture")

    shared, alone = rulesdsl.load("impact"), rulesdsl.load("impact")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: work(shared, n), range(100))) == [work(alone, n) for n in range(100)]


def test_a_roll_is_explained_alike_whatever_was_rolled_before_and_in_whichever_language():
    used = rulesdsl.load("destin")["test"]
    for seed, (trait, language) in enumerate([(2, "en"), (2, "fr"), (0, "en"), (0, "fr")] * 3):
        fresh = rulesdsl.load("destin")["test"]
        with rulesdsl.speaking(language):
            again, first = (str(rule.given(trait=trait, avantages=seed % 3).roll(seed=seed)) for rule in (used, fresh))
        assert again == first
