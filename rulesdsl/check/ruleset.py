"""Takes a merged tree or a bare dice expression, and gives the model or every independent error."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import assert_never

from attrs import evolve

from rulesdsl.check.declared import Declared, Layout
from rulesdsl.check.expressions.reader import ExpressionScope
from rulesdsl.check.faults import UNKNOWN, Faults, name_of
from rulesdsl.check.ordering import in_order
from rulesdsl.check.scenes.scene import SceneScope
from rulesdsl.check.statements.consequences import dice_behind
from rulesdsl.check.statements.examples import check_examples
from rulesdsl.check.statements.faces import check_deck, check_die
from rulesdsl.check.statements.inputs import check_option_clash, given_value
from rulesdsl.check.statements.rules import RuleScope
from rulesdsl.check.statements.sheets import check_sheet
from rulesdsl.errors import Diagnostic, RulesError, Span
from rulesdsl.forks.family import Merged
from rulesdsl.forks.outline import descendants
from rulesdsl.language.functions import RESERVED_FUNCTIONS
from rulesdsl.language.statements import DECLARATIONS, HOLDS, TYPED, VALUES, WITH_OPTIONS, Keyword
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.messages import Message
from rulesdsl.model import Option, Options, Rule, Ruleset, Sheet, Type
from rulesdsl.model.scenes import with_rounds
from rulesdsl.syntax.parser import parse_expression
from rulesdsl.syntax.tree import Call, Name, Statement, Template, operands, own_expressions, parts
from rulesdsl.words import fold


def check(merged: Merged, limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """The checked ruleset. Raises one RulesError with the errors of the merged tree and the checker's own."""
    faults, merged = Faults(merged.errors), settled(merged, limits)
    faults.warnings |= {it.span: it for each in merged.fallbacks.values() for it in each.warnings if it.span}
    ruleset = _checked(merged, Declared(limits), faults)
    faults.raise_any({each.key: each for each in merged.statements if each.keyword == "rule" and each.key})
    return ruleset


def settled(merged: Merged, limits: Limits = DEFAULT_LIMITS) -> Merged:
    """With just the fallbacks that mend an error of their rule, each in that rule's place."""

    def using(keys: Iterable[str]) -> Merged:
        used = {key: merged.fallbacks[key] for key in keys}
        statements = (used[it.key].rule if it.keyword == "rule" and it.key in used else it for it in merged.statements)
        return evolve(merged, statements=tuple(statements), fallbacks=used)

    def errors(tried: Merged) -> set[tuple[str, str, Span]]:
        _checked(tried, Declared(limits), faults := Faults(merged.errors))
        return faults.places()

    if not merged.fallbacks:
        return merged
    before = errors(merged)
    mended = before and before - errors(using(merged.fallbacks))
    return using(merged.fallbacks.keys() & {rule for rule, _, _ in mended})


def with_plain_braces(merged: Merged, limits: Limits = DEFAULT_LIMITS) -> Merged:
    """For a translation, which must leave those braces alone. Errors are no obstacle."""
    roots = (expr for each in descendants(merged.statements) for expr in own_expressions(each))
    if not any(isinstance(each, Template) and any(operands(each)) for each in parts(roots, braces=False)):
        return merged
    _checked(settled(merged, limits), Declared(limits), faults := Faults(merged.errors))
    return evolve(merged, plain_braces=frozenset(faults.plain_braces))


