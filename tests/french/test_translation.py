"""`fmt --lang` and `show --lang` change the keywords and nothing else, and files of two languages extend each other."""

import re
import shutil
from functools import partial
from pathlib import Path
from random import Random

import pytest

import rulesdsl
from rulesdsl.diff.structure import HashConser
from rulesdsl.engine.resolver import Game
from rulesdsl.forks.flattening import show_text
from rulesdsl.forks.translation import translated
from rulesdsl.language.french import FRENCH
from rulesdsl.loader import bundled, compile_family, family_of_text, merge_as_checked, read_family
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.syntax.formatting.layout import format_file, format_text
from tests.cards import generated as cards
from tests.cli.calling import data, refusal, run, write
from tests.engine.generated import rule_text, sheet_text
from tests.french.asking import average, first, printed_mean
from tests.oracle.enumeration import every_input
from tests.oracle.scenes import GameWithScenes
from tests.scenes.generated import scene_text
from tests.tables import generated as tables

CELLS = {"à": " to", "ou plus": " or more", "ou moins": " or less"}


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def into(language, text, path="game.rules"):
    return format_file(*translated(family_of_text(text, path), text, language, merge_as_checked))


def answer(ask):
    try:
        return ask()
    except rulesdsl.RulesError as error:
        return error.code


def behaviour(ruleset):
    """A seeded roll of each rule, and its odds. Those of a scene take long, and are left to its steps."""
    rolls = {name: answer(partial(rule.roll, seed=1)) for name, rule in ruleset.items()}
    return [
        (name, roll)
        if isinstance(roll, str)
        else (name, roll.dice, roll.values, roll.effects, "rounds" in roll.values or answer(ruleset[name].odds))
        for name, roll in rolls.items()
    ]


def test_the_twins_become_each_other():
    english, french = text_of("every_word.rules"), text_of("every_word_fr.rules")
    run("fmt every_word.rules --lang fr")
    run("fmt every_word_fr.rules --lang en")
    assert (text_of("every_word.rules"), text_of("every_word_fr.rules")) == (french, english)
    run("fmt every_word.rules every_word_fr.rules --check", env={"RULESDSL_LANG": "fr"})
    run("fmt every_word.rules --check --lang en", code=1)


def test_show_translates_and_otherwise_keeps_the_language():
    english, french = run("show every_word.rules").stdout, run("show every_word_fr.rules").stdout
    assert french.startswith("jeu ") and "règle attack d'après action" in french
    assert run("show every_word.rules --lang fr").stdout == french
    assert run("show every_word_fr.rules --lang en").stdout == english
    assert run("show every_word.rules", env={"RULESDSL_LANG": "fr"}).stdout == english


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_ruleset_goes_to_french_and_back(name, folder):
    path, root = bundled()[name], bundled()["impact"].parent
    copy = str(shutil.copytree(root, folder / "shelf") / path.relative_to(root))
    french = into(FRENCH, text_of(path), copy)
    # An English file's cells may be in French, and come back in English.
    english = re.sub(r"(?<=[0-9]) (à|ou plus|ou moins)\b(?=.*\|$)", lambda it: CELLS[it[1]], text_of(path), flags=re.M)
    assert into(ENGLISH, french, copy) == format_text(english, copy)
    shown = write("shown.rules", show_text(read_family(name), None, merge_as_checked, FRENCH))
    original, *others = map(rulesdsl.load, (name, write(copy, french), shown))
    assert [behaviour(each) for each in others] == [behaviour(original)] * 2
    # That is at the defaults. Rules with one structure have the same odds at any inputs.
    games, conser = [Game(compile_family(read_family(each))) for each in (name, copy)], HashConser()
    one, other = ([conser.of(game, rule) for rule in game.ruleset.rules.values()] for game in games)
    assert one == other


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("generate", [rule_text, sheet_text, scene_text, cards.rule_file, tables.rule_file])
def test_a_generated_one_does_too(generate, seed):
    text = generate(Random(seed))
    french = into(FRENCH, text)
    assert family_of_text(french).source.language is FRENCH
    back = into(ENGLISH, french)
    assert family_of_text(back).file.statements == family_of_text(text).file.statements
    assert into(ENGLISH, into(FRENCH, back)) == back
    shown = show_text(family_of_text(text), None, merge_as_checked, FRENCH)
    rules = [first(rulesdsl.loads(each)) for each in (text, french, shown)]
    inputs = {} if generate is sheet_text else every_input(GameWithScenes(text), rules[0].name)[-1]
    one, *others = (answer(lambda: dict(rule.given(**inputs).odds())) for rule in rules)  # noqa: B023
    assert others == [one, one]


