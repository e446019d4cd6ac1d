"""What a caller gives a rule, as Python values or as typed on a command line, checked and put into slots."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from rulesdsl.engine.failures import allowed
from rulesdsl.engine.resolver import Game, Resolver
from rulesdsl.engine.rollers import Faces, Roller
from rulesdsl.engine.totals import Lone, refusal
from rulesdsl.engine.values import NOBODY, Shown, in_english, plain, quoted_name, written
from rulesdsl.errors import RulesError
from rulesdsl.limits import LIST_SIZE
from rulesdsl.messages import NOTHING, Message, listing, suggest
from rulesdsl.model import Characters, Options, Plain, Rule, Sheet, Value
from rulesdsl.model.analysis import dice_names, value_rolls
from rulesdsl.model.naming import shown_as
from rulesdsl.words import fold, nearest

_MOST_HINTS = 50
_FLAGS = dict.fromkeys(("true", "yes", "vrai", "oui", "1"), True)
_FLAGS |= dict.fromkeys(("false", "no", "faux", "non", "0"), False)
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")
_FACE_BREAK = re.compile(r"\s*[,;]\s*|(?<=[0-9])\s+(?=-?[0-9])")
_ONE_VALUE = Message("Only `odds`, `balance` and `diff` take several values at once.")
_OR_NOTHING = Message("Take characters from a party file, with `--party FILE` on `roll` or `odds`, or leave it out.")
_OR_A_COUNT = Message(
    "Take characters from a party file, with `--party FILE` on `roll` or `odds`, or give a count, as in `{name}=2`."
)
_OR_FIELDS = Message(
    "Take characters from a party file, with `--party FILE` on `roll` or `odds`, "
    "or give fields, as in `{name}.{field}=…`."
)
_DASHES = str.maketrans("–‒—−", "----")


class Character(NamedTuple):
    """Someone from a party file."""

    name: str
    sheet: str
    fields: Mapping[str, Plain]
    """By name as on the command line (`base.body`). A field that is left out has its default."""


def number_in(text: str) -> int | None:
    text = text.strip().translate(_DASHES)
    return int(text) if _NUMBER.fullmatch(text) else None


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """`who.base[body]` and `Who.base.body` are one name. So are `base dice`, as it is shown, and `base_dice`."""
    return fold(name.strip().replace("[", ".").replace("]", "").replace(" ", "_"))


def held(value: Value, given: object, name: str = "") -> int | bool:
    """A number, flag or option as its slot holds it."""
    if value.bounds:
        number = number_in(given) if isinstance(given, str) else given
        if hasattr(number, "__index__") and not isinstance(number, bool):
            whole: int = number.__index__()
            if value.bounds[0] <= whole <= value.bounds[1]:
                return whole
    elif isinstance(value.type, Options):
        keys = [fold(option.name) for option in reversed(value.type.options)]
        if isinstance(given, str) and (key := fold(given.strip().replace(" ", "_"))) in keys:
            return keys.index(key)
        if isinstance(given, str) and (option := shown_as(given, value.type.options)):
            return keys.index(fold(option.name))
    elif isinstance(given, str) and fold(given.strip()) in _FLAGS:
        return _FLAGS[fold(given.strip())]
    elif isinstance(given, int) and given in (0, 1):
        return bool(given)
    cause, hint = _not_taken(value, given)
    raise _usage(cause, hint, name=name or value.name, allowed=allowed(value))


def _not_taken(value: Value, given: Any) -> tuple[Message, Message]:
    if given is True:
        return Message("`{name}` needs a value."), Message("Write `{name}=…`, giving {allowed}.")
    if given == "":
        return Message("`{name}` lacks a value."), Message("Give {allowed}.")
    if isinstance(given, int) and given.bit_length() > 64:
        return Message("`{name}` takes {allowed}, not that."), NOTHING
    cause = Message("`{name}` takes {allowed}, not `{given}`.", given=written(given)[:60])
    if not isinstance(given, str):
        return cause, Message("Give {allowed}.") if given is None else NOTHING
    if isinstance(value.type, Options) and (close := nearest(given, [each.name for each in value.type.options[::-1]])):
        return cause, Message("Did you mean `{close}`?", close=close)
    if in_english(given) == "any" or ".." in given or "," in given:
        return cause, _ONE_VALUE
    if value.bounds and (ends := re.fullmatch(r"(\d+) ?(?:[-–—…:à]|to) ?(\d+)", given)):
        hint = Message("For `odds` and `diff`, a range is written `{name}={low}..{high}`.", low=ends[1], high=ends[2])
        return cause, hint
    return cause, NOTHING


def _usage(cause: Message, hint: Message, /, **values: str | int | Message) -> RulesError:
    """The values fill both templates."""
    return RulesError.of("usage", cause.given(**values), hint.given(**values))


def member_name(team: Value, place: int) -> str:
    """Who stands at that place in a list that is given as a count."""
    return f"{NOBODY}{team.name} {place + 1}"


def sheet_values(sheet: Sheet, character: Character) -> list[Any]:
    """A character's fields by their slot in the sheet."""
    given = {name_key(name): value for name, value in character.fields.items()}
    keyed = ((name_key(field.name), field) for field in sheet.fields)
    return [held(it, given[key], f"{character.name}.{it.name}") if key in given else it.default for key, it in keyed]


