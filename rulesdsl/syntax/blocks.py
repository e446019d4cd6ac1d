"""Takes statements and rows in the order of their lines, and gives the nested statements of a file.

Reports what is missing from a statement and what stands in the wrong place, once for each mistake.
"""

from attrs import evolve

from rulesdsl.errors import Diagnostic, Related, Span
from rulesdsl.language.statements import (
    HEADINGS,
    HOLDS,
    STATEMENTS,
    TOP_LEVEL,
    WITH_LINES,
    WITH_OPTIONS,
    Keyword,
    model_line,
    write_like,
)
from rulesdsl.messages import BuiltinWord, Message, code, listing
from rulesdsl.syntax.tree import Name, Row, Statement
from rulesdsl.words import PLAIN_DICE

MAY_BE_HEADER = Message("If this row is a header, put `|---|---|` under it.")
MOST_ERRORS = 200
"""Past this many broken lines, the text is hardly a rule file, and the rest is not read."""
_TWINS: dict[Keyword, Keyword] = {"input": "field", "field": "input"}
"""Each is easily written for the other."""


class _Open:
    """A statement that may still gain lines or rows."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.body = [_Open(option) for option in statement.body]
        self.rows: list[Row] = []
        self.damaged = False
        """Something that belongs under it was reported and left out."""


class Blocks:
    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self._top: list[_Open] = []
        self._above: _Open | None = None
        """The last statement, which labelled lines and rows belong to."""
        self._homes: dict[Keyword, _Open] = {}
        """For each keyword, the last block that could hold it."""
        self._missing = ""
        """The kind of block whose first line is missing, so that a run of lines without it is reported once."""
        self._after_unreadable = False
        """The line above could not be read, and may have been what this one belongs to."""
        self._headings: dict[Keyword, Span] = {}
        self._past_headings = False
        self.first_prose: int | None = None
        """Among the errors, that of the first row of this table that looks like prose."""
        self.skips_rows = False
        """The table's own line is at fault, which is reported once."""

    @classmethod
    def under(cls, table: Statement) -> "Blocks":
        """To take the rows of one table alone."""
        blocks = cls()
        blocks._above = _Open(table)
        return blocks

    @property
    def rows(self) -> list[Row]:
        return self._above.rows if self._above else []

    @property
    def table(self) -> Statement | None:
        return self.above if self.above and self.above.keyword == "table" else None

    @property
    def block(self) -> Statement | None:
        return self._top[-1].statement if self._top else None

    @property
    def above(self) -> Statement | None:
        return self._above.statement if self._above else None

    def add(self, statement: Statement) -> None:
        keyword, self.first_prose, self.skips_rows = statement.keyword, None, False
        if not statement.broken and (fault := _fault(statement)):
            statement = self._report(statement, *fault)
        if keyword in ("line", "option") and not statement.verb:
            self._add_labelled(statement)
        elif keyword in TOP_LEVEL or (keyword == "name" and not self._removes_from_block()):
            self._add_top_level(statement)
        elif self._holds(keyword):
            if statement.per and keyword == "let" and self._top[-1].statement.keyword != "sheet":
                fix = Message("To add something several times, put a line under the `let`.")
                statement = self._report(statement, Message("Only a sheet's `let` takes `per`."), fix)
            self._above, self._missing = _Open(statement), ""
            self._top[-1].body.append(self._above)
        else:
            self._add_misplaced(statement)
        self._after_unreadable = False

    def add_unreadable(self) -> None:
        self._after_unreadable = True
        if self._above:
            self._above.damaged = True

    def add_row(self, row: Row | None, span: Span) -> None:
        """None stands for a row that was reported."""
        table = self._above
        if not table or table.statement.keyword != "table" or table.statement.verb == "remove":
            if row and self._missing != "table" and not (table and table.statement.broken):
                self._report_place(span, *_misplaced_row(self.above))
            self._missing, self._after_unreadable = "table", False
        elif row is None:
            table.damaged = True
            if self.skips_rows:
                table.rows.clear()
        else:
            if table.rows and table.rows[-1].cells is None:
                cause = Message("`otherwise` must be the table's last row.")
                fix = Message("Move it below the other rows.")
                self.errors.append(Diagnostic("syntax", cause, table.rows.pop().span, fix))
            elif len(table.rows) == 1 and (dice := _heading_dice(table.rows[0], row)):
                cause = Message("`{word}` is not something that a cell can match.", word=dice.text)
                self.errors.append(Diagnostic("syntax", cause, dice.span, MAY_BE_HEADER))
                table.rows.clear()
            table.rows.append(row)

    def close(self) -> tuple[Statement, ...]:
        return tuple(map(self._closed, self._top))

    def _holds(self, keyword: Keyword) -> bool:
        """Whether an amended rule is a scene is for the checker to say."""
        block, homes = self.block, ["rule" if each == "scene" else each for each in STATEMENTS[keyword].under]
        return bool(block and block.verb != "remove" and block.keyword in homes)

    def _removes_from_block(self) -> bool:
        """Whether a bare `remove NAME` belongs to the block above. A ladder or a choice takes it only if amended."""
        block = self.block
        return bool(
            block
            and self._holds("name")
            and (block.keyword not in WITH_OPTIONS or block.verb == "amend" or block.broken)
        )

    def _add_top_level(self, statement: Statement) -> None:
        keyword = statement.keyword
        if keyword not in HEADINGS:
            self._past_headings = self._past_headings or not statement.broken
        elif not statement.broken:
            first = self._headings.setdefault(keyword, statement.span)
            if first != statement.span:
                cause = Message("A file has only one `{keyword}`.", keyword=keyword)
                related = Related(first, Message("The first is here."))
                if keyword == "ruleset":
                    self._report(statement, cause, Message("Remove this line, or start a rule with `rule`."), related)
                    return
                fix = Message('List every parent on it: `extends "a.rules", "b.rules"`.')
                statement = self._report(statement, cause, fix, related)
            elif self._past_headings:
                cause = Message("`{keyword}` comes before every other declaration.", keyword=keyword)
                self._report(statement, cause, Message("Move this line to the top of the file."))
        opened = _Open(statement)
        if keyword in HEADINGS and self._top and self._top[-1].statement.keyword in HOLDS:
            self._top.insert(-1, opened)  # It was reported, and the block that it interrupts goes on.
            return
        self._top.append(opened)
        self._above, self._missing = opened, ""
        if statement.verb != "remove":
            self._homes.update(dict.fromkeys(HOLDS.get(keyword, ()), opened))

    def _add_labelled(self, statement: Statement) -> None:
        above = self._above
        if statement.keyword == "option" and self._holds("option"):
            self._top[-1].body.append(_Open(statement))
        elif above and above.statement.keyword in WITH_LINES and above.statement.verb != "remove":
            if statement.keyword == "option" and not statement.broken:
                cause = Message("The line `{name}` doesn't say what it changes.", name=statement.text)
                statement = self._report(statement, cause, write_like("line", statement.text))
            above.body.append(_Open(evolve(statement, keyword="line") if statement.broken else statement))
        else:
            if not (statement.broken or self._missing == statement.keyword or (above and above.statement.broken)):
                self._report_place(statement.span, *_misplaced_label(statement, self.block, self.above))
            self._missing = statement.keyword
            if self._holds("option"):
                self._top[-1].body.append(_Open(_broken(statement, "option")))

    def _add_misplaced(self, statement: Statement) -> None:
        """Keep its name known where it was most likely meant, so that no use of the name is reported too."""
        keyword, block = statement.keyword, self.block
        wanted = STATEMENTS[keyword].under[0]
        wanted = "rule" if wanted == "scene" else wanted
        if not statement.broken and self._missing != wanted and not (block and block.broken):
            self._report_place(statement.span, *_misplaced(statement, block, keyword in self._homes))
        self._missing = wanted
        self._above = _Open(_broken(statement))
        if (twin := _TWINS.get(keyword)) and self._holds(twin):
            self._top[-1].body.append(_Open(_broken(statement, twin)))
        elif (home := self._homes.get(keyword)) and statement.name:
            home.body.append(self._above)

    def _closed(self, opened: _Open) -> Statement:
        statement, keyword, name = opened.statement, opened.statement.keyword, opened.statement.text
        if opened.body or opened.rows:
            return evolve(statement, body=tuple(map(self._closed, opened.body)), rows=tuple(opened.rows))
        is_empty = keyword in ("table", *WITH_OPTIONS) and statement.verb in ("", "add") and not statement.broken
        if opened.damaged and (is_empty or keyword == "table"):
            return evolve(statement, broken=True)  # A table's line still tells editors how its rows read.
        if not is_empty:
            return statement
        if keyword == "table":
            fix = Message("Put rows directly under it, like `| 4-5 | Partial |`.")
            return self._report(statement, Message("The table `{name}` has no rows.", name=name), fix)
        cause = Message("The {keyword} `{name}` has no options.", keyword=keyword, name=name)
        return self._report(statement, cause, Message("List them: `{line}`.", line=model_line(keyword, name)))

    def _report(self, statement: Statement, cause: Message, fix: Message, *related: Related) -> Statement:
        self.errors.append(Diagnostic("syntax", cause, statement.span, fix, related=related))
        return _broken(statement)

    def _report_place(self, span: Span, cause: Message, fix: Message) -> None:
        if not self._after_unreadable:
            self.errors.append(Diagnostic("syntax", cause, span, fix))


