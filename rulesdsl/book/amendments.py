"""What a fork changes, for players who know the game that it starts from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulesdsl.book import scenes, statements
from rulesdsl.book.phrases import Speaker
from rulesdsl.book.teller import Teller
from rulesdsl.book.voice import Voice, aside, capital, joined, named, plain, title_words
from rulesdsl.check.ruleset import check
from rulesdsl.errors import RulesError, Span
from rulesdsl.forks import Family, merge
from rulesdsl.forks.changes import LineChange, changes
from rulesdsl.forks.family import Merged
from rulesdsl.forks.outline import key_of, title
from rulesdsl.messages import Message
from rulesdsl.model import Rule, Ruleset, Value
from rulesdsl.model.analysis import expressions
from rulesdsl.model.naming import caption
from rulesdsl.model.rules import Scene
from rulesdsl.render.documents.blocks import Block, Paragraph, Text
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold

Path = tuple[Statement, ...]
"""A statement, after those that it stands under."""

_MOST_ROWS = 30
_KINDS = {
    "require": Message("condition {0}"), "note": Message("announcement {0}"),
    "effect": Message("change to a sheet {0}"), "setting": Message("setting {0}"),
    "die": Message("die {0}"), "deck": Message("deck {0}"), "sheet": Message("sheet {0}"),
}  # fmt: skip
_SECTIONS = {
    "result": Message("Result"), "order": Message("Turn order"),
    "until": Message("When it ends"), "at": Message("When it ends"),
}  # fmt: skip


class _Edition:
    """One side of the comparison. A parent that only compiles once the fork has mended it has no ruleset."""

    def __init__(self, say: Voice, merged: Merged, ruleset: Ruleset | None, speaker: type[Speaker]) -> None:
        self.speaker = speaker
        self.say = say
        self.ruleset = ruleset
        self.paths: dict[tuple[str, str], list[Path]] = {}
        waiting: list[Path] = [(each,) for each in merged.statements if each.keyword != "example"]
        for path in waiting:
            self.paths.setdefault((fold(".".join(map(title, path))), key_of(path[-1])[0]), []).append(path)
            waiting += [(*path, each) for each in path[-1].body]
        self.siblings: dict[tuple[int, str], list[Statement]] = {}
        self.places: dict[tuple[int, int], int] = {}
        """Where each statement stands among those of its kind under the same holder."""
        for *_, holder, each in (path for path in waiting if path[1:]):
            siblings = self.siblings.setdefault((id(holder), each.keyword), [])
            if (id(holder), id(each)) not in self.places:
                self.places[id(holder), id(each)] = len(siblings)
                siblings.append(each)

    def find(self, change: LineChange, is_new: bool) -> Path:
        span = change.new_span if is_new else change.old_span
        if span is None:
            return ()
        paths = self.paths[fold(change.name), key_of(Statement(keyword=change.kind, span=span))[0]]
        return next((path for path in paths if path[-1].span == span), paths[0])

    def wording(self, path: Path, other: Path, moved: bool) -> Text:
        say = self.say
        if not path:
            return plain("–")
        if not self.ruleset:
            return say("as in the original")
        text = self._words(self.ruleset, path, other)
        statement = path[-1]
        if self.speaker is Teller and not moved and _speaks_for_itself(statement, other):
            return text if statement.keyword == "line" else plain(caption(statement.description or "").rest, "quoted")
        if moved or (not other and (self.speaker is Speaker or statement.keyword == "option")):
            text = joined([text, self._place(self.ruleset, path)], " ")
        # The others have said their description already.
        said = statement.keyword in ("require", "note", "effect", "ask")
        said = said or any(run.text == caption(statement.description or "").rest for run in text)
        description = None if said or statement.outdated else statement.description
        return (*capital(text), *aside(description)) or say("No description.")

    def _place(self, ruleset: Ruleset, path: Path) -> Text:
        scene = ruleset.rules[title(path[0])].scene if path[0].is_scene else None
        spans = [each.span for each in scene.steps] if scene else []
        if path[-1].span in spans:
            numbers = map(self.say.number, (spans.index(path[-1].span) + 1, len(spans)))
            return self.say("(step {0} of {1} in the round)", *numbers)
        if path[-1].keyword not in ("line", "option", "effect"):
            return ()
        say, siblings = self.say, self.siblings[id(path[-2]), path[-1].keyword]
        at = self.places[id(path[-2]), id(path[-1])]
        if path[-1].keyword == "option":
            return say("comes after {0}", say.option(title(siblings[at - 1]))) if at else say("comes first")
        return say("(line {0} of {1})", say.number(at + 1), say.number(len(siblings))) if siblings[1:] else ()

    def _words(self, ruleset: Ruleset, path: Path, other: Path) -> Text:
        """The model's words for the statement at the end of the path."""
        say, statement, name = self.say, path[-1], title(path[-1])
        rule = ruleset.rules.get(title(path[0])) if path[0].keyword == "rule" else None
        owner = rule or (ruleset.sheets[title(path[0])] if path[0].keyword == "sheet" else None)
        speaker = self.speaker(say, ruleset, owner.values if owner else ruleset.settings)
        holder = path[-2] if statement.keyword == "line" else statement
        if rule and rule.scene:
            if words := self._of_scene(speaker, rule, rule.scene, statement):
                return words
            if any(each.span == holder.span for each in rule.scene.steps):
                speaker = self.speaker(say, ruleset, rule.scene.round.values)
        values = (each for each in speaker.values if each.kind != "reply")
        value = next((each for each in values if each.span == holder.span), None)
        match statement.keyword:
            case "input" | "setting" | "field" if value:
                _, allowed, default, _ = statements.input_row(say, value)
                return say("{0} (default: {1})", allowed, default) if default else allowed
            case "let" | "result" if value and (words := _in_short(speaker, value)):
                return words
            case "effect" if rule and isinstance(speaker, Teller) and not rule.scene:
                return speaker.effect(next(each for each in rule.effects if each.name == name))
            case "table" if value:
                return self._table(speaker, value, statement, other[-1] if other else None)
            case "line" | "pool" | "let" | "result" | "ask" if value:
                lines = {each.label: each for each in value.all_lines}
                if statement.keyword == "line" and isinstance(speaker, Teller) and _speaks_for_itself(statement, other):
                    return speaker.line(lines[name], value)
                if statement.keyword == "line":
                    return statements.line_sentence(speaker, lines[name], value)
                under = [statements.line_sentence(speaker, lines[title(each)], value) for each in statement.body]
                return joined([statements.start(speaker, value), *under * (not other)], say.words(Message("; ")))
            case "require" if rule:
                return statements.require(speaker, next(each for each in rule.requires if each.name == name))
            case "note" if rule:
                return statements.note(speaker, next(each for each in rule.notes if each.name == name))
            case "order" if rule:
                return statements.order(speaker, rule.order)
            case "effect" if rule:
                who, field, *rest = statements.effect(speaker, next(each for each in rule.effects if each.name == name))
                return say("{0}: {1}, {2}", say("{0}’s {1}", who, field), *rest)
            case "report":
                return say("take note of it")
            case "ladder" | "choice":
                return say.some([say.option(title(each)) for each in statement.body], "or")
            case "die":
                return statements.faces(say, ruleset.dice[name])
            case "deck":
                return statements.cards(say, ruleset.decks[name])
        return () if other else say("the whole of it") * (statement.keyword in ("rule", "sheet"))

    def _of_scene(self, speaker: Speaker, rule: Rule, scene: Scene, statement: Statement) -> Text:
        """Nothing for a statement that reads as it does in a rule."""
        say, in_round = self.say, self.speaker(self.say, speaker.ruleset, scene.round.values)
        match statement.keyword:
            case "track":
                track = next(each for each in scenes.tracks(rule, scene) if each.span == statement.span)
                return say("{0} (at the start: {1})", *scenes.track_row(speaker, track)[1:3])
            case "effect" | "play":
                step = next(each for each in scene.steps if each.span == statement.span)
                return (*scenes.action(in_round, step), *aside(statement.description) * (statement.keyword == "effect"))
            case "until" if scene.until:
                return say("stop if {0}", in_round.condition(scene.until))
            case "at" if scene.most:
                return say("stop once {0}", scenes.bound(speaker, scene.most))
        return ()

    def _table(self, speaker: Speaker, table: Value, statement: Statement, other: Statement | None) -> Text:
        """The rows that the other edition lacks."""
        say, shared = self.say, set(other.rows if other else ())
        worded = zip(statement.rows, statements.table_rows(speaker, table), strict=True)
        rows = [cells for row, cells in worded if row not in shared]
        first = statement.shape.subjects
        halves = [(joined(cells[:first], " / "), joined(cells[first:], " / ")) for cells in rows[:_MOST_ROWS]]
        parts = [say("{0} gives {1}", *each) for each in halves]
        parts += [say("{0} others", say.number(len(rows) - _MOST_ROWS))] * (len(rows) > _MOST_ROWS)
        if not other or other.items != statement.items or not parts:
            parts.insert(0, say("look up {0}", say.listed([*map(capital, statements.subject_names(speaker, table))])))
        return joined(parts, say.words(Message("; ")))


