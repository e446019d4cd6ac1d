"""The LALR tables of grammar/rules.lark. Lark makes them when the package is built, so a start needn't import it."""

import pickle
import sys
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rulesdsl.built import Built
from rulesdsl.words import fold

STARTS = ("start", "expression", "cell")
END = "$END"


class Tables(NamedTuple):
    actions: list[dict[str, int]]
    """For each state, what a terminal does: go to state n, or reduce by production ~n. A keyword or a sign goes
    by its own text."""
    gotos: list[dict[str, int]]
    productions: list[tuple[str, int, str, list[int], list[int]]]
    """What it makes, its length, who builds it, which children are kept, and which of those are spliced in.
    The builder is `_` for a list to splice, and empty where a lone child stands for the whole."""
    starts: dict[str, tuple[int, int]]
    """The first state and the last."""


def grammar_path() -> Path:
    package = Path(__file__).parent.parent
    installed = package / "grammar" / "rules.lark"
    return installed if installed.exists() else package.parent / "grammar" / "rules.lark"


def _pickled_tables(grammar: bytes) -> bytes:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar.decode(), parser="lalr", lexer="basic", start=list(STARTS))
    table: Any = lark.parse_interactive("", STARTS[0]).parser_state.parse_conf.parse_table
    terminals = {
        each.name: fold(each.pattern.value) if each.pattern.type == "str" else each.name for each in lark.terminals
    }
    terminals |= {END: END, "THE": "THE"}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions, gotos = [], []
    for state in range(len(table.states)):
        found = table.states[state].items()
        moves = {sys.intern(str(symbol)): to if how is Shift else ~numbers[to] for symbol, (how, to) in found}
        actions.append({terminals[symbol]: to for symbol, to in moves.items() if symbol in terminals})
        gotos.append({symbol: to for symbol, to in moves.items() if symbol not in terminals})
    starts = {start: (table.start_states[start], table.end_states[start]) for start in STARTS}
    made = Tables(actions, gotos, [_production(rule) for rule in lark.rules], starts)
    return pickle.dumps(tuple(made), protocol=5)


def _production(rule: Any) -> tuple[str, int, str, list[int], list[int]]:
    name, symbols = str(rule.origin.name), rule.expansion
    kept = [
        at for at, each in enumerate(symbols) if rule.options.keep_all_tokens or not (each.is_term and each.filter_out)
    ]
    spliced = [at for at in kept if not symbols[at].is_term and symbols[at].name.startswith("_")]
    builder = "_" if name.startswith("_") else str(rule.alias or ("" if rule.options.expand1 else name))
    return name, len(symbols), builder, kept, spliced


TABLES = Built(grammar_path(), ".1.pickle", _pickled_tables)
"""The number in the suffix goes up with each change to the form of `Tables`. As JSON they load five times slower."""


@cache
def tables() -> Tables:
    return Tables(*pickle.loads(TABLES.read()))
