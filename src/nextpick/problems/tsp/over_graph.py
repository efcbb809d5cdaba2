"""A tour of some nodes of a graph, from each to the next by a shortest path."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np

from nextpick.core.errors import InputError
from nextpick.core.limits import MATRIX_CITIES
from nextpick.core.settings import require
from nextpick.problems.costs.roads import Roads
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Bools, Ints


class GraphTSP(TSP):
    """What ``TSP.over_graph`` returns. It explains the arguments."""

    item = "stop"

    def __init__(
        self,
        roads: Roads,
        stops: Iterable[Hashable] | None,
        closed: bool = True,
        start: Hashable | None = None,
        end: Hashable | None = None,
    ) -> None:
        require(not isinstance(stops, str), "stops must be a list of nodes, not one string")
        self.roads, self.stops = roads, _find(roads, stops)
        names = [roads.nodes[node] for node in self.stops.tolist()]
        for given in (start, end):
            require(given is None or given in names, f"the node {given!r} is not among the stops")
        first, last = (None if given is None else names.index(given) for given in (start, end))
        matrix = roads.costs_between(self.stops)
        for stop, other in _apart(np.isinf(matrix) & np.isinf(matrix.T)):
            raise InputError(f"no path joins stop {names[stop]!r} to stop {names[other]!r}")
        super().__init__(distances=matrix, labels=names, closed=closed, start=first, end=last)

    def walk_of(self, solution: Ints) -> list[Hashable]:
        """A closed walk ends at the node where it starts."""
        stops = self.stops[np.append(solution, solution[: self.closed and self.size > 1])]
        nodes = [node for path in self.roads.paths_along(stops) for node in path]
        return [self.roads.nodes[node] for node in (*stops[:1].tolist(), *nodes)]


def _find(roads: Roads, stops: Iterable[Hashable] | None) -> Ints:
    names = roads.nodes if stops is None else list(stops)
    MATRIX_CITIES.check(len(names))
    wanted = Counter(names)
    numbers = {node: number for number, node in enumerate(roads.nodes) if node in wanted}
    for name, count in wanted.items():
        require(name in numbers, f"the stop {name!r} is not a node of the graph")
        require(count == 1, f"the stop {name!r} is listed twice")
    return np.array([numbers[name] for name in names], np.int64)


def _apart(unjoined: Bools) -> list[tuple[int, int]]:
    """Return the stop that is joined to the fewest others and one of those, if there is one."""
    if not unjoined.any():
        return []
    stop = int(unjoined.sum(axis=1).argmax())
    return [(stop, int(unjoined[stop].argmax()))]
