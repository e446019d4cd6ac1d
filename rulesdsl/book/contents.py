"""From a family of rule files to a document: the players' book, their one-page aid, or the designers' reference."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from rulesdsl.book.amendments import Amendment, amendment_blocks, amendments_of
from rulesdsl.book.notes import NoteText
from rulesdsl.book.passages import bullets
from rulesdsl.book.phrases import Speaker
from rulesdsl.book.reference import chapter, lead, reference_chapters
from rulesdsl.book.sections import Section, Sections, gathered
from rulesdsl.book.studies import BOOK_STEPS
from rulesdsl.book.teller import Teller
from rulesdsl.book.voice import Voice, heading_words, joined, plain
from rulesdsl.check.ruleset import check
from rulesdsl.errors import Source, Span
from rulesdsl.forks import Family, merge
from rulesdsl.forks.family import Merged
from rulesdsl.forks.flattening import in_reading_order
from rulesdsl.forks.outline import key_of, title
from rulesdsl.loader import compile_family
from rulesdsl.messages import Message
from rulesdsl.model.naming import ends_a_sentence, name_alone
from rulesdsl.render.documents.blocks import Block, Bullets, Document, Heading, Paragraph, Run, Text, texts_of
from rulesdsl.syntax.markdown import is_markdown
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold

_FEW_CHAPTERS = 4
"""A book with no more than these needs no list of contents."""
_CHANGES = Message("What this version changes")
_GROUPS = {"chore": Message("Without a roll"), "helper": Message("Rolls that the others call for")}
_ORDER = ("rule", "chore", "sheet", "ladder", "die", "deck", "setting", "helper", "")
_KINDS = {"choice": "ladder", "chore": "rule", "helper": "rule"}


def rulebook(family: Family, language: str = "en", steps: int = BOOK_STEPS) -> Document:
    """Raises RulesError if the rules don't compile. `steps` bounds the work on all the odds together."""
    say, merged = _prepared(family, language)
    notes = {each.source: NoteText(each) for each in family.lineage() if is_markdown(each.source.path)}
    changes = list(amendments_of(say, family, merged, Teller))
    if notes:
        return _of_notes(say, family, notes, changes, steps)
    body = [*_changes(say, family, changes), *_chapters(say, Sections(say, steps).all(), brief=False)]
    return _document(say, _with_contents(body))


def aid(family: Family, language: str = "en") -> Document:
    say, _ = _prepared(family, language)
    body = _chapters(say, Sections(say, None).all(), brief=True)
    return Document(heading_words(say.ruleset), language, tuple(body), "aid")


def reference(family: Family, language: str = "en", steps: int = BOOK_STEPS) -> Document:
    say, merged = _prepared(family, language)
    changes = _changes(say, family, list(amendments_of(say, family, merged, Speaker)))
    return _document(say, _with_contents([*changes, *reference_chapters(say, say.ruleset, steps)]))


def _prepared(family: Family, language: str) -> tuple[Voice, Merged]:
    limits, merged = compile_family(family).limits, merge(family)
    merged = evolve(merged, statements=tuple(_tidied(each, bool(family.parents)) for each in merged.statements))
    return Voice(language, check(merged, limits), [each.source for each in family.lineage()]), merged


def _tidied(statement: Statement, is_fork: bool) -> Statement:
    """Merging puts the rows that a fork adds last, and leaves old descriptions on new formulas."""
    if statement.outdated:
        statement = evolve(statement, description=name_alone(statement.description or "") or None)
    if statement.keyword == "rule":
        return evolve(statement, body=tuple(_tidied(each, is_fork) for each in statement.body))
    return evolve(statement, rows=in_reading_order(statement.rows)) if statement.rows and is_fork else statement


def _document(say: Voice, body: Sequence[Block]) -> Document:
    return Document(heading_words(say.ruleset), say.language, (*lead(say.ruleset.description), *body))


def _with_contents(body: list[Block]) -> list[Block]:
    chapters = [each for each in body if isinstance(each, Heading) and each.level == 2]
    links = [(Run(each.text, "link", each.anchor),) for each in chapters]
    return [Paragraph(joined(links, "\u00a0· "), "contents"), *body] if len(chapters) > _FEW_CHAPTERS else body


def _changes(say: Voice, family: Family, changes: Sequence[Amendment]) -> list[Block]:
    complete = Paragraph(say("The rest of this book is complete: these changes are already worked in."))
    return chapter(say, _CHANGES, [complete, *amendment_blocks(say, family.parents, changes)] if family.parents else [])


