"""What is said of a French file quotes French rule text, whatever the language that is spoken."""

import re
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.language.french import ENGLISH_WORDS, FRENCH, RESERVED_KEYS, SPELLINGS
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import EXAMPLE_CALLS, KEYWORDS
from rulesdsl.language.moves import MOVES
from rulesdsl.language.statements import BY_WORD, STATEMENTS, model_line
from rulesdsl.linter.lint import LESSONS
from rulesdsl.messages import BuiltinWord, Message, code, speaking
from rulesdsl.syntax.parser import parse
from rulesdsl.words import fold
from tests.cli.calling import run, write

ONLY_ENGLISH = {word for word in ENGLISH_WORDS if FRENCH.word(word) != word} - {"scene", "more", "less"}
RULE = "règle r\n  entrée x : 0..3 = 1\n  entrée b : oui/non\n  réserve p = 3d6\n"


def errors(text):
    with pytest.raises(rulesdsl.RulesError) as raised:
        rulesdsl.loads(text)
    return raised.value.diagnostics


def mended(text, error):
    lines, (_, line, column, _, end) = text.split("\n"), error.span
    lines[line - 1] = lines[line - 1][: column - 1] + error.replacement + lines[line - 1][end - 1 :]
    return "\n".join(lines)


def test_every_declared_word_has_its_french():
    declared = {*BY_WORD, *KEYWORDS, *FUNCTIONS, *EXAMPLE_CALLS, *MOVES} - {"at"}
    same = {word for word in declared if set(FRENCH.word(word).split()) & set(word.split())}
    assert same == {"table", "note", "min", "max", "abs", "chance"}


def test_only_our_own_rule_text_is_rewritten():
    message = Message("Write `let {name} = {text}` or `{word}`, then `rulesdsl roll` or `--of rounds`.")
    message = message.given(name="or", text=code("if {x} then 1 else 0", x="not"), word=BuiltinWord("unless"))
    assert str(message.quoting(FRENCH)) == (
        "Write `soit or = si not alors 1 sinon 0` or `sauf si`, then `rulesdsl roll` or `--of rounds`."
    )


@pytest.mark.parametrize("keyword", BY_WORD)
def test_a_model_line_reads_in_french(keyword):
    kind = STATEMENTS[keyword]
    for line in model_line(keyword).quoting(FRENCH), FRENCH.rewritten(kind.example):
        errors = parse(f"jeu j\n{line}", "a.rules").errors
        assert not [each for each in errors if each.span.column > 1]


