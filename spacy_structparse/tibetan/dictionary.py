"""The user's dictionary, whose words win over the network's."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from spacy.parts_of_speech import IDS

from ..errors import InputError
from ..files import read_lines
from ..neural.ragged import Ints
from .clauses import Clauses
from .labels import ENDS_IN_AFFIX, STARTS_WORD
from .lexicon import Entry
from .script import (
    AFFIXES,
    SHADS,
    TIBETAN,
    TSHEG,
    normalise,
    split_syllables,
    takes_affix,
    without_affix,
)

WordList = Iterable[str | Mapping[str, str] | Entry] | str | Path
_COLUMN_BREAK = re.compile("[\t,;]")
_COLUMN_NAMES = {name: name for name in Entry._fields} | {"word": "form", "tag": "pos"}
_INNER_SHAD = re.compile(f"[{SHADS}]\\W*+\\w")
_BOTOK_NO_TAG = ("OTHER", "NO_POS", "NON_WORD", "TEXT")


def read_entries(words: WordList) -> list[Entry]:
    """From words, from mappings with a `form` and any `pos` and `lemma`, or from a file."""
    if isinstance(words, str) and TIBETAN.search(words) and not Path(words).is_file():
        words = [words]
    if isinstance(words, str | Path):
        return list(_read_file(Path(words)))
    if isinstance(words, Mapping):
        raise InputError("expected a list of words, or of mappings with a form, pos and lemma")
    return [_checked(_as_entry(word)) for word in words]


def _as_entry(word: str | Mapping[str, str] | Entry) -> Entry:
    if not isinstance(word, Mapping):
        return word if isinstance(word, Entry) else Entry(word)
    if "form" not in word or set(word) - set(Entry._fields):
        raise InputError(f"expected a form, and any pos and lemma, got {dict(word)}")
    return Entry(**word)


def _read_file(file: Path) -> Iterator[Entry]:
    """A word a line, with any tag and lemma in the next columns, or as a header names them."""
    lines, columns, has_begun = read_lines(file), [0, 1, 2], False
    for number, line in enumerate(lines, 1):
        cells = [cell.strip(' "\ufeff') for cell in _COLUMN_BREAK.split(line)]
        names = [_COLUMN_NAMES.get(cell.lstrip("# ").lower()) for cell in cells]
        if "form" in names and not has_begun:
            columns = [names.index(name) if name in names else -1 for name in Entry._fields]
            has_begun = True
        elif not cells[0].startswith("#"):
            entry = Entry(*(cells[n] if 0 <= n < len(cells) else "" for n in columns))
            has_begun |= bool(TIBETAN.search(entry.form))  # Above the first word is a title.
            try:
                yield from [_checked(entry)] if has_begun and entry.form else []
            except InputError as error:
                raise InputError(f"{file}, line {number}: {error}") from None
    if not has_begun and any(line.strip() and not line.startswith("#") for line in lines):
        raise InputError(f"{file}: no Tibetan script in the first column")


def _checked(entry: Entry) -> Entry:
    form, pos, lemma = entry
    if len(split_syllables(form)) == 1 or _INNER_SHAD.search(form):
        raise InputError(f"{form!r} is no word: it needs a letter, and can have no shad inside")
    pos = "" if pos.upper() in _BOTOK_NO_TAG else pos.upper()
    if pos not in IDS:
        raise InputError(f"{form!r}: expected a universal part of speech such as NOUN, got {pos!r}")
    return Entry(form, pos, normalise(lemma))


class Dictionary:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}  # By their units' norms.
        self._prefixes: set[str] = set()

    def add(self, words: WordList) -> None:
        for entry in read_entries(words):
            units = list(map(normalise, split_syllables(entry.form)[1::2]))
            self.entries[TSHEG.join(units)] = entry
            self._prefixes.update(TSHEG.join(units[:n]) for n in range(1, len(units)))

    def overrule(self, clauses: Clauses, labels: Ints) -> dict[int, Entry]:
        """Change the word labels in place, for the longest entries from the left.

        Returns the entries by their first units.
        """
        found: dict[int, Entry] = {}
        if not self.entries:
            return found
        units = clauses.units
        norms, has_affix = list(map(normalise, units.spellings)), labels & ENDS_IN_AFFIX > 0
        is_close = (units.gaps["joins"] > 0) | (
            units.starts.take(range(1, len(norms) + 1), mode="wrap") == units.ends
        )
        goes_on = (is_close & (units.last > range(len(norms)))).tolist()
        start = 0
        while start < len(norms):
            end, longest, key = start, None, norms[start]
            while True:
                if match := self._match(key, is_likely_affixed=end > start or has_affix[end]):
                    longest = end, *match
                if not (goes_on[end] and key in self._prefixes):
                    break
                key += TSHEG + norms[end := end + 1]
            if longest:
                end, found[start], is_affixed = longest
                labels[start : end + 1] = 0
                labels[start] = STARTS_WORD
                labels[end] |= ENDS_IN_AFFIX * is_affixed
                labels[end + 1 : end + 2] |= STARTS_WORD
            start = end + 1 if longest else start + 1
        return found

    def _match(self, key: str, *, is_likely_affixed: bool) -> tuple[Entry, bool] | None:
        """The entry, and whether an affix follows it. ལས may be no form of ལ."""
        if key in self.entries:
            return self.entries[key], False
        if (affix := AFFIXES.search(key)) and (is_likely_affixed or len(affix[0]) > 1):
            stem = key[: affix.start()]
            if takes_affix(stem) and (entry := self.entries.get(without_affix(stem))):
                return entry, True
        return None
