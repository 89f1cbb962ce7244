"""The `._.` names of a Doc or sentence: views over its stored candidates."""

from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..trees import Tree
from .notations import NOTATIONS, recognise

STORE = "semparse_v1"  # An extension that holds the notation's name and the candidates.
Unit = Doc | Span


class Candidate(NamedTuple):
    form: str
    score: float
    sketch: str | None


def register() -> None:
    """Set the extensions, in place of any others of the same names."""
    for holder in (Doc, Span):
        holder.set_extension(STORE, default=None, force=True)
        holder.set_extension("logical_form", getter=logical_form, setter=set_form, force=True)
        for getter in (logical_forms, sketch, logical_form_score, logical_form_tree):
            holder.set_extension(getter.__name__, getter=getter, force=True)


def store(unit: Unit, notation: str, candidates: list[Candidate]) -> None:
    unit.doc.user_data[_key(unit)] = notation, tuple(map(tuple, candidates))


def set_form(unit: Unit, form: str | None) -> None:
    """Give a reference its right form."""
    store(unit, recognise([form or ""]).name, [] if form is None else [Candidate(form, 1.0, None)])


def logical_forms(unit: Unit) -> list[Candidate]:
    """The n best forms, best first. Empty for input outside the domain."""
    _, candidates = unit.doc.user_data.get(_key(unit)) or ("", ())
    return [Candidate(*candidate) for candidate in candidates]


def logical_form(unit: Unit) -> str | None:
    return next((candidate.form for candidate in logical_forms(unit)), None)


def sketch(unit: Unit) -> str | None:
    return next((candidate.sketch for candidate in logical_forms(unit)), None)


def logical_form_score(unit: Unit) -> float:
    """The probability that the form is right; 0 if there is none."""
    return next((candidate.score for candidate in logical_forms(unit)), 0.0)


def logical_form_tree(unit: Unit) -> Tree | None:
    """A form that is a bare atom is one leaf under the empty label."""
    if (text := logical_form(unit)) is None:
        return None
    form = NOTATIONS[unit.doc.user_data[_key(unit)][0]]().read(text)
    return form if isinstance(form, Tree) else Tree("", [form])


def _key(unit: Unit) -> Any:
    """Where spaCy keeps an extension's value, and so where `Doc.from_docs` finds it to shift."""
    return (
        "._.",
        STORE,
        *((unit.start_char, unit.end_char) if isinstance(unit, Span) else (None, None)),
    )
