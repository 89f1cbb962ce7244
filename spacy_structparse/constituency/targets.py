"""What the network should predict for a batch."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..neural.heads import UNKNOWN
from ..neural.ragged import Bools, Ints
from .distances import Bracket, Chain, collect_chains, gap_depths
from .parse import Parse


class Targets(NamedTuple):
    """Parses end to end. Positions count words over the whole batch."""

    starts_sentence: Bools
    tags: Ints
    depths: Ints  # Of the gap before each word; 0 where a sentence starts.
    chains: dict[tuple[int, int], int]  # Of each constituent.

    @classmethod
    def from_parses(
        cls, parses: Sequence[Parse], tag_ids: Mapping[str, int], chain_ids: Mapping[Chain, int]
    ) -> "Targets":
        tags: list[int] = []
        sentences: list[Bracket] = []
        brackets: list[Bracket] = []
        for parse in parses:
            first = len(tags)
            tags += [tag_ids[tag] if tag else UNKNOWN for tag in parse.tags]
            sentences += [(first + start, first + end, "") for start, end in parse.sentences()]
            brackets += [
                (first + start, first + end, label) for start, end, label in parse.brackets
            ]
        depths = np.array([0, *gap_depths(sentences + brackets, len(tags))])
        return cls(
            starts_sentence=depths == 0,
            tags=np.array(tags),
            depths=depths,
            chains={span: chain_ids[chain] for span, chain in collect_chains(brackets).items()},
        )
