import numpy as np
import pytest
import torch

from spacy_structparse.neural.lstm import PackedBiLSTM, pack


@pytest.mark.parametrize("seed", range(20))
def test_packing_leaves_a_spare_cell_between_sequences(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 30, size=rng.integers(1, 40))
    cells, n_steps, n_rows = pack(lengths)
    taken = set(cells.tolist())
    assert len(taken) == lengths.sum()
    assert max(taken) < n_steps * n_rows
    for sequence in np.split(cells, np.cumsum(lengths)[:-1]):
        assert (np.diff(sequence) == n_rows).all()
        assert sequence[-1] + n_rows not in taken


def test_packed_sequences_get_the_states_and_gradients_of_plain_ones():
    torch.manual_seed(0)
    lstm = PackedBiLSTM(input_width=5, width=4, depth=2).eval()
    lengths = np.array([3, 9, 1, 2, 4, 1, 7])
    inputs = torch.randn(int(lengths.sum()), 5, requires_grad=True)

    def plain(sequence):
        first = lstm.layers[0](torch.nn.functional.pad(sequence, (0, 1)))[0]
        return first + lstm.layers[1](torch.nn.functional.pad(first, (0, 1)))[0]

    found = lstm(inputs, lengths)
    expected = torch.cat([plain(sequence) for sequence in inputs.split(lengths.tolist())])
    torch.testing.assert_close(found, expected)
    sources = [inputs, *lstm.parameters()]
    torch.testing.assert_close(
        torch.autograd.grad(found.square().sum(), sources),
        torch.autograd.grad(expected.square().sum(), sources),
    )
