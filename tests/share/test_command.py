"""`rulesdsl share`: what the file holds, and what the command refuses."""

import gzip
import json
import lzma
import re
import shutil
import sysconfig
from html.parser import HTMLParser
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.files import Memory
from rulesdsl.loader import bundled, compile_family, read_family
from rulesdsl.share.program import LIBRARIES
from rulesdsl.share.runtime import ADDRESS, HASHES, VERSION
from rulesdsl.studio.wording import STATIC
from tests.cli.calling import HEIST, run, write
from tests.share.pages import block, game_in, shared

FORK = 'extends "{}"\namend action\n  add note n: "A fork."\n'


def policy_of(page):
    policy = re.search('"Content-Security-Policy" content="(.*?)"', page.read_text("utf-8"))[1]
    return dict(each.split(" ", 1) for each in policy.split("; "))


def test_the_page_is_light_and_names_its_one_address():
    page = shared("shelf.html")
    assert page.stat().st_size < 2_000_000
    assert game_in(page)["first"] == {"path": next(iter(bundled())), "bundled": True}
    assert (policy_of(page)["default-src"], policy_of(page)["connect-src"]) == ("'none'", ADDRESS)
    assert json.loads(block(page, "runtime"))["hashes"] == HASHES
    assert f"Pyodide {VERSION}" in " ".join(run("share --help").stdout.split())


def test_it_tells_nothing_of_this_computer_and_carries_the_licences(folder):
    page = shared("game.html", write("heist.rules", HEIST))
    scripts = json.loads(gzip.decompress(block(page, "scripts")))
    inside = [page.read_text("utf-8"), lzma.decompress(block(page, "program")).decode(), str([scripts, game_in(page)])]
    for path in (folder, Path(rulesdsl.__file__).parent, sysconfig.get_path("purelib")):
        assert not any(str(path) in text for text in inside)
    notices = dict(re.findall(r"==== (\S+)[^\n]*====\n(.*?)(?=^==== |\Z)", scripts["licences"], re.S | re.M))
    notices = {name.replace("_", "-"): text for name, text in notices.items()}
    assert all("Permission" in notices[name] or "Apache" in notices[name] for name in (*LIBRARIES, "@codemirror/view"))
    assert "Blades in the Dark" in notices["rulesdsl"] and "Mozilla Public License" in notices["Pyodide"]


def test_the_same_game_gives_the_same_file_and_another_has_its_own_place_in_the_browser():
    first = shared("a.html", write("heist.rules", HEIST))
    assert shared("b.html", write("moved/heist.rules", HEIST)).read_bytes() == first.read_bytes()
    assert game_in(shared("c.html", write("heist.rules", HEIST + "# Newer.\n")))["key"] != game_in(first)["key"]


def test_pages_start_from_the_same_snapshot_only_if_they_would_make_the_same_one(monkeypatch):
    def build(result="d6"):
        page = shared("game.html", write("game.rules", f"rule a\n  result {result}\n"))
        return json.loads(block(page, "runtime"))["build"]

    builds = [build()]
    assert build("d8") == builds[0]
    monkeypatch.setattr("rulesdsl.share.page.program", lambda: b"Another program.")
    builds += [build()]
    monkeypatch.setattr("rulesdsl.share.page._SHARED", Path(shutil.copytree(STATIC / "shared", "shared")))
    write("shared/worker.js", "// Another start.")
    assert len({*builds, build()}) == 3


def test_a_rule_files_text_stays_text():
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attrs):
            self.found.append(tag)

    def tags(text):
        write("game.rules", f'ruleset game "{text}"\n# {text}\nrule a "{text}"\n  result d6\n')
        parser = Tags()
        parser.found = []
        parser.feed(shared("game.html", "game.rules").read_text("utf-8"))
        return parser.found

    assert tags("</script></title></template><body><!--book--><script>x()</script> \\1 <!-- </body>") == tags("Plain.")


@pytest.mark.parametrize(
    ("parent", "written", "name"),
    [
        ("mine/base/heist.rules", "base/heist.rules", "base/heist.rules"),
        ("mine/base/heist.rules", "base\\heist.rules", "base/heist.rules"),
        ("mine/heist.rules", "../mine/heist.rules", "heist.rules"),
        ("mine/.old/heist.rules", ".old/heist.rules", "old/heist.rules"),
        ("private/heist.rules", "../private/heist.rules", "heist.rules"),
        ("private/fork.rules", "{folder}/private/fork.rules", "fork_2.rules"),
    ],
)
def test_parents_come_along_from_wherever_they_are(folder, parent, written, name):
    write(parent, HEIST.replace("\n", "\r\n").encode("utf-16"))
    fork = write("mine/fork.rules", FORK.format(written.format(folder=folder.as_posix())))
    files = game_in(shared("game.html", fork))["files"]
    assert list(files) == ["fork.rules", name] and files[name] == Path(parent).read_bytes()
    assert files["fork.rules"].decode().replace("\\", "/") == FORK.format(name)
    assert "action" in compile_family(read_family("fork.rules", files=Memory(files))).rules


