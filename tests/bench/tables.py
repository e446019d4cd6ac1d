"""Times importing a note of 300 tables and 5,000 rows, then loading and linting its draft.

A tenth of the rows roll dice or on another table, and a third of the tables have three columns. Each figure is the
least CPU time over two fresh processes, from libraries imported.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import markdown_it  # noqa: F401

import rulesdsl
import rulesdsl.api
import rulesdsl.linter.lint
from rulesdsl.importer.draft import import_tables

TABLES, ROWS = 300, 5_000


def table(number, rows):
    wide = number % 3 == 0
    lines = [f"## Table {number}", "", f"| dice: 1d{2 * rows} | Find |" + " Worth | Where |" * wide]
    lines.append("|---|---|" + "---|---|" * wide)
    for row in range(rows):
        text = f"A **battered** chest, number {row} of hoard {number}, under a [[Reeds\\|bed of reeds]]"
        if row == 3:
            text = "`dice: 2d6` silver coins"
        elif row == 7 and number % 4:
            text = f"A map to `dice: [[#^t{number - 1}]]`"
        lines.append(f"| {2 * row + 1}–{2 * row + 2} | {text} |" + f" {row} | shelf {row} |" * wide)
    return "\n".join([*lines, f"^t{number}", "", ""])


def measure():
    note = "".join(table(number, ROWS // TABLES + (number < ROWS % TABLES)) for number in range(TABLES)).encode()
    with tempfile.TemporaryDirectory() as folder:
        path, times = Path(folder) / "tables.rules", [time.process_time()]
        draft = import_tables({"tables.md": note})
        path.write_bytes(draft.text.encode())
        times.append(time.process_time())
        assert len(rulesdsl.load(path)) == TABLES and draft.text.count("\n    | ") == ROWS and not draft.remarks
        times.append(time.process_time())
        assert rulesdsl.lint(path) == []
        print(*times, time.process_time())


def main():
    runs = [list(map(float, subprocess.check_output([sys.executable, __file__, "once"]).split())) for _ in range(2)]
    for step, title in enumerate(("import", "load", "lint, which loads again")):
        print(f"{TABLES} tables, {ROWS:,} rows: {title:26}{min(run[step + 1] - run[step] for run in runs):6.2f} s")


if __name__ == "__main__":
    measure() if sys.argv[1:] else main()
