"""What may be written in a scene, where not every value can be read from every statement."""

from rulesdsl.check.scenes.scope import in_ending, in_round
from rulesdsl.completion.cursor import Cursor
from rulesdsl.completion.index import Symbol, keywords
from rulesdsl.language.keywords import VERBS
from rulesdsl.language.statements import ENDINGS, HOLDS, IN_ROUND, PLACED
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold

HELD = tuple(each for each in dict.fromkeys((*HOLDS["scene"], *HOLDS["rule"])) if each not in ("ask", "order"))


def keyword_of(cursor: Cursor) -> str:
    """Of the cursor's statement. Nothing for a labelled line or a row."""
    tokens = cursor.before[1:] if cursor.before and cursor.before[0].key in VERBS else cursor.before
    if not tokens or tokens[0].kind == "|" or any(each.kind in (":", ".") for each in tokens[1:2]):
        return ""
    return tokens[0].key


def readable(values: list[Symbol], scene: Statement, block: Statement, cursor: Cursor) -> list[Symbol]:
    """`scene` is whole, and `block` is what the file says of it, or an example."""
    keyword, line = keyword_of(cursor), cursor.lines[0][0]
    above = [each for each in block.body if each.span.line < line]
    of_round = {each.key: each for each in in_round(scene) if each.keyword != "effect"}
    if keyword in ("track", "require", "at"):
        return [each for each in values if each.kind in ("input", "setting", "track")]
    if not keyword:  # A line or a row is read with the value that holds it.
        edited = cursor.before[1:2] if cursor.before and cursor.before[0].key in VERBS else []
        is_in_round = any(key in of_round for key in [fold(it.text) for it in edited] or [it.key for it in above[-1:]])
    else:
        is_past = any(each.keyword in ENDINGS for each in above)
        is_in_round = keyword in IN_ROUND or (keyword in PLACED and not is_past)
    below = {each.key for each in block.body if each.span.line > line and each.keyword != "effect" and not each.verb}
    hidden = {*in_ending(scene), *(below & of_round.keys())} if is_in_round else set(of_round)
    found = [each for each in values if not (each.statement and each.statement.key in hidden)]
    return found + keywords(ROUNDS) * any(each.keyword == "at" for each in scene.body)
