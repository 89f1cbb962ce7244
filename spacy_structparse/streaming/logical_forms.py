"""The job of `forms`."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..trees import Tree
from .annotation import AnnotationJob, Segment


@dataclass(frozen=True, kw_only=True)
class FormsJob(AnnotationJob):
    factory = "sketch_semparser"

    scores: bool = False
    entries: tuple[tuple[str, str], ...] = ()

    def configure(self, pipe: Any) -> None:
        pipe.unit = "doc"
        pipe.add_entries(self.entries)

    def make_doc(self, nlp: Language, text: str) -> Doc:
        doc = super().make_doc(nlp, text)  # First, since it refuses what is slow to compose.
        composed = unicodedata.normalize("NFC", text)  # The words depend on it.
        return doc if composed == text else nlp.make_doc(composed)

    def segments(self, doc: Doc, text: str) -> list[Segment]:
        return [Segment(0, len(text), doc)]

    def line(self, content: Doc) -> str:
        form = content._.logical_form or ""
        return f"{form}\t{content._.logical_form_score:.3f}" if self.scores else form

    def fields(self, segment: Segment, offset: int) -> dict[str, Any]:
        found = segment.content._
        score = round(found.logical_form_score, 4)
        return {"form": found.logical_form, "sketch": found.sketch, "score": score}

    def tree(self, content: Doc) -> Tree | None:
        return content._.logical_form_tree
