"""Takes the lines under a table, and adds its rows to it, or their errors.

How a row reads depends on its table's line, which for `amend table` is in another file. Such a row is read as a plain
one if it can be, and again once forks are merged.
"""

import re
from collections.abc import Callable, Sequence

from attrs import evolve

from rulesdsl.errors import Diagnostic, Related, RulesError, Span
from rulesdsl.limits import Limits
from rulesdsl.messages import NOTHING, Message
from rulesdsl.syntax.blocks import MOST_ERRORS, Blocks
from rulesdsl.syntax.cells import scan_row, split_cells, without_bold
from rulesdsl.syntax.lalr import UnexpectedToken
from rulesdsl.syntax.lines import LogicalLine
from rulesdsl.syntax.rows import RowParser
from rulesdsl.syntax.tokens import Token, span_of
from rulesdsl.syntax.tree import Column, Dice, Member, Name, Row, Statement, parts

_PROSE = re.compile(r"""[^\W\d]\s+\w|\w\s+[^\W\d]{2}|[^\W\d][,.;:!?'’"]|^[\[*_`]|[^\x00-\x7f\w–—−×≤≥≠“”«»\s]""")
Known = Callable[[Name], bool]
"""Whether a name in a first cell is declared."""
_CODE = frozenset({"if", "then", "else", "=", "<", ">", "<=", ">=", "!="})


def add_row(parser: RowParser, line: LogicalLine, blocks: Blocks) -> None:
    table, tokens = blocks.table, line.tokens
    if table and (blocks.skips_rows or table.broken):  # Without its line, nothing says how its rows read.
        return
    span = span_of(parser.source, tokens[0], tokens[-1])
    continued = tuple(tokens) if line.last > line.number else ()
    unread = Row((), (), span, typed="".join(span.text.split()).rstrip("|"), continued=continued)
    if table and line.under_blank_header and not _is_number(tokens):
        blocks.add_row(evolve(unread, may_be_header=True), span)
        return
    try:
        if line.too_deep:
            raise parser.too_deep(tokens[-1].span(parser.source))
        row = parser.read_row(tokens, table.shape if table else None)
        blocks.add_row(evolve(row, continued=continued) if continued else row, span)
    except (UnexpectedToken, RulesError) as failure:
        if table and table.verb in ("amend", "replace"):
            blocks.add_row(unread, span)
        else:
            _report(failure, parser, tokens, blocks)
            blocks.add_row(None, span)


def _first_cell(tokens: Sequence[Token]) -> list[Token]:
    return without_bold(next(iter(split_cells(tokens)), []))


def _is_number(tokens: Sequence[Token]) -> bool:
    kinds = {token.kind for token in _first_cell(tokens)}
    return "NUMBER" in kinds and kinds.isdisjoint(("NAME", "DICE"))


def _report(failure: UnexpectedToken | RulesError, parser: RowParser, tokens: list[Token], blocks: Blocks) -> None:
    from rulesdsl.syntax.mistakes.explain import explain

    error = failure.diagnostics[0] if isinstance(failure, RulesError) else explain(failure, parser.source, blocks)
    table = blocks.table
    if not table or error.code != "syntax" or not (meant := _as_meant(table, parser, tokens, error)):
        blocks.errors.append(error)
    elif blocks.first_prose is None:
        blocks.first_prose = len(blocks.errors)
        fix = Message("If the answers are text, write `{line}`.", line=_line(meant))
        fix = error.fix if table.as_text else error.fix + fix
        blocks.errors.append(evolve(error, fix=fix, part="prose"))
    else:
        first = blocks.errors[blocks.first_prose]
        blocks.errors[blocks.first_prose] = needs_text("syntax", first.span, table, meant)
        blocks.skips_rows = True


