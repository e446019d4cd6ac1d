"""Inputs that take several values, as a command is given them: `0..4`, `4..20..2`, `risky,desperate`, `any`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from rulesdsl.engine.inputs import Situation, held, number_in
from rulesdsl.engine.values import in_english, plain
from rulesdsl.errors import RulesError
from rulesdsl.messages import Message
from rulesdsl.model import Characters, Options, Plain, Value
from rulesdsl.words import fold

Axes = Mapping[str, Sequence[Any]]
"""The values that each varying input takes."""


def every_value(value: Value) -> Sequence[Any]:
    """All that a number, a flag, an option or the size of a list can be."""
    if isinstance(value.type, Options):
        return [option.name for option in value.type.options]
    return (False, True) if value.type == "flag" else range(value.ends[0], value.ends[1] + 1)


def usual_value(value: Value) -> Plain:
    """The default, or for an input that must be given, the middle of its range or its first option."""
    if isinstance(value.type, Characters):
        return 0
    if value.default is not None:
        default: Plain = plain(value.default, value.type)
        return default
    return sum(value.bounds) // 2 if value.bounds else every_value(value)[0]


def swept(value: Value, text: str) -> Sequence[Any] | None:
    """The values that this text stands for, or None if it stands for just one."""
    characters = isinstance(value.type, Characters)
    options = [fold(option.name) for option in value.type.options] if isinstance(value.type, Options) else []
    if isinstance(value.type, Characters) and not value.type.listed:
        return None
    if in_english(text) == "any" and fold(text.strip()) not in options:
        return every_value(value)
    if "," not in text and ".." not in text:
        return None
    stretches = [part.split("..", 2) for part in text.split(",")]
    if characters and any(number_in(end) is None for ends in stretches for end in ends):
        return None
    runs = []
    for ends in stretches:
        first, last = ((number_in(end) or 0) if characters else held(value, end) for end in (ends[0], ends[:2][-1]))
        step = _step(value, ends[2], first > last) if ends[2:] else 1
        runs.append(range(first, last + 1, step) if first <= last else range(first, last - 1, -step))
    if len(runs) == 1 and (characters or value.bounds):
        return runs[0]
    if sum(map(len, runs)) > 10**6:
        return range(sum(map(len, runs)))  # too long to write out, and to be refused by its length
    return list(dict.fromkeys(each if characters else plain(each, value.type) for run in runs for each in run))


def _step(value: Value, text: str, falling: bool) -> int:
    """Its size. The ends say which way it goes, so a minus is needless, and taken only where it agrees with them."""
    step = number_in(text)
    if not step or (step < 0 and not falling):
        cause = Message("The step of a sweep is a whole number of 1 or more, not `{step}`.", step=text[:60])
        hint = Message("Write the two ends and then the step, as in `{name}=4..20..2`.", name=value.name)
        raise RulesError.of("usage", cause, hint)
    return abs(step)


def size(situation: Situation, axes: Axes) -> int:
    """How many points a grid has. Refuses one past the limit."""
    points, most = prod(map(len, axes.values())), situation.game.ruleset.limits.sweep_points
    if points > most:
        message = Message("This sweep has {points:,} points, past the limit of {most:,}.", points=points, most=most)
        raise RulesError.of("limit", message, Message("Sweep fewer inputs, or narrower ranges."))
    return points


def grid(situation: Situation, axes: Axes) -> Iterator[dict[str, Any]]:
    """The varying inputs at each point, the last axis changing fastest."""
    size(situation, axes)
    return (dict(zip(axes, point, strict=True)) for point in product(*axes.values()))
