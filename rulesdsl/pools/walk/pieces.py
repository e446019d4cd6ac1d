"""Each operation and measure as a piece of circuit: from the counts of the faces of its pools, to those of its own.

A piece need not mind the order of the walk. If it reads a count before its turn, the machine holds the others longer.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import add, itemgetter, methodcaller, mul, sub
from typing import Any, NamedTuple, assert_never

from rulesdsl.pools import moves, operations
from rulesdsl.pools.die import WORKED, Landed, Rivals, Rolled
from rulesdsl.pools.layout import Made, Source
from rulesdsl.pools.recipe import Known, Reading, coarsened
from rulesdsl.pools.walk.circuit import Term, Wire, fixed, gate, in_turns, total

Count = tuple[Landed, Wire]
Gate = Callable[[int, int], int]
_NONE = fixed(0)


class Counts(NamedTuple):
    """A pool, as how many dice show what. The same may be listed several times, in any order."""

    each: list[Count]
    most: int
    """No more dice than this."""
    size: Wire | None = None
    """If that is known before any face."""
    tally: list[Count] | None = None
    """The same in fewer gates, for what needs the whole count of each face."""

    def merged(self) -> dict[Landed, Wire]:
        """The highest first."""
        wires: dict[Landed, list[Wire]] = {}
        for landed, wire in self.tally or self.each:
            wires.setdefault(landed, []).append(wire)
        return {landed: total(wires[landed]) for landed in sorted(wires, reverse=True)}

    def by_face(self) -> dict[int, Wire]:
        wires: dict[int, list[Wire]] = {}
        for (face, _), wire in self.tally or self.each:
            wires.setdefault(face, []).append(wire)
        return {face: total(each) for face, each in wires.items()}

    def counted(self) -> Wire:
        return self.size or total([wire for _, wire in self.each])


def known(dice: Rolled) -> Counts:
    return Counts([(landed, fixed(1)) for landed in dice], len(dice), fixed(len(dice)))


def counts_of(source: Source, pools: Mapping[int, Counts], descending: bool) -> Counts:
    if not isinstance(source, Made):
        return known(source.dice) if isinstance(source, Known) else pools[source]
    parts = [counts_of(part, pools, descending) for part in source.parts]
    pool, other = parts[0], parts[-1]
    match operation := source.operation:
        case operations.Joined():
            sizes = [part.size for part in parts if part.size]
            size = total(sizes) if len(sizes) == len(parts) else None
            return Counts([each for part in parts for each in part.each], sum([part.most for part in parts]), size)
        case operations.Changed():
            return Counts([(operation.apply((it,))[0], wire) for it, wire in pool.each], pool.most, pool.size)
        case moves.Keep():
            return _keep(pool, operation.highest, fixed(operation.count), operation.drop, descending)
        case moves.Only():
            each = [(landed, wire) for landed, wire in pool.each if operation.match.hits(*landed)]
        case moves.Matched():
            each = list(_matched(pool))
        case operations.Sets():
            return _sets(pool)
        case operations.Singles():
            each = _where(pool, pool, lambda alike: alike == 1)
        case operations.Among():
            each = _where(pool, other, lambda alike: bool(alike) == operation.inside)
        case operations.Without():
            each = list(_without(pool, other))
        case operations.Unblocked():
            each = list(_against(pool.merged(), other, True, _excess, _spent).items())
        case operations.Pairs():
            each = _pairs(pool, other, operation.comparator)
        case _:
            assert_never(operation)
    return Counts(each, pool.most)


def _excess(count: int, taken: int) -> int:
    """What is left of a count when so many are taken. Less than none is none."""
    return count if taken <= 0 else count - taken if count > taken else 0


def _within(count: int, most: int) -> int:
    """The rest of the count, beside its `_excess`."""
    return 0 if most <= 0 else most if count > most else count


def _spent(spare: int, count: int) -> int:
    return spare - count if spare > count else 0


def _keep(pool: Counts, highest: bool, count: Wire, drop: bool, descending: bool) -> Counts:
    size = pool.size and gate(_excess if drop else _within, pool.size, count)
    most = pool.most if drop else min(pool.most, count.most)
    if pool.size and highest != descending:  # To keep the last dice is to drop all those before them.
        highest, count, drop = descending, gate(_excess, pool.size, count), not drop
    each = []
    for landed, wire in list(pool.merged().items())[:: 1 if highest else -1]:
        each.append((landed, gate(_excess if drop else _within, wire, count)))
        count = gate(_spent, count, wire)
    return Counts(each, most, size)


def _matched(pool: Counts) -> Iterator[Count]:
    sets = [gate(partial(lambda face, size: (size, face), face), wire) for face, wire in pool.by_face().items()]
    best, ranks = _folded(max, (0, 0), sets), pool.merged()
    is_plain = len(ranks) == len(sets)  # Then the size of the best set tells all, and no other count need be held.
    for landed, wire in ranks.items():
        taken = partial(lambda face, best, count: count if best[1] == face else 0, landed[0])
        yield landed, gate(taken, best, gate(itemgetter(0), best) if is_plain else wire)


def _sets(pool: Counts) -> Counts:
    def shows(size: int, count: int) -> int:
        return +(count == size)

    def noted(sizes: tuple[int, ...], size: int) -> tuple[int, ...]:
        return tuple(sorted((*sizes, size))) if size else sizes

    sets = [(wire, range(1, min(pool.most, wire.most) + 1)) for wire in pool.by_face().values()]
    each = [((size, WORKED), gate(partial(shows, size), wire)) for wire, sizes in sets for size in sizes]
    every = _folded(noted, (), [wire for wire, _ in sets])
    tally = [(landed, gate(methodcaller("count", landed[0]), every)) for landed in dict(each)]
    return Counts(list(each), pool.most, tally=list(tally))


def _where(pool: Counts, other: Counts, test: Callable[[int], bool]) -> list[Count]:
    """The dice for which the number of others with the same face passes a test."""
    passes = {face: gate(test, wire) for face, wire in other.by_face().items()}
    otherwise = fixed(test(0))
    return [(landed, gate(mul, wire, passes.get(landed[0], otherwise))) for landed, wire in pool.each]


def _without(pool: Counts, other: Counts) -> Iterator[Count]:
    own, others = pool.merged(), other.merged()
    unused = [(landed, gate(_spent, wire, own.get(landed, _NONE))) for landed, wire in others.items()]
    spare, equal, ranks = Counts(unused, other.most).by_face(), other.by_face(), Counter([face for face, _ in own])
    for landed, wire in reversed(own.items()):
        if ranks[face := landed[0]] == 1:
            yield landed, gate(_spent, wire, equal.get(face, _NONE))
        else:
            wire, cancelling = gate(_spent, wire, others.get(landed, _NONE)), spare.get(face, _NONE)
            yield landed, gate(_spent, wire, cancelling)
            spare[face] = gate(_spent, cancelling, wire)


def _against(counts: dict[Landed, Wire], other: Counts, ties: bool, part: Gate, after: Gate) -> dict[Landed, Wire]:
    """From the top, a `part` of each count, given how many others are higher, or with `ties` as high.

    `after` gives how many of those others are left to meet the next dice.
    """
    coming, ahead = sorted(other.each, key=lambda each: (each[0][0], -each[1].turn)), _NONE
    parts = {}
    for landed, wire in counts.items():
        while coming and coming[-1][0][0] + ties > landed[0]:
            ahead = gate(add, ahead, coming.pop()[1])
        parts[landed], ahead = gate(part, wire, ahead), gate(after, ahead, wire)
    return parts


def _pairs(pool: Counts, other: Counts, comparator: operations.Comparator) -> list[Count]:
    if comparator in (">", ">=", "!="):  # Dice with no partner would pass.
        partners = other.counted()
        if partners.turn >= 0 or partners.value < pool.most:
            pool = _keep(pool, True, partners, False, True)
    counts = pool.merged()

    def those(part: Gate, ties: bool) -> list[Wire]:
        return list(_against(counts, other, ties, part, sub).values())

    match comparator:
        case ">" | ">=":
            passed = those(_excess, ties=comparator == ">")
        case "<" | "<=":
            passed = those(_within, ties=comparator == "<=")
        case "=" | "!=":
            passed = list(map(partial(gate, sub), those(_excess, ties=False), those(_excess, ties=True)))
            passed = passed if comparator == "=" else list(map(partial(gate, sub), counts.values(), passed))
    return list(zip(counts, passed, strict=True))


# Measures


def terms_of(reading: Reading | Rivals, pool: Counts) -> list[Term] | None:
    """The reading as a weighted sum of counts, before any cap, if it is one."""
    if isinstance(reading, Rivals) or reading.measure not in ("sum", "size", "count"):
        return None
    if reading.measure == "size" and pool.size:
        return [(1, pool.size)]
    worth = reading.match.hits if reading.match else lambda face, _: face if reading.measure == "sum" else 1
    return [(factor, wire) for landed, wire in pool.each if (factor := int(worth(*landed)))]


def measured(reading: Reading | Rivals, pool: Counts, descending: bool, is_answer: bool = True) -> Wire:
    """If it `is_answer` to a whole query, it says when no later count can change it."""
    if isinstance(reading, Rivals):
        points = [(reading.each(*landed), wire) for landed, wire in pool.each]
        sums = ([(int(each[at]), wire) for each, wire in points if each[at]] for at in range(len(reading.tests)))
        return _folded(max, 0, [total(in_turns(terms)) for terms in sums])
    match reading.measure:
        case "sum" | "size" | "count":
            added, cap = in_turns(terms_of(reading, pool) or ()), reading.cap
            if cap is None:
                return total(added)
            return _folded(lambda so_far, more: min(so_far + more, cap), 0, added, cap.__eq__ if is_answer else None)
        case "highest" | "lowest":
            return _extreme(pool, max if reading.measure == "highest" else min, is_answer)
        case "matches":
            return _folded(max, 0, list(pool.by_face().values()))
        case "straight":
            return _straight(pool, reading.floor, descending)
        case "faces":
            tests = reading.face_tests
            shown = [(coarsened((landed,), tests)[0] if tests is not None else landed, it) for landed, it in pool.each]
            dice = [gate((landed,).__mul__, wire) for landed, wire in shown]
            return gate(lambda dice: tuple(sorted(dice)), _folded(add, (), dice))
        case _:
            assert_never(reading.measure)


def _folded(
    function: Callable[[Any, Any], Any],
    first: Any,
    wires: Sequence[Wire],
    is_final: Callable[[Any], bool] | None = None,
) -> Wire:
    """For a function to which order doesn't matter: each wire is taken in as soon as it is known."""
    so_far = fixed(first)
    for wire in sorted(wires, key=lambda wire: wire.turn):
        so_far = gate(function, so_far, wire)
        so_far.is_final = is_final
    return so_far


def _extreme(pool: Counts, best: Callable[..., int], is_answer: bool) -> Wire:
    def seen(face: int, so_far: int | None, count: int) -> int | None:
        return so_far if not count else face if so_far is None else best(so_far, face)

    def beats(rival: int, so_far: int | None) -> bool:
        return so_far is not None and best(so_far, rival) == so_far

    so_far, wires = fixed(None), []
    for (face, _), wire in sorted(pool.each, key=lambda each: each[1].turn):
        wires.append((face, so_far := gate(partial(seen, face), so_far, wire)))
    rival = None
    for face, wire in reversed(wires) if is_answer else ():
        wire.is_final = None if rival is None else partial(beats, rival)
        rival = face if rival is None else best(rival, face)
    return so_far


def _straight(pool: Counts, floor: int, descending: bool) -> Wire:
    def longest(best: int, run: int) -> int:
        return run if run > best and run >= floor else best

    run = best = _NONE
    before = None
    for face, wire in sorted(pool.by_face().items(), reverse=descending):
        is_next = before is not None and abs(face - before) == 1
        run = gate(lambda run, shows: run + 1 if shows else 0, run if is_next else _NONE, gate(bool, wire))
        best, before = gate(longest, best, run), face
    return best
