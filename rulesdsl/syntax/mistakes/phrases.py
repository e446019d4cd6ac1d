"""Mistakes inside a line: in an expression, a change, a condition, a chance or a table's cell."""

from rulesdsl.errors import Diagnostic
from rulesdsl.language.comparisons import COMPARISONS
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import RESERVED
from rulesdsl.messages import BuiltinWord, Message, code, listing
from rulesdsl.syntax.blocks import MAY_BE_HEADER
from rulesdsl.syntax.mistakes.bad_line import BadLine, brief, did_you_mean, write
from rulesdsl.syntax.mistakes.guessing import CHANGES, joined, takes_options
from rulesdsl.syntax.tokens import ENDS_OPERAND
from rulesdsl.words import fold

_UNITS = {"die", "dice", "step", "steps", "point", "points", "de", "des", "cran", "crans"}

_COMPARISONS = (*COMPARISONS, "is", "in")
_OTHER = {
    "when": "if", "elif": "else if", "elseif": "else if", "otherwise": "else", "except": "unless", "x": "*",
    "times": "*", "plus": "+", "minus": "-", "equals": "=", "becomes": "become", "set": "become",
    "max": "at most", "min": "at least", "cap": "at most", "best": "highest", "worst": "lowest",
    "non": "not", "quand": "if", "monter": "up", "descendre": "down", "garder": "keep", "ecarter": "drop",
    "relancer": "reroll", "exploser": "explode", "toujours": "forever", "lorsque": "if", "autrement": "else",
    "mais": "and", "vaut": "is", "enleve": "drop", "retire": "drop",
}  # fmt: skip
_HOW_OFTEN = ("once", "forever", "upto")
_SOME_CHANGES = ("+1", "-1d6", "become …", "up 1", "down 1", "at most 6", "keep highest 2", "explode", "reroll 1")


def cell(line: BadLine) -> Diagnostic | None:
    if line.start != "cell":
        return None
    whole = line.span(-line.index, len(line.tokens))
    kinds = {token.kind for token in line.tokens}
    hint = Message(
        "Write a number, a range such as `4-5`, `6+` or `3 or less`, an option, or `any`; commas join several."
    )
    if "DICE" in kinds and kinds & {"<", "<=", ">", ">=", "..", "+", "-"} and "NUMBER" not in kinds:
        hint = Message("List options with commas between, as in `d4, d6, d8`.") + MAY_BE_HEADER
    elif "DICE" in kinds:
        hint = MAY_BE_HEADER
    elif kinds == {"NAME"}:
        hint = Message("An option is one word, like `{name}`.", name=brief(joined(line.tokens))) + MAY_BE_HEADER
    elif "NAME" in kinds and kinds & {"<", "<=", ">", ">=", "..", "+", "-"}:
        hint = Message("List options with commas between. To compare with a value, subtract it after `on`.")
    elif "DECIMAL" in kinds:
        hint = Message("Numbers are whole, and a range is `4-5` or `4..5`.")
    elif "**" in kinds:
        hint = Message("`**` goes around a whole cell.")
    return line.error(Message("`{word}` is not something that a cell can match."), hint, whole)


def chained_comparison(line: BadLine) -> Diagnostic | None:
    token = line.token
    if token.kind == "not" and line.at(1).kind == "in":
        token = line.at(1)
    if token.kind not in _COMPARISONS or "*" not in line.expected:
        return None
    if not any(each.kind in _COMPARISONS for each in line.tokens[: line.index]):
        return None
    hint = Message("Write `x in 1..6`, or join two with `and`: `1 <= x and x <= 6`.")
    return line.error(Message("Comparisons don't chain."), hint)


