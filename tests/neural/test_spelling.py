import pytest

from spacy_structparse.neural.spelling import feature_hashes


@pytest.mark.parametrize(
    "spellings",
    [
        ['"', "“", "”", "``", "''", "«", "„"],
        ["n't", "n’t", "n`t"],
        ["--", "—"],
        ["...", "…"],
        ["(", "-LRB-"],
        ["1/2", "1\\/2"],
        ["café", "cafe\u0301", "\ufeffcafé", "ca\u00adfé"],
        ["fine", "ﬁne"],
    ],
)
def test_spellings_of_one_word_have_the_same_features(spellings):
    assert len({feature_hashes(word) for word in spellings}) == 1


def test_other_words_differ():
    words = ["cat", "Cat", "cats", "猫", "👍", "\u200b"]
    assert len({feature_hashes(word) for word in words}) == len(words)
    assert {len(feature_hashes(word)) for word in words} == {len(feature_hashes("word"))}
