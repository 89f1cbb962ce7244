"""The `._.` names of a Doc or sentence: views over its stored candidates."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..errors import NotParsedError
from ..trees import Tree
from .forms.notations import NOTATIONS, Form, Notation, recognise
from .forms.notations.base import NO_FORM

STORE = "semparse_v1"  # An extension that holds the notation's name and the candidates.
SPANS_STORE = "semparse_spans_v1"
Unit = Doc | Span


class Candidate(NamedTuple):
    form: str
    score: float
    sketch: str | None


class ValueSpan(NamedTuple):
    start: int  # In characters, from the start of the Doc or sentence.
    end: int
    label: str


class Annotation(NamedTuple):
    """The best form of some characters of a Doc, or None if they were refused."""

    start: int
    end: int
    best: Candidate | None


def register() -> None:
    """Set the extensions, in place of any others of the same names."""
    views = logical_forms, logical_form_score, logical_form_tree, logical_form_data, sketch
    for holder in (Doc, Span):
        for name in (STORE, SPANS_STORE):
            holder.set_extension(name, default=None, force=True)
        holder.set_extension("logical_form", getter=logical_form, setter=set_form, force=True)
        for getter in (*views, logical_form_spans):
            holder.set_extension(getter.__name__, getter=getter, force=True)


def store(
    unit: Unit, notation: str, candidates: Sequence[Candidate], spans: Sequence[ValueSpan] = ()
) -> None:
    unit.doc.user_data[_key(unit, STORE)] = notation, tuple(map(tuple, candidates))
    unit.doc.user_data[_key(unit, SPANS_STORE)] = tuple(map(tuple, spans))


def form_text(form: Any) -> str:
    """A form may be given as JSON's data."""
    return form if isinstance(form, str) else json.dumps(form, ensure_ascii=False)


def set_form(unit: Unit, form: str | dict | list | None) -> None:
    """Give a reference its right form: as text, as JSON's data, or None if it is to be refused."""
    text = form_text(form)
    candidates = [] if text.strip().lower() in NO_FORM else [Candidate(text, 1.0, None)]
    store(unit, recognise([text]).name, candidates)


def has_forms(unit: Unit) -> bool:
    """Whether this very Doc or sentence was parsed, or given its right form."""
    return unit.doc.user_data.get(_key(unit, STORE)) is not None


def annotations(doc: Doc) -> Iterator[Annotation]:
    """Those of the Doc itself and of its sentences."""
    for key, stored in doc.user_data.items():
        if isinstance(key, tuple) and key[:2] == ("._.", STORE) and stored is not None:
            start, end = (0, len(doc.text)) if key[2] is None else key[2:]
            yield Annotation(start, end, Candidate(*stored[1][0]) if stored[1] else None)


def logical_forms(unit: Unit) -> list[Candidate]:
    """The n best forms, best first. Empty for input outside the domain."""
    return [Candidate(*candidate) for candidate in _stored(unit)[1]]


def logical_form(unit: Unit) -> str | None:
    return next((candidate.form for candidate in logical_forms(unit)), None)


def sketch(unit: Unit) -> str | None:
    return next((candidate.sketch for candidate in logical_forms(unit)), None)


def logical_form_score(unit: Unit) -> float:
    """The probability that the whole form is right; 0 if there is none."""
    return next((candidate.score for candidate in logical_forms(unit)), 0.0)


def logical_form_tree(unit: Unit) -> Tree | None:
    """A form that is a bare atom is one leaf under the empty label."""
    if (read := _read_best(unit)) is None:
        return None
    return read[1] if isinstance(read[1], Tree) else Tree("", [read[1]])


def logical_form_data(unit: Unit) -> Any:
    """The form as plain Python."""
    return None if (read := _read_best(unit)) is None else read[0].data(read[1])


def logical_form_spans(unit: Unit) -> list[Span]:
    """The words that gave the form's values, in order, each labelled with its place."""
    if not logical_forms(unit):
        return []
    first = unit.start_char if isinstance(unit, Span) else 0
    spans = (
        unit.doc.char_span(first + start, first + end, label, alignment_mode="expand")
        for start, end, label in unit.doc.user_data.get(_key(unit, SPANS_STORE)) or ()
    )
    return [span for span in spans if span is not None]


def _read_best(unit: Unit) -> tuple[Notation, Form] | None:
    if (text := logical_form(unit)) is None:
        return None
    notation = NOTATIONS[_stored(unit)[0]].fit([text])
    return notation, notation.read(text)


def _stored(unit: Unit) -> Any:
    if not has_forms(unit):
        raise NotParsedError(
            f"This {type(unit).__name__} was never given to 'sketch_semparser', or lost its user"
            " data, which DocBin keeps only with store_user_data=True. Forms are on the Doc or,"
            " with unit = 'sentence', on each sentence."
        )
    return unit.doc.user_data[_key(unit, STORE)]


def _key(unit: Unit, name: str) -> Any:
    """Where spaCy keeps an extension's value, and so where `Doc.from_docs` finds it to shift."""
    place = (unit.start_char, unit.end_char) if isinstance(unit, Span) else (None, None)
    return "._.", name, *place
