"""Pieces of text for a terminal: colours, columns, values in words, and commands to paste."""

import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from rich.cells import cell_len, chop_cells

from rulesdsl.engine.values import Shown, written
from rulesdsl.messages import captioned, say
from rulesdsl.model import Type
from rulesdsl.model.naming import NO_NAMES, Names, shown_option
from rulesdsl.words import printable, spoken

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}


class Cell(NamedTuple):
    """Text that is safe to print, with the columns that it takes."""

    text: str
    width: int


class Pen(NamedTuple):
    """Makes users' text safe and, if there is colour, colours it. A style is `bold`, `dim red`…"""

    colour: bool = False

    def __call__(self, text: str, style: str = "") -> str:
        return _cell(text, style).text if self.colour else safe(text)

    def cell(self, text: str, style: str = "") -> Cell:
        return _cell(text, style if self.colour else "")


@lru_cache(maxsize=1024)
def _cell(text: str, style: str) -> Cell:
    """Cached, since most of a roll's cells are those of the last roll."""
    text, codes = safe(text), ";".join([str(_CODES[word]) for word in style.split()])
    return Cell(f"\x1b[{codes}m{text}\x1b[0m" if codes and text else text, cell_len(text))


BLANK, PLAIN = Cell("", 0), Pen()


def safe(text: str) -> str:
    return text if text.isprintable() else printable(text.replace("\t", " "))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def wrapped(text: str, room: int) -> list[str]:
    """Lines of at most so many columns. Those after the first are indented."""
    if cell_len(text := safe(text)) <= room:
        return [text]
    lines = textwrap.wrap(text, room - 2, break_on_hyphens=False) or [""]
    first, *others = (part for line in lines for part in chop_cells(line, room - 2) or [""])
    return [first, *(f"  {line}" for line in others)]


def joined(cells: Iterable[Cell], gap: str = " ") -> Cell:
    texts, total = [], 0
    for text, width in cells:
        if text:
            texts.append(text)
            total += width + len(gap)
    return Cell(gap.join(texts), total - len(gap)) if texts else BLANK


def columns(rows: Sequence[Sequence[Cell]], right: Collection[int] = (), widest: int = 40) -> list[str]:
    """Rows lined up. A row's last cell, or one past `widest`, runs on without widening its column."""
    sizes = [0] * max(map(len, rows), default=0)
    for row in rows:
        last = len(row) - 1
        while last >= 0 and not row[last].text:
            last -= 1
        for place in range(last + (last in right or 0 < last < len(row) - 1)):
            if sizes[place] < row[place].width <= widest:
                sizes[place] = row[place].width
    lines = []
    for row in rows:
        line = ""
        for place, (text, width) in enumerate(row):
            if text or sizes[place]:
                padding = " " * (sizes[place] - width)
                line += f"{padding}{text}  " if place in right else f"{text}{padding}  "
        lines.append(line.rstrip(" "))
    return lines


def value_text(value: Shown | tuple[Any, ...] | None, type_: Type | None = None) -> str:
    """A value as people read it. Without its type, a lone word is taken for an option."""
    if isinstance(value, tuple):
        return ", ".join([value_text(list(it) if isinstance(it, tuple) else it) for it in value]) or say("none")
    if isinstance(value, list):
        return " ".join([spoken(str(each)) for each in value]) or say("none")
    if isinstance(value, str) and type_ != "text" and (type_ or value.isidentifier()):
        return shown_option(value, type_)
    if isinstance(value, bool):
        return say("true") if value else say("false")
    return written(value)


def answer_text(value: Shown, type_: Type | None = None) -> str:
    """As `value_text`, for the table and the sheet, where a flag is a yes or a no."""
    return (say("yes") if value else say("no")) if isinstance(value, bool) else value_text(value, type_)


def all_of(clauses: Sequence[str]) -> str:
    """`a is 1 and b is 2 and c is 3`"""
    return reduce(lambda one, other: say("{others} and {last}", others=one, last=other), clauses) if clauses else ""


def each_of(clauses: Sequence[str]) -> str:
    """`a is 1, b is 2; c is 3`"""
    return reduce(lambda one, other: say("{others}; {last}", others=one, last=other), clauses)


def input_words(inputs: Mapping[str, Shown]) -> list[str]:
    """Inputs as they are typed: `skill=2`, `helped`."""
    return [name if value is True else f"{name}={written(value)}" for name, value in inputs.items()]


def inputs_text(inputs: Mapping[str, Shown]) -> str:
    """`skill=2, helped`, for people."""
    return ", ".join(input_words({name: say("false") if value is False else value for name, value in inputs.items()}))


def heading(pen: Pen, ruleset: str, rule: str, inputs: Mapping[str, Shown], names: Names = NO_NAMES) -> str:
    """`heist: action with skill=2, helped`"""
    title = captioned(pen(names.game(ruleset)), pen(names.rule(rule), "bold"))
    return say("{rule} with {inputs}", rule=title, inputs=pen(inputs_text(inputs))) if inputs else title
