"""Starting and stopping, and work that nobody waits for any more."""

import subprocess
from contextlib import closing

import pytest

from rulesdsl.studio import server
from rulesdsl.studio.server import WORKERS
from tests.studio.running import HEIST, SLOW, command, studio_in

ENDLESS = {"path": "slow.rules", "text": SLOW, "estimate": True, "sweep": {"name": "n"}}


def refusal_of(folder, *arguments):
    done = subprocess.run(command(*arguments, "--no-browser"), cwd=folder, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_busy_port_is_named(studio):
    assert f"port {studio.port}: another program is using it" in refusal_of(studio.folder, "--port", studio.port)


def test_the_usual_port_gives_way_when_busy(studio, monkeypatch):
    monkeypatch.setattr(server, "USUAL_PORT", studio.port)
    with server.listen(None) as listener:
        assert listener.getsockname()[1] != studio.port


@pytest.mark.parametrize(("path", "words"), [("hiest.rules", "heist.rules"), ("party.toml", "which rules it follows")])
def test_a_wrong_path_is_refused(studio, path, words):
    (studio.folder / "party.toml").write_text("format = 1")
    assert words in refusal_of(studio.folder, path)


def test_slow_questions_never_hold_up_the_next_edit(studio):
    """There are more of them than workers, and each would take hours: an answer shows that dropped ones were ended."""
    dropped = [studio.begin("odds", **ENDLESS) for _ in range(WORKERS)]
    assert studio.ask("open", path="heist.rules")["text"] == HEIST
    for connection in dropped:
        connection.close()
    with closing(studio.begin("odds", **ENDLESS)):
        assert studio.ask("outline", path="heist.rules", text=HEIST)["rule"] == "action"


def test_ctrl_c_stops_it_quietly_in_the_middle_of_a_question(tmp_path):
    (tmp_path / "anyio.py").write_text("raise SystemExit('a worker imported from the open folder')")
    with studio_in(tmp_path, "pbta") as studio, closing(studio.begin("odds", **ENDLESS)):
        assert studio.ask("library")["first"] == {"path": "pbta", "bundled": True}
        assert studio.ask("outline", path="heist.rules", text=HEIST)["rule"] == "action"
        assert studio.stop() == 0
        assert studio.process.stderr.read().splitlines()[1:] == ["The studio has stopped."]
