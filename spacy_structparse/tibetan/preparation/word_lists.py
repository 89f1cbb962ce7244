"""The lexicon: botok's words, and the four stems of each verb."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from ...files import read_lines
from ..lexicon import Entry
from ..script import LETTER, TSHEG

_WORD = re.compile(f"{LETTER}+(?:{TSHEG}{LETTER}+)*")
N_STEMS = 4


def read_words(file: Path) -> Iterator[Entry]:
    """Without botok's tags, which are not SOAS's."""
    forms = (_WORD.match(line) for line in read_lines(file))
    return (Entry(form[0]) for form in forms if form)


def read_verbs(file: Path) -> Iterator[Entry]:
    """Present stems first, and then the others, from the verbs that most dictionaries list."""
    rows = list(csv.reader(read_lines(file)))[1:]
    rows.sort(key=lambda row: -sum(map(bool, row[N_STEMS:])))
    for tense in range(N_STEMS):
        for row in rows:
            if (form := _WORD.match(row[tense])) and (present := _WORD.match(row[0])):
                yield Entry(form[0], "VERB", present[0])
