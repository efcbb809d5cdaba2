"""A first tour, with neither a network nor search."""

from nextpick.core.run import Run
from nextpick.tsp.instance import TSP
from nextpick.tsp.one_way import nearest_neighbour_tour
from nextpick.tsp.partial import PartialTours


def construct(run: Run[TSP]) -> None:
    instance = run.instance
    if instance.symmetric:
        run.finish(PartialTours([instance], "edge", run.rng))
        return
    with run.stage("nearest_neighbour"):
        run.offer(nearest_neighbour_tour(instance))
