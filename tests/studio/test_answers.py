"""What the service tells the page, on files that are only in memory."""

import json
import sys

import pytest

from rulesdsl.files import Memory
from rulesdsl.loader import bundled
from rulesdsl.service.calls import FILE_CALLS, RULE_CALLS, answer
from rulesdsl.service.party_files import FolderParty
from rulesdsl.service.workspace import Workspace
from tests.studio.running import HEIST


class MemoryFolder(Memory):
    def write(self, real, data):
        self.contents[real] = data

    def remove(self, real):
        self.contents.pop(real, None)

    def party_file(self, real, shown):
        return FolderParty(self, real, shown)

    def walk(self):
        return iter(sorted(self.contents, key=lambda path: (len(path.parts), path)))

    def with_unsaved(self, texts):
        return Memory(self.contents | texts)


@pytest.fixture
def workspace():
    return Workspace(MemoryFolder({"heist.rules": HEIST}))


@pytest.fixture
def call(workspace):
    def call(name, **fields):
        ok, data = answer(workspace, name, json.loads(json.dumps(fields)))
        assert ok, data
        return json.loads(json.dumps(data, allow_nan=False))

    return call


@pytest.fixture
def ask(call):
    return lambda name, text, path="game.rules", **fields: call(name, path=path, text=text, **fields)


def column(odds, key="percent", point=0, spread=0):
    chances = odds["points"][point]["spreads"][spread]["chances"]
    return {outcome["label"]: chance[key] for outcome, chance in zip(odds["outcomes"], chances, strict=True)}


def test_every_kind_of_input_gets_a_control(ask):
    text = """
        choice trait: body, mind
        setting target: 2..12 = 7
        sheet hero
          field base per trait: 0..6 = 2
        rule test
          ask push: flag = false "Push?"
          input who: hero
          input team: list of hero
          input using: trait
          input danger: 2..20
          result d6 + who.base[using] + count(team) + push >= target + danger
    """
    controls = [(c["group"], c["name"], c["kind"], c["default"]) for c in ask("outline", text)["controls"]]
    assert controls == [
        ("", "team", "number", 0),
        ("", "using", "options", "body"),
        ("", "danger", "number", 11),
        ("who", "who.base.body", "number", 2),
        ("who", "who.base.mind", "number", 2),
        ("Settings", "target", "number", 7),
        ("Decisions", "push", "flag", None),
    ]
    inputs = {"team": 2, "who.base.body": 6, "push": True, "target": 2}
    assert column(ask("odds", text, inputs=inputs), "fraction") == {"true": "1/2", "false": "1/2"}


def test_places_count_as_a_browser_does(ask):
    line = '  note n: "💥💥 é" if resutl > 1'
    (finding,) = ask("outline", f"# Note\n\n```rules\nrule a\n  result d6\n{line}\n```\n", "note.md")["errors"]
    start = line.index("resutl") + 2
    assert (finding["place"]["start"], finding["place"]["end"]) == ([6, start], [6, start + 6])


def test_a_witness_plays_its_finding(ask):
    text = HEIST.replace("4-5", "5")
    (finding,) = ask("lint", text)["findings"]
    assert ask("roll", text, **finding["witness"])["problem"]["code"] == finding["code"] == "table-gap"


def test_the_unlikely_is_never_0_and_the_likely_never_100(ask):
    assert column(ask("odds", "rule a\n  result 400d6 = 2400")) == {"true": "<0.01%", "false": ">99.99%"}


def test_a_sweep_keeps_the_ladders_order_and_marks_a_refusal(ask):
    odds = ask(
        "odds", HEIST + '  require fair: skill != 2 "Not two."\n', sweep={"name": "skill", "first": 3, "last": 1}
    )
    assert [point["label"] for point in odds["points"]] == ["1", "2", "3"]
    assert list(column(odds, "fraction").items()) == [("Success", "11/36"), ("Partial", "4/9"), ("Failure", "1/4")]
    assert odds["points"][1]["spreads"][0]["problem"] == {"code": "refused", "message": "Not two."}


