import numpy as np
import pytest
import torch

from spacy_structparse.neural.convolution import DilatedConvolutions


@pytest.mark.parametrize("seed", range(4))
def test_against_each_sequence_alone(seed):
    torch.manual_seed(seed)
    dilations, lengths = [1, 3, 2], np.random.default_rng(seed).integers(1, 9, size=6)
    layers, inputs = (
        DilatedConvolutions(width=4, dilations=dilations).eval(),
        torch.randn(sum(lengths), 4),
    )
    expected = []
    for states in inputs.split(lengths.tolist()):
        for layer, step in zip(layers.layers, dilations, strict=True):
            near = [
                (torch.arange(len(states)) + n).clamp(0, len(states) - 1) for n in (-step, 0, step)
            ]
            states = states + layer(torch.cat([states[rows] for rows in near], dim=1)).relu()
        expected.append(states)
    last = (lengths.cumsum() - 1).repeat(lengths)
    with torch.no_grad():
        found = layers(inputs, last - lengths.repeat(lengths) + 1, last)
    assert torch.allclose(found, torch.cat(expected), atol=1e-5)
