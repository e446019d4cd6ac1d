"""Takes a cursor, and gives the symbols that may be written there, the likeliest first.

Completion offers them, and hover and go to definition look among them for the word that is there.
"""

import re

from rulesdsl.completion import scenes
from rulesdsl.completion.cursor import Cursor
from rulesdsl.completion.fixed_words import Tokens, after_move, after_table, codes, placement, rest_of
from rulesdsl.completion.index import Symbol, SymbolIndex, first_answers, keywords, parts, spelled
from rulesdsl.completion.operands import Operands, key_at, name_at, not_rolled
from rulesdsl.language.keywords import VERBS
from rulesdsl.language.moves import MOVES, Adjustment, Move
from rulesdsl.language.statements import (
    AMENDABLE,
    BY_WORD,
    DECLARATIONS,
    HEADINGS,
    HOLDS,
    PLACED,
    TYPED,
    VALUES,
    WITH_LINES,
    WITH_OPTIONS,
)
from rulesdsl.loader import bundled
from rulesdsl.messages import say
from rulesdsl.messages.quoting import writing
from rulesdsl.syntax.tokens import ENDS_OPERAND, open_bracket
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold

_CAPS = ("at most", "at least")
_AFTER_THE_ROLL = [verb for verb, move in MOVES.items() if isinstance(move, Move) and not move.endless]
_REPEATABLE = ["+", "-", *(verb for verb, move in MOVES.items() if isinstance(move, Adjustment) and move.repeats)]
_FIRST_OF_TWO = ("at", "keep", "drop")