def _fault(statement: Statement) -> tuple[Message, Message] | None:
    """The cause and the fix, for a statement that lacks a part or has one that it shouldn't."""
    keyword, name = statement.keyword, statement.text
    if statement.verb in ("", "add"):
        for part, cause in STATEMENTS[keyword].needs.items():
            if getattr(statement, part) in (None, (), False):
                return cause.given(keyword=keyword, name=name), write_like(keyword, name)
        if keyword == "setting" and not statement.value and statement.type and not statement.type.is_flag:
            return Message("The setting `{name}` has no value.", name=name), write_like(keyword, name)
    if statement.verb == "replace" and (statement.before or statement.after):
        fix = Message("To move it, `remove` it, then `add` it where it should go.")
        return Message("What is replaced keeps its place."), fix
    if keyword == "extends" and (statement.description or "").lower().endswith((".rules", ".md")):
        fix = Message('Write it like `extends "a.rules", "b.rules"`.')
        return Message("A comma is missing between two parents."), fix
    if statement.target and statement.target.index and not statement.target.owner:
        fix = Message("Say whose: `{line}`.", line=model_line("effect", name))
        return Message("An effect changes a character's field."), fix
    return None


def _broken(statement: Statement, keyword: Keyword | None = None) -> Statement:
    """Only what names the statement."""
    span, verb, name, block = statement.span, statement.verb, statement.name, statement.block
    bare = Statement(keyword=keyword or statement.keyword, span=span, verb=verb, name=name, block=block, broken=True)
    return evolve(bare, is_scene=statement.is_scene)


