"""Takes tables that were pasted or dropped, and gives the editor's text with their rules in it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from attrs import evolve

from rulesdsl.completion.index import SymbolIndex
from rulesdsl.errors import RulesError
from rulesdsl.importer.tables import PASTED
from rulesdsl.language.french import FRENCH, spoken_keywords
from rulesdsl.loader import check_size, compile_family, family_of_text
from rulesdsl.messages import Message
from rulesdsl.messages.quoting import ENGLISH
from rulesdsl.service.placing import is_under_table, with_rules
from rulesdsl.service.protocol import Body, EditorBuffer, Json
from rulesdsl.syntax.languages import in_its_language
from rulesdsl.syntax.lines import LINE_END
from rulesdsl.syntax.parser import parse

_LINES_TRIED = 100
_MOST_REMARKS = 100
_NO_TABLE: Json = {"rules": []}


def tables(buffer: EditorBuffer, body: Body) -> Json:
    """Of the text that was `pasted` at the cursor, or else of `files`: contents in base 64, by name.

    The buffer is without the paste. One that is no table gives no `rules`. `line` is where the draft starts in `text`.
    """
    line, column = buffer.cursor(body)
    if (pasted := body.maybe("pasted", str)) is None:
        files = body.part("files")
        return _offer(buffer, {name: files.binary(name) for name in files.fields}, line, body.flag("ladder"))
    lines = [each for each in LINE_END.split(pasted) if each.strip()]
    is_json = pasted.lstrip("[ \t\r\n").startswith("{") and '":' in pasted
    if not is_json and (len(lines) < 2 or _holds_statement(lines[:_LINES_TRIED])):
        return _NO_TABLE
    if lines[0].lstrip("> \t").startswith("|") and is_under_table(buffer.family.file, line, column):
        return _NO_TABLE
    if not any("\t" in each.strip() for each in lines):
        pasted = pasted.expandtabs(4)  # tabs that only indent are no sign of a spreadsheet
    try:
        return _offer(buffer, {PASTED: pasted}, line, body.flag("ladder"))
    except RulesError as error:
        if error.code == "file" and not is_json:
            return _NO_TABLE
        raise


def _holds_statement(lines: Sequence[str]) -> bool:
    """A spreadsheet's title or header doesn't count, though `Table Loot` or `result<tab>worth` may read like one."""
    bare = [line.strip("> \t") for line in lines]
    files = (parse("\n".join([each.word("rule", "a"), *bare]), PASTED) for each in (ENGLISH, FRENCH))
    found = [it for file in files for it in [each for top in file.statements for each in (top, *top.body)][1:]]
    texts = (each.span.text for each in found if not each.broken and each.keyword not in ("line", "option"))
    return any(text[:1].islower() and "\t" not in text for text in texts)


def _offer(buffer: EditorBuffer, sources: Mapping[str, bytes | str], line: int, ladder: bool) -> Json:
    from rulesdsl.importer.draft import import_tables, remark_text

    index, path = SymbolIndex(buffer.family), buffer.family.source.path
    taken = [each.text for each in index.statements] + [each.name for each in index.options()]
    keywords = in_its_language(buffer.family.source, spoken_keywords()).language
    try:
        draft = import_tables(sources, ladder=ladder, taken=taken, language=keywords)
        text, start = with_rules(buffer.family.file, draft.text, line)
        check_size(text, path)
    except RulesError as error:
        if error.code != "limit":
            raise
        fix = Message("Take fewer tables at a time, or use `rulesdsl import`, whose `--only` picks some.")
        raise RulesError(evolve(error.diagnostics[0], fix=fix)) from None
    if ladder and not _compiles(buffer, text) and _compiles(buffer, "\n".join(buffer.family.source.lines)):
        cause = Message("Some of these outcomes have names that this file already uses for something else.")
        raise RulesError.of("usage", cause, Message("Take the answers as text, or bring the table into a new file."))
    shown = (each if draft.rules[1:] else each._replace(rule="") for each in draft.remarks[:_MOST_REMARKS])
    remarks = list(map(remark_text, shown))
    told = {"remarks": remarks, "more": len(draft.remarks) - len(remarks)}
    return {"rules": draft.rules, "draft": draft.text, "text": text, "line": start, **told}


def _compiles(buffer: EditorBuffer, text: str) -> bool:
    with suppress(RulesError):
        compile_family(family_of_text(text, buffer.family.source.path, files=buffer.files))
        return True
    return False
