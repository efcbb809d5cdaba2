import numpy as np
import pytest
from support import edge_set, euclidean_matrix

from nextpick import TSP, solve
from nextpick.core.budget import Budget
from nextpick.tsp.crossover.mating import evolve, new_mating
from nextpick.tsp.crossover.population import add_member, new_population
from nextpick.tsp.search.driving import space_along
from nextpick.tsp.search.iterated import new_search
from nextpick.tsp.standard_form import standard_form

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
    }[kind]


def started(instance):
    rng = np.random.default_rng(1)
    space = space_along(instance, np.arange(SIZE), False, Budget())
    population, search = new_population(MEMBERS, SIZE), new_search(np.arange(SIZE), rng, depth=1)
    for member in range(MEMBERS):
        add_member(space, population, member, search, np.empty(SIZE + 1, np.int64))
    return space, population, new_mating(MEMBERS, SIZE, 10, 100.0, rng)


@pytest.mark.parametrize("kind", ["uniform", "heaps", "fixed edges", "path", "non-metric"])
def test_members_stay_feasible_never_lengthen_and_keep_their_books(kind):
    instance = instance_of(kind)
    space, population, mating = started(instance)
    first = before = population.lengths.copy()
    while evolve(space, population, mating, MEMBERS):
        lengths = [instance.objective(instance.check(order)) for order in population.orders]
        assert population.lengths == pytest.approx(lengths)
        assert (population.lengths <= before).all()
        assert (population.counts.sum(), population.counts.min()) == (MEMBERS * SIZE, 0)
        before = population.lengths.copy()
    assert before.min() < first.min()


def test_evolution_does_not_depend_on_how_it_is_sliced():
    tours = []
    for pieces in ([100], [1, 30, 69]):
        space, population, mating = started(instance_of("uniform"))
        for piece in pieces:
            evolve(space, population, mating, piece)
        tours.append([edge_set(order) for order in population.orders])
    assert tours[0] == tours[1]


def test_auto_recombines_its_way_to_the_optimum(rng):
    instance = TSP(distances=euclidean_matrix(rng.random((130, 2))))
    result = solve(instance)
    assert [stage.name for stage in result.stages][1:] == ["descent", "crossover", "kicks"]
    assert result.stages[2].objective == pytest.approx(solve(instance, "exact").bound)
