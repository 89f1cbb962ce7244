"""Making a form's score the probability that it is right (Platt, 1999)."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..calibration import PRIOR_WEIGHT, fit_logistic

EDGE = 1e-4
FIT_EDGE = 0.01  # Or a few surprises at the extremes would flatten the whole line.
# Over a pretrained encoder, one odd word can cost a right form a factor of a million. On dev, how
# far a form falls below FIT_EDGE says little, so only this share of the slope goes on there.
TAIL = 0.1
_TAIL_START = math.log(FIT_EDGE / (1 - FIT_EDGE))  # In log odds.
KEPT_SHARE = 0.99  # Of the held-out utterances in the domain, to be judged so.


class Outcome(NamedTuple):
    """Of the best form of a held-out utterance."""

    probability: float
    domain_cost: float
    is_right: bool
    has_form: bool


class Prior(NamedTuple):
    line: tuple[float, float]
    weights: tuple[float, float]
    is_pretrained: bool


FROM_SCRATCH = Prior((1.0, 0.0), (PRIOR_WEIGHT, PRIOR_WEIGHT), False)
# Near the fits on SNIPS and HWU64 dev, and on GEO and ATIS dev. A small dev set moves them little.
FOR_CALLS, FOR_LOGIC = Prior((0.55, 0.7), (300, 30), True), Prior((0.85, 1.0), (300, 30), True)


class Calibration(NamedTuple):
    """A domain cost is minus the log probability that an utterance is in the domain."""

    slope: float = 1.0  # These two make a line from log odds to log odds.
    intercept: float = 0.0
    domain_weight: float = 1.0  # Under 1 where the domain is wider than its classifier thinks.
    tail: float = 1.0  # The share of the slope that goes on below FIT_EDGE.

    @classmethod
    def fit(cls, outcomes: Sequence[Outcome], prior: Prior = FROM_SCRATCH) -> Self:
        tail = TAIL if prior.is_pretrained else 1.0
        if not outcomes:
            return cls(*prior.line, tail=tail)
        probabilities, costs, are_right, have_forms = map(np.array, zip(*outcomes, strict=True))
        # A parser from scratch does well to refuse what it would get wrong.
        kept = np.sort(costs[have_forms if prior.is_pretrained else are_right])
        n_refused = max(round((1 - KEPT_SHARE) * len(kept)), prior.is_pretrained)
        highest = kept[-1 - n_refused] if len(kept) > n_refused else 0.0
        weight = math.log(2) / max(float(highest), math.log(2))
        raw = np.clip(np.exp(-weight * costs) * probabilities, FIT_EDGE, 1 - FIT_EDGE)
        inputs = np.column_stack([np.log(raw / (1 - raw)), np.ones(len(raw))])
        slope, intercept = fit_logistic(inputs, are_right, prior.line, prior.weights)
        return cls(max(slope, 0.1), intercept, weight, tail)

    def max_cost(self, min_domain: float) -> float:
        """The domain cost above which the domain is less likely than this."""
        return -math.log(min_domain) / self.domain_weight if min_domain > 0 else math.inf

    def apply(self, probabilities: Sequence[float], domain_cost: float = 0.0) -> list[float]:
        """Correct the first of these descending probabilities. The others share what it leaves."""
        if not probabilities:
            return []
        inside = math.exp(-self.domain_weight * domain_cost)
        raw = min(max(inside * probabilities[0], EDGE**3), 1 - EDGE)
        log_odds = math.log(raw / (1 - raw))
        log_odds += (1 - self.tail) * max(_TAIL_START - log_odds, 0)
        best = 1 / (1 + math.exp(-self.slope * log_odds - self.intercept))
        scale = inside * min((1 - best) / (1 - raw), best / raw)
        return [best, *(min(p * scale, best) for p in probabilities[1:])]
