import _thread
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from var_widget import RashomonSet
from var_widget.fitting.engines import is_installed
from var_widget.fitting.process import Run

# The built-in search takes minutes over these rows, and little memory.
ENDLESS = """
import numpy as np
from var_widget import RashomonSet
X = np.random.default_rng(0).random((20_000, 51)) < 0.5
def endless(**limits):
    RashomonSet.fit(X[:, 1:], X[:, 0], thresholds=[f"x{j}" for j in range(50)], depth_budget=6,
                    regularization=0.0001, rashomon_bound_adder=0, **limits)
"""
needs_praxis = pytest.mark.skipif(not is_installed("praxis"), reason="tree-praxis is not installed")


@pytest.fixture
def interruptible():
    """A background job starts with SIGINT ignored, and so would its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def endless():
    exec(ENDLESS, names := {})
    before = set(psutil.Process().children())
    yield names["endless"]
    assert set(psutil.Process().children()) <= before


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.mark.parametrize("engine", [None, pytest.param("praxis", marks=needs_praxis)])
def test_the_time_limit_raises_and_ends_the_engine(endless, engine):
    with pytest.raises(TimeoutError, match=r"time_limit=0.7 .*depth_budget"):
        endless(time_limit=0.7, engine=engine)


def test_the_memory_limit_raises_and_ends_the_engine(endless):
    with pytest.raises(MemoryError, match=r"memory_limit=0.02 GB .*depth_budget"):
        endless(memory_limit=0.02)


def test_an_interrupt_ends_the_engine(endless, interruptible):
    before = len(psutil.Process().children())

    def interrupt():
        wait_for(lambda: len(psutil.Process().children()) == before + 2)
        time.sleep(0.2)
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless(time_limit=60)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ((os._exit, 3), "crashed while finding the trees (exit code 3)"),
        ((os._exit, 0), "crashed while finding the trees (exit code 0)"),
        ((signal.raise_signal, signal.SIGTERM), "(signal 15, Terminated"),
        ((sys.exit, "No licence"), "(exit code 1: No licence)"),
        ((__import__, "absent_engine"), "(ModuleNotFoundError: No module named 'absent_engine')"),
        ((exec, "raise ImportError('DLL load failed.\\n\\nSee the guide')"), "ImportError: DLL load failed."),
    ],
)
def test_a_failure_of_the_process_names_its_cause_and_does_not_blame_the_size(call, cause):
    with pytest.raises(RuntimeError) as raised:
        Run(60, 4, lambda text: None, stage="finding the trees").call(*call)
    assert cause in str(raised.value)
    assert "depth_budget" not in str(raised.value)


def test_a_lack_of_memory_says_how_to_make_the_job_smaller():
    with pytest.raises(MemoryError, match=r"want of memory .*Unable to allocate .*depth_budget"):
        Run(60, 4, lambda text: None).call(np.zeros, 2**55)


@pytest.mark.parametrize("core", ["numpy", pytest.param("praxis._core", marks=needs_praxis)])
def test_the_engines_load_no_heavy_package(core):
    code = f"[__import__(name) for name in ('var_widget.fitting.engines', {core!r})] and "
    loaded = Run(60, 4, lambda text: None).call(eval, code + "set(__import__('sys').modules)")
    assert core in loaded
    assert not loaded & {"pandas", "matplotlib", "sklearn", "ipywidgets"}


def test_a_script_needs_no_main_guard_prints_nothing_and_leaves_no_orphan(tmp_path):
    script = tmp_path / "script.py"
    y = "X[:, 0] ^ (X[:, 1] & X[:, 2])"  # with noise, since a column that gives y away is warned of
    first = f"print(len(RashomonSet.fit(X[:, :1], {y}, rashomon_bound_adder=0)), flush=True)"
    script.write_text(f"{ENDLESS}\n{first}\nendless(time_limit=60)")
    with subprocess.Popen(
        [sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as parent:
        try:
            assert parent.stdout.readline().strip() == b"1"
            children = wait_for(lambda: len(found := psutil.Process(parent.pid).children()) == 2 and found)
        finally:
            parent.kill()
        assert parent.stdout.read() == b""

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(ended, children)))


def test_a_notebook_shows_progress_and_keeps_none_of_it(interruptible):
    manager = pytest.importorskip("jupyter_client.manager")
    kernel, client = manager.start_new_kernel()
    shown = []

    def watch(message):
        assert message["msg_type"] != "stream"
        shown.append(message["content"].get("data", {}).get("text/plain"))
        if "Finding the trees" in (shown[-1] or "") and not any(
            "Finding" in (text or "") for text in shown[:-1]
        ):
            kernel.interrupt_kernel()

    try:
        reply = client.execute_interactive(ENDLESS + "endless(time_limit=30)", output_hook=watch, timeout=90)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert [text for text in shown if text is not None][-1] == ""


def test_numpy_scalars_serve_as_settings(people):
    settings = {
        "depth_budget": np.int64(2),
        "regularization": np.float32(0.01),
        "rashomon_bound": np.float64(0.4),
    }
    rs = RashomonSet.fit(*people, prune=False, **settings)
    assert rs.column("objective") == pytest.approx(
        rs.column("train_loss") + 0.01 * rs.column("n_leaves"), abs=1e-11
    )
