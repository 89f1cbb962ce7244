"""From a clone to a wheel, and from `spacy project` to a model that installs."""

import json
import shutil
import sysconfig
import venv
import zipfile
from email import message_from_string
from pathlib import Path

import pytest
import spacy

from spacy_structparse import register_extensions
from spacy_structparse.constituency.corpus import read_docs
from spacy_structparse.constituency.soft_targets import USER_DATA_KEY
from spacy_structparse.datasets.sources import RemoteFile, digest

LICENCES = ("LICENSE", "LICENSE-APACHE", "NOTICE")
SPLITS = ("train", "dev", "test")
PAIRS = "".join(f"rivers in {s}\triver(stateid('{s}'))\n" for s in ("ohio", "utah", "iowa"))
UNITS = "".join(f'<tuv xml:lang="bo">{u}</tuv>' for u in ["ང་དང་། ཁོ་ཡིན།", "ཆུ་རེད།"] * 5)


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory, run_python):
    """Built from a source distribution, so that this is checked too."""
    folder = tmp_path_factory.mktemp("wheel")
    for name in ("spacy_structparse", "configs"):
        shutil.copytree(root / name, folder / "source" / name)
    for name in ("setup.cfg", "pyproject.toml", "README.md", *LICENCES):
        shutil.copy(root / name, folder / "source")
    run_python("-m", "build", "--no-isolation", "--outdir", folder, folder / "source")
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, run_python):
    """The Python of a new environment with our wheel. It borrows this one's other packages."""
    folder = wheel.parent
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", vars={"base": folder / "env", "platbase": folder / "env"})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--ignore-installed"]
    run_python(*install, wheel, python=python)
    return python


