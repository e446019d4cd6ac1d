"""Steps that roll nothing only add weights up, so they are a linear map, which serves all tables with the same rows.

In a sweep over numbers of dice, most cells have the same rows with other weights.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from rulesdsl.engine.exact.planner import Table
from rulesdsl.limits import Budget


class Transfer(NamedTuple):
    rows: tuple[tuple[Any, ...], ...]
    """Of the table that it gives."""
    targets: list[int]
    """For each way to take one entry of each joined table, the place of the row that it adds to."""
    steps: int

    def apply(self, joined: list[Table]) -> Table:
        weights: Iterable[int] = joined[0].values()
        sums = [0] * len(self.rows)
        for table in joined[1:]:
            weights = [weight * more for weight in weights for more in table.values()]
        for place, weight in zip(self.targets, weights, strict=True):
            sums[place] += weight
        return dict(zip(self.rows, sums, strict=True))


def transfer_of(work: Callable[[list[Table]], Table], joined: list[Table], budget: Budget) -> Transfer:
    """Does the work once, on weights whose products are each a bit of their own."""
    marked, count, spent = list[Table](), 1, budget.spent
    for table in reversed(joined):
        marked.insert(0, {row: 1 << place * count for place, row in enumerate(table)})
        count *= len(table)
    found, targets = work(marked), [0] * count
    for place, bits in enumerate(found.values()):
        while bits:
            targets[top := bits.bit_length() - 1] = place
            bits ^= 1 << top
    return Transfer(tuple(found), targets, budget.spent - spent)
