"""Checks on the real treebanks. They run where STRUCTPARSE_MIRROR names a copy of them."""

import pytest

from spacy_structparse import read_treebank
from spacy_structparse.constituency.parse import Parse
from spacy_structparse.constituency.scoring import score_parses
from spacy_structparse.datasets import download, read_sources
from spacy_structparse.trees.treebank import clean_trees

SPLITS = ("train", "dev", "test")


@pytest.mark.parametrize(
    ("name", "n_trees", "n_words"),
    [
        ("masc", [27_700, 1_649, 3_390], [447_392, 30_494, 60_414]),
        ("craft", [18_951, 2_780, 9_099], None),
        ("icon", [8_000, 1_000, 1_000], None),
    ],
)
def test_counts_and_round_trip(mirror, tmp_path, through_distances, name, n_trees, n_words):
    download(read_sources()[name], tmp_path, mirror)
    splits = [read_treebank(tmp_path / split) for split in SPLITS]
    assert [len(trees) for trees in splits] == n_trees
    if n_words:
        assert [sum(len(tree.leaves()) for tree in trees) for trees in splits] == n_words
    assert all(through_distances(tree) == tree for trees in splits for tree in trees)


def test_the_scorer_agrees_with_evalb(mirror):
    def lines(suffix):
        return (mirror / "evalb_sample" / f"sample.{suffix}").read_text().splitlines()

    def parse(line):
        return Parse.from_trees(clean_trees(f"({line})", "sample"))

    def score(pairs):
        scores = score_parses(pairs, [",", ":", "``", "''"], {"TT": "T"})
        return [round(100 * scores[name], 2) for name in ("bracket_r", "bracket_p", "tag_acc")]

    rows = [line.split() for line in lines("rsl")[3:27]]
    valid = [
        ((parse(test), parse(gold)), row)
        for test, gold, row in zip(lines("tst"), lines("gld"), rows, strict=True)
        if row[2] == "0"
    ]
    assert len(valid) == 17
    for pair, row in valid:
        assert score([pair]) == [float(row[3]), float(row[4]), float(row[-1])]
    assert score([pair for pair, _ in valid]) == [87.76, 90.53, 98.15]
