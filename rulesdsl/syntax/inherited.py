"""Keeps a name usable in a file that reserves its word, when the file inherits it from one of the other language."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rulesdsl.errors import Source
from rulesdsl.language.french import EITHER, RESERVED_KEYS
from rulesdsl.language.functions import RESERVED_FUNCTIONS
from rulesdsl.language.keywords import RESERVED
from rulesdsl.messages.quoting import ENGLISH, RuleLanguage
from rulesdsl.syntax.builtins import declared_names, function_named
from rulesdsl.syntax.lalr import UnexpectedToken
from rulesdsl.syntax.tokens import Token
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold

_MOST_TRIES = 64
_VALUES = ("true", "false", "result")


def is_reserved(key: str, language: RuleLanguage) -> bool:
    """For a name. `result` is the same value in any file."""
    is_english = key in RESERVED and key != "result"
    return is_english if language is ENGLISH else key in RESERVED_KEYS or (is_english and language is EITHER)


def is_reserved_for_rules(key: str, language: RuleLanguage) -> bool:
    return function_named(key, language) in RESERVED_FUNCTIONS


def inherited_names(statements: Sequence[Statement], language: RuleLanguage) -> dict[str, str]:
    """`Source.inherited`, for a file of this language whose ancestors hold these statements."""
    found = reserved_among((name.text for name in declared_names(statements)), language)
    rules = [it.key for it in statements if it.keyword == "rule" and is_reserved_for_rules(it.key, language)]
    inputs = [it.key for each in statements for it in (each, *each.body) if it.keyword in ("input", "setting", "ask")]
    return found | {f"{rule}({name}": rule for rule in rules for name in ("", *inputs)}


def reserved_among(names: Iterable[str], language: RuleLanguage) -> dict[str, str]:
    return {fold(name): name for name in names if is_reserved(fold(name), language)}


def read_with_names(source: Source, tokens: Sequence[Token], read: Callable[[Sequence[Token]], Any]) -> Any:
    """Each such word is a name, unless the line makes no sense that way."""
    places = [at for at, token in enumerate(tokens) if _may_be_name(source, token)]
    # `not (…)` would also pass for a call.
    usual = {at for at in places if tokens[at].kind not in ("if", "not") or not _opens(tokens[at + 1 : at + 2])}
    turned: list[int] = []
    failures: list[UnexpectedToken] = []
    while len(failures) < _MOST_TRIES:
        names = usual.symmetric_difference(turned)
        try:
            return read([it._replace(kind="NAME", key="") if at in names else it for at, it in enumerate(tokens)])
        except UnexpectedToken as failure:
            failures.append(failure)
        left = [at for at in places if at <= failures[-1].index and at not in turned]
        if not left:
            break
        turned = [*(at for at in turned if at < left[-1]), left[-1]]
    raise max(failures, key=lambda each: each.index)


def _may_be_name(source: Source, token: Token) -> bool:
    """Both readings of `Faux` are values, so there its exact spelling picks."""
    spelling = token.kind in RESERVED and source.inherited.get(fold(token.text))
    return bool(spelling) and (token.kind not in _VALUES or token.text == spelling or source.language is EITHER)


def _opens(tokens: Sequence[Token]) -> bool:
    return [each.kind for each in tokens] == ["("]
