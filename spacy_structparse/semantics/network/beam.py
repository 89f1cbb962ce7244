"""Beam search, with all the hypotheses of all utterances in one batch."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from torch import Tensor


class Hypothesis(Protocol):
    @property
    def utterance(self) -> int: ...

    @property
    def score(self) -> float:
        """A log probability."""

    @property
    def is_complete(self) -> bool: ...


# From a row and one of its options, at a new score.
type Advance[H] = Callable[[int, int, float], H]


class Beam(NamedTuple):
    width: int
    margin: float  # A hypothesis this far behind the best is dropped.


def beam_search[H: Hypothesis](
    starts: Iterable[H], expand: Callable[[Sequence[H]], tuple[Tensor, Advance[H]]], beam: Beam
) -> list[H]:
    """The best complete hypotheses of each utterance.

    `expand` gives the log probabilities of their next steps, as (hypotheses, options).
    """
    width, margin = beam
    beams: dict[int, list[H]] = defaultdict(list)
    for start in starts:
        beams[start.utterance].append(start)
    while live := [h for kept in beams.values() for h in kept if not h.is_complete]:
        scores, advance = expand(live)
        top = scores.topk(min(width, scores.shape[1]))
        candidates: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
        for row, (steps, options) in enumerate(zip(*(t.tolist() for t in top), strict=True)):
            candidates[live[row].utterance] += [
                (live[row].score + step, row, option)
                for step, option in zip(steps, options, strict=True)
                if step > steps[0] - margin
            ]
        for utterance, found in candidates.items():
            old = beams[utterance]
            found += [(h.score, -1, n) for n, h in enumerate(old) if h.is_complete]
            found.sort(reverse=True)
            beams[utterance] = [
                old[option] if row < 0 else advance(row, option, score)
                for score, row, option in found[:width]
                if score >= found[0][0] - margin
            ]
    return [hypothesis for kept in beams.values() for hypothesis in kept]
