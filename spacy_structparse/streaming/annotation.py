"""A job that writes each sentence or utterance with its annotation, in any of the formats."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..trees import Tree
from ..trees.page import figure, heading
from .formats import AnyFormat, encode
from .job import Job
from .parts import Part, numbered
from .passages import Passage


class Segment(NamedTuple):
    """A sentence or utterance, by its characters in a passage."""

    start: int
    end: int
    content: Any

    @classmethod
    def stripped(cls, text: str, start: int, content: Any) -> Segment:
        """Of a text that begins at `start`, without the white space at its edges."""
        return cls(start + len(text) - len(text.lstrip()), start + len(text.rstrip()), content)


@dataclass(frozen=True, kw_only=True)
class AnnotationJob(Job):
    format: AnyFormat = "lines"

    def segments(self, doc: Doc, text: str) -> list[Segment]:
        raise NotImplementedError

    def line(self, content: Any) -> str:
        raise NotImplementedError

    def fields(self, segment: Segment, offset: int) -> dict[str, Any]:
        """What a JSON record has beside its place and its text."""
        return {}

    def conllu(self, segment: Segment, passage: Passage) -> str:
        raise NotImplementedError

    def tree(self, content: Any) -> Tree | None:
        return None

    def render(self, doc: Doc, passage: Passage) -> Doc | Part:
        if self.format != "docbin":
            lines = [f"{line}\n" for line in self._lines(doc, passage)]
            return Part(passage.source, passage.offset, len(lines), lines)
        doc.user_data.update(source=encode(passage.source).decode(), offset=passage.offset)
        return doc

    def combine(self, rendered: list[Any]) -> bytes | list[Part]:
        if self.format == "docbin":
            return DocBin(store_user_data=True, docs=rendered).to_bytes()
        if self.format == "html":
            return [part for part in rendered if part.content]
        return encode("".join(line for part in rendered for line in part.content))

    def finish(self, batches: Iterable[Any]) -> Iterator[bytes]:
        if self.format != "html":
            yield from batches
            return
        for first, part in numbered(batches):
            for number, picture in enumerate(part.content, first):
                yield encode(heading(part.source, number) + picture)

    def _lines(self, doc: Doc, passage: Passage) -> Iterator[str]:
        segments, offset = self.segments(doc, passage.text), passage.offset
        if self.format == "lines" and not (segments or self.cuts):
            yield ""  # Keeps the output's lines beside the input's.
        for segment in segments:
            text = passage.text[segment.start : segment.end]
            if self.format == "lines":
                yield self.line(segment.content)
            elif self.format == "conllu":
                yield self.conllu(segment, passage)
            elif self.format == "html":
                yield figure(text, self.tree(segment.content))
            else:
                place = {"start": offset + segment.start, "end": offset + segment.end}
                record = {"source": passage.source, **place, "text": text}
                yield json.dumps(record | self.fields(segment, offset), ensure_ascii=False)
