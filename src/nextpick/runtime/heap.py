"""A binary min-heap for compiled kernels. The caller keeps the count of its entries."""

from typing import NamedTuple

import numpy as np

from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline


class Heap(NamedTuple):
    keys: Floats
    items: Ints


def new_heap(capacity: int) -> Heap:
    return Heap(np.empty(capacity), np.empty(capacity, np.int64))


@inline
def push(heap: Heap, count: int, key: float, item: int) -> None:
    """Add an entry to a heap that holds ``count``."""
    keys, items = heap
    place = count
    while place and keys[np.uint64(place - 1 >> 1)] > key:
        parent = np.uint64(place - 1 >> 1)
        keys[np.uint64(place)], items[np.uint64(place)] = keys[parent], items[parent]
        place = place - 1 >> 1
    keys[np.uint64(place)], items[np.uint64(place)] = key, item


@inline
def pop(heap: Heap, count: int) -> tuple[float, int]:
    """Remove and return the least key, with its item, from a heap that holds ``count``."""
    keys, items = heap
    least, last, place = (keys[0], items[0]), count - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += keys[np.uint64(child + 1)] < keys[np.uint64(child)]
        if keys[np.uint64(child)] >= keys[last]:
            break
        keys[np.uint64(place)], items[np.uint64(place)] = keys[child], items[child]
        place = child
    keys[place], items[place] = keys[last], items[last]
    return least
