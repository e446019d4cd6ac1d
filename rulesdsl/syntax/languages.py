"""Takes a rule file's lines, and tells its language by the keyword of its first statement."""

import re

from attrs import evolve

from rulesdsl.errors import Source
from rulesdsl.language.functions import FUNCTIONS
from rulesdsl.language.keywords import RESERVED, VERBS
from rulesdsl.language.statements import BY_WORD
from rulesdsl.messages import language
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.lines import rule_text
from rulesdsl.syntax.tokens import plain_signs
from rulesdsl.words import fold

_FIRST_WORD = re.compile(r"\s*+(\w++)(?!\s*:)")
_WORDS = re.compile(r"(?<![\w!])(?![dD][0-9%(])[^\W\d][\w\u0300-\u036f]*")
_COMMON = {"result", *FUNCTIONS}
_IN_BOTH = {"scene", "table", "note"}
_ONLY_ENGLISH = {*BY_WORD, *VERBS} - _IN_BOTH


def in_its_language(source: Source, otherwise: RuleLanguage = ENGLISH) -> Source:
    """A keyword that both languages have, or a mistyped one, leaves it to the next line."""
    found = _language(source) or otherwise
    return source if found is source.language else evolve(source, language=found)


def takes_both_languages(expression: str) -> bool:
    """Most hold nothing but dice and English, and are spared the work."""
    if language() != ENGLISH.code:
        return True
    if not (keys := set(map(fold, _WORDS.findall(expression))) - _COMMON):
        return False
    from rulesdsl.language.french import EITHER

    return any(EITHER.english(key) != key or key in RESERVED for key in keys)


def _language(source: Source) -> RuleLanguage | None:
    for fence in rule_text(source):
        for number, start in fence.lines:
            line = source.lines[number - 1]
            if found := _FIRST_WORD.match(plain_signs(line), start):
                word = line[slice(*found.span(1))]
                if fold(word) in _ONLY_ENGLISH:
                    return ENGLISH
                if word.lower() in _IN_BOTH:
                    continue
                from rulesdsl.language.french import FRENCH
                from rulesdsl.syntax.french import is_french

                if is_french(word):
                    return FRENCH
    return None
