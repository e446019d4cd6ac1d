"""The names that an expression can see, and the checks that make a node fit the place where it stands."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from attrs import evolve

from rulesdsl.check.declared import Declared, Ranked
from rulesdsl.check.faults import UNKNOWN, Faults, Words, described, unknown, written
from rulesdsl.errors import Span
from rulesdsl.language.functions import SUM
from rulesdsl.messages import NOTHING, BuiltinWord, Message, listing
from rulesdsl.model import DICE, Node, Options, Type, Value
from rulesdsl.model.analysis import origins
from rulesdsl.model.builders import all_of, constant, negated, read, slot, total
from rulesdsl.model.nodes import Each, Rolls
from rulesdsl.model.types import has_dice, is_ladder, is_list
from rulesdsl.syntax.tree import Call, Dice, Expr, Member, Name, Operation, Statement
from rulesdsl.words import PLAIN_DICE, fold

COUNT_SYMBOLS = Message("Count a symbol instead, as in `count(dice = hit)`.")
UNCOUNTED = (
    Message("`rounds` can only be read in a scene with `at most`."),
    Message("Add a bound, as in `at most 20 rounds`, or count the rounds in a `track`."),
)
_NO_VALUE = Message("There is no value or option named `{name}`.")
_FLAG_WORDS = {"yes": "true", "oui": "true", "vraie": "true", "no": "false", "non": "false", "fausse": "false"}


class Diceless(NamedTuple):
    """A place where no dice can be rolled and no rule called."""

    name: Message
    reads_answers: bool = False
    """It can read an `ask` that has no default."""
    fix: Message = Message("Name the roll first, as in `let rolled = {text}`, and use that name here.")


class Scope:
    """Rules, sheets and questions each have their own kind of scope.

    A `context` is what needs a value of some type: a piece of rule text, or else a noun phrase.
    """

    how_to_declare = Message("Declare it, as in `input {name}: 0..5` or `let {name} = …`. A text goes between quotes.")

    def __init__(self, declared: Declared, faults: Faults) -> None:
        self.declared = declared
        self.faults = faults
        self.slots: list[Value] = []
        self.values: dict[str, Value] = {}
        """Those that are checked so far."""
        self.spellings: dict[str, str] = {}
        """Every value, checked or not."""
        self.clashes: set[str] = set()
        """Keys with two meanings, already reported."""
        self.characters: dict[str, list[Value]] = {}
        """The inputs of one character, by the name of their sheet."""
        self.incomplete = False
        """Some declarations are missing because of an error, so an unknown name proves nothing."""
        self.diceless: Diceless | None = None
        """The place that is being checked, if it is one."""
        self.current: dict[int, int] = {}
        """In a scene, the slot that now holds what a character's field or derived value has become."""
        self.circular: set[Span] = set()
        """The braces that would make a value depend on itself."""
        self.face: Type | None = None
        """The type of `it`, inside `each`."""
        self.again: Callable[[Span], Node] | None = None
        """What `again()` is, in the answers of the column that is being checked."""

    def read(self, expr: Expr, expected: Type | None = None) -> Node:
        """The checked expression. `expected` only settles which type a shared option belongs to."""
        raise NotImplementedError

    def own_member(self, member: Member) -> Node:
        """`base[trait]`, without an owner."""
        self.skim(member.index)
        if member.name.key in self.spellings:
            return self.not_indexed(member, member.name.text)
        who = next((inputs[0].name for inputs in self.characters.values()), "who")
        cause = Message("`{name}` is not a value of this rule.")
        fix = Message("A field is read from a character: `{who}.{text}`.", who=who, text=written(member.span))
        return unknown(member.span) if self.incomplete else self.faults.unknown(member.name, cause, (), fix)

    def not_indexed(self, member: Member, name: str) -> Node:
        cause = Message("`{name}` is a single value.", name=name)
        return self.faults.mismatch(member.span, cause, Message("Take away the square brackets."))

    def skim(self, *exprs: Expr | None) -> None:
        """Find the errors in expressions whose place is already known to be wrong."""
        for expr in exprs:
            if expr is not None:
                self.read(expr, UNKNOWN)

    def may_roll(self, expr: Dice | Call) -> bool:
        if self.diceless:
            cause = Message("`{text}` rolls dice, which {place} can't do.")
            if isinstance(expr, Call):
                cause = Message("`{text}` calls a rule, which {place} can't do.")
            self.faults.mismatch(expr.span, cause, self.diceless.fix, text=written(expr.span), place=self.diceless.name)
        return not self.diceless

    # Names

    def means_value(self, name: Name) -> bool:
        if name.key == "it" and self.face:
            return True
        spelling = self.spellings.get(name.key)
        return spelling is not None and (spelling == name.text or name.key not in self.declared.options)

    def meanings(self, expr: Expr) -> list[Ranked]:
        """The options that a bare name may stand for."""
        if not isinstance(expr, Name) or self.means_value(expr):
            return []
        options = self.declared.options.get(expr.key, [])
        if expr.key in self.spellings:
            return [ranked for ranked in options if ranked.option.name == expr.text]
        return options

    def named(self, name: Name, expected: Type | None) -> Node:
        key = name.key
        if key == "it" and self.face:
            return Node("it", self.face, name.span)
        if key in self.clashes or key in self.declared.clashes:
            return unknown(name.span)
        if self.means_value(name):
            return self.value_read(self.values[key], name.span) if key in self.values else unknown(name.span)
        if options := self.meanings(name):
            return self._option(name, options, expected)
        if key in self.spellings:
            value, option = self.spellings[key], self.declared.options[key][0].option.name
            cause = Message("`{name}` could be the value `{value}` or the option `{option}`.", name=name.text)
            fix = Message("Spell it exactly as the one you mean.")
            return self.faults.report("unknown-name", name.span, cause, fix, value=value, option=option)
        return unknown(name.span) if self.incomplete else self.unknown_value(name, expected)

    def value_read(self, value: Value, span: Span) -> Node:
        if value.kind != "ask" or value.start is not None or value.type is UNKNOWN:
            return slot(value, span)
        if self.diceless and self.diceless.reads_answers:
            return Node("answer", value.type, span, (slot(value, span),))
        cause = Message("`{name}` is an `ask` without a default, so only effects and notes can read it.")
        return self.faults.mismatch(span, cause, Message("Give it a default: `ask {name}: … = …`."), name=value.name)

    def _option(self, name: Name, options: list[Ranked], expected: Type | None) -> Node:
        if len(options) > 1:
            fitting = [ranked for ranked in options if ranked.type is expected]
            exact = [ranked for ranked in options if ranked.option.name == name.text]
            options = fitting or exact or options
        if len(options) == 1:
            return constant(options[0].rank, name.span, options[0].type)
        if expected is UNKNOWN:
            return unknown(name.span)
        types = listing(ranked.type.name for ranked in options)
        cause = Message("`{name}` is an option of {others} and of {last}.", name=name.text, **types.values)
        spellings = listing((f"{ranked.type.name}.{ranked.option.name}" for ranked in options), "or")
        return self.faults.report("unknown-name", name.span, cause, Message("Say which: {names}.", names=spellings))

    def unknown_value(self, name: Name, expected: Type | None) -> Node:
        if name.key in self.faults.doubtful:
            return unknown(name.span)
        if other := self.other_meaning(name.key):
            return self.faults.report("unknown-name", name.span, *other, name=name.text)
        if isinstance(expected, Options) and expected.options and PLAIN_DICE.fullmatch(name.text):
            cause = Message("`{of}` has no option named `{name}`.", of=expected.name, name=name.text)
            return self.faults.report("unknown-name", name.span, cause, _one_of(expected))
        if isinstance(expected, Options) and expected.options:
            values = (value.name for value in self.values.values() if value.type is expected)
            known = chain((option.name for option in expected.options), values)
            return self.faults.unknown(name, _NO_VALUE, known, _one_of(expected))
        options = (option.name for type in self.declared.types.values() for option in type.options)
        return self.faults.unknown(name, _NO_VALUE, chain(options, self.spellings.values()), self.how_to_declare)

    def other_meaning(self, key: str) -> tuple[Message, Message] | None:
        """The cause and the fix, for a `{name}` that is understood, but not as a value."""
        for sheet, inputs in self.characters.items():
            if key in self.declared.sheets[fold(sheet)].entries:
                fix = Message("Say whose it is: `{who}.{name}`.", who=inputs[0].name)
                return Message("`{name}` belongs to the sheet `{sheet}`.", sheet=sheet), fix
        if key in self.declared.dice:
            return Message("`{name}` is a kind of die, not a value."), Message("To roll one, write `1d({name})`.")
        if key in self.declared.decks:
            return Message("`{name}` is a deck, not a value."), Message("To take a card, write `draw({name}, 1)`.")
        if key in self.declared.types or key in self.declared.sheets:
            fix = Message("Declare a value of that type: `input {name}: {name}`.")
            return Message("`{name}` is a type, not a value."), fix
        if key in _FLAG_WORDS:
            return _NO_VALUE, Message("In a rule file, write `{flag}`.", flag=BuiltinWord(_FLAG_WORDS[key]))
        if key.endswith("d") and key[:-1].isdigit():
            return Message("`{name}` doesn't say how many sides the dice have."), Message("Write it like `{name}6`.")
        return None

    def together(self, exprs: Sequence[Expr], expected: Type | None = None) -> list[Node]:
        """Expressions that should be of one type, so that any of them can settle a shared option."""
        nodes: dict[int, Node] = {}
        shared = {place: options for place, expr in enumerate(exprs) if len(options := self.meanings(expr)) > 1}
        for place, expr in enumerate(exprs):
            if place not in shared:
                nodes[place] = node = self.read(expr, expected)
                if isinstance(node.type, Options) and (expected is None or expected is UNKNOWN):
                    expected = node.type
        if shared and expected is None:
            common = set.intersection(*({ranked.type for ranked in options} for options in shared.values()))
            expected = common.pop() if len(common) == 1 else None
        return [nodes.get(place) or self.read(expr, expected) for place, expr in enumerate(exprs)]

    def compared(self, exprs: Sequence[Expr], expected: Type | None = None) -> list[Node]:
        """As `together`, and dice beside an option are an option."""
        spelled = {place for place, expr in enumerate(exprs) if _as_option(expr) is not expr}
        if not spelled or not any(map(has_dice, self.declared.types.values())):
            return self.together(exprs, expected)
        others = self.together([expr for place, expr in enumerate(exprs) if place not in spelled], expected)
        type = next((node.type for node in others if isinstance(node.type, Options)), expected)
        rest = iter(others)
        return [self.due(expr, type) if place in spelled else next(rest) for place, expr in enumerate(exprs)]

    def due(self, expr: Expr, type: Type | None) -> Node:
        """An expression where a value of this type is due, and so `d8` may be an option."""
        return self.read(as_due(expr, type), type)

    # Types

    def origins(self, dice: Node) -> list[Node]:
        def value_at(place: int) -> Value | None:
            if place < len(self.slots):
                return self.slots[place]
            return next((value for value in self.values.values() if value.slot == place), None)

        return list(origins(dice, value_at))

    def options_on(self, dice: Node) -> Options | None:
        """The ladder or choice, if the faces of these dice are its options, worked out by `rolls` or `each`."""
        for made in self.origins(dice) if dice.type == "symbol dice" else ():
            face = made.operands[isinstance(made.op, Each)] if isinstance(made.op, Rolls | Each) else None
            if face and isinstance(face.type, Options):
                return face.type
        return None

    def summed(self, node: Node) -> Node:
        """Dice as their sum, and anything else as it is."""
        if node.type == "symbol dice" and (options := self.options_on(node)):
            cause = Message("`{text}` shows options of `{name}`, which can't be added up.", name=options.name)
            fix = Message("Count them instead, as in `count({text} = {option})`.", option=options.options[0].name)
            return self.faults.mistyped(node, cause, fix)
        if node.type == "symbol dice":
            cause = Message("`{text}` shows symbols, which can't be added up.")
            return self.faults.mistyped(node, cause, COUNT_SYMBOLS)
        return read(SUM, node) if node.type == "dice" else node

    def term(self, node: Node, context: Words) -> Node:
        """An operand of arithmetic: a number or a flag."""
        return node if node.type == "flag" else self.conform(node, "number", context)

    def number(self, expr: Expr, context: Words) -> Node:
        """An amount, in which a flag counts as 1 or 0."""
        return self.as_number(self.read(expr), context)

    def as_number(self, node: Node, context: Words) -> Node:
        return total([node], node.span) if node.type == "flag" else self.conform(node, "number", context)

    def typed(self, expr: Expr, type: Type, context: Words) -> Node:
        return self.conform(self.due(expr, type), type, context)

    def condition(self, statement: Statement) -> Node | None:
        flags = [self.typed(statement.when, "flag", BuiltinWord("if"))] if statement.when else []
        if statement.unless:
            flags.append(
                negated(self.typed(statement.unless, "flag", BuiltinWord("unless")))._replace(written="unless")
            )
        return all_of(flags, statement.span) if flags else None

    def conform(self, node: Node, type: Type, context: Words) -> Node:
        """The node, if it is of this type or can be read as it."""
        if type == "number" and node.type in DICE:
            return self.summed(node)
        if type == "number" and node.type == "flag" and not node.is_constant:
            return self.as_number(node, context)
        if node.type == type or node.type is UNKNOWN or type is UNKNOWN:
            return node
        cause = Message("`{text}` is {type}, but {context} needs {wanted}.", wanted=described(type))
        return self.faults.mistyped(node, cause, conversion(node, type), context=listing([context]))

    def bounded(self, expr: Expr, type: Type, name: str, bounds: tuple[int, int] | None) -> Node:
        """A value for `name`. A written number must be one that it can hold."""
        node = self.typed(expr, type, name)
        if bounds and node.is_constant and node.type == "number" and not bounds[0] <= node.value <= bounds[1]:
            cause = Message("`{name}` goes from {low} to {high}, so it can't be {n}.", low=bounds[0], high=bounds[1])
            fix = Message("Use a number in that range, or widen it.")
            return self.faults.report("out-of-range", node.span, cause, fix, name=name, n=node.value)
        return node

    def without_order(self, choice: Options, word: str, span: Span) -> Node:
        cause = Message(
            "`{name}` is a choice, so its options have no order, and `{word}` needs one.", word=BuiltinWord(word)
        )
        fix = Message("Declare it as `ladder {name}`, with the best option first.")
        return self.faults.mismatch(span, cause, fix, name=choice.name)


