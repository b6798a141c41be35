"""`make release-check`: installs the last commit as a user would, and runs every command of the manual in full.

It then runs the tests with the lowest version of every dependency, and what needs no MuJoCo without it.
Each install is made read-only, and works in a folder with spaces and accents in its name. It needs a display.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import chdir
from pathlib import Path

import manual
from packaging.requirements import Requirement
from support import DATA, ROOT

from physics.mujoco_installed import OLDEST_TRUE_MUJOCO

# Root writes to read-only folders unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
PATIENCE = 120  # s for a window to open


def quietly(*arguments, **options):
    subprocess.run(list(map(str, arguments)), check=True, stdout=subprocess.DEVNULL, **options)


def lowest_versions():
    """A pin at each lower bound. MuJoCo's is the oldest that passes the checks."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = [*project["dependencies"], *(line for extra in project["optional-dependencies"].values() for line in extra)]
    pins = {
        own.name: bound.version for own in map(Requirement, lines) for bound in own.specifier if bound.operator == ">="
    }
    pins["mujoco"] = ".".join(map(str, OLDEST_TRUE_MUJOCO))
    return [f"{name}=={version}" for name, version in pins.items()]


def pip(folder, *arguments):
    quietly(folder / "bin/python", "-m", "pip", "--quiet", *arguments)


def installed(folder, requirement):
    quietly(sys.executable, "-m", "venv", folder)
    pip(folder, "install", "-c", ROOT / "constraints.txt", requirement)
    quietly("chmod", "-R", "a-w", folder)
    if not subprocess.run([*AS_A_USER, "touch", folder / "written"], stderr=subprocess.DEVNULL).returncode:
        sys.exit(f"{folder} could not be made read-only.")
    return folder / "bin/quakerescue"


def close_when_open(process):
    search, deadline = ["xdotool", "search", "--onlyvisible", "--name", "Robot Rescue"], time.monotonic() + PATIENCE
    while not (found := subprocess.run(search, capture_output=True, text=True).stdout.split()):
        if process.poll() is not None or time.monotonic() > deadline:
            return process.kill()
        time.sleep(0.5)
    time.sleep(3)
    return quietly("xdotool", "windowfocus", "--sync", found[0], "key", "ctrl+q")


def works(program, arguments, folder, home):
    cache, began = folder / "cache", time.monotonic()
    if not manual.stock_the_cache(arguments, cache):
        print(f"skip, for lack of its record: quakerescue {shlex.join(arguments)}")
        return True
    kept = {name: os.environ[name] for name in ("PATH", "DISPLAY", "XAUTHORITY", "LANG") if name in os.environ}
    environment = kept | {"HOME": str(home), "QUAKERESCUE_CACHE": str(cache), "QUAKERESCUE_MIRROR": "none:"}
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*AS_A_USER, program, *arguments], cwd=folder, env=environment, stdout=log, stderr=log
        )
        if manual.opens_the_window(arguments):
            close_when_open(process)
        process.wait()
        log.seek(0)
        said = log.read()
    written = all((folder / path).exists() for path in manual.outputs_of(arguments))
    good = process.returncode == 0 and written and "Traceback" not in said
    print(f"{'ok  ' if good else 'FAIL'} {time.monotonic() - began:4.0f} s  quakerescue {shlex.join(arguments)}")
    print(said * (not good), end="", flush=True)
    return good


def works_at_the_lowest_versions(top, wheel, folder, home):
    """Parallel studies and the window have failed there while all else worked, so it takes the whole suite."""
    lowest, pins = top / "lowest", top / "lowest.txt"
    pins.write_text("\n".join(lowest_versions()))
    quietly(sys.executable, "-m", "venv", lowest)
    pip(lowest, "install", "-c", pins, f"{wheel}[test,cluster,seismic]")
    environment = os.environ | {"QUAKERESCUE_DATA": str(DATA), "PYTHONPATH": str(top / "clone")}
    pytest = [lowest / "bin/python", "-m", "pytest", "--quiet", "--numprocesses=2", "--dist=worksteal", "-m", ""]
    tests = subprocess.run(pytest, cwd=top / "clone", env=environment)
    results = [tests.returncode == 0, works(lowest / "bin/quakerescue", [], folder, home)]
    print("Without MuJoCo: what needs no contact engine.", flush=True)
    pip(lowest, "uninstall", "--yes", "mujoco")
    lines = ("check", "simulate collapse", "picture rocking -o rocking.png", "resonant")
    return results + [works(lowest / "bin/quakerescue", line.split(), folder, home) for line in lines]


def main(top):
    folder, home = top / "Séisme à Nîmes", top / "home of Zoë"
    for own in (folder, home):
        own.mkdir()
    manual.write_records(folder, 20)
    shutil.copytree(ROOT / "examples", folder / "examples")
    quietly("git", "clone", "--quiet", ROOT, top / "clone")
    (top / "clone/node_modules").symlink_to(ROOT / "node_modules")
    quietly(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", top, top / "clone")
    print("From a wheel: every command.", flush=True)
    program = installed(top / "from a whéel", wheel := next(top.glob("*.whl")))
    results = [works(program, arguments, folder, home) for arguments in manual.commands()]
    print("From a git URL, with a read-only home too: one command of each kind, shortened.", flush=True)
    program = installed(top / "from git", f"git+{ROOT.as_uri()}")
    (home := top / "read-only home").mkdir(0o555)
    kinds = {"" if manual.opens_the_window(words) else words[0]: words for words in reversed(manual.commands())}
    with chdir(folder):  # shortening a command may write a file for it
        results += [works(program, manual.shortened(arguments), folder, home) for arguments in kinds.values()]
    print("With the lowest versions: the tests, and the window.", flush=True)
    results += works_at_the_lowest_versions(top, wheel, folder, top / "home of Zoë")
    print(f"{sum(results)} of {len(results)} work.")
    return not all(results)


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH", None)  # or pip would find the checkout, and install nothing
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
