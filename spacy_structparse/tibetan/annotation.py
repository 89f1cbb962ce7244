"""Writing a batch's prediction onto its Docs, and the `._.` names that read it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc, Span, Token

from ..errors import InputError
from ..neural.ragged import Bools, Ints, following, preceding
from ..spans import keep_aligned, store_spans, stored_spans
from .analysis import Analysis
from .clauses import ALWAYS, ASK, NEVER, Clauses
from .splitting import split_tokens
from .texts import text_length

SPANS_KEY = "tibetan_dependencies.v1"
PROBABILITY = "sent_start_prob"
LONGEST_WORDS = 12  # Characters, on average. Longer tokens are clauses, as spaCy's tokenizer gives.
keep_aligned(SPANS_KEY)


def register_extensions() -> None:
    Token.set_extension(PROBABILITY, getter=probability, setter=set_probability, force=True)
    Doc.set_extension("dependency_spans", getter=dependency_spans, force=True)


def probability(token: Token) -> float:
    """That a sentence starts at this token."""
    return token.doc.user_data.get(_key(token.idx), 0.0)


def set_probability(token: Token, value: float) -> None:
    token.doc.user_data[_key(token.idx)] = value


def _key(offset: int) -> Any:
    """Where spaCy keeps a token's value, and so where `Doc.from_docs` finds it to shift."""
    return "._.", PROBABILITY, offset, None


def dependency_spans(doc: Doc) -> list[Span]:
    """The tokens that hold each predicted argument of a verb, labelled with its relation."""
    return list(stored_spans(doc, SPANS_KEY)) if SPANS_KEY in doc.spans else []


def can_hold_spans(doc: Doc) -> bool:
    """Whether its tokens are words or syllables."""
    return 0 < text_length(doc) <= LONGEST_WORDS * len(doc)


def annotate(
    docs: list[Doc],
    analysis: Analysis | None,
    first_offset: int,
    relations: Sequence[str],
    *,
    threshold: float,
    overwrite: bool,
) -> list[Doc]:
    """Set sentence starts, their probabilities and the dependency spans.

    The Docs' texts lie end to end in the analysis, from this offset.
    """
    firsts = list(accumulate(map(text_length, docs), initial=first_offset))
    cuts, probabilities, arcs = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, 4), np.int64)
    if analysis is not None:
        clauses, prediction = analysis
        is_open = clauses.rule != NEVER
        cuts, probabilities = clauses.cuts[is_open], prediction.boundaries[is_open]
        arcs = _labelled_runs(clauses, prediction.relations)
    cuts_from, arcs_from = (at.searchsorted(firsts).tolist() for at in (cuts, arcs[:, 0]))
    annotated = []
    for n, doc in enumerate(docs):
        own, spans = slice(cuts_from[n], cuts_from[n + 1]), []
        holds_spans = can_hold_spans(doc)
        if len(doc):
            own_cuts = cuts[own] - firsts[n]
            doc = _set_starts(doc, own_cuts[probabilities[own] > threshold], overwrite)
            starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
            _set_probabilities(doc, starts, own_cuts, probabilities[own])
        if holds_spans:
            own_arcs = arcs[arcs_from[n] : arcs_from[n + 1]]
            found = _exact_spans(starts + firsts[n], lengths, own_arcs)
            spans = [Span(doc, start, end, relations[label]) for start, end, label in found]
        store_spans(doc, SPANS_KEY, spans)
        annotated.append(doc)
    return annotated


def _set_starts(doc: Doc, starts: Ints, overwrite: bool) -> Doc:
    token_offsets, given = _offsets_and_starts(doc)
    is_parsed = doc.has_annotation("DEP")
    if overwrite and is_parsed:
        raise InputError("the sentences of a dependency-parsed Doc cannot be overwritten")
    if overwrite or not (is_parsed or (len(doc) > 1 and ASK not in given)):
        if len(inside := starts[~_are_among(starts, token_offsets)]):
            doc = split_tokens(doc, inside)
            token_offsets, given = _offsets_and_starts(doc)
        decided = np.full(len(doc), NEVER)
        decided[0] = decided[token_offsets.searchsorted(starts)] = ALWAYS
        column: Any = decided if overwrite else np.where(given == ASK, decided, given)
        doc.from_array([SENT_START], column.astype(np.uint64))
    return doc


def _set_probabilities(doc: Doc, token_offsets: Ints, cuts: Ints, values: np.ndarray) -> None:
    at_token = _are_among(cuts, token_offsets)
    found = zip([0, *cuts[at_token].tolist()], [1.0, *values[at_token].tolist()], strict=True)
    doc.user_data.update({_key(offset): value for offset, value in found})


def _offsets_and_starts(doc: Doc) -> Ints:
    return doc.to_array([IDX, SENT_START]).astype(np.int64).T


def _are_among(values: Ints, ordered: Ints) -> Bools:
    return ordered[ordered.searchsorted(values, side="right") - 1] == values


def _labelled_runs(clauses: Clauses, labels: Ints) -> Ints:
    """For each run of units that share a relation: its start, its end, its last unit's start,
    and the relation."""
    relation, units = (labels - 1) // 2, clauses.units
    continues = (labels % 2 == 0) & (relation == preceding(relation))
    continues[clauses.last_units - clauses.lengths + 1] = False
    first, last = ((labels > 0) & ~inside for inside in (continues, following(continues)))
    return np.array([units.starts[first], units.ends[last], units.starts[last], relation[first]]).T


def _exact_spans(token_starts: Ints, token_lengths: Ints, arcs: Ints) -> list[list[int]]:
    """The tokens and relation of each run whose tokens hold nothing else, but for a tsheg."""
    starts, ends, last_starts, relations = arcs.T
    first, last = (token_starts.searchsorted(at, side="right") - 1 for at in (starts, last_starts))
    is_exact = (token_starts[first] == starts) & ((token_starts + token_lengths)[last] <= ends + 1)
    return np.array([first, last + 1, relations]).T[is_exact].tolist()
