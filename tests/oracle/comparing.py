"""Holds the product to the oracle, through the public API alone."""

from collections import Counter
from fractions import Fraction

import pytest

from rulesdsl import RulesError
from tests.oracle.enumeration import odds, plain, spelled
from tests.oracle.interpreter import Character
from tests.oracle.operators import number


def given(rule, inputs, party=None):
    """The product's rule with the oracle's inputs. A character who has a name is taken from the party."""

    def passed(value):
        if isinstance(value, Character):
            return party[value.name] if value.name else {name: plain(held) for name, held in value.fields.items()}
        if type(value) is tuple:
            return list(map(passed, value)) if party else len(value)
        return plain(value)

    return rule.given(**{name: passed(value) for name, value in inputs.items()})


def faces_drawn(roll):
    return {name: list(map(spelled, faces)) for name, faces in roll.dice.items()}


def assert_odds(rule, rolls):
    """The product gives the odds of all these rolls, or refuses for a reason that stops one. Gives those reasons."""
    if stops := {roll.stop.code for roll, _ in rolls if roll.stop}:
        with pytest.raises(RulesError) as raised:
            rule.odds()
        assert raised.value.code in stops
    else:
        assert rule.odds() == odds(rolls)
    return stops


def assert_replays(rule, expected):
    """Given the faces of the oracle's roll, the product's roll does just the same."""
    dice = faces_drawn(expected)
    if expected.stop:
        with pytest.raises(RulesError) as raised:
            rule.roll(dice=dice, seed=0)
        assert raised.value.code == expected.stop.code
        return
    roll = rule.roll(dice=dice, seed=0)
    assert repr(roll.result) == repr(plain(expected.result))
    assert roll.dice == dice
    for name, value in roll.values.items():
        table, _, column = name.lower().partition(".")
        held = expected.scope.columns[table][column] if column else expected.scope.values[table]
        # The oracle has no static types, so it doesn't know when dice in one branch stand for their sum.
        assert value == (number(held) if isinstance(held, list) and not isinstance(value, list) else plain(held)), name
    steps = [(name, plain(old), plain(new)) for name, old, new in expected.steps if plain(old) != plain(new)]
    assert [(step.name, step.before, step.after) for step in roll.steps if step.before != step.after] == steps
    assert roll.notes == ["".join(str(plain(part)) for part in parts) for parts in expected.notes]
    effects = [(who, target, plain(before), plain(after)) for who, target, before, after in expected.effects]
    assert [(each.character, each.target, each.before, each.after) for each in roll.effects] == effects


def shares(values):
    """The odds of values that are all as likely."""
    counts = Counter(values)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}
