import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_structparse import NotAConstituentError, NotParsedError, Tree, doc_from_trees

FIRST = "(S (NP (DT The) (NN cat)) (VP (VBD left) (NP (NNP New) (NNP York))) (. .))"
SECOND = "(S (VP (VB Stay)))"


@pytest.fixture
def doc():
    return doc_from_trees(spacy.blank("en").vocab, map(Tree.from_brackets, [FIRST, SECOND]))


def texts(spans):
    return [span.text for span in spans]


def test_doc_names(doc):
    assert doc.text == "The cat left New York. Stay"
    assert [(span.label_, span.text) for span in doc._.constituents] == [
        ("S", "The cat left New York."),
        ("NP", "The cat"),
        ("VP", "left New York"),
        ("NP", "New York"),
        ("S", "Stay"),
        ("VP", "Stay"),
    ]
    assert [tree.to_brackets() for tree in doc._.trees] == [FIRST, SECOND]


def test_span_names_mean_what_they_do_in_benepar(doc):
    first, second = doc.sents
    assert (first._.labels, second._.labels, doc[:1]._.labels) == (("S",), ("S", "VP"), ())
    assert first._.parse_string == FIRST
    assert doc[:2]._.parse_string == "(NP (DT The) (NN cat))"
    assert texts(first._.children) == ["The cat", "left New York", "."]
    assert texts(second._.children) == []
    assert texts(doc[2:5]._.constituents) == ["left New York", "left", "New York", "New", "York"]
    assert next(first._.constituents) == first
    assert doc[3:5]._.parent == doc[2:5]
    assert first._.parent is None
    assert second._.parent is None


def test_token_names(doc):
    assert (doc[1]._.labels, doc[6]._.labels) == ((), ("S", "VP"))
    assert (doc[1]._.parse_string, doc[6]._.parse_string) == ("(NN cat)", SECOND)
    assert (doc[1]._.parent, doc[5]._.parent, doc[6]._.parent) == (doc[:2], doc[:6], None)


def test_views_agree_on_any_tree(random_trees):
    trees = [tree for tree in random_trees if tree.label]
    doc = doc_from_trees(spacy.blank("en").vocab, trees)
    assert doc._.trees == trees
    for sentence in doc.sents:
        for span in sentence._.constituents:
            children = list(span._.children)
            assert all(child._.parent == span for child in children)
            if len(span) > 1:
                assert [token for child in children for token in child] == list(span)


def test_a_root_with_several_children_is_kept(random_trees):
    trees = random_trees[-20:]
    assert doc_from_trees(spacy.blank("en").vocab, trees)._.trees == trees


@pytest.mark.parametrize("name", ["labels", "parse_string", "constituents", "children", "parent"])
def test_errors_say_which_is_wrong(doc, name):
    for span in (doc[1:3], doc[:]):
        with pytest.raises(NotAConstituentError, match="not a constituent"):
            span._.get(name)
    plain = Doc(doc.vocab, words=["Not", "parsed"])
    for span in (plain[:], Doc.from_docs([doc, plain])[-2:]):
        with pytest.raises(NotParsedError, match="never parsed"):
            span._.get(name)


def test_an_unparsed_doc_says_so(doc):
    plain = Doc(doc.vocab, words=["Not", "parsed"])
    for name in ("trees", "constituents"):
        with pytest.raises(NotParsedError):
            plain._.get(name)


@pytest.mark.parametrize("reload", [False, True])
@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (3, 5, "(S (NP (X The) (X cat)) (VP (X left) (NP (X New␣York))) (X .))"),
        (1, 3, "(S (X The) (X cat␣left) (NP (X New) (X York)) (X .))"),
    ],
)
def test_merging_never_shifts_constituents(doc, start, end, expected, reload):
    if reload:
        doc = Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert len(doc._.constituents) == 6
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    for token in doc[:-1]:
        token.tag_ = "X"
    assert [tree.to_brackets() for tree in doc._.trees] == [expected, SECOND]
    assert texts(doc._.constituents)[-3:] == ["New York", "Stay", "Stay"]


def test_splitting_never_shifts_constituents(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["c", "at"], heads=[(doc[1], 1), doc[2]])
    assert texts(doc._.constituents)[:3] == ["The cat left New York.", "The cat", "left New York"]
    assert texts(doc[:3]._.children) == ["The", "c", "at"]


def test_a_retokenized_doc_can_be_copied_and_saved(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    (saved,) = DocBin(docs=[doc]).get_docs(doc.vocab)
    for other in (doc.copy(), Doc(doc.vocab).from_bytes(doc.to_bytes()), saved):
        assert other._.trees == doc._.trees
    assert Doc.from_docs([doc, doc])._.trees == 2 * doc._.trees
