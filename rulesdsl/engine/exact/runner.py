"""Runs a plan, and gives a table of weights. These are only ever added and multiplied, so any semiring will do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from math import lcm, prod
from operator import add, sub
from typing import Any, NamedTuple, assert_never

from attrs import evolve

from rulesdsl.engine import failures
from rulesdsl.engine.closures import Closure
from rulesdsl.engine.exact.pairs import paired
from rulesdsl.engine.exact.planner import MEMO_ENTRIES, Plan, Stage, Subplan
from rulesdsl.engine.exact.planner import Failed as Failed
from rulesdsl.engine.exact.planner import Table as Table
from rulesdsl.engine.exact.repeats import gathered, until_a_row
from rulesdsl.engine.exact.transfers import Transfer, transfer_of
from rulesdsl.engine.failures import Failure
from rulesdsl.errors import Span
from rulesdsl.limits import Budget, OverBudget
from rulesdsl.model import Require, Value
from rulesdsl.model.analysis import walk
from rulesdsl.model.nodes import Concat
from rulesdsl.pools.die import Worked
from rulesdsl.pools.exact import distribution
from rulesdsl.pools.layout import PoolLayout, recipes_in
from rulesdsl.pools.moves import EndlessReroll
from rulesdsl.pools.recipe import Fresh, Recipe, Then
from rulesdsl.pools.weights import add_into, convolution_power, reduced

Outcomes = tuple[Table, int, Failed]
"""What may follow from one row, and the total that its weights are out of."""
Answer = tuple[Table, Table, int]
"""Some rows, what follows from each of them, and the total that its weights are out of."""

_KNOWN_OUTCOMES = 200_000
_ENTRY_BYTES = 200
_FEW, _FEW_PAIRS = 200, 30
"""Up to so many rows, the plain loop is quickest."""
_HELD_BYTES = 130
_MANY_QUESTIONS, _PROBES = 128, 12
_GOLDEN = 0.618034
"""Its multiples spread evenly, and in step with no grid of questions."""
_LETTERS_PER_STEP = 4
_SLICE = 20_000
_LARGE = 500_000
"""Past so many rows each is slower, as the tables no longer fit the processor's cache."""


class SharedTables(NamedTuple):
    tables: dict[int, Table]
    others: list[tuple[int, Stage]]
    """The stages that are left to run, with their places."""