@pytest.mark.parametrize(
    ("line", "english", "french"),
    [
        ("let y = 1", "let", "soit"),
        ("result 1", "result", "résultat"),
        ("entrée y : flag", "flag", "oui/non"),
        ("soit y = highest(p)", "highest", "meilleur"),
        ("soit y = count(p = 6)", "count", "compte"),
        ("soit y = true", "true", "vrai"),
        ("soit y = if b alors 1 sinon 0", "if", "si"),
        ("soit y = si b then 1 sinon 0", "then", "alors"),
        ("soit y = b or b", "or", "ou"),
        ("soit y = not b", "not", "pas"),
        ("soit y = x is not 2", "is not", "n'est pas"),
        ("  l : +1d6 unless b", "unless", "sauf si"),
        ("  l : keep highest 2", "keep highest 2", "garde les 2 meilleurs"),
        ("soit y = not (b)", "not", "pas"),
        ("table t sur x as text\n| tout | 1 |", "as text", "en texte"),
        ("table t by weight\n| 1 | 1 |", "by weight", "selon poids"),
        ("  l : at most 2", "at most", "au plus"),
        ("  l : explose up to 2 fois", "up to", "jusqu'à"),
        ("table t on x\n| tout | 1 |", "on", "sur"),
        ("table t sur x\n| otherwise | 1 |", "otherwise", "sinon"),
        ("table t sur x\n| 0 or more | 1 |", "or more", "ou plus"),
    ],
)
def test_a_keyword_of_the_other_language_is_given_in_the_right_one(line, english, french):
    text = f"{RULE}  {line}\n" + "  résultat 1\n" * (english != "result")
    [error] = errors(text)
    assert f"in French: `{english}` is `{french}`" in error.message
    good = mended(text, error)
    rulesdsl.loads(good)
    write("a.rules", good)
    run("fmt a.rules --lang en")
    before, _, after = Path("a.rules").read_text(encoding="utf-8").rpartition(english)
    if english not in ("or more", "result"):  # An English cell may say `ou plus`.
        [error] = errors(before + french + after)
        assert f"in English: `{french}` is `{english}`" in error.message


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("entrée y 0..3", "`entrée y : 0..4 = 1`"),
        ("entré y : 0..3", "`entrée`"),
        ("y = 3", "`soit y = 2d6 + 1`"),
        ("  l : garde 2", "`garde les 2 meilleurs` or `garde les 2 pires`"),
        ("  l : garder les 2 meilleurs", "`garde`"),
        ("  l : explos", "`explose`"),
        ("entrée y : oui/non = oui", "`vrai`"),
        ("soit y = meileur(p)", "`meilleur`"),
        ("soit y = meilleur(x)", "`meilleur` needs"),
        ("soit y = max(p)", "`meilleur(p)`"),
        ("soit y = si x alors 1 sinon 0", "`si` needs"),
        ("soit y = compte(6 < p)", "`compte(p > 6)`"),
        ("champ y : 0..3", "`entrée y : …`"),
        ("  l : au fond 2", "`moins` or `plus`"),
        ('note n : "{result}"', "`result` is `résultat`"),
        ("soit y = 4d6r1", "`4d6ro1`"),
        ("soit y = 5d10cs>=8", "`compte(5d10 >= 8)`"),
        ("remplace résultat.y : +1", "under `résultat` in the rule `r`"),
    ],
)
def test_a_fix_is_in_the_language_of_the_file(line, quoted):
    error = errors(f"{RULE}  {line}\n  résultat 1\n")[0]
    assert quoted in f"{error.message} {error.hint}"


@pytest.mark.parametrize(
    ("said", "usual"),
    [
        ("l : garde les 2 meilleurs dés", "l : garde les 2 meilleurs"),
        ("l : écarte 2 plus bas si b", "l : écarte les 2 pires si b"),
        ("soit dé = 1\nréserve q = 2d20\nl : garde le meilleur dé", "l : garde le meilleur"),
        ("l : enlève le pire", "l : écarte le pire"),
        ("l : relance les 1", "l : relance 1"),
        ("l : explose sur 6", "l : explose 6"),
        ("l : au maximum 3", "l : au plus 3"),
        ("l : +1d6 pour chaque x", "l : +1d6 par x"),
        ("l : +1d6 sauff si b", "l : +1d6 sauf si b"),
        ("l : +1d6 si x est entre 1 et 2", "l : +1d6 si x dans 1..2"),
        ("l : +1d6 si x est supérieur à 2", "l : +1d6 si x > 2"),
        ("l : +1d6 si non(b)", "l : +1d6 si pas(b)"),
        ("soit y = Bon\nl : monte d’un cran", "l : monte de 1"),
        ("soit y = Bon\nl : baisse de x crans", "l : descend de x"),
        ("soit y = Bon\nl : descends de 1", "l : descend de 1"),
        ("entrée y : vrai/faux", "entrée y : oui/non"),
        ("entrée y : de 0 à 3", "entrée y : 0..3"),
        ("soit y = le meilleur de p", "soit y = meilleur(p)"),
        ("soit y = nombre(p > 3)", "soit y = compte(p > 3)"),
        ("annonce x et b", "annonce x, b"),
        ("table t sur x\n| 0 et plus | 1 |", "| 0 ou plus | 1 |"),
        ("table t sur x\n| 0 | 1 |\n| autre | 2 |", "| sinon | 2 |"),
    ],
)
def test_what_a_rulebook_would_say_gets_a_fix_that_works(said, usual):
    text = f"échelle e : Bon, Mauvais\n{RULE}{said}\nrésultat 1"
    [error] = errors(text)
    assert mended(text, error).split("\n")[-2] == usual
    rulesdsl.loads(mended(text, error))


