"""From a rule written out in full to the `rule … from …` that gives it."""

from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve

from rulesdsl.forks.outline import Children, children, is_cap, key_of, own_line
from rulesdsl.language.statements import ENDINGS, PLACED, VALUES
from rulesdsl.model.naming import handed_down
from rulesdsl.syntax.tree import Name, Statement


def as_derived(rule: Statement, origin: Statement) -> Statement:
    """The rule with only what it changes. Some orders can't be written so: merge the result to be sure of it."""
    description = None if rule.description == handed_down(origin.description) else rule.description
    edits = _edits(children(origin), rule)
    body = tuple(edits if rule.is_scene else sorted(edits, key=_reading_order))
    return evolve(rule, description=description, body=body)


def _removal(statement: Statement, block: Name | None = None) -> Statement:
    is_value = statement.keyword in VALUES and statement.keyword != "result"
    keyword, items = "name" if is_value else statement.keyword, statement.items if statement.keyword == "report" else ()
    return Statement(keyword=keyword, span=statement.span, verb="remove", name=statement.name, block=block, items=items)


def _reading_order(edit: Statement) -> int:
    """The order in which a rule is best read. Statements of one kind keep theirs, on which rolls depend."""
    if "result" in (edit.key if edit.keyword != "line" else "", edit.block.key if edit.block else "") and edit.verb:
        return 2
    return 0 if edit.keyword == "input" else 1 if key_of(edit)[0] in ("value", "line") else 3


def _edits(inherited: Children, rule: Statement) -> Iterator[Statement]:
    own = children(rule)
    yield from (_removal(old) for key, old in inherited.items() if key not in own)
    for key, new in own.items():
        if not (old := inherited.get(key)):
            yield _placed(new, own, inherited) if rule.is_scene and new.keyword in PLACED else new
            continue
        lines = list(_line_edits(old, new))
        yield from (line for line in lines if line.verb == "remove")
        if own_line(old) != own_line(new) or old.rows != new.rows:
            kept = new.description == old.description
            rows = () if old.rows == new.rows else new.rows
            yield evolve(new, verb="replace", body=(), rows=rows, description=None if kept else new.description)
        yield from (line for line in lines if line.verb != "remove")


def _placed(new: Statement, own: Children, inherited: Children) -> Statement:
    """A statement that a scene adds, before the inherited one that follows it in the round."""
    below = list(own)[list(own).index(key_of(new)) :]
    in_round = takewhile(lambda key: own[key].keyword not in ENDINGS, below)
    follower = next((own[key] for key in in_round if key in inherited and own[key].keyword in PLACED), None)
    return evolve(new, verb="add", before=follower.name) if follower else new


def _line_edits(old: Statement, new: Statement) -> Iterator[Statement]:
    inherited, own = children(old), children(new)
    yield from (_removal(line, new.name) for key, line in inherited.items() if key not in own)
    followers = [line for key, line in reversed(own.items()) if key in inherited]
    above = None
    for key, line in own.items():
        if key in inherited:
            followers.pop()
            if line != inherited[key]:
                yield evolve(line, verb="replace", block=new.name)
        elif followers:
            yield evolve(line, verb="add", block=new.name, before=followers[-1].name)
        else:
            past_cap = above and is_cap(above) and not is_cap(line)
            yield evolve(line, verb="add", block=new.name, after=above.name if above and past_cap else None)
        above = line
