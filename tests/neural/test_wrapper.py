import numpy as np
import pytest
import torch
from thinc.api import Adam, set_dropout_rate

from spacy_structparse.neural.optimizer import create_fused_adam
from spacy_structparse.neural.weights import dump_weights, load_weights
from spacy_structparse.neural.wrapper import ModuleShim, wrap_module

INPUTS = (np.ones((200, 3), dtype="float32"), None)


class Classifier(torch.nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.dropout = torch.nn.Dropout()
        self.linear = torch.nn.Linear(3, n_classes)

    def forward(self, inputs, _):
        return self.linear(self.dropout(inputs))


@pytest.fixture
def model():
    torch.manual_seed(0)
    shim = ModuleShim(Classifier, "float32")
    shim.reset(n_classes=2)
    return wrap_module("classifier", shim)


def step(model, optimizer):
    output, backprop = model.begin_update(INPUTS)
    d_inputs = backprop(np.ones_like(output))
    model.finish_update(optimizer)
    return d_inputs


def test_gradients_reach_the_input(model):
    weight = model.shims[0].module.linear.weight.detach().numpy().copy()
    np.testing.assert_allclose(step(model, Adam())[0], weight.sum(axis=0), rtol=1e-5)


@pytest.mark.parametrize("create", [Adam, create_fused_adam])
def test_an_update_keeps_each_weight_in_its_storage(model, create):
    """A new view at each step would hold on to all the earlier ones."""
    weight = model.shims[0].module.linear.weight
    storage, before = weight.untyped_storage(), weight.detach().clone()
    step(model, create())
    assert weight.untyped_storage() is storage
    assert not torch.equal(weight, before)


def test_dropout_follows_thinc_and_spares_prediction(model):
    set_dropout_rate(model, 0.5)
    assert len(np.unique(model.begin_update(INPUTS)[0], axis=0)) == 8
    assert len(np.unique(model.predict(INPUTS).round(5), axis=0)) == 1


def test_growing_keeps_what_was_learned_and_can_go_on_training(model):
    optimizer = Adam(0.1)
    step(model, optimizer)
    before = model.predict(INPUTS)
    model.shims[0].grow(n_classes=5)
    grown = model.predict(INPUTS)
    np.testing.assert_allclose(grown[:, :2], before, rtol=1e-5)
    step(model, optimizer)
    assert (model.predict(INPUTS) < grown).all()


def test_averages_are_used_and_then_put_back(model):
    optimizer = Adam(0.1, use_averages=True)
    for _ in range(5):
        step(model, optimizer)
    latest = model.predict(INPUTS)
    with model.use_params(optimizer.averages):
        assert (model.predict(INPUTS) > latest).all()
    np.testing.assert_array_equal(model.predict(INPUTS), latest)


def test_sizes_are_saved_with_the_weights(model):
    loaded = wrap_module("classifier", ModuleShim(Classifier, "float32"))
    loaded.from_bytes(model.to_bytes())
    np.testing.assert_array_equal(loaded.predict(INPUTS), model.predict(INPUTS))


def test_compact_weights_are_small_and_close():
    torch.manual_seed(0)
    weights = {"matrix": torch.randn(50, 200) * torch.rand(50, 1), "bias": torch.randn(50)}
    data = dump_weights(weights, compact=True)
    assert len(data) < 0.3 * len(dump_weights(weights))
    loaded = load_weights(data)
    assert torch.equal(loaded["bias"], weights["bias"])
    error = (loaded["matrix"] - weights["matrix"]).abs().amax(dim=1)
    assert (error <= weights["matrix"].abs().amax(dim=1) / 250).all()
