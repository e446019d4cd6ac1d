"""The statements of a scene in plain words: a track, what happens in a round, and when it ends."""

from rulesdsl.book import statements
from rulesdsl.book.phrases import Speaker
from rulesdsl.book.voice import LOOSE, PROSE, Voice, aside, called, meaning, plain
from rulesdsl.language.functions import MAX
from rulesdsl.messages import Message
from rulesdsl.model import EffectLine, Node, Rule, Value, nodes
from rulesdsl.model.analysis import needed_for, slots_read
from rulesdsl.model.rules import Scene
from rulesdsl.render.documents.blocks import Text

TRACKS_HEADER = statements.NAME, statements.VALUES, Message("At the start"), statements.MEANING
ROUND = Message(
    "In a round, each step sees what the steps before it have changed. "
    "Nothing that is kept track of goes past its limits."
)
_AT_MOST = Message("one round has been played"), Message("{0} rounds have been played")


def tracks(rule: Rule, scene: Scene) -> list[Value]:
    """As they start."""
    return [each for each in rule.values[: scene.loop] if each.kind == "track"]


def track_row(speaker: Speaker, track: Value) -> tuple[Text, ...]:
    """Its name, what it can hold, how it starts and its description."""
    say, start = speaker.say, track.start
    assert start
    if start.op is MAX and track.bounds:  # The checker keeps any start that is worked out within the range.
        start = start.operands[0].operands[0]
    text = speaker.number(start, LOOSE) if track.bounds else speaker.value(start)
    return called(track), statements.allowed(say, track), text, meaning(track)


def step_name(step: Value | EffectLine) -> str:
    return step.rolls_as or step.name if isinstance(step, Value) else step.name


def is_action(step: Value | EffectLine) -> bool:
    """Whether it is an effect or a play, and not a value to work out."""
    return isinstance(step, EffectLine) or step.kind in ("track", "play")


def action(speaker: Speaker, step: Value | EffectLine) -> Text:
    """An effect or a play, with its condition."""
    say = speaker.say
    if isinstance(step, EffectLine):
        who, entry, field = statements.effect_target(speaker, step)
        text = _change(speaker, say("{0}’s {1}", who, entry), field, step.operator, step.amount)
        condition = step.condition
    elif step.kind == "track":
        line = step.lines[0]
        assert line.amount
        text, condition = _change(speaker, called(step), step, _operator(line), line.amount), line.condition
    else:
        assert step.start
        condition, call = step.start.operands[:2] if step.start.op == "if" else (None, step.start)
        assert isinstance(call.op, nodes.Play)
        text = speaker.with_arguments(say.link(call.op.rule), call.op, call)
        has_effects = speaker.ruleset.rules[call.op.rule].effects
        text = say("play {0}, and write its changes on the sheets", text) if has_effects else say("play {0}", text)
    return say("{0}, {1}", statements.when(speaker, condition), text) if condition else text


def sentence(speaker: Speaker, step: Value | EffectLine) -> Text:
    is_track = isinstance(step, Value) and step.kind == "track"
    description = step.lines[0].description if isinstance(step, Value) and is_track else step.description
    return *speaker.say("{0}.", action(speaker, step)), *aside(description)


def _operator(line: nodes.Line) -> str:
    """Of an effect on a track, whose text is such as `goblin -= blow`."""
    return line.text.split()[1]


def _change(speaker: Speaker, target: Text, field: Value, operator: str, amount: Node) -> Text:
    say = speaker.say
    if operator != "=" and field.bounds:
        template = Message("add {0} to {1}") if operator == "+=" else Message("subtract {0} from {1}")
        return say(template, speaker.number(amount, PROSE), target)
    if amount.is_constant and field.type == "flag":
        return say("{0} becomes {1}", target, speaker.value(amount))
    return (*target, *plain(" "), *statements.effect_change(speaker, field, operator, amount))


def read_by_until(scene: Scene) -> set[str]:
    """The names of the values that are worked out before each round, to see whether it is played."""
    values = scene.round.values
    needed = needed_for(values, slots_read([scene.until] if scene.until else []))
    return {values[slot].name for slot in needed if values[slot].kind == "working"}


def bound(speaker: Speaker, most: Node) -> Text:
    return speaker.by_count((*_AT_MOST, Message("as many rounds have been played as {0}")), most)


def ending(say: Voice, until: Text, most: Text) -> Text:
    if until and most:
        return say("Check before each round, even the first. Stop if {0}. Stop too once {1}.", until, most)
    return say("Check before each round, even the first. Stop if {0}.", until) if until else say("Stop once {0}.", most)
