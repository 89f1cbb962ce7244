"""Each network on a GPU: a real one if there is one, and always a stand-in."""

from contextlib import contextmanager

import numpy as np
import pytest
import spacy
import srsly
import torch
from thinc.api import use_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu
from torch import Tensor
from torch.overrides import TorchFunctionMode

from spacy_structparse import Tree, doc_from_trees, make_example
from spacy_structparse.constituency.corpus import gold_example
from spacy_structparse.loading import load_pipeline
from spacy_structparse.neural.encoded import network_shim
from spacy_structparse.neural.optimizer import create_fused_adam

needs_gpu = pytest.mark.skipif(
    not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU, CuPy and a CUDA build of torch"
)
# For each component: a short text, a long one, and its result.
CASES = {
    "distance_parser": ("Dogs bark.", "The cat sat on the mat. " * 40, lambda doc: doc._.trees),
    "sketch_semparser": (
        "rivers in Ohio",
        "what is the capital of the largest state that borders the state with the longest river",
        lambda doc: doc._.logical_form,
    ),
    "tibetan_sentencizer": (
        "ང་ཡིན། ཁོ་རེད།",
        "ང་བོད་པ་ཡིན། ཁོ་སློབ་མ་རེད། " * 40,
        lambda doc: [sentence.text for sentence in doc.sents],
    ),
}
APPLE = torch.device("mps")


class StandIn(TorchFunctionMode):
    """An Apple GPU that computes on the CPU, but refuses what a real one would.

    A tensor is on it if its storage is marked, so views and parameters follow by themselves.
    """

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if name in ("__get__", "__set__"):
            return self.access(function, args)
        if name in ("_parse_to", "_has_compatible_shallow_copy_type"):  # From `Module.to`.
            return function(*args, **kwargs)
        if name in ("to", "cpu"):
            return self.move(function, *args, **kwargs)
        inputs = list(tensors_in([args, kwargs]))
        is_there = any(map(is_marked, inputs))
        if (device := kwargs.get("device")) is not None:
            if is_there := torch.device(device) == APPLE:
                kwargs["device"] = "cpu"
        elif is_there:
            is_there = self.check(name, args, inputs)
        result = function(*args, **kwargs)
        if is_there and name in ("as_tensor", "asarray"):  # These would share the host's memory.
            result = result.clone()
        return mark(result) if is_there else result

    def access(self, function, args):
        attribute = getattr(function.__self__, "__name__", "")
        if attribute == "data" and args[1:] and is_marked(args[0]) > is_marked(args[1]):
            raise RuntimeError("the data of a tensor on the GPU was set from the host")
        result = function(*args)
        if not is_marked(args[0]):
            return result
        return {"device": APPLE, "is_mps": True, "is_cpu": False}.get(attribute, mark(result))

    def move(self, function, tensor, *args, **kwargs):
        if function.__name__ == "cpu":
            args, kwargs = ["cpu"], {}
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        is_there = is_marked(tensor) if device is None else device == APPLE
        if args and isinstance(args[0], Tensor):
            is_there = is_marked(args[0])
        result = tensor.to(dtype or tensor.dtype, copy=is_there != is_marked(tensor))
        return mark(result) if is_there else result

    def check(self, name, args, inputs):
        """Returns whether the result is on the GPU."""
        if name in ("numpy", "__array__"):
            raise TypeError("a tensor on the GPU is no NumPy array")
        if name == "copy_":
            return is_marked(args[0])
        if name in ("__getitem__", "__setitem__") and is_marked(args[0]):
            inputs = tensors_in(args[2:])  # Indices may come from the host.
        if any(tensor.ndim and not is_marked(tensor) for tensor in inputs):
            raise RuntimeError(f"{name} mixes tensors of the GPU and the host")
        return True


def tensors_in(value):
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def is_marked(tensor):
    return not tensor.is_mkldnn and hasattr(tensor.untyped_storage(), "is_on_gpu")


def mark(result):
    for tensor in tensors_in(result):
        if tensor.dtype == torch.float64:
            raise TypeError("an Apple GPU has no float64")
        tensor.untyped_storage().is_on_gpu = True
    return result


@contextmanager
def stand_in():
    with use_ops("mps"), StandIn():
        yield


GPUS = {"mps": stand_in, "cuda": lambda: use_ops("cupy")}
on_each_gpu = pytest.mark.parametrize("gpu", ["mps", pytest.param("cuda", marks=needs_gpu)])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda rows: rows + torch.ones(rows.shape[1]), "mixes"),
        (lambda rows: rows.index_select(0, torch.arange(len(rows))), "mixes"),
        (lambda rows: rows.cpu(), "mixes"),
        (lambda rows: torch.ones(5)[rows[0, :1].long() * 0], "mixes"),
        (lambda rows: rows.detach().numpy(), "no NumPy array"),
        (lambda rows: np.asarray(rows.detach()[0]), "no NumPy array"),
        (lambda rows: torch.as_tensor(np.ones(1), device=rows.device), "no float64"),
    ],
)
def test_the_stand_in_finds_a_mistake_in_a_network(mistake, message):
    with stand_in():
        nlp, pipe = load_pipeline(None, "tibetan_sentencizer")
        embedding = network_shim(pipe.model).module.embed
        embedding.register_forward_hook(lambda module, inputs, rows: mistake(rows))
        with pytest.raises((RuntimeError, TypeError), match=message):
            nlp(CASES["tibetan_sentencizer"][0])


