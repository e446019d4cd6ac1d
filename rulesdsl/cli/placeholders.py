"""Takes a line of usage, and gives it with the words in capitals, which stand for what is typed, in the language."""

import re

from rulesdsl.messages import Message

PLACEHOLDERS = {
    each.template: each
    for each in (
        Message("ARGS"),
        Message("CODE"),
        Message("COMMAND"),
        Message("CONDITION"),
        Message("DIR"),
        Message("EXPR"),
        Message("FACES"),
        Message("FIELD"),
        Message("FILE"),
        Message("INPUT"),
        Message("NAME"),
        Message("NEW"),
        Message("OLD"),
        Message("OPTIONS"),
        Message("OUT"),
        Message("PATH"),
        Message("RULE"),
        Message("RULES"),
        Message("SHEET"),
        Message("VALUE"),
    )
}


def with_placeholders(usage: str) -> str:
    return re.sub(r"\b[A-Z]{2,}\b", lambda word: str(PLACEHOLDERS.get(word[0], word[0])), usage)
