"""Awkward Tibetan input. The expected boundaries are model-labelled; `|` marks each."""

import random
import unicodedata

import pytest

from spacy_structparse.tibetan.clauses import NEVER, find_clauses
from spacy_structparse.tibetan.gaps import read_gap
from spacy_structparse.tibetan.inputs import clause_inputs
from spacy_structparse.tibetan.paper.inputs import find_inputs
from spacy_structparse.tibetan.scoring import boundaries
from spacy_structparse.tibetan.script import split_syllables

PLAIN = (
    "ང་བོད་པ་ཡིན། |ཁོ་ནི་སློབ་གྲྭ་ཆེན་མོའི་དགེ་རྒན་ཞིག་རེད། |ཀུ་ཤུ་དང་། ཁམ་བུ་ཉོས་པ་ཡིན། "
    "|དེ་ཡག་པོ་འདུག |ཁོ་ལ་བུ\u0f0b\u0f43\u0f73་མ་ཟེར་བ་ཞིག་ཡོད།"
)


def marked(doc):
    return "|".join(sentence.text_with_ws for sentence in doc.sents)


def check(nlp, expected):
    assert marked(nlp(expected.replace("|", ""))) == expected


@pytest.mark.parametrize(
    "expected",
    [
        PLAIN,
        "ང་བོད་པ་ཡིན།|ཁོ་སློབ་མ་རེད།",
        "ཡག་པོ་འདུག |ཁོ་སློབ་མ་རེད།",
        "ཕྱག་འཚལ་ལོ། །|འདི་སྐད་བདག་གིས་ཐོས་སོ། །",
        "༄༅། །ང་བོད་པ་ཡིན།",
        "ང་བོད་པ་ཡིན། |༄༅། །ཁོ་སློབ་མ་རེད།",
        "ཁོས་“ང་ཡིན།”ཞེས་བཤད།",
        "“ང་བོད་པ་ཡིན།” |“ཁོ་སློབ་མ་རེད།”",
        "ཀུ་ཤུ་དང་། ཁམ་བུ་དང་། རྒུན་འབྲུམ་ཉོས་པ་ཡིན།",
        "ང་བོད་པ་ཡིན། |Does it work? |Yes.",
        "ང་བོད་པ་ཡིན། |中文。|BBCཡིས་དེ་ལྟར་བཤད།",
        "ང་བོད་པ་ཡིན། |Dr. Smith paid 3.50 for it. |Then he left.",
        "ང་བོད་༼༤བ༽པ་ཡིན། |ཁོ་སློབ་ [4b] མ་རེད།",
        "ང་དང་།\n\n|ཁོ་སློབ་མ་རེད།",
        "ང་དང\r\n \r\n|ཁོ་སློབ་མ་རེད།",
        "ང་བོད་པ་རེད་\n\n|ཁོ་སློབ་མ་རེད།",
        "\ufeff  ང་བོད་པ་ཡིན།\r\n|ཁོ་སློབ་མ་རེད།\n",
        "། །",
        "👍",
    ],
)
def test_boundaries(bo, expected):
    check(bo, expected)


@pytest.mark.parametrize(
    "expected",
    [
        "གནམ་གཤིས་ཡག་པོ་མེད་སྟབས། ང་ཚོ་ནང་ལ་བསྡད་པ་ཡིན།",
        "ཁོང་ལྷ་སར་ཕེབས་རྗེས། ཚོགས་འདུར་ཞུགས་པ་མ་ཟད། གསུང་བཤད་ཀྱང་གནང་སོང་།",
        "དེ་ཉེན་ཁ་རེད། |དེར་བརྟེན་གཟབ་གཟབ་བྱེད་དགོས།",
        "ཁྱེད་རང་བོད་པ་ཡིན་པས། |ལགས་ཡིན།",
        "ཁོ་ན་ཚ་ཡིན་པས། སློབ་གྲྭར་ཕྱིན་མ་སོང་།",
        "སྐྱེས་པ། བུད་མེད། ཕྲུ་གུ་བཅས་ཡོད་རེད།",
        "ཚགས་ཤོག་དང་། དུས་དེབ་མང་པོ་འདུག་པས། ང་དགའ་པོ་བྱུང་།",
        "ཁོ་ཡོང་གི་རེད། ཅེས་བཤད་སོང་།",
        "ཁོ ས དེབ གསར་པ ཞིག ཉོས སོང །",
        "ཁ་ལག ཞིམ་པོ ཞིག འདུག |ཁོ ས དེབ གསར་པ ཞིག ཉོས སོང ། |ང ས མ ཉོས །",
        "ང་བོད་པ་ཡིན༒ |ཁོ་སློབ་མ་རེད༒",
    ],
)
def test_modern_grammar(bo, expected):
    check(bo, expected)


PAGE_BREAKS = [
    *("\n", "\n\n", " \r\n\r\n  ", "\n〔8〕 09570008.tif\n", "\n[2a]\n[2a.1]", "\n\n[355xa.1]"),
    *("\n\n- 12 -\n\n", "\n\n༄༅། །", "\f", "#", "{D12}"),
]


@pytest.mark.parametrize("page_break", PAGE_BREAKS)
def test_a_page_break_inside_a_word_ends_nothing(bo, page_break):
    check(bo, f"དགེ་{page_break}སློང་རྣམས་ལ་བཀའ་སྩལ་ཏོ། །")


