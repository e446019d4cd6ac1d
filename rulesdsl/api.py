"""The Python API: checks a program's arguments and calls the engine. `rulesdsl/__init__.py` says what is public."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from rulesdsl.check.ruleset import expression_ruleset
from rulesdsl.engine import odds
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.roll import tracer
from rulesdsl.engine.roll.trace import Effect, Step, Trace
from rulesdsl.engine.rollers import SEED_BITS, fresh_seed
from rulesdsl.engine.values import Shown
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.forks import Family
from rulesdsl.limits import DEFAULT_LIMITS, Limits
from rulesdsl.loader import compile_family, family_of_text, read_family
from rulesdsl.messages import Message
from rulesdsl.model import Plain
from rulesdsl.words import fold

if TYPE_CHECKING:
    from random import Random

_LONGEST_SEED = 13_300
"""In bits: Python writes no number of more than 4,300 digits."""

Dice = Mapping[str, Sequence[int | str] | int]


class Roll:
    """One roll of a rule. `str(roll)` explains it."""

    __slots__ = ("_cached_trace", "_result", "_seed", "_situation")

    def __init__(self, situation: Situation, seed: int, result: Plain | None, trace: Trace | None = None) -> None:
        self._situation, self._seed, self._result, self._cached_trace = situation, seed, result, trace

    @property
    def _trace(self) -> Trace:
        if self._cached_trace is None:
            self._cached_trace = tracer.trace(self._situation, self._seed)
        return self._cached_trace

    @property
    def result(self) -> Plain | None:
        """None for a rule that only has effects."""
        return self._result

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def dice(self) -> Mapping[str, list[int | str]]:
        """Every face drawn, or the total that was given in their place. Give it to `roll(dice=…)` to replay."""
        return self._trace.dice

    @property
    def values(self) -> Mapping[str, Shown]:
        return self._trace.values

    @property
    def steps(self) -> list[Step]:
        """The lines that changed a value once its dice were rolled."""
        return list(self._trace.steps)

    @property
    def notes(self) -> list[str]:
        return [text for _, text in self._trace.notes]

    @property
    def effects(self) -> list[Effect]:
        """The fields that the roll changes. Nothing is changed until a party applies them."""
        return list(self._trace.effects)

    def __str__(self) -> str:
        from rulesdsl.render.rolls.text import roll_text

        return roll_text(self._trace)

    def __repr__(self) -> str:
        return f"<Roll of {self._situation.rule.name}: {self._result!r}>"


class Rule:
    """A rule, with the inputs given so far. It never changes."""

    __slots__ = ("_situation",)

    def __init__(self, situation: Situation) -> None:
        self._situation = situation

    @property
    def name(self) -> str:
        return self._situation.rule.name

    def given(self, /, **inputs: object) -> "Rule":
        """The same rule with more inputs, settings, fields or answers to asks."""
        return Rule(self._situation.given(inputs))

    def roll(self, *, seed: int | None = None, dice: Dice | None = None, rng: "Random | None" = None) -> Roll:
        """Rolls once. `dice` are real faces or totals; the other dice come from `seed`, `rng` or the system."""
        situation, seed = self._situation, _seed(seed, rng)
        if dice is None:
            return Roll(situation, seed, tracer.result(situation, seed))
        trace = tracer.trace(situation, seed, situation.faces(_mapping(dice)))
        return Roll(situation, seed, trace.result, trace)

    def odds(self, of: str | None = None, *, given: str | None = None, dice: Dice | None = None) -> dict[Any, Fraction]:
        """The exact chance of each value that the result, or the expression `of`, can take.

        For `of="a, b"` or `of="faces(p)"`, each value is a tuple."""
        situation = self._situation
        of, given = (None if text is None else _text(text, Message("An expression")) for text in (of, given))
        question = odds.odds_query(situation.game, situation.rule, of, given)
        return question.exact(situation, None if dice is None else situation.faces(_mapping(dice))).chances

    def sample(self, count: int, *, seed: int | None = None, rng: "Random | None" = None) -> list[Plain]:
        """`count` results, without explanations."""
        most = self._situation.game.ruleset.limits.memory_bytes // 16
        if not isinstance(count, int) or not 0 <= count <= most:
            cause = Message("The size of a sample is a whole number from 0 to the limit of {most:,}.", most=most)
            raise RulesError.of("usage", cause, Message("Try `sample(1000)`."))
        return odds.sample(self._situation, count, _seed(seed, rng))

    def __repr__(self) -> str:
        inputs = "".join(f" {name}={value!r}" for name, value in self._situation.shown(everything=False).items())
        return f"<Rule {self.name}{inputs}>"


class NotFound(RulesError, KeyError):
    """An unknown name in a mapping of the API, whose `get` expects a KeyError."""


class Ruleset(Mapping[str, Rule]):
    """A game's rules by name, the default one first. It can be shared between threads, and pickled."""

    __slots__ = ("_game",)

    def __init__(self, game: Game) -> None:
        self._game = game

    @property
    def name(self) -> str:
        return self._game.ruleset.name

    @property
    def description(self) -> str:
        return self._game.ruleset.description

    def __getitem__(self, name: str) -> Rule:
        try:
            return Rule(Situation(self._game, self._game.rule(str(name))))
        except RulesError as error:
            raise NotFound(*error.diagnostics) from None

    def __contains__(self, name: object) -> bool:
        return fold(str(name)) in map(fold, self)

    def __iter__(self) -> Iterator[str]:
        return iter(self._game.ruleset.rules)

    def __len__(self) -> int:
        return len(self._game.ruleset.rules)

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<Ruleset {self.name}: {', '.join(self)}>"


