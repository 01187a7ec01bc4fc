"""Sets up all that the tests need, then runs them. It needs only Python 3.11 or later.

python3 tests/run.py [pytest arguments]
"""

from __future__ import annotations  # So that an older Python gets as far as the message below.

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NPM = ROOT / "web/npm.py"
# One more than the cores, as tests spend part of their time waiting.
IN_PARALLEL = ("-n", str(min((os.cpu_count() or 1) + 1, 6)), "--dist", "worksteal")

START_BROWSER = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    playwright.chromium.launch().close()
"""


def main() -> int:
    install_package()
    build_page()
    gaps = [gap for gap in (redis_gap(), browser_gap()) if gap]
    if gaps and os.environ.get("CI"):
        sys.exit("\n".join(["With CI set, no test may be skipped:", *gaps]))

    say("Testing the page")
    page_passed = succeeds(NPM, "test")
    say("Testing the engine, the hub and the agent")
    pytest_passed = succeeds("-m", "pytest", *IN_PARALLEL, *sys.argv[1:])

    say(f"npm test {verdict(page_passed)}; pytest {verdict(pytest_passed)}")
    for gap in gaps:
        print(f"Skipped: {gap}")
    return 0 if page_passed and pytest_passed else 1


def install_package() -> None:
    """With uv if it is there and works, since it takes a fraction of pip's time."""
    if not (PYTHON.exists() and succeeds("-m", "pip", "--version", quietly=True)):
        say("Making .venv")
        if subprocess.run([sys.executable, "-m", "venv", VENV]).returncode:
            sys.exit("Set-up stopped, as Python could not make .venv.")
    say("Installing Sheetroom and its test tools")
    node = runpy.run_path(str(NPM))["requirements"]()
    wanted = "--quiet", "-e", ".[test]", *node
    by_uv = "uv", "pip", "install", "--python", PYTHON, *wanted
    if not shutil.which("uv") or subprocess.run(by_uv, cwd=ROOT).returncode:
        run("-m", "pip", "install", "--disable-pip-version-check", "--no-compile", *wanted)


def build_page() -> None:
    say("Building the page")
    run(NPM, "install")
    run(NPM, "run", "build")


def redis_gap() -> str | None:
    if succeeds("-c", "from tests.harness.stores import *; require_redis()", quietly=True):
        return None
    return "the tests on real Redis. They need redis-server 7.0 or later on PATH."


def browser_gap() -> str | None:
    if runpy.run_path(str(ROOT / "tests/harness/browsers.py"))["chromium_path"]():
        return None
    say("Getting Playwright's Chromium")
    if succeeds("-m", "playwright", "install", "chromium") and succeeds("-c", START_BROWSER):
        return None
    return (
        "the tests in a browser, as Playwright's could not be fetched or started. Put chromium "
        "on PATH, or set SHEETROOM_TEST_BROWSER to the path of Chrome or Edge."
    )


def succeeds(*args: str | Path, quietly: bool = False) -> bool:
    """Runs .venv's Python as though .venv were activated."""
    path = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    env = {**os.environ, "PATH": path}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start hundreds of processes.
    return not subprocess.run([PYTHON, *args], cwd=ROOT, env=env, capture_output=quietly).returncode


def run(*args: str | Path) -> None:
    if not succeeds(*args):
        sys.exit(f"Set-up stopped, as this failed: python {' '.join(map(str, args))}")


def say(step: str) -> None:
    print(f"\n== {step}", flush=True)


def verdict(passed: bool) -> str:
    return "passed" if passed else "FAILED"


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Sheetroom needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    sys.exit(main())
