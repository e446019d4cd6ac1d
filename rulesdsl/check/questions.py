"""Checks an expression about a finished rule: `--of`, `--given` or `expect`, with `after(who.field)`."""

import re

from attrs import evolve

from rulesdsl.check.declared import Declared
from rulesdsl.check.expressions.dice import as_dice
from rulesdsl.check.expressions.members import qualifier, read_member
from rulesdsl.check.expressions.reader import ExpressionScope
from rulesdsl.check.faults import Faults
from rulesdsl.check.scope import UNCOUNTED, Diceless
from rulesdsl.language.functions import FACES
from rulesdsl.messages import Message, listing
from rulesdsl.model import Characters, Node, Rule, Ruleset, Value
from rulesdsl.model.analysis import needed_for, renumbering, rewrite_value, uses
from rulesdsl.model.builders import constant, slot
from rulesdsl.model.effects import next_state
from rulesdsl.model.rules import Question
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.model.types import is_list
from rulesdsl.syntax.cells import typed_cells
from rulesdsl.syntax.tree import Call, Expr, Member, Name
from rulesdsl.words import fold

_UNNAMED = frozenset({"field", "derived", "reply", "working"})


def question(
    ruleset: Ruleset, rule: Rule, expr: Expr, first_slot: int | None = None, condition: bool = False
) -> Question:
    """The checked expression, whose workings take the slots from `first_slot`. A `condition` must be a flag."""
    faults = Faults()
    asked = QuestionScope(Declared.of(ruleset), faults, rule).ask(expr, first_slot, condition)
    faults.raise_any()
    return asked


def own_names(ruleset: Ruleset, rule: Rule) -> list[str]:
    """All that a question may read, but for the two values that the language names."""
    options = (option.name for type in ruleset.types.values() for option in type.options)
    values = (value.name for value in rule.values if value.kind != "result")
    is_counted = rule.scene and rule.values[rule.scene.loop + 1].kind == "track"
    words = re.findall(r"\w+", " ".join([*ruleset.types, *options, *values]))
    return [word for word in words if word != ROUNDS or not is_counted]


