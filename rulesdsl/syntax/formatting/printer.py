"""Takes nodes of the tree, and gives rule text that parses back to equal nodes, with the fewest parentheses.

The keywords are those of `messages.quoting.writing`. A tree from a file of another language needs its built-in names
marked first.
"""

import re
from typing import assert_never

from rulesdsl.errors import Span
from rulesdsl.language.functions import COMPARING_FUNCTIONS, RESERVED_FUNCTIONS
from rulesdsl.language.moves import MOVES, Move
from rulesdsl.language.statements import WITH_OPTIONS
from rulesdsl.messages.quoting import written_language
from rulesdsl.syntax.cells import typed_cells
from rulesdsl.syntax.tokens import composed
from rulesdsl.syntax.tree import (
    Alternative,
    Call,
    Cards,
    Chain,
    Change,
    Dice,
    Expr,
    Given,
    Match,
    Member,
    Name,
    Operation,
    Row,
    Statement,
    Template,
    Type,
    Written,
)
from rulesdsl.words import fold

_IF, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _ATOM = range(9)
_LEVELS = {"if": _IF, "or": _OR, "and": _AND, "not": _NOT, "neg": _SIGN, "pos": _SIGN}
_SUFFIXES = {verb: move.suffix for verb, move in MOVES.items() if isinstance(move, Move)}
_QUOTES = (('"', '"'), ("“", "”"), ("«", "»"))


def expression_text(expr: Expr) -> str:
    return _text(expr, _IF, "")


def change_text(line: Statement) -> str:
    """A line's change with its `per`, `if` and `unless`, without its label or description."""
    change = _change(line.change) if line.change else ""
    return _joined(change, _after("per", line.per), _conditions(line))


def statement_text(statement: Statement) -> str:
    """The statement's own line. That of a ladder or a choice lists its options when they need no lines of their own."""
    return _joined(*statement_columns(statement))


def row_text(row: Row) -> str:
    return f"| {' | '.join(row_cells(row))} |"


def row_cells(row: Row) -> list[str]:
    if not row.answers:
        return typed_cells(row.span.text)
    cells = [_word("otherwise")] if row.cells is None else [", ".join(map(_cell, cell)) for cell in row.cells]
    return [*cells, *(expression_text(each) for each in (row.weight, *row.answers) if each)]


def quoted(text: str, avoid: str = "") -> str:
    """The language has no escapes, so a text stands between the first quotes that it doesn't hold."""
    for opening, closing in _QUOTES:
        if _fits(text, closing) and closing != avoid:
            return opening + text + closing
    return '"' + text.replace('"', "”") + '"'


def has_short_form(statement: Statement) -> bool:
    """Whether `statement_text` writes the statement's body too: `ladder coin: Heads, Tails`."""
    if statement.keyword not in WITH_OPTIONS or statement.verb == "amend" or not statement.body:
        return False
    return all(each.keyword == "option" and not each.verb and each.description is None for each in statement.body)


def statement_columns(statement: Statement) -> tuple[str, str, str]:
    """What comes up to the colon or the `=`, what follows it, and the description."""
    keyword, name = statement.keyword, _name(statement.name) if statement.name else ""
    colon = written_language().colon
    description = "" if statement.description is None else quoted(statement.description)
    place = _joined(_after("before", statement.before), _after("after", statement.after))
    items = "" if keyword == "note" else ", ".join(map(expression_text, statement.items))
    value = expression_text(statement.value) if statement.value else ""
    head, rest = _joined(_word("scene" if statement.is_scene else keyword), name, place), ""
    match keyword:
        case "line":
            head = _joined(f"{_name(statement.block)}.{name}" if statement.block and statement.verb else name, place)
            rest = change_text(statement)
            head += colon if rest else ""
        case "option" | "name":
            head = _joined(name, place) + (colon if description or not statement.verb else "")
            rest, description = description, ""
        case "rule" | "scene":
            head = _joined(name if statement.verb == "amend" else head, _after("from", statement.origin))
        case "result" | "until":
            head = _word(keyword, value)
        case "at":
            head = _word("at most", value and f"{value} {_word('rounds')}")
        case "track" | "play":
            rest = _joined(_declared(statement, items, value), _conditions(statement))
            head += colon if rest and not rest.startswith("= ") else ""
        case "extends" | "report":
            head = _word(keyword, items or name)
        case "order":
            head = _word("order by", items)
        case "table":
            head = statement.table_line(_joined(place, items and _word("on", items)), written_language())
        case "roll":
            head = _joined(head, _word("with") if statement.givens else "", ", ".join(map(_given, statement.givens)))
        case "expect":
            head = _word("expect", f"({value})" if fold(value.partition("(")[0]) == "chance" else value)
            if odds := statement.odds:
                bounds = "..".join(_fraction(*it) for it in odds.bounds)
                head = _word("expect", f"chance({value}) {_word(odds.operator, bounds)}")
        case "pool" | "let" | "dice":
            head, rest = _joined(head, _after("per", statement.per)), (value or items) and f"= {value or items}"
        case "ruleset" | "sheet" | "example":
            pass
        case "deck":
            head, rest = head + colon * bool(statement.cards), ", ".join(map(_cards, statement.cards))
        case "ladder" | "choice" | "die" | "setting" | "input" | "field" | "ask" | "require" | "note" | "effect":
            head = _joined(head, _after("per", statement.per))
            rest = _declared(statement, items, value)
            head += colon if rest and not rest.startswith("= ") else ""
            rest = _joined(rest, _conditions(statement))
        case _:
            assert_never(keyword)
    return _joined(statement.verb and _word(statement.verb), head), rest, description


