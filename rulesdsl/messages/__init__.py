"""Everything said to a person, as data: an English template with named values, worded only when it is shown.

    Message("The rule `{name}` has no result.", name=rule.name)

A template is a literal, so that Babel can extract it, and a whole sentence, so that it can be translated. A value is a
user's text, a number, or another message that stands for a noun phrase or a whole sentence. No logic reads the words.
"""

from rulesdsl.messages.catalogue import language, speaking
from rulesdsl.messages.message import (
    NOTHING,
    Message,
    Plural,
    captioned,
    code,
    english,
    listing,
    say,
    separated,
    suggest,
    verbatim,
)
from rulesdsl.messages.numbers import figure
from rulesdsl.messages.quoting import BuiltinWord

__all__ = [
    "NOTHING",
    "BuiltinWord",
    "Message",
    "Plural",
    "captioned",
    "code",
    "english",
    "figure",
    "language",
    "listing",
    "say",
    "separated",
    "speaking",
    "suggest",
    "verbatim",
]
