import shutil
from pathlib import Path

import pytest
from support import ROOT

from nextpick import Greedy, read, solve
from nextpick.training.config import read_config
from nextpick.training.loop import train

VERSION_1 = ROOT / "tests/fixtures/version1"
ANSWER = [4, 6, 14]


@pytest.mark.parametrize("name", ["model.onnx", "best.safetensors", "last.safetensors"])
def test_a_version_1_model_still_gives_its_answer(name):
    result = solve(read(VERSION_1 / "sets.jsonl", index=0), Greedy(VERSION_1 / name))
    assert result.solution.tolist() == ANSWER


def test_a_version_1_run_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(VERSION_1, tmp_path / "run"))
    steps = []
    train(read_config(Path("config.toml")), Path(), watch=lambda _, at: steps.append(at.steps))
    assert steps == [3, 4]
