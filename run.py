"""Set Kontier up in .venv, then run it or its tests. Needs nothing but Python 3.11 or later.

python run.py demo      any `kontier` command
python run.py test      the tests; further words go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the project, unless these very requirements are installed already."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(requirements + extras.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Setting Kontier up in .venv. This takes a minute or two, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt"]
    if subprocess.run([*pip, "--editable", f".{extras}"], cwd=ROOT).returncode:
        sys.exit("The set-up failed; pip says why above.")
    stamp.touch()


def main(words: list[str]) -> int:
    """Run the tests or a command, and return its exit status."""
    if words[:1] == ["test"]:
        install("[dev]")
        return subprocess.run(
            [PYTHON, "-m", "pytest", "--numprocesses=auto", *words[1:]], cwd=ROOT
        ).returncode
    install("")
    return subprocess.run([PYTHON, "-m", "kontier", *words]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
