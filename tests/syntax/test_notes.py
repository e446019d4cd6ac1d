"""A note's rules are the `rules` blocks that CommonMark finds, at their exact places."""

import random

import pytest
from markdown_it import MarkdownIt

import rulesdsl
from rulesdsl.errors import RulesError
from rulesdsl.syntax.formatting.layout import format_text
from rulesdsl.syntax.lines import rule_text, source_of
from rulesdsl.syntax.parser import parse

BLOCK = "```rules\nrule a\n  result d6\n```\n"
OTHER = BLOCK.replace("rule a", "rule b")
MARGINS = ["", "", "", " ", "   ", "    ", "\t", "> ", ">", ">\t", "- ", "-\t", "1. ", "12) ", "* ", "\xa0"]
PROSE = ["", "", "", "text", "# title", "---", "===", "<!--", "-->", "<div>", "<pre>", "</pre>", "[a]: b", "[!note]"]
MARKS = ["```rules", "```rules", "~~~ Rules x", "````rules", "```", "~~~", "````md", "```rules-old", "```rules`"]


def under(first, rest, text):
    lines = text.splitlines()
    return "".join(f"{rest if at else first}{line}\n" for at, line in enumerate(lines))


def random_note(rng):
    text = "Title\n\n"
    for number in range(rng.randint(1, 6)):
        first = "".join(rng.choices(MARGINS, k=rng.randint(0, 3)))
        rest = "".join(each if each in ">\t" else " " for each in first)
        marks = rng.choice(MARKS)
        closing = rng.choice([marks[:3], marks[:3], "````", "    ```", ""])
        block = f"{marks}\n rule  r{number}\n\n\tresult   d6 # why\n{closing}"
        text += under(first, rest, block if rng.random() < 0.6 else rng.choice(PROSE + MARKS) + "\n")
        text += rng.choice(("", "\n"))
    return text.replace("\n", rng.choice(("\n", "\r\n", "\r")))


def commonmark(text):
    """The `rules` blocks as numbered lines, and everything else that is written."""
    blocks, rest = [], []
    for token in MarkdownIt("commonmark").parse(text):
        if token.type == "fence" and token.info.lower().split()[:1] == ["rules"]:
            lines = enumerate(token.content.splitlines(), token.map[0] + 2)
            blocks.append([(number, line.strip()) for number, line in lines if line.strip()])
        else:
            rest.append((token.type, token.content))
    return blocks, rest


def test_the_blocks_of_random_notes_are_those_of_commonmark_and_fmt_changes_nothing_else():
    rng, laid_out = random.Random(11), 0
    for _ in range(600):
        text = random_note(rng)
        source = source_of(text, "note.md")
        blocks, rest = commonmark(text)
        ours = [
            [(number, line) for number, start in fence.lines if (line := source.lines[number - 1][start:].strip())]
            for fence in rule_text(source)
            if not fence.skipped
        ]
        assert ours == blocks, text
        file = parse(text, "note.md")
        if not file.errors:
            formatted = format_text(text, "note.md")
            assert parse(formatted, "note.md").statements == file.statements, text
            assert commonmark(formatted)[1] == rest, text
            assert format_text(formatted, "note.md") == formatted, text
            laid_out += formatted != text
    assert laid_out > 50


@pytest.mark.parametrize(
    ("first", "rest"), [("- > ", "  > "), ("- - ", "    "), (">\t", ">\t"), (">- ", ">   "), ("-\t", "\t")]
)
def test_places_are_exact_in_lists_and_quotes(first, rest):
    text = under(first, rest, BLOCK) + "\n" + OTHER
    a, b = parse(text.replace("\n", "\r\n"), "note.md").statements
    assert (a.span.line, a.span.column, a.body[0].span.text) == (2, len(rest) + 1, "result d6")
    assert (b.span.line, b.span.column) == (7, 1)


@pytest.mark.parametrize(
    "before", ["```text\n    ```\n```\n", "- ```text\n  left open\n\n", "    ```\n\n", "- " * 30 + "deep\n\n"]
)
def test_what_stands_above_a_block_does_not_hide_it(before):
    file = parse(before + BLOCK, "note.md")
    assert ([each.text for each in file.statements], file.errors, file.skipped) == (["a"], (), ())


