"""Turns a parent's links into a child's in place, and then keeps the child or undoes it."""

import numpy as np

from nextpick.problems.tsp.eax.ab_cycles import CITY, NEW, OLD
from nextpick.problems.tsp.eax.subtours import insert_sorted
from nextpick.problems.tsp.local_search.tour import Tour, position_of, relink, trace, wrap
from nextpick.runtime.arrays import Ids, Ints
from nextpick.runtime.jit import inline, kernel


@inline
def fits(links: Ids, changes: Ints, directed: bool) -> bool:
    """Return whether ``links`` has every edge that the changes cut, and none that they add."""
    fitting = True
    for row in range(0, len(changes), 2):
        change = changes[np.uint64(row)]
        other = links[np.uint64(change[CITY]), 1]
        one = links[np.uint64(change[CITY]), np.uint64(directed)]
        fitting &= (one == change[OLD]) | (other == change[OLD])
        fitting &= (one != change[NEW]) & (other != change[NEW])
    return fitting


@inline
def apply_changes(links: Ids, changes: Ints, directed: bool) -> None:
    """Replace each OLD neighbour by the NEW one, in ``links``."""
    for row in range(len(changes)):
        _change(links, changes, row, OLD, NEW, directed)


@inline
def undo_changes(links: Ids, changes: Ints, directed: bool) -> None:
    """Restore ``links`` to what it was before ``apply_changes``."""
    for row in range(len(changes) - 1, -1, -1):
        _change(links, changes, row, NEW, OLD, directed)


@inline
def _change(links: Ids, changes: Ints, row: int, old: int, new: int, directed: bool) -> None:
    if directed:  # In a subtour of two, both of a city's neighbours are the same.
        links[np.uint64(changes[row, CITY]), np.uint64(~row & 1)] = changes[row, new]
    else:
        relink(links, changes[row, CITY], changes[row, old], changes[row, new])


@kernel
def keep(links: Ids, tour: Tour, changes: Ints, touched: Ints) -> None:
    """Update ``tour`` to follow the child's links. ``touched`` is scratch space.

    The longest segment that has no change stays where it is, and only the rest is rewritten.
    """
    count, size = len(changes), len(tour.order)
    for row in range(count):
        insert_sorted(touched, row, position_of(tour, changes[row, CITY]))
    last, longest = touched[0], touched[0] + size - touched[count - 1]
    for row in range(1, count):
        if touched[row] - touched[row - 1] > longest:
            last, longest = touched[row], touched[row] - touched[row - 1]
    if longest < 2:
        trace(links, tour)
        return
    previous, city = tour.order[wrap(tour, last - 1)], tour.order[last]
    for step in range(last + 1, last + size - longest):
        previous, city = city, np.uint32(links[city, 0] ^ links[city, 1] ^ previous)
        position = np.uint64(step - size if step >= size else step)
        tour.order[position], tour.position[city] = city, position
