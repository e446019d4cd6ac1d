"""Interval arithmetic, in which each function and move says what it can give. Lint proves things from that."""

from collections.abc import Callable, Iterable
from operator import mul
from typing import NamedTuple

Range = tuple[int, int]
"""The least and the most, both included."""


class PoolRange(NamedTuple):
    size: Range
    faces: Range
    bottoms: Range
    """The lowest faces of its kinds of dice."""
    tops: Range


def hull(*ranges: Range) -> Range:
    least, most = ranges[0]
    for low, high in ranges:
        least, most = low if low < least else least, high if high > most else most
    return least, most


def corners(operation: Callable[[int, int], int], left: Iterable[int], right: Iterable[int]) -> Range:
    """The range of an operation that is monotonic in each operand."""
    results = [operation(one, other) for other in right for one in left]
    return min(results), max(results)


def times(left: Range, right: Range) -> Range:
    return corners(mul, left, right)


def no_less(range_: Range, least: int = 0) -> Range:
    return max(range_[0], least), max(range_[1], least)