SKIPPED = {
    "in a comment": f"<!--\n\n{OTHER}-->\n",
    "part of the HTML": f"<details>\n{OTHER}</details>\n",
    "indented so far": "\n" + under("    ", "    ", OTHER),
    "part of a paragraph": "Some words\n" + under("\t", "\t", OTHER),
}


@pytest.mark.parametrize("reason", SKIPPED)
def test_a_block_that_markdown_does_not_show_is_passed_over_with_a_warning(reason, tmp_path):
    note = tmp_path / "note.md"
    note.write_text(BLOCK + SKIPPED[reason])
    assert [each.text for each in parse(note.read_text(), "note.md").statements] == ["a"]
    (warning,) = rulesdsl.lint(note)
    assert (warning.code, warning.severity, warning.span.text) == ("skipped-block", "warning", "```rules")
    assert reason in warning.message and "To have it read" in warning.hint

    note.write_text(BLOCK.replace("d6", "b()") + SKIPPED[reason])
    assert [each.code for each in rulesdsl.lint(note)] == ["unknown-name", "skipped-block"]

    note.write_text(BLOCK + SKIPPED[reason].replace("rules", "rules # lint: ignore skipped-block"))
    assert rulesdsl.lint(note) == []


@pytest.mark.parametrize("reason", SKIPPED)
def test_a_note_whose_only_block_is_passed_over_says_so(reason, tmp_path):
    (tmp_path / "note.md").write_text(SKIPPED[reason])
    (tmp_path / "fork.rules").write_text('extends "note.md"')
    for name in ("note.md", "fork.rules"):
        with pytest.raises(RulesError, match=f"No rules are read from this note.*{reason}"):
            rulesdsl.load(tmp_path / name)


@pytest.mark.parametrize("mark", ["règles", "Regles", "re\u0300gle", "rule"])
def test_a_block_with_nearly_the_right_mark_is_passed_over_with_a_warning(mark, tmp_path):
    note, block = tmp_path / "note.md", OTHER.replace("rules", mark)
    note.write_text(BLOCK + block, encoding="utf-8")
    (warning,) = rulesdsl.lint(note)
    assert warning.code == "skipped-block" and f"marked `{mark}`" in warning.message

    note.write_text(
        f"{BLOCK}````\n{block}````\n{OTHER.replace('rules', f'{mark} # lint: ignore skipped-block')}", "utf-8"
    )
    assert rulesdsl.lint(note) == []


@pytest.mark.parametrize("before", ["- " * 60 + "deep\n", "> # title\nlazy\n" * 50_000], ids=["deep", "quadratic"])
def test_a_note_that_is_too_tangled_is_refused(before):
    (error,) = parse(f"{BLOCK}{before}\n{OTHER}", "note.md").errors
    assert error.code == "limit"


@pytest.mark.parametrize(
    ("opening", "margin", "stray"), [("> ", "> ", ""), ("> ", "> ", "# > one: +1"), ("- ", "  ", "one: +1")]
)
def test_a_block_that_loses_its_margin_is_said_to_end_there(tmp_path, opening, margin, stray):
    note = tmp_path / "note.md"
    start = f"{opening}```rules\n{margin}rule a\n{margin}  result d6\n"
    note.write_text(f"{start}{stray}\n{margin}    ten: +10\n{margin}```\n")
    assert [(each.code, each.line) for each in rulesdsl.lint(note)] == [("skipped-block", 4)]
    note.write_text(f"{start}\nProse.\n\n```rules\nrule b\n  result d8\n```\n")
    assert rulesdsl.lint(note) == []


@pytest.mark.parametrize(
    ("text", "warnings"),
    [("Lance deux dés.\nOn ne triche pas.", 0), ("Roll two dice.", 0), ("", 0), ("Règle b\n  résultat d6", 1)],
)
def test_prose_under_nearly_the_right_mark_gets_no_warning(text, warnings, tmp_path):
    (note := tmp_path / "note.md").write_text(f"{BLOCK}```règle\n{text}\n```\n", encoding="utf-8")
    assert len(rulesdsl.lint(note)) == warnings