@pytest.mark.parametrize(
    ("text", "language", "name"),
    [
        ("règle r\nentrée or : 0..9 = 1\nrésultat or\n", "en", "or"),
        ("règle r\nrésultat sum()\nrègle sum\nrésultat 1\n", "en", "sum"),
        ("choice vent: Nord, Est\nrule r\nresult Est\n", "fr", "Est"),
        ("rule r\nresult 1\n  par: +1\n", "fr", "par"),
        ("rule r\nlet resultat = 1\nresult resultat\n", "fr", "resultat"),
        ("choice c: Tout, Un\nrule r\ninput x: c\ntable t on x\n| any | 1 |\nresult t\n", "fr", "Tout"),
        ('rule r\nresult "{vrai}"\n', "fr", "{{vrai}}"),
        ('règle r\nrésultat "{highest(2d6)}"\n', "en", "{{highest(2d6)}}"),
        ("choix flag : a, b\nrègle r\nentrée x : flag\nrésultat x\n", "en", "flag"),
        ("rule somme\nresult 1\n", "fr", "somme"),
        ("rule relance\ntable t on d2\n| 1 | again() |\n| 2 | 1 |\nresult t\n", "fr", "relance"),
    ],
)
def test_a_name_in_the_way_is_refused_by_name(text, language, name):
    write("a.rules", text)
    assert f"`{name}`" in run(f"fmt a.rules --lang {language}", code=2).stderr
    assert text_of("a.rules") == text
    assert f"`{name}`" in refusal(f"show a.rules --lang {language}")


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("let face = 1\nresult sum(each(2d6, it + face))", "somme(chaque(2d6, it + face))"),
        ("let it = 1\nresult sum(each(2d6, it)) + it", "somme(chaque(2d6, face)) + it"),
        ("let tours = rounds\nresult tours", "soit tours = rounds"),
        ('result "{this or that} {d2 > 1 or false}"', '"{this or that} {d2 > 1 ou faux}"'),
        ("result draw()\nrule draw\nresult 1", "résultat draw()"),
    ],
)
def test_what_only_looks_like_a_keyword_stays(english, french):
    text = ("scene s\nat most 1 round\n" if "rounds" in english else "rule r\n") + english
    assert french in into(FRENCH, text)
    assert first(rulesdsl.loads(into(FRENCH, text))).odds() == first(rulesdsl.loads(text)).odds()


@pytest.mark.parametrize("prose", ["this or that", "Nord ou Sud", "x or x", "not x", "highest(x)", "1 or 2", "rounds"])
def test_braces_that_stay_as_typed_are_not_translated(prose):
    text = f'rule r\n  input x: 0..3 = 1\n  result "{{{prose}}} {{x > 0 or false}}"\n'
    write("a.rules", text)
    run("fmt --lang fr", write("b.rules", text))
    for french in text_of("b.rules"), run("show a.rules --lang fr").stdout:
        assert f'"{{{prose}}} {{x > 0 ou faux}}"' in french
    run("fork a.rules c.rules --lang fr")
    assert f'"{{{prose}}} {{x > 0 ou faux}}"' in text_of("c.rules")
    assert not data("diff a.rules b.rules")["changes"]
    run("fmt b.rules --lang en")
    assert text_of("b.rules") == text