def _in_short(speaker: Speaker, value: Value) -> Text:
    return speaker.stand_in(value, expressions(value)) if isinstance(speaker, Teller) and not value.lines else ()


def _speaks_for_itself(statement: Statement, other: Path) -> bool:
    """Whether its description is enough for players. That of an input or a rule says nothing of what has changed."""
    if statement.outdated or not caption(statement.description or "").rest:
        return False
    if other:
        return statement.keyword == "line" and (other[-1].outdated or other[-1].description != statement.description)
    return statement.keyword in ("line", "input", "rule", "sheet")


class Amendment(NamedTuple):
    parent: Family
    cells: tuple[Text, ...]
    """Where, before and now."""
    span: Span | None
    """Of what stands there now."""


def amendments_of(say: Voice, family: Family, merged: Merged, speaker: type[Speaker]) -> Iterator[Amendment]:
    ruleset = say.ruleset
    new = _Edition(say, merged, ruleset, speaker)
    for parent in family.parents:
        before = merge(parent)
        try:
            old = _Edition(say, before, check(before, ruleset.limits), speaker)
        except RulesError:
            old = _Edition(say, before, None, speaker)
        for change in _inputs_first(changes(before, merged)):
            was, now = old.find(change, False), new.find(change, True)
            texts = [old.wording(was, now, change.moved), new.wording(now, was, change.moved)]
            if change.moved and change.kind == "rule":
                texts[1] = joined([say("Now the main rule."), aside(now[-1].description)], "")
            yield Amendment(parent, (_where(say, now or was), *texts), change.new_span)


