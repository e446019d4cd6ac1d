"""Takes a rule file's text, and gives its syntax tree. It reads line by line, so each broken line gets one error."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain, pairwise

from attrs import evolve

from rulesdsl.errors import Diagnostic, RulesError, Source, Span
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.syntax.blocks import MOST_ERRORS, Blocks
from rulesdsl.syntax.expressions import ExpressionParser
from rulesdsl.syntax.lalr import UnexpectedToken
from rulesdsl.syntax.languages import in_its_language, takes_both_languages
from rulesdsl.syntax.lines import LogicalLine, logical_lines, rule_text, source_of
from rulesdsl.syntax.markdown import no_rules
from rulesdsl.syntax.rows import RowParser
from rulesdsl.syntax.statements import StatementParser
from rulesdsl.syntax.table_rows import add_row
from rulesdsl.syntax.tokens import Scanner, Token, span_of
from rulesdsl.syntax.tree import Expr, File
from rulesdsl.words import fold


def parse(text: str, path: str, limits: Limits = DEFAULT_LIMITS, inherited: Mapping[str, str] = {}) -> File:
    """Never raises: what is wrong is in the file's `errors`. Of a `.md` path, only the `rules` fences are read."""
    source = in_its_language(source_of(text, path))
    source = evolve(source, inherited=inherited) if inherited else source
    parser, rows, blocks = StatementParser(source, limits), RowParser(source, limits), Blocks()
    comments: list[Span] = []
    fences = rule_text(source)
    skipped = [fence.skipped for fence in fences if fence.skipped]
    if len(skipped) == len(fences):
        return File(source, (), (), (no_rules(source, skipped),), tuple(skipped[1:]))
    lines = (logical_lines(source, fence, limits.nesting, lambda: blocks.table) for fence in fences)
    for line in chain.from_iterable(lines):
        comments += (comment.span(source) for comment in line.comments)
        if not line.tokens:
            continue
        if len(blocks.errors) >= MOST_ERRORS:
            cause = Message("Reading stops here, at the limit of {limit} broken lines.", limit=MOST_ERRORS)
            hint = Message("Check that this is a rule file, and mend the lines above.")
            blocks.errors.append(Diagnostic("limit", cause, line.tokens[0].span(source), hint))
            return File(source, (), tuple(comments), tuple(blocks.errors))
        if line.tokens[0].kind == "|":
            add_row(rows, line, blocks)
        else:
            _add_statement(parser, line, blocks)
    statements = blocks.close()
    if source.language is not ENGLISH:
        from rulesdsl.syntax.inherited import options_named_any

        if (options := options_named_any(statements)).keys() - inherited.keys():
            return parse(text, path, limits, {**inherited, **options})
    errors = sorted(blocks.errors, key=lambda error: (error.line, error.column))
    return File(source, statements, tuple(comments), tuple(errors), tuple(skipped), limits)


def parse_expression(text: str, path: str, limits: Limits = DEFAULT_LIMITS) -> Expr:
    """An expression on its own, as typed on the command line. Raises RulesError."""
    return parse_expressions(text, path, limits, several=False)[0][1]


def parse_expressions(
    text: str, path: str, limits: Limits, several: bool, own_names: Callable[[], Iterable[str]] = tuple
) -> list[tuple[str, Expr]]:
    """Each with its text. If there may be `several`, commas part them.

    They take the words of either language, and the names of the ruleset that is asked about win over those.
    """
    source, names = source_of(text, path), set[str]()
    if takes_both_languages(text):
        from rulesdsl.language.french import EITHER
        from rulesdsl.syntax.inherited import reserved_among

        names = set(own_names())
        source = evolve(source, language=EITHER, inherited=reserved_among(names, EITHER))
    parser, scanner = ExpressionParser(source, limits), Scanner(limits.nesting, source)
    for number, line in enumerate(source.lines, 1):
        scanner.feed(line, number)
        if scanner.too_deep:
            raise parser.too_deep(scanner.tokens[-1].span(source))
    if not scanner.tokens:
        hint = Message("Write one such as `2d6 + 1`.")
        raise RulesError.of("syntax", Message("The expression is empty."), hint, Span(source, 1, 1, 1, 1))
    # Some rollers repeat with `3#d20`, which must not pass for the number 3 and a comment.
    glued = [comment for comment in scanner.comments if scanner.tokens[-1].touches(comment)]
    runs = _between_commas(scanner.tokens + glued) if several else [scanner.tokens + glued]
    try:
        found = [(span_of(source, run[0], run[-1]).text, parser.read_expression(run)) for run in runs]
    except UnexpectedToken as failure:
        raise RulesError(_explained(failure, source, Blocks())) from None
    if source.language is ENGLISH:
        return found
    from rulesdsl.syntax.builtins import OwnNames, expression_with_builtins

    known = OwnNames(shared=frozenset(map(fold, names)))
    return [(typed, expression_with_builtins(expr, known)) for typed, expr in found]


def _between_commas(tokens: list[Token]) -> list[list[Token]]:
    """A comma with nothing on one side, or the decimal one of `1,5`, is left for the parser to refuse."""
    runs: list[list[Token]] = [[]]
    depth = 0
    for token, (after, then) in zip(tokens, pairwise([*tokens[1:], None, None]), strict=True):
        depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
        kinds = [each and each.kind for each in (*runs[-1][-1:], after, then)]
        is_decimal = after and token.touches(after) and kinds in (["NUMBER", "NUMBER", None], ["NUMBER", "NUMBER", ","])
        if token.kind == "," and runs[-1] and after and not (depth or is_decimal):
            runs.append([])
        else:
            runs[-1].append(token)
    return runs


def _add_statement(parser: StatementParser, line: LogicalLine, blocks: Blocks) -> None:
    source, tokens = parser.source, line.tokens
    try:
        if line.too_deep:
            raise parser.too_deep(tokens[-1].span(source))
        blocks.add(parser.read_statement(tokens))
        return
    except UnexpectedToken as failure:
        blocks.errors.append(_explained(failure, source, blocks))
    except RulesError as error:
        blocks.errors += error.diagnostics
    from rulesdsl.syntax.mistakes.guessing import guess

    if statement := guess(tokens, span_of(source, tokens[0], tokens[-1]), blocks):
        blocks.add(statement)
    else:
        blocks.add_unreadable()


def _explained(failure: UnexpectedToken, source: Source, blocks: Blocks) -> Diagnostic:
    from rulesdsl.syntax.mistakes.explain import explain

    return explain(failure, source, blocks)
