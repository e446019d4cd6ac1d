"""What a designer wrote, told from the nodes that the checker made of it; and a phrase that may need parentheses."""

from typing import NamedTuple

from rulesdsl.book.voice import TIGHT
from rulesdsl.language.functions import SUM
from rulesdsl.language.moves import Move
from rulesdsl.model import Node, Value, nodes
from rulesdsl.render.documents.blocks import Run, Text


class Phrase(NamedTuple):
    text: Text
    precedence: int = TIGHT

    def within(self, precedence: int) -> Text:
        return self.text if self.precedence >= precedence else (Run("("), *self.text, Run(")"))


def bare(node: Node) -> Node:
    """Without the step that the checker adds to make a number of dice or of a flag."""
    if node.written or len(node.operands) != 1 or node.type != "number":
        return node
    is_added = node.span == node.operands[0].span and (node.op is SUM or isinstance(node.op, nodes.Add))
    return node.operands[0] if is_added else node


def literal(node: Node) -> int | None:
    """The number, if just that is written."""
    return node.value if node.is_constant and node.type == "number" and not node.written else None


def rolled(node: Node) -> Node | None:
    """The RollDice, if dice are written out here, with or without suffixes."""
    while isinstance(node.op, Move) and node.op.suffix:
        node = node.operands[0]
    return node if isinstance(node.op, nodes.RollDice) else None


def stem(value: Value) -> str:
    """`base` for `base.body`."""
    return value.name.partition(".")[0]
