"""Questions about a rule, answered exactly or estimated by rolling."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from hashlib import shake_128
from itertools import accumulate, islice, repeat
from operator import itemgetter
from struct import iter_unpack
from typing import Any, NamedTuple

from attrs import evolve

from rulesdsl.engine.bounds.hidden_failures import refuse_hidden_failure, suspects
from rulesdsl.engine.exact.lowering import lower_rule
from rulesdsl.engine.exact.narrowing import can_fail
from rulesdsl.engine.exact.planner import Plan
from rulesdsl.engine.exact.runner import Runner, Table
from rulesdsl.engine.failures import Failure, too_deep
from rulesdsl.engine.inputs import Situation
from rulesdsl.engine.joint import Asked, joint_rank, joint_weights
from rulesdsl.engine.lengths import asks_length, cut_short, unbounded_lengths
from rulesdsl.engine.resolver import Game
from rulesdsl.engine.rollers import Faces, ScriptedRoller, words
from rulesdsl.engine.text_order import TextOrder
from rulesdsl.engine.totals import as_asked
from rulesdsl.engine.values import as_typed, plain
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.limits import Budget, OverBudget, Watch
from rulesdsl.messages import NOTHING, Message, listing
from rulesdsl.model import Node, Options, Plain, Rule, Type, Value
from rulesdsl.model.analysis import expressions, walk
from rulesdsl.model.builders import slot
from rulesdsl.model.rules import Question
from rulesdsl.pools.lowest_terms import fractions

_PLANS_KEPT = 64
_SMALL_RULE = 1000
"""In nodes."""
_SAMPLE_STEPS = 2_000_000
"""`sample` draws from the exact odds when they take no more than this. Changing it changes what a seed gives."""


class Odds(NamedTuple):
    of: str
    type: Type
    chances: dict[Any, Fraction]
    """Only what can happen: numbers rising, options as declared, true before false. With `parts`, keys are tuples."""
    given: Fraction | None = None
    """The chance of the condition, if there is one."""
    samples: int | None = None
    """How many rolls an estimate rests on; None if it is exact."""
    order: Callable[[Any], Any] | None = None
    """A sort key of texts or tuples, for a person."""
    mean: Fraction | None = None
    """Of a scene's length, exactly."""
    or_more: bool = False
    """The last length holds all those beyond it."""
    parts: tuple[Asked, ...] = ()
    """For several values, or the faces of a pool. The type is then `bundle`."""


class JointQuery:
    """The joint distribution of some expressions of a rule. One serves every point of a sweep, sharing work."""

    def __init__(self, game: Game, rule: Rule, wanted: Sequence[Node], workings: Sequence[Value] = ()) -> None:
        self.game = game
        self.rule = rule
        self.wanted = wanted
        self.workings = workings
        self._plans: dict[Any, Plan] = {}

    def plan(self, faces: Faces, known: tuple[Any, ...] = ()) -> Plan:
        key = (known, *[(name, tuple(faces)) for name, faces in faces.items()])
        if (plan := self._plans.get(key)) is None:
            if len(self._plans) >= _PLANS_KEPT:
                self._plans = {}
            rule, values = self.rule, (*self.rule.values, *self.workings)
            tried, given = can_fail(rule), enumerate(known)
            faces = self._as_asked(faces)
            plan = lower_rule(self.game, values, rule.requires, self.wanted, tried=tried, faces=faces, known=given)
            self._plans[key] = plan
        return plan

    def _as_asked(self, faces: Faces) -> Faces:
        values = (*self.rule.values, *self.workings)
        return {name: as_asked(given, name, values, self.wanted) for name, given in faces.items()}

    def weights(self, situation: Situation, faces: Faces, budget: Budget) -> Table:
        try:
            plan = self.plan(faces)
            if plan.reads_faces:  # which is costly enough to plan again, in case these inputs make it needless
                plan = self.plan(faces, tuple(situation.slots))
            return Runner(budget).run(plan, situation.slots)[0]
        except RecursionError:
            raise too_deep(self.rule.span) from None

    def rolled(self, situation: Situation, faces: Faces, seed: int, times: int) -> Iterator[tuple[Any, ...]]:
        """The same things in each of so many rolls."""
        resolver, limits = self.game.resolver(self.rule), self.game.ruleset.limits
        workings = [(value.slot, resolver.compile.value(value)) for value in self.workings]
        wanted, prepared = [resolver.compile(node) for node in self.wanted], situation.prepared
        roller = SeriesRoller(limits, seed, self._as_asked(faces))
        for _ in range(times):
            roller.restart()
            slots = resolver.run(prepared, roller)
            slots[len(self.rule.values) :] = [None] * len(workings)
            for place, work in workings:
                slots[place] = work(slots)
            yield tuple([work(slots) for work in wanted])


