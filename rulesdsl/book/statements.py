"""One statement of a rule or a sheet in plain words: an input, a line, a table, a step, a require, an effect."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from rulesdsl.book.phrases import Speaker
from rulesdsl.book.terms import bare, literal, rolled
from rulesdsl.book.voice import (
    LOOSE,
    PROSE,
    SUM_OF_TERMS,
    TIGHT,
    Voice,
    aside,
    called,
    capital,
    heading_words,
    joined,
    meaning,
    named,
    plain,
    shown_words,
)
from rulesdsl.language.functions import ABS
from rulesdsl.language.moves import Move
from rulesdsl.messages import Message
from rulesdsl.model import DICE, Characters, EffectLine, Line, Node, Note, Options, Require, Type, Value
from rulesdsl.model.analysis import answers_of
from rulesdsl.model.naming import about, caption
from rulesdsl.model.nodes import Concat, Gather
from rulesdsl.pools.cards import Deck
from rulesdsl.pools.die import Die
from rulesdsl.render.documents.blocks import Block, Grid, Paragraph, Run, Text
from rulesdsl.words import fold

STEP_KINDS = ("pool", "let", "table", "ask", "result")
NAME, VALUES, MEANING = Message("Name"), Message("Values"), Message("Meaning")
CHANGE, WHEN = Message("Change"), Message("When")
INPUTS_HEADER = NAME, VALUES, Message("Default"), MEANING
STEPS = Message("A step leads to the next outcome on the scale, and never past the best or the worst.")
EFFECTS = Message(
    "Work out every change from the sheets as they were before, then write them in order. "
    "An entry never goes past its limits."
)
_UP = Message("goes up one step"), Message("goes up {0} steps"), Message("goes up as many steps as {0}")
_DOWN = Message("goes down one step"), Message("goes down {0} steps"), Message("goes down as many steps as {0}")
_MOST_DICE = Message("at most one die"), Message("at most {0} dice"), Message("no more dice than {0}")
_FEWEST_DICE = Message("at least one die"), Message("at least {0} dice"), Message("no fewer dice than {0}")


def grid(say: Voice, header: Sequence[Message], rows: Sequence[Sequence[Text]]) -> Grid:
    """Without the columns that no row fills."""
    kept = [place for place in range(len(header)) if any(row[place] for row in rows)]
    return Grid(tuple(say(header[at]) for at in kept), tuple(tuple(row[at] for at in kept) for row in rows))


def allowed(say: Voice, value: Value) -> Text:
    """What may be given for an input, a field or an ask."""
    if value.bounds:
        return say("from {0} to {1}", *map(say.number, value.bounds))
    if isinstance(value.type, Options):
        return say.some([called(option, "strong") for option in value.type.options], "or")
    if isinstance(value.type, Characters):
        sheet = say.declared(value.type.sheet)
        return say("any number of characters ({0})", sheet) if value.type.listed else say("a character ({0})", sheet)
    return say("yes or no")


def input_row(say: Voice, value: Value) -> tuple[Text, ...]:
    """An input, a setting or a field: its name, what it takes, its default and its description."""
    has_default = value.default is not None and not isinstance(value.type, Characters)
    default = say.constant(value.default, value.type) if has_default else ()
    return name_of(say, value), allowed(say, value), default, meaning(value)


def name_of(say: Voice, value: Value) -> Text:
    return say("{0}, for each {1}", called(value), say.declared(value.per)) if value.per else called(value)


def step_title(say: Voice, value: Value) -> Text:
    is_plain = value.kind == "result" and not caption(value.description).name
    return say("Result") if is_plain else plain(heading_words(value))


def _face(say: Voice, shown: int | str) -> Text:
    if shown == "blank":
        return say("blank")
    parts = str(shown).split("+")
    return joined([say.number(int(it)) if it.lstrip("-").isdigit() else say.option(it) for it in parts], " + ")


def faces(say: Voice, die: Die) -> Text:
    counts = Counter(map((die.coded or die).shown, (die.coded or die).faces))
    parts = [(_face(say, each), n) for each, n in counts.items()]
    return joined([say("{0} (on {1} faces)", face, say.number(n)) if n > 1 else face for face, n in parts], ", ")


def cards(say: Voice, deck: Deck) -> Text:
    """Numbers that follow one another with the same symbols are given as a run."""
    counts = Counter(map(deck.backs.shown, deck.backs.faces))
    runs: dict[tuple[str, int], list[list[int]]] = {}
    for shown, copies in counts.items():
        first, _, symbols = str(shown).partition("+")
        if not first.lstrip("-").isdigit():
            runs[str(shown), copies] = [[]]
        elif (own := runs.setdefault((symbols, copies), [])) and own[-1][-1] + 1 == int(first):
            own[-1].append(int(first))
        else:
            own.append([int(first)])
    parts = []
    for (symbols, copies), run in ((key, run) for key, each in runs.items() for run in each):
        ends = [say.number(each) for each in run[:1] + run[1:][-1:]]
        numbers = [say("{0} to {1}", *ends)] if run[1:] else ends
        text = joined([*numbers, *[_face(say, symbols)] * bool(symbols)], " + ")
        several = Message("{0} ({1} of each)") if run[1:] else Message("{0} ({1} cards)")
        parts.append(say(several, text, say.number(copies)) if copies > 1 else text)
    return joined(parts, ", ")


def when(speaker: Speaker, condition: Node | None) -> Text:
    """The `if` and `unless` of a line, an ask, a note or an effect."""
    if condition is None:
        return ()
    if condition.written == "unless":
        return speaker.say("unless {0}", speaker.condition(condition.operands[0]))
    if condition.op == "and" and condition.operands[-1].written == "unless":
        return joined([when(speaker, each) for each in condition.operands], ", ")
    return speaker.say("if {0}", speaker.condition(condition))


def _per_and_when(speaker: Speaker, line: Line) -> Text:
    return joined([how_often(speaker, line), when(speaker, line.condition)], ", ")


def how_often(speaker: Speaker, line: Line) -> Text:
    if (times := line.per) is None:
        return ()
    if times.op is ABS and speaker.named_value(times.operands[0]):
        template, times = Message("per point of {0}, above or below 0"), times.operands[0]
    elif (value := speaker.named_value(times)) and value.type == "number":
        noun = fold(shown_words(value)).split()[0]
        plural = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
        template = Message("once for each of the {0}") if plural else Message("per point of {0}")
    else:
        template = Message("as many times as {0}") if literal(times) is None else Message("{0} times")
    return speaker.say(template, speaker.number(times))


def change(speaker: Speaker, line: Line, holder: Value) -> Text:
    """What a line does to the value that holds it."""
    say, amount = speaker.say, line.amount or line.change
    match line.verb:
        case "add" if holder.type in DICE:
            terms = [(Run("+" if sign > 0 else "−"), *speaker.value(dice, TIGHT)) for sign, dice in amount.terms]
            return joined([terms[0], *((sign, Run(" "), *dice) for sign, *dice in terms[1:])], " ")
        case "add":
            return speaker.number(amount, LOOSE)
        case "become":
            return say("becomes {0}", held(speaker, amount, holder.type))
        case "up" | "down":
            say.used.add(STEPS)
            return speaker.by_count(_UP if line.verb == "up" else _DOWN, amount, precedence=SUM_OF_TERMS)
        case "at most" | "at least":
            most = line.verb == "at most"
            if holder.type in DICE:
                return speaker.by_count(_MOST_DICE if most else _FEWEST_DICE, amount, precedence=SUM_OF_TERMS)
            outcomes = Message("no worse than {0}"), Message("no better than {0}")
            numbers = Message("raised to at least {0}"), Message("capped at {0}")
            return say((numbers if holder.type == "number" else outcomes)[most], speaker.number(amount))
    assert isinstance(line.change.op, Move)
    return speaker.move(line.change.op, line.change)


def held(speaker: Speaker, node: Node, type_: Type, precedence: int = LOOSE) -> Text:
    """As a value of that type holds it."""
    return speaker.number(node, precedence) if type_ == "number" else speaker.value(node, precedence)


def line_sentence(speaker: Speaker, line: Line, holder: Value) -> Text:
    return with_conditions(speaker, change(speaker, line, holder), line)


def with_conditions(speaker: Speaker, what: Text, line: Line) -> Text:
    """A short change needs no comma."""
    return joined([what, _per_and_when(speaker, line)], " " if sum(len(run.text) for run in what) < 12 else ", ")


def _lines(speaker: Speaker, lines: Sequence[Line], holder: Value) -> Grid:
    say, rows = speaker.say, []
    for line in lines:
        # A line that hangs on one value is read with that value's description.
        value = speaker.named_value(only) if (only := line.per or line.condition) else None
        hangs = value and value.kind in ("input", "let") and not (line.per and line.condition)
        description = about(line) or (about(value) if value and hangs else "")
        conditions = _per_and_when(speaker, line) or say("always")
        rows.append((capital(change(speaker, line, holder)), (*conditions, *aside(description))))
    return Grid((say("Dice") if holder.kind == "pool" else say(CHANGE), say(WHEN)), tuple(rows))


def start(speaker: Speaker, value: Value) -> Text:
    """What a value is before its lines."""
    say, node = speaker.say, value.start
    if value.kind == "ask" or node is None:
        return question(speaker, value)
    if value.table:
        subjects = subject_names(speaker, value)
        if node.operands[0].op == "weighted":
            weights = _weights(node.operands[0])
            by_total = say("roll a die with as many sides as the weights add up to, and count down the rows")
            return say("roll {0} and read the table", subjects[0]) if weights else by_total
        if len(subjects) == 1 and rolled(bare(node.operands[0])):
            return say("roll {0} and read the table", speaker.value(node.operands[0]))
        is_name = len(subjects) == len(subjects[0]) == 1 and subjects[0][0].style == "name"
        return say("look up {0}", subjects[0]) if is_name else say("read the table")
    if isinstance(node.op, Gather):
        if not node.operands:
            return say("start with no dice")
        return say("take {0}", speaker.value(node.operands[0]))
    if value.type in DICE:
        if node.slot is not None:
            return say("the dice of {0}, as they fell", speaker.value(node))
        return say("roll {0}", speaker.value(node)) if _written_out(node) else speaker.value(node)
    is_choice = value.lines and (bare(node).op == "if" or (node.type == "flag" and not speaker.named_value(node)))
    text = held(speaker, node, value.type, SUM_OF_TERMS if is_choice else LOOSE)
    if (dice := rolled(bare(node))) and (literal(dice.operands[0]) or 0) > 1:
        return say("roll {0} and add them up", text)
    return say("start from {0}", text) if value.lines else text


def _written_out(dice: Node) -> bool:
    if dice.op in ("join", "if", "pick"):
        return all(map(_written_out, dice.operands[dice.op != "join" :]))
    return rolled(dice) is not None


def step(speaker: Speaker, value: Value) -> tuple[Text, list[Block]]:
    """A pool, let, table, ask or result: what follows its name, and the blocks under that."""
    say, opening, blocks = speaker.say, start(speaker, value), list[Block]()
    if value.kind == "ask" or value.start is None:
        return opening, blocks
    if value.table:
        answers = map(named, value.table.columns) if value.table.columns else [called(value)]
        header = *map(capital, subject_names(speaker, value)), *answers
        blocks.append(Grid(header, tuple(table_rows(speaker, value))))
    if early := value.start.lines:
        adjusted = say("{0}, adjust as follows, then roll", opening)
        opening = adjusted if value.start.operands else say("gather these dice, then roll them")
        blocks.append(_lines(speaker, early, value))
    if early and value.lines:
        blocks.append(Paragraph(say("After the roll, in this order:") if value.lines[1:] else say("After the roll:")))
    elif value.lines:
        opening = say("{0}; then, in this order", opening) if value.lines[1:] else say("{0}; then", opening)
    blocks += [_lines(speaker, value.lines, value)] if value.lines else []
    ending = say("{0}:", opening) if blocks and not meaning(value) else say("{0}.", opening)
    return (*ending, *aside(value.description)), blocks


def question(speaker: Speaker, ask: Value) -> Text:
    say, choices, conditions = speaker.say, allowed(speaker.say, ask), when(speaker, ask.condition)
    asked = say.quoted(meaning(ask))
    text = say("decide: {0} ({1}).", asked, choices) if meaning(ask) else say("decide: {0}.", choices)
    parts = [say("{0}, {1}", conditions, text) if conditions else text]
    if ask.start:
        otherwise = Message("In any other case: {0}.") if conditions else Message("If nobody decides: {0}.")
        parts.append(say(otherwise, held(speaker, ask.start, ask.type)))
    return joined(parts, " ")


def subject_names(speaker: Speaker, table: Value) -> list[Text]:
    assert table.start and table.table
    if weights := _weights(table.start.operands[0]):
        return [plain(f"1D{weights[-1]}")]
    return [
        speaker.say("{0}?", speaker.clause(each))
        if each.type == "flag" and (each.slot is None or each.written)
        else held(speaker, each, each.type)
        for each in table.start.operands[: table.table.subjects]
    ]


def has_fixed_weights(table: Value) -> bool:
    return bool(table.start and _weights(table.start.operands[0]))


def _weights(subject: Node) -> list[int]:
    """The last face of each row, in a table whose weights are all written numbers above 0."""
    fixed = subject.op == "weighted" and all(each.is_constant and each.value > 0 for each in subject.operands)
    return list(accumulate(each.value for each in subject.operands)) if fixed else []


def table_rows(speaker: Speaker, table: Value) -> list[tuple[Text, ...]]:
    """For each row, a cell for each subject, then the answers."""
    assert table.start and table.table
    say, rows, subjects = speaker.say, [], table.start.operands[: table.table.subjects]
    types = [speaker.values[slot].type for slot in table.parts] or [table.type]
    ends = _weights(subjects[0])
    for at, (row, answers) in enumerate(zip(table.table.rows, answers_of(speaker.values, table), strict=True)):
        cells = [say("anything else"), *[()] * (len(subjects) - 1)]
        if ends:
            cells = [_stretch(say, ends[at - 1] + 1 if at else 1, ends[at], "number")]
        elif subjects[0].op == "weighted":
            cells = [speaker.number(subjects[0].operands[at], LOOSE)]
        elif row.cells is not None:
            pairs = zip(row.cells, subjects, strict=True)
            cells = [joined([_stretch(say, *each, subject.type) for each in cell], ", ") for cell, subject in pairs]
        rows.append((*cells, *map(partial(_answer, speaker), answers, types)))
    return rows


def _answer(speaker: Speaker, answer: Node, type_: Type) -> Text:
    if isinstance(answer.op, Concat) or (answer.is_constant and answer.type == "text"):
        return speaker.wording(answer.operands or [answer])
    return held(speaker, answer, type_)


def _stretch(say: Voice, low: int | None, high: int | None, type_: Type) -> Text:
    if low is None and high == -1:
        return say("less than {0}", say.number(0))
    if low is None:
        return say("any") if high is None else say("{0} or less", say.number(high))
    if high is None or low == high:
        return say("{0} or more", say.number(low)) if high is None else say.constant(low, type_)
    return say(Message("{0} or {1}") if high == low + 1 else Message("{0} to {1}"), say.number(low), say.number(high))


def require(speaker: Speaker, require: Require) -> Text:
    say = speaker.say
    text = say("Only if {0}.", speaker.clause(require.condition, after_if=True))
    return say("{0} Otherwise: {1}", text, say.quoted(plain(require.message, "quoted"))) if require.message else text


def note(speaker: Speaker, note: Note) -> Text:
    say = speaker.say
    conditions, words = when(speaker, note.condition), say.quoted(speaker.wording(note.parts))
    return (*(say("{0}: {1}", capital(conditions), words) if conditions else words), *aside(note.description))


def effect(speaker: Speaker, effect: EffectLine) -> tuple[Text, ...]:
    """Whose sheet, which field, what happens to it, and when."""
    speaker.say.used.add(EFFECTS)
    who, entry, field = effect_target(speaker, effect)
    conditions = (*(when(speaker, effect.condition) or speaker.say("always")), *aside(effect.description))
    return who, entry, effect_change(speaker, field, effect.operator, effect.amount), conditions


def effect_target(speaker: Speaker, effect: EffectLine) -> tuple[Text, Text, Value]:
    """Whose sheet and which field, in words; then that field."""
    assert isinstance(effect.who.type, Characters)
    say = speaker.say
    who, field = speaker.value(effect.who), speaker.field_of(effect)
    name, _, option = field.name.partition(".")
    entry = speaker.field(name, effect.rank)
    if option and not effect.rank:
        entry = say("{0} ({1})", entry, say.option(option))
    return say("each of {0}", who) if effect.who.type.listed else who, entry, field


def effect_change(speaker: Speaker, field: Value, operator: str, amount: Node) -> Text:
    say = speaker.say
    if operator != "=" and not field.bounds:
        say.used.add(STEPS)
        return speaker.by_count(_UP if operator == "+=" else _DOWN, amount)
    if operator != "=":
        return say(Message("add {0}") if operator == "+=" else Message("subtract {0}"), speaker.number(amount, PROSE))
    if amount.is_constant and field.type == "flag":
        return say("tick the box") if amount.value else say("clear the box")
    return say("becomes {0}", speaker.number(amount) if field.bounds else speaker.value(amount))


def order(speaker: Speaker, keys: Sequence[Node]) -> Text:
    say, parts = speaker.say, []
    for key in keys:
        if key.type == "flag":
            parts.append(say("a character goes first if {0}", speaker.condition(key)))
        else:
            template = Message("go by {0}, highest first") if key.type == "number" else Message("go by {0}, best first")
            parts.append(say(template, speaker.number(key)))
    return say("Do this for each character, then {0}.", joined(parts, say.words(Message("; on a tie, "))))
