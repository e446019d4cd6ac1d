"""The table in a real browser: on a phone by touch, and on a laptop by keyboard."""

from itertools import cycle

import pytest

from rulesdsl.party import actions
from rulesdsl.party.store import Store
from tests.studio.browsing import LAPTOP, PHONE, expect
from tests.studio.playing import BRAWL, PARTY

CORNERS = cycle([{"x": 6, "y": 6}, {"x": 36, "y": 36}])
"""Two quick taps on one spot would be a double tap."""


@pytest.fixture
def sit(browser, studio):
    """Opens the table of `brawl.rules`, with that party file or with none."""
    faults, contexts = [], []

    def sit(party, **device):
        (studio.folder / "heist.rules").unlink()
        (studio.folder / "brawl.rules").write_text(BRAWL)
        if party:
            (studio.folder / "crew.toml").write_text(party)
        contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.goto(studio.address)
        expect(page.locator("#name")).to_have_text("brawl.rules")
        page.locator("#to-table").click()
        return page

    yield sit
    for context in contexts:
        context.close()
    assert not faults


def key(page, name):
    return page.locator(f'[data-key="{name}"]')


def tap(page, *names):
    for name in names:
        key(page, name).tap(position=next(CORNERS))
        expect(page.locator("#play[aria-busy]")).to_have_count(0)


def test_a_fight_on_a_phone_outlasts_a_reload_and_follows_the_file(sit, studio):
    page = sit(PARTY, viewport=PHONE, has_touch=True)
    turn = page.locator(".turns p")
    tap(page, "arrange")
    page.get_by_role("button", name="Save").tap()
    expect(turn).to_have_text("Round 1 Ann")
    tap(page, "rule punch", "card Orc", "+ bonus")
    expect(page.locator(".dock .key li")).to_have_text(["Hit! 72.22%", "Miss 27.78%"])
    tap(page, "throws", "total 6", "answer leg")
    expect(key(page, "card Orc").locator(".status")).to_have_text("down")
    expect(key(page, "card Orc").locator(".hurt")).to_have_text("0/3")
    expect(key(page, "rule")).to_have_text("punch")
    tap(page, "card Ann", "by true", "face 1", "face 2")
    expect(turn).to_have_text("Round 2 Ann")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    page.reload()
    expect(page.locator(".latest b")).to_have_text("Miss")
    page.locator(".log .line", has_text="now down").tap()
    expect(page.locator("dialog .result")).to_have_text("Hit!")
    tap(page, "close", "undo")
    expect(turn).to_have_text("Round 1 Bob")
    expect(page.locator(".undone")).to_contain_text("Undone: Bob, punch (target Ann)")
    expect(key(page, "role target")).to_have_text("target Ann")
    actions.remove(Store(str(studio.folder / "crew.toml")), "Bob", None)
    expect(page.locator(".piece .name")).to_have_text(["Ann", "Orc"])


def test_a_party_is_started_copied_and_played_by_keyboard(sit, studio):
    page, name = sit(None, viewport=LAPTOP), "<b>Imp"
    key(page, "add").press("Enter")
    page.keyboard.type(f"{name}\n")
    key(page, f"sheet {name}").press("Enter")
    key(page, "copy").press("Enter")
    key(page, "number speed").focus()
    page.keyboard.type("9")
    page.keyboard.press("Tab")
    expect(key(page, "number speed")).to_have_value("5")
    expect(key(page, "number hurt.arm")).to_be_focused()
    key(page, "number copies").focus()
    page.keyboard.type("3\n")
    expect(page.locator(".piece .name")).to_have_text([name, f"{name} 2", f"{name} 3", f"{name} 4"])
    for each in ("group", "everyone", "rule luck"):
        key(page, each).press("Enter")
    expect(key(page, "roll")).to_be_focused()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".latest button.line")).to_have_count(4)
    page.keyboard.press("Control+z")
    expect(page.locator(".latest")).to_have_count(0)
    assert (studio.folder / "brawl_party.toml").read_text().count(name) == 4


def test_a_double_tap_or_a_key_held_down_does_not_roll_for_the_next(sit):
    page = sit(PARTY, viewport=PHONE, has_touch=True)
    tap(page, "arrange")
    page.get_by_role("button", name="Save").tap()
    expect(turn := page.locator(".turns p")).to_have_text("Round 1 Ann")
    for name in ("rule luck", "roll") * 3:
        key(page, name).press("Enter")
        expect(page.locator("#play[aria-busy]")).to_have_count(0)
    key(page, "roll").dispatch_event("click", {"detail": 1})
    expect(turn).to_have_text("Round 2 Bob")
    key(page, "roll").dispatch_event("click", {"detail": 2})
    key(page, "roll").dispatch_event("keydown", {"key": "Enter", "ctrlKey": True, "repeat": True})
    expect(page.locator("#play[aria-busy]")).to_have_count(0)
    expect(turn).to_have_text("Round 2 Bob")
