"""`odds A --vs B`: dice and rulesets side by side."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cli.calling import HEIST, data, refusal, run, write


def documents(line, code=0):
    return list(map(json.loads, run(line, "--format", "json", code=code).stdout.splitlines()))


def drawn(line):
    run(line, "--plot", "both.svg")
    return ElementTree.fromstring(Path("both.svg").read_bytes())


@pytest.fixture(autouse=True)
def house(folder):
    text = HEIST.replace("  Partial:", '  Close: "Nearly."\n  Partial:').replace("| 4-5 |", "| 5 | Close |\n    | 4 |")
    write("my house.rules", text + "rule luck\n  input bonus: 0..3 = 0\n  result d4 + bonus\n")


def test_dice_in_columns():
    assert run("odds d2 + 1 --vs d2 * 2").stdout.splitlines() == [
        "d2 + 1 vs d2 * 2",
        "",
        "result: chance",
        "  result  d2 + 1  d2 * 2",
        "       2  50.00%  50.00%",
        "       3  50.00%       -",
        "       4       -  50.00%",
        "",
        "result: at least",
        "  result  d2 + 1  d2 * 2",
        "       2    100%    100%",
        "       3  50.00%  50.00%",
        "       4       -  50.00%",
        "",
        "result: in short",
        "          mean  spread  lowest  median  highest",
        "  d2 + 1  2.50    0.50       2       2        3",
        "  d2 * 2  3.00    1.00       2       2        4",
    ]
    assert "| result | d2 | d2 (2) |" in run("odds d2 --vs d2 --format markdown").stdout
    assert run("odds d1 --vs 2d1 --format csv").stdout.splitlines()[1:] == ["d1,1,1,100.0,100.0", "2d1,2,1,100.0,100.0"]


@pytest.mark.parametrize(
    ("line", "alone"),
    [
        ("2d10 --vs 1d20 --vs 3d6", ["2d10", "1d20", "3d6"]),
        ("heist.rules skill=0..2 --vs 'my house.rules'", ["heist.rules skill=0..2", "'my house.rules' skill=0..2"]),
        ("d6 + 1 luck bonus = 2 --vs 'my house.rules'", ["d6 + 1", "'my house.rules' luck bonus=2"]),
        (
            "heist.rules luck helped bonus=1 --vs 'my house.rules' --vs d6",
            ["heist.rules helped", "'my house.rules' luck bonus=1", "d6"],
        ),
        ("heist.rules skill=2 helped --vs 'heist.rules skill=3'", [f"heist.rules skill={n} helped" for n in (2, 3)]),
        ("d6 --vs 'my house.rules luck'", ["d6", "'my house.rules' luck"]),
        ("heist.rules --vs d6 --dice dice=6,6", ["heist.rules --dice dice=6,6", "d6"]),
        ("d6 --vs d8 --given 'result > 2'", [f"d{n} --given 'result > 2'" for n in (6, 8)]),
    ],
)
def test_each_side_gets_what_it_has(line, alone):
    assert documents(f"odds {line}") == [data(f"odds {each}") for each in alone]


def test_ladders_that_differ_are_merged_in_order():
    lines = run("odds heist.rules skill=0 --vs 'my house.rules'").stdout.splitlines()
    assert lines[-4:] == [
        "  Clean win       16.67%          16.67%",
        "  Close           16.67%          33.33%",
        "  Partial         50.00%          50.00%",
        "  Failure           100%            100%",
    ]


def test_ladders_that_share_nothing_come_in_the_order_of_their_sides():
    told = run("odds pbta --vs blades").stdout
    assert told.index("Strong hit") < told.index("Miss") < told.index("Success")


def test_a_side_without_the_swept_input_stays_level():
    assert run("odds d6 luck bonus=0,2 --vs 'my house.rules' --of 'result >= 4'").stdout.splitlines()[-3:] == [
        "  bonus \\ ruleset      d6  my house.rules",
        "                0  50.00%          25.00%",
        "                2  50.00%          75.00%",
    ]


@pytest.mark.parametrize("line", ["heist.rules --vs d6", "d4 --vs d6 --of 'result, result > 2'"])
def test_unlike_answers_come_in_turn(line):
    first, _, second, *options = line.split(" ", 3)
    alone = [run(f"odds {each} {' '.join(options)}").stdout for each in (first, second)]
    assert run(f"odds {line}").stdout == "\n".join(alone)
    assert {first, second} <= set(drawn(f"odds {line}").itertext())


def test_a_refused_side_is_marked():
    line = "odds heist.rules danger=3 --vs 'heist.rules skill=4'"
    assert "heist.rules: refused: Too risky." in run(line).stdout
    assert documents(line)[0]["rows"][0]["refused"] == "Too risky."
    assert "Refused: Too risky." in drawn(line).itertext()
    assert "Too risky." in refusal("odds heist.rules danger=3 --vs heist.rules", code=1)


def test_curves_give_each_chance_and_at_least():
    picture = drawn("odds 2d4 --vs d8")
    assert {"2d4, 5: 25.00%", "2d4, 5: 62.50%", "d8, 5: 12.50%", "d8, 5: 50.00%"} <= set(picture.itertext())
    assert "7: 58.33%" in drawn("odds 2d6").itertext()


@pytest.mark.parametrize(
    "line",
    ["d1 --vs d1", "d4*1000 --vs 30d100", "d2 --vs d3 --vs d4 --vs d5 --vs d6 --vs d7 --vs d8", "'d6>3' --vs 'd8>3'"],
)
def test_odd_shapes_are_drawn(line):
    assert line.split()[-1].strip("'") in drawn(f"odds {line}").itertext()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("heist.rules skil=2 --vs d6", "Did you mean `skill`?"),
        ("d6 skil=2 --vs heist.rules", "Did you mean `skill`?"),
        ("heist.rules --vs hiest.rules", "`hiest.rules`"),
        ("heist.rules --vs 'heist.rules bonus=1'", "no input `bonus`"),
        ("heist.rules --vs d6 --of reading", "This happens with `d6`."),
        ("d6 --vs d8 --dice none=3", "`none`"),
        ("2d6 vs d12", "--vs d12"),
    ],
)
def test_slips(line, said):
    assert said in refusal(f"odds {line}")
