"""Mistakes in a declaration: its name, its colon, its type and its quotes."""

from rulesdsl.errors import Diagnostic
from rulesdsl.language.keywords import RESERVED
from rulesdsl.language.statements import LISTS, STATEMENTS, TYPED, WITH_OPTIONS, model_line
from rulesdsl.messages import NOTHING, BuiltinWord, Message, code
from rulesdsl.syntax.grammar import END
from rulesdsl.syntax.mistakes.bad_line import WITH_MODEL, BadLine, brief, like, write
from rulesdsl.syntax.mistakes.guessing import is_word, joined, name_run, starts_a_type
from rulesdsl.words import fold

_FOR_FROM = ("extends", "etend", "de", "depuis", "comme", "form")
_WITH_COLON = [keyword for keyword, kind in STATEMENTS.items() if kind.link == ":" and keyword != "option"]
_WITH_EQUALS = [keyword for keyword, kind in STATEMENTS.items() if kind.link in ("=", "with")]


def _like(line: BadLine) -> Message:
    name = line.tokens[line.head + 1 : line.head + 2]
    keyword = line.keyword if line.keyword in WITH_MODEL else "amend"
    return like(keyword, name[0].text if name and name[0].kind == "NAME" else "")


def reserved_name(line: BadLine) -> Diagnostic | None:
    token = line.token
    is_label = line.index <= 1 or line.tokens[0].kind == "DICE"
    if line.start == "start" and is_label and [each.kind for each in line.tokens[1:2]] == [":"]:
        token = line.tokens[0]
    elif "NAME" not in line.expected or "(" in line.expected or "flag" in line.expected:
        return None
    span = token.span(line.source)
    if token.kind in (*RESERVED, "ENGLISH"):
        hint = Message("Choose another, such as `my_{word}`.")
        return line.error(Message("`{word}` is a reserved word, so it can't be a name."), hint, span)
    is_declared = line.index == line.head + 1 and line.at(1).kind in (":", "=")
    if token.kind == "DICE" and (is_declared or line.keyword not in ("die", "dice", "report", "roll")):
        if line.at(1).kind in ("", "+") and line.keyword in ("pool", "table"):
            return line.error(Message("This `{keyword}` has no name."), _like(line), span)
        hint = Message("Choose another, such as `{word}_roll`.")
        return line.error(Message("`{word}` reads as dice, so it can't be a name."), hint, span)
    if token.kind == "NUMBER" and "NUMBER" not in line.expected:
        hint = Message("Add a letter, as in `level_{word}`.")
        return line.error(Message("`{word}` is a number, so it can't be a name."), hint, span)
    return None


def dice_option(line: BadLine) -> Diagnostic | None:
    is_added = line.token.kind in ("+", "-", "*", "SUFFIX", "SUFFIX_OPEN", "FOREIGN")
    if line.keyword in WITH_OPTIONS and line.at(-1).kind == "DICE" and is_added:
        hint = Message("Name the option, and give its dice in a table: `| greataxe | 1d12 + 2 |`.")
        return line.error(Message("An option can be plain dice such as `2d6`, with nothing added."), hint)
    if line.keyword in TYPED and "flag" in line.expected and line.token.kind == "DICE":
        hint = Message("Declare `ladder rank: d12, d10, d8, d6, d4`, then write `input might: rank = d6`.")
        return line.error(Message("Dice are not a type, but they can be the options of one."), hint)
    return None


def deck_entry(line: BadLine) -> Diagnostic | None:
    """Two numbers or two words in a row only lack a comma."""
    is_in_list = line.keyword == "deck" and line.index > line.head + 2 and not line.ended
    if not is_in_list or (line.token.kind == line.at(-1).kind and line.token.key != "of") or line.token.kind == "DICE":
        return None
    hint = Message("Write entries such as `4 of 1..13`, `2..14 per suit`, `2..14 + hearts` or `2 of 15`.")
    return line.error(Message("`{word}` doesn't fit after `{before}`."), hint + Message("Commas go between them."))


