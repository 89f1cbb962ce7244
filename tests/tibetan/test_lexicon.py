import random

import numpy as np

from spacy_structparse.tibetan.clauses import find_clauses
from spacy_structparse.tibetan.formats import Word
from spacy_structparse.tibetan.lexicon import Entry, build_table, hash_ngrams, look_up
from spacy_structparse.tibetan.preparation.convention import Convention
from spacy_structparse.tibetan.script import split_syllables


def test_flags_against_brute_force():
    rng, syllables = random.Random(0), ["ཀ", "ཁུ", "གོ", "ངན"]
    words = {tuple(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(25)}
    table = build_table([Entry("་".join(word)) for word in words])
    runs = [rng.choices(syllables, k=rng.randint(1, 9)) for _ in range(60)]
    clauses = find_clauses([split_syllables("། ".join("་".join(run) for run in runs))])
    flags = look_up(table, hash_ngrams(clauses.units.hashes, clauses.is_joined))
    for length, flag in [(1, 4), (2, 8), (3, 16), (4, 128)]:
        expected = [
            end >= length and tuple(run[end - length : end]) in words
            for run in runs
            for end in range(1, len(run) + 1)
        ]
        assert np.array_equal(flags & flag > 0, expected) and any(expected)


def test_modern_words_take_soas_convention():
    def words(text):
        return [Word(*(w := word.split("/"))[:1], False, *w[1:]) for word in text.split()]

    soas = words("ལྟ/NOUN ར་/ADP ང་/PRON ཚོ་/DET ལས་/NOUN དོན་/NOUN བྱས་/VERB")
    convention = Convention([soas], [words("གྲོང་ཚོ་/NOUN ལས་དོན་/NOUN")])
    given = words("ང་ཚོ་ གྲོང་ཚོའི་ ལས་དོན་ ལྟར་ མ་བྱས་ ཁྱེད་ རང་ ཡོང་ བ་ རེད")
    expected = "ང་ ཚོ་ གྲོང་ཚོ འི་ ལས་དོན་ ལྟ ར་ མ་ བྱས་ ཁྱེད་རང་ ཡོང་བ་ རེད"
    assert [word.text for word in convention.convert(given)] == expected.split()
