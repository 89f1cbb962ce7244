"""Running a job as Ray tasks, each of which runs again if its worker dies.

Ray Data would retry for ever, and its one way to bound that is deprecated.
"""

import logging
import os
import re
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import Any

from ..errors import InputError
from .job import Job, Result
from .passages import Passage
from .workers import ahead

MAX_RETRIES = 3
_ADDRESS = re.compile(r"local|auto|.+:\d+")


def run_on_ray(
    job: Job, batches: Iterable[list[Passage]], address: str, processes: int | None
) -> Generator[Result]:
    """On the cluster at this address. "local" starts one that only this machine reaches."""
    # Ray prints its notices, such as of a worker's death, where the results may be going.
    with redirect_stdout(sys.stderr), _connected(address, processes) as ray:
        resources, on_gpu = ray.cluster_resources(), job.gpu_id >= 0
        if on_gpu and not resources.get("GPU"):
            raise InputError("Ray has no GPU; leave out --gpu-id")
        # A worker sees only the GPU that it is given. Without `max_calls`, it does one batch.
        shared = ray.put(replace(job, gpu_id=0) if on_gpu else job)
        task = ray.remote(name="Map", num_gpus=int(on_gpu), max_calls=0, max_retries=MAX_RETRIES)
        work = task(_work)
        started = (work.remote(shared, batch) for batch in batches)
        yield from map(ray.get, ahead(started, max(int(resources.get("CPU", 0)), 1)))


@contextmanager
def _connected(address: str, processes: int | None) -> Iterator[Any]:
    if not _ADDRESS.fullmatch(address):
        raise InputError(f"--ray-address {address}: expected HOST:PORT; Ray's usual port is 6379")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On Linux too: stay on loopback.
    try:
        import ray
        from ray.exceptions import RayError, RayTaskError
    except ImportError:
        raise InputError("--ray needs: pip install 'spacy-structparse[ray]'") from None
    local: Any = {"num_cpus": processes, "include_dashboard": False} if address == "local" else {}
    ray.init(address, **local, logging_level=logging.ERROR, log_to_driver=False)
    try:
        yield ray
    except RayTaskError as error:
        if isinstance(error.cause, InputError | OSError):
            raise InputError(f"on a Ray worker: {error.cause}") from None
        raise
    except RayError as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"Ray gave up on a batch, perhaps for lack of memory: {reason}") from None
    finally:
        ray.shutdown()


def _work(job: Job, batch: list[Passage]) -> Result:
    return job(batch)
