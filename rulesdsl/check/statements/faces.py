"""Checks the faces that a `die` or a `deck` declares, or that an example gives."""

from collections.abc import Iterator, Sequence
from itertools import islice, repeat

from rulesdsl.check.declared import BLANK, Declared
from rulesdsl.check.faults import Faults, name_of
from rulesdsl.errors import Span
from rulesdsl.messages import Message
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die, marked_die
from rulesdsl.syntax.tree import Cards, Chain, Expr, Member, Name, Operation, Statement, Written
from rulesdsl.words import fold

Face = tuple[int | None, tuple[str, ...]]
"""A number, symbols as they are declared, or both."""


def read_face(expr: Expr, declared: Declared, faults: Faults) -> int | str | None:
    """A number, or else the parts of the face joined by `+`; None after an error."""
    face = _face(expr, declared, faults)
    if face is None or not face[1]:
        return face and face[0]
    return "+".join(map(str, face[1] if face[0] is None else (face[0], *face[1])))


def _face(expr: Expr, declared: Declared, faults: Faults) -> Face | None:
    parts = expr.operands if isinstance(expr, Chain) else (expr,)
    sign, first, number = 1, parts[0], None
    if isinstance(first, Operation) and first.operator in ("neg", "pos"):
        sign, first = -1 if first.operator == "neg" else 1, first.operands[0]
    if isinstance(first, Written) and type(first.value) is int:
        number = sign * first.value
    symbols = tuple([_symbol(part, declared, faults) for part in parts[number is not None :]])
    if len(parts) > 1 and BLANK in symbols:
        cause = Message("A face with a symbol on it is not blank.")
        cause = cause if number is None else Message("A face with a number on it is not blank.")
        faults.mismatch(expr.span, cause, Message("Take `blank` away."))
        return None
    return (number, symbols) if all(symbols) else None


def _symbol(expr: Expr, declared: Declared, faults: Faults) -> str:
    name = expr.name if isinstance(expr, Member) else expr
    assert isinstance(name, Name), "The grammar allows no other face."
    options = declared.options.get(name.key, [])
    if symbol := next((ranked.option.name for ranked in options if not ranked.type.ordered), None):
        return symbol
    if name.key == BLANK:
        return BLANK
    if options:
        cause = Message("`{name}` is a ladder, and the symbols of a die come from a choice.", name=options[0].type.name)
        fix = Message("Declare the symbols with `choice`, or read a numbered die in a table.")
        faults.mismatch(name.span, cause, fix)
        return ""
    known = (option.name for type in declared.types.values() if not type.ordered for option in type.options)
    fix = Message("Declare the symbols first, as in `choice symbol: {name}`.")
    faults.unknown(name, Message("There is no symbol named `{name}`."), (BLANK, *known), fix)
    return ""


def check_die(
    statement: Statement, numbers: dict[tuple[str, ...], int], declared: Declared, faults: Faults
) -> Die | None:
    """The die, or None after an error. `numbers` holds the number of each set of symbols in the ruleset."""
    name, most = statement.text, declared.limits.sides
    if statement.broken or not statement.items:
        return None
    if (count := len(statement.items)) > most:
        cause = Message("{count:,} faces are more than the limit of {most:,}.", count=count, most=most)
        faults.report("limit", name_of(statement).span, cause, Message("Combine smaller dice."))
        return None
    faces = [(item.span, _face(item, declared, faults)) for item in statement.items]
    return _die(f"d({name})", faces, numbers, Message("The die `{name}` mixes numbers and symbols.", name=name), faults)


def check_deck(
    statement: Statement, numbers: dict[tuple[str, ...], int], declared: Declared, faults: Faults
) -> Deck | None:
    name, most = statement.text, declared.limits.sides
    if statement.broken or not statement.cards:
        return None
    faces: list[tuple[Span, Face | None]] = []
    for cards in statement.cards:
        faces += [(cards.span, face) for face in islice(_cards(cards, declared, faults), most + 1 - len(faces))]
    if len(faces) > most:
        cause = Message("The deck `{name}` has more than the limit of {most:,} cards.", name=name, most=most)
        faults.report("limit", name_of(statement).span, cause, Message("Use fewer cards, or roll a die in its place."))
        return None
    if not faces:
        cause, fix = Message("The deck `{name}` has no cards.", name=name), Message("Give it one card or more.")
        faults.report("out-of-range", name_of(statement).span, cause, fix)
        return None
    die = _die(name, faces, numbers, Message("The deck `{name}` mixes numbers and symbols.", name=name), faults)
    return Deck(die, statement.description or "") if die else None


def _cards(cards: Cards, declared: Declared, faults: Faults) -> Iterator[Face | None]:
    face, suits = _face(cards.face, declared, faults), _suits(cards.per, declared, faults) if cards.per else [()]
    if face is None or not suits:
        yield None
        return
    first, symbols = face
    every: Sequence[int | None] = [first]
    if first is not None and cards.last is not None:
        if cards.last < first:
            cause = Message("The range `{low}..{high}` runs backwards.", low=first, high=cards.last)
            fix = Message("Write `{text}`.", text=f"{cards.last}..{first}")
            faults.report("out-of-range", cards.span, cause, fix)
            yield None
        every = range(first, cards.last + 1)
    for number in every if cards.copies != 0 else ():
        for suit in suits:
            shown = suit if suit and symbols == (BLANK,) else symbols + suit
            yield from repeat((number, shown), cards.copies or 1)


def _suits(name: Name, declared: Declared, faults: Faults) -> list[tuple[str, ...]]:
    choice = declared.suits(name, faults)
    return [(option.name,) for option in choice.options] if choice else []


def _die(
    name: str,
    faces: list[tuple[Span, Face | None]],
    numbers: dict[tuple[str, ...], int],
    mixes: Message,
    faults: Faults,
) -> Die | None:
    known = [(span, face) for span, face in faces if face]
    if odd := next((span for span, face in known if (face[0] is None) != (known[0][1][0] is None)), None):
        fix = Message("Use only numbers (`0` for an empty face), or only symbols (`blank` for an empty face).")
        faults.mismatch(odd, mixes, fix + Message("A number may have symbols beside it, as in `0 + skull`."))
    if odd or len(known) < len(faces):
        return None
    if numbered := tuple([(number, symbols) for _, (number, symbols) in known if number is not None]):
        is_marked = any(symbols for _, symbols in numbered)
        return marked_die(name, numbered) if is_marked else Die(name, tuple([number for number, _ in numbered]))
    code_of: dict[tuple[str, ...], int] = {}
    spellings: dict[int, str] = {}
    for symbols in {symbols: None for _, (_, symbols) in known}:
        code_of[symbols] = numbers.setdefault(tuple(sorted(map(fold, symbols))), len(numbers))
        spellings.setdefault(code_of[symbols], "+".join(symbols))
    return Die(name, tuple([code_of[symbols] for _, (_, symbols) in known]), spellings)