def foreign_word(line: BadLine) -> Diagnostic | None:
    token, before = line.token, line.at(-1)
    if before.key == "non" and token.kind in ("NAME", "NUMBER", "DICE", "result"):
        return line.error(
            Message("`{word}` doesn't fit here."), write(BuiltinWord("not")), line.span(-1), BuiltinWord("not")
        )
    if token.key == "mod" and "*" in line.expected and line.at(1).kind:
        return line.error(Message("`mod` is not an operator."), Message("Write `remainder(a, b)`."))
    other = _OTHER.get(fold(token.text))
    if other and other.split()[0] in line.expected and line.at(1).kind:
        return line.error(Message("`{word}` doesn't fit here."), write(code(other)), text=code(other))
    return None


def change(line: BadLine) -> Diagnostic | None:
    token, before = line.token, line.at(-1)
    if "become" in line.expected and not line.ended:
        if takes_options(line.blocks):
            hint = Message('Write it like `Success: "Yes."`.')
            return line.error(Message("An option's description stands between quotes."), hint)
        if close := line.mistyped(token, CHANGES):
            return line.error(Message("`{word}` is not a change."), did_you_mean(close), text=close)
        if token.kind in ("NUMBER", "DICE", "DICE_OPEN", "("):
            hint = Message("Write `+{word}` to add it, or `become {word}` to put it in the value's place.")
            return line.error(Message("This line doesn't say what to do with its amount."), hint)
        if token.kind in ("*", "/"):
            name = (line.blocks.above and line.blocks.above.text) or "score"
            hint = write(code("become {name} {sign} 2", name=name, sign=token.kind))
            return line.error(Message("A line adds, but doesn't multiply or divide."), hint)
        if token.kind in ("if", "unless"):
            hint = Message("Write it like `bonus: +1 if helped`.")
            return line.error(Message("The change comes before its condition."), hint)
        hint = Message("A change is one like {changes}.", changes=listing(map(code, _SOME_CHANGES), "or"))
        return line.error(Message("`{word}` is not a change."), hint)
    if line.keyword != "line":
        return None
    ends = ("highest", "lowest")
    if line.expected == {*ends, "THE"} and not line.mistyped(token, ends):
        hint = Message("Write {ranges}.", ranges=listing((code(f"{before.key} {end} 2") for end in ends), "or"))
        return line.error(Message("`{verb}` doesn't say which dice.", verb=before.key), hint)
    stops = line.ended or token.kind in ("if", "unless", "per") or before.kind == "if"
    for back in (1, 3, 2):
        verb = line.at(-back).key
        if verb in ("up", "down") and stops and (back == 1 or line.at(1 - back).kind == "if"):
            hint = write(code(f"{verb} 1"))
            return line.error(Message("`{verb}` doesn't say how many.", verb=verb), hint, line.span(-back))
    if before.key == "reroll" and "<=" in line.expected:
        hint = Message("Write `reroll 1`, `reroll <= 2` or `reroll = value`.")
        return line.error(Message("`reroll` doesn't say which faces."), hint)
    if before.key in ("explode", "compound") and token.kind == "NAME" and token.key not in _HOW_OFTEN:
        hint = Message("Write `{verb} = {word}` for a symbol or a value, or `{verb} up to 3 times`.", verb=before.key)
        cause = Message("After `{verb}`, only a number can stand without a comparison.", verb=before.key)
        return line.error(cause, hint)
    if token.key == "once":
        hint = Message("`reroll 1` rerolls once, and `explode up to 1 times` explodes once.")
        return line.error(Message("`once` is not needed."), hint)
    if token.kind == "per":
        hint = Message("Write it like `bonus: +1 per ally if helped`.")
        return line.error(Message("`per` comes once, before `if` and `unless`."), hint)
    return None


