"""The ways in which a roll can stop: a failure in play, a `require` that refuses, an ask without an answer."""

from collections.abc import Hashable

from rulesdsl.errors import Diagnostic, Related, RulesError, Span
from rulesdsl.limits import Limits
from rulesdsl.messages import Message, Plural, listing, verbatim
from rulesdsl.model import Options, Require, Value
from rulesdsl.model.naming import about
from rulesdsl.pools.moves import EndlessReroll


class Failure(RulesError):
    """The rules can't say what happens. Lint finds these before play."""

    values: tuple[int, ...] = ()
    """For a table, what was looked up."""

    @property
    def key(self) -> Hashable:
        return self.code, self.diagnostics[0].span, self.diagnostics[0].part


class Refused(RulesError):
    """A `require` said no."""


class Unanswered(RulesError):
    """An ask is due and has no answer."""

    ask: Value


def refused(require: Require) -> Refused:
    unmet = Message("The condition `{text}` is not met.", text=require.condition.span.text)
    return Refused.of("refused", verbatim(require.message) or unmet, span=require.span)


def unanswered(ask: Value) -> Unanswered:
    cause = Message("`{name}` needs an answer: {question}") if about(ask) else Message("`{name}` needs an answer.")
    hint = Message("Answer with `{name}=…`, giving {allowed}.", name=ask.name, allowed=allowed(ask))
    error = Unanswered.of("unanswered", cause.given(name=ask.name, question=about(ask)), hint, ask.span)
    error.ask = ask
    return error


def allowed(value: Value) -> Message:
    """What may be given for a number, a flag or an option, as a noun phrase."""
    if isinstance(value.type, Options):
        return listing((option.name for option in value.type.options), "or")
    if value.bounds:
        return Message("a whole number from {low} to {high}", low=value.bounds[0], high=value.bounds[1])
    return Message("`true` or `false`")


def division_by_zero(span: Span) -> Failure:
    hint = Message("Guard it with `if … then … else …` in the same value, or rule the zero out with a `require`.")
    return Failure.of("division-by-zero", Message("`{text}` divides by zero.", text=span.text), hint, span)


def too_large(span: Span, limits: Limits) -> Failure:
    cause = Message("This comes to a number past the limit of {most:,}.", most=limits.computed_number)
    return Failure.of("can-fail", cause, Message("Use smaller numbers, or narrow the ranges of the inputs."), span)


def too_many_dice(span: Span, limits: Limits) -> Failure:
    cause = Message("This takes more than the limit of {most:,} dice in one roll.", most=limits.dice)
    hint = Message("Use fewer dice, or narrow the ranges of the inputs.")
    return Failure(Diagnostic("can-fail", cause, span, hint, part="dice"))


def too_many_calls(span: Span, most: int) -> Failure:
    cause = Message("This passes the limit of {most:,} rule calls and repetitions in one roll.", most=most)
    hint = Message("Call each rule once, and name its result.")
    return Failure(Diagnostic("can-fail", cause, span, hint, part="dice"))


def bad_sides(sides: int, span: Span, limits: Limits) -> Failure:
    cause = Message("`{text}` would have {sides} sides.")
    hint = Message("A die needs at least one side: narrow the input's range, or write `d(max(1, …))`.")
    if sides > 0:
        cause = Message("`{text}` would have {sides:,} sides, past the limit of {most:,}.", most=limits.sides)
        hint = Message("Use a smaller die.")
    return Failure.of("can-fail", cause.given(text=span.text, sides=sides), hint, span)


def out_of_cards(deck: str, count: int, left: int, span: Span) -> Failure:
    cause = Message("`{text}` takes {wanted}, but the deck `{deck}` has only {left:,} left.")
    cause = cause if left else Message("`{text}` takes {wanted}, but the deck `{deck}` has none left.")
    cause = cause.given(text=span.text, wanted=Plural("{count:,} card", "{count:,} cards", count), deck=deck, left=left)
    hint = Message("Draw fewer cards, stop sooner, or give the deck more. Nothing is shuffled back in.")
    return Failure.of("can-fail", cause, hint, span)


