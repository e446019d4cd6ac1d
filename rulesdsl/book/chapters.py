"""The chapter of one rule: what to settle first, the steps, what follows from them, and the odds.

A rule made `from` another names each part that it shares, and sends the reader to where that part is written out.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rulesdsl.book import scenes, statements
from rulesdsl.book.odds import length_of, odds_blocks
from rulesdsl.book.phrases import Speaker
from rulesdsl.book.studies import studies_of
from rulesdsl.book.voice import Voice, anchor, heading_words, joined, meaning, plain, strong, title_words
from rulesdsl.engine.resolver import Game
from rulesdsl.messages import Message
from rulesdsl.model import EffectLine, Rule, Ruleset, Value
from rulesdsl.model.builders import slot
from rulesdsl.model.rules import Scene
from rulesdsl.render.documents.blocks import Block, Bullets, Heading, Paragraph, Run, Text

Sections = dict[Message, Sequence[Block]]

_WORTH_A_DETOUR = 4
"""Fewer shared lines than this are quicker to read again than to look up."""


class Part(NamedTuple):
    """An input or a step, in words."""

    title: Text
    texts: tuple[Text, ...]
    blocks: tuple[Block, ...] = ()
    lines: int = 1
    """How many it takes in the rule file."""
    home: str = ""
    """The other rule in whose chapter it is written out."""


class Chapters:
    def __init__(self, say: Voice, ruleset: Ruleset, steps: int) -> None:
        self.say = say
        self.ruleset = ruleset
        self.game = Game(ruleset)
        self.steps_left = steps
        self.written: dict[str, dict[Text, Part]] = {}
        self.odds: dict[str, tuple[str, list[Block]]] = {}

    def chapter(self, rule: Rule) -> Iterator[Block]:
        """The chapter of the rule that it is made `from` must have been written first."""
        say, speaker = self.say, Speaker(self.say, self.ruleset, rule.values)
        inputs = [
            Part(statements.step_title(say, each), statements.input_row(say, each))
            for each in rule.values
            if each.kind == "input"
        ]
        worked = [each for each in rule.values if each.kind in statements.STEP_KINDS]
        checked = scenes.read_by_until(rule.scene) if rule.scene else set()
        checks = [_step(speaker, each) for each in worked if each.name in checked]
        steps = [_step(speaker, each) for each in worked if each.name not in checked]
        turns = self._round(rule.scene) if rule.scene else []
        inputs, turns, steps = (self._shared(rule, each) for each in (inputs, turns, steps))
        self.written[rule.name] = {part.title: part for part in (*inputs, *turns, *steps)}
        yield Heading(2, heading_words(rule), anchor(rule.name))
        origin = self.ruleset.rules.get(rule.origin or "")
        if meaning(rule) and not (origin and meaning(origin) == meaning(rule)):
            yield Paragraph(meaning(rule), "lead")
        if origin and any(part.home for part in (*inputs, *turns, *steps)):
            yield Paragraph(
                say("This builds on {0}. All that applies is listed here, in order.", say.link(origin.name))
            )
        requires = tuple(statements.require(speaker, each) for each in rule.requires)
        reports = say.listed([speaker.value(slot(rule.values[each])) for each in rule.reports])
        notes = tuple(statements.note(speaker, each) for each in rule.notes)
        effects = [statements.effect(speaker, each) for each in rule.effects if not rule.scene]
        effects_header = Message("Sheet"), Message("Entry"), statements.CHANGE, statements.WHEN
        sections: Sections = {
            Message("Before you start"): [*self._inputs(inputs), *[Bullets(requires)] * bool(requires)],
            **(self._scene(speaker, rule, rule.scene, turns, checks) if rule.scene else {}),
            Message("Once it has ended") if rule.scene else Message("Steps"): [
                *self._steps(steps),
                *[Paragraph(say("Also take note of {0}.", reports))] * bool(reports),
            ],
            Message("Turn order"): [Paragraph(statements.order(speaker, rule.order))] if rule.order else [],
            Message("What to announce"): [Bullets(notes)] if notes else [],
            Message("On the sheets"): [statements.grid(say, effects_header, effects)] if effects else [],
            Message("Odds"): self._odds(speaker, rule),
        }
        for title, blocks in sections.items():
            if blocks:
                yield Heading(3, say.words(title))
                yield from blocks

    def _round(self, scene: Scene) -> list[Part]:
        speaker = Speaker(self.say, self.ruleset, scene.round.values)
        return [_turn(speaker, each) for each in scene.steps]

    def _scene(self, speaker: Speaker, rule: Rule, scene: Scene, turns: list[Part], checks: list[Part]) -> Sections:
        say, tracks = self.say, [scenes.track_row(speaker, each) for each in scenes.tracks(rule, scene)]
        until = Speaker(say, self.ruleset, scene.round.values).condition(scene.until) if scene.until else ()
        ending = scenes.ending(say, until, scenes.bound(speaker, scene.most) if scene.most else ())
        say.used.add(scenes.ROUND)
        return {
            Message("What to keep track of"): [statements.grid(say, scenes.TRACKS_HEADER, tracks)] if tracks else [],
            Message("In each round"): list(self._steps(turns)),
            Message("When it ends"): [*self._steps(checks), Paragraph(ending)] if scene.until or scene.most else [],
        }

    def _shared(self, rule: Rule, parts: list[Part]) -> list[Part]:
        """Only what reads the same, word for word, is shared."""
        inherited, marked = self.written.get(rule.origin or "", {}), []
        for part in parts:
            there = inherited.get(part.title)
            same = there and (there.texts, there.blocks) == (part.texts, part.blocks)
            marked.append(part._replace(home=there.home or rule.origin or "") if there and same else part)
        return marked if sum(part.lines for part in marked if part.home) >= _WORTH_A_DETOUR else parts

    def _inputs(self, parts: Sequence[Part]) -> Iterator[Block]:
        say, homes = self.say, dict[str, list[Text]]()
        for part in parts:
            homes.setdefault(part.home, []).append(part.texts[0])
        for home, names in homes.items():
            if home:
                yield Paragraph(say("As for {0}: {1}.", say.link(home), say.listed(names)))
        if "" in homes:
            if len(homes) > 1:
                yield Paragraph(say("And also:"))
            yield statements.grid(say, statements.INPUTS_HEADER, [part.texts for part in parts if not part.home])

    def _steps(self, parts: Sequence[Part]) -> Iterator[Block]:
        say, done = self.say, 0
        for home, group in groupby(parts, lambda part: part.home):
            run = list(group)
            for alike in [run] if home else [[part] for part in run]:
                first, done = done + 1, done + len(alike)
                number = "" if len(parts) == 1 else f"{first}. " if first == done else f"{first}–{done}. "
                title = strong((Run(number), *joined([part.title for part in alike], ", ")))
                text = say("as for {0}.", say.link(home)) if home else alike[0].texts[0]
                yield Paragraph(say("{0}: {1}", title, text), "step")
                yield from () if home else alike[0].blocks

    def _odds(self, speaker: Speaker, rule: Rule) -> list[Block]:
        length, spent = length_of(self.say, self.game, rule, self.steps_left)
        self.steps_left -= spent
        studies, spent = studies_of(self.game, rule, self.steps_left)
        self.steps_left -= spent
        blocks = [block for study in studies for block in odds_blocks(speaker, study)]
        blocks += [Paragraph(length)] * bool(length)
        home, theirs = self.odds.get(rule.origin or "", ("", []))
        if studies and studies[0].series and blocks == theirs:
            self.odds[rule.name] = home, blocks
            return [Paragraph(self.say("With default values, the same as for {0}.", self.say.link(home)))]
        self.odds[rule.name] = rule.name, blocks
        return blocks


def _turn(speaker: Speaker, step: Value | EffectLine) -> Part:
    if isinstance(step, Value) and not scenes.is_action(step):
        return _step(speaker, step)
    return Part(plain(title_words(scenes.step_name(step))), (scenes.sentence(speaker, step),))


def _step(speaker: Speaker, value: Value) -> Part:
    text, blocks = statements.step(speaker, value)
    under = len(value.lines) + len(value.table.rows if value.table else value.start.lines if value.start else ())
    return Part(statements.step_title(speaker.say, value), (text,), tuple(blocks), 1 + under)
