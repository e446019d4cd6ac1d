"""Printed commands, and those of the help and the manual, mean the same in cmd, PowerShell and a POSIX shell."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rulesdsl.cli.group import COMMANDS, main
from rulesdsl.render import shell
from rulesdsl.render.shell import path_word, shell_command
from tests.cli.calling import commands_in, refusal, run, write

ROOT = Path(__file__).parent.parent.parent
EVERYWHERE = [
    *("dice=6,3", "é_1.rules", "-5", "--format=json", "qui=Jeanne d'Arc", "l’équipe.toml", "a b", "a,", ",a", "@a"),
    *("a&b", "a;b", "a|b", "(a)", "a>b", "a^b", "a#b", "#a", "a*", "~a", "{a,b}", "-a.b", "=a", "d%", "a%PATH%b"),
    *("a$", "qui=Ke$ha", "it's $HOME", "l’or $PATH.rules", "qui=$5 & co", "a\\b", "Go! Go", "1$a"),
]
NOT_IN_CMD = [
    "a`b",
    "it's `x`",
    'qui=Bob "Red"',
    "qui=“Red”",
    "a$(x)",
    "a$$",
    "l'a${b}",
    "oh'!",
    "a!b",
    "a\\\\b",
    "a\\",
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def as_cmd_reads(line):
    """A model of cmd and of a program's splitting, for a line with no backslash before a quote."""
    assert not re.search(r'%\w+%|\\"|""', line) and not re.search(r"[&|<>^()]", re.sub(r'"[^"]*"', "", line))
    return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|[^ "])+', line)]


def test_cmd_reads_the_words_back():
    assert as_cmd_reads(shell_command(EVERYWHERE)) == EVERYWHERE


@pytest.mark.parametrize("program", ["sh", "bash", "zsh", "pwsh"])
def test_a_real_shell_reads_the_words_back(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    words = [*EVERYWHERE, *NOT_IN_CMD, *map(path_word, ["$a'.rules", "'$a.rules"])]
    line = "& " * (program == "pwsh") + shell_command([path_word(sys.executable), write("echo.py", ECHO), *words])
    assert json.loads(subprocess.run([program, "-c", line], capture_output=True, check=True).stdout) == words


@pytest.mark.parametrize(
    ("word", "written"),
    [("qui=Ke$ha", 'qui=Ke"$"ha'), ("l'a $b", 'l"\'"a" $"b'), ("l’a", '"l’a"'), ("@a", '"@a"'), ("a`b", "'a`b'")],
)
def test_what_powershell_needs(word, written):
    assert shell_command([word]) == written


def test_a_path_on_windows(monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", True)
    paths = ["C:\\Mes jeux\\Go!.rules", "\\\\nas\\a.rules", "$a.rules", "-a.rules"]
    line = shell_command(map(path_word, paths))
    assert as_cmd_reads(line) == ["C:/Mes jeux/Go!.rules", "//nas/a.rules", "./$a.rules", "./-a.rules"]


@pytest.mark.parametrize("name", ["$5 l'été.rules", "@a,.rules", "a%PATH%.rules", "l’été (2).rules"])
def test_a_witness_works_in_cmd(name):
    write(name, "rule r\n  table t on d2\n    | 1 | 5 |\n  result t\n")
    (command,) = commands_in(run("lint", name, code=1).stdout)
    assert as_cmd_reads(command) == shlex.split(command)
    assert "[table-gap]" in refusal(command)


def documented_commands():
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        text = page.read_text(encoding="utf-8")
        lines = re.findall(rf"(?m)^(?:\$ | *)((?:rulesdsl (?:{'|'.join(COMMANDS)})|uv)\b.*)", text)
        yield from (line.partition("  ")[0] for line in lines)  # What `new` prints has a caption beside each command.
        yield from re.findall(r"`((?:rulesdsl|uv) [^`\n…[]+)`", text)
    for command in (main, *(main.get_command(None, name) for name in COMMANDS)):
        yield from command.examples


def test_the_commands_of_the_help_and_the_manual_suit_every_shell():
    """A bare `!` may end a word, as in `3d6!`. To cmd, `# …` is no comment."""
    commands = [re.sub(r" > [\w.]+$|(?<=\d)!(?= |$)", "", each) for each in documented_commands()]
    words = {word: command for command in commands for word in re.findall(r'(?:"[^"]*"|[^ "])+', command)}
    unfit = [line for word, line in words.items() if shell_command([word.strip('"')]) not in (word, word.strip('"'))]
    assert len(commands) > 100 and unfit == []
