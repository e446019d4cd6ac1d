"""The syntax tree: what a file says, with no name resolved and no type known.

Nodes compare by what they say, wherever and however they are spelled: spans are left out, and names are folded.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import field, frozen

from rulesdsl.errors import Diagnostic, Source, Span
from rulesdsl.language.comparisons import Test
from rulesdsl.language.keywords import EditVerb
from rulesdsl.language.moves import Verb
from rulesdsl.language.statements import STATEMENTS, Keyword
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.messages.quoting import BuiltinWord, RuleLanguage
from rulesdsl.syntax.tokens import Token
from rulesdsl.words import fold


@frozen
class Name:
    text: str = field(eq=fold)
    """As spelled, with its accents composed."""
    span: Span = field(eq=False)
    is_builtin: bool = field(default=False, eq=False)
    """It was found to be a word of the language, and its text is the English one. English files leave that open."""
    key: str = field(init=False, eq=False, repr=False)

    @key.default
    def _key(self) -> str:
        return fold(self.text)


@frozen
class Written:
    """A number (never negative: a sign is an operation), a flag, or a text without its quotes or any brace."""

    value: int | bool | str = field(eq=repr)
    span: Span = field(eq=False)


@frozen
class Braces:
    value: "Expr | None"
    """None if what they hold is no expression."""
    span: Span = field(eq=False)
    typed: str = ""
    """What they hold in that case."""


@frozen
class Template:
    """A text that has braces in it, or a cell that is taken `as text`."""

    text: str = field(eq=False)
    """As typed, less its quotes."""
    pieces: tuple[str | Braces, ...]
    span: Span = field(eq=False)
    is_cell: bool = field(default=False, eq=False)


@frozen
class Match:
    """A test on a face: `>= 8`, `in 2..5` (two operands). A bare number has the operator `=`."""

    operator: Test
    operands: tuple["Expr", ...]
    span: Span = field(eq=False)


@frozen
class Change:
    """What a line does, or a suffix of dice: `kh2` is `keep highest` and `rr1` is `reroll forever`."""

    verb: Verb
    amount: "Expr | None"
    """For `add`, the whole expression with its leading sign. For `explode`, `compound` and `reroll`, the `up to`."""
    match: Match | None
    span: Span = field(eq=False)


@frozen
class Dice:
    count: "Expr | None" = field(eq=lambda count: None if isinstance(count, Written) and count.value == 1 else count)
    """`d6` and `1d6` say the same."""
    sides: "Expr | Literal['%', 'F', '66', '666']"
    """`d(boost)` is a Name. `'66'` and `'666'` are the bare `d66` and `d666`: `d(66)` has 66 sides."""
    suffixes: tuple[Change, ...]
    span: Span = field(eq=False)


@frozen
class Operation:
    """An operator and its operands. Parentheses leave no node.

    - one operand: `not`, `neg`, `pos`;
    - two: `=` (also `is`), `!=` (also `is not`), `<` `<=` `>` `>=`, and `in`, `not in` for a list;
    - three: `in` and `not in` for a range, and `if`;
    - two or more, flat: `and`, `or`.
    """

    operator: Test | Literal["not", "neg", "pos", "if", "and", "or"]
    operands: tuple["Expr", ...]
    span: Span = field(eq=False)


@frozen
class Chain:
    """A flat run of `+` and `-`, or of `*` and `/`, worked out from the left. One operator fewer than operands."""

    operators: tuple[str, ...]
    operands: tuple["Expr", ...]
    span: Span = field(eq=False)


@frozen
class Call:
    """A built-in function, a rule, `after(…)` or `chance(…)`. An argument is a value with its name, if it has one."""

    name: Name
    arguments: tuple[tuple[Name | None, "Expr"], ...]
    span: Span = field(eq=False)


@frozen
class Member:
    """`who.sparks`, `who.score[body]`, `ladder.Option`, and without an owner `base[trait]`."""

    owner: Name | None
    name: Name
    index: "Expr | None"
    span: Span = field(eq=False)


Expr = Name | Written | Template | Dice | Operation | Chain | Call | Member


@frozen
class Type:
    """`0..4` has bounds; `flag` has neither bounds nor a name; `list of hero` is `listed`."""

    bounds: tuple[int, int] | None
    name: Name | None
    listed: bool
    span: Span = field(eq=False)

    @property
    def is_flag(self) -> bool:
        return not (self.bounds or self.name)


@frozen
class Alternative:
    """One alternative in a subject's cell: an option or a flag, or else numbers. `any` is open at both ends."""

    low: int | None
    high: int | None
    word: Name | Member | Written | None
    span: Span = field(eq=False)


