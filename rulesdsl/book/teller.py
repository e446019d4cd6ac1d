"""One statement as a rulebook would tell it to a player: in its author's words, where those say enough."""

import re
from collections.abc import Iterable, Sequence

from rulesdsl.book import scenes, statements
from rulesdsl.book.phrases import Speaker
from rulesdsl.book.terms import literal, rolled
from rulesdsl.book.voice import Voice, aside, called, capital, joined, meaning, plain, shown_words, strong
from rulesdsl.language.moves import EXPLOSIONS
from rulesdsl.messages import Message
from rulesdsl.model import DICE, Characters, EffectLine, Line, Node, Note, Options, Require, Ruleset, Value, nodes
from rulesdsl.model.analysis import rolls, slots_read, uses, value_rolls, walk
from rulesdsl.model.naming import about, caption, shown_name
from rulesdsl.model.types import is_character
from rulesdsl.render.documents.blocks import Text
from rulesdsl.words import fold

_DICE = re.compile(r"\b[0-9]*d(?:[0-9]+|f)\b")
_BONUS = re.compile(r"[-+−][0-9]+([dD][0-9]+)?(?= )")
_SHORTEST_WORD = 4
"""Shorter parts of a name, such as `de` or `the`, are in any sentence."""


def words_of(text: str) -> set[str]:
    """Without the endings of a plural or a feminine."""
    return {word[:3] + word[3:].rstrip("se") for word in re.findall(r"[^\W_]+", fold(text))}


def speaks_of(text: str, name: str) -> bool:
    parts = re.findall(r"[^\W_]+", name)
    return not words_of(text).isdisjoint(words_of(" ".join(it for it in parts if len(it) >= _SHORTEST_WORD) or name))


def hung_on(speaker: Speaker, line: Line) -> Value | None:
    """The one input on which a line depends."""
    value = speaker.named_value(only) if (only := line.per or line.condition) else None
    return value if value and value.kind == "input" and not (line.per and line.condition) else None