class Candidates(Operands):
    def __init__(self, index: SymbolIndex, cursor: Cursor) -> None:
        super().__init__(index, cursor)
        self.editing = bool(self.block and (self.block.verb == "amend" or self.block.origin))
        """Whether the block has anything to inherit."""
        held = scenes.HELD if self.scene and self.inside == "rule" else HOLDS.get(self.inside, ())
        self.held = [each for each in held if each in BY_WORD]
        """The keywords of what may stand in the block."""

    def symbols(self) -> list[Symbol]:
        with writing(self.cursor.word.source.language):
            return list(map(spelled, self._symbols()))

    def _symbols(self) -> list[Symbol]:
        tokens = self.cursor.before
        match self.cursor.within:
            case "comment":
                return codes() if re.search(r"(?i)#\s*lint\s*:\s*ignore\s[^#]*$", tokens[0].text) else []
            case "quotes":
                return []
            case "braces":
                return self._expression(tokens)
        if not tokens:
            return self._line_starts()
        if tokens[0].kind == "|":
            return self._row(tokens)
        if key_at(tokens, 1) == ":":
            return self._change(self.above.key if self.above else "", tokens[2:])
        if tokens[0].key in VERBS:
            return self._edit(tokens[0].key, tokens[1:])
        return self._statement("", tokens)

    # Statements

    def _line_starts(self) -> list[Symbol]:
        written = {each.keyword for each in self.earlier}
        headings = [each for each in HEADINGS if each not in written and written <= {*HEADINGS}]
        verbs = VERBS if self.editing else VERBS[1:] if "extends" in written else ()
        return keywords(*headings, *self.held, *verbs, *DECLARATIONS, "example")

    def _edit(self, verb: str, tokens: Tokens) -> list[Symbol]:
        if not tokens:
            return self._targets(verb)
        if key_at(tokens, 1) == ".":
            lines = parts(self.index.value(self.scope, name_at(tokens, 0)), "line")
            if len(tokens) == 2:
                return [] if verb == "add" else lines
            if (colon := _place(tokens, ":")) is not None:
                return self._change(name_at(tokens, 0), tokens[colon + 1 :])
            return placement(verb, tokens[3:], lines)
        if self.inside in WITH_OPTIONS and tokens[0].key not in DECLARATIONS:
            return placement(verb, tokens[1:], parts(self.scope, "option"))
        return self._statement(verb, tokens)

    def _targets(self, verb: str) -> list[Symbol]:
        if verb == "amend":
            kinds = (*(self.held if self.editing else ()), *DECLARATIONS)
            return self.index.top("rule") + keywords(*(each for each in kinds if each in AMENDABLE and each != "rule"))
        scope = self.scope if self.editing else None
        words = keywords(*self.held if scope else (), *DECLARATIONS)
        blocks = parts(scope, *WITH_LINES)
        if verb == "add":
            return blocks + words
        lines = [
            line._replace(name=f"{spelled(block).name}.{line.name}")
            for block in blocks
            for line in parts(block.statement, "line")
        ]
        return lines + parts(scope, "option", *(VALUES if verb == "remove" else ("result",))) + words

    def _statement(self, verb: str, tokens: Tokens) -> list[Symbol]:
        keyword, rest = tokens[0].key, tokens[1:]
        last = key_at(tokens, -1)
        if keyword in DECLARATIONS:
            self.scope, self.inside = None, ""
        match keyword:
            case "extends":
                names = bundled() if not rest or last == "," else {}
                return [Symbol("file", name, usage=say("bundled ruleset")) for name in names]
            case "report" if last == ".":
                return self._members(rest)
            case "report":
                return self._readable() if not rest or last == "," else []
            case "result" | "expect" | "until":
                return [] if verb == "remove" and keyword == "until" else self._expression(rest)
            case "at" if not rest:
                return rest_of("at", "most")
            case "at":
                is_over = verb == "remove" or (len(rest) > 2 and last in ("round", "rounds"))
                return [] if is_over else self._expression(rest[1:], tail=("rounds",))
            case "order":
                return self._expression(rest[1:]) if rest else rest_of("order", "by")
            case "roll":
                return self._roll(rest)
            case "dice":
                rolling = ("track", "effect", "play") if self.scene else ()
                return self._faces(rest[1:]) if rest else parts(self.scope, *WITH_LINES, "table", *rolling)
        if not rest:
            return self._inherited(keyword, verb) if verb in ("replace", "remove", "amend") else []
        if verb in ("remove", "amend"):
            return []
        name, rest = name_at(rest, 0), rest[1:]
        if self.scene and self.editing and keyword in PLACED:
            places = placement(verb or "add", rest, parts(self.scene, *PLACED))
            if key_at(rest, 0) in ("before", "after"):
                return self._declaration(keyword, name, rest[2:]) if rest[1:] else places
            return self._declaration(keyword, name, rest) + places
        return self._declaration(keyword, name, rest)

    def _inherited(self, keyword: str, verb: str) -> list[Symbol]:
        if keyword == "scene":
            return [each for each in self.index.top("rule") if each.statement and each.statement.is_scene]
        if keyword in DECLARATIONS:
            return self.index.top(keyword)
        same = parts(self.scope, keyword)
        # A value may be replaced by one of another kind.
        others = parts(self.scope, *VALUES) if verb == "replace" and keyword in VALUES else []
        return same + [each for each in others if each.kind not in (keyword, "result")]

    def _declaration(self, keyword: str, key: str, tokens: Tokens) -> list[Symbol]:
        """`tokens` follow the declared name."""
        if keyword == "table":
            words = after_table(tokens)
            return self._expression(tokens[1:], tail=("as text", "gives")) if words is None else words
        if len(tokens) == 1 and tokens[0].key in ("per", "from"):
            return self.index.top(*(WITH_OPTIONS if tokens[0].key == "per" else ("rule",)))
        if tokens and tokens[0].key == "per":
            tokens = tokens[2:]
        elif not tokens:
            per = "per" if self.inside == "sheet" else ""
            word = {"rule": "from", "scene": "from", "field": per, "let": per}.get(keyword)
            return keywords(word) if word else []
        if not tokens:
            return []
        match keyword:
            case "deck" if tokens[-1].key == "per":
                return self.index.top("choice")
            case "deck" if tokens[-1].kind in ENDS_OPERAND and tokens[-1].key != "of":
                return keywords("of", "per")
            case "die" | "deck":
                return self._faces(tokens)
            case _ if keyword in TYPED:
                return self._typed(keyword, key, tokens)
            case "pool" | "let" | "require":
                return self._expression(tokens[1:])
            case "effect" if len(tokens) == 1:
                values = self.index.values(self.scope)
                owners = [(each, self.index.owner(self.scope, fold(each.name))) for each in values]
                characters = [each for each, owner in owners if owner and owner.keyword == "sheet"]
                return parts(self.scope, "track") + characters
            case "play" if len(tokens) == 1:
                return [each for each in self.index.top("rule") if each.statement is not self.scope]
            case "play" if open_bracket(tokens) is None and _place(tokens, "if", "unless") is None:
                return keywords("if", "unless") if tokens[-1].kind == ")" else []
            case "note" if len(tokens) < 3:
                return keywords("if", "unless") if tokens[-1].kind == "TEXT" else []
            case "effect" | "note" | "play":
                return self._expression(tokens[1:], tail=("if", "unless"))
        return []

    def _typed(self, keyword: str, key: str, tokens: Tokens) -> list[Symbol]:
        keys = [each.key for each in tokens]
        if keys == [":"]:
            sheets = self.index.top("sheet") + keywords("list of") if keyword == "input" else []
            return keywords("flag") + self.index.top(*WITH_OPTIONS) + sheets
        if keys == [":", "list"]:
            return rest_of("list of", "of")
        if keys == [":", "list", "of"]:
            return self.index.top("sheet")
        kind = self._kind(self.index.value(self.scope, key))
        if keys[0] == ":":
            kind = "flag" if keys[1] == "flag" else self.index.named("ladder", name_at(tokens, 1)) or "number"
        start = _place(tokens, "=", "if", "unless")
        if start is None:
            return keywords("if", "unless") if keyword == "ask" and tokens[-1].kind in ENDS_OPERAND else []
        if keyword in ("ask", "track"):
            tail = ("if", "unless") if keyword == "ask" else ()
            return self._expression(tokens[start + 1 :], kind if keys[-1] == "=" else None, tail)
        return self._constants(kind, tokens) if keys[-1] in ("=", ".") else []

    def _change(self, key: str, tokens: Tokens) -> list[Symbol]:
        """`tokens` follow a label's colon, under the value `key`."""
        value = self.index.value(self.scope, key)
        if not value or value.keyword not in WITH_LINES:
            return []
        kind = self._kind(value)
        moves = ("up", "down") if kind is None or (isinstance(kind, Statement) and kind.keyword == "ladder") else ()
        caps = _CAPS if moves or kind == "number" else ()
        verbs = keywords(*((*_AFTER_THE_ROLL, *_CAPS) if value.keyword == "pool" else ("become", *moves, *caps)))
        keys = [each.key for each in tokens]
        if not keys:
            return verbs
        if len(keys) == 1 and keys[0] in _FIRST_OF_TWO:
            return [each._replace(name=each.name.split()[1]) for each in verbs if each.name.startswith(f"{keys[0]} ")]
        more = {"explode": ("up to",), "compound": ("up to",), "reroll": ("forever", "up to")}.get(keys[0], ())
        if more and not {"if", "unless"} & set(keys) and (words := after_move(tokens)):
            return words
        start = 0 if keys[0] in ("+", "-") else 2 if keys[0] in _FIRST_OF_TWO else 1
        per = ("per",) if keys[0] in _REPEATABLE and "per" not in keys else ()
        tail = ("unless",) if "if" in keys else (*more, *per, "if", "unless")
        sets = keys[0] in ("become", "at") and not {"if", "unless"} & set(keys[start + 1 :])
        return self._expression(tokens[start:], kind if sets else None, tail)

    def _row(self, tokens: Tokens) -> list[Symbol]:
        if not (table := self.table):
            return []
        bars = [at for at, each in enumerate(tokens) if each.kind == "|"]
        subjects, cell = table.items, tokens[bars[-1] + 1 :]
        column = len(bars) - 1 - (1 if key_at(tokens, 1) == "otherwise" else max(len(subjects), 1))
        if column >= 0:
            if table.shape.texts[column : column + 1] != (False,):
                return []
            found = self._expression(cell, next(filter(None, map(self._kind, first_answers(table, column))), None))
            return found if cell else list(map(not_rolled, found))
        if table.weighted:
            found = self._expression(cell)
            return [each for each in found if each.kind not in ("rule", "pool", "die") and each.name != "again"]
        if cell and cell[-1].kind not in (",", "."):
            return []
        kind = self._kind(subjects[len(bars) - 1]) if subjects else None
        words = () if cell else ("any", "otherwise") if len(bars) == 1 else ("any",)
        return self._constants(kind, cell) + keywords(*words)

    # Examples

    def _roll(self, tokens: Tokens) -> list[Symbol]:
        start = _place(tokens, "with")
        if start is None:
            return ([] if tokens else self.index.top("rule")) + keywords("with")
        rule = self.index.named("rule", name_at(tokens, 0)) if start else self.scope
        given = tokens[max(at for at, each in enumerate(tokens) if at == start or each.kind == ",") + 1 :]
        keys = [each.key for each in given]
        if not keys:
            return parts(rule, "input", "ask") + self.index.top("setting")
        value = self.index.value(rule, name_at(given, 0))
        if keys[1:2] == ["."]:
            sheet = self.index.owner(rule, name_at(given, 0))
            if len(keys) == 2:
                return parts(sheet, "field")
            value = self.index.value(sheet, name_at(given, 2))
            if keys[3:] in (["."], ["["]):
                return parts(self._per(value), "option")
        if "=" in keys and keys[-1] in ("=", ".", ".."):
            return self._constants(self._kind(value), given) + keywords("any") * (keys[-1] == "=")
        return []

    def _faces(self, tokens: Tokens) -> list[Symbol]:
        if key_at(tokens, -1) == ".":
            return self._members(tokens)
        options = [each for each in self.index.options() if each.owner and each.owner.keyword == "choice"]
        return options + keywords("blank") if options and key_at(tokens, -1) in (":", "=", ",", "+", "of") else []


def _place(tokens: Tokens, *keys: str) -> int | None:
    return next((at for at, each in enumerate(tokens) if each.key in keys), None)
