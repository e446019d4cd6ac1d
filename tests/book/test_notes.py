"""The book of a note keeps its prose, and sets each `rules` block in its place."""

import re
from pathlib import Path

import pytest

from rulesdsl.book.contents import aid, rulebook
from rulesdsl.book.pictures import Album
from rulesdsl.loader import read_family
from rulesdsl.render.documents.markdown import markdown_text
from rulesdsl.render.documents.page import page_text
from tests.book.test_escaping import Reading

NOTE = """---
tags: [draft]
---
# The *Heist*

See [[#Outcomes]], [[Lore/Sparks|sparks]] and [the site](https://example.com). %%secret%% `%% code`
![[map.png|300]]

%%
hidden
%%
<!-- unseen -->
## Action
```rules
rule action
  input helped: flag
  pool hand = 1d6
    help: +1d6 if helped
```
Then read it.

> [!tip]- The table
> ```rules
>   table reading on highest(hand)
>     | 4+  | Yes |
>     | 1-3 | No  |
>   result reading
> ```
> That is all.

## Outcomes

- ```rules
  ladder grade
    Yes: "It works."
    No:  "It fails."
  ```

| Gear | Cost |
|---|--:|
| [[Rope\\|a rope]] | 1<br>2 |

```rules
example "never shown"
  roll action
  expect result >= No
```

```python
# no heading %% here
```
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("heist.md").write_text(NOTE, encoding="utf-8")


def book_of(text=None, name="game.md"):
    if text:
        Path(name).write_text(text, encoding="utf-8")
    return rulebook(read_family(name if text else "heist.md"), steps=0)


def in_order(text, *parts):
    places = [text.index(each) for each in parts]
    return places == sorted(places)


@pytest.mark.parametrize("write", [markdown_text, page_text])
def test_prose_and_rules_keep_their_order(write):
    text = write(book_of())
    assert in_order(
        text, "sparks", "+1D6", "Then read it.", "The table", "4 or more", "That is all.", "It works.", "Gear"
    )
    assert not re.search("secret|draft|unseen|never shown|```rules|\nhidden|>hidden", text)
    assert "%% code" in text and "# no heading %% here" in text


def test_markdown_stays_as_it_was_written():
    text = markdown_text(book_of())
    assert text.startswith("# The *Heist*\n\nSee [[#Outcomes]], [[Lore/Sparks|sparks]] and [the site](https://exa")
    assert text.count("Action\n") == 1 and "![[map.png|300]]" in text
    assert "\n> | 4 or more | **Yes** |\n" in text and "\n  | **Yes** | It works. |\n" in text


def test_a_page_sets_what_obsidian_would():
    page = page_text(book_of())
    assert page.count("<h1") == 1 and '<blockquote class="callout">' in page and "1<br>2" in page
    assert Reading(page).links == ["#note1-outcomes", "https://example.com"]
    assert 'id="note1-outcomes"' in page and "[[" not in page and ">a rope<" in page


@pytest.mark.parametrize(
    "prose",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)> <iframe src='https://example.com'></iframe>",
        '<b onclick="alert(1)">open <span style="position:fixed">x',
        "<style>\nbody { display: none }\n</style>",
        "[a](javascript:alert(1)) [b](JaVa&#x73;cript:alert(1)) [c](data:text/html,x) <javascript:alert(1)>",
        "[a][r] [b](//example.com) [c](\\\\\\\\example.com) [d](file:///x)\n\n[r]: vbscript:x",
        '![x" onload="alert(1)](javascript:x) ![[a" onload="x.png]] [[<i onclick=x|<svg onload=x]]',
        '> [!x" onclick="y] <svg onload=alert(1)>\n\n# " onclick="x\n\n==<svg onload=x>== [^<svg>]',
        '~~~" onclick="x\n</code><script>\n~~~\n\n```\x010\n```',
    ],
)
def test_nothing_runs_and_nothing_is_fetched(prose):
    page = page_text(book_of(f"{prose}\n\n```rules\nrule a\n  result 1\n```\n"))
    body = page.partition("<body>")[2]
    assert set(re.findall(r"<(\w+)", body)) <= {
        "h1",
        "h2",
        "div",
        "p",
        "span",
        "b",
        "br",
        "strong",
        "blockquote",
        "mark",
        "sup",
        "pre",
        "code",
    }
    assert set(re.findall(r'<\w+[^>]*?\s([\w-]+)="', body)) <= {"class", "id"}
    assert not re.search(r"<[^>]*\son\w+=", body) and not Reading(page).links
    assert body.count("<b>") == body.count("</b>")


def test_links_by_reference_and_linked_images():
    prose = "[a][r] [![b](https://example.com/b.png)](https://example.com/c) ^id\n\n[r]: https://example.com/a\n"
    found = Reading(page_text(book_of(f"{prose}```rules\nrule a\n  result 1\n```\n")))
    assert found.links == ["https://example.com/a", "https://example.com/c"]


def test_a_block_that_is_hidden_in_a_comment_is_still_told():
    assert "**Result**: 1D6." in markdown_text(book_of("Text.\n\n%%\n```rules\nrule a\n  result d6\n```\n%%\n"))


def test_a_note_without_a_title_takes_the_games():
    assert markdown_text(book_of("Text.\n```rules\nrule a\n  result 1\n```\n")).startswith("# Game\n\nText.\n\n## A\n")


def test_a_fork_of_a_note_has_its_own_prose_then_the_originals_with_the_new_rules():
    rules = 'extends "heist.md"\namend action\n  replace table reading\n    | 5+ | Yes |\n    | 1-4 | No |\n'
    text = markdown_text(
        book_of(f"# Harder\n\nWhy.\n\n```rules\n{rules}```\nMore.\n```rules\nrule luck\n result d2\n```\n")
    )
    assert in_order(
        text, "Why.", "5 or more gives", "More.", "## Luck", "the rules hold", "> | 5 or more |", "That is all."
    )
    assert "> | 4 or more" not in text
    plain = markdown_text(book_of(rules, "harder.rules"))
    assert in_order(plain, "# Harder", "What this version changes", "Then read it.", "> | 5 or more |")


def test_a_note_that_forks_a_rule_file_is_followed_by_the_rest():
    text = markdown_text(book_of("# Ours\n\nWhy.\n\n```rules\nextends impact\nreplace setting seuil_défi = 6\n```\n"))
    assert in_order(text, "Why.", "Compared with", "## Action", "at least 6")


def test_an_aid_has_no_prose():
    text = markdown_text(aid(read_family("heist.md")))
    assert "4 or more" in text and "Then read it" not in text


RULE = "\n\n```rules\nrule a\n  result 1\n```\n"


@pytest.mark.parametrize(
    ("prose", "is_kept"),
    [("Half: 50%% of it.", True), ("Back <!-- there", True), ("%% to do", False), ("A %% b\nc %% d", True)],
)
def test_a_stray_mark_loses_no_prose(prose, is_kept):
    assert ("The end." in markdown_text(book_of(f"{prose}{RULE}The end.\n"))) == is_kept


def test_a_bare_address_is_a_link():
    page = page_text(book_of(f"See https://example.com/a_b?c=1&d=2. Or [https://example.com/x](#none){RULE}"))
    assert Reading(page).links == ["https://example.com/a_b?c=1&d=2"]


def test_a_page_holds_the_images_of_its_vault_and_no_other_file():
    for name in ("vault/.obsidian/app.json", "vault/Art/Carte é.png", "vault/Rules/odds.svg", "outside.png"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(b"<svg>")
    shown = '![[carte é.png|300]] ![The "odds"](odds.svg) ![](../Art/Carte%20é.png)'
    named = f"![[../../outside.png]] ![]({Path('outside.png').resolve().as_posix()}) ![[gone.png]] ![](game.md)"
    document = book_of(f"{shown} {named}{RULE}", "vault/Rules/game.md")
    assert re.findall("<img ([^>]*)>", page_text(document, Album().address)) == [
        'src="data:image/png;base64,PHN2Zz4=" alt="carte é.png" width="300"',
        'src="data:image/svg+xml;base64,PHN2Zz4=" alt="The &quot;odds&quot;"',
        'src="data:image/png;base64,PHN2Zz4=" alt="Carte é.png"',
    ]
    assert page_text(document, Album(most=9).address).count("<img") == 1


def test_a_link_out_of_the_folder_brings_no_image_even_past_a_loop():
    Path("inner").mkdir()
    Path("diary.txt").write_text("private")
    Path("inner/map.png").symlink_to("../diary.txt")
    Path("inner/loop").symlink_to("loop")
    document = book_of(f"![](map.png) ![](loop/../map.png){RULE}", "inner/game.md")
    assert "<img" not in page_text(document, Album().address)
