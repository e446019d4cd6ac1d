"""The book for designers: every rule, range and formula, after the chapters that all the rules share."""

from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.book import scenes, statements
from rulesdsl.book.chapters import Chapters
from rulesdsl.book.phrases import SPECIAL_DICE, Speaker
from rulesdsl.book.statements import INPUTS_HEADER, MEANING, NAME, VALUES, WHEN
from rulesdsl.book.terms import stem
from rulesdsl.book.voice import Voice, called, heading_words, joined, meaning, plain, strong, title_words
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.messages import Message, english
from rulesdsl.model import Options, Rule, Ruleset, Sheet
from rulesdsl.model.naming import caption
from rulesdsl.render.documents.blocks import Block, Bullets, Heading, Paragraph, Text
from rulesdsl.words import fold


def chapter(say: Voice, title: Message, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [Heading(2, say.words(title), fold(english(title)).replace(" ", "-")), *body] if body else []


def reference_chapters(say: Voice, ruleset: Ruleset, steps: int) -> Iterator[Block]:
    ladders = [block for each in ruleset.types.values() if each.ordered for block in _options(say, each)]
    choices = [each for each in ruleset.types.values() if not each.ordered]
    sheets = (block for each in ruleset.sheets.values() for block in _sheet(say, ruleset, each))
    yield from chapter(say, Message("Outcomes"), ladders)
    yield from chapter(say, Message("Choices"), _choices(say, choices))
    yield from chapter(say, Message("Settings"), _settings(say, ruleset))
    yield from chapter(say, Message("Special dice"), _dice(say, ruleset))
    yield from chapter(say, Message("Decks"), _decks(say, ruleset))
    yield from chapter(say, Message("Character sheets"), sheets)
    chapters = Chapters(say, ruleset, steps)
    for rule in origins_first(ruleset):
        yield from chapters.chapter(rule)
    if ruleset.rules:
        yield from chapter(say, Message("How to read these rules"), _conventions(say))


def origins_first(ruleset: Ruleset) -> list[Rule]:
    """As declared, but no rule before the one that it builds on."""
    ordered: dict[str, Rule] = {}
    for last in ruleset.rules.values():
        chain: list[Rule] = []
        rule: Rule | None = last
        while rule and rule.name not in ordered:
            chain.append(rule)
            rule = ruleset.rules.get(rule.origin or "")
        ordered.update((each.name, each) for each in reversed(chain))
    return list(ordered.values())


def lead(text: str | None) -> Iterator[Block]:
    if text := caption(text or "").rest:
        yield Paragraph(plain(text, "quoted"), "lead")


def _options(say: Voice, type_: Options) -> Iterator[Block]:
    yield Heading(3, heading_words(type_))
    yield from lead(type_.description)
    names = [called(option, "strong") for option in type_.options]
    if any(meaning(option) for option in type_.options):
        if type_.ordered:
            yield Paragraph(say("From best to worst:"))
        rows = [(name, meaning(each)) for name, each in zip(names, type_.options, strict=True)]
        yield statements.grid(say, (NAME, MEANING), rows)
    else:
        yield Paragraph(say("From best to worst: {0}.", joined(names, ", ")))


def _choices(say: Voice, found: Sequence[Options]) -> Iterator[Block]:
    """Those whose options need no table of their own share one."""
    rows = []
    for each in found:
        if any(meaning(option) for option in each.options):
            continue
        names = say.listed([called(option, "strong") for option in each.options], "or")
        rows.append((called(each), names, meaning(each)))
    if rows:
        yield statements.grid(say, (NAME, VALUES, MEANING), rows)
    for each in found:
        yield from _options(say, each) if any(meaning(option) for option in each.options) else ()


def _settings(say: Voice, ruleset: Ruleset) -> Iterator[Block]:
    if ruleset.settings:
        yield Paragraph(say("These hold for every rule. Agree on them before play."))
        yield statements.grid(say, INPUTS_HEADER, [statements.input_row(say, each) for each in ruleset.settings])


def _dice(say: Voice, ruleset: Ruleset) -> Iterator[Block]:
    about = {name: plain(caption(text).rest, "quoted") for name, text in ruleset.die_descriptions.items()}
    dice = ruleset.dice.items()
    if rows := [
        (say.declared(name), say.number(len(it.faces)), statements.faces(say, it), about[name]) for name, it in dice
    ]:
        yield statements.grid(say, (Message("Die"), Message("Sides"), Message("Faces"), MEANING), rows)


def _decks(say: Voice, ruleset: Ruleset) -> Iterator[Block]:
    decks = [(it, meaning(it)) for it in ruleset.decks.values()]
    if rows := [(called(it), say.number(len(it)), statements.cards(say, it), about) for it, about in decks]:
        yield from map(Paragraph, deck_conventions(say, ruleset))
        yield statements.grid(say, (Message("Deck"), Message("Size"), Message("Cards"), MEANING), rows)


def deck_conventions(say: Voice, ruleset: Ruleset) -> Iterator[Text]:
    if ruleset.decks:
        yield say("Shuffle each deck whole before a roll or a scene. No card goes back until that is over.")
        yield say("Cards that are drawn count as dice: each is a die that shows what is printed on it.")
    if any(deck.die.coded for deck in ruleset.decks.values()):
        yield say("Of two cards with the same number, the one that is listed first is the higher.")


def _sheet(say: Voice, ruleset: Ruleset, sheet: Sheet) -> Iterator[Block]:
    speaker, statuses = Speaker(say, ruleset, sheet.values), []
    entries = {stem(value): value for value in sheet.values}.values()  # One option's value stands for them all.
    yield Heading(3, heading_words(sheet))
    yield from lead(sheet.description)
    if fields := [statements.input_row(say, each) for each in entries if each.kind == "field"]:
        yield statements.grid(say, (Message("Entry"), VALUES, Message("At the start"), MEANING), fields)
    for value in entries:
        name = statements.name_of(say, value)
        if value.start and value.description and value.type == "flag" and not value.lines:
            statuses.append((name, say("if {0}", speaker.condition(value.start)), meaning(value)))
        elif value.start:
            text, blocks = statements.step(speaker, value)
            yield Paragraph(say("{0}: {1}", strong(plain(title_words(strong(name)[0].text))), text), "step")
            yield from blocks
    if statuses:
        yield statements.grid(say, (Message("Status"), WHEN, MEANING), statuses)


def _conventions(say: Voice) -> Iterator[Block]:
    """Those that the book has relied on, so this comes last."""
    names = say(
        "Names in italics are values: you settle them before you start, "
        "read them on a sheet or work them out in a step."
    )
    dice = say(
        "2D6 means two six-sided dice. In a sum, dice count as their total. A number of dice below zero means no dice."
    )
    yield Bullets((names, dice, *map(say, relied_on(say))))


def relied_on(say: Voice) -> list[Message]:
    of_functions = [getattr(each, "convention", None) for each in FUNCTIONS.values()]
    known = (*SPECIAL_DICE.values(), *of_functions, statements.STEPS, statements.EFFECTS, scenes.ROUND)
    return list(dict.fromkeys(each for each in known if each and each in say.used))