def _chapters(say: Voice, sections: Sequence[Section], brief: bool) -> Iterator[Block]:
    for kind, run in groupby(sorted(sections, key=lambda it: _ORDER.index(it.kind)), lambda it: it.kind):
        group = list(run)
        if kind in _GROUPS:
            yield Heading(2, say.words(_GROUPS[kind]), f"{kind}s")
        if kind == "chore":
            fitting = (Paragraph, Bullets) if brief else Paragraph
            short = [each for each in group if all(isinstance(it, fitting) for it in each.blocks)]
            yield from bullets([_in_a_line(say, each) for each in short])
            group = [each for each in group if each not in short]
        if kind in ("die", "deck", "setting"):
            group = [group[0]._replace(passages=[passage for each in group for passage in each.passages])]
        for each in group:
            anchor = each.anchor or f"{kind}-{each.name}"
            yield from [Heading(3 if kind in _GROUPS else 2, each.title, anchor)] * bool(each.title)
            yield from each.blocks


def _in_a_line(say: Voice, chore: Section) -> Text:
    texts = [text for block in chore.blocks for text in texts_of(block)]
    texts = [each if ends_a_sentence(each[-1].text.rstrip("”»\u00a0")) else say("{0}.", each) for each in texts]
    name = plain(chore.title, "strong")
    return say("{0}: {1}", name, joined(texts, " ")) if texts else name


def _of_notes(
    say: Voice, family: Family, notes: dict[Source, NoteText], changes: Sequence[Amendment], steps: int
) -> Document:
    """The file's own note comes first, then those that it extends, then whatever no note declares."""
    homes = _homes(family)
    in_notes = {key[:2] for key, span in homes.items() if span.source in notes}
    sections = Sections(say, steps, lambda kind, name: (kind, fold(name)) in in_notes).all()
    elsewhere = list(changes)
    if own := notes.get(family.source):
        if own.has_title:
            own.blocks[own.place(say.ruleset.span)] += lead(say.ruleset.description)
        # A change that is a new declaration is told whole instead.
        fresh = {span for key, span in homes.items() if not key[2]}
        elsewhere = [each for each in changes if not each.span or each.span.source is not family.source]
        placed = [
            (own.place(it.span), it) for it in changes if it.span and it not in elsewhere and it.span not in fresh
        ]
        for place in sorted({at for at, _ in placed}):
            found = [each for at, each in placed if at == place]
            own.blocks[place] += amendment_blocks(say, dict.fromkeys(each.parent for each in found), found)
    left = [each for each in sections if (_KINDS.get(each.kind, each.kind), fold(each.name)) not in in_notes]
    for section in sorted((it for it in sections if it not in left), key=lambda it: _home(homes, it).line):
        _set_in_place(section, homes, notes)
    body: list[Block] = [own.prose()] if own else []
    if elsewhere or not own:
        parents = dict.fromkeys(each.parent for each in elsewhere) or family.parents
        body += chapter(say, _CHANGES, amendment_blocks(say, parents, elsewhere))
    if others := [each.prose() for each in notes.values() if each is not own]:
        caution = say(
            "What follows is the original’s text, with this version’s rules. Where they differ, the rules hold."
        )
        body += [Paragraph(caution, "small"), *others]
    body += _chapters(say, left, brief=False)
    if own and own.has_title:
        return Document(heading_words(say.ruleset), say.language, tuple(body), "note")
    return _document(say, body)


def _homes(family: Family) -> dict[tuple[str, str, str], Span]:
    """Where each declaration, and each statement under it, was first written: what replaces it is told there."""
    homes: dict[tuple[str, str, str], Span] = {}
    for statement in (each for member in family.lineage() for each in member.declarations()):
        key = _KINDS.get(statement.keyword, statement.keyword), statement.key
        if statement.verb in ("", "add") and homes.setdefault((*key, ""), statement.span) is statement.span:
            # A value, a require and an effect may share a name.
            for each in statement.body:
                kind = each.keyword if each.keyword in ("require", "note", "effect") else ""
                if key_of(each)[0] != "line":
                    homes.setdefault((*key, f"{kind} {fold(title(each))}"), each.span)
    return homes


def _home(homes: dict[tuple[str, str, str], Span], section: Section) -> Span:
    return homes[_KINDS.get(section.kind, section.kind), fold(section.name), ""]


def _set_in_place(section: Section, homes: dict[tuple[str, str, str], Span], notes: dict[Source, NoteText]) -> None:
    """A passage that is written nowhere under this declaration goes with the one before it."""
    home = _home(homes, section)
    note, key = notes[home.source], (_KINDS.get(section.kind, section.kind), fold(section.name))
    place, placed = note.place(home), []
    if section.anchor:
        note.blocks[place].append(note.heading(place, section.title, section.anchor))
    for passage in section.passages:
        kind = passage.kind if passage.kind in ("require", "note", "effect") else ""
        name = fold(passage.name)
        span = homes.get((*key, f"{kind} {name}")) or homes.get((*key, f"effect {name}"))
        place = note.place(span) if span else place
        placed.append((place, passage))
    for place, run in groupby(placed, lambda pair: pair[0]):
        note.blocks[place] += gathered(passage for _, passage in run)
