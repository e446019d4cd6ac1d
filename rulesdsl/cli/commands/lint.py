"""`rulesdsl lint` reports the errors and warnings of rule files, and `rulesdsl explain` teaches one of their codes."""

from collections.abc import Hashable, Sequence
from textwrap import fill

from rulesdsl.cli import declare, terminal
from rulesdsl.cli.rule_files import for_each_file
from rulesdsl.errors import Diagnostic, RulesError
from rulesdsl.forks import Family
from rulesdsl.language.french import spoken_keywords
from rulesdsl.linter.checks import Lesson
from rulesdsl.linter.lint import LESSONS, inspect_family
from rulesdsl.loader import read_family
from rulesdsl.messages import Message, Plural, captioned, listing, say, suggest
from rulesdsl.messages.quoting import writing
from rulesdsl.render.diagnostics.data import Finding, diagnostic_data, github_line, sarif_data
from rulesdsl.render.diagnostics.text import LABELS, diagnostic_text
from rulesdsl.render.text import Pen, columns
from rulesdsl.words import fold


@declare.command(
    Message("""Find what is wrong before play, on any input and any dice.

    A PATH is a rule file, a folder or a bundled ruleset. Exits 1 if there is an error."""),
    examples=Message("""
    rulesdsl lint my_game.rules
    rulesdsl lint . --strict
    rulesdsl lint . --format sarif > lint.sarif"""),
)
@declare.rules("paths", nargs=-1, required=True, metavar="PATH...")
@declare.option("--strict", is_flag=True, help=Message("Fail on warnings too."))
@declare.allow_empty()
@declare.formats("json", "github", "sarif")
def lint_command(paths: Sequence[str], strict: bool, allow_empty: bool, format_: str) -> int:
    found: dict[Hashable, Finding] = {}
    checked = []

    def inspect(path: str) -> None:
        family: Family | None
        try:
            family = read_family(path)
        except RulesError as error:
            if error.code != "limit":
                raise
            family, diagnostics, files = None, list(error.diagnostics), {}
        else:
            files = {each.source: each.path for each in family.lineage()}
            with terminal.progress(Message("Checking")) as watch:
                diagnostics = inspect_family(family, watch=watch)
        checked.append(path)
        for each in diagnostics:
            # A parent is read anew for each of its forks, and may be reached by several paths.
            place = each.span and (files.get(each.span.source), *each.span[1:])
            if (key := (each.code, place, each.cause)) not in found:
                found[key] = Finding(each, path, family)
                if format_ == "text":
                    terminal.write(diagnostic_text(each, terminal.pen(), path) + "\n")

    all_done = for_each_file(paths, inspect, allow_empty)
    diagnostics = [each.diagnostic for each in found.values()]
    if format_ == "json":
        terminal.write({"diagnostics": [diagnostic_data(it.diagnostic, it.rules) for it in found.values()]})
    elif format_ == "sarif":
        terminal.write(sarif_data(list(found.values()), LESSONS))
    elif format_ == "github":
        for finding in found.values():
            terminal.write(github_line(finding))
    elif checked:
        terminal.write(_summary(terminal.pen(), diagnostics, checked))
    return 2 if not all_done else int(any(strict or each.severity == "error" for each in diagnostics))


def _summary(pen: Pen, diagnostics: Sequence[Diagnostic], checked: Sequence[str]) -> str:
    where = checked[0] if len(checked) == 1 else Plural("{count} file", "{count:,} files", len(checked))
    if not diagnostics:
        return pen(say("Nothing is wrong in {where}.", where=where), "bold green")
    errors = Plural("{count} error", "{count:,} errors", sum(each.severity == "error" for each in diagnostics))
    warnings = Plural("{count} warning", "{count:,} warnings", len(diagnostics) - errors.count)
    counts = listing(each for each in (errors, warnings) if each.count)
    style = "bold red" if errors.count else "bold yellow"
    summary = pen(say("{counts} in {where}.", counts=counts, where=where), style)
    code = next((each.code for each in diagnostics if each.code in LESSONS), None)
    return summary + (pen(" " + say("To learn more: rulesdsl explain {code}", code=code), "dim") if code else "")


@declare.command(
    Message("Teach one of lint's findings, with a file that has it and the same file mended. Without CODE, list them."),
    examples=Message("""
    rulesdsl explain table-gap
    rulesdsl explain"""),
)
@declare.argument("code", required=False, complete="codes")
def explain_command(code: str | None) -> None:
    pen = terminal.pen()
    if code is None:
        rows = [
            [pen.cell(key, "cyan"), pen.cell(str(LABELS[it.severity]), "dim"), pen.cell(str(it.title))]
            for key, it in LESSONS.items()
        ]
        terminal.write("\n".join(columns(rows)))
        return
    key = fold(code).strip("[]").replace("_", "-")
    if key not in LESSONS:
        hint = suggest(key, LESSONS, Message("The codes are: {names}."))
        raise RulesError.of("usage", Message("Lint has no code `{code}`.", code=code), hint)
    with writing(keywords := spoken_keywords()):
        terminal.write(_lesson_text(pen, key, LESSONS[key].written_in(keywords)))


def _lesson_text(pen: Pen, code: str, lesson: Lesson) -> str:
    def excerpt(title: str, text: str, other: str, sign: str, style: str) -> str:
        lines, shared = text.rstrip("\n").split("\n"), other.split("\n")
        marked = [pen(f"    {line}".rstrip()) if line in shared else pen(f"  {sign} {line}", style) for line in lines]
        return "\n".join([pen(title, "bold"), *marked])

    heading = captioned(f"{pen(code, 'bold')} ({LABELS[lesson.severity]})", pen(str(lesson.title)))
    parts = [heading, fill(str(lesson.text), 88)]
    parts += [excerpt(say("Given {file}:", file=name), text, text, "", "") for name, text in lesson.parents]
    parts.append(excerpt(say("This has it:"), lesson.bad, lesson.good, "-", "red"))
    parts.append(excerpt(say("Mended:"), lesson.good, lesson.bad, "+", "green"))
    if lesson.severity == "warning":
        parts.append(say("If it is what you want, end the line with `# lint: ignore {code}`.", code=code))
    return "\n\n".join(parts)