def _declared(statement: Statement, items: str, value: str) -> str:
    """What follows a declaration's colon."""
    if has_short_form(statement):
        return ", ".join(option.text for option in statement.body if option.name)
    if statement.keyword == "note":
        return _note_text(statement.items) if statement.items else ""
    if statement.target:
        return f"{expression_text(statement.target)} {statement.operator} {value}"
    if statement.keyword in ("die", "require", "play"):
        return items or value
    return _joined(_type(statement.type) if statement.type else "", value and f"= {value}")


def _cards(cards: Cards) -> str:
    face = expression_text(cards.face)
    if cards.last is not None:
        first, plus, symbols = face.partition(" + ")
        face = f"{first}..{cards.last}{plus}{symbols}"
    return _joined(face if cards.copies is None else f"{cards.copies} {_word('of', face)}", _after("per", cards.per))


def _fits(text: str, closing: str) -> bool:
    return closing not in text and not (closing == "”" and "“" in text)


def _joined(*pieces: str) -> str:
    return " ".join(filter(None, pieces))


def _word(english: str, following: str = "") -> str:
    return written_language().word(english, following)


def _name(name: Name) -> str:
    return _word(name.text) if name.is_builtin or name.text == "result" else name.text


def _after(word: str, expr: Expr | None) -> str:
    return _word(word, expression_text(expr)) if expr else ""


def _conditions(statement: Statement) -> str:
    return _joined(_after("if", statement.when), _after("unless", statement.unless))


def _type(kind: Type) -> str:
    if kind.bounds:
        return f"{kind.bounds[0]}..{kind.bounds[1]}"
    if kind.name:
        return _word("list of", kind.name.text) if kind.listed else kind.name.text
    return _word("flag")


def _given(given: Given) -> str:
    path = ".".join(name.text for name in given.path)
    return f"{path} = {_range(given.values, '')}" if given.values else path


def _fraction(numerator: int, denominator: int) -> str:
    if re.fullmatch("100+", str(denominator)):
        decimals = len(str(denominator)) - 3
        whole, rest = divmod(numerator, 10**decimals)
        return f"{whole}.{rest:0{decimals}}%" if decimals else f"{whole}%"
    return f"{numerator}/{denominator}"


def _note_text(items: tuple[Expr, ...]) -> str:
    for opening, closing in _QUOTES:
        text = "".join(
            str(item.value).replace("{", "{{").replace("}", "}}")
            if isinstance(item, Written) and at % 2 == 0
            else "{" + _text(item, _IF, closing) + "}"
            for at, item in enumerate(items)
        )
        if _fits(text, closing):
            return opening + text + closing
    return quoted(text)


def _cell(cell: Alternative) -> str:
    low, high = cell.low, cell.high
    if cell.word:
        return expression_text(cell.word)
    # `<` and `>` can reach one past the largest number that may be written, so they are kept.
    if low is None:
        if high is None:
            return _word("any")
        return f"<{high + 1}" if re.match(r"<(?!=)", cell.span.text) and high < 0 else f"<={high}"
    if high is None:
        return f">{low - 1}" if re.match(r">(?!=)", cell.span.text) else f"{low}+"
    if low == high:
        return str(low)
    return f"{low}..{high}" if low < 0 else f"{low}-{high}"


def _change(change: Change) -> str:
    verb, amount = change.verb, change.amount
    if verb == "add":
        text = _text(amount, _SUM, "") if amount else ""
        return text if text.startswith(("+", "-")) else f"+{text}"
    if not (isinstance(move := MOVES[verb], Move) and move.tested):
        return written_language().change(verb, expression_text(amount) if amount else "")
    unit = _word("dice" if verb == "reroll" else "times")
    limit = _word("up to", f"{_text(amount, _SUM, '')} {unit}") if amount else ""
    first, _, forever = verb.partition(" ")
    return _joined(_word(first), _match(change.match) if change.match else "", forever and _word(forever), limit)


def _match(match: Match) -> str:
    if match.operator == "=" and _is_number(match.operands[0]):
        return expression_text(match.operands[0])
    return _word(match.operator, _range(match.operands, ""))


