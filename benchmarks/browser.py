"""A real server and a real Chromium, for the page benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parents[1]


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-background-networking"]
        )


def streamlit_run(script: Path) -> list[str]:
    command = [sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true"]
    return [*command, "--server.address=localhost", "--browser.gatherUsageStats=false"]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[str], port_flag: str = "--server.port", path: str = "", port: int = 0
) -> Iterator[str]:
    """Run a server from an empty folder, and give its address."""
    port = port or free_port()
    url = f"http://localhost:{port}{path}"
    with tempfile.TemporaryDirectory() as folder:
        server = subprocess.Popen(
            [*command, f"{port_flag}={port}"], cwd=folder, stdout=subprocess.DEVNULL
        )
        try:
            wait_for(f"{url}/_stcore/health", server)
            yield url
        finally:
            server.kill()
            server.wait()


def wait_for(url: str, server: "subprocess.Popen[bytes]") -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1200):
        if server.poll() is not None:
            break
        try:
            direct.open(url, timeout=30).close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError("The server did not start.")
