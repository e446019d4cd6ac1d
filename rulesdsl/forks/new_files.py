"""The text that a new rule file starts with: a small game, or a fork with all that it can change in comments."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from textwrap import wrap

from attrs import evolve

from rulesdsl.forks.family import Family, Merged, Merging
from rulesdsl.forks.merging.merger import merge
from rulesdsl.forks.outline import Children, children, origin_of, own_line, title
from rulesdsl.forks.translation import all_marked, translated
from rulesdsl.language.french import FRENCH, spoken_keywords
from rulesdsl.messages import Message, captioned, code, say
from rulesdsl.messages.quoting import writing
from rulesdsl.syntax.formatting.layout import format_file, statements_text
from rulesdsl.syntax.formatting.printer import quoted
from rulesdsl.syntax.inherited import is_reserved
from rulesdsl.syntax.parser import parse
from rulesdsl.syntax.tree import Statement
from rulesdsl.words import fold, printable, spoken

_MOST_ROWS = 20
_GUIDE = Message(
    "Below is all that you can change, as it stands now. To change a line, take the `#` off it and off the `amend` "
    "above it, then edit it. Delete the lines that you don't need. Under an `amend` you can also write:"
)
_HOW_TO = (
    (Message("a new value, as in any rule"), "input tired: flag"),
    (Message("a new line for a pool, a `let` or the result"), "add POOL.tired: -1d6 if tired"),
    (Message("a new option for a ladder or a choice"), "add NAME before OTHER"),
    (Message("what to take out"), "remove NAME, or remove POOL.LABEL"),
)
_IN_A_SCENE = Message("a new step in the round of a scene"), "add effect bleed after OTHER: TRACK -= 1"
# One message, so that a translation can also rename what the game declares.
_STARTER = Message("""\
ruleset {name} "A pool of d6, read at its best die."

# What can happen, best first.
ladder outcome
  Critical: "You do it, and gain something more."
  Success:  "You do it."
  Partial:  "You do it, at a price."
  Failure:  "You don't."

rule action "Try something risky."
  # What the players say before they roll, as in: skill=2 helped
  input skill: 0..4 = 1 "How good you are at it."
  input helped: flag "Someone lends a hand."

  # The dice, gathered line by line.
  pool dice = 1d6
    skill: +1d6 per skill
    help: +1d6 if helped

  # Exactly one row must match.
  table reading on highest(dice)
    | 6 | Success |
    | 4-5 | Partial |
    | 1-3 | Failure |

  # The answer starts as the table's, and each line may change it.
  result reading
    sixes: become Critical if count(dice = 6) >= 2

# `rulesdsl test` checks these.
example "two sixes are a critical"
  roll action with skill = 1
  dice dice = 6, 6
  expect result is Critical

example "with some skill, three tries in four get through"
  roll action with skill = 1..4
  expect chance(result >= Partial) >= 75%
""")


def new_game(stem: str) -> str:
    """With the keywords of the language that is spoken, as is a new fork."""
    text = str(_STARTER.given(name=ruleset_name(stem)))
    return format_file(*translated(Family(parse(text, "new.rules")), text, spoken_keywords(), merge))


def new_fork(family: Family, name: str, extends_clause: str, merging: Merging = merge) -> str:
    """`extends_clause` is how the new file reaches the family: a bundled name or a quoted path."""
    with writing(spoken_keywords()):
        return _fork_text(merging(family), name, extends_clause)


def _fork_text(merged: Merged, name: str, extends_clause: str) -> str:
    top = children(all_marked(merged))
    parent = re.sub(r"^extends\s+", "", extends_clause)
    description = quoted(printable(say("A house rule for {game}.", game=spoken(merged.name))))
    # Settings and dice come first, so that no line is taken for part of the `amend` above it.
    edits = sorted((_edit(each, top) for each in top.values()), key=lambda edit: edit.verb == "amend")
    listed = "".join(f"# {printable(line)}\n" if line else "\n" for line in statements_text(edits).split("\n")[:-1])
    heading = code(
        "ruleset {name} {about}\nextends {parent}", name=ruleset_name(name), about=description, parent=parent
    )
    guide = _guide([*_HOW_TO, *[_IN_A_SCENE] * any(each.is_scene for each in top.values())])
    return f"{heading}\n\n{guide}\n{listed}".rstrip("\n") + "\n"


def _guide(ways: Sequence[tuple[Message, str]]) -> str:
    captions = [captioned(str(what)) for what, _ in ways]
    wide = max(map(len, captions)) + 2
    listed = (f"- {caption:{wide}} {code(sample)}" for caption, (_, sample) in zip(captions, ways, strict=True))
    return "".join(f"# {line}".rstrip() + "\n" for line in (*wrap(str(_GUIDE), 112), "", *listed))


def ruleset_name(stem: str) -> str:
    """A file's stem, made fit to follow `ruleset` in any language."""
    stem = unicodedata.normalize("NFC", stem)
    plain = re.sub(r"\W+", "_", stem).strip("_") or "rules"
    for name in (stem, plain, f"rules_{plain}"):
        file = parse(f"ruleset {name}", "name.rules")
        read = [each.name.text for each in file.statements if each.name]
        if not file.errors and read == [name] and not is_reserved(fold(name), FRENCH):
            return name
    return "rules"


def _edit(statement: Statement, top: Children) -> Statement:
    if statement.keyword in ("setting", "die", "deck"):
        return _replacement(statement)
    body = tuple(_edits(statement, children(origin_of(statement, top))))
    return Statement(keyword=statement.keyword, span=statement.span, verb="amend", name=statement.name, body=body)


def _edits(holder: Statement, inherited: Children) -> Iterator[Statement]:
    """What a rule inherits through `from` is listed under the rule that it comes from."""
    for key, each in children(holder).items():
        old = inherited.get(key)
        if each.keyword == "option":
            yield evolve(each, verb="replace", description=each.description or spoken(title(each)))
        elif each.keyword == "table":
            if each != old:
                rows = each.rows[:_MOST_ROWS]
                yield Statement(keyword="table", span=each.span, verb="amend", name=each.name, rows=rows)
        elif _is_editable(each) and (not old or own_line(old) != own_line(each)):
            yield _replacement(each)
        lines = children(old)
        for label, line in children(each).items():
            if line != lines.get(label):
                yield evolve(_replacement(line), block=each.name)


def _is_editable(statement: Statement) -> bool:
    return statement.keyword != "report" and (statement.keyword != "pool" or statement.value is not None)


def _replacement(statement: Statement) -> Statement:
    return evolve(own_line(statement), verb="replace", description=None)
