"""Takes TOML as people type it, and gives valid TOML on the same lines, its data, and the place of every key.

TOML libraries keep no positions, and refuse what has one plain meaning: an accented key or a word without quotes,
curly quotes, a no-break space. This pass finds the places and repairs those; `tomllib` then reads the result.
"""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulesdsl.errors import RulesError, Source, Span
from rulesdsl.messages import Message

Keys = tuple[str, ...]
"""The path to a value from the top of the file, as it is spelled there."""

DEPTH = 16
LONGEST_NAME = 200

_BLANK = re.compile(r"[^\S\r\n]*")
_COMMENT = re.compile(r"#[^\r\n]*")
_LINE_END = re.compile(r"\r?\n|\Z")
_QUOTED = re.compile(r""""(?:[^"\\\r\n]|\\.)*+"|'[^'\r\n]*+'""")
_LONG_TEXT = re.compile(r'"""(?:[^"\\]|\\.|""?(?!"))*+"{3,5}|' r"'''(?:[^']|''?(?!'))*+'{3,5}", re.DOTALL)
_CURLY = re.compile(r'[“”„"]([^“”"\r\n]*+)[“”"]|«([^»\r\n]*+)»|[‘’]([^‘’\r\n]*+)’')
_KEY = re.compile(r"\w[\w\-'’\u0300-\u036f]*|-[\w-]*")
_NAME = re.compile(r"[\w-](?:[^\S\r\n]*+[\w\-'’\u0300-\u036f])*+")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_WORDS = re.compile(r"""[^\s,=#"'“«\[\]{}](?:[^\S\r\n]*+[^\s,=#"\[\]{}])*+""")
_BARE_VALUE = re.compile(
    r"true|false|[+-]?(?:inf|nan|(?:0|[1-9][0-9_]{0,40})(?:\.[0-9_]+)?(?:[eE][+-]?[0-9_]+)?)|0[xob][0-9a-fA-F_]{1,64}"
    r"|(?:[0-9]{4}-[0-9]{2}-|[0-9]{2}:[0-9]{2}:)[0-9TtZz :.+-]+"
)
_BAD_ESCAPE = Message("A `\\` between double quotes starts a code."), Message("Write `/`, or `\\\\`.")
# tomllib's errors have no codes, so they are told apart by their words.
_TOMLLIB_ERRORS = (
    ("overwrite|twice|Duplicate|redefine|mutate", Message("This is given twice."), Message("Keep it in one place.")),
    ("Unescaped|hex|Escaped", *_BAD_ESCAPE),
    ("character", Message("There is an invisible control character here."), Message("Type the line again.")),
    ("", Message("This can't be read as TOML."), Message('A value is a whole number, `true`, `false` or a "text".')),
)


class TomlStatement(NamedTuple):
    """A `[header]` or a `key = value`. Offsets are in the repaired text."""

    keys: Keys
    table: Keys
    """Those of the header above it, or its own."""
    start: int
    end: int
    """Of its lines, the last line end included."""
    value: tuple[int, int] | None
    """None for a header."""


class ParsedToml(NamedTuple):
    text: str
    data: Mapping[str, Any]
    statements: tuple[TomlStatement, ...]
    places: Mapping[Keys, Span]
    """Where each key is first written, with its value if it has one."""


def parse_toml(text: str, path: str) -> ParsedToml:
    """Lines end in LF or CRLF. The work is linear in the length of the text."""
    scanner = _Scanner(text, path)
    repaired = scanner.scan()
    try:
        data = tomllib.loads(repaired)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+), column \d+\)$", str(error))
        line = int(found[1]) if found else len(scanner.source.lines)
        span = Span(scanner.source, line, 1, line, len(scanner.source.lines[line - 1]) + 1)
        _, cause, hint = next(each for each in _TOMLLIB_ERRORS if re.search(each[0], str(error)))
        raise RulesError.of("party", cause, hint, span) from None
    return ParsedToml(repaired, data, tuple(scanner.statements), scanner.places)


