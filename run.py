"""Install SVM Lab into .venv, then start it (`python run.py`) or test it (`python run.py test`).

Further arguments go to `svm-lab` or to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install(target: str) -> None:
    """Skip pip if nothing has changed, so that later starts are quick and need no internet."""
    sources = ("pyproject.toml", "requirements.txt", "requirements-dev.txt")
    wanted = str(ROOT).encode() + b"".join((ROOT / name).read_bytes() for name in sources)
    stamp = ENVIRONMENT / f"installed{target}.stamp"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", target]
    if subprocess.call(pip, cwd=ROOT) != 0:
        sys.exit("The installation failed; pip's message above says why.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install(".[dev]")
        return subprocess.call([str(PROGRAMS / "pytest"), *arguments[1:]], cwd=ROOT)
    install(".")
    return subprocess.call([str(PROGRAMS / "svm-lab"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
