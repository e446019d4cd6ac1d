"""Collects the checker's errors and gives each once, in file order; and the placeholder for a faulty expression."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn

from attrs import evolve

from rulesdsl.errors import Diagnostic, Related, RulesError, Source, Span
from rulesdsl.language.statements import VALUES
from rulesdsl.messages import NOTHING, Message, listing
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.model import Characters, Node, Options, Type
from rulesdsl.model.nodes import Computed
from rulesdsl.syntax.tree import Name, Statement
from rulesdsl.words import fold, nearest

UNKNOWN = Options("?", (), True, "", Span(Source("", ()), 1, 1, 1, 1))
"""The type of whatever has already been reported. It suits every use, so that one slip gives one error."""
Words = str | Message
_TYPES = {
    "number": Message("a number"),
    "flag": Message("a flag (true or false)"),
    "text": Message("a text"),
    "dice": Message("a roll of dice"),
    "symbol dice": Message("a roll of dice with symbols"),
}
# Looking for a near name takes time in proportion to the file, so it can't be done for every line of one.
_MOST_HINTS = 50


def unknown(span: Span) -> Node:
    return Node(Computed(_never), UNKNOWN, span)


def _never() -> NoReturn:
    raise AssertionError("An expression with an error was left in a model.")


def any_unknown(nodes: Iterable[Node]) -> bool:
    return any(node.type is UNKNOWN for node in nodes)


def described(type: Type) -> Message:
    if isinstance(type, Options):
        kind = Message("an option of the ladder `{of}`") if type.ordered else Message("an option of the choice `{of}`")
        return kind.given(of=type.name)
    if isinstance(type, Characters):
        return (Message("a list of `{of}`") if type.listed else Message("a character (`{of}`)")).given(of=type.sheet)
    return _TYPES[type]


def written(span: Span) -> str:
    """What stands there, cut short for a message."""
    text = span.text
    return text if len(text) <= 60 else text[:57] + "…"


class Faults:
    """A method that records an error fills its cause and its fix with `values`, and gives a node to carry on with."""

    def __init__(self, earlier: tuple[Diagnostic, ...] = ()) -> None:
        self.earlier = earlier
        """Those of the parser and of the forks."""
        self.rule = ""
        """The key of the rule that is being checked, if any."""
        self.doubtful: set[str] = set()
        """Keys that a line with an error may have meant to declare."""
        self.doubled: dict[str, set[str]] = {}
        """For each rule, the keys of the values that it declares twice."""
        self.warnings: dict[Span, Diagnostic] = {}
        self.plain_braces: set[Span] = set()
        self._found: dict[tuple[str, Span], dict[str, Diagnostic]] = {}
        self._hints = 0
        self._unread = {(error.span.source, error.line) for error in earlier if error.span}

    def add(self, error: Diagnostic) -> Node:
        assert error.span
        self._found.setdefault((error.code, error.span), {}).setdefault(self.rule, error)
        return unknown(error.span)

    def places(self) -> set[tuple[str, str, Span]]:
        """The rule, the code and the span of each error."""
        return {(rule, code, span) for (code, span), by_rule in self._found.items() for rule in by_rule}

    @contextmanager
    def apart(self) -> Iterator[list[Diagnostic]]:
        """Errors found meanwhile go into this list alone."""
        outer, self._found, errors = self._found, {}, list[Diagnostic]()
        try:
            yield errors
        finally:
            errors += [error for by_rule in self._found.values() for error in by_rule.values()]
            self._found = outer

    def report(
        self, code: str, span: Span, cause: Message, fix: Message, *also: Related, **values: int | Words
    ) -> Node:
        return self.add(Diagnostic(code, cause.given(**values), span, fix.given(**values), related=also))

    def mismatch(self, span: Span, cause: Message, fix: Message, *also: Related, **values: Words) -> Node:
        return self.report("type-mismatch", span, cause, fix, *also, **values)

    def mistyped(self, node: Node, cause: Message, fix: Message, **values: Words) -> Node:
        """`{text}` and `{type}` stand for the node's."""
        return self.mismatch(node.span, cause, fix, text=written(node.span), type=described(node.type), **values)

    def unknown(
        self, name: Name, cause: Message, known: Iterable[str], fix: Message = NOTHING, some: Message = NOTHING
    ) -> Node:
        """Report `{name}` with the nearest known name; failing that, with `some` of `{names}`, and the fix."""
        from rulesdsl.syntax.mistakes.french_sayings import meant_word
        from rulesdsl.syntax.rollers.advice import advice

        if name.key in self.doubtful:
            return unknown(name.span)
        self._hints += 1
        names = list(known) if self._hints <= _MOST_HINTS else []
        fix = fix.given(name=name.text)
        language, close = name.span.source.language, None
        if english := _in_the_other_language(name):
            from rulesdsl.syntax.mistakes.other_language import not_ours

            cause, fix = not_ours(name.text, close := language.word(english), language)
        elif close := meant_word(name) or nearest(name.text, names):
            fix = Message("Did you mean `{name}`?", name=close)
        elif foreign := self._hints <= _MOST_HINTS and advice(name.text):
            cause, fix = foreign
        elif some and names:
            fix = some.given(names=listing(names)) + fix
        return self.add(Diagnostic("unknown-name", cause.given(name=name.text), name.span, fix, replacement=close))

    def duplicate(self, first: Span, second: Span, cause: Message, fix: Message) -> None:
        """Report whichever of two declarations is written later."""
        if first.source is second.source and first.line > second.line:
            first, second = second, first
        self.report("duplicate-name", second, cause, fix, Related(first, Message("The other one is here.")))

    def given_twice(self, name: Name) -> None:
        cause = Message("`{name}` is given twice.", name=name.text)
        self.report("duplicate-name", name.span, cause, Message("Keep only one."))

    def error_under(self, statement: Statement) -> bool:
        """Whether a line with an error stands under this statement, and may be the part that it lacks."""
        source = statement.span.source
        last = max(span.end_line for span in _spans(statement) if span.source is source)
        while last < len(source.lines) and source.lines[last].strip()[:1] in ("", "#"):
            last += 1
        return any((source, line) in self._unread for line in range(statement.span.line, last + 2))

    def raise_any(self, rules: Mapping[str, Statement] | None = None) -> None:
        if not self.earlier and not self._found:
            return
        taken = {(error.code, error.line, error.file) for error in self.earlier if error.code == "duplicate-name"}
        inherited: dict[str, set[tuple[Source, int]]] = {}
        own = [_once(by_rule, rules or {}, inherited) for by_rule in self._found.values()]
        # One slip that is made twice on a line, as in `skil + skil`, is one error.
        own = list({(error.file, error.line, error.cause): error for error in reversed(own)}.values())[::-1]
        errors = [*self.earlier, *(error for error in own if (error.code, error.line, error.file) not in taken)]
        files = {file: place for place, file in enumerate(dict.fromkeys(error.file for error in errors))}
        raise RulesError(*sorted(errors, key=lambda error: (files[error.file], error.line or 0, error.column or 0)))