def toml_source(text: str, path: str) -> Source:
    return Source(path, tuple(re.split(r"\r?\n", text)))


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class _Scanner:
    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.source = toml_source(text, path)
        self.starts = [0, *(end.end() for end in re.finditer("\n", text))]
        self.at = 0
        self.statements: list[TomlStatement] = []
        self.places: dict[Keys, Span] = {}
        self.repaired: list[str] = []
        self.copied = 0
        self.shift = 0
        """How much longer the repaired text is so far."""

    def scan(self) -> str:
        table: Keys = ()
        while self.at < len(self.text):
            start, value = self.at + self.shift, None
            self.blank()
            if self.line_end():
                continue
            if self.take("["):
                keys = table = self.header()
            else:
                keys, value = self.pair(table, 0)
            if not self.line_end():
                hint = Message("Give each field a line, and start a remark with `#`.")
                raise self.error(Message("The line should end here."), hint)
            self.statements.append(TomlStatement(keys, table, start, self.at + self.shift, value))
        return "".join([*self.repaired, self.text[self.copied :]])

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def repair(self, found: re.Match[str], replacement: str) -> None:
        self.repaired += [self.text[self.copied : found.start()], replacement]
        self.copied = found.end()
        self.shift += len(replacement) - len(found[0])

    def blank(self) -> None:
        if (found := self.match(_BLANK)) and found[0].strip(" \t"):
            self.repair(found, " " * len(found[0]))

    def take(self, mark: str) -> bool:
        self.blank()
        taken = self.text.startswith(mark, self.at)
        self.at += taken
        return taken

    def line_end(self) -> bool:
        self.blank()
        self.match(_COMMENT)
        return bool(self.match(_LINE_END))

    def span(self, start: int, end: int) -> Span:
        first, last = bisect_right(self.starts, start), bisect_right(self.starts, end)
        return Span(self.source, first, start - self.starts[first - 1] + 1, last, end - self.starts[last - 1] + 1)

    def error(self, cause: Message, hint: Message, at: int | None = None) -> RulesError:
        span = self.span(*[self.at if at is None else at] * 2)
        return RulesError.of("party", cause, hint, span._replace(end_column=span.column + 1))

    def check_depth(self, depth: int) -> None:
        if depth > DEPTH:
            hint = Message("A sheet holds fields, and `{{ … }}` for a field with a value for each option.")
            raise self.error(Message("This is nested deeper than the limit of {most}.", most=DEPTH), hint)

    def header(self) -> Keys:
        double = self.take("[")
        keys = self.keys((), _NAME)
        if not self.take("]") or (double and not self.take("]")):
            hint = Message('Write `[characters."Name"]`, with the name between quotes.')
            raise self.error(Message("This heading should close here with `]`."), hint)
        return keys

    def keys(self, keys: Keys, bare: re.Pattern[str]) -> Keys:
        while True:
            self.blank()
            start = self.at
            keys += (self.key(bare),)
            self.check_depth(len(keys))
            if len(keys[-1]) > LONGEST_NAME:
                cause = Message("This name is past the limit of {most} letters.", most=LONGEST_NAME)
                raise self.error(cause, Message("Shorten it."), start)
            if keys not in self.places:
                self.places[keys] = self.span(start, self.at)
            if not self.take("."):
                return keys

    def key(self, bare: re.Pattern[str]) -> str:
        if found := self.match(bare):
            if not _BARE_KEY.fullmatch(found[0]):
                self.repair(found, _quoted(found[0]))
            return found[0]
        if (text := self.quoted()) is None:
            hint = Message("A line is `field = value`, `[characters.Name]`, or a remark after `#`.")
            raise self.error(Message("A name should stand here."), hint)
        return text

    def quoted(self) -> str | None:
        if found := self.match(_QUOTED):
            try:
                return str(tomllib.loads(f"text = {found[0]}")["text"]) if "\\" in found[0] else found[0][1:-1]
            except tomllib.TOMLDecodeError:
                raise self.error(*_BAD_ESCAPE, found.start()) from None
        if found := self.match(_CURLY):
            text = found[found.lastindex or 0].strip()
            self.repair(found, _quoted(text))
            return text
        if self.text.startswith(tuple("\"'“«"), self.at):
            raise self.error(Message("This quote is never closed."), Message("Close it on the same line."))
        return None

    def pair(self, table: Keys, depth: int) -> tuple[Keys, tuple[int, int]]:
        self.blank()
        first = self.at
        keys = self.keys(table, _KEY)
        if not self.take("="):
            hint = Message("Write `{key} = …`. A name with spaces or signs stands between quotes.", key=keys[-1][:40])
            raise self.error(Message("`=` should follow `{key}`.", key=keys[-1][:40]), hint)
        self.blank()
        start = self.at + self.shift
        self.value(keys, depth + 1)
        self.places[keys] = self.span(first, self.at)
        return keys, (start, self.at + self.shift)

    def value(self, keys: Keys, depth: int) -> None:
        self.check_depth(depth)
        if self.take("{"):
            self.braces(keys, depth)
        elif self.take("["):
            self.brackets(keys, depth)
        elif not self.match(_LONG_TEXT) and self.quoted() is None:
            found = self.match(_WORDS)
            if not found:
                hint = Message('Give a whole number, `true`, `false` or a "text", or take the field out.')
                raise self.error(Message("`{key}` has no value.", key=keys[-1][:40]), hint)
            if found[0].lower() in ("true", "false"):
                self.repair(found, found[0].lower())
            elif not _BARE_VALUE.fullmatch(found[0]):
                self.repair(found, _quoted(found[0]))

    def braces(self, keys: Keys, depth: int) -> None:
        opened = self.at - 1
        hint = Message("Write `{{ one = 1, other = 2 }}` on one line, with no comma after the last.")
        if self.take("}"):
            return
        while True:
            if self.line_end() or self.text.startswith("}", self.at):
                raise self.error(Message("A field should follow inside this `{{`, on its line."), hint, opened)
            self.pair(keys, depth)
            if self.take("}"):
                return
            if not self.take(","):
                raise self.error(Message("A `,` or a `}}` is missing on this line."), hint)

    def brackets(self, keys: Keys, depth: int) -> None:
        opened, wants_value = self.at - 1, True
        while not self.take("]"):
            if self.at >= len(self.text):
                raise self.error(Message("This `[` is never closed."), Message("End the list with `]`."), opened)
            if self.line_end():
                continue
            if wants_value:
                self.value(keys, depth + 1)
            elif not self.take(","):
                cause = Message("A `,` or a `]` is missing in this list.")
                raise self.error(cause, Message("Write `[1, 2, 3]`."), opened)
            wants_value = not wants_value
