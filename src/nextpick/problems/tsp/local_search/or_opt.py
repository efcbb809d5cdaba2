"""Or-opt for segments of any length: the 3-opt move in which two adjacent segments change places.

    a a' … b b' … c c'   becomes   a b' … c a' … b c'

It reverses nothing, so it is the one move here that suits the asymmetric TSP.

Or (1976), "Traveling salesman-type combinatorial problems and their relation to the logistics of
regional blood banking", PhD thesis, Northwestern University.
"""

from nextpick.problems.costs.metrics import distance
from nextpick.problems.tsp.local_search.space import Space, beats_rounding, candidate, is_fixed
from nextpick.problems.tsp.local_search.tour import (
    Tour,
    beside,
    position_of,
    reorder_segments,
    steps_between,
)
from nextpick.runtime.agenda import Agenda, push
from nextpick.runtime.arrays import Ints
from nextpick.runtime.jit import inline


@inline
def or_opt_move(
    space: Space, tour: Tour, cuts: Ints, agenda: Agenda, a: int, direction: int
) -> float:
    """Apply the first improving move that cuts an edge at ``a``, and return its gain, or else 0.

    Changes ``tour`` in place, and pushes the six cities on ``agenda``. ``cuts`` is scratch space.
    On an asymmetric TSP, ``direction`` must be 1.
    """
    after_a = beside(tour, a, direction)
    if is_fixed(space, a, after_a):
        return 0.0
    cut_a = distance(space.metric, a, after_a)
    for b_slot in range(space.candidates.shape[1]):
        if space.costs[a, b_slot] >= cut_a:
            break
        after_b = candidate(space, a, b_slot)
        b = beside(tour, after_b, -direction)
        if is_fixed(space, b, after_b):
            continue
        cut_b = distance(space.metric, b, after_b)
        gain = cut_a - space.costs[a, b_slot] + cut_b
        room = steps_between(tour, after_b, a, direction)
        for c_slot in range(space.candidates.shape[1]):
            if space.costs[b, c_slot] >= gain:
                break
            after_c = candidate(space, b, c_slot)
            c = beside(tour, after_c, -direction)
            in_order = 0 < steps_between(tour, after_b, after_c, direction) <= room
            if not in_order or is_fixed(space, c, after_c):
                continue
            cut_c = distance(space.metric, c, after_c)
            closed = gain - space.costs[b, c_slot] + cut_c - distance(space.metric, c, after_a)
            if beats_rounding(closed, abs(cut_a) + abs(cut_b) + abs(cut_c)):
                for index, edge in enumerate(((a, after_a), (b, after_b), (c, after_c))):
                    cuts[index] = position_of(tour, edge[1] if direction == 1 else edge[0])
                    push(agenda, edge[0])
                    push(agenda, edge[1])
                reorder_segments(tour, cuts[:3])
                return closed
    return 0.0
