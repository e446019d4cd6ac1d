"""Collects the steps of a rule in a dependency graph, and chooses an elimination order for them: the Plan.

A table maps the values of some variables, as a tuple, to a weight. Separate tables are independent. A step reads rows:
the values of its fixed variables, which follow from the plan's arguments, then one entry of each table that it joins.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from attrs import Factory, define

from rulesdsl.engine.closures import Closure, Compiler, Linker
from rulesdsl.engine.exact.pairs import pairs_up
from rulesdsl.engine.failures import Failure
from rulesdsl.errors import Span
from rulesdsl.model import Node, Require, Value
from rulesdsl.model.analysis import may_fail, slots_read
from rulesdsl.model.nodes import Constant, Slot
from rulesdsl.pools.die import Worked

Projection = Callable[[Any], tuple[Any, ...]]
Table = dict[tuple[Any, ...], Any]
Failed = dict[Hashable, tuple[Failure, Any]]
"""Each different failure, with its weight."""
MEMO_ENTRIES = 6_000
_OUTPUT = -1
_FACES_COST = 12
"""Steps of the budget that a row costs more for each variable that holds whole faces."""


class Subplan(NamedTuple):
    """Work with dice of its own that is done only for some values: a branch, a repeated change, a called rule."""

    plan: Callable[[int], "Plan"]
    """The plan for a branch, by its place. The others have one."""
    repeated: bool = False
    rule: str = ""
    """The name of the rule that is called."""
    again: Span | None = None
    """The place of the `again()` for which it draws a row: it is done afresh for as long as it gives -1."""
    scene: Callable[..., Any] | None = None
    """For a Loop, what answers its questions for a Runner, in place of any one plan."""
    die: Worked | None = None
    """If it is repeated for `rolls`, it gives this die with the odds of its faces. With decks, it gives the dice."""
    carried: int = 0
    """So many of its first arguments, and of its last outputs, are the state of decks."""


StepKind = (
    Literal[
        "value",    # the node gives the one variable
        "confirm",  # the node says whether a guess was right; if not, the row is dropped
        "dice",     # the node gives a Recipe, and a Reading for each variable
    ]
    | Require       # the node says whether the roll goes on
    | Subplan       # the node gives a branch or a count, then the arguments
    | Value         # the variable takes each value of this input
    | range         # the variable, a guess, takes each of these
)  # fmt: skip


class PlanStep(NamedTuple):
    kind: StepKind
    outs: tuple[int, ...]
    node: Node
    reads: frozenset[int]


@define(eq=False, init=False)
class Stage:
    """A step, ready to run."""

    step: PlanStep
    work: Closure
    varies: bool
    """If not, `work` reads the fixed variables by number, and nothing below is set."""
    fixed: tuple[int, ...]
    joins: tuple[int, ...]
    """Tables, each known by the place of the stage that made it."""
    keep: Projection
    """From a row, the variables that a later step reads."""
    kept_outs: Projection | None
    """From the step's own variables, likewise. None if it is all of them."""
    cost: int
    """Steps of the budget for each row."""
    pairing: bool
    """It combines two independent values in a way that `pairs` knows, and nothing else reads them."""
    followers: "list[Stage]"
    """The next stages, while they roll nothing and each reads only the table of the one before."""


@define(eq=False)
class Plan:
    parameters: tuple[int, ...]
    stages: list[Stage]
    leaders: list[tuple[int, Stage]]
    """The stages that are no other's followers, each with the place of its last follower, or else its own."""
    fixed: tuple[int, ...]
    joins: tuple[int, ...]
    answer: Projection | None
    """From a row of those variables and tables, the outputs. None if the one table left is the answer already."""
    reads_faces: bool
    """Some pool is enumerated, not only read."""
    memo: dict[Any, Any] = Factory(dict)
    """Tables and transfers from earlier runs, for the cells of a sweep to share."""
    memo_size: int = 0

    def remember(self, key: Hashable, found: Any, size: int) -> None:
        if size < MEMO_ENTRIES // 2:
            if self.memo_size > MEMO_ENTRIES:
                self.memo, self.memo_size = {}, 0
            self.memo[key] = found
            self.memo_size += size


