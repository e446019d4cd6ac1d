"""Takes a symbol, and gives what an editor shows of it: its declaration, description, type and range."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

from attrs import evolve

from rulesdsl.check.scenes.scope import in_round
from rulesdsl.completion.index import Symbol
from rulesdsl.completion.offers import WIDEST, statement_line
from rulesdsl.engine.bounds.ranges import ranges_of
from rulesdsl.engine.resolver import Game
from rulesdsl.errors import RulesError
from rulesdsl.language.intervals import PoolRange
from rulesdsl.language.statements import ENDINGS, VALUES, WITH_OPTIONS
from rulesdsl.lsp.features.definition import Definition
from rulesdsl.messages import Message, Plural, listing, say
from rulesdsl.messages.quoting import writing, written_language
from rulesdsl.model import Characters, Options, Rule, Ruleset, Type, Value
from rulesdsl.model.naming import caption, in_full
from rulesdsl.render.formats import markdown_escaped
from rulesdsl.render.text import clipped, safe
from rulesdsl.syntax.formatting.printer import has_short_form, row_text
from rulesdsl.syntax.tree import Name, Statement
from rulesdsl.words import fold

_MOST_LINES = 14
_TYPE_WORDS = {
    "number": Message("A number."), "flag": Message("A flag: true or false."), "text": Message("A text."),
    "dice": Message("Dice."), "symbol dice": Message("Dice with symbols."),
}  # fmt: skip


def literal_markdown(text: str) -> str:
    """A paragraph that starts no list and holds no link, not even a bare address."""
    text = re.sub(r"^([0-9]*)([-+.)=])", r"\1\\\2", markdown_escaped(text).strip())
    return re.sub(r":(?=//)|(?<=www)\.|(?<=\w)@", lambda found: "\\" + found[0], text)


def hover_text(definition: Definition, markdown: bool = True) -> str:
    """The author's description must stay text. The facts hold nothing of the author's but names between backticks."""
    with writing(definition.word.source.language):
        return _text(definition, markdown)


def _text(definition: Definition, markdown: bool) -> str:
    symbol, statement = definition.symbol, definition.symbol.statement
    code = "\n".join(_code(symbol, statement)) if statement else symbol.usage
    if markdown and code:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        code = f"{fence}rules\n{code}\n{fence}"
    paragraphs = [code, symbol.about]
    if statement:
        description = (
            _described(statement.description or "") if markdown else safe(in_full(statement.description or ""))
        )
        paragraphs = [code, description, " ".join(map(str, _facts(definition, statement)))]
        if (source := statement.span.source) is not definition.analysis.family.source:
            file = (markdown_escaped if markdown else safe)(PurePath(source.path).name)
            paragraphs.append(say("From {file}, line {line}.", file=file, line=statement.span.line))
    return "\n\n".join(filter(None, paragraphs))


def _described(description: str) -> str:
    name, rest = caption(description)
    return f"**{literal_markdown(name)}** {literal_markdown(rest)}".strip() if name else literal_markdown(rest)


def _code(symbol: Symbol, statement: Statement) -> list[str]:
    if symbol.kind == "ruleset":
        return [written_language().word("ruleset", safe(symbol.name))]
    if symbol.kind == "option":
        return [f"{symbol.owner.text}.{statement.text}" if symbol.owner else statement.text]
    if symbol.kind in WITH_OPTIONS and statement.body:
        options = tuple(Statement(keyword="option", span=each.span, name=each.name) for each in statement.body)
        statement = evolve(statement, body=options)
    body = () if has_short_form(statement) else statement.body
    below = [each for each in body if symbol.kind != "rule" or each.keyword in ("input", "track", *ENDINGS)]
    lines = [statement_line(each) for each in below[:_MOST_LINES]]
    lines += [clipped(safe(row_text(row)), WIDEST) for row in statement.rows[:_MOST_LINES]]
    if (hidden := len(below) + len(statement.rows) - len(lines)) > 0:
        lines.append("# " + say("and {count:,} more", count=hidden))
    return [statement_line(statement), *(f"  {line}" for line in lines)]


def _facts(definition: Definition, statement: Statement) -> Iterator[Message]:
    analysis, owner = definition.analysis, definition.symbol.owner
    if statement.keyword == "option" and owner:
        keys = [each.key for each in owner.body if each.name and each.keyword == "option"]
        if owner.keyword == "ladder" and statement.key in keys:
            fact = Message("Rung {rung} of {count} on the ladder `{name}`, from the best.")
            yield fact.given(rung=keys.index(statement.key) + 1, count=len(keys), name=owner.text)
        else:
            yield Message("An option of the {keyword} `{name}`.", keyword=owner.keyword, name=owner.text)
    elif statement.keyword == "line" and owner:
        yield Message("A line of `{name}`.", name=owner.text)
    elif column := definition.symbol.column:
        yield Message("The column `{name}` of this table.", name=column.text)
        key = statement.key if column == statement.columns[0].name else f"{statement.key}.{column.key}"
        if found := _checked(analysis.compiled, owner, key):
            yield _value_words(*found)
    elif statement.keyword == "rule":
        if (found := _checked(analysis.compiled, statement, "result")) and found[1]:
            yield Message("Its result: {type:lower}", type=_value_words(*found))
    elif statement.keyword in VALUES:
        if found := _checked(analysis.compiled, owner, statement.key):
            yield _value_words(*found)
        elif statement.type and statement.type.bounds:
            yield _bounds_words(*statement.type.bounds)
        elif kind := analysis.index.type_of(owner, statement):
            yield _type_words(kind)
        if owner and owner.is_scene and (lifetime := _lifetime(owner, statement)):
            yield lifetime
        if isinstance(statement.per, Name):
            yield Message("There is one for each `{name}`.", name=statement.per.text)


def _lifetime(scene: Statement, value: Statement) -> Message | None:
    if value.keyword in ("input", "track"):
        return Message("It is carried from round to round.") if value.keyword == "track" else None
    if any(part.span == value.span for part in in_round(scene)):
        return Message("It is worked out afresh in each round.")
    return Message("It is read once the scene has ended.")


def _checked(compiled: object, owner: Statement | None, key: str) -> tuple[Ruleset, Rule | None, Value] | None:
    if not isinstance(compiled, Ruleset):
        return None
    rule, values = None, compiled.settings
    if owner and owner.keyword == "rule":
        rule = compiled.rules.get(owner.text)
        if rule and rule.scene and key in {part.key for part in in_round(owner) if part.keyword != "effect"}:
            rule = rule.scene.round
        values = rule.values if rule else ()
    elif owner and (sheet := compiled.sheets.get(owner.text)):
        values = sheet.values
    # A sheet's value with `per` is named with its option, as in `base.body`.
    named = (each for each in values if fold(each.name if rule else each.name.partition(".")[0]) == key)
    named = (each for each in named if each.kind not in ("working", "reply", "play"))
    value = next((each for each in named if not (each.table and each.parts)), None)
    return (compiled, rule, value) if value else None


def _value_words(ruleset: Ruleset, rule: Rule | None, value: Value) -> Message:
    """Its range if it has one, or else its type."""
    if value.bounds and isinstance(value.type, str):
        return _bounds_words(*value.bounds)
    bounds = None
    if rule and value.type in ("number", "dice"):
        with suppress(RulesError, RecursionError):
            bounds = ranges_of(Game(ruleset), rule).of.get(value.slot)
    # These bounds are safe, but their ends may be out of reach: `x - x` is not known to be 0.
    if isinstance(bounds, PoolRange):
        (fewest, most), (low, high) = bounds.size, bounds.faces
        words = Message("{dice}, with faces within {low}..{high}.")
        if fewest < most:
            words = Message("No more than {dice}, with faces within {low}..{high}.")
        dice = Plural("{count:,} die", "{count:,} dice", most)
        return words.given(dice=dice, low=low, high=high) if most else Message("No dice.")
    if bounds:
        low, high = bounds
        words = Message("A number, always {low}.") if low == high else Message("A number within {low}..{high}.")
        return words.given(low=low, high=high)
    return _type_words(value.type)


def _bounds_words(low: int, high: int) -> Message:
    return Message("A number from {low} to {high}.", low=low, high=high)


def _type_words(kind: Type) -> Message:
    if isinstance(kind, Options):
        words = Message("One of the ladder `{name}`: {options}.")
        if not kind.ordered:
            words = Message("One of the choice `{name}`: {options}.")
        return words.given(name=kind.name, options=listing((each.name for each in kind.options), "or", 12))
    if isinstance(kind, Characters):
        if kind.listed:
            return Message("A list of characters with the sheet `{name}`.", name=kind.sheet)
        return Message("A character with the sheet `{name}`.", name=kind.sheet)
    return _TYPE_WORDS[kind]
