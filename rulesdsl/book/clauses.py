"""A condition in plain words: `at least 2 dice in pool show 6`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from rulesdsl.book.terms import Phrase, literal
from rulesdsl.book.voice import LOOSE, PRODUCT, SUM_OF_TERMS, TIGHT, Voice, joined
from rulesdsl.language.comparisons import OPPOSITE, Comparator, Test
from rulesdsl.language.functions import COUNT, MOST, PoolFunction
from rulesdsl.messages import Message
from rulesdsl.model import Node, Options, Value, nodes
from rulesdsl.render.documents.blocks import Text

_COMPARISONS: Mapping[Test, tuple[Message, Message]] = {
    "=": (Message("{0} equals {1}"), Message("{0} is {1}")),
    "!=": (Message("{0} does not equal {1}"), Message("{0} is not {1}")),
    "<": (Message("{0} is less than {1}"), Message("{0} is worse than {1}")),
    "<=": (Message("{0} is at most {1}"), Message("{0} is {1} or worse")),
    ">": (Message("{0} is more than {1}"), Message("{0} is better than {1}")),
    ">=": (Message("{0} is at least {1}"), Message("{0} is {1} or better")),
    "in": (Message("{0} is from {1} to {2}"), Message("{0} is anything from {1} to {2}")),
    "not in": (Message("{0} is not from {1} to {2}"), Message("{0} is not anything from {1} to {2}")),
}
"""Of numbers, and of anything else."""
_PAIRS = {
    ("and", True): Message("both {0} and {1} apply"),
    ("and", False): Message("{0} and {1} do not both apply"),
    ("or", True): Message("{0} or {1} applies"),
    ("or", False): Message("neither {0} nor {1} applies"),
}
_DICE_SHOWING = {
    ">=": (Message("at least one die {1} shows {2}"), Message("at least {0} dice {1} show {2}")),
    "<=": (Message("at most one die {1} shows {2}"), Message("at most {0} dice {1} show {2}")),
    "=": (Message("exactly one die {1} shows {2}"), Message("exactly {0} dice {1} show {2}")),
}


class Clauses(ABC):
    """The half of a speaker that words conditions. The other half words the things that they speak of."""

    say: Voice

    @abstractmethod
    def named_value(self, node: Node) -> Value | None: ...

    @abstractmethod
    def value(self, node: Node, precedence: int = LOOSE) -> Text: ...

    @abstractmethod
    def number(self, node: Node, precedence: int = SUM_OF_TERMS) -> Text: ...

    @abstractmethod
    def field(self, name: str, rank: Node | None) -> Text: ...

    @abstractmethod
    def _of_dice(self, dice: Node) -> Text: ...

    @abstractmethod
    def _faces(self, test: Node) -> Text: ...

    def condition(self, flag: Node) -> Text:
        """To follow `if`. A lone flag is just its name, as rulebooks have it: `if helped`."""
        return self.value(flag) if self.named_value(flag) else self.clause(flag, after_if=True)

    def clause(self, flag: Node, holds: bool = True, after_if: bool = False) -> Text:
        """With `holds` false, its opposite. French repeats the `if` before each part."""
        say, op, operands, written = self.say, flag.op, flag.operands, flag.written
        if isinstance(written, nodes.NameRead) and written.owner:
            ticked = Message("{0}’s {1} box is not ticked"), Message("{0}’s {1} box is ticked")
            status = Message("{0} does not have the status {1}"), Message("{0} has the status {1}")
            parts = self.value(written.owner), self.field(written.name, written.rank)
            return say((ticked if written.kind == "field" else status)[holds], *parts)
        if isinstance(written, nodes.NameRead) or self.named_value(flag):
            return say(Message("{0} applies") if holds else Message("{0} does not apply"), self.value(flag))
        match op:
            case "not":
                return self.clause(operands[0], not holds, after_if)
            case "and" | "or" if len(operands) == 2 and all(map(self.named_value, operands)):
                return say(_PAIRS[op, holds], *map(self.value, operands))
            case "or" if holds and all(map(self.named_value, operands)):
                *first, last = map(self.value, operands)
                return say(_PAIRS[op, holds], joined(first, ", "), last)
            case "and" | "or":
                words = (Message(" or "), Message(" and ")), (Message(" or if "), Message(" and if "))
                word = words[after_if and say.french][(op == "and") == holds]
                return joined([self._part(each, holds) for each in operands], say.words(word))
            case "if":
                branches = [self._part(each, holds) for each in operands[1:]]
                return say("({1}, when {0}; otherwise {2})", self._part(operands[0], True), *branches)
            case nodes.Compare():
                operator = op.operator if holds else OPPOSITE[op.operator]
                if _compares_flags(flag):
                    return self._same_flags(operator == "=", *operands)
                return self._dice_showing(operator, *operands) or self._comparison(operator, operands)
            case "within" if holds and _are_neighbours(*operands[1:]):
                return say("{0} is {1}", self.value(operands[0]), say.listed([*map(self.value, operands[1:])], "or"))
            case "within":
                return self._comparison("in" if holds else "not in", operands)
            case "member":
                sides = [self.value(each, SUM_OF_TERMS) for each in operands]
                return say("{0} is one of {1}", *sides) if holds else say("{0} is not one of {1}", *sides)
            case nodes.Constant():
                return say("the answer is {0}", say.constant(op.value == holds, "flag"))
        return say("{0} is {1}", self.value(flag), say.constant(holds, "flag"))

    def _part(self, flag: Node, holds: bool) -> Text:
        inner = flag
        while inner.op == "not":
            inner = inner.operands[0]
        compound = inner.op in ("and", "or") or _compares_flags(inner)
        return Phrase(self.clause(flag, holds), LOOSE if compound else TIGHT).within(TIGHT)

    def _same_flags(self, same: bool, left: Node, right: Node) -> Text:
        for fixed, other in ((right, left), (left, right)):
            if fixed.is_constant:
                return self.clause(other, fixed.value == same)
        if self.named_value(left) and self.named_value(right):
            names = Message("just one of {0} and {1} applies"), Message("{0} and {1} both apply, or neither does")
            return self.say(names[same], self.value(left), self.value(right))
        clauses = Message("{0} or {1}, but not both"), Message("{0} and {1}, or else neither")
        return self.say(clauses[same], self._part(left, True), self._part(right, True))

    def _comparison(self, operator: Test, operands: Sequence[Node]) -> Text:
        left, *others = operands
        if left.type not in ("number", "flag"):
            return self.say(_COMPARISONS[operator][1], *[self.value(each, SUM_OF_TERMS) for each in operands])
        ends = [self.number(each, PRODUCT if others[1:] else SUM_OF_TERMS) for each in others]
        return self.say(_COMPARISONS[operator][0], self.number(left), *ends)

    def _dice_showing(self, operator: Comparator, left: Node, right: Node) -> Text:
        """How a player would say that so many dice show something; nothing if the comparison is another."""
        if not isinstance(left.op, PoolFunction) or left.written or (count := literal(right)) is None:
            return ()
        say, count = self.say, count + {">": 1, "<": -1}.get(operator, 0)
        bound, dice = {">": ">=", "<": "<="}.get(operator, operator), self._of_dice(left.operands[0])
        if left.op.measure == "matches" and left.op is not MOST and bound == ">=" and count > 1:
            return say("at least {0} dice {1} show the same face", say.number(count), dice)
        if bound == "!=" and count == 0:
            bound, count = ">=", 1
        if left.op is not COUNT or counts_symbols(left) or bound not in _DICE_SHOWING or count < (bound == ">="):
            return ()
        template = _DICE_SHOWING[bound][count > 1] if count else Message("no die {1} shows {2}")
        return say(template, say.number(count), dice, self._faces(left.operands[1]))


def counts_symbols(count: Node) -> bool:
    """One face may show a symbol twice, so this is no count of dice."""
    test = count.operands[1].written
    return isinstance(test, nodes.SymbolTest) and test.operator == "=" and test.symbol is not None


def _are_neighbours(low: Node, high: Node) -> bool:
    """Whether they are two outcomes with none between them."""
    return isinstance(low.type, Options) and low.is_constant and high.is_constant and high.value - low.value == 1


def _compares_flags(node: Node) -> bool:
    return isinstance(node.op, nodes.Compare) and node.op.operator in ("=", "!=") and node.operands[0].type == "flag"
