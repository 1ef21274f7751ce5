"""Install SVM Lab into .venv, then start it (`python run.py`) or test it (`python run.py test`).

Further arguments go to `svm-lab` or to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def can_import(module: str) -> bool:
    """Whether the environment's Python starts, and has this module."""
    try:
        check = subprocess.run([PYTHON, "-c", f"import {module}"], capture_output=True, check=False)
    except OSError:
        return False
    return check.returncode == 0


def prepare_environment() -> None:
    """Make .venv, unless it works already: the app may be running in it."""
    if not can_import("sys"):
        # A copy of the interpreter may not find its libraries, as with uv's and mise's on macOS.
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)
    elif not can_import("pip"):
        subprocess.call([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL)


def install(name: str, pip_arguments: list[str], sources: list[str]) -> None:
    """Skip pip if nothing has changed, so that later starts are quick and need no internet."""
    wanted = bytes(ROOT) + b"".join((ROOT / source).read_bytes() for source in sources)
    stamp = ENVIRONMENT / f"installed-{name}.stamp"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing the {name} into {ENVIRONMENT}. This takes a minute or so, once.", flush=True)
    prepare_environment()
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *pip_arguments], cwd=ROOT) != 0:
        sys.exit("The installation failed; pip's message above says why.")
    stamp.write_bytes(wanted)


def hand_over(command: list[str]) -> NoReturn:
    """Become the command, so that whatever ends this process ends the command too."""
    if os.name == "nt":  # There exec would return to the prompt, and leave the command running.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list[str]) -> NoReturn:
    install("app", ["--editable", "."], ["pyproject.toml", "requirements.txt"])
    if arguments[:1] != ["test"]:
        hand_over([str(PROGRAMS / "svm-lab"), *arguments])
    install("tools", ["--requirement", "requirements-dev.txt"], ["requirements-dev.txt"])
    os.chdir(ROOT)
    hand_over([str(PYTHON), "-m", "pytest", *arguments[1:]])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
