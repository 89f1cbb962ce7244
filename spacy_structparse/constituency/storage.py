"""How a Doc holds its constituents: as one span group, in pre-order.

A span group is the one thing that `to_bytes`, `DocBin`, pickle and `Doc.from_docs` all keep.
"""

import struct
from collections.abc import Iterable, Iterator

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from .distances import Bracket

SPANS_KEY = "constituency.v1"
# A span as spaCy serialises it: id, kb_id, label, start, end, start_char, end_char.
_SAVED_SPAN = struct.Struct(">QQQllll")


class NotParsedError(ValueError):
    """The text has no constituency parse."""


class _Constituents(SpanGroup):
    """A span group that follows retokenizing. A plain one would shift, and then fail to save."""

    n_tokens = -1

    def __len__(self) -> int:
        self._realign()
        return super().__len__()

    def __getitem__(self, index: int) -> Span:
        self._realign()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return map(super().__getitem__, range(len(self)))

    def to_bytes(self) -> bytes:
        self._realign()
        return super().to_bytes()

    def _realign(self) -> None:
        doc = self.doc
        if len(doc) == self.n_tokens:
            return
        self.n_tokens = len(doc)
        # Character offsets stay right, but a Span whose tokens are gone cannot be made to ask.
        saved = srsly.msgpack_loads(super().to_bytes())
        self.from_bytes(srsly.msgpack_dumps(saved | {"spans": []}))
        for _, _, label, _, _, start, end in map(_SAVED_SPAN.unpack, saved["spans"]):
            if (span := doc.char_span(start, end, label)) is not None:
                self.append(span)


def store_brackets(doc: Doc, brackets: Iterable[Bracket], *, first_token: int = 0) -> None:
    """Set the constituents, from pre-order brackets over tokens counted from `first_token`."""
    spans = [
        Span(doc, start - first_token, end - first_token, label) for start, end, label in brackets
    ]
    group = _Constituents(doc, name=SPANS_KEY, spans=spans)
    group.n_tokens = len(doc)
    doc.spans[SPANS_KEY] = group


def stored_group(doc: Doc) -> SpanGroup:
    """The Doc's span group of constituents."""
    if SPANS_KEY not in doc.spans:
        raise NotParsedError(
            "This Doc was never parsed. Run it through a pipeline that has 'distance_parser'."
        )
    if not isinstance(group := doc.spans[SPANS_KEY], _Constituents):  # It was loaded or copied.
        group = doc.spans[SPANS_KEY] = _Constituents(doc).from_bytes(group.to_bytes())
    return group


def load_brackets(doc: Doc) -> list[Bracket]:
    """The constituents in pre-order, by character offset."""
    return [(span.start_char, span.end_char, span.label_) for span in stored_group(doc)]