@frozen
class Column:
    name: Name
    as_text: bool


@frozen
class Cards:
    """One entry of a deck: `2 of 15`, `2..14 per suit`, `1..3 + skull`."""

    copies: int | None
    face: Expr
    """As for a die. In a range, that of its first number."""
    last: int | None
    per: Name | None
    span: Span = field(eq=False)


class Shape(NamedTuple):
    """How a table reads its rows."""

    subjects: int
    """The cells before the answers: 1 for a weight, and 0 if that is left to the table that is amended."""
    weighted: bool = False
    texts: tuple[bool, ...] = (False,)
    """For each answer, whether it is taken `as text`."""


@frozen
class Row:
    cells: tuple[tuple[Alternative, ...], ...] | None
    """The alternatives for each subject; None for `otherwise`."""
    answers: tuple[Expr, ...]
    span: Span = field(eq=False)
    weight: Expr | None = None
    shape: Shape | None = field(default=None, eq=False)
    """That by which it was read. None if it can't be read until forks are merged, and is only `typed`."""
    typed: str = ""
    may_be_header: bool = False
    """It stands right below a blank header, and is no row if its first cell can match nothing."""
    continued: tuple[Token, ...] = field(default=(), eq=False)
    """Its tokens, if it takes several lines."""


@frozen
class Given:
    """One item after `with`: `helped` (no values), `skill = 2`, `who.body = 0..4` (two, or three with a step)."""

    path: tuple[Name, ...]
    values: tuple[Expr, ...]
    span: Span = field(eq=False)


@frozen
class ChanceTest:
    """What follows `chance(…)`: an operator of Match, and one or two fractions as numerator and denominator."""

    operator: Test
    bounds: tuple[tuple[int, int], ...]


