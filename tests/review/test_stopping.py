"""Ctrl-C reaches every process of the terminal, and only ours may answer it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import start_interruptible


def is_importing_in_worker(leader):
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_ours = os.getpgid(int(process.name)) == leader
            is_worker = is_ours and b"forkserver" in (process / "cmdline").read_bytes()
            if is_worker and b"numpy" in (process / "maps").read_bytes():
                return True
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_ctrl_c_while_the_workers_start_shows_no_traceback(project):
    names = [f"{number}.md" for number in range(20)]
    for name in names:
        project.write(name, "On the test set, MSE is 90 and MAE is 70.")
    process = start_interruptible(
        "review", *names, "--output", "out", stderr=subprocess.PIPE, start_new_session=True
    )
    while process.poll() is None and not is_importing_in_worker(process.pid):
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"Stopped.\n", 130)


@pytest.mark.skipif(sys.platform != "linux", reason="watches the imports in /proc")
def test_ctrl_c_during_start_up_shows_no_traceback(project):
    process = start_interruptible("check", stderr=subprocess.PIPE)
    while process.poll() is None and b"numpy" not in Path(f"/proc/{process.pid}/maps").read_bytes():
        time.sleep(0.001)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"Stopped.\n", 130)
