import pytest

from spacy_structparse import InputError, Tree
from spacy_structparse.constituency.parse import Parse, retokenize
from spacy_structparse.constituency.scoring import score_parses

GOLD = "(S (NP (DT The) (NN e-book)) (VP (VBD sold) (PRT (RP out))) (. .))"


def parse(*trees):
    return Parse.from_trees(map(Tree.from_brackets, trees))


@pytest.mark.parametrize(
    ("predicted", "precision", "recall"),
    [
        (GOLD, 1, 1),
        # The full stop is left out by its gold tag, and ADVP counts as PRT.
        ("(S (NP (DT The) (NN e-book)) (VP (VBD sold) (ADVP (RP out) (NN .))))", 1, 1),
        ("(S (NP (DT The) (NN e-book)) (VP (VBD sold) (PRT (RP out))) (X (. .)))", 1, 1),
        ("(S (NP (NP (DT The) (NN e-book))) (VP (VBD sold) (PRT (RP out))) (. .))", 4 / 5, 1),
        ("(S (DT The) (NP (NN e-book) (VBD sold)) (PRT (RP out)) (. .))", 2 / 3, 2 / 4),
        ("(S (NP (X The) (NML (X e) (X -)) (X book)) (VP (X sold) (X out.)))", 3 / 4, 3 / 4),
    ],
)
def test_brackets(predicted, precision, recall):
    scores = score_parses([(parse(predicted), parse(GOLD))])
    assert (scores["bracket_p"], scores["bracket_r"]) == pytest.approx((precision, recall))
    assert scores["bracket_exact"] == (precision == recall == 1)


def test_sentences_tags_and_settings():
    gold = parse("(S (A a) (PUN !))", "(S (B b))", "(S (C c))")
    predicted = parse("(S (A a))", "(S (A !) (B b))", "(S (X c))")
    scores = score_parses([(predicted, gold)])
    assert scores["boundary_f"] == scores["tag_acc"] == pytest.approx(1 / 2)
    assert scores["bracket_f"] == pytest.approx(1 / 3)
    scores = score_parses([(predicted, gold)], ignored_tags=["PUN"])
    assert (scores["bracket_f"], scores["tag_acc"]) == pytest.approx((1, 2 / 3))


def test_other_text_is_refused():
    with pytest.raises(InputError, match="texts differ"):
        score_parses([(parse("(S (A a))"), parse(GOLD))])


def test_gold_moves_onto_other_tokens():
    moved = retokenize(
        parse(GOLD, "(NP (NN Next))"), ["The", "e", "-", "book", "sold", "out.", "Next"]
    )
    assert moved.tags == ["DT", "NN", "", "NN", "VBD", "RP", "NN"]
    assert moved.sentence_starts == [0, 6]
    assert moved.brackets == [(0, 6, "S"), (0, 4, "NP"), (4, 6, "VP"), (5, 6, "PRT"), (6, 7, "NP")]


def test_brackets_inside_a_token_are_dropped():
    gold = parse("(NP (NP (NN a)) (SYM /) (NP (NN b)))")
    assert retokenize(gold, ["a/b"]).brackets == [(0, 1, "NP")]
