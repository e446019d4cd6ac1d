"""Calls as people type them: read as meant where there is one meaning, and otherwise refused with the fix."""

from pathlib import Path

import pytest

from rulesdsl.cli.group import COMMANDS
from tests.cli.calling import HEIST, commands_in, data, refusal, run, write

PARTY = """\
rules = "impact"
[characters.Alice]
[characters.Bob]
[characters."Le Duc"]
[characters."Chloé"]
"""


@pytest.mark.parametrize(
    "typed",
    [
        "skill=0, helped, danger=1 --dice dice=6,3 --seed 4",
        "helped, skill = 0, danger = 1 --dice dice=6,3 --seed 4",
        "skill= 0 helped danger=1 --dice dice=6,3 --seed 4",
        "skill=0 helped danger=1 --dice dice=6, 3 --seed 4",
        "skill=0 helped danger=1 --dice=dice=6, 3 --seed 4",
        "skill=0 helped danger=1 --dice 'dice=6 3' --seed 4",
        "skill=0 helped danger=1 --dice 'dice=6 ; 3' --seed 4",
        "skill=0 helped danger=1 —dice dice=6,3 –seed=4",
    ],
)
def test_spaces_commas_and_dashes(typed):
    roll = data(f"roll heist.rules {typed}")
    assert roll["inputs"] == {"skill": 0, "helped": True, "danger": 1}
    assert (roll["dice"]["dice"], roll["seed"]) == ([6, 3], 4)


def test_a_typographic_minus_is_no_option():
    assert data("roll 2d6 –d4 --dice 1,2,4")["result"] == -1


def test_lists_with_spaces():
    write("t.toml", PARTY)
    roll = data("roll impact agir qui=Alice équipe=Bob, Chloé, ardu --party t.toml --dice réserve=6,1,1 --dice défi=1")
    assert (roll["inputs"]["équipe"], roll["inputs"]["ardu"]) == (["Bob", "Chloé"], True)
    assert [row["inputs"] for row in data("odds heist.rules skill=0, 2")["rows"]] == [{"skill": 0}, {"skill": 2}]


def test_names_as_they_are_shown():
    assert data("roll impact 'se préparer'")["rule"] == "se_préparer"
    assert data("roll impact 'cartes critiques=2'")["inputs"]["cartes_critiques"] == 2


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("roll heist.rules --dice dice=6 3", "`--dice NAME=6,3`"),
        ("roll heist.rules danger=1 --dice dice=6,3 threat=7", "write `--dice threat=…`"),
        ("roll heist.rules skill=", "`skill` lacks a value"),
        ("odds heist.rules skill=0-4", "`skill=0..4`"),
        ("odds heist.rules skill=0…4", "`skill=0..4`"),
        ("roll 2d6 --json", "`--format json`"),
        ("odds 2d6 --times 3", "It goes with `roll`"),
        ("--seed 1 roll 2d6", "after the command"),
        ("roll ma règle.rules action", 'between quotes: `"ma règle.rules"`'),
        ("roll impact agir Alice --party t.toml", "`qui=Alice` or `équipe=Alice,…`"),
        ("roll impact agir 'Le Duc' --party t.toml", '`"qui=Le Duc"`'),
        ("odds impact agir qui=Alice,Bob --party t.toml", "takes one character"),
        ("roll impact agir qui=Alice équipe=any --party t.toml", "by their names"),
        ("party t.toml add Jean Pierre", '`"Jean Pierre"`'),
        ("party heist.rules add Alice --rules impact", "not of a party file"),
        ("roll impact agir --party heist.rules", "not of a party file"),
        ("party 'ma table.toml'", '`rulesdsl party "ma table.toml" add NAME'),
        ("party 'ma table.toml' set Alice", '`rulesdsl party "ma table.toml" set NAME'),
    ],
)
def test_the_fix_is_named(line, said):
    write("t.toml", PARTY)
    write("ma règle.rules", HEIST)
    assert said in refusal(line)
    assert not list(Path().glob(".*.undo"))


def test_a_replay_with_apostrophes():
    write("l'équipe.toml", 'rules = "impact"\n[characters."Jeanne d\'Arc"]\n')
    said = refusal('roll impact agir "qui=Jeanne d\'Arc" --party "l\'équipe.toml" --dice réserve=4')
    assert '--party "l\'équipe.toml"' in said
    assert "Note: OuiMais" in run(commands_in(said)[0]).stdout


@pytest.mark.parametrize("name", ["diary.txt", "diary.md"])
def test_a_party_file_gets_no_other_file_quoted(name):
    write(name, "Dear diary\n")
    write("t.toml", f'rules = "{name}"\n')
    said = refusal("party t.toml")
    assert f"`{name}` is not a rule file" in said
    assert "Dear" not in said


def test_a_party_is_not_started_on_rules_that_it_could_not_read_back():
    write("game.txt", "sheet hero\n  field luck: flag\nrule a\n  result d6\n")
    assert "`.rules`" in refusal("party t.toml add Ann --rules game.txt")
    assert not Path("t.toml").exists()


def test_undo_leaves_a_newer_format_alone():
    write("t.toml", "format = 2\n")
    assert "format 2" in refusal("party t.toml undo")
    assert not list(Path().glob(".*.undo"))


@pytest.mark.parametrize("option", ["--party", "--dice", "--plot", "--of", "--times"])
def test_a_misplaced_option_names_each_command_that_has_it(option):
    hint = refusal(f"list {option} x")
    assert [name for name in COMMANDS if f"`{name}`" in hint] == [
        name for name in COMMANDS if f"\n  {option} " in run(f"{name} --help").stdout
    ]
