from itertools import pairwise, product

import numpy as np
import pytest
import torch

from spacy_structparse.tibetan.paper.crf import CRF


@pytest.mark.parametrize("seed", range(6))
def test_loss_and_marginals_against_brute_force(seed):
    rng = np.random.default_rng(seed)
    crf, lengths = CRF(3), rng.integers(1, 5, size=4)
    crf.transitions.data = torch.tensor(rng.normal(size=(3, 3)), dtype=torch.float32)
    scores = torch.tensor(3 * rng.normal(size=(lengths.sum(), 3)), dtype=torch.float32)
    labels = rng.integers(-2, 2, size=lengths.sum())
    scores[rng.integers(lengths.sum()), 2] = -torch.inf

    loss, marginals = 0, torch.zeros_like(scores)
    for start, end in pairwise([0, *np.cumsum(lengths)]):
        items, paths = list(range(start, end)), list(product(range(3), repeat=end - start))
        totals = [
            scores[items, list(p)].sum() + sum(crf.transitions[a, b] for a, b in pairwise(p))
            for p in paths
        ]
        weights = torch.stack(totals).softmax(dim=0)
        fits = [all(y < 0 or y == x for x, y in zip(p, labels[items], strict=True)) for p in paths]
        loss -= weights[torch.tensor(fits)].sum().log()
        for path, weight in zip(paths, weights, strict=True):
            marginals[items, list(path)] += weight

    found = crf.loss(scores, lengths, labels)
    assert torch.allclose(found, loss, atol=1e-4)
    assert torch.allclose(crf.marginals(scores, lengths), marginals, atol=1e-5)
    gradients = [torch.autograd.grad(value, crf.transitions)[0] for value in (found, loss)]
    assert torch.allclose(*gradients, atol=1e-4)
