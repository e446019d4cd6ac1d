"""The book's own sentences in one language, with the names and numbers that go into them."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal

from rulesdsl.errors import Source
from rulesdsl.messages import Message, speaking
from rulesdsl.messages.catalogue import translations
from rulesdsl.model import Options, Ruleset, Type, Value
from rulesdsl.model.naming import Described, about, caption
from rulesdsl.render.documents.blocks import Run, Style, Text
from rulesdsl.render.odds.figures import chance_text, number_text
from rulesdsl.words import fold, spoken

LOOSE, SUM_OF_TERMS, PROSE, PRODUCT, TIGHT = range(5)
"""The precedence of a phrase. Where a higher one is due, it takes parentheses."""

_MOST_LISTED = 40
_CONTRACTIONS = {("de", "le"): "du", ("de", "les"): "des", ("à", "le"): "au", ("à", "les"): "aux"}


class Voice:
    def __init__(self, language: str, ruleset: Ruleset, files: Sequence[Source] = ()) -> None:
        self.ruleset = ruleset
        self.ranks = {source: place for place, source in enumerate(files)}
        """Of each file of the family: a fork's is above its parents'."""
        self.settled: set[str] = set()
        """The settings whose values it has given so far."""
        self.language = language
        self.french = language == "fr"
        self.used: set[Message | None] = set()
        """The conventions that the book has relied on so far."""

    def __call__(self, template: Message | str, *parts: Text) -> Text:
        """A template, whose `{0}`, `{1}`… stand for the parts, in the book's language."""
        runs: list[Run] = []
        pieces = re.split(r"\{(\d)\}", self.words(template))
        for before, place in zip(pieces[::2], pieces[1::2], strict=False):
            part = parts[int(place)]
            if not part:
                runs.append(Run(before.removesuffix(" ")))
            else:
                runs += _run_together(before, part) if self.french else (Run(before), *part)
        return tuple([run for run in (*runs, Run(pieces[-1])) if run.text])

    def words(self, template: Message | str) -> str:
        text = translations(self.language).gettext(template if isinstance(template, str) else template.template)
        if not self.french:
            return text
        text = text.replace("'", "’").replace("« ", "«\u00a0")
        return re.sub(" (?=[;?!])", "\u202f", re.sub(" (?=[:»])", "\u00a0", text))

    def listed(self, items: Sequence[Text], last: Literal["and", "or"] = "and") -> Text:
        pair = Message("{0} and {1}") if last == "and" else Message("{0} or {1}")
        return self(pair, joined(items[:-1], ", "), items[-1]) if len(items) > 1 else joined(items, "")

    def some(self, items: Sequence[Text], last: Literal["and", "or"] = "and") -> Text:
        """As `listed`, but cut short: for a list that is written in full elsewhere."""
        if len(items) > _MOST_LISTED:
            kept = _MOST_LISTED - 2
            items = [*items[:kept], self(Message("{0} others"), self.number(len(items) - kept))]
        return self.listed(items, last)

    def number(self, number: int) -> Text:
        return plain(self._local(f"{number:,}" if abs(number) > 9999 else str(number)))

    def constant(self, held: Any, type_: Type) -> Text:
        """A value as a slot holds it."""
        if isinstance(type_, Options):
            return called(type_.at(held), "strong")
        if type_ == "flag":
            return self(Message("yes") if held else Message("no"))
        return self.quoted(plain(held, "quoted")) if type_ == "text" else self.number(held)

    def mean(self, number: float) -> Text:
        with speaking(self.language):
            return plain(number_text(number).replace("-", "−"))

    def chance(self, chance: Fraction) -> Text:
        with speaking(self.language):
            text = chance_text(chance)
        return plain(re.sub("(?<=[<>])", "\u00a0", text) if self.french else text)

    def link(self, rule: str) -> Text:
        found = self.ruleset.rules.get(rule)
        return (Run(heading_words(found) if found else title_words(rule), "link", anchor(rule)),)

    def declared(self, name: str, style: Style = "name") -> Text:
        """A ladder, a choice, a sheet, a die or a deck."""
        ruleset = self.ruleset
        found = ruleset.types.get(name) or ruleset.sheets.get(name)
        deck = ruleset.decks.get(name)
        description = found.description if found else deck.description if deck else ruleset.die_descriptions.get(name)
        return plain(caption(description or "").name or name_words(name), style)

    def option(self, name: str) -> Text:
        """Of whichever type has it."""
        found = (each for type_ in self.ruleset.types.values() for each in type_.options if each.name == name)
        return next((called(each, "strong") for each in found), named(name, "strong"))

    def quoted(self, text: Text) -> Text:
        return self(Message("“{0}”"), text)

    def _local(self, figure: str) -> str:
        figure = figure.replace("-", "−")
        return figure.replace(",", "\u202f").replace(".", ",") if self.french else figure


def _run_together(before: str, part: Text) -> Text:
    """French joins a preposition to what follows it: `de le` is `du`, and `de alliés` is `d’alliés`."""
    found, first = re.search(r"(?<![^\s(])(de|à|que) $", before), part[0]
    if found and not first.style:
        article, _, rest = first.text.partition(" ")
        if both := _CONTRACTIONS.get((found[1], article)):
            return Run(f"{before[: found.start()]}{both} {rest}"), *part[1:]
    if found and found[1] != "à" and fold(first.text)[:1] in tuple("aeiouœ") and fold(first.text)[:3] != "oui":
        return Run(before[:-2] + "’"), *part
    return Run(before), *part


def plain(text: str, style: Style = "") -> Text:
    return (Run(text, style),) if text else ()


def name_words(name: str) -> str:
    return " ".join(spoken(name).split()) or name


def title_words(name: str) -> str:
    words = name_words(name)
    return words[:1].upper() + words[1:]


def named(name: str, style: Style = "name") -> Text:
    return plain(name_words(name), style)


def shown_words(thing: Described) -> str:
    """As players know it. Of a value for each option, or a column, just the part before the dot."""
    return caption(thing.description).name or name_words(thing.name.partition(".")[0])


def heading_words(thing: Described) -> str:
    return caption(thing.description).name or title_words(
        thing.name.partition(".")[0] if isinstance(thing, Value) else thing.name
    )


def called(thing: Described, style: Style = "name") -> Text:
    return plain(shown_words(thing), style)


def meaning(thing: Described) -> Text:
    return plain(about(thing), "quoted")


def anchor(rule: str) -> str:
    return f"rule-{rule}"


def aside(description: str | None) -> Text:
    return plain(caption(description or "").rest.strip(), "aside")


def joined(items: Iterable[Text], between: str) -> Text:
    runs = [run for item in items if item for run in (Run(between), *item)]
    return tuple([run for run in runs[1:] if run.text])


def capital(text: Text) -> Text:
    """A name keeps its spelling."""
    if not text or text[0].style:
        return text
    return Run(text[0].text[:1].upper() + text[0].text[1:]), *text[1:]


def strong(text: Text) -> Text:
    return plain("".join([run.text for run in text]), "strong")
