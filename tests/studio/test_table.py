"""The table's calls: on a folder of the disk beside the command line, and on one in memory."""

import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rulesdsl.errors import RulesError
from rulesdsl.service.calls import answer
from rulesdsl.service.workspace import Workspace, WorkspaceFile
from rulesdsl.share.folder import PageFolder
from rulesdsl.studio.disk import workspace_at, workspace_of_party
from tests.party.tabletop import done
from tests.studio.playing import BRAWL, FILE, PARTY, Screen, card, lines, turn


def test_a_card_shows_sums_and_statuses_and_the_rules_that_refuse_them(screen):
    orc = card(screen.punch("Ann", "Orc", 9, "leg"), "Orc")
    assert [(it["label"], it["text"]) for it in orc["figures"]] == [("speed", "0"), ("arm", "3"), ("leg", "0")]
    assert [it["unhurt"] for it in orc["figures"]] == ["", "", "3"]
    assert orc["flags"] == [{"label": "down", "description": "Can't stand.", "status": True, "marked": False}]
    assert orc["barred"] == {"punch": "Nobody fights lying down.", "initiative": "Down."}
    assert card(screen.ask(), "Ann")["barred"] == {}


def test_the_odds_are_those_of_the_sheets_as_they_stand(screen):
    characters = screen.punch("Ann", "Bob", 9, "arm")["characters"]
    asked = {"rule": "punch", "characters": characters, "inputs": {"target": "Bob"}, "who": ["Ann", "Bob"]}
    ann, bob = screen.ask("prospect", **asked)["prospects"]
    assert [it["fraction"] for it in ann["odds"]["points"][0]["spreads"][0]["chances"]] == ["13/18", "5/18"]
    due = screen.ask("party_dice", **asked)["due"]
    assert (due["text"], due["total"], due["is_plain"]) == ("2d6", [2, 12], True)
    kept = screen.ask("party_dice", **asked, text=BRAWL.replace("dice = 2d6", "dice = 3d6\n    best: keep highest 2"))[
        "due"
    ]
    assert (kept["text"], kept["total"], kept["is_plain"]) == ("3d6", [2, 12], False)
    assert bob == {"who": "Bob", "refusal": "Pick someone else."}
    sure = screen.ask("prospect", rule="rest", characters=characters, inputs={"all": ["Orc"]})["prospects"][0]["sure"]
    assert sure == ["Orc: hurt leg 2 → 0"]


def test_a_roll_leaves_what_the_command_line_leaves_from_the_same_seed(screen):
    shutil.copy(FILE, "twin.toml")
    for seed in range(4):
        done(f"roll brawl.rules punch who=Ann target=Bob where=arm --party twin.toml --seed {seed}")
        rolls = [{"who": "Ann", "answers": {"where": "arm"}}]
        party = screen.ask("party_roll", rule="punch", inputs={"target": "Bob"}, rolls=rolls, seed=seed)["party"]
    assert card(party, "Bob")["fields"]["hurt.arm"] > 0
    assert tomllib.loads(FILE.read_text()) == tomllib.loads(Path("twin.toml").read_text())
    assert set(lines(screen.ask(party="twin.toml"))) <= set(lines(party))


def test_an_ask_changes_nothing_until_it_is_answered_on_the_same_dice(screen):
    asked = {"rule": "punch", "inputs": {"target": "Bob"}}
    roll = {"who": "Ann", "dice": {"dice": [3, 4]}}
    waiting = screen.ask("party_roll", **asked, rolls=[roll])["waiting"]
    assert [each[0] for each in waiting["ask"]["choices"]] == ["arm", "leg"]
    assert waiting["so_far"]["parts"] == ["Ann", "punch (target Bob)", "dice [3 4]", "Hit!"]
    assert FILE.read_bytes() == PARTY.encode()
    roll |= {"answers": {"where": "leg"}, "seen": waiting["seen"]}
    assert "no longer holds" in screen.refusal("party_roll", **asked, rolls=[roll | {"dice": {"dice": [6, 6]}}])
    assert card(screen.ask("party_roll", **asked, rolls=[roll])["party"], "Bob")["fields"]["hurt.leg"] == 1


def test_real_dice_are_asked_for_one_handful_after_another(screen):
    def thrown(*faces):
        return screen.ask("party_roll", rule="luck", rolls=[{"throws": True, "dice": {"die": faces} if faces else {}}])

    assert thrown()["waiting"]["due"]["dice"][0]["faces"] == [1, 2, 3, 4, 5, 6]
    assert thrown(6)["waiting"]["due"]["text"] == "1d6"
    assert thrown(6, 2)["party"]["log"][0]["lines"][0]["parts"] == ["", "luck", "die [6 2!]", "8"]


