"""The first run, with nothing compiled."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from support import ROOT, command, quick_presets

import physics
from physics import compiling, precompiling
from physics.compiling import NOTICE, uncached_kernels

SMALL_KERNEL = """
import numpy as np
from physics.compiling import helper, is_compiling, kernel, uncached_kernels
from physics.progress import watching

@helper()
def scaled(x, factor):
    return x * factor

@kernel()
def total(values):
    return scaled(values[0], 2) + scaled(values[1], 3)

seen = set()
before = uncached_kernels("__main__")
with watching(lambda *_: seen.add(is_compiling())):
    print(total(np.array([1.0, 10.0])), before, uncached_kernels("__main__"), True in seen, len(scaled.overloads))
"""


@pytest.fixture
def cold(tmp_path):
    return {"NUMBA_CACHE_DIR": str(tmp_path / "compiled"), "PYTHONPATH": str(ROOT)}


def python(*arguments, env):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *arguments], env=os.environ | env, **streams)


def test_a_kernel_is_compiled_once_and_says_so_only_then(tmp_path, cold):
    (tmp_path / "small.py").write_text(SMALL_KERNEL)
    first, second = (python("small.py", env=cold).communicate() for _ in range(2))
    assert first == ("32.0 ['__main__.total'] [] True 1\n", NOTICE + "\n")
    assert second == ("32.0 [] [] False 0\n", "")


@pytest.mark.parametrize(
    "arguments", ["simulate rocking", "study rocking --vary robot.friction=0.8,0.9 -o a.csv --jobs 2"]
)
def test_a_command_says_that_it_compiles_and_ctrl_c_ends_it(arguments, cold, tmp_path):
    with command(*arguments.split(), env=cold) as process:
        assert process.stderr.readline() == NOTICE + "\n"
        process.send_signal(signal.SIGINT)
        rest = process.communicate()[1]
    assert process.returncode == 130 and "Interrupted" in rest and "Traceback" not in rest and NOTICE not in rest
    assert not list((tmp_path / "compiled").rglob("tumbling*"))


def test_a_script_can_cancel_while_it_compiles_and_then_exit_cleanly(cold):
    program = """
import physics
from physics.compiling import is_compiling

def cancel(*_):
    if is_compiling():
        raise TimeoutError

try:
    physics.simulate("rocking", progress=cancel)
except TimeoutError:
    print("cancelled")
"""
    process = python("-c", program, env=cold)
    assert (*process.communicate(), process.returncode) == ("cancelled\n", NOTICE + "\n", 0)


def test_compiling_everything_leaves_no_preset_anything_to_compile():
    def signatures():
        return {one.__name__: len(one.signatures) for one in compiling._cacheable}

    precompiling.compile_everything()
    before = signatures()
    for name in quick_presets():
        _ = physics.simulate(name).summary
    assert uncached_kernels("physics") == [] and signatures() == before
    with precompiling.compiling_the_rest() as child:
        assert child is None


@pytest.mark.skipif(sys.platform == "win32", reason="its priorities are classes")
@pytest.mark.parametrize("ending", ["closed", "killed"])
def test_the_background_compiler_is_meek_and_ends_with_its_parent(ending, cold, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", cold["NUMBA_CACHE_DIR"])
    monkeypatch.setattr(precompiling, "uncached_kernels", lambda _: ["one"])
    if ending == "killed":
        monkeypatch.setattr(precompiling, "_LOWEST_PRIORITY", psutil.Process().nice())  # or a busy machine starves it
    with precompiling.compiling_the_rest() as child:
        if ending == "closed":
            assert psutil.Process(child.pid).nice() == 19 and child.poll() is None
        else:
            child.stdin.close()  # as the system does for a parent that dies
            assert child.wait(60) == 0
    assert child.returncode is not None
    assert not list(tmp_path.rglob("tumbling*"))