def as_due(expr: Expr, type: Type | None) -> Expr:
    return _as_option(expr) if has_dice(type) else expr


def _as_option(expr: Expr) -> Expr:
    """With a name for plain dice, in the branches of an `if` too. The same object if it has none."""
    if isinstance(expr, Dice) and PLAIN_DICE.fullmatch(expr.span.text):
        return Name(expr.span.text, expr.span)
    if isinstance(expr, Operation) and expr.operator == "if":
        test, then, otherwise = expr.operands
        branches = _as_option(then), _as_option(otherwise)
        if branches[0] is not then or branches[1] is not otherwise:
            return evolve(expr, operands=(test, *branches))
    return expr


def _one_of(type: Options) -> Message:
    fix = Message("Write an option of `{of}`: {options}.")
    if len(type.options) > 12:
        fix = Message("Write an option of `{of}`, such as {options}.")
    return fix.given(of=type.name, options=listing((option.name for option in type.options[:12]), "or"))


def option_for(dice: Node, type: Type) -> Message:
    """How to write the option that these dice spell, if they do."""
    if not isinstance(type, Options) or dice.type not in ("dice", "number"):
        return NOTHING
    text = dice.span.text
    fix = Message("Here `{dice}` is rolled. For the option, write `{of}.{dice}`.", dice=text, of=type.name)
    return fix if any(fold(option.name) == fold(text) for option in type.options) else NOTHING


