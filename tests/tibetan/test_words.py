"""The word tokenizer. The expected words, tags and lemmas are model-labelled."""

import pickle
import random

import pytest
import spacy
from spacy.lang.lex_attrs import word_shape
from spacy.training import Example

from spacy_structparse import InputError
from spacy_structparse.tibetan.dictionary import Dictionary
from spacy_structparse.tibetan.network import ConvolutionalNetwork

WORDS = {"@tokenizers": "spacy_structparse.TibetanWordTokenizer.v1"}
GREETING = "བཀྲ་ཤིས་བདེ་ལེགས"


@pytest.fixture(scope="module")
def nlp(make_bo):
    return make_bo("words")


def blank(**settings):
    return spacy.blank("bo", config={"nlp": {"tokenizer": WORDS | settings}})


def texts(doc):
    return [token.text for token in doc]


def rows(doc):
    return [(token.text, token.pos_, token.lemma_, token.norm_) for token in doc]


def test_tags_lemmas_and_norms(nlp):
    assert rows(nlp("རྒྱལ་པོས་ནམ་མཁའི་སྤྲིན་མཐོང་སྟེ་ཕྱག་བྱས་སོ། །")) == [
        ("རྒྱལ་པོ", "NOUN", "རྒྱལ་པོ", "རྒྱལ་པོ"),
        ("ས་", "ADP", "གྱིས", "ས"),
        ("ནམ་མཁ", "NOUN", "ནམ་མཁའ", "ནམ་མཁའ"),
        ("འི་", "ADP", "གྱི", "འི"),
        ("སྤྲིན་", "NOUN", "སྤྲིན", "སྤྲིན"),
        ("མཐོང་", "VERB", "མཐོང", "མཐོང"),
        ("སྟེ་", "SCONJ", "ཏེ", "སྟེ"),
        ("ཕྱག་", "NOUN", "ཕྱག", "ཕྱག"),
        ("བྱས་", "VERB", "བྱེད", "བྱས"),
        ("སོ", "PART", "འོ", "སོ"),
        ("།", "PUNCT", "།", "།"),
        ("།", "PUNCT", "།", "།"),
    ]


def test_tokens_in_other_scripts(nlp):
    found = [(t.text, t.pos_) for t in nlp("༄ ༢༠ 7 BBC $\n[355xa.1]")]
    tags = ["PUNCT", "NUM", "NUM", "X", "SYM", "SPACE", "X"]
    assert found == list(zip(["༄", "༢༠", "7", "BBC", "$", "\n", "[355xa.1]"], tags, strict=True))


@pytest.mark.parametrize("word", ["དགེ་\nསློང་", "སེམས་\n[2a.1]དཔའ་", "དགེ་\n\n12\n\nསློང་"])
def test_a_word_over_a_break_is_one_token(nlp, word):
    token = nlp(f"{word}ལ་ཕྱག་འཚལ་ལོ། །")[0]
    assert token.text == word
    assert token.lemma_ == token.norm_ == f"{word[:4].rstrip('་')}་{word[-5:].strip('་]')}"


@pytest.mark.parametrize("word", ["ཁྱེད་རང", "སློབ་གྲྭ", "དཔལ་འབྱོར", "སངས་རྒྱས", "གསར་འགྱུར"])
def test_a_query_is_cut_as_a_text_is(nlp, word):
    for text in (word, f"{word}་", f"ཁོས་{word}་ལ་ལྟ་གི་འདུག", f"{word}་ལ་ཕྱག་འཚལ་ལོ། །"):
        assert word in [token.norm_ for token in nlp(text)]


def test_the_register_changes_no_word(nlp):
    text = "ང་ཚོས་དེ་རིང་སློབ་གྲྭར་ཕྱིན་ནས་ཡི་གེ་བྲིས་པ་ཡིན།"
    assert texts(blank(register="modern")(text)) == texts(blank(register="classical")(text))


@pytest.mark.parametrize("tokenizer", ["spacy", "syllables", "words"])
def test_a_tsheg_changes_no_norm_or_stop_word(make_bo, tokenizer):
    nlp = make_bo(tokenizer)
    for word, is_stop in [("ཆོས", False), ("ལ", True), ("ཏེ", True)]:
        tokens = [nlp(word + ending)[0] for ending in ("", "་", "༌")]
        assert [(t.norm_, t.is_stop) for t in tokens] == [(word, is_stop)] * 3


def test_shapes_are_spacys(make_bo):
    rng, vocab = random.Random(0), make_bo().vocab
    for _ in range(500):
        word = "".join(rng.choices("ཀཀཁགིུ་།༡༡aB"[: rng.choice([4, 10, 12])], k=rng.randint(1, 110)))
        assert vocab[word].shape_ == word_shape(word)


def test_each_affix_is_a_word(nlp):
    assert texts(nlp("བུ་མོའིའང་")) == ["བུ་མོ", "འི", "འང་"]
    assert [t.pos_ for t in nlp("ཁོ ས དེབ གསར་པ ཞིག ཉོས")][1] == "ADP"


