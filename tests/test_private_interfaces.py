"""The private names of torch, Thinc and spaCy that we use. A test fails when one of them goes.

docs/architecture.md lists them, with what happens without each.
"""

import ast
import platform
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
import torch
from spacy.tokens import Doc, Span, SpanGroup
from thinc.api import Model, PyTorchShim

import spacy_structparse
from spacy_structparse import doc_from_trees, spans
from spacy_structparse.neural.int8 import ObservedLinear, has_int8
from spacy_structparse.neural.precision import has_bfloat16

KNOWN = {"_is_mkldnn_bf16_supported", "_func", "_model", "_context", "spacy.cli._util"}
PUBLIC_IN_PYTHON = {"_asdict", "_exit", "_fields", "_make", "_replace"}
on_x86 = pytest.mark.skipif(
    platform.machine().lower() not in ("x86_64", "amd64"), reason="needs an x86 processor"
)


def is_private(name):
    return name.startswith("_") and not name.endswith("_")


def test_the_source_uses_no_other_private_name():
    used, defined = set(), set()
    for file in Path(spacy_structparse.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                    defined.add(name)
                case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                    defined.add(name)
                case ast.Attribute(attr=name) if is_private(name):
                    used.add(name)
                case ast.ImportFrom(module=str(module), level=0):
                    if any(map(is_private, module.split("."))):
                        used.add(module)
                    used |= {
                        f"{module}.{name.name}" for name in node.names if is_private(name.name)
                    }
    assert used - defined - PUBLIC_IN_PYTHON == KNOWN


@on_x86
def test_torch_has_the_int8_kernels():
    has_avx2 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    assert has_int8() == has_avx2


@on_x86
def test_torch_tells_whether_onednn_has_bfloat16():
    assert torch.ops.mkldnn._is_mkldnn_bf16_supported() in (True, False)


def test_torch_tells_the_processors_features():
    assert torch.cpu.get_capabilities()


def test_without_its_kernels_torch_computes_in_float32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": True})
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    monkeypatch.setattr(torch.ops, "onednn", object())
    assert not has_bfloat16.__wrapped__("cpu")
    assert not has_int8.__wrapped__()


def test_torch_lets_a_layer_rename_its_saved_buffer():
    """Through `_load_from_state_dict`. Without it, released weights would be refused by name."""
    layer = ObservedLinear(2, 1)
    weights = {"weight": layer.weight, "bias": layer.bias}
    layer.load_state_dict(weights | {"reach": torch.ones(2)})
    assert layer.activation_range.tolist() == [1, 1]
    layer.load_state_dict(weights)
    assert layer.activation_range.tolist() == [0, 0]


def test_thinc_lets_us_replace_a_forward_function_and_reach_its_module():
    model = Model("old", lambda model, inputs, is_train: ("old", None))
    model._func = lambda model, inputs, is_train: ("new", None)
    assert model.predict(None) == "new"
    assert PyTorchShim(module := torch.nn.Linear(1, 1))._model is module


def test_spacy_uses_our_retokenizer():
    assert isinstance(Doc(spacy.Vocab()).retokenize(), spans.AligningRetokenizer)


def test_spacy_saves_a_span_as_we_read_it():
    doc = Doc(spacy.Vocab(), words=["one", "two", "three"])
    span = Span(doc, 1, 3, "label", kb_id=5, span_id=6)
    (saved,) = srsly.msgpack_loads(SpanGroup(doc, spans=[span]).to_bytes())["spans"]
    (record,) = np.frombuffer(saved, spans.SAVED_SPAN)
    names = spans.SAVED_SPAN.names
    assert [record[name] for name in names] == [getattr(span, name) for name in names]


def test_another_layout_of_a_span_is_refused(monkeypatch, toy_trees):
    doc = doc_from_trees(spacy.Vocab(), toy_trees[:1]).copy()
    monkeypatch.setattr(spans, "SAVED_SPAN", np.dtype("V44"))
    with pytest.raises(RuntimeError, match="upgrade spacy-structparse"):
        doc._.get("trees")


def test_spacy_shifts_the_values_that_we_write_into_user_data():
    spacy_structparse.register_extensions()
    doc = Doc(spacy.Vocab(), words=["a", "b"])
    doc[1]._.sent_start_prob, doc[1:]._.logical_form = 0.5, "f(b)"
    both = Doc.from_docs([doc, doc])
    assert [token._.sent_start_prob for token in both] == [0, 0.5, 0, 0.5]
    assert both[3:]._.logical_form == "f(b)"


def test_spacy_keeps_a_tuples_context_on_the_doc():
    @spacy.Language.component("note_context")
    def note_context(doc):
        doc.user_data["seen"] = doc._context
        return doc

    nlp = spacy.blank("en")
    nlp.add_pipe("note_context")
    ((doc, _),) = nlp.pipe([("text", "context")], as_tuples=True)
    assert doc.user_data["seen"] == "context"


def test_spacy_has_the_helpers_of_its_train_command():
    from spacy.cli._util import import_code, parse_config_overrides, show_validation_error

    assert parse_config_overrides(["--a.b", "1"]) == {"a.b": 1}
    assert callable(import_code) and callable(show_validation_error)
