"""The comparisons, of two values or of each face of some dice."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeGuard

from rulesdsl.pools.die import Between
from rulesdsl.pools.operations import COMPARISONS as COMPARISONS
from rulesdsl.pools.operations import OPPOSITE as OPPOSITE
from rulesdsl.pools.operations import Comparator as Comparator

Test = Comparator | Literal["in", "not in"]

MIRRORED: Mapping[Comparator, Comparator] = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
"""The same comparison with its sides exchanged."""
FACE_TESTS: Mapping[Test, Callable[..., Between]] = {
    "=": lambda face: Between(face, face),
    "!=": lambda face: Between(face, face, inside=False),
    "<": lambda face: Between(None, face - 1),
    "<=": lambda face: Between(None, face),
    ">": lambda face: Between(face + 1, None),
    ">=": lambda face: Between(face, None),
    "in": lambda one, other: Between(min(one, other), max(one, other)),
    "not in": lambda one, other: Between(min(one, other), max(one, other), inside=False),
}


def is_test(operator: str) -> TypeGuard[Test]:
    return operator in FACE_TESTS
