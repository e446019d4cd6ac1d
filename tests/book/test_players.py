"""The players' book and their aid: what they say, and what they leave out."""

import re
from random import Random

import pytest
from click.testing import CliRunner

from rulesdsl.book.contents import aid, reference, rulebook
from rulesdsl.cli.group import main
from rulesdsl.loader import bundled, read_family
from rulesdsl.render.documents.markdown import markdown_text
from rulesdsl.render.documents.page import page_text
from tests.book.books import book, chapter, lines
from tests.engine.generated import rule_text

POOL = """
ladder grade: Great, Good, Bad
rule test
  input skill: -30..30 = 0
  input edge: 0..9 = 0
  input helped: flag
  let net = edge - helped
  pool hand = 2d6
"""


def told(text):
    return lines(book(text, kind=aid))


def text_of(document):
    return re.sub("[\u00a0\u202f]", " ", "\n".join(lines(document)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("+1d6 if helped", "+1D6 if helped."),
        ('+1d6 per abs(net) "Roll 3D6 with an edge."', "Roll 3D6 with an edge."),
        ('+1d6 if skill > 2 "You are a master."', "+1D6: You are a master."),
        ('+1d6 per edge "Friends help."', "+1D6 per point of edge: Friends help."),
        ('+1d6 if helped "**Ally** A friend helps."', "Ally (+1D6): A friend helps."),
        ('keep highest 2 if net > 0 "Keep the best two."', "Keep the best two."),
        ('+1d6 if helped "**Coup-de-main**"', "Coup-de-main: +1D6 if helped."),
    ],
)
def test_a_description_stands_in_for_its_line(line, expected):
    assert expected in told(f"{POOL}    more: {line}\n  result hand + skill\n")


def test_a_working_is_told_only_if_something_speaks_of_it():
    text = POOL + "    more: +1d6 per net {}\n  result hand\n"
    assert any(each.startswith("Net") for each in told(text.format("")))
    assert any(each.startswith("Net") for each in told(text.format('"1D6 for each net point."')))
    assert not any(each.startswith("Net") for each in told(text.format('"1D6 for each edge."')))


@pytest.mark.parametrize(
    ("description", "expected"),
    [("Your hand and your skill.", "Your hand and your skill."), ("Higher is better.", "the total of hand + skill.")],
)
def test_a_value_keeps_its_formula_unless_its_description_tells_it(description, expected):
    found = told(f'{POOL}  let total = hand + skill "{description}"\n  result total\n')
    assert any(each.startswith(f"Total: {expected}") and description in each for each in found)


def test_ranges_that_serve_lint_are_for_designers():
    text = f"{POOL}    more: +1d6 per edge\n  input luck: 0..2 = 0\n  result hand + skill + luck\n"
    assert "30" not in "\n".join(told(text)) and "luck (up to 2)" in told(text)
    assert "from −30 to 30" in text_of(book(text))


def test_rules_that_serve_others():
    text = "rule hit\n  result 1\n    more: +harm() {}\nrule harm\n  result d8\n"
    assert chapter(book(text.format(""), kind=rulebook), "Rolls that the others call for")[0] == "### Harm"
    assert "1D8" not in text_of(book(text.format('"Add 1 more."'), kind=rulebook))
    assert "1D8" in text_of(book(text.format('"Add your harm."'), kind=rulebook))
    titles = [each for each in lines(rulebook(read_family("destin"), steps=0)) if each.startswith("## ")]
    assert titles[:2] == ["## Test", "## Attaque"] and "## Jet" not in titles


def test_lines_that_name_outcomes_are_read_from_the_last():
    found = told(f"{POOL}  result Bad\n    a: become Good if hand > 6\n    b: become Great if hand > 10\n")
    start = found.index("Result | When")
    assert [each.split(" | ")[0] for each in found[start + 1 : start + 4]] == ["Great", "Good", "Bad"]


