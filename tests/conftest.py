"""LIBSVM's own programs, and other people's data where it happens to lie beside the project."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--without-numba", action="store_true", help="as if it were not installed")


def pytest_configure(config):
    if config.getoption("--without-numba"):
        assert "svm_core.jit" not in sys.modules, "Too late: Numba is already in use."
        sys.modules["numba"] = None  # Importing it now raises ModuleNotFoundError.


@pytest.fixture
def libsvm(tmp_path, monkeypatch):
    """Run svm-train, svm-predict or svm-scale, in a scratch folder that is also the current one."""
    if not shutil.which("svm-train"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install libsvm-tools.")
    monkeypatch.chdir(tmp_path)
    return lambda command: subprocess.check_output(command.split(), text=True)


@pytest.fixture
def reference_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("The reference data is not part of the project.")
    return folder


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Have LibreOffice open files and save them again: `convert({name: bytes}, "xlsx")`."""
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install LibreOffice Calc.")
    profile = tmp_path_factory.mktemp("profile").as_uri()

    def convert(files, to, *options):
        source, saved = (tmp_path_factory.mktemp(name) for name in ("source", "saved"))
        for name, content in files.items():
            (source / name).write_bytes(content)
        command = ["soffice", f"-env:UserInstallation={profile}", "--headless", *options]
        command += ["--convert-to", to, "--outdir", saved, *(source / name for name in files)]
        subprocess.run(command, check=True, capture_output=True, timeout=120)
        return [next(saved.glob(f"{Path(name).stem}.*")).read_bytes() for name in files]

    return convert