class QuestionScope(ExpressionScope):
    def __init__(self, declared: Declared, faults: Faults, rule: Rule) -> None:
        super().__init__(declared, faults)
        self.rule = rule
        fix = Message("Ask about the values that the rule names. To roll something else, add a `let` to the rule.")
        self.diceless = Diceless(Message("a question about a rule"), True, fix)
        self.slots = list(rule.values)
        self.values = {fold(value.name): value for value in rule.values if value.kind not in _UNNAMED}
        self.given = {fold(value.name): value for value in rule.inputs}
        self.spellings = {key: value.name for key, value in self.values.items()}
        if scene := rule.scene:
            self.current = dict(scene.finals)
            if not scene.most and self.values.get(ROUNDS) is rule.values[scene.loop + 1]:
                del self.values[ROUNDS], self.spellings[ROUNDS]
        names = listing(self.spellings.values())
        self.how_to_declare = names and Message("The values of `{rule}` are: {names}.", rule=rule.name, names=names)
        for value in self.values.values():
            if value.kind == "input" and isinstance(value.type, Characters) and not value.type.listed:
                self.characters.setdefault(value.type.sheet, []).append(value)
        self._first = 0
        self._workings: list[Value] = []
        self._later: dict[int, int] = {}
        """For the slot of a field or a derived value, the slot that holds it after the effects."""

    def ask(self, expr: Expr, first_slot: int | None, condition: bool) -> Question:
        self._first = len(self.slots) if first_slot is None else first_slot
        self._workings, self._later = [], {}
        if condition:
            node = self.typed(expr, "flag", Message("a condition"))
        else:
            node = (
                self._faces(expr) if isinstance(expr, Call) and self._is_faces(expr) else self.summed(self.read(expr))
            )
        if is_list(node.type):
            fix = Message("Ask about `count({text})`.")
            self.faults.mistyped(node, Message("A list of characters has no odds."), fix)
        return Question(node, tuple(self._workings))

    def other_meaning(self, key: str) -> tuple[Message, Message] | None:
        if key == ROUNDS and self.rule.scene:
            return UNCOUNTED[0], UNCOUNTED[1] + Message("`--of rounds`, with nothing more, needs neither.")
        if self.rule.scene and any(fold(each.name) == key for each in self.rule.scene.round.values):
            cause = Message("`{name}` belongs to one round, and this asks about the scene once it has ended.")
            return cause, Message("Keep what matters of it in a `track`, with an `effect`.")
        if key == "result":
            cause = Message("The rule `{rule}` has no result.", rule=self.rule.name)
            return cause, Message("Ask about a field, as in `after(who.field)`.")
        return super().other_meaning(key)

    def _is_faces(self, call: Call) -> bool:
        return call.name.key == FACES.name and FACES.name not in self.declared.rules

    def _faces(self, call: Call) -> Node:
        if len(call.arguments) != 1 or call.arguments[0][0]:
            cause = Message("`faces` takes one pool.")
            return self.faults.mismatch(
                call.span, cause, Message("Write `faces(a)`, or for two as one, `faces(a + b)`.")
            )
        dice = self.read(call.arguments[0][1])
        if dice.type == "number":
            cause = Message("`{text}` is a number, but `faces` needs dice.")
            fix = Message("In a rule file, name the dice, as in `pool dice = 3d6`. Then ask for `faces(dice)`.")
            return self.faults.mistyped(dice, cause, fix)
        return Node(FACES, "bundle", call.span, (as_dice(self, dice, FACES.name),))

    def other_call(self, call: Call) -> Node:
        if self._is_faces(call):
            cause = Message("`faces` gives a list, which only stands alone after `--of`.")
            fix = Message("To test the dice, use a function such as `count`, `highest` or `matches`.")
            return self.faults.mismatch(call.span, cause, fix)
        if call.name.key == "row":
            return self._row(call)
        if call.name.key != "after":
            return self.refuse_call(call, ("after", "row"))
        label, member = call.arguments[0] if len(call.arguments) == 1 else (None, None)
        if label or not isinstance(member, Member) or not member.owner or qualifier(self, member):
            cause = Message("`after` takes one field of a character.")
            return self.faults.mismatch(call.span, cause, Message("Write it as in `after(who.sparks)`."))
        return read_member(self, member, self._slot_after)

    def _row(self, call: Call) -> Node:
        """The row that a table reads, as it is typed."""
        name = call.arguments[0][1] if len(call.arguments) == 1 else None
        tables = {fold(each.name): each for each in self.slots if each.table and each.parts}
        table = tables.get(name.key) if isinstance(name, Name) else None
        if not (table and table.table and table.start):
            cause = Message("`row` takes the name of a table that has columns, or answers `as text` or with braces.")
            fix = Message("Those of this rule are: {names}.", names=listing(each.name for each in tables.values()))
            return self.faults.mismatch(call.span, cause, fix if tables else Message("Ask about the table itself."))
        cells = slice(table.start.operands[0].op == "weighted", table.table.subjects + 1)
        texts = [" | ".join(typed_cells(row.span.text)[cells]) for row in table.table.rows]
        return Node("pick", "text", call.span, (slot(table), *(constant(text, call.span, "text") for text in texts)))

    def _slot_after(self, who: Value, part: int) -> int:
        needed = sorted(needed_for(self.slots, [who.parts[part]], self._later))
        fields = self.declared.sheets[fold(who.type.sheet)].values if isinstance(who.type, Characters) else ()
        for value in (self.slots[place] for place in needed):
            place = self._first + len(self._workings)
            if value.kind == "field":
                before = {fields[who.parts.index(value.slot)]: slot(value)}
                updates = next_state(self.rule.effects, slot(who), before, place)
                self._workings += [update.after for update in updates]
                self._later[value.slot] = updates[-1].after.slot if updates else value.slot
            elif any(self._later.get(read, read) != read for read in uses(value)):
                self._later[value.slot] = place
                copy = rewrite_value(value, renumbering(self._later), place, f"after({value.name})")
                self._workings.append(evolve(copy, kind="working"))
            else:
                self._later[value.slot] = value.slot
        return self._later[who.parts[part]]
