"""Standard output and standard error, whatever they are: any encoding, with or without colour, or a closed pipe."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING, TextIO

from rulesdsl.errors import Diagnostic
from rulesdsl.messages import Message, figure, say

if TYPE_CHECKING:
    from rulesdsl.render.text import Pen

PROGRESS_DELAY_SECONDS = 1.0
_ASCII = dict(zip("█▉▊▋▌▍▎▏│┌─…“”‘’«»–‒—−×\u00a0\u202f\ufffd", '####:::.|,-~""\'\'""----*  ?', strict=True))
_ASCII |= {"→": "->", "…": "...", "±": "+/-", "≤": "<=", "≥": ">=", "≠": "!=", "\ufe0f": "", "\u200d": ""}
_ASCII |= {"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE"}
_json_in_ascii = False
"""Where the system has another encoding, a program that reads a pipe may assume that one. ASCII suits both."""


def _to_ascii(error: UnicodeError) -> tuple[str, int]:
    """Names ignore accents, so a command printed without them still works."""
    assert isinstance(error, UnicodeEncodeError)
    letters = []
    for letter in error.object[error.start : error.end]:
        bare = unicodedata.normalize("NFD", letter).encode("ascii", "ignore").decode()
        letters.append(_ASCII.get(letter, bare or "?" * (not unicodedata.combining(letter))))
    return "".join(letters), error.end


codecs.register_error("rulesdsl.ascii", _to_ascii)


def prepare() -> None:
    """A pipe or a file gets UTF-8, whatever the system's encoding. A terminal gets stand-ins for what it lacks."""
    global _json_in_ascii
    _json_in_ascii = codecs.lookup(getattr(sys.stdout, "encoding", None) or "utf-8").name != "utf-8"
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if is_terminal(stream) else "utf-8", errors="rulesdsl.ascii")


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and not stream.closed and stream.isatty()


def pen(stream: TextIO | None = None) -> "Pen":
    """For what goes to this stream, by default standard output: with colour or without."""
    from rulesdsl.render.text import Pen

    forced = os.environ.get("FORCE_COLOR", "0") not in ("", "0")
    # The old Windows console shows colour codes as they are.
    understood = os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM"))
    usual = is_terminal(stream or sys.stdout) and os.environ.get("TERM") != "dumb" and understood
    return Pen(not os.environ.get("NO_COLOR") and (forced or usual))


def write(result: str | Mapping[str, object], end: str = "\n", stream: TextIO | None = None) -> bool:
    """Prints data as JSON, or a text already made safe by `render`. False if the reader has gone, which is no error."""
    stream = stream or sys.stdout
    if not isinstance(result, str):
        from rulesdsl.render.formats import json_text

        result = json_text(result, ascii_only=_json_in_ascii)
    try:
        stream.write(result + end)
        stream.flush()
    except OSError as error:
        # Python flushes again as it exits, and would complain then.
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL) and stream is not sys.stderr:
            raise
        return False
    return True


def warn(text: str) -> None:
    """Prints on standard error a text already made safe by `render`."""
    write(text, stream=sys.stderr)


def report(diagnostics: Iterable[Diagnostic]) -> None:
    from rulesdsl.render.diagnostics.text import diagnostic_text

    warn("\n\n".join(diagnostic_text(each, pen(sys.stderr)) for each in diagnostics))


@contextmanager
def progress(label: Message, wanted: bool = True) -> Iterator[Callable[[float], None] | None]:
    """A bar for work that turns out to be long: call it with the share that is done. None if nobody would see it."""
    if not (wanted and is_terminal(sys.stderr)):
        yield None
        return
    due = monotonic() + PROGRESS_DELAY_SECONDS
    draw: Callable[[float], None] | None = None

    def watch(share: float) -> None:
        nonlocal due, draw
        if monotonic() >= due:
            draw = draw or _bar(str(label), stack)
            draw(share)
            due = monotonic() + 0.1

    with ExitStack() as stack:
        yield watch


def _bar(label: str, stack: ExitStack) -> Callable[[float], None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    done = TaskProgressColumn("[progress.percentage]{task.percentage:>3.0f}" + figure("%"))
    parts = TextColumn(label), BarColumn(), done, TextColumn(say("Ctrl-C stops"), style="dim")
    console = Console(stderr=True, force_terminal=True)
    bar = Progress(*parts, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task(label, total=1)
    stack.callback(bar.stop)
    bar.start()
    return lambda share: bar.update(task, completed=share)
