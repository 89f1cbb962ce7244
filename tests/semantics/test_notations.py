import random

import pytest

from spacy_structparse import InputError, Tree
from spacy_structparse.semantics.canonical import canonical
from spacy_structparse.semantics.notations import NOTATIONS, recognise
from spacy_structparse.semantics.tables import read_pairs
from spacy_structparse.semantics.templates import Template

LISP, PROLOG, TOP = (kind() for kind in NOTATIONS.values())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s-expression", "( lambda $0 e ( < ( time $0 ) 1200:_ti ) )"),
        ("s-expression", '(and:<t*,t> (named $0 "São \\"P\\" (x)") (at o\'hare \'new york\'))'),
        ("s-expression", "((lambda x (f x)) ())"),
        ("prolog", "answer(cityid('o''fallon', _), \"café\", c++, [a, b], f(), <(1, 2))"),
        ("prolog", r"job ( A ) , \+ ( a ( A ) , b ( A ) ) ; ( ( c ( A ) ) )"),
        ("top", '[IN:SAY say [SL:TEXT a < \\[b\\] "é ] ]'),
    ],
)
def test_forms_are_recognised_and_written_back_exactly(name, text):
    notation = recognise([text])
    assert (notation.name, notation.write(notation.read(text))) == (name, text)


def test_prolog_precedence():
    expected = Tree(";", [Tree(",", ["a", Tree("\\+", ["b"]), "c"]), Tree("f", ["d", "e"])])
    assert PROLOG.read(r"a, \+ b, c; f(d, e)") == expected


def test_any_prolog_tree_keeps_its_meaning_when_written():
    rng = random.Random(0)

    def grow(depth):
        label = rng.choice([",", ";", "\\+", "f"])
        arity = 1 if label == "\\+" else rng.randint(2, 3)
        return Tree(label, [grow(depth - 1) for _ in range(arity)]) if depth else rng.choice("abc")

    for tree in (grow(rng.randint(1, 3)) for _ in range(300)):
        read = PROLOG.read(PROLOG.write(tree))
        assert read.fold(lambda label, parts: Tree(label, parts) if label else parts[0]) == tree


@pytest.mark.parametrize("notation", [LISP, PROLOG, TOP])
def test_any_text_gives_a_stable_form_or_our_error(notation):
    rng, n_read = random.Random(0), 0
    pieces = [*"()[],;'\"\\ab ", "f(", "(g ", "[X ", "\\+", ")", "]"]
    for text in ("".join(rng.choices(pieces, k=rng.randint(0, 7))) for _ in range(5000)):
        try:
            form = notation.read(text)
        except InputError:
            continue
        n_read += 1
        assert notation.read(notation.write(form)) == form
    assert n_read > 10


@pytest.mark.parametrize(
    ("notation", "template"),
    [
        (LISP, Template(joiner="_", suffix=":ci")),
        (LISP, Template(joiner=" ", quote="'")),
        (LISP, Template(joiner=" ")),
        (PROLOG, Template(joiner=" ")),
        (PROLOG, Template(joiner="_", quote="'", suffix=":ci")),
        (PROLOG, Template(joiner="_", quote="'")),
    ],
)
def test_any_copied_text_stays_one_constant(notation, template):
    rng = random.Random(0)
    for _ in range(1000):
        text = "".join(rng.choices("()[],;'\"\\$A_+ a:", k=rng.randint(1, 6))).strip() or "a"
        form = Tree("f", [template.apply(text, notation), template.apply(text[::-1], notation)])
        assert notation.read(notation.write(form)) == form


def test_depth_needs_no_recursion():
    for notation, text in [
        (LISP, "(f " * 3000 + "a" + ")" * 3000),
        (PROLOG, "f(" * 3000 + "a" + ")" * 3000),
    ]:
        assert notation.write(notation.read(text)) == text


@pytest.mark.parametrize(
    ("notation", "first", "second", "same"),
    [
        (LISP, "(lambda $0 (and (a $0) (b $0)))", "(lambda $3 (and (b $3) (a $3) (b $3)))", True),
        (LISP, "(lambda $0 (exists $1 (a $0 $1)))", "(lambda $0 (exists $1 (a $1 $0)))", False),
        (LISP, "(f a b)", "(f b a)", False),
        (PROLOG, "job(ANS), (loc(ANS, B), c(B))", "(c(X), loc(A, X)), job(A)", True),
        (PROLOG, "f(const(BS), const(BS))", "f(const(BA), const(BA))", False),
    ],
)
def test_canonical_forms(notation, first, second, same):
    forms = [canonical(notation.read(text), notation) for text in (first, second)]
    assert (forms[0] == forms[1]) == same


def test_every_public_form_is_written_back(mirror):
    files = [
        file for name in ("jobs", "geo", "atis", "top") for file in (mirror / name).glob("*.tsv")
    ]
    assert len(files) == 21
    for file in files:
        forms = [form for _, form in read_pairs(file)]
        notation = recognise(forms)
        for form in forms:
            assert "".join(notation.write(notation.read(form)).split()) == "".join(form.split())
