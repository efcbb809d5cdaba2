import os

# The suite runs one process per core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """The path of a small labelled data set for a problem."""
    from nextpick.experiments.generate import Recipe, generate

    folder = tmp_path_factory.mktemp("labelled")

    def path_for(problem):
        path = folder / f"{problem}.jsonl"
        generate(Recipe(problem, 20 if problem == "tsp" else 40, optima=3), 32, path)
        return path

    return path_for
