"""One sentence a line, raw text, and CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files import read_lines
from .script import TIBETAN

NOT_SENTENCES = "# sentences = no"  # A CoNLL-U comment: this document's units are no gold.
_WORD_NUMBER = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?")


class Word(NamedTuple):
    text: str
    space: bool
    pos: str = ""
    relation: str = ""
    lemma: str = ""


class Document(NamedTuple):
    sentences: list[list[Word]]
    has_sentences: bool = True
    has_words: bool = True


def read_sentence_lines(file: Path, *, tsheg_joins: bool = False) -> Iterator[Document]:
    """One sentence a line, with a blank line between documents.

    A space joins them, but with `tsheg_joins`, none follows a final tsheg.
    """
    lines = [line.split() for line in read_lines(file)]
    if any(lines) and not any(TIBETAN.search(piece) for line in lines for piece in line):
        raise InputError(f"{file}: no Tibetan script found")
    sentences: list[list[Word]] = []
    for pieces in [*lines, []]:
        if pieces:
            space = not (tsheg_joins and pieces[-1].endswith("་"))
            sentences.append([*(Word(p, True) for p in pieces[:-1]), Word(pieces[-1], space)])
        elif sentences:
            yield Document(sentences, has_words=False)
            sentences = []


def read_raw_text(file: Path) -> Iterator[Document]:
    """Each line is a text with no annotation, given in parts that may be learned apart."""
    for line in filter(TIBETAN.search, read_lines(file)):
        parts = [[Word(part, True)] for part in line.split()]
        yield Document(parts, has_sentences=False, has_words=False)


def conllu_sentence(words: Iterable[Word], miscellany: Iterable[str] | None = None) -> str:
    """Its lines and the blank one after them. `miscellany` starts each word's last column."""
    lines = []
    for number, (word, other) in enumerate(zip(words, miscellany or repeat(""), strict=False), 1):
        text, space, pos, relation, lemma = word
        last = "|".join(filter(None, [other, "" if space else "SpaceAfter=No"]))
        columns = [str(number), text, lemma, pos, "", "", "", relation, "", last]
        lines.append("\t".join(column or "_" for column in columns) + "\n")
    return "".join(lines) + "\n"


def read_conllu(file: Path) -> Iterator[Document]:
    """Words, lemmas, parts of speech and relations without their subtypes; heads are not needed."""
    document = Document([])
    words: list[Word] = []
    covered = 0  # The last word of a multiword token, which stands in the text for them all.
    previous = ""  # The last line's number, up to any dash.
    for number, line in enumerate([*read_lines(file), ""], 1):
        line = line.strip()
        if not line:
            document.sentences.extend([words] if words else [])
            words, covered = [], 0
        elif line.startswith("# newdoc"):
            yield document
            document = Document([])
        elif line == NOT_SENTENCES:
            document = document._replace(has_sentences=False)
        elif line[0] != "#":
            columns = line.split("\t")
            first, dash, last = columns[0].strip().partition("-")
            if len(columns) != 10 or not _WORD_NUMBER.fullmatch(first + dash + last):
                raise InputError(f"{file}, line {number}: expected a number and 9 more columns")
            if not columns[1]:
                raise InputError(f"{file}, line {number}: the word is empty")
            if first == "1" and words and previous != "1-":
                document.sentences.append(words)  # Its blank line is missing.
                words, covered = [], 0
            previous = first + dash
            if "." not in first and int(first) > covered:
                covered = int(last) if dash else covered
                pos, relation = columns[3].strip("_"), columns[7].strip("_").partition(":")[0]
                space = "SpaceAfter=No" not in map(str.strip, columns[9].split("|"))
                lemma = columns[2].strip("_").partition("√")[0]  # SOAS adds a sense.
                words.append(Word(columns[1], space, pos, relation, lemma))
    yield document
