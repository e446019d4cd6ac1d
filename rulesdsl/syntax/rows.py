"""Takes the tokens of a line that starts with `|`, and gives a Row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulesdsl.errors import RulesError, Span
from rulesdsl.messages import Message, Plural, code, listing
from rulesdsl.syntax.cells import split_cells, without_bold
from rulesdsl.syntax.expressions import ExpressionParser
from rulesdsl.syntax.tokens import Token, span_of
from rulesdsl.syntax.tree import Alternative, Expr, Row, Shape, Template


class _Bound(NamedTuple):
    number: int
    tokens: list[Token]

    @property
    def value(self) -> int:
        """Percentile dice show 100 as `00`."""
        return 100 if self.tokens[0].text == "00" else self.number


class RowParser(ExpressionParser):
    def read_row(self, tokens: Sequence[Token], shape: Shape | None) -> Row:
        span, shape = span_of(self.source, tokens[0], tokens[-1]), shape or Shape(0)
        if tokens[-1].kind == "UNCLOSED" and not all(shape.texts):
            self.read_expression(tokens[-1:])  # It fails, and so the open quote is what is reported.
        cells, count = [without_bold(cell) for cell in split_cells(tokens)], len(shape.texts)
        while shape.subjects and len(cells) > shape.subjects + count and not cells[-1]:
            cells.pop()
        firsts = cells[:-count]
        words = [(cell[0].key or "?") if len(cell) == 1 else "?" if cell else "" for cell in firsts]
        if not words or (shape.subjects and len(words) != shape.subjects and words != ["otherwise"]):
            raise _miscounted(len(cells), shape, span)
        answers = list(zip(cells[-count:], shape.texts, strict=True))
        if not all(cell or is_text for cell, is_text in answers):
            hint = Message("Put the answer in its last cell.") if count == 1 else Message("Fill each of its cells.")
            raise RulesError.of("syntax", Message("This row has no answer."), hint, span)
        matches, weight = self.read_firsts(firsts, words, shape, span)
        read = (self.read_expression(cell) if cell else Template("", (), span, True) for cell, _ in answers)
        return Row(matches, tuple(read), span, weight, shape._replace(subjects=shape.subjects or len(words)))

    def read_firsts(
        self, cells: list[list[Token]], words: list[str], shape: Shape, span: Span
    ) -> tuple[Any, Expr | None]:
        """What the row matches, or else its weight."""
        if shape.weighted:
            if words[0] in ("", "otherwise"):
                hint = Message("Start it with a number, as in `| 3 | … |`.")
                raise RulesError.of("syntax", Message("This row has no weight."), hint, span)
            if [token.kind for token in cells[0]] in (["NUMBER", "%"], ["DECIMAL"], ["DECIMAL", "%"]):
                hint = Message("Only their proportions count: for 12.5% and 87.5%, write `125` and `875`.")
                raise RulesError.of("syntax", Message("A weight is a whole number, without `%`."), hint, span)
            return (), self.read_expression(cells[0])
        if words[0] == "otherwise" and {"", "any", "otherwise"}.issuperset(words):
            return None, None
        if "" in words:
            hint = Message("Write `any` in a cell that takes every value.")
            raise RulesError.of("syntax", Message("A cell of this row is empty."), hint, span)
        if "otherwise" in words:
            hint = Message("Write `any` in a cell that takes every value, or end the table with `| otherwise | … |`.")
            cause = Message("`otherwise` stands for a whole row, not for one of its cells.")
            raise RulesError.of("syntax", cause, hint, span)
        return tuple(self.read("cell", cell) for cell in cells), None

    def _cell(self, children: list[Any], span: Span) -> tuple[Alternative, ...]:
        return tuple(children)

    def _bound(self, children: list[Any], span: Span) -> _Bound:
        return _Bound(self._whole(children, span), children)

    def _exactly(self, children: list[Any], span: Span) -> Alternative:
        return Alternative(children[0].value, children[0].value, None, span)

    def _up_to(self, children: list[Any], span: Span) -> Alternative:
        return Alternative(None, children[0].value, None, span)

    def _from_on(self, children: list[Any], span: Span) -> Alternative:
        return Alternative(children[0].value, None, None, span)

    def _named(self, children: list[Any], span: Span) -> Alternative:
        """An option, a flag or `any`."""
        return Alternative(None, None, None if isinstance(children[0], Token) else children[0], span)

    def _between(self, children: list[Any], span: Span) -> Alternative:
        first, link, last = children[:3]
        if len(children) > 3:  # two dashes, and then a sign
            last = self._bound(children[-2:], span)
        elif link.kind == last.tokens[0].kind == "-" and link.touches(last.tokens[0]):
            # Two dashes are one long dash in `6 -- 8`, and a dash and a minus in `-7--1`.
            unsigned = _Bound(-last.number, last.tokens[1:])
            if not last.tokens[0].touches(last.tokens[1]) or 0 < first.number < unsigned.value:
                last = unsigned
            elif first.tokens[0].kind == "NUMBER":
                ranges = [f"{first.number}..{end}" for end in (last.number, unsigned.value)]
                hint = Message("Write {ranges}.", ranges=listing(ranges, "or"))
                raise RulesError.of("syntax", Message("This range could end below zero or above it."), hint, span)
        return Alternative(min(first.number, last.value), max(first.number, last.value), None, span)

    def _compared(self, children: list[Any], span: Span) -> Alternative:
        operator, value = children[0].kind, children[1].value
        if operator[0] == "<":
            return Alternative(None, value - (operator == "<"), None, span)
        return Alternative(value + (operator == ">"), None, None, span)


def _miscounted(cells: int, shape: Shape, span: Span) -> RulesError:
    firsts, answers = max(shape.subjects, 1), len(shape.texts)
    cause = Message("This row has {cells}, and it needs {needed}: one for each subject, then the answer.")
    if answers > 1:
        cause = Message("This row has {cells}, and it needs {needed}, since the table gives {answers} answers.")
    elif shape.weighted:
        cause = Message("This row has {cells}, and it needs {needed}: a weight, then the answer.")
    elif firsts == 1:
        cause = Message("This row has {cells}, and it needs {needed}: what to match, then the answer.")
    if cells < firsts + answers:
        first = "3" if shape.weighted else f"{'any | ' * min(firsts - 1, 5)}4-5"
        hint = Message("Write it like `{line}`.", line=code(f"| {first} |{' answer |' * min(answers, 6)}"))
    elif any(shape.texts):
        hint = Message("For a bar inside a text, write `\\|`. For one more answer, name it after `gives`.")
    else:
        hint = Message("Remove a cell, or name one more subject after `on`. A remark can follow a `#`.")
    count = Plural("{count:,} cell", "{count:,} cells", cells)
    return RulesError.of("syntax", cause.given(cells=count, needed=firsts + answers, answers=answers), hint, span)
