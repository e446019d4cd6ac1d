"""A French file means what its English twin does, however it is typed."""

import pickle
import unicodedata
from fractions import Fraction
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.forks import merge
from rulesdsl.language.french import FRENCH, SPELLINGS
from rulesdsl.language.keywords import RESERVED
from rulesdsl.loader import compile_family, family_of_text
from rulesdsl.syntax.formatting.layout import format_text
from rulesdsl.words import fold
from tests.cli.calling import data, run, write
from tests.french.asking import average, first, printed_mean

HERE = Path(__file__).parent
ENGLISH_TEXT, FRENCH_TEXT = ((HERE / f"every_word{end}.rules").read_text(encoding="utf-8") for end in ("", "_fr"))
FRENCH_RESERVED = ["si", "alors", "sinon", "sauf", "par", "et", "ou", "pas", "est", "dans", "vrai", "faux", "résultat"]


def said(text, path="game.rules"):
    merged = merge(family_of_text(text, path))
    assert not merged.errors
    return merged.statements


def mean(text, **inputs):
    return average(first(rulesdsl.loads(text)).given(**inputs).odds())


def test_the_twins_say_the_same_and_hold_every_word():
    assert said(FRENCH_TEXT) == said(ENGLISH_TEXT)
    missing = {english for english, spellings in SPELLINGS.items() if not any(it in FRENCH_TEXT for it in spellings)}
    assert missing == {"extends", "amend", "replace", "faces"}
    assert "2 examples passed" in run("test every_word_fr.rules").stdout


@pytest.mark.parametrize("name", ["impact_fr", "torche_fr"])
@pytest.mark.parametrize("command", ["roll", "odds", "lint --strict", "test", "fmt", "book", "show", "list"])
def test_the_two_games_run(name, command):
    run(f"{command} {name}.rules")


def test_their_odds():
    action = rulesdsl.load("impact_fr.rules")["action"]
    assert action.given(ardu=True).odds()["Désastre"] == Fraction(1, 2) * Fraction(1, 4)
    assert rulesdsl.load("torche_fr.rules")["veillée"].odds()[3] == Fraction(2, 8) * Fraction(2, 6) * Fraction(2, 4)


def without_accents(text):
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


@pytest.mark.parametrize(
    "retyped",
    [
        without_accents,
        str.upper,
        lambda text: text.replace("'", "’"),
        lambda text: text.replace(" :", "\u00a0:").replace("sauf si", "sauf\u202fsi"),
        lambda text: text.replace(" :", ":").replace("oui/non", "oui / non"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\ufeff# Un commentaire\n\n" + text.replace("\n", "\r\n"),
    ],
)
def test_as_people_type_it(retyped):
    code = "\n".join(line for line in FRENCH_TEXT.split("\n") if not {'"', "{"} & set(line) or "exemple" in line)
    code = "jeu j\n" + code.partition("exemple")[0].replace("the mine", "4").replace("push", "edge")
    code = (
        code.replace("  table find sur d4, edged donne thing en texte, worth\n", "")
        .replace("résultat find", "")
        .replace("retire note said", "")
    )
    assert said(retyped(code)) == said(code)
    assert fold(format_text(retyped(code), "game.rules")).split()[-30:] == fold(format_text(code, "a")).split()[-30:]


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("garde les 2 meilleures", "keep highest 2"),
        ("garde la meilleure si x > 0", "keep highest if x > 0"),
        ("garde meilleur 2", "keep highest 2"),
        ("écarte les x pires sauf x = 1", "drop lowest x unless x = 1"),
        ("garde les meilleur(autres) meilleurs", "keep highest highest(autres)"),
        ("relance 1 jusqu'à 1 dé", "reroll 1 up to 1 die"),
        ("explose si x est dans 1..2", "explode if x in 1..2"),
        ("explose si x n'est pas dans 1..2", "explode if x not in 1..2"),
        ("explose si x est pas 1", "explode if x is not 1"),
        ("monte dé + 1", "up dé + 1"),
        ("monte de dé", "up dé"),
        ("descend 1", "down 1"),
        ("au plus plus", "at most plus"),
        ("+1 par poids", "+1 per poids"),
        ("+1 si au > a et les = liste", "+1 if au > a and les = liste"),
    ],
)
def test_other_ways_to_say_it(french, english):
    assert said(f"règle r\nréserve p = 3d6\nl : {french}") == said(f"rule r\npool p = 3d6\nl: {english}")


def test_fmt_restores_accents_and_keeps_the_words():
    typed = (
        "SCENE s\nENTREE x:Oui / Non\nreserve p=2D6\nl:Garde La Meilleure SAUF  SI x\nJUSQU’A CE QUE x\nresultat 1\n"
    )
    assert format_text(typed, "a.rules") == (
        "scène s\n  entrée x : oui/non\n  réserve p = 2d6\n    l : garde la meilleure sauf si x\n"
        "  jusqu'à ce que x\n  résultat 1\n"
    )


@pytest.mark.parametrize("word", sorted(RESERVED - {"result"}))
def test_an_english_word_is_a_name_in_french(word):
    assert mean(f"règle r\nentrée {word} : 0..9 = 3\nrésultat {word} + 1 \nl : +{word} si {word} > 2") == 7


