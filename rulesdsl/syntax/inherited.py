"""Tells which names a language reserves, and which of those a file may use all the same because it inherits them."""

from collections.abc import Iterable, Sequence

from rulesdsl.language.french import EITHER, RESERVED_KEYS, SPELLINGS
from rulesdsl.language.functions import RESERVED_FUNCTIONS
from rulesdsl.language.keywords import RESERVED
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.builtins import declared_names, function_named
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold


def is_reserved(key: str, language: RuleLanguage) -> bool:
    """For a name. `result` is the same value in any file."""
    is_english = key in RESERVED and key != "result"
    return is_english if language is ENGLISH else key in RESERVED_KEYS or (is_english and language is EITHER)


def is_reserved_for_rules(key: str, language: RuleLanguage) -> bool:
    return function_named(key, language) in RESERVED_FUNCTIONS


def inherited_names(statements: Sequence[Statement], language: RuleLanguage) -> dict[str, str]:
    """`Source.inherited`, for a file of this language whose ancestors hold these statements."""
    found = reserved_among((name.text for name in declared_names(statements)), language)
    found |= options_named_any(statements) if language is not ENGLISH else {}
    rules = [it.key for it in statements if it.keyword == "rule" and is_reserved_for_rules(it.key, language)]
    inputs = [it.key for each in statements for it in (each, *each.body) if it.keyword in ("input", "setting", "ask")]
    return found | {f"{rule}({name}": rule for rule in rules for name in ("", *inputs)}


def options_named_any(statements: Sequence[Statement]) -> dict[str, str]:
    """In a French cell, `Tous` is the option of that name if there is one. English keeps `any` as it was released."""
    options = (it for each in statements for it in each.body if it.keyword == "option" and it.verb != "remove")
    return {each.key: each.text for each in options if each.key in SPELLINGS["any"]}


def reserved_among(names: Iterable[str], language: RuleLanguage) -> dict[str, str]:
    return {fold(name): name for name in names if is_reserved(fold(name), language)}
