"""The manual's nginx configuration, in front of two real servers."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from benchmarks.browser import ROOT, free_port, serving, wait_for
from tests.hosts.streamlit.test_playground import expect_board, pixel

MAIN = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}} http {{ {} }}"
LOG = "log_format seats '$cookie_svm_seat $upstream_addr'; access_log seats.log seats;"


def test_visitors_stick_to_their_process(browser, tmp_path, monkeypatch):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install nginx.")
    config = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/lecturing.md").read_text("utf-8"), re.S
    )[1]
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "lab")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = [sys.executable, "-c", "from svm_lab.cli.main import main; main()", "--no-browser"]
    with ExitStack() as stack:
        for usual in ("8501", "8502"):
            stack.enter_context(serving(command, "--port", "/lab", port := free_port()))
            config = config.replace(f"localhost:{usual}", f"127.0.0.1:{port}")
        config = config.replace("listen 8080", f"listen 127.0.0.1:{(front := free_port())}")
        folders = "".join(
            f"{kind}_temp_path {tmp_path};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(MAIN.format(LOG + folders + config))
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        stack.callback(nginx.terminate)
        wait_for(f"http://localhost:{front}/lab/_stcore/health", nginx)
        for _ in range(2):
            page = stack.enter_context(browser.new_context()).new_page()
            page.goto(f"http://localhost:{front}/lab/")
            page.wait_for_selector("[data-points]", timeout=120_000)
            page.mouse.click(*pixel(page, 3, -2.5))
            expect_board(page, points=61)
        for _ in range(24):
            wait_for(f"http://localhost:{front}/lab/_stcore/health", nginx)

    visits = {tuple(line.split()) for line in (tmp_path / "seats.log").read_text().splitlines()}
    assert len([seat for seat, _ in visits if seat != "-"]) == 2
    assert len({process for _, process in visits}) == 2
