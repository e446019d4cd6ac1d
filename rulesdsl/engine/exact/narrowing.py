"""Takes what a question reads of a rule, and leaves out of its plays and scenes all that can't affect the answer."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from attrs import evolve

from rulesdsl.engine.closures import Linker
from rulesdsl.engine.operations import notes_and_effects
from rulesdsl.model import GIVEN, Node, Rule, Value, analysis, nodes
from rulesdsl.model.builders import constant
from rulesdsl.model.rules import Scene
from rulesdsl.model.scenes import play_outputs

_CALLS = nodes.CallRule, nodes.Play, nodes.Loop


class Probe(NamedTuple):
    """What lint asks of each round that can be played."""

    wanted: Sequence[Node]
    workings: Sequence[Value]
    tried: Sequence[Value | Node]


class Narrowed(NamedTuple):
    values: list[Value]
    roots: list[Node]
    inputs: set[int]
    """The given slots that are still read."""


def can_fail(rule: Rule) -> list[Value | Node]:
    """All that must be worked out to know that no roll of it fails."""
    return [*analysis.fallible(rule.values), *filter(analysis.may_fail, notes_and_effects(rule))]


def narrowed(game: Linker, values: Sequence[Value], roots: Sequence[Node], slots: Iterable[int]) -> Narrowed:
    """One pass backwards, so that all the readers of a bundle are known before it is reached."""
    needed, parts = set(slots), defaultdict[int, set[int]](set)

    def narrow(node: Node, wanted: Collection[int]) -> Node | None:
        if not isinstance(op := node.op, _CALLS):
            return None
        rule = game.ruleset.rules[op.rule]
        if not isinstance(op, nodes.CallRule):
            op = evolve(op, wanted=frozenset(wanted))
        if isinstance(op, nodes.Loop):
            live = live_inputs(game, op)
            unread = {at: None for at in range(1, len(node.operands)) if at - 1 not in live}
        else:
            play = op if isinstance(op, nodes.Play) else nodes.Play(op.rule, (), frozenset({0}))
            read = _inputs_read(game, rule, play.wanted, play.only_require)
            idle = (it for it in rule.inputs if it.kind == "field" or play.only_require is not None)
            unread = {it.slot: it.default for it in idle if it.slot not in read}
        operands = [
            constant(unread[at], part.span) if at in unread else analysis.rewrite(part, lambda it: narrow(it, ()))
            for at, part in enumerate(node.operands)
        ]
        return node._replace(op=op, operands=tuple(operands))

    def note(found: Iterable[Node]) -> None:
        for node in found:
            if isinstance(op := node.op, nodes.Slot):
                needed.add(op.number)
            elif isinstance(op, nodes.Output):
                parts[node.operands[0].number].add(op.place)

    if _has_calls(found := analysis.walk(*roots)):
        roots = [analysis.rewrite(root, lambda it: narrow(it, ())) for root in roots]
        found = analysis.walk(*roots)
    note(found)
    values = list(values)
    for value in reversed(values):
        if value.slot in needed and value.kind not in GIVEN:
            if _has_calls(found := analysis.walk(*analysis.expressions(value))):
                wanted = parts[value.slot]
                value = analysis.rewrite_value(value, lambda it: narrow(it, wanted), value.slot, value.name)  # noqa: B023
                values[value.slot], found = value, analysis.walk(*analysis.expressions(value))
            note(found)
            needed.add(value.slot if value.reply is None else value.reply)
    return Narrowed(values, list(roots), {slot for slot in needed if values[slot].kind in GIVEN})


def _has_calls(found: Iterable[Node]) -> bool:
    return not {type(node.op) for node in found}.isdisjoint(_CALLS)


def _reads(
    game: Linker, values: Sequence[Value], things: Sequence[Value | Node], slots: Iterable[int] = ()
) -> set[int]:
    slots = [*slots, *(each.slot for each in things if isinstance(each, Value))]
    return narrowed(game, values, [each for each in things if isinstance(each, Node)], slots).inputs


def _inputs_read(game: Linker, rule: Rule, wanted: frozenset[int] | None, only: int | None) -> set[int]:
    def work() -> set[int]:
        outputs = [each for place, each in enumerate(play_outputs(rule)) if wanted is None or place in wanted]
        if only is not None:
            return _reads(game, rule.values, [rule.requires[only].condition])
        return _reads(game, rule.values, [*outputs, *can_fail(rule), *(each.condition for each in rule.requires)])

    return game.once(("inputs read", rule, wanted, only), work)


def scene_of(game: Linker, loop: nodes.Loop) -> Scene:
    scene = game.ruleset.rules[loop.rule].scene
    assert scene
    return scene


def live_inputs(game: Linker, loop: nodes.Loop) -> set[int]:
    """The inputs of its round on which what is wanted, the end of the scene or a failure can depend."""
    scene, probe = scene_of(game, loop), loop.probe or Probe((), (), ())
    if loop.wanted is None:
        return {each.slot for each in scene.round.inputs}

    def work() -> set[int]:
        values = [*scene.round.values, *probe.workings]
        things = [*can_fail(scene.round), *probe.wanted, *probe.tried, *filter(None, [scene.until])]
        live = {*(loop.wanted or ()), *_reads(game, values, things)}
        while more := _reads(game, values, (), (scene.carried.get(slot, slot) for slot in live)) - live:
            live |= more
        return live

    return work() if loop.probe else game.once(("live", scene, loop.wanted), work)
