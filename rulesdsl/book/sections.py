"""A ruleset as players read it: a section for each rule that they use, then for what those rules share.

A rule that is akin to one before it refers to that one for what they have in common.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from rulesdsl.book import scenes, statements
from rulesdsl.book.odds import glance
from rulesdsl.book.passages import Passage, Telling, bullets, gauge, is_chore, value_blocks
from rulesdsl.book.reference import deck_conventions, origins_first, relied_on
from rulesdsl.book.teller import Teller, words_of
from rulesdsl.book.terms import stem
from rulesdsl.book.voice import Voice, anchor, aside, called, heading_words, joined, meaning, plain, strong
from rulesdsl.engine.resolver import Game
from rulesdsl.errors import Span
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.messages import Message
from rulesdsl.model import Options, Rule, Ruleset, Sheet, Value
from rulesdsl.model.analysis import expressions, walk
from rulesdsl.model.naming import about, ends_a_sentence
from rulesdsl.model.nodes import CallRule
from rulesdsl.model.sheets import is_status
from rulesdsl.render.documents.blocks import Block, Bullets, Grid, Paragraph, Text, texts_of

_MOST_KIN = 8
"""Besides its origin, a rule is compared with so many of its kin."""
_SELF_EVIDENT = (
    statements.EFFECTS,
    statements.STEPS,
    scenes.ROUND,
    *(getattr(FUNCTIONS[each], "convention", None) for each in ("highest", "lowest")),
)


class Section(NamedTuple):
    kind: str
    """The keyword of what it tells. A rule may be a `helper` that serves others, or a `chore` that rolls nothing."""
    name: str
    title: str
    passages: Sequence[Passage]
    anchor: str = ""

    @property
    def blocks(self) -> list[Block]:
        return gathered(self.passages)


def gathered(passages: Iterable[Passage]) -> list[Block]:
    """With the lone items of neighbouring passages in one list."""
    blocks: list[Block] = []
    for is_list, run in groupby(passages, lambda it: len(it.blocks) == 1 and isinstance(it.blocks[0], Bullets)):
        found = [block for each in run for block in each.blocks]
        items = [item for block in found if isinstance(block, Bullets) for item in block.items]
        blocks += bullets(items) if is_list else found
    return blocks


def _whole(kind: str, name: str, title: str, blocks: Iterable[Block]) -> Section:
    return Section(kind, name, title, [Passage("other", "", (each,)) for each in blocks])


class Sections:
    def __init__(
        self, say: Voice, steps: int | None, in_note: Callable[[str, str], bool] = lambda kind, name: False
    ) -> None:
        """`steps` bounds the work on odds, and is None for the aid. What is `in_note` is told in its own place."""
        self.say, self.ruleset, self.in_note = say, say.ruleset, in_note
        self.brief, self.steps_left = steps is None, steps or 0
        self.game = Game(self.ruleset)
        self.told: dict[str, dict[str, list[Passage]]] = {}
        """By the rule that they all come from, the rules so far with their passages."""
        self.explained: set[Options] = set()
        self.known: set[Span] = set()

    def all(self) -> list[Section]:
        say, ruleset = self.say, self.ruleset
        found = self._rules()
        found += [self._sheet(each) for each in ruleset.sheets.values()]
        found += [self._options(each) for each in ruleset.types.values() if each not in self.explained]
        for name, die in ruleset.dice.items():
            told = _entry(say, say.declared(name), statements.faces(say, die), ruleset.die_descriptions[name])
            found.append(_whole("die", name, say.words(Message("Special dice")), told))
        for name, deck in ruleset.decks.items():
            told = _entry(say, say.declared(name), statements.cards(say, deck), deck.description)
            found.append(_whole("deck", name, say.words(Message("Decks")), told))
        for each in (it for it in ruleset.settings if not (self.brief and it.name in say.settled)):
            told = _entry(say, called(each), say.constant(each.default, each.type), each.description)
            found.append(_whole("setting", each.name, say.words(Message("Settings")), told))
        conventions = [*(say(it) for it in relied_on(say) if it not in _SELF_EVIDENT), *deck_conventions(say, ruleset)]
        found.append(_whole("", "", "", [Paragraph(joined(conventions, " "), "small")] * bool(conventions)))
        return [each for each in found if each.passages]

    def _rules(self) -> list[Section]:
        """Those that serve others are told last, so that the rules which players look for are told in full."""
        rules = self.ruleset.rules.values()
        noted = [each for each in origins_first(self.ruleset) if self.in_note("rule", each.name)]
        called_, bases = (names - {each.name for each in noted} for names in serving(self.ruleset))
        others = sorted((it for it in rules if it not in noted), key=lambda it: it.name in called_ or it.name in bases)
        # A note's rule that builds on one from outside the notes refers to it.
        is_built_on = {each.origin for each in noted} & {each.name for each in others}
        ordered = [*others, *noted] if is_built_on else [*noted, *others]
        found = [self._rule(it, it.name in called_, it.name in bases - called_ - is_built_on) for it in ordered]
        return _needed([each for each in found if each])

    def _rule(self, rule: Rule, is_helper: bool, is_base: bool) -> Section | None:
        """None for a base whose steps have all been told, and in an aid for what only brings sheets to a roll."""
        say, passages = self.say, Telling(self.say, rule, self.brief, self.known).passages()
        self.known |= {each.span for each in rule.inputs}
        root = rule
        while origin := self.ruleset.rules.get(root.origin or ""):
            root = origin
        kin = self.told.setdefault(root.name, {})
        near = [*islice(kin, _MOST_KIN), *([rule.origin] if rule.origin in kin else ())]
        home = max(near, key=lambda it: (_shared(passages, kin[it]), it == rule.origin), default="")
        own = self._referring(passages, home, kin[home]) if home and _shared(passages, kin[home]) else list(passages)
        has_dice = any(each.rolls or each.outcomes for each in own)
        is_variant = self.brief and not (has_dice or rule.scene or is_helper) and any(each.refers for each in own)
        own = [self._with_meanings(each) for each in own if not (is_variant and each.from_sheet)]
        is_told = all(each.refers for each in own if each.kind == "step") and any(each.refers for each in own)
        if (is_base and is_told) or (is_variant and all(it.refers or (it.kind == "input" and it.name) for it in own)):
            return None
        kin[rule.name] = passages
        own = self._with_outcomes(rule, own)
        origin = self.ruleset.rules.get(rule.origin or "")
        if about(rule) and not is_variant and not (origin and origin.name in kin and about(origin) == about(rule)):
            own.insert(0, Passage("other", "", (Paragraph(meaning(rule), "lead"),)))
        if not (self.brief or is_helper or rule.order) and (has_dice or rule.scene):
            blocks, spent = glance(Teller(say, self.ruleset, rule.values), self.game, rule, self.steps_left)
            self.steps_left -= spent
            own += [Passage("other", "", tuple(blocks))] * bool(blocks)
        kind = "helper" if is_helper else "chore" if is_chore(rule) else "rule"
        return Section(kind, rule.name, heading_words(rule), own or [Passage("other", "", ())], anchor(rule.name))

    def _with_outcomes(self, rule: Rule, passages: list[Passage]) -> list[Passage]:
        """After the steps: what the outcomes mean, unless that is known; or else a word to end their last list."""
        result = None if rule.result is None else rule.values[rule.result].type
        at = max((place + 1 for place, each in enumerate(passages) if each.kind == "step"), default=0)
        steps, rest = passages[:at], passages[at:]
        if isinstance(result, Options) and result not in self.explained and not self.in_note("ladder", result.name):
            self.explained.add(result)
            return [*steps, Passage("other", "", tuple(self._options(result).blocks)), *rest]
        if steps and rest and isinstance(steps[-1].blocks[-1], Bullets) and isinstance(rest[0].blocks[0], Bullets):
            return [*steps, rest[0]._replace(blocks=(Paragraph(self.say("Afterwards:")),)), *rest]
        return passages

    def _referring(self, passages: Sequence[Passage], home: str, theirs: Sequence[Passage]) -> list[Passage]:
        """If it has all that `home` has, a reference stands for that; if not, only for the steps that they share."""
        say, found, ours, shared = self.say, list[Passage](), _identities(passages), _identities(theirs)

        def runs(told: Collection[str]) -> list[tuple[bool, list[Passage]]]:
            left = [it for it in passages if it.kind not in told or not _is_among(it, shared)]
            grouped = groupby(left, lambda it: it.kind == "step" and _is_among(it, shared))
            return [(is_shared, list(run)) for is_shared, run in grouped]

        everything = runs(("input", "require", "note", "effect"))
        is_whole = all(_is_among(each, ours) for each in theirs if each.kind != "input")
        is_whole = is_whole and sum(is_shared for is_shared, _ in everything) == 1
        for is_shared, run in everything if is_whole else runs(("input",)):
            titles = list(dict.fromkeys(strong(each.title) for each in run if each.title))
            if is_shared and titles:
                text = say("{0}: {1}", say.listed(titles), say("as for {0}.", say.link(home)))
                text = say("Roll as for {0}.", say.link(home)) if is_whole else text
                run = [Passage("step", "", (Paragraph(text, "step"),), refers=True)]
            found += run
        return found

    def _with_meanings(self, passage: Passage) -> Passage:
        """A table that gives every outcome of a ladder, each once, says what they mean."""
        if not passage.outcomes or self.in_note("ladder", passage.outcomes[0].name):
            return passage
        (ladder, ranks), (*opening, table) = passage.outcomes, passage.blocks
        assert isinstance(table, Grid)
        if ladder in self.explained or sorted(ranks) != list(range(len(ladder.options))):
            return passage
        if list(ranks) not in (sorted(ranks), sorted(ranks, reverse=True)) and ladder.ordered:
            return passage
        self.explained.add(ladder)
        cells = [self._meant(ladder, rank) for rank in ranks]
        rows = tuple((*row[:-1], cell) for row, cell in zip(table.rows, cells, strict=True))
        return passage._replace(blocks=(*opening, table._replace(rows=rows)))

    def _meant(self, type_: Options, rank: int) -> Text:
        name, words = called(type_.at(rank), "strong"), meaning(type_.at(rank))
        if words and ends_a_sentence(name[0].text):
            return joined([name, words], " ")
        return self.say("{0}: {1}", name, words) if words else name

    def _options(self, type_: Options) -> Section:
        """Nothing for a plain choice, which is listed wherever it is made."""
        say, blocks = self.say, list[Block]()
        names = [called(each, "strong") for each in type_.options]
        if any(map(about, type_.options)):
            header = Message("From best to worst") if type_.ordered else statements.NAME, statements.MEANING
            blocks.append(statements.grid(say, header, list(zip(names, map(meaning, type_.options), strict=True))))
        elif type_.ordered:
            blocks.append(Paragraph(say("From best to worst: {0}.", joined(names, ", "))))
        elif about(type_) or self.in_note("ladder", type_.name):
            blocks.append(Paragraph(say("{0}.", say.listed(names, "or"))))
        lead = [Paragraph(meaning(type_), "lead")] * bool(about(type_))
        return _whole("ladder", type_.name, heading_words(type_), [*lead, *blocks])

    def _sheet(self, sheet: Sheet) -> Section:
        say, teller = self.say, Teller(self.say, self.ruleset, sheet.values)
        passages = [Passage("other", "", (Paragraph(meaning(sheet), "lead"),))] * bool(about(sheet))
        values = {stem(each): each for each in sheet.values if each.kind != "working"}.values()
        bare = [each for each in values if each.start is None and self._field(each) == called(each)]
        for value in values:
            blocks: tuple[Block, ...] = ()
            if value.start is None:
                listed = say.listed([*map(called, bare)]) if bare[:1] == [value] else ()
                blocks = () if self.brief else bullets([listed if value in bare else self._field(value)])
            elif is_status(value) and not value.lines and about(value):
                when = say("{0}, {1}", statements.name_of(say, value), say("if {0}", teller.condition(value.start)))
                blocks = bullets([say("{0}: {1}", when, meaning(value))])
            else:
                lines = bullets([teller.line(each, value) for each in value.all_lines])
                blocks = value_blocks(teller, value, plain(heading_words(value)), lines)
            passages += [Passage("other", stem(value), blocks)] * bool(blocks)
        return Section("sheet", sheet.name, heading_words(sheet), passages, f"sheet-{sheet.name}")

    def _field(self, field: Value) -> Text:
        say, details = self.say, list[Text]()
        if field.per:
            options = say.some([called(each, "strong") for each in self.ruleset.types[field.per].options])
            details.append(say("one each for {0}", options))
        if isinstance(field.type, Options):
            details.append(statements.allowed(say, field))
        if field.default or isinstance(field.type, Options):
            details.append(say("at the start: {0}", say.constant(field.default, field.type)))
        details.append(gauge(say, field, field.default))
        text = (
            say("{0} ({1})", called(field), more)
            if (more := joined(details, say.words(Message("; "))))
            else called(field)
        )
        return say("{0}: {1}", text, meaning(field)) if about(field) else text


def _entry(say: Voice, name: Text, text: Text, description: str) -> tuple[Block, ...]:
    return bullets([(*say("{0}: {1}", name, say("{0}.", text)), *aside(description))])


def _identities(passages: Sequence[Passage]) -> dict[tuple[str, str], Passage]:
    return {(each.kind, each.name): each for each in passages}


def _is_among(passage: Passage, others: Mapping[tuple[str, str], Passage]) -> bool:
    twin = others.get((passage.kind, passage.name))
    return bool(twin and (twin.title, twin.source or twin.blocks) == (passage.title, passage.source or passage.blocks))


def _shared(passages: Sequence[Passage], theirs: Sequence[Passage]) -> int:
    """How many steps they have in common, if it is worth a look elsewhere."""
    others = _identities(theirs)
    steps = [each for each in passages if each.kind == "step" and _is_among(each, others)]
    return len(steps) if sum(len(each.blocks) + bool(each.outcomes) for each in steps) > 1 else 0


def serving(ruleset: Ruleset) -> tuple[set[str], set[str]]:
    """The rules that others call, and those that others seem to be the point of. Not the first, nor one for sheets."""
    called_, bases = set(), set()
    places = {name: place for place, name in enumerate(ruleset.rules)}
    for rule in ruleset.rules.values():
        nodes = (node for value in rule.all_values for part in expressions(value) for node in walk(part))
        # A fork that calls one of its parent's rules doesn't take it away from the players.
        calls = ((node.span, ruleset.rules[node.op.rule]) for node in nodes if isinstance(node.op, CallRule))
        called_ |= {each.name for span, each in calls if each.span.source is span.source}
        if (origin := ruleset.rules.get(rule.origin or "")) and not origin.origin:
            theirs, ours = (None if each.result is None else each.values[each.result] for each in (origin, rule))
            is_raw = not theirs or (theirs.type in ("number", "dice") and ours and ours.span != theirs.span)
            bases |= {origin.name} if is_raw or places[rule.name] < places[origin.name] else set()
    able = {it.name for it in ruleset.rules.values() if places[it.name] and not (it.effects or it.order or it.scene)}
    return called_ & able, bases & able


def _needed(sections: Sequence[Section]) -> list[Section]:
    """Without the helpers that no other section links to or speaks of, since a description stands for the call."""
    waiting = {each.anchor: each for each in sections if each.kind == "helper"}
    kept = [each for each in sections if each.kind != "helper"]
    for section in kept:
        runs = [run for block in section.blocks for text in texts_of(block) for run in text]
        targets, words = (
            {run.target for run in runs},
            words_of(" ".join(it.text for it in runs if it.style == "quoted")),
        )
        kept += [waiting.pop(at) for at, it in list(waiting.items()) if at in targets or words_of(it.title) <= words]
    return [each for each in sections if each.anchor not in waiting]