def test_an_undeclared_name_in_the_way_is_named_too():
    assert "`false`" in run("fmt --lang en", write("a.rules", "règle r\nrésultat false"), code=2).stderr


def test_braces_are_not_translated_without_the_parent_that_says_what_they_are():
    write("a.rules", 'extends "gone.rules"\namend r\n  replace result "{this or that}"\n')
    assert "gone.rules" in run("fmt a.rules --lang fr", code=2).stderr


@pytest.mark.parametrize("name", ["Tous", "Tout", "tours", "vierge", "après"])
def test_a_french_word_stays_the_name_of_a_type_and_of_its_option(name):
    text = (
        f"choice {name}: Un, {name}\ndeck k: 2 of {name}\ndeck n: 1 per {name}\nsheet h\nfield f per {name}: 0..1 = 0\n"
        f"rule r\ninput x: {name} = Un\ntable t on x\n| {name} | 2 |\n| otherwise | 1 |\nresult t\n"
    )
    write("a.rules", into(FRENCH, text))
    write("b.rules", f'étend "a.rules"\nmodifie r\nmodifie table t\n| {name} | 3 |')
    means = [printed_mean(f"odds {file}.rules x={x}") for file in "ab" for x in ("Un", name)]
    assert means == ["1", "2", "1", "3"]


GOLD = """\
choix métal : not, True
règle achat
  entrée or : 0..9 = 3
  entrée if : métal = not
  résultat or + count(or = 2)
règle count
  entrée or : 0..9
  résultat or
"""
WINDS = """\
choice vent: Est, Faux, Sauf
rule somme
  input si: 0..9 = 2
  input pas: vent = Est
  let resultat = si * 2
  table t on pas
    | Est | 1 |
    | otherwise | 0 |
  result resultat + t
"""


@pytest.mark.parametrize(
    ("parent", "fork", "mean"),
    [
        (GOLD, "amend achat\n replace input or = 4\n add result.or: +or per or if or > 9 or or < 5", 22),
        (GOLD, "amend achat\n add result.x: +max(or, or) if if is not True and not (if is not not) and true", 8),
        (GOLD, "amend achat\n add result.x: +count(or = 1) + count(2d1 = 1)", 8),
        (WINDS, "modifie somme\n ajoute résultat.x : +si si si > 1 et pas est Est sauf si faux", 7),
        (WINDS, "modifie somme\n ajoute résultat.x : +resultat + résultat si pas n'est pas Faux", 14),
        (WINDS, "modifie somme\n remplace entrée pas = Sauf\n modifie table t\n | Sauf | si + 1 |", 7),
        (WINDS, "remplace règle somme\n entrée si : 0..9 = 1\n résultat si + somme(2d1)", 3),
    ],
)
def test_an_inherited_name_stays_usable(parent, fork, mean):
    write("parent.rules", parent)
    write("fork.rules", f'{"étend" if parent is WINDS else "extends"} "parent.rules"\n{fork}\n')
    assert average(first(rulesdsl.load("fork.rules")).odds()) == mean
    run("fmt fork.rules")
    assert average(first(rulesdsl.load("fork.rules")).odds()) == mean
    assert average(first(rulesdsl.loads(run("show fork.rules").stdout)).odds()) == mean


def test_show_says_when_no_language_can_hold_every_name():
    write("parent.rules", "rule r\ninput si: flag\nresult si")
    write("fork.rules", 'étend "parent.rules"\nmodifie r\nentrée or : oui/non')
    assert "Rename either `si`, or else `or`." in refusal("show fork.rules")


def test_a_fork_with_an_inherited_name_is_translated():
    write("parent.rules", WINDS)
    write("fork.rules", 'extends "parent.rules"\n\namend somme\n  add result.x: +si if pas is Est\n')
    run("fmt fork.rules --lang fr")
    assert "ajoute résultat.x : +si si pas est Est" in text_of("fork.rules")
    assert printed_mean("odds fork.rules") == "7"


