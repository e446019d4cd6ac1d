"""Which language a command speaks, and what never changes with it."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

import rulesdsl
from rulesdsl.cli.group import COMMANDS
from rulesdsl.cli.placeholders import PLACEHOLDERS
from rulesdsl.engine.tables import stretch_text, stretch_words
from tests.cli.calling import HEIST, Terminal, commands_in, environment, run, write

ENGLISH, FRENCH = "16.67%", "16,67\u00a0%"
UNSET = dict.fromkeys(("RULESDSL_LANG", "LC_ALL", "LANGUAGE", "LC_MESSAGES", "LANG"))
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs the variables and terminals of POSIX")


@pytest.mark.parametrize(
    "line", ["--lang fr odds d6", "odds --lang fr d6", "odds d6 --lang=FR", "odds d6 —lang fr", "odds -1+d6 --lang fr"]
)
def test_the_option_stands_anywhere(line):
    assert FRENCH in run(line).stdout


@posix
@pytest.mark.parametrize(
    ("option", "variables", "sixth"),
    [
        ("", {}, ENGLISH),
        ("", {"LANG": "fr_CA.UTF-8"}, FRENCH),
        ("", {"LANG": "de_DE.UTF-8"}, ENGLISH),
        ("", {"LANG": "fry_NL"}, ENGLISH),
        ("", {"LANG": "UTF-8"}, ENGLISH),
        ("", {"LANG": "nonsense"}, ENGLISH),
        ("", {"LANG": "fr_FR.UTF-8", "LC_ALL": "C"}, ENGLISH),
        ("", {"LANG": "en_GB.UTF-8", "LC_MESSAGES": "fr_BE@euro"}, FRENCH),
        ("", {"LANG": "en_GB.UTF-8", "LANGUAGE": "fr:en"}, FRENCH),
        ("", {"LANG": "fr_FR", "RULESDSL_LANG": ""}, FRENCH),
        ("", {"LANG": "fr_FR", "RULESDSL_LANG": "en"}, ENGLISH),
        ("", {"LANG": "en_US", "RULESDSL_LANG": "fr-FR "}, FRENCH),
        ("--lang en", {"LANG": "fr_FR", "RULESDSL_LANG": "fr"}, ENGLISH),
    ],
)
def test_the_option_comes_before_the_variable_and_that_before_the_system(option, variables, sixth):
    assert sixth in run(f"odds d6 {option}", env=UNSET | variables).stdout


def test_an_unknown_language_is_refused_with_the_known_ones():
    assert "`en` or `fr`" in run("odds d6 --lang de", code=2).stderr


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_usage_lines_and_options_have_french_placeholders(command):
    helps = (run(f"{command} --help --lang {code}").stdout for code in ("en", "fr"))
    english, french = (text.split("\n\n")[0] + "".join(re.findall(r"(?m)^  -.*?(?:  |$)", text)) for text in helps)
    assert set(re.findall(r"\b[A-Z]{2,}\b", english)) <= PLACEHOLDERS.keys()
    assert not re.search(r"\b(Usage|RULES?|FILE|NAME|PATH)\b", french)


@pytest.mark.parametrize(
    ("line", "english"),
    [
        ("show heist.rules action more", "`more` is one word too many."),
        ("roll d6 --full=3", "`--full` takes no value."),
        ("roll d6 --seed", "`--seed` needs a value after it."),
        ("roll", "needs RULES"),
        (f"new {'a' * 300}.rules", "file name too long"),
    ],
)
def test_the_refusals_of_click_and_of_the_system_are_translated(line, english):
    assert english in run(line, code=2).stderr
    assert not re.search(r"\b(too|takes|needs|RULES|value)\b", run(f"{line} --lang fr", code=2).stderr)


MESSAGES = {"message", "hint", "refused", "reason", "left_out", "text"}
PARTY = "--party table.toml"
FOR_PROGRAMS = [
    "roll heist.rules helped danger=1 --seed 3",
    "roll heist.rules danger=3",
    "roll 'd20 + 5 >= 15' --seed 1 --times 2",
    "roll impact archétype --seed 2",
    "roll destin_duel --seed 2",
    "roll random_tables --seed 2",
    "odds heist.rules danger=1..3 helped=any",
    "odds 'd6 > 2' --samples 100 --seed 1",
    "odds impact --of 'result, défi'",
    "odds 2d6 --vs d12",
    "odds usage_die --of rounds",
    "balance heist.rules --of 'result >= Partial'",
    "balance heist.rules skill=any --of 'result >= Partial' --target 62,5%",
    "diff impact impact_brutal action",
    "diff heist.rules gap.rules",
    "lint gap.rules",
    "test gap.rules",
    "list",
    "list destin",
    "party table.toml",
    f"roll impact encaisser qui=Ana grave {PARTY} --dry-run --seed 1",
]


def without_messages(data):
    if isinstance(data, dict):
        return {key: key in MESSAGES or without_messages(value) for key, value in data.items()}
    return list(map(without_messages, data)) if isinstance(data, list) else data


def documents(text):
    return [json.loads(text)] if "\n " in text else list(map(json.loads, text.splitlines()))


@pytest.fixture
def files():
    write("gap.rules", HEIST.replace("| 4-5 |", "| 5 |").replace("dice = 6, 3", "dice = 4, 3"))
    run("party table.toml add Ana --rules impact")


@pytest.mark.parametrize("line", FOR_PROGRAMS)
@pytest.mark.usefixtures("files")
def test_json_and_exit_codes_stay_as_they_are(line):
    english, french = (run(f"{line} --format json --lang {code}", code=None) for code in ("en", "fr"))
    assert english.exit_code == french.exit_code < 2
    assert without_messages(documents(french.stdout)) == without_messages(documents(english.stdout))


@pytest.mark.parametrize("line", [each for each in FOR_PROGRAMS if each.startswith("odds")])
def test_csv_stays_as_it_is(line):
    english, french = (
        without_messages(list(csv.DictReader(run(f"{line} --format csv --lang {code}").stdout.splitlines())))
        for code in ("en", "fr")
    )
    assert french == english != []


@pytest.mark.parametrize("line", [each for each in FOR_PROGRAMS if not each.startswith("list")])
@pytest.mark.usefixtures("files")
def test_people_read_french_figures_and_colons(line):
    text = re.sub(r"`.*?`|(?m:^ *(\d* │|[-+] |rulesdsl ).*)", "", run(f"{line} --lang fr", code=None).output)
    assert re.findall(r".*(?:\d\.\d|\d%|\S[:;](?: |$)|\b(?:true|false)\b).*", text, re.MULTILINE) == []


def test_columns_stay_in_line():
    rows = run("odds heist.rules helped=any --lang fr").stdout.split("\n\n")[1].split("\n")[1:]
    assert len(rows) == 3
    assert len(set(map(cell_len, rows))) == 1


def test_a_chart_has_french_figures():
    run("odds 3d6 --plot a.svg --lang fr")
    words = " ".join(re.findall(">([^<]+)<", Path("a.svg").read_text(encoding="utf-8")))
    assert "10,50" in words
    assert "pour le résultat" in words
    assert "75\u00a0%" in words
    assert not re.search(r"\d\.\d|\d%|\S: ", words)


@pytest.mark.usefixtures("files")
def test_a_printed_command_is_the_same_in_french():
    english, french = (commands_in(run(f"lint gap.rules --lang {code}", code=1).stdout) for code in ("en", "fr"))
    assert french == english != []


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("balance heist.rules", '`--of "résultat >= Clean_win"`'),
        ("roll heist.rules helped=2", "`oui` ou `non`"),
        ("roll empty.rules", "`règle test`"),
        ("book heist.rules -o heist.rules", "`livret.md`"),
        ("odds heist.rules --plot a.png", "`--plot chances.svg`"),
    ],
)
def test_advice_is_french_where_no_file_asks_for_english(line, advice):
    write("empty.rules", "\n")
    assert advice in run(f"{line} --lang fr", code=2).stderr


FLAGS = """\
sheet hero
  field f: flag