def load(rules: str | PathLike[str], *, limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """A rule file by its path, or else a bundled ruleset by its name."""
    return _compiled(read_family(path_text(rules), _limits(limits)), limits)


def loads(text: str, *, limits: Limits = DEFAULT_LIMITS) -> Ruleset:
    """A rule file from its text. Paths after `extends` start from the current folder."""
    return _compiled(family_of_text(_text(text, Message("A rule file")), limits=_limits(limits)), limits)


def dice(expression: str, *, limits: Limits = DEFAULT_LIMITS) -> Rule:
    """A dice expression, such as `4d6kh3`, as a rule."""
    text = _text(expression, Message("A dice expression"))
    return Ruleset(Game(expression_ruleset(text, _limits(limits))))["roll"]


def lint(rules: str | PathLike[str], *, limits: Limits = DEFAULT_LIMITS) -> list[Diagnostic]:
    """All that is wrong with a rule file or a bundled ruleset."""
    from rulesdsl.linter.lint import inspect_family

    try:
        family = read_family(path_text(rules), _limits(limits))
    except RulesError as error:
        if error.code != "limit":
            raise
        return list(error.diagnostics)
    return inspect_family(family, limits)


def _compiled(family: Family, limits: Limits) -> Ruleset:
    game = Game(compile_family(family, limits))
    odds.prepare(game)
    return Ruleset(game)


def _seed(seed: Any, rng: Any) -> int:
    if rng is None and (seed is None or (type(seed) is int and seed.bit_length() < _LONGEST_SEED)):
        return fresh_seed() if seed is None else seed
    if seed is None and hasattr(rng, "random"):
        return int(rng.random() * 2**SEED_BITS)
    cause = Message(
        "Dice come from a whole number (of up to 4,000 digits) as `seed`, or from a `random.Random` as `rng`."
    )
    raise RulesError.of("usage", cause, Message("Give one of the two, or neither."))


def _limits(limits: object) -> Limits:
    if not isinstance(limits, Limits):
        hint = Message("Give `rulesdsl.Limits(…)`, or leave it out.")
        raise RulesError.of("usage", Message("`limits` is not a `Limits`."), hint)
    return limits


def _text(text: object, what: Message, hint: Message | None = None) -> str:
    if not isinstance(text, str):
        cause = Message("{what} is text, not `{type}`.", what=what, type=type(text).__name__)
        raise RulesError.of("usage", cause, hint or Message("Give a `str`."))
    return text


def path_text(path: object, what: Message | None = None) -> str:
    text = fspath(path) if isinstance(path, PathLike) else path
    return _text(text, what or Message("The name or path of a ruleset"), Message("Give a `str` or a `Path`."))


def _mapping(dice: Dice) -> Dice:
    if not isinstance(dice, Mapping):
        raise RulesError.of("usage", Message("Dice are given by name."), Message('Write `dice={{"result": [6, 3]}}`.'))
    return dice
