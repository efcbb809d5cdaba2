"""Install from a wheel and from a git URL, and time the command outside the checkout.

python benchmarks/installed.py FILE OPTIMUM
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def timed(folder: Path, *command: object) -> tuple[float, subprocess.CompletedProcess]:
    started = time.perf_counter()
    done = subprocess.run(
        [str(part) for part in command], cwd=folder, check=True, capture_output=True, text=True
    )
    return time.perf_counter() - started, done


def main(file: Path, optimum: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        timed(folder, sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT)
        timed(folder, sys.executable, "-m", "venv", "env")
        pip, nextpick = folder / "env/bin/pip", folder / "env/bin/nextpick"
        for name, source in (
            ("wheel", next(folder.glob("*.whl"))),
            ("git", f"git+{ROOT.as_uri()}"),
        ):
            timed(folder, pip, "install", source)
            runs = {
                "first run": ["--time-limit", 1],
                "second run": ["--time-limit", 1],
                "first greedy": ["--method", "greedy"],
                "second greedy": ["--method", "greedy"],
            }
            for run, options in runs.items():
                seconds, done = timed(folder, nextpick, "solve", file, "--json", *options)
                gap = 100 * (json.loads(done.stdout)["objective"] / optimum - 1)
                print(f"{name}, {run}: {seconds:.2f} s, gap {gap:.2f}%. {done.stderr.strip()}")
            print(f"{name}, --help: {timed(folder, nextpick, '--help')[0]:.2f} s", flush=True)
            timed(folder, pip, "uninstall", "--yes", "nextpick")
            for cached in folder.glob("env/lib/*/site-packages/nextpick/**/*.nb?"):
                cached.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), float(sys.argv[2]))
