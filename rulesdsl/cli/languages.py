"""Takes the command line and the environment, and gives the language that a command speaks."""

import locale
import os
import re
import warnings
from collections.abc import Sequence

import click

from rulesdsl.cli.declare import LONG_DASH
from rulesdsl.messages.catalogue import LANGUAGES


def take_language(args: Sequence[str]) -> tuple[str | None, list[str]]:
    """What `--lang` says wherever it stands, and the other arguments. A wrong one is left for click to refuse.

    It is read before the rest, so that help and the errors of parsing are in that language too.
    """
    asked, rest = None, list(args)
    others: list[str] = []
    while rest and rest[0] != "--":
        arg = rest.pop(0)
        found = re.fullmatch(f"(?:--|{LONG_DASH})lang(?:=(.*))?", arg)
        code = found and (found[1] if found[1] is not None else "".join(rest[:1])).lower()
        if found and code in LANGUAGES:
            asked, rest = code, rest[found[1] is None :]
        else:
            others.append(arg)
    return asked, others + rest


def asked_language() -> str | None:
    """Inside a command: the language that `--lang` gave, or None if it was not typed."""
    asked: str | None = click.get_current_context().obj
    return asked


def usual_language() -> str | None:
    """That of `RULESDSL_LANG`, or else the system's."""
    # Python 3.11 to 3.14 deprecate this call, which 3.15 takes back. No other reads Windows' setting as `fr_FR`.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        try:
            variables = ("LC_ALL", "LANGUAGE", "LC_MESSAGES", "LANG")
            return os.environ.get("RULESDSL_LANG") or locale.getdefaultlocale(variables)[0]
        except ValueError:
            return None
