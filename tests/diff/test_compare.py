from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.diff.report import Version, compare
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.odds import odds_query
from rulesdsl.loader import family_of_text, read_family
from rulesdsl.render.diffs import diff_data, diff_text

SHEET = "sheet hero\n field hp: 0..9 = 5\nrule r\n input who: hero\n input n: 0..3 = 0\n let x = d4\n result x\n"


def compared(old, new, rule=None):
    report = compare(*(Version.of(family_of_text(text)) for text in (old, new)), rule)
    assert diff_text(report) and diff_data(report)
    return {each.name: each for each in report.rules}


def moved(report):
    return [(dict(each.inputs), [it.subject.kind for it in each.shifts if it.moved]) for each in report.comparisons]


def test_a_line_that_takes_seven_allies_and_a_wound():
    rules = compared("extends impact", "extends impact\namend action\n add réserve.x: +1d6 if alliés = 7 and blessé")
    assert [each.inputs for each in rules["action"].comparisons] == [{"alliés": 7, "blessé": True}]
    assert [each.inputs for each in rules["agir"].comparisons] == [{"équipe": 7, "qui.blessé": True}]
    assert rules["guérir"].verdict == "identical"


def test_a_change_that_shows_by_default_does_not_hide_another():
    new = "extends impact\namend action\n add réserve.all: +1d6\n add défi.rare: +1d8 if cartes = 4 and préparé"
    found = [each.inputs for each in compared("extends impact", new, "action")["action"].comparisons]
    assert found == [{}, {"préparé": True, "cartes": 4}]


def test_a_replaced_line_that_differs_only_beyond_its_first_occasion():
    new = "extends impact\namend action\n replace result.défi: down count(défi >= seuil_défi) unless result is Critique"
    (found,) = compared("extends impact", new, "action")["action"].comparisons
    assert len(found.inputs) == 2 and found.inputs.keys() < {"blessé", "contusionné", "lien", "ardu"}


def test_a_change_in_a_called_rule():
    text = "rule a\n input n: 0..5000 = 0\n input f: flag\n result b(m = n, g = f)\n"
    text += "rule b\n input m: 0..5000 = 0\n input g: flag\n result d6\n"
    rules = compared(text, text + " rare: +1 if m = 777 and g\n")
    assert moved(rules["a"]) == [({"n": 777, "f": True}, ["result"])]


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("effect e: who.hp -= 1 if n = 2", "effect e: who.hp -= 2 if n = 2", ({"n": 2}, ["effect"])),
        ('note a: "x" if n = 3', 'note a: "y{x}" if n = 3', ({"n": 3}, ["note"])),
        ("", "report n", ({}, ["report"])),
        ("", 'require ok: n != 2 "No."', ({"n": 2}, ["result"])),
        ("order by x", "order by -x", ({}, ["order"])),
        ('ask a: flag = true if n = 1 "?"', 'ask a: flag = true if n = 2 "?"', None),
        ('note a: "x" if x = 1', 'note a: "x" if x = 2', ({}, [])),
        ("let y = 1 / (n + 1)", "let y = 1 / (n - 3)", ({"n": 3}, ["result"])),
    ],
)
def test_more_than_the_result_counts(old, new, found):
    report = compared(SHEET + old, SHEET + new)["r"]
    assert report.verdict == "changed" and (found is None or moved(report)[0] == found)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("result d6 + n", 'result d6 + n "Described."', "identical"),
        ("result d6\n a: +n", "input idle: flag\n result d6\n b: +n", "identical"),
        ("result d6 + n", "result n + d6", "equivalent"),
        ("let a = d6\n result a + a", "let a = d6\n let b = d6\n result a + b", "changed"),
        ("result d2 = 1", "result d2 - 1", "changed"),
        ("result 900d100!kh400", "result 900d100!kh401", "unknown"),
        ("result d6", "let unread = (if d10000 * d10000 = 49 then 20000 else 0)d6\n result d6", "unknown"),
        ("table t on d4\n | 1 | 1 |\n result t", "table t on d4\n | 1 | 2 |\n result t", "unknown"),
    ],
)
def test_verdicts(old, new, verdict):
    start = "rule r\n input n: 0..3 = 0\n "
    assert compared(start + old, start + new)["r"].verdict == verdict


def test_one_value_of_a_percentage():
    text = "die odd: 10, {}\nrule r\n input n: 1..99 = 5\n input m: 0..999 = 0\n result 1d(odd) <= n + m / 1000\n"
    assert moved(compared(text.format(63), text.format(64))["r"]) == [({"n": 63}, ["result"])]


def test_a_default_or_a_range():
    text = "setting s: {}\nrule r\n result d6 + s\n"
    assert moved(compared(text.format("0..3 = 0"), text.format("0..3 = 1"))["r"]) == [({}, ["result"])]
    (found,) = compared(text.format("0..3 = 0"), text.format("0..4 = 0"))["r"].comparisons
    assert found.inputs == {"s": 4} and found.old_problem