def test_the_wheel_holds_every_file_of_the_package(root, wheel):
    places = {"spacy_structparse": "spacy_structparse", "configs": "spacy_structparse/configs"}
    expected = {
        f"{place}/{path.relative_to(root / folder).as_posix()}"
        for folder, place in places.items()
        for path in (root / folder).rglob("[!.]*")
        if path.is_file() and path.parent.name != "__pycache__"
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_wheels_licences_cover_its_weights(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (info,) = (p for p in zipfile.Path(archive).iterdir() if p.name.endswith(".dist-info"))
        metadata = message_from_string((info / "METADATA").read_text("utf-8"))
        names = metadata.get_all("License-File")
        texts = {name: (info / "licenses" / name).read_text("utf-8") for name in names}
        weights = [name for name in archive.namelist() if name.endswith("/model")]
    assert metadata["License-Expression"] == "MIT AND Apache-2.0"
    assert "Version 2.0, January 2004" in texts["LICENSE-APACHE"] and "MiniLM" in texts["NOTICE"]
    cards = [name.removesuffix("model") + "README.md" for name in weights]
    assert sorted(texts) == sorted([*LICENCES, *cards])
    assert all(card in texts["NOTICE"] and "Terms" in texts[card] for card in cards)


def test_the_wheel_carries_weights_and_configs(installed, run_python, nlp, tmp_path):
    script = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("distance_parser")
nlp.add_pipe("sketch_semparser")
bo = spacy.blank("bo")
bo.add_pipe("tibetan_sentencizer")
assert nlp("rivers in Ohio")._.logical_form and len(list(bo("ང་བོད་པ་ཡིན།ཁོ་རེད།").sents)) == 2
print(nlp("Dogs bark.")[:]._.parse_string)
import spacy_structparse.cli, spacy_structparse.datasets
print(spacy_structparse.__file__, *spacy_structparse.datasets.read_sources())
spacy_structparse.cli.app(["config"])
"""
    tree, place, *config = run_python("-c", script, python=installed, cwd=tmp_path).splitlines()
    assert tree == nlp("Dogs bark.")[:]._.parse_string
    assert place.startswith(str(Path(installed).parent.parent))
    assert "[components.distance_parser]" in config


def write_mirror(folder, corpora):
    """Write each corpus's files, given by split and name, and return their source list."""
    sources = ""
    for corpus, files in corpora.items():
        (folder / corpus).mkdir(parents=True)
        for (_, name), text in files.items():
            (folder / corpus / name).write_bytes(text.encode())
        checksum = digest((RemoteFile(*file, ""), text.encode()) for file, text in files.items())
        groups = ", ".join(f'{{ path = "{{}}", splits.{s} = "{name}" }}' for s, name in files)
        sources += f'[{corpus}]\nurl = ""\nsha256 = "{checksum}"\nfiles = [{groups}]\n'
    return sources.replace('url = ""', 'url = "http://127.0.0.1:9"')


def test_train_and_package(
    root, tmp_path, installed, run_python, toy_treebank, toy_trees, small_model
):
    shutil.copy(root / "project.yml", tmp_path)
    shutil.copytree(root / "configs", tmp_path / "configs")
    corpora = {
        "toy": {(s, f"{s}.mrg"): toy_treebank.read_text() for s in SPLITS},
        "geo": {(s, f"funql_{s}.tsv"): PAIRS for s in SPLITS}
        | {("all", "entities.json"): '[{"type": "state", "value": "ohio", "abbreviation": "oh"}]'},
        "84000": {
            (s, f"{s}.tmx"): f'<tmx xmlns="http://www.lisa.org/tmx14">{UNITS}</tmx>' for s in SPLITS
        },
    }
    (tmp_path / "sources.toml").write_text(write_mirror(tmp_path / "my mirror", corpora))
    settings = {
        "mirror": "my mirror",
        "sources": "sources.toml",
        "parser.corpora": "toy",
        "parser.folder": "my corpus/english",
        "parser.overrides": " ".join(f"{name}={value}" for name, value in small_model.items()),
        "forms.overrides": "training.max_steps=60",
        "tibetan.corpora": '"84000"',
        "tibetan.overrides": "training.max_steps=40",
    }
    variables = [f"--vars.{name}={value}" for name, value in settings.items()]

    def project(command):
        arguments = ["-m", "spacy", "project", "run", command, ".", *variables]
        return run_python(*arguments, python=installed, cwd=tmp_path)

    assert "BRACKET_F" in project("train")
    for name, score in [
        ("distance_parser", "bracket_f"),
        ("sketch_semparser", "form_acc"),
        ("tibetan_sentencizer", "sents_f"),
    ]:
        (scores,) = json.loads((tmp_path / "metrics" / f"{name}.json").read_text()).values()
        assert scores[score] > 0.95

    project("package")
    wheels = tmp_path.glob("packages/*/dist/*.whl")
    run_python("-m", "pip", "install", "--no-index", *wheels, python=installed)
    shutil.rmtree(tmp_path / "training")
    script = f"""
import spacy
print(spacy.load("en_distance_parser")({" ".join(toy_trees[0].leaves())!r})._.trees[0].leaves())
print(spacy.load("en_sketch_semparser")("Rivers in Ohio")._.logical_form)
print(*spacy.load("bo_tibetan_sentencizer")("ཆུ་རེད། ང་དང་། ཁོ་ཡིན།").sents, sep="|")
"""
    assert run_python("-c", script, python=installed).splitlines() == [
        str(toy_trees[0].leaves()),
        "river(stateid('ohio'))",
        "ཆུ་རེད།|ང་དང་། ཁོ་ཡིན།",
    ]


def test_distilling_from_a_pretrained_encoder(root, tmp_path, run_python, toy_treebank, toy_trees):
    """Downloads all-MiniLM-L6-v2."""
    pytest.importorskip("spacy_transformers")
    shutil.copy(root / "project.yml", tmp_path)
    shutil.copytree(root / "configs", tmp_path / "configs")
    text = "".join(" ".join(tree.leaves()[:-1]) + ".\n" for tree in toy_trees)
    trees = {(s, f"{s}.mrg"): toy_treebank.read_text() for s in SPLITS}
    sources = write_mirror(tmp_path / "mirror", {"toy": trees, "raw": {("raw", "a.txt"): text}})
    (tmp_path / "sources.toml").write_text(sources + "text = { words = 1000 }\n")
    model = "components.distance_parser.model"
    quick = "training.batcher.size=60 training.optimizer.learn_rate.warmup_steps=2"
    one_layer = f"{model}.tok2vec.transformer_config.num_hidden_layers=1"
    settings = {
        **dict.fromkeys(["mirror", "distil.mirror"], "mirror"),
        "sources": "sources.toml",
        "parser.corpora": "toy",
        "transformer.encoder": "sentence-transformers/all-MiniLM-L6-v2",
        "transformer.overrides": f"{quick} training.max_steps=50 {one_layer}",
        "distil.corpora": "raw",
        "distil.overrides": f"{quick} training.max_steps=150 {model}.attention_depth=1",
    }
    variables = [f"--vars.{name}={value}" for name, value in settings.items()]
    run_python("-m", "spacy", "project", "run", "distil", ".", *variables, cwd=tmp_path)
    register_extensions()
    docs = read_docs(tmp_path / "corpus" / "distil" / "taught", spacy.Vocab(), 1)
    labelled = [tree for doc in docs if USER_DATA_KEY in doc.user_data for tree in doc._.trees]
    assert sum(tree in toy_trees for tree in labelled) > 10
    (scores,) = json.loads((tmp_path / "metrics" / "distilled_parser.json").read_text()).values()
    assert scores["bracket_f"] > 0.95
