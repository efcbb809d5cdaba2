import numpy as np
import pytest
from support import edge_set, euclidean_matrix

from nextpick import TSP, solve
from nextpick.core.budget import Budget
from nextpick.core.form import as_it_is
from nextpick.core.run import Run
from nextpick.problems.tsp import pipeline, recombination, regions
from nextpick.problems.tsp.eax import first_tours
from nextpick.problems.tsp.eax.ab_cycles import find_ab_cycles
from nextpick.problems.tsp.eax.mating import UTMOST, mate_all, new_mating
from nextpick.problems.tsp.eax.population import add_member, new_population
from nextpick.problems.tsp.generators import clustered
from nextpick.problems.tsp.local_search.driving import whole_space
from nextpick.problems.tsp.local_search.iterated import new_search
from nextpick.problems.tsp.standard_form import standard_form

SIZE, MEMBERS = 160, 12


def instance_of(kind):
    rng = np.random.default_rng(0)
    points = rng.random((SIZE, 2))
    chains = [(city, city + 1) for city in range(40) if city % 4]
    noise = rng.random((SIZE, SIZE))
    return {
        "uniform": TSP(points),
        "heaps": TSP(rng.integers(4, size=(SIZE, 2)) * 100 + points.round(1)),
        "fixed edges": TSP(points, fixed_edges=chains),
        "path": standard_form(TSP(points[1:], closed=False, start=4)).instance,
        "non-metric": TSP(distances=noise + noise.T),
        "asymmetric": TSP(distances=euclidean_matrix(points) + noise / 20),
        "asymmetric path": standard_form(
            TSP(distances=noise[1:, 1:], closed=False, end=90, fixed_edges=chains)
        ).instance,
    }[kind]


def started(instance, greedy=False):
    rng = np.random.default_rng(1)
    space = whole_space(Run(as_it_is(instance), Budget()), np.arange(SIZE))
    population = new_population(space, MEMBERS)
    search = new_search(np.arange(SIZE), rng, depth=1)
    for member in range(MEMBERS):
        first_tours.begin(space, search, first_tours.short_edges(space) if greedy else None)
        add_member(space, population, member, search, Budget())
    return space, population, new_mating(SIZE, instance.symmetric, rng)._replace(effort=UTMOST)


def ring(rng):
    members = rng.permutation(MEMBERS)
    return np.column_stack([members, np.roll(members, 1)])


@pytest.mark.parametrize("temperature", [0.0, 0.3])
@pytest.mark.parametrize(
    "kind",
    ["uniform", "heaps", "fixed edges", "path", "non-metric", "asymmetric", "asymmetric path"],
)
def test_members_stay_feasible_keep_their_books_and_never_lengthen_when_cold(
    rng, kind, temperature
):
    instance = instance_of(kind)
    space, population, mating = started(instance)
    first = before = population.lengths.copy()
    for _ in range(20):
        mate_all(space, population, mating, ring(rng), temperature)
        lengths = [instance.objective(instance.check(order)) for order in population.orders]
        assert population.lengths == pytest.approx(lengths)
        assert temperature or (population.lengths <= before).all()
        assert (population.counts.sum(), population.counts.min()) == (MEMBERS * SIZE, 0)
        before = population.lengths.copy()
    assert before.min() < first.min() if not temperature else (before != first).any()


def test_the_cycles_are_exactly_the_edges_in_which_the_parents_differ():
    _, population, mating = started(instance_of("uniform"))
    count = find_ab_cycles(mating.cycles, *population.links[:2], False, mating.random)
    rows = mating.cycles.changes[: mating.cycles.offsets[count] : 2].tolist()
    ours, theirs = map(edge_set, population.orders[:2])
    assert len(rows) == len(ours - theirs) > 0
    assert {frozenset((city, old)) for city, old, _ in rows} == ours - theirs
    assert {frozenset((city, new)) for city, _, new in rows} == theirs - ours


def test_directed_cycles_give_each_tail_the_successor_that_it_has_in_the_donor():
    _, population, mating = started(instance_of("asymmetric"))
    count = find_ab_cycles(mating.cycles, *population.links[:2], True, mating.random)
    rows = mating.cycles.changes[: mating.cycles.offsets[count] : 2].tolist()
    ours, theirs = population.links[:2, :, 1].tolist()
    changes = [[city, ours[city], theirs[city]] for city in range(SIZE)]
    assert sorted(rows) == [row for row in changes if row[1] != row[2]] != []


def test_mating_does_not_depend_on_how_it_is_sliced(rng):
    tours, pairs = [], np.concatenate([ring(rng) for _ in range(8)])
    for cuts in ([], [1, 30]):
        space, population, mating = started(instance_of("uniform"))
        for piece in np.split(pairs, cuts):
            mate_all(space, population, mating, piece, 0.05)
        tours.append([edge_set(order) for order in population.orders])
    assert tours[0] == tours[1]


def test_auto_recombines_its_way_to_the_optimum(rng):
    instance = TSP(distances=euclidean_matrix(rng.random((130, 2))))
    result = solve(instance)
    assert [stage.name for stage in result.stages][-3:] == ["descent", "crossover", "kicks"]
    assert result.stages[-2].objective == pytest.approx(solve(instance, "exact").bound)


def test_threads_share_one_population_and_find_the_same_tour(rng):
    instance = TSP(rng.random((recombination.THREADED_SIZE, 2)))
    one, three = (solve(instance, threads=threads) for threads in (1, 3))
    assert one.solution.tolist() == three.solution.tolist()


@pytest.mark.parametrize("kind", ["uniform", "heaps", "fixed edges", "path"])
def test_greedy_members_are_feasible_and_differ(kind):
    instance = instance_of(kind)
    orders = started(instance, greedy=True)[1].orders
    assert len({instance.objective(instance.check(order)) for order in orders}) > MEMBERS // 2


@pytest.mark.parametrize("kind", ["uniform", "fixed edges", "path"])
@pytest.mark.parametrize("shortest", [-np.inf, 0.06])
def test_any_tour_of_a_subproblem_changes_the_whole_by_as_much(rng, kind, shortest):
    instance = instance_of(kind)
    tour = solve(instance, "plain").solution
    region = np.flatnonzero(instance.geometry[:, 0] < 0.5)
    part = regions.subproblem(instance, tour, region, shortest)
    small, given = instance.among(part.cities, part.fixed_edges), np.arange(len(part.places))
    for shift in range(4):
        order = np.roll(solve(small, "insertion", seed=shift).solution, shift)
        change = instance.objective(instance.check(part.expand(order))) - instance.objective(tour)
        assert change == pytest.approx(small.objective(order) - small.objective(given))
    assert 20 < small.size < SIZE


def test_regions_recombine_and_keep_their_fixed_edges(rng, monkeypatch):
    instance = TSP(rng.random((600, 2)), fixed_edges=[(0, 1), (1, 2), (7, 9)])
    whole = solve(instance).objective
    monkeypatch.setattr(pipeline, "REGION", 300)
    monkeypatch.setattr(pipeline, "ORDERED_SIZE", 300)
    stages = {stage.name: stage.objective for stage in solve(instance).stages}
    assert stages["crossover"] < min(stages["descent"], 1.01 * whole)


def test_a_large_tour_has_its_long_edges_mended_first(rng):
    stages = {stage.name: stage.objective for stage in solve(clustered(4000, rng)).stages}
    assert stages["descent"] > stages["long_edges"] > stages["crossover"]
