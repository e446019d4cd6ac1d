"""One fork of one parent: what it adds, replaces and removes, and where."""

import pytest

from rulesdsl.forks import merge
from rulesdsl.forks.merging.mistakes import A_STATEMENT
from rulesdsl.forks.merging.unknown_target import KINDS
from rulesdsl.language.statements import DECLARATIONS, HOLDS, STATEMENTS, TYPES, namespace
from rulesdsl.loader import compile_family
from tests.forks.families import errors, family, line, names, places, plain, rows, thing


@pytest.mark.parametrize(
    ("edit", "labels"),
    [
        ("add dice.new: +1d6", "skill helped new floor cap"),
        ("add dice.new: at most 5", "skill helped floor cap new"),
        ("add dice.new before skill: +1d6", "new skill helped floor cap"),
        ("add dice.new after cap: +1d6", "skill helped floor cap new"),
        ("add dice.new after cap: +1d6\nadd dice.last: +1d6", "skill helped floor cap new last"),
        ("add dice.a: +1d6\nadd dice.b: +1d6", "skill helped a b floor cap"),
        ("add dice.a after skill: +1d6\nadd dice.b after skill: +1d6", "skill b a helped floor cap"),
        ("remove dice.floor\nadd dice.new: +1d6", "skill helped new cap"),
        ("remove dice.skill\nadd dice.skill: +1d6", "helped skill floor cap"),
        ("replace dice.skill: +2d6", "skill helped floor cap"),
        ("replace pool dice = 2d6\n  new: +1d6", "skill helped new floor cap"),
    ],
)
def test_where_a_line_goes(edit, labels):
    fork = family(f"amend act\n{edit}")
    assert names(fork, "act.dice") == names(fork, "strive.dice") == labels.split()


def test_the_lines_of_a_new_block_stay_as_written():
    fork = family("amend act\nadd more.c: +1\nlet more = 1\n a: at most 3\n b: +1\nreport more")
    assert names(fork, "act.more") == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("edit", "path", "text"),
    [
        ("replace setting threshold = 6", "threshold", 'setting threshold: 2..8 = 6 "Where a threat bites."'),
        ("replace setting THRESHOLD: 1..9", "threshold", 'setting threshold: 1..9 = 7 "Where a threat bites."'),
        ("amend act\nreplace input skill: flag", "act.skill", 'input skill: flag "Training."'),
        ("amend act\nreplace let skill = 9", "act.skill", 'let skill = 9 "Training."'),
        ("amend strive\nreplace input skill: 0..2", "strive.skill", 'input skill: 0..2 "Training."'),
        ("amend act\nreplace dice.helped: +2d6", "act.dice.helped", 'helped: +2d6 "A friend."'),
        ("amend act\nreplace dice.skill: +2d6", "act.dice.skill", "skill: +2d6"),
        ('amend act\nreplace pool dice "Yours."', "act.dice", 'pool dice = 1d6 "Yours."'),
        ("amend act\nreplace require able: skill > 0", "act.able", 'require able: skill > 0 "Untrained."'),
        ("amend act\nreplace note ouch", "act.ouch", 'note ouch: "Ouch."'),
        ("amend strive\nreplace effect tire if helped", "strive.tire", "effect tire: who.grit -= 1 if helped"),
        ("amend sheet hero\nreplace field grit = 3", "hero.grit", "field grit: 0..9 = 3"),
        ('amend ladder outcome\nreplace Fair: "Fine."', "outcome.Fair", 'Fair: "Fine."'),
        ("replace ladder outcome: Great, Fair, Meh, Poor", "outcome.Fair", 'Fair: "Yes."'),
        ("replace rule strive\nresult d6", "strive", "rule strive"),
        ("replace rule act\ninput skill: flag\nresult d6", "act", 'rule act "Try something."'),
    ],
)
def test_what_a_replacement_keeps(edit, path, text):
    assert line(family(edit), path) == text


