"""Checks a sheet, and copies its values into a rule for each character."""

from attrs import evolve

from rulesdsl.check.declared import Declared, Layout, SheetEntry
from rulesdsl.check.expressions.members import THE_FIELDS, chosen, picked
from rulesdsl.check.expressions.reader import ExpressionScope
from rulesdsl.check.faults import UNKNOWN, Faults, any_unknown, unknown
from rulesdsl.check.scope import Diceless
from rulesdsl.check.statements.inputs import check_option_clash, given_value
from rulesdsl.check.statements.values import work_order, worked_value
from rulesdsl.messages import Message
from rulesdsl.model import Node, Options, Sheet, Type, Value
from rulesdsl.model.analysis import expressions, rewrite_value, setting_read, walk
from rulesdsl.model.builders import constant, slot
from rulesdsl.model.nodes import Computed, NameRead, Slot
from rulesdsl.model.rules import SettingDefault
from rulesdsl.syntax.tree import Expr, Member, Name, Statement


class _SheetScope(ExpressionScope):
    """`values` holds only the `let` whose lines are being checked; the others are `entries`."""

    how_to_declare = Message("A sheet reads its own fields and the settings. Add it, as in `field {name}: 0..9 = 0`.")

    def __init__(self, declared: Declared, faults: Faults) -> None:
        super().__init__(declared, faults)
        fix = Message("Roll in a rule, and keep the outcome in a field with an `effect`.")
        self.diceless = Diceless(Message("a sheet"), fix=fix)
        self.entries: dict[str, SheetEntry] = {}
        self.per: Expr | None = None
        self.index: Node | None = None
        """In a `let` with `per`, the option that is being checked."""
        self.spellings = {key: value.name for key, value in declared.settings.items()}

    def named(self, name: Name, expected: Type | None) -> Node:
        key = name.key
        if self.index and self.per == name:
            return self.index._replace(span=name.span, written=NameRead(name.text, "index"))
        if key in self.clashes or key in self.values or not self.means_value(name):
            return super().named(name, expected)
        if entry := self.entries.get(key):
            # A field may have an option's name, since rules only ever read it after a dot.
            ranked = self.declared.option(expected, key) if isinstance(expected, Options) else None
            if ranked and not (entry.values and entry.values[0].type is expected):
                return constant(ranked.rank, name.span, ranked.type)
            return self.own_member(Member(None, name, None, name.span))
        setting = self.declared.settings[key]
        return Node(Computed(SettingDefault(setting)), setting.type, name.span, (), NameRead(setting.name, "setting"))

    def own_member(self, member: Member) -> Node:
        key, name = member.name.key, member.name.text
        if key not in self.entries:
            self.skim(member.index)
            known = (entry.name for entry in self.entries.values())
            cause = Message("This sheet has no field named `{name}`.")
            return self.faults.unknown(member.name, cause, known, some=THE_FIELDS)
        entry = self.entries[key]
        if so_far := self.values.get(key):
            if self.index and member.index:
                return self._so_far(so_far, self.index, member, self.typed(member.index, self.index.type, f"{name}[…]"))
            entry = entry._replace(values=(so_far,))
        values, rank = chosen(self, entry, member)
        branches = [slot(value, member.span) for value in values]
        return picked(None, values, rank, branches, member.span) if branches else unknown(member.span)

    def _so_far(self, own: Value, index: Node, member: Member, rank: Node) -> Node:
        if any_unknown((rank, index)) or (rank.is_constant and rank.value == index.value):
            return picked(None, [own], rank, [slot(own, member.span)], member.span)
        cause = Message("`{name}` depends on itself: its lines read it for another option.")
        fix = Message("In its own lines, `{name}` alone is the value so far.")
        return self.faults.report("cycle", own.span, cause, fix, name=member.name.text)


def check_sheet(statement: Statement, declared: Declared, faults: Faults) -> Sheet:
    """The sheet, whose layout is also left in `declared`."""
    scope = _SheetScope(declared, faults)
    body = {part.key: part for part in statement.body if part.key}
    for key, part in body.items():
        scope.spellings[key] = part.text
        scope.entries[key] = SheetEntry(part.text, ())
        if part.keyword == "let" and check_option_clash(scope, part):
            scope.clashes.add(key)
    for part in body.values():
        assert part.broken or part.keyword in ("field", "let"), f"`{part.keyword}` is not checked on a sheet."
        if part.keyword == "field" and not part.broken:
            _add(scope, part)
    lets = {key: part for key, part in body.items() if part.keyword == "let" and not part.broken}
    for key in work_order(scope, lets):
        _add(scope, lets[key])
    name = statement.text
    declared.sheets[statement.key] = Layout(name, scope.slots, scope.entries, sum(map(_size, scope.slots)))
    return Sheet(name, tuple(scope.slots), statement.description or "", statement.span)


def _size(value: Value) -> int:
    return 1 + sum(1 for root in expressions(value) for _ in walk(root))


def _add(scope: _SheetScope, statement: Statement) -> None:
    """Give a field or a `let` its slot, or with `per` a slot for each option."""
    name, per = statement.text, statement.per
    type = scope.declared.types.get(per.key, UNKNOWN) if isinstance(per, Name) else None
    if isinstance(per, Name) and type is UNKNOWN:
        known = (each.name for each in scope.declared.types.values())
        fix = Message("Declare it, as in `choice {name}: body, mind`.")
        scope.faults.unknown(per, Message("There is no choice or ladder named `{name}`."), known, fix)
    instances: list[tuple[str, Node | None]] = [(name, unknown(statement.span) if type else None)]
    if type and type.options:
        ranks = reversed(range(len(type.options)))
        instances = [(f"{name}.{type.at(rank).name}", constant(rank, statement.span, type)) for rank in ranks]
    field = given_value(scope, statement, "field", 0) if statement.keyword == "field" else None
    values = []
    for full_name, index in instances:
        if field:
            value = evolve(field, slot=len(scope.slots), name=full_name)
            scope.slots.append(value)
        else:
            scope.per, scope.index = per, index
            value = worked_value(scope, statement, "derived", full_name)
            del scope.values[statement.key]
        scope.declared.count_copies(_size(value) if type else 0, statement.span, scope.faults)
        option = type.at(index.value) if type and index and index.is_constant and type.options else None
        values.append(evolve(value, per=type.name if type else "", index=option))
        scope.slots[value.slot] = values[-1]
    if type is None or type.options:
        scope.entries[statement.key] = SheetEntry(name, tuple(reversed(values)), (type,) if type else ())


def for_character(layout: Layout, who: Value, kind: str) -> list[Value]:
    """The fields or the derived values of one character, in the slots that `who.parts` gives them."""

    def swap(node: Node) -> Node | None:
        if setting := setting_read(node):
            return slot(setting, node.span)
        return None if node.slot is None else node._replace(op=Slot(who.parts[node.slot]))

    values = (value for value in layout.values if value.kind == kind)
    return [rewrite_value(value, swap, who.parts[value.slot], f"{who.name}.{value.name}") for value in values]
