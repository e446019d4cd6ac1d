"""Rule text for the tests of the syntax: real files, and random lines drawn from the grammar."""

from functools import cache
from pathlib import Path

from lark import Lark

from rulesdsl.syntax.grammar import STARTS, grammar_path
from rulesdsl.syntax.parser import parse

FILES = {
    path.name: path.read_text(encoding="utf-8")
    for path in sorted((Path(__file__).parents[1] / "cases" / "syntax").glob("*.rules"))
}
_WORDS = ["a", "à", "x", "Échec", "dés", "d6_bonus", "2nd", "力", "हिंदी", "count", "f", "d", "otherwise"]
_TERMINALS = {
    "NUMBER": ["0", "1", "6", "66", "00", "05", "100", "1000000000"],
    "DECIMAL": ["0.5", "62.50"],
    "TEXT": ['"a"', '""', '“say "hi"”', '« "a" “b” »', '"a | b # c"', '"{x + 1} {{"', "«{“a”}»", '" l\'été "'],
    "DICE": ["d6", "2D6", "d%", "4dF", "d66", "0d1"],
    "DICE_OPEN": ["d", "2d"],
    "SUFFIX": ["k", "kh2", "kl", "dh1", "DL", "!", "!!", "!>=5", "!!6", "ro1", "ro<3", "rr=-1"],
    "SUFFIX_OPEN": ["kh", "!>=", "ro", "rr<"],
}
_NOISE = [
    *"()[]{}|:=\"«»“”#.,+-*/%!<>'\\`\n\r\t\0\xa0\u0301\u200b\ud800–≥💥²",
    *["..", "**", "d6", "kh", "if", "result", "table", "add", "9" * 12, "|---|", "\n| ", "```", "\n\n", " else "],
]


def statements(text):
    file = parse(text, "game.rules")
    assert not file.errors, [str(error) for error in file.errors]
    return file.statements


def in_rule(text):
    """The first statement of a rule's body."""
    return statements(f"rule r\n{text}")[0].body[0]


@cache
def grammar():
    return Lark(grammar_path().read_text(encoding="utf-8"), parser="lalr", lexer="basic", start=list(STARTS))


@cache
def keywords():
    return sorted(each.pattern.value for each in grammar().terminals if each.pattern.value.isalpha())


@cache
def _productions():
    productions = {}
    for rule in grammar().rules:
        productions.setdefault(rule.origin.name, []).append(rule.expansion)
    heights = {}
    while len(heights) < len(productions):
        for name, choices in productions.items():
            for choice in choices:
                if name not in heights and all(symbol.is_term or symbol.name in heights for symbol in choice):
                    heights[name] = choice
    return productions, heights


def drawn(rng, start, fuel=30):
    """A sentence of the grammar. Once the fuel is spent, each rule takes a way that is known to end."""
    productions, ending = _productions()
    words, pending = [], [start]
    while pending:
        name = pending.pop()
        if name in productions:
            choices = [each for each in productions[name] if "THE" not in (symbol.name for symbol in each)]  # French
            single = [choice for choice in choices if len(choice) == 1 and not choice[0].is_term]
            choice = ending[name] if fuel <= 0 else rng.choice(single if single and rng.random() < 0.6 else choices)
            fuel -= len(choice) > 1
            pending += [symbol.name for symbol in reversed(choice)]
        elif name in ("NAME", "ARGUMENT"):
            words.append(" " + rng.choice(keywords() if rng.random() < 0.15 else _WORDS))
        elif name in _TERMINALS:
            words.append(("" if name.startswith("SUFFIX") else " ") + rng.choice(_TERMINALS[name]))
        else:
            value = grammar().get_terminal(name).pattern.value
            words.append(value if value == "(" else f" {value}")
    return "".join(words).strip()


def drawn_file(rng):
    """A drawn line, under the first block that takes it."""
    if rng.random() < 0.25:
        return f"rule r\ntable t on x\n| {drawn(rng, 'cell')} | {drawn(rng, 'expression', 5)} |"
    line = drawn(rng, "start", rng.choice((4, 8, 20)))
    homes = ("amend r\nlet x = 1", "amend sheet s", "amend ladder l", 'example "e"', "")
    texts = [f"{home}\n{line}" for home in homes]
    return next((text for text in texts if not parse(text, "game.rules").errors), texts[0])


def mutated(rng):
    """A stretch of a real file, after a few slips."""
    lines = rng.choice(list(FILES.values())).split("\n")
    first = rng.choice([at for at, line in enumerate(lines) if line[:1].isalpha()])
    text = "\n".join(lines[first : first + rng.randint(1, 20)])
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        piece = rng.choice(["", rng.choice(_NOISE), f" {rng.choice(keywords())} ", text[rng.randint(0, at) :][:9]])
        text = text[:at] + piece + text[at + rng.choice((0, 0, 1, 1, 5)) :]
    return text
