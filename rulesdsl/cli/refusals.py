"""Takes whatever a command raised, click's usage errors included, and gives a RulesError to show."""

import os
from difflib import get_close_matches

import click

from rulesdsl.cli.declare import Command
from rulesdsl.cli.placeholders import with_placeholders
from rulesdsl.errors import RulesError
from rulesdsl.files import system_reason
from rulesdsl.messages import NOTHING, Message, listing, verbatim

_ARGUMENTS = {
    "RULES": Message("a rule file, or the name of a bundled ruleset"),
    "PATH": Message("rule files, folders or bundled names"),
    "OLD": Message("the ruleset as it was"),
    "NEW": Message("the ruleset as it is now"),
    "FILE": Message("the path of a file"),
}
_COMMANDS_WITH = {
    "--times": ["roll"],
    "--dry-run": ["roll"],
    "--of": ["odds", "balance"],
    "--given": ["odds", "balance"],
    "--samples": ["odds", "balance"],
    "--vs": ["odds"],
    "--target": ["balance"],
    "--plot": ["odds", "diff"],
    "--party": ["roll", "odds", "balance", "order", "studio", "share"],
    "--dice": ["roll", "odds", "balance", "order"],
}


def as_refusal(error: Exception) -> RulesError:
    if isinstance(error, RulesError):
        return error
    if isinstance(error, click.ClickException):
        return _usage_error(error)
    if isinstance(error, OSError):
        cause = Message("The output could not be written: {reason}.")
        if error.filename:
            cause = Message("`{path}` could not be used: {reason}.", path=str(error.filename))
        return RulesError.of("file", cause.given(reason=system_reason(error)))
    if isinstance(error, MemoryError):
        hint = Message("Use fewer dice, or a smaller sweep.")
        return RulesError.of("limit", Message("This machine ran out of memory."), hint)
    if os.environ.get("RULESDSL_DEBUG"):
        raise error
    cause = Message("Something unexpected happened ({error}).", error=f"{type(error).__name__}: {error}")
    hint = Message(
        "This is a fault in rulesdsl, not in your rules. Set `RULESDSL_DEBUG=1` to get the details for a report."
    )
    return RulesError.of("internal", cause, hint)


def _usage_error(error: click.ClickException) -> RulesError:
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    command = ctx.command_path if ctx else "rulesdsl"
    cause = verbatim(error.format_message().replace("\n", " "))
    hint = Message("See `{command} --help`.", command=command)
    if isinstance(error, click.NoSuchOption) and ctx:
        cause = Message("`{command}` has no option `{name}`.", name=error.option_name.replace("\n", " "))
        hint = _option_hint(ctx, error.option_name, hint)
    elif isinstance(error, click.MissingParameter) and error.param and ctx and isinstance(ctx.command, Command):
        is_option = isinstance(error.param, click.Option)
        name = error.param.opts[-1] if is_option else error.param.human_readable_name.strip("[].")
        cause = Message("`{command}` needs {name}.", name=with_placeholders(name))
        if name in _ARGUMENTS:
            cause = Message("`{command}` needs {name}: {what}.", name=with_placeholders(name), what=_ARGUMENTS[name])
        hint = Message("Try `{example}`.", example=ctx.command.examples[0]) + hint
    elif isinstance(error, click.BadOptionUsage) and ctx:
        flags = (param for param in ctx.command.params if isinstance(param, click.Option) and param.is_flag)
        cause = Message("`{option}` needs a value after it.", option=error.option_name)
        if any(error.option_name in flag.opts for flag in flags):
            cause = Message("`{option}` takes no value.", option=error.option_name)
    elif isinstance(error, click.BadParameter) and isinstance(error.param, click.Option):
        cause = _takes(error.param.type).given(option=error.param.opts[-1]) or cause
    return RulesError.of("usage", cause.given(command=command), hint)


def _option_hint(ctx: click.Context, name: str, see_help: Message) -> Message:
    params, bare = ctx.command.params, name.lstrip("-")
    formats = [param.type for param in params if param.name == "format_"]
    if any(isinstance(kind, click.Choice) and bare in kind.choices for kind in formats):
        return Message("Did you mean `{name}`?", name=f"--format {bare}")
    known = [each[2:] for param in params for each in param.opts if each.startswith("--")]
    if close := get_close_matches(bare[:80], known, n=1, cutoff=0.7):
        return Message("Did you mean `{name}`?", name=f"--{close[0]}")
    if ctx.parent is None:
        return Message("Options come after the command, as in `rulesdsl roll 2d6 --seed 7`.") + see_help
    if name in _COMMANDS_WITH:
        return Message("It goes with {commands}.", commands=listing(_COMMANDS_WITH[name])) + see_help
    if ctx.command.name in ("roll", "odds", "balance", "diff") and name.startswith("--"):
        return Message("A rule's input is written without dashes, as in `{name}=…`.", name=name[2:]) + see_help
    return see_help


def _takes(kind: object) -> Message:
    if isinstance(kind, click.Choice):
        return Message("`{option}` takes {allowed}.", allowed=listing(map(str, kind.choices), "or"))
    if isinstance(kind, click.IntRange) and kind.min is not None:
        if kind.max is None:
            return Message("`{option}` takes a whole number from {low:,} up.", low=kind.min)
        return Message("`{option}` takes a whole number from {low:,} to {high:,}.", low=kind.min, high=kind.max)
    return Message("`{option}` takes a whole number.") if kind is click.INT else NOTHING