def test_a_sweep_too_long_to_draw_is_refused(ask):
    odds = ask("odds", "rule a\n  input n: 0..1000000000 = 0\n  result n", sweep={"name": "n"})
    assert odds["problem"]["code"] == "limit"


@pytest.mark.parametrize("dice", ["d100", "20d6", "3d6!", "d100 - 50", "d10000", "d40 * 1000"])
def test_many_numbers_are_grouped_and_none_is_lost(ask, dice):
    odds = ask("odds", f"rule a\n  result {dice}")
    assert 5 < len(odds["outcomes"]) <= 34
    assert sum(column(odds, "share").values()) == pytest.approx(1)
    assert next(iter(column(odds, "at_least").values())) == "100%"


def test_grouped_numbers_can_be_shown_one_by_one(ask):
    assert column(ask("odds", "rule a\n  result d100"))["1 to 5"] == "5.00%"
    assert column(ask("odds", "rule a\n  result d100", ungrouped=True)) == {str(n): "1.00%" for n in range(1, 101)}


FORK = """
extends "heist.rules"
amend ladder outcome
  add Triumph before Success
  remove Partial
amend action
  input lucky: flag
  replace input skill: 0..5 = 1
  replace table reading
    | 6   | Success |
    | 1-5 | Failure |
  add result.luck: up 1 if lucky
"""


def test_a_parent_keeps_its_own_defaults_and_outcomes(ask):
    odds = ask("odds", FORK, inputs={"lucky": True})
    assert list(column(odds, "fraction").items()) == [
        ("Triumph", "11/36"),
        ("Success", "25/36"),
        ("Partial", "0"),
        ("Failure", "0"),
    ]
    assert list(column(odds, "fraction", spread=1).values()) == ["0", "1/6", "1/3", "1/2"]
    assert list(column(odds, "shift", spread=1).values()) == ["▲ 30.56", "▲ 52.78", "▼ 33.33", "▼ 50.00"]


def test_a_parent_says_when_it_cannot_take_an_input(ask):
    _, parent = ask("odds", FORK, inputs={"skill": 5})["points"][0]["spreads"]
    assert "from 0 to 3" in parent["problem"]["message"]


def test_a_fork_follows_its_parents_unsaved_text(ask):
    odds = ask("odds", 'extends "heist.rules"', others={"heist.rules": HEIST.replace("= 1d6", "= 2d6")})
    assert column(odds, "fraction")["Success"] == "11/36"


def test_odds_past_the_budget_can_be_estimated_and_say_so(ask):
    assert ask("odds", "rule a\n  result 5000d1000kh2500")["estimable"]
    odds = ask("odds", "rule a\n  result d6 > 0", estimate=True)
    assert not odds["exact"]
    assert column(odds) == {"true": "every roll", "false": "not seen"}


def test_an_answer_keeps_the_dice_as_they_fell(ask):
    text = 'rule a\n  pool p = 9d6\n  ask push: flag = false "Push?"\n  result p + 100 * push'
    paused = ask("roll", text, insist=True)
    assert (paused["ask"]["description"], paused["ask"]["suggested"]) == ("Push?", False)
    done = ask("roll", text, insist=True, seed=paused["seed"], inputs={"push": True})
    assert int(done["result"]) == 100 + sum(face["shown"] for face in paused["accounts"][0]["faces"])


def test_a_rule_without_a_result_charts_what_it_changes(ask):
    text = "sheet s\n  field hp: 0..9 = 2\nrule hit\n  input who: s\n  let n = d4\n  effect e: who.hp -= n"
    assert column(ask("odds", text), "fraction") == {"0": "3/4", "1": "1/4"}


@pytest.mark.parametrize("name", bundled())
def test_every_rule_on_the_shelf_opens_on_a_chart_and_a_roll_that_does_something(ask, name):
    text = bundled()[name].read_text(encoding="utf-8")
    for rule in ask("outline", text, name, bundled=True)["rules"]:
        question = {"bundled": True, "rule": rule, "seed": 1}
        opening = ask("outline", text, name, **question)["opening"]
        odds, roll = (ask(job, text, name, inputs=opening, **question) for job in ("odds", "roll"))
        assert sum(column(odds, "share").values()) == pytest.approx(1), rule
        assert roll.get("ask") or roll["result"] is not None or roll["effects"], rule
        if odds["before"]:
            assert column(odds).get(odds["before"].split()[-1].rstrip(".")) != "100%", rule


