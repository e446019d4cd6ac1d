"""Shared pages for the tests: Pyodide from npm, a page's blocks, and a stand-in for the CDN."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from pathlib import Path

import pytest
from filelock import FileLock

from rulesdsl.share.runtime import ADDRESS, VERSION
from tests.cli.calling import run


def program_named(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("RULESDSL_REQUIRE_BROWSER") else pytest.skip)(f"this test needs `{names[0]}`")
    return path


def pyodide_in(folder):
    """The npm package's folder. It is fetched once, whatever the number of processes."""
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            quietly = ["--silent", "--no-save", "--no-audit", "--ignore-scripts"]
            subprocess.run(
                [program_named("npm"), "install", *quietly, "--prefix", folder, f"pyodide@{VERSION}"], check=True
            )
            (folder / "installed").touch()
    return folder / "node_modules" / "pyodide"


def shared(path, *arguments):
    run("share -o", *map(str, (path, *arguments)))
    return Path(path).resolve()


def block(page, name):
    return b64decode(re.search(f'<script id="{name}" type="text/plain">(.*?)<', Path(page).read_text("utf-8"))[1])


def game_in(page):
    game = json.loads(block(page, "game"))
    return game | {"files": {name: b64decode(data) for name, data in game["files"].items()}}


def stand_in_for_the_cdn(page, runtime, change=lambda name, data: data):
    """`change` may alter a file, or give None for no network."""

    def serve(route):
        name = route.request.url.removeprefix(ADDRESS)
        if (body := change(name, (runtime / name).read_bytes())) is None:
            return route.abort()
        return route.fulfill(body=body, headers={"Access-Control-Allow-Origin": "*"})

    page.route(f"{ADDRESS}*", serve)
