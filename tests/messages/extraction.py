"""Finds the templates in the source for Babel, whose own reader of Python loses some of those in nested calls.

`pyproject.toml` names `templates` as Babel's extractor.
"""

import ast
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_dir

from rulesdsl.loader import family_of_text
from rulesdsl.studio.wording import page_templates, script_templates

SOURCE = Path(__file__).parent.parent.parent / "rulesdsl"
MARKERS = {"Message": 1, "say": 1, "Plural": 2}
"""How many of the first arguments are templates."""


def marked(tree):
    """For each call that marks a message, the nodes of its templates."""
    for node in ast.walk(tree):
        name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None))
        if name in MARKERS:
            yield node.args[: MARKERS[name]]


def python_templates(source):
    for forms in marked(ast.parse(source)):
        if forms and all(isinstance(each, ast.Constant) for each in forms):
            yield forms[0].lineno, tuple(each.value for each in forms)


def shelf_line(rules):
    """What the list of bundled rulesets says of one."""
    heading = family_of_text(rules, "shelved.rules").heading
    yield heading.span.line, (heading.description,)


READERS = {".py": python_templates, ".js": script_templates, ".html": page_templates, ".rules": shelf_line}
PATTERNS = ("**.py", "studio/static/**.js", "studio/static/**.html", "**.rules")


def templates(file, keywords, comment_tags, options):
    path = Path(file.name)
    for line, forms in READERS[path.suffix](file.read().decode()) if path.parent.name != "vendor" else ():
        yield line, "ngettext" if forms[1:] else "gettext", forms, []


class Extracted(NamedTuple):
    file: str
    forms: tuple[str, ...]

    @property
    def template(self):
        return self.forms[0]


@cache
def extracted():
    readers = [(pattern, templates) for pattern in PATTERNS]
    found = (each for folder in (SOURCE, SOURCE.parent / "rulesets") for each in extract_from_dir(folder, readers))
    return [Extracted(Path(file).as_posix(), (each,) if isinstance(each, str) else each) for file, _, each, *_ in found]