class Situation:
    """A rule with some of its inputs given. It never changes: `given` makes another."""

    def __init__(self, game: Game, rule: Rule, chosen: Mapping[int, Any] | None = None) -> None:
        self.game = game
        self.rule = rule
        self.chosen = chosen or {}
        """By slot. A character is a Character, and a list a tuple of them or a count."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Situation, (self.game, self.rule, self.chosen)

    @property
    def _names(self) -> dict[str, Value]:
        return self.game.once(("inputs", self.rule), lambda: {name_key(each.name): each for each in self.rule.inputs})

    def input(self, name: str) -> Value:
        """The setting, input, field or ask of this name."""
        if value := self._names.get(name_key(name)) or shown_as(name, self._names.values()):
            return value
        names = [each.name for each in self._names.values() if "." in name or each.kind != "field"]
        some, none = Message("The inputs are: {names}."), Message("There are no inputs.")
        hint = suggest(name, names, some, none)
        if computed := [each for each in self.rule.values if name_key(each.name) == name_key(name)]:
            hint = Message("The rule works that value out itself.") + suggest("", names, some, none)
            if any(map(value_rolls, computed)):
                hint += Message("To give its dice, write `--dice {name}=…`.", name=name)
        elif parts := [each for each in names if name_key(each).startswith(name_key(name) + ".")]:
            hint = Message("Name one of {names}.", names=listing(parts, "or"))
        raise _usage(Message("The rule `{rule}` has no input `{name}`.", rule=self.rule.name, name=name), hint)

    def given(self, inputs: Mapping[str, object]) -> "Situation":
        chosen: dict[int, Any] = {}
        for name, given in _flat(inputs):
            value = self.input(name)
            if value.slot in chosen:
                raise _usage(Message("`{name}` is given twice."), Message("Keep one of the two."), name=value.name)
            is_character = isinstance(value.type, Characters)
            chosen[value.slot] = self._characters(value, given) if is_character else held(value, given)
        return Situation(self.game, self.rule, {**self.chosen, **chosen})

    def _characters(self, value: Value, given: object) -> Character | tuple[Character, ...] | int:
        assert isinstance(value.type, Characters)
        if not value.type.listed:
            return self._character(value, value.type, given)
        count = number_in(given or "0") if isinstance(given, str) else given
        if isinstance(given, str) and count is None and re.fullmatch(r"(?i)any|[0-9.,]+", given):
            cause = Message("`{name}` takes characters by their names, or one count, not `{given}`.", given=given)
            raise _usage(cause, _ONE_VALUE, name=value.name)
        team: tuple[Character, ...] = ()
        if not isinstance(count, int) or isinstance(count, bool):
            several = given if isinstance(given, list | tuple) and not isinstance(given, Character) else [given]
            team = tuple(self._character(value, value.type, each) for each in several)
            count = len(team)
        if not 0 <= count <= LIST_SIZE:
            cause = Message("`{name}` takes from 0 to {most} characters.", name=value.name, most=LIST_SIZE)
            raise _usage(cause, Message("Name fewer."))
        names = [each.name for each in team]
        if twice := [name for name in names if names.count(name) > 1]:
            cause = Message("`{who}` is in `{name}` twice.", who=twice[0], name=value.name)
            raise _usage(cause, Message("Name each character once."))
        return team if team or isinstance(given, list | tuple) else count

    def _character(self, value: Value, type_: Characters, given: object) -> Character:
        if not isinstance(given, Character):
            cause = Message("`{name}` takes a character, and no party was given.")
            fields = self.game.ruleset.sheets[type_.sheet].fields
            hint = _OR_A_COUNT if type_.listed else _OR_FIELDS.given(field=fields[0].name) if fields else _OR_NOTHING
            raise _usage(cause, hint, name=value.name)
        if fold(given.sheet) != fold(type_.sheet):
            cause = Message("`{name}` takes a `{sheet}`, but {who} is a `{other}`.", who=given.name, other=given.sheet)
            raise _usage(cause, Message("Name a character who has that sheet."), name=value.name, sheet=type_.sheet)
        return given

    @cached_property
    def _filled(self) -> tuple[list[Any], dict[str, list[Any]]]:
        inputs = list(self._names.values())
        slots = [self.chosen.get(value.slot, value.default) for value in inputs]
        sheets: dict[str, list[Any]] = {}
        for value in inputs:
            if isinstance(value.type, Characters):
                slots[value.slot] = self._add_sheets(value, value.type, sheets)
        for value in inputs:
            if value.parts:
                for slot, field in zip(value.parts, sheets[slots[value.slot]], strict=False):
                    slots[slot] = field
        if missing := [value for value in inputs if slots[value.slot] is None and value.kind != "reply"]:
            cause = Message("The rule `{rule}` needs {names}.", names=listing(value.name for value in missing))
            add = Message("Add `{name}=…`, giving {allowed}.")
            hints = [add.given(name=value.name, allowed=allowed(value)) for value in missing[:_MOST_HINTS]]
            raise _usage(cause, sum(hints, NOTHING), rule=self.rule.name)
        return slots, sheets

    def _add_sheets(self, value: Value, type_: Characters, sheets: dict[str, list[Any]]) -> str | tuple[str, ...]:
        """Adds the sheets of one input's characters, with the fields given directly. Gives what its slot holds."""
        sheet, chosen = self.game.ruleset.sheets[type_.sheet], self.chosen.get(value.slot)
        team: Sequence[Character]
        if not type_.listed:
            team = [chosen or Character(NOBODY + value.name, sheet.name, {})]
        elif isinstance(chosen, int):
            team = [Character(member_name(value, place), sheet.name, {}) for place in range(chosen)]
        else:
            team = list(chosen or ())
        for character in team:
            fields = sheets.setdefault(character.name, sheet_values(sheet, character))
            for place, slot in enumerate(value.parts[: len(fields)]):
                fields[place] = self.chosen.get(slot, fields[place])
        return tuple(character.name for character in team) if type_.listed else team[0].name

    @property
    def slots(self) -> list[Any]:
        """Every given slot, with defaults filled in. Raises if one that must be given is not."""
        return self._filled[0]

    @property
    def sheets(self) -> Mapping[str, list[Any]]:
        """The fields of each character who takes part, by their slot in the sheet."""
        return self._filled[1]

    @cached_property
    def resolver(self) -> Resolver:
        return self.game.resolver(self.rule)

    @cached_property
    def prepared(self) -> list[Any]:
        return self.resolver.prepare(self.slots, Roller(self.game.ruleset.limits))

    def shown(self, everything: bool = True) -> dict[str, Shown]:
        """The inputs as they would be given again: those chosen and, with `everything`, the plain defaults too."""
        shown: dict[str, Shown] = {}
        for value in self.rule.inputs:
            chosen = self.chosen.get(value.slot)
            if not isinstance(value.type, Characters):
                if chosen is None and everything and value.kind != "field":
                    chosen = value.default
                if chosen is not None:
                    shown[value.name] = plain(chosen, value.type)
            elif isinstance(chosen, Character):
                shown[value.name] = chosen.name
            elif chosen is not None:
                shown[value.name] = chosen if isinstance(chosen, int) else [each.name for each in chosen]
        return shown

    def faces(self, dice: Mapping[str, object] | None) -> Faces:
        """Real dice, under the declared names of the values that roll them: a sequence of faces, `6,3`, or a total."""
        if not dice:
            return {}
        rolling = self.game.once(
            ("rolling", self.rule),
            lambda: {fold(each): each for each in dice_names(self.rule)},
        )
        faces: dict[str, list[int | str]] = {}
        for name, given in dice.items():
            key = fold(str(name).strip())
            key = "result" if key not in rolling and in_english(key) == "result" else key
            if (declared := rolling.get(key)) is None:
                some = Message("The values that roll dice are: {names}.")
                known = (str(quoted_name(each)) for each in rolling.values())
                hint = suggest(str(name), known, some, Message("There are no values that roll dice."))
                cause = Message("The rule `{rule}` rolls no dice named `{name}`.", rule=self.rule.name, name=str(name))
                raise _usage(cause, hint)
            if declared in faces:
                hint = Message("Give all its faces at once.")
                raise _usage(Message("Dice are given twice for `{name}`.", name=quoted_name(declared)), hint)
            if isinstance(given, str):
                given = _FACE_BREAK.split(given.strip()) if given.strip() else []
            faces[declared] = [_face(face) for face in (given if isinstance(given, Sequence) else [given])]
            if len(faces[declared]) == 1 and isinstance(number := faces[declared][0], int):
                why = partial(refusal, self.game.ruleset, self.rule, declared)
                faces[declared] = Lone(number, self.game.once(("no total", self.rule, declared), why))
        return faces


def _face(given: object) -> int | str:
    if type(given) is int:  # Python refuses to write a huge one
        return given if given.bit_length() < 64 else str(Message("a huge number"))
    text = str(given).strip()
    return 100 if text == "00" else text if (number := number_in(text)) is None else number


def _flat(inputs: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """`who={"base": {"body": 3}}` is `who.base.body=3`."""
    for name, given in inputs.items():
        if isinstance(given, dict):
            yield from _flat(given, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", given