FORK = """\
extends "every_word.rules"

amend loot
  amend table find
    | 4 | true | if true, {lowest(2d4)} or more | if edged then 1 else 2 |
  replace table place by weight as text
    | 1 | any or all |

amend duel
  add let late after until = rounds + 1
  remove until
  replace at most 2 rounds

amend action
  replace result.luck: up 1
  replace note said: "{result}"
  remove dice.best

amend hands
  replace let shapes = 1
"""


def test_pins_and_diff_see_no_change_in_a_translation():
    write("fork.rules", FORK.replace("  remove until\n", "").replace("true | if", "any | if"))
    shutil.copy("every_word.rules", "before.rules")
    run("pin fork.rules")
    pinned = text_of("fork.rules")
    run("fmt every_word.rules fork.rules --lang fr")
    assert "| if true, {pire(2d4)} or more | si edged alors 1 sinon 2 |" in text_of("fork.rules")
    assert "ajoute soit late après jusqu'à = tours + 1" in text_of("fork.rules")
    assert "parent-changed" not in run("lint fork.rules", code=None).output
    assert not data("diff before.rules every_word.rules")["changes"]
    run("pin fork.rules")
    run("fmt fork.rules --lang en")
    assert text_of("fork.rules").split() == pinned.split()


def test_the_ending_of_a_scene_is_reached_in_french():
    text = 'extends "every_word.rules"\n\namend duel\n  remove until\n'
    write("fork.rules", into(FRENCH, text))
    assert "retire jusqu'à" in text_of("fork.rules")
    assert printed_mean("odds fork.rules duel") == "3"
    assert "fork.rules: duel.jusqu'à\n" in run("show fork.rules").stdout
    assert "duel.jusqu'à: removed" in run("diff every_word_fr.rules fork.rules duel").stdout


@pytest.mark.parametrize("parent", ["impact", "destin", "every_word.rules", "every_word_fr.rules"])
@pytest.mark.parametrize(("language", "opening"), [("fr", "jeu"), ("en", "ruleset")])
def test_a_new_fork_follows_the_language_and_its_comments_can_be_taken_off(parent, language, opening):
    run(f"fork {parent} maison.rules --lang {language}")
    heading, _, listed = text_of("maison.rules").split("\n\n", 2)
    assert heading.startswith(f"{opening} maison")
    write("maison.rules", heading + "\n" + "\n".join(line.removeprefix("# ") for line in listed.split("\n")))
    assert answer(lambda: dict(first(rulesdsl.load("maison.rules")).odds())) == answer(
        lambda: dict(first(rulesdsl.load(parent)).odds())
    )


def test_a_new_game_follows_the_language():
    run("new est.rules", env={"RULESDSL_LANG": "fr"})
    assert text_of("est.rules").startswith("jeu ")
    for command in ("lint --strict", "test", "fmt --check"):
        run(f"{command} est.rules")


def test_an_import_is_french_only_on_request():
    write("t.md", "# Suite\n\n| d6 | Est | Or |\n|---|---|---|\n| 1-3 | a | 1 |\n| 4+ | b `dice: 1d4` | 2 |\n")
    assert "rule suite" in run("import t.md", env={"RULESDSL_LANG": "fr"}).stdout
    run("import t.md --lang fr -o t.rules")
    assert "sur d6 donne est_réponse en texte, or\n" in text_of("t.rules") and "4 ou plus" in text_of("t.rules")
    run("lint t.rules")
    run("fmt t.rules --check")
    write("l.md", "| d4 | Vent |\n|---|---|\n| 1-2 | **Est** : a |\n| 3 | **Tous** : b |\n| 4 | **Or** : c |\n")
    odds = first(rulesdsl.loads(run("import l.md --ladder --lang fr").stdout)).odds()
    assert {name: chance * 4 for name, chance in odds.items()} == {"Or": 1, "Tous": 1, "Est_issue": 2}