def variable(number: int, span: Span) -> Node:
    return Node(Slot(number), "number", span)


def variables_in(node: Node) -> frozenset[int]:
    if type(op := node.op) is Constant:
        return frozenset()
    return frozenset((op.number,) if type(op) is Slot else slots_read((node,)))


class Graph:
    """Steps in the order in which they were added, which may be before a step that they read."""

    def __init__(self, first_variable: int) -> None:
        self.steps: list[PlanStep] = []
        self.producer: dict[int, int] = {}
        """The place of the step that gives each variable."""
        self.varying: set[int] = set()
        """Variables that can take several values in one run. The others follow from the arguments."""
        self.faces: set[int] = set()
        """Those that hold whole faces."""
        self.new_variable = count(first_variable).__next__

    def varies(self, node: Node) -> frozenset[int]:
        return variables_in(node) & self.varying

    def add(self, kind: StepKind, node: Node, out: int | None = None, others: tuple[int, ...] = ()) -> Node:
        """Adds a step, and gives a node that reads its first variable."""
        out = self.new_variable() if out is None else out
        reads = variables_in(node)
        if not isinstance(kind, (str, Require)) or not reads.isdisjoint(self.varying):
            self.varying.update((out, *others))
        self.producer |= dict.fromkeys((out, *others), len(self.steps))
        self.steps.append(PlanStep(kind, (out, *others), node, reads))
        return variable(out, node.span)

    def bind(self, node: Node) -> Node:
        """The same value as a constant or a variable, so that what it was made from can be summed out."""
        return node if isinstance(node.op, (Constant, Slot)) else self.add("value", node)

    def vacate(self, place: int) -> None:
        """Another step has taken over the work of this one. The others keep their places."""
        self.steps[place] = self.steps[place]._replace(kind="value", outs=(), reads=frozenset())

    def descends(self, variables: Iterable[int], place: int) -> bool:
        """Whether any of these depends on the step at that place."""
        waiting, seen = list(variables), set()
        while waiting:
            each = waiting.pop()
            if each in self.varying and each not in seen:
                if self.producer[each] == place:
                    return True
                seen.add(each)
                waiting += self.steps[self.producer[each]].reads
        return False

    def ordered(self) -> list[PlanStep]:
        """The steps as added, but each after those that it reads."""
        order: list[PlanStep] = []
        done: set[int] = set()
        waiting = list(reversed(range(len(self.steps))))
        while waiting:
            step = self.steps[waiting[-1]]
            if first := {self.producer[each] for each in step.reads if each in self.producer} - done:
                waiting += sorted(first, reverse=True)
            elif (place := waiting.pop()) not in done:
                done.add(place)
                order += [step] if step.outs or step.kind != "value" else []
        return order


