import pytest
import spacy
from thinc.api import Adam, use_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

pytestmark = pytest.mark.skipif(
    not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU, CuPy and a CUDA build of torch"
)


def test_forms_and_tibetan_on_a_gpu():
    def results():
        en, bo = spacy.blank("en"), spacy.blank("bo")
        en.add_pipe("sketch_semparser")
        bo.add_pipe("tibetan_sentencizer")
        return en("rivers in Ohio")._.logical_form, [s.text for s in bo("ང་ཡིན། ཁོ་རེད།").sents]

    expected = results()
    with use_ops("cupy"):
        assert results() == expected


def test_parsing_and_training_on_a_gpu(nlp, toy_examples):
    text = "The cat sat on the mat. It purred."
    expected = nlp(text)._.trees
    with use_ops("cupy"):
        on_gpu = spacy.blank("en")
        parser = on_gpu.add_pipe("distance_parser")
        assert on_gpu(text)._.trees == expected
        assert parser.model.get_ref("network").shims[0].device.type == "cuda"
        examples, optimizer = toy_examples(on_gpu), Adam(0.003)
        for _ in range(40):
            on_gpu.update(examples, sgd=optimizer)
        assert on_gpu.evaluate(examples)["bracket_f"] > 0.95