def amendment_blocks(say: Voice, parents: Iterable[Family], found: Sequence[Amendment]) -> Iterator[Block]:
    for parent in parents:
        rows = [each.cells for each in found if each.parent is parent]
        own = caption((parent.heading and parent.heading.description) or "").name
        name = plain(own or title_words(parent.name), "strong")
        yield Paragraph(say("Compared with {0}:", name) if rows else say("Nothing differs from {0}.", name))
        if rows:
            yield statements.grid(say, (Message("Where"), Message("Before"), Message("Now")), rows)


def _inputs_first(found: list[LineChange]) -> list[LineChange]:
    """Within each rule, since its other changes speak of them."""
    places = {name: place for place, name in enumerate(dict.fromkeys(each.name.partition(".")[0] for each in found))}
    return sorted(found, key=lambda each: (places[each.name.partition(".")[0]], each.kind != "input"))


def _where(say: Voice, path: Path) -> Text:
    parts = []
    for each in path:
        if each.keyword == "rule":
            parts.append(say.link(title(each)))
        elif each.keyword in _SECTIONS:
            parts.append(say(_SECTIONS[each.keyword]))
        elif each.keyword in ("ladder", "choice"):
            parts.append(plain(title_words(title(each))))
        elif each.keyword != "line":
            own = each.keyword != "require" and caption(each.description or "").name
            name = named(own or title(each), "strong" if each.keyword == "option" else "name")
            kind = None if each.keyword == "effect" and path[0].is_scene else _KINDS.get(each.keyword)
            parts.append(say(kind, name) if kind else name)
    return capital(joined(parts, " › "))
