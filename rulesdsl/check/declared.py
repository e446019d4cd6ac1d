"""What a ruleset declares outside its rules, by key: types, options, dice, settings and the layout of each sheet."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from rulesdsl.check.faults import Faults
from rulesdsl.errors import Source, Span
from rulesdsl.language.functions import FUNCTIONS, Function
from rulesdsl.limits import Limits
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.model import Option, Options, Rule, Ruleset, Sheet, Value
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die
from rulesdsl.syntax.tree import Call, Name
from rulesdsl.words import fold

BLANK = "blank"
# Options, fields, characters and rules multiply, so a small file could otherwise ask for billions of slots.
_MOST_COPIES = 500_000


class Ranked(NamedTuple):
    type: Options
    rank: int

    @property
    def option(self) -> Option:
        return self.type.at(self.rank)


class SheetEntry(NamedTuple):
    """A field or a `let` of a sheet, as it is declared."""

    name: str
    values: tuple[Value, ...]
    """One, or one for each rank of its index."""
    per: tuple[Options, ...] = ()
    """The types that may index it."""


class Layout(NamedTuple):
    name: str
    values: Sequence[Value]
    entries: dict[str, SheetEntry]
    size: int = 0
    """How many slots and nodes a copy takes."""


class Declared:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.types: dict[str, Options] = {}
        self.options: dict[str, list[Ranked]] = {}
        self.dice: dict[str, Die | None] = {}
        """None for a die with an error."""
        self.decks: dict[str, Deck | None] = {}
        """None for a deck with an error."""
        self.symbols: dict[int, tuple[str, ...]] = {}
        """The keys of the symbols that each numbered face shows; a blank face shows `blank`."""
        self.symbol_choices: dict[Options, None] = {}
        """The choices that have an option on some die."""
        self.sheets: dict[str, Layout] = {}
        self.settings: dict[str, Value] = {}
        self.clashes: set[str] = set()
        """Keys that are both a setting and something else, already reported."""
        self.hidden_functions: set[str] = set()
        """Built-in functions whose name a rule took, already reported."""
        self.rules: set[str] = set()
        self.later_rules: Mapping[Source, frozenset[str]] = {}
        self.finished: dict[str, Rule] = {}
        """The rules checked so far, by key."""
        self.diceless: set[str] = set()
        """The rules checked so far that roll nothing, by declared name."""
        self._size = 0

    @classmethod
    def of(cls, ruleset: Ruleset) -> Self:
        declared = cls(ruleset.limits)
        for type in ruleset.types.values():
            declared.add_type(type)
        for name, die in ruleset.dice.items():
            declared.add_die(name, die)
        for name, deck in ruleset.decks.items():
            declared.add_deck(name, deck)
        declared.sheets = {fold(name): _layout(sheet, ruleset) for name, sheet in ruleset.sheets.items()}
        declared.settings = {fold(value.name): value for value in ruleset.settings}
        declared.rules = set(map(fold, ruleset.rules))
        return declared

    def add_type(self, type: Options) -> None:
        self.types[fold(type.name)] = type
        for rank, option in enumerate(reversed(type.options)):
            self.options.setdefault(fold(option.name), []).append(Ranked(type, rank))

    def add_die(self, name: str, die: Die | None) -> None:
        self.dice[fold(name)] = die
        if die:
            self._add_symbols(die)

    def add_deck(self, name: str, deck: Deck | None) -> None:
        self.decks[fold(name)] = deck
        if deck:
            self._add_symbols(deck.die)

    def _add_symbols(self, die: Die) -> None:
        shown = {face: tuple(map(fold, spelling.split("+"))) for face, spelling in (die.symbols or {}).items()}
        self.symbols |= shown
        for keys in [side.marks for _, side in die.coded.sides] if die.coded else shown.values():
            types = [ranked.type for key in keys for ranked in self.options.get(key, ())]
            self.symbol_choices.update({type: None for type in types if not type.ordered})

    def function(self, call: Call) -> Function | None:
        """The built-in function that is called. A call that names all its arguments goes to a rule of that name."""
        key = call.name.key
        if call.name.is_builtin or call.span.source.language is not ENGLISH:
            return FUNCTIONS.get(key) if call.name.is_builtin else None
        is_rule = key in self.rules and key not in self.hidden_functions and all(name for name, _ in call.arguments)
        could_be_function = not call.arguments or (key == "pairs" and len(call.arguments) == 1)
        is_later = could_be_function and key in self.later_rules.get(call.span.source, ())
        return None if is_rule and not is_later else FUNCTIONS.get(key)

    def suits(self, name: Name, faults: Faults) -> Options | None:
        """The choice whose options are symbols on cards, or None after an error."""
        choice = self.types.get(name.key)
        if choice is None:
            known = (type.name for type in self.types.values() if not type.ordered)
            fix = Message("Declare the symbols first, as in `choice {name}: spades, hearts`.")
            faults.unknown(name, Message("There is no choice named `{name}`."), known, fix)
        elif choice.ordered:
            cause = Message("`{name}` is a ladder, and the symbols of a card come from a choice.", name=choice.name)
            faults.mismatch(name.span, cause, Message("Declare it with `choice`. Its first option still wins a tie."))
            return None
        return choice

    def option(self, type: Options, key: str) -> Ranked | None:
        return next((ranked for ranked in self.options.get(key, ()) if ranked.type is type), None)

    def count_copies(self, size: int, span: Span, faults: Faults) -> None:
        """Count the slots and nodes that are copies of one written, and give up on the file past the limit."""
        self._size += size
        if self._size > _MOST_COPIES:
            cause = Message("Written out for every option, character and rule, this passes the limit of {n:,} parts.")
            faults.report("limit", span, cause, Message("Use fewer options, fields or rules."), n=_MOST_COPIES)
            faults.raise_any()


def _layout(sheet: Sheet, ruleset: Ruleset) -> Layout:
    groups: dict[str, list[Value]] = {}
    for value in sheet.values:
        groups.setdefault(value.name.partition(".")[0], []).append(value)
    entries = {}
    for name, values in groups.items():
        indexes = [value.name.partition(".")[2] for value in values]
        per = [type for type in ruleset.types.values() if [option.name for option in type.options] == indexes]
        entries[fold(name)] = SheetEntry(name, tuple(reversed(values)), tuple(per))
    return Layout(sheet.name, sheet.values, entries)
