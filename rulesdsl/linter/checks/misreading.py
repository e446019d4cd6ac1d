"""`misreading`: what is legal, and almost surely not what was meant."""

import re
from collections.abc import Collection, Iterator

from rulesdsl.engine.bounds.ranges import ranges_of
from rulesdsl.engine.operations import notes_and_effects
from rulesdsl.engine.resolver import Game
from rulesdsl.errors import Diagnostic, Span
from rulesdsl.language.functions import COUNT, FUNCTIONS, MAX, MIN, SIZE, SUM
from rulesdsl.linter.checks import Check, Lesson
from rulesdsl.messages import Message, code
from rulesdsl.model import Node, Rule, Ruleset, Value, nodes
from rulesdsl.model.analysis import answers_of, expressions, walk
from rulesdsl.model.scenes import with_rounds
from rulesdsl.pools.die import numbered
from rulesdsl.syntax.cells import typed_cells
from rulesdsl.syntax.tokens import plain_signs

_NUMBERS = re.compile(r"[0-9]+(\s*[-/]\s*[0-9]+)+")
_UP_TO_ZERO = re.compile(r"(?<![-0-9])0?([1-9])\s*(?:--?|\.\.|to|à)\s*0(?![0-9])", re.IGNORECASE)


def _misreadings(ruleset: Ruleset, refusing: Collection[str]) -> Iterator[Diagnostic]:
    yield from ruleset.misread
    game = Game(ruleset)
    for rule in with_rounds(ruleset):
        for table in (each for each in rule.values if each.table):
            yield from _answers(rule, table)
            yield from _weights(table)
            yield from _zero_for_ten(rule, table)
        roots = [*(root for value in rule.values for root in expressions(value)), *notes_and_effects(rule)]
        for node in (part for root in roots for part in walk(root)):
            yield from filter(None, (_against_a_sum(game, rule, node), _one_die_of_all(node), _all_flags(rule, node)))


def _warning(span: Span, cause: Message, fix: Message, **values: str | int | Message) -> Diagnostic:
    values["text"] = span.text
    return Diagnostic("misreading", cause.given(**values), span, fix.given(**values), "warning")


def _answers(rule: Rule, table: Value) -> Iterator[Diagnostic]:
    for answer in (each for row in answers_of(rule.values, table) for each in row if each.operands):
        if not _NUMBERS.fullmatch(typed := plain_signs(answer.span.text)):
            continue
        low, high = answer.operands[0], answer.operands[-1]
        cause = Message("The answer `{text}` is a division, which rounds down.")
        fix = Message('For the text, write `"{text}"`, or give the table `as text`. For a number, write that number.')
        if "-" in typed:
            cause = Message("The answer `{text}` is a subtraction.")
            if low.is_constant and high.is_constant and low.value < high.value:
                dice = f"d{high.value - low.value + 1}" + f"{low.value - 1:+}" * (low.value != 1)
                fix += Message("To roll a number in that range, write `{dice}`.", dice=dice)
        yield _warning(answer.span, cause, fix)


def _weights(table: Value) -> Iterator[Diagnostic]:
    first = table.start.operands[0] if table.start else None
    for weight in first.operands if first and first.op == "weighted" else ():
        if _NUMBERS.fullmatch(typed := plain_signs(weight.span.text)):
            cause = Message("The weight `{text}` is a division, which rounds down.")
            cause = Message("The weight `{text}` is a subtraction.") if "-" in typed else cause
            fix = Message("Write how many faces the row takes. To match faces, write the table `on` a die.")
            yield _warning(weight.span, cause, fix)


def _zero_for_ten(rule: Rule, table: Value) -> Iterator[Diagnostic]:
    assert table.start and table.table
    for at, subject in enumerate(table.start.operands[: table.table.subjects]):
        for row in table.table.rows if _is_d10(rule, subject) else ():
            if row.cells and (found := _UP_TO_ZERO.search(plain_signs(typed_cells(row.span.text)[at]))):
                cause = Message("The cell `{cell}` takes 0 to {low}, but the `0` of a d10 is 10 here.")
                fix = Message("For {low} and up, write `{low}-10`. For 0 to {low}, write `0-{low}`.")
                yield _warning(row.span, cause, fix, cell=found[0], low=found[1])


