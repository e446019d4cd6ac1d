"""A Markdown note's lines to the places of its `rules` blocks, which are those that CommonMark finds."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rulesdsl.errors import Diagnostic, RulesError, Source, Span
from rulesdsl.language.statements import BY_WORD
from rulesdsl.messages import Message

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_FENCE = r"(?:[\s>]|(?:[-*+]|[0-9]{1,9}[.)])\s)*+(`{3,}+(?=[^`]*$)|~{3,}+)\s*+"
_OPENING = re.compile(_FENCE + r"rules(?!\S)", re.IGNORECASE)
"""A line that looks as if it opens a `rules` block. Whether it does depends on what it stands in."""
_MISNAMED = re.compile(_FENCE + r"(rule|r(?:[eèé]|e[\u0300\u0301])gles?)(?!\S)", re.IGNORECASE)
_MOST_LEVELS = 100
_MOST_STEPS = 300_000
_MOST_SKIPPED = 100


class Fence(NamedTuple):
    """A stretch of rule text. A `.rules` file is one fence."""

    margin: str
    """What to write before each line: indentation, or the `> ` of a callout."""
    lines: list[tuple[int, int]]
    """Each line's number, and how many characters of it belong to the margin."""
    skipped: Diagnostic | None = None
    """Why the block is not read, and so has no lines."""


def is_markdown(path: str) -> bool:
    return path.lower().endswith(".md")


@lru_cache(maxsize=4)
def fences(source: Source) -> list[Fence]:
    """The blocks that are read, then those that are skipped."""
    start = front_matter(source.lines)
    lines = [""] * start + list(source.lines[start:])
    openings = {at: found for at, line in enumerate(lines) if (found := _OPENING.match(line))}
    if not openings:
        return []
    try:
        blocks = _leaf_blocks(lines, source)
    except RulesError as refusal:
        return [Fence("", [], refusal.diagnostics[0])]
    firsts = list(blocks)
    read: list[Fence] = []
    skipped: list[Fence] = []
    for at, opening in openings.items():
        block = blocks[firsts[bisect_right(firsts, at) - 1]]
        if block.type == "fence":
            # Further down in a fence, the line is only an example of Markdown.
            if at in blocks:
                read.append(_fence(lines, at, opening.start(1), block.content))
                if len(skipped) < _MOST_SKIPPED and (warning := _cut_short(source, block)):
                    skipped.append(Fence("", [], warning))
        elif len(skipped) < _MOST_SKIPPED:
            span = Span(source, at + 1, opening.start(1) + 1, at + 1, len(lines[at]) + 1)
            skipped.append(Fence("", [], _skipped(block, span)))
    for at, block in blocks.items():
        found = _MISNAMED.match(lines[at]) if block.type == "fence" else None
        if found and len(skipped) < _MOST_SKIPPED and _has_a_statement(block.content):
            span = Span(source, at + 1, found.start(1) + 1, at + 1, len(lines[at]) + 1)
            skipped.append(Fence("", [], _misnamed(found[2], span)))
    return read + skipped


