"""The page in real Chromium, against a real server."""

import pytest

from tests.studio.browsing import button, expect, expect_chances, retype, write
from tests.studio.running import HEIST, SLOW, studio_in


def test_the_odds_follow_a_row_and_a_control(page):
    expect(page.locator(".token-dice").first).to_have_text("1d6")
    retype(page, "4-5", "| 3-5 | Partial |")
    retype(page, "1-3", "| 1-2 | Failure |")
    expect_chances(page, "16.67%", "50.00%", "33.33%")
    page.get_by_role("switch", name="helped").press("Space")
    expect_chances(page, "30.56%", "58.33%", "11.11%")
    expect(page.get_by_role("switch", name="helped")).to_be_focused()
    page.get_by_role("spinbutton", name="skill").press("ArrowUp")
    expect_chances(page, "42.13%", "54.17%", "3.70%")
    expect(page.locator("#verdict")).to_have_text("No holes found")


def test_a_gap_shows_in_place_and_its_witness_plays(page):
    retype(page, "4-5", "| 5 | Partial |")
    expect(page.locator(".finding")).to_contain_text("no row for 4")
    expect(page.locator(".cm-line:has(.cm-lintRange-error)")).to_contain_text("table reading")
    expect(page.locator("#stale")).to_be_visible()
    page.get_by_role("button", name="Play this roll").click()
    expect(page.locator("#story .die")).to_have_text(["4"])
    expect(page.locator("#story")).to_contain_text("no row for 4")


def test_an_error_after_emoji_is_marked_exactly_and_leaves_the_chart_stale(page):
    write(page, HEIST + '  note n: "💥💥" if helpde\n')
    expect(page.locator(".cm-lintRange-error")).to_have_text("helpde")
    expect(page.locator("#stale")).to_be_visible()
    expect_chances(page, "16.67%", "33.33%", "50.00%")
    button(page, "Change to helped").click()
    expect(page.locator("#stale")).to_be_hidden()


def test_a_sweep_is_stacked_in_the_ladders_order(page):
    page.locator("#sweep").select_option("skill")
    expect(page.locator(".legend li")).to_have_text(["Success", "Partial", "Failure"])
    expect(page.locator(".stack")).to_have_count(4)
    expect(page.locator(".stack").nth(1)).to_have_accessible_name("Success 30.56%, Partial 44.44%, Failure 25.00%")


def test_a_roll_is_explained_and_its_ask_answered_in_place(page):
    write(page, 'rule a\n  pool p = 9d6\n  ask push: flag = false "Push?"\n  result sum(p)\n    bold: +100 if push\n')
    expect(page.locator("#rule")).to_have_value("a")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(button(page, "no")).to_be_focused()
    faces = [int(text.split()[0]) for text in page.locator("#story .die").all_inner_texts()]
    button(page, "yes").click()
    expect(page.locator(".result")).to_have_text(str(sum(faces) + 100))
    expect(page.locator(".used-line")).to_contain_text("bold: +100")


def test_a_fork_from_the_shelf_is_compared_with_its_parent_and_saved(page, studio):
    button(page, "Fork destin").click()
    expect(page.locator(".shift")).to_have_text(["="] * 5)
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text("amend test\n  amend table niveau\n    | 8 | Succès_partiel |\n")
    expect(page.locator(".shift")).to_have_text(["=", "=", "▲ 13.89", "▼ 13.89", "="])
    page.keyboard.press("ControlOrMeta+s")
    page.get_by_label("File name").fill("heist")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("already a file heist.rules")
    page.get_by_label("File name").fill("clément")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_have_text("Saved")
    assert "| 8 | Succès_partiel |" in (studio.folder / "clément.rules").read_text(encoding="utf-8")
    assert (studio.folder / "heist.rules").read_text() == HEIST


