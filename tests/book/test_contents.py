import re
from random import Random

import pytest

from rulesdsl.book.contents import reference
from rulesdsl.loader import bundled, compile_family, read_family
from rulesdsl.render.documents.blocks import Grid, Heading
from rulesdsl.render.documents.markdown import markdown_text
from rulesdsl.render.documents.page import page_text
from tests.book.books import book, chapter, lines
from tests.engine.generated import rule_text


def bundled_book(name, language="en"):
    return reference(read_family(name), language)


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_ruleset_is_told_in_full(name):
    document, ruleset = bundled_book(name, "fr"), compile_family(read_family(name))
    text = "\n".join(lines(document))
    options = [option for type_ in ruleset.types.values() for option in type_.options]
    values = [
        value for rule in ruleset.rules.values() for value in rule.values if value.kind in ("input", "let", "pool")
    ]
    for each in (*options, *values, *ruleset.rules.values()):
        assert each.name.replace("_", " ").lower() in text.lower()
        assert each.description in text
    assert "ne sont pas données" not in text
    anchors = {block.anchor for block in document.blocks if isinstance(block, Heading)}
    assert set(re.findall('href="#([^"]*)"', page_text(document))) <= anchors
    assert not re.search(r"_|\{|>=|\.\.", text)


def test_french_typography():
    text = "\n".join(lines(bundled_book("blades", "fr"))).replace("Devil's", "")
    own = [line for line in text.split("\n") if "Blades in" not in line and "pick one" not in line]
    assert not [line for line in own if re.search(r"[^\u00a0\u202f][:;?%»]|'|\d\.\d", line)]
    assert "0 | – | 2,78\u00a0% | 22,22\u00a0% | 75,00\u00a0%" in own


def test_a_pool_game_can_be_played_from_its_chapter():
    found = chapter(bundled_book("impact"), "Action")
    assert "1. Réserve: take 1D6, adjust as follows, then roll:" in found
    assert "4 or 5 | Mitigé" in found
    assert "Becomes Critique | if at least 2 dice among réserve and éclat show 6 — Deux 6" in "\n".join(found)
    assert (
        "Goes down one step | if the highest die in défi is at least seuil défi, unless the result is Critique" in found
    )


def test_odds_follow_the_main_input_and_bring_out_the_missing_outcome():
    found = chapter(bundled_book("impact"), "Action")
    first, second = found.index("By situation:"), found.index("By situation, with blessé:")
    assert found[first + 3] == "1 | 2.78% | 27.78% | 44.44% | 25.00% | –"
    assert found[second + 2] == "0 | – | 12.50% | 29.17% | 45.83% | 12.50%"


def test_a_derived_rule_points_to_where_each_shared_step_is_written_out():
    document = bundled_book("destin")
    found = chapter(document, "Épreuve")
    assert found[found.index("### Steps") + 1 : found.index("### Odds")] == [
        "1. Trait: qui’s valeur (according to avec). — Sa valeur actuelle, blessures déduites.",
        "2–4. Net, Dés, Score: as for Jet.",
        "5–6. Niveau, Result: as for Test.",
    ]
    assert lines(document).index("## Jet") < lines(document).index("## Test")


def test_a_step_that_reads_differently_is_written_again():
    steps = "".join(f"  let {name} = 1\n" for name in "abce")
    text = f"rule one\n  let x = 1\n{steps}  result x + 1\nrule two from one\n  replace let x = 2d6\n"
    assert "6. Result: the total of x + 1." in chapter(book(text), "Two")


def test_sheets_asks_and_effects():
    document = bundled_book("destin")
    assert "confus | if valeur (mental) is at most 0 | N'a plus les idées en place." in lines(document)
    found = chapter(document, "Frapper")
    assert "Only if qui is not cible. Otherwise: “On ne s'attaque pas soi-même.”" in found
    assert (
        "cible | agonisant | tick the box | if the result is Blessure mortelle — La cible inscrit sa blessure." in found
    )
    assert any("decide: “Quel trait la cible sacrifie-t-elle ?” (physique, mental or social)" in each for each in found)


def test_a_fork_opens_with_what_it_changes():
    found = chapter(bundled_book("destin_panache"), "What this version changes")
    assert (
        "Attaque › dégâts | 3 to 5 gives Blessure grave | 3 or 4 gives Blessure grave; 5 gives Blessure mortelle"
        in found
    )
    assert "Jet › dés | – | Reroll once each die that shows 1, if panache (line 2 of 4) — Avec" in "\n".join(found)
    assert "Compared with Impact catastrophe:" in lines(bundled_book("impact_sans_merci"))


PARENT = """
ladder grade: Good, Bad
choice trait: body, mind
setting bar: 1..6 = 4
die odd: 1, 3
sheet hero
  field luck per trait: 0..3 = 1
  let lucky per trait = luck[trait] > 0 "Lucky."
rule first
  input who: hero
  input bonus: 0..3 = 0
  require fit: who.lucky[body] "No."
  let x = second() + bonus
  table y on x
    | any | Good |
  result y
  report x
  note say: "{x}"
  effect pay: who.luck[mind] -= 1
  order by x
rule second
  result 1d(odd) + bar
"""


