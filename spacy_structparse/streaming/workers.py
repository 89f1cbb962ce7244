"""Running a job on several processes, in order, with only a few batches under way."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from ..errors import InputError
from .job import Job, Result
from .passages import Passage

BATCHES_PER_WORKER = 3
# By any other method, each worker would import spaCy and torch and load the model again.
START_METHOD = "fork" if sys.platform == "linux" else None


def run_locally(job: Job, batches: Iterable[list[Passage]], processes: int) -> Generator[Result]:
    if processes > 1 and job.gpu_id >= 0:
        raise InputError("a GPU takes one process: leave out --processes")
    job.load()  # Fails early, and a forked worker inherits it.
    if processes == 1:
        yield from map(job, batches)
        return
    context = multiprocessing.get_context(START_METHOD)
    pool = ProcessPoolExecutor(processes, context, initializer=_follow_parent)
    try:
        started = (pool.submit(job, batch) for batch in batches)
        yield from (future.result() for future in ahead(started, processes))
    except BrokenProcessPool:
        raise InputError("a worker was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def ahead[T](tasks: Iterable[T], n_workers: int) -> Iterator[T]:
    """Each task in turn, once enough later ones have been started to keep the workers busy."""
    pending: deque[T] = deque()
    for task in tasks:
        pending.append(task)
        if len(pending) > BATCHES_PER_WORKER * n_workers:
            yield pending.popleft()
    yield from pending


def _follow_parent() -> None:
    """Leave interrupts to the parent, and end if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
