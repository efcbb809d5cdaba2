"""Set up a private environment in .venv, with pinned versions, and run a command in it.

python run.py nextpick solve examples/islands.tsp
python run.py pytest
"""

import os
import subprocess
import sys
import venv
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = Path(os.environ.get("NEXTPICK_VENV", ROOT / ".venv"))
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
# Solving needs no extra, and so no PyTorch.
EXTRAS = {"pytest": "[test]", "ruff": "[lint]", "mypy": "[lint,train]", "lint-imports": "[lint]"}
EXTRAS |= dict.fromkeys(("train", "export", "reproduce"), "[train]") | {"python": "[bench,train]"}


def main(command: list[str]) -> int:
    if not command:
        sys.exit(__doc__)
    extras = next((EXTRAS[word] for word in command[:2] if word in EXTRAS), "")
    pins = zlib.crc32(
        (ROOT / "constraints.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    )
    installed = HOME / f"installed{extras}-{pins}"
    if not installed.exists():
        print(f"Installing nextpick{extras} into {HOME}", file=sys.stderr)
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
        pip = [
            PROGRAMS / "python",
            "-m",
            "pip",
            "install",
            "--quiet",
            "--constraint",
            "constraints.txt",
        ]
        if failure := subprocess.call(
            [*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr
        ):
            return failure
        installed.touch()
    program = str(PROGRAMS / command[0])
    if os.name == "nt":  # There, exec would return to the prompt at once.
        return subprocess.call([program, *command[1:]])
    return os.execv(program, [program, *command[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