def condition(line: BadLine) -> Diagnostic | None:
    token, expected = line.token, line.expected
    if token.kind in ("if", "not") and "(" in expected and "NUMBER" in expected:
        whole = "if … then … else …" if token.kind == "if" else "not …"
        return line.error(Message("This `{word}` needs parentheses."), write(code(f"({whole})")))
    if "then" in expected and token.kind != "NAME":
        return line.error(Message("This `if` has no `then`."), Message("Write `if CONDITION then ONE else OTHER`."))
    if "else" in expected and token.kind != "NAME":
        hint = Message("Say what the value is otherwise: `if CONDITION then ONE else OTHER`.")
        return line.error(Message("This `if` has no `else`."), hint)
    if token.kind in ("if", "unless") and line.at(-1).kind in ENDS_OPERAND:
        if line.keyword in ("line", "ask", "note", "effect"):
            hint = Message("Join conditions with `and` or `or`.")
            return line.error(Message("A line has one `if`, then one `unless`."), hint)
        if line.keyword == "require":
            hint = Message("Make it one condition: `not casting or mana > 0`.")
            return line.error(Message("A `require` takes no `{word}`.", word=BuiltinWord(token.kind)), hint)
        hint = Message(
            "Write `if CONDITION then ONE else OTHER`, or put a line under the value: `bonus: +1 if helped`."
        )
        return line.error(Message("A value can't end with `{word}`.", word=BuiltinWord(token.kind)), hint)
    if token.kind in ("then", "else") and line.keyword == "line":
        hint = Message("Write a second line, with `unless` for the other case.")
        return line.error(Message("A line's condition takes no `{word}`.", word=BuiltinWord(token.kind)), hint)
    if token.kind in _COMPARISONS and line.at(-1).kind in ("and", "or"):
        hint = Message("Write `x >= 1 and x <= 6`, or `x in 1..6`.")
        return line.error(Message("Each comparison needs its own left side."), hint)
    if token.kind == ".." and "*" in expected:
        hint = Message("Write `x in 1..6`. A number from 1 to 6 at random is `d6`.")
        return line.error(Message("A range only follows `in`."), hint)
    return None


def chance(line: BadLine) -> Diagnostic | None:
    if line.keyword != "expect":
        return None
    hint = Message("Write it like `expect chance(result >= 7) >= 50%`, or with `= 5/18` or `in 55%..60%`.")
    if line.token.kind == "%" and "*" in line.expected:
        return line.error(Message("Only a chance is compared with a percentage."), hint)
    if [token.key for token in line.tokens[1:3]] == ["chance", "("] and not line.expected & {"*", "("}:
        return line.error(Message("`chance(…)` is followed by one comparison, with a percentage or a fraction."), hint)
    return None


def missing_link(line: BadLine) -> Diagnostic | None:
    """Two values side by side."""
    token, before = line.token, line.at(-1)
    if token.kind == "." and line.at(-2).kind == "." and "[" in line.expected:
        hint = write(f"{line.text(-3, -1)}[{line.text(1)}]")
        return line.error(Message("An option of a field stands in square brackets."), hint)
    if token.kind in RESERVED and token.kind not in ("result", "true", "false"):
        return None
    if before.kind not in ENDS_OPERAND or token.kind not in (*ENDS_OPERAND - {")", "]", "TEXT"}, "("):
        return None
    if before.kind == "NUMBER" and "*" in line.expected and fold(token.text) in _UNITS:
        hint = Message("Write the number alone, as in `down 1`, or write dice, as in `1d6`.")
        return line.error(Message("A number takes no unit, such as `{word}`."), hint)
    keywords = [each for each in line.expected if each.islower() and len(each) > 1]
    if line.mistyped(token, keywords):
        return None
    if "*" not in line.expected:
        cause = Message("A comma is missing between `{before}` and `{word}`.")
        return line.error(cause, Message("Put commas between the items of a list.")) if "," in line.expected else None
    if before.kind == token.kind == "NAME":
        name = brief(joined([before, token]))
        hint = Message("A name is one word, like `{name}`, and a text stands between quotes.", name=name)
        hint += Message("Or put an operator between them.")
    elif before.kind == "NAME" and before.key in FUNCTIONS:
        hint = Message("A function takes parentheses: `{call}`.", call=f"{before.text}({line.text()})")
    elif "," in line.expected:
        hint = Message("Put an operator between them, such as `+` or `*`, or a comma.")
    else:
        hint = Message("Put an operator between them, such as `+` or `*`.")
    return line.error(Message("Something is missing between `{before}` and `{word}`."), hint)
