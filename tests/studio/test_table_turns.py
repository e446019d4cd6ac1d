"""The table's turn order: rolled, arranged, kept in the party file, and shown by the command line."""

import tomllib
from pathlib import Path

import pytest

from tests.party.tabletop import done, run
from tests.studio.playing import BRAWL, FILE, PARTY, card, lines, turn


def test_turns_advance_past_those_who_are_down_and_undo_takes_them_back(screen):
    party = screen.order(Ann=1, Bob=6, Orc=2)
    assert party["turns"]["order"] == ["Bob", "Ann", "Orc"] and turn(party) == (1, "Bob")
    assert turn(screen.punch("Ann", "Bob", 2, ends_turn=True)) == (1, "Bob")
    assert turn(screen.punch("Bob", "Orc", 12, "leg", ends_turn=True)) == (1, "Ann")
    party = screen.change("next")
    assert turn(party) == (2, "Bob") and party["turns"]["absent"] == {"Orc": "Down."}
    assert [turn(screen.change("undo")) for _ in range(4)] == [(1, "Ann"), (1, "Bob"), (1, "Bob"), (0, "")]
    assert FILE.read_bytes() == PARTY.encode() and screen.ask()["log"] == []


def test_the_order_is_that_of_the_command_line(screen):
    rolls = [{"who": who} for who in ("Ann", "Bob", "Orc")]
    party = screen.ask("party_roll", rule="initiative", order=True, rolls=rolls, seed=5)["party"]
    order = run("order brawl.rules initiative --party crew.toml --seed 5 --format json").data["order"]
    assert party["turns"]["order"] == [each["name"] for each in order]
    results = [screen.ask("explain", roll=line["roll"])["result"] for line in party["log"][0]["lines"][1:]]
    assert results == [str(each["result"]) for each in order]


def test_the_order_follows_those_who_come_and_go(screen):
    screen.change("arrange", order=["Orc", "Ann", "Bob"], now="Bob")
    screen.change("add", name="Orc", count=3, after="Orc", fields={"speed": 1})
    screen.change("correct", name="Bob", called="Bébé d'or")
    done("party crew.toml add Zed")
    party = screen.change("remove", name="Orc 3")
    assert party["turns"]["order"] == ["Orc", "Orc 2", "Orc 4", "Ann", "Bébé d'or", "Zed"]
    assert card(party, "Orc 4")["fields"] == {"speed": 1, "hurt.arm": 0, "hurt.leg": 0}
    assert turn(screen.change("remove", name="Bébé d'or")) == (1, "Zed")
    FILE.write_text(FILE.read_text().replace("characters.Zed", "characters.Zoe"))
    assert turn(screen.ask()) == (2, "Orc")
    assert screen.change("arrange", order=[])["turns"]["order"] == []


@pytest.mark.parametrize(
    "line", ["{ order = 3 }", "{ order = [", '"order"', "[]", '{ order = ["Ann"], round = "x" }', "{ rolls = -1 }"]
)
def test_a_turn_order_that_cannot_be_read_is_only_a_warning(screen, line):
    FILE.write_text(f"{PARTY}# rulesdsl table: {line}\n")
    assert [each["where"] for each in screen.ask()["warnings"]] == ["crew.toml, line 12"]
    party = screen.order(Ann=1)
    assert party["warnings"] == [] and turn(party) == (1, "Ann")


def test_all_that_is_added_to_the_file_is_one_comment(screen):
    screen.order(Ann=1, Bob=2)
    screen.punch("Ann", "Bob", 2, ends_turn=True)
    added = '# rulesdsl table: { order = ["Ann", "Bob"], now = "Bob", round = 1, by = "initiative", rolls = 2 }\n'
    assert FILE.read_text() == PARTY.replace("\n\n", f"\n{added}\n", 1)


def test_each_gives_their_own_answer_to_an_ask_of_the_order(screen):
    text = BRAWL.replace("  order by result", '  ask first: flag = false "Rush?"\n  order by first, result')
    asked = {"rule": "initiative", "order": True, "text": text, "seed": 3}
    rolls = [{"who": who, "answers": {}} for who in ("Ann", "Bob", "Orc")]
    for place, roll in enumerate(rolls):
        waiting = screen.ask("party_roll", **asked, rolls=rolls)["waiting"]
        assert (waiting["place"], waiting["so_far"]["parts"][0]) == (place, roll["who"])
        roll |= {"answers": {"first": roll["who"] == "Orc"}, "seen": waiting["seen"]}
    party = screen.ask("party_roll", **asked, rolls=rolls)["party"]
    assert turn(party) == (1, "Orc")
    assert "problem" not in screen.ask("explain", roll=party["log"][0]["lines"][1]["roll"], text=text)


def test_the_command_line_shows_the_order(screen):
    assert "turns" not in done("party crew.toml --format json").data
    screen.change("arrange", order=["Orc", "Ann"], now="Ann")
    assert done("party crew.toml").out.endswith("\n\nTurn order, round 1:\n  1.  Orc\n  2.  Ann  their turn\n")
    assert done("party crew.toml --format json").data["turns"] == {"order": ["Orc", "Ann"], "now": "Ann", "round": 1}


def test_any_name_stays_within_the_comment(screen):
    typed = [r"a\nformat = 2", r"\"] } # b", r"c\\", r"d\r\u007f\u2028e"]
    FILE.write_text(text := PARTY + "".join(f'[characters."{each}"]\n' for each in typed))
    names = list(tomllib.loads(text)["characters"])
    assert screen.change("arrange", order=names[::-1])["turns"]["order"] == names[::-1]
    assert tomllib.loads(FILE.read_text("utf-8")) == tomllib.loads(text)


def test_a_game_without_sheets_seats_names_and_adds_no_character(screen):
    Path("luck.rules").write_text(text := "ruleset luck\nrule try\n  result d6\n")
    screen.fields = {"path": "luck.rules", "text": text, "party": "luck.toml"}
    screen.change("add", name="Ann")
    screen.change("add", name="Imp")
    screen.change("arrange", order=["Imp", "Ann"])
    screen.change("add", name="Imp", count=2, after="Imp")
    assert "already" in screen.refusal("party_change", change="correct", name="Ann", called="imp")
    screen.change("correct", name="Ann", called="Zoé")
    screen.change("remove", name="Imp 2")
    rolls = [{"who": "Imp", "dice": {"result": [4]}}]
    party = screen.ask("party_roll", rule="try", rolls=rolls, ends_turn=True)["party"]
    assert (lines(party)[0], turn(party)) == ("Imp, try: [4] → 4", (1, "Imp 3"))
    assert party["turns"]["order"] == ["Imp", "Imp 3", "Zoé"]
    assert [each["name"] for each in screen.change("arrange", order=[])["characters"]] == ["Zoé", "Imp", "Imp 3"]
    assert tomllib.loads(Path("luck.toml").read_text("utf-8")) == {"format": 1, "rules": "luck.rules"}


def test_the_command_line_shows_the_names_of_a_game_without_sheets(screen):
    Path("luck.rules").write_text(text := "ruleset luck\nrule try\n  result d6\n")
    screen.fields = {"path": "luck.rules", "text": text, "party": "luck.toml"}
    screen.change("add", name="Ann")
    screen.change("add", name="Imp")
    assert done("party luck.toml").out == "luck.toml: 2 characters, playing luck\n\nAnn\nImp\n"
