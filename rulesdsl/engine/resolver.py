"""A ruleset compiled into resolvers, each made the first time that it is needed and then shared."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from typing import Any, TypeVar

from attrs import evolve

from rulesdsl.engine.closures import Closure, Compiler
from rulesdsl.engine.failures import Failure, refused
from rulesdsl.engine.operations import notes_and_effects
from rulesdsl.engine.rollers import Roller
from rulesdsl.engine.rounds import Rounds
from rulesdsl.engine.tables import Finder
from rulesdsl.engine.values import said
from rulesdsl.errors import RulesError
from rulesdsl.limits import Budget, OverBudget
from rulesdsl.messages import Message, suggest
from rulesdsl.model import DICE, Node, Require, Rule, Ruleset, Value, analysis
from rulesdsl.model.cards import hands_of
from rulesdsl.model.nodes import Computed, Gather, Slot
from rulesdsl.model.rules import Scene
from rulesdsl.model.scenes import play_outputs
from rulesdsl.model.sheets import sheet_rule
from rulesdsl.words import fold

T = TypeVar("T")


class Game:
    """A ruleset and all that has been compiled from it. Threads may race to compile a part: either copy serves."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._compiled: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.ruleset,)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        made: T | None = self._compiled.get(key)
        if made is None:
            made = self._compiled[key] = make()
        return made

    @cached_property
    def sheet_rules(self) -> dict[str, Rule]:
        """A rule for each sheet, which works it out alone."""
        rules = (sheet_rule(self.ruleset, sheet) for sheet in self.ruleset.sheets.values())
        return {rule.name: rule for rule in rules}

    def rule(self, name: str | None) -> Rule:
        """By any spelling of its name; the default rule for None."""
        rules = self.ruleset.rules
        if name is not None and name in rules:
            return rules[name]
        for declared, rule in (self.sheet_rules if name and "." in name else rules).items():
            if name is None or fold(declared) == fold(name):
                return rule
        if name is None:
            from rulesdsl.language.french import spoken_keywords

            hint = Message("Add one, such as `rule test` with `result 2d6` under it.")
            source = self.ruleset.span.source
            hint = hint.quoting(source.language if "".join(source.lines).strip() else spoken_keywords())
            raise RulesError.of("usage", Message("`{ruleset}` has no rule.", ruleset=self.ruleset.name), hint)
        cause = Message("`{ruleset}` has no rule `{name}`.", ruleset=self.ruleset.name, name=name)
        hint = suggest(name, rules, Message("The rules are: {names}."), Message("There are no rules."))
        raise RulesError.of("usage", cause, hint)

    def resolver(self, rule: Rule) -> "Resolver":
        return self.once(rule, lambda: Resolver(self, rule))

    def rounds(self, scene: Scene) -> Rounds:
        return self.once(scene, lambda: Rounds(Compiler(self), scene))

    def finder(self, lookup: Node) -> Finder:
        return self.once(lookup.op, lambda: Finder(lookup))

    def can_end(self, row: Node, reads: tuple[int, ...]) -> Callable[..., bool]:
        """Given the slots that it reads, whether a fresh roll on a table can land on a row that is not ignored."""
        from rulesdsl.engine.exact.lowering import Lowerer
        from rulesdsl.engine.exact.runner import Runner

        plan = cache(lambda: Lowerer(self, max(reads, default=0) + 1, False).plan(reads, [row]))

        @lru_cache(maxsize=1024)
        def can_end(*known: Any) -> bool:
            with suppress(Failure, OverBudget):  # The roll itself then fails, or meets a limit.
                return Runner(Budget(self.ruleset.limits)).run(plan(), known)[0].keys() != {(-1,)}
            return True

        return can_end

    def call(self, rule: Rule, given: Sequence[Any], roller: Roller) -> list[Any]:
        """A rule's slots for another rule, with dice that count as the caller's."""
        resolver = self.resolver(rule)
        roller.nested += 1
        slots = resolver.prepare(given, roller)
        for slot, work, _, _ in resolver.per_roll:
            slots[slot] = work(slots)
        roller.nested -= 1
        if rule.notes:
            roller.hear(resolver.notes(slots))
        return slots

    def outputs(self, rule: Rule, slots: list[Any]) -> tuple[Any, ...]:
        """The bundle that a played rule gives."""
        for check in self.resolver(rule).checks:
            check(slots)
        works = self.once(("outputs", rule), lambda: list(map(Compiler(self), play_outputs(rule))))
        return tuple([work(slots) for work in works])

    def loop(self, scene: Scene, arguments: Sequence[Any], roller: Roller) -> tuple[Any, ...]:
        resolver = self.resolver(scene.round)

        def one(state: list[Any]) -> list[Any]:
            if not roller.nested:
                return resolver.run(resolver.prepare(state, roller), roller)
            slots = self.call(scene.round, state, roller)
            for check in resolver.checks:
                check(slots)
            return slots

        return self.rounds(scene).play(arguments, roller, one)


