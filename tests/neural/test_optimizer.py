import numpy as np
import pytest
import torch
from thinc.api import Adam

from spacy_structparse.neural.muon import create_muon, orthogonalise
from spacy_structparse.neural.optimizer import create_fused_adam


@pytest.mark.parametrize("grad_clip", [0.0, 1.0])
def test_it_takes_the_steps_of_thincs_adam(grad_clip):
    def run(create):
        rng = np.random.default_rng(0)
        optimizer = create(0.01, beta2=0.98, L2=0.05, grad_clip=grad_clip, use_averages=True)
        weights = rng.normal(size=(5, 7)).astype("float32")
        for _ in range(30):
            gradient = (rng.normal(size=(5, 7)) * rng.choice([0.01, 3])).astype("float32")
            weights, gradient = optimizer((0, "W"), weights, gradient, lr_scale=2.0)
            assert not gradient.any()
        return weights, optimizer.averages[0, "W"]

    np.testing.assert_allclose(run(create_fused_adam), run(Adam), atol=1e-3)


@pytest.mark.parametrize("shape", [(48, 200), (200, 48)])
def test_muon_keeps_directions_and_evens_out_sizes(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    found = orthogonalise(left * torch.linspace(1, 10, 48) @ right).float()
    sizes = left.T @ found @ right.T
    assert torch.allclose(sizes, sizes.diag().diag(), atol=0.05)
    assert 0.6 < sizes.diag().min() < sizes.diag().max() < 1.3


@pytest.mark.parametrize(
    ("name", "rate", "is_adam"),
    [
        ("a.weight", 1, False),
        ("a.weight", 0.5, True),
        ("a_head.weight", 1, True),
        ("a.table", 1, True),
    ],
)
def test_muon_leaves_heads_tables_and_pretrained_layers_to_adam(name, rate, is_adam):
    slope = np.random.default_rng(0).normal(size=(48, 48)).astype(np.float32)
    ours, adams = (
        create(beta2=0.98)((0, name), np.zeros_like(slope), slope.copy(), lr_scale=rate)[0]
        for create in (create_muon, create_fused_adam)
    )
    assert np.allclose(ours, adams) == is_adam and (ours * slope).sum() < 0
