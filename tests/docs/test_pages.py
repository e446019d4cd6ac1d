"""Runs the examples of the README and the manual, each page in an empty folder.

- A `rules` or `toml` fence with `title="NAME"` writes that file. With `after="TEXT"` or `replaces="TEXT"` it goes
  under, or in place of, the one line of that file that holds TEXT, and with `appended` at its end.
- A `rules` fence without one must compile and pass its examples, unless it is marked `fragment`.
- A `console` fence holds commands with their output, in which a line `…` stands for any lines.
- A `pycon` fence is a doctest.

With UPDATE_SNAPSHOTS=1, an output that no longer matches is written again.
"""

import doctest
import os
import re
from pathlib import Path

import pytest

from tests.cli.calling import run, write

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(`{3,})(\w*)([^\n`]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
SPOKEN = {"tutoriel.md": "fr"}
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def matches(shown, output):
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "…" else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch(pattern, output) is not None


def edited(name, options, body):
    """The file as it is once the reader has typed the fence in."""
    if "appended" in options:
        return f"{Path(name).read_text(encoding='utf-8')}\n{body}"
    if not (edit := re.search(r'(after|replaces)="(.+?)"', options)):
        return body
    lines = Path(name).read_text(encoding="utf-8").splitlines(keepends=True)
    (place,) = (place for place, line in enumerate(lines) if edit[2] in line)
    lines[place] = lines[place] + body if edit[1] == "after" else body
    return "".join(lines)


def played(console):
    """The fence as it should be."""
    text = ""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", console, re.MULTILINE):
        assert command.startswith("rulesdsl ")
        result = run(command.removeprefix("rulesdsl "), code=None)
        output = "".join(line.rstrip() + "\n" for line in (result.stdout + result.stderr).splitlines())
        text += f"$ {command}\n{shown if matches(shown, output) else output}"
    return text


@pages
def test_examples_are_true(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULESDSL_LANG", SPOKEN.get(page.name, "en"))
    names = {}

    def check(fence):
        language, options, body = fence[2], fence[3], fence[4]
        if title := re.search(r'title="(.+?)"', options):
            write(title[1], edited(title[1], options, body))
        elif language == "rules" and "fragment" not in options:
            run("test", write("example.rules", body))
        elif language == "console":
            return f"{fence[1]}console\n{played(body)}{fence[1]}"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names.update(test.globs)
        return fence[0]

    text = page.read_text(encoding="utf-8")
    true = FENCE.sub(check, text)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        page.write_text(text := true, encoding="utf-8")
    assert text == true


@pages
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    targets = [target.split("#")[0] for target in re.findall(r"\]\(([^)]+)\)", prose) if "://" not in target]
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
