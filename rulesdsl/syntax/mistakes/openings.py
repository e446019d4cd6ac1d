"""Mistakes at the start of a line: no keyword, the wrong one, or a label without its colon."""

from rulesdsl.errors import Diagnostic
from rulesdsl.language.french import FRENCH
from rulesdsl.language.statements import BY_WORD, HOLDS, LISTS, STATEMENTS, model_line, write_like
from rulesdsl.messages import BuiltinWord, Message, code, listing
from rulesdsl.syntax.mistakes import guessing
from rulesdsl.syntax.mistakes.bad_line import BadLine, brief, did_you_mean, like, write
from rulesdsl.syntax.mistakes.guessing import is_labelled, starts_a_change, starts_a_type
from rulesdsl.syntax.mistakes.other_language import not_ours
from rulesdsl.words import fold

_CANT_START = Message("A line can't start with `{word}`.")
_STARTS = Message("A line starts with a keyword, with `label:`, or with `|`.")
_CONTINUE = Message("To go on over several lines, put the whole expression in parentheses.")


def not_a_statement(line: BadLine) -> Diagnostic | None:
    if line.start != "start" or line.index > 1:
        return None
    first, blocks = line.tokens[0], line.blocks
    whole = line.span(-line.index, len(line.tokens))
    text, kinds = whole.text, [token.kind for token in line.tokens]
    if text.startswith(("```", "~~~")):
        hint = Message("Remove it, or save the file as a note ending in `.md`.")
        return line.error(Message("This is a Markdown fence."), hint, whole)
    if text.startswith(("//", "/*", "--", ";", "%%", "<!--", "\\")):
        hint = Message("Put `#` at the start of this line, or remove it.")
        return line.error(Message("A comment starts with `#`."), hint, whole)
    if "|" in kinds and blocks.table:
        return line.error(Message("A row starts with `|`."), Message("Write it like `| 4-5 | Partial |`."), whole)
    if blocks.table and first.kind in ("NUMBER", "<", "<=", ">", ">="):
        hint = Message("Write it like `| 4-5 | Partial |`.")
        return line.error(Message("A row's cells stand between bars."), hint, whole)
    if kinds[1:2] == [":"]:
        return None
    if guessing.takes_lines(blocks) and starts_a_change(line.tokens) and not (first.kind == "-" and ":" in kinds):
        hint = Message("Give it one, as in `bonus: {text}`, so that a roll can explain it.", text=brief(text))
        return line.error(Message("This line has no label."), hint, whole)
    is_loose_dice = first.kind == "DICE" and not guessing.takes_options(blocks)
    if (line.index and not is_loose_dice) or first.kind == "STRAY":
        return None
    if first.kind == "TEXT":
        hint = Message("Put it at the end of the line it describes.")
        return line.error(Message("A description can't have a line of its own."), hint)
    if first.kind in ("-", "*") and kinds[1:2] == ["NAME"]:
        hint = Message("Remove the `{sign}`.", sign=first.text) + _STARTS
        return line.error(Message("A line takes no bullet."), hint)
    if first.kind == "if":
        hint = Message(
            "Put the condition at the end of a line, as in `bonus: +1 if helped`, or write `if … then … else …`."
        )
        return line.error(_CANT_START.given(word=BuiltinWord("if")), hint + _CONTINUE)
    if first.kind in ("+", "-", "*", "/", "and", "or", "then", "else", "unless", "per"):
        return line.error(_CANT_START, _CONTINUE)
    if first.kind in ("DICE", "DICE_OPEN", "NUMBER", "("):
        hint = Message("Write `result {text}`, or name it with `let`.", text=brief(text))
        return line.error(Message("This value has no name."), hint, whole)
    return line.error(_CANT_START, _STARTS)


def missing_keyword(line: BadLine) -> Diagnostic | None:
    tokens = line.tokens
    if line.start != "start" or len(tokens) < 3 or tokens[0].kind not in ("NAME", "result"):
        return None
    if tokens[1].kind == "." and line.index == 1:
        if any(token.kind == ":" for token in tokens):
            hint = Message("Write `add {label}: …` or `replace {label}: …`.", label=line.text(-1, 1))
            return line.error(Message("This line doesn't say whether it is new."), hint, line.span(-1, 1))
        return line.error(Message("A field is changed by an `effect`."), like("effect"), line.span(-1, 1))
    if line.head and line.index == 3 and tokens[2].kind == ":" and starts_a_type(tokens[3:]):
        tokens = tokens[1:]
    keyword = guessing.lacks_keyword(tokens, line.blocks)
    if not keyword or is_labelled(tokens, line.blocks):
        return None
    if tokens[1].kind == ":" and keyword != "ladder" and not starts_a_type(tokens[2:]):
        return None
    name, span = tokens[0].text, tokens[0].span(line.source)
    mended = code("{keyword} {name}", keyword=keyword, name=name)
    return line.error(Message("`{word}` needs a keyword before it."), like(keyword, name), span, mended)


