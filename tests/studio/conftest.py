import shutil
from pathlib import Path

import pytest

from rulesdsl.studio.disk import workspace_at
from tests.studio.browsing import chromium, expect_chances
from tests.studio.playing import BRAWL, FILE, PARTY, Screen
from tests.studio.running import HEIST, studio_in


@pytest.fixture(scope="session")
def running_studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio") / "campaign"
    folder.mkdir()
    with studio_in(folder) as studio:
        yield studio


@pytest.fixture
def studio(running_studio):
    """One server serves every test. Its folder holds just `heist.rules` at the start of each."""
    for entry in running_studio.folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    (running_studio.folder / "heist.rules").write_text(HEIST, encoding="utf-8")
    return running_studio


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, studio):
    """Open on `heist.rules`. A script's error, or a request to anything but this computer's studio, fails the test."""
    faults = []
    with browser.new_context(
        viewport={"width": 1440, "height": 900}, reduced_motion="reduce", locale="en-US"
    ) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        page.goto(studio.address)
        expect_chances(page, "16.67%", "33.33%", "50.00%")
        yield page
    assert not faults


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("brawl.rules").write_text(BRAWL)
    FILE.write_bytes(PARTY.encode())
    return Screen(workspace_at(None))
