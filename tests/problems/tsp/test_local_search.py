import itertools

import numba
import numpy as np
import pytest
from support import edge_set, euclidean_matrix, tour_length

from nextpick import TSP
from nextpick.core.budget import Budget
from nextpick.core.form import as_it_is
from nextpick.core.run import Run
from nextpick.problems.tsp.local_search.driving import whole_space
from nextpick.problems.tsp.local_search.iterated import BEST, descend, kick, new_search
from nextpick.problems.tsp.local_search.lin_kernighan import lin_kernighan_move as inlined
from nextpick.problems.tsp.local_search.tour import copy_tour, new_tour, reorder_segments, reverse


@numba.njit
def lin_kernighan_move(space, tour, chain, agenda, anchor, direction):
    return inlined(space, tour, chain, agenda, anchor, direction)


def space_of(instance):
    return whole_space(Run(as_it_is(instance), Budget()), np.arange(instance.size))


def arcs(tour):
    return set(zip(tour.tolist(), np.roll(tour, -1).tolist(), strict=True))


def test_a_reversal_wraps_around_the_array():
    tour = new_tour(np.arange(7))
    reverse(tour, 5, 5)
    assert tour.order.tolist() == [0, 6, 5, 3, 4, 2, 1]
    assert tour.order[tour.position].tolist() == list(range(7))


@pytest.mark.parametrize("count", [3, 4])
def test_reordering_replaces_the_cut_edges_and_reverses_none(count):
    for cuts in itertools.combinations(range(0, 18, 2), count):
        tour = new_tour(np.arange(18))
        reorder_segments(tour, np.array(cuts[::-1]))
        assert arcs(np.arange(18)) - arcs(tour.order) == {((cut - 1) % 18, cut) for cut in cuts}


@pytest.mark.parametrize("depth", [1, 3, 25])
def test_a_chain_gains_what_it_says_with_at_most_one_edge_more_than_its_depth(rng, depth):
    instance = TSP(rng.random((80, 2)))
    space, search, moves = space_of(instance), new_search(rng.permutation(80), rng, depth), 0
    for anchor, direction in itertools.product(range(80), (1, -1)):
        before = search.tour.order.astype(int)
        gain = lin_kernighan_move(
            space, search.tour, search.chain, search.agenda, anchor, direction
        )
        after = search.tour.order.astype(int)
        assert instance.objective(before) - instance.objective(after) == pytest.approx(gain)
        assert len(edge_set(before) - edge_set(after)) <= depth + 1
        moves += gain > 0
    assert moves > 20


def test_repeated_descent_at_depth_one_leaves_no_two_opt_move(rng):
    matrix = euclidean_matrix(rng.random((11, 2)))
    space, order, gain = space_of(TSP(distances=matrix)), rng.permutation(11), 1
    while gain:
        search = new_search(order, rng, depth=1, breadth=(10,))
        gain, order = descend(space, search, 10**6), search.tour.order.astype(int)
    for i, j in itertools.combinations(range(12), 2):
        other = np.r_[order[:i], order[i:j][::-1], order[j:]]
        assert tour_length(matrix, other) >= tour_length(matrix, order) - 1e-12


@pytest.mark.parametrize("symmetric", [True, False])
def test_kicks_save_what_they_say_and_keep_fixed_edges(rng, symmetric):
    matrix, start = rng.random((60, 60)), rng.permutation(60)
    matrix = matrix + matrix.T if symmetric else matrix
    fixed = start[:20].reshape(10, 2)
    space, search = space_of(TSP(distances=matrix, fixed_edges=fixed)), new_search(start, rng)
    descent = descend(space, search, 10**6)
    copy_tour(search.tour, search.best)
    kick(space, search, np.full(300, 0.01))
    saved = tour_length(matrix, start) - tour_length(matrix, search.best.order)
    assert search.savings[BEST] > 0
    assert saved == pytest.approx(descent + search.savings[BEST])
    assert {frozenset(edge) for edge in fixed.tolist()} <= edge_set(search.best.order)


def test_kicks_do_not_depend_on_how_they_are_sliced(rng):
    space, tours = space_of(TSP(rng.random((200, 2)))), []
    for pieces in ([120], [1, 50, 69]):
        search = new_search(np.arange(200), np.random.default_rng(1))
        descend(space, search, 10**6)
        for piece in pieces:
            kick(space, search, np.full(piece, 0.01))
        tours.append(search.tour.order.tolist())
    assert tours[0] == tours[1]


def test_kernels_release_the_gil():
    assert descend.targetoptions["nogil"]


def test_moves_that_are_switched_off_change_nothing(rng):
    space, search = space_of(TSP(rng.random((30, 2)))), new_search(np.arange(30), rng, depth=0)
    for anchor in range(30):
        assert not lin_kernighan_move(space, search.tour, search.chain, search.agenda, anchor, 1)
    kick(space, search, np.zeros(0))
    assert search.tour.order.tolist() == list(range(30))