@pytest.mark.parametrize("word", [*FRENCH_RESERVED, "Non", "règle", "meilleur"])
def test_a_french_word_is_a_name_in_english(word):
    rule = rulesdsl.loads(f"rule r\ninput {word}: 0..9 = 3\nresult {word} + 1\nl: +{word} if {word} > 2")["r"]
    assert average(rule.odds()) == 7
    assert average(rule.odds(f"{word} + result")) == 10


@pytest.mark.parametrize("word", [*FRENCH_RESERVED, "result"])
def test_french_reserves_its_own(word):
    with pytest.raises(rulesdsl.RulesError, match=f"`{word}` is a reserved word"):
        rulesdsl.loads(f"règle r\nentrée {word} : 0..9 = 3\nrésultat 1")


def test_own_names_win_over_the_words_that_are_not_reserved():
    assert (
        mean("choix c : Oui, Non, Vierge\nrègle r\nentrée x : c = Vierge\nrésultat si x est Non alors 1 sinon 2") == 2
    )
    assert mean("scène s\nentrée tours : 0..9 = 7\nau plus 2 tours\nrésultat tours") == 7
    rules = "règle count\nentrée x : 0..2\nrésultat x\nrègle pioche\nrésultat 1"
    assert mean(f"règle r\nrésultat count(x = 2) + pioche()\n{rules}") == 3
    with pytest.raises(rulesdsl.RulesError, match="`compte` is a built-in function"):
        rulesdsl.loads("règle compte\nrésultat 1")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("scène s\nuntil true", "fr"),
        ("scene s\njauge x : oui/non", "fr"),
        ("scene s\ntrack x: flag", "en"),
        ("regel r\nrésultat 1", "fr"),
        ("# règle\nrule r", "en"),
        ("Dé x : 1, 2", "fr"),
        ("", "en"),
    ],
)
def test_the_first_keyword_that_tells_sets_the_language(text, code):
    assert family_of_text(text).source.language.code == code


def test_a_chance_takes_a_decimal_comma():
    text = 'règle r\n  résultat d8\n\nexemple "e"\n  lance r\n  attend chance(résultat >= max(1,4)) dans 62,5 %..63 %\n'
    run(f"test {write('a.rules', text)}")
    run("fmt a.rules --lang en")
    assert "max(1, 4)) in 62.5%..63%" in Path("a.rules").read_text(encoding="utf-8")


def test_a_note():
    note = (
        "---\nrule: 1\n---\nrule of thumb\n\n> ```rules\n> règle r\n> ```\n\n```rules\n  résultat meilleur(2d2)\n```\n"
    )
    assert printed_mean(f"odds {write('note.md', note)}") == printed_mean("odds 'highest(2d2)'")
    run("fmt note.md --lang en")
    expected = note.replace("règle", "rule").replace("résultat meilleur", "result highest")
    assert Path("note.md").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize("path", ["every_word.rules", "every_word_fr.rules"])
@pytest.mark.parametrize(
    ("rule", "french", "english"),
    [
        ("action", "résultat est Success et pas push", "result is Success and not push"),
        ("action", "result n'est pas Success or meilleur(dice) > 4", "result != Success ou highest(dice) > 4"),
        ("action", "après(who.stress)", "after(who.stress)"),
        ("duel", "tours", "rounds"),
        ("duel", "si tours > 1 alors vrai sinon faux", "rounds > 1"),
    ],
)
def test_a_question_takes_either_language(path, rule, french, english):
    asked = rulesdsl.load(path)[rule]
    assert dict(asked.odds(french)) == dict(asked.odds(english))


def test_so_do_dice():
    assert printed_mean("odds 'si compte(3d6 = 6) > 0 ou faux alors 1 sinon 0'") == "91/216"
    assert printed_mean("odds 'somme(chaque(2d2, face * 2))'") == "6"
    assert rulesdsl.loads("règle r\nsoit or = d2\nrésultat 1")["r"].odds("or > 1 or or > 5")[True] == Fraction(1, 2)


def test_json_keeps_its_english_names():
    write("a.rules", "règle r\nrésultat d6\n  défi : +d4")
    rolled = data("roll a.rules --dice résultat=2,3")
    assert rolled["result"] == 5
    assert rolled == data("roll a.rules --dice result=2,3 --lang fr") | {"seed": rolled["seed"]}
    assert list(rolled["dice"]) == ["result"]
    write("b.rules", 'étend "a.rules"\nmodifie r\nretire résultat.défi')
    assert [each["name"] for each in data("diff a.rules b.rules --lang fr")["changes"]] == ["r.result.défi"]
    assert "r.résultat.défi" in run("diff a.rules b.rules").stdout


def test_a_sweep_takes_tout():
    assert run("odds impact_fr.rules ardu=tout").stdout == run("odds impact_fr.rules ardu=any").stdout


def test_a_ruleset_keeps_its_language_through_a_pickle():
    ruleset = pickle.loads(pickle.dumps(compile_family(family_of_text(FRENCH_TEXT))))
    assert ruleset.rules["action"].span.source.language is FRENCH