def _range(ends: tuple[Expr, ...], avoid: str) -> str:
    return "..".join(_text(end, _SUM, avoid) for end in ends)


def _is_number(expr: Expr) -> bool:
    return isinstance(expr, Written) and type(expr.value) is int and expr.value >= 0


def _text(expr: Expr, least: int, avoid: str) -> str:
    """In parentheses if it binds less tightly than `least`. `avoid` is the closing quote of the note around it."""
    level = _ATOM
    match expr:
        case Name():
            return _name(expr)
        case Written(value=str(text)):
            return quoted(text, avoid)
        case Template():
            return _template(expr, avoid)
        case Written():
            return _word(str(expr.value).lower())
        case Member():
            index = f"[{_text(expr.index, _IF, avoid)}]" if expr.index else ""
            return f"{expr.owner.text + '.' if expr.owner else ''}{expr.name.text}{index}"
        case Call():
            return _call(expr, avoid)
        case Dice():
            return _dice(expr, avoid)
        case Chain():
            level = _SUM if expr.operators[0] in "+-" else _PRODUCT
            terms = [_text(operand, level + 1, avoid) for operand in expr.operands]
            text = terms[0] + "".join(f" {sign} {term}" for sign, term in zip(expr.operators, terms[1:], strict=True))
        case Operation():
            level = _LEVELS.get(expr.operator, _COMPARISON)
            text = _operation(expr, level, avoid)
    return f"({text})" if level < least else text


def _template(text: Template, avoid: str) -> str:
    span, language = text.span, written_language()
    if language is span.source.language or all(isinstance(each, str) for each in text.pieces):
        return (span.text if text.text else "") if text.is_cell else quoted(text.text, avoid)
    from rulesdsl.syntax.formatting.respelling import edited, line_edits

    typed = edited(span.text, line_edits((), text, language), span.column)
    return typed if text.is_cell else quoted(composed(typed[1:-1].strip() if typed[0] == "«" else typed[1:-1]), avoid)


def _operation(expr: Operation, level: int, avoid: str) -> str:
    operator, operands = expr.operator, expr.operands
    if level == _IF:
        return " ".join(map(_word, ("if", "then", "else"), [_text(operand, _IF, avoid) for operand in operands]))
    if level in (_OR, _AND):
        return f" {_word(operator)} ".join([_text(operand, level + 1, avoid) for operand in operands])
    if level == _COMPARISON:
        says_is = operator in ("=", "!=") and _says_is(operands[0].span, operands[1].span)
        sign = operator if not says_is else "is" if operator == "=" else "is not"
        return f"{_text(operands[0], _SUM, avoid)} {_word(sign)} {_range(operands[1:], avoid)}"
    return {"not": f"{_word('not')} ", "neg": "-", "pos": "+"}[operator] + _text(operands[0], level, avoid)


def _says_is(left: Span, right: Span) -> bool:
    """`is` and `=` make the same tree, but `result is Critical` reads better as its author wrote it."""
    if left.source is not right.source or left.end_line != right.line or right.line > len(left.source.lines):
        return False
    between = left.source.lines[right.line - 1][left.end_column - 1 : right.column - 1]
    return between.strip("() \t\xa0")[:1].isalpha()


def _call(call: Call, avoid: str) -> str:
    arguments: list[str] = []
    function = call.name.key if call.name.is_builtin else written_language().english(call.name.key)
    for name, value in call.arguments:
        text = _text(value, _IF, avoid)
        compares = arguments and function in COMPARING_FUNCTIONS and not call.arguments[0][0]
        if name:
            text = f"{name.text} = {text}"
        elif function not in RESERVED_FUNCTIONS and not compares and _starts_as_an_argument(text):
            text = f"({text})"  # Or it would name an argument.
        arguments.append(text)
    return f"{_name(call.name)}({', '.join(arguments)})"


def _starts_as_an_argument(text: str) -> bool:
    name, equals, _ = text.partition(" = ")
    return bool(name and equals) and not any(each.isspace() or each in "([" for each in name)


def _dice(dice: Dice, avoid: str) -> str:
    def tight(expr: Expr) -> str:
        text = _text(expr, _IF, avoid)
        return text if _is_number(expr) else f"({text})"

    sides = dice.sides if isinstance(dice.sides, str) else tight(dice.sides)
    if sides in ("66", "666") and not isinstance(dice.sides, str):
        sides = f"({sides})"
    text = f"{tight(dice.count) if dice.count else ''}d{sides}"
    for suffix in dice.suffixes:
        text += _SUFFIXES[suffix.verb]
        if suffix.match:
            text += ("" if suffix.match.operator == "=" else suffix.match.operator) + tight(suffix.match.operands[0])
        elif suffix.amount:
            text += tight(suffix.amount)
    return text