def cards_among_dice(name: str) -> RulesError:
    cause = Message("`{name}` has dice or calls beside its cards, so its faces can't be kept out of earlier draws.")
    hint = Message("Give its cards a `pool` of their own, or give the faces of the earlier draws too.")
    return RulesError.of("usage", cause.given(name=name), hint)


def endless(error: EndlessReroll, span: Span) -> Failure:
    cause = Message("This reroll never ends: every face of a {die} is rolled again.", die=error.die.name)
    return Failure.of("endless-reroll", cause, Message("Leave at least one face out, or reroll only once."), span)


def endless_again(span: Span) -> Failure:
    cause = Message("This `again()` never ends: every row that a fresh roll can land on rolls again too.")
    return Failure.of("endless-reroll", cause, Message("Leave at least one row that can come up without it."), span)


def endless_scene(span: Span) -> Failure:
    cause = Message("The scene can come to a state from which it never ends.")
    hint = Message("See that every state can lead to the end, or add a bound such as `at most 20 rounds`.")
    return Failure.of("endless-scene", cause, hint, span)


def too_many_rounds(span: Span, most: int) -> Failure:
    cause = Plural(
        "The scene hasn't ended at the limit of {count:,} round.",
        "The scene hasn't ended at the limit of {count:,} rounds.",
        most,
    )
    hint = Message("See that it comes to an end sooner, or stop it with a bound such as `at most 20 rounds`.")
    return Failure.of("endless-scene", cause, hint, span)


def too_long_a_scene(span: Span) -> Failure:
    cause = Message("The rounds of this scene, and of those within it, pass the limit on the work of one roll.")
    return Failure(Diagnostic("can-fail", cause, span, Message("Play fewer rounds, or roll fewer dice."), part="dice"))


def bad_total(total: int, span: Span, limits: Limits) -> Failure:
    cause = Message("No row of this table has a weight above 0, so none can be drawn.")
    hint = Message("Give one row a weight that is always 1 or more, or rule that case out with a `require`.")
    if total:
        cause = Message("The weights of this table add up to {total:,}, past the limit of {most:,} sides for its die.")
        hint = Message("Divide all the weights by the same number.")
    return Failure.of("can-fail", cause.given(total=total, most=limits.sides), hint, span)


def too_long(span: Span, limits: Limits) -> Failure:
    cause = Message("This comes to a text past the limit of {most:,} characters.", most=limits.text_length)
    return Failure.of("can-fail", cause, Message("Show fewer or shorter texts in it."), span)


def outside(number: int, value: Value, rule: str, span: Span) -> Failure:
    """A computed argument that a called rule's input doesn't take, or a computed default that its ask doesn't."""
    cause = Message("`{text}` comes to {number}, but `{name}` takes {allowed}.")
    if rule:
        cause = Message("`{text}` comes to {number}, but `{name}` of the rule `{rule}` takes {allowed}.", rule=rule)
    cause = cause.given(text=span.text, number=number, name=value.name, allowed=allowed(value))
    hint = Message("Widen that range, or hold the number inside it with `min(…)` or `max(…)`.")
    related = (Related(value.span, Message("the range is declared here")),)
    return Failure(Diagnostic("can-fail", cause, span, hint, related=related))


def call_refused(rule: str, refusal: Refused, span: Span) -> Failure:
    why = refusal.diagnostics[0]
    cause = Message("The rule `{rule}` refuses: {cause}", rule=rule, cause=why.cause)
    hint = Message("Call it only when its conditions are met, or `require` the same here.")
    related = (Related(why.span, Message("refused here")),) if why.span else ()
    return Failure(Diagnostic("can-fail", cause, span, hint, related=related))


def not_asked(span: Span) -> Failure:
    cause = Message("`{name}` is read here, but it was not asked.", name=span.text)
    hint = Message("Give this line the same condition as the ask, or give the ask a default.")
    return Failure.of("can-fail", cause, hint, span)


def too_deep(span: Span) -> RulesError:
    cause = Message("Rule calls and nested expressions together go deeper than Python's limit.")
    return RulesError.of("limit", cause, Message("Name some of the inner parts with `let`."), span)
