"""Races rolls, samples, start-up and one-line questions.

    everyday.py PYTHON_WITH_D20

d20 needs an environment of its own, because its `lark-parser` overwrites `lark`. Each figure is the least CPU time
over several fresh processes, and the two sides take turns.
"""

import resource
import subprocess
import sys
from pathlib import Path

TURNS = 5
RULE = "import rulesdsl; rule = rulesdsl.load('destin')['test'].given(trait=2, avantages=1)"
DIE = "import icepool; die = icepool.d6.highest(3, 2) + 2"
ICEPOOL = "from fractions import Fraction; from icepool import d, d6, d8, d20, highest"
EXACT = "die = {}; total = die.denominator(); {{face: Fraction(weight, total) for face, weight in die.items()}}"
ONE_LINERS = {"2d6": "2 @ d6", "d8 + d6": "d8 + d6", "d20 + 5 >= 15": "d20 + 5 >= 15", "2d20kh1": "d20.highest(2)"}


def timed(python, setup, statement, times, each=1):
    script = f"import time, timeit; print(timeit.timeit({statement!r}, {setup!r}, time.process_time, {times}))"
    return lambda: float(subprocess.check_output([python, "-c", script])) / times / each


def whole_process(*command):
    def run():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return run


def race(title, ours, theirs):
    mine, other = map(min, zip(*((ours(), theirs()) for _ in range(TURNS)), strict=True))
    print(f"{title:58}{mine * 1e6:12.2f}{other * 1e6:12.2f}{other / mine:9.2f}", flush=True)


def main():
    python, with_d20 = sys.executable, sys.argv[1]
    print(f"{'':58}{'ours µs':>12}{'theirs µs':>12}{'× faster':>9}")
    for title, wrap in (("roll(), against d20.roll", "{}"), ("str(roll()), against str(d20.roll)", "str({})")):
        theirs = timed(with_d20, "import d20", wrap.format("d20.roll('3d6kh2+2')"), 2000)
        race(title, timed(python, RULE, wrap.format("rule.roll()"), 2000), theirs)
    race(
        "one result of sample(100_000), against icepool's sample",
        timed(python, RULE, "rule.sample(100_000)", 1, 100_000),
        timed(python, DIE, "die.sample()", 100_000),
    )
    race(
        "rulesdsl roll impact, against importing lark and attrs",
        whole_process(Path(python).with_name("rulesdsl"), "roll", "impact"),
        whole_process(python, "-c", "import lark, attrs"),
    )
    for expression, theirs in ONE_LINERS.items():
        setup = f"import rulesdsl; rule = rulesdsl.loads('rule a\\n result {expression}')['a']"
        title = f"first odds of {expression}, against icepool"
        race(title, timed(python, setup, "rule.odds()", 1), timed(python, ICEPOOL, EXACT.format(theirs), 1))


if __name__ == "__main__":
    main()
