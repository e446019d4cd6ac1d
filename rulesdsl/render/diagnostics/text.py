"""A Diagnostic for a person: the cause, the source line with a caret, related places, the fix, and a roll to try."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from rulesdsl.errors import Diagnostic, Span, Witness
from rulesdsl.messages import Message, captioned, say
from rulesdsl.render.shell import roll_words, shell_command
from rulesdsl.render.text import PLAIN, Pen, safe

_WINDOW = 110
"""How many characters of a source line are shown."""
_MOST_RELATED = 6
_NOT_LINT_CODES = frozenset({"usage", "file", "party", "refused", "unanswered", "example", "internal"})
LABELS = {
    "error": Message("error"),
    "warning": Message("warning"),
    "refused": Message("refused"),
    "example": Message("failed"),
}
_TYPED = frozenset({"<dice>", "--of", "--given"})
"""What stands for the path of text that was typed on the command line."""


def diagnostic_text(diagnostic: Diagnostic, pen: Pen = PLAIN, rules: str | None = None) -> str:
    """`rules` is the file or bundled name that was asked about: what a witness's command should roll."""
    tint = "red" if diagnostic.severity == "error" else "yellow"
    label = str(LABELS.get(diagnostic.code) or LABELS[diagnostic.severity])
    if diagnostic.code not in _NOT_LINT_CODES:
        label += f"[{diagnostic.code}]"
    lines = [f"{pen(captioned(label), f'bold {tint}')} {_prose(pen, str(diagnostic.cause), 'bold')}"]
    places = [(diagnostic.span, "^", "", tint)] if diagnostic.span else []
    places += [(each.span, "-", str(each.label), "blue") for each in diagnostic.related[:_MOST_RELATED]]
    margin = " " * max([len(str(span.line)) for span, *_ in places], default=0)
    source = None
    for span, mark, message, style in places:
        if span.source is not source and span.source.path not in _TYPED:
            lines.append(f" {margin} {pen('┌─', 'dim')} {pen(f'{span.source.path}:{span.line}:{span.column}')}")
        source = span.source
        lines += _excerpt(pen, span, margin, mark, message, style)
    if len(diagnostic.related) > _MOST_RELATED:
        lines.append("  " + say("and {count:,} more places", count=len(diagnostic.related) - _MOST_RELATED))
    if diagnostic.fix:
        lines.append(f"  {pen(say('hint:'), 'bold')} {_prose(pen, str(diagnostic.fix))}")
    if diagnostic.witness and (rules := rules or diagnostic.file):
        lines.append(f"  {pen(say('see it happen:'), 'bold')}")
        lines.append(f"    {pen(witness_command(diagnostic.witness, rules), 'cyan')}")
    return "\n".join(lines)


def sentences(diagnostic: Diagnostic, rules: str) -> list[str]:
    """The cause, the fix and the roll to try, for a program that shows the place itself."""
    command = diagnostic.witness and witness_command(diagnostic.witness, rules)
    see = command and say("See it happen: {command}", command=command)
    return [str(each) for each in (diagnostic.cause, diagnostic.fix, see) if each]


def witness_command(witness: Witness, rules: str) -> str:
    return shell_command(roll_words(rules, witness.rule, witness.inputs, witness.dice))


def _prose(pen: Pen, text: str, style: str = "") -> str:
    parts = re.split("(`[^`]*`)", text)
    return "".join([pen(part, f"{style} cyan" if place % 2 else style) for place, part in enumerate(parts)])


def _excerpt(pen: Pen, span: Span, margin: str, mark: str, message: str, style: str) -> Iterator[str]:
    lines = span.source.lines
    line = lines[span.line - 1] if 0 < span.line <= len(lines) else ""
    start = min(span.column - 1, len(line))
    end = max(start, span.end_column - 1 if span.end_line == span.line else len(line.rstrip()))
    first = 0 if len(line) <= _WINDOW else max(0, min(start - _WINDOW // 3, len(line) - _WINDOW))
    last = first + _WINDOW
    before = _drawn("…" * bool(first) + line[first:start])
    marked = _drawn(line[start : min(end, last)])
    after = _drawn(line[min(end, last) : last] + "…" * (last < len(line)))
    number = margin if span.source.path in _TYPED else str(span.line).rjust(len(margin))
    yield f" {pen(f'{number} │', 'dim')} {before}{pen(marked, style)}{after}".rstrip()
    carets = pen(mark * max(cell_len(marked), 1), f"bold {style}")
    yield f" {margin} {pen('│', 'dim')} {' ' * cell_len(before)}{carets} {_prose(pen, message)}".rstrip()


def _drawn(text: str) -> str:
    return safe(text.replace("\t", "    "))
