"""SOAS's corpora, of words with their tags, lemmas and arcs."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...files import read_text
from ..formats import Document, Word, read_conllu
from ..labels import NO_RELATION
from ..script import TIBETAN

_WORD = re.compile(r"^(T\S+)\t(\S+) (\d+) (\d+)\t", re.M)
_ARC = re.compile(r"^R\S+\t([a-z0-9]+)\S* Arg1:\S+ Arg2:(\S+)", re.M)
_LEMMA = re.compile(r"^N\S+\tReference (\S+) \S+\t([^√\s]+)", re.M)


def read_brat(file: Path) -> list[Word]:
    text, notes = read_text(file.with_suffix(".txt")), read_text(file)
    arcs = {word: relation for relation, word in _ARC.findall(notes)}
    lemmas = {word: lemma for word, lemma in _LEMMA.findall(notes) if TIBETAN.match(lemma)}
    spans = sorted((int(a), int(b), name, pos) for name, pos, a, b in _WORD.findall(notes))
    unlabelled = NO_RELATION if arcs else ""  # A page with no arcs was never annotated.
    return [
        Word(
            text=text[start:end].strip(),
            space=text[end : end + 1].isspace(),
            pos=pos,
            relation=arcs.get(name, unlabelled),
            lemma=lemmas.get(name, ""),
        )
        for start, end, name, pos in spans
        if text[start:end].strip()
    ]


def read_old_tibetan(folder: Path) -> Iterator[Document]:
    """Only the Annals' units follow a translation. Neither text marks its unannotated words."""
    for file in sorted(folder.glob("*.conllu")):
        for document in read_conllu(file):
            sentences = [list(map(_plain_relation, words)) for words in document.sentences]
            yield Document(sentences, has_sentences="annals" in file.name)


def _plain_relation(word: Word) -> Word:
    """Without its subtype, and with one slip of the corpus put right."""
    return word._replace(relation=word.relation.partition("-")[0].replace("argl", "arg1"))
