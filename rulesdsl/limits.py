"""How large a job may be, and the budget that counts the work of exact odds and lint."""

from collections.abc import Callable

from attrs import frozen

from rulesdsl.errors import RulesError
from rulesdsl.messages import Message


@frozen(kw_only=True)
class Limits:
    """A program may change these; a rule file may not."""

    file_bytes: int = 2**20
    fork_depth: int = 16
    nesting: int = 64
    call_depth: int = 16
    dice: int = 10_000
    sides: int = 10_000
    written_number: int = 10**9
    computed_number: int = 2**53
    text_length: int = 100_000
    rounds: int = 10_000
    sweep_points: int = 100_000
    steps: int = 40_000_000
    """One step is about one update of a dictionary of small numbers: a quarter of a microsecond."""
    memory_bytes: int = 2**30

    @property
    def turns(self) -> int:
        """Rule calls and repeated changes in one roll."""
        return self.dice * self.call_depth


DEFAULT_LIMITS = Limits()
LIST_SIZE = 20
Watch = Callable[[float], None] | None
"""Told now and then what share of the work is done, for a progress bar. It may raise to stop the work."""


def file_size(limits: Limits) -> Message:
    """That of the largest file, for a message."""
    return Message("1 MiB") if limits.file_bytes == 2**20 else Message("{count:,} bytes", count=limits.file_bytes)


class OverBudget(RulesError):
    """An exact answer would take more steps or memory than the limits allow."""


class Budget:
    """The steps of one question. Work is charged before it is done, and counted, never timed."""

    def __init__(self, limits: Limits = DEFAULT_LIMITS, watch: Watch = None) -> None:
        self.limits = limits
        self.spent = 0
        self.watch = watch

    def spend(self, steps: int) -> None:
        if self.spent + steps > self.limits.steps:
            raise _too_large(Message("{count:,} steps", count=self.limits.steps))
        self.spent += steps
        if self.watch:
            self.watch(self.spent / self.limits.steps)

    def foresee(self, steps: int = 0, memory_bytes: int = 0) -> None:
        """Refuses now a job that is known to need this much more, without charging for it."""
        if self.spent + steps > self.limits.steps:
            raise _too_large(Message("{count:,} steps", count=self.limits.steps))
        if memory_bytes > self.limits.memory_bytes:
            raise _too_large(Message("{count:,} MiB of memory", count=self.limits.memory_bytes // 2**20))


def _too_large(limit: Message) -> OverBudget:
    cause = Message("These exact odds would take more than the limit of {limit}.", limit=limit)
    return OverBudget.of("limit", cause, Message("Estimate them instead with `--samples 100000`, or use fewer dice."))
