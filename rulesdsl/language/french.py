"""The French for every keyword and function. The first spelling is the one that is written, and the others are read."""

import re
from collections.abc import Mapping

from rulesdsl.language.french_samples import SAMPLES
from rulesdsl.language.keywords import RESERVED
from rulesdsl.messages import language
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.words import fold

STATEMENT_WORDS = {
    "ruleset": "jeu", "extends": "étend", "rule": "règle", "scene": "scène", "ladder": "échelle", "choice": "choix",
    "setting": "réglage", "die": "dé", "deck": "paquet", "sheet": "fiche", "example": "exemple", "input": "entrée",
    "field": "champ", "pool": "réserve", "let": "soit", "table": "table", "result": "résultat", "report": "annonce",
    "ask": "demande", "require": "exige", "note": "note", "effect": "effet", "order": "ordre", "track": "jauge",
    "play": "joue", "until": "jusqu'à, jusqu'à ce que, jusqu'à ce qu'", "roll": "lance", "dice": "dés",
    "expect": "attend", "amend": "modifie", "add": "ajoute", "replace": "remplace", "remove": "retire",
}  # fmt: skip
_LINKS = {
    "before": "avant", "after": "après", "from": "d'après", "on": "sur", "by": "selon", "weight": "poids",
    "as": "en", "text": "texte", "gives": "donne", "with": "avec", "flag": "oui/non", "list": "liste", "of": "de, d'",
    "any": "tout, toute, tous, toutes", "otherwise": "sinon", "blank": "vierge, vierges", "it": "face",
    "rounds": "tours, rounds", "round": "tour, round", "to": "à", "or more": "ou plus", "or less": "ou moins",
    "if": "si", "then": "alors", "else": "sinon", "unless": "sauf si, sauf", "per": "par", "and": "et", "or": "ou",
    "not": "pas", "is": "est", "is not": "n'est pas", "in": "dans, est dans", "not in": "pas dans, n'est pas dans",
    "true": "vrai", "false": "faux",
}  # fmt: skip
_MOVES = {
    "at most": "au plus", "at least": "au moins", "become": "devient", "up": "monte de, monte d', monte",
    "down": "descend de, descend d', descend", "keep": "garde", "drop": "écarte", "explode": "explose",
    "compound": "cumule", "reroll": "relance", "forever": "indéfiniment", "up to": "jusqu'à", "times": "fois",
}  # fmt: skip
_FUNCTIONS = {
    "sum": "somme", "count": "compte", "only": "seulement", "highest": "meilleur, meilleurs, meilleure, meilleures",
    "lowest": "pire, pires", "matches": "identiques", "matched": "appariés, appariées", "straight": "suite",
    "sets": "groupes", "singles": "isolés, isolées", "pairs": "paires", "without": "sans",
    "unblocked": "non_parés, non_parées", "rolls": "jets", "each": "chaque", "draw": "pioche", "min": "min",
    "max": "max", "abs": "abs", "remainder": "reste", "ceil": "arrondi_sup", "capacity": "capacité",
    "again": "relance", "faces": "faces", "chance": "chance", "after": "après", "row": "ligne",
}  # fmt: skip
SPELLINGS: Mapping[str, tuple[str, ...]] = {
    english: tuple(french.split(", ")) for english, french in (STATEMENT_WORDS | _LINKS | _MOVES | _FUNCTIONS).items()
}
_SYNONYMS = {"time": "times", "or higher": "or more", "or fewer": "or less", "or lower": "or less"}
"""English has these too, and French no more than one."""
_HALVES = {"at": "au", "most": "plus", "least": "moins", "more": "plus", "less": "moins"}
"""Words that are keywords only in a phrase."""

ENGLISH_WORDS = frozenset(word for phrase in (*SPELLINGS, *_SYNONYMS) for word in phrase.split())
PHRASES = frozenset(phrase for phrase in (*SPELLINGS, *_SYNONYMS) if " " in phrase)
# Of two meanings the first is kept: which one a word has is for the scanner to say.
_BY_KEY = {fold(each): english for english, spellings in reversed(list(SPELLINGS.items())) for each in spellings}
_BY_KEY["sinon"] = "else"
FUNCTION_KEYS = {fold(each): english for english in _FUNCTIONS for each in SPELLINGS[english]}
RESERVED_KEYS = {key: english for key, english in _BY_KEY.items() if english in RESERVED and key.isalpha()}
"""A French file reserves these in place of the English ones."""

_KEEPING = r"\b((?:keep|drop) (?:highest|lowest))(?: ([0-9]+))?"
_PIECES = (
    r"""(?x) \{\{result\}\} | \#.* | \{\{ | \{[^{}]*\} | "[^"]*" | """
    + "|".join(rf"\b{phrase}\b".replace(" ", r"\ ") for phrase in PHRASES)
    + r"| \w+ | (?<=[\w}]):(?=\s|$)"
)


class French(RuleLanguage):
    code = "fr"
    colon = " :"

    def word(self, english: str, following: str = "") -> str:
        english = _SYNONYMS.get(english, english)
        if english not in SPELLINGS:
            french = " ".join(_HALVES.get(each) or SPELLINGS.get(each, (each,))[0] for each in english.split())
        else:
            french = SPELLINGS[english][0]
        if french.split(" ")[-1] == "de" and elides(following):
            return f"{french[:-1]}'{following}"
        return f"{french} {following}" if following else french

    def change(self, verb: str, amount: str) -> str:
        """`keep highest 2` is `garde les 2 meilleurs`."""
        move, _, end = verb.partition(" ")
        if move not in ("keep", "drop"):
            return self.word(verb, amount)
        one, several, *_ = SPELLINGS[end]
        return self.word(move, f"le {one}" if amount == "1" else f"les {amount} {several}")

    def english(self, key: str) -> str:
        return _BY_KEY.get(key, "")

    def rewritten(self, template: str) -> str:
        def piece(found: re.Match[str]) -> str:
            return SAMPLES.get(found[0]) or (self.word(found[0]) if found[0][0].isalpha() else found[0])

        if kept := re.search(_KEEPING, template):
            move = self.change(kept[1], kept[2] or "1")
            return self.rewritten(template[: kept.start()]) + move + self.rewritten(template[kept.end() :])
        return re.sub(_PIECES, piece, template)

    def __reduce__(self) -> str:
        return "FRENCH"


class Either(French):
    """For an expression on the command line, which takes the words of both. Messages quote the language spoken."""

    code = ""

    def word(self, english: str, following: str = "") -> str:
        return spoken_keywords().word(english, following)

    def english(self, key: str) -> str:
        return key if key in ENGLISH_WORDS else super().english(key) or key

    def rewritten(self, template: str) -> str:
        return spoken_keywords().rewritten(template)

    def __reduce__(self) -> str:
        return "EITHER"


FRENCH, EITHER = French(), Either()


def rule_language(code: str) -> RuleLanguage:
    """The keywords that go with a spoken language."""
    return FRENCH if code == FRENCH.code else ENGLISH


def spoken_keywords() -> RuleLanguage:
    return rule_language(language())


def elides(following: str) -> bool:
    """Whether `de` is `d'` before this. Nothing says whether an h is mute, and `de` is read either way."""
    return fold(following[:1])[:1] in tuple("aeiou") and fold(following) != "apres"  # `d'après` is a keyword.