def _once(
    by_rule: dict[str, Diagnostic], rules: Mapping[str, Statement], lines: dict[str, set[tuple[Source, int]]]
) -> Diagnostic:
    """One error for all the rules that share a line through `from`. It names its rule if the origin has no error."""
    origins = {key: rules[key].origin if key in rules else None for key in by_rule}
    firsts = (key for key, origin in origins.items() if not origin or origin.key not in by_rule)
    key = next(firsts, next(iter(by_rule)))
    error, origin = by_rule[key], origins[key]
    if not origin or origin.key not in rules or not error.span:
        return error
    if origin.key not in lines:
        spans = _spans(rules[origin.key])
        lines[origin.key] = {(span.source, line) for span in spans for line in range(span.line, span.end_line + 1)}
    if (error.span.source, error.span.line) not in lines[origin.key]:
        return error
    name = rules[key].text
    cause = Message("In the rule `{name}`, {cause:lower}", name=name, cause=error.cause)
    label = Message("`{name}` takes this line from `{origin}`.", name=name, origin=origin.text)
    error = evolve(error, cause=cause, related=(*error.related, Related(rules[key].span, label)))
    fix = error.code == "type-mismatch" and _fix_for_shared_line(error, rules[key], rules[origin.key])
    return evolve(error, fix=fix, replacement=None) if fix else error


def _fix_for_shared_line(error: Diagnostic, rule: Statement, origin: Statement) -> Message:
    """For a line under a value that the rule replaces: what would suit it there would not suit the origin."""
    theirs = {each.key: each for each in origin.body if each.keyword in VALUES}
    for value in (it for it in rule.body if it.key in theirs and it.span != theirs[it.key].span):
        for line in (it for it in value.body if (it.span.source.path, it.span.line) == (error.file, error.line)):
            fix = Message("`{rule}` has its own `{value}`: under `amend {rule}`, write `remove {value}.{line}`.")
            if value.span.source is line.span.source:
                fix = Message("`{rule}` has its own `{value}`: under that rule, write `remove {value}.{line}`.")
            fix = fix.given(rule=rule.text, value=name_of(value).text, line=line.text)
            start = theirs[value.key].value
            if isinstance(start, Name) and start.key in theirs and theirs[start.key].keyword == "let":
                fix += Message("Or put the line under `{shared}`, which both rules have.", shared=start.text)
            return fix
    return NOTHING


def _spans(statement: Statement) -> Iterator[Span]:
    yield statement.span
    yield from (row.span for row in statement.rows)
    for part in statement.body:
        yield from _spans(part)


def _in_the_other_language(name: Name) -> str:
    """The English for a word of the other language that stands where a value, a cell, a type or a function is due."""
    from rulesdsl.language.french import FRENCH
    from rulesdsl.syntax.builtins import CALLABLE

    source, line, _, _, end = name.span
    is_call = source.lines[line - 1][end - 1 :].lstrip().startswith("(") if source.lines else False
    english = FRENCH.english(name.key) if source.language is ENGLISH else name.key
    english = {"else": "otherwise", "reroll": "again"}.get(english, english)
    is_due = english in (
        {*CALLABLE, "not"} if is_call else ("true", "false", "result", "otherwise", "any", "flag", "blank")
    )
    return english if is_due and fold(source.language.word(english)) != name.key and not name.is_builtin else ""


def name_of(statement: Statement) -> Name:
    return statement.name or Name(statement.keyword, statement.span)
