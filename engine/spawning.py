"""Starts a module of this program as a child process, and measures what it uses."""

import os
import subprocess
import sys

import psutil


def spawn(module: str, *arguments: str, **settings: str) -> subprocess.Popen[bytes]:
    """The child is to exit when its standard input closes, as it does however the server ends.

    `settings` are added to its environment."""
    settings["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | settings,
        # Out of the terminal's reach, so Ctrl-C goes to the server alone.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def usage(child: subprocess.Popen[bytes]) -> tuple[float, int]:
    """Seconds of processor time, and bytes of memory. Raises psutil.Error once it has ended."""
    process = psutil.Process(child.pid)
    if sys.platform == "win32":
        # There, a virtual environment's python.exe only launches the real one.
        process = next(iter(process.children()), process)
    times = process.cpu_times()
    return times.user + times.system, process.memory_info().rss