class HostCopies(TorchFunctionMode):
    """Counts the calls that bring a tensor on this kind of device to Python."""

    CALLS = ("cpu", "item", "tolist", "__bool__", "__int__", "__float__", "__index__")

    def __init__(self, device_type):
        super().__init__()
        self.device_type, self.count = device_type, 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if getattr(function, "__name__", "") in self.CALLS:
            self.count += args[0].device.type == self.device_type
        return function(*args, **kwargs or {})


@on_each_gpu
@pytest.mark.parametrize("factory", CASES)
def test_a_gpu_gives_the_results_of_a_cpu_in_a_few_copies(factory, gpu):
    *texts, result = CASES[factory]
    expected = list(map(result, load_pipeline(None, factory)[0].pipe(texts)))
    counts = []
    with GPUS[gpu]():
        nlp, pipe = load_pipeline(None, factory)
        assert network_shim(pipe.model).device.type == gpu
        assert list(map(result, nlp.pipe(texts))) == expected
        for text in texts:
            with HostCopies(gpu) as copies:
                nlp(text)
            counts.append(copies.count)
    assert 0 < counts[0] == counts[1] < 15


def example_for(name, nlp):
    if name.startswith("distance_parser"):
        trees = map(Tree.from_brackets, ["(A (B (C c) (D d)) (D d))", "(A (C c) (D .))"])
        return gold_example(doc_from_trees(nlp.vocab, trees))
    if name.startswith("sketch_semparser"):
        return make_example(nlp, "sing of ohio", "song(stateid('ohio'))")
    gold = spacy.tokens.Doc(nlp.vocab, words=["ཀུ་ཤུ་དང་།", "ཁམ་བུ།"], sent_starts=[True, True])
    return spacy.training.Example(nlp.make_doc(gold.text), gold)


def weights_in(saved):
    return [hash(shim) for node in srsly.msgpack_loads(saved)["shims"] for shim in node]


def assert_it_learns(nlp, examples, optimizer):
    losses = [sum(nlp.update(examples, sgd=optimizer).values()) for _ in range(12)]
    assert np.isfinite(losses).all() and losses[-1] < 0.7 * losses[0]


@on_each_gpu
@pytest.mark.parametrize("factory", CASES)
def test_bundled_weights_train_further_and_open_on_a_cpu(factory, gpu):
    with GPUS[gpu]():
        nlp, pipe = load_pipeline(None, factory)
        optimizer = create_fused_adam(0.001, use_averages=True)
        assert_it_learns(nlp, [example_for(factory, nlp)] * 2, optimizer)
        latest = pipe.model.to_bytes()
        with nlp.use_params(optimizer.averages):
            saved, averaged = pipe.to_bytes(), pipe.model.to_bytes()
    on_cpu = spacy.blank("xx").add_pipe(factory).from_bytes(saved)
    assert on_cpu.labels == pipe.labels
    assert weights_in(on_cpu.model.to_bytes()) == weights_in(averaged) != weights_in(latest)


@on_each_gpu
@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("distance_parser", {"lstm_width": 32}),
        ("distance_parser_paper", {"lstm_width": 32}),
        ("distance_parser_paper", {"lstm_width": 32, "loss": "squared"}),
        ("sketch_semparser", {"width": 64}),
        ("sketch_semparser_scratch", {"members": 2}),
        ("sketch_semparser_scratch", {"sketch": "flat"}),
        ("sketch_semparser_scratch", {"sketch": "none"}),
        ("sketch_semparser_paper", {"width": 64}),
        ("tibetan_sentencizer", {"ngram_rows": 64}),
        ("tibetan_sentencizer_paper", {"crf": False, "recurrent": False, "dependencies": False}),
        ("tibetan_sentencizer_paper", {}),
    ],
)
def test_each_network_trains_from_scratch_and_predicts(root, tiny_encoder, name, model, gpu):
    overrides = tiny_encoder if name == "sketch_semparser" else {}
    config = spacy.util.load_config(root / f"configs/{name}.cfg", overrides)
    factory = config["nlp"]["pipeline"][-1]
    config["components"][factory]["model"].update(model)
    with GPUS[gpu]():
        nlp = spacy.util.load_model_from_config(config)
        examples = [example_for(name, nlp)] * 2
        optimizer = nlp.initialize(lambda: examples)
        optimizer.learn_rate = 0.01
        assert_it_learns(nlp, examples, optimizer)
        assert network_shim(nlp.get_pipe(factory).model).device.type == gpu
        saved, found = nlp.to_bytes(), CASES[factory][-1](nlp(examples[0].text))
    on_cpu = spacy.util.load_model_from_config(config).from_bytes(saved)
    assert CASES[factory][-1](on_cpu(examples[0].text)) == found


@on_each_gpu
def test_a_pretrained_encoder_trains_and_predicts(root, gpu):
    """Downloads all-MiniLM-L6-v2."""
    pytest.importorskip("spacy_transformers")
    overrides = {
        "paths.encoder": "sentence-transformers/all-MiniLM-L6-v2",
        "components.distance_parser.model.tok2vec.transformer_config.num_hidden_layers": 1,
    }
    config = spacy.util.load_config(root / "configs/distance_parser_transformer.cfg", overrides)
    with GPUS[gpu]():
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        examples = [example_for("distance_parser", nlp)] * 2
        nlp.initialize(lambda: examples)
        assert_it_learns(nlp, examples, create_fused_adam(0.0002))
        assert nlp(examples[0].predicted.copy())._.trees == examples[0].reference._.trees
