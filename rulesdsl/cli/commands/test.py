"""`rulesdsl test` runs the examples of rule files."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.rule_files import for_each_file
from rulesdsl.engine.examples import try_example
from rulesdsl.engine.resolver import Game
from rulesdsl.errors import RulesError
from rulesdsl.loader import compile_family, read_family
from rulesdsl.messages import Message, Plural, say
from rulesdsl.messages.quoting import ENGLISH, writing
from rulesdsl.render.diagnostics.data import diagnostic_data
from rulesdsl.render.diagnostics.text import diagnostic_text
from rulesdsl.render.text import Pen


@declare.command(
    Message("""Run the examples in rule files.

    A PATH is a rule file, a folder or a bundled ruleset. Exits 1 if an example fails or a file has errors."""),
    examples=Message("""
    rulesdsl test my_game.rules
    rulesdsl test ."""),
)
@declare.rules("paths", nargs=-1, required=True, metavar="PATH...")
@declare.allow_empty()
@declare.formats("json")
def test_command(paths: Sequence[str], allow_empty: bool, format_: str) -> int:
    pen = terminal.pen()
    tally: Counter[str] = Counter()
    written = [ENGLISH]
    data: dict[str, list[Any]] = {"examples": [], "diagnostics": []}

    def show(*lines: str) -> None:
        if format_ == "text":
            terminal.write("\n".join(lines))

    def run(path: str) -> None:
        family = read_family(path)
        written.append(family.source.language)
        try:
            game = Game(compile_family(family))
        except RulesError as error:
            tally["broken"] += 1
            data["diagnostics"] += map(diagnostic_data, error.diagnostics)
            show(pen(path, "bold"), *(diagnostic_text(each, pen) + "\n" for each in error.diagnostics))
            return
        examples, outcomes = game.ruleset.examples, []
        with terminal.progress(Message("Running examples")) as watch:
            for example in examples:
                outcomes.append(try_example(game, example))
                if watch:
                    watch(len(outcomes) / len(examples))
        show(pen(path, "bold") + pen("" if examples else say(": no examples"), "dim"))
        for example, failures in zip(examples, outcomes, strict=True):
            tally["failed" if failures else "passed"] += 1
            place = {"file": example.span.source.path, "line": example.span.line}
            found = {"passed": not failures, "diagnostics": list(map(diagnostic_data, failures))}
            data["examples"].append({"title": example.title, **place, **found})
            width = max(len(say("FAIL")), len(say("ok")))
            verdict = pen(say("FAIL").ljust(width), "bold red") if failures else pen(say("ok").ljust(width), "green")
            show(f"  {verdict}  {pen(example.title)}")
            for failure in failures:
                show("", *(f"    {line}" for line in diagnostic_text(failure, pen).split("\n")), "")

    all_done = for_each_file(paths, run, allow_empty)
    if format_ == "json":
        terminal.write(data)
    elif all_done or tally:
        with writing(written[-1]):
            show("", _summary(pen, tally))
    return 2 if not all_done else int(bool(tally["failed"] or tally["broken"]))


def _summary(pen: Pen, tally: Counter[str]) -> str:
    if not tally:
        return say('There are no examples to run. One starts with `example "its title"`.')
    passed = Plural("{count} example passed", "{count:,} examples passed", tally["passed"])
    failed = Plural("{count} failed", "{count:,} failed", tally["failed"])
    broken = Plural("{count} file could not be run", "{count:,} files could not be run", tally["broken"])
    parts = [str(each) for each in (passed, failed, broken) if each.count or (each is passed and failed.count)]
    return pen(", ".join(parts) + ".", "bold red" if failed.count or broken.count else "bold green")
