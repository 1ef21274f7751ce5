"""run.py, in a folder of its own, with stand-ins for pip, pytest and the app."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="These use signals and symbolic links.")

APP = "import os, sys; print('serving', os.getpid(), flush=True); sys.stdin.read()"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "run.py", tmp_path)
    for name in ("pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        (tmp_path / name).touch()
    (tmp_path / "pip.py").write_text("import sys; print('pip', *sys.argv[1:])")
    (tmp_path / "pytest.py").write_text("import sys; print('pytest', *sys.argv[1:]); sys.exit(5)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path


@pytest.fixture
def running(checkout):
    """run.py, and the process number of the app that it has started."""
    venv.create(checkout / ".venv", symlinks=True)
    app = checkout / ".venv/bin/svm-lab"
    app.write_text(f'#!/bin/sh\nexec "{checkout}/.venv/bin/python" -c "{APP}"')
    app.chmod(0o755)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, checkout / "run.py"], **pipes) as process:
        yield process, next(int(line.split()[1]) for line in process.stdout if "serving" in line)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_ending_it_ends_the_app(running, name):
    process, app = running
    process.send_signal(getattr(signal, name))
    process.wait()
    assert not psutil.pid_exists(app)


def test_the_tests_start_beside_the_app_and_install_only_their_tools(checkout, running):
    def run_tests():
        command = [sys.executable, checkout / "run.py", "test", "-q"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    first, second = run_tests(), run_tests()
    installation = "pip install --quiet --requirement requirements-dev.txt"
    assert first.stdout.splitlines()[1:] == [installation, "pytest -q"]
    assert (second.stdout, second.returncode) == ("pytest -q\n", 5)
    assert running[0].poll() is None


def test_an_environment_whose_python_is_gone_gets_a_link_to_this_one(checkout, monkeypatch):
    spec = importlib.util.spec_from_file_location("run", checkout / "run.py")
    run = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(run)
    run.PROGRAMS.mkdir(parents=True)
    run.PYTHON.symlink_to(checkout / "uninstalled")
    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", lambda *_: None)  # It takes seconds.
    run.prepare_environment()
    assert run.PYTHON.is_symlink()
    assert run.can_import("sys")
