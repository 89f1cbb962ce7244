import json
import os
import random
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest
import spacy
import torch
from safetensors.torch import save_file

from spacy_structparse import Tree, doc_from_trees
from spacy_structparse.constituency.corpus import gold_example

torch.set_num_threads(1)

ROOT = Path(__file__).parent.parent

# A toy language with labels of its own. The verb comes last.
GRAMMAR = {
    "CLAUSE": [["THING", "DEED", "STOP"]],
    "THING": [["ART", "NOUN"], ["NAME"], ["ART", "ADJ", "NOUN"]],
    "DEED": [["VERB"], ["THING", "VERB"], ["PLACE", "THING", "VERB"]],
    "PLACE": [["THING", "POST"]],
}
LEXICON = {
    "ART": ["le", "na"],
    "NOUN": ["miro", "talu", "benko"],
    "NAME": ["Ola", "Kesi"],
    "ADJ": ["suni", "davi"],
    "VERB": ["pirat", "golat"],
    "POST": ["um"],
    "STOP": ["."],
}


def pytest_collection_modifyitems(items):
    # The longest file goes first, or a parallel run would end on one core.
    items.sort(key=lambda item: item.path.name != "test_workflow.py")
    for item in items:
        if {"run_python", "mirror"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def seeded():
    spacy.util.fix_random_seed(0)


def generate(label, rng):
    if label in LEXICON:
        return Tree(label, [rng.choice(LEXICON[label])])
    return Tree(label, [generate(child, rng) for child in rng.choice(GRAMMAR[label])])


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def toy_trees():
    rng = random.Random(0)
    return [generate("CLAUSE", rng) for _ in range(40)]


@pytest.fixture(scope="session")
def toy_treebank(toy_trees, tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "toy.mrg"
    path.write_text("".join(f"( {tree.to_brackets()} )\n" for tree in toy_trees))
    return path


@pytest.fixture
def toy_examples(toy_trees):
    def make(nlp):
        groups = [toy_trees[start : start + 4] for start in range(0, len(toy_trees), 4)]
        return [gold_example(doc_from_trees(nlp.vocab, group)) for group in groups]

    return make


@pytest.fixture(scope="session")
def random_trees():
    """Trees of any shape: flat, deep, with unary chains, and with several children at the root."""
    rng = random.Random(1)

    def grow(n_words):
        if n_words == 1 and rng.random() < 0.6:
            return Tree(rng.choice("TUV"), [rng.choice(["a", "bb", "(", "c d", "\\", "é"])])
        cuts = sorted(rng.sample(range(1, n_words), rng.randint(0, min(3, n_words - 1))))
        sizes = [end - start for start, end in zip([0, *cuts], [*cuts, n_words], strict=True)]
        return Tree(rng.choice("ABC"), map(grow, sizes))

    trees = [grow(rng.randint(1, 15)) for _ in range(300)]
    return trees + [Tree("", pair) for pair in zip(trees[:20], trees[20:40], strict=True)]


@pytest.fixture(scope="session")
def nlp():
    """The bundled parser in a blank pipeline. Tests must not change it."""
    nlp = spacy.blank("en")
    nlp.add_pipe("distance_parser")
    return nlp


@pytest.fixture(scope="session")
def small_model():
    """Overrides that make a shipped config quick to train."""
    model = "components.distance_parser.model"
    sizes = {"lstm_width": 24, "word_depth": 1, "gap_width": 32, "head_width": 32}
    return {f"{model}.{name}": size for name, size in sizes.items()} | {
        f"{model}.tok2vec.width": 32,
        "training.batcher.size": 100,
        "training.dropout": 0.05,
        "training.optimizer.learn_rate.initial_rate": 0.01,
        "training.optimizer.learn_rate.warmup_steps": 5,
        "training.max_steps": 80,
        "training.eval_frequency": 20,
    }


@pytest.fixture(scope="session")
def mirror():
    if not (folder := os.environ.get("STRUCTPARSE_MIRROR")):
        pytest.skip("STRUCTPARSE_MIRROR does not name a folder of the public corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def run_python():
    """Run Python in a new process, and give its output."""

    def run(*arguments, python=sys.executable, cwd=None):
        command = [python, *map(str, arguments)]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
        done = subprocess.run(
            command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Overrides that give the config `sketch_semparser` a small, random BERT in a folder."""
    folder, width = tmp_path_factory.mktemp("bert"), 32
    pieces = ["[UNK]", "[CLS]", "[SEP]", *ascii_lowercase, *(f"##{c}" for c in ascii_lowercase)]
    shapes = {
        "embeddings.word_embeddings": (len(pieces), width),
        "embeddings.position_embeddings": (512, width),
        "embeddings.token_type_embeddings": (2, width),
        "embeddings.LayerNorm": (width,),
    } | {
        f"encoder.layer.0.{name}": shape
        for names, shape in [
            (
                ["attention.self.query", "attention.self.key", "attention.self.value"],
                (width, width),
            ),
            (["attention.output.dense"], (width, width)),
            (["attention.output.LayerNorm", "output.LayerNorm"], (width,)),
            (["intermediate.dense"], (4 * width, width)),
            (["output.dense"], (width, 4 * width)),
        ]
        for name in names
    }
    weights, generator = {}, torch.Generator().manual_seed(0)
    for name, shape in shapes.items():
        is_norm = len(shape) == 1
        weights[f"{name}.weight"] = is_norm + 0.05 * torch.randn(shape, generator=generator)
        weights[f"{name}.bias"] = torch.zeros(shape[0])
    save_file(weights, folder / "model.safetensors")
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in pieces))
    sizes = {"hidden_size": width, "num_attention_heads": 1, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps({"model_type": "bert", **sizes}))
    settings = {"width": width, "depth": 1, "frozen_depth": 0}
    return {"paths.encoder": str(folder)} | {
        f"components.sketch_semparser.model.tok2vec.{name}": size for name, size in settings.items()
    }
