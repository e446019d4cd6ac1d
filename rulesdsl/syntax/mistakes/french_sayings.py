"""What a French rulebook would say, and a rule file says otherwise: `monte d'un cran`, `entre 2 et 4`, `6 et plus`."""

import re
from bisect import bisect_right
from functools import partial
from itertools import accumulate

from rulesdsl.errors import Diagnostic
from rulesdsl.language.french import FRENCH
from rulesdsl.limits import DEFAULT_LIMITS
from rulesdsl.messages import Message
from rulesdsl.syntax.lalr import reach
from rulesdsl.syntax.mistakes.bad_line import BadLine, brief, write
from rulesdsl.syntax.statements import with_one_die
from rulesdsl.syntax.tokens import Scanner, span_of
from rulesdsl.syntax.tree import Name
from rulesdsl.words import fold

_HIGH, _LOW = "(?:plus (?:haut|grand|fort|eleve)|meilleur)e?", "(?:plus (?:bas|basse|petite?|faible)|pire|moins bon)"
_SAYINGS = {
    rf"(garde|ecarte)(?: les)? (?!les )(\w+)(?: des)? {_HIGH}s(?: des)?": "{0} les {1} meilleurs",
    rf"(garde|ecarte)(?: les)? (?!les )(\w+)(?: des)? {_LOW}s?(?: des)?": "{0} les {1} pires",
    rf"(garde|ecarte) l[ea](?: de)? {_HIGH}(?: 1)?(?: de)?": "{0} le meilleur",
    rf"(garde|ecarte) l[ea](?: de)? {_LOW}(?: 1)?(?: de)?": "{0} le pire",
    r"(?:descend|baisse) (?:d' |de )?une? (?:cran|niveau|rang)": "descend de 1",
    r"monte (?:d' |de )?une? (?:cran|niveau|rang)": "monte de 1",
    r"(?:descend|baisse)(?: de)? (\w+)(?: crans?| niveaux?| rangs?)?": "descend de {0}",
    r"monte(?: de)? (\w+) (?:crans?|niveaux?|rangs?)": "monte de {0}",
    r"(explose|cumule|relance)(?: sur| a)?(?: un| les)? (\d+)(?: une fois)?": "{0} {1}",
    r"au (plus|moins) (\w+) des": "au {0} {1}",
    r"(?:au )?maximum|au mieux": "au plus",
    r"(?:au )?minimum|au pire": "au moins",
    r"pour(?: chaque)?": "par",
    r"a moins que": "sauf si",
    r"(?:est )?entre (\w+) et (\w+)": "dans {0}..{1}",
    r"(?:est |vaut )?(?:au moins|superieure? ou egale? a) (\w+)": ">= {0}",
    r"(?:est |vaut )?(?:au plus|inferieure? ou egale? a) (\w+)": "<= {0}",
    r"(?:est )?(?:superieure? a|plus (?:de|que)) (\w+)": "> {0}",
    r"(?:est )?(?:inferieure? a|moins (?:de|que)) (\w+)": "< {0}",
    r"vrai (?:/|ou) faux|oui ou non|non / oui": "oui/non",
    r"(?:de )?(\d+) a (\d+)": "{0}..{1}",
    r"(\d+) et (plus|moins)": "{0} ou {1}",
    r"comme(?: du)? texte": "en texte",
    r"(?:par|selon le|au) poids": "selon poids",
    r"ordre par": "ordre selon",
    r"(?:le |la )?(meilleur|pire|somme) (?:de|des) (\w+)": "{0}({1})",
    r"la regle (\w+)": "{0}",
    r"(\w+) (?:et|ou) (\w+)": "{0}, {1}",
}  # fmt: skip
"""Folded tokens with a space between them. Each group is one token, and is copied as it is written.

The parser has put a `1` after `le meilleur`.
"""
_FOR_FUNCTIONS = {
    "non": "not", "tire": "draw", "tirer": "draw", "total": "sum", "nombre": "count", "plus_haut": "highest",
    "plus_grand": "highest", "plus_bas": "lowest", "plus_petit": "lowest", "moins_bon": "lowest",
}  # fmt: skip
_FOR_CELLS = {"autre": "otherwise", "autres": "otherwise", "autrement": "otherwise"}
_LONGEST_LINE = 100


def saying(line: BadLine) -> Diagnostic | None:
    """One round the token that doesn't fit, and whose usual form mends the whole line."""
    tokens = line.tokens
    if line.source.language is not FRENCH or tokens[0].line != tokens[-1].line or len(tokens) > _LONGEST_LINE:
        return None
    words = [fold(each.text).replace("’", "'") if each.kind != "TEXT" else "…" for each in tokens]
    place = partial(bisect_right, list(accumulate(len(each) + 1 for each in words)))
    text = line.source.lines[tokens[0].line - 1]
    for pattern, template in _SAYINGS.items():
        for found in re.finditer(rf"(?<!\S)(?=((?:{pattern})(?!\S)))", " ".join(words)):
            first, last = place(found.start(1)), place(found.end(1) - 1)
            if not first <= line.index <= last + 1:
                continue
            usual = template.format(*(tokens[place(start)].text for start, _ in found.regs[2:]))
            span, scanner = (
                span_of(line.source, tokens[first], tokens[last]),
                Scanner(DEFAULT_LIMITS.nesting, line.source),
            )
            before, after = text[tokens[0].column - 1 : span.column - 1], text[span.end_column - 1 : tokens[-1].end - 1]
            scanner.feed(before + usual + after, span.line)
            if reach(line.start, mended := with_one_die(scanner.tokens)) > len(mended):
                cause = Message("`{word}` is `{meant}` in a rule file.", meant=brief(usual))
                return line.error(cause, write(brief(usual)), span, usual)
    return None


def meant_word(name: Name) -> str | None:
    """For a name that nothing declares, where a function or a cell is due."""
    source, line, column, _, end = name.span
    if source.language is not FRENCH:
        return None
    text = source.lines[line - 1]
    is_call, is_cell = text[end - 1 :].lstrip().startswith("("), text[: column - 1].strip(" \t*>") == "|"
    english = (_FOR_FUNCTIONS if is_call else _FOR_CELLS if is_cell else {}).get(name.key)
    return english and FRENCH.word(english)
