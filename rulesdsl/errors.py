"""Places in a file, the one record that says what is wrong there, and the one error that carries it."""

from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple, Self

from attrs import field, frozen

from rulesdsl.messages import NOTHING, Message, english
from rulesdsl.messages.quoting import ENGLISH, BuiltinWord, RuleLanguage
from rulesdsl.words import printable


@frozen(eq=False)
class Source:
    """A file's decoded text, whole even when it is a Markdown note."""

    path: str
    """As shown to the user."""
    lines: tuple[str, ...] = field(repr=False)
    """Without their line ends, and otherwise as saved."""
    language: RuleLanguage = ENGLISH
    inherited: Mapping[str, str] = {}
    """The names that its language would take for its own words, and that it may use all the same, by key: those of
    its parents, and an option `Tous`. `rule(input` stands for an argument."""


class Span(NamedTuple):
    """A stretch of a source. Lines and columns start at 1 and count code points; the end column is excluded."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def text(self) -> str:
        """What is written there, on one line."""
        lines = list(self.source.lines[self.line - 1 : self.end_line]) or [""]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return " ".join(map(str.strip, lines))

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.line, self.column, last.end_line, last.end_column)


@frozen
class Related:
    """A second place that a diagnostic points to."""

    span: Span
    label: Message

    @property
    def message(self) -> str:
        return english(self.label)


class Witness(NamedTuple):
    """A roll that shows a finding. Inputs are named as on the command line."""

    rule: str
    inputs: Mapping[str, int | bool | str]
    dice: Mapping[str, list[int | str]]


@frozen
class Diagnostic:
    """One thing that is wrong. Names and pieces of rule text stand between backticks."""

    code: str
    cause: Message
    """In a designer's words."""
    span: Span | None = None
    fix: Message = NOTHING
    """What would work."""
    severity: Literal["error", "warning"] = "error"
    related: tuple[Related, ...] = ()
    witness: Witness | None = field(default=None, hash=False)
    replacement: str | None = None
    """Text that would mend the span, for an editor's quick fix."""
    part: Hashable = field(default=None, repr=False)
    """What tells it from another of the same code at the same place, such as which gap of a table it is."""

    def __attrs_post_init__(self) -> None:
        """So that a fix works when it is pasted into the file, whatever the language that is spoken."""
        language = self.span.source.language if self.span else None
        if language and (language is not ENGLISH or getattr(self.cause, "quotes", None)):
            for part in ("cause", "fix"):
                object.__setattr__(self, part, getattr(self, part).quoting(language))
            related = tuple(Related(each.span, each.label.quoting(language)) for each in self.related)
            object.__setattr__(self, "related", related)
            if isinstance(self.replacement, BuiltinWord):
                object.__setattr__(self, "replacement", language.word(self.replacement))

    @property
    def message(self) -> str:
        """The cause in English, for programs."""
        return english(self.cause)

    @property
    def hint(self) -> str:
        """The fix in English, for programs."""
        return english(self.fix)

    @property
    def file(self) -> str | None:
        return self.span.source.path if self.span else None

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.span else ""
        return printable(f"{place}{self.cause + self.fix}".rstrip() + f" [{self.code}]")


class RulesError(Exception):
    """Every refusal. `code` is a lint code, or `usage`, `file`, `party`, `refused` or `unanswered`."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    @classmethod
    def of(cls, code: str, message: Message, hint: Message = NOTHING, span: Span | None = None) -> Self:
        return cls(Diagnostic(code, message, span, hint))

    @property
    def code(self) -> str:
        return self.diagnostics[0].code

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
