"""Writes what a command makes. A new rule file replaces nothing. A book or a plot may replace an earlier one, but never
rules, a party, nor a file that the command read."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rulesdsl.cli import terminal
from rulesdsl.cli.rule_files import holds_rules
from rulesdsl.errors import RulesError
from rulesdsl.files import on_disk
from rulesdsl.forks import Family
from rulesdsl.loader import SUFFIXES
from rulesdsl.messages import Message, say
from rulesdsl.render.text import safe
from rulesdsl.saving import record_save, was_saved, write_atomically, writing


def check_plot(file: str, families: Iterable[Family | None], party: str | None = None) -> None:
    if Path(file).suffix.lower() != ".svg":
        cause = Message("A plot is an SVG file, and `{file}` doesn't end in `.svg`.", file=file)
        hint = Message("Give a name such as `--plot odds.svg`. A drawing program can turn it into other formats.")
        raise RulesError.of("usage", cause, hint)
    check_output(file, say("odds.svg"), families, party)


def check_output(file: str, example: str, families: Iterable[Family | None], party: str | None = None) -> None:
    """Refuses, before any work is done, to write over rules, a party, or what is read: `families` and `party`."""
    read = [party, *(each.path for family in families if family for each in family.lineage())]
    hint = Message("Choose another name, such as `{example}`.", example=example)
    _check_name(file, hint)
    real = Path(os.path.realpath(on_disk(file)))
    if any(each and _same(file, each) for each in read):
        cause = Message("`{file}` is one of the files being read, and was left as it is.")
    elif real.suffix.lower() == ".rules":
        cause = Message("`{file}` is the name of a rule file. Nothing was written.")
    elif real.suffix.lower() == ".toml":
        cause = Message("`{file}` is the name of a party file. Nothing was written.")
    elif real.suffix.lower() == ".md" and os.access(real, os.R_OK) and real.is_file() and holds_rules(real):
        cause = Message("`{file}` is a note that holds rules, and was left as it is.")
    else:
        return
    raise RulesError.of("file", cause.given(file=file), hint)


def write_output(file: str, text: str) -> None:
    write_atomically(Path(file), text.encode())
    terminal.warn(say("Wrote {file}.", file=safe(file)))


def _same(file: str, other: str | Path) -> bool:
    with suppress(OSError):
        return on_disk(file).samefile(on_disk(other))
    return False


def _check_name(file: str, hint: Message) -> None:
    if not Path(file).name or file.endswith(("/", os.sep)):
        raise RulesError.of("usage", Message("`{file}` is not the name of a file.", file=file), hint)


def new_rule_path(file: str) -> Path:
    """`my_game` stands for `my_game.rules`."""
    path = Path(file)
    if os.path.lexists(file):
        raise already_exists(file)
    _check_name(file, Message("Give one such as `my_game.rules`."))
    return path if path.suffix.lower() in SUFFIXES else path.with_name(f"{path.name}.rules")


def as_saved(path: Path, text: str) -> str:
    """A note gets a fence round the rules."""
    return f"```rules\n{text}```\n" if path.suffix.lower() == ".md" else text


def create(path: Path, text: str) -> None:
    with writing(path := on_disk(path)):
        with suppress(FileExistsError):
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise already_exists(str(path)) from None
        try:
            path.write_bytes(as_saved(path, text).encode(errors="replace"))
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    record_save(was_saved(path))


def already_exists(file: str) -> RulesError:
    cause = Message("`{file}` already exists, and was left as it is.", file=file)
    return RulesError.of("file", cause, Message("Choose another name."))
