"""Checks a scene: the starts of its tracks, the Loop that plays its rounds, and what is read once it has ended."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from rulesdsl.check.faults import UNKNOWN, name_of, unknown
from rulesdsl.check.scenes.round import AFRESH, RoundScope
from rulesdsl.check.scenes.scope import ENDED, StageScope, in_ending, in_round
from rulesdsl.check.scope import Diceless
from rulesdsl.check.statements import consequences
from rulesdsl.check.statements.inputs import declared_type
from rulesdsl.check.statements.values import work_order, worked_value
from rulesdsl.messages import Message, code
from rulesdsl.model import Characters, EffectLine, Node, Options, Rule, Value, nodes
from rulesdsl.model.builders import clamped, constant, slot
from rulesdsl.model.rules import Scene
from rulesdsl.model.scenes import ROUNDS
from rulesdsl.syntax.tree import Name, Statement, Type
from rulesdsl.words import fold

_NOT_BEGUN = (
    Message("`{name}` can't be read as the scene begins."),
    Message("The start of a track, a `require` and `at most` read inputs, and the tracks above.")
    + Message("A value that holds for the whole scene is a `track` that no effect changes."),
)


class SceneScope(StageScope):
    def finish(self, is_origin: bool) -> Rule:
        statement = self.statement
        by_keyword = {part.keyword: part for part in statement.body}
        until, bound = by_keyword.get("until"), by_keyword.get("at")
        self._check_statements(bool(until or bound), is_origin)
        self.hide((key for key, part in self.parts.items() if part.keyword != "input"), _NOT_BEGUN)
        given = [slot(value) for value in self.slots if value.kind != "derived"]
        tracks = {key: self._start(part) for key, part in self.parts.items() if part.keyword == "track"}
        sources = consequences.dice_behind(self.slots, self.declared.diceless)
        stated = (part for part in statement.body if part.keyword == "require" and not part.broken)
        requires = [consequences.read_require(self, part, sources) for part in stated]
        self.diceless = Diceless(Message("`at most`"), fix=Message("Roll it as the start of a `track`, and name that."))
        most = (self.number(bound.value, "at most") if bound.value else unknown(bound.span)) if bound else None
        is_counted = ROUNDS not in self.spellings and ROUNDS not in self.declared.options
        round_, carried, ended = self._round(tracks, until, most, ROUNDS if is_counted and bound else "#rounds")
        # A start that is rolled is part of the state, even if no round changes it.
        carried = {at: at for at, start in enumerate(tracks.values(), len(given)) if start.slot in sources} | carried
        operands = most or constant(None, statement.span), *given, *map(slot, tracks.values())
        loop = self.add("working", "", Node(nodes.Loop(self.name), "bundle", statement.span, operands), statement.span)

        def final(place: int) -> Node:
            return Node(nodes.Output(place), round_.values[place].type, round_.values[place].span, (slot(loop),))

        count = self.add("track" if is_counted else "working", ROUNDS, final(len(operands) - 1), statement.span)
        if is_counted and bound:
            self.spellings[ROUNDS], self.values[ROUNDS] = ROUNDS, count
        for place, (key, start) in enumerate(tracks.items(), len(given)):
            self.values[key] = self.add("track", start.name, final(place), start.span, start)
        for place in (each for each in carried if each < len(given)):
            self.current[place] = self.add("working", self.slots[place].name, final(place), statement.span).slot
        for who in (each for inputs in self.characters.values() for each in inputs):
            self.derive_again(who, carried.keys() & who.parts)
        self.hide((part.key for part in in_round(statement) if part.keyword != "effect"), AFRESH)
        ending = in_ending(statement)
        for key in ending:
            del self.out_of_reach[key]
        for key in work_order(self, ending):
            self.diceless, part = ENDED, ending[key]
            worked_value(self, part, "result" if key == "result" else "table" if part.looks_up else "let", part.text)
        rule = self.concluded([part for part in statement.body if part.keyword in ("report", "note")], is_origin)
        scene = Scene(round_, carried, ended, most, loop.slot, dict(self.current), (until or bound or statement).span)
        scene = evolve(scene, steps=self.steps)
        return evolve(rule, requires=tuple(filter(None, requires)), effects=tuple(self._effects(round_)), scene=scene)

    def _check_statements(self, ends: bool, is_origin: bool) -> None:
        statement = self.statement
        for part in (each for each in statement.body if each.keyword in ("ask", "order") and not each.broken):
            cause, fix = (
                Message("A scene has no `order by`."),
                Message("To settle who goes first, roll it in a `track`."),
            )
            if part.keyword == "ask":
                cause = Message("A scene has no `ask`: nobody is there to answer in each round.")
                fix = Message("Work the choice out with a `let`, or make it an `input`.")
            self.faults.report("syntax", part.span, cause, fix)
            self.clashes.add(part.key)
        if not (ends or is_origin or self.incomplete or self.faults.error_under(statement)):
            cause = Message("The scene `{name}` doesn't say when it ends.", name=self.name)
            fix = Message("Add `until` with a condition, a bound such as `at most 10 rounds`, or both.")
            self.faults.report("syntax", name_of(statement).span, cause, fix)

    def _start(self, part: Statement) -> Value:
        (type, bounds), self.diceless = declared_type(self, part), None
        start = constant(False, part.span, "flag") if type == "flag" else unknown(part.span)
        if part.value and type is not UNKNOWN:
            start = self.bounded(part.value, type, part.text, bounds)
        elif type not in ("flag", UNKNOWN):
            line = code("track {name}: {type}", name=part.text, type=part.type.span.text if part.type else "…")
            first = type.options[0].name if isinstance(type, Options) else bounds[1] if bounds else 0
            fix = Message("Give it after its type, as in `{line} = {first}`.", line=line, first=first)
            self.faults.report("syntax", part.span, Message("The track `{name}` has no start."), fix, name=part.text)
        if bounds and not start.is_constant:
            start = clamped(start, *bounds)
        like = Value(0, "track", part.text, type, part.span, part.description or "", bounds)
        self.values[part.key] = self.add("track", part.text, start._replace(type=type), part.span, like)
        return self.values[part.key]

    def _round(
        self, tracks: Mapping[str, Value], until: Statement | None, most: Node | None, counter: str
    ) -> tuple[Rule, dict[int, int], Node | None]:
        span, last = self.statement.span, most.value - 1 if most and most.is_constant else self.declared.limits.rounds
        as_inputs = [
            evolve(self.parts[key], keyword="input", value=None, broken=track.type is UNKNOWN)
            for key, track in tracks.items()
        ]
        counted = Type((0, max(last, 0)), None, False, span)
        as_inputs.append(Statement(keyword="input", span=span, name=Name(counter, span), type=counted))
        body = (*(part for part in self.statement.body if part.keyword not in ("track", "ask")), *as_inputs)
        scope = RoundScope(evolve(self.statement, body=body), self.declared, self.faults, self.rules)
        scope.clashes |= self.clashes
        checked = scope.check(list(tracks), until)
        self.steps = tuple(scope.steps)
        return checked

    def _effects(self, round_: Rule) -> Iterator[EffectLine]:
        """One for each field of each input at which the round's effects aim. That of a list only says that they do."""
        span, targets = self.statement.span, dict[tuple[Value, int], None]()
        for effect in round_.effects:
            assert isinstance(effect.who.type, Characters)
            owner = round_.values[effect.who.number]
            inputs = [owner] if owner.kind == "input" else self.characters.get(effect.who.type.sheet, [])
            targets |= dict.fromkeys((self.slots[who.slot], field) for who in inputs for field in effect.fields)
        for who, field in targets:
            assert isinstance(who.type, Characters)
            amount = constant(self.declared.sheets[fold(who.type.sheet)].values[field].default, span)
            never = constant(False, span, "flag") if who.type.listed else None
            amount = amount if never else slot(self.slots[self.current[who.parts[field]]])
            yield EffectLine(self.name, slot(who), (field,), None, "=", amount, never, "", span)