def test_a_first_face_is_not_taken_for_the_total(screen):
    def thrown(dice):
        rolls = [{"throws": True, "dice": dice}]
        return screen.ask("party_roll", rule="damage", rolls=rolls, text=BRAWL + "rule damage\n  result d6! + d8!\n")

    due = thrown({})["waiting"]["due"]
    assert (due["text"], due["summed"]) == ("1d6", "1d6 + 1d8")
    assert thrown({"result": [3]})["waiting"]["due"]["text"] == "1d8"
    assert thrown({"result": 3})["party"]["log"][0]["lines"][0]["parts"][3] == "3"


def test_real_cards_are_asked_for_by_their_deck(screen):
    text = "ruleset brawl\ndeck old_tarot: 1..4\nrule deal\n  pool hand = draw(old_tarot, 2)\n  result highest(hand)\n"
    due = screen.ask("party_dice", rule="deal", text=text)["due"]
    assert (due["deck"], due["dice"][0]["count"], due["dice"][0]["faces"]) == ("old tarot", 2, [1, 2, 3, 4])


def test_a_group_rolls_in_turn_as_one_change(screen):
    rolls = [{"who": who, "dice": {"dice": [8]}, "answers": {"where": "arm"}} for who in ("Ann", "Bob", "Orc")]
    asked = {"rule": "punch", "inputs": {"target": "Bob"}}
    assert screen.ask("party_roll", **asked, rolls=[*rolls[:2], rolls[2] | {"answers": {}}])["waiting"]["place"] == 2
    party = screen.ask("party_roll", **asked, rolls=rolls)["party"]
    assert lines(party)[1] == "Bob: Pick someone else." and "hurt arm 1 → 2" in lines(party)[2]
    done("party crew.toml undo")
    assert FILE.read_bytes() == PARTY.encode()
    assert screen.refusal("party_roll", **asked, rolls=rolls[1:2]) == "Pick someone else."


def test_an_old_roll_is_explained_on_the_sheets_that_it_saw(screen):
    roll = screen.punch("Ann", "Orc", 7, "leg")["log"][0]["lines"][0]["roll"]
    screen.change("remove", name="Orc")
    told = screen.ask("explain", roll=roll)
    assert (told["result"], told["effects"][0]["after"]) == ("Hit!", "3")
    assert (
        "rules have changed"
        in screen.ask("explain", roll=roll, text=BRAWL.replace(">= 7", ">= 8"))["problem"]["message"]
    )


def test_a_scene_is_one_change(screen):
    party = screen.ask("party_roll", rule="bout", inputs={"b": "Bob"}, rolls=[{"who": "Ann"}], seed=1)["party"]
    assert card(party, "Bob")["fields"]["hurt.leg"] == 3 and len(party["log"]) == 1
    assert len(screen.ask("explain", roll=party["log"][0]["lines"][0]["roll"])["scene"]["rounds"]) >= 3


def test_rolls_made_at_once_all_count(screen):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda limb: screen.punch("Ann", "Bob", 12, limb), ["arm", "leg"] * 3))
    assert card(screen.ask(), "Bob")["fields"] == {"speed": 0, "hurt.arm": 3, "hurt.leg": 3}


def test_undo_and_next_refuse_to_act_on_what_the_screen_has_not_shown(screen):
    seen = screen.order(Ann=1, Bob=2)["version"]
    done("party crew.toml set Ann speed=5")
    for change in ("undo", "next"):
        assert "has changed" in screen.refusal("party_change", change=change, version=seen)
    assert lines(screen.ask())[0] == "Corrected Ann: speed 3 → 5."


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.rstrip().encode("utf-16"),
        lambda text: text.replace("[characters.Ann]\nspeed", "[characters]\nAnn.speed").encode(),
        lambda text: text.replace("speed = 3", 'bio = """\n# rulesdsl table: {}\n"""\nspeed = 3').encode(),
    ],
)
def test_a_file_as_people_save_it_keeps_its_comments_and_comes_back_whole(screen, saved):
    FILE.write_bytes(saved(PARTY))
    screen.order(Ann=6, Bob=1)
    party = screen.change("correct", name="Ann", called="Zoé", fields={"hurt.arm": 1})
    assert turn(party) == (1, "Zoé") and card(party, "Zoé")["fields"] == {"speed": 3, "hurt.arm": 1, "hurt.leg": 0}
    assert b"# quick" in FILE.read_bytes() and b"# Our heroes" in FILE.read_bytes()
    screen.change("undo")
    screen.change("undo")
    assert FILE.read_bytes() == saved(PARTY)


def test_a_note_is_read_only_with_the_step_that_it_was_written_for(screen):
    screen.punch("Ann", "Bob", 2)
    note = Path(".crew.toml.undo/000000001.note")
    left_behind = note.read_bytes()
    done("party crew.toml undo")
    done("party crew.toml remove Bob")
    for kept in (left_behind, note.read_bytes()[:-9], note.read_bytes()[:65] + b"[[1], {}]"):
        note.write_bytes(kept)
        assert lines(screen.ask()) == ["remove Bob"]


