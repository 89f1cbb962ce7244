"""The job of `parse`, and what it shares with the other jobs that run the parser."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces

from ..constituency.storage import load_constituents
from ..errors import InputError
from ..line_breaks import LineBreaks
from ..starts import INSIDE, START
from ..trees import Tree
from ..trees.forest import under_root
from ..trees.indenting import write_indented
from ..trees.treebank import CLOSING_QUOTE, OPENING_QUOTE
from .annotation import AnnotationJob, Segment
from .job import Job
from .parts import Part
from .passages import WORD_START, Cuts, Passage

_SENTENCE_END = re.compile(r"[a-z]{5}[.?!][\"”’)]*\s+(?=[A-Z][a-z])|[。？！](?=\w)")
_LINE_START = re.compile(r"\n(?=\S)")
# A word may hold a no-break space, as CoreNLP's "1 1/2" does.
_TOKEN = re.compile(r"\S+(?:\xa0\S+)*")
_QUOTES = (OPENING_QUOTE, CLOSING_QUOTE)


@dataclass(frozen=True, kw_only=True)
class ParserJob(Job):
    """Reads paragraphs, or with `lines` a sentence a line, which with `tokens` is split already."""

    factory = "distance_parser"

    lines: bool = False
    tokens: bool = False
    line_breaks: LineBreaks | None = None

    @property
    def cuts(self) -> Cuts:
        return None if self.lines else [_SENTENCE_END, _LINE_START, WORD_START]

    def configure(self, pipe: Any) -> None:
        pipe.line_breaks = self.line_breaks or pipe.line_breaks

    def make_doc(self, nlp: Language, text: str) -> Doc:
        doc = _split_at_spaces(nlp, text) if self.tokens else super().make_doc(nlp, text)
        if self.lines and len(doc):  # At once: setting each token's takes quadratic time.
            starts: Any = np.array([START] + [INSIDE] * (len(doc) - 1)).astype(np.uint64)
            doc.from_array(["SENT_START"], starts)
        return doc


def _split_at_spaces(nlp: Language, text: str) -> Doc:
    words, spaces = get_words_and_spaces(_TOKEN.findall(text), text)
    return Doc(nlp.vocab, words=words, spaces=spaces)


@dataclass(frozen=True, kw_only=True)
class ParseJob(ParserJob, AnnotationJob):
    functions: bool = False
    root: bool = False
    indent: bool = False
    draw: bool = False
    soft_targets: bool = False

    def __post_init__(self) -> None:
        if self.indent and self.draw:
            raise InputError("give --indent or --draw, not both")
        if self.soft_targets and self.format != "docbin":
            raise InputError("--soft-targets needs --format docbin, or a .spacy output")

    def configure(self, pipe: Any) -> None:
        super().configure(pipe)
        pipe.teaches = self.soft_targets
        if self.functions and not pipe.classes.functions:
            raise InputError("--functions: this parser was not trained on function tags")

    def render(self, doc: Doc, passage: Passage) -> Doc | Part:
        if self.tokens:  # The model reads all quotes alike, but Penn's show their direction.
            for token in doc:
                if token.text in _QUOTES and token.tag_ in _QUOTES:
                    token.tag_ = token.text
        return super().render(doc, passage)

    def segments(self, doc: Doc, text: str) -> list[Segment]:
        constituents = list(load_constituents(doc))[::-1] if self.format == "jsonl" else []
        segments = []
        for sentence in doc.sents:
            start, end, own = sentence.start_char, sentence.end_char, []
            while constituents and constituents[-1].start < end:
                own.append(constituents.pop())
            if (
                tree := sentence._.function_tree if self.functions else sentence._.tree
            ) is not None:
                content = under_root(tree) if self.root else tree, own
                segments.append(Segment.stripped(text[start:end], start, content))
        return segments

    def line(self, content: Any) -> str:
        tree = self.tree(content)
        if self.draw:
            return f"{tree}\n"
        return f"{write_indented(tree)}\n" if self.indent else tree.to_brackets()

    def fields(self, segment: Segment, offset: int) -> dict[str, Any]:
        tree, constituents = segment.content
        records = [
            found._asdict() | {"start": offset + found.start, "end": offset + found.end}
            for found in constituents
        ]
        return {"tree": tree.to_brackets(), "constituents": records}

    def tree(self, content: Any) -> Tree:
        return content[0]
