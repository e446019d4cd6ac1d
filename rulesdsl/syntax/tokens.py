"""Takes a line of text, and gives its tokens: words, numbers, dice, quoted texts and signs. Nothing is refused here."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from rulesdsl.errors import Source, Span
from rulesdsl.language.functions import COMPARING_FUNCTIONS, RESERVED_FUNCTIONS
from rulesdsl.language.keywords import RESERVED
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.words import fold

ENDS_OPERAND = frozenset({")", "]", "NAME", "NUMBER", "DICE", "SUFFIX", "TEXT", "true", "false", "result"})


class Token(NamedTuple):
    kind: str
    """A terminal of the grammar: `NAME`, `DICE`, a sign or a reserved word. Or else what no line can hold:
    `UNCLOSED` for a quote, `FOREIGN` for a suffix of dice, `STRAY` for a character. A comment is `COMMENT`, and a
    cell of text `PROSE`."""
    key: str
    """The terminal to try first. For a name it is the folded word, which may be a keyword. In a French file it is the
    English for that word, if it has one, and nothing for a word that is only a keyword in English."""
    text: str
    line: int
    column: int
    end: int

    def span(self, source: Source) -> Span:
        return Span(source, self.line, self.column, self.line, self.end)

    def touches(self, following: "Token") -> bool:
        return self.line == following.line and self.end == following.column


QUOTED = r'"[^"]*+"|“[^“”]*+”|«[^»]*+»'
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<DICE>      [0-9]*+[dD] (?: [0-9]++ | [%fF] | (?=\s*+\() ) )
    | (?P<DECIMAL>   [0-9]++\.[0-9]++ )
    | (?P<NUMBER>    [0-9]++(?!\w) )
    | (?P<NAME>      \w++ )
    | (?P<sign>      \.\. | \*\* | [-+<>=!]= | [-+*/<>=≤≥≠:,.|%()\[\]] )
    | (?P<TEXT>      {QUOTED} | ["“”„][^"“”]*+["“”] )
    | (?P<COMMENT>   \#.* )
    | (?P<UNCLOSED>  ["“”„«].* )
    | (?P<STRAY>     . )
    )""",
    re.VERBOSE | re.DOTALL,
)
_SUFFIX = re.compile(
    r"""(?: k[hl]? | d[hl] ) [0-9]*+
      | (?: !(?!=)(?:!(?!=))? | r[or](?=[0-9(<>=≤≥]) )
        (?: (?: [<>]=? | ==? | [≤≥] ) (?: -?[0-9]++ | (?=\() ) | [0-9]*+ )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_FUDGE_REROLL = re.compile(r"r[or]-1(?![0-9])", re.IGNORECASE | re.ASCII)
"""After other dice, `ro-1` could be a bare `ro` and a subtraction."""
_DECIMAL_COMMA = re.compile(r",[0-9]++")
_WORD = re.compile(r"\w*")
_REST_OF_DICE = re.compile(r"(?:\w|!(?!=)|[<>=≤≥]=?[0-9]?)*")
# What follows the sides in other rollers' notation. Any other word that starts like dice is a name: `d6_bonus`.
_FOREIGN = (
    r"(?ai)(?:(?:k[hlbw]?|d[hlf]?|r[ora]?|c[sfe]|min|max|m[iast]?|xo?|ie|ir|s[adf]?|even|odd|[efpthlbwu])[0-9]*)+"
)
_LONGEST_SUFFIXES = 20
_RULED_LINE = 200
"""So many dashes in a row may be a line drawn across the page, and get that message rather than a limit's."""
_NEVER_DOUBLED = frozenset({"NAME", "NUMBER", "TEXT", ":", ",", ".", "|", "*", "="})
_MOST_JUNK = 200
"""After so many stray characters, unopened brackets or doubled tokens, the rest of a line is one token."""
SIGNS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_TYPOGRAPHY = dict.fromkeys("–‒—−‐‑", "-") | {"×": "*"} | dict.fromkeys("\u200b\u2060\ufeff\u200e\u200f", " ")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@lru_cache(maxsize=1024)
def _plain_character(character: str) -> str:
    # `\w` leaves out combining accents, the vowel signs of many scripts, and the joiners of Persian.
    if unicodedata.category(character)[0] == "M" or character in "\u200c\u200d":
        return "_"
    return _TYPOGRAPHY.get(character, character)


def plain_signs(text: str) -> str:
    """The text with plain signs for typographic ones, character for character."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: _plain_character(found[0]), text)


class Scanner:
    """Gathers the tokens of one statement, over as many lines as it is fed."""

    def __init__(self, deepest: int, source: Source | None = None) -> None:
        """Without the source that it reads from, the keywords are English."""
        self.inherited = source.inherited if source else {}
        self.read_word: Callable[..., tuple[str, str, int]] | None = None
        if source and source.language is not ENGLISH:
            from rulesdsl.syntax.french import read_word

            self.read_word = partial(read_word, source)
        self.tokens: list[Token] = []
        self.comments: list[Token] = []
        self.open: list[int] = []
        """Where in `tokens` the brackets that are still open stand."""
        self.deepest = deepest
        self.too_deep = False
        """Scanning stopped early, so that hostile nesting is refused at once."""

    def feed(self, text: str, line: int, at: int = 0, shift: int = 0) -> None:
        """Scan `text` from `at`. It stands `shift` characters into its line."""
        plain, tokens, shift = plain_signs(text), self.tokens, shift + 1
        signs = junk = 0
        while found := _TOKEN.match(plain, at):
            kind = key = found.lastgroup or ""
            start, at = found.span(kind)
            if junk > _MOST_JUNK:
                tokens.append(Token("STRAY", "STRAY", text[start], line, start + shift, len(text) + shift))
                return
            if kind == "DICE":
                if (end := self._dice(plain, line, start, at, shift)) is not None:
                    at, signs = end, 0
                    continue
                kind, at = "NAME", _end(_WORD, plain, start)
            written = text[start:at]
            if kind == "NAME":
                key = fold(written)
                if self.read_word and written[0] == plain[start]:
                    kind, key, at = self.read_word(tokens, text, plain, start, at)
                    written = text[start:at]
                elif key in RESERVED:
                    kind = key
                elif written[0] != plain[start]:
                    kind = key = "STRAY"
            elif kind == "NUMBER":
                is_chance = self.read_word and not self.open and tokens and tokens[0].key == "expect"
                if is_chance and (decimals := _DECIMAL_COMMA.match(plain, at)):
                    kind, key, at = "DECIMAL", "DECIMAL", decimals.end()
                    written = text[start:at]
            elif kind == "sign":
                kind = key = SIGNS.get(plain[start:at], plain[start:at])
            token = Token(kind, key, written, line, start + shift, at + shift)
            if kind == "COMMENT":
                self.comments.append(token)
                return
            repeats = kind in _NEVER_DOUBLED and bool(tokens) and tokens[-1].kind == kind
            junk += repeats or kind == "STRAY" or (kind in (")", "]") and not self.open)
            tokens.append(token)
            signs = signs + 1 if kind in ("+", "-", "not") else 0
            if kind in ("(", "["):
                self.open.append(len(tokens) - 1)
            if len(self.open) > self.deepest or signs > _RULED_LINE + self.deepest:
                self.too_deep = True
                return
            if self.open and kind in (")", "]"):
                opening = self.open.pop()
                if opening and tokens[opening - 1].kind in ("DICE_OPEN", "SUFFIX_OPEN"):
                    at = self._suffixes(plain, line, at, shift)
            elif self.open and kind == "=":
                self._name_argument()

    def _dice(self, plain: str, line: int, start: int, at: int, shift: int) -> int | None:
        """Take dice and their suffixes, and say where they end; None if they only start a longer name."""
        if plain[at - 1] in "fF" and (reroll := _FUDGE_REROLL.match(plain, at)):
            self.tokens.append(Token("DICE", "DICE", plain[start:at], line, start + shift, at + shift))
            self.tokens.append(Token("SUFFIX", "SUFFIX", reroll[0], line, at + shift, reroll.end() + shift))
            return self._suffixes(plain, line, reroll.end(), shift)
        if plain[at - 1] != "%" and (rest := plain[at : _end(_WORD, plain, at)]):
            ours, end = at, at + len(rest)
            while ours < end and (suffix := _SUFFIX.match(plain, ours)):
                ours = suffix.end()
            if ours < end and not _is_foreign(plain[start:at], rest, plain[end : end + 1]):
                return None
        kind = "DICE_OPEN" if plain[at - 1] in "dD" else "DICE"
        self.tokens.append(Token(kind, kind, plain[start:at], line, start + shift, at + shift))
        return at if kind == "DICE_OPEN" else self._suffixes(plain, line, at, shift)

    def _suffixes(self, plain: str, line: int, at: int, shift: int) -> int:
        while found := _SUFFIX.match(plain, at):
            written, end = found[0], found.end()
            following = "" if written[-1].isdigit() else plain[end : end + 1]
            if following == "(":
                self.tokens.append(Token("SUFFIX_OPEN", "SUFFIX_OPEN", written, line, at + shift, end + shift))
                return end
            # `d6!>= 5` and `d6!>n` could explode on a match, or compare the sum.
            unsure = written[0] in "!rR" and following and following in "<>≤≥="
            unsure = unsure or (following == "!" == written[-1] and plain[end + 1 : end + 2] != "=")
            if unsure or (following.isalpha() and not _SUFFIX.match(plain, end)):
                break
            self.tokens.append(Token("SUFFIX", "SUFFIX", written, line, at + shift, end + shift))
            at = end
        if plain[at : at + 1].isalnum() or found:
            end = _end(_REST_OF_DICE, plain, at)
            self.tokens.append(Token("FOREIGN", "FOREIGN", plain[at:end], line, at + shift, end + shift))
            return end
        return at

    def _name_argument(self) -> None:
        tokens, opening = self.tokens, self.open[-1]
        is_name = tokens[-2].kind == "NAME" or fold(tokens[-2].text) in self.inherited
        if opening and is_name and tokens[-3].kind in ("(", ","):
            called = tokens[opening - 1]
            is_chance = called.key == "chance" and opening == 2 and tokens[0].key == "expect"
            is_later = called.key in COMPARING_FUNCTIONS and tokens[-3].kind == ","
            compares = called.key in RESERVED_FUNCTIONS or (is_later and tokens[opening + 1].key != "ARGUMENT")
            is_inherited = self.inherited and f"{fold(called.text)}({fold(tokens[-2].text)}" in self.inherited
            if is_inherited or (called.kind == "NAME" and not compares and not is_chance):
                tokens[-2] = tokens[-2]._replace(kind="NAME", key="ARGUMENT")


def _is_foreign(dice: str, rest: str, following: str) -> bool:
    known = len(rest) <= _LONGEST_SUFFIXES and bool(re.fullmatch(_FOREIGN, rest))
    if dice[0].isdigit():
        return known or bool(re.fullmatch(r"(?ai)(?:[a-z]{1,3}[0-9]+)*[a-z]{0,3}", rest))
    # Without a count, only a suffix with its number is taken for dice: `d6r1`, but not `d6s` or `dfx`.
    is_cut_short = following in ("<", ">") or (following == "-" and rest.lower() in ("ro", "rr"))
    return known and dice[-1].isdigit() and (not rest.isalpha() or is_cut_short)


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def open_bracket(tokens: Sequence[Token]) -> int | None:
    """Where the innermost bracket that is still open stands."""
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.kind in ("(", "["):
            opened.append(at)
        elif token.kind in (")", "]") and opened:
            opened.pop()
    return opened[-1] if opened else None


def span_of(source: Source, first: Token, last: Token) -> Span:
    return Span(source, first.line, first.column, last.line, last.end)


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def inside_quotes(token: Token) -> tuple[str, int]:
    """A text as written, and how many characters come before it in its line. Prose may have no quotes."""
    if token.kind == "PROSE" and not re.fullmatch(QUOTED, token.text):
        return token.text, token.column - 1
    inside = token.text[1:-1]
    if token.text[0] == "«":
        # French sets spaces inside its guillemets, and they are no part of the text.
        return inside.strip(), token.column + len(inside) - len(inside.lstrip())
    return inside, token.column
