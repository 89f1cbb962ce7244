"""Floors under the bundled weights' accuracy, where STRUCTPARSE_MIRROR names the corpora.

Each is within a point of the score, which leaves room for other processors' arithmetic.
"""

import json

import pytest

from spacy_structparse.cli import app

TIBETAN = ["ntrex", "sib200", "84000", "soas_classical"]


def run(*arguments):
    app(list(map(str, arguments)), standalone_mode=False)


def score(data, name, tmp_path, *options):
    run("evaluate", data, *options, "--brief", "--output", tmp_path / "scores.json")
    (scores,) = json.loads((tmp_path / "scores.json").read_text()).values()
    return 100 * scores[name]


@pytest.mark.parametrize(("corpus", "floor"), [("masc", 90.2), ("craft", 88.4)])
def test_distance_parser(mirror, tmp_path, corpus, floor):
    run("download", corpus, "--output", tmp_path, "--mirror", mirror)
    assert score(tmp_path / "dev" / corpus, "bracket_f", tmp_path, "--repair") >= floor


def test_sketch_semparser(mirror, tmp_path):
    """GeoQuery has no dev split."""
    run("download", "geo", "--output", tmp_path, "--mirror", mirror)
    assert score(tmp_path / "test" / "geo" / "funql_test.tsv", "form_acc", tmp_path) >= 86.7


@pytest.fixture(scope="module")
def tibetan(mirror, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tibetan")
    run("download", *TIBETAN, "--output", folder / "raw", "--mirror", mirror)
    run("prepare-tibetan", folder / "raw", folder)
    return folder


@pytest.mark.parametrize(
    ("file", "name", "floor"),
    [
        ("modern/ntrex.txt", "sents_f", 88.5),
        ("modern/sib200.txt", "sents_f", 82.0),
        ("classical/84000.txt", "sents_f", 83.9),
        ("classical/soas.conllu", "word_f", 95.5),
        ("classical/soas.conllu", "word_pos_acc", 97.0),
        ("classical/soas.conllu", "dependency_f", 65.0),
    ],
)
def test_tibetan_sentencizer(tibetan, tmp_path, file, name, floor):
    assert score(tibetan / "dev" / file, name, tmp_path) >= floor