def test_a_note_keeps_its_prose_and_the_author_is_told_so():
    write("heist.rules", HEIST)
    note = "# Mine\n\n> ```rules\n> extends «{}»\n> ```\n"
    result = run("share -o game.html", write("vault/Règles.md", note.format("../heist.rules")))
    assert "can read all of `Règles.md` and `heist.rules`" in result.stderr
    assert game_in("game.html")["files"]["Règles.md"].decode() == note.replace("«{}»", '"heist.rules"')


def test_a_notes_links_lead_nowhere_but_into_the_book():
    links = "[Shop](https://a.example/?b&c), <https://d.example>, ![map](maps/isle.png), [rolls](#Rolls).\n## Rolls\n"
    page = shared("game.html", write("game.md", f"{links}```rules\n{HEIST}```\n")).read_text("utf-8")
    book = re.search("<article>.*</article>", page, re.S)[0]
    assert {each[0] for each in re.findall('href="(.*?)"', book)} == {"#"} and "maps/" not in book
    assert "Shop (https://a.example/?b&amp;c), https://d.example, " in book and ">rolls</a>" in book


def test_a_preview_that_runs_no_script_is_in_the_authors_language():
    page = shared("game.html", write("heist.rules", HEIST), "--lang", "fr").read_text("utf-8")
    assert "<noscript><p>Voici le livret" in page and '<article><div lang="fr">' in page


def test_a_party_brings_its_rules_and_follows_the_ones_in_the_page():
    write("games/mine.rules", "ruleset mine\nextends destin\n")
    party = 'format = 1\nrules = "{}"  # Tuesdays.\n\n[characters.Brenn]\n'
    write("table.toml", party.format("games/mine.rules"))
    game = game_in(shared("game.html", "--party", "table.toml"))
    assert (game["first"]["path"], game["files"]["table.toml"].decode()) == ("mine.rules", party.format("mine.rules"))
    write("table.toml", "format = 1\n[characters.Brenn]\n")
    assert game_in(shared("game.html", "destin", "--party", "table.toml"))["files"] == {
        "table.toml": b'rules = "destin"\nformat = 1\n[characters.Brenn]\n'
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("heist.rules -o heist.rules", "is one of the files being read"),
        ("heist.rules -o table.toml", "is the name of a party file"),
        ("heist.rules -o game.pdf", "doesn't end in `.html`"),
        ("broken.rules -o game.html", "broken.rules:2"),
        ("impact --party table.toml -o game.html", "This party plays `destin`"),
        ("heist.rules -o game.html --runtime nowhere", "`nowhere` is not a folder that holds the npm package"),
        (
            "heist.rules -o game.html --runtime old",
            f"holds Pyodide 0.26.4, and a shared page runs on Pyodide {VERSION}",
        ),
    ],
)
def test_refusals(line, words):
    write("heist.rules", HEIST)
    write("broken.rules", "rule a\n  result nothing_known\n")
    write("table.toml", 'format = 1\nrules = "destin"\n')
    write("old/package.json", '{"name": "pyodide", "version": "0.26.4"}')
    assert words in " ".join(run(f"share {line}", code=2).stderr.split())
    assert not list(Path().glob("game.*"))


def test_a_runtime_is_embedded_only_if_it_is_the_published_one(runtime):
    copy = Path(shutil.copytree(runtime, "node_modules/pyodide"))
    page = shared("game.html", "fate", "--runtime", ".")
    assert policy_of(page)["connect-src"] == "'none'"
    assert gzip.decompress(block(page, "pyodide.asm.wasm")) == (copy / "pyodide.asm.wasm").read_bytes()
    (copy / "python_stdlib.zip").unlink()
    assert "`python_stdlib.zip` is missing" in run("share -o game.html --runtime .", code=2).stderr
    (copy / "pyodide.mjs").write_text("changed")
    assert "is not the one that Pyodide published" in run("share -o game.html --runtime .", code=2).stderr