def table_line(line: BadLine) -> Diagnostic | None:
    if line.keyword != "table" or line.start != "start" or line.token.key not in ("on", "by", "as", "gives"):
        return None
    if line.tokens[0].key == "amend":
        cause = Message("`amend table` reads its rows as the table declares them, so its line ends with the name.")
        return line.error(cause, Message("To change the table's own line, use `replace table`."))
    if line.token.key in ("on", "by") and line.index > line.head + 2:
        hint = Message("Write it like `table omen on d6 as text` or `table find by weight gives thing, worth`.")
        return line.error(Message("A table has either `on …` or `by weight`, right after its name."), hint)
    return None


def broken_name(line: BadLine) -> Diagnostic | None:
    """A name of several words, where it is declared."""
    if line.at(-1).kind != "NAME" or line.start != "start" or "*" in line.expected:
        return None
    words = line.tokens[line.index - 1 :]
    run = name_run(words)
    if run < 2:
        return None
    following, keyword, fix = line.at(run - 1), line.keyword, joined(words[:run])
    listed = "," in line.expected and keyword in (*LISTS, "dice", "report", "extends")
    if not listed:
        ends = {"table": ("on",), "let": ("=", "per"), "pool": ("=", "TEXT", ""), "roll": ("with", "")}.get(keyword)
        ends = ends or ((":", "per") if keyword in _WITH_COLON else ("from", "TEXT", ""))
        follows_keyword = line.index == line.head + 2 or keyword == "line" or line.head
        if following.key not in (*ends, "before", "after") or not follows_keyword:
            return None
        if keyword == "rule" and fold(line.token.text) in _FOR_FROM and run == 3:
            hint = write(code("rule {name} from …", name=brief(words[0].text)))
            return line.error(Message("A rule starts as another with `from`."), hint, text=BuiltinWord("from"))
    hint = Message("Write `{name}`: a `_` is shown to players as a space.", name=brief(fix))
    hint += Message("Or put a comma between two names.") if listed else NOTHING
    if keyword == "extends":
        hint = Message('A file\'s path stands in quotes: `extends "my-rules.rules"`. Put a comma between two parents.')
    return line.error(Message("A name is one word."), hint, line.span(-1, run - 2), None if listed else fix)


def range_type(line: BadLine) -> Diagnostic | None:
    if line.keyword not in (*TYPED, "roll") and "in" not in [line.at(at).kind for at in (-2, -3)]:
        return None
    before, token, after = line.at(-1), line.token, line.at(1)
    if ".." in line.expected and before.kind == after.kind == "NUMBER" and token.key in ("-", "to", "a", ",", ":"):
        if token.kind != ",":
            hint = write(f"{brief(before.text)}..{brief(after.text)}")
            return line.error(Message("A range is written with two dots."), hint, text="..")
        return line.error(Message("An input is a range, not a list of numbers."), _like(line))
    if line.expected == {".."}:
        if line.ended or token.kind == "TEXT":
            hint = _like(line) + Message("A value that never changes is a `let`.")
            cause = Message("A range needs its two ends, so that odds and lint can cover it.")
            return line.error(cause, hint, line.span(-1))
        return line.error(Message("A range has two ends, with `..` between them."), _like(line))
    if line.expected == {"+", "-", "NUMBER"} and line.keyword in TYPED:
        return line.error(Message("Both ends of a range are written as numbers."), _like(line))
    if "flag" in line.expected and token.kind in ("true", "false"):
        hint = write(code(f": flag = {token.kind}"))
        return line.error(Message("A yes or no is a `flag`."), hint, text=code(f"flag = {token.kind}"))
    if line.keyword in TYPED and token.kind in (",", "|", "/", "or") and line.at(-2).kind == ":":
        if {fold(line.at(-1).text), fold(line.at(1).text)} in ({"yes", "no"}, {"oui", "non"}) and line.at(
            2
        ).kind != ",":
            return line.error(Message("A yes or no is a `flag`."), write(code(": flag")))
        hint = Message("Declare `choice stance: bold, wary`, then write `input stance: stance`.")
        return line.error(Message("Options are listed in a `choice`, and an input names it."), hint)
    return None


