"""One pass of the network, which the word tokenizer hands on to the sentencizer."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from .clauses import Clauses
from .labels import Prediction
from .texts import text_length

MOST_WAITING = 2000  # Docs. Older ones were made for something else, such as training.


class Analysis(NamedTuple):
    """Of some texts that lie end to end."""

    clauses: Clauses
    prediction: Prediction


class Handover(NamedTuple):
    settings: tuple  # The weights' fingerprint and all else that the analysis depends on.
    analysis: Analysis | None
    offset: int  # Of the Doc's text among the analysed ones.


# Kept beside the Docs, which hold only plain data.
_handovers: WeakKeyDictionary[Doc, Handover] = WeakKeyDictionary()


def hand_over(docs: list[Doc], analysis: Analysis | None, settings: tuple) -> None:
    """Keep the analysis of these Docs' texts, until the Docs are annotated or dropped."""
    offset = 0
    for doc in docs:
        _handovers[doc] = Handover(settings, analysis, offset)
        offset += text_length(doc)
    while len(_handovers) > MOST_WAITING:
        _handovers.pop(next(iter(_handovers)), None)


def take_handovers(docs: list[Doc], settings: tuple) -> list[tuple[list[Doc], Handover | None]]:
    """Runs of Docs: those that follow each other in one analysis, and those that have none."""
    runs: list[tuple[list[Doc], Handover | None]] = []
    expected = None
    for doc in docs:
        given = _handovers.pop(doc, None)
        given = given if given and given.settings == settings else None
        if not runs or expected != (given and (id(given.analysis), given.offset)):
            runs.append(([], given))
        runs[-1][0].append(doc)
        expected = given and (id(given.analysis), given.offset + text_length(doc))
    return runs
