"""A parsed file with the files that it extends, the order in which their statements take effect, and their merge."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePath

from attrs import evolve, field, frozen

from rulesdsl.errors import Diagnostic, Source, Span
from rulesdsl.language.statements import HEADINGS
from rulesdsl.syntax.tree import File, Statement


@frozen(eq=False)
class Family:
    """A file and its parents, in the order of `extends`. An ancestor that two parents share is one object."""

    file: File = field(repr=False)
    parents: tuple["Family", ...] = field(default=(), repr=False)
    path: Path | None = None
    """The real file, links followed. None for a text that is no file."""
    argument: str = ""
    """What names this ruleset on the command line: a bundled name, or a path."""
    errors: tuple[Diagnostic, ...] = ()
    """Why some of the parents could not be read."""

    @property
    def source(self) -> Source:
        return self.file.source

    @property
    def heading(self) -> Statement | None:
        """The `ruleset` line."""
        return next((each for each in self.file.statements if each.keyword == "ruleset" and each.name), None)

    @property
    def name(self) -> str:
        return self.heading.text if self.heading else PurePath(self.source.path).stem

    @property
    def extends(self) -> Span:
        """The `extends` line, or else the start of the file."""
        lines = (each.span for each in self.file.statements if each.keyword == "extends")
        return next(lines, Span(self.source, 1, 1, 1, 1))

    def lineage(self) -> list["Family"]:
        """Every file once, each after its parents; this one is last."""
        seen: dict[Family, None] = {}

        def visit(family: Family) -> None:
            if family not in seen:
                for parent in family.parents:
                    visit(parent)
                seen[family] = None

        visit(self)
        return list(seen)

    def steps(self) -> list[Statement]:
        """This file's changes, one by one: its declarations, and each statement under `amend` or `rule … from`."""
        return [step for each in self.declarations() for step in _steps(each)]

    def declarations(self, upto: int | None = None) -> Iterator[Statement]:
        """The top-level statements that a fork inherits, cut short after `upto` steps."""
        for each in self.file.statements:
            if each.keyword in (*HEADINGS, "example"):
                continue
            if upto is not None:
                if upto <= 0:
                    return
                left_out = len(_steps(each)) - upto
                upto = -left_out
                if left_out > 0:
                    each = evolve(each, body=each.body[:-left_out])
            yield each


def _steps(statement: Statement) -> tuple[Statement, ...]:
    if statement.origin:
        return (statement, *statement.body)
    return (statement.verb == "amend" and statement.body) or (statement,)


@frozen(eq=False)
class Fallback:
    """A rule in which its parents' values read their own `result` and not a fork's, and what lint then says."""

    rule: Statement
    warnings: tuple[Diagnostic, ...]


@frozen(eq=False)
class Merged:
    """One ruleset with its parents worked in and each `from` rule written out in full.

    No statement has a verb, a block or a placement, and each keeps the span of the file that wrote it. A name is
    declared once: a second declaration has been reported and left out. A `report` has one name. A statement that
    could not be applied is reported and left out, or left in as `broken` if others may read its name.
    """

    name: str
    description: str
    span: Span
    """The `ruleset` line, or else the start of the file."""
    statements: tuple[Statement, ...]
    """Ladders, choices, settings, dice, sheets, rules (the default first), and this file's own examples."""
    errors: tuple[Diagnostic, ...]
    """Syntax errors of every file, and what is wrong with the forks."""
    duplicates: tuple[tuple[str, Statement], ...] = ()
    """Those second declarations that are unlike the first, each with the key of its rule, if it stands in one."""
    later_rules: Mapping[Source, frozenset[str]] = {}
    """For a parent, the rules that only its forks declare. Its own call of a function doesn't mean one of those."""
    fallbacks: Mapping[str, Fallback] = {}
    """By the rule's key, for when it doesn't compile as it stands."""
    plain_braces: frozenset[Span] = frozenset()
    """The braces of texts that don't compile, and so stay as they are typed. Only the checker can fill this in."""


Merging = Callable[[Family], Merged]
"""`merge`, or a function of the layers above that adds what the checker knows."""