def test_a_table_with_columns_is_told_under_its_name():
    found = told("rule a\n  table find on d2 gives x, y\n    | any | 1 | 2 |\n  result find.y\n")
    assert found[1:3] == ["Find: roll 1D2 and read the table.", "1D2 | X | Y"]


def test_names_for_players():
    text = """
ruleset jeu "**L'Œil** Un jeu."
ladder issue
  Oui: "**C'est oui !** Bravo."
  Non: "**C'est non**"
sheet pj
  field sous: 0..99 = 3 "**Pièces d'argent**"
rule essai "**Coup d'œil**"
  input qui: pj
  input sf: 0..9 = 0 "**Savoir-faire**"
  table lu on d6 + sf
    | 4+ | Oui |
    | 3- | Non |
  result lu
  effect paie: qui.sous -= 1
"""
    for kind in (rulebook, aid, reference):
        document = book(text, kind=kind)
        found = text_of(document)
        assert document.title == "L'Œil" and "## Coup d'œil" in found
        assert all(each in found for each in ("C'est oui !", "C'est non", "Savoir-faire", "Pièces d'argent"))
        assert not re.search(r"\*\*|\b(sf|sous|essai|Oui)\b", found)


@pytest.mark.parametrize(("name", "most"), [("impact", 735), ("destin", 431)])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_an_aid_is_no_longer_than_the_games_own_text(name, most, language):
    assert len(markdown_text(aid(read_family(name), language)).split()) <= most


def test_the_aids_hold_every_number_of_a_roll():
    impact, destin = (text_of(aid(read_family(name), "fr")) for name in ("impact", "destin"))
    assert (impact.count("+1D6"), impact.count("+1D8")) == (9, 4)
    for words in ("4 ou 5 | Mitigé", "Deux 6 ou plus", "6 sur un dé 💥", "au moins 7", "Du meilleur au pire"):
        assert words in impact
    for words in ("3D6", "4D6", "deux meilleurs", "deux pires", "11 à 14 | Succès complet", "3 à 5 | Blessure grave"):
        assert words in destin
    assert "2D6 + physique" in destin and "1 | Pile" in destin and not re.search(r"\bnet\b", destin)


@pytest.mark.parametrize(
    ("game", "change", "stale", "true"),
    [
        (
            "impact",
            "amend action\n replace result.deux_six: become Critique if count(réserve = 6) >= 3",
            "Deux 6",
            "3 dice",
        ),
        ("impact", "amend agir\n replace effect étincelle: qui.étincelles += 2", "vous gagnez", "Add 2"),
        ("impact", "replace setting seuil_défi = 5", "at least 7", "at least 5"),
        ("destin", "amend jet\n replace pool dés = 3d6", "4D6", "+1D6 per point of net"),
        ("destin", "amend jet\n replace input avantages: 0..5 = 0", "4D6", "Net: avantages"),
        ("destin", "amend jet\n replace let score = dés + 2 * trait", "plus le trait", "2 × trait"),
    ],
)
def test_a_fork_inherits_no_description_that_it_makes_false(game, change, stale, true):
    found = "\n".join(told(f"extends {game}\n{change}\n"))
    assert true in found and stale not in found


def test_nor_does_its_roll_or_its_flattened_text(tmp_path):
    fork = tmp_path / "fork.rules"
    fork.write_text("extends impact\namend action\n replace réserve.cartes: +2d6 per cartes\n", encoding="utf-8")
    for command in (["roll", str(fork), "cartes=1"], ["show", str(fork)]):
        text = CliRunner().invoke(main, command).output
        assert "+2d6 per cartes" in text and "1D6 par Carte Bonus ordinaire" not in text


@pytest.mark.parametrize("name", bundled())
def test_each_bundled_ruleset(name):
    for document in (rulebook(read_family(name), "fr", steps=0), aid(read_family(name))):
        page = page_text(document)
        assert set(re.findall('href="#([^"]*)"', page)) <= set(re.findall(' id="([^"]*)"', page))
        assert not re.search(r"_|\{|>=|\.\.|\*", text_of(document))


