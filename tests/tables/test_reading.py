"""How rows are read: as text, as pasted, and under `amend table`."""

from fractions import Fraction

import pytest

import rulesdsl
from rulesdsl import RulesError
from rulesdsl.syntax.formatting.layout import format_text
from tests.cli.calling import run


def rule(heading, *rows):
    return "\n".join(["rule r", f"table t {heading}", *rows, "result t", ""])


def first(ruleset):
    return next(iter(ruleset.values()))


def errors(text):
    with pytest.raises(RulesError) as raised:
        rulesdsl.loads(text)
    return raised.value.diagnostics


def findings(tmp_path, text):
    (tmp_path / "game.rules").write_text(text, encoding="utf-8")
    return rulesdsl.lint(tmp_path / "game.rules")


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("| 1 | sad :( |", "sad :("),
        ("| 1 | sad :(", "sad :("),
        ("| 1 | #4 | # a remark | with a bar", "#4"),
        ("| 1 | berth #4", "berth #4"),
        ("| 1 | « Halte ! » |", "Halte !"),
        ('| 1 | "a" and "b" |', '"a" and "b"'),
        ('| 1 | “"Halt!"” |', '"Halt!"'),
        ("| 1 | **bold** |", "**bold**"),
        ("| **1** | |", ""),
        ("| 1 | a | | |", "a"),
        ("| 1 | {{a}} [[b\\|c]] |", "{a} [[b|c]]"),
        ("| 1 | pe\u0302che |", "pêche"),
        ("> > | 1 | a > b |", "a > b"),
    ],
)
def test_a_cell_of_text(row, text):
    written = rule("on 1 as text", row)
    assert first(rulesdsl.loads(written)).roll().result == text
    assert first(rulesdsl.loads(format_text(written, "a.rules"))).roll().result == text
    amended = rule("on 1 as text", "| 1 | old |") + f"rule s from r\namend table t\n{row}\n"
    assert rulesdsl.loads(amended)["s"].roll().result == text
    assert rulesdsl.loads(format_text(amended, "a.rules"))["s"].roll().result == text


@pytest.mark.parametrize("header", ["**d2**", "Roll", "`dice: 1d2`", "Jet (d2)", "", "#"])
@pytest.mark.parametrize("heading", ["on d2 as text", "by weight as text"])
def test_a_header_below_a_blank_one_is_skipped(header, heading):
    rows = "| | |", "|---|---|", f"| {header} | What you find |", "| 1 | a |", "| 2 | b |", "| | |", "", "^finds"
    assert set(first(rulesdsl.loads(format_text(rule(heading, *rows), "a.rules"))).odds()) == {"a", "b"}


def test_an_option_below_a_blank_header_is_a_row():
    text = "choice c: x, y\nrule r\ninput c: c = x\ntable t on c\n| | |\n|-|-|\n| x | 1 |\n| y | 2 |\nresult t\n"
    assert first(rulesdsl.loads(text)).odds() == {1: 1}


@pytest.mark.parametrize(
    "answers",
    [
        ["A crow lands.", "The fire won't light", "Calm water"],
        ["Rain", "Fog", "Snow"],
        ["Rain", "Heavy snow", "Fog"],
        ["Half-elf", "Bread and water", "3"],
        ["2d6 goblins", 'a 6" nail', "Épée"],
        [f"Thing number {n}" for n in range(300)],
    ],
)
def test_bare_prose_gets_one_error_whose_fix_works(answers):
    rows = [f"| {at} | {each} |" for at, each in enumerate(answers, 1)]
    (error,) = errors(rule(f"on d{len(rows)}", *rows))
    assert f"`table t on d{len(rows)} as text`" in error.hint
    assert set(first(rulesdsl.loads(rule(f"on d{len(rows)} as text", *rows))).odds()) == set(answers)


def test_several_answers_without_names_get_one_error():
    (error,) = errors(rule("on d2", "| 1 | Punt | 12 sp |", "| 2 | Salt barge | 90 sp |"))
    assert "`table t on d2 as text gives t_1, t_2`" in error.hint


def test_mistyped_outcomes_are_not_prose():
    found = errors("ladder o: Success, Failure\n" + rule("on d2", "| 1 | Sucess |", "| 2 | Failur |"))
    assert [each.replacement for each in found] == ["Success", "Failure"]


def test_a_broken_row_under_amend_is_reported():
    (error,) = errors(rule("on d2", "| 1-2 | 1 |") + "rule s from r\namend table t\n| 1 | 2 + |\n")
    assert (error.code, error.line) == ("syntax", 7)


