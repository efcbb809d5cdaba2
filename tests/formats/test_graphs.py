import numpy as np
import pytest

from nextpick import InputError, read, solve

# A path 1-2-3-4, and a fifth vertex on its own.
FILES = {
    "a.col": "c a path\np edge 5 3\ne 1 2\ne 3 2\nc more\ne 3 4\ne 2 1\n",
    "twice.clq": "p col 5 6\r\ne 1 2\r\ne 2 3\r\ne 3 4\r\n",
    "a.gr": "p td 5 3\n1 2\n2 3\n3 4\n",
    "a.graph": "% a path\n5 3\n2\n1 3\n2 4\n3\n\n",
    "edge-weights.graph": "5 3 1\n2 9\n1 9 3 7\n2 7 4 1\n3 1",
    "a.mtx": "%%MatrixMarket matrix coordinate real general\n% a path\n"
    "5 5 5\n1 2 .5\n3 2 -1\n3 4 2\n5 5 1\n1 5 0\n",
}


@pytest.fixture
def load(tmp_path):
    def read_content(name, content, problem="mis"):
        (tmp_path / name).write_text(content)
        return read(tmp_path / name, problem)

    return read_content


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_graph(load, name):
    instance = load(name, FILES[name])
    assert instance.adjacency.edges().tolist() == [[0, 1], [1, 2], [2, 3]]
    assert (list(instance.labels), solve(instance).objective) == ([1, 2, 3, 4, 5], 3)
    with pytest.raises(InputError, match="--problem"):
        load(name, FILES[name], None)


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("# Edges: 3\n70\t5\n5 70\n900 70 1.5\n900 900\n", [5, 70, 900]),
        ("Roads\nlanes,Target,Source\n2,5,70\n1,70,900\n1,900,900\n", [5, 70, 900]),
        ("source,target\n5,70\n70,900\n900,900\n", [5, 70, 900]),
        ('From;To\nann;"b; c"\n"b; c";dee\ndee;dee\n', ["ann", "b; c", "dee"]),
    ],
)
def test_edge_lists_keep_their_names_and_loops(load, content, labels):
    instance = load("edges.txt", content)
    assert (instance.labels, instance.looped.tolist()) == (labels, [False, False, True])
    assert instance.adjacency.edges().tolist() == [[0, 1], [1, 2]]


def test_an_edge_list_is_not_taken_for_points(load):
    with pytest.raises(InputError, match="--problem"):
        load("edges.txt", "# Nodes: 3 Edges: 2\n1 2\n2 3\n", None)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.col", "p edge 3 2\nn 2 2.5\ne 1 2\ne 2 3\n"), ("a.graph", "3 2 10\n1 2\n2.5 1 3\n1 2\n")],
)
def test_vertex_weights(load, name, content):
    assert solve(load(name, content)).objective == 2.5


@pytest.mark.parametrize(
    ("clauses", "satisfied"), [("1 2 0 -1 0\n-2 3 0", 3), ("1 0 -1 0 1 -1 0", 2)]
)
def test_a_formulas_largest_set_counts_the_clauses_that_can_hold(load, clauses, satisfied):
    assert solve(load("a.cnf", f"p cnf 3 3\n{clauses}\n%\n0\n"), "exact").objective == satisfied


def test_the_complement_has_the_other_edges(load):
    edges = load("a.gr", "p td 4 3\n1 2\n2 3\n3 4\n").complement().adjacency.edges()
    assert np.array_equal(edges, [[0, 2], [0, 3], [1, 3]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.gr", "p td 5 3\n1 2\n2 3\n", "promises 3"),
        ("a.gr", "p td 5 2\n1 2\n2", "truncated"),
        ("a.gr", "p td 2 1\n1 3\n", "vertex 3, outside 1 to 2"),
        ("a.gr", "p td 99999999999 0\n", "past the limit"),
        ("a.graph", "5 3\n2\n1 3\n", "promises 3"),
        ("a.cnf", "p cnf 2 3\n1 2 0\n", "promises 3"),
        ("a.mtx", FILES["a.mtx"].replace("5 5 5", "5 6 5"), "square"),
        ("a.txt", "3 2\n1 2\n2 3\n", "may be an edge or the counts"),
        ("a.txt", "1 2\n3\n", "line 2"),
    ],
)
def test_a_bad_graph_file_names_its_cause(load, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load(name, content)