@frozen(kw_only=True)
class Statement:
    """Any line but a row, with what stands under it. A part that is not written keeps its default.

    | keyword                    | parts                                                                          |
    |----------------------------|--------------------------------------------------------------------------------|
    | ruleset, sheet             | name; a sheet has a body                                                       |
    | extends                    | items: a Name or a quoted path for each parent                                 |
    | ladder, choice             | name; body of `option`, in the short form too                                  |
    | die                        | name; items: for each face a number, a Name, or a Chain of names               |
    | deck                       | name, cards                                                                    |
    | rule                       | name, origin (`from`), body, is_scene. `amend NAME` is one with that verb      |
    | example                    | description (the title), body of `roll`, `dice` and `expect`                   |
    | setting, input, field, ask | name, type, value; per (a Name) for a field; when and unless for an ask        |
    | pool, let, result          | name (`result` for a result), value, body of `line`; per for a sheet's let     |
    | table                      | name, items (the subjects) or weighted, as_text, columns, rows                 |
    | report                     | items: a Name for each value, or a Member for a table's column                 |
    | require                    | name, value; the message is the description                                    |
    | note                       | name, items: in turn texts (Written) and the expressions in braces; when, unless |
    | effect                     | name, target, operator, value, when, unless                                    |
    | track, play                | name, value; type for a track; when and unless for a play                      |
    | until, at                  | value: the condition, or the number in `at most N rounds`                      |
    | order                      | items                                                                          |
    | line                       | name (the label), change, per, when, unless; block in `add block.label`        |
    | option                     | name. Also `add NAME` and `replace NAME: "…"` under `amend ladder` or `choice` |
    | name                       | name: the bare `remove NAME`, of a value, a field or an option                 |
    | roll                       | name (absent for the default rule), givens                                     |
    | dice                       | name, items: faces, as for a die                                               |
    | expect                     | value; with odds, the condition inside `chance(…)`                             |
    """

    keyword: Keyword
    span: Span = field(eq=False)
    """The statement's own line, without its comment or what stands under it."""
    verb: EditVerb | Literal[""] = ""
    name: Name | None = None
    block: Name | None = None
    before: Name | None = None
    after: Name | None = None
    origin: Name | None = None
    type: Type | None = None
    value: Expr | None = None
    items: tuple[Expr, ...] = ()
    change: Change | None = None
    per: Expr | None = None
    when: Expr | None = None
    unless: Expr | None = None
    target: Member | None = None
    operator: str = ""
    givens: tuple[Given, ...] = ()
    odds: ChanceTest | None = None
    is_scene: bool = False
    weighted: bool = False
    as_text: bool = False
    columns: tuple[Column, ...] = ()
    cards: tuple[Cards, ...] = ()
    description: str | None = None
    outdated: bool = field(default=False, eq=False)
    """Once merged: its description was written for the formula that it replaces."""
    body: tuple["Statement", ...] = ()
    rows: tuple[Row, ...] = ()
    broken: bool = False
    """The line had a syntax error, already reported. Its keyword and name are a best guess and the rest is missing,
    so that what reads the name is not reported too. A table with a broken row is not itself broken."""

    @property
    def key(self) -> str:
        return self.name.key if self.name else ""

    @property
    def text(self) -> str:
        """Its name as spelled, or nothing."""
        return self.name.text if self.name else ""

    @property
    def word(self) -> str:
        """Its keyword, as it is written in English."""
        return BuiltinWord("scene" if self.is_scene else STATEMENTS[self.keyword].spelling or self.keyword)

    @property
    def looks_up(self) -> bool:
        """Whether a table says how its row is found."""
        return self.weighted or bool(self.items)

    def table_line(self, subjects: str, language: RuleLanguage) -> str:
        """A table's own line, given what stands between its name and its weight or columns."""
        as_text, weighted = language.word("as text"), language.word("by weight")
        columns = ", ".join(each.name.text + f" {as_text}" * each.as_text for each in self.columns)
        words = language.word("table"), self.text, subjects, weighted * self.weighted, as_text * self.as_text
        return " ".join(filter(None, (*words, columns and language.word("gives", columns))))

    @property
    def shape(self) -> Shape:
        texts = tuple(self.as_text or each.as_text for each in self.columns) or (self.as_text,)
        return Shape(self.weighted or len(self.items), self.weighted, texts)


@frozen(eq=False)
class File:
    source: Source
    statements: tuple[Statement, ...]
    comments: tuple[Span, ...]
    """Each from its `#` to the end of its line."""
    errors: tuple[Diagnostic, ...]
    skipped: tuple[Diagnostic, ...] = ()
    """A warning for each `rules` block of a note that Markdown doesn't take for one."""
    limits: Limits = DEFAULT_LIMITS


def operands(node: Expr | Change) -> Sequence[Expr | None]:
    """The expressions directly in a node, from left to right. One that is not written is None."""
    if isinstance(node, (Name, Written)):
        return ()
    if isinstance(node, (Operation, Chain)):
        return node.operands
    if isinstance(node, Call):
        return [value for _, value in node.arguments]
    if isinstance(node, Template):
        return [each.value for each in node.pieces if isinstance(each, Braces)]
    if isinstance(node, Dice):
        sides = None if isinstance(node.sides, str) else node.sides
        return [node.count, sides, *(part for suffix in node.suffixes for part in operands(suffix))]
    if isinstance(node, Change):
        return [node.amount, *(node.match.operands if node.match else ())]
    return [node.index] if isinstance(node, Member) else ()


def parts(roots: Iterable[Expr | None], braces: bool = True) -> Iterator[Expr]:
    """The expressions and all that they hold, from left to right, with or without what stands in a text's braces."""
    waiting = list(roots)[::-1]
    while waiting:
        if expr := waiting.pop():
            yield expr
            waiting += operands(expr)[::-1] if braces or not isinstance(expr, Template) else ()


def own_expressions(statement: Statement) -> list[Expr | None]:
    """The expressions of a statement and its rows, without those of its lines."""
    found = [statement.value, *statement.items]
    for row in statement.rows:
        found += row.weight, *row.answers
    if statement.change:
        found += [*operands(statement.change), statement.per]
    return [*found, statement.when, statement.unless]