def test_a_replacement_keeps_the_columns_and_can_reread_the_rows():
    text = rule("on d2 as text", "| 1 | a b |", "| 2 | c |") + "rule s from r\nreplace table t by weight\n"
    assert rulesdsl.loads(text)["s"].odds() == {"a b": Fraction(1, 3), "c": Fraction(2, 3)}


def test_two_parents_conflict_on_a_weight_until_it_is_settled(tmp_path):
    (tmp_path / "base.rules").write_text(rule("by weight as text", "| 1 | eel |", "| 1 | pike |"))
    for name, weight in (("a", 2), ("b", 3)):
        (tmp_path / f"{name}.rules").write_text(f'extends "base.rules"\namend r\namend table t\n| {weight} | eel |\n')
    both = 'extends "a.rules", "b.rules"\n'
    assert [each.code for each in findings(tmp_path, both)] == ["fork-conflict"]
    assert findings(tmp_path, both + "amend r\namend table t\n| 4 | eel |\n") == []
    assert first(rulesdsl.load(tmp_path / "game.rules")).odds()["eel"] == Fraction(4, 5)


def test_a_forks_rule_does_not_take_over_a_parents_again(tmp_path):
    (tmp_path / "base.rules").write_text(rule("on d2", "| 1 | 1 |", "| 2 | again() |"))
    (tmp_path / "fork.rules").write_text('extends "base.rules"\nrule again\nresult 7\nrule mine\nresult again()\n')
    fork = rulesdsl.load(tmp_path / "fork.rules")
    assert (first(fork).odds(), fork["mine"].odds()) == ({1: 1}, {7: 1})


def test_the_new_words_are_still_names():
    text = (
        "rule gives\ninput as: 0..1 = 1\nlet text = as\ntable weight on text gives by\n| any | as |\nresult weight.by\n"
    )
    assert first(rulesdsl.loads(text)).odds() == {1: 1}


@pytest.mark.parametrize(
    "lines",
    [
        'result "{nobody}"',
        'result "{result}"',
        'result "{1 +}"',
        'let a = "{result}"\nresult if a is "" then "" else "{b}"\nlet b = a',
        'result "{r2(x = 1)}"\nrule r2\nresult 1',
    ],
)
def test_braces_that_do_not_compile_stay_as_typed(tmp_path, lines):
    found = findings(tmp_path, f"rule r\n{lines}\n")
    assert {each.code for each in found} - {"unused"} == {"misreading"}
    assert first(rulesdsl.load(tmp_path / "game.rules")).roll().result in lines


def test_a_call_in_braces_that_leads_back_is_an_error():
    assert [each.code for each in errors('rule r\nresult "{r()}"\n')] == ["cycle"]


def test_zero_for_ten(tmp_path):
    found = findings(tmp_path, rule("on d10", "| 1-8 | 1 |", "| 9-0 | 2 |"))
    assert [(each.line, "`9-10`" in each.hint) for each in found if each.code == "misreading"] == [(4, True)]
    assert not [it for it in findings(tmp_path, rule("on d10 - 1", "| 9-0 | 2 |")) if it.code == "misreading"]


def test_lint_decides_a_generator_with_billions_of_texts(tmp_path):
    rows = "".join(f"| {n} | word {n} of {{d100}} |\n" for n in range(1, 101))
    word = f"rule word\ntable w on d100 as text\n{rows}result w\n"
    rows = "| 1-3 | {word()} {word()} {word()} | 1 |", "| 4-5 | {word()} and {word()} | 2 |", "| 6 | {again()}! | 3 |"
    text = rule("on d6 gives name as text, worth", *rows) + 'note n: "{t} {6 / t.worth}"\n' + word
    assert findings(tmp_path, text) == []
    assert [each.code for each in findings(tmp_path, text.replace("| 100 |", "| 101 |"))][:1] == ["table-gap"]
    generator = first(rulesdsl.loads(text))
    assert generator.odds("t.worth") == {1: Fraction(1, 2), 2: Fraction(1, 3), 3: Fraction(1, 6)}
    with pytest.raises(RulesError, match=r'limit.*`--of "row\(t\)"` or `--of t.worth`'):
        generator.odds()
    assert generator.odds("row(t)")["6 | {again()}!"] == Fraction(1, 6)


def test_people_get_texts_in_the_order_of_their_rows_and_programs_as_before(tmp_path):
    rows = "| 1 | zebra |", "| 2 | {d2 + 8} coins |", "| 3 | {s()} hat |", "| 4 | Ant |"
    (tmp_path / "game.rules").write_text(text := rule("on d4 as text", *rows) + 'rule s\nresult "red"\n')
    shown, listed = run("odds", str(tmp_path / "game.rules")).stdout, ["zebra", "9 coins", "10 coins", "red hat", "Ant"]
    assert sorted(listed, key=shown.index) == listed
    assert list(first(rulesdsl.loads(text)).odds()) == sorted(listed)


