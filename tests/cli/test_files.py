"""new, fork, show and fmt."""

import codecs
import os
from pathlib import Path

import pytest

from rulesdsl.cli.output_file import create
from rulesdsl.errors import RulesError
from tests.cli.calling import HEIST, data, refusal, run, write

UNTIDY = 'rule   r "été"\nresult 2d6+1   # kept\n'
TIDY = 'rule r "été"\n  result 2d6 + 1  # kept\n'


@pytest.mark.parametrize("name", ["game.rules", "Mon jeu (été).md", "2d6.rules", "if.rules", "a/b/--.rules"])
def test_starters_are_clean(name):
    Path("heist.rules").unlink()
    run("new", name)
    run("fork", name, "house/my rules.md")
    run("fork impact", f"other/{name}")
    for line in ("lint --strict", "test", "fmt --check"):
        run(f"{line} .")
    assert data("odds", name)["rows"] == data("odds", "house/my rules.md")["rows"]
    assert "extends impact\n" in Path("other", name).read_text(encoding="utf-8")


def test_a_name_without_an_ending_gets_one():
    assert "game.rules" in run("new game").stdout and Path("game.rules").is_file()


def test_nothing_is_overwritten():
    Path("dangling.rules").symlink_to("nowhere")
    for line in ("new", "fork impact"):
        for name in ("heist.rules", "heist", "dangling.rules", "."):
            assert "already exists" in refusal(f"{line} {name}")
        assert "can't be written" in refusal(f"{line} heist.rules/inside.rules")
    with pytest.raises(RulesError, match="already exists"):
        create(Path("heist.rules"), "a file that appeared after the check")
    assert Path("heist.rules").read_text() == HEIST and not Path("nowhere").exists()


def test_a_fork_finds_its_parent_through_a_linked_folder():
    Path("far/away").mkdir(parents=True)
    Path("link").symlink_to("far/away")
    run("fork heist.rules link/house.rules")
    assert data("roll link/house.rules")["rule"] == "action"


def test_a_broken_parent_is_not_forked():
    assert "syntax" in refusal("fork", write("bad.rules", "rule\n"), "a.rules")
    assert not Path("a.rules").exists()


def test_show_stands_alone():
    write("hard.rules", 'extends "heist.rules"\namend action\n  add dice.luck: +1d6 "Épique 💥"\n')
    rows = data("odds hard.rules skill=any")["rows"]
    flat = run("show hard.rules", charset="ascii").stdout_bytes
    Path("heist.rules").unlink()
    assert "Épique 💥" in flat.decode() and b"added by hard.rules" in flat
    assert data("odds", write("flat.rules", flat), "skill=any")["rows"] == rows


def test_fmt_check_changes_nothing():
    path = Path(write("a.rules", UNTIDY))
    assert "a.rules" in run("fmt a.rules --check", code=1).stdout
    assert path.read_bytes() == UNTIDY.encode()
    run("fmt a.rules")
    assert path.read_bytes() == TIDY.encode()
    run("fmt a.rules --check")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(codecs.BOM_UTF8, "utf-8"), (b"", "cp1252"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "utf-16-le")],
)
def test_fmt_keeps_the_encoding_and_line_ends(mark, encoding, end):
    run("fmt", write("a.rules", mark + UNTIDY.replace("\n", end).encode(encoding)))
    assert Path("a.rules").read_bytes() == mark + TIDY.replace("\n", end).encode(encoding)


@pytest.mark.skipif(os.name == "nt", reason="needs file modes")
def test_fmt_keeps_the_mode_and_a_link():
    real, link = Path(write("real.rules", UNTIDY)), Path("link.rules")
    real.chmod(0o640)
    link.symlink_to(real)
    run("fmt link.rules")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and real.read_bytes() == TIDY.encode()


def test_fmt_leaves_a_broken_file_and_goes_on():
    write("bad.rules", "rule r\nresult 2d6 +\n")
    assert "syntax" in run("fmt bad.rules", write("good.rules", UNTIDY), code=2).stderr
    assert (
        Path("bad.rules").read_text() == "rule r\nresult 2d6 +\n" and Path("good.rules").read_bytes() == TIDY.encode()
    )


@pytest.mark.parametrize(("encoding", "prose"), [("utf-8", "é"), ("cp1252", "é"), ("utf-16", "é"), ("utf-8", "\0")])
def test_a_book_never_replaces_a_note_with_rules(encoding, prose):
    note = f"{prose}\n\n```rules\n{HEIST}```\n".encode(encoding)
    assert "note.md" in refusal("book impact -o", write("note.md", note))
    assert Path("note.md").read_bytes() == note