class Runner:
    """Gives weights as integers, and raises the first failure that can occur."""

    one: Any = 1
    counting = True
    """Whether weights are integers."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.chains: dict[Any, Any] = {}
        """What this run has worked out of scenes."""
        self._shared: dict[Plan, SharedTables] = {}
        self._paid: set[Any] = set()
        """The memo's keys that a scene has been charged for in this run."""
        self._known: dict[tuple[Stage, Any], Outcomes] = {}
        self._room = _KNOWN_OUTCOMES

    def fail(self, failed: Failed, failure: Failure, weight: Any) -> None:
        raise failure

    def possible(self, value: Value) -> Table:
        raise AssertionError("Odds are for given inputs.")

    def question(self, stage: Stage, row: tuple[Any, ...]) -> Any:
        """What a row asks of a step with dice. Rows that ask the same share the answer."""
        return stage.work(row)

    def drawn(self, recipe: Recipe | PoolLayout, readings: tuple[Any, ...]) -> tuple[Table, int]:
        return distribution(recipe, readings, self.budget)

    def as_die(self, die: Worked, faces: dict[int, Any], times: int) -> Table:
        """For `rolls`: the die that has these faces."""
        return {(_weighted(die, tuple(sorted(reduced(faces).items()))),): 1}

    def called(self, site: Span, weight: Any) -> Any:
        return weight

    def in_round(self, number: int, weight: Any) -> Any:
        """What a weight that one round of a scene gave counts for in the whole."""
        return weight

    def stuck(self, number: int) -> Any:
        """The weight of not playing that round, from which the scene can't end."""
        return self.one

    def others(self, tables: Mapping[int, Table]) -> Any:
        """The weight that the tables not yet joined add to any one outcome."""
        return 1

    def run(self, plan: Plan, arguments: Sequence[Any]) -> tuple[Table, Failed]:
        """The weight of each tuple of outputs, and of each failure that `fail` let pass."""
        constants = dict(zip(plan.parameters, arguments, strict=False))
        tables: dict[int, Table] = {}
        failed: Failed = {}
        self.budget.spend(8 * len(plan.stages) + 20)
        stages: Iterable[tuple[int, Stage]] = plan.leaders if self.counting else enumerate(plan.stages)
        if self._shared and (shared := self._shared.get(plan)):
            tables, stages = shared.tables.copy(), shared.others
        for place, stage in stages:
            if not stage.varies:
                try:
                    found = constants[stage.step.outs[0]] = stage.work(constants)
                except Failure as failure:
                    self.fail(failed, failure, self.others(tables))
                    return {}, failed
                if not found and isinstance(stage.step.kind, Require):
                    raise failures.refused(stage.step.kind)
                continue
            fixed = tuple(map(constants.__getitem__, stage.fixed)) if stage.fixed else ()
            joined = list(map(tables.pop, stage.joins))
            if self.counting:
                tables[place] = self._memoised(plan, stage, fixed, joined)
                continue
            new: Failed = {}
            table = self._stage(stage, fixed, joined, new)
            others = self.others(tables) if new else None
            for again, weight in new.values():
                self.fail(failed, again, weight * others)
            if not table:
                return {}, failed
            tables[place] = table
        joined = list(map(tables.pop, plan.joins))
        answer: Table = joined[0] if plan.answer is None else {}
        if (project := plan.answer) is not None:
            get = answer.get
            for row, weight in self._rows(tuple(map(constants.__getitem__, plan.fixed)), joined, 3, answer):
                key = project(row)
                answer[key] = get(key, 0) + weight
        if not self.counting:
            others = self.others(tables)
            answer = {key: weight * others for key, weight in answer.items()}
        return answer, failed

    def share(self, plan: Plan) -> None:
        """Before a plan is run many times: works out once the tables that read none of its arguments."""
        if self.counting and plan not in self._shared:
            tables, others = dict[int, Table](), []
            for place, stage in plan.leaders:
                if stage.varies and not stage.fixed and tables.keys() >= set(stage.joins):
                    tables[place] = self._memoised(plan, stage, (), list(map(tables.pop, stage.joins)))
                else:
                    others.append((place, stage))
            self._shared[plan] = SharedTables(tables, others)

    def _memoised(self, plan: Plan, stage: Stage, fixed: tuple[Any, ...], joined: list[Table]) -> Table:
        """A table is never changed, and its entry keeps those that it came from alive, so identity is a sound key."""
        if self.chains and len(joined) > len(plan.joins) == 1 and stage is plan.leaders[-1][1]:
            return self._with_followers(stage, fixed, joined)  # It puts a scene's state together, and none comes twice.
        key, budget = (stage, fixed, *map(id, joined)), self.budget
        known: tuple[Table, int, list[Table]] | None = plan.memo.get(key)
        is_paid = False
        if self.chains and not joined:
            is_paid = key in self._paid
            if len(self._paid) < MEMO_ENTRIES:
                self._paid.add(key)
        if known:
            # Charged in full the first time, so that what is refused doesn't depend on what was asked before.
            budget.spend(min(known[1], 12) if is_paid else known[1])
            return known[0]
        spent = budget.spent
        table = self._transferred(plan, stage, fixed, joined)
        size = (4 + len(table) + sum(map(len, joined))) * (1 + next(iter(table.values())).bit_length() // 1000)
        plan.remember(key, (table, budget.spent - spent, joined), size)
        return table

    def _transferred(self, plan: Plan, stage: Stage, fixed: tuple[Any, ...], joined: list[Table]) -> Table:
        """Rows that come a second time get a Transfer, if they are so few that weights don't change the steps."""
        count = prod(map(len, joined))
        if self.chains or stage.step.kind != "value" or count > (_FEW_PAIRS if stage.pairing else _FEW):
            return self._with_followers(stage, fixed, joined)
        key = (stage, fixed, *map(tuple, joined))
        transfer: Transfer | None = plan.memo.get(key)
        if transfer:
            self.budget.spend(transfer.steps)
        elif key in plan.memo:
            transfer = plan.memo[key] = transfer_of(partial(self._with_followers, stage, fixed), joined, self.budget)
        else:
            plan.remember(key, None, 4 + count)
            return self._with_followers(stage, fixed, joined)
        return transfer.apply(joined)

    def _with_followers(self, stage: Stage, fixed: tuple[Any, ...], joined: list[Table]) -> Table:
        table = self._stage(stage, fixed, joined, {})
        for follower in stage.followers:
            table = self._stage(follower, (), [table], {})
        return table

    def _rows(self, fixed: tuple[Any, ...], joined: list[Table], cost: int, growing: Table) -> Any:
        """Every way to take one entry of each table, paid for beforehand."""
        count = prod(map(len, joined))
        if count > _FEW:
            bits = [max(table.values()).bit_length() for table in joined] if self.counting else [0]
            cost += max(bits) * (sum(bits) - max(bits) + 30) // 100_000
            if count > _SLICE:
                cost += 6 * (count > _LARGE)
                self.budget.foresee(count * cost, count // len(joined[-1]) * _ENTRY_BYTES)
                return self._many_rows(fixed, joined, cost, growing, _ENTRY_BYTES + sum(bits) // 8)
        self.budget.spend(count * cost + 12)
        return self._product(fixed, joined)

    def _product(self, fixed: tuple[Any, ...], joined: list[Table]) -> Any:
        if not joined:
            return [(fixed, self.one)]
        rows = [(fixed + key, weight) for key, weight in joined[0].items()] if fixed else joined[0].items()
        for table in joined[1:]:
            rows = [(row + key, weight * more) for row, weight in rows for key, more in table.items()]
        return rows

    def _many_rows(self, fixed: tuple[Any, ...], joined: list[Table], cost: int, growing: Table, size: int) -> Any:
        last = list(joined[-1].items())
        slices = [last[start : start + _SLICE] for start in range(0, len(last), _SLICE)]
        for row, weight in self._product(fixed, joined[:-1]):
            for entries in slices:
                self.budget.spend(len(entries) * cost)
                self.budget.foresee(memory_bytes=len(growing) * size)
                yield from [(row + key, weight * more) for key, more in entries]

    def _stage(self, stage: Stage, fixed: tuple[Any, ...], joined: list[Table], failed: Failed) -> Table:
        match kind := stage.step.kind:
            case "value" | "confirm" | Require():
                work, keep, filters = stage.work, stage.keep, kind != "value"
            case "dice" | Subplan():
                return self._mixture(stage, fixed, joined, failed)
            case Value():
                return self.possible(kind)
            case range():
                return {(each,): self.one for each in kind}
            case _:
                assert_never(kind)
        if stage.pairing and self.counting and (quickly := self._paired(stage, joined)):
            return quickly
        table: Table = {}
        get, wanted = table.get, stage.kept_outs is None
        if stage.step.node.type == "text" and any(isinstance(it.op, Concat) for it in walk(stage.step.node)):
            work = partial(self._paid_for, work)
        for row, weight in self._rows(fixed, joined, stage.cost, table):
            try:
                found = work(row)
            except Failure as failure:
                self.budget.spend(40)
                self.fail(failed, failure, weight)
                continue
            if filters and not found:
                if isinstance(kind, Require) and self.counting:
                    raise failures.refused(kind)
                continue
            key = keep(row) + (found,) if wanted else keep(row)  # noqa: RUF005 (the quicker spelling)
            table[key] = get(key, 0) + weight
        return table

    def _paid_for(self, work: Closure, row: tuple[Any, ...]) -> str:
        """A text is charged by its length, so that the budget of steps bounds their memory too."""
        text: str = work(row)
        self.budget.spend(len(text) // _LETTERS_PER_STEP)
        return text

    def _paired(self, stage: Stage, joined: list[Table]) -> Table | None:
        if len(joined[0]) * len(joined[1]) <= _FEW_PAIRS:
            return None
        one, other = ({key: weight for (key,), weight in table.items()} for table in joined)
        if not all(isinstance(key, int) for key in (*one, *other)):
            return None
        weights = paired(stage.step.node, one, other, self.budget)
        return dict(zip(zip(weights), weights.values(), strict=True)) if weights else None

    def _mixture(self, stage: Stage, fixed: tuple[Any, ...], joined: list[Table], failed: Failed) -> Table:
        """A step with dice: each row asks a question, and the answers are brought to one total and mixed."""
        scene = stage.step.kind.scene if isinstance(stage.step.kind, Subplan) else None
        if not joined and self.counting and stage.kept_outs is None and not scene:
            return self._outcomes(stage, stage.work(fixed))[0]
        grouped: dict[Any, Table] = {}
        for row, weight in self._rows(fixed, joined, stage.cost + 12 * (stage.step.kind == "dice"), grouped):
            try:
                question = self.question(stage, row)
            except Failure as failure:
                self.fail(failed, failure, weight)
                continue
            rows, key = grouped.setdefault(question, {}), stage.keep(row)
            rows[key] = rows.get(key, 0) + weight
        answers = list(scene(self, grouped, failed) if scene else self._answers(stage, grouped, failed))
        common = lcm(*[total for _, _, total in answers])
        table: Table = {}
        for rows, outcomes, total in answers:
            if stage.kept_outs is not None:
                outcomes = add_into({}, zip(map(stage.kept_outs, outcomes), outcomes.values(), strict=True))
            scaled = {key: weight * (common // total) for key, weight in rows.items()} if total != common else rows
            for key, weight in self._rows((), [scaled, outcomes], 2, table) if outcomes else ():
                table[key] = table.get(key, 0) + weight
        return table

    def _answers(self, stage: Stage, grouped: dict[Any, Table], failed: Failed) -> Iterator[Answer]:
        if self.counting and len(grouped) >= _MANY_QUESTIONS:
            self._forecast(stage, list(grouped))
        began, held = self.budget.spent, 0
        for done, (question, rows) in enumerate(grouped.items()):
            if done and done.bit_count() == 1 and done >= 16:
                # Questions of one step cost much the same, so a hopeless step shows after a few.
                self.budget.foresee((self.budget.spent - began) * (len(grouped) - done) // (2 * done))
            try:
                outcomes, total, within = self._outcomes(stage, question)
            except Failure as failure:
                self.fail(failed, failure, sum(rows.values()))
                continue
            for again, weight in within.values():
                self.fail(failed, again, sum(rows.values()) * weight)
            held += len(outcomes) * (_HELD_BYTES + total.bit_length() // 9)  # until all are brought to one total
            self.budget.foresee(memory_bytes=held)
            yield rows, outcomes, total

    def _forecast(self, stage: Stage, questions: list[Any]) -> None:
        """Refuses a hopeless step from a few of its questions, taken from all over: the first are often the smallest.

        Nothing is charged, and the estimate is low on purpose, so that it refuses only what the budget would.
        """
        budget, costs, common = self.budget, [], 1
        trial = Runner(Budget(evolve(budget.limits, steps=(budget.limits.steps - budget.spent) // 2)))
        with suppress(Failure, OverBudget):
            for question in spread(questions, _PROBES):
                spent = trial.budget.spent
                outcomes, total, _ = trial._outcomes(stage, question)
                common, mixed = lcm(common, total), len(outcomes) * (stage.kept_outs is None)
                costs.append((trial.budget.spent - spent, mixed, total.bit_length()))
                budget.spend(0)
        most = common.bit_length()
        steps = sorted(own + mixed * (2 + bits * (most - bits) // 100_000) for own, mixed, bits in costs)
        budget.foresee(sum(steps[:-2]) * len(questions) * 2 // (3 * _PROBES))

    def _outcomes(self, stage: Stage, question: Any) -> Outcomes:
        """The states of a scene ask the same few questions again and again."""
        if not self.chains:
            return self._worked_out(stage, question)
        self.budget.spend(4)
        if not (found := self._known.get((stage, question))):
            found = self._worked_out(stage, question)
            if (size := 20 + len(found[0])) <= self._room:
                self._known[stage, question], self._room = found, self._room - size
        return found

    def _worked_out(self, stage: Stage, question: Any) -> Outcomes:
        kind, span = stage.step.kind, stage.step.node.span
        if isinstance(kind, Subplan):
            return self._subplan(kind, question, span)
        recipe, readings = question[:2]
        parts = recipes_in(recipe)
        if sum([count for it in parts if isinstance(it, Fresh) for _, count in it.handful]) > self.budget.limits.dice:
            raise failures.too_many_dice(span, self.budget.limits)
        try:
            return *self.drawn(recipe, readings), {}
        except EndlessReroll as error:
            sites: list[Any] = [span, *(it.site for it in parts if isinstance(it, Then) and it.move == error.move)]
            raise failures.endless(error, sites[-1]) from None

    def _subplan(self, subplan: Subplan, question: tuple[Any, ...], span: Span) -> Outcomes:
        which, *arguments = question
        if subplan.repeated and abs(which) > self.budget.limits.dice:
            raise failures.too_many_dice(span, self.budget.limits)
        if subplan.carried and (subplan.repeated or subplan.again):
            outcomes, failed = self._threaded(subplan, which, arguments)
            return outcomes, sum(outcomes.values()) if self.counting else 1, failed
        if subplan.repeated and not which:
            return {(0,): self.one}, 1, {}
        try:
            outcomes, failed = self.run(subplan.plan(0 if subplan.repeated else int(which)), arguments)
        except failures.Refused as refusal:
            raise failures.call_refused(subplan.rule, refusal, span) from None
        if subplan.again:
            outcomes = {key: weight for key, weight in outcomes.items() if key != (-1,)}
            if not outcomes and not failed:
                raise failures.endless_again(subplan.again)
        if subplan.rule and not self.counting:
            outcomes = {key: self.called(span, weight) for key, weight in outcomes.items()}
            failed = {key: (failure, self.called(span, weight)) for key, (failure, weight) in failed.items()}
        if subplan.die and outcomes:
            outcomes = self.as_die(
                subplan.die, add_into({}, [(+key, each) for (key,), each in outcomes.items()]), which
            )
        elif subplan.repeated and outcomes:
            once = {key * (1 if which > 0 else -1): weight for (key,), weight in outcomes.items()}
            outcomes = {(key,): weight for key, weight in self.repeat(once, abs(which)).items()}
        return outcomes, sum(outcomes.values()) if self.counting else 1, failed

    def _threaded(self, subplan: Subplan, times: int, arguments: list[Any]) -> tuple[Table, Failed]:
        decks, rest, die = tuple(arguments[: subplan.carried]), arguments[subplan.carried :], subplan.die

        def once(decks: tuple[Any, ...]) -> tuple[Table, Failed]:
            return self.run(subplan.plan(0), (*decks, *rest))

        if subplan.again:
            return until_a_row(self, once, decks, subplan.again)
        if die:
            return gathered(self, once, ((), *decks), times, lambda dice, face: tuple(sorted((*dice, (+face, die)))))
        return gathered(self, once, (0, *decks), abs(times), add if times > 0 else sub)

    def repeat(self, once: dict[int, Any], times: int) -> dict[int, Any]:
        return convolution_power(once, times, self.budget)


def spread(items: Sequence[Any], count: int) -> list[Any]:
    return [items[int(turn * _GOLDEN % 1 * len(items))] for turn in range(1, count + 1)]


@lru_cache(maxsize=64)
def _weighted(die: Worked, weights: tuple[tuple[int, int], ...]) -> Worked:
    """The same object for the same odds, so that questions about it are known to be the same."""
    return die.weighing(dict(weights))