class SeriesRoller(ScriptedRoller):
    """Takes the dice of many rolls from one stream."""

    def restart(self) -> None:
        self.left, self.turns, self.spent, self.decks = self.limits.dice, 0, 0, {}

    def begin(self, name: str) -> None:
        if not self.name:
            self.words = words(self.seed, "#samples")
        self.turn_to(name)


class OddsQuery:
    """The odds of one value of a rule or of several together, perhaps given a condition."""

    def __init__(
        self, game: Game, rule: Rule, of: str | None = None, given: str | None = None, built: Question | None = None
    ) -> None:
        """`built` is a value that no expression can name, for which `of` is only a label."""
        self.of = of or "result"
        self.given = given
        wanted, workings = ([built.node], [*built.workings]) if built else ([], [])
        self.is_length = of is not None and asks_length(rule, of)
        if of is None or self.is_length:
            wanted.append(slot(rule.values[rule.scene.loop + 1]) if of and rule.scene else _result(rule))
            of = None
        texts = [self.of] * len(wanted)
        for text, label in ((None if built else of, "--of"), (given, "--given")):
            if text is not None:
                from rulesdsl.check.questions import own_names, question
                from rulesdsl.syntax.parser import parse_expressions

                names = partial(own_names, game.ruleset, rule)
                for typed, expr in parse_expressions(text, label, game.ruleset.limits, label == "--of", names):
                    found = question(game.ruleset, rule, expr, len(rule.values) + len(workings), label == "--given")
                    wanted.append(found.node)
                    workings += found.workings
                    texts += [typed] * (label == "--of")
        self.joint = JointQuery(game, rule, wanted, workings)
        values = (*rule.values, *workings)
        parts = tuple(
            Asked(text, node.type, TextOrder(game.ruleset, values, node) if node.type == "text" else None)
            for text, node in zip(texts, wanted, strict=False)
        )
        self.type: Type = "bundle" if parts[1:] else parts[0].type
        self.parts = parts if self.type == "bundle" else ()
        self.order = partial(joint_rank, parts) if self.parts else parts[0].order

    def exact(self, situation: Situation, faces: Faces | None = None, budget: Budget | None = None) -> Odds:
        """Raises a Failure if any roll can fail."""
        budget = budget or Budget(situation.game.ruleset.limits)
        try:
            if self.is_length:
                return self._lengths(situation, faces or {}, budget)
            table = self.weights(situation, faces or {}, budget)
        except OverBudget as error:
            raise OverBudget(*map(self._with_offer, error.diagnostics)) from None
        refuse_hidden_failure(situation, faces or {}, budget)
        return self.odds(table)

    def _lengths(self, situation: Situation, faces: Faces, budget: Budget) -> Odds:
        is_bounded = self.joint.rule.scene and self.joint.rule.scene.most
        if self.given is not None and not is_bounded:
            cause = Message("A scene without `at most` has exact odds for its length, but not given a condition.")
            fix = Message("Estimate them with `--samples 100000`, or add a bound such as `at most 20 rounds`.")
            keywords = self.joint.rule.span.source.language
            raise RulesError.of("usage", cause.quoting(keywords), fix.quoting(keywords))
        table = self.weights(situation, faces, budget)  # Without a bound, this only sees that nothing fails.
        refuse_hidden_failure(situation, faces, budget)
        if is_bounded:
            odds = self.odds(table)
            mean = sum([int(length) * chance for length, chance in odds.chances.items()], Fraction())
        else:
            weights, mean = unbounded_lengths(situation, faces, budget)
            odds = self.odds({(length,): weight for length, weight in weights.items()})
        chances, or_more = cut_short(odds.chances)
        return odds._replace(chances=chances, mean=mean, or_more=or_more)

    def _with_offer(self, refusal: Diagnostic) -> Diagnostic:
        """A generator may have far more texts than its tables have rows."""
        if self.joint.rule.scene:
            fewer = Message("A scene has fewer states with smaller numbers, fewer tracks or fewer rounds.")
            return evolve(refusal, fix=Message("Estimate them instead with `--samples 10000`.") + fewer)
        if self.type != "text" or not (asked := coarser_subjects(self.joint.rule)):
            return refusal
        asked = [f'--of "{of}"' if "(" in of else f"--of {of}" for of in asked]
        offer = Message("There are too many texts to list. Ask about a row or a column, with {options}.")
        fix = offer.given(options=listing(asked, "or")) + Message("Or estimate them with `--samples 100000`.")
        return evolve(refusal, fix=fix)

    def weights(self, situation: Situation, faces: Faces, budget: Budget) -> Table:
        table = self.joint.weights(situation, faces, budget)
        budget.spend(len(table) * (12 + max(table.values()).bit_length() // 200))  # for making the fractions
        if self.parts:
            budget.spend(len(table) * sum(8 * len(it) if isinstance(it, tuple) else 8 for it in next(iter(table))))
        return table

    def estimate(
        self, situation: Situation, samples: int, seed: int, faces: Faces | None = None, watch: Watch = None
    ) -> Odds:
        counts: Counter[tuple[Any, ...]] = Counter()
        for done, found in enumerate(self.joint.rolled(situation, faces or {}, seed, samples)):
            counts[found] += 1
            if watch and not done % 64:
                watch(done / samples)
        return self.odds(counts, samples)

    def odds(self, table: Mapping[tuple[Any, ...], int], samples: int | None = None) -> Odds:
        total, chance = sum(table.values()), None
        if self.given is not None:
            table = {key: weight for key, weight in table.items() if key[-1]}
            chance, total = Fraction(sum(table.values()), total), sum(table.values())
            if not total:
                never = Message("The condition `{text}` can never hold.")
                if samples:
                    never = Message("The condition `{text}` never held in these rolls.")
                raise Impossible.of("usage", never.given(text=self.given), Message("Check it against the inputs."))
        type_ = self.type
        if self.parts:
            weights = joint_weights(table, self.parts)
        elif type_ == "number":
            weights = {+key[0]: table[key] for key in sorted(table)}
        elif isinstance(type_, Options):
            weights = {type_.at(key[0]).name: table[key] for key in sorted(table, reverse=True)}
        else:
            keys = sorted(table, reverse=type_ == "flag")
            weights = {as_typed(plain(key[0], type_)): table[key] for key in keys}
        return Odds(self.of, type_, fractions(weights, total), chance, samples and total, self.order, parts=self.parts)


def row_subjects(rule: Rule) -> dict[str, Value]:
    """Each table whose row can be asked about, by that question."""
    return {f"row({each.name})": each for each in rule.values if each.table and each.parts}


def coarser_subjects(rule: Rule) -> list[str]:
    """A few rows and columns to ask about, in place of too many texts."""
    tables = row_subjects(rule)
    columns = (rule.values[at] for table in tables.values() for at in table.parts)
    return [*islice(tables, 3), *islice((each.name for each in columns if each.type != "text"), 3)]


class Impossible(RulesError):
    """Odds were asked given a condition that doesn't occur."""


def _result(rule: Rule) -> Node:
    if rule.result is None:
        hint = Message('Ask about one of its values or effects instead, with `--of`, as in `--of "after(who.field)"`.')
        hint += Message("`--of rounds` says how long it lasts.") if rule.scene else NOTHING
        raise RulesError.of("usage", Message("The rule `{name}` has no result.", name=rule.name), hint)
    return slot(rule.values[rule.result])


def odds_query(game: Game, rule: Rule, of: str | None = None, given: str | None = None) -> OddsQuery:
    """An OddsQuery that is kept for the next time."""
    kept: dict[Any, OddsQuery] = game.once(("odds", rule), dict)
    if (found := kept.get((of, given))) is None:
        if len(kept) >= _PLANS_KEPT:
            kept.clear()
        found = kept[of, given] = OddsQuery(game, rule, of, given)
    return found


def prepare(game: Game) -> None:
    """Plans a ruleset's first rules now, so that a program's first odds are as quick as the next."""
    for rule in islice(game.ruleset.rules.values(), _PLANS_KEPT):
        nodes = walk(*[root for value in rule.values for root in expressions(value)])
        if rule.result is not None and len(nodes) <= _SMALL_RULE:
            with suppress(RecursionError):
                suspects(game, rule)
                odds_query(game, rule).joint.plan({})


def sample(situation: Situation, count: int, seed: int) -> list[Plain]:
    """Results alone. Each is the outcome at one 64-bit word of SHAKE-128 along the exact odds, if those come cheap."""
    question = odds_query(situation.game, situation.rule)
    budget = Budget(evolve(situation.game.ruleset.limits, steps=_SAMPLE_STEPS))
    try:
        odds = question.odds(question.weights(situation, {}, budget))
    except (OverBudget, Failure):
        return [plain(found, question.type) for (found,) in question.joint.rolled(situation, {}, seed, count)]
    try:
        refuse_hidden_failure(situation, {}, budget)
    except Failure:  # Then the sample fails if one of as many real rolls does.
        deque(question.joint.rolled(situation, {}, seed, count), maxlen=0)
    ends = [(total.numerator << 64) // total.denominator for total in accumulate(odds.chances.values())]
    stream, outcomes = shake_128(f"{seed:x} #sample".encode()).digest(8 * count), list(odds.chances)
    words = map(itemgetter(0), iter_unpack("<Q", stream))
    return list(map(outcomes.__getitem__, map(bisect_right, repeat(ends), words)))