def colon(line: BadLine) -> Diagnostic | None:
    token, keyword, before = line.token, line.keyword, line.at(-1)
    if ":" in line.expected and keyword in _WITH_COLON and not line.ended:
        if token.kind == "=":
            return line.error(Message("`{before}` is followed by `:`, not `=`."), _like(line), text=":")
        if line.index == line.head + 2 or before.kind == "NAME":
            hint = like("line", line.text(line.head - line.index, -1)) if keyword == "line" else _like(line)
            if keyword in TYPED and token.key == "flag":
                hint = write(code("{start}: flag", start=line.text(-line.index, -1)))
            if keyword in ("require", "effect", "note") and (token.kind in (".", "(") or token.kind[0] in "<>+-"):
                return line.error(Message("This `{keyword}` has no name."), like(keyword), line.span(-1))
            return line.error(Message("A `:` is missing after `{before}`."), hint, line.span(-1), f"{before.text}:")
    sign = line.tokens[line.head + 2 : line.head + 3]
    if keyword in TYPED and sign and sign[0].kind == "=" and starts_a_type(line.tokens[line.head + 3 :]):
        cause = Message("`{before}` is followed by `:`, not `=`.", before=brief(line.tokens[line.head + 1].text))
        return line.error(cause, _like(line), sign[0].span(line.source), ":")
    wants_equals = "=" in line.expected and "*" not in line.expected and keyword in _WITH_EQUALS
    if token.kind == ":" and not line.at(1).kind and (wants_equals or END in line.expected):
        return line.error(Message("This line takes no `:` at its end."), Message("Remove it."), text="")
    if wants_equals:
        if token.kind == ":":
            return line.error(Message("`{before}` is followed by `=`, not `:`."), _like(line), text=" =")
        if token.kind in ("NUMBER", "DICE", "NAME", "(") and keyword != "roll":
            hint = _like(line)
            return line.error(Message("An `=` is missing after `{before}`."), hint, line.span(-1), f"{before.text} =")
    if line.ended and before.kind == ":" and keyword in WITH_OPTIONS:
        hint = Message("List the options after it, or remove it and give each option a line of its own.")
        return line.error(Message("Nothing follows this `:`."), hint)
    if "on" in line.expected and not line.ended:
        return line.error(Message("A table says what it looks up with `on`."), _like(line))
    if "with" in line.expected and not line.ended:
        return line.error(Message("A roll's inputs follow `with`."), _like(line))
    if token.kind == "(" and keyword == "rule":
        hint = Message("Give each input a line under it, like `{line}`.", line=model_line("input"))
        return line.error(Message("A rule takes no parentheses."), hint)
    if token.kind == ":" and keyword in TYPED and "=" in line.expected:
        return line.error(Message("A default follows `=`, not `:`."), _like(line), text=" =")
    return None


def quotes(line: BadLine) -> Diagnostic | None:
    token, keyword = line.token, line.keyword
    if token.kind == "TEXT" and "NAME" in line.expected and "flag" not in line.expected:
        if line.index == line.head + 1 and keyword in ("note", "ask", "require"):
            return line.error(Message("This `{keyword}` has no name."), _like(line))
        fix = "_".join(token.text[1:-1].split())
        hint = Message("Write `_` for a space. A description may follow it.")
        return line.error(Message("A name is one word, without quotes."), hint, text=fix)
    if keyword == "extends" and token.kind in (".", "/", "..", "-"):
        return line.error(Message("A file's path stands in quotes."), _like(line))
    if is_word(token) and (line.expected == {"TEXT"} or (keyword == "example" and line.index == 1)):
        return line.error(Message("A text stands between double quotes."), _like(line), line.span(0, len(line.tokens)))
    if line.at(-1).kind == "TEXT" and line.at(-1).touches(token) and token.kind in ("NAME", "TEXT", "NUMBER"):
        hint = Message('To quote inside a text, use another kind: `"a “lucky” hit"`.')
        return line.error(Message("A quote ends the text here."), hint)
    if line.at(-1).kind == "TEXT" and line.expected == {END} and not line.ended:
        hint = Message("Move `{text}` before it.", text=line.text(0, len(line.tokens)))
        return line.error(Message("A description comes last on its line."), hint)
    return None
