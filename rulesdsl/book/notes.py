"""A note as a chapter of the book: its own prose, and what each of its `rules` blocks says in that block's place."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath

from rulesdsl.errors import Span
from rulesdsl.forks import Family
from rulesdsl.render.documents.blocks import Block, Heading, Inset, Prose
from rulesdsl.syntax.markdown import CodeBlock, code_blocks, front_matter
from rulesdsl.words import fold

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_COMMENTS = {"%%": "%%", "<!--": "-->"}
_OPENERS = re.compile(r"\\.|`+|%%|<!--")


class NoteText:
    def __init__(self, family: Family) -> None:
        self.name, self.path = PurePath(family.source.path).stem, family.path
        self.lines: list[str | CodeBlock] = list(_without_comments(family.source.lines, code_blocks(family.source)))
        self.places = [each for each in self.lines if isinstance(each, CodeBlock)]
        self.blocks: list[list[Block]] = [[] for _ in self.places]
        """What is set in each place."""
        self.headings: list[tuple[int, str]] = []
        """For each place, the level and the text of the heading that it stands under."""
        heading = 1, ""
        for line in self.lines:
            if isinstance(line, CodeBlock):
                self.headings.append(heading)
            elif (found := _HEADING.match(line)) and not isinstance(line, _Code):
                heading = len(found[1]), found[2].strip(" \t#")

    @property
    def has_title(self) -> bool:
        first = next((each for each in self.lines if isinstance(each, CodeBlock) or each.strip()), "")
        return isinstance(first, str) and first.startswith("# ")

    def place(self, span: Span) -> int:
        return max(bisect_right(self.places, span.line, key=lambda each: each.first) - 1, 0)

    def heading(self, place: int, title: str, anchor: str) -> Heading:
        """One level below the author's, unless theirs has the same words."""
        level, text = self.headings[place]
        is_same = re.findall(r"[^\W_]+", fold(text)) == re.findall(r"[^\W_]+", fold(title))
        return Heading(min(level + 1, 6), text if is_same else title, anchor, is_same)

    def prose(self) -> Prose:
        insets = {
            each: Inset(each.opening, each.margin, tuple(set_))
            for each, set_ in zip(self.places, self.blocks, strict=True)
        }
        lines = tuple(insets[each] if isinstance(each, CodeBlock) else each for each in self.lines)
        return Prose(lines, self.name, self.path)


class _Code(str):
    """A line of a block of code that is no rules."""


def _without_comments(lines: Sequence[str], blocks: Sequence[CodeBlock]) -> Iterator[str | CodeBlock]:
    """Nor its properties. A `rules` block counts even in a comment, so it is told there too."""
    starts, number, closer = {each.first: each for each in blocks}, front_matter(lines) + 1, ""
    last = {mark: at for at, line in enumerate(lines, 1) for mark in _COMMENTS.values() if mark in line}
    while number <= len(lines):
        if block := starts.get(number):
            if block.is_rules:
                yield block
            elif not closer:
                yield from map(_Code, lines[number - 1 : block.last])
                yield from [_Code(block.margin + block.unclosed)] * bool(block.unclosed)
            elif any(closer in each for each in lines[number - 1 : block.last]):
                closer = ""
            number = block.last + 1
            continue
        line, was_open = lines[number - 1], bool(closer)
        kept, closer = _uncommented(line, closer, {mark for mark, at in last.items() if at > number})
        if kept.strip("> \t") or (kept == line and not was_open):
            yield kept if kept == line else kept.rstrip()
        number += 1


def _uncommented(line: str, closer: str, below: Collection[str]) -> tuple[str, str]:
    """What is left of a line, and what ends the comment that is still open. `below` are the closers of later lines.

    A mark that is never closed hides the rest of the note if it opens its line. Elsewhere it is a slip, as in `50%%`.
    """
    last = {mark: len(line) if mark in below else line.rfind(mark) for mark in _COMMENTS.values()}
    indent = len(line) - len(line.lstrip("> \t"))
    kept, at, unmatched = list[str](), 0, set[str]()
    while True:
        if closer:
            if (end := line.find(closer, at)) < 0:
                return "".join(kept), closer
            at, closer = end + len(closer), ""
        if not (found := _OPENERS.search(line, at)):
            return "".join([*kept, line[at:]]), ""
        end, closer = found.end(), _COMMENTS.get(found[0], "")
        if closer and last[closer] < end and found.start() > indent:
            closer = ""
        if found[0].startswith("`") and found[0] not in unmatched:
            if (close := line.find(found[0], end)) < 0:
                unmatched.add(found[0])
            else:
                end = close + len(found[0])
        kept.append(line[at : found.start() if closer else end])
        at = end
