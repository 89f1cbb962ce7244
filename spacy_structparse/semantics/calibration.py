"""Making a form's score the probability that it is right (Platt, 1999)."""

import math
from collections.abc import Sequence

import numpy as np

UNCALIBRATED = (1.0, 0.0)  # The slope and intercept of a line from log odds to log odds.
PRIOR_WEIGHT = 3.0  # Keeps a fit to a few examples near that line.
EDGE = 1e-4


def calibrate(probabilities: Sequence[float], line: Sequence[float]) -> list[float]:
    """Correct the first of these descending probabilities. The others share what it leaves."""
    if not probabilities:
        return []
    raw = min(max(probabilities[0], EDGE**3), 1 - EDGE)
    best = 1 / (1 + math.exp(-line[0] * math.log(raw / (1 - raw)) - line[1]))
    scale = min((1 - best) / (1 - raw), best / raw)
    return [best, *(min(p * scale, best) for p in probabilities[1:])]


def fit(probabilities: Sequence[float], are_right: Sequence[bool]) -> list[float]:
    """The line of best fit, by Newton's method."""
    raw = np.clip(probabilities, EDGE, 1 - EDGE)
    inputs = np.column_stack([np.log(raw / (1 - raw)), np.ones(len(raw))])
    line = np.zeros(2)
    for _ in range(30):
        expected = 1 / (1 + np.exp(-inputs @ line))
        gradient = inputs.T @ (expected - are_right) + PRIOR_WEIGHT * (line - UNCALIBRATED)
        curvature = (inputs.T * expected * (1 - expected)) @ inputs + PRIOR_WEIGHT * np.eye(2)
        line -= np.linalg.solve(curvature, gradient)
    return [max(float(line[0]), 0.1), float(line[1])]


def calibration_error(scores: Sequence[float], are_right: Sequence[bool], bins: int = 10) -> float:
    """The expected calibration error, over bins of equal width."""
    bin_of = np.minimum(np.multiply(scores, bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, np.subtract(scores, are_right))).sum() / len(scores))
