"""Each token's part of speech, lemma and norm, from the tags that the network gives units."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from spacy.attrs import LEMMA, ORTH, POS
from spacy.parts_of_speech import IDS, NAMES
from spacy.tokens import Doc

from .grammar import CANONICAL
from .lexicon import Entry
from .script import FOLIO, TIBETAN, normalise, without_affix

AFFIX, UNTAGGED = -1, 0  # In place of a tag, for a token that starts with no unit.
_VERB = int(IDS["VERB"])
_PARTICLE_TAGS = ("ADP", "SCONJ", "PART")
_AFFIX_TAGS = dict.fromkeys(["འི", "འིས", "ས", "ར"], "ADP") | dict.fromkeys(["འོ", "འམ", "འང"], "PART")
_VERBAL_NOUN = re.compile("(?<=.)་(?:པ|བ|རྒྱུ|མཁན|ལུགས|ཚུལ|ཐབས|སྟངས|ཡག)$")
_FOLIO = re.compile(FOLIO)
_VARIANTS = {"ཞེས": "ཅེས", "ཞིག": "ཅིག", "ཤིག": "ཅིག"}  # Under any tag.


class Lemmatizer:
    """A verb's lemma is its present stem, and a particle's its canonical form."""

    def __init__(self, present_stems: Mapping[str, str]) -> None:
        self.present_stems = present_stems
        self.analyse = lru_cache(maxsize=100_000)(self._analyse)

    def __reduce__(self) -> tuple:
        return Lemmatizer, (self.present_stems,)

    def _analyse(self, token: str, tag: int, has_affix: bool) -> tuple[int, str, str]:
        """Its part of speech, lemma and norm. The token comes with any space after it."""
        word = token.rstrip(" ") or token
        norm = without_affix(normalise(word)) if has_affix else normalise(word)
        # In a text that is spaced already, an affix stands alone.
        if norm in _AFFIX_TAGS and (tag == AFFIX or token == f"{norm} " or len(norm) > 1):
            name = _AFFIX_TAGS[norm]
        elif norm in _AFFIX_TAGS:
            name = "NOUN"  # ས is "earth", and ར "goat".
        elif tag == UNTAGGED or not TIBETAN.search(word):
            return int(IDS[_tag_by_shape(word)]), word, norm
        else:
            name = NAMES.get(tag, "X")
        if name in _PARTICLE_TAGS:
            return int(IDS[name]), CANONICAL.get(norm, norm), norm
        stem = _VERBAL_NOUN.sub("", norm) if name in ("VERB", "AUX") else norm
        lemma = self.present_stems.get(stem, stem) if name == "VERB" else stem
        return int(IDS[name]), _VARIANTS.get(lemma, lemma), norm


def _tag_by_shape(word: str) -> str:
    if word.isspace():
        return "SPACE"
    if _FOLIO.fullmatch(word):
        return "X"
    if "\u0f01" <= word[0] <= "\u0f17":  # Unicode has some head marks as symbols.
        return "PUNCT"
    return {"N": "NUM", "P": "PUNCT", "S": "SYM"}.get(unicodedata.category(word[0])[0], "X")


def find_present_stems(entries: Iterable[Entry], docs: Iterable[Doc]) -> dict[str, str]:
    """Each verb stem's lemma, if that differs: its commonest in the Docs, or its first listed."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for form, pos, lemma in entries:
        if pos == "VERB":
            counts[normalise(form)].setdefault(normalise(lemma or form), 0)
    for doc in docs:
        rows, strings = doc.to_array([ORTH, POS, LEMMA]), doc.vocab.strings
        for form, _, lemma in rows[np.logical_and(rows[:, 1] == _VERB, rows[:, 2])].tolist():
            form, lemma = (_VERBAL_NOUN.sub("", normalise(strings[key])) for key in (form, lemma))
            counts[form][lemma] += 1
    lemmas = {form: found.most_common(1)[0][0] for form, found in sorted(counts.items())}
    return {form: lemma for form, lemma in lemmas.items() if lemma != form}