def test_all_takes_one_pass_unless_the_weights_differ(make_bo, monkeypatch):
    passes, predict = [], ConvolutionalNetwork.predict
    monkeypatch.setattr(ConvolutionalNetwork, "predict", lambda *a: passes.append(1) or predict(*a))
    nlp, text = make_bo("words", line_breaks="join"), "ང་བོད་པ་ཡིན། ཁོས་དེབ་ཉོས་སོང་།"
    assert len(list(nlp(text).sents)) == 2 and len(passes) == 1
    pipe = nlp.get_pipe("tibetan_sentencizer")
    reference = nlp(text)
    nlp.update([Example(nlp.make_doc(text), reference)], sgd=nlp.resume_training())
    passes.clear()
    assert len(list(nlp(text).sents)) == 2 and len(passes) == 2
    pipe.load_bundled()
    assert len(list(nlp(text).sents)) == 2 and len(passes) == 3


def test_a_batch_of_the_tokenizer_gives_each_text_its_own(nlp):
    def summary(doc):
        return rows(doc), [s.text for s in doc.sents], [s.text for s in doc._.dependency_spans]

    given = ["རྒྱལ་པོས་གསེར་བྱིན་ནོ། །", "", "དགེ་", "སློང་ཡིན། ཁོ་རེད།", "། །", "ཁོས་དེབ་ཉོས་སོང་།"]
    docs = list(nlp.tokenizer.pipe(given))
    order = [0, 1, 2, 5, 3, 4]
    found = nlp.pipe(docs[n] for n in order)
    assert list(map(summary, found)) == [summary(nlp(given[n])) for n in order]


class TestDictionary:
    def test_it_wins_in_the_config_and_later_and_is_saved(self, tmp_path):
        nlp = blank(words=[GREETING])
        nlp.tokenizer.add_words([{"form": "ཀྲུའུ་ཨེན་ལའི་", "pos": "propn", "lemma": "ཀྲུའུ་"}])
        text = f"ཀྲུའུ་ཨེན་ལའི་ལ་{GREETING}་ཞུས།"
        expected = ["ཀྲུའུ་ཨེན་ལའི་", "ལ་", f"{GREETING}་", "ཞུས", "།"]
        nlp.to_disk(tmp_path)
        copies = [spacy.load(tmp_path), blank().from_bytes(nlp.to_bytes())]
        for other in (nlp, *copies, pickle.loads(pickle.dumps(nlp))):
            assert texts(other(text)) == expected
            assert rows(other(text))[0][1:3] == ("PROPN", "ཀྲུའུ")
        assert texts(blank()(text)) != expected

    @pytest.mark.parametrize(
        ("words", "expected"),
        [
            (["ཆུ་བོ་ཆེ"], "ཆུ་བོ་ཆེ|འི་|འགྲམ"),
            (["ཆེ་མཐའ"], "ཆེ་མཐ|ར་|སོང"),
            (["སངས", "རྒྱས"], "སངས་|རྒྱས་|ལ"),
            (["ལ"], "ལས|།"),
            (["ཀ་ཁ", "ཀ་ཁ་ག", "ཁ་ག་ང"], "ཀ་ཁ་ག་|ང"),
            (["ཀ་ཁ"], "ཀ|། |ཁ"),
            (["ཀ་ཁ"], "ཀ༌\n[2a]ཁ"),
            (["5G་དྲ་རྒྱ"], "5Gདྲ་རྒྱ|ས"),
        ],
    )
    def test_matches(self, words, expected):
        doc = blank(words=words)(expected.replace("|", ""))
        assert "|".join(token.text_with_ws for token in doc) == expected

    def test_any_run_of_syllables_becomes_one_word(self):
        rng, nlp = random.Random(0), blank()
        text = "རྒྱལ་པོས་བློན་པོ་ལ་གསེར་མང་དུ་བྱིན་ནས་སངས་རྒྱས་ཀྱི་དྲུང་དུ་སོང"
        syllables = text.split("་")
        for _ in range(40):
            start, end = sorted(rng.sample(range(len(syllables) + 1), 2))
            nlp.tokenizer.dictionary = Dictionary()
            nlp.tokenizer.add_words([word := "་".join(syllables[start:end])])
            assert word in [token.norm_ for token in nlp(text)]

    @pytest.mark.parametrize(
        "content",
        [
            f"{GREETING}\tINTJ\n",
            f"\ufeff# form\tpos\tlemma\tsense\tfreq\r\n\r\n{GREETING}་ \tintj\t\t\t12\r\n",
            f"Note;POS;Word\n;intj;{GREETING}\n",
            f'My words\nword,pos\n"{GREETING}",INTJ\n,\n',
        ],
    )
    def test_files(self, tmp_path, content):
        (file := tmp_path / "words.tsv").write_text(content, "utf-8", newline="")
        nlp = blank()
        nlp.tokenizer.add_words(file)
        assert rows(nlp(GREETING)) == [(GREETING, "INTJ", GREETING, GREETING)]

    @pytest.mark.parametrize(
        ("words", "message"),
        [
            (["།"], "no word"),
            (["ཀ། ཁ"], "no shad inside"),
            ([{"form": "ཀ", "pos": "thing"}], "universal part of speech"),
            ([{"text": "ཀ"}], "expected a form"),
        ],
    )
    def test_bad_entries(self, words, message):
        with pytest.raises(InputError, match=message):
            blank().tokenizer.add_words(words)
