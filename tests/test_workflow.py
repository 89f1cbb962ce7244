"""From a clone to a wheel, and from `spacy project` to a model that installs."""

import json
import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from spacy_structparse.datasets.sources import RemoteFile, digest

SPLITS = ("train", "dev", "test")


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory, run_python):
    """The Python of a new environment with our wheel. It borrows this one's other packages."""
    folder = tmp_path_factory.mktemp("installed")
    for name in ("spacy_structparse", "configs"):
        shutil.copytree(root / name, folder / "source" / name)
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, folder / "source")
    run_python("-m", "build", "--no-isolation", "--outdir", folder, folder / "source")
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", vars={"base": folder / "env", "platbase": folder / "env"})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--ignore-installed"]
    run_python(*install, *folder.glob("*.whl"), python=python)
    return python


def test_the_wheel_carries_weights_and_configs(installed, run_python, nlp, tmp_path):
    script = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("distance_parser")
print(nlp("Dogs bark.")[:]._.parse_string)
import spacy_structparse.cli, spacy_structparse.datasets
print(spacy_structparse.__file__, *spacy_structparse.datasets.read_sources())
spacy_structparse.cli.app(["config"])
"""
    tree, place, *config = run_python("-c", script, python=installed, cwd=tmp_path).splitlines()
    assert tree == nlp("Dogs bark.")[:]._.parse_string
    assert place.startswith(str(Path(installed).parent.parent))
    assert "[components.distance_parser]" in config


def test_train_and_package(
    root, tmp_path, installed, run_python, toy_treebank, toy_trees, small_model
):
    shutil.copy(root / "project.yml", tmp_path)
    shutil.copytree(root / "configs", tmp_path / "configs")
    (tmp_path / "my mirror" / "toy").mkdir(parents=True)
    for split in SPLITS:
        shutil.copy(toy_treebank, tmp_path / "my mirror" / "toy" / f"{split}.mrg")
    checksum = digest((RemoteFile(s, f"{s}.mrg", ""), toy_treebank.read_bytes()) for s in SPLITS)
    (tmp_path / "sources.toml").write_text(f"""
[toy]
url = "http://127.0.0.1:9"
sha256 = "{checksum}"
files = [{{ path = "{{}}.mrg", splits = {{ train = "train", dev = "dev", test = "test" }} }}]
""")
    overrides = " ".join(f"--{name} {value}" for name, value in small_model.items())
    settings = {"mirror": "my mirror", "sources": "sources.toml", "treebanks": "toy"}
    variables = [f"--vars.{name}={value}" for name, value in settings.items()]
    variables.append(f"--vars.overrides={overrides}")

    def project(command):
        arguments = ["-m", "spacy", "project", "run", command, ".", *variables]
        return run_python(*arguments, python=installed, cwd=tmp_path)

    assert "BRACKET_F" in project("train")
    (scores,) = json.loads((tmp_path / "metrics" / "distance_parser.json").read_text()).values()
    assert scores["bracket_f"] > 0.95

    project("package")
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    run_python("-m", "pip", "install", "--no-index", wheel, python=installed)
    shutil.rmtree(tmp_path / "training")
    text = " ".join(toy_trees[0].leaves())
    script = f"import spacy; print(spacy.load('en_distance_parser')({text!r})._.trees[0].leaves())"
    assert run_python("-c", script, python=installed) == f"{toy_trees[0].leaves()}\n"
