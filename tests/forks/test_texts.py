"""What `show`, `diff` and `fork` are made from."""

import re

import pytest

from rulesdsl.errors import RulesError
from rulesdsl.forks import merge
from rulesdsl.forks.changes import changes
from rulesdsl.forks.flattening import show_text
from rulesdsl.forks.masked_changes import masked_changes
from rulesdsl.forks.new_files import new_fork, ruleset_name
from rulesdsl.loader import bundled, compile_family, family_of_text, read_family
from rulesdsl.syntax.formatting.layout import format_text
from tests.forks.families import BASE, errors, family, plain

FORK = """
replace setting threshold = 6
amend choice stance
  add shy
amend act
  add dice.more: +1d6  # lint: ignore dead-line
  remove dice.cap
  amend table reading
    | 5 | Great |
"""


def test_show_marks_what_a_fork_changed_and_nothing_else():
    text = show_text(family(FORK))
    assert [" ".join(line.split()) for line in text.splitlines() if "#" in line] == [
        "# Merged from base.rules, fork.rules.",
        "# Removed by fork.rules: act.dice.cap",
        'setting threshold: 2..8 = 6 "Where a threat bites." # replaced by fork.rules',
        "shy: # added by fork.rules",
        "more: +1d6 # added by fork.rules # lint: ignore dead-line",
        "| 5 | Great | # changed by fork.rules",
        "| 4 | Fair | # narrowed by fork.rules",
    ]
    assert "rule strive from act" in text
    assert errors(plain(text)) == []
    assert "#" not in show_text(plain(BASE))


def test_show_writes_a_derived_rule_in_full_when_from_would_change_its_order():
    fork = family("amend strive\nremove dice.skill\nadd dice.skill: +1d6 per skill")
    shown = plain(show_text(fork))
    assert "from" not in show_text(fork).partition("rule strive")[2]
    assert [change.name for change in changes(merge(fork), merge(shown))] == ["strive"]


def test_show_of_one_rule_has_only_what_it_needs():
    fork = family("die luck: 0, 1\nrule twice\nresult d(luck) + (act() > Poor)")
    twice, strive = (compile_family(plain(show_text(fork, rule))) for rule in ("TWICE", "strive"))
    assert [list(each) for each in (twice.rules, twice.types, twice.dice, twice.sheets)] == [
        ["twice", "act"],
        ["outcome"],
        ["luck"],
        [],
    ]
    assert [list(each) for each in (strive.rules, strive.dice, strive.sheets)] == [["strive"], [], ["hero"]]
    with pytest.raises(RulesError, match="Did you mean `twice`"):
        show_text(fork, "twise")


def test_show_keeps_the_file_s_own_examples_and_refuses_a_broken_fork():
    assert len(compile_family(plain(show_text(read_family("impact_brutal")))).examples) == 2
    with pytest.raises(RulesError, match="unknown-target"):
        show_text(family("remove rule nothing"))


def differences(old, new):
    return [(change.name, change.change, " ".join(change.rules)) for change in changes(merge(old), merge(new))]


def test_a_change_is_listed_once_with_the_rules_that_it_reaches():
    base = BASE + "rule caller\nresult strive2()\nrule strive2 from act\nrule apart\nresult d6"
    reached = "act strive caller strive2"
    assert differences(family("", base=base), family(FORK, base=base)) == [
        ("threshold", "replaced", reached),
        ("stance.shy", "added", ""),
        ("act.dice.more", "added", reached),
        ("act.dice.cap", "removed", reached),
        ("act.reading", "replaced", reached),
    ]


def test_a_masked_change_does_not_reach_the_derived_rule():
    assert differences(family(""), family("amend act\nreplace input skill = 2")) == [("act.skill", "replaced", "act")]


def test_a_change_has_its_texts_and_places():
    (change,) = changes(merge(family("")), merge(family("amend strive\namend table reading\n| 6 | Fair |")))
    assert (change.name, change.kind) == ("strive.reading", "table")
    assert (change.old, change.new) == tuple(
        f"table reading on highest(dice)\n  | 6 | {it} |" for it in ("Great", "Fair")
    )
    assert (change.old_span.source.path, change.new_span.source.path) == ("base.rules", "fork.rules")


def test_only_a_line_that_moved_counts_as_replaced():
    old = plain("rule r\ninput x: flag\nresult d6\na: +1\nb: +2\nc: at most 5\nd: +3")
    new = plain("rule R\nresult D6\nb: + 2\nc: at most 5\nd: +3\na: +1\ninput x: flag")
    (change,) = changes(merge(old), merge(new))
    assert (change.name, change.change, change.moved) == ("R.result.a", "replaced", True)


def test_any_two_rulesets_can_be_compared():
    one, two = "rule one\nresult 1\n", "rule two\nresult 2\n"
    assert differences(plain(one), plain(two)) == [("one", "removed", "one"), ("two", "added", "two")]
    assert differences(plain(one + two), plain(two + one)) == [("two", "replaced", "two")]


@pytest.mark.parametrize("name", bundled())
def test_a_starter_changes_nothing_even_with_its_lines_uncommented(name):
    parent = read_family(name)
    text = new_fork(parent, "my house-rule", name)
    assert format_text(text, "a.rules") == text
    heading, guide, listed = text.split("\n\n", 2)
    opened = f"{heading}\n{re.sub('(?m)^# ', '', listed)}"
    assert guide.startswith("#") and "\namend " in opened
    for fork in (family_of_text(text), family_of_text(opened)):
        assert errors(fork) == masked_changes(fork) == []
        assert [each.name for each in changes(merge(parent), merge(fork)) if each.kind != "option"] == []


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("règle", "règle"),
        ("my rules-2", "my_rules_2"),
        ("d20", "rules_d20"),
        ("if", "rules_if"),
        ("<text>", "text"),
        ("…", "rules"),
        ('a "b"', "a_b"),
    ],
)
def test_any_file_name_gives_a_ruleset_name(stem, name):
    assert ruleset_name(stem) == name
