"""Spreading independent tasks over processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

LARGEST_CHUNK = 32


def map_in_order(
    work: Callable[[Task], Outcome], tasks: Sequence[Task], executor: Executor | None
) -> Iterator[Outcome]:
    """On the executor or, without one, in this thread."""
    if executor is None:
        return map(work, tasks)
    return executor.map(work, tasks, chunksize=min(len(tasks) // 256 + 1, LARGEST_CHUNK))


@contextmanager
def local_workers(count: int) -> Iterator[Executor | None]:
    """Processes that never outlive this one. A single worker is this process itself."""
    if count == 1:
        yield None
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(count, context, initializer=_follow_parent)
    try:
        yield pool
    except BaseException:
        for worker in context.active_children():  # Their tasks may take hours.
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
