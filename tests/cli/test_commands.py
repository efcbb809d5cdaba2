import csv
import json
import os
import pty
import signal
import subprocess

import pytest
from support import FERRY_STOPS, ISLANDS, cli, command, python

from nextpick import read, read_tour

CONFIG = """
epochs = 2
[model]
problem = "mis"
network = { architecture = "sum_block", layers = 1, width = 8 }
[data]
train = "data/sets.jsonl"
validation = "data/sets.jsonl"
"""


def test_solve_prints_json_and_writes_a_tour_and_a_plot(tmp_path):
    tour, plot = tmp_path / "out.tour", tmp_path / "out.png"
    done = cli("solve", ISLANDS, "--time-limit", 0.2, "--json", "-o", tour, "--plot", plot)
    result, instance = json.loads(done.stdout), read(ISLANDS)
    fields = ["solution", "labels", "objective", "bound", "status", "seconds", "stages", "trace"]
    assert list(result) == [*fields, "gap"]
    assert result["status"] == "time_limit"
    assert result["labels"] == [city + 1 for city in result["solution"]]
    assert instance.objective(read_tour(tour, instance)) == result["objective"]
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_only_the_first_run_compiles_and_says_so_even_if_it_has_no_time_to_search(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (cli("solve", ISLANDS, "--time-limit", limit, env=env) for limit in (0, 1))
    assert [done.stderr.count("Compiling") for done in (first, second)] == [1, 0]
    assert (first.returncode, second.returncode) == (0, 0)


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_tour(tmp_path):
    screen, terminal = pty.openpty()
    arguments = command("solve", ISLANDS, "--time-limit", 120, "--json", "-o", tmp_path / "out")
    with subprocess.Popen(
        arguments,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"crossover" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    os.close(screen)
    assert (process.returncode, result["status"]) == (130, "interrupted")
    assert read_tour(tmp_path / "out", read(ISLANDS)).tolist() == result["solution"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.tsp"], "missing.tsp: no such file"),
        (["empty.tsp"], "empty.tsp: the file is empty"),
        (["cut.tsp"], "truncated"),
        (["whole.tsp", "-o", "whole.tsp"], "also uses that file"),
        (["whole.tsp", "-o", "nowhere/out.tour"], "no folder nowhere"),
        (["whole.tsp", "--plot", "out.xyz"], ".png"),
        (["whole.tsp", "--width", 3], "auto has no option 'width'"),
        (["whole.tsp", "--start", "Atlantis"], "no city is called"),
    ],
)
def test_a_fault_is_one_line_and_a_failing_exit(tmp_path, arguments, cause):
    text = ISLANDS.read_text()
    for name, content in {"empty": "", "cut": text[:500], "whole": text}.items():
        (tmp_path / f"{name}.tsp").write_text(content)
    done = cli("solve", *arguments, cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert cause in line
    assert (done.returncode, done.stdout) == (1, "")
    assert (tmp_path / "whole.tsp").read_text() == text


def test_help_loads_nothing_heavy():
    assert python("import sys, nextpick.cli.app; print('numpy' in sys.modules)") == "False"


def test_generate_train_evaluate_and_solve_fit_together(tmp_path):
    (tmp_path / "small.toml").write_text(CONFIG)
    cli("generate", "mis", "data/sets.jsonl", "--count", 6, "--size", 30, "--exact", cwd=tmp_path)
    assert "epoch 2:" in cli("train", "small.toml", cwd=tmp_path).stderr
    method = ["--method", "beam", "--width", 2, "--model", "runs/small"]
    done = cli("evaluate", "data/sets.jsonl", *method, "--json", "-o", "rows.csv", cwd=tmp_path)
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert json.loads(done.stdout)["gap"] == pytest.approx(sum(float(r["gap"]) for r in rows) / 6)
    cli("solve", "data/sets.jsonl", "--index", 4, *method, "-o", "set.txt", cwd=tmp_path)
    assert len((tmp_path / "set.txt").read_text().split()) == float(rows[4]["objective"])


def test_places_from_standard_input_as_a_path_with_every_picture(tmp_path):
    ends = ["--start", "gull bank", "--end", "#1"]
    pictures = ["--plot", "a.svg", "--plot-heatmap", "b.png", "--plot-convergence", "c.pdf"]
    text = FERRY_STOPS.read_text("utf-8")
    done = cli("solve", "-", *ends, *pictures, "--json", input=text, encoding="utf-8", cwd=tmp_path)
    labels = json.loads(done.stdout)["labels"]
    assert (labels[0], labels[-1], len(labels)) == ("Gull Bank", "Alder Quay", 12)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.svg", "b.png", "c.pdf"]