class Planner:
    """Keeps to the order of the rule, but brings a step forward when that lets variables be summed out."""

    def __init__(self, game: Linker, graph: Graph, outputs: Sequence[int]) -> None:
        self.game, self.graph, self.outputs = game, graph, outputs
        self.stages: list[Stage] = []
        self.leaders: list[tuple[int, Stage]] = []
        self.table_of: dict[int, int] = {}
        self.layouts: dict[int, list[int]] = {}
        steps = graph.ordered()
        self.readers: defaultdict[int, set[int]] = defaultdict(set)
        """For each variable, the steps that have yet to read it."""
        for place, step in enumerate(steps):
            for each in step.reads:
                self.readers[each].add(place)
        for each in outputs:
            self.readers[each].add(_OUTPUT)
        self.pending = {each for step in steps for each in step.outs}
        done = {_OUTPUT}
        for turn in range(len(steps)):
            waiting = [turn]
            while waiting:
                place = waiting.pop()
                if place not in done and (place == turn or self._eliminates(steps[place])):
                    done.add(place)
                    waiting += self._schedule(place, steps[place])

    def plan(self, parameters: tuple[int, ...]) -> Plan:
        fixed, joins, row = self._row(self.outputs)
        places = [row.index(each) for each in self.outputs]
        ready = len(joins) == 1 and not fixed and places == list(range(len(row)))
        answer = None if ready else _projection(places)
        return Plan(parameters, self.stages, self.leaders, fixed, joins, answer, bool(self.graph.faces))

    def _eliminates(self, step: PlanStep) -> bool:
        if step.kind != "value" or not self.pending.isdisjoint(step.reads):
            return False
        varying = step.reads & self.graph.varying
        eliminated = sum(len(self.readers[each]) == 1 for each in varying)
        return eliminated >= max(len({self.table_of[each] for each in varying}), 1) and not may_fail(step.node)

    def _schedule(self, place: int, step: PlanStep) -> list[int]:
        """Makes the step the next stage, and gives the steps that this may have made worth taking."""
        for each in step.reads:
            self.readers[each].discard(place)
        self.pending.difference_update(step.outs)
        self._append(self._stage(step))
        touched = [*step.outs, *(each for each in step.reads if len(self.readers[each]) == 1)]
        return sorted({reader for each in touched for reader in self.readers[each]}, reverse=True)

    def _append(self, stage: Stage) -> None:
        place, leader, stage.followers = len(self.stages), stage, []
        follows = stage.varies and not stage.fixed and stage.joins == (place - 1,)
        if follows and stage.step.kind == self.stages[-1].step.kind == "value":
            _, leader = self.leaders.pop()
            leader.followers.append(stage)
        self.stages.append(stage)
        self.leaders.append((place, leader))

    def _row(self, reads: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...], list[int]]:
        varying = self.graph.varying
        fixed = tuple({each: None for each in reads if each not in varying})
        joins = tuple(sorted({self.table_of[each] for each in reads if each in varying}))
        return fixed, joins, [*fixed, *(each for table in joins for each in self.layouts[table])]

    def _stage(self, step: PlanStep) -> Stage:
        stage, node = Stage(), step.node
        stage.step = step
        stage.varies = step.kind in ("dice", "confirm") or step.outs[0] in self.graph.varying
        if not stage.varies:
            stage.work = Compiler(self.game)(node)
            return stage
        stage.fixed, stage.joins, row = self._row(sorted(step.reads))
        kept = [each for each in row[len(stage.fixed) :] if self.readers[each]]
        outs = [at for at, each in enumerate(step.outs) if self.readers[each]]
        stage.pairing = (
            step.kind == "value"
            and pairs_up(node)
            and len(stage.joins) == len(row) == 2
            and all(part.slot is not None for part in node.operands)
            and not kept
            and bool(outs)
        )
        if stage.pairing:
            row = [part.number for part in node.operands]
            stage.joins = tuple(self.table_of[each] for each in row)
        places = {each: at for at, each in enumerate(row)}
        stage.work = Compiler(self.game, places.__getitem__)(node)
        stage.keep = _projection([places[each] for each in kept])
        stage.kept_outs = None if len(outs) == len(step.outs) else _projection(outs)
        stage.cost = 3 + _size(node) // 3 + len(row) // 4
        stage.cost += _FACES_COST * len(self.graph.faces.intersection(row))
        self.layouts[len(self.stages)] = layout = kept + [step.outs[at] for at in outs]
        self.table_of |= dict.fromkeys(layout, len(self.stages))
        return stage


def _projection(places: Sequence[int]) -> Projection:
    first = places[0] if places else 0
    if list(places) == list(range(first, first + len(places))):
        return itemgetter(slice(first, first + len(places)))
    return itemgetter(*places)


def _size(node: Node) -> int:
    """How many operations one working out takes at the most."""
    sizes = [_size(part) if part.operands else 1 for part in node.operands]
    return 1 + (sizes[0] + max(sizes[1:]) if node.op in ("if", "pick") else sum(sizes))
