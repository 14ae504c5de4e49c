"""Print the benchmarks that docs/speed.md lists: python -m tests.benchmarks [NAME ...]"""

import subprocess
import sys
from importlib import import_module

TABLES = ("classroom", "explorer", "controls", "lab_load", "scaling", "event_loop", "network", "homework")
# These have options of their own, and each needs a process to itself.
PROGRAMS = ("fits", "class_load", "live_class")


def print_table(module):
    print("|", " | ".join(module.HEAD), "|")
    print("|---" * len(module.HEAD) + "|")
    for row in module.rows():
        print("|", " | ".join(map(str, row)), "|", flush=True)


for name in sys.argv[1:] or (*TABLES, *PROGRAMS):
    print(f"\n## {name}\n", flush=True)
    if name in PROGRAMS:
        subprocess.run([sys.executable, "-m", f"{__package__}.{name}"], check=False)
    else:
        print_table(import_module(f"{__package__}.{name}"))
