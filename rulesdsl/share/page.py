"""Puts the studio's own page, a game, its rulebook and the program together as one HTML file."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html import escape
from pathlib import Path

from rulesdsl.forks import Family
from rulesdsl.messages import say
from rulesdsl.render.text import safe
from rulesdsl.service.workspace import WorkspaceFile
from rulesdsl.share.program import licences, program
from rulesdsl.share.rulebook import shown_book
from rulesdsl.share.runtime import ADDRESS, HASHES, VERSION
from rulesdsl.studio.wording import STATIC, with_translations

_SHARED = STATIC / "shared"
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}' blob: data: 'wasm-unsafe-eval'; worker-src data:; "
    "style-src 'nonce-{nonce}'; style-src-attr 'unsafe-inline'; img-src data:; connect-src {source}; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types page"
)
_IMPORT = re.compile(r'(\bfrom |\bimport[ (])"(\.\.?/[^"]+)"')


def shared_page(
    family: Family,
    first: WorkspaceFile,
    files: Mapping[str, bytes],
    runtime: Mapping[str, bytes] | None = None,
    language: str | None = None,
) -> str:
    """Without `runtime`, the page fetches it. `language` is spoken in place of the browser's.

    The same game gives the same bytes. All that a user wrote is in base64, but for the escaped title and rulebook.
    """
    book = shown_book(family)
    game = {"name": family.name, "first": first._asdict(), "files": {name: _base64(files[name]) for name in files}}
    # A kept snapshot is good only for a page that would have made the same one.
    build = _digest(VERSION.encode() + _text(_SHARED / "worker.js").encode() + program())
    blocks = {
        "game": _json({"key": _digest(_json(game)), **game}),
        "runtime": _json({"address": ADDRESS, "hashes": HASHES, "build": build}),
        "scripts": _gzipped(_json(_scripts())),
        "program": program(),
        **{name: _gzipped(data) for name, data in (runtime or {}).items()},
    }
    # A text can't hold its own hash, so no rule file can know the nonce.
    nonce = _digest(b"".join(blocks.values()))
    policy = _POLICY.format(nonce=nonce, source="'none'" if runtime else ADDRESS)
    data = (f'<script id="{name}" type="text/plain">{_base64(block)}</script>\n' for name, block in blocks.items())
    parts = _parts(f'<style nonce="{nonce}">{book.style}</style><article>{book.markup}</article>')
    before, after = _studio_page(nonce, policy, language).split("<body>")
    before = re.sub("(?<=<title>).*(?=</title>)", lambda _: escape(safe(book.title)), before)
    boot = f'<script nonce="{nonce}">{_text(_SHARED / "boot.js")}</script>\n'
    return f'{before}<body class="reading">\n{parts}' + after.replace("</body>", "".join([*data, boot, "</body>"]))


def _parts(book: str) -> str:
    """What is read where no script runs can't follow the browser's language, so it is in that of the rulebook."""
    slots = {
        "book": book,
        "scriptless": say("This is the rulebook. To roll and edit, open the file in a browser that runs JavaScript."),
        "outdated": say(
            "This is the rulebook. To roll and edit, open the file in a recent Chrome, Edge, Firefox or Safari."
        ),
    }
    return re.sub(r"<!--(\w+)-->", lambda slot: slots[slot[1]], _text(_SHARED / "parts.html"))


def _studio_page(nonce: str, policy: str, language: str | None) -> str:
    """With its styles and pictures inside, and without its script, which `boot.js` starts."""
    page = _text(STATIC / "index.html").replace("{nonce}", nonce)
    page = page.replace("</head>", '<link rel="stylesheet" href="static/shared/shared.css" /></head>')
    page = re.sub(r'<script type="module" .*?</script>|<noscript>.*?</noscript>', "", page)
    page = re.sub(
        r'<link rel="stylesheet" href="static/(.+?)" />',
        lambda link: f'<style nonce="{nonce}">{_text(STATIC / link[1])}</style>',
        page,
    )
    page = re.sub(
        r'"static/([^"]+\.svg)"',
        lambda picture: f'"data:image/svg+xml;base64,{_base64((STATIC / picture[1]).read_bytes())}"',
        page,
    )
    guards = f'<meta http-equiv="Content-Security-Policy" content="{policy}" />'
    return with_translations(re.sub("<meta charset.*?>", lambda tag: tag[0] + guards, page), language)


def _scripts() -> dict[str, str]:
    """Every module by its path, and the licences. A module in a blob can import only by an import map's names."""
    notices = [*licences(), _text(_SHARED / "LICENSES.txt"), _text(STATIC / "vendor/LICENSES.txt")]
    return {_name(path): _module(path) for path in sorted(STATIC.rglob("*.js"))} | {"licences": "\n".join(notices)}


def _module(path: Path) -> str:
    return _IMPORT.sub(lambda found: f'{found[1]}"{_name(path.parent / found[2])}"', _text(path))


def _name(path: Path) -> str:
    return path.resolve().relative_to(STATIC.resolve()).as_posix()


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _json(value: object) -> bytes:
    return json.dumps(value).encode()


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _gzipped(data: bytes) -> bytes:
    return gzip.compress(data, 6, mtime=0)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]