@pytest.mark.parametrize(
    "expected",
    [
        "ཕྱག་འཚལ་ལོ།\n\n།|དེ་ནས་སོང་ངོ་། །",
        "ཕྱག་འཚལ་ལོ།\n[2b]\n[2b.1]།|དེ་ནས་སོང་ངོ་། །",
        "ཀུ་ཤུ་དང་།\n\n[2b]\nཁམ་བུ་ཉོས་པ་ཡིན།",
        "ལེའུ་དང་པོ།\n|བོད་ཀྱི་ལོ་རྒྱུས།\n|བོད་ནི་ས་མཐོ་ཞིག་རེད།",
        "ལེའུ་དང་པོ\r\n|བོད་ནི་ས་མཐོ་ཞིག་རེད།",
        "ཀུ་ཤུ་དང་།\nཁམ་བུ་ཉོས་པ་ཡིན།",
        "ངས་ཚོང་ཁང་ནས་ཀུ་ཤུ། ཁམ་བུ། རྒུན་འབྲུམ།\nཚ་ལུ་མ། ཞོག་ཁོག་བཅས་ཉོས་ནས་ནང་ལ་ལོག་\nཔ་ཡིན།",
    ],
)
def test_layout(bo, expected):
    check(bo, expected)


@pytest.mark.parametrize(
    ("line_breaks", "expected"),
    [
        ("split", "ཀུ་ཤུ།\n|ཁམ་\n|བུ་དང་།\n|ཇ་རེད། |ཆུ་རེད།\n\n|ཤིང་།"),
        ("join", "ཀུ་ཤུ།\nཁམ་\nབུ་དང་།\nཇ་རེད། |ཆུ་རེད།\n\n|ཤིང་།"),
    ],
)
@pytest.mark.parametrize("tokenizer", ["spacy", "words"])
def test_line_breaks(make_bo, tokenizer, line_breaks, expected):
    check(make_bo(tokenizer, line_breaks=line_breaks), expected)


def test_a_double_shad_in_one_character():
    assert read_gap("༎ ").pause == read_gap("། །").pause != read_gap("། ").pause


@pytest.mark.parametrize(
    ("plain", "other"),
    [("།", "༎"), ("།", "༑"), ("།", "༔"), ("་", "༌"), ("་", "་་"), (" ", "\xa0"), (" ", "\u200b")],
)
def test_other_marks_give_the_same_boundaries(bo, plain, other):
    check(bo, PLAIN.replace(plain, other))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_other_compositions_give_the_same_probabilities(bo, form):
    text = PLAIN.replace("|", "")
    other = unicodedata.normalize(form, text)
    assert other != text
    found = [[s[0]._.sent_start_prob for s in bo(spelling).sents] for spelling in (text, other)]
    assert found[0] == found[1]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_lines_wrapped_after_a_tsheg(bo, line_end):
    rng = random.Random(0)
    wrapped = [
        c + line_end * (c == "་" and d != "།" and rng.random() < 0.4)
        for c, d in zip(PLAIN, PLAIN[1:] + " ", strict=True)
    ]
    check(bo, "".join(wrapped))


@pytest.mark.parametrize("text", ["", " ", " \n\t"])
def test_empty_text(bo, text):
    doc = bo(text)
    assert (doc.text, doc._.dependency_spans) == (text, [])
    assert not any(sentence.text.strip() for sentence in doc.sents)


def test_a_batch_changes_nothing(bo):
    sentences = PLAIN.split("|")
    texts = ["".join(sentences[:n]) for n in (5, 0, 1, 3)] + ["Hi.", " "]
    assert [marked(doc) for doc in bo.pipe(texts)] == [marked(bo(text)) for text in texts]


def test_five_megabytes_are_cut_as_their_pieces_are(make_bo):
    nlp, piece = make_bo(), (PLAIN.replace("|", "") + " ") * 20
    copies = 5_000_000 // len(piece.encode()) + 1
    nlp.max_length = copies * len(piece)
    found = marked(nlp(piece * copies))
    assert found.count(marked(nlp(piece))) == copies


def test_any_text_joins_back(bo):
    rng = random.Random(0)
    pieces = [
        *"ངཀགརསིུ་་་༌།།༎༔༄༅༼༽༤  \n\r\t\xa0\u200b\0“”\"'.?。中aB1[]()-👍",
        "ཡིན",
        "རེད། ",
        "[4b]",
        "པའི",
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 40))) for _ in range(400)]
    for text, doc in zip(texts, bo.pipe(texts), strict=True):
        sentences = [sentence.text_with_ws for sentence in doc.sents]
        assert "".join(token.text_with_ws for token in doc) == "".join(sentences) == text
        assert not any(
            sentence.startswith(("”", "།"))
            for sentence in sentences[1:]
            if "\n" not in text and "\r" not in text
        )


def test_a_boundary_is_scored_by_the_letters_before_it():
    assert boundaries(["ང་ཡིན། །", "ཁོ", "།"]) == boundaries(["ང་ཡིན", "། ། ཁོ།"]) == {4}


def test_a_text_takes_no_feature_from_the_next_in_its_batch():
    def features(texts):
        clauses = find_clauses(list(map(split_syllables, texts)))
        own = clause_inputs(clauses)
        is_open = clauses.rule != NEVER
        columns = [own.features, own.sparse_features[is_open], clauses.rule, clauses.is_joined]
        return [column.tolist() for column in [*columns, *find_inputs(clauses)[:2]]]

    for first in ("ང་ཡིན། ཀ", "1. Yes. 2. No", "ཁོ་རེད།", "ཀ་\nཁ ག ང"):
        for second in ("ཞེས་བཤད།", "1. Go on", "Two", "ཅ ཆ ཇ།\nཉ"):
            apart = [a + b for a, b in zip(features([first]), features([second]), strict=True)]
            assert features([first, second]) == apart
