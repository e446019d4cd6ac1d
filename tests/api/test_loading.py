import subprocess
import sys

SCRIPT = """
import sys, rulesdsl
loads, before = rulesdsl.loads, set(sys.modules)
loads("scene a\\n track n: 0..2 = 2\\n effect e: n -= d2\\n until n = 0\\n result n")["a"].odds()
print(*set(sys.modules) - before)
"""


def test_the_first_odds_of_an_english_scene_import_nothing():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == []
