"""python -m tests.benchmarks [engine] [features] [window] [process] [quality]"""

import sys
from importlib import import_module

for name in sys.argv[1:] or ("engine", "features", "process", "window", "quality"):
    print(f"\n## {name}\n", flush=True)
    import_module(f"tests.benchmarks.{name}").run()
