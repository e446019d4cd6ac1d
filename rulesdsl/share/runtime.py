"""The one Pyodide that a shared page runs on: where it is published, its files' hashes, and a local copy of it."""

import json
from base64 import b64encode
from contextlib import suppress
from hashlib import sha384
from pathlib import Path

from rulesdsl.errors import RulesError
from rulesdsl.files import on_disk
from rulesdsl.messages import Message
from rulesdsl.words import printable

VERSION = "314.0.8"
ADDRESS = f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/"
HASHES = {
    "pyodide.mjs": "sha384-VR+eYp8LZKGhhQ7Nql3TONJIMizM0VRxz87k6V7IyuQHElicjy7ULmkOuB2LFR3b",
    "pyodide-lock.json": "sha384-o8SQQvpVlZnOl04+3dFTJipKxul9GbViVusA379wlOrfHSgxbzt0yPiqCTxOiYES",
    "pyodide.asm.mjs": "sha384-zZV4ZBUhsbFzcmaHqwfipWI/BS8YH7Duesu1Rrtyx1HRqFAyz+Mt/HRiMtNyWdwU",
    "pyodide.asm.wasm": "sha384-L3e25SSwmf8Q0I8qcgGD/PNkK1wyivO8lWFSko3xXQZ8uLNcYkZXJlX8LU3oVH/o",
    "python_stdlib.zip": "sha384-ShW1Tjb4ytDLumQGuwRa/PTLxHcN6agBzp2wIRZSJNK8tEt2QMRDnG69N58KhHqM",
}
"""Of the npm package's files, as Subresource Integrity writes them."""
_PLACES = ("", "package", "pyodide", "node_modules/pyodide")
"""The package itself, or the folder in which it was unpacked or installed."""
_GET_IT = Message(
    "Run `npm install pyodide@{version}` and give `--runtime node_modules/pyodide`, or leave `--runtime` out.",
    version=VERSION,
)


def read_runtime(folder: str) -> dict[str, bytes]:
    """The files of the npm package in this folder. Refuses any other than the pinned one."""
    shown = printable(folder)
    found = {path: version for place in _PLACES if (version := _version(path := on_disk(Path(folder, place))))}
    if not found:
        cause = Message("`{folder}` is not a folder that holds the npm package `pyodide`.", folder=shown)
        raise RulesError.of("file", cause, _GET_IT)
    package, version = next(iter(found.items()))
    if version != VERSION:
        cause = Message("`{folder}` holds Pyodide {found}, and a shared page runs on Pyodide {version}.", folder=shown)
        raise RulesError.of("file", cause.given(found=printable(version)[:40], version=VERSION), _GET_IT)
    return {name: _checked(package / name, shown) for name in HASHES}


def _version(package: Path) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        manifest = json.loads((package / "package.json").read_bytes())
        if manifest["name"] == "pyodide":
            return str(manifest["version"])
    return None


def _checked(path: Path, shown: str) -> bytes:
    try:
        data = path.read_bytes()
    except OSError:
        cause = Message("The file `{name}` is missing from `{folder}`, or can't be read.")
    else:
        if f"sha384-{b64encode(sha384(data).digest()).decode()}" == HASHES[path.name]:
            return data
        cause = Message("The file `{name}` in `{folder}` is not the one that Pyodide published.")
    raise RulesError.of("file", cause.given(name=path.name, folder=shown), _GET_IT)
