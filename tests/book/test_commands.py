import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.cli.group import main

RULES = 'rule roll\n  input n: 0..1 = 0\n  require low: n = 0 "No."\n  result 2d6\n'
FILES = {
    "game.rules": RULES,
    "other.rules": RULES,
    "game.txt": RULES,
    "game.svg": RULES,
    "note.md": f"# My game\n\n```rules\n{RULES}```\n",
    "fork.md": '```rules\nextends "note.md"\n```\n',
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("link.html").symlink_to("game.txt")


def run(call):
    return CliRunner().invoke(main, call.split())


def test_markdown_goes_to_standard_output():
    done = run("book game.rules")
    assert (done.exit_code, done.stderr) == (0, "")
    assert done.stdout.startswith("# Game\n\n## Roll\n")
    assert '<html lang="fr">' in run("book game.rules --format html --lang fr").stdout


@pytest.mark.parametrize(
    ("options", "start"),
    [("-o a.html", "<!DOCTYPE"), ("-o a.HTM", "<!DOCTYPE"), ("-o a.md", "# "), ("--format markdown -o a.html", "# ")],
)
def test_the_format_follows_the_suffix_unless_given(options, start):
    name = options.split()[-1]
    Path(name).write_text("an earlier book")
    done = run(f"book game.rules {options}")
    assert (done.exit_code, done.stdout, done.stderr) == (0, "", f"Wrote {name}.\n")
    assert Path(name).read_text(encoding="utf-8").startswith(start)


@pytest.mark.parametrize(
    "call",
    [
        "book note.md -o ./note.md",
        "book fork.md -o note.md",
        "book game.txt -o link.html",
        "book game.rules -o other.rules",
        "book game.rules -o table.toml",
        "book game.rules -o note.md",
        "book game.rules -o .",
        "book game.rules -o missing/book.md",
        "odds game.svg --plot game.svg",
        "odds game.rules --plot odds.png",
        "diff game.rules game.svg --plot game.svg",
    ],
)
def test_what_must_not_be_written(call):
    done = run(call)
    assert (done.exit_code, done.stdout) == (2, "")
    assert call.split()[-1].removeprefix("./") in done.stderr
    assert {each.name: each.read_text() for each in Path().iterdir() if not each.is_symlink()} == FILES


def test_three_books():
    assert "from 0 to 1" in run("book game.rules --full").stdout
    assert "from 0 to 1" not in run("book game.rules").stdout
    assert "%" in run("book game.rules").stdout and "%" not in run("book game.rules --brief").stdout
    done = run("book game.rules --brief --full")
    assert done.exit_code == 2 and "two different books" in done.stderr


def test_broken_rules_leave_the_last_book_alone():
    Path("broken.rules").write_text("rule a\n  result nothing\n")
    Path("book.md").write_text("an earlier book")
    assert run("book broken.rules -o book.md").exit_code == 2
    assert Path("book.md").read_text() == "an earlier book"


def test_a_plot_leaves_the_output_as_it_is():
    assert run("odds 2d6 --format json --plot a.svg").stdout == run("odds 2d6 --format json").stdout
    assert Path("a.svg").read_text(encoding="utf-8").startswith("<svg")


def test_a_refused_roll_has_no_plot():
    assert run("odds game.rules n=1 --plot a.svg").exit_code == 1
    assert not Path("a.svg").exists()


def test_odds_alone_load_neither_charts_nor_the_book():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "rulesdsl", "odds", "2d6"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "rulesdsl.engine.odds" in done.stderr
    assert not [name for name in ("render.svg", "rulesdsl.book", "render.documents") if name in done.stderr]


def test_a_name_that_promises_a_pdf_gets_a_warning():
    assert "no real `.pdf` file" in run("book game.rules -o book.PDF").stderr
    assert "warning" not in run("book game.rules -o book.txt").stderr
