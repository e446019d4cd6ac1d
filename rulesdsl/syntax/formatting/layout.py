"""Takes a file's text, or any tree of statements, and gives formatted rule text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from attrs import evolve

from rulesdsl.errors import RulesError, Source
from rulesdsl.language.statements import HEADINGS, HOLDS, WITH_OPTIONS
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import writing
from rulesdsl.syntax.cells import split_cells, typed_cells
from rulesdsl.syntax.formatting.columns import OutputLine, alignment_group, render, stands_apart
from rulesdsl.syntax.formatting.printer import has_short_form, row_cells, statement_columns
from rulesdsl.syntax.formatting.spacing import as_written, spaced
from rulesdsl.syntax.lines import LINE_END, LogicalLine, is_separator, logical_lines, rule_text
from rulesdsl.syntax.markdown import Fence
from rulesdsl.syntax.parser import parse
from rulesdsl.syntax.tokens import Token
from rulesdsl.syntax.tree import File, Row, Statement
from rulesdsl.words import printable

Remark = Callable[[Statement | Row], str]
_Placed = dict[int, tuple[int, Statement | Row]]
"""For the number of a line, how deep it stands and what starts on it."""


def statements_text(statements: Sequence[Statement], remark: Remark = lambda node: "") -> str:
    """Any tree, wherever its spans lie. What `remark` gives, without a `#`, becomes a comment at the line's end.

    Like all that the printer gives, it is in the language that is being written.
    """
    entries: list[OutputLine] = []
    before: tuple[str, bool] | None = None
    for statement in statements:
        block = list(_entries(statement, 0, remark))
        kind = "heading" if statement.keyword in HEADINGS else statement.keyword
        alone = len(block) > 1 or (kind in HOLDS and kind not in WITH_OPTIONS)
        if before and (alone or before != (kind, False)):
            entries.append(OutputLine())
        entries += block
        before = kind, alone
    return "".join(f"{line}\n" for line in render(entries))


def _entries(statement: Statement, depth: int, remark: Remark) -> Iterator[OutputLine]:
    def comment(node: Statement | Row) -> str:
        text = printable(remark(node)).removeprefix("#").strip()
        return text and f"# {text}"

    short = has_short_form(statement) and not any(map(remark, statement.body))
    own = statement if short or not has_short_form(statement) else evolve(statement, body=())
    yield OutputLine(depth, statement_columns(own), alignment_group(statement), comment(statement))
    for row in statement.rows:
        yield OutputLine(depth + 1, row_cells(row), "|", comment(row))
    for before, inner in pairwise(() if short else (None, *statement.body)):
        assert inner
        if before and (before.body or before.rows or inner.body or inner.rows):
            yield OutputLine()
        yield from _entries(inner, depth + 1, remark)


def format_text(text: str, path: str) -> str:
    return format_file(parse(text, path), text)


def format_file(file: File, text: str) -> str:
    """Keeps comments, parentheses, and the spelling of names, cells and texts. Raises RulesError on a syntax error."""
    path, fences = file.source.path, rule_text(file.source)
    if file.errors and fences:
        raise RulesError(*file.errors)
    placed: _Placed = {}
    _place(file.statements, 0, placed)
    ends = [*LINE_END.findall(text), ""]
    saved = [line + end for line, end in zip(file.source.lines, ends, strict=True)]
    pieces, done = ["\ufeff" if text.startswith("\ufeff") else ""], 0
    for fence in fences:
        if fence.lines:
            pieces += saved[done : fence.lines[0][0] - 1]
            with writing(file.source.language):
                lines = list(render(_fence_entries(file.source, fence, placed)))
            pieces += ((fence.margin + line).rstrip() + (ends[0] or "\n") for line in lines)
            done = fence.lines[-1][0]
    formatted = "".join(pieces + saved[done:])
    if formatted != text:
        again = parse(formatted, path, inherited=file.source.inherited)
        if again.errors or again.statements != file.statements:
            cause = Message("`{path}` was left as it is: laying it out would have changed what it says.")
            hint = Message("Check the headers of its pasted tables.")
            raise RulesError.of("file", cause.given(path=printable(path)), hint)
    return formatted


def _place(statements: Sequence[Statement], depth: int, placed: _Placed) -> None:
    for statement in statements:
        placed.setdefault(statement.span.line, (depth, statement))
        placed.update((row.span.line, (depth + 1, row)) for row in statement.rows)
        _place(statement.body, depth + 1, placed)


def _fence_entries(source: Source, fence: Fence, placed: _Placed) -> list[OutputLine]:
    entries: list[OutputLine] = []
    waiting: list[LogicalLine] = []  # Comments and blank lines, whose place depends on what follows.
    depth, apart = 0, False
    above = [each for number, (_, each) in placed.items() if number < fence.lines[0][0] and isinstance(each, Statement)]
    table = above[-1] if above and above[-1].keyword == "table" else None
    for line in logical_lines(source, fence, DEFAULT_LIMITS.nesting, lambda: table):  # noqa: B023
        if not line.tokens and not line.heading:
            waiting.append(line)
            continue
        before = depth
        depth, node = placed.get(line.number, (2, None))
        entries += _between(waiting, before, depth, len(fence.margin))
        waiting.clear()
        if isinstance(node, Statement) and not depth:
            if apart or before or stands_apart(node):
                _open_paragraph(entries)
            apart = stands_apart(node)
        if isinstance(node, Statement):
            table = node if node.keyword == "table" else None
        if isinstance(node, Row) and table and (table.verb in ("amend", "replace") or not node.answers):
            entries += _as_typed(line, depth, node)
        else:
            entries += _line_entries(line, depth, node)
    entries += _between([*waiting, LogicalLine(0, 0, [], [])], depth, 0, len(fence.margin))
    blank = OutputLine()
    kept = [entry for above, entry in pairwise([blank, *entries]) if entry != blank or above != blank]
    return kept[:-1] if kept[-1:] == [blank] else kept


def _between(lines: list[LogicalLine], before: int, after: int, margin: int) -> list[OutputLine]:
    """A comment goes with the line under it. Failing that, an indented one stays in the block above."""
    entries, attached = [], True
    for line in reversed(lines):
        if not line.comments:
            entries.append(OutputLine())
            attached = False
            continue
        comment = line.comments[0]
        depth = after if attached and after else max(before, 1) if comment.column > margin + 1 else 0
        entries.append(OutputLine(depth, comment=comment.text.rstrip()))
    return entries[::-1]


def _open_paragraph(entries: list[OutputLine]) -> None:
    """Put a blank line above the comments that lead to the next statement."""
    at = len(entries)
    while at and not entries[at - 1].depth and entries[at - 1].comment and not entries[at - 1].columns:
        at -= 1
    entries.insert(at, OutputLine())


def _as_typed(line: LogicalLine, depth: int, row: Row) -> Iterator[OutputLine]:
    """A row whose cells may turn out to be text, so that only the spaces round them may change."""
    text = row.span.source.lines[line.number - 1][row.span.column - 1 :].rstrip()
    bars = [token for token in line.tokens if token.kind == "|"]
    ending = line.tokens[-1].kind == "|" and not any("|" in each.text for each in line.comments)
    if row.answers and line.last > line.number:
        yield from _continued(line, depth, row)
    elif line.last > line.number:
        lines = row.span.source.lines[line.number : line.last]
        yield from (OutputLine(depth, (each.strip(), "", "")) for each in (text, *lines))
    elif len(bars) == row.span.text.count("|") and "\\|" not in text and (ending or "#" not in text):
        yield OutputLine(depth, typed_cells(row.span.text), "|", "".join(it.text.rstrip() for it in line.comments))
    else:
        yield OutputLine(depth, (text, "", ""))


def _row_cells(tokens: Sequence[Token], row: Row) -> list[str]:
    cells = split_cells(tokens)
    values = [each for each in (row.weight, *row.answers) if each]
    while row.shape and len(cells) > row.shape.subjects + len(row.answers):
        cells.pop()
    written = zip(cells[-len(values) :], values, strict=True)
    return [*map(as_written, cells[: -len(values)]), *("".join(spaced(*each)) for each in written)]


def _line_entries(line: LogicalLine, depth: int, node: Statement | Row | None) -> Iterator[OutputLine]:
    comment = line.comments[0].text.rstrip() if line.comments else ""
    tokens = line.tokens
    if node is None and line.heading.startswith("|"):
        yield OutputLine(depth, typed_cells(line.heading), "-" if is_separator(line.heading) else "|", comment)
    elif node is None:
        yield OutputLine(depth, (line.heading, "", ""), "", comment)
    elif line.last > line.number:
        yield from _continued(line, depth, node)
    elif isinstance(node, Row):
        yield OutputLine(depth, _row_cells(tokens, node), "|", comment)
    else:
        words = spaced(tokens, node)
        end = len(tokens) - (node.description is not None and node.keyword != "option")
        cuts = (at + (token.kind == ":") for at, token in enumerate(tokens) if token.kind in (":", "="))
        cut = next(cuts, end) if alignment_group(node) else end
        columns = ["".join(part).strip(" ") for part in (words[:cut], words[cut:end], words[end:])]
        yield OutputLine(depth, columns, alignment_group(node), comment)


def _continued(line: LogicalLine, depth: int, node: Statement | Row) -> Iterator[OutputLine]:
    """The author's line breaks stay, and each open parenthesis indents."""
    if isinstance(node, Row):
        answer = split_cells(line.tokens)[-1]
        words = spaced(answer, node.answers[-1])
        words[0] = f"| {' | '.join(_row_cells(line.tokens, node)[:-1])} | {words[0]}"
        words[-1] += " |"
    else:
        answer, words = line.tokens, spaced(line.tokens, node)
    pieces: list[tuple[Token, str]] = [*zip(answer, words, strict=True)]
    pieces += ((comment, "") for comment in line.comments)
    pieces.sort(key=lambda piece: (piece[0].line, piece[0].column))
    opened = 0
    for _, group in groupby(pieces, lambda piece: piece[0].line):
        tokens, words_here = zip(*group, strict=True)
        kinds = [token.kind for token in tokens]
        text = "".join(words_here).strip(" ")
        comment = tokens[-1].text.rstrip() if kinds[-1] == "COMMENT" else ""
        yield OutputLine(depth + opened - (kinds[0] in (")", "]")), (text, "", "") if text else (), "", comment)
        opened += sum((kind in ("(", "[")) - (kind in (")", "]")) for kind in kinds)
