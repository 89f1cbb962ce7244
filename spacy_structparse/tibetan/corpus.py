"""Training examples from files of sentences, CoNLL-U and `.spacy` files."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, LEMMA, POS, SENT_START
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..docbins import is_docbin, read_docbin
from ..files import read_corpus
from ..tokenizing import tokenize
from .clauses import ALWAYS, NEVER
from .formats import Document, Word, read_conllu, read_raw_text, read_sentence_lines
from .labels import REGISTERS
from .targets import GOLD_WORDS, RAW
from .texts import text_of

MIN_CHARACTERS = 50


def read_docs(
    path: Path | None, vocab: Vocab, max_characters: int = 0, repeats: dict[str, int] | None = None
) -> Iterator[Doc]:
    """Reference Docs. A file in a folder called `modern` or `classical` is of that register."""

    def read(file: Path) -> Iterator[Doc]:
        register = {name: 1.0 for name in REGISTERS if name == file.parent.name.lower()}
        n_copies = (repeats or {}).get(file.stem, 1)
        if is_docbin(file):
            docs = read_docbin(file, vocab) * n_copies
            for doc in docs:
                doc.cats = {GOLD_WORDS: float(doc.has_annotation("POS"))} | doc.cats
        else:
            docs = [
                _make_doc(vocab, run)
                for document in list(_read_documents(file, "classical" in register)) * n_copies
                for run in _runs(document, max_characters)
            ]
        for doc in docs:
            doc.cats = register | doc.cats
            yield doc

    return read_corpus(path, read, "sentences")


def _read_documents(file: Path, is_classical: bool) -> Iterator[Document]:
    if file.suffix.lower() in (".conllu", ".conll"):
        return read_conllu(file)
    if file.suffix.lower() == ".raw":
        return read_raw_text(file)
    return read_sentence_lines(file, tsheg_joins=is_classical)


def _runs(document: Document, max_characters: int) -> Iterator[Document]:
    """Runs of sentences of random lengths, so that the model meets short texts and long ones."""
    run: list[list[Word]] = []
    room = 0
    for sentence in document.sentences:
        if not run:
            room = random.randint(min(MIN_CHARACTERS, max_characters), max_characters)
        run.append(sentence)
        room -= sum(len(word.text) for word in sentence)
        if max_characters and room <= 0 and (len(run) > 1 or not document.has_sentences):
            yield document._replace(sentences=run)
            run = []
    if run:
        yield document._replace(sentences=run)


def _make_doc(vocab: Vocab, document: Document) -> Doc:
    words = (word for sentence in document.sentences for word in sentence)
    texts, spaces, tags, relations, lemmas = zip(*words, strict=True)
    doc = Doc(vocab, words=list(texts), spaces=list(spaces))
    columns = np.zeros((len(doc), 4), dtype=np.uint64)
    columns[:, 0] = [IDS.get(tag, 0) for tag in tags]
    for column, strings in ((1, relations), (3, lemmas)):
        keys = {string: vocab.strings.add(string) for string in set(strings)}
        columns[:, column] = np.array([keys[string] for string in strings], dtype=np.uint64)
    if document.has_sentences:
        starts = [NEVER if i else ALWAYS for s in document.sentences for i in range(len(s))]
        columns[:, 2] = np.array(starts).astype(np.uint64)
    doc.cats[GOLD_WORDS] = float(document.has_words)
    if not (document.has_words or document.has_sentences):
        doc.cats[RAW] = 1.0
    return doc.from_array([POS, DEP, SENT_START, LEMMA], columns)  # type: ignore[arg-type]


def create_tibetan_reader(
    path: Path | None, max_characters: int = 0, repeats: dict[str, int] | None = None
) -> Callable[[Language], Iterator[Example]]:
    """The reader `spacy_structparse.TibetanCorpus.v1`."""

    def read(nlp: Language) -> Iterator[Example]:
        for doc in read_docs(path, nlp.vocab, max_characters, repeats):
            yield Example(tokenize(nlp, text_of(doc)), doc)

    return read
