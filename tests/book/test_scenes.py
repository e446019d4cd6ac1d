"""The chapter of a scene, and what a fork changes in one."""

import pytest

from rulesdsl.book.contents import reference
from rulesdsl.loader import read_family
from tests.book.books import book, chapter, lines

DUEL = """
scene duel
  input health: 1..30 = 8
  track hero:   0..30 = health
  track goblin: 0..30 = 2d4 "Its hit points."
  let blow = 1d6
  effect hit: goblin -= blow "The hero strikes first."
  effect hurt: hero -= 1d4 if goblin > 0
  until hero = 0 or goblin = 0
  at most 5 rounds
  result hero > 0
  report rounds
"""
STORM = """
ladder mood: Calm, Tense, Panic
sheet hero
  field hp: 0..6 = 4
  field nerve: mood = Calm
  field down: flag
rule swing
  input who: hero
  ask push: flag = false
  result d6
  effect tire: who.hp -= 1 if push
scene storm
  input who: hero
  input crew: list of hero
  play go: swing(who = who, push = true)
  effect wave: who.hp -= d2 if go < 4
  play more: swing(who = who) unless who.down
  effect fear: crew.nerve -= 1
  effect fall: who.down = true if who.hp = 0
  until who.down
"""


def test_a_scene_is_told_in_the_order_of_play():
    found = chapter(book(DUEL), "Duel")
    assert found[found.index("### What to keep track of") : found.index("### Odds")] == [
        "### What to keep track of",
        "Name | Values | At the start | Meaning",
        "hero | from 0 to 30 | health | ",
        "goblin | from 0 to 30 | 2D4 | Its hit points.",
        "### In each round",
        "1. Blow: roll 1D6.",
        "2. Hit: subtract the total of blow from goblin. — The hero strikes first.",
        "3. Hurt: if goblin is more than 0, subtract 1D4 from hero.",
        "### When it ends",
        "Check before each round, even the first. Stop if hero equals 0 or goblin equals 0. "
        "Stop too once 5 rounds have been played.",
        "### Once it has ended",
        "Result: yes if hero is more than 0, otherwise no.",
        "Also take note of the number of rounds finished.",
    ]


def test_plays_and_effects_on_characters_keep_their_places():
    found = chapter(book(STORM), "Storm")
    assert found[found.index("### In each round") + 1 : found.index("### When it ends")] == [
        "1. Go: play Swing (with its who set to who and its push set to yes), and write its changes on the sheets.",
        "2. Wave: if go is less than 4, subtract 1D2 from who’s hp.",
        "3. More: unless who’s down box is ticked, play Swing (with its who set to who), "
        "and write its changes on the sheets.",
        "4. Fear: each of crew’s nerve goes down one step.",
        "5. Fall: if who’s hp equals 0, who’s down becomes yes.",
    ]
    assert "### On the sheets" not in found


def test_in_french():
    found = [line.replace("\u00a0", " ") for line in chapter(book(DUEL, "fr"), "Duel")]
    assert "3. Hurt : si goblin dépasse 0, retirez 1D4 à hero." in found
    assert found[-1].startswith("Avec les valeurs par défaut, le nombre de tours est de 1,")


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("until n = 3", "The number of rounds is 6.00 on average."),
        ("at most 4 rounds", "The number of rounds is always 4."),
        ("until n = 3\n  input m: 0..4", "With m at 2, the number of rounds is 6.00 on average."),
        ("until n = 4\n  result n", "No odds are given: this scene may never end."),
    ],
)
def test_how_long_it_lasts(ending, said):
    clock = f"scene clock\n  track n: 0..4 = 0\n  effect tick: n += d2 - 1 if n < 3\n  {ending}\n"
    assert chapter(book(clock), "Clock")[-1] == said


def test_a_scene_past_the_budget_has_no_odds():
    long = DUEL.replace("2d4", "30").replace("1..30 = 8", "30..30 = 30").replace("5 rounds", "99 rounds")
    found = chapter(book(long, steps=0), "Duel")
    assert found[-2:] == ["### Odds", "No odds are given: they would take too long to work out exactly."]


def test_what_a_fork_changes(tmp_path):
    (tmp_path / "duel.rules").write_text(DUEL)
    (tmp_path / "grim.rules").write_text(
        'extends "duel.rules"\namend duel\n  add effect bleed after hit: goblin -= 1\n  add blow.luck: +1 if hero < 3\n'
        "  replace track goblin: 0..30 = 9\n  replace until hero = 0\n  remove at most\n  remove report rounds\n"
    )
    assert lines(reference(read_family(tmp_path / "grim.rules")))[4:9] == [
        "Duel › goblin | From 0 to 30 (at the start: 2D4) — Its hit points. | "
        "From 0 to 30 (at the start: 9) — Its hit points.",
        "Duel › blow | – | +1 if hero is less than 3",
        "Duel › bleed | – | Subtract 1 from goblin (step 3 of 4 in the round)",
        "Duel › When it ends | Stop if hero equals 0 or goblin equals 0 | Stop if hero equals 0",
        "Duel › When it ends | Stop once 5 rounds have been played | –",
    ]


def test_a_value_that_is_moved_within_the_round_is_a_change(tmp_path):
    (tmp_path / "storm.rules").write_text(STORM)
    moved = "  remove play more\n  add play more before go: swing(who = who) unless who.down\n"
    (tmp_path / "late.rules").write_text(f'extends "storm.rules"\namend storm\n{moved}')
    _, before, now = lines(reference(read_family(tmp_path / "late.rules"), steps=0))[5].split(" | ")
    assert before.endswith("(step 3 of 5 in the round)") and now.endswith("(step 1 of 5 in the round)")


def test_a_value_that_ends_the_scene_is_explained_before_it_is_checked():
    text = DUEL.replace("until hero = 0 or goblin = 0", "until over\n  let over = hero = 0\n  let left = hero + 1")
    found = chapter(book(text), "Duel")
    start = found.index("### When it ends")
    assert found[start + 1] == "Over: yes if hero equals 0, otherwise no."
    assert found[start + 3 : start + 5] == ["### Once it has ended", "1. Left: hero + 1."]


def test_odds_that_are_cut_short_keep_the_row_of_the_defaults():
    found = chapter(book("extends destin_duel"), "Duel")
    assert any("| 51.04% | " in line for line in found)
