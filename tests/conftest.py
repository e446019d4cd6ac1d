"""The tests read English, whatever this machine speaks. So do the processes that they start."""

import os

os.environ["RULESDSL_LANG"] = "en"
