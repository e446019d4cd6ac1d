"""`rule … from …`, alone and under forks, with the `masked-change` warning."""

import pytest

import rulesdsl
from rulesdsl.forks import merge
from rulesdsl.forks.flattening import show_text
from rulesdsl.forks.masked_changes import masked_changes
from rulesdsl.loader import family_of_text, merge_as_checked
from tests.forks.families import BASE, both, errors, family, line, names, places, plain, rows, thing


def test_a_rule_may_start_from_a_later_one_and_leaves_it_alone():
    rules = plain('rule b from a\nadd result.two: +2\nrule a "First."\nresult d6\n one: +1')
    assert (names(rules, "a.result"), names(rules, "b.result")) == (["one"], ["one", "two"])
    assert line(rules, "b") == 'rule b from a "First."'


def test_a_fork_reaches_the_lines_that_a_derived_rule_inherits():
    fork = family("amend strive\nremove dice.cap\namend table reading\n| 4 | Poor |")
    assert "cap" in names(fork, "act.dice")
    assert "cap" not in names(fork, "strive.dice")
    assert (len(rows(fork, "act.reading")), len(rows(fork, "strive.reading"))) == (3, 4)


def test_a_long_chain_of_from_needs_no_recursion():
    text = "".join(f"rule r{n} from r{n + 1}\n" for n in range(1500)) + "rule r1500\nresult d6"
    merged = merge(plain(text))
    assert (merged.errors, len(merged.statements[0].body)) == ((), 1)


def test_rules_that_copy_too_much_are_refused():
    text = (
        "rule a\n" + "".join(f"let v{n} = 1\n" for n in range(500)) + "".join(f"rule r{n} from a\n" for n in range(401))
    )
    assert [error.code for error in merge(plain(text)).errors] == ["limit"]


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("rule a from a", ("cycle", "plain", 1), "starts from itself"),
        ("rule c from b\nrule a from b\nrule b from a\nremove x", ("cycle", "plain", 2), "`a` from `b` from `a`"),
        ("rule test\nresult 1\nrule a from tset\nremove x\nrule b from a", ("unknown-name", "plain", 3), "`test`"),
    ],
)
def test_a_rule_without_a_start_is_reported_once(text, place, words):
    (error,) = errors(plain(text))
    assert places([error]) == [place]
    assert words in str(error)


REMOVAL = "amend act\nremove dice.skill\nremove require able\nremove skill\n"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("remove rule act", ("unknown-name", "fork", 2)),
        (REMOVAL, ("unknown-target", "fork", 5)),
        ("amend act\ninput who: hero", ("duplicate-name", "fork", 3)),
        ("replace setting threshold = 5\nreplace rule act\nresult d6", ("unknown-target", "fork", 3)),
    ],
)
def test_a_fork_that_breaks_a_derived_rule_is_blamed_and_the_rule_is_named(text, place):
    (error,) = errors(family(text))
    assert places([error]) == [place]
    assert "`strive`" in error.message
    assert error.related[0].span.source.path == "base.rules"


def test_the_fork_may_say_what_becomes_of_the_derived_rule():
    assert "skill" not in names(family(REMOVAL + "amend strive\nremove skill"), "strive")
    assert line(family(REMOVAL + "amend strive\nreplace let skill = 1"), "strive.skill").startswith("let skill = 1")
    assert (
        names(family("amend act\ninput who: hero\namend strive\nreplace input who: hero"), "strive").count("who") == 1
    )


def test_removing_what_a_derived_rule_also_removes_is_no_error():
    fork = family("amend act\nremove dice.cap", base=BASE + "  remove dice.cap")
    assert "cap" not in names(fork, "strive.dice")


def test_removing_a_block_that_a_derived_rule_adds_to():
    base = "rule a\nlet x = 1\nresult 1\nrule b from a\nadd x.more: +1"
    assert places(errors(family("amend a\nremove x", base=base))) == [("unknown-target", "fork", 3)]


def test_parents_conflict_across_from():
    found = errors(both("amend act\nremove dice.cap", "amend strive\nreplace dice.cap: at most 9"))
    assert places(found) == [("fork-conflict", "fork", 1)]
    assert thing(both("amend act\ninput x: flag", "amend strive\ninput x: flag"), "strive.x").keyword == "input"


def test_an_error_that_arises_in_a_derived_rule_names_it():
    (error,) = errors(family("amend jet\nadd result.bonus: +1", "destin"))[:1]
    assert places([error]) == [("type-mismatch", "fork", 3)]
    assert "`test`" in error.message


DERIVED = (
    BASE
    + """
rule lean from act
  replace input skill = 0
  replace dice.cap: at most 2
  replace pool threat = 2d8
  amend table reading
    | 4 | Poor |
"""
)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("replace input skill = 2", {3: ["strive", "lean"]}),
        ("replace input skill: 0..5", {3: ["strive"]}),
        ("replace input skill: 0..4 = 1", {}),
        ("replace input skill = 2\namend strive\nreplace let skill = 2", {3: ["lean"]}),
        ("replace dice.cap: at most 3\nreplace pool threat = 1d10", {3: ["lean"], 4: ["lean"]}),
        ("replace dice.cap: at most 3\namend lean\nremove dice.cap", {}),
        ("replace dice.floor: at least 2\nadd threat.more: +1d8", {}),
        ("amend table reading\n| 4 | Great |", {3: ["lean"]}),
        ("amend table reading\n| 5 | Great |", {}),
        ("amend table reading\n| 4 | Great |\namend lean\namend table reading\n| 4 | Fair |", {}),
        ("replace dice.floor: at least 2\nrule own from act\nreplace dice.floor: at least 3", {}),
    ],
)
def test_masked_changes(text, masked):
    fork = family(f"amend act\n{text}", base=DERIVED)
    assert errors(fork) == []
    found = masked_changes(fork)
    assert {(each.code, each.severity, each.file) for each in found} <= {("masked-change", "warning", "fork.rules")}
    assert {each.line: [related.message.split("`")[1] for related in each.related] for each in found} == masked


def test_a_change_that_another_parent_masks_stands_on_extends():
    fork = both("amend act\nreplace dice.cap: at most 3", "amend strive\nreplace dice.cap: at most 5")
    assert places(masked_changes(fork)) == [("masked-change", "fork", 1)]


def test_a_result_may_be_made_from_a_parents_value_that_read_the_old_one():
    fork = "extends dnd5e\nrule swing from attack\n  replace result dealt\n"
    rules = rulesdsl.loads(fork + "rule twice from swing\n  replace result 2 * dealt")
    dealt = rules["attack"].odds(of="dealt")
    assert rules["swing"].odds() == dealt
    assert rules["twice"].odds() == {2 * damage: chance for damage, chance in dealt.items()}


def test_a_cycle_that_a_fork_writes_itself_is_still_one():
    with pytest.raises(rulesdsl.RulesError) as refusal:
        rulesdsl.loads("extends pbta\namend move\n  let again = result\n  replace result again")
    assert [each.code for each in refusal.value.diagnostics] == ["cycle"]


def test_a_fork_that_compiles_is_never_made_to_read_the_old_result(tmp_path):
    parent = "ladder o: Critical, Miss\nrule it\n  let base = Miss\n  let critical = result is Critical\n  result base"
    (tmp_path / "parent.rules").write_text(parent)
    fork = 'extends "parent.rules"\namend it\n  replace result if d2 = 2 then Critical else base'
    (tmp_path / "fork.rules").write_text(fork)
    assert rulesdsl.load(tmp_path / "fork.rules")["it"].odds(of="critical") == {True: 0.5, False: 0.5}


def test_an_old_result_with_lines_of_its_own_is_not_stood_in_for(tmp_path):
    (tmp_path / "parent.rules").write_text("rule it\n  let a = d6\n  let b = 2 * result\n  result a\n    more: +1")
    (tmp_path / "fork.rules").write_text('extends "parent.rules"\namend it\n  replace result b')
    with pytest.raises(rulesdsl.RulesError, match="depends on itself"):
        rulesdsl.load(tmp_path / "fork.rules")


def test_only_the_rule_that_needs_it_reads_the_old_result():
    fork = "extends dnd5e\nrule swing from attack\n  replace result dealt\n"
    rules = rulesdsl.loads(fork + "rule sure from attack\n  add result.always: become Critical")
    assert rules["sure"].odds(of="dealt") == rules["damage"].given(dice=2).odds()


def test_lint_tells_of_a_line_that_the_old_result_lacks(tmp_path):
    fork = "extends dnd5e\namend attack\n  add result.graze: become Miss if dealt < 2\n"
    (tmp_path / "fork.rules").write_text(fork + "  add result.champion: become Critical if natural >= 19")
    assert [(each.code, each.line) for each in rulesdsl.lint(tmp_path / "fork.rules")] == [("misreading", 4)]


def test_a_line_that_suits_only_the_origin_gets_two_fixes_that_work():
    fork = "extends blades\namend fortune\n  add result.lucky: up 1 if rating > 2\n"
    with pytest.raises(rulesdsl.RulesError) as refusal:
        rulesdsl.loads(fork)
    assert refusal.value.diagnostics[0].hint == (
        "`resist` has its own `result`: under `amend resist`, write `remove result.lucky`. "
        "Or put the line under `grade`, which both rules have."
    )
    for mended in (fork + "amend resist\n  remove result.lucky", fork.replace("result", "grade")):
        assert not rulesdsl.loads(mended)["action"].given(rating=3).odds().get("Failure")


def test_show_writes_out_the_old_result():
    fork = family_of_text("extends dnd5e\namend attack\n  replace result dealt", "fork.rules")
    shown = rulesdsl.loads(show_text(fork, merging=merge_as_checked))
    assert shown["attack"].odds() == rulesdsl.load("dnd5e")["attack"].odds(of="dealt")
