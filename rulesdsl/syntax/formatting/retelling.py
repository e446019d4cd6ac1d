"""Takes a piece of a rule that is shown to someone, and gives it with the keywords of the language that they speak."""

from functools import lru_cache

from rulesdsl.messages import language
from rulesdsl.messages.quoting import ENGLISH

EXPRESSION = ("let a = ", "")
CHANGE = ("let a = 0\na: ", "")
EFFECT = ("effect a: ", "")
CELLS = ("amend table a\n| ", " | 0 |")
LINES = ("", ""), ("let a = 0\n", ""), ("amend table a\n", "")
"""What has to stand before and after each kind of piece, for it to be read."""


def retold(text: str, *kinds: tuple[str, str], code: str | None = None) -> str:
    """An expression, unless other kinds are given. Only English is retold: a French file is quoted as it is written."""
    code = code or language()
    return text if code == ENGLISH.code else _retold(text, kinds or (EXPRESSION,), code)


@lru_cache(maxsize=1024)
def _retold(text: str, kinds: tuple[tuple[str, str], ...], code: str) -> str:
    from rulesdsl.language.french import rule_language
    from rulesdsl.syntax.builtins import OwnNames, with_builtins
    from rulesdsl.syntax.formatting.respelling import edited, line_edits, tokens_at
    from rulesdsl.syntax.parser import parse

    for before, after in kinds:
        file = parse(f"rule a\n{before}{text}{after}", "piece.rules")
        if file.errors or len(file.source.lines) > 2 + before.count("\n"):
            continue
        last = with_builtins(file.statements[-1], OwnNames())
        statement = last.body[0] if last.keyword == "rule" and last.body else last
        node = statement.rows[0] if statement.rows else statement.body[0] if before and statement.body else statement
        start = len(before.rpartition("\n")[2]) + 1
        edits = line_edits(tokens_at(node.span), node, rule_language(code))
        return edited(text, (each for each in edits if each.column >= start), start)
    return text
