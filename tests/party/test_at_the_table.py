"""Short commands and short answers: RULES left out, totals, and `--brief`."""

from pathlib import Path

import pytest

from tests.party.tabletop import done, run, stored

GAME = """
ruleset inn
ladder luck
  Big_win: "**Jackpot!** All of it."
  Loss: "Nothing."
sheet guest
  field gold: 0..20 = 0 "**Pièces d'or**"
  let rich = gold >= 9 "**Well-off** Buys the round."
rule fate "**Try one's luck**"
  input who: guest
  input friends: list of guest
  input bold: flag
  pool bones = 2d6
  result if bones >= 7 then Big_win else Loss
  note cheer: "Cheers,   all." if result is Big_win
  effect win: who.gold += bones if result is Big_win
  effect share: friends.gold += 1 if result is Big_win
rule rest
  input who: guest
  effect spend: who.gold = 0
scene evening
  input who: guest
  play game: fate(who = who)
  at most 2 rounds
  result who.gold
"""


@pytest.fixture
def inn():
    Path("inn.rules").write_text(GAME, encoding="utf-8")
    Path("inn.toml").write_text(
        'format = 1\nrules = "inn.rules"\n[characters.Ann]\n[characters.Bob]\n[characters.Cy]\n'
    )


@pytest.mark.parametrize(
    "line",
    [
        "roll {} earn who=Ann --dry-run --seed 1",
        "roll {} who=Ann --dry-run --seed 1",
        "odds {} race who=Ann bonus=0..2",
        "odds {}",
        "balance {} race who=Bob",
        "order {} --seed 1",
        "order {} race Bob uphill --seed 1",
    ],
)
def test_the_party_says_which_rules(crew, line):
    assert done(line.format("") + " --party crew.toml") == done(line.format("tally.rules") + " --party crew.toml")


@pytest.mark.parametrize("words", ["Bob Ann", "Bob,Ann", "Bob uphill", "bonus=1"])
def test_an_order_needs_no_rule_before_its_names(crew, words):
    assert done(f"order {words} --party crew.toml --seed 1") == done(f"order race {words} --party crew.toml --seed 1")


def test_the_rules_are_found_from_the_party_s_folder(crew, monkeypatch):
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    done("roll tip who=Ann --party ../crew.toml")
    assert stored(crew)["Ann"]["coins"] == 1


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("roll ern --party crew.toml", "Did you mean the rule `earn`?"),
        ("roll taly earn --party crew.toml", "no rule file or bundled ruleset `taly`"),
        ("roll taly.rules --party crew.toml", "`taly.rules`"),
        ("roll Ann earn --party crew.toml", "`Ann` is neither a rule"),
        ("order rase --party crew.toml", "Did you mean `race`?"),
        ("order --party crew.toml --dice Ann=1 --dice Bob=99", "These are the dice of `Bob`."),
        ("roll 2d6 --party crew.toml", "A dice expression takes no characters"),
        ("roll destin --party crew.toml", "This party plays `tally`"),
        ("roll earn --party none.toml", "`none.toml`"),
        ("roll", "needs RULES"),
        ("roll 2d6 --brief --full", "don't go together"),
    ],
)
def test_a_slip_is_named(crew, line, said):
    ran = run(line)
    assert (ran.code, said in ran.err) == (2, True), ran.err


def test_a_line_tells_who_what_the_dice_the_result_and_the_effects(inn):
    """`fate` is a bundled ruleset too, of another game."""
    assert done("roll fate who=Ann friends=Bob,Cy bold --party inn.toml --dice 9 --brief").out == (
        "Ann, Try one's luck (friends Bob, Cy, bold): bones [total 9] → Jackpot! · Cheers, all. · "
        "Ann: Pièces d'or 0 → 9, now Well-off · Bob: Pièces d'or 0 → 1 · Cy: Pièces d'or 0 → 1\n"
    )
    rest = "roll rest who=Ann --party inn.toml --brief"
    assert done(rest).out == "Ann, rest · Ann: Pièces d'or 9 → 0, no longer Well-off\n"
    assert done(rest).out == "Ann, rest · nothing changes\n"


def test_a_scene_is_one_line(inn):
    told = done("roll evening who=Ann --party inn.toml --dice 3,4,1,1 --brief").out
    assert told == "Ann, evening: 2 rounds → 7 · Ann: Pièces d'or 0 → 7\n"


def test_each_roll_of_a_series_is_a_line_with_the_seed_that_replays_it(inn):
    lines = done("roll fate who=Ann --party inn.toml --times 3 --brief --dry-run").out.splitlines()
    told, _, seed = lines[0].rpartition("   seed ")
    assert len(lines) == 3
    assert done(f"roll fate who=Ann --party inn.toml --brief --seed {seed}").out == told + "\n"


def test_an_open_ask_shows_a_line_and_commands_that_stay_brief(crew):
    ran = run("roll cut who=Ann --party crew.toml --dice 5 --brief")
    assert ran.err.startswith("Ann, cut: [5] → 5\n")
    replay = next(line for line in ran.err.splitlines() if "where=left" in line).strip().removeprefix("rulesdsl ")
    assert done(replay).out == "Ann, cut (where left): [5] → 5 · Ann: cuts left 0 → 1\n"


def test_the_commands_for_an_open_ask_keep_the_language_that_was_typed(crew):
    assert "--lang fr" in run("roll cut who=Ann --party crew.toml --dice 5 --lang fr").err


def test_text_stays_text_on_one_line():
    Path("a.rules").write_text('rule r\n  result "one\u2028two\x85{d1}\u202e"\n', encoding="utf-8")
    told = done("roll a.rules --brief --seed 1").out
    assert told.removesuffix("\n").isprintable()


def test_json_says_that_a_total_is_one(inn):
    data = done("roll fate who=Ann --party inn.toml --dice 9 --format json --brief").data
    assert (data["dice"], data["totals"], data["values"]) == ({"bones": [9]}, {"bones": 9}, {"bones": [9]})
    assert data["brief"].startswith("Ann, Try one's luck")
    assert "totals" not in done("roll fate who=Ann --party inn.toml --dice 4,5 --format json").data


@pytest.mark.parametrize("dice", ["", "--dice Ann=3"])
def test_an_order_that_lacks_an_input_blames_nobodys_dice(inn, dice):
    rule = "rule race\n  input who: guest\n  input bonus: 0..3\n  result d6 + bonus\n  order by result\n"
    Path("inn.rules").write_text(GAME + rule, encoding="utf-8")
    assert "needs `bonus`.\n" in run(f"order --party inn.toml {dice}").err
