"""LIBSVM's own programs, and other people's data where it happens to lie beside the project."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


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
