"""The surveys of several rules or dice as one, in which they are the values of a last axis."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from attrs import evolve

from rulesdsl.engine.odds import Odds
from rulesdsl.engine.sweep.survey import Point, Survey
from rulesdsl.engine.values import Shown
from rulesdsl.messages import Message
from rulesdsl.model import Options, Type


class Rival(NamedTuple):
    label: str
    survey: Survey
    bare: bool
    """It is a dice expression."""


def side_by_side(rivals: Sequence[Rival]) -> Survey:
    """One that lacks an input has the same odds all along it. Reports are kept if all have them, and of one kind."""
    surveys, first = [each.survey for each in rivals], rivals[0].survey
    axes: dict[str, dict[Shown, None]] = {}
    for survey in surveys:
        for axis in survey.axes:
            axes.setdefault(axis, {}).update(dict.fromkeys(point.inputs[axis] for point in survey.points))
    types = {subject: shared_type(surveys, subject) for subject in first.subjects}
    subjects = (first.subjects[0], *(each for each in first.subjects[1:] if types[each]))
    which = "ruleset_" if "ruleset" in axes else "ruleset"
    by_inputs = [{tuple(point.inputs[axis] for axis in each.axes): point for point in each.points} for each in surveys]
    points = []
    for values in product(*axes.values()):
        inputs = dict(zip(axes, values, strict=True))
        for (label, survey, _), found in zip(rivals, by_inputs, strict=True):
            point = found.get(tuple(inputs[axis] for axis in survey.axes), Point({}, {}))
            own = zip(subjects, (survey.subjects[0], *subjects[1:]), strict=True)
            odds = {name: _as(point.odds[subject], types[name]) for name, subject in own if subject in point.odds}
            points.append(Point({**inputs, which: label}, odds, point.refusal))
    left_out = {name: why for each in surveys for name, why in each.left_out.items() if name in subjects}
    dice = {name: faces for each in surveys for name, faces in each.dice.items()}
    together = first._replace(subjects=subjects, axes=(*axes, which), points=tuple(points))
    return together._replace(dice=dice, left_out=left_out, remarks=remarks_of(rivals))


def remarks_of(rivals: Sequence[Rival]) -> tuple[Message, ...]:
    """Each says whose it is, if there are several."""
    said = Message("{name}: {remark}")
    pairs = ((each.label, remark) for each in rivals for remark in each.survey.remarks)
    return tuple([said.given(name=label, remark=remark) if rivals[1:] else remark for label, remark in pairs])


def are_alike(rivals: Sequence[Rival]) -> bool:
    return shared_type([each.survey for each in rivals], rivals[0].survey.subjects[0]) is not None


def _as(odds: Odds, type_: Type | None) -> Odds:
    return odds._replace(type=type_ or odds.type)


def shared_type(surveys: Sequence[Survey], subject: str) -> Type | None:
    """That in which all their answers can be told. None if they differ in kind, or some aren't asked it."""
    if any(subject not in each.subjects for each in surveys):
        return None
    answers = (next((it.odds[subject] for it in each.points if subject in it.odds), None) for each in surveys)
    types = [odds.type for odds in answers if odds]
    ladders = [each for each in types if isinstance(each, Options)]
    if ladders and len(ladders) == len(types):
        return _merged(ladders)
    return types[0] if len(set(types)) == 1 and types[0] != "bundle" else None


def _merged(ladders: Sequence[Options]) -> Options:
    """An option that only some have goes after its neighbour there. It has an order if that agrees with each one's."""
    options = list(ladders[0].options)
    for ladder in ladders[1:]:
        is_related = not {each.name for each in options}.isdisjoint(each.name for each in ladder.options)
        place = 0 if is_related else len(options)
        for option in ladder.options:
            names = [each.name for each in options]
            if option.name in names:
                place = names.index(option.name)
            else:
                options.insert(place, option)
            place += 1
    places = {option.name: place for place, option in enumerate(options)}
    orders = [[places[option.name] for option in each.options] for each in ladders]
    related = bool(set.intersection(*map(set, orders)))
    ordered = related and all(each.ordered for each in ladders) and all(order == sorted(order) for order in orders)
    return evolve(ladders[0], options=tuple(options), ordered=ordered)