def conversion(node: Node, wanted: Type) -> Message:
    """How to get the wanted type from this node, which is `{text}`."""
    given = node.type
    if wanted == "flag":
        if node.is_constant:
            return Message("Write `true` or `false`.")
        if given == "number":
            return Message("Compare it with something, as in `{text} > 0`.")
        if given == "dice":
            return Message("Compare it with something, as in `highest({text}) >= 6`.")
        if isinstance(given, Options) and given.options:
            return Message("Compare it with an option, as in `{text} is {option}`.", option=given.options[0].name)
    if isinstance(wanted, Options):
        return option_for(node, wanted) or _one_of(wanted)
    if wanted in ("number", "dice") and has_dice(given):
        steps = Message("To move along a ladder, use an `up` or `down` line.") if is_ladder(given) else NOTHING
        return Message("To roll its dice, write `d({text})`.", text=written(node.span)) + steps
    if is_list(given):
        return Message("`count({text})` is the number of characters in it.")
    if wanted == "number" and given == "flag" and not node.is_constant:
        return Message("Write the numbers out: `if {text} then 1 else 0`.")
    if wanted == "number" and isinstance(given, Options):
        ladder = Message("To move along a ladder, use an `up` or `down` line.") if given.ordered else NOTHING
        return ladder + Message("To give each option a number, use a table.")
    return Message("Put {wanted} here.", wanted=described(wanted))
