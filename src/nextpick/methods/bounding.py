"""When a solve gets a bound, and with how much of its time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from nextpick.core.registry import toolkit_for
from nextpick.core.run import Run
from nextpick.core.threads import beside

# The most of the time left for a bound that nobody asked for, for one that was asked for, and for
# one on a thread of its own.
UNASKED_SHARE, ASKED_SHARE, SPARE_SHARE = 0.1, 0.4, 0.9
# A bound of any use takes about so many times as long as the first solution.
CONSTRUCTIONS_PER_BOUND = 15


def is_affordable(run: Run[Any], construction_seconds: float) -> bool:
    """Whether a bound would take about a tenth of the run or less."""
    if run.budget.time_limit is None:
        return toolkit_for(run.instance.kind).has_cheap_bound(run.instance)
    seconds = UNASKED_SHARE * run.budget.left * run.threads
    return seconds >= CONSTRUCTIONS_PER_BOUND * construction_seconds


@contextmanager
def with_bound(run: Run[Any], affordable: bool, closest: bool = False) -> Iterator[None]:
    """Find a bound if it is wanted or affordable: beside the block if a thread is spare, or first.

    Args:
        run: A run that has a solution.
        affordable: Whether to find one that the user has not asked for.
        closest: Whether to find the closest, as for a wanted gap of 0.
    """
    bound, asked = toolkit_for(run.instance.kind).bound, closest or run.wanted_gap is not None
    if bound is None or not (asked or affordable) or run.over or run.bounded:
        yield
        return
    run.bounded = True
    work = partial(bound.prepare(run), closest or run.wanted_gap == 0)
    # Without a limit, the moment at which a wanted gap is reached must not depend on timing.
    repeatable = run.budget.time_limit is None and bool(run.wanted_gap)
    if run.over:
        yield
    elif run.threads > 1 and not repeatable:
        with beside(run, partial(work, run.budget.child(SPARE_SHARE))):
            yield
    else:
        budget = run.budget.child(ASKED_SHARE if asked else UNASKED_SHARE)
        with run.stage("bound"), beside(run, partial(work, budget)):
            pass
        yield
