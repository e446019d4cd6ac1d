"""Runs a rule file's examples, and says why one doesn't hold."""

from fractions import Fraction

from rulesdsl.engine.bounds.hidden_failures import refuse_hidden_failure
from rulesdsl.engine.exact.runner import Table
from rulesdsl.engine.failures import Refused
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.odds import JointQuery
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.rollers import Faces
from rulesdsl.engine.sweep.axes import grid
from rulesdsl.engine.values import plain, quoted_inputs, quoted_value
from rulesdsl.errors import Diagnostic, Related, RulesError
from rulesdsl.language.comparisons import COMPARISONS
from rulesdsl.limits import Budget, OverBudget
from rulesdsl.messages import Message, separated
from rulesdsl.model import Example, Node, Rule
from rulesdsl.model.nodes import Compare
from rulesdsl.model.rules import Expectation


def try_example(game: Game, example: Example) -> list[Diagnostic]:
    """A diagnostic for each expectation that doesn't hold. In a range of inputs, those that are refused don't count."""
    rule = game.rule(example.rule)
    try:
        faces = Situation(game, rule).faces(example.dice)
        unmet = [_unmet(game, rule, example, expectation, faces) for expectation in example.expectations]
    except RulesError as error:
        why = error.diagnostics[0]
        related = (Related(why.span, Message("it stops here")),) if why.span else ()
        cause = Message("The roll is refused: {cause}", cause=why.cause) if isinstance(error, Refused) else why.cause
        hint = Message("Use fewer dice.") if isinstance(error, OverBudget) else why.fix  # an example can't be sampled
        return [Diagnostic("example", cause, example.span, hint, related=related)]
    return [each for each in unmet if each]


def _unmet(game: Game, rule: Rule, example: Example, expectation: Expectation, faces: Faces) -> Diagnostic | None:
    condition, workings = expectation.question
    shown = [] if expectation.operator else _subjects(condition)
    query = JointQuery(game, rule, [condition, *shown], workings)
    blank, refusal, tried = Situation(game, rule), None, False
    for situation in map(blank.given, grid(blank, example.inputs)):
        try:
            table = query.weights(situation, faces, budget := Budget(game.ruleset.limits))
            refuse_hidden_failure(situation, faces, budget)
        except Refused as error:
            refusal = error
            continue
        tried = True
        chance = Fraction(sum(weight for key, weight in table.items() if key[0]), sum(table.values()))
        if _holds(expectation, chance):
            continue
        varied = {name: value for name, value in situation.shown(False).items() if example.inputs.get(name, ())[1:]}
        if expectation.operator:
            cause = Message("The chance is {chance}.", chance=_chance_text(chance))
        else:
            cause = _failing(chance, shown, table)
        if varied:
            cause = Message("With `{inputs}`, {cause:lower}", inputs=quoted_inputs(varied), cause=cause)
        hint = Message("Mend the rule, or the example if the rule is right.")
        return Diagnostic("example", cause, expectation.span, hint)
    if refusal and not tried:
        raise refusal
    return None


def _subjects(condition: Node) -> list[Node]:
    """The side of a comparison, if any, whose values would show why it fails."""
    while condition.op == "not":
        condition = condition.operands[0]
    sides = condition.operands if isinstance(condition.op, Compare) or condition.op == "within" else ()
    return [side for side in sides if not side.is_constant][:1]


def _holds(expectation: Expectation, chance: Fraction) -> bool:
    match operator := expectation.operator:
        case None:
            return chance == 1
        case "in" | "not in":
            return (min(expectation.bounds) <= chance <= max(expectation.bounds)) == (operator == "in")
    return bool(COMPARISONS[operator](chance, *expectation.bounds))


def _failing(chance: Fraction, shown: list[Node], table: Table) -> Message:
    fails = _chance_text(1 - chance)
    if not shown:
        sometimes = Message("This fails with a chance of {fails}.", fails=fails)
        return sometimes if chance else Message("This does not hold.")
    seen = [quoted_value(plain(key[1], shown[0].type)) for key in sorted(table) if not key[0]]
    if chance:
        cause = Message("This fails with a chance of {fails}: `{side}` can be {values}.", fails=fails)
    elif len(seen) > 1:
        cause = Message("This does not hold: `{side}` can be {values}.")
    else:
        cause = Message("This does not hold: `{side}` is {values}.")
    return cause.given(side=shown[0].span.text, values=separated(seen[:5], around="{}…" if seen[5:] else "{}"))


def _chance_text(chance: Fraction) -> Message:
    percent = Message("{percent:.6g}%", percent=float(chance * 100))
    if 0 < chance < 1e-6 or 0.999999 < chance < 1:
        percent = Message("under 0.0001%") if chance < 0.5 else Message("over 99.9999%")
    exact = Message("{fraction} ({percent})", fraction=str(chance), percent=percent)
    return exact if 1 < chance.denominator < 10**12 else percent
