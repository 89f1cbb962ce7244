"""What the network should predict for a batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..neural.ragged import Bools, Floats, Ints, offsets, ranges
from .classes import NO_CHAIN, Classes
from .distances import Bracket, collect_chains, gap_depths
from .labellers import Spans
from .parse import Parse
from .soft_targets import SPAN, TAG, WORD, SoftTargets, load_soft_targets

CERTAIN = 1000.0  # Gold distances lie so far apart that their softmax has no doubt.


class FunctionTargets(NamedTuple):
    """Constituents, with a column for each function."""

    starts: Ints
    ends: Ints
    present: Bools
    possible: Bools  # Whether the constituent has the function's label.


class Targets(NamedTuple):
    """Parses end to end. Positions count words over the whole batch."""

    starts_sentence: Bools
    depths: Ints  # Of the gap before each word; 0 where a sentence starts.
    spans: Spans  # Of the binarised trees.
    soft: SoftTargets  # A teacher's; or else the parse's own classes, with all the weight.
    functions: FunctionTargets

    @classmethod
    def from_parses(
        cls, parses: Sequence[Parse], taught: Sequence[Sequence | None], classes: Classes
    ) -> Targets:
        """`taught` has what a teacher stored for each parse, or None."""
        lengths = np.array([len(parse.words) for parse in parses])
        firsts = offsets(lengths)
        whole = Parse.join(parses)
        sentences: list[Bracket] = [(start, end, "") for start, end in whole.sentences()]
        depths = np.array([0, *gap_depths(sentences + whole.brackets, len(whole.words))])
        chains = {at: classes.chains[c] for at, c in collect_chains(whole.brackets).items()}

        soft = _certain(whole, depths, chains, classes)
        if any(is_taught := [stored is not None for stored in taught]):
            rows = ranges(firsts[is_taught], lengths[is_taught])
            loaded = load_soft_targets(list(filter(None, taught)), classes)
            soft.distances[rows], soft.classes[rows], soft.weights[rows] = loaded

        # A text with no function tags at all is taken to come from a treebank that has none.
        has_functions = np.repeat([bool(parse.functions) for parse in parses], lengths).tolist()
        tagged = {span: chain for span, chain in chains.items() if has_functions[span[0]]}
        spans = Spans.from_distances(soft.distances, depths == 0)
        return cls(depths == 0, depths, spans, soft, _functions(whole, tagged, classes))

    def chains(self, n_wrong: int) -> tuple[Ints, Floats]:
        """Weighted classes for the spans, for so many that are no constituents, and the words."""
        wrong = SoftTargets.blank(np.zeros(n_wrong, np.float32))
        wrong.classes[:, SPAN, 0], wrong.weights[:, SPAN, 0] = NO_CHAIN, 1

        def rows(right: np.ndarray, other: np.ndarray) -> np.ndarray:
            return np.concatenate([right[self.spans.splits, SPAN], other[:, SPAN], right[:, WORD]])

        return rows(self.soft.classes, wrong.classes), rows(self.soft.weights, wrong.weights)


def _certain(
    parse: Parse, depths: Ints, chains: dict[tuple[int, int], int], classes: Classes
) -> SoftTargets:
    soft = SoftTargets.blank((-CERTAIN * depths).astype(np.float32))
    spans = Spans.from_distances(soft.distances, depths == 0)
    starts, ends = spans.with_words(len(depths))
    found = [chains.get(at, NO_CHAIN) for at in zip(starts.tolist(), ends.tolist(), strict=True)]
    soft.classes[spans.splits, SPAN, 0] = found[: len(spans.splits)]
    soft.classes[:, WORD, 0] = found[len(spans.splits) :]
    soft.classes[:, TAG, 0] = [classes.tags.get(tag, 0) for tag in parse.tags]
    soft.weights[:, :, 0] = 1
    soft.weights[:, TAG, 0] = [bool(tag) for tag in parse.tags]
    return soft


def _functions(
    parse: Parse, chains: dict[tuple[int, int], int], classes: Classes
) -> FunctionTargets:
    possible = classes.functions_of_chain[list(chains.values())]
    present = np.zeros_like(possible)
    row_of = {span: row for row, span in enumerate(chains)}
    for (start, end, label), tags in parse.functions.items():
        for tag in tags:
            present[row_of[start, end], classes.functions[label, tag]] = True
    starts, ends = np.array(list(chains), dtype=np.int64).reshape(-1, 2).T
    return FunctionTargets(starts, ends, present, possible)