@pytest.mark.parametrize("parent", [None, {"path": "heist.rules"}, {"path": "pbta", "bundled": True}])
def test_a_new_file_or_fork_is_clean_and_not_yet_written(call, parent):
    first = call("start", parent=parent)
    second = call("start", parent=parent, taken=[first["path"]])
    assert second["path"] == first["path"].replace(".rules", "_2.rules")
    assert call("lint", **second) == {"findings": []}
    assert call("library")["files"] == ["heist.rules"]


def test_a_formula_stands_beside_its_own_value_and_not_the_final_one(ask):
    text = "rule a\n  pool die = 1d6\n  let score = sum(die)\n    stat: +2\n  result score"
    _, score, _ = ask("roll", text, dice={"die": [5]})["accounts"]
    assert (score["start"], score["value"]) == ("sum(die)", "5")
    assert [(line["text"], line["outcome"]) for line in score["after"]] == [("+2", "7")]


def test_a_pool_and_a_table_start_as_in_the_terminal(ask):
    dice, reading, result = ask("roll", HEIST + "    lucky: up 1\n", inputs={"skill": 2}, dice={"dice": [1, 2, 4]})[
        "accounts"
    ]
    assert (dice["value"], [line["outcome"] for line in dice["before"]]) == ("1d6", ["3d6"])
    assert (reading["value"], [line["label"] for line in reading["after"]]) == ("Partial", ["row 4-5"])
    assert (result["value"], [line["outcome"] for line in result["after"]]) == ("Partial", ["Success"])


def test_a_flag_reads_the_same_in_a_chart_and_in_a_roll(ask):
    text = "rule a\n  input lucky: flag\n  result lucky"
    odds = ask("odds", text, sweep={"name": "lucky"})
    assert [point["label"] for point in odds["points"]] == ["false", "true"]
    assert column(odds)[ask("roll", text)["result"]] == "100%"


def test_a_refused_request_is_data_too(workspace):
    ok, data = answer(workspace, "open", {"path": "../secret.rules"})
    assert not ok and "is outside" in data["message"] and data["hint"]


