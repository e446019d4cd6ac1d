"""The program that a page carries, run by this Python with nothing else installed."""

import json
import subprocess
import sys
from base64 import b64decode, b64encode
from io import BytesIO

import pytest
from openpyxl import Workbook

from rulesdsl.loader import bundled, read_family
from rulesdsl.share.program import program_files
from tests.cli.calling import HEIST, write

DRIVER = """
import sys
sys.path.insert(0, "")
from rulesdsl.share.browser import hold, reply
hold(input())
for line in sys.stdin:
    print(reply(*line.split(" ", 1)), flush=True)
"""


def in_base64(data):
    return b64encode(data).decode()


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    for name, data in program_files().items():
        write(folder / name, data)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-ISB", "-c", DRIVER], cwd=folder, **pipes) as python:
        files = {"games/heist.rules": in_base64(HEIST.encode())}
        print(json.dumps({"first": {"path": "games/heist.rules"}, "files": files}), file=python.stdin)

        def ask(call, status=200, **fields):
            print(call, json.dumps(fields), file=python.stdin, flush=True)
            reply = json.loads(python.stdout.readline())
            assert reply["status"] == status and "problem" not in reply["answer"], reply
            return reply["answer"] | {"changes": reply["changes"]}

        yield ask


def test_it_has_the_shelf_the_book_and_french(ask):
    shelf = [{"name": name, "description": read_family(name).heading.description} for name in bundled()]
    assert ask("library")["shelf"] == shelf
    book = ask("book", path="a.rules", text='extends "games/heist.rules"\n', lang="fr")
    assert "Critical" in book["markup"] and "From best to worst" not in book["markup"]


def test_it_reads_a_workbook(ask):
    book, data = Workbook(), BytesIO()
    for row in (("d2", "Weather"), (1, "Rain"), (2, "Sun")):
        book.active.append(row)
    book.save(data)
    files = {"a.xlsx": in_base64(data.getvalue())}
    assert "Rain" in ask("import", path="a.rules", text="", line=1, offset=0, files=files)["text"]


def test_a_save_is_handed_to_the_page(ask):
    assert ask("save", path="new.rules", text=HEIST)["changes"] == {"new.rules": in_base64(HEIST.encode())}
    assert ask("open", path="new.rules")["changes"] == {}


@pytest.mark.parametrize(
    ("name", "data", "path"),
    [
        ("Heist.rules.txt", HEIST.encode("utf-16"), "games/heist.rules"),
        ("Re\u0300gles.md", "Été.\r\n```rules\r\nrule dé\r\n  result d6\r\n```\r\n".encode("cp1252"), "Règles.md"),
        ("t.toml", b"\xef\xbb\xbfformat = 1\r\nrules = 'Destin'\r\n", "t.toml"),
    ],
)
def test_a_file_from_the_computer_is_admitted_as_it_was_saved(ask, name, data, path):
    assert ask("admit", name=name, data=in_base64(data)) == {"path": path, "data": in_base64(data), "changes": {}}


def test_a_party_from_the_computer_finds_its_rules_here(ask):
    party = ask("admit", name="t.toml", data=in_base64(b"format = 1\r\nrules = '..\\jeux\\heist.rules'\r\n"))
    assert b64decode(party["data"]) == b'format = 1\r\nrules = "games/heist.rules"\r\n'


def test_a_party_is_written_with_its_history_and_follows_a_copy_of_its_rules(ask):
    rules = {"path": "destin", "bundled": True, **ask("open", path="destin", bundled=True), "party": "t.toml"}
    added = ask("party_change", **rules, change="add", name="Brenn", version="")
    assert "t.toml" in added["changes"] and any(name.startswith(".t.toml.undo/") for name in added["changes"])
    party = b64decode(ask("relink", copied={"destin": "my_destin.rules"})["parties"]["t.toml"])
    assert party == b64decode(added["changes"]["t.toml"]).replace(b'"destin"', b'"my_destin.rules"')
    assert ask("relink", copied={"impact": "my_impact.rules"})["parties"] == {}


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.docx", b"PK\x03\x04", "neither a rule file nor a party file"),
        ("a.rules", b"PK\x03\x04\0\0", "not a plain text file"),
        ("a.md", b"Prose.", "no rules in it"),
        ("a.toml", b"format = 1\n[characters\n", "`a.toml` has an error on line 2"),
        ("a.toml", b"format = 2\n", "in format 2"),
    ],
)
def test_another_is_refused(ask, name, data, words):
    assert words in ask("admit", 400, name=name, data=in_base64(data))["message"]
