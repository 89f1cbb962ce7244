"""Exact match of forms and of sketches."""

from collections.abc import Callable, Iterable
from math import prod
from statistics import fmean
from typing import Any, NamedTuple

from spacy.training import Example

from ..calibration import calibration_error
from ..errors import InputError
from ..trees import Tree
from .extensions import Candidate, annotations
from .forms.canonical import canonical
from .forms.keywords import sort_keywords
from .forms.notations import Form, Notation, recognise
from .forms.sketch import derive, join_runs, outline
from .forms.variables import read_atoms

SCORES = ("form_acc", "form_strict", "sketch_acc", "form_answered", "form_ece")


class Match(NamedTuple):
    canonical: bool
    strict: bool
    sketch: bool


class Verdict(NamedTuple):
    text: str
    n_words: int
    gold: str | None
    found: Candidate | None
    match: Match


def compare(found: str | None, gold: str | None, notation: Notation) -> Match:
    """None matches only None."""
    if found is None or gold is None:
        return Match(*[found == gold] * 3)
    try:
        forms = [notation.read(text) for text in (found, gold)]
    except InputError:  # It is in another notation.
        return Match(False, False, False)
    if notation.name == "top":  # A run of words is the same however it is spaced.
        forms = list(map(_squeeze_runs, forms))
    if notation.has_keywords:
        forms = list(map(sort_keywords, forms))
    sketches = [outline(derive(form, read_atoms(form)[0], {})) for form in forms]
    first, second, first_sketch, second_sketch = (canonical(f, notation) for f in forms + sketches)
    return Match(first == second, forms[0] == forms[1], first_sketch == second_sketch)


def _squeeze_runs(form: Form) -> Form:
    def squeeze_node(label: str, children: list[Any]) -> Tree:
        return Tree(label, ["".join(c.split()) if isinstance(c, str) else c for c in children])

    return form if isinstance(form := join_runs(form), str) else form.fold(squeeze_node)


def judge(examples: Iterable[Example]) -> tuple[list[Verdict], Notation]:
    """A verdict for each annotated Doc or sentence of the references, and their notation."""
    texts = ((example, example.reference.text) for example in examples)
    golds = [(eg, text, gold) for eg, text in texts for gold in annotations(eg.reference)]
    notation = recognise(gold.best.form for *_, gold in golds if gold.best)
    verdicts = []
    for example, text, (start, end, best) in golds:
        over = (a for a in annotations(example.predicted) if a.start < end and start < a.end)
        found, gold = _as_one([a.best for a in over if a.best]), best and best.form
        match = compare(found and found.form, gold, notation)
        n_words = sum(start <= token.idx < end for token in example.reference)
        verdicts.append(Verdict(text[start:end], n_words, gold, found, match))
    return verdicts, notation


def _as_one(candidates: list[Candidate]) -> Candidate | None:
    """The forms of several sentences together are no form, and so match none."""
    if len(candidates) < 2:
        return next(iter(candidates), None)
    return Candidate(" ".join(c.form for c in candidates), prod(c.score for c in candidates), None)


def score_forms(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Score the annotated examples. None is right only where the reference has None."""
    if not (verdicts := judge(examples)[0]):
        return dict.fromkeys(SCORES)
    matches = zip(*(verdict.match for verdict in verdicts), strict=True)
    answered = [verdict.found is not None for verdict in verdicts]
    error = calibration_error(
        [verdict.found.score if verdict.found else 0.0 for verdict in verdicts],
        [verdict.match.canonical and verdict.gold is not None for verdict in verdicts],
    )
    return dict(zip(SCORES, [*map(fmean, [*matches, answered]), error], strict=True))


def create_form_scorer() -> Callable[..., dict[str, float | None]]:
    """The scorer `spacy_structparse.form_scorer.v1`."""
    return score_forms
