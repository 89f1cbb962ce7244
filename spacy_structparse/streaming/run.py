"""One pass of a job over its sources: batching, progress, the choice of workers, and problems."""

import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from ..errors import InputError
from ..neural.batching import batch_by_size
from .cluster import run_on_ray
from .job import Job
from .passages import Passage
from .sources import Sources
from .workers import run_locally

CHARACTERS_PER_BATCH, PASSAGES_PER_BATCH = 60_000, 1000


@dataclass
class Run:
    job: Job
    sources: Sources
    processes: int | None = None
    ray_address: str | None = None  # "local" starts an instance. None uses no Ray.
    show_progress: bool = False

    def __post_init__(self) -> None:
        self.n_problems = 0
        self.files = self.sources.find_files(self._on_problem)

    def is_complete(self) -> bool:
        """Whether nothing has been left out so far."""
        return not self.n_problems

    def results(self) -> Generator[Any]:
        """Each batch's data, in order. Problems go to standard error as they are met."""
        is_typed = self.sources.is_stdin and sys.stdin.isatty()
        passages = self.sources.read(self.files, self.job, self._on_problem)
        batches = batch_by_size(
            self._with_progress(passages) if self.show_progress and not is_typed else passages,
            lambda passage: len(passage.text) + len(passage.docbin),
            budget=CHARACTERS_PER_BATCH,
            max_items=1 if is_typed else PASSAGES_PER_BATCH,
        )
        if self.ray_address:
            results = run_on_ray(self.job, batches, self.ray_address, self.processes)
        else:
            results = run_locally(self.job, batches, 1 if is_typed else self.processes or 1)
        is_empty = True
        with closing(results):
            for data, problems in results:
                for problem in problems:
                    self._on_problem(problem)
                is_empty &= not data
                yield data
        if is_empty and self.n_problems:
            raise NoResultsError

    def _on_problem(self, problem: object) -> None:
        self.n_problems += 1
        tqdm.write(f"structparse: {problem}", sys.stderr)

    def _with_progress(self, passages: Iterator[Passage]) -> Iterator[Passage]:
        total = sum(file.stat().st_size for file in self.files if file.is_file())
        with tqdm(total=total, unit="B", unit_scale=True, leave=False) as bar:
            for passage in passages:
                yield passage
                bar.update(len(passage.text.encode()) + len(passage.docbin) + 1)


class NoResultsError(InputError):
    """All of the input had problems, which have been shown. So there is nothing to save."""
