"""Decorators that declare a command: click's, with help as messages and mistyped arguments repaired, and those of
the arguments and options that several commands take."""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import click

from rulesdsl.cli.placeholders import with_placeholders
from rulesdsl.messages import Message, captioned, say
from rulesdsl.messages.catalogue import LANGUAGES

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(readable=False)
"""click checks nothing, so that the refusals are ours."""
LONG_DASH = "[–—]-?|-[–—]"
"""What a note or a phone makes of `--`."""
_NEGATIVE = r"(?i)-(?:[\s\d(]|d[\d%f(]|\w+\()"
_SIGN = r"[-+*/]|\+\w+"


class _LazyHelp:
    """Gives click a `help` that is worded each time it is read."""

    def __init__(self, *args: Any, help: Message, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self._help = help

    @property
    def help(self) -> str | None:
        return str(self._help)

    @help.setter
    def help(self, _: str | None) -> None:
        """click's constructors set it."""


class CommandOption(_LazyHelp, click.Option):
    def make_metavar(self, ctx: click.Context) -> str:
        return with_placeholders(super().make_metavar(ctx))

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        extra = super().get_help_extra(ctx)
        return {**extra, "required": say("required")} if self.required else extra


def _language_option() -> CommandOption:
    """For help, completion and the refusal of an unknown language. `languages` has taken a known one by then."""
    about = Message("The language to speak. By default that of RULESDSL_LANG, or else the system's.")
    return CommandOption(["--lang"], type=click.Choice(LANGUAGES), expose_value=False, help=about)


class Command(_LazyHelp, click.Command):
    allow_extra_args = True
    """So that the refusal is ours to word."""

    def __init__(self, *, examples: Message, **settings: Any) -> None:
        super().__init__(add_help_option=False, **settings)
        self._examples = examples
        self.params.append(_language_option())
        click.help_option("-h", "--help", cls=CommandOption, help=Message("Show this message and exit."))(self)

    @property
    def examples(self) -> list[str]:
        return [line.strip() for line in str(self._examples).strip().split("\n")]

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        usage = with_placeholders(" ".join(self.collect_usage_pieces(ctx)))
        formatter.write_usage(ctx.command_path, usage, say("Usage:") + " ")

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = (each.get_help_record(ctx) for each in self.params if isinstance(each, click.Option))
        with section(formatter, say("Options")):
            formatter.write_dl(list(filter(None, records)))

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with section(formatter, say("Examples")):
            formatter.write("".join(f"  {line}\n" for line in self.examples))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any(each.name == "words" for each in self.params):
            args = list(map(_as_utf8, args))
        args = _repaired(args, {name for each in self.params for name in each.opts})
        valued = {
            name for each in self.params if isinstance(each, click.Option) and not each.is_flag for name in each.opts
        }
        try:
            extra = super().parse_args(ctx, _options_first(args, valued))
        except click.BadOptionUsage as error:
            error.ctx = ctx
            raise
        if extra and not ctx.resilient_parsing:
            raise click.UsageError(say("`{word}` is one word too many.", word=extra[0]), ctx)
        return extra


def section(formatter: click.HelpFormatter, title: str) -> AbstractContextManager[None]:
    """click adds the colon, but not the space that may go before it."""
    return formatter.section(captioned(title).removesuffix(":"))


def _options_first(args: list[str], valued: set[str]) -> list[str]:
    """Moves the arguments behind a `--` if one starts with a minus, so that `-5d10` is not taken for options."""
    if not any(arg[:1] == "-" and arg[:2] != "--" and re.match(_NEGATIVE, arg) for arg in args):
        return args
    options: list[str] = []
    words: list[str] = []
    rest = iter(args)
    for arg in rest:
        if arg == "--":
            words += rest
        elif arg in valued:
            if (value := next(rest, None)) is None:
                return [arg]
            options += [arg, value]
        else:
            (options if arg[:1] == "-" and arg != "-" and not re.match(_NEGATIVE, arg) else words).append(arg)
    return [*options, "--", *words]


def _repaired(args: list[str], options: set[str]) -> list[str]:
    """A note or a phone turns `--seed` into `—seed`, and a shell splits `--dice 6, 3` and `--vs d20 + 1`."""
    repaired: list[str] = []
    for arg in args:
        dashed = re.sub(f"^(?:{LONG_DASH})", "--", arg)
        word = dashed if dashed.partition("=")[0] in options else _path_meant(arg)
        in_dice = repaired[-2:-1] == ["--dice"] or "".join(repaired[-1:]).startswith("--dice=")
        if in_dice and repaired[-1].endswith(",") and "=" not in word and not word.startswith("--"):
            repaired[-1] += word
        elif repaired[-2:-1] == ["--vs"] and (re.fullmatch(_SIGN, word) or re.search(" [-+*/]$", repaired[-1])):
            repaired[-1] += f" {word}"
        else:
            repaired.append(word)
    return repaired


def _path_meant(arg: str) -> str:
    """Windows' shells leave `~` as it is, and make `my vault"` of a quoted folder that ends in a backslash."""
    if arg.startswith(("~/", f"~{os.sep}")) and not os.path.lexists("~"):
        arg = os.path.expanduser(arg)  # noqa: PTH111 - which raises if there is no home
    is_folder = arg.endswith('"') and not os.path.lexists(arg) and os.path.isdir(arg[:-1])  # noqa: PTH112
    return arg[:-1] if is_folder else arg


def _as_utf8(arg: str) -> str:
    """In an ASCII locale, the accents that a UTF-8 terminal sends arrive as stray bytes. A path is left as it is."""
    if arg.isprintable() or os.path.lexists(arg):
        return arg
    try:
        return os.fsencode(arg).decode()
    except UnicodeError:
        return arg


def command(help: Message, examples: Message) -> Callable[[Callable[..., int | None]], Command]:
    """Makes `roll_command` the command `roll`. The function may return an exit code."""
    return click.command(cls=Command, help=help, examples=examples)


def _completer(name: str | None) -> Callable[[click.Context, click.Parameter, str], Any] | None:
    """The function of that name in `completion`, which is imported only when a shell asks."""
    return (lambda ctx, _, typed: getattr(import_module("rulesdsl.cli.completion"), name)(ctx, typed)) if name else None


def argument(name: str, complete: str | None = None, **settings: Any) -> Callable[[F], F]:
    return click.argument(name, shell_complete=_completer(complete), **settings)


def option(*names: str, complete: str | None = None, **settings: Any) -> Callable[[F], F]:
    return click.option(*names, cls=CommandOption, shell_complete=_completer(complete), **settings)


def formats(*others: str) -> Callable[[F], F]:
    """`--format`, which is `text` or one of the others, given to the command as `format_`."""
    kind = one_of(("text", *others))
    return option("--format", "format_", type=kind, default="text", help=Message("The form of the output."))


one_of = partial(click.Choice, case_sensitive=False)
rules = partial(argument, complete="rulesets")
rules_or_party = partial(rules, "rules", required=False, metavar="RULES")
"""For `party_rules.with_rules`."""
words = partial(argument, "words", "rules_and_inputs", nargs=-1, metavar="[RULE] [INPUT]...")
_DICE = Message("Use real dice for a pool or value: NAME=6,3, or their total, NAME=9. Repeat it for others.")
dice = partial(option, "--dice", multiple=True, metavar="NAME=FACES", help=_DICE, complete="dice")
_PARTY = Message("Take characters from this party file, and its rules if RULES is left out.")
party = partial(option, "--party", type=FILE, metavar="FILE", help=_PARTY)
plot = partial(option, "--plot", type=FILE, metavar="FILE.svg", help=Message("Also draw the odds as a chart."))
seed = partial(option, "--seed", type=int, metavar="N", help=Message("The same seed gives the same dice."))
given = partial(option, "--given", metavar="CONDITION", help=Message("Count only the rolls in which this holds."))
_SAMPLES = Message("Estimate from N rolls instead.")
samples = partial(option, "--samples", type=click.IntRange(1, 10**12), metavar="N", help=_SAMPLES)
samples_seed = partial(seed, help=Message("With --samples: the same seed gives the same estimate."))
allow_empty = partial(option, "--allow-empty", is_flag=True, help=Message("Pass a folder that has no rule files."))
