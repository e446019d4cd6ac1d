"""Completion, hover and both highlighters follow the language of the file."""

import json
import os
import re
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.completion.offers import headline
from rulesdsl.language.french import FRENCH, SPELLINGS, STATEMENT_WORDS
from rulesdsl.lsp.documents import OpenDocument, complete_in
from rulesdsl.lsp.features.definition import definition_at
from rulesdsl.lsp.features.edits import layout_edits
from rulesdsl.lsp.features.hover import hover_text
from rulesdsl.messages import speaking
from rulesdsl.syntax.grammar import grammar_path
from rulesdsl.words import fold

GAME = """\
échelle issue : Bon, Mauvais
fiche liste
  champ or : 0..9 = 0
règle garde
  entrée réserve : issue
  entrée champ : liste
  réserve dés = 3d6
    bonus : +1d6
  résultat meilleur(dés)
    veine : +1
"""


def at_cursor(text):
    before, _, after = text.partition("^")
    return OpenDocument("game.rules", before + after), before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1


def offered(text):
    return [each.name for each in complete_in(*at_cursor(text)).symbols]


@pytest.mark.parametrize(
    ("typed", "some"),
    [
        ("  ^", ["entrée", "réserve", "ordre selon", "règle"]),
        ("  entrée x : ^", ["oui/non", "issue", "liste de"]),
        ("  soit x = ^", ["dés", "résultat", "meilleur", "compte", "si", "vrai"]),
        ("  soit x = dés ^", ["et", "ou", "est", "dans"]),
        ("  soit x = réserve est ^", ["Bon", "Mauvais"]),
        ("  soit x = champ.^", ["or"]),
        ("  réserve x = 2d6\n  l : ^", ["garde les 2 meilleurs", "écarte les 2 pires", "relance", "au plus"]),
        ("  réserve x = 2d6\n  l : garde ^", ["les 2 meilleurs", "les 2 pires"]),
        ("  réserve x = 2d6\n  l : au ^", ["plus", "moins"]),
        ("  réserve x = 2d6\n  l : explose ^", ["dans", "jusqu'à", "si", "sauf si"]),
        ("  table t ^", ["sur", "selon poids"]),
        ("  table t sur réserve\n  | ^", ["Bon", "tout", "sinon"]),
        ("règle b d'après garde\n  retire ^", ["dés.bonus", "résultat.veine"]),
        ("règle b d'après garde\n  retire dés.^", ["bonus"]),
        ('exemple "e"\n  lance garde avec réserve = ^', ["Bon", "tout"]),
        ("scène s\n  ^", ["jauge", "jusqu'à", "au plus"]),
    ],
)
def test_completion(typed, some):
    found = offered(GAME + typed)
    assert [each for each in some if each not in found] == []
    assert not {"if", "rule", "highest", "result", "and", "flag", "keep highest", "any"} & set(found)


def test_an_empty_file_takes_the_language_that_is_spoken():
    with speaking("fr"):
        assert "règle" in offered("r^") and "rule" in offered("ruleset a\nr^")
    assert "rule" in offered("r^") and "règle" in offered("jeu a\nr^")


def test_what_stands_beside_a_word():
    symbols = {each.name: each for each in complete_in(*at_cursor(GAME + "  soit x = ^")).symbols}
    lines = [headline(symbols[name], FRENCH) for name in ("résultat", "compte", "Bon")]
    assert lines == ["résultat meilleur(dés)", "compte(dés >= 5)", "échelle issue"]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("  so^it x = 1", "soit score = 2d6 + talent"),
        ("  soit x = meil^leurs(dés, 2)", "`meilleur(dés, 2)`"),
        ("  soit x = d^es", "réserve dés = 3d6\n  bonus : +1d6"),
        ("  soit x = résul^tat", "résultat meilleur(dés)"),
        ("    l : +1 sa^uf si vrai", "sauf si résultat est Critique"),
        ("    l : a^u moins 1", "au moins 1"),
        ("  réserve x = 2d6\n    l : ga^rde le pire", "garde les 2"),
        ("règle b d'apr^ès garde", "d'après"),
        ("scène s\n  jusqu'^à vrai", "jusqu'à héros"),
    ],
)
def test_hover(line, shown):
    assert shown in hover_text(definition_at(*at_cursor(GAME + line)))


