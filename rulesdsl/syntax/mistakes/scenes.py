"""Mistakes in the lines that only a scene has: its effects on tracks, its plays and its ending."""

from itertools import pairwise

from rulesdsl.errors import Diagnostic
from rulesdsl.messages import Message, code
from rulesdsl.syntax.mistakes.bad_line import BadLine, like, write

_LOOPS = ("loop", "for", "while", "repeat", "max", "tant", "jusqu", "pendant", "repeter")
_ROUNDS = ("round", "rounds", "turn", "turns", "tour", "tours", "times", "fois")


def _in_scene(line: BadLine) -> bool:
    return bool(line.start == "start" and line.blocks.block and line.blocks.block.is_scene)


def bare_effect(line: BadLine) -> Diagnostic | None:
    """`hp -= 1`, with no more than a label before it."""
    tokens = line.tokens
    first = 2 * ([each.kind for each in tokens[:2]] == ["NAME", ":"])
    kinds = [each.kind for each in tokens[first : first + 2]]
    if not _in_scene(line) or kinds not in (["NAME", "+="], ["NAME", "-="]) or tokens[0].key == "effect":
        return None
    change, whole = line.text(first - line.index, len(tokens)), line.span(-line.index, len(tokens))
    hint = write(code("effect {name}: {change}", name=tokens[0].text if first else code("name"), change=change))
    return line.error(Message("A track is changed by an `effect`."), hint, whole)


def unnamed_play(line: BadLine) -> Diagnostic | None:
    if line.keyword != "play" or line.token.kind != "(" or line.index != line.head + 2:
        return None
    hint = write(code("play name: {call}", call=line.text(-1, len(line.tokens))))
    return line.error(Message("This `play` has no name."), hint, line.span(-1))


def ending(line: BadLine) -> Diagnostic | None:
    keys, keyword, whole = [each.key for each in line.tokens], line.keyword, line.span(-line.index, len(line.tokens))
    if keyword in ("at", "until") and keys[0] == "remove":
        hint = write(code("remove until" if keyword == "until" else "remove at most"))
        return line.error(Message("A scene has only one, so `remove` needs no more than its keyword."), hint, whole)
    if keyword == "until" and ("at", "most") in pairwise(keys):
        hint = Message("Give `at most` a line of its own. The scene ends at whichever comes first.")
        return line.error(Message("`until` and `at most` are two statements."), hint, whole)
    if keyword == "at" and "rounds" in line.expected and line.token.kind == "NAME":
        return line.error(Message("`at most` ends with `rounds`, not `{word}`."), like("at"), text=code("rounds"))
    if keyword == "at" and keys[-2:] == ["most", "rounds"]:
        return line.error(Message("This doesn't say how many rounds."), like("at"), whole)
    is_loop = keys[0] in _LOOPS or (line.tokens[0].kind == "NUMBER" and keys[-1] in _ROUNDS)
    if _in_scene(line) and is_loop and line.index <= 1 and not {":", "="} & set(keys[1:2]):
        hint = Message("Say when it ends, with `until hero = 0`, `at most 10 rounds`, or both.")
        return line.error(Message("A scene repeats its round by itself."), hint, whole)
    return None