def test_no_slip_in_a_french_file_is_answered_with_an_english_keyword():
    """Each word of the file is left out in turn."""
    text = Path("every_word_fr.rules").read_text(encoding="utf-8").partition("exemple")[0]
    own, found = set(re.findall(r"\w+", text)), {}
    blocks = text.split("\n\n")
    for at, block in enumerate(blocks[3:], 3):
        for word in re.finditer(r"[\w']+|[:=(]", block):
            broken = [*blocks[1:3], *blocks[3:5] * (at == 4), block[: word.start()] + block[word.end() :]]
            try:
                rulesdsl.loads("\n".join(["jeu j", *dict.fromkeys(broken)]))
            except rulesdsl.RulesError as error:
                for each in error.diagnostics:
                    quoted = " ".join(f"{each.message} {each.hint}".split("`")[1::2]) + f" {each.replacement or ''}"
                    if english := set(re.findall(r"\w+", quoted)) & ONLY_ENGLISH - own:
                        found[f"{each.message} {each.hint}"] = english
    assert not found


@pytest.mark.parametrize("key", sorted(set(LESSONS) - {"undecided"}))
def test_a_lesson_holds_in_french(key):
    lesson = LESSONS[key].written_in(FRENCH)
    for name, text in lesson.parents:
        write(name, text)
    path = "lesson.md" if "```" in lesson.bad else "lesson.rules"
    with speaking("fr"):
        assert [each.code for each in rulesdsl.lint(write(path, lesson.bad))] == [key]
        assert not rulesdsl.lint(write(path, lesson.good))
    assert lesson.good.strip().split("\n")[0] in run(f"explain {key} --lang fr").stdout


@pytest.mark.parametrize(
    ("body", "command", "quoted"),
    [
        ("résultat 3d2!", "odds", "`jusqu'à "),
        ("résultat 1", "test", '`exemple "son titre"`'),
        ("résultat 1\nl : +1 si faux", "lint", "never changes `résultat`"),
        ("table t sur d4\n| 1 | 1 |\nrésultat t", "lint", "`| sinon | … |`"),
    ],
)
def test_so_is_the_advice_of_a_command(body, command, quoted):
    write("a.rules", f"règle r\n{body}")
    assert quoted in run(f"{command} a.rules", code=None).output


def test_a_french_player_reads_no_english_keyword_in_an_english_game():
    write(
        "a.rules",
        "die x: blank\nrule r\npool p = d(x)\ntable t on highest(2d1)\n| 1 or more | 1 |\nresult t\nl: +1 if true",
    )
    told = run("roll a.rules --lang fr --dice p=vierge").stdout
    assert [
        each for each in ("vierge", "1 ou plus", "meilleur(2d1)", "+1 si vrai", "résultat") if each not in told
    ] == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_twins_have_one_book(language):
    english, french = (run(f"book every_word{end}.rules --lang {language}").stdout for end in ("", "_fr"))
    assert french == english


def test_the_manual_has_every_word():
    page = (Path(__file__).parent.parent.parent / "docs" / "keywords.md").read_text(encoding="utf-8")
    cells = [cell.strip() for row in re.findall(r"(?m)^\|( `.*)\|$", page) for cell in row.split("|")]
    listed = {english.strip("`"): french for english, french in zip(cells[::2], cells[1::2], strict=True) if english}
    for english, french in listed.items():
        assert french == ", ".join(f"`{each}`" for each in SPELLINGS.get(english) or [FRENCH.rewritten(english)])
    assert set(" ".join(listed).split()) >= set(" ".join(SPELLINGS).split())
    assert set(map(fold, re.search("reserves `(.*?)`", page)[1].split())) == set(RESERVED_KEYS)


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("a : -1 dé si b", "as in `descend de 1`, or write dice, as in `1d6`"),
        ("a : au moins 2 dés", "Write `au moins 2`"),
        ("résultat 1\n    a : descend de 1 cran", "Write `descend de 1`"),
        ("entrée c : oui ou non", "oui/non`"),
        ("entrée c : oui, non, peut_être", "Declare `choix"),
    ],
)
def test_a_line_written_as_it_is_spoken_gets_its_fix(line, hint):
    assert hint in errors(f"{RULE}    {line}\n")[0].hint