def test_a_replaced_table_keeps_its_subject_or_its_rows():
    assert len(rows(family("amend act\nreplace table reading on lowest(dice)"), "act.reading")) == 3
    fork = family("amend act\nreplace table reading\n| any | Fair |")
    assert line(fork, "act.reading") == "table reading on highest(dice)"
    assert rows(fork, "act.reading") == ["| any | Fair |"]


def test_options_are_added_where_they_are_told_or_last():
    fork = family("amend ladder outcome\nadd Epic before Great\nadd Dire\nadd Meh after Fair")
    assert names(fork, "outcome") == ["Epic", "Great", "Fair", "Meh", "Poor", "Dire"]
    assert names(family("amend choice stance\nremove bold"), "stance") == ["calm", "rash"]


def test_each_kind_of_thing_has_names_of_its_own():
    fork = family(
        """
        die act: 1, 2
        choice act: one, two
        amend act
          input able: flag
          note able: "Able." if able
          report able, skill
          remove require able
          remove report skill
          remove note ouch
        """
    )
    kinds = [each.keyword for each in thing(fork, "strive").body if each.key == "able" or each.keyword == "report"]
    assert kinds == ["input", "note", "report"]


def test_a_fork_keeps_the_default_rule_but_not_the_examples():
    base = 'rule one\nresult 1\nrule two\nresult 2\nexample "e"\nexpect result = 1'
    for text, first in [
        ("rule new\nresult 3", "one"),
        ("remove rule one", "two"),
        ("rule one\nresult 4\nremove rule one", "one"),
    ]:
        ruleset = compile_family(family(text, base=base))
        assert (next(iter(ruleset.rules)), ruleset.examples, ruleset.name) == (first, (), "fork")


def test_an_amendment_may_stand_above_what_it_amends():
    fork = family("amend strive\nadd result.more: +1\nreplace rule strive\nresult d6")
    assert names(fork, "strive.result") == ["more"]


@pytest.mark.parametrize(
    ("edit", "code", "words"),
    [
        ("amend acts\n", "unknown-target", "Did you mean `act`?"),
        ("amend outcome\n", "unknown-target", "`amend ladder outcome`"),
        ("amend ladder stance\n", "unknown-target", "`amend choice stance`"),
        ("remove ladder stance", "unknown-target", "`remove choice stance`"),
        ("remove rule strife", "unknown-target", "Did you mean `strive`?"),
        ("replace setting treshold = 5", "unknown-target", "Did you mean `threshold`?"),
        ("amend act\nremove threshold", "unknown-target", "`remove setting threshold`"),
        ("amend act\nremove able", "unknown-target", "`remove require able`"),
        ("amend act\nremove floor", "unknown-target", "`remove dice.floor`"),
        ("amend act\nremove order by", "unknown-target", "no `order by`"),
        ("amend act\nremove report dice", "unknown-target", "no report `dice`"),
        ("amend act\nadd dise.more: +1d6", "unknown-target", "Did you mean `dice`?"),
        ("amend act\nadd dice.more before flor: +1d6", "unknown-target", "Did you mean `floor`?"),
        ("amend act\nadd reading.more: up 1", "unknown-target", "`amend table reading`"),
        ("amend act\nremove dice.cap\nremove dice.cap", "unknown-target", "line 3 removes it"),
        ("amend ladder outcome\nadd Epic before Grate", "unknown-target", "Did you mean `Great`?"),
        ("amend act\nreplace input dice: 1..6 = 1", "type-mismatch", "`remove dice.skill`"),
        ("amend strive\nreplace input skill = 1", "syntax", "needs a type"),
        ("setting threshold: flag = true", "duplicate-name", "`replace setting threshold …`"),
        ("choice hero: a, b", "duplicate-name", "in base.rules"),
        ("amend act\nlet SKILL = nonsense", "duplicate-name", "as `skill`"),
        ("amend act\nadd dice.cap: +nonsense", "duplicate-name", "`replace dice.cap …`"),
        ("amend act\nresult 3", "duplicate-name", "`replace result …`"),
        ("amend ladder outcome\nadd fair", "duplicate-name", "`replace fair …`"),
    ],
)
def test_one_mistake_is_one_error_that_says_what_to_write(edit, code, words):
    (error,) = errors(family(edit))
    assert places([error]) == [(code, "fork", 1 + len(edit.splitlines()))]
    assert words in str(error)