def _as_meant(table: Statement, parser: RowParser, tokens: list[Token], error: Diagnostic) -> Statement | None:
    """The table's line as it should be, if what is wrong with this row is prose, or more answers than one."""
    shape, cells = table.shape, [without_bold(cell) for cell in split_cells(tokens)]
    answers = cells[shape.subjects :]
    if not answers or (error.column or 0) in range(tokens[0].column + 1, _end(cells[: shape.subjects])):
        return None
    prose = [
        _CODE.isdisjoint(token.kind for token in cell)
        and bool(cell and cell[0].kind != "PROSE" and (len(cell) > 1 or cell[0].kind != "TEXT"))
        and bool(_PROSE.search(span_of(parser.source, cell[0], cell[-1]).text))
        for cell in answers
    ]
    if len(answers) > 1 and not table.columns:
        names = [Name(f"{table.text}_{place}", table.span) for place in range(1, min(len(answers), 12) + 1)]
        return evolve(table, as_text=True, columns=tuple(Column(name, False) for name in names))
    return with_text(table, prose) if any(prose) and len(answers) == len(shape.texts) else None


def _line(table: Statement) -> str:
    subjects = ", ".join(each.span.text for each in table.items)
    language = table.span.source.language
    return table.table_line(subjects and language.word("on", subjects), language)


def _end(cells: list[list[Token]]) -> int:
    return max((token.end for cell in cells for token in cell), default=0)


def with_text(table: Statement, columns: Sequence[bool]) -> Statement:
    """The table's line with `as text` for these answers."""
    pairs = zip(table.columns, columns, strict=False)
    marked = tuple(Column(each.name, each.as_text or is_text) for each, is_text in pairs)
    return evolve(table, columns=marked, as_text=table.as_text or not marked, body=(), rows=())


def needs_text(code: str, span: Span | None, table: Statement, meant: Statement) -> Diagnostic:
    """The one error of a table whose answers are prose."""
    line = _line(meant)
    cause = Message("The answers of the table `{name}` are read as values, but they look like text.")
    fix = Message("To take them as they are typed, write `{line}`. For outcomes, declare a `ladder` of one-word names.")
    if len(meant.columns) > len(table.columns):
        cause = Message("The rows of the table `{name}` have several answers, but it doesn't name them.")
        fix = Message("Name them after `gives`, as in `{line}`.")
        fix += Message("For a bar inside a text, write `\\|`.") if table.as_text else NOTHING
    related = (Related(table.span, Message("This is the line to change.")),)
    return Diagnostic(code, cause.given(name=table.text), span, fix.given(line=line), related=related, part="prose")


def reread(
    table: Statement, rows: Sequence[Row], limits: Limits, is_known: Known
) -> tuple[tuple[Row, ...], list[Diagnostic]]:
    """The rows as this table reads them."""
    blocks, shape = Blocks.under(table), table.shape
    for row in rows:
        if len(blocks.errors) >= MOST_ERRORS:
            break
        if row.shape == shape:
            blocks.add_row(row, row.span)
            continue
        source, number, column, last, _ = row.span
        scanner = scan_row(source, number, column - 1, shape, limits.nesting)
        parser, tokens = RowParser(source, limits), list(row.continued) or scanner.tokens
        if not (row.may_be_header and _matches_nothing(parser, tokens, table, is_known)):
            before = len(blocks.rows)
            add_row(parser, LogicalLine(number, last, tokens, [], too_deep=scanner.too_deep), blocks)
            blocks.rows[before:] = [evolve(each, span=row.span) for each in blocks.rows[before:]]
    return tuple(blocks.rows), blocks.errors


def _matches_nothing(parser: RowParser, tokens: list[Token], table: Statement, is_known: Known) -> bool:
    if not (cell := _first_cell(tokens)):
        return True
    if [token.key for token in cell] == ["otherwise"]:
        return False
    try:
        read = [parser.read_expression(cell)] if table.weighted else [each.word for each in parser.read("cell", cell)]
    except (UnexpectedToken, RulesError):
        return True
    if table.weighted:
        names = [each.owner or each.name if isinstance(each, Member) else each for each in parts(read)]
        return any(isinstance(each, Dice) or (isinstance(each, Name) and not is_known(each)) for each in names)
    options = [each.name if isinstance(each, Member) else each for each in read if isinstance(each, Name | Member)]
    firsts = (row.cells[0][0] for row in table.rows if row.cells)
    takes_numbers = any((each.low, each.high) != (None, None) for each in firsts)
    return any(takes_numbers or not is_known(each) for each in options)