@pytest.mark.parametrize("seed", range(30))
def test_any_valid_ruleset(seed):
    text = rule_text(Random(seed), risk=0.2)
    for document in (book(text, "fr", rulebook, steps=0), book(text, kind=aid)):
        assert page_text(document).count("<table") == markdown_text(document).count("\n| ---")


SHEET = """
sheet hero
  field gold: 0..99 = 0
  field stress: 0..12 = 0
  field hurt: flag
rule act
  input who: hero
  result d2
"""


def booked(text):
    return "\n".join(lines(book(text, kind=rulebook)))


@pytest.mark.parametrize("kind", [aid, rulebook])
@pytest.mark.parametrize(
    ("description", "effect", "more"),
    [
        ("You are no longer hurt.", "hurt = false", ""),
        ("A good night.", "hurt = false", "Clear the hurt box."),
        ("Clear 3 stress.", "stress -= 3", ""),
        ("Clear some stress.", "stress -= 3", "Subtract 3 from the character’s stress."),
        ("Clear 1 stress.", "stress -= 1 if who.gold > 0", "gold is more than 0"),
    ],
)
def test_a_rule_without_a_roll_tells_what_its_description_leaves_out(kind, description, effect, more):
    rule = f'rule rest "{description}"\n  input who: hero\n  effect it: who.{effect}\n'
    found = chapter(book(SHEET + rule, kind=kind), "Without a roll")
    assert more in " ".join(found) if more else found == [f"Rest: {description}"]


def test_an_aid_tells_a_forks_change_to_a_rule_without_a_roll():
    found = told("extends impact\namend guérir\n replace effect blessure: qui.blessé = true\n")
    assert "Tick the blessé box." in found[-1]


def test_an_effects_description_hides_no_amount():
    text = SHEET + '  effect pay: who.gold -= 5 "{}"\n'
    assert "Subtract 5" in booked(text.format("Pay some gold."))
    assert "Subtract" not in booked(text.format("Pay 5 gold."))


@pytest.mark.parametrize(("needed", "is_told"), [(5, False), (8, True)])
def test_having_what_one_spends_goes_without_saying(needed, is_told):
    text = f'{SHEET}  require rich: who.gold >= {needed} "Too poor."\n  effect pay: who.gold -= 5\n'
    assert ("Only if" in booked(text)) == is_told


def test_a_top_that_is_not_round_is_a_rule_and_even_odds_need_no_table():
    found = booked(SHEET)
    assert "stress (up to 12)" in found and "99" not in found and "%" not in found


def test_alternatives_are_listed():
    flags = "  input a: flag\n  input b: flag\n  result Good\n    x: up 1 if a or b or helped\n"
    found = "\n".join(told(f"{POOL}{flags}    y: down 1 if result in Good..Great\n"))
    assert "if a, b or helped applies" in found and "the result is Good or Great" in found


def test_a_roll_leaves_out_a_description_that_repeats_its_line():
    text = CliRunner().invoke(main, ["roll", "destin", "test", "avantages=1"]).output
    assert "+1d6 per abs(net)" in text and "4D6" not in text and "gardez les deux meilleurs" in text


@pytest.mark.parametrize(("more", "where"), [("", ""), ("  pool threat = d8\n  report threat\n", " in hand")])
def test_the_only_dice_need_no_name(more, where):
    found = told(f"{POOL}{more}  result highest(hand)\n    six: +1 if count(hand = 6) >= 2\n")
    assert f"Result: start from the highest die{where}." in found and f"+1 if at least 2 dice{where} show 6." in found


def test_a_condition_that_is_passed_on():
    found = told(
        "rule a\n  input n: 0..9 = 0\n  result b(tired = n > 2)\nrule b\n  input tired: flag\n  result d6 - tired\n"
    )
    assert "Result: a roll on B (with tired, if n is more than 2)." in found
