"""From a batch of passages to a result. A job is plain data, so it can go to a worker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, BinaryIO, ClassVar, NamedTuple
from uuid import UUID, uuid4

import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..loading import load_pipeline
from ..tokenizing import tokenize
from .passages import MAX_PASSAGE, Cuts, Passage, read_stream

MAX_NEW_STRINGS = 200_000  # Words past these are forgotten after each batch.


class Result(NamedTuple):
    data: Any  # What the job's `combine` gave.
    problems: list[str]


@dataclass(frozen=True, kw_only=True)
class Job:
    """The steps are `read`, `make_doc`, the pipeline, `render`, `combine` and `finish`.

    The first and the last run in the main process.
    """

    factory: ClassVar[str]

    model: str | None = None
    gpu_id: int = -1
    run_id: UUID = field(default_factory=uuid4)  # A worker may outlive a run, and a model change.

    @property
    def cuts(self) -> Cuts:
        """How to read text: by default, in lines."""
        return None

    def read(self, data: BinaryIO, source: str) -> Iterator[Passage]:
        return read_stream(data, source, self.cuts)

    def configure(self, pipe: Any) -> None:
        """Apply the job's settings to its component."""

    def adapt(self, nlp: Language) -> None:
        """Change the rest of the pipeline."""

    def make_doc(self, nlp: Language, text: str) -> Doc:
        return tokenize(nlp, text)

    def render(self, doc: Doc, passage: Passage) -> Any:
        """What to keep of an annotated passage."""
        raise NotImplementedError

    def render_refused(self, nlp: Language, passage: Passage) -> Any:
        """What stands for a passage that any step has refused."""
        return self.render(nlp(""), passage)

    def process(self, nlp: Language, passages: Sequence[Passage]) -> list[Any]:
        """The steps from `make_doc` to `render`."""
        docs = nlp.pipe([self.make_doc(nlp, passage.text) for passage in passages])
        return [self.render(*pair) for pair in zip(docs, passages, strict=True)]

    def combine(self, rendered: list[Any]) -> Any:
        """What to send back for a batch. It may hold no Doc."""
        return rendered

    def finish(self, batches: Iterable[Any]) -> Iterable[bytes]:
        """What to write, from each batch's result in order."""
        return batches

    def load(self) -> tuple[Language, int]:
        """The pipeline, loaded once in each process, and how many strings it came with."""
        return _load(self)

    def __call__(self, passages: Sequence[Passage]) -> Result:
        nlp, n_strings = self.load()
        problems: list[str] = []
        is_full = len(nlp.vocab.strings) > n_strings + MAX_NEW_STRINGS
        with nlp.memory_zone() if is_full else nullcontext():
            return Result(self.combine(self._attempt(nlp, passages, problems.append)), problems)

    def _attempt(
        self, nlp: Language, passages: Sequence[Passage], on_problem: Callable[[str], None]
    ) -> list[Any]:
        try:
            return self.process(nlp, passages)
        except InputError as error:
            first, *others = passages
            if not others:
                place = f", character {first.offset:,}" if first.kind == "text" else ""
                is_placed = str(error).startswith(first.source) and not place
                on_problem(str(error) if is_placed else f"{first.source}{place}: {error}")
                return [self.render_refused(nlp, first)]
        return [item for one in passages for item in self._attempt(nlp, [one], on_problem)]


@lru_cache(maxsize=1)
def _load(job: Job) -> tuple[Language, int]:
    torch.set_num_threads(1)  # Processes use cores better.
    nlp, pipe = load_pipeline(job.model, job.factory, job.gpu_id)
    nlp.max_length = MAX_PASSAGE
    job.configure(pipe)
    job.adapt(nlp)
    return nlp, len(nlp.vocab.strings)
