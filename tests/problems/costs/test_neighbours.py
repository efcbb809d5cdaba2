import numpy as np
import pytest
from support import euclidean_matrix

from nextpick.problems.costs.cheapest import cheapest_edges
from nextpick.problems.costs.hilbert import curve_order
from nextpick.problems.costs.metrics import of_matrix, prepare
from nextpick.problems.costs.neighbours import nearest_points


def flat(points):
    return np.c_[points, np.zeros(len(points))]


@pytest.mark.parametrize("size", [6, 13, 25, 100, 777])
@pytest.mark.parametrize("grid", [None, 6])
def test_the_nearest_are_those_of_brute_force(rng, size, grid):
    points = rng.random((size, 3)) if grid is None else rng.integers(grid, size=(size, 3)) * 1.0
    matrix = euclidean_matrix(points) + np.diag(np.full(size, np.inf))
    for near in (
        nearest_points(points, 5),
        cheapest_edges(of_matrix(euclidean_matrix(points)), 5),
    ):
        assert np.take_along_axis(matrix, near, 1) == pytest.approx(np.sort(matrix)[:, :5])


def test_each_quadrants_nearest_is_listed(rng):
    points = flat(np.concatenate([rng.random((150, 2)), 100 + rng.random((150, 2))]))
    near, matrix = nearest_points(points, 6, quadrants=True), euclidean_matrix(points)
    for city, offsets in enumerate(points[None, :, :2] - points[:, None, :2]):
        for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            inside = np.flatnonzero((offsets * signs > 0).all(axis=1))
            assert not len(inside) or inside[matrix[city, inside].argmin()] in near[city]
    assert (np.diff(np.take_along_axis(matrix, near, 1)) > 0).all()
    assert (near[:150] >= 150).any()


def test_members_do_not_see_each_other_or_their_excluded_point(rng):
    points, excluded = flat(rng.random((43, 2))), np.roll(np.arange(43), -1)
    near = nearest_points(points, 4, offsets=np.array([0, 3, 3, 43]), excluded=excluded)
    assert near[0].tolist() == [2, 0, 0, 0]
    assert (near[3:] >= 3).all()
    assert (near != excluded[:, None]).all()


def test_the_curve_steps_from_cell_to_neighbouring_cell():
    cells = np.argwhere(np.ones((16, 16))) * 1.0
    assert (np.abs(np.diff(cells[curve_order(cells)], axis=0)).sum(axis=1) == 1).all()


def test_nn_descent_finds_nearly_all_of_the_nearest_vectors(rng):
    points = rng.standard_normal((1500, 12))
    matrix = euclidean_matrix(points) + np.diag(np.full(1500, np.inf))
    excluded = matrix.argmin(axis=1)
    near = cheapest_edges(prepare("euclidean", points), 5, excluded)
    wanted = matrix.argsort(axis=1)[:, 1:6]
    assert (near != excluded[:, None]).all()
    assert (near[:, :, None] == wanted[:, None]).any(axis=2).mean() > 0.98
