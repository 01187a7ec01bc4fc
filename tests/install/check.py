"""Installs Sheetroom outside the checkout, in the ways people do, and uses its demo room.

    python3 tests/install/check.py

It needs git and the package registries, and takes minutes, so pytest does not collect it.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, quote, urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

ROOT = Path(__file__).resolve().parents[2]
START_DEADLINE_S = 60

http = build_opener(ProxyHandler({}))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="sheetroom-install-") as folder:
        work = Path(folder)
        sources = {"wheel": str(build_wheel(work)), "git": f"git+{ROOT.as_uri()}"}
        commands = make_environment(work / "user")
        for name, source in sources.items():
            print(f"== Installing from {source}", flush=True)
            pip(commands, "install", "--no-compile", source)
            with demo(commands, work / f"{name}-data") as link:
                check_page(link)
                check_editing(link)
            pip(commands, "uninstall", "--yes", "sheetroom")  # Both have the same dependencies.
            print(f"== Installed from {name}: the demo room works", flush=True)


def build_wheel(work: Path) -> Path:
    """By way of an sdist, and with Node too old to use, so the build must fetch its own."""
    commands = make_environment(work / "builder")
    pip(commands, "install", "--no-compile", "build")
    python = commands / "python"
    env = dict(os.environ)
    if os.name == "posix":
        old_node = python.with_name("node")
        old_node.write_text("#!/bin/sh\necho 18.19.0\n")
        old_node.chmod(0o755)
        env["PATH"] = f"{old_node.parent}{os.pathsep}{env['PATH']}"
    subprocess.run([python, "-m", "build", "--outdir", work / "dist", ROOT], env=env, check=True)
    (wheel,) = (work / "dist").glob("*.whl")
    return wheel


def make_environment(venv: Path) -> Path:
    """Gives its folder of commands."""
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    return venv / ("Scripts" if os.name == "nt" else "bin")


def pip(commands: Path, *arguments: str) -> None:
    quietly = "--quiet", "--disable-pip-version-check"
    subprocess.run([commands / "pip", *quietly, *arguments], cwd=commands.parent, check=True)


@contextmanager
def demo(commands: Path, data: Path) -> Iterator[str]:
    """Runs `sheetroom demo`, and gives the link that it printed."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [commands / "sheetroom", "demo", "--port", str(port), "--data", data]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("SHEETROOM_", "PYTHON"))}
    log = commands.parent / "demo.log"
    with log.open("wb") as output:
        server = subprocess.Popen(command, cwd=log.parent, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_DEADLINE_S
        link = re.compile(rf"(http://127\.0\.0\.1:{port}/r/\S+#token=\S+)\s")
        while not ((found := link.search(log.read_text("utf-8"))) and is_serving(port)):
            assert server.poll() is None, "The demo stopped"
            assert time.monotonic() < deadline, "The demo printed no link, or is not serving"
            time.sleep(0.05)
        yield found[1]
    except BaseException:
        print(log.read_text("utf-8"))
        raise
    finally:
        server.terminate()
        server.wait()


def is_serving(port: int) -> bool:
    try:
        http.open(f"http://127.0.0.1:{port}/healthz", timeout=5).close()
    except OSError:
        return False
    return True


def check_page(link: str) -> None:
    with http.open(link, timeout=30) as page:
        assert page.headers.get_content_type() == "text/html"
        assets = re.findall(r'(?:src|href)="([^"]+\.(js|css))"', page.read().decode())
    assert {kind for _, kind in assets} == {"js", "css"}, f"The page names only {assets}"
    for path, kind in assets:
        with http.open(urljoin(link, path), timeout=30) as asset:
            served_as = asset.headers.get_content_type()
            assert served_as.endswith("css" if kind == "css" else "javascript"), (path, served_as)
            assert asset.read(), f"{path} is empty"


def check_editing(link: str) -> None:
    parts = urlsplit(link)
    api = urljoin(link, f"/api/rooms/{parts.path.removeprefix('/r/')}")
    token = parse_qs(parts.fragment)["token"][0]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(route, body=None):
        request = Request(api + route, body and json.dumps(body).encode(), headers)
        with http.open(request, timeout=60) as response:
            return json.load(response)

    room = call("")
    sheet = room["sheets"][0]["name"].replace("'", "''")
    number, formula = f"'{sheet}'!Z900", f"'{sheet}'!Z901"
    changes = [
        {"cell": number, "base_version": 0, "value": 21},
        {"cell": formula, "base_version": 0, "formula": "=Z900*2"},
    ]
    edit = {"type": "edit", "op_id": uuid.uuid4().hex, "as_of": room["version"]}
    receipt = call("/commands", {**edit, "changes": changes})
    assert receipt.get("status") == "applied", receipt
    cells = call(f"/cells?range={quote(formula)}")["cells"]
    assert [cell["value"] for cell in cells] == [42], cells


if __name__ == "__main__":
    main()
