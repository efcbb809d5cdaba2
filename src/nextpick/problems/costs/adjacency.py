"""A sparse matrix as adjacency lists in a single array, which fits where a ``Metric`` has one.

Each city has a header row that holds its number of edges, and then a row for each edge: the HEAD,
named by the row of its header, and the COST. A city's edges are sorted by their heads.
"""

import numpy as np

from nextpick.runtime.arrays import Floats, Ids, Ints, offsets_of
from nextpick.runtime.jit import inline, kernel

HEAD, COST = range(2)


def adjacency_lists(size: int, tails: Ints, heads: Ints, costs: Floats) -> tuple[Floats, Ids]:
    """Return the table and each city's header row. The edges must be sorted and distinct."""
    degrees = np.bincount(tails, minlength=size)
    headers, table = offsets_of(degrees + 1)[:-1], np.zeros((size + len(tails), 2))
    rows = np.arange(len(tails)) + tails + 1
    table[headers, HEAD], table[rows, HEAD], table[rows, COST] = degrees, headers[heads], costs
    return table, headers.astype(np.uint32)


def listed_edges(table: Floats, headers: Ids) -> tuple[Ints, Ints, Floats]:
    """Return the tails, heads and costs that ``adjacency_lists`` was given."""
    rows = np.delete(np.arange(len(table)), headers)
    tails = np.searchsorted(headers, rows) - 1
    return tails, np.searchsorted(headers, table[rows, HEAD]), table[rows, COST]


@inline
def degree_at(table: Floats, header: int) -> int:
    return int(table[header, HEAD])


@kernel
def cost_in(table: Floats, tail: int, head: int) -> float:
    """Return the cost between the cities with these header rows, or inf if there is no edge."""
    row, count = tail + 1, degree_at(table, tail)
    while count > 1:
        half = count // 2
        row += half * (table[np.uint64(row + half), HEAD] <= head)
        count -= half
    if count and table[row, HEAD] == head:
        return table[row, COST]
    return 0.0 if tail == head else np.inf