class Resolver:
    """One rule as closures. What no die can change is hoisted out of the roll, and evaluated once for given inputs."""

    def __init__(self, game: Game, rule: Rule) -> None:
        self.rule = rule
        self.compile = Compiler(game)
        self.size = len(rule.values)
        self.invariant: list[tuple[int, Closure]] = []
        varying, works = list[Value](), list[Closure]()
        self.open_asks = [value for value in rule.values if value.kind == "ask" and value.start is None]
        """Those without a default. One that is due and has no answer is held as itself."""
        self.checks = [self.compile(node) for node in notes_and_effects(rule) if not analysis.harmless(node)]
        """Whatever can fail in the notes and effects, so that a roll which can't finish fails at once."""
        self.hands = hands_of(game.ruleset, rule.values) if game.ruleset.decks else {}
        self._varying: set[int] = set()
        required = analysis.needed_for(rule.values, analysis.slots_read(require.condition for require in rule.requires))
        for item in analysis.agenda(rule.values, rule.requires):
            if isinstance(item, Require):
                self._hoisted(partial(_enforce, item, self.compile(item.condition)), item.condition)
            elif item.slot in required or not (analysis.value_rolls(item) or self._varying & analysis.uses(item)):
                self.invariant.append((item.slot, self.compile.value(item)))  # a require calls no rule that rolls
            else:
                self._varying.add(item.slot)
                varying.append(item)
                works.append(self.compile.value(self._hoist_conditions(self._hoist_handful(item)), item))
        turns = analysis.dice_turns(varying)
        slots = (each.slot for each in varying)
        self.per_roll = [(at, work, *turns.get(at, ("", False))) for at, work in zip(slots, works, strict=True)]
        """Each with its slot, and its turn at the dice."""

    def _hoisted(self, work: Closure, node: Node) -> Node:
        """Reads a new slot, which `work` fills before any die is rolled."""
        self.invariant.append((self.size, work))
        self.size += 1
        return Node(Slot(self.size - 1), node.type, node.span)

    def _hoist_conditions(self, value: Value) -> Value:
        lines = list(value.lines)
        for place, line in enumerate(lines):
            due = line.condition
            fixed = due and self._varying.isdisjoint(analysis.slots_read([due]))
            if due and fixed and not analysis.rolls(due) and not analysis.may_fail(due):
                lines[place] = line._replace(condition=self._hoisted(self.compile(due), due))
        return evolve(value, lines=tuple(lines)) if lines else value

    def _hoist_handful(self, value: Value) -> Value:
        gather = value.start
        if not (gather and isinstance(gather.op, Gather) and self._varying.isdisjoint(analysis.slots_read([gather]))):
            return value
        if any(analysis.rolls(part) for part in analysis.walk(gather) if part.type not in DICE):
            return value
        handful, roller = self._hoisted(self.compile.handful(gather), gather), gather._replace(op=Slot(-1), operands=())
        throw = Computed(lambda roller, handful: roller.throw(handful, gather.span))
        return evolve(value, start=Node(throw, gather.type, gather.span, (roller, handful)))

    def prepare(self, given: Sequence[Any], roller: Roller) -> list[Any]:
        """The slots before any die is rolled. Raises Refused."""
        slots = [*given, *[None] * (self.size - len(given)), roller]
        for slot, work in self.invariant:
            slots[slot] = work(slots)
        return slots

    def run(self, prepared: list[Any], roller: Roller) -> list[Any]:
        """The slots after one roll."""
        slots = prepared.copy()
        slots[-1] = roller
        if self.rule.scene:
            roller.open_scene()
        if self.hands:
            roller.set_aside(self.hands)
        for slot, work, name, is_last in self.per_roll:
            if name:
                roller.begin(name)
            slots[slot] = work(slots)
            if is_last:
                roller.end()
        for check in self.checks:
            check(slots)
        if self.rule.scene:
            roller.close_scene()
        return slots

    @cached_property
    def _notes(self) -> list[tuple[str, Closure | None, list[Closure]]]:
        def part(each: str | Node) -> Closure:
            if isinstance(each, str):
                return lambda _: each
            work = self.compile(each)
            return lambda slots: said(work(slots), each.type)

        notes = self.rule.notes
        return [(it.name, it.condition and self.compile(it.condition), list(map(part, it.parts))) for it in notes]

    def notes(self, slots: list[Any]) -> Iterator[tuple[str, str]]:
        """The name and text of each that fires."""
        for name, condition, parts in self._notes:
            if condition is None or condition(slots):
                yield name, "".join([part(slots) for part in parts])


def _enforce(require: Require, condition: Closure, slots: list[Any]) -> None:
    if not condition(slots):
        raise refused(require)
