"""Takes many counts of one deal, and moves into its step the arithmetic that reads nothing else.

A list of what a hand needs is then one number that grows as the cards are walked, and never a table of every count.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from rulesdsl.engine.closures import Closure, Compiler, Linker
from rulesdsl.engine.exact.planner import Graph, variable
from rulesdsl.engine.operations import applied, tupled
from rulesdsl.model import Node
from rulesdsl.model.analysis import harmless
from rulesdsl.pools.layout import Formula


@frozen
class _Partial:
    """Unlike a `partial`, it equals another with the same arguments, so that answers are remembered."""

    work: Closure
    known: tuple[Any, ...]

    def __call__(self, *answers: Any) -> Any:
        return self.work(self.known + answers)


class Formulas:
    def __init__(self, game: Linker, graph: Graph, outputs: Sequence[int]) -> None:
        self.game, self.graph, self.outputs = game, graph, outputs

    @cached_property
    def _readers(self) -> Counter[int]:
        return Counter([*self.outputs, *(each for step in self.graph.steps for each in step.reads)])

    def absorbed(self, queries: dict[int, Node], place: int) -> dict[int, Node]:
        """By the variable of each: the queries of the step at that place, with formulas in place of their parts."""
        graph, queries = self.graph, dict(queries)
        for at, (kind, outs, node, reads) in enumerate(graph.steps):
            parts, known = sorted(reads & graph.varying), sorted(reads - graph.varying)
            if kind != "value" or not parts or not harmless(node):
                continue
            if all(each in queries and self._readers[each] == 1 for each in parts):
                make = _maker(Compiler(self.game, [*known, *parts].index)(node))
                given = tupled(node.span, *[variable(each, node.span) for each in known])
                queries[outs[0]] = applied(make, node.span, given, *map(queries.pop, parts))
                graph.producer[outs[0]] = place
                graph.vacate(at)
        return queries


def _maker(work: Closure) -> Callable[..., Formula]:
    return lambda known, *parts: Formula(_Partial(work, known), parts)
