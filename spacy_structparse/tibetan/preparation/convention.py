"""Bringing the words of modern corpora to SOAS's convention.

Those corpora keep some particles, phrases and long compounds whole, and SOAS cuts them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from ..formats import Word
from ..grammar import CANONICAL, CASE_MARKERS, MODERN_AUXILIARIES
from ..script import AFFIXES, LETTER, TSHEG, normalise

# One word in both registers, where SOAS has two.
POLITE_YOU = ("ཁྱེད་", "རང")
LONGEST_PHRASE = 4  # Of SOAS's tokens, that one modern word is compared with.
WHOLE_SHARE = 0.15  # If SOAS has it whole this often, as with དུ་མ, the modern corpus is believed.
SURE, LIKELY = 0.9, 0.6  # The share of a word's uses that settle its tag, in SOAS and in the news.
_WHOLE_WORD = re.compile(f"{LETTER}+(?:{TSHEG}{LETTER}+)*{TSHEG}?")
_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "NUM", "NOTAG", "X")
_TRUSTED = ("NOUN", "PROPN", "ADJ", "NUM", "VERB")  # Of the tags that a machine gave the news.
_NEGATIONS = ("མ", "མི")
_ENCLITICS = CASE_MARKERS - {"ལས", "བར", "པར", "པས", "བས", "སུ", "རུ", "ན", "ཡི"} | {
    *("ནི", "ཀྱང", "ཞིག", "ཅིག", "རྣམས", "ཚོ", "ཙམ", "རེད", "འདུག", "ཡིན")
}
_CONVERBS = ("ཞིང", "ཅིང", "ཤིང", "སྟེ", "ཏེ")
_AFFIXED_SUFFIX = re.compile(f"{TSHEG}(?:[པབམ]ོ?)(?=[རས]$)")


class Convention:
    """What SOAS's training pages, and the tagged news, show of each word."""

    def __init__(self, soas: Iterable[list[Word]], news: Iterable[list[Word]]) -> None:
        self.cuts: dict[str, Counter[tuple[Word, ...]]] = defaultdict(Counter)
        self.tags: dict[str, Counter[str]] = defaultdict(Counter)
        self.news_tags: dict[str, Counter[str]] = defaultdict(Counter)
        for page in soas:
            words = [Word(word.text, False, word.pos) for word in page]
            for start, word in enumerate(words):
                self.tags[word.text.rstrip(TSHEG)][word.pos] += 1
                phrase = ""
                for end, last in enumerate(words[start : start + LONGEST_PHRASE], start + 1):
                    phrase += last.text
                    self.cuts[phrase.rstrip(TSHEG)][tuple(words[start:end])] += 1
        for word in (word for text in news for word in text):
            form = word.text.rstrip(TSHEG)
            # SOAS has no verbs of several syllables, but for verbal nouns.
            is_noun = word.pos == "VERB" and TSHEG in form and not form.endswith(("་པ", "་བ"))
            self.news_tags[form]["NOUN" if is_noun else word.pos] += 1
        self.split = cache(self._split)
        self.tag = cache(self._tag)

    def convert(self, words: Sequence[Word]) -> list[Word]:
        """The same text in SOAS's words, with those tags that are sure."""
        converted = []
        for word in self._rejoined(words):
            form = word.text.rstrip(TSHEG)
            *parts, last = self.split(form) if _WHOLE_WORD.fullmatch(word.text) else [form]
            converted += [Word(part, False, self.tag(part.rstrip(TSHEG))) for part in parts]
            converted.append(Word(last + word.text[len(form) :], word.space, self.tag(last)))
        return with_polite_you(converted)

    def _rejoined(self, words: Sequence[Word]) -> Iterator[Word]:
        """With each stray nominaliser, or half of a common compound, back in its word."""
        held = None
        for word in words:
            if held and held.text.endswith(TSHEG) and not held.space:
                both, second = (text.rstrip(TSHEG) for text in (held.text + word.text, word.text))
                is_compound = both.count(TSHEG) == 1 and self._is_compound(both)
                if second in ("པ", "བ", "པོ") or (is_compound and len(self.split(both)) == 1):
                    held = word._replace(text=held.text + word.text)
                    continue
            if held:
                yield held
            held = word
        if held:
            yield held

    def _is_compound(self, form: str) -> bool:
        tags = self.news_tags.get(form, Counter())
        is_plain = all(s == "ས" or s not in CANONICAL for s in form.split(TSHEG))
        return is_plain and tags["NOUN"] + tags["PROPN"] >= 5

    def _split(self, form: str) -> tuple[str, ...]:
        if form == "".join(POLITE_YOU) or not form:
            return (form,)
        news_tag = _commonest(self.news_tags.get(form), LIKELY)
        if (parts := self._as_in_soas(form, news_tag)) is not None:
            return parts
        syllables = form.split(TSHEG)
        if news_tag == "PROPN" or (news_tag == "NOUN" and len(syllables) == 2):
            return (form,)
        for n, syllable in enumerate(syllables):
            head, tail = TSHEG.join(syllables[: n + 1]), TSHEG.join(syllables[n + 1 :])
            affix = AFFIXES.search(syllable)
            if affix and (len(affix[0]) > 1 or (not tail and _AFFIXED_SUFFIX.search(head))):
                rest = self.split(tail) if tail else ()
                return (*self.split(head[: -len(affix[0])]), affix[0] + TSHEG * bool(tail), *rest)
            is_negated = not n and syllable in _NEGATIONS and self.tag(tail) in ("VERB", "AUX")
            is_particle = (n and syllable in _ENCLITICS) or tail.partition(TSHEG)[0] in _ENCLITICS
            is_particle |= tail in _CONVERBS and self.tag(head) == "VERB"
            if tail and (is_particle or (is_negated and news_tag != "NOUN")):
                return self._both(head, tail)
        halves = [(TSHEG.join(syllables[:n]), TSHEG.join(syllables[n:])) for n in (2, 3)]
        for head, tail in halves if len(syllables) > 3 else ():
            if TSHEG in tail and self._is_known(head) and self._is_known(tail):
                return self._both(head, tail)
        return (form,)

    def _as_in_soas(self, form: str, news_tag: str) -> tuple[str, ...] | None:
        """None if SOAS never has it, or only as two words that happen to meet."""
        if form not in self.cuts:
            return None
        counts: Counter[tuple[str, ...]] = Counter()
        for words, count in self.cuts[form].items():
            *firsts, last = words
            is_phrase = last.pos not in _CONTENT or words[0].pos in ("PRON", "DET", "ADV")
            is_phrase |= len(words) > 2 or {word.pos for word in words} == {"NUM"}
            is_phrase |= words[0].pos == "PART" and news_tag != "NOUN"
            # A negation goes with what follows it, and a case marker with what came before.
            is_phrase &= normalise(last.text) not in _NEGATIONS and words[0].pos != "ADP"
            is_noun = news_tag in ("NOUN", "PROPN") and count < 5 and form.count(TSHEG) < 2
            if not firsts or (is_phrase and not is_noun):
                counts[*(word.text for word in firsts), last.text.rstrip(TSHEG)] += count
        if counts and counts[form,] >= WHOLE_SHARE * counts.total():
            return (form,)
        return counts.most_common(1)[0][0] if counts else None

    def _both(self, head: str, tail: str) -> tuple[str, ...]:
        *firsts, last = self.split(head)
        return (*firsts, last + TSHEG, *self.split(tail))

    def _is_known(self, form: str) -> bool:
        return form in self.tags or form in self.news_tags

    def _tag(self, form: str) -> str:
        if form in MODERN_AUXILIARIES - {"སོང", "འདུག"}:
            return "AUX"
        ours = _commonest(self.tags.get(form), SURE)
        theirs = _commonest(self.news_tags.get(form), LIKELY)
        if ours:
            is_contested = theirs in _TRUSTED and theirs != ours and self.tags[form].total() < 5
            return "" if is_contested or ours == "NOTAG" else ours
        is_usable = TSHEG in form and theirs in _TRUSTED
        return theirs if is_usable and (form not in self.tags or theirs in self.tags[form]) else ""


def _commonest(tags: Counter[str] | None, share: float) -> str:
    if not tags:
        return ""
    ((tag, count),) = tags.most_common(1)
    return tag if count >= share * tags.total() else ""


def with_polite_you(words: list[Word]) -> list[Word]:
    joined = words[:1]
    for before, word in pairwise(words):
        if (before.text, normalise(word.text)) == POLITE_YOU and not before.space:
            joined[-1] = before._replace(text=before.text + word.text, space=word.space, lemma="")
        else:
            joined.append(word)
    return joined
