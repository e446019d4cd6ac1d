import pytest

from rulesdsl.language.keywords import RESERVED
from rulesdsl.syntax.formatting.printer import change_text, row_text, statement_text
from rulesdsl.syntax.parser import MOST_ERRORS, parse, parse_expression
from tests.syntax.samples import FILES, in_rule, keywords, statements


def outline(nodes):
    """Keywords and names, with a `?` on what is broken."""
    return ", ".join(
        f"{each.verb} {each.keyword} {each.key}".strip()
        + "?" * each.broken
        + (f" [{outline(each.body)}]" if each.body else "")
        for each in nodes
    )


@pytest.mark.parametrize(
    "line",
    [
        'input trait: -30..10 = -1 "Yes."',
        "input team: list of hero",
        "input x: list",
        'pool threat "Bad dice."',
        'result "a text"',
        'result "a text" "and its description"',
        "result result - 1",
        "report harm, result",
        'ask push: flag = highest(dice) < 4 if able unless tired "Push?"',
        'require able: skill > 0 "No."',
        'note risk: "{{{who.score[body] + 1}}} l\'été" if a "Said."',
        "effect hurt: who.wounds[trait] -= 1 unless armoured",
        "order by result, who.player",
        "add result.luck before threat: up 1 per 2 if a unless b",
        "replace dice.helped: -1d6",
        "replace pool dice = 2d6",
        "replace input skill = 2",
        "replace table reading",
        "amend table reading",
        "remove dice.helped",
        "remove require able",
        "remove report harm",
        "remove order by",
        "remove result",
    ],
)
def test_a_statement_prints_as_it_was_written(line):
    assert statement_text(in_rule(line)) == line


@pytest.mark.parametrize(
    "change",
    [
        *["+1d6 per skill", "-1d4 + 1", "at most 3", "at least a + 1", "become if a then b else c if d", "down 1"],
        *["keep highest 2", "drop lowest n", "explode", "explode >= 8 up to 3 times", "compound up to n times"],
        *["reroll 1", "reroll in 2..5 forever", "reroll < n up to 2 dice", "reroll not in 1..2"],
    ],
)
def test_a_change_prints_as_it_was_written(change):
    assert change_text(in_rule(f'pool p\nlabel : {change} "Why."').body[0]) == change


def test_every_keyword_that_is_not_reserved_is_free_as_a_name():
    for word in sorted(set(keywords()) - RESERVED):
        ladder, rule, amended, example = statements(f"""
            amend ladder {word}
              add {word} before {word}: "x"
              {word}: "x"
              remove {word}
            rule {word} from {word}
              input {word}: 0..1
              let {word} = {word} + 1
                {word}: up {word} per {word} if {word}
              table {word} on {word}
                | 1 | {word} |
              add {word}.{word} after {word}: reroll = {word} up to {word} dice
              remove {word}
            amend {word}
            example "x"
              roll {word} with {word} = {word}
              dice {word} = {word}
              expect {word} = 1
        """)
        assert outline([ladder, rule, amended]).replace(f" {ladder.key}", "") == (
            "amend ladder [add option, option, remove name], "
            "rule [input, let [line], table, add line, remove name], amend rule"
        ).replace(f" {ladder.key}", ""), word
        assert [each.keyword for each in example.body] == ["roll", "dice", "expect"]


def test_top_level_changes_end_the_block_above():
    text = "amend a\nreplace pool p = d6\nx: +d6\nreplace setting s = 6\nremove rule b\nreplace ladder l: A, B"
    assert outline(statements(text)) == (
        "amend rule a [replace pool p [line x]], replace setting s, remove rule b, "
        "replace ladder l [option a, option b]"
    )


def test_examples():
    (example,) = statements("""
        example "odds"
          roll with helped, who.base.body = -1..4, position = any
          dice result = 6, -1, blank, hit + hit
          expect chance(result > 1) in 5/18..62.5 %
    """)
    roll, dice, expect = example.body
    assert [(len(given.path), len(given.values)) for given in roll.givens] == [(1, 0), (3, 2), (1, 1)]
    assert dice.items == tuple(parse_expression(face, "x") for face in ("6", "-1", "blank", "hit + hit"))
    assert (expect.odds.operator, expect.odds.bounds) == ("in", ((5, 18), (625, 1000)))
    assert statement_text(expect) == "expect chance(result > 1) in 5/18..62.5%"


def test_the_values_of_a_note_have_their_own_places():
    before, value, after = in_rule("note n: « 💥 { harm + 1 } {{ok}} »").items
    assert (before.value, value.span.text, after.value) == ("💥 ", "harm + 1", " {ok}")


def test_a_line_goes_on_while_a_parenthesis_is_open():
    file = parse("rule r\nlet x = max(1,  # one\n\n  result - 2\n) # two\nresult x", "game.rules")
    assert not file.errors
    assert file.statements == statements("rule r\nlet x = max(1, result - 2)\nresult x")
    assert [comment.text for comment in file.comments] == ["# one", "# two"]


