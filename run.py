"""Run a command in this project's own environment, which is set up on first use.

python run.py pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up() -> None:
    """Install the project, unless that was done for the present setup.cfg."""
    wanted, installed = (ROOT / "setup.cfg").read_bytes(), ENVIRONMENT / "installed.cfg"
    if installed.exists() and installed.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}, which takes a few minutes once ...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [BIN / "python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}[dev]"]
    if subprocess.call(pip, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The installation failed.")
    installed.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("spacy-structparse needs Python 3.14 or newer.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    set_up()
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    sys.exit(subprocess.call([BIN / sys.argv[1], *sys.argv[2:]]))