def test_fork_this_saves_the_parent_first_and_a_new_file_keeps_the_other_open(page, studio):
    retype(page, "pool dice", "pool dice = 2d6")
    button(page, "Fork this").click()
    expect(page.locator(".cm-content")).to_contain_text('extends "heist.rules"')
    expect_chances(page, "30.56%", "44.44%", "25.00%")
    assert "= 2d6" in (studio.folder / "heist.rules").read_text()
    button(page, "New file").click()
    expect(page.locator("#drafts .entry")).to_have_text(["heist_house.rules", "my_game.rules"])
    expect(page.locator("#files .entry")).to_have_text(["heist.rules"])


@pytest.mark.parametrize(
    ("choice", "on_disk", "in_editor"),
    [
        ("Overwrite with mine", "mine", "mine"),
        ("Load the disk’s version", "theirs", "theirs"),
        ("Cancel", "theirs", "mine"),
    ],
)
def test_a_conflict_is_the_users_to_settle(page, studio, choice, on_disk, in_editor):
    file = studio.folder / "heist.rules"
    write(page, HEIST + "# mine")
    file.write_text(HEIST + "# theirs")
    button(page, "Save").click()
    expect(page.locator("dialog pre")).to_have_text(["# mine", "# theirs"])
    assert file.read_text().endswith("# theirs")
    button(page, choice).click()
    expect(page.locator("#state")).to_have_text("Saved" if on_disk == in_editor else "Unsaved changes")
    expect(page.locator(".cm-line").last).to_have_text(f"# {in_editor}")
    assert file.read_text() == f"{HEIST}# {on_disk}"


def test_a_change_made_elsewhere_is_taken_up_on_return(page, studio):
    (studio.folder / "heist.rules").write_text(HEIST.replace("= 1d6", "= 2d6"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect_chances(page, "30.56%", "44.44%", "25.00%")
    expect(page.locator("#state")).to_have_text("Saved")


def test_closing_with_unsaved_work_warns(page):
    retype(page, "4-5", "| 5 | Partial |")
    button(page, "New file").click()
    expect(page.locator("#name")).to_have_text("my_game.rules")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    # Chromium sometimes crashes when a context is closed just after this dialog was dismissed.
    with page.expect_event("close"):
        warning.value.accept()


def test_users_text_stays_text(page):
    markup = "<img src=x onerror=alert(1)><b>x</b>"
    write(page, f'rule a "{markup}"\n  input n: flag "{markup}"\n  result "{markup}"\n  note m: "{markup}"\n')
    expect(page.locator("#chart tbody th")).to_have_text([markup])
    button(page, "Roll").click()
    for selector in ("#about", ".result", ".note"):
        expect(page.locator(selector)).to_have_text(markup)
    expect(page.locator("main img[src=x]")).to_have_count(0)


def test_an_edit_overtakes_a_slow_question(page):
    write(page, SLOW)
    button(page, "Estimate by rolling").click()
    write(page, "rule slow\n  result d4 = 1\n")
    expect_chances(page, "25.00%", "75.00%")


def test_a_tablet_keeps_text_and_chart_in_sight_and_tab_leaves_the_editor(page):
    page.set_viewport_size({"width": 768, "height": 1024})
    expect(page.locator("#library")).to_be_hidden()
    for selector in ("#editor", "#chart", "#save"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#verdict")).to_have_text("No holes found")
    page.locator(".cm-content").press("Tab")
    expect(page.locator("#rule")).to_be_focused()


def test_unsaved_work_outlives_a_restart(page, studio):
    with studio_in(studio.folder) as first:
        page.goto(first.address)
        expect(page.locator("#verdict")).to_have_text("No holes found")
    write(page, "rule a\n  result d2\n")
    expect(page.locator("#banner")).to_contain_text("The studio has stopped")
    with studio_in(studio.folder, port=first.port) as second:
        page.goto(second.address)
        expect_chances(page, "50.00%", "50.00%")
        expect(page.locator("#banner")).to_be_hidden()


def test_a_witness_names_each_input_that_is_not_at_its_default(page):
    inputs = "  input n: 0..1 = 1\n  input f: flag = true\n  input idle: 0..1 = 0\n"
    write(page, f"rule r\n{inputs}  result 6 / (n + (if f then 1 else 0)) + idle\n")
    expect(page.locator(".witness span")).to_have_text("n = 0 · f = false")
