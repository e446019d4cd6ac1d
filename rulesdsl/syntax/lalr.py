"""An LALR parser: takes tokens, runs the grammar's tables, and gives a node of the tree.

The stack is a list, so no input can overflow Python's own.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from attrs import frozen

from rulesdsl.errors import RulesError, Source, Span
from rulesdsl.language.keywords import RESERVED
from rulesdsl.limits import Limits
from rulesdsl.messages import Message
from rulesdsl.syntax.grammar import END, tables
from rulesdsl.syntax.tokens import Token
from rulesdsl.words import fold

_TABLES = tables()
_END = Token(END, END, "", 0, 0, 0)
# One level of nesting holds a dozen places on the stack at the very most.
_STACK_PER_LEVEL = 16
_MOST_RETRIES = 3
"""How many of a line's keywords are tried as names when it doesn't parse."""
_MOST_READINGS = 64


class UnexpectedToken(Exception):
    """The grammar has no place for the token at `index`, which is past the last when the line ends too soon."""

    def __init__(self, tokens: Sequence[Token], index: int, start: str) -> None:
        self.tokens, self.index, self.start = tokens, index, start

    @property
    def expected(self) -> frozenset[str]:
        return _expected(self.start, self.tokens[: self.index])


@frozen
class LineParser:
    """A subclass builds the nodes, with a method `_rule(children, span)` for each rule or alias of the grammar."""

    source: Source
    limits: Limits

    def read(self, start: str, tokens: Sequence[Token]) -> Any:
        return self.names_first(start, tokens) if self.source.inherited else self.keywords_first(start, tokens)

    def names_first(self, start: str, tokens: Sequence[Token]) -> Any:
        """A reserved word that the file inherits as a name is that name, unless the line makes no sense that way."""
        places = [at for at, token in enumerate(tokens) if _is_inherited(self.source, token)]
        # `not (…)` would also pass for a call.
        calls = {at for at in range(len(tokens) - 1) if tokens[at].kind in ("if", "not") and tokens[at + 1].kind == "("}
        turned: list[int] = []
        failures: list[UnexpectedToken] = []
        while len(failures) < _MOST_READINGS:
            names = (set(places) - calls).symmetric_difference(turned)
            tried = [it._replace(kind="NAME", key="") if at in names else it for at, it in enumerate(tokens)]
            try:
                return self.keywords_first(start, tried)
            except UnexpectedToken as failure:
                failures.append(failure)
            if not (left := [at for at in places if at <= failures[-1].index and at not in turned]):
                break
            turned = [*(at for at in turned if at < left[-1]), left[-1]]
        raise max(failures, key=lambda each: each.index)

    def keywords_first(self, start: str, tokens: Sequence[Token]) -> Any:
        """A word is a keyword where it can be, and a name if the line makes no sense otherwise."""
        ambiguous: list[int] = []
        try:
            return self._run(start, tokens, ambiguous)
        except UnexpectedToken as failure:
            furthest = failure
        for index in reversed(ambiguous[-_MOST_RETRIES:]):
            try:
                return self._run(start, [*tokens[:index], tokens[index]._replace(key=""), *tokens[index + 1 :]], [])
            except UnexpectedToken as failure:
                furthest = max(furthest, failure, key=lambda each: (each.start != start, each.index))
        raise furthest  # One in the braces of a note counts its own tokens, and comes first.

    def _run(self, start: str, tokens: Sequence[Token], ambiguous: list[int]) -> Any:
        actions, gotos, productions, starts = _TABLES
        state, final = starts[start]
        states = [state]
        firsts: list[Token] = []
        values: list[Any] = []
        highest = _STACK_PER_LEVEL * (self.limits.nesting + 2)
        previous = _END
        for index, token in enumerate((*tokens, _END)):
            kind, key = token.kind, token.key
            while True:
                moves = actions[state]
                if key in moves:
                    action = moves[key]
                    if kind == "NAME" and kind in moves and index not in ambiguous[-1:] and _may_be_name(tokens, index):
                        ambiguous.append(index)
                elif kind in moves:
                    action = moves[kind]
                else:
                    raise UnexpectedToken(tokens, index, start)
                if action >= 0:
                    break
                made, length, builder, kept, spliced = productions[~action]
                if length > 1:
                    children = _children(values[-length:], kept, spliced)
                    del values[1 - length :], firsts[1 - length :], states[1 - length :]
                    values[-1] = children if builder else children[0]
                elif builder and not spliced:  # Most steps only promote a value, from an atom up to an expression.
                    values[-1] = [values[-1]] if kept else []
                if builder and builder != "_":
                    first = firsts[-1]
                    span = Span(self.source, first.line, first.column, previous.line, previous.end)
                    values[-1] = getattr(self, "_" + builder)(values[-1], span)
                state = states[-1] = gotos[states[-2]][made]
                if state == final and token is _END:
                    return values[0]
            state, previous = action, token
            states.append(state)
            values.append(token)
            firsts.append(token)
            if len(states) > highest:
                raise self.too_deep(token.span(self.source))
        raise AssertionError("the end of a line is never shifted")

    def too_deep(self, span: Span) -> RulesError:
        cause = Message("This expression is nested more deeply than the limit of {limit} levels.")
        hint = Message("Give its inner parts names with `let`, or turn a long run of `else if` into a `table`.")
        return RulesError.of("limit", cause.given(limit=self.limits.nesting), hint, span)


def _is_inherited(source: Source, token: Token) -> bool:
    """Both readings of `Faux` are values, so in a file its exact spelling picks."""
    spelling = token.kind in RESERVED and source.inherited.get(fold(token.text))
    is_value = token.kind in ("true", "false", "result") and bool(source.language.code)
    return bool(spelling) and (not is_value or token.text == spelling)


def _may_be_name(tokens: Sequence[Token], index: int) -> bool:
    keys = [each.key for each in tokens[index : index + 2]]
    return keys[0] != "ARGUMENT" and keys != ["chance", "("]


def _children(popped: list[Any], kept: list[int], spliced: list[int]) -> list[Any]:
    if not spliced:
        return popped if len(kept) == len(popped) else [popped[at] for at in kept]
    children: list[Any] = []
    for at in kept:
        if at not in spliced:
            children.append(popped[at])
        elif children:
            children += popped[at]
        else:
            children = popped[at]  # Growing the same list keeps a long sum linear.
    return children


def reach(start: str, tokens: Sequence[Token]) -> int:
    """How many of the tokens fit, and one more if the line may end after them."""
    states = [_TABLES.starts[start][0]]
    fitting = takewhile(lambda token: _advance(start, states, token.key, token.kind), (*tokens, _END))
    return len(list(fitting))


def _expected(start: str, tokens: Sequence[Token]) -> frozenset[str]:
    """The terminals that could follow. A state's own list would be too long, since LALR merges its contexts."""
    states = [_TABLES.starts[start][0]]
    for token in tokens:
        _advance(start, states, token.key, token.kind)
    return frozenset(each for each in _TABLES.actions[states[-1]] if _advance(start, states.copy(), each, each))


def _advance(start: str, states: list[int], key: str, kind: str) -> bool:
    """Takes one token, if it fits, without building anything."""
    actions, gotos, productions, starts = _TABLES
    while (action := actions[states[-1]].get(key, actions[states[-1]].get(kind))) is not None:
        if action >= 0:
            states.append(action)
            return True
        made, length = productions[~action][:2]
        del states[-length:]
        states.append(gotos[states[-1]][made])
        if states[-1] == starts[start][1] and kind == END:
            return True
    return False
