"""Each group runs in a process of its own, so that none warms or crowds another."""

import compileall
import os
import platform
import subprocess
import sys

GROUPS = (
    "solver",
    "opensees",
    "twist",
    "collapse",
    "study",
    "engineering",
    "rescue",
    "search",
    "stepping",
    "hearing",
    "rooms",
    "kinds",
    "plant",
    "first_run",
    "film",
    "pages",
    "window",
    "hour",
)

for package in ("physics", "scenes", "viz"):
    compileall.compile_dir(package, quiet=1)  # as an install does, so that no start-up pays for it
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
print("| What | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|", flush=True)
sys.exit(max(subprocess.call([sys.executable, "-m", f"benchmarks.{group}"]) for group in sys.argv[1:] or GROUPS))
