"""What lint looks for. A kind of finding is one file here, which declares a `Check`, and a line in `lint.CHECKS`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from typing import Any, Literal, NamedTuple

from rulesdsl.engine.bounds.ranges import Holder, Ranges
from rulesdsl.engine.exact.runner import Table
from rulesdsl.engine.roll.trace import Trace
from rulesdsl.errors import Diagnostic, RulesError, Span
from rulesdsl.linter.prover.reachability import Prover
from rulesdsl.linter.prover.slicing import Slice
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.model import Ruleset


class Lesson(NamedTuple):
    """What `rulesdsl explain` teaches of a code, with a file that has the finding."""

    title: Message
    text: Message
    bad: str
    mend: tuple[str, str]
    """A piece of that file, and what to put in its place."""
    severity: Literal["error", "warning"] = "error"
    parents: tuple[tuple[str, str], ...] = ()
    """The name and text of each file that it extends."""
    suffix: str = ".rules"

    @property
    def good(self) -> str:
        return self.bad.replace(*self.mend)

    def written_in(self, language: RuleLanguage) -> "Lesson":
        if language is ENGLISH:
            return self
        bad, good = (_laid_out(language.rewritten(each)) for each in (self.bad, self.good))
        parents = tuple((name, language.rewritten(text)) for name, text in self.parents)
        return self._replace(bad=bad, mend=(bad, good), parents=parents)


def _laid_out(text: str) -> str:
    """Other words have other widths. A note, or a file with a syntax error, stays as it is."""
    from rulesdsl.syntax.formatting.layout import format_text

    try:
        return format_text(text, "lesson.rules")
    except RulesError:
        return text


class Goal(NamedTuple):
    """A line, a row or an outcome that some roll should reach."""

    span: Span
    possible: Callable[[Ranges], bool]
    """False if these intervals rule it out."""
    warning: Callable[[], Diagnostic]
    undecided: Message


class Goals(NamedTuple):
    """Those that one search settles."""

    by_key: Mapping[Any, Goal]
    slice: Callable[[int], Slice]
    """What to search, given the first free slot."""
    reached: Callable[[Table], Set[Any]] = set
    """The keys that its outcomes reach."""


PendingErrors = tuple[Holder | None, int, Iterator[Diagnostic]]
"""What may fail, how many requires come before it, and the search for its errors, not yet started."""


class Check(NamedTuple):
    """The lesson for each of its codes, and whichever ways it has of finding them."""

    lessons: Mapping[str, Lesson]
    errors: Callable[[Prover], Iterable[PendingErrors]] = lambda _: ()
    goals: Callable[[Prover], Iterable[Goals]] = lambda _: ()
    covered: Callable[[Prover, Trace], Iterable[Span]] = lambda *_: ()
    """The goals that one roll reached."""
    warnings: Callable[[Ruleset, Collection[str]], Iterable[Diagnostic]] = lambda *_: ()
    """About the whole ruleset, given the rules that refuse every roll."""
    costly: bool = False
    """Its goals are searched after the others, with the budget that they leave."""
