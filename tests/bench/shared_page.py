"""Times a shared page in Chromium: to its first odds, and from an edit to new odds beside the served studio.

    shared_page.py PYODIDE_FOLDER

The page holds Destin and its runtime, and opens from `file://`. Times are the wall clock's, as the page itself sees it.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

STARTS, EDITS = 3, 11
TYPING_PAUSE = 160
"""As in checks.js: both pages wait this long for the next key."""
RULESDSL = [sys.executable, "-P", "-m", "rulesdsl"]
WATCH = """
const times = (window.times = {});
const chances = () => [...document.querySelectorAll("#chart .chance")].map((each) => each.textContent).join();
let shown = "";
addEventListener("beforeinput", () => Object.assign(times, { edit: performance.now(), odds: null }), true);
new MutationObserver(() => {
  if (chances() && chances() !== shown) [shown, times.odds] = [chances(), performance.now()];
}).observe(document, { childList: true, subtree: true });
"""


def first_odds(page, address):
    page.goto(address)
    page.wait_for_function("() => times.odds", polling=200, timeout=120_000)
    page.wait_for_timeout(2000)
    return page.evaluate("times.odds")


def edit(page):
    """Moves the edge between two rows of the first rule's table, there and back."""
    page.locator(".cm-line", has_text="6-8").first.click()
    page.keyboard.press("Home")
    took = []
    for turn in range(EDITS + 1):
        page.keyboard.press("Shift+ArrowDown")
        page.keyboard.press("Shift+End")
        low, high = ("6-8", "9-10") if turn % 2 else ("6-7", "8-10")
        page.keyboard.insert_text(f"| {low} | Échec |\n    | {high} | Succès_partiel |")
        page.wait_for_function("() => times.odds", polling=200)
        took.append(page.evaluate("times.odds - times.edit"))
        page.wait_for_timeout(800)
        page.keyboard.press("ArrowUp")
        page.keyboard.press("End")
        page.keyboard.press("Home")
    return median(took[1:])


def main():
    chromium = {"executable_path": shutil.which("chromium"), "args": ["--disable-background-networking"]}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        light, whole = Path(folder, "light.html"), Path(folder, "whole.html")
        for words in (["-o", light], ["-o", whole, "--runtime", sys.argv[1]]):
            subprocess.run([*RULESDSL, "share", "destin", *words], check=True, stderr=subprocess.DEVNULL)
        print(f"size: {light.stat().st_size / 1e6:.2f} MB, and {whole.stat().st_size / 1e6:.2f} MB with the runtime")

        def visit(profile, address, then=lambda page: None):
            with playwright.chromium.launch_persistent_context(Path(folder, profile), **chromium) as context:
                context.add_init_script(WATCH)
                page = context.new_page()
                page.wait_for_timeout(1500)  # The browser's own start is not the page's.
                return first_odds(page, address), then(page)

        cold = [visit(f"profile {turn}", whole.as_uri())[0] for turn in range(STARTS)]
        print(f"first odds, first visit: {', '.join(f'{each / 1000:.2f}' for each in cold)} s", flush=True)
        again, shared = visit("profile 0", whole.as_uri(), edit)
        print(f"first odds, later visit: {again / 1000:.2f} s", flush=True)
        words = [*RULESDSL, "studio", "destin", "--port", "0", "--no-browser"]
        with subprocess.Popen(
            words, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as studio:
            try:
                served = visit("served", studio.stdout.readline().split()[-1], edit)[1]
            finally:
                studio.terminate()
        for title, pause in (("an edit to new odds", 0), ("the same, less the typing pause", TYPING_PAUSE)):
            ours, theirs = shared - pause, served - pause
            print(f"{title}: shared {ours:.0f} ms, served {theirs:.0f} ms, {ours / theirs:.2f} ×")


if __name__ == "__main__":
    main()