@pytest.mark.parametrize(
    ("fork", "expected"),
    [
        ("replace setting bar = 5", "Setting bar | From 1 to 6 (default: 4) | From 1 to 6 (default: 5)"),
        ("replace die odd: 5, 7", "Die odd | 1, 3 | 5, 7"),
        ("amend ladder grade\n add Great before Good", "Grade › Great | – | Comes first"),
        ("amend first\n replace let bonus = 2", "First › bonus | From 0 to 3 (default: 0) | 2"),
        ("amend first\n replace let x = bonus\nremove rule second", "Second | The whole of it | –"),
        (
            "amend first\n remove require fit",
            "First › condition fit | Only if who has the status lucky (body). Otherwise: “No.” | –",
        ),
        ("amend first\n remove note say\n remove report x", "First › x | Take note of it | –"),
        (
            "amend first\n remove effect pay",
            "First › change to a sheet pay | who’s luck (mind): subtract 1, always | –",
        ),
        ("amend sheet hero\n field hp: 0..9 = 9", "Sheet hero › hp | – | From 0 to 9 (default: 9)"),
        ("", "Nothing differs from Parent."),
    ],
)
def test_each_kind_of_change(tmp_path, fork, expected):
    (tmp_path / "parent.rules").write_text(PARENT)
    (tmp_path / "fork.rules").write_text(f'extends "parent.rules"\n{fork}\n')
    document = reference(read_family(tmp_path / "fork.rules"))
    assert expected in chapter(document, "What this version changes")
    assert markdown_text(document).startswith("# Fork\n")


def test_a_parent_that_only_compiles_once_mended(tmp_path):
    (tmp_path / "parent.rules").write_text("rule a\n  result d6 + bonus\n")
    (tmp_path / "fork.rules").write_text('extends "parent.rules"\namend a\n  replace result d6\n')
    assert "A › Result | as in the original | 1D6" in lines(reference(read_family(tmp_path / "fork.rules")))


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("result 200d10!kh50", "they would take too long to work out exactly."),
        ("table t on d6\n| 1-5 | 1 |\nresult t", "in some cases this rule does not say what happens."),
        (
            'input n: 0..3 = 0\nrequire some: n > 0 "No."\nresult d6',
            "this rule does not apply with the default values.",
        ),
    ],
)
def test_it_says_why_there_are_no_odds(rule, reason):
    assert f"No odds are given: {reason}" in lines(book(f"rule a\n{rule}\n"))


def test_refused_values_are_left_out_and_that_is_said():
    found = lines(book('rule a\ninput n: 1..4 = 2\nrequire even: remainder(n, 2) = 0 "No."\nresult d4 <= n\n'))
    start = found.index("By n:")
    assert found[start + 2 : start + 5] == [
        "2 | 50.00% | 50.00%",
        "4 | 100% | –",
        "Values for which no odds can be given are left out.",
    ]


def test_a_wide_range_is_swept_in_round_steps():
    found = lines(book("rule a\ninput noise: 0..1 = 0\ninput skill: 1..99 = 50\nresult d100 <= skill + noise\n"))
    assert [line.split(" | ")[0] for line in found if "%" in line] == [str(each) for each in range(10, 100, 10)]


def test_a_rule_without_dice_has_no_odds():
    assert "### Odds" not in lines(book("rule a\ninput n: 0..3 = 0\nresult n\n"))


def test_a_rule_without_a_result_has_the_odds_of_its_first_report_that_has_any():
    found = lines(
        book("choice s: hit\ndie x: blank, hit\nrule a\npool p = 2d(x)\nlet n = count(p = hit)\nreport p, n\n")
    )
    assert found[found.index("Odds of n:") + 3] == "1 | 50.00% | 75.00%"


@pytest.mark.parametrize("seed", range(40))
def test_any_valid_ruleset(seed):
    document = book(rule_text(Random(seed), risk=0.2), ("en", "fr")[seed % 2], steps=0)
    grids = [block for block in document.blocks if isinstance(block, Grid)]
    assert all(len(row) == len(grid.header) for grid in grids for row in grid.rows)
    assert page_text(document).count("<table") == markdown_text(document).count("\n| ---") == len(grids)


def test_long_files():
    rows = "".join(f'| {face} | "thing {face}" |\n' for face in range(1, 2001))
    lets = "".join(f"let v{at + 1} = v{at} + 1\n" for at in range(1500))
    total = " + ".join(["v0"] * 2000)
    found = lines(book(f"rule a\ntable t on d2000\n{rows}result t\nrule b\nlet v0 = 1\n{lets}result v1500 + {total}\n"))
    assert "2000 | thing 2000" in found
    assert "Anything else | 98.85%" in found
    assert "1501. V1500: v1499 + 1." in found
