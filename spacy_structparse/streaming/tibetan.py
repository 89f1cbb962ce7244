"""The jobs of `sentences` and `words`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

from spacy.attrs import IDX, LEMMA, LENGTH, NORM, POS, SENT_START
from spacy.language import Language
from spacy.parts_of_speech import NAMES
from spacy.tokens import Doc

from ..line_breaks import LineBreaks
from ..starts import START
from ..tibetan import etexts
from ..tibetan.formats import Word, conllu_sentence
from ..tibetan.labels import Register
from ..tibetan.lexicon import Entry
from ..tibetan.script import hide_page_marks
from ..tibetan.texts import sentence_texts
from ..tibetan.tokenizers import WordTokenizer
from .annotation import AnnotationJob, Segment
from .passages import WORD_START, Cuts, Passage, read_stream


@dataclass(frozen=True, kw_only=True)
class SentencesJob(AnnotationJob):
    factory = "tibetan_sentencizer"

    register: Register | None = None
    line_breaks: LineBreaks | None = None
    page_marks: bool = True

    @property
    def cuts(self) -> Cuts:
        return [etexts.SURE_END, etexts.PAUSE, WORD_START, etexts.SYLLABLE_END]

    def read(self, data: BinaryIO, source: str) -> Iterator[Passage]:
        return read_stream(data, source, self.cuts, etexts.may_be_page_break)

    def configure(self, pipe: Any) -> None:
        pipe.register = self.register or pipe.register
        pipe.line_breaks = self.line_breaks or pipe.line_breaks

    def segments(self, doc: Doc, text: str) -> list[Segment]:
        segments, start = [], 0
        for sentence in sentence_texts(doc):
            if line := self.clean(sentence):
                segments.append(Segment.stripped(sentence, start, line))
            start += len(sentence)
        return segments

    def clean(self, text: str) -> str:
        return etexts.on_one_line(text if self.page_marks else etexts.without_page_marks(text))

    def line(self, content: Any) -> str:
        return content

    def fields(self, segment: Segment, offset: int) -> dict[str, Any]:
        return {} if self.page_marks else {"text": segment.content}


class PlacedWord(NamedTuple):
    text: str
    start: int
    end: int
    pos: str
    lemma: str
    norm: str


@dataclass(frozen=True, kw_only=True)
class WordsJob(SentencesJob):
    """A pipeline with another tokenizer gets the bundled word tokenizer."""

    entries: tuple[Entry, ...] = ()

    def adapt(self, nlp: Language) -> None:
        if not isinstance(nlp.tokenizer, WordTokenizer):
            nlp.tokenizer = WordTokenizer(nlp, None, ())
        nlp.tokenizer.segmenter.register = self.register or nlp.tokenizer.segmenter.register
        nlp.tokenizer.add_words(self.entries)

    def process(self, nlp: Language, passages: Sequence[Passage]) -> list[Any]:
        assert isinstance(nlp.tokenizer, WordTokenizer)
        docs = nlp.pipe(nlp.tokenizer.pipe(passage.text for passage in passages))
        return [self.render(*pair) for pair in zip(docs, passages, strict=True)]

    def segments(self, doc: Doc, text: str) -> list[Segment]:
        shown, strings = text if self.page_marks else hide_page_marks(text), doc.vocab.strings
        sentences: list[list[PlacedWord]] = []
        rows = doc.to_array([IDX, LENGTH, POS, LEMMA, NORM, SENT_START]).tolist()
        for start, length, pos, lemma, norm, starts_sentence in rows:
            if starts_sentence == START or not sentences:
                sentences.append([])
            word = shown[start : start + length]
            if not word.isprintable() or " " in word:
                word = "".join(self.clean(word).split())
            if word:
                found = NAMES[pos], *("".join(strings[key].split()) for key in (lemma, norm))
                sentences[-1].append(PlacedWord(word, start, start + length, *found))
        return [Segment(s[0].start, s[-1].end, (s, text)) for s in sentences if s]

    def line(self, content: Any) -> str:
        return " ".join(word.text for word in content[0])

    def fields(self, segment: Segment, offset: int) -> dict[str, Any]:
        words, text = segment.content
        records = [w._asdict() | {"start": offset + w.start, "end": offset + w.end} for w in words]
        cleaned = {} if self.page_marks else {"text": self.clean(text[segment.start : segment.end])}
        return cleaned | {"words": records}

    def conllu(self, segment: Segment, passage: Passage) -> str:
        placed, text = segment.content
        gaps = (text[left.end - 1 : right.start + 1] for left, right in pairwise(placed))
        spaces = [len(gap) > 2 and " " in self.clean(gap) for gap in gaps]
        words = [
            Word(word.text, space, word.pos, lemma=word.lemma)
            for word, space in zip(placed, [*spaces, True], strict=True)
        ]
        ranges = (f"TokenRange={passage.offset + w.start}:{passage.offset + w.end}" for w in placed)
        name = f"{'_'.join(passage.source.split())}:{passage.offset + segment.start}"
        sentence = "".join(word.text + " " * word.space for word in words).rstrip()
        return f"# sent_id = {name}\n# text = {sentence}\n{conllu_sentence(words, ranges)[:-1]}"