def test_what_only_a_party_could_show_is_not_called_the_same():
    text = SHEET + "input other: hero\n"
    assert compared(text, text + 'require two: who is not other "No."')["r"].verdict == "unknown"


def test_rules_that_come_and_go():
    rules = compared("rule a\n result 1\nrule b\n result 1", "rule a\n result 1\nrule c\n result 1")
    assert {name: each.verdict for name, each in rules.items()} == {"a": "identical", "b": "removed", "c": "added"}
    assert compared("rule a\n result 1", "rule b\n result 2")["b"].verdict == "changed"


LINES = st.lists(
    st.tuples(
        st.sampled_from(["+1", "+a", "at most 3", "at least b", "become 2", "+0"]),
        st.sampled_from(["true", "f", "a = 2 and b = 1", "a > b and not f", "result > 5", "a > 3"]),
    ),
    max_size=2,
)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(LINES, LINES, LINES)
def test_the_verdict_agrees_with_trying_every_input(shared, old, new):
    start = "rule r\n input a: 0..3 = 0\n input b: 0..2 = 1\n input f: flag\n result d4\n"
    texts = [
        start + "".join(f" l{at}: {change} if {when}\n" for at, (change, when) in enumerate(shared + own))
        for own in (old, new)
    ]
    games = [Version.of(family_of_text(text)).game for text in texts]

    def differ(inputs):
        odds = [odds_query(game, game.rule("r")).exact(Situation(game, game.rule("r")).given(inputs)) for game in games]
        return odds[0].chances != odds[1].chances

    report = compared(*texts)["r"]
    anywhere = any(differ({"a": a, "b": b, "f": f}) for a, b, f in product(range(4), range(3), (False, True)))
    assert report.verdict in (("changed",) if anywhere else ("identical", "equivalent"))
    assert all(differ(each.inputs) for each in report.comparisons)


@pytest.mark.parametrize(
    ("ladder", "verdict"),
    [("Slow, Fast", "changed"), ("Fast, Steady, Slow", "equivalent"), ("Fast, Slow", "identical")],
)
def test_an_order_depends_on_its_ladder(ladder, verdict):
    text = "ladder speed: {}\n" + SHEET + " order by if x > 2 then Fast else Slow\n"
    assert compared(text.format("Fast, Slow"), text.format(ladder))["r"].verdict == verdict


@pytest.mark.parametrize(
    "unread",
    [
        "let p = (d2 * 6000)d6",
        "let p = (if n = 3 then 20000 else 1)d6",
        "let p = n * 1000000000 * 1000000000",
        "pool p = 2d6\n  r: reroll <= 6 forever\n let y = if false then sum(p) else 0",
        "order by 1 / n",
    ],
)
def test_a_failure_that_nothing_reads_is_a_change(unread):
    report = compared(SHEET, SHEET + unread)["r"]
    assert report.verdict == "changed" and report.comparisons[0].new_problem


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('let weak = hp < 2 "Weak."', 'let weak = hp < 3 "Weak."', [({"hp": 2}, ["status"])]),
        ("", 'let weak = hp = 0 "Weak."', [({"hp": 0}, ["status"])]),
        ("let half = hp / 2", "let half = ceil(hp / 2)", [({}, ["report"])]),
        ("", "let half = hp / 2", None),
    ],
)
def test_what_only_a_sheet_says(old, new, found):
    texts = [SHEET.replace("rule r", f" {each}\nrule r") for each in (old, new)]
    report = compare(*(Version.of(family_of_text(text)) for text in texts))
    assert [moved(each) for each in report.sheets] == ([found] if found else [])
    assert ("The sheet hero with" in diff_text(report)) == bool(diff_data(report)["sheets"]) == bool(found)


def test_a_change_in_the_round_of_a_scene_without_a_bound():
    text = "scene s\n input n: 0..5000 = 0\n track t: 0..3 = 3\n effect e: t -= d2\n until t <= 1\n result t\n"
    assert moved(compared(text, text + " effect rare: t -= 1 if n = 1234\n")["s"]) == [({"n": 1234}, ["result"])]


def test_a_bundled_files_own_rewording_is_counted_and_a_copys_is_listed():
    ours = read_family("fu")
    copy = family_of_text("\n".join(ours.source.lines).replace("Things in your favour.", "Luck."))
    there, back = (compare(*map(Version.of, pair)) for pair in ((copy, ours), (ours, copy)))
    assert not there.changes and "describe 1 line in other words" in diff_text(there)
    assert "No line" not in diff_text(there) and [each.name for each in back.changes] == ["ascending.bonus"]