def _is_d10(rule: Rule, node: Node) -> bool:
    while node.op is SUM or (node.slot is not None and not rule.values[node.slot].lines):
        if not (inner := node.operands[0] if node.op is SUM else rule.values[node.number].start):
            return False
        node = inner
    is_one = isinstance(node.op, nodes.RollDice) and node.operands[0].is_constant and node.operands[0].value == 1
    return is_one and isinstance(node.op, nodes.RollDice) and node.op.die is numbered(10)


def _against_a_sum(game: Game, rule: Rule, node: Node) -> Diagnostic | None:
    test = node.operands[1] if node.op is COUNT or node.op is FUNCTIONS["only"] else None
    if not (test and isinstance(test.op, nodes.FaceTest) and test.op.operator in ("=", "!=")):
        return None
    other = test.operands[0]
    if other.op is not SUM or other.span != other.operands[0].span:
        return None
    if ranges_of(game, rule).peek(other.operands[0]).size[1] < 2:
        return None
    cause = Message("`{text}` compares each die with the sum of `{other}`, not with its faces.")
    fix = Message("For its faces, write `{faces}`. For the sum, write `sum({other})`.")
    among = "in" if test.op.operator == "=" else "not in"
    function = "count" if node.op is COUNT else "only"
    faces = code(f"{function}({{dice}} {among} {{other}})", dice=node.operands[0].span.text, other=other.span.text)
    return _warning(node.span, cause, fix, other=other.span.text, faces=faces)


def _one_die_of_all(node: Node) -> Diagnostic | None:
    among = next((each for each in (MAX, MIN) if node.op is FUNCTIONS[each.of_dice]), None)
    if not among or node.operands[0].op != "join":
        return None
    terms = node.operands[0].operands
    counts = [each.operands[0] for each in terms if isinstance(each.op, nodes.RollDice)]
    if len(counts) < len(terms) or not all(each.is_constant and each.value > 1 for each in counts):
        return None
    cause = Message("`{text}` is a single die out of all {count}.", count=sum(each.value for each in counts))
    fix = Message("To choose between the totals, write `{totals}`. For a single die, name the dice with `pool` first.")
    return _warning(node.span, cause, fix, totals=f"{among.name}({', '.join(each.span.text for each in terms)})")


def _all_flags(rule: Rule, node: Node) -> Diagnostic | None:
    dice = node.operands[0] if node.op is SIZE else node
    while dice.slot is not None and not (value := rule.values[dice.slot]).lines and value.start:
        dice = value.start
    if node.op is not SIZE or not isinstance(dice.op, nodes.Rolls | nodes.Each):
        return None
    face = dice.operands[isinstance(dice.op, nodes.Each)]
    if not isinstance(face.op, nodes.Add) or [each.type for each in face.operands] != ["flag"]:
        return None
    cause = Message("`{text}` counts every die, whether it came out true or false.")
    fix = Message("Each is 1 or 0, so for those that are true, write `sum({dice})`.")
    return _warning(node.span, cause, fix, dice=node.operands[0].span.text)


_LESSON = Lesson(
    Message("Something that reads another way"),
    Message(
        "It is legal, and means something else than it seems to: an answer `1-6` subtracts, `1/4` divides, a cell "
        "`9-0` runs from 0 to 9, and braces that don't compile stay as they are typed."
    ),
    "rule lair\n  table rats on d2\n    | 1 | 0   |\n    | 2 | 1-6 |\n  result rats\n",
    ("1-6", "d6 "),
    "warning",
)
CHECK = Check({"misreading": _LESSON}, warnings=_misreadings)