def _leaf_blocks(lines: Sequence[str], source: Source) -> dict[int, "Token"]:
    """The innermost block that starts at each line, from 0. Raises RulesError if finding them would take too long."""
    from markdown_it import MarkdownIt

    steps = 0

    def charge(state: "StateBlock", at: int, end: int, is_lookahead: bool) -> bool:
        """A block rule that never matches. Nested or lazy quotes take markdown-it a time that is quadratic."""
        nonlocal steps
        steps += 1 + len(lines[at]) // 100
        if not is_lookahead and state.src.startswith(">", state.bMarks[at] + state.tShift[at]):
            steps += (next(filter(state.isEmpty, range(at, end)), end) - at) // 5
        # Past its own limit on nesting, markdown-it drops the rest of the note in silence.
        if steps > _MOST_STEPS or state.level > _MOST_LEVELS:
            cause = Message("This note's lists and quotes are too long or too deep for its `rules` blocks to be found.")
            hint = Message("Move the rules to a shorter note, or to a `.rules` file.")
            raise RulesError.of("limit", cause, hint, Span(source, at + 1, 1, at + 1, 1))
        return False

    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * _MOST_LEVELS, "inline_definitions": True}).disable("inline")
    markdown.block.ruler.before("code", "charge", charge, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    return {token.map[0]: token for token in markdown.parse("\n".join(lines) + "\n") if token.map}


def _fence(lines: Sequence[str], at: int, column: int, content: str) -> Fence:
    """`content` is the lines after the opening one, at `at`, without the marks of the quotes that they stand in."""
    places = []
    for number, text in enumerate(content.split("\n")[:-1], at + 2):
        line = lines[number - 1]
        # Measured from the end, since a tab in the margin may have been turned into spaces.
        places.append((number, len(line[: len(line) - len(text.lstrip(" \t"))].rstrip(" \t"))))
    margin = lines[at][:column]
    # The first space after a `>` is part of that mark, so a list's bullet right after it is worth one more.
    if re.search(r">[^\s>]", margin):
        margin = re.sub(r">(?=[^\s>])", "> ", margin.expandtabs(4))
    return Fence(re.sub(r"[^\s>]", " ", margin), places)


def _cut_short(source: Source, block: "Token") -> Diagnostic | None:
    """For a block whose quote or list ends before the fence that was meant to close it."""
    first, end = block.map or (0, 0)
    if end - first > 1 + block.content.count("\n"):
        return None
    later = (source.lines[at] for at in range(end, len(source.lines)))
    if next((line.strip("> \t") for line in later if block.markup in line), "") != block.markup:
        return None
    cause = Message("The rules from here on are passed over: this line ends the quote or list that holds their block.")
    fix = Message("Start each line of the block as its first one does, with the same `>` or indentation.")
    span = Span(source, end + 1, 1, end + 1, len(source.lines[end]) + 1)
    return Diagnostic("skipped-block", cause, span, fix, "warning")


def _skipped(block: "Token", span: Span) -> Diagnostic:
    if block.type == "code_block":
        cause = Message(
            "This `rules` block is passed over: it is indented so far that Markdown shows it as plain code."
        )
        fix = Message("To have it read, take the indentation off its lines.")
    elif block.type != "html_block":
        cause = Message("This `rules` block is passed over: Markdown takes it for part of a paragraph.")
        fix = Message("To have it read, leave a blank line above it, and take the indentation off its lines.")
    elif block.content.lstrip().startswith("<!--"):
        cause = Message("This `rules` block is passed over: it is in a comment, between `<!--` and `-->`.")
        fix = Message("To have it read, move it out of the comment.")
    else:
        cause = Message("This `rules` block is passed over: Markdown takes it for part of the HTML above it.")
        fix = Message("To have it read, leave a blank line above it, or move it out of the HTML.")
    return Diagnostic("skipped-block", cause, span, fix, "warning")


def _has_a_statement(text: str) -> bool:
    """Such a mark may as well stand over prose, whose sentences start with a capital."""
    from rulesdsl.syntax.french import is_french

    words = {each for each in re.findall(r"(?m)^[ \t]*+([\w\u0300-\u036f]+)", text) if not each.istitle()}
    return any(each.lower() in BY_WORD or is_french(each) for each in words)


def _misnamed(word: str, span: Span) -> Diagnostic:
    cause = Message("This block is passed over: it is marked `{word}`.", word=word)
    fix = Message("To have it read, mark it `rules`, whatever its language.")
    return Diagnostic("skipped-block", cause, span, fix, "warning")


def no_rules(source: Source, skipped: Sequence[Diagnostic]) -> Diagnostic:
    """The error of a note in which no block is read."""
    if not skipped:
        hint = Message(
            "Put the rules between a line of three backticks followed by `rules`, and a line of three backticks."
        )
        return Diagnostic("syntax", Message("This note has no `rules` block."), Span(source, 1, 1, 1, 1), hint)
    first = skipped[0]
    if first.severity == "error":
        return first
    return Diagnostic("syntax", Message("No rules are read from this note.") + first.cause, first.span, first.fix)


def front_matter(lines: Sequence[str]) -> int:
    """How many lines the note's properties take."""
    if lines and lines[0].rstrip() == "---":
        for number, line in enumerate(lines[1:], 2):
            if line.rstrip() in ("---", "..."):
                return number
            if line.startswith(("```", "~~~")):
                break
    return 0


class CodeBlock(NamedTuple):
    """A fenced block of a note, of rules or of anything else."""

    first: int
    last: int
    """The numbers of its lines, with those of its fences."""
    is_rules: bool
    opening: str
    """What stands before its first fence."""
    margin: str
    unclosed: str
    """The fence that it lacks, if the note or its quote ends first."""


def code_blocks(source: Source) -> list[CodeBlock]:
    """Of a note whose rules have been read."""
    start = front_matter(source.lines)
    lines = [""] * start + list(source.lines[start:])
    found = []
    for at, block in _leaf_blocks(lines, source).items():
        if block.type == "fence" and block.map:
            column, end = lines[at].index(block.markup), min(block.map[1], len(lines))
            unclosed = block.markup * (block.map[1] - at == 1 + block.content.count("\n"))
            margin = _fence(lines, at, column, "").margin
            found.append(CodeBlock(at + 1, end, bool(_OPENING.match(lines[at])), lines[at][:column], margin, unclosed))
    return found
