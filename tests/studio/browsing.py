"""Real Chromium on the studio's page, and what a user does there."""

import os
import shutil
from contextlib import contextmanager

import pytest

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    expect = sync_playwright = None

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIETLY = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 780}


def _launch_options():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not (path and sync_playwright):
        reason = "the studio's browser tests need `chromium` on the PATH, and the `playwright` package"
        (pytest.fail if os.environ.get("RULESDSL_REQUIRE_BROWSER") else pytest.skip)(reason)
    expect.set_options(timeout=30_000)
    return {"executable_path": path, "args": QUIETLY}


@contextmanager
def chromium():
    options = _launch_options()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**options)


@contextmanager
def chromium_with(profile, **settings):
    """A context whose storage is in that folder, and so outlasts the browser."""
    options = _launch_options() | settings
    with sync_playwright() as playwright, playwright.chromium.launch_persistent_context(profile, **options) as context:
        yield context


def expect_chances(page, *percents):
    expect(page.locator("#chart .chance")).to_have_text(list(percents))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def retype(page, old, new):
    """Replaces the line that holds `old`."""
    page.locator(".cm-line", has_text=old).first.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.type(new)


def write(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def text_of(page):
    """Of a document short enough to be drawn whole."""
    return "\n".join(page.locator(".cm-line").all_text_contents())


def come_back(page):
    """As from another program."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def open_file(page, name):
    page.locator("#files .entry, #drafts .entry").get_by_text(name, exact=True).click()
    expect(page.locator("#name")).to_have_text(name)


def open_new(page, studio, name, text):
    (studio.folder / name).write_bytes(text.encode())
    come_back(page)
    open_file(page, name)


def open_shelf(page, name):
    if page.locator("#library").is_hidden():
        page.locator("#toggle-library").click()
    page.locator("#shelf .entry").get_by_text(name.replace("_", " "), exact=True).click()
    expect(page.locator("#name")).to_have_text(f"{name}.rules")


def save_as(page, name):
    page.get_by_label("File name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)


def hold(page, call):
    """Keeps back each request for this call. Gives a function that waits for one, and then lets them all go."""
    held = []
    page.route(f"**/api/{call}", lambda route: held.append(route))

    def release(count=1):
        while len(held) < count:
            page.evaluate("new Promise(requestAnimationFrame)")
        for route in held:
            route.continue_()
        page.unroute(f"**/api/{call}")

    return release
