import json
import random

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_structparse.loading import load_pipeline
from spacy_structparse.tibetan.corpus import read_docs
from spacy_structparse.tibetan.etexts import on_one_line
from spacy_structparse.tibetan.texts import sentence_texts

ETEXT = "[1b.1]རྒྱལ་པོས་དགེ་\n\n[2a]\n[2a.1]སློང་ལ་གསེར་བྱིན་ནོ།\n\n།དེ་ནས་\n[2a.2]སོང་ངོ་། །\n"
CLEAN = ["རྒྱལ་པོས་དགེ་སློང་ལ་གསེར་བྱིན་ནོ།།", "དེ་ནས་སོང་ངོ་། །"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_sentences_with_page_marks_and_without(structparse, line_end):
    text = ETEXT.replace("\n", line_end)
    assert structparse("sentences", "-t", text).splitlines() == [
        "[1b.1]རྒྱལ་པོས་དགེ་[2a] [2a.1]སློང་ལ་གསེར་བྱིན་ནོ།།",
        "དེ་ནས་[2a.2]སོང་ངོ་། །",
    ]
    assert structparse("sentences", "-t", text, "--no-page-marks").splitlines() == CLEAN
    output = structparse("sentences", "-t", text, "--no-page-marks", "-f", "jsonl")
    first, second = map(json.loads, output.splitlines())
    assert [first["text"], second["text"]] == CLEAN
    assert text[second["start"] : second["end"]] == f"དེ་ནས་{line_end}[2a.2]སོང་ངོ་། །"


def test_paragraphs_are_cut_as_the_whole_text_is(structparse):
    rng, (nlp, _) = random.Random(0), load_pipeline(None, "tibetan_sentencizer")
    endings = ["རེད།", "རེད་", "དགེ་", "ཆུ།", "Yes.", "དང་། [3b]", "རེད། །"]
    openings = ["ཁོ་", "།ཁོ་", "[4a]\nཁོ་", "〔8〕 0957.tif\nཁོ་", "༄༅། །ཁོ་", "12\n\nཁོ་"]
    for _ in range(40):
        text = f"ང་{rng.choice(endings)}\n\n{rng.choice(openings)}སློབ་མ་རེད།"
        expected = list(map(on_one_line, sentence_texts(nlp(text))))
        assert structparse("sentences", "-t", text).splitlines() == expected


def test_line_breaks(structparse):
    text = "ཀུ་ཤུ་དང་།\nཇ་རེད།"
    assert structparse("sentences", "-t", text, "--line-breaks", "split") == f"{text}\n"


def test_spaced_words(structparse):
    assert structparse("words", "-t", ETEXT, "--no-page-marks").splitlines() == [
        "རྒྱལ་པོ ས་ དགེ་སློང་ ལ་ གསེར་ བྱིན་ ནོ ། །",
        "དེ་ ནས་ སོང་ ངོ་ ། །",
    ]
    assert structparse("words", "-t", ETEXT).startswith("[1b.1] རྒྱལ་པོ ས་ དགེ་[2a][2a.1]སློང་ ལ་")


def test_words_point_into_the_original(structparse):
    text = f"ཁོ་རེད།\n\n{ETEXT[6:]}"
    output = structparse("words", "-t", text, "--no-page-marks", "-f", "jsonl")
    records = list(map(json.loads, output.splitlines()))
    assert [record["text"] for record in records] == ["ཁོ་རེད།", *CLEAN]
    monk = records[1]["words"][2]
    assert text[monk["start"] : monk["end"]] == "དགེ་\n\n[2a]\n[2a.1]སློང་"
    assert [monk[key] for key in ("text", "pos", "lemma")] == ["དགེ་སློང་", "NOUN", "དགེ་སློང"]


def test_conllu_reads_back(structparse, tmp_path):
    structparse("words", "-t", ETEXT, "--no-page-marks", "-o", tmp_path / "a.conllu")
    lines = (tmp_path / "a.conllu").read_text("utf-8").splitlines()
    assert lines[:2] == ["# sent_id = --text:6", f"# text = {CLEAN[0]}"] and lines[-1] == ""
    assert lines[3] == "2\tས་\tགྱིས\tADP\t_\t_\t_\t_\t_\tTokenRange=13:15|SpaceAfter=No"
    (doc,) = read_docs(tmp_path / "a.conllu", Vocab())
    assert [sentence.strip() for sentence in sentence_texts(doc)] == CLEAN


def test_a_dictionary_and_a_docbin(structparse, tmp_path):
    (tmp_path / "my.tsv").write_text("གསེར་བྱིན\tPROPN\n", "utf-8")
    output = tmp_path / "a.spacy"
    structparse("words", "-t", ETEXT, "--dictionary", tmp_path / "my.tsv", "-o", output)
    (doc,) = DocBin().from_disk(output).get_docs(Vocab())
    assert ("གསེར་བྱིན་", "PROPN") in [(token.text, token.pos_) for token in doc]
    (tmp_path / "my.tsv").write_text("bkra shis\n", "utf-8")
    with pytest.raises(Exception, match=r"my.tsv: no Tibetan script"):
        structparse("words", "-t", ETEXT, "--dictionary", tmp_path / "my.tsv")


def test_evaluate_scores_tags_lemmas_and_dependencies(structparse, tmp_path):
    rows = [
        ("རྒྱལ་པོ", "_", "NOUN", "arg1"),
        ("ས་", "གྱིས་√case", "ADP", "none"),
        ("གསེར་", "_", "ADJ", "obl"),
        ("བྱིན་", "ཟ", "VERB", "none"),
        ("ནོ", "_", "PART", "none"),
    ]
    lines = (
        f"{n}\t{form}\t{lemma}\t{pos}\t_\t_\t_\t{relation}\t_\tSpaceAfter=No\n"
        for n, (form, lemma, pos, relation) in enumerate(rows, 1)
    )
    (tmp_path / "a.conllu").write_text("".join(lines), "utf-8")
    structparse("evaluate", tmp_path / "a.conllu", "-o", tmp_path / "a.json")
    (scores,) = json.loads((tmp_path / "a.json").read_bytes()).values()
    names = ["word_f", "word_pos_acc", "word_lemma_acc", "dependency_f"]
    assert [scores[name] for name in names] == pytest.approx([1, 0.8, 0.5, 0.5])