def test_a_die_is_not_taken_for_the_start_of_a_keyword():
    assert definition_at(*at_cursor(GAME + "  soit x = ^d(4)")) is None


def test_formatting_keeps_the_language():
    assert [each.text for each in layout_edits(OpenDocument("a.rules", "regle r\n  résultat 1\n"))] == ["règle r\n"]


def test_the_studio_has_the_declared_words():
    script = (Path(rulesdsl.__file__).parent / "studio" / "static" / "french.js").read_text(encoding="utf-8")
    listed = dict(re.findall(r"\b([a-z]+)=([a-z]+)\b", script))
    assert listed == {key: FRENCH.english(key) for key in listed}
    opening = {*listed, *re.findall(r'\["([a-z]+)", /', script)}
    for english in {*STATEMENT_WORDS, *re.findall(r"[a-z]+", " ".join(GROUPS))} & set(SPELLINGS) - {"chance", "of"}:
        assert {re.split(r"\W", fold(each))[0] for each in SPELLINGS[english]} <= opening


# The French half of the TextMate grammar is its English half with other words. UPDATE_SNAPSHOTS=1 writes it again.
TEXTMATE = grammar_path().with_name("rules.tmLanguage.json")
ENGLISH_HALF = {
    name: each
    for name, each in json.loads(TEXTMATE.read_text(encoding="utf-8"))["repository"].items()
    if not name.startswith(("french", "english"))
}
GROUPS = re.findall(r"\(([a-zà|]+)\)", json.dumps(ENGLISH_HALF, ensure_ascii=False))
WORD_END = r"(?![\p{L}\p{N}\p{M}_])"
IN_PHRASES = {
    "at": ["au plus", "au moins"], "most": [], "least": [], "up": ["jusqu'à", *SPELLINGS["up"]], "more": ["plus"],
    "less": ["moins"], "fewer": [], "lower": [], "higher": [], "keep": ["garde les", "garde le", "garde la", "garde"],
    "drop": ["écarte les", "écarte le", "écarte la", "écarte"], "is": ["n'est", "est"], "in": ["dans"], "time": [],
    "to": [], "of": [], "list": ["liste de", "liste"], "otherwise": ["sinon"],
}  # fmt: skip


def in_french(words):
    spellings = (each for word in words for each in IN_PHRASES.get(word, SPELLINGS.get(word, [word])))
    longest_first = sorted({each for each in spellings if each[-1] != "'"}, key=lambda each: (-len(each), each))
    pattern = "|".join(longest_first).replace(" ", r"\s+").replace("'", "['’]")
    return re.sub("[éèà]", lambda found: f"[{found[0]}{fold(found[0])}]", pattern)


def french_half(node):
    if isinstance(node, dict):
        return {
            key: each.replace("#", "#french-") if key == "include" else french_half(each) for key, each in node.items()
        }
    if isinstance(node, list):
        return list(map(french_half, node))
    pattern = re.sub(r"\(([a-zà|]+)\)", lambda found: f"({in_french(found[1].split('|'))})", node)
    return pattern.replace(r"\sas\s+text", r"\sen\s+texte")


def half(prefix, words):
    """From the first statement that tells to the end of the file."""
    parts = ["comment", "text-table", "row", "declaration", "statement", "edit", "label", "expression"]
    patterns = [{"include": f"#{prefix}{each}"} for each in parts]
    return {"begin": rf"(?i)^(?=\s*(?:{words}){WORD_END}(?!\s*:))", "end": "(?!)", "patterns": patterns}


def test_textmate_has_a_french_half():
    own = sorted(set(STATEMENT_WORDS) - {"scene", "table", "note"})
    grammar = json.loads(TEXTMATE.read_text(encoding="utf-8"))
    halves = {"english": half("", "|".join(own)), "french": half("french-", in_french(own) + "|scène")}
    repository = halves | ENGLISH_HALF | {f"french-{name}": french_half(each) for name, each in ENGLISH_HALF.items()}
    patterns = [{"include": "#french"}, {"include": "#english"}, *halves["english"]["patterns"]]
    expected = json.dumps(grammar | {"patterns": patterns, "repository": repository}, ensure_ascii=False, indent=2)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        TEXTMATE.write_text(expected + "\n", encoding="utf-8")
    assert TEXTMATE.read_text(encoding="utf-8") == expected + "\n"