def missing_block(line: BadLine) -> Diagnostic | None:
    if line.start != "start" or not guessing.lacks_block(line.tokens, line.blocks):
        return None
    cause = Message("This doesn't say which value the line `{word}` belongs to.")
    hint = Message("Write `{verb} BLOCK.{word}: …`, where BLOCK is the name of a pool or a `let`, or else `result`.")
    return line.error(cause, hint.given(verb=line.tokens[0].key), line.tokens[1].span(line.source))


def label_without_colon(line: BadLine) -> Diagnostic | None:
    tokens = line.tokens
    if line.start != "start" or line.index != 1 or not is_labelled(tokens, line.blocks):
        return None
    option, label, run = guessing.takes_options(line.blocks), brief(tokens[0].text), guessing.name_run(tokens)
    hint = write_like("option" if option else "line", label)
    if run > 1 and line.at(run - 1).kind == ":":
        fix = guessing.joined(tokens[:run])
        return line.error(Message("A name is one word."), write(brief(fix)), line.span(-1, run - 2), fix)
    if line.token.kind == "=":
        return line.error(Message("`{before}` is followed by `:`, not `=`."), hint, text=":")
    if option and line.token.kind == ",":
        return line.error(Message("A list of options stands on its ladder's own line."), like("ladder"))
    if option or starts_a_change(tokens[1:]) or line.token.kind in ("DICE", "NUMBER"):
        return line.error(Message("A `:` is missing after `{before}`."), hint, line.span(-1), f"{tokens[0].text}:")
    return None


def unknown_keyword(line: BadLine) -> Diagnostic | None:
    head = line.head
    token = line.tokens[head]
    key, is_keyword = fold(token.text), line.source.language.english(fold(token.text)) in guessing.KEYWORDS
    if line.start != "start" or line.index != head + 1 or token.kind != "NAME" or is_keyword or token.key == "at":
        return None
    word, span = brief(token.text), token.span(line.source)
    if (
        head
        and line.tokens[0].key != "amend"
        and line.token.key in ("=", "on")
        and guessing.meant_keyword(token) != "result"
    ):
        verb = line.tokens[0].key
        hint = Message("Say what it is: `{verb} let {word} = …`, or `input`, `pool`, `setting`.", verb=verb)
        if line.token.key == "on":
            hint = write(code("{verb} table {name} on …", verb=verb, name=word))
        return line.error(Message("`{word}` needs a keyword before it."), hint, span)
    if meant := guessing.meant_keyword(token):
        meant = BuiltinWord(guessing.fitting(meant, line.tokens, line.blocks))
        is_french = key in guessing.NEARLY_FRENCH or FRENCH.english(key) in guessing.KEYWORDS
        if key in guessing.KEYWORDS or (is_french and line.source.language is not FRENCH):
            return line.error(not_ours(word, line.spelled(meant), line.source.language)[0], like(meant), span, meant)
        if is_french or key in guessing.OTHER_KEYWORDS:
            return line.error(Message("`{word}` is `{meant}` in a rule file.", meant=meant), like(meant), span, meant)
        return line.error(Message("`{word}` is not a keyword."), did_you_mean(meant), span, meant)
    if head:
        return None
    if key in ("loop", "for", "while", "repeat"):
        hint = Message("Repeat a change with `per`, or sweep an input on the command line: `skill=0..4`.")
        hint += Message("For rolls that go on until something happens, write a `scene`.")
        return line.error(Message("Nothing loops in a rule."), hint, span)
    if key in guessing.CHANGES:
        hint = Message("Write it under a value, like `{line}`.", line=model_line("line", "bonus"))
        return line.error(Message("This line has no label."), hint, span)
    inside = line.blocks.block.keyword if line.blocks.block else ""
    held = set(HOLDS.get(inside, ()))
    if line.blocks.block and line.blocks.block.is_scene:
        held = held - {"ask", "order"} | set(HOLDS["scene"])
    here = sorted(STATEMENTS[each].spelling or each for each in held if each in BY_WORD) or [
        "rule",
        "ladder",
        "setting",
        "example",
    ]
    hint = Message("At this point a line starts with {keywords}. A remark starts with `#`.")
    return line.error(
        Message("`{word}` is not a keyword."), hint.given(keywords=listing(map(BuiltinWord, here), "or", 14)), span
    )


def sign_after_keyword(line: BadLine) -> Diagnostic | None:
    head, tokens = line.head, line.tokens
    sign = tokens[head + 1] if len(tokens) > head + 1 else None
    if line.start != "start" or not sign or sign.kind not in (":", "=") or is_labelled(tokens, line.blocks):
        return None
    keyword = line.source.language.english(fold(tokens[head].text))
    if keyword not in (*BY_WORD, "amend"):
        return None
    after = tokens[head + 2 :]
    named = len(after) > 1 and after[0].kind == "NAME" and (after[1].kind in (":", "=") or starts_a_type(after[1:]))
    is_linked = keyword in BY_WORD and STATEMENTS[BY_WORD[keyword]].link in (":", "=")
    if is_linked and keyword not in LISTS and (sign.kind == "=" or not named):
        cause = Message("This `{keyword}` has no name.", keyword=keyword)
        return line.error(cause, like(keyword), tokens[head].span(line.source))
    cause = Message("`{keyword}` takes no `{sign}`.", keyword=keyword, sign=sign.kind)
    return line.error(cause, like(keyword), sign.span(line.source), "")
