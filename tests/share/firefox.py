"""Real Firefox, through Marionette: its own protocol of JSON on a socket. Playwright drives only a build of its own."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.share.pages import program_named

SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "intl.accept_languages": "en"}
SELECT_ALL = "\ue009a"


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self.send("NewSession")
        self.send("SetTimeouts", implicit=60_000)

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        data = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(data), data))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result and result.get("value")

    def find(self, xpath):
        """Waits for it."""
        return next(iter(self.send("FindElement", using="xpath", value=xpath).values()))

    def click(self, xpath):
        self.send("ElementClick", id=self.find(xpath))

    def text(self, xpath):
        return self.send("GetElementText", id=self.find(xpath))

    def write(self, text):
        for keys in (SELECT_ALL, text):
            self.send("ElementSendKeys", id=self.find("//*[@contenteditable='true']"), text=keys)


@contextmanager
def firefox(profile):
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{key}", {json.dumps(to)});\n' for key, to in SETTINGS.items())
    )
    words = [program_named("firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, "Firefox didn't start"
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
