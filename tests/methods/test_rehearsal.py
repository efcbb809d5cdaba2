import importlib
import pkgutil
import sys

import numpy as np
import pytest
from numba.extending import is_jitted
from scipy.sparse import csr_array
from support import ROOT, euclidean_matrix, python, random_instance

import nextpick
from nextpick import MSLC, TSP, Beam, Greedy, InputError, Interrupted, solve
from nextpick.core.registry import METHODS, toolkit_for
from nextpick.methods import rehearsal

OPTIONS = {
    "greedy": [Greedy(commit=1)],
    "beam": [Beam(single_pass=True)],
    "mslc": [MSLC("rank", None, "paper", "difusco"), MSLC("diffusion", "gnn")],
}


def kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("nextpick.")]
    return {
        f"{value.__module__}.{value.__name__}": value
        for module in modules
        for value in vars(module).values()
        if is_jitted(value)
    }


def loaded():
    return {(name, types) for name, kernel in kernels().items() for types in kernel.signatures}


def callees():
    named = {name for each in kernels().values() for name in each.py_func.__code__.co_names}
    return {name for name, kernel in kernels().items() if kernel.__name__ in named}


def instances_of(problem):
    rng = np.random.default_rng(1)
    if problem != "tsp":
        makers = toolkit_for(problem).generators
        graphs = [makers[name](150, rng) for name in ("er", "rb", "mesh", "gadgets")]
        return [*graphs, type(graphs[0])(graphs[0].adjacency.edges(), rng.random(150))]
    points = rng.random((150, 2))
    matrix = euclidean_matrix(points)
    return [
        TSP(points[:40]),
        TSP(points, fixed_edges=[(0, 1)]),
        TSP(points, closed=False, start=0, end=1),
        TSP(points * 60, metric="haversine"),
        TSP(distances=matrix),
        TSP(distances=np.where(matrix < 0.5, matrix, np.inf)),
        TSP(distances=matrix[:40, :40] * rng.uniform(1, 2, (40, 40))),
        TSP(distances=csr_array(np.where(matrix < 0.3, matrix + points[:, 0], 0)), closed=False),
        TSP(rng.random((4100, 5))),
        TSP.over_graph(csr_array(matrix), range(9)),
        random_instance("tsp", 21_000),
    ]


def missed_by_rehearsal(problem, name):
    """For a new process, in which only the rehearsal has loaded kernels."""
    rehearsal.rehearse(problem, METHODS.find(name))
    instances = instances_of(problem)  # Making one uses the same kernels whatever the clock says.
    rehearsed = loaded()
    for instance in instances:
        for method in [name, *OPTIONS.get(name, [])]:
            for limit in (0, 0.2):
                try:
                    solve(instance, method, limit, threads=2)
                except InputError:
                    break
    # A kernel that others call is cached with them, without being loaded by itself.
    built_in = callees() - {name for name, _ in rehearsed}
    return sorted({name for name, _ in loaded() - rehearsed} - built_in)


def never_rehearsed():
    """For a new process: the kernels that neither a rehearsal nor another kernel calls."""
    for module in pkgutil.walk_packages(nextpick.__path__, "nextpick."):
        if (
            module.name.split(".")[1] in ("core", "runtime", "problems")
            and "attention" not in module.name
        ):
            importlib.import_module(module.name)
    for problem in ("tsp", "mis"):
        for method in map(METHODS.find, METHODS.shipped):
            rehearsal.rehearse(problem, method)
    return sorted(kernels().keys() - {name for name, _ in loaded()} - callees())


def in_new_process(call):
    return python(f"from methods.test_rehearsal import *; print({call})", cwd=ROOT / "tests").strip(
        "[]"
    )


@pytest.mark.parametrize(
    ("problem", "method"),
    [("tsp", method) for method in METHODS.shipped]
    + [("mvc", method) for method in METHODS.shipped if method not in ("mslc", "insertion")],
)
def test_no_limit_leads_a_method_to_a_kernel_that_its_rehearsal_missed(problem, method):
    assert not in_new_process(f"missed_by_rehearsal({problem!r}, {method!r})")


def test_some_rehearsal_reaches_every_kernel():
    assert not in_new_process("never_rehearsed()"), "add to the toolkit's samples"


@pytest.fixture
def marks(monkeypatch, tmp_path):
    """An empty folder for the marks, in a process that has rehearsed nothing."""
    monkeypatch.setattr(rehearsal, "cache_folder", lambda: tmp_path)
    rehearsal._rehearse_unless_marked.cache_clear()
    return tmp_path


def test_a_rehearsal_is_repeated_only_when_the_code_has_changed(marks, monkeypatch):
    rehearsals, counts = [], []
    monkeypatch.setattr(rehearsal, "rehearse", lambda *what: rehearsals.append(what))
    for edition in (b"old", b"old", b"new"):
        monkeypatch.setattr(rehearsal, "_edition", lambda edition=edition: edition)
        solve(random_instance("mis", 5), "plain")
        rehearsal._rehearse_unless_marked.cache_clear()
        counts.append(len(rehearsals))
    assert counts == [1, 1, 2]


def test_ctrl_c_in_a_rehearsal_ends_the_solve_and_leaves_no_mark(marks, monkeypatch):
    def interrupted(method, run):
        run.budget.interrupt()

    monkeypatch.setattr(Greedy, "run", interrupted)
    with pytest.raises(Interrupted) as caught:
        solve(random_instance("tsp", 30), "greedy")
    assert len(caught.value.result.solution) == 30
    assert not list(marks.iterdir())
