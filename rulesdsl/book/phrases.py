"""An expression of the model in plain words, as a thing: `the highest die in pool`."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from rulesdsl.book.clauses import Clauses, counts_symbols
from rulesdsl.book.terms import Phrase, bare, literal, rolled, stem
from rulesdsl.book.voice import (
    LOOSE,
    PRODUCT,
    PROSE,
    SUM_OF_TERMS,
    TIGHT,
    Voice,
    called,
    joined,
    named,
    plain,
)
from rulesdsl.language.comparisons import OPPOSITE, Test
from rulesdsl.language.functions import ABS, COUNT, MOST, SUM, Extremum, Numeric, PoolFunction, PoolOperation
from rulesdsl.language.moves import Move
from rulesdsl.messages import Message
from rulesdsl.model import Characters, EffectLine, Node, Options, Ruleset, Value, nodes
from rulesdsl.model.analysis import setting_read
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.pools.die import D66, D666, FUDGE, Die
from rulesdsl.render.documents.blocks import Run, Text

_FACES: Mapping[Test, Message] = {
    "=": Message("{0}"), "!=": Message("anything but {0}"),
    "<": Message("less than {0}"), "<=": Message("{0} or less"),
    ">": Message("more than {0}"), ">=": Message("{0} or more"),
    "in": Message("a number from {0} to {1}"), "not in": Message("a number outside {0} to {1}"),
}  # fmt: skip
_OTHER_FACES: Mapping[Test, Message] = {
    "in": _FACES["not in"], "not in": _FACES["in"], **{test: _FACES[other] for test, other in OPPOSITE.items()},
}  # fmt: skip
_USUAL_DICE = Message("{0}{1}"), Message("{0}{1}"), Message("as many {1} as {0}")
_DECLARED_DICE = Message("{0} {1} die"), Message("{0} {1} dice"), Message("as many {1} dice as {0}")
_SIDED_DICE = (
    Message("{0} die with {1} sides"),
    Message("{0} dice with {1} sides"),
    Message("as many dice as {0}, each with {1} sides"),
)
_OPTION_DICE = (
    Message("the dice given by {1}"),
    Message("{0} times as many dice as given by {1}"),
    Message("the dice given by {1}, as many times as {0}"),
)
_CARDS = (
    Message("{0} card drawn from {1}"),
    Message("{0} cards drawn from {1}"),
    Message("as many cards drawn from {1} as {0}"),
)
_ROLLS = (
    Message("{0} roll of {1}"),
    Message("{0} separate rolls of {1}"),
    Message("as many separate rolls of {1} as {0}"),
)
SPECIAL_DICE = {
    "D%": Message("A D% gives a number from 1 to 100."),
    "DF": Message("A DF shows −1, 0 or +1, each as often as the others."),
    "D66": Message("For a D66, roll two D6: one gives the tens and the other the units."),
    "D666": Message("For a D666, roll three D6: they give the hundreds, the tens and the units."),
}


class Speaker(Clauses):
    """Words the expressions of one rule or sheet."""

    unsaid_bound = -1
    """A bound on explosions that is not worth telling."""
    roll_of = Message("the result of a new roll of {0}")
    roll_again = Message("a new roll on this table, ignoring the rows that ask for one")

    def __init__(self, say: Voice, ruleset: Ruleset, values: Sequence[Value]) -> None:
        self.say = say
        self.ruleset = ruleset
        self.values = values

    def named_value(self, node: Node) -> Value | None:
        """The value, if just its name is written, and it is not the result."""
        node = bare(node)
        if isinstance(node.written, nodes.NameRead):
            if node.written.owner or node.written.rank:
                return None
        elif node.written:
            return None
        slot = (node.operands[0] if node.op == "answer" else node).slot
        value = setting_read(node) if slot is None else self.values[slot]
        return value if value and value.kind != "result" and not self._counts_rounds(value) else None

    def _counts_rounds(self, value: Value) -> bool:
        """Nobody declared it, so it has the place of its scene."""
        return value.name == ROUNDS and any(value.span == rule.span for rule in self.ruleset.rules.values())

    def value(self, node: Node, precedence: int = LOOSE) -> Text:
        """Whatever it is: dice stay dice."""
        return self._phrase(bare(node)).within(precedence)

    def number(self, node: Node, precedence: int = SUM_OF_TERMS) -> Text:
        """As it counts in a sum. Options and texts stay what they are."""
        return self._number(node).within(precedence)

    def by_count(self, templates: Sequence[Message], count: Node, *rest: Text, precedence: int = PROSE) -> Text:
        """The template for one, for several, or for a count that is worked out."""
        form = 0 if literal(count) == 1 else 2 if literal(count) is None else 1
        return self.say(templates[form], self.number(count, precedence), *rest)

    def field(self, name: str, rank: Node | None) -> Text:
        """Without its owner."""
        entries = (each for sheet in self.ruleset.sheets.values() for each in sheet.values)
        found = next((each for each in (*entries, *self.ruleset.settings) if stem(each) == name), None)
        entry = called(found) if found else named(name)
        if rank and not rank.is_constant:
            return self.say("{0} (according to {1})", entry, self.value(rank))
        return self.say("{0} ({1})", entry, self.value(rank)) if rank else entry

    def field_of(self, effect: EffectLine) -> Value:
        """The one that it changes; or of a field with an index, the first that it may."""
        assert isinstance(effect.who.type, Characters)
        return self.ruleset.sheets[effect.who.type.sheet].values[effect.fields[0]]

    def move(self, move: Move, node: Node) -> Text:
        """What a suffix or an after-the-roll line tells a player to do."""
        say, amount = self.say, node.operands[-1]
        if not move.tested:
            return self.by_count(move.phrases, amount)
        test = node.operands[1]
        text = say(move.phrases[0], self._faces(test))
        # After `2 or less`, a 1 that becomes a 2 shows something else, and is still rerolled.
        if move.endless and not (isinstance(test.op, nodes.FaceTest) and test.op.operator == "="):
            text = say(move.phrases[1], self._faces(test), self._faces(test, _OTHER_FACES))
        if len(node.operands) == 2:
            return text
        if move.kind != "reroll" and literal(amount) == self.unsaid_bound:
            return say("{0}, and so on", text)
        if move.kind == "reroll":
            some = Message("{0}, up to {1} dice, the lowest first")
            once = Message("{0}, but only the lowest of them")
        else:
            some = Message("{0}; and so on, up to {1} times for each starting die")
            once = Message("{0}; only once for each starting die")
        return say(once if literal(amount) == 1 else some, text, self.number(amount, PRODUCT))

    def _of_dice(self, dice: Node) -> Text:
        """What follows `the highest die`."""
        return self._among(dice)

    def _among(self, dice: Node) -> Text:
        if dice.op == "join":
            return self.say("among {0}", self.say.listed([self.value(each, TIGHT) for each in dice.operands]))
        among = Message("in {0}") if dice.slot is not None else Message("of {0}") if rolled(dice) else None
        return self.say(among or Message("among {0}"), self.value(dice, TIGHT))

    def _faces(self, test: Node, words: Mapping[Test, Message] = _FACES) -> Text:
        """What follows `shows`."""
        if isinstance(test.written, nodes.SymbolTest):
            operator, symbol = test.written
            return self.say(words[operator], self.value(symbol, PRODUCT) if symbol else self.say("blank"))
        if isinstance(test.op, nodes.FaceTest):
            return self.say(words[test.op.operator], *[self.number(each, PRODUCT) for each in test.operands])
        return self.say("its top face")

    def _number(self, node: Node) -> Phrase:
        node = bare(node)
        if node.op == "if" and node.type == "dice":
            return self._branches(node, as_numbers=True)
        if node.type == "flag":
            if node.is_constant and not node.written:
                return Phrase(self.say.number(int(node.value)))
            return Phrase(self.say("1 if {0}, otherwise 0", self.condition(node)), LOOSE)
        if node.op == "join":
            return self._chain("+" * (len(node.operands) - 1), node.operands)
        if node.type == "dice" and self._is_one_die(node):
            return self._phrase(node)
        if node.type == "dice" and not ((dice := rolled(node)) and literal(dice.operands[0])):
            return Phrase(self.say(SUM.phrase, self.value(node, PROSE)), PROSE)
        return self._phrase(node)

    def _is_one_die(self, dice: Node) -> bool:
        """Whether its total goes without saying."""
        return False

    def _phrase(self, node: Node) -> Phrase:
        say, written = self.say, node.written
        if isinstance(written, nodes.Signed):
            sign, operand = Run("−" if written.sign < 0 else "+"), written.operand
            return Phrase((sign, *self.number(operand, TIGHT + isinstance(operand.written, nodes.Signed))))
        if isinstance(written, nodes.NameRead):
            field = self.field(written.name, written.rank)
            if written.owner and node.type == "flag":
                return self._yes_or_no(node)
            return Phrase(say("{0}’s {1}", self.value(written.owner), field) if written.owner else field)
        if isinstance(written, nodes.OptionDice):
            return self._dice(node)
        match op := node.op:
            case nodes.Constant():
                return Phrase(say.constant(op.value, node.type))
            case nodes.Slot():
                value = self.values[op.number]
                if self._counts_rounds(value):
                    return Phrase(say("the number of rounds finished"), PROSE)
                return Phrase(say("the result") if value.kind == "result" else self._name(value))
            case "answer":
                return self._phrase(node.operands[0])
            case nodes.Add():
                return self._chain(["+" if sign > 0 else "−" for sign in op.signs[1:]], node.operands)
            case nodes.Multiply():
                return self._product(op.symbols, node)
            case Numeric():
                return Phrase(self._numeric(op, node), PROSE)
            case PoolFunction() if op is SUM:
                return self._number(node.operands[0])
            case Move() if op.suffix:
                return self._dice(node)
            case PoolFunction() | Move():
                return Phrase(self._function_of_dice(op, node), PROSE)
            case nodes.RollDice():
                return self._dice(node)
            case PoolOperation():
                say.used.add(op.convention)
                return Phrase(say(op.phrase, *map(self._among, node.operands)), PROSE)
            case nodes.Draw():
                return Phrase(self.by_count(_CARDS, node.operands[0], say.declared(op.deck.name)), PROSE)
            case nodes.Rolls():
                face = self.number(node.operands[0], PRODUCT)
                return Phrase(self.by_count(_ROLLS, node.operands[1], face), PROSE)
            case nodes.Each():
                dice, face = self._of_dice(node.operands[0]), self.number(node.operands[1], PROSE)
                return Phrase(say("the dice {0}, each counted as {1}", dice, face), LOOSE)
            case "it":
                return Phrase(say("its face"))
            case "join":
                return Phrase(say.listed([self.value(each, PRODUCT) for each in node.operands]), SUM_OF_TERMS)
            case "length":
                return Phrase(say("the number of characters in {0}", self.value(node.operands[0], TIGHT)), PROSE)
            case nodes.CallRule():
                roll = say(self.roll_of, say.link(op.rule))
                return Phrase(self.with_arguments(roll, op, node), PROSE)
            case nodes.Concat():
                return Phrase(say.quoted(self.wording(node.operands)))
            case "again":
                return Phrase(say(self.roll_again), PROSE)
            case "weighted":
                return Phrase(say("weight"))
            case "if" if node.type != "flag":
                return self._branches(node, as_numbers=node.type == "number")
            case nodes.Compare() | "if" | "within" | "member" | "not" | "and" | "or":
                return self._yes_or_no(node)
            case nodes.Play() | nodes.Loop() | nodes.Output():
                raise AssertionError("This is worded with its scene.")
            case nodes.Gather() | nodes.Lookup() | nodes.FaceTest() | nodes.Computed() | "pick" | "repeat" | "attempt":
                raise AssertionError("This is worded with the statement or the name that it comes from.")
            case _:
                assert_never(op)

    def _name(self, value: Value) -> Text:
        column = value.kind == "column" and value.name.partition(".")[2]
        return self.say("{0} ({1})", called(value), named(column)) if column else called(value)

    def wording(self, parts: Sequence[str | Node]) -> Text:
        """A text with the values that it shows, without its quotes."""
        texts = (it.value if isinstance(it, Node) and it.is_constant and it.type == "text" else it for it in parts)
        runs = (plain(it, "quoted") if isinstance(it, str) else (Run("⟨"), *self.value(it), Run("⟩")) for it in texts)
        return tuple(run for each in runs for run in each)

    def _yes_or_no(self, flag: Node) -> Phrase:
        return Phrase(self.say("yes if {0}, otherwise no", self.condition(flag)), LOOSE)

    def _branches(self, node: Node, as_numbers: bool) -> Phrase:
        test, first, second = node.operands
        branch, chained = self.number if as_numbers else self.value, bare(second).op == "if"
        parts = branch(first, SUM_OF_TERMS), self.condition(test), branch(second, LOOSE if chained else SUM_OF_TERMS)
        return Phrase(self.say("{0}, if {1}; otherwise {2}", *parts), LOOSE)

    def _chain(self, signs: Sequence[str], operands: Sequence[Node]) -> Phrase:
        adds, runs = signs[0] in "+−", list[Run]()
        for sign, operand in zip(("", *signs), operands, strict=True):
            term, needed = self._number(operand), PRODUCT if adds else TIGHT
            if sign and isinstance(operand.written, nodes.Signed):
                needed = TIGHT + 1
            elif adds and not sign and bare(operand).slot is not None and term.precedence == PROSE:
                needed = LOOSE  # `the total of dice + 2` comes to the same however it is read.
            runs += (*plain(sign and f" {sign} "), *term.within(needed))
        return Phrase(tuple(runs), SUM_OF_TERMS if adds else PRODUCT)

    def _product(self, symbols: Sequence[nodes.Factor], node: Node) -> Phrase:
        if symbols[-1] == "ceil" and "/" in symbols:
            dividend = node._replace(op=nodes.Multiply(tuple(symbols[:-1])), operands=node.operands[:-1])
            return self._product(["ceil"], node._replace(operands=(dividend, node.operands[-1])))
        chain = self._chain(["×" if symbol == "*" else "÷" for symbol in symbols], node.operands)
        if "/" in symbols[:-1]:
            return Phrase(self.say("{0}, from left to right, rounding each division down", chain.text), LOOSE)
        rounded = Message("{0}, rounded up") if symbols[-1] == "ceil" else Message("{0}, rounded down")
        return chain if symbols[-1] == "*" else Phrase(self.say(rounded, chain.text), LOOSE)

    def _numeric(self, function: Numeric, node: Node) -> Text:
        first = node.operands[0]
        if function is ABS and isinstance(first.op, nodes.Add) and first.op.signs == (1, -1) and not first.written:
            return self.say("the gap between {0} and {1}", *[self.number(each, PRODUCT) for each in first.operands])
        terms = [self.number(each, PRODUCT if node.operands[1:] else TIGHT) for each in node.operands]
        if not isinstance(function, Extremum):
            return self.say(function.phrase, *terms)
        variant = 2 * isinstance(node.type, Options) + (len(terms) == 2)
        return self.say((function.phrase, *function.variants)[variant], self.say.listed(terms))

    def _function_of_dice(self, function: PoolFunction | Move, node: Node) -> Text:
        dice, others = self._of_dice(node.operands[0]), node.operands[1:]
        self.say.used.add(function.convention)
        if function is MOST and isinstance(others[0].type, Options):
            return self.say(MOST.phrase, dice, self.say.declared(others[0].type.name))
        if function is COUNT and counts_symbols(node):
            return self.say("the number of {0} symbols on the dice {1}", self._faces(others[0]), dice)
        if isinstance(function, Move) and others and not function.tested:
            return self.by_count(function.phrases, others[0], dice)
        phrase = function.phrases[0] if isinstance(function, Move) else function.phrase
        return self.say(phrase, dice, *map(self._faces, others))

    def _dice(self, node: Node) -> Phrase:
        moves: list[Text] = []
        while isinstance(node.op, Move):
            moves.insert(0, self.move(node.op, node))
            node = node.operands[0]
        count = node.operands[0]
        if isinstance(node.written, nodes.OptionDice):
            count = node.written.times
            text = self.by_count(_OPTION_DICE, count, self.value(node.operands[0], TIGHT))
        else:
            assert isinstance(node.op, nodes.RollDice)
            die = node.op.die
            templates, kind = self._die(die, node) if die else (_SIDED_DICE, self.number(node.operands[1], TIGHT))
            text = self.by_count(templates, count, kind)
        if moves:
            text = self.say("{0} ({1})", text, joined(moves, self.say.words(Message("; then "))))
        return Phrase(text, PROSE if literal(count) is None or node.op == "pick" else TIGHT)

    def _die(self, die: Die, node: Node) -> tuple[Sequence[Message], Text]:
        if declared := next((name for name, each in self.ruleset.dice.items() if each is die), None):
            return _DECLARED_DICE, self.say.declared(declared)
        if len(die.faces) in (D66.top, D666.top):
            return _SIDED_DICE, self.say.number(die.top)
        kind = "D%" if node.written == "d%" else "DF" if die is FUDGE else f"D{die.top}"
        self.say.used.add(SPECIAL_DICE.get(kind))
        return _USUAL_DICE, plain(kind)

    def argument(self, receiver: Value, node: Node) -> Text:
        return self.number(node) if receiver.type == "number" else self.value(node, SUM_OF_TERMS)

    def with_arguments(self, text: Text, call: nodes.CallRule | nodes.Play, node: Node) -> Text:
        say, given = self.say, []
        for place in call.given:
            receiver, argument = self.ruleset.rules[call.rule].values[place], node.operands[place]
            words = self.argument(receiver, argument)
            given.append(say("its {0} set to {1}", called(receiver), words))
        return say("{0} (with {1})", text, say.listed(given)) if given else text