@pytest.mark.parametrize(("name", "steps"), [("bundled", 0), ("destin", 7), ("impact", 0), ("ties", 0)])
def test_a_party_of_the_first_release_opens_whole_with_its_history(tmp_path, name, steps):
    shutil.copytree(Path(__file__).parent.parent / "released/0.1.0", tmp_path, dirs_exist_ok=True)
    path = tmp_path / f"party/{name}.toml"
    workspace = workspace_of_party(None, str(path))
    text = answer(workspace, "open", workspace.first._asdict()).data["text"]
    screen = Screen(workspace, party=workspace.party, text=text, **workspace.first._asdict())
    party = screen.ask()
    assert [it["name"] for it in party["characters"]] == list(tomllib.loads(path.read_text("utf-8"))["characters"])
    assert [len(screen.change("undo")["log"]) for _ in party["log"]] == list(reversed(range(steps)))


def test_a_page_without_a_disk_starts_a_party_and_undoes():
    folder = PageFolder({"brawl.rules": BRAWL})
    screen = Screen(Workspace(folder))
    assert screen.ask()["characters"] == [] and folder.changes == {}
    screen.change("add", name="Imp", count=2)
    assert "hurt arm 0 → 1" in lines(screen.punch("Imp 1", "Imp 2", 9, "arm"))[0]
    again = Screen(Workspace(PageFolder(folder.contents)))
    assert lines(again.change("undo")) == ["Added Imp 1, Imp 2."]
    assert again.change("undo")["characters"] == []
    assert again.ask("parties")["parties"][0] | {"rules": None} == {
        "path": "crew.toml", "rules": None, "count": 0, "own": True, "inherited": False,
    }  # fmt: skip


def test_the_rules_are_the_text_in_the_editor(screen):
    assert "Hit!" in lines(screen.punch("Ann", "Bob", 2, "arm", text=BRAWL.replace(">= 7", ">= 2")))[0]
    assert screen.ask(text=BRAWL + "rule\n")["in_rules"]
    assert "neither that ruleset nor a fork" in screen.ask(path="b.rules", text="ruleset b\n")["problem"]["message"]
    draft = {"path": "draft.rules", "party": "new.toml", "change": "add", "name": "Ann"}
    assert "is not saved yet" in screen.refusal("party_change", **draft) and not Path("new.toml").exists()


def test_only_party_files_of_the_folder_are_reached(screen, tmp_path):
    Path("pyproject.toml").write_text('[project]\nname = "secret"\n')
    Path("inner").mkdir()
    Path("inner/link.toml").symlink_to(tmp_path / FILE)
    Path("inner/far.toml").write_text('rules = "../brawl.rules"\n')
    assert "not a party file" in screen.refusal("party", party="pyproject.toml")
    assert "not the name of a party file" in screen.refusal("party_change", party="x.py", change="add", name="A")
    inner = Screen(workspace_at("inner"))
    for name in ("../crew.toml", "link.toml"):
        assert "outside" in inner.refusal("party", party=name)
    assert "outside" in inner.ask(party="far.toml")["problem"]["message"]
    assert [each["path"] for each in inner.ask("parties")["parties"]] == ["far.toml"]


def test_a_history_that_is_a_link_out_of_the_folder_is_neither_read_nor_written(screen, tmp_path):
    screen.punch("Ann", "Bob", 2)
    history = sorted(Path(".crew.toml.undo").iterdir())
    Path("inner").mkdir()
    for name in ("brawl.rules", FILE):
        shutil.copy(name, "inner")
    Path("inner/.crew.toml.undo").symlink_to(tmp_path / ".crew.toml.undo")
    inner = Screen(workspace_at("inner"))
    assert inner.ask()["log"] == []
    assert "leads outside" in inner.refusal("party_change", change="remove", name="Bob")
    assert sorted(Path(".crew.toml.undo").iterdir()) == history


def test_a_studio_started_on_a_party_opens_its_rules(screen, tmp_path):
    def opened(path, party):
        workspace = workspace_of_party(path, party)
        return workspace.root, workspace.first, workspace.party

    Path("inner").mkdir()
    Path("inner/far.toml").write_text('rules = "../brawl.rules"\n')
    assert opened(None, "crew.toml") == (tmp_path, WorkspaceFile("brawl.rules"), "crew.toml")
    assert opened(None, "inner/far.toml") == (tmp_path, WorkspaceFile("brawl.rules"), "inner/far.toml")
    assert opened("destin", "inner/new.toml") == (tmp_path, WorkspaceFile("destin", True), "inner/new.toml")
    for path, party, words in [
        ("destin", "crew.toml", "neither that ruleset"),
        ("inner", "inner/far.toml", "outside the folder"),
        (None, "nowhere/new.toml", "no party file"),
    ]:
        with pytest.raises(RulesError, match=words):
            workspace_of_party(path, party)
