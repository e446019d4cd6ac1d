"""Shows how time and memory grow at ten times the size, and how long lint takes on each bundled ruleset.

Each figure is the least CPU time over three fresh processes, or one if it is long, from libraries imported. Memory is
the peak that tracemalloc sees, in another.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from one_roll import IMPACT
from race import LONG_SECONDS

import rulesdsl
import rulesdsl.api
import rulesdsl.linter.lint
from rulesdsl.loader import bundled


def everything(body):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "long.rules").write_text("rule long\n" + body)
        rule = rulesdsl.load(path)["long"]
        assert str(rule.roll()) and sum(rule.odds().values()) == 1 and rulesdsl.lint(path) == []


def rows(size):
    everything(f"table t on d{size}\n" + "".join(f"| {n + 1} | {n % 7} |\n" for n in range(size)) + "result t")


def lines(size):
    everything("input on: flag\nresult d6\n" + "".join(f"l{n}: +1 if on\n" for n in range(size)))


def values(size):
    everything("let v0 = d6\n" + "".join(f"let v{n + 1} = v{n} + 1\n" for n in range(size)) + f"result v{size}")


def cells(size):
    rule = rulesdsl.loads(IMPACT)["impact"]
    for cell in range(size):
        rule.given(plain=1 + cell // 30, burst=cell % 6, threat=cell // 6 % 5).odds()


JOBS = {
    "rows of a table (load, roll, odds, lint)": (rows, 900),
    "lines (load, roll, odds, lint)": (lines, 500),
    "chained values (load, roll, odds, lint)": (values, 500),
    "cells of a grid (odds)": (cells, 300),
    "d6 summed (odds)": (lambda size: rulesdsl.dice(f"{size}d6").odds(), 100),
    "d10, best five kept (odds)": (lambda size: rulesdsl.dice(f"{size}d10kh5").odds(), 20),
    "d6, hits counted (odds)": (lambda size: rulesdsl.dice(f"count({size}d6 >= 5)").odds(), 100),
    "lint": (rulesdsl.lint, None),
}


def measure(what, job, argument):
    rulesdsl.dice("1")  # the parser's tables are read once for a process, whatever the size of the job
    if what == "memory":
        tracemalloc.start()
    start = time.process_time()
    JOBS[job][0](argument if job == "lint" else int(argument))
    return tracemalloc.get_traced_memory()[1] / 2**20 if what == "memory" else (time.process_time() - start) * 1000


def measured(what, job, argument):
    command = [sys.executable, __file__, what, job, str(argument)]
    first = float(subprocess.check_output(command))
    more = 2 if what == "time" and first < 1000 * LONG_SECONDS else 0
    return min([first, *(float(subprocess.check_output(command)) for _ in range(more))])


def main():
    print(f"{'':42}{'size':>6}{'ms':>9}{'ms at 10×':>11}{'growth':>8}{'MiB':>8}{'MiB at 10×':>12}{'growth':>8}")
    for job, (_, size) in JOBS.items():
        if size:
            ms, more, mib, larger = (measured(what, job, n) for what in ("time", "memory") for n in (size, 10 * size))
            print(f"{job:42}{size:6}{ms:9.1f}{more:11.1f}{more / ms:8.1f}{mib:8.2f}{larger:12.2f}{larger / mib:8.1f}")
    print(f"\n{'lint':24}{'ms':>8}")
    for name in bundled():
        print(f"{name:24}{measured('time', 'lint', name):8.0f}", flush=True)


if __name__ == "__main__":
    print(measure(*sys.argv[1:])) if sys.argv[1:] else main()
