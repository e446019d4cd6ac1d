"""Reads French keywords as the English terminals of the one grammar, and tells which language a file is in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from rulesdsl.errors import Source
from rulesdsl.language import french
from rulesdsl.language.french import EITHER, ENGLISH_WORDS, FRENCH, RESERVED_KEYS, SPELLINGS
from rulesdsl.language.keywords import RESERVED
from rulesdsl.words import fold


class _Token(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def key(self) -> str: ...
    @property
    def text(self) -> str: ...


THE = "THE"
"""The terminal of `les` in `garde les 2 meilleurs`."""
_APOSTROPHES = "'’‘´"
_NEXT = re.compile(rf"(?:\s*+([{_APOSTROPHES}/])\s*+|\s++)(\w*+)")
_LONGEST_PHRASE, _LONGEST_LABEL = 4, 8
_KEEPS = ("keep", "drop")
_ENDS = {fold(each): end for end in ("highest", "lowest") for each in SPELLINGS[end]}


def _spelled(english: str, *after: str) -> dict[str, tuple[str, tuple[str, ...]]]:
    return {fold(each): (english, after) for each in SPELLINGS[english] if not each.isalpha()}


_PHRASES = {
    **_spelled("unless"),
    **_spelled("in"),
    **_spelled("flag", ":"),
    **_spelled("up", ":"),
    **_spelled("down", ":"),
    **_spelled("of", "list", "NUMBER"),
    **_spelled("until"),
    **_spelled("from"),
    **{f"{article} {key}": (end, _KEEPS) for key, end in _ENDS.items() if key[-1] != "s" for article in ("le", "la")},
}
"""Several words that are one token, with the keys that it must follow, if any."""
_HALVES = {"n'est pas dans": ("not", "n'est pas"), "n'est pas": ("is", "n'est"), "jusqu'a": ("up", "jusqu'")}
"""The first of the two tokens of these phrases."""
_OPENERS = {re.split(r"\W", phrase)[0] for phrase in (*_PHRASES, *_HALVES)}
_AFTER = {
    ("at", "plus"): "most", ("at", "moins"): "least", ("or", "plus"): "more", ("or", "moins"): "less",
    ("list", "de"): "of", ("keep", "les"): THE, ("drop", "les"): THE, ("|", "sinon"): "otherwise",
    ("**", "sinon"): "otherwise",
}  # fmt: skip
"""What a word is after another."""
_ACCENTED = {
    fold(each): each
    for spellings in SPELLINGS.values()
    for spelling in spellings
    for each in re.findall(r"\w+", spelling)
}


def read_word(
    source: Source, tokens: Sequence[_Token], text: str, plain: str, start: int, end: int
) -> tuple[str, str, int]:
    """The kind, the key and the end of the token that opens with the word from `start` to `end`."""
    word, before = fold(text[start:end]), tokens[-1].key if tokens else ""
    if source.language is EITHER and word in ENGLISH_WORDS:
        return word if word in RESERVED else "NAME", word, end
    if word in _OPENERS and not _is_inherited(source.inherited, word, text[start:end]):
        phrases = dict(_phrases(text, plain, word, end))
        for phrase in reversed(phrases):
            key, after = _PHRASES.get(phrase, ("", ()))
            is_in_change = key == "until" and any(each.kind == ":" for each in tokens[:_LONGEST_LABEL])
            if key and (not after or before in after) and not is_in_change:
                return "NAME" if key == "until" else key, key, phrases[phrase]
            if phrase in _HALVES:
                key, half = _HALVES[phrase]
                return key, key, phrases[half]
    kind = RESERVED_KEYS.get(word, "NAME")
    if word == "result":
        # Programs know the result by this name, so it is no free one. It stands in for a `résultat` that is taken.
        return (word, word, end) if "resultat" in source.inherited else ("ENGLISH", "ENGLISH", end)
    if word == "de" and before == "NUMBER" and "deck" in (each.key for each in tokens[:2]):
        return kind, "of", end
    if word in source.inherited and word in SPELLINGS["any"]:
        return kind, "", end
    key = _AFTER.get((before, word)) or ("at" if word == "au" else FRENCH.english(word))
    return kind, key or ("" if word in ENGLISH_WORDS else word), end


def _is_inherited(inherited: Mapping[str, str], word: str, written: str) -> bool:
    """`devient Sauf si…` may name an option."""
    return word in inherited and (word != "sauf" or inherited[word] == written != word)


def _phrases(text: str, plain: str, phrase: str, end: int) -> Iterator[tuple[str, int]]:
    """The longer and longer runs of words that start with one, folded, each with its end."""
    for _ in range(_LONGEST_PHRASE):
        if not (found := _NEXT.match(plain, end)):
            return
        link = {None: " ", "/": "/"}.get(found[1], "'")
        if link == "'":
            yield phrase + link, found.end(1)
        word, end = text[slice(*found.span(2))].lower(), found.end()
        # In `monte dé`, the die is the amount.
        phrase += link + (word if fold(word) == "de" else fold(word))
        yield phrase, end


def tidied(token: _Token) -> str:
    """A keyword as its author chose it, in lower case and with its accents."""
    if token.key == "die":
        return FRENCH.word("die")
    text = re.sub(rf"\s*[{_APOSTROPHES}]\s*", "'", re.sub(r"\s*/\s*", "/", " ".join(fold(token.text).split())))
    return re.sub(r"\w+", lambda found: found[0] if found[0] == "de" else _ACCENTED.get(found[0], found[0]), text)


def is_french(word: str) -> bool | None:
    """For the first word of a line that no English statement starts with alone. None if it doesn't tell."""
    key = fold(word)
    if key in ENGLISH_WORDS:  # Its accent tells `scène` from `scene`.
        return word.lower() != key or None
    return FRENCH.english(key) in french.STATEMENT_WORDS or key in ("jusqu", "au") or None
