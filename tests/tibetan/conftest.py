import pytest
import spacy

TOKENIZERS = {
    "spacy": "spacy.Tokenizer.v1",
    "syllables": "spacy_structparse.TibetanSyllableTokenizer.v1",
    "words": "spacy_structparse.TibetanWordTokenizer.v1",
}


@pytest.fixture(scope="session")
def make_bo():
    def make(tokenizer="spacy", **config):
        nlp = spacy.blank(
            "bo", config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZERS[tokenizer]}}}
        )
        nlp.add_pipe("tibetan_sentencizer", config=config)
        return nlp

    return make


@pytest.fixture(scope="session", params=TOKENIZERS)
def bo(request, make_bo):
    """The bundled sentencizer under each tokenizer. Tests must not change it."""
    return make_bo(request.param)
