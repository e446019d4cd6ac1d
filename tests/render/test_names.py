"""A description that opens in bold gives the name that people read. Data and commands keep the declared one."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.cli.group import main
from rulesdsl.loader import compile_family, family_of_text
from rulesdsl.model.naming import Names, caption, shown_name
from rulesdsl.service.controls import control

GAME = """
ruleset jeu "**L'Œil-de-Lynx** Un petit jeu."
ladder issue
  Critique: "**Critique !** La réussite dépasse l'attente."
  Demi:     "**Demi-succès** : il y a un prix."
  Raté:     "**C'est raté**"
choice signe
  coeur: "**As-de-cœur**"
die carte: coeur, coeur
sheet héros
  field pièces_argent: 0..9 = 1 "**Pièces d'argent**"
  field humeur: issue = Raté
  let à_sec = pièces_argent = 0 "**Sans-le-sou**"
rule coup_oeil "**Coup d'œil** On regarde."
  input qui: héros
  input savoir_faire: 0..2 = 0 "**Savoir-faire** Ce qu'on sait."
  input hier: issue = Demi "**L'avant-veille**"
  pool main = 1d6 "**Main-forte**"
    sf: +1d6 per savoir_faire "**Tour-de-main** Un dé par point."
  pool tirage = 1d(carte)
  let plus_haut = highest(main) "**Très-haut**"
  table lecture on plus_haut
    | 6   | Critique |
    | 4-5 | Demi     |
    | 1-3 | Raté     |
  result lecture
    veille: at least hier
  report plus_haut
  effect paie: qui.pièces_argent -= 1 "**Pot-de-vin**"
  effect moral: qui.humeur = result
rule second from coup_oeil
rule choisir
  ask sortie: issue "**Porte-de-sortie** Laquelle ?"
  note dit: "{sortie}"
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("jeu.rules").write_text(GAME, encoding="utf-8")


def run(call):
    return CliRunner().invoke(main, shlex.split(call)).output


@pytest.mark.parametrize(
    ("description", "name", "rest"),
    [
        ("**Pièces d'argent**", "Pièces d'argent", ""),
        ("**Critique !** La suite.", "Critique !", "La suite."),
        ("**Hit:** it lands", "Hit", "it lands"),
        ("**Hit.** It lands.", "Hit", "It lands."),
        ("**Wait...** for it", "Wait...", "for it"),
        ("**P.V.** Points de vie", "P.V.", "Points de vie"),
        ("🔥 **Critique** : succès", "Critique", "🔥 succès"),
        ("Not **first**", "", "Not **first**"),
        ("**open", "", "**open"),
        ("** ** blank", "", "** ** blank"),
    ],
)
def test_where_the_name_ends(description, name, rest):
    assert caption(description) == (name, rest)


def test_a_roll():
    text = run("roll jeu.rules savoir_faire=1 --dice main=6,2")
    assert text.startswith("L'Œil-de-Lynx: Coup d'œil with savoir_faire=1\n")
    for words in ("Main-forte", "Tour-de-main", "“Un dé par point.”", "as Très-haut is 6", "[As-de-cœur]"):
        assert words in text
    assert "\nCritique ! La réussite dépasse l'attente.\nTrès-haut: 6\n" in text
    assert "qui.Pièces d'argent 1 → 0 Pot-de-vin" in " ".join(text.split())
    assert "C'est raté → Critique !" in text
    assert "**" not in text


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ("odds jeu.rules savoir_faire=0..1 hier=any", ["Coup d'œil", "Savoir-faire", "L'avant-veille", "C'est raté"]),
        ("odds jeu.rules --of 'plus_haut, result'", ["Très-haut", "Demi-succès"]),
        ("balance jeu.rules --of 'result >= Critique'", ["Savoir-faire", "Demi-succès → Critique !"]),
        ("list jeu.rules", ["coup_oeil", "savoir_faire", "Savoir-faire: Ce qu'on sait."]),
    ],
)
def test_odds_and_lists(call, shown):
    text = run(call)
    assert [each for each in shown if each not in text] == []
    assert "**" not in text


def test_a_chart():
    run("odds jeu.rules hier=any --plot a.svg")
    text = Path("a.svg").read_text(encoding="utf-8")
    assert all(each in text for each in ("de-Lynx", "avant-veille", "Demi-succès"))
    assert "hier" not in text


def test_data_keeps_the_declared_names():
    rolled = json.loads(run("roll jeu.rules --dice main=4 --format json"))
    assert (rolled["rule"], rolled["result"], rolled["reports"]) == ("coup_oeil", "Demi", {"plus_haut": 4})
    for format_ in ("json", "csv"):
        text = run(f"odds jeu.rules hier=any --format {format_}")
        assert "Demi" in text and "succès" not in text and "veille" not in text


def test_a_question_offers_commands_that_can_be_pasted():
    text = run("roll jeu.rules choisir")
    assert "Laquelle ?" in text and "sortie=Demi " in text and "**" not in text


def test_the_name_that_is_shown_can_be_typed():
    rolled = json.loads(run("""roll jeu.rules "l’avant-veille=critique" savoir-faire=1 --format json"""))
    assert (rolled["inputs"]["hier"], rolled["inputs"]["savoir_faire"]) == ("Critique", 1)


def test_a_party():
    run("party table.toml add Ana --rules jeu.rules")
    changed = run("""party table.toml set Ana "Pièces d'argent=0" """)
    assert "Pièces d'argent  1 → 0" in changed and "now Sans-le-sou\n" in changed
    shown = run("party table.toml show")
    assert all(each in shown for each in ("L'Œil-de-Lynx", "Pièces d'argent", "C'est raté", "Sans-le-sou"))
    assert '"pièces_argent": 0' in run("party table.toml show --format json")


def test_the_studios_controls():
    ruleset = compile_family(family_of_text(GAME, "jeu.rules"))
    rule = ruleset.rules["coup_oeil"]
    found = {it.name: control(it, None, Names(ruleset, rule)) for it in rule.inputs if it.name != "qui"}
    assert (found["savoir_faire"]["label"], found["savoir_faire"]["description"]) == ("Savoir-faire", "Ce qu'on sait.")
    assert found["qui.pièces_argent"]["label"] == "Pièces d'argent"
    assert (found["hier"]["options"][1], found["hier"]["labels"][1]) == ("Demi", "Demi-succès")


def test_a_rule_does_not_take_the_name_of_its_origin():
    second = compile_family(family_of_text(GAME, "jeu.rules")).rules["second"]
    assert (shown_name(second), second.description) == ("second", "On regarde.")


def test_a_name_stays_text():
    Path("jeu.rules").write_text(GAME.replace("Demi-succès", "<b>[a](b)|\u202e"), encoding="utf-8")
    assert "&lt;b&gt;\\[a\\](b)\\|\ufffd" in run("odds jeu.rules --format markdown")
    assert "\u202e" not in run("roll jeu.rules --dice main=4") + run("odds jeu.rules --plot a.svg")
    assert "<b>" not in Path("a.svg").read_text(encoding="utf-8")
