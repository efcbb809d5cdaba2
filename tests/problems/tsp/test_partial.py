import numpy as np
import pytest
from support import edge_set

from nextpick import TSP
from nextpick.core.budget import Budget
from nextpick.core.learning.ranking import rank
from nextpick.problems.tsp.construction.partial import PartialTours
from nextpick.problems.tsp.learning import residual, whole_graph

ALL = np.zeros(1, int)


def in_order(edges):
    return rank(np.zeros(len(edges), int), np.array(edges), -np.arange(len(edges)) * 1.0, 1)


def test_the_edge_rule_skips_third_edges_and_short_cycles(rng):
    partial = PartialTours([TSP(rng.random((5, 2)))], "edge", rng)
    taken = partial.commit(in_order([(0, 1), (1, 2), (0, 2), (1, 3), (3, 4), (2, 4)]), ALL)
    assert taken.tolist() == [4]
    assert edge_set(partial.solutions()[0]) == edge_set([0, 1, 2, 4, 3])


def test_the_path_rule_follows_the_best_edge_from_its_head(rng):
    points = rng.random((30, 2))
    partial = PartialTours([TSP(points)], "path", rng)
    path = [int(partial.fragments.heads[0])]
    pairs = np.column_stack(np.triu_indices(30, 1))
    scores = -np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
    partial.commit(partial.adapt(rank(np.zeros(len(pairs), int), pairs, scores, 1)), ALL)
    while rest := set(range(30)) - set(path):
        path.append(min(rest, key=lambda city: np.linalg.norm(points[city] - points[path[-1]])))
    assert edge_set(partial.solutions()[0]) == edge_set(path)


def test_heat_per_length_prefers_a_short_edge_of_half_the_probability(rng):
    partial = PartialTours([TSP([(0, 0), (1, 0), (0, 5)])], "heat_per_length", rng)
    ranking = rank(np.zeros(2, int), np.array([(0, 2), (0, 1)]), np.array([9.0, 0.0]), 1)
    assert partial.adapt(ranking).choices.tolist() == [[0, 1], [0, 2]]


@pytest.mark.parametrize("limit", [None, 0])
@pytest.mark.parametrize("spread", [1, 0])
def test_finishing_keeps_fixed_edges_even_when_late_or_all_in_one_place(rng, limit, spread):
    instance = TSP(spread * rng.random((30_000, 2)), fixed_edges=[(0, 9), (9, 77)])
    partial = PartialTours([instance], "edge", rng)
    partial.finish(Budget(limit))
    assert instance.objective(instance.check(partial.solutions()[0])) < 1.1 * 30_000**0.5


def test_the_residual_keeps_only_path_ends_and_links_them(rng):
    instance = TSP(rng.random((12, 2)), fixed_edges=[(3, 5), (5, 8), (8, 1)])
    graph = residual.encode(PartialTours([instance], "edge", rng))
    sources = dict(zip(graph.origins.tolist(), graph.origins[graph.sources].tolist(), strict=True))
    assert set(sources) == set(range(12)) - {5, 8}
    assert (sources[3][-1], sources[1][-1], sources[0][-1]) == (1, 3, 0)
    assert 1 not in sources[3][:-1]


def test_the_residual_ignores_position_and_units(rng):
    points = rng.random((40, 2))
    one, other = (
        residual.encode(PartialTours([TSP(each)], "edge", rng))
        for each in (points, 1e4 * points + 7)
    )
    assert one.edges == pytest.approx(other.edges, abs=1e-5)


def test_the_input_bit_marks_committed_edges_and_adds_none(rng):
    line = np.c_[np.arange(60), rng.random(60)]
    bare, graph = (
        whole_graph.encode_input_bit(PartialTours([TSP(line, fixed_edges=fixed)], "edge", rng))
        for fixed in ([], [(0, 1), (0, 59)])
    )
    assert graph.choices.tolist() == bare.choices.tolist()
    assert graph.choices[graph.edges[:, 1] == 1].tolist() == [[0, 1], [0, 1]]
    assert graph.nodes[[0, 1, 2, 59], 2].tolist() == [2, 1, 0, 1]


def test_the_table_of_input_bits_is_a_standardised_part_of_the_symmetric_graph(rng):
    tours = [TSP(rng.random((50, 2)), fixed_edges=[(0, 1), (2, 3)]) for _ in range(8)]
    partial = PartialTours(tours, "edge", rng)
    whole, table = whole_graph.encode_input_bit(partial), whole_graph.encode_input_bit_knn(partial)
    rows = np.searchsorted(whole.targets * 400 + whole.sources, table.targets * 400 + table.sources)
    restored = table.edges * whole_graph.EDGE_SCALES + whole_graph.EDGE_MEANS
    assert restored == pytest.approx(whole.edges[rows], abs=1e-6)
    assert abs(table.edges[..., 0].mean()) < 0.2
    assert 2.5 < table.edges[..., 0].std() < 3.5


def test_the_complete_graph_tags_twenty_neighbours_and_self(rng):
    graph = whole_graph.encode_complete(PartialTours([TSP(rng.random((30, 2)))], "edge", rng))
    assert graph.edges[:, 1:].reshape(30, 30, 3).sum(axis=1).tolist() == [[20, 1, 9]] * 30
