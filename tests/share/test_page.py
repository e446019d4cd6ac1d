"""The shared page in real Chromium, from `file://` and offline.

Python's first start takes seconds, so each test is a long story, and all share one profile and so one snapshot.
"""

from contextlib import contextmanager
from pathlib import Path

import pytest

from rulesdsl.share.runtime import ADDRESS
from tests.cli.calling import data, run
from tests.cli.calling import write as write_file
from tests.share.pages import game_in, shared, stand_in_for_the_cdn
from tests.studio.browsing import PHONE, button, chromium_with, expect, expect_chances, retype, text_of
from tests.studio.running import HEIST, SLOW

MARKUP = "</script><!-- <img src=https://example.invalid/a onerror=x()>"
MARCH = """\
sheet hero
  field hp: 0..99 = 50
scene march
  input who: hero
  play day: walk(who = who)
  at most 3 rounds
  result who.hp
rule walk
  input who: hero
  result d1
  effect tire: who.hp -= result
"""
ASK_SLOWLY = """async (text) => {
  window.slow = Object.assign(new (await import("server.js")).Lane("odds"), { answered: false });
  const question = { path: "slow.rules", text, rule: "slow", inputs: {}, sweep: { name: "n", first: 0, last: 20 } };
  slow.ask({ ...question, estimate: true }).then(() => (slow.answered = true));
}"""
NAME_ONCE_IN_SIGHT = "() => document.querySelector('body:not(.reading) #name')?.textContent"
FIRST_ODDS, EDITED_ODDS = ("16.67%", "33.33%", "50.00%"), ("16.67%", "50.00%", "33.33%")


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return tmp_path_factory.mktemp("profile")


@contextmanager
def tab(profile):
    """In a browser that has just been started. An error, or a request to any address but the CDN, fails."""
    faults, allowed = [], ("file:", "blob:", "data:", ADDRESS)
    with chromium_with(profile, offline=True, locale="en-US", viewport={"width": 1440, "height": 900}) as context:
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        expect.set_options(timeout=120_000)  # A first start, beside other tests on a small machine.
        yield context.new_page()
    assert not faults


def move_a_row(page):
    retype(page, "4-5", "| 3-5 | Partial |")
    retype(page, "1-3", "| 1-2 | Failure |")
    expect_chances(page, *EDITED_ODDS)


def downloaded(page, name):
    if not page.locator("dialog").count():
        page.locator("#work").click()
    with page.expect_download() as started:
        button(page, name).click()
    started.value.save_as(path := Path("downloads", started.value.suggested_filename).resolve())
    page.keyboard.press("Escape")
    return path


def open_files(page, *paths):
    page.locator("#work").click()
    with page.expect_file_chooser() as picker:
        button(page, "Open files…").click()
    picker.value.set_files(paths)


def warns_on_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_edits_move_the_odds_outlast_the_browser_and_leave_in_a_copy(profile, runtime):
    text = HEIST.replace("A pool of d6 read at its best die.", MARKUP)
    address = shared("heist.html", write_file("heist.rules", text), "--runtime", runtime).as_uri()
    with tab(profile) as page:
        page.goto(address)
        expect_chances(page, *FIRST_ODDS)
        assert text_of(page) == text and not warns_on_leaving(page)

        page.get_by_role("spinbutton", name="skill").fill("3")
        button(page, "Roll").click()
        seed = page.locator(".seed").inner_text().split()[-1]
        faces = [int(each.split()[0]) for each in page.locator("#story .die").all_inner_texts()]
        assert faces == data("roll heist.rules skill=3 --seed", seed)["dice"]["dice"]
        button(page, "Reset").click()

        page.evaluate(ASK_SLOWLY, SLOW)
        move_a_row(page)
        assert page.evaluate("slow.answered") is False
        workers = page.workers
        page.evaluate("slow.drop()")
        assert any(page.wait_for_timeout(100) or set(workers) - set(page.workers) for _ in range(300))

        button(page, "Save").click()
        expect(page.locator("#state")).to_have_text("Saved in this browser")
        retype(page, "ladder", "ladder outcome: Success, Partial, Failure # Unsaved.")
        expect(page.locator("#kept")).to_have_text("1 file is only in this browser.")
        assert warns_on_leaving(page)
        edited = text_of(page)

    with tab(profile) as page:
        page.goto(address)
        expect_chances(page, *EDITED_ODDS)
        assert text_of(page) == edited
        assert downloaded(page, "Download heist.rules").read_text("utf-8") == edited
        expect(page.locator("#kept")).to_contain_text("Changes are kept in this browser")
        assert not warns_on_leaving(page)

        copy = downloaded(page, "Save a copy of this page")
        assert game_in(copy)["files"] == {"heist.rules": edited.encode()}
        page.goto(copy.as_uri())
        expect_chances(page, *EDITED_ODDS)
        expect(page.locator("#state")).to_have_text("Saved in this browser")
        expect(page.locator("#earlier")).to_be_hidden()
        assert MARKUP in page.locator("#rulebook .lead").first.text_content()
        expect(page.locator("#rulebook td", has_text="3 to 5")).to_have_count(1)