@pytest.mark.parametrize(
    ("spellings", "low", "high"),
    [
        (["6", "06", "+6", "**6**"], 6, 6),
        (["00"], 100, 100),
        (["6-8", "6 - 8", "6 -- 8", "6--8", "6..8", "6 TO 8", "6 à 8", "8-6", "6–8", "** 6 — 8 **"], 6, 8),
        (["-7..-1", "-7 - -1", "-7--1", "-7 -- -1", "−1–−7"], -7, -1),
        (["-7 -- 1", "-7-1", "-7-+1"], -7, 1),
        (["96-00", "96 -- 00"], 96, 100),
        (["00-05"], 0, 5),
        (["5-", "<=5", "≤ 5", "<6", "5 or less", "5 or fewer", "5 or lower", "5\xa0ou moins"], None, 5),
        (["15+", ">=15", ">14", "15 or more", "15 or higher", "15 OU PLUS"], 15, None),
        (["-1-", "<0"], None, -1),
        (["any", "ANY"], None, None),
    ],
)
def test_spellings_of_a_cell(spellings, low, high):
    for spelling in spellings:
        (row,) = in_rule(f"table t on x\n| {spelling} | 1").rows
        assert [(cell.low, cell.high, cell.word) for cell in row.cells[0]] == [(low, high, None)], spelling


def test_rows():
    table = in_rule("""
        table t on a, b
          | # | L'autre (d6 | "Result |  # a header may hold anything
          |:--|:---:|--:|
          | Risky, place.Safe | 1, 3, 5-6 | **"a | b # c"** |
          |---|---|---|
          | true | any | if a then d6 else 2
          | **otherwise** | | 0 |
    """)
    assert [row_text(row) for row in table.rows] == [
        '| Risky, place.Safe | 1, 3, 5-6 | "a | b # c" |',
        "| true | any | if a then d6 else 2 |",
        "| otherwise | 0 |",
    ]


def test_a_long_table():
    assert len(in_rule("table t on x\n" + "".join(f"| {n} | {n} |\n" for n in range(9000))).rows) == 9000


@pytest.mark.parametrize(
    ("text", "lines", "left"),
    [
        ("rule r\ninput a 0..3\nlet b = 1 +\nresult a", [2, 3], "rule r [input a?, let b?, result result]"),
        ("rule r\nentrée a: 0..3\nrésultat a\nx: +1", [2, 3], "rule r [input a?, result result? [line x]]"),
        ("rule r\nlet a = (1 +\n2\nresult -a\nx: +1", [2], "rule r [let a?, result result [line x]]"),
        ('rule r\nlet a = "x\nlet b = "y"', [2], "rule r [let a?, let b]"),
        ("rule my rule\ninput my skill: flag", [1, 2], "rule my_rule? [input my_skill?]"),
        ("rule r\npool p\nx +d6\ny: +d6", [3], "rule r [pool p [line x?, line y]]"),
        ("rule r\ntabel t on x\n| 1 | 2 |", [2], "rule r [table t?]"),
        ("rule r\ntable t on x\n| 1 |\n| 2 | 2 |", [3], "rule r [table t]"),
        ("rule r\ntable t on x\n| 1 |", [3], "rule r [table t?]"),
        ("rule r\n???\n| 1 | 2 |\n| 2 | 2 |", [2], "rule r"),
        ("rule r\npool p\nt on p\n| 1 | 2 |\na: -3..3", [3, 5], "rule r [pool p, table t?, input a?]"),
        ("rule r\n  result 1\nmove s\n  result 2", [3], "rule r [result result], rule s? [result result]"),
        ('example "e"\ndcie p = 1\nexpect a', [2], "example [dice p?, expect]"),
        ("ladder l A, B", [1], "ladder l? [option a?, option b?]"),
        ('ladder l\nA "x"\nB: "y"', [2], "ladder l [option a?, option b]"),
        ("rule r\nfield f: flag\nresult f", [2], "rule r [input f?, result result]"),
        ("rule r\nladder l: A\nlet x = 1\nresult x", [3], "rule r [let x?, result result?], ladder l [option a]"),
        ("rule r\nruleset late\nresult 1", [2], "ruleset late, rule r [result result]"),
        ("amend r\nadd p.x: 1d6\nreplace let y =", [2, 3], "amend rule r [add line x?, replace let y?]"),
    ],
)
def test_a_broken_line_is_reported_once_and_leaves_its_name(text, lines, left):
    file = parse(text, "game.rules")
    assert [error.line for error in file.errors] == lines
    assert outline(file.statements) == left


def test_breaking_any_one_line_of_a_real_file_gives_one_error():
    lines = FILES["destin.rules"].split("\n")
    for at, line in enumerate(lines):
        if line:
            broken = [*lines[:at], line + (" (", ' "', " ?")[at % 3], *lines[at + 1 :]]
            assert [error.line for error in parse("\n".join(broken), "game.rules").errors] == [at + 1], line


def test_reading_stops_in_a_file_that_is_not_rules():
    errors = parse("Once upon a time\n" * 10_000, "story.rules").errors
    assert [error.code for error in errors] == ["syntax"] * MOST_ERRORS + ["limit"]