def test_a_text_that_doubles_meets_its_limit(tmp_path):
    lines = "".join(f'let a{n + 1} = "{{a{n}}}{{a{n}}}"\n' for n in range(60))
    text = f'rule r\nlet a0 = "{{d2}}"\n{lines}result a60\n'
    assert [each.code for each in findings(tmp_path, text) if each.severity == "error"] == ["can-fail"]
    with pytest.raises(RulesError, match="100,000 characters"):
        first(rulesdsl.loads(text)).roll()


def test_an_example_gives_the_dice_of_a_table_and_its_columns(tmp_path):
    text = rule("on d2 gives a as text, b", "| 1 | {d4} eels | d6 |", "| 2 | none | 0 |")
    example = 'example "x"\ndice t = 1, 3, 5\nexpect result is "3 eels" and t.b = 5\n'
    (tmp_path / "game.rules").write_text(text + example)
    assert "1 example" in run("test", str(tmp_path / "game.rules")).stdout


def test_a_called_rules_notes_are_in_the_explanation_alone():
    roll = first(rulesdsl.loads('rule r\nresult s()\nrule s\nresult 2\nnote n: "It is {result}."\n')).roll()
    assert "It is 2." in str(roll)
    assert roll.notes == []


@pytest.mark.parametrize(
    ("heading", "row", "said"),
    [
        ("on 1", "| 1 | 3–6 |", 'write `"3–6"`'),
        ("on 1", "| 1 | 3–6 |", "`d4+2`"),
        ("by weight", "| 6-3 | 1 |", "faces"),
    ],
)
def test_a_range_that_subtracts_is_told_with_its_spellings(tmp_path, heading, row, said):
    (found,) = findings(tmp_path, rule(heading, row))
    assert found.code == "misreading" and said in found.hint


@pytest.mark.parametrize(("subject", "header", "cell"), [("w", "Weather", "any"), ("d1", "Rain", "1")])
def test_a_header_may_be_named_like_a_type_or_an_option(subject, header, cell):
    text = rule(f"on {subject} as text", "| | |", "|-|-|", f"| {header} | Effect |", f"| {cell} | wet |")
    assert first(rulesdsl.loads(text + "input w: weather = rain\nchoice weather: sun, rain")).odds() == {"wet": 1}


def test_the_title_of_a_callout_is_skipped():
    text = rule("on 1 as text", "> [!info]- Omens", "> | d1 | Omen |", "> |-|-|", "> | 1 | crow |")
    for each in (text, format_text(text, "a.rules")):
        assert first(rulesdsl.loads(each)).odds() == {"crow": 1} and "Omens" in each


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rule("on 1 as text", '| 1 | "a|b" |'), "For a bar inside a text"),
        (rule("on d2 as text", "| 1 | {a|b} |", "| 2 | {c|d} |"), "For a bar inside a text"),
        (rule("by weight", "| 25% | 1 |"), "proportions"),
        (rule("as text on 1", "| 1 | a |"), "right after its name"),
        (rule("on 1 by weight", "| 1 | 1 |"), "right after its name"),
        (rule("on 1", "| 1 | 1 |") + "rule s from r\namend table t as text\n| 1 | 2 |", "`replace table`"),
        (rule("on d2 as text", "| 1 | a |", "| 2 | {r()} |"), "`again()`"),
    ],
)
def test_a_slip_gets_its_own_fix(text, said):
    (error,) = errors(text)
    assert said in f"{error.message} {error.hint}" and "If the answers are text" not in error.hint


def test_the_book_and_diff_list_texts_in_the_order_of_their_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.rules").write_text(rule("by weight as text", "| 1 | zebra |", "| 1 | ant |"))
    (tmp_path / "b.rules").write_text('extends "a.rules"\namend r\namend table t\n| 2 | moth |\n')
    listed = ["zebra", "ant", "moth"]
    assert sorted(listed, key=run("book b.rules --full").stdout.rpartition("Chance")[2].index) == listed
    assert sorted(listed, key=run("diff a.rules b.rules", code=None).stdout.partition("shift")[2].index) == listed


def test_show_says_when_a_forks_rule_would_hide_a_function(tmp_path):
    (tmp_path / "a.rules").write_text(rule("on d2", "| 1 | 1 |", "| 2 | again() |"))
    (tmp_path / "b.rules").write_text('extends "a.rules"\nrule again\nresult 3\n')
    assert "# Rename the rule `again`" in run("show", str(tmp_path / "b.rules")).stdout


def test_warnings_about_braces_are_bounded(tmp_path):
    assert len(findings(tmp_path, rule("on 1 as text", "| 1 | " + "{} " * 2000))) == 500
