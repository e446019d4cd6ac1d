"""A roll's Trace as text for a terminal, in three columns: a name, the value so far, and why."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from rulesdsl.engine.roll.trace import Face, Trace, ValueTrace
from rulesdsl.errors import Span
from rulesdsl.messages import Message, captioned, language, say
from rulesdsl.model.naming import caption, ends_a_sentence
from rulesdsl.render.rolls.account import (
    MOST_FACES,
    MOST_TEXT,
    Citation,
    effect_accounts,
    result_and_reports,
    value_account,
)
from rulesdsl.render.rolls.rounds import acted, ending, ending_text, events, told_rounds
from rulesdsl.render.text import BLANK, PLAIN, Cell, Pen, clipped, columns, heading, joined, value_text

_BARE = "<dice>"
_MARKS = {
    "compounded": Message("{faces} compounded"),
    "explosion": Message("{faces} added by an explosion"),
    "dropped": Message("{faces} dropped"),
    "rerolled": Message("{faces} rerolled"),
}


def roll_text(trace: Trace, pen: Pen = PLAIN, sheets: str = "", full: bool = False) -> str:
    """`sheets` says what became of a party, and is already safe to print. `full` explains each round of a scene."""
    if is_bare(trace):
        return _bare(trace, pen)
    account = account_text(trace, pen) if trace.began is None else "\n".join(_scene(trace, pen, full))
    parts = (account, "\n".join(_outcome(trace, pen)), "\n".join(_effects(trace, pen)), sheets)
    return "\n\n".join([part for part in parts if part] + [seed_text(pen, trace.seed)])


def is_bare(trace: Trace) -> bool:
    """Whether it is of a dice expression."""
    return trace.home.source.path == _BARE


def account_text(trace: Trace, pen: Pen = PLAIN) -> str:
    """The dice and the steps alone: all there is to show of a roll that waits for an answer."""
    rows = _lines(pen, trace.value_traces, _is_forked(trace))
    return "\n".join([heading(pen, trace.ruleset, trace.rule, trace.chosen, trace.names) + "\n" * bool(rows), *rows])


def _lines(pen: Pen, values: Sequence[ValueTrace], forked: bool) -> list[str]:
    rows, way = list[Sequence[Cell]](), (pen, forked, language())
    for value in values:
        kept = {} if value.worded is None else value.worded
        rows += kept.get(way) or kept.setdefault(way, list(_rows(pen, value, forked)))
    return [f"  {line}" for line in columns(rows, widest=28)]


def _scene(trace: Trace, pen: Pen, full: bool) -> Iterator[str]:
    forked = _is_forked(trace) or any(map(_is_forked, trace.rounds))
    yield account_text(trace._replace(value_traces=trace.value_traces[: trace.began]), pen)
    yield from [""] * bool(trace.rounds and not full)
    digits = len(str(len(trace.rounds)))
    for told in told_rounds(trace, full):
        if isinstance(told, str):
            yield "  " + pen(say("{gap} --full tells them all.", gap=told), "dim")
        elif full:
            yield "\n" + pen(say("Round {number}", number=told[0]), "bold")
            yield from _lines(pen, acted(told[1]), forked)
            yield from (f"  {line}" for line in _effects(told[1], pen))
        else:
            yield from _round(pen, pen.cell(say("round {number}", number=f"{told[0]:>{digits}}"), "bold"), told[1])
    yield f"\n{ending_text(trace)}"
    yield from _lines(pen, ending(trace), forked)


def _round(pen: Pen, label: Cell, round_: Trace) -> Iterator[str]:
    """What was rolled and what it changed, folded where it is too long for a line."""
    lines: list[list[Cell]] = [[]]
    for name, value, faces, before in events(round_):
        change = BLANK if before is None else pen.cell(f"{before} →")
        shown = pen.cell(value, "" if before is None else "bold")
        cell = joined([pen.cell(name, "dim"), faces_cell(pen, faces), change, shown])
        if lines[-1] and joined([label, *lines[-1], cell], ", ").width > MOST_TEXT:
            lines.append([])
        lines[-1].append(cell)
    for place, cells in enumerate(lines):
        told = joined(cells, ", ").text or pen(say("nothing changes"), "dim")
        yield f"  {' ' * label.width if place else label.text}  {told}"
    notes = (note for value in round_.value_traces for note in value.notes[:MOST_FACES])
    yield from (f"  {' ' * label.width}  {pen(say('Note:'), 'yellow')} {pen(note)}" for note in notes)


def seed_text(pen: Pen, seed: int) -> str:
    return pen(say("seed {seed}", seed=seed), "dim")


def _bare(trace: Trace, pen: Pen) -> str:
    account = trace.value_traces[-1]
    faces = f"{faces_cell(pen, account.faces).text} " if account.faces else ""
    result = pen(value_text(trace.result, account.source.type), "bold")
    line = captioned(pen(clipped(trace.ruleset, MOST_TEXT)), f"{faces}→ {result}   {seed_text(pen, trace.seed)}")
    return f"{line}\n  {pen(legend, 'dim')}" if (legend := _legend(account.faces)) else line


def _is_forked(trace: Trace) -> bool:
    """Whether the roll used lines from more than one file."""
    spans = [each.source.span for each in trace.value_traces]
    spans += [step.source.span for each in trace.value_traces for step in each.modifiers + each.steps]
    spans += [each.match.span for each in trace.value_traces if each.match]
    return any(span.source is not trace.home.source for span in spans)


def _rows(pen: Pen, value: ValueTrace, forked: bool) -> Iterator[Sequence[Cell]]:
    def cited(text: str, span: Span) -> Cell:
        why = pen.cell(text, "dim")
        return joined([why, pen.cell(f"({span.source.path}:{span.line})", "blue")], "  ") if forked else why

    def lines(citations: Sequence[Citation]) -> Iterator[Sequence[Cell]]:
        for line in citations:
            outcome = joined([pen.cell("→", "dim"), pen.cell(line.outcome)])
            yield pen.cell(f"  {line.label}"), outcome, cited(line.text, line.span)
            if line.description and not _repeats(line):
                yield BLANK, BLANK, pen.cell(say("“{text}”", text=line.description))

    name, start, origin, row, before, faces, calls, notes, after, is_dice = value_account(value)
    why = cited(say("{row}, as {read}", row=row.label, read=row.text), row.span) if row else pen.cell(origin, "dim")
    first = pen.cell(name, "bold"), pen.cell(start, "dim" if value.gathers and not faces else "")
    # Dice as written may run on past their column, where a value widens it.
    yield first if is_dice else (*first, why)
    yield from lines(before)
    if value.played is not None:
        for left, *rest in (row for each in value.played for row in _rows(pen, each, forked)):
            yield Cell(f"  {left.text}", left.width + 2), *rest
    elif faces:
        origins = {face.origin for face in faces} - {"earlier", "worked"}
        label = say("drawn") if origins == {"draw"} else say("rolled") if origins else say("dice")
        yield pen.cell(f"  {label}", "dim"), faces_cell(pen, faces), pen.cell(_legend(faces), "dim")
    for rule, result in calls:
        why = pen.cell(say("the rule {rule}", rule=rule), "dim")
        yield pen.cell(f"  {say('called')}", "dim"), pen.cell(result), why
    yield from ((pen.cell(f"  {say('note')}", "dim"), pen.cell(note)) for note in notes)
    yield from lines(after)


def _repeats(line: Citation) -> bool:
    """`+1D6 for each spark.` is `+1d6 per sparks` as a book has it, and adds nothing beside that."""
    amount = line.text.partition(" ")[0]
    return amount[:1] in "+-" and line.description.lower().replace("−", "-").startswith(f"{amount.lower()} ")


def faces_cell(pen: Pen, faces: Sequence[Face], most: int = MOST_FACES) -> Cell:
    """`[6 5 (1)]`, and for dice of several kinds `d6[6 5] d8[7]`."""
    mixed = len({face.die for face in faces}) > 1
    groups = []
    for die, run in groupby(faces[:most], lambda face: face.die):
        inside = joined([_face(pen, face) for face in run])
        groups.append(joined([pen.cell(f"{(die or '→ ') if mixed else ''}[", "dim"), inside, pen.cell("]", "dim")], ""))
    if len(faces) > most:
        groups.append(pen.cell(say("and {count:,} more", count=len(faces) - most), "dim"))
    return joined(groups)


def _face(pen: Pen, face: Face) -> Cell:
    return _marked(pen, face._replace(shown=say("total {total}", total=str(face.shown))) if face.total else face)


@lru_cache(maxsize=256)
def _marked(pen: Pen, face: Face) -> Cell:
    text = "+".join(map(str, face.parts)).replace("+-", "-") if face.parts else str(face.shown)
    text += "!" * (face.origin == "explosion")
    if face.fate == "kept":
        return pen.cell(text, "bold yellow" if face.parts or face.origin == "explosion" else "bold cyan")
    return pen.cell(f"({text})" if face.fate == "dropped" else f"~{text}~", "dim")


def _legend(faces: Sequence[Face]) -> str:
    """What each mark means, after a few of the dice that have it."""
    marked: dict[str, list[str]] = {}
    for face in faces:
        if face.fate != "kept" or face.parts or face.origin == "explosion":
            mark = face.fate if face.fate != "kept" else "compounded" if face.parts else "explosion"
            marked.setdefault(mark, []).append(_face(PLAIN, face).text)
    return ", ".join(
        _MARKS[mark].translated().format(faces=" ".join(each[:3]) + " …" * (len(each) > 3))
        for mark, each in marked.items()
    )


def _outcome(trace: Trace, pen: Pen) -> Iterator[str]:
    result, reports = result_and_reports(trace)
    if result is not None:
        bold, text = pen(result, "bold"), pen(caption(trace.description).rest)
        if text:
            yield f"{bold} {text}" if ends_a_sentence(result) else captioned(bold, text)
        elif (name := trace.names.of("result", str)) != "result":
            yield captioned(pen(name), bold)
        else:
            yield say("Result: {result}", result=bold)
    for name, value in reports:
        yield captioned(pen(name), pen(value, "bold"))
    for _, text in trace.notes:
        yield f"{pen(say('Note:'), 'yellow')} {pen(text)}"
    if trace.result is None and not (trace.reports or trace.notes or trace.applied):
        yield say("Nothing changes.")


def _effects(trace: Trace, pen: Pen) -> list[str]:
    rows = [
        (
            pen.cell(effect.target),
            joined([pen.cell(f"{effect.before} →"), pen.cell(effect.after, "bold")]),
            pen.cell(effect.name, "dim"),
            *[pen.cell(effect.stopped, "yellow")] * bool(effect.stopped),
        )
        for effect in effect_accounts(trace)
    ]
    return [say("Effects:"), *(f"  {line}" for line in columns(rows))] if rows else []