def test_a_light_page_runs_only_the_pinned_runtime_and_a_newer_version_offers_earlier_work(profile, runtime):
    text = HEIST.replace("ruleset heist", "ruleset caper")
    address = shared("caper.html", write_file("caper.rules", text)).as_uri()
    with tab(profile) as page:
        stand_in_for_the_cdn(page, runtime, lambda name, data: None)
        page.goto(address)
        expect(page.locator("#stage")).to_contain_text("Python could not be fetched from cdn.jsdelivr.net")
        expect(page.get_by_text("A pool of d6 read at its best die.")).to_be_visible()
        stand_in_for_the_cdn(page, runtime, lambda name, data: data + b" " * (name == "pyodide.asm.mjs"))
        button(page, "Try again").click()
        expect(page.locator("#stage")).to_contain_text("is not the Python that this page expects")
        assert not page.workers
        stand_in_for_the_cdn(page, runtime)
        button(page, "Try again").click()
        assert page.wait_for_function(NAME_ONCE_IN_SIGHT, timeout=120_000).json_value() == "caper.rules"
        expect_chances(page, *FIRST_ODDS)

        move_a_row(page)
        button(page, "Rulebook").click()
        expect(page.locator("#rulebook td", has_text="3 to 5")).to_be_visible()
        button(page, "Back").click()
        open_files(page, write_file("fork.rules", 'extends "caper.rules"\n# Été\n'.encode("utf-16")))
        expect(page.locator(".cm-line").nth(1)).to_have_text("# Été")

        shared("caper.html", write_file("caper.rules", text + "# Second edition.\n"))
        page.reload()
        expect_chances(page, *FIRST_ODDS)
        button(page, "Bring it in").click()
        expect(page.locator("dialog")).to_contain_text("yours now stands beside it: caper_mine.rules")
        page.keyboard.press("Escape")
        expect(page.locator("#files .entry")).to_have_text(["caper.rules", "caper_mine.rules", "fork.rules"])
        assert "| 3-5 |" in downloaded(page, "Download caper_mine.rules").read_text("utf-8")

        open_files(page, "downloads/caper_mine.rules", write_file("mine/caper.rules", "rule a\n  result d4 = 1\n"))
        button(page, "Replace").click()
        expect_chances(page, "25.00%", "75.00%")
        page.locator("#work").click()
        button(page, "Restore caper.rules").click()
        expect_chances(page, *FIRST_ODDS)


def test_a_party_plays_a_scene_that_outlasts_a_reload_and_goes_to_the_command_line(profile, runtime):
    def tap(*keys):
        for key in keys:
            page.locator(f'[data-key="{key}"]').click()

    write_file("games/march.rules", MARCH)
    write_file("table.toml", 'format = 1\nrules = "games/march.rules"\n[characters.Ada]\n')
    address = shared("march.html", "--party", "table.toml", "--runtime", runtime).as_uri()
    with tab(profile) as page:
        page.set_viewport_size(PHONE)
        page.goto(address)
        expect_chances(page, "100%")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        button(page, "Play").click()
        tap("card Ada", "rule march", "roll")
        expect(ada := page.locator('[data-key="card Ada"]')).to_contain_text("47")
        expect(page.locator("#kept")).to_have_text("1 file is only in this browser.")

        page.reload()
        expect(ada).to_contain_text("47")
        expect(page.locator(".log .line")).to_contain_text("march")
        party = downloaded(page, "Download table.toml")
        tap("undo")
        expect(ada).to_contain_text("50")

        write_file("downloads/march.rules", MARCH)
        run("party downloads/table.toml set Ada hp=12")
        open_files(page, party)
        button(page, "Replace").click()
        expect(ada).to_contain_text("12")
