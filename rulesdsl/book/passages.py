"""A rule as a player meets it: a passage for each thing to settle, roll, read or note.

A value that none of the passages speaks of is left out.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from rulesdsl.book import scenes, statements
from rulesdsl.book.teller import Teller, hung_on, needs_its_change, speaks_of, words_of
from rulesdsl.book.terms import bare
from rulesdsl.book.voice import Voice, aside, called, capital, heading_words, joined, meaning, named, plain, shown_words
from rulesdsl.errors import Span
from rulesdsl.messages import Message
from rulesdsl.model import Characters, EffectLine, Line, Node, Options, Require, Rule, Value
from rulesdsl.model.analysis import answers_of, expressions, setting_read, slots_read, uses, value_rolls, walk
from rulesdsl.model.builders import slot
from rulesdsl.model.naming import about
from rulesdsl.model.nodes import Compare, NameRead
from rulesdsl.model.rules import Scene
from rulesdsl.render.documents.blocks import Block, Bullets, Grid, Paragraph, Text

_REAL_CAP = 3
"""A count from 0 or 1 up to no more than this is a rule of the game. A wider range is there for lint."""
_REAL_GAUGE = 9
"""Likewise for the top of a field or a track; and past that, any top but a round one such as 20 or 99."""


class Passage(NamedTuple):
    kind: Literal["input", "require", "step", "note", "effect", "other"]
    name: str
    """The declared name of the statement that it tells."""
    blocks: tuple[Block, ...]
    title: Text = ()
    outcomes: tuple[Options, tuple[int, ...]] | None = None
    """For a table of outcomes, which is its last block: their ladder, and the rank that each row gives."""
    rolls: bool = False
    refers: bool = False
    """It stands for steps that another rule has told."""
    from_sheet: bool = False
    """It only reads a value on a sheet."""
    source: object = None
    """For a step, the statements that it tells, whatever words they take in this rule."""


def bullets(items: Sequence[Text]) -> tuple[Block, ...]:
    found = tuple(dict.fromkeys(filter(None, items)))
    return (Bullets(found),) if found else ()


def is_chore(rule: Rule) -> bool:
    return not rule.scene and rule.result is None and not any(map(value_rolls, rule.values))


def gauge(say: Voice, value: Value, start: int | None) -> Text:
    """The top of a field or a track, if play is likely to reach it."""
    if not value.bounds:
        return ()
    top = value.bounds[1]
    is_round = top > _REAL_GAUGE and (top % 10 == 0 or set(str(top)) == {"9"})
    return () if is_round and start != top else say("up to {0}", say.number(top))


class Telling:
    """The steps are worded from the last to the first, since a value is told only if something later speaks of it."""

    def __init__(self, say: Voice, rule: Rule, brief: bool, known: Collection[Span]) -> None:
        """`known` are the places of the inputs whose defaults have been told."""
        self.known = known
        self.say, self.rule, self.brief = say, rule, brief
        self.teller = Teller(say, say.ruleset, rule.values)
        self.steps = [each for each in rule.values if each.kind in statements.STEP_KINDS]
        others = [*(it.condition for it in rule.requires), *(it.condition for it in rule.notes), *rule.order]
        others += [part for note in rule.notes for part in note.parts if not isinstance(part, str)]
        others += [part for effect in rule.effects for part in (effect.condition, effect.amount, effect.rank)]
        self.readers = Counter(place for each in rule.values for place in uses(each))
        self.readers.update([*slots_read(filter(None, others)), *rule.reports])
        self.lenders: dict[Value, Line] = {}
        """For an input, the line that has its description, or words of its own for it."""
        for line in (line for value in self.steps for line in value.all_lines):
            if (value := hung_on(self.teller, line)) and (
                not about(line) or speaks_of(about(line), shown_words(value))
            ):
                self.lenders.setdefault(value, line)

    def passages(self) -> list[Passage]:
        teller, rule = self.teller, self.rule
        kept = [each for each in rule.requires if not (self.brief and teller.reads_sheet(each.condition))]
        kept = [each for each in kept if not any(_can_pay(teller, each.condition, it) for it in rule.effects)]
        kept = [it for it in kept if not (teller.reads_sheet(it.condition) and self._is_summed_up(it, [it.condition]))]
        effects = [] if rule.scene else [each for each in rule.effects if about(each) or not self._is_foretold(each)]
        requires = [Passage("require", each.name, bullets([teller.require(each)])) for each in kept]
        after = [Passage("note", each.name, bullets([teller.note(each)])) for each in rule.notes]
        after += [Passage("effect", it.name, bullets([teller.effect(it)])) for it in effects]
        if rule.order:
            after.insert(0, Passage("other", "order", (Paragraph(teller.order(rule.order)),)))
        if reports := [teller.value(slot(rule.values[at])) for at in rule.reports if rule.values[at] not in self.steps]:
            after.insert(
                0, Passage("other", "", (Paragraph(self.say("Also take note of {0}.", self.say.listed(reports))),))
            )
        scene = list(self._scene(rule.scene)) if rule.scene else []
        steps = self._steps()
        if rule.scene:
            checked = scenes.read_by_until(rule.scene)
            scene += [each for each in steps if each.name in checked]
            steps = [each for each in steps if each.name not in checked]
        return [each for each in (*self._inputs(), *requires, *scene, *steps, *after) if each.blocks]

    def _is_foretold(self, effect: EffectLine) -> bool:
        field = self.teller.field_of(effect)
        return self._is_summed_up(effect, [effect.amount, effect.condition], shown_words(field))

    def _is_summed_up(self, thing: EffectLine | Require | Value, parts: Sequence[Node | None], *names: str) -> bool:
        """Whether the rule rolls nothing, and its own description holds all the names and numbers of this statement."""
        rule, text = self.rule, about(self.rule)
        if not is_chore(rule) or rule.origin or thing.span.source is not rule.span.source:
            return False
        nodes = [node for part in parts if part for node in walk(part)]
        # Which of a field's options is meant is for the player to pick.
        ranks = {id(it.written.rank) for it in nodes if isinstance(it.written, NameRead)}
        nodes = [each for each in nodes if id(each) not in ranks]
        numbers = {str(it.value) for it in nodes if it.is_constant and it.type == "number"} - {"0", "1"}
        is_named = all(speaks_of(text, name) for name in (*names, *self.teller.names_in(nodes)))
        return is_named and numbers <= words_of(text) and not any(map(setting_read, nodes))

    def _inputs(self) -> Iterator[Passage]:
        say, usual = self.say, []
        for value in (each for each in self.rule.values if each.kind == "input"):
            is_named = value.name in self.teller.mentioned
            is_told = value in self.lenders or (not is_named and self._is_summed_up(value, (), shown_words(value)))
            words = () if is_told else meaning(value)
            limit: Text = ()
            if isinstance(value.type, Options) and is_named:
                limit = statements.allowed(say, value)
            elif value.bounds and value.bounds[0] in (0, 1) and value.bounds[1] <= _REAL_CAP and (is_named or words):
                limit = say("up to {0}", say.number(value.bounds[1]))
            if words or limit:
                name = say("{0} ({1})", called(value), limit) if limit else called(value)
                yield Passage("input", value.name, bullets([say("{0}: {1}", name, words) if words else name]))
            if (
                value.default
                and is_named
                and value.span not in self.known
                and not isinstance(value.type, Characters | Options)
            ):
                usual.append(say("{0} at {1}", called(value), say.constant(value.default, value.type)))
        if usual:
            yield Passage("input", "", (Paragraph(say("By default: {0}.", say.some(usual)), "small"),))

    def _steps(self) -> list[Passage]:
        found: list[Passage] = []
        titles: dict[Value, Text] = {}
        copied: dict[Text, list[Text]] = {}
        spoken = words_of(" ".join([*map(about, self.rule.notes), *map(about, self.rule.effects)]))
        for place, value in reversed(list(enumerate(self.steps))):
            before = self.steps[place - 1] if place else None
            title, lines = titles.get(value) or statements.step_title(self.say, value), value.all_lines
            read = bare(value.start).written if value.start and not lines else None
            if isinstance(read, NameRead) and read.owner and read.name == value.name and not read.rank:
                copied.setdefault(self.teller.value(read.owner), []).insert(0, called(value))
                continue
            outcomes, form = None, "whole"
            if before and self._continues(value, before):
                # A table that only one value starts from is told as the start of that value.
                titles[before], form = title if before.table else (), "sequel"
                self.teller.mentioned.add(before.name)
                then = self.say("Then, in this order:") if lines[1:] else self.say("Then:")
                blocks = (Paragraph((*then, *aside(value.description))), *self._lines(value)) if lines else ()
                blocks = blocks or ((Paragraph(meaning(value)),) if about(value) else ())
            elif not self._is_heard_of(value, spoken):
                blocks, form = self._lines(value), "lines"
            elif value.table:
                blocks, outcomes = self._table(value, titles.get(value)), self._outcomes(value)
            else:
                blocks = self._value(self.teller, value, title)
            spoken |= words_of(" ".join(map(about, lines)))
            is_read = isinstance(read, NameRead) or bool(value.start and not lines and value.start.op == "length")
            rows = [row.span for row in value.table.rows] if value.table else []
            source = form, value.span, [line.span for line in lines], rows
            passage = Passage("step", value.name, blocks, title, outcomes, value_rolls(value), False, is_read, source)
            found.append(passage)
        for owner, names in () if self.brief else copied.items():
            text = self.say("Read {0} on the sheet of {1}.", self.say.listed(names), owner)
            found.append(Passage("step", "", (Paragraph(text),)))
        return found[::-1]

    def _continues(self, value: Value, before: Value) -> bool:
        """Whether it starts from the step before, which has no other use or is all of it."""
        first = before.parts[0] if before.parts else before.slot
        if value.kind not in ("let", "result") or not value.start or value.start.slot != first:
            return False
        is_sole = bool(before.table) and self.readers[first] == 1
        return is_sole or (value.kind == "result" and not value.lines and before.kind != "ask")

    def _is_heard_of(self, value: Value, spoken: set[str]) -> bool:
        """A working that only described lines read is not."""
        if value.name in self.teller.mentioned or value.slot in self.rule.reports or value_rolls(value):
            return True
        if value.kind == "ask":
            return not self.brief or any(value.slot in uses(each) for each in self.steps)
        if value.kind != "let" or not self.readers[value.slot] or about(value):
            return True
        is_told = all(self.teller.own_words(it, ()) and not needs_its_change(it, value) for it in value.lines)
        return not is_told or words_of(shown_words(value)) <= spoken

    def _lines(self, value: Value, teller: Teller | None = None) -> tuple[Block, ...]:
        teller = teller or self.teller
        lent = {id(line): lender for lender, line in self.lenders.items()}
        return bullets([teller.line(line, value, lent.get(id(line))) for line in value.all_lines])

    def _value(self, teller: Teller, value: Value, title: Text) -> tuple[Block, ...]:
        return value_blocks(teller, value, title, self._lines(value, teller))

    def _table(self, table: Value, title: Text | None, teller: Teller | None = None) -> tuple[Block, ...]:
        assert table.table and table.start
        say, teller = self.say, teller or self.teller
        answers = [capital(named(each, "")) for each in table.table.columns] or [
            title or statements.step_title(self.say, table)
        ]
        header = *map(capital, statements.subject_names(teller, table)), *answers
        words = meaning(table)
        is_counted = table.start.operands[0].op == "weighted" and not statements.has_fixed_weights(table)
        if is_counted or table.table.columns:
            name = plain(heading_words(table), "strong")
            words = *say("{0}: {1}", name, say("{0}.", statements.start(teller, table))), *aside(table.description)
        return *[Paragraph(words, "step")] * bool(words), Grid(header, tuple(statements.table_rows(teller, table)))

    def _outcomes(self, table: Value) -> tuple[Options, tuple[int, ...]] | None:
        if table.parts or not isinstance(table.type, Options):
            return None
        answers = [each for each, *_ in answers_of(self.rule.values, table)]
        return (table.type, tuple(it.value for it in answers)) if all(it.is_constant for it in answers) else None

    def _scene(self, scene: Scene) -> Iterator[Passage]:
        say, teller = self.say, Teller(self.say, self.say.ruleset, scene.round.values)
        for place, track in enumerate(scenes.tracks(self.rule, scene)):
            yield Passage("other", track.name, (Paragraph(say("Keep track of:"), "step"),) * (not place))
            name, allowed, start, _ = scenes.track_row(self.teller, track)
            first = track.start.value if track.start and track.start.is_constant else None
            limit = allowed if isinstance(track.type, Options) else gauge(say, track, first)
            text = say("{0}, at the start: {1}.", say("{0} ({1})", name, limit) if limit else name, start)
            yield Passage("other", track.name, bullets([(*text, *aside(track.description))]))
        yield Passage("other", "", (Paragraph(say("In each round, in this order:"), "step"),))
        for number, step in enumerate(scene.steps, 1):
            blocks: tuple[Block, ...]
            if isinstance(step, EffectLine):
                blocks = (Paragraph(teller.effect(step)),)
            elif scenes.is_action(step):
                blocks = (Paragraph(self._action(teller, step)),)
            elif step.table:
                words = say(
                    "{0}: {1}", plain(heading_words(step), "strong"), say("{0}:", statements.start(teller, step))
                )
                blocks = Paragraph((*words, *aside(step.description))), self._table(step, None, teller)[-1]
            else:
                blocks = self._value(teller, step, statements.step_title(self.say, step))
            assert isinstance(blocks[0], Paragraph)
            label = (*plain(f"{number}.", "strong"), *plain(" ")) * (len(scene.steps) > 1)
            yield Passage("other", scenes.step_name(step), (Paragraph((*label, *blocks[0].text)), *blocks[1:]))
        ends = [say("Before each round, stop if {0}.", teller.condition(scene.until))] if scene.until else []
        ends += [say("Stop once {0}.", scenes.bound(self.teller, scene.most))] if scene.most else []
        self.teller.mentioned |= teller.mentioned
        yield Passage("other", "until", (Paragraph(joined(ends, " ")),))

    def _action(self, teller: Teller, step: Value) -> Text:
        """An effect on a track, or a play, whose name is told if its result is read."""
        if step.kind == "track":
            line = step.lines[0]
            words = teller.stand_in(line, [line.amount, line.condition], shown_words(step))
            return words or capital(scenes.sentence(teller, step))
        assert self.rule.scene
        rounds = self.rule.scene.round.values
        is_read = any(each.name == step.name and each is not step and each.type != "bundle" for each in rounds)
        text = scenes.sentence(teller, step)
        return self.say("{0}: {1}", plain(heading_words(step), "strong"), text) if is_read else capital(text)


def _can_pay(teller: Teller, condition: Node, effect: EffectLine) -> bool:
    """Whether it only asks that a sheet has what the effect takes from it, which goes without saying."""
    if not isinstance(condition.op, Compare) or condition.op.operator not in ("<=", ">=") or effect.operator != "-=":
        return False
    cost, purse = condition.operands[:: 1 if condition.op.operator == "<=" else -1]
    read = purse.written
    if not isinstance(read, NameRead) or not read.owner or read.rank or effect.rank or effect.condition:
        return False
    paid = effect.who.span.text, teller.field_of(effect).name, effect.amount.span.text
    return (read.owner.span.text, read.name, cost.span.text) == paid


def value_blocks(teller: Teller, value: Value, title: Text, lines: tuple[Block, ...]) -> tuple[Block, ...]:
    """A pool, a let, an ask or a result, above its `lines`."""
    say, start = teller.say, value.start
    name = plain("".join(run.text for run in title), "strong")
    if value.kind == "ask" or start is None:
        asked = teller.question(value)
        return (Paragraph(say("{0}: {1}", name, asked) if value.name in teller.mentioned else capital(asked), "step"),)
    if verdicts := _verdicts(teller, value):
        text = *say("{0}: {1}", name, say("{0}:", say("take the first that applies"))), *aside(value.description)
        return Paragraph(text, "step"), verdicts
    is_formula = value.kind != "pool" and not (value.lines and start.is_constant)
    if is_formula and (words := teller.stand_in(value, [start] if value.lines else expressions(value))):
        text = words
    elif start.lines:
        dice = say("roll {0}.", teller.value(start.operands[0])) if start.operands else ()
        text = (*dice, *aside(value.description)) if dice else meaning(value) or say("roll these dice.")
    elif value.type == "flag" and not value.lines and not teller.named_value(start) and not start.is_constant:
        text = *say("yes if {0}.", teller.condition(start)), *aside(value.description)
    else:
        text = *say("{0}.", statements.start(teller, value)), *aside(value.description)
    return Paragraph(say("{0}: {1}", name, text), "step"), *lines


def _verdicts(teller: Teller, value: Value) -> Grid | None:
    """Lines that each just name an outcome override one another, so read from the last they are a table."""
    assert value.start
    say, lines = teller.say, value.lines
    for line in lines:
        is_plain = line.verb == "become" and line.condition and line.amount and line.amount.is_constant
        if not is_plain or about(line) or value.slot in slots_read(filter(None, [line.condition])):
            return None
    if not value.start.is_constant or len(lines) < 2 or not isinstance(value.type, Options):
        return None
    rows = [(teller.value(it.amount), statements.when(teller, it.condition)) for it in reversed(lines) if it.amount]
    rows.append((teller.value(value.start), say("otherwise")))
    return statements.grid(say, (Message("Result"), statements.WHEN), rows)
