"""Holds the grammar, the TextMate grammar and the studio's highlighter to the declaration, both ways."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import rulesdsl
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import EXAMPLE_CALLS, KEYWORDS, RESERVED, VERBS
from rulesdsl.language.moves import MOVES, Move
from rulesdsl.language.statements import AMENDABLE, BY_WORD, STATEMENTS, TYPED, WITH_LINES, Keyword, model_line
from rulesdsl.syntax.grammar import grammar_path
from rulesdsl.syntax.parser import parse, parse_expression
from rulesdsl.syntax.tree import Statement
from tests.syntax.samples import keywords

GRAMMAR = grammar_path().read_text(encoding="utf-8")
TEXTMATE = json.loads(grammar_path().with_name("rules.tmLanguage.json").read_text(encoding="utf-8"))["repository"]
TEXTMATE = {name: each for name, each in TEXTMATE.items() if not name.startswith("french")}
HIGHLIGHTER = (Path(rulesdsl.__file__).parent / "studio" / "static" / "language.js").read_text(encoding="utf-8")


def words(phrases):
    return {word for phrase in phrases for word in phrase.split()}


MOVE_WORDS = words(MOVES) - {"add"}
DECLARED = MOVE_WORDS | words([*BY_WORD, *KEYWORDS, *(EXAMPLE_CALLS.keys() - {"row"})])
DECLARED |= words(kind.spelling for kind in STATEMENTS.values())
DECLARED |= words(phrase for word in KEYWORDS.values() for phrase in word.also)
# To the grammar, `blank` is a name like any other. The checker gives it its meaning.
COLOURED = DECLARED - {"blank"}


def in_place(keyword, line):
    """A file in which the line stands where it may, with what it needs under it."""
    kind = STATEMENTS[keyword]
    above = [str(model_line(kind.under[0], "outer")).partition(":")[0]] if kind.under else []
    above += ["let value = 1"] * (keyword == "line")
    return parse("\n".join([*above, line, *["| any | 1 |"] * (kind.takes == "rows")]), "game.rules")


def on_its_line(file, line):
    waiting = list(file.statements)
    while file.source.lines[(statement := waiting.pop(0)).span.line - 1] != line:
        waiting += statement.body
    return statement


def test_each_keyword_of_the_closed_type_has_its_entry():
    assert set(get_args(Keyword)) == set(STATEMENTS)
    assert {part for kind in STATEMENTS.values() for part in kind.needs} <= set(dir(Statement))


@pytest.mark.parametrize("keyword", STATEMENTS)
def test_a_model_line_reads_as_its_entry_says(keyword):
    kind, line = STATEMENTS[keyword], str(model_line(keyword, "mine"))
    file = in_place(keyword, line)
    statement = on_its_line(file, line)
    read = "scene" if statement.is_scene else statement.keyword
    assert (file.errors, read, bool(statement.name)) == ((), keyword, kind.named)
    if kind.link and statement.name.span.end_column <= len(line):
        assert line[statement.name.span.end_column - 1 :].lstrip().startswith(kind.link)


@pytest.mark.parametrize("keyword", [keyword for keyword, kind in STATEMENTS.items() if kind.needs])
def test_a_missing_part_is_reported(keyword):
    kind = STATEMENTS[keyword]
    [error] = in_place(keyword, f"{keyword} mine" if kind.named else keyword).errors
    assert error.cause.template in [cause.template for cause in kind.needs.values()]


@pytest.mark.parametrize("keyword", [keyword for keyword in BY_WORD if STATEMENTS[keyword].under])
def test_only_the_kinds_that_take_lines_do(keyword):
    assert bool(in_place(keyword, f"{model_line(keyword)}\nbonus: +1").errors) == (keyword not in WITH_LINES)


def test_the_grammar_has_the_declared_words():
    # A row is cut into cells, and its `otherwise` is read, before the grammar sees it. `after(…)` is a call.
    assert {*keywords(), "otherwise"} == COLOURED


def test_the_grammar_has_the_declared_lists():
    def quoted(pattern):
        return set(re.findall(r'"(\w+)"', " ".join(re.findall(pattern, GRAMMAR))))

    assert set(re.search(r"reads as dice:\n//(.*)", GRAMMAR)[1].split()) == RESERVED
    assert quoted(r'(?m)^(?:!\w+:| +\|) (\(.*?\)|"\w+").*-> declare') == set(BY_WORD)
    assert quoted(r'"amend" (\(.*?\))') == set(AMENDABLE)
    assert quoted(r'\| (\(.*?\)|"\w+") name .*":" type') == set(TYPED)


@pytest.mark.parametrize("verb", MOVES)
def test_the_grammar_reads_each_move_and_its_suffix(verb):
    move, line = MOVES[verb], f"label: {MOVES[verb].example}"
    assert on_its_line(in_place("line", line), line).change.verb == verb
    if isinstance(move, Move):
        assert [each.verb for each in parse_expression(f"4d6{move.suffix}1", "dice").suffixes] == [verb]


def textmate_words(node):
    patterns = re.findall(r'"(?:match|begin)": "(.*?)"[,}]', json.dumps(node, ensure_ascii=False))
    return {word for each in patterns for found in re.findall(r"\(([a-zà|]+)\)", each) for word in found.split("|")}


def test_textmate_has_the_declared_words():
    assert textmate_words(TEXTMATE) == COLOURED
    assert textmate_words([TEXTMATE["declaration"], TEXTMATE["statement"]]) == {*BY_WORD, *VERBS}
    assert textmate_words(TEXTMATE["edit"]) == set(VERBS)


def highlighter_words(constant=None):
    text = re.search(rf"const {constant} = (words\([^)]*\))", HIGHLIGHTER)[1] if constant else HIGHLIGHTER
    return words(re.findall(r'"(.*?)"', " ".join(re.findall(r"\bwords\(([^)]*)\)", text))))


def test_the_highlighter_has_the_declared_words():
    assert highlighter_words() == COLOURED - {"chance"}  # It is coloured as a call.
    assert highlighter_words("DECLARATIONS") == set(BY_WORD)
    assert highlighter_words("TYPED") == set(TYPED)
    assert highlighter_words("VERBS") == set(VERBS)
    assert highlighter_words("RESERVED") | highlighter_words("FLAGS") == RESERVED
    assert highlighter_words("CHANGES") == MOVE_WORDS - {"forever"}


def test_no_editor_lists_the_functions():
    assert not (set(FUNCTIONS) - MOVE_WORDS) & (textmate_words(TEXTMATE) | highlighter_words())