def test_every_call_works_without_the_disk_a_thread_or_a_process(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made, events = set(), []
    # Python can't remove an audit hook, so this one stops listening once `made` is emptied.
    sys.addaudithook(lambda event, arguments: made and events.append((event, str(arguments[:1]))))

    def tried(name, **fields):
        made.add(name)
        return call(name, **fields)

    try:
        fork = tried("start", parent={"path": "heist.rules"})
        fork["text"] += "amend action\n  add dice.bold: +1d6\n"
        version = tried("save", **fork)["version"]
        assert tried("library")["files"] == ["heist.rules", "heist_house.rules"]
        assert tried("open", path=fork["path"]) == {"text": fork["text"], "version": version}
        assert tried("save", **fork)["conflict"]["version"] == version
        assert tried("outline", **fork)["rules"] == ["action"]
        assert tried("lint", **fork) == {"findings": []}
        odds = tried("odds", **fork)
        assert [column(odds, "fraction", spread=at)["Success"] for at in (0, 1)] == ["11/36", "1/6"]
        roll = tried("roll", **fork, dice={"dice": [6, 1]})
        assert roll["result"] == "Success"
        assert roll["accounts"][1]["after"][0]["place"]["document"] == {"path": "heist.rules", "bundled": False}
        assert tried("open", path="pbta", bundled=True)["text"] == bundled()["pbta"].read_text("utf-8")
        assert tried("examples", **fork) == {"examples": []}
        assert tried("complete", **fork, line=2, offset=10)["words"][0]["name"] == "heist.rules"
        assert tried("versions", paths=[fork["path"], "gone.rules", "../out.rules"])["versions"] == [version, None, ""]
        assert tried("import", **fork, line=1, offset=0, pasted="1\tRain\n2\tSun")["rules"] == ["pasted"]
        table = fork | {"party": tried("parties", **fork)["free"], "rule": "action"}
        assert tried("party", **table)["log"] == []
        assert tried("prospect", **table)["prospects"][0]["odds"]["scale"] == "ladder"
        assert tried("party_dice", **table)["due"]["text"] == "2d6"
        party = tried("party_roll", **table, rolls=[{"dice": {"dice": [6, 1]}}])["party"]
        assert tried("explain", **table, roll=party["log"][0]["lines"][0]["roll"])["result"] == "Success"
        assert tried("party_change", **table, change="undo", **tried("party_version", **table))["log"] == []
        assert made == {*FILE_CALLS, *RULE_CALLS}
    finally:
        made.clear()
    forbidden = ("os.chdir", "os.fork", "subprocess.", "socket.", "_thread.start")
    assert not [event for event, _ in events if event.startswith(forbidden)]
    assert not [path for event, path in events if event == "open" and "heist" in path]
    assert not list(tmp_path.iterdir())


def test_too_many_texts_to_draw_keep_the_likeliest(ask):
    rows = "".join(f'    | {face} | "thing {face}" |\n' for face in range(1, 41))
    text = f'rule a\n  input n: 0..100\n  table t on d100\n{rows}    | otherwise | "usual" |\n  result t'
    shares = column(ask("odds", text, sweep={"name": "n"}), "fraction")
    assert (len(shares), shares["usual"], shares["13 others"]) == (29, "3/5", "13/100")


HEALING = """
choice trait: body, mind
sheet hero
  field wounds per trait: 0..3 = 0
  field token: flag = true
rule heal
  input who: hero
  input what: trait
  input strength: 1..9
  require hurt: who.wounds[what] >= 2 "Nothing to heal."
  effect mend: who.wounds[what] -= 1
rule refresh
  input team: list of hero
  let luck = d4
  effect token: team.token = true if luck > 1
rule never
  input n: 0..3 = 0
  require no: n > 3 "Never."
  result n
"""


@pytest.mark.parametrize(
    ("rule", "opening"),
    [("heal", {"who.wounds.body": 2}), ("refresh", {"team": 1, "team.token": False}), ("never", {})],
)
def test_a_rule_opens_on_the_fewest_inputs_that_make_it_do_something(ask, rule, opening):
    assert ask("outline", HEALING, rule=rule)["opening"] == opening


def test_the_chart_follows_the_field_that_these_inputs_change(ask):
    odds = ask("odds", HEALING, inputs={"what": "mind", "who.wounds.mind": 3})
    assert (odds["of"], odds["before"]) == ("after(who.wounds[mind])", "Before the roll, it is 3.")
    assert column(odds) == {"2": "100%"}


def test_the_members_of_a_list_have_odds_and_fields_to_sweep(ask):
    odds = ask("odds", HEALING, rule="refresh", inputs={"team": 3}, sweep={"name": "team.token"})
    assert [column(odds, "fraction", point)["true"] for point in (0, 1)] == ["3/4", "1"]
    assert "nobody in `team`" in ask("odds", HEALING, rule="refresh")["problem"]["message"]


def test_a_renamed_rule_is_followed_and_a_missing_one_gives_way_to_the_first(ask):
    text, former = "rule a\n  result 1\nrule c\n  result 2", ["a", "b"]
    assert ask("outline", text, rule="b", former=former)["rule"] == "c"
    assert ask("outline", text, rule="b", former=[*former, "c"])["rule"] == "a"


def test_an_estimated_fork_is_compared_with_its_parents_exact_odds_and_shows_no_noise(ask):
    odds = ask("odds", 'extends "heist.rules"', estimate=True)
    assert list(column(odds, spread=1).values()) == ["16.67%", "33.33%", "50.00%"]
    assert set(column(odds, "shift", spread=1).values()) == {"~0"}
    moved = ask("odds", 'extends "heist.rules"\namend action\n  add dice.more: +1d6', estimate=True)
    assert [shift[0] for shift in column(moved, "shift", spread=1).values()] == ["▲", "▲", "▼"]


def test_a_parent_is_estimated_only_if_it_must_be(ask):
    others = {"big.rules": "rule a\n  result 3000d1000kh1500 > 1125000"}
    odds = ask("odds", 'extends "big.rules"', others=others, estimate=True, samples=20)
    assert odds["sampled"] == ["big"] and "20 rolls" in odds["remark"]
    assert set(column(odds, "shift", spread=1).values()) == {"~0"}


@pytest.mark.parametrize(
    ("change", "inputs", "told"),
    [
        ("replace input skill: 0..3 = 2", {"skill": 2}, "skill is 0 there, and 2 here"),
        ("replace input helped: flag = true", {"helped": True}, "helped is false there, and true here"),
        ("replace let skill = 2", {}, "with skill at 0, an input that this fork doesn't have"),
    ],
)
def test_a_parent_at_another_value_is_said_to_be(ask, change, inputs, told):
    fork = f'extends "heist.rules"\namend action\n  {change}'
    (defaults,) = ask("odds", fork)["defaults"]
    assert defaults["inputs"] == inputs and told in defaults["remarks"][0]
    assert not inputs or not ask("odds", fork, inputs=inputs)["defaults"]


def test_texts_are_in_the_order_of_their_table(ask):
    texts = ["zèbre", "Épée", "10 gold", "2 gold", "arc"]
    rows = "".join(f'    | {face} | "{text}" |\n' for face, text in enumerate(texts, 1))
    assert list(column(ask("odds", f"rule a\n  table t on d5\n{rows}  result t"))) == texts


def test_a_long_tail_is_one_row(ask):
    assert list(column(ask("odds", "rule a\n  result d6! / 4")))[-1].count(" to ") == 1


@pytest.mark.parametrize(
    ("path", "written", "mended"),
    [
        ("a.rules", "impakt", "impact"),
        ("a.rules", "heist", '"heist.rules"'),
        ("a.rules", '"hiest.rules"', '"heist.rules"'),
        ("a.rules", '"heist"', '"heist.rules"'),
        ("a.rules", '"impact.rules"', "impact"),
        ("house/a.rules", '"heist.rules"', '"../heist.rules"'),
    ],
)
def test_a_mistyped_parent_has_a_replacement_that_mends_it(ask, path, written, mended):
    (error,) = ask("outline", text := f"extends {written}", path)["errors"]
    assert error["replacement"] == mended
    start, end = error["place"]["start"][1], error["place"]["end"][1]
    assert "errors" not in ask("outline", text[:start] + mended + text[end:], path)


def test_examples_are_run(ask):
    text = HEIST + "".join(f'example "{o}"\n  dice dice = 6\n  expect result is {o}\n' for o in ("Success", "Failure"))
    holds, fails = ask("examples", text)["examples"]
    assert holds == {"title": "Success", "findings": []}
    assert "`result` is Success" in fails["findings"][0]["message"]


def test_words_are_completed_whatever_their_accents_and_past_an_emoji(ask):
    line = '  note n: "💥" if res'
    found = ask("complete", f"rule a\n  pool réserve = 2d6\n  result 1\n{line}", line=4, offset=len(line) + 1)
    assert (found["from"], [word["name"] for word in found["words"]]) == (len(line) - 2, ["réserve", "result"])


def test_odds_refused_for_too_many_texts_offer_rows_and_columns(ask):
    text = "rule a\n table t on d4 gives x as text, n\n | 1-3 | {d9999} {d9999} | 1 |\n | 4 | b | 2 |\n result t"
    assert ask("odds", text)["instead"] == [["row(t)", "the rows of t"], ["t.n", "t.n"]]
    assert column(ask("odds", text, of="row(t)")) == {"1-3 | {d9999} {d9999}": "75.00%", "4 | b": "25.00%"}


def test_a_number_without_a_default_starts_where_most_examples_have_it(ask):
    text = "rule a\n  input n: 2..20\n  result n\n"
    assert ask("outline", text)["controls"][0]["default"] == 11
    for at, given in enumerate(["20", "8", "3..4", "3..5", "8"]):
        text += f'example "{at}"\n  roll a with n = {given}\n  expect result = n\n'
    assert ask("outline", text)["controls"][0]["default"] == 8
    assert (column(ask("odds", text)), ask("roll", text)["result"]) == ({"8": "100%"}, "8")