def test_a_near_name_comes_with_a_quick_fix():
    (error,) = errors(family("amend act\nremove dice.helpd"))
    assert (error.span.text, error.replacement) == ("helpd", "helped")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("amend act\nremove dice.helpd\nremove dice.cap\nremove require able\nremove helped", 3),
        ("amend ladder outcom\nadd Epic\namend act\nadd result.epic: become Epic", 2),
        ("amend acts\ninput tired: flag\namend strive\nadd dice.tired: -1d6 if tired", 2),
        ("amend act\nreplace let bonus = 1\nadd dice.bonus: +1d6 per bonus", 3),
        ("amend act\nadd dise.a: +1d6\nadd dice.b after a: +1d6", 3),
        ("amend act\nadd dice.a: +1d6 if if\nadd dice.b after a: +1d6\nreplace dice.a: +2d6", 3),
        ("amend act\ninput tired: 0...\nadd dice.tired: -1d6 per tired", 3),
        ("amend act\nreplace input helped: 0...\nadd dice.more: +1d6 if helped > 1", 3),
        ("rule other form act\nreplace let skill = 1\nrule third from other\nremove skill", 2),
    ],
)
def test_a_mistake_has_no_echo(text, line):
    assert [error.line for error in errors(family(text))] == [line]


def test_a_stray_colon_after_a_rule_hides_no_other_error():
    found = errors(plain("rule one:\n  result nonsense"))
    assert places(found) == [("syntax", "plain", 1), ("unknown-name", "plain", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "rule r\nresult 1\nladder l: A, B\nchoice L: c, d",
        "rule r\nresult 1\ndie x: 1\ndie X: 2",
        "rule r\nresult 1\nladder l: Échec, Oui, echec",
        "rule r\nresult 1\nsheet s\nfield a: flag\nlet A = 1",
        "rule r\nresult 1\nrule R",
        "rule r\nresult 1\nresult 2",
        'rule r\nresult 1\nnote n: "a"\nnote n: "b"',
        "rule r\nresult 1\na: +1\na: +2",
        "sheet s\nfield a: flag\nrule r\ninput who: s\nresult 1\norder by result\norder by who.a",
    ],
)
def test_a_name_is_declared_once_in_a_file(text):
    assert places(errors(plain(text))) == [("duplicate-name", "plain", len(text.splitlines()))]


def test_a_file_without_parents_is_told_of_extends():
    (error,) = errors(plain("rule r\nresult 1\namend action\nremove x"))
    assert "`extends`" in error.hint


def test_a_plain_rule_is_handed_on_untouched():
    alone = plain("rule r\ninput a: flag\nresult d6\n  more: +1 if a")
    assert merge(alone).statements[0] is alone.file.statements[0]


def test_a_prefix_of_a_fork_leaves_out_its_later_steps():
    fork = family("replace setting threshold = 6\namend act\nremove dice.cap\nremove dice.floor")
    assert len(fork.steps()) == 3
    pools = [next(s for s in merge(fork, upto).statements[4].body if s.key == "dice") for upto in range(4)]
    assert [len(pool.body) for pool in pools] == [4, 4, 3, 2]


def test_messages_have_a_noun_for_each_kind_of_statement_that_a_fork_can_name():
    editable = {*DECLARATIONS, *(held for block in DECLARATIONS for held in HOLDS.get(block, ()))}
    named = {keyword for keyword in editable if STATEMENTS[keyword].named}
    assert named - {"line", "option"} <= A_STATEMENT.keys()
    assert {namespace(keyword) for keyword in named} - {"type"} | set(TYPES) <= KINDS.keys()
