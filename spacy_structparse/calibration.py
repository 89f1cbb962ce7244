"""Making a score the probability of being right (Platt, 1999)."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from spacy.language import Language
from spacy.training import Example

from .pipe import BundledPipe

PRIOR_WEIGHT = 3.0  # Keeps a fit to a few examples near the prior.


def fit_logistic(
    inputs: np.ndarray,
    are_right: Sequence[bool] | np.ndarray,
    prior: Sequence[float],
    prior_weight: Sequence[float] | float = PRIOR_WEIGHT,
) -> list[float]:
    """The weights of a logistic regression on (examples, inputs), by Newton's method."""
    weights = np.zeros(len(prior))
    for _ in range(30):
        expected = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (expected - are_right) + (weights - prior) * prior_weight
        curvature = (inputs.T * expected * (1 - expected)) @ inputs
        weights -= np.linalg.solve(curvature + np.eye(len(prior)) * prior_weight, gradient)
    return weights.tolist()


def calibration_error(scores: Sequence[float], are_right: Sequence[bool], bins: int = 10) -> float:
    """The expected calibration error, over bins of equal width."""
    bin_of = np.minimum(np.multiply(scores, bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, np.subtract(scores, are_right))).sum() / len(scores))


def create_calibrator(
    corpus: Callable[[Language], Iterable[Example]],
) -> Callable[[Language], Language]:
    """The callback `spacy_structparse.calibrate.v1`, for `[training.before_to_disk]`."""

    def calibrate(nlp: Language) -> Language:
        for _, pipe in nlp.pipeline:
            if isinstance(pipe, BundledPipe):
                pipe.calibrate(nlp, corpus(nlp))
        return nlp

    return calibrate
