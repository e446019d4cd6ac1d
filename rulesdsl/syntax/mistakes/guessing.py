"""Takes a broken line's tokens, and gives the statement that was most likely meant, so that its name stays known."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import evolve

from rulesdsl.errors import Span
from rulesdsl.language.french import FRENCH
from rulesdsl.language.keywords import RESERVED, RESULT, VERBS
from rulesdsl.language.moves import MOVES
from rulesdsl.language.statements import AMENDABLE, BY_WORD, HEADINGS, STATEMENTS, WITH_LINES, WITH_OPTIONS, Keyword
from rulesdsl.messages import BuiltinWord
from rulesdsl.messages.quoting import RuleLanguage
from rulesdsl.syntax.blocks import Blocks
from rulesdsl.syntax.tokens import Token, composed, span_of
from rulesdsl.syntax.tree import Name, Statement
from rulesdsl.words import fold, nearest

KEYWORDS = sorted([*BY_WORD, *VERBS])
# Folded, as words are when they are looked up. These are what people write for a French keyword.
NEARLY_FRENCH = {
    "regles": "ruleset", "herite": "extends", "parametre": "setting", "feuille": "sheet", "tableau": "table",
    "rapport": "report", "affiche": "report", "demander": "ask", "exiger": "require", "requiert": "require",
    "trier": "order", "jet": "roll", "lancer": "roll", "attendu": "expect", "ajouter": "add", "remplacer": "replace",
    "retirer": "remove", "supprimer": "remove", "supprime": "remove", "piste": "track", "jouer": "play",
    "modifier": "amend", "amender": "amend", "question": "ask", "rapporte": "report", "attends": "expect",
    "attendre": "expect", "etendre": "extends", "enleve": "remove", "variable": "let", "compteur": "track",
}  # fmt: skip
OTHER_KEYWORDS = {
    "output": "result", "return": "result", "var": "let", "const": "let", "set": "let", "function": "rule",
    "def": "rule", "import": "extends", "include": "extends", "enum": "choice", "param": "input", "assert": "expect",
    "delete": "remove", "override": "replace", "test": "example", "character": "sheet",
}  # fmt: skip
CHANGES = [verb.split()[0] for verb in MOVES if verb != "add"]
"""The words that can start what follows a label."""


def mistyped(word: str, keywords: Sequence[str]) -> str | None:
    """The keyword that is one or two typing errors away."""
    close = nearest(word, keywords) if len(word) > 1 else None
    if not close or abs(len(close) - len(word)) > 1:
        return None
    typos = max((Counter(word) - Counter(close)).total(), (Counter(close) - Counter(word)).total())
    return close if typos <= 1 + (len(close) > 5) else None


def mistyped_keyword(token: Token, keywords: Iterable[str], language: RuleLanguage) -> BuiltinWord | None:
    spellings = {fold(language.word(each)).partition(" ")[0]: each for each in keywords}
    is_meant = language is FRENCH and token.key in ("dice", "die")  # `dés` is no slip for `est`.
    close = mistyped(fold(token.text), list(spellings)) if token.kind == "NAME" and not is_meant else None
    return BuiltinWord(spellings[close]) if close else None


def meant_keyword(token: Token) -> str | None:
    """In whichever language, since a guess only keeps a name known."""
    key = token.key or fold(token.text)
    key = key if key in KEYWORDS else FRENCH.english(key) or key
    if key in KEYWORDS:
        return key
    if token.kind != "NAME":
        return None
    french = mistyped_keyword(token, KEYWORDS, FRENCH) if len(key) > 4 else None
    return NEARLY_FRENCH.get(key) or OTHER_KEYWORDS.get(key) or mistyped(key, KEYWORDS) or french


def _is_keyword(token: Token) -> bool:
    return token.key in KEYWORDS or fold(token.text) in KEYWORDS


def is_word(token: Token) -> bool:
    return token.kind == "NAME" or token.kind in RESERVED


def name_run(tokens: Sequence[Token]) -> int:
    """How many tokens from the first could be one name, written with spaces, hyphens or apostrophes."""
    end = 0
    for at, token in enumerate(tokens[:20]):
        if is_word(token) or token.kind in ("NUMBER", "DICE"):
            if at and token.key in ("from", "on", "per", "before", "after", "with"):
                break
            end = at + 1
        elif not (at and tokens[at - 1].touches(token) and (token.kind == "-" or token.text in "'’")):
            break
    return end


def joined(tokens: Sequence[Token]) -> str:
    """Several words as one name."""
    return composed("_".join(token.text for token in tokens if token.kind not in ("-", "STRAY")))


def takes_lines(blocks: Blocks) -> bool:
    return bool(blocks.above and blocks.above.keyword in WITH_LINES)


def takes_options(blocks: Blocks) -> bool:
    block = blocks.block
    return bool(block and block.keyword in WITH_OPTIONS and not block.body and block.verb != "remove")


def starts_a_change(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and (tokens[0].kind in ("+", "-") or tokens[0].key in CHANGES)


def starts_a_type(tokens: Sequence[Token]) -> bool:
    keys = [token.key for token in tokens[:3]]
    return keys[:1] in (["flag"], ["list"]) or ".." in keys


def _outdented(first: Token, blocks: Blocks) -> bool:
    """Indentation means nothing in a good line, but it hints that a broken one starts a block."""
    return first.column == 1 and (not blocks.above or blocks.above.span.column > 1)


def is_labelled(tokens: Sequence[Token], blocks: Blocks) -> bool:
    """Whether a broken line is a labelled line or an option, though it may lack its colon."""
    first, rest = tokens[0], tokens[1:]
    is_keyword = _is_keyword(first)
    if rest and rest[0].kind == ":":
        if is_keyword:
            return takes_lines(blocks) and starts_a_change(rest[1:])
        if starts_a_type(rest[1:]) or [token.kind for token in rest[1:3]] == ["NAME", ","]:
            return False
        return takes_lines(blocks) or takes_options(blocks) or starts_a_change(rest[1:])
    if is_keyword or not (is_word(first) or first.kind == "DICE") or (rest and rest[0].key in ("on", "from")):
        return False
    if takes_options(blocks):
        return not (rest and rest[0].kind == "NAME" and meant_keyword(first))
    if not takes_lines(blocks) or (_outdented(first, blocks) and not starts_a_change(rest)):
        return False
    run = name_run(tokens)
    if tokens[run : run + 1] and tokens[run].kind in (":", "="):
        after = tokens[run + 1 :]
        return (starts_a_change(after) and not starts_a_type(after)) or starts_a_change(rest)
    return not meant_keyword(first) or (starts_a_change(rest) and meant_keyword(first) != "result")


def guess(tokens: Sequence[Token], span: Span, blocks: Blocks) -> Statement | None:
    """None if there is no telling. The line then leaves the blocks around it as they were."""
    if is_labelled(tokens, blocks):
        keyword: Keyword = "option" if takes_options(blocks) else "line"
        name = _name(tokens, span, (":", "TEXT", "") if keyword == "option" else (":",))
        return Statement(keyword=keyword, span=span, name=name, broken=True)
    verb: Any = ""
    meant, rest = meant_keyword(tokens[0]), tokens[1:]
    if (rest and rest[0].kind == ".") or lacks_block(tokens, blocks):
        return None
    if shaped := lacks_keyword(tokens, blocks):
        meant, rest = shaped, tokens
    elif meant in VERBS and rest:
        verb = meant
        if len(rest) > 1 and rest[1].kind == ".":
            block, name = _name(rest, span), _name(rest[2:], span, (":",))
            return Statement(keyword="line", span=span, verb=verb, block=block, name=name, broken=True)
        meant = meant_keyword(rest[0]) if rest[0].kind == "result" or (rest[1:2] and rest[1].kind != ":") else None
        if verb == "amend" and meant not in AMENDABLE:
            meant = "rule"
        elif not meant or meant in (*VERBS, *HEADINGS, "example"):
            meant = "name" if verb == "remove" else "option" if takes_options(blocks) else "let"
        else:
            rest = rest[1:]
    elif not meant and tokens[0].kind == "NAME":
        # An unknown word in the keyword's place; or one word alone, which its indentation tells apart.
        alone = not rest or rest[0].kind == "TEXT"
        rest = tokens if alone else rest
        meant = _by_shape(rest, blocks)
        if not meant and [token.kind for token in rest] in (["NAME"], ["NAME", "TEXT"]):
            meant = "rule" if _outdented(tokens[0], blocks) else "pool" if alone else None
    elif tokens[0].kind in ("DICE", "DICE_OPEN") and blocks.block and blocks.block.keyword == "rule":
        meant = "result"
    if not meant or meant in VERBS:
        return None
    keyword = "name" if meant == "name" else "option" if meant == "option" else BY_WORD[fitting(meant, tokens, blocks)]
    rest = rest[1:] if rest and rest[0].kind in (":", "=") else rest
    if keyword == "result":
        name = Name(RESULT, tokens[0].span(span.source))
    else:
        ends = {"rule": ("from", "TEXT", ":", ""), "let": ("=", "per"), "pool": ("=", "TEXT", ""), "table": ("on",)}
        name = (
            _name(rest, span, ends.get("rule" if keyword == "scene" else keyword, (":", "per", "")))
            if STATEMENTS[keyword].named
            else None
        )
    body = _options(rest[1:], span) if keyword in WITH_OPTIONS and verb != "amend" else ()
    guessed = Statement(keyword=keyword, span=span, verb=verb, name=name, body=body, broken=True)
    return evolve(guessed, keyword="rule", is_scene=True) if keyword == "scene" else guessed


def lacks_block(tokens: Sequence[Token], blocks: Blocks) -> bool:
    """Whether a line is `add label: +1` or the like, without the value that it should stand under."""
    if len(tokens) < 4 or tokens[0].key not in ("add", "replace") or tokens[1].kind != "NAME" or takes_options(blocks):
        return False
    rest = tokens[4:] if tokens[2].key in ("before", "after") else tokens[2:]
    return bool(rest) and rest[0].kind == ":" and starts_a_change(rest[1:]) and not starts_a_type(rest[1:])


def lacks_keyword(tokens: Sequence[Token], blocks: Blocks) -> str | None:
    """The keyword to put before a line that starts with its name, as `score = d6` does."""
    if tokens[0].kind != "NAME" or _is_keyword(tokens[0]) or meant_keyword(tokens[0]) == "result":
        return None
    return _by_shape(tokens, blocks)


def _by_shape(tokens: Sequence[Token], blocks: Blocks) -> str | None:
    """What a line declares, by what follows the name that it starts with."""
    inside = blocks.block.keyword if blocks.block else ""
    rest = tokens[3:] if len(tokens) > 3 and tokens[1].kind == "per" else tokens[1:]
    link = rest[0].key if rest else ""
    if link == ":" and [token.kind for token in rest[1:3]] == ["NAME", ","]:
        return "ladder"
    if link == ":":
        return {"rule": "input", "sheet": "field", "example": None}.get(inside, "setting")
    if link == "=":
        return {"rule": "let", "sheet": "let", "example": "dice"}.get(inside, "setting")
    return {"on": "table", "from": "rule", "with": "roll" if inside == "example" else None}.get(link)


def fitting(keyword: str, tokens: Sequence[Token], blocks: Blocks) -> str:
    """`dice`, `die` and `roll` are easily taken for one another, and for a pool."""
    lists_faces = any(token.kind == ":" for token in tokens)
    if blocks.block and blocks.block.keyword == "example":
        return "dice" if keyword == "die" and not lists_faces else keyword
    if keyword in ("dice", "roll"):
        return "die" if keyword == "dice" and lists_faces else "pool"
    return keyword


def _name(tokens: Sequence[Token], span: Span, ends: Sequence[str] = ()) -> Name | None:
    """Several words are one name if one of `ends` follows them, where an empty one is the end of the line."""
    if tokens and tokens[0].kind == "TEXT":
        return Name(composed("_".join(tokens[0].text[1:-1].split())), tokens[0].span(span.source))
    run = name_run(tokens)
    if not run:
        return None
    if (tokens[run].key if run < len(tokens) else "") not in ends or starts_a_type(tokens[1:run]):
        run = 1
    return Name(joined(tokens[:run]), span_of(span.source, tokens[0], tokens[run - 1]))


def _options(tokens: Sequence[Token], span: Span) -> tuple[Statement, ...]:
    """Each word, and each run of words, since either a comma or a `_` may be missing."""
    starts = [at for at, token in enumerate(tokens) if is_word(token) or token.kind in ("TEXT", "DICE")]
    guesses = (_name(tokens[at : at + 20], span, ends) for at in starts for ends in ((), (",", "TEXT", "")))
    names = {name.key: name for name in guesses if name}
    return tuple(Statement(keyword="option", span=name.span, name=name, broken=True) for name in names.values())
