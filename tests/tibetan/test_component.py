import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_structparse import InputError

TEXT = "ང་བོད་པ་ཡིན།ཁོས་དཔེ་ཆ་ཉོས་པ་རེད། ཡག་པོ་འདུག"


def summary(doc):
    starts = [(s.text, round(s[0]._.sent_start_prob, 3)) for s in doc.sents]
    return [t.text for t in doc], starts, [(s.text, s.label_) for s in doc._.dependency_spans]


def test_splitting_a_token_keeps_what_the_doc_had(make_bo):
    nlp = make_bo()
    doc = nlp.make_doc(TEXT)
    doc[0].tag_, doc[1].lemma_, doc.cats, doc.user_data["id"] = "T", "good", {"news": 1.0}, 7
    doc.ents = [Span(doc, 0, 1, "THING")]
    doc.spans["mine"] = [Span(doc, 1, 2, "MARK", kb_id="Q1")]
    ((split, context),) = nlp.pipe([(doc, "context")], as_tuples=True)
    assert (split.text, len(split), context) == (TEXT, 3, "context")
    assert [(t.tag_, t.lemma_) for t in split] == [("T", ""), ("T", ""), ("", "good")]
    assert (split.cats, split.user_data["id"]) == ({"news": 1.0}, 7)
    assert [(e.text, e.label_) for e in split.ents] == [(doc[0].text, "THING")]
    assert [(s.text, s.label_, s.kb_id_) for s in split.spans["mine"]] == [
        (doc[1].text, "MARK", "Q1")
    ]


def test_given_boundaries_are_kept_unless_overwritten(make_bo):
    def starts(given, **config):
        nlp = make_bo(**config)
        doc = Doc(nlp.vocab, ["ང་", "བོད་པ་ཡིན།", "ཁོ་སློབ་མ་རེད།"], sent_starts=given)
        return [token.is_sent_start for token in nlp(doc)]

    assert starts([True, True, None]) == [True, True, True]
    assert starts([True, None, False]) == [True, False, False]
    assert starts([True, True, False], overwrite=True) == [True, False, True]


def test_a_parsed_doc_keeps_its_sentences(make_bo):
    nlp = make_bo()
    doc = Doc(nlp.vocab, TEXT.split(), heads=[0, 0], deps=["ROOT", "dep"])
    assert len(list(nlp(doc).sents)) == 1
    with pytest.raises(InputError, match="dependency-parsed"):
        make_bo(overwrite=True)(doc)


def test_probabilities_decide_the_boundaries(make_bo):
    doc = make_bo("syllables")(TEXT)
    assert [t.is_sent_start for t in doc] == [t._.sent_start_prob > 0.4 for t in doc]
    assert len(list(doc.sents)) == 3
    assert len(list(make_bo(threshold=1.0)(TEXT).sents)) == 1


def test_the_register_can_be_named(make_bo):
    text = "འདི་སྐད་བདག་གིས་ཐོས་པ་དུས་གཅིག་ན། བཅོམ་ལྡན་འདས་རྒྱལ་པོའི་ཁབ་ན་བཞུགས་སོ། །"
    docs = [make_bo(register=name)(text) for name in ("modern", "classical")]
    assert [len(list(doc.sents)) for doc in docs] == [1, 2]
    with pytest.raises(Exception, match="register"):
        make_bo(register="medieval")


def test_dependency_spans(make_bo):
    doc = make_bo("syllables")("རྒྱལ་པོས་བློན་པོ་ལ་གསེར་བྱིན་ནོ། །")
    assert summary(doc)[2][0] == ("རྒྱལ་པོས་", "arg1")
    before = summary(doc)[2]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert summary(doc)[2] == before


def test_spans_are_exact_or_absent(make_bo):
    text = "རྒྱལ་པོས་བློན་པོ་ལ་གསེར་བྱིན་ནོ། །"
    assert summary(make_bo("words")(text))[2][0] == ("རྒྱལ་པོ", "arg1")
    nlp = make_bo()
    assert nlp(text)._.dependency_spans == []
    words = ["རྒྱལ་པོས་བློན་", "པོ་", "ལ་", "གསེར་", "བྱིན་", "ནོ", "།"]
    doc = nlp(Doc(nlp.vocab, words, [False] * len(words)))
    assert summary(doc)[2] == [("གསེར་", "arg2")]


def test_set_annotations_does_as_a_call_does_or_refuses(make_bo):
    for tokenizer in ("syllables", "spacy"):
        nlp = make_bo(tokenizer)
        pipe, docs = nlp.get_pipe("tibetan_sentencizer"), [nlp.make_doc(TEXT)]
        if tokenizer == "spacy":
            with pytest.raises(InputError, match="starts inside a token"):
                pipe.set_annotations(docs, pipe.predict(docs))
        else:
            pipe.set_annotations(docs, pipe.predict(docs))
            assert summary(docs[0]) == summary(nlp(TEXT))


def test_passes_of_any_size_give_the_same(make_bo, monkeypatch):
    nlp = make_bo("words", model={"precision": "float32"})
    texts = [TEXT * 9, "ཆོས", TEXT]
    expected = [summary(nlp.get_pipe("tibetan_sentencizer")(nlp(t).copy())) for t in texts]
    monkeypatch.setattr("spacy_structparse.tibetan.network.UNITS_PER_PASS", 5)
    docs = nlp.get_pipe("tibetan_sentencizer").pipe(nlp(text).copy() for text in texts)
    assert list(map(summary, docs)) == expected


def test_saving_and_loading(bo, tmp_path):
    expected = summary(bo(TEXT))
    bo.to_disk(tmp_path)
    rebuilt = spacy.util.load_model_from_config(bo.config).from_bytes(bo.to_bytes())
    for other in (spacy.load(tmp_path), rebuilt, pickle.loads(pickle.dumps(bo))):
        assert summary(other(TEXT)) == expected
    stored = DocBin(docs=[bo(TEXT)], store_user_data=True).to_bytes()
    assert (
        summary(next(DocBin(store_user_data=True).from_bytes(stored).get_docs(bo.vocab)))
        == expected
    )


def test_two_processes(bo):
    docs = bo.pipe([TEXT] * 4, n_process=2, batch_size=1)
    assert [summary(doc) for doc in docs] == [summary(bo(TEXT))] * 4


def test_initializing_without_data_keeps_the_bundled_weights(make_bo):
    nlp = make_bo("words")
    nlp.initialize()
    assert summary(nlp(TEXT)) == summary(make_bo("words")(TEXT))


def test_tokens(make_bo):
    text = "རྒྱལ་པོའི་བུ་ ༢༠ ཡོད།  ། BBC's"
    syllables, words = ([t.text for t in make_bo(name)(text)] for name in ("syllables", "words"))
    assert syllables == ["རྒྱལ་", "པོའི་", "བུ་", "༢༠", "ཡོད", "།", " ", "།", "BBC's"]
    assert words == ["རྒྱལ་པོ", "འི་", *syllables[2:]]
