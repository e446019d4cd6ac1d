import re

import pytest

from rulesdsl.messages.catalogue import translations
from tests.book.books import book, lines
from tests.messages.extraction import extracted

RULE = """
ladder grade: Great, Good, Bad
choice sign: hit, edge
die boost: blank, hit, hit + edge
rule test
  input skill: 0..4 = 1
  input allies: 0..4 = 0
  input helped: flag
  input very_tired: flag
  input mood: grade = Good
  pool pile = 3d6
  pool extra = 1d8
  pool signs = 2d(boost)
  result 1
"""


def said(statement, language):
    found = lines(book(f"{RULE}  {statement}\nrule other\n  input size: 0..9\n  result size\n", language, steps=0))
    start = next(at for at, line in enumerate(found) if line.startswith("5. X"))
    return re.sub("[\u00a0\u202f]", " ", "\n".join(found[start:]))


@pytest.mark.parametrize(
    ("expression", "english", "french"),
    [
        ("highest(pile + extra)", "the highest die among pile and extra", "le dé le plus haut parmi pile et extra"),
        ("lowest(extra)", "the lowest die in extra", "le dé le plus bas d’extra"),
        (
            "sum(highest(pile, 2))",
            "the total of the 2 highest dice in pile",
            "le total des 2 dés les plus hauts de pile",
        ),
        ("count(pile >= 5)", "the number of dice in pile that show 5 or more", "qui affichent 5 ou plus"),
        ("count(signs = hit)", "the number of hit symbols on the dice in signs", "le nombre de symboles hit"),
        ("skill - (allies - 1)", "skill − (allies − 1)", "skill − (allies − 1)"),
        ("(skill + 1) * 2", "(skill + 1) × 2", "(skill + 1) × 2"),
        ("skill / 2 + 1", "(skill ÷ 2, rounded down) + 1", "(skill ÷ 2, en arrondissant à l’inférieur) + 1"),
        ("ceil(skill / 2 / 3)", "(skill ÷ 2, rounded down) ÷ 3, rounded up", "÷ 3, en arrondissant au supérieur"),
        ("1 + very_tired", "1 + (1 if very tired, otherwise 0)", "1 + (1 si very tired, sinon 0)"),
        ("max(mood, Good)", "the better of mood and Good", "le meilleur résultat parmi mood et Good"),
        ("(skill)d10", "roll as many D10 as skill", "lancez autant de D10 que skill"),
        ("4d6dl1", "4D6 (drop the lowest die)", "4D6 (écartez le dé le plus bas)"),
        ("1d(66)", "1 die with 66 sides", "1 dé à 66 faces"),
        ("other(size = 2)", "a new roll of Other (with its size set to 2)", "jet d’Other (en prenant 2 pour size)"),
    ],
)
def test_a_value_in_words(expression, english, french):
    assert english in said(f"let x = {expression}", "en")
    assert french in said(f"let x = {expression}", "fr")


@pytest.mark.parametrize(
    ("condition", "english", "french"),
    [
        ("helped", "if helped", "si helped"),
        ("not helped", "if helped does not apply", "si helped ne s’applique pas"),
        ("not (helped or very_tired)", "if neither helped nor very tired applies", "si ni helped ni very tired"),
        ("not (skill > 1 and allies = 0)", "if skill is at most 1 or allies does not equal 0", "pas 1 ou si allies"),
        ("helped and (skill = 1 or skill = 3)", "and (skill equals 1 or skill equals 3)", "et si (skill vaut 1 ou"),
        ("mood >= Good", "if mood is Good or better", "si mood est Good ou mieux"),
        ("not mood >= Good", "if mood is worse than Good", "si mood est pire que Good"),
        ("count(pile = 6) > 1", "if at least 2 dice in pile show 6", "si au moins 2 dés de pile affichent 6"),
        ("count(pile = 6) < 1", "if no die in pile shows 6", "si aucun dé de pile n’affiche 6"),
        ("not count(pile < 3) = 0", "if at least one die in pile shows less than 3", "affiche moins de 3"),
        ("count(signs = hit) >= 2", "hit symbols on the dice in signs is at least 2", "de signs vaut au moins 2"),
        ("pile not in 3..5", "if the total of pile is not from 3 to 5", "sort de l’intervalle de 3 à 5"),
        ("helped != very_tired", "if just one of helped and very tired applies", "mais pas les deux"),
    ],
)
def test_a_condition_in_words(condition, english, french):
    assert english in said(f"let x = 0\n  line: +1 if {condition}", "en")
    assert french in said(f"let x = 0\n  line: +1 if {condition}", "fr")


def test_lines_before_the_roll_come_first_wherever_they_stand():
    found = said("pool x = 2d6\n  best: keep highest 2\n  more: +1d6 per allies\n  less: -1d6 per skill", "en")
    assert found.split("\n")[:7] == [
        "5. X: take 2D6, adjust as follows, then roll:",
        "Dice | When",
        "+1D6 | once for each of the allies",
        "−1D6 | per point of skill",
        "After the roll:",
        "Dice | When",
        "Keep the 2 highest dice | always",
    ]


def test_table_cells():
    found = said("table x on skill - 2\n| <-1 | 1 |\n| -1..1 | 2 |\n| 2-3, 9+ | 3 |\n| otherwise | 4 |", "fr")
    assert found.split("\n")[2:6] == ["−2 ou moins | 1", "−1 à 1 | 2", "2 ou 3, 9 ou plus | 3", "tout autre cas | 4"]


def test_a_value_and_an_option_that_differ_only_by_case():
    found = said("let x = 1\n  let good = true\n  let y = Bad\n  a: become Good if good", "en")
    assert "Becomes Good | if good" in found


def test_every_sentence_of_the_book_has_its_french():
    book_only = [each for each in extracted() if each.file.startswith("book/")]
    phrases = [each for each in extracted() if each.file.startswith("language/") and "{0}" in each.template]
    worded = {each.template for each in book_only + phrases if re.search("[a-z]{2}", each.template)}
    assert len(worded) > 200
    assert worded - translations("fr")._catalog.keys() == set()


@pytest.mark.parametrize(
    ("dice", "test", "english", "french"),
    [
        ("1d6", "= 1", "1 until it shows something else", "obtenir autre chose"),
        ("1d6", "!= 6", "anything but 6 until it shows 6", "qu’il affiche 6"),
        ("1d6", "<= 2", "2 or less until it shows more than 2", "qu’il affiche plus de 2"),
        ("1d6", "not in 2..5", "until it shows a number from 2 to 5", "qu’il affiche un nombre de 2 à 5"),
        ("1d(boost)", "!= hit", "anything but hit until it shows hit", "qu’il affiche hit"),
    ],
)
def test_an_endless_reroll_says_what_stops_it(dice, test, english, french):
    statement = f"pool x = {dice}\n    again: reroll {test} forever"
    assert english in "\n".join(lines(book(f"{RULE}  {statement}\n", "en", steps=0)))
    assert french in re.sub("[\u00a0\u202f]", " ", "\n".join(lines(book(f"{RULE}  {statement}\n", "fr", steps=0))))
