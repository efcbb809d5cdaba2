"""Whether a network helps Auto, at equal time with inference included: learning_in_auto.py DATA"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import logit

import nextpick
from nextpick.core.form import as_it_is
from nextpick.core.learning.ranking import rank
from nextpick.core.run import Run
from nextpick.experiments.evaluate import half_interval
from nextpick.methods.decoding import predictor, prepare
from nextpick.problems.tsp.construction.first_tour import construct
from nextpick.problems.tsp.construction.partial import PartialTours
from nextpick.problems.tsp.eax.evolution import CANDIDATES, Evolution, Workers
from nextpick.problems.tsp.eax.population import set_member
from nextpick.problems.tsp.local_search.driving import iterate, whole_space
from nextpick.problems.tsp.local_search.iterated import descend, new_search
from nextpick.problems.tsp.local_search.space import cheapest_first, space_of
from nextpick.problems.tsp.mslc.heat import heatmap_of
from nextpick.problems.tsp.mslc.heatmaps import hottest
from nextpick.problems.tsp.recombination import LONGEST
from nextpick.problems.tsp.regions import improve_regions

SMALL = "tsp-small"
HOTTEST, CONFIDENT, NOISE, REBUILDING = 6, 0.995, 1.5, 0.2
# Cities, instances, seconds.
TRIALS = ((1000, 32, 0.25), (10_000, 4, 2.5))


def evolve(run: Run, cities: np.ndarray, evolution: Evolution) -> None:
    evolution.evolve(LONGEST)
    run.offer(cities[evolution.best])
    improve_regions(run, lambda *part: iterate(run, np.inf, *part), 6, run.instance.size)


@dataclass(frozen=True)
class Candidates:
    """New edges come from each city's hottest six, not from its ten neighbours."""

    def run(self, run: Run) -> None:
        construct(run)
        cities = run.best
        part = run.instance.among(cities, run.instance.fixed_edges)
        heatmap = heatmap_of(Run(as_it_is(part), run.budget), SMALL, nextpick.MSLCSettings())
        space = space_of(part.metric, True, hottest(heatmap, HOTTEST)[0], part.fixed_edges)
        evolve(run, cities, Evolution(cheapest_first(space), run.rng, run.budget, Workers()))


@dataclass(frozen=True)
class Fixing:
    """Confident edges are fixed, and Auto solves the smaller instance that they leave."""

    def run(self, run: Run) -> None:
        model, partial = prepare(run, SMALL, None)
        ranking = predictor(model, run.budget, run.rng)(partial)
        sure = np.array([(ranking.scores > logit(CONFIDENT)).sum()])
        partial.commit(ranking._replace(stops=sure), np.zeros(1, np.int64))
        left = Run(as_it_is(partial.residual(run.instance)), run.budget, int(run.rng.integers(99)))
        nextpick.Auto().run(left)
        edges = partial.open_cities()[0][left.instance.decisions(left.best)]
        partial.commit(ranked(edges, np.zeros(len(edges))), np.zeros(1, np.int64))
        run.offer(partial.solutions()[0])


@dataclass(frozen=True)
class Sampling:
    """The first members are drawn from the heatmap, not by nearest neighbours."""

    def run(self, run: Run) -> None:
        construct(run)
        cities, rng, budget = run.best, run.rng, run.budget
        part = run.instance.among(cities, run.instance.fixed_edges)
        model, empty = prepare(Run(as_it_is(part), budget), SMALL, None)
        heat = predictor(model, budget, rng)(empty)
        space = whole_space(run, cities, CANDIDATES)

        class Sampled(Evolution):
            def _initialise(self, population, end, keeps_order):
                made = 0
                while budget.elapsed < end:
                    partial = PartialTours([part], "edge", rng)
                    scores = heat.scores + NOISE * rng.gumbel(size=len(heat.scores))
                    partial.commit(ranked(heat.choices, scores), np.zeros(1, np.int64))
                    partial.finish(budget)
                    search = new_search(partial.solutions()[0], rng, 25, (2,))
                    descend(space, search, 100 * part.size)
                    set_member(space, population, made, search.tour)
                    made += 1
                return np.arange(made)

        evolve(run, cities, Sampled(space, rng, budget, Workers()))


@dataclass(frozen=True)
class Rebuilding:
    """The last fifth of the time goes to rebuilds by the default network, in place of search."""

    def run(self, run: Run) -> None:
        with run.within(reserve=REBUILDING * run.budget.left):
            nextpick.Auto().run(run)
        nextpick.Rebuild().run(run)


def ranked(edges: np.ndarray, scores: np.ndarray):
    return rank(np.zeros(len(edges), np.int64), edges, scores, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public instances")
    parser.add_argument("--skip", type=int, default=0, help="pass over so many instances")
    arguments = parser.parse_args()
    variants = {
        "`Auto()`": nextpick.Auto(),
        "candidates": Candidates(),
        "fixed edges": Fixing(),
        "sampled population": Sampling(),
        "rebuilds": Rebuilding(),
    }
    print(
        "| Gap % |", *(f"{size:,} cities ({count}), {limit} s |" for size, count, limit in TRIALS)
    )
    print("|---" * (len(TRIALS) + 1) + "|")
    for name, method in variants.items():
        cells = []
        for size, count, limit in TRIALS:
            path = arguments.data / f"uniform/tsp{size}.txt.gz"
            examples = nextpick.read_examples(path, limit=arguments.skip + count)[arguments.skip :]
            nextpick.solve(examples[0].instance, method, limit)  # Loads the kernels and the model.
            gaps = [
                100
                * (nextpick.solve(e.instance, method, limit, seed, 1).objective / e.reference - 1)
                for e in examples
                for seed in range(2)
            ]
            cells.append(f"{np.mean(gaps):.3f} ± {half_interval(gaps):.3f}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
