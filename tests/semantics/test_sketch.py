import random
from itertools import product
from typing import NamedTuple

import pytest
import torch

from spacy_structparse import Tree
from spacy_structparse.calibration import calibration_error
from spacy_structparse.semantics.calibration import FOR_CALLS, Calibration, Outcome
from spacy_structparse.semantics.domain.grammar import Grammar
from spacy_structparse.semantics.forms.notations import recognise
from spacy_structparse.semantics.network.beam import Beam, beam_search


@pytest.mark.parametrize(
    ("text", "sketch"),
    [
        (
            "(lambda $0 e (and (flight $0) (< (departure_time $0) ti0)))",
            "(lambda#2 (and flight@1 (< departure_time@1 ?)))",
        ),
        (r"job(A), \+ loc(A, 'oslo')", r"job@1, \+ loc@2"),
        ("[IN:GO go to [SL:TO the sea ] now ]", "[IN:GO ? [SL:TO ? ] ? ]"),
        ("add(items=['jam'], to=shop(n=2))", "add(items=[?], to=shop(n=?))"),
        ("texas:s", "?"),
    ],
)
def test_sketches(text, sketch):
    grammar = Grammar(recognise([text]))
    grammar.learn_shapes([form := grammar.notation.read(text)])
    assert grammar.write_sketch(grammar.analyse(form).sketch) == sketch


@pytest.mark.parametrize("keep_atoms", [False, True])
def test_a_sketch_and_its_atoms_give_the_form_back(keep_atoms):
    rng = random.Random(0)

    def grow(depth, scope, names):
        if not depth or rng.random() < 0.2:
            return rng.choice(["a", "b:t", *scope])
        if rng.random() < 0.3:
            names.append(name := f"${len(names)}")
            return Tree(
                "lambda",
                [
                    name + rng.choice(["", ":e"]),
                    Tree("f", [grow(depth - 1, [*scope, name], names)]),
                ],
            )
        label, arity = rng.choice([("and", rng.randint(1, 4)), ("f", 1), ("g", 2), ("h", 0)])
        return Tree(label, [grow(depth - 1, scope, names) for _ in range(arity)])

    forms = [grow(4, [], []) for _ in range(300)]
    grammar = Grammar(recognise(["(a)"]), keep_atoms=keep_atoms)
    grammar.learn_shapes(forms)
    for form in forms:
        assert grammar.build(*grammar.analyse(form)) == form


class Walk(NamedTuple):
    """It ends at option 0, or after three steps."""

    utterance: int
    score: float
    choices: tuple[int, ...]

    @property
    def is_complete(self):
        return len(self.choices) == 3 or 0 in self.choices


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_finds_what_brute_force_does(seed):
    steps = torch.rand(2, 3, 3, generator=torch.Generator().manual_seed(seed)).log_softmax(dim=2)

    def expand(live):
        def advance(row, option, score):
            return Walk(live[row].utterance, score, (*live[row].choices, option))

        return torch.stack(
            [steps[walk.utterance, (0, *walk.choices)[-1]] for walk in live]
        ), advance

    found = beam_search([Walk(n, 0.0, ()) for n in (0, 1)], expand, Beam(27, margin=100))
    ends = {path[: (*path, 0).index(0) + 1] for path in product(range(3), repeat=3)}
    for n in (0, 1):
        scores = {
            p: sum(steps[n, a, b].item() for a, b in zip((0, *p), p, strict=False)) for p in ends
        }
        assert {p.choices: p.score for p in found if p.utterance == n} == pytest.approx(scores)


def test_calibration_corrects_overconfidence():
    rng = random.Random(0)
    truths = [rng.random() for _ in range(3000)]
    scores = [p**3 / (p**3 + (1 - p) ** 3) for p in truths]
    are_right = [rng.random() < p for p in truths]
    calibration = Calibration.fit(
        [Outcome(p, 0, ok, True) for p, ok in zip(scores, are_right, strict=True)]
    )
    corrected = [calibration.apply([score])[0] for score in scores]
    assert (
        calibration_error(corrected, are_right) < 0.04 < 0.1 < calibration_error(scores, are_right)
    )


def test_a_pretrained_score_stays_low_and_ordered_but_is_not_crushed():
    raw = [1e-12, 1e-7, 1e-4, 0.01, 0.3]
    scores = [Calibration.fit([], FOR_CALLS).apply([p])[0] for p in raw]
    assert scores == sorted(set(scores))
    assert 0.05 < scores[1] < scores[3] < 0.2
    assert Calibration.fit([]).apply([1e-7]) == pytest.approx([1e-7])


def test_calibration_widens_a_domain_that_refuses_right_forms():
    for cost, is_admitted in [(0.1, False), (3.0, True)]:
        outcomes = [Outcome(0.9, cost, True, True), Outcome(0.9, 9.0, False, True)] * 10
        calibration = Calibration.fit(outcomes)
        assert (calibration.max_cost(0.5) > 2.9) == is_admitted
        assert calibration.max_cost(0.5) < 9


def test_neither_one_outlier_nor_refusals_widen_a_pretrained_domain():
    inside, odd = Outcome(0.9, 0.1, True, True), Outcome(0.9, 3.0, False, True)
    outcomes = [*[inside] * 70, odd, *[Outcome(0.1, 9.0, False, False)] * 10]
    assert Calibration.fit(outcomes, FOR_CALLS).domain_weight == 1
    assert Calibration.fit([*outcomes, odd], FOR_CALLS).max_cost(0.5) == pytest.approx(3.0)


def test_keywords_take_the_order_that_every_training_form_agrees_with():
    rng = random.Random(0)
    for _ in range(50):
        keys = rng.sample("abcdef", 6)
        texts = [f"f({', '.join(f'{k}=1' for k in keys if rng.random() < 0.5)})" for _ in range(8)]
        grammar = Grammar(recognise(texts))
        grammar.learn_shapes(forms := list(map(grammar.notation.read, texts)))
        for form in forms:
            shuffled = Tree("f", rng.sample(form.children, len(form.children)))
            assert grammar.build(*grammar.analyse(shuffled)) == form