def _heading_dice(top: Row, below: Row) -> Name | None:
    """Dice in a cell are an option, unless they stand over numbers."""
    columns = zip(top.cells or (), below.cells or (), strict=False)
    words = (cell[0].word for cell, under in columns if (under[0].low, under[0].high) != (None, None))
    return next((word for word in words if isinstance(word, Name) and PLAIN_DICE.fullmatch(word.text)), None)


def _misplaced_row(above: Statement | None) -> tuple[Message, Message]:
    cause = Message("A row belongs directly under a `table`, but {where}.", where=_where(above))
    return cause, Message("Start the table with `{line}`.", line=model_line("table"))


def _misplaced_label(line: Statement, block: Statement | None, above: Statement | None) -> tuple[Message, Message]:
    """For a labelled line or an option."""
    if line.keyword == "option":
        cause = Message("An option like `{name}:` belongs directly under a `ladder` or a `choice`, but {where}.")
        fix = Message('Move it there. A description ends its own statement\'s line, and a note is `note {name}: "…"`.')
    else:
        cause = Message("A line like `{name}:` belongs directly under a `pool`, a `let` or a `result`, but {where}.")
        fix = Message("Move it under the value that it changes.")
        if above and above.keyword == "table" and above.name:
            fix = Message("Put it under a value that reads the table, such as `result {table}`.", table=above.text)
        elif above and above.keyword in ("track", "effect", "play") and block and block.is_scene:
            fix = Message("Put it under a `let`, or change a track with an effect: `effect {name}: hero += 1`.")
        elif block and (block.verb == "amend" or block.origin):
            fix = Message("To add it to an inherited value, name that value: `add result.{name}: …`.")
    return cause.given(name=line.text, where=_where(above)), fix.given(name=line.text)


def _misplaced(statement: Statement, block: Statement | None, home_above: bool) -> tuple[Message, Message]:
    """`home_above` is whether an earlier block could have held the statement."""
    keyword, verb, name = statement.keyword, statement.verb, statement.text
    if keyword == "option":
        cause = Message("`{edit}` changes an option, so it belongs under `amend ladder` or `amend choice`.")
        fix = Message("For a value or a line, write `{verb} let {name} = …` or `{verb} result.{name}: …`.")
        return cause.given(edit=_title(statement)), fix.given(verb=verb, name=name)
    kind, inside = STATEMENTS[keyword], block.keyword if block else None
    homes = [
        (Message("an `{block}`") if each[0] in "aeio" else Message("a `{block}`")).given(block=BuiltinWord(each))
        for each in kind.under
    ]
    what = _title(statement) if verb else BuiltinWord(kind.spelling or keyword)
    cause = Message("`{what}` belongs under {homes}, but {where}.", what=what, where=_where(block))
    if block and (twin := _TWINS.get(keyword)) and inside in STATEMENTS[twin].under:
        fix = Message("A {block} has `{twin} {name}: …` instead. Or put {home} line above this one.")
        fix = fix.given(block=block.word, twin=BuiltinWord(twin), name=name, home=homes[0])
    elif block and home_above and (inside not in HOLDS or inside in WITH_OPTIONS):
        fix = Message("`{title}` ends the block above it: move it out of that block.", title=_title(block))
    elif verb and inside not in STATEMENTS["line"].under:
        fix = Message("Open the inherited one first, with `amend name`.")
    else:
        fix = Message("Move it there, or start one above it with `{line}`.", line=model_line(kind.under[0]))
    return cause.given(homes=listing(homes, "or")), fix


def _where(above: Statement | None) -> Message:
    return Message("it stands under `{title}`", title=_title(above)) if above else Message("nothing stands above it")


def _title(statement: Statement) -> Message:
    unwritten = statement.keyword in ("line", "option", "name", "result")
    keyword = "" if unwritten or (statement.verb, statement.keyword) == ("amend", "rule") else statement.word
    name = "{block}.{name}" if statement.block else statement.text and "{name}"
    block = statement.block.text if statement.block else ""
    return code(" ".join(filter(None, (statement.verb, keyword, name))), block=block, name=statement.text)
