"""The Thinc layer that holds a torch module."""

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

import srsly
import torch
from thinc.api import Model, Optimizer, PyTorchShim, torch2xp, xp2torch
from thinc.types import ArrayXd
from thinc.util import get_torch_default_device
from torch import nn

from .inference import for_cpu
from .precision import Precision, autocast
from .weights import dump_weights, load_weights

if hasattr(os, "register_at_fork"):
    # A child of `nlp.pipe(n_process=...)` would wait for ever on its parent's thread pool.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class ModuleShim(PyTorchShim):
    """Builds a torch module once its sizes are known, and saves them with its weights."""

    compact = False
    """Whether `to_bytes` stores matrices in eight bits."""

    def __init__(
        self,
        build: partial[Any],
        precision: Precision = "auto",
        rate_factor: float = 1.0,
        start: Callable[[nn.Module], None] | None = None,
    ) -> None:
        """`start` gives a new module any weights that are not to be random.

        `rate_factor` multiplies the learning rate, of which a pipeline has only one. The module
        may multiply it again for some parameters, by a dict `rate_factors` of their prefixes.
        """
        super().__init__(None)
        self.build = build
        self.precision = precision
        self.rate_factor = rate_factor
        self.start = start
        self.module: Any = None
        self._forget_weights()

    def _forget_weights(self) -> None:
        """Drop all that was derived from weights that have changed."""
        self._inference_copy: nn.Module | None = None
        self.fingerprint: int = uuid4().int  # Shims share one only if they loaded the same bytes.

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_inference_copy": None}

    def reset(self, **sizes: Any) -> None:
        """Start from untrained weights."""
        self._take(self.build(**sizes), sizes)
        if self.start:
            self.start(self.module)

    def _take(self, module: nn.Module, sizes: dict[str, Any]) -> None:
        self.module, self.cfg = module.to(self.device).eval(), sizes
        self._forget_weights()

    def grow(self, **sizes: int) -> None:
        """Enlarge the parameters that depend on these sizes, keeping all that was learned."""
        learned = self.module.state_dict()
        self._take(self.build(**self.cfg | sizes), self.cfg | sizes)
        for name, weight in self.module.state_dict().items():
            old = learned.get(name, weight)  # A head may be new.
            if weight.shape != old.shape and weight.shape[1:] == old.shape[1:]:
                # Near the mean, so that a new label does not start out as the best.
                weight.mul_(0.1).add_(old.mean(dim=0))
            weight[tuple(map(slice, old.shape))] = old

    @property
    def device(self) -> torch.device:
        if self.module is None:
            return get_torch_default_device()
        return next(self.module.parameters()).device

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.module is not None:
            self.module.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        self._inference_copy = None

    def run(self, inputs: torch.Tensor, context: Any, dropout: float | None) -> Any:
        """Call the module: to train if a dropout rate is given, else to predict.

        A module that sets `predicts_on_host` is given its inputs there, in one copy.
        """
        if dropout is None and getattr(self.module, "predicts_on_host", False):
            inputs = inputs.cpu()
        on_cpu = inputs.device.type == "cpu"
        with autocast(self.precision if on_cpu else "float32", inputs.device):
            if dropout is None:
                with torch.no_grad():
                    return (self._on_cpu() if on_cpu else self.module)(inputs, context)
            for layer in self.module.modules():
                if isinstance(layer, nn.Dropout):
                    layer.p = dropout
            try:
                return self.module.train()(inputs, context)
            finally:
                self.module.eval()

    def _on_cpu(self) -> nn.Module:
        """The inference copy, which is made on first use and dropped when the weights change."""
        if (module := self._inference_copy) is None:
            as_it_is = self.precision == "float32" and self.device.type == "cpu"
            module = self.module if as_it_is else for_cpu(self.module, self.precision)
            self._inference_copy = module
        return module

    def _keyed_parameters(self) -> Iterator[tuple[Any, nn.Parameter]]:
        # With the length in the key, a parameter that has grown gets new optimiser state.
        for name, parameter in self.module.named_parameters() if self.module else ():
            yield (self.id, f"{name}[{len(parameter)}]"), parameter

    def finish_update(self, optimizer: Optimizer) -> None:
        self._forget_weights()
        factors = getattr(self.module, "rate_factors", {})
        for key, parameter in self._keyed_parameters():
            if parameter.grad is not None:
                factor = next((factors[name] for name in factors if key[1].startswith(name)), 1.0)
                arrays: Any = map(torch2xp, (parameter.data, parameter.grad))
                weight, _ = optimizer(key, *arrays, lr_scale=self.rate_factor * factor)
                # Set as `data`, each step's view would keep the last alive, and pin the heap.
                updated = xp2torch(weight, device=parameter.device)
                if updated.data_ptr() != parameter.data_ptr():
                    parameter.data.copy_(updated)
                parameter.grad = None

    @contextmanager
    def use_params(self, params: dict[Any, ArrayXd]) -> Iterator[None]:
        swaps = [(p, p.data, params[key]) for key, p in self._keyed_parameters() if key in params]
        for parameter, _, replacement in swaps:
            parameter.data = xp2torch(replacement, device=parameter.device)
        self._forget_weights()
        try:
            yield
        finally:
            self._forget_weights()
            for parameter, original, _ in swaps:
                parameter.data = original

    def to_bytes(self) -> bytes:
        if self.module is None:
            return b""
        weights = dump_weights(self.module.state_dict(), compact=self.compact)
        return srsly.msgpack_dumps({"sizes": self.cfg, "weights": weights})

    def from_bytes(self, bytes_data: bytes) -> ModuleShim:
        if bytes_data:
            saved = srsly.msgpack_loads(bytes_data)
            with torch.device("meta"):  # Spares the time and the random numbers of a fresh start.
                module = self.build(**saved["sizes"])
            module.load_state_dict(load_weights(saved["weights"]), assign=True)
            self._take(module, saved["sizes"])
            self.fingerprint = zlib.crc32(bytes_data)
        return self


def wrap_module(name: str, shim: ModuleShim) -> Model[tuple[ArrayXd, Any], Any]:
    """A layer from an array and plain data to whatever the module returns for them.

    A tensor comes back as an array, and gradients flow from it to a floating-point input.
    """
    return Model(name, _forward, shims=[shim], attrs={"dropout_rate": 0.0})


def module_shims(model: Model) -> list[ModuleShim]:
    """The shims of all torch modules in a model."""
    return [shim for node in model.walk() for shim in node.shims if isinstance(shim, ModuleShim)]


def _forward(model: Model, inputs: tuple[ArrayXd, Any], is_train: bool) -> tuple[Any, Callable]:
    array, context = inputs
    shim: Any = model.shims[0]
    tensor = xp2torch(array, device=shim.device)
    tensor.requires_grad_(is_train and tensor.is_floating_point())
    output = shim.run(tensor, context, model.attrs["dropout_rate"] if is_train else None)

    def backprop(d_output: ArrayXd) -> ArrayXd | None:
        output.backward(xp2torch(d_output, device=output.device))
        return None if tensor.grad is None else torch2xp(tensor.grad, ops=model.ops)

    if isinstance(output, torch.Tensor):
        return torch2xp(output.detach(), ops=model.ops), backprop
    return output, backprop
