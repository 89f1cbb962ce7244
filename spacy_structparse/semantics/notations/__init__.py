"""The ways to write a logical form. A Tree's leaves are the atoms as written, quotes included."""

from collections import Counter
from collections.abc import Iterable

from .base import Notation
from .prolog import Prolog
from .sexpression import SExpression
from .top import Top

__all__ = ["NOTATIONS", "Notation", "recognise"]

NOTATIONS: dict[str, type[Notation]] = {kind.name: kind for kind in (SExpression, Prolog, Top)}


def recognise(forms: Iterable[str]) -> Notation:
    """The notation that most of these forms begin like, spaced as most of them are."""
    forms = list(forms)
    votes = Counter(
        kind for form in forms for kind in NOTATIONS.values() if kind.opening.match(form)
    )
    kind = max(NOTATIONS.values(), key=votes.__getitem__)

    def usual(mark: str, *spellings: str) -> str:
        marked = [form for form in forms if mark in form]
        common = (s for s in spellings if 2 * sum(s in form for form in marked) > len(marked))
        return next(common, mark)

    return kind(padded=usual(")", " )") != ")", comma=usual(",", " , ", ", "))