class Teller(Speaker):
    """It notes which values it has named, so that those which nobody hears of can be left out."""

    unsaid_bound = EXPLOSIONS
    roll_of = Message("a roll on {0}")
    roll_again = Message("roll again, ignoring this row")

    def __init__(self, say: Voice, ruleset: Ruleset, values: Sequence[Value]) -> None:
        super().__init__(say, ruleset, values)
        self.mentioned: set[str] = set()
        self.pools = [each.slot for each in values if each.type in DICE or value_rolls(each)]
        characters = [each for each in values if each.kind == "input" and is_character(each.type)]
        self.sole = characters[0] if len(characters) == 1 and not caption(characters[0].description).name else None

    def _name(self, value: Value) -> Text:
        self.mentioned.add(value.name.partition(".")[0])
        if value is self.sole:
            return self.say("the character")
        if value.kind == "setting" and value.type == "number":
            self.say.settled.add(value.name)
            return self.say("{0} ({1})", self.say.number(value.default), called(value))
        return super()._name(value)

    def _of_dice(self, dice: Node) -> Text:
        """Nothing if no other dice are on the table."""
        if dice.slot is None or self.pools != [dice.slot]:
            return super()._of_dice(dice)
        self.mentioned.add(self.values[dice.slot].name)
        return ()

    def _is_one_die(self, dice: Node) -> bool:
        pool = None if dice.slot is None else self.values[dice.slot]
        if not pool or not pool.start:
            return False
        keeps_one = any(line.verb.startswith("keep") and literal(line.change.operands[-1]) == 1 for line in pool.lines)
        first = rolled(pool.start.operands[0] if pool.start.lines and pool.start.operands else pool.start)
        return bool(first and literal(first.operands[0]) == 1 and (keeps_one or not (pool.start.lines or pool.lines)))

    def with_arguments(self, text: Text, call: nodes.CallRule | nodes.Play, node: Node) -> Text:
        """What is passed on under its own name goes without saying."""
        given, flags = [], []
        for place in call.given:
            receiver, argument = self.ruleset.rules[call.rule].values[place], node.operands[place]
            words = self.argument(receiver, argument)
            value = self.named_value(argument)
            if not value and receiver.type == "flag" and not argument.is_constant:
                flags.append(self.say("{0}, {1}", called(receiver), self.say("if {0}", self.condition(argument))))
            elif not value or (value.name != receiver.name and value is not self.sole):
                given.append(self.say("{0} for {1}", words, called(receiver)))
        told = joined([self.say.listed(given), *flags], self.say.words(Message("; ")))
        return self.say("{0} (with {1})", text, told) if told else text

    def own_words(self, thing: Line | Value | Note | EffectLine, parts: Iterable[Node | None], *more: Value) -> Text:
        """Its description, unless a fork has since replaced `more`, or a value that it reads through any lets."""
        if not about(thing):
            return ()
        rank, waiting, seen = self.say.ranks.get, [*slots_read(filter(None, parts))], set[int]()
        for slot in waiting if rank(thing.span.source, 0) + 1 < len(self.say.ranks) else ():
            waiting += uses(self.values[slot]) - seen if slot not in seen and self.values[slot].kind == "let" else ()
            seen.add(slot)
        read = [*more, *(self.values[slot] for slot in seen)]
        is_outdated = any(rank(each.span.source, 0) > rank(thing.span.source, 0) for each in read)
        return () if is_outdated else plain(about(thing), "quoted")

    def stand_in(self, thing: Line | Value | Note | EffectLine, parts: Sequence[Node | None], *names: str) -> Text:
        """Its description, if that says how it goes: it has the dice, and two of the formula's names or numbers."""
        text, found = about(thing), [node for part in parts if part for node in walk(part)]
        if any(rolls(part) for part in parts if part) and not _DICE.search(fold(text)):
            return ()
        names += self.names_in(found)
        touched = bool(re.search("[0-9]", text)) + sum(speaks_of(text, name) for name in set(names))
        return self.own_words(thing, parts) if touched >= max(1, min(2, len(set(names)))) else ()

    def names_in(self, found: Sequence[Node]) -> tuple[str, ...]:
        """Of the values, fields and options among these nodes."""
        read = [self.values[node.slot] for node in found if node.slot is not None]
        values = (shown_name(it).split(".", it.kind in ("field", "derived"))[-1] for it in read if _is_a_thing(it))
        options = (
            shown_name(it.type.at(it.value))
            for it in found
            if it.is_constant and isinstance(it.type, Options) and isinstance(it.value, int)
        )
        return *values, *options

    def line(self, line: Line, holder: Value, lent: Value | None = None) -> Text:
        """`lent` is the input whose description goes with it."""
        say, name = self.say, plain(caption(line.description).name, "name")
        if words := self.own_words(line, (line.change, line.per, line.condition), holder):
            if needs_its_change(line, holder):
                what = joined([self._change(line, holder), statements.how_often(self, line)], " ")
                name = say("{0} ({1})", name, what) if name else what
            if name:
                return say("{0}: {1}", name, words)
            bonus = _BONUS.match(words[0].text)
            return (
                (*plain(bonus[0], "strong"), *plain(words[0].text[bonus.end() :], "quoted"), *words[1:])
                if bonus
                else words
            )
        what = self._change(line, holder)
        if lent and lent.type == "flag" and speaks_of(about(lent), shown_words(lent)) and line.verb == "add":
            return say("{0}: {1}", what, meaning(lent))
        text = statements.with_conditions(self, what, line)
        text = say("{0}: {1}", name, text) if name else text
        return *say("{0}.", text), *aside(lent.description if lent else "")

    def _change(self, line: Line, holder: Value) -> Text:
        text = capital(statements.change(self, line, holder))
        return strong(text) if line.verb == "add" and not any(run.style for run in text) else text

    def note(self, note: Note) -> Text:
        """Nothing for one that only repeats values."""
        if words := self.stand_in(note, [note.condition]):
            return words
        if not any(isinstance(each, str) and re.search(r"\w", each) for each in note.parts):
            return ()
        conditions, text = statements.when(self, note.condition), self.wording(note.parts)
        return *(self.say("{0}: {1}", capital(conditions), text) if conditions else text), *aside(note.description)

    def effect(self, effect: EffectLine) -> Text:
        """A description that leaves a fixed amount unsaid, unless that is 1, comes after the formula."""
        say, field = self.say, self.field_of(effect)
        words = self.stand_in(effect, [effect.amount, effect.condition, effect.who], shown_words(field))
        if words and ((amount := literal(effect.amount) or 1) == 1 or str(amount) in words_of(about(effect))):
            return words
        if field.type != "flag" or not effect.amount.is_constant:
            return capital(scenes.sentence(self, effect))
        who, entry, _ = statements.effect_target(self, effect)
        boxes = Message("clear {1} for {0}"), Message("tick {1} for {0}")
        if self.named_value(effect.who) is self.sole:
            boxes = Message("clear the {1} box"), Message("tick the {1} box")
        text = say(boxes[bool(effect.amount.value)], who, entry)
        text = say("{0}, {1}", statements.when(self, effect.condition), text) if effect.condition else text
        return *capital(say("{0}.", text)), *aside(effect.description)

    def question(self, ask: Value) -> Text:
        """One that is simply not taken up, if nobody wants to, needs no default."""
        if ask.type != "flag" or not about(ask) or (ask.start and ask.start.is_constant and ask.start.value):
            return statements.question(self, ask)
        text = self.say("decide: {0}", self.say.quoted(meaning(ask)))
        return self.say("{0}, {1}", statements.when(self, ask.condition), text) if ask.condition else text

    def reads_sheet(self, node: Node) -> bool:
        return any(self.values[slot].kind in ("field", "derived") for slot in slots_read([node]))

    def require(self, require: Require) -> Text:
        """Nothing for one that only checks who is named. A message that says what is missing is no rule by itself."""
        read = [self.values[slot] for slot in slots_read([require.condition])]
        if read and all(isinstance(each.type, Characters) for each in read):
            return ()
        message = plain(require.message, "quoted")
        if message and not self.reads_sheet(require.condition):
            return message
        if message and any(each.op == "if" and not each.written for each in walk(require.condition)):
            return self.say("It may be refused: {0}", self.say.quoted(message))
        return self.say("Only if {0}.", self.clause(require.condition, after_if=True))

    def order(self, keys: Sequence[Node]) -> Text:
        say, (first, *ties) = self.say, keys
        if first.slot is None or self.values[first.slot].kind != "result" or first.type != "number":
            return statements.order(self, keys)
        text = say("The highest result goes first.")
        fields = [it.written for it in ties if isinstance(it.written, nodes.NameRead)]
        if len(fields) < len(ties):
            return statements.order(self, keys)
        names = joined([self.field(each.name, each.rank) for each in fields], ", ")
        return joined([text, say("Ties are settled in favour of: {0}.", names)], " ") if ties else text


def _is_a_thing(value: Value) -> bool:
    """A character's input is often called `who`, which any description may hold by chance."""
    if isinstance(value.type, Characters):
        return len(value.name) >= _SHORTEST_WORD
    return value.kind not in ("result", "working")


def needs_its_change(line: Line, holder: Value) -> bool:
    """Whether it is a fixed amount or outcome that its description leaves unsaid."""
    text = fold(about(line))
    if line.verb == "add" and holder.type in DICE:
        is_said = _DICE.search(text) or _BONUS.match(text)
        dice = [rolled(each) for _, each in (line.amount or line.change).terms]
        return all(each and literal(each.operands[0]) for each in dice) and not is_said
    if line.amount is None or slots_read([line.amount]):
        return False
    constants = [each for each in walk(line.amount) if each.is_constant]
    names = [shown_name(it.type.at(it.value)) if isinstance(it.type, Options) else str(it.value) for it in constants]
    return not all(words_of(name) <= words_of(text) for name in names)