rule a
  input f: flag
  table t on f, d2 = 1
    | true | true | 1 |
    | false | any | 2 |
  result t
rule b
  input f: flag
  result f
example "e"
  roll b with f = any
  expect result = false
"""


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("lint a.rules", "(vrai, faux)"),
        ("odds a.rules f=any", "(vrai, faux). Cela se produit avec `f=vrai`"),
        ("test a.rules", "`f=vrai`, c'est faux\u00a0: `result` vaut vrai."),
        ("party a.toml add Ana --rules a.rules f+=1", "`faux`"),
        ("roll 2d6 --dice 1,2,3", "`résultat` lance"),
        ("roll 2d6 --dice x=1", "`résultat`."),
        ("odds 2d6 --dice 9", "le jet «\u00a0résultat\u00a0» totalise 9"),
        ("odds 2d6 --dice 6,3", "le jet «\u00a0résultat\u00a0» donne 6,3"),
    ],
)
def test_flags_and_the_result_are_french_in_messages(line, said):
    write("a.rules", FLAGS)
    assert said in run(f"{line} --lang fr", code=None).output


def test_an_open_run_of_values_is_said_in_french_and_quoted_for_its_file():
    with rulesdsl.speaking("fr"):
        assert str(stretch_words(14, None)) == "14 ou plus"
        assert str(stretch_words(None, 2)) == "2 ou moins"
    assert stretch_text(14, None) == "14 or more"


def test_a_console_without_ligatures_gets_both_letters():
    assert "cœur".encode("cp850", "rulesdsl.ascii") == b"coeur"


@pytest.mark.parametrize("target", ["62,5%", "62,5 %", "62,5\u00a0%", "62,5\u202f%", "0,625"])
def test_a_target_may_be_typed_in_french(target):
    found = run("balance heist.rules skill=any --of 'result >= Partial' --format json --target", target)
    assert json.loads(found.stdout)["target"] == "5/8"


@pytest.mark.parametrize(("word", "held"), [("oui", True), ("Vrai", True), ("non", False), ("faux", False)])
def test_a_flag_may_be_typed_in_french(word, held):
    assert json.loads(run(f"roll heist.rules helped={word} --format json").stdout)["inputs"]["helped"] is held


@posix
def test_a_question_is_answered_in_french():
    write(
        "a.rules", "rule r\n  ask a: flag = false\n  ask b: flag = true\n  result 2\n    x: +8 if a\n    y: +1 if b\n"
    )
    with Terminal("roll a.rules --lang fr") as terminal:
        for name, answer in (("a", "o"), ("b", "non")):
            terminal.wait_for(f"{name} (oui, non")
            terminal.type(f"{answer}\n")
        assert "Résultat\u00a0: 10" in terminal.finish()[1]


def test_a_party_is_kept_in_one_language_and_taken_back_in_another():
    run("party table.toml add Ana --rules impact --lang fr")
    run(f"roll impact encaisser qui=Ana grave {PARTY} --lang fr")
    assert rulesdsl.Party("table.toml")["Ana"].fields["blessé"] is True
    assert "Undid `roll encaisser qui=Ana grave" in run("party table.toml undo --lang en").stdout
    assert rulesdsl.Party("table.toml")["Ana"].fields["blessé"] is False
    assert run("party table.toml undo --lang fr").stdout == "Annulé dans table.toml\u00a0: ajout (Ana).\n"


def test_python_speaks_english_unless_asked(monkeypatch):
    monkeypatch.setenv("RULESDSL_LANG", "fr")
    roll = rulesdsl.loads(HEIST)["action"].roll(seed=1)
    with rulesdsl.speaking("fr"):
        assert "graine 1" in str(roll)
    assert "seed 1" in str(roll)


def test_english_reads_no_catalogue():
    script = (
        "import sys, rulesdsl.cli, rulesdsl.messages.catalogue as c; c.CATALOGUES.clear()\n"
        "try: rulesdsl.cli.main(['roll', 'd6'])\nfinally: assert 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True, check=True)


def test_a_fork_is_pinned_in_one_language_and_again_in_another():
    fork = write("fork.rules", 'extends "heist.rules"\n\namend action\n  remove result.sixes\n')
    run("pin fork.rules --lang fr")
    assert "what the parents said" not in Path(fork).read_text(encoding="utf-8")
    write("heist.rules", HEIST.replace(">= 2", ">= 3"))
    assert "parent-changed" in run("lint fork.rules").stdout
    run("pin fork.rules")
    assert Path(fork).read_text(encoding="utf-8").count("# pinned: ") == 1