def expression_ruleset(text: str, limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """For dice such as `4d6kh3`: a ruleset named by the expression, whose one rule is `roll`."""
    expression = parse_expression(text, "<dice>", limits)
    span = expression.span
    result = Statement(keyword="result", span=span, name=Name("result", span), value=expression)
    rule = Statement(keyword="rule", span=span, name=Name("roll", span), body=(result,))
    try:
        return check(Merged(text.strip(), "", span, (rule,), ()), limits)
    except RulesError as refusal:
        from rulesdsl.syntax.rollers.advice import advice

        # `4dc` and `floor(3d6 / 2)` parse, as a name and a call.
        if refusal.code != "unknown-name" or not (found := advice(span.text if "\n" in text else text.strip())):
            raise
        raise RulesError(Diagnostic("unknown-name", found.cause, span, found.fix)) from None


def value_types(merged: Merged, limits: Limits = DEFAULT_LIMITS) -> dict[Span, Type]:
    """For editors: the type of each value, by the span of its statement, as far as errors let it be known."""
    try:
        ruleset = _checked(settled(merged, limits), Declared(limits), Faults(merged.errors))
    except RulesError:  # past a limit
        return {}
    owners: list[Rule | Sheet] = [*with_rounds(ruleset), *ruleset.sheets.values()]
    values = [*ruleset.settings, *(value for owner in owners for value in owner.values)]
    typed = [value for value in values if value.type not in (UNKNOWN, "bundle") and not (value.table and value.parts)]
    return {value.span: value.type for value in reversed(typed)}


def _checked(merged: Merged, declared: Declared, faults: Faults) -> Ruleset:
    """Only fit to run if there are no faults."""
    if merged.errors:
        faults.doubtful = set(_doubtful(merged.statements))
    # Whatever reads a name that is declared twice may have meant the second.
    for rule, double in merged.duplicates:
        faults.doubtful.update(part.key for part in double.body if part.keyword != "line")
        if double.keyword in VALUES:
            (faults.doubled.setdefault(rule, set()) if rule else declared.clashes).add(double.key)
    found: defaultdict[Keyword, list[Statement]] = defaultdict(list)
    for statement in (each for each in merged.statements if each.key or each.keyword == "example"):
        match statement.keyword:
            case "ladder" | "choice":
                declared.add_type(_options(statement, faults))
            case "die" | "deck" | "setting" | "sheet" | "rule" | "example":
                found[statement.keyword].append(statement)
            case "ruleset" | "extends" | "name" | "option" | "line" | "roll" | "dice" | "expect" | "field" | "input":
                pass  # Like those below, it is not a top-level statement of a merged tree.
            case "pool" | "let" | "table" | "result" | "report" | "ask" | "require" | "note" | "effect" | "order":
                pass
            case "scene" | "track" | "play" | "until" | "at":
                pass
            case _:
                assert_never(statement.keyword)
    numbers: dict[tuple[str, ...], int] = {}
    for statement in found["die"]:
        declared.add_die(statement.text, check_die(statement, numbers, declared, faults))
    for statement in found["deck"]:
        declared.add_deck(statement.text, check_deck(statement, numbers, declared, faults))
    declared.sheets = {statement.key: Layout(statement.text, (), {}) for statement in found["sheet"]}
    _check_settings(found["setting"], declared, faults)
    statements = {statement.key: statement for statement in found["rule"]}
    declared.rules, declared.later_rules = set(statements), merged.later_rules
    sheets = [check_sheet(statement, declared, faults) for statement in found["sheet"]]
    rules = _check_rules(statements, declared, faults)
    finished = {key: None if statements[key].broken or key in faults.doubled else rule for key, rule in rules.items()}
    examples = check_examples(found["example"], finished, declared, faults)
    return Ruleset(
        merged.name,
        merged.description,
        {type.name: type for type in declared.types.values()},
        {statement.text: die for statement in found["die"] if (die := declared.dice[statement.key])},
        {statement.text: statement.description or "" for statement in found["die"]},
        {sheet.name: sheet for sheet in sheets},
        tuple(declared.settings.values()),
        {rule.name: rule for rule in rules.values()},
        examples,
        declared.limits,
        merged.span,
        tuple(faults.warnings.values()),
        {deck.name: deck for deck in declared.decks.values() if deck},
    )


def _doubtful(statements: Iterable[Statement], top: bool = True) -> Iterable[str]:
    """The keys that lines with a syntax error may have meant to declare, where their own name doesn't tell."""
    for statement in statements:
        if statement.broken and statement.keyword not in ("line", *HOLDS["example"]):
            words = [fold(word) for word in re.findall(r"[\w\u0300-\u036f]+", statement.span.text)]
            if statement.keyword in (*WITH_OPTIONS, "option"):
                yield from words
            elif not statement.key or (top and statement.keyword not in (*DECLARATIONS, "example")):
                yield from words[:3]
            else:
                # A name of several words is guessed with `_` between them.
                yield from statement.key.split("_")
                yield from (word for word in words if f"_{word}_" in f"_{statement.key}_")
        yield from _doubtful(statement.body, top=False)


def _options(statement: Statement, faults: Faults) -> Options:
    name, keyword = statement.text, statement.keyword
    options = [Option(part.text, part.description or "", part.name.span) for part in statement.body if part.name]
    if not options and not statement.broken and not faults.error_under(statement):
        cause = Message("The {keyword} `{name}` has no options.")
        fix = Message("List them, as in `{keyword} {name}: Success, Failure`.")
        faults.report("syntax", statement.span, cause, fix, keyword=keyword, name=name)
    return Options(name, tuple(options), keyword == "ladder", statement.description or "", statement.span)


def _check_settings(statements: list[Statement], declared: Declared, faults: Faults) -> None:
    scope = ExpressionScope(declared, faults)
    scope.spellings = {statement.key: statement.text for statement in statements}
    for statement in statements:
        declared.settings[statement.key] = given_value(scope, statement, "setting", len(declared.settings))
        if check_option_clash(scope, statement):
            declared.clashes.add(statement.key)


def _check_rules(statements: Mapping[str, Statement], declared: Declared, faults: Faults) -> dict[str, Rule]:
    scopes: dict[str, RuleScope] = {}
    for key, statement in statements.items():
        faults.rule = key
        scopes[key] = (SceneScope if statement.is_scene else RuleScope)(statement, declared, faults, scopes)
        source = name_of(statement).span.source
        if (function := source.language.english(key)) in RESERVED_FUNCTIONS and f"{key}(" not in source.inherited:
            cause = Message("`{name}` is a built-in function, so a rule can't take its name.")
            fix = Message("Rename the rule, as in `rule {name}_roll`.")
            faults.report("duplicate-name", name_of(statement).span, cause, fix, name=statement.text)
            declared.hidden_functions.add(function)
    calls = {key: _calls(statement, declared) for key, statement in statements.items()}
    called = {callee for each in calls.values() for callee in each}
    origins = {statement.origin.key for statement in statements.values() if statement.origin}
    rules = declared.finished
    depths: dict[str, int] = {}
    most = declared.limits.call_depth
    faults.rule = ""
    for key in in_order(statements, {key: list(each) for key, each in calls.items()}, faults):
        faults.rule = key
        rules[key] = scopes[key].finish(is_origin=key in origins)
        if key in called and not dice_behind(rules[key].values, declared.diceless):
            declared.diceless.add(rules[key].name)
        deepest = max((callee for callee in calls[key] if callee in depths), key=depths.__getitem__, default=None)
        depths[key] = depths[deepest] + 1 if deepest else 0
        if deepest and depths[key] == most + 1:
            cause = Message("From here, rules call each other more deeply than the limit of {most}.", most=most)
            fix = Message("Work some of these rules into their callers.")
            faults.report("limit", calls[key][deepest].span, cause, fix)
    faults.rule = ""
    return {key: rules[key] for key in statements}


def _calls(rule: Statement, declared: Declared) -> dict[str, Call]:
    """The rules that this one calls, each with one of the calls."""
    rolling = {*VALUES, "effect"} if rule.is_scene else set(VALUES) - set(TYPED)
    values = [part for part in rule.body if part.keyword in rolling]
    roots = [expr for value in values for part in (value, *value.body) for expr in own_expressions(part)]
    return {
        expr.name.key: expr
        for expr in parts(roots)
        if isinstance(expr, Call) and expr.name.key in declared.rules and not declared.function(expr)
    }
