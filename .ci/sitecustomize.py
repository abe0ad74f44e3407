"""Each Python in CI runs this first. The tests start about a hundred, which spend much of their time importing."""

import gc
import sys

gc.set_threshold(50_000, 20, 100)  # imports make many objects and little garbage

# Jupyter's jsonschema does without it. It takes over a second to build a grammar of IRIs, which no schema here uses.
sys.modules["rfc3987_syntax"] = None
