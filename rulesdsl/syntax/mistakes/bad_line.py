"""What is known of a line that the grammar refused, and the hints that several mistakes share."""

from collections.abc import Iterable, Sequence

from attrs import frozen

from rulesdsl.errors import Diagnostic, Source, Span
from rulesdsl.language.keywords import VERBS
from rulesdsl.language.statements import BY_WORD, write_like
from rulesdsl.messages import BuiltinWord, Message, code
from rulesdsl.syntax.blocks import Blocks
from rulesdsl.syntax.mistakes.guessing import mistyped_keyword
from rulesdsl.syntax.tokens import Token, span_of
from rulesdsl.words import fold, printable

WITH_MODEL = (*BY_WORD, "line", "amend")
"""What `like` knows a correct line for."""
_NO_TOKEN = Token("", "", "", 0, 0, 0)


@frozen
class BadLine:
    source: Source
    tokens: Sequence[Token]
    """Of the statement, or else of the cell or the expression."""
    index: int
    """Of the first token that doesn't fit, which is past the last when the line ends too soon."""
    start: str
    """The grammar's rule that was being read: `start`, `expression` or `cell`."""
    expected: frozenset[str]
    blocks: Blocks

    def at(self, offset: int) -> Token:
        index = self.index + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NO_TOKEN

    @property
    def token(self) -> Token:
        return self.at(0)

    @property
    def ended(self) -> bool:
        return self.index >= len(self.tokens)

    @property
    def head(self) -> int:
        """Where the statement's keyword stands, after any verb."""
        return int(self.tokens[0].key in VERBS and len(self.tokens) > 1)

    @property
    def keyword(self) -> str:
        """`line` for a labelled line, and empty outside a statement."""
        if self.start != "start":
            return ""
        kinds = [token.kind for token in self.tokens[self.head + 1 : self.head + 2]]
        return "line" if kinds == [":"] or (self.head and kinds == ["."]) else self.tokens[self.head].key

    def span(self, first: int = 0, last: int | None = None) -> Span:
        """From one offset to another, kept within the line."""
        ends = (min(max(self.index + at, 0), len(self.tokens) - 1) for at in (first, first if last is None else last))
        return span_of(self.source, *(self.tokens[end] for end in ends))

    def text(self, first: int = 0, last: int | None = None) -> str:
        return brief(self.span(first, last).text)

    def error(
        self, cause: Message, fix: Message, span: Span | None = None, text: str | Message | None = None
    ) -> Diagnostic:
        """`text` would mend the span, which by default is the token that doesn't fit.

        Unless a message has its own values for them, `{word}` is what the span holds, `{before}` is the last token
        that fits, and `{keyword}` is the statement's.
        """
        span = span or self.span()
        values = {"word": brief(span.text), "before": self.text(-1), "keyword": self.keyword}
        cause, fix = (each.given(**values | each.values) for each in (cause, fix))
        mended = None if text is None else self.spelled(text)
        start, _, last = (mended or "").rpartition(" ")
        following = next((each for each in self.tokens if each[3:5] >= (span.end_line, span.end_column)), _NO_TOKEN)
        if isinstance(text, BuiltinWord) and start and fold(following.text) in (last, last[0]):
            mended = start  # `descends de 1` has the rest of its phrase.
        return Diagnostic("syntax", cause, span, fix, replacement=mended)

    def spelled(self, text: str | Message) -> str:
        """Rule text, in the file's language."""
        return str(code("{text}", text=text).quoting(self.source.language))

    def mistyped(self, token: Token, keywords: Iterable[str]) -> BuiltinWord | None:
        """The keyword that the token is a typing error or two away from, in the file's language."""
        return mistyped_keyword(token, keywords, self.source.language)


def brief(text: str) -> str:
    """A piece of the user's text, short and safe enough to quote between backticks."""
    return printable(text if len(text) <= 48 else text[:47] + "…").replace("`", "'")


def write(text: str | Message) -> Message:
    return Message("Write `{text}`.", text=text)


def did_you_mean(keyword: str) -> Message:
    return Message("Did you mean `{name}`?", name=BuiltinWord(keyword))


def like(keyword: str, name: str = "") -> Message:
    if keyword == "amend":
        return Message("Write it like `{line}`.", line=code("amend {name}", name=name[:40] or code("name")))
    return write_like(BY_WORD.get(keyword, "line"), name) if keyword in WITH_MODEL else write(BuiltinWord(keyword))
