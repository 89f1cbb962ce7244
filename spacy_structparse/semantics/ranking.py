"""From the network's hypotheses to scored forms.

Three rules hold whatever the network learned. A value that training usually drew from the text is
not invented. A phrase of the lexicon takes the place of a value that no words gave. And a form
that leaves out a phrase of the lexicon, or a number, is as unlikely as training made that.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .domain import Domain
from .domain.constraints import Choice
from .domain.grammar import MENTIONED, Grammar
from .domain.lexicon import Mention
from .domain.templates import Template
from .domain.utterance import Utterance
from .extensions import Candidate, ValueSpan
from .forms.canonical import canonical
from .forms.keywords import split_keyword
from .forms.notations.base import NUMBER
from .forms.sketch import Slot
from .forms.variables import Atom, Role
from .network.slot_search import FormHypothesis

NEGATIONS = {"not", "n't", "nt", "never", "no", "without", "except"}
RARELY = 0.2  # A phrase that training left out less often than this must be heard.


class Parse(NamedTuple):
    candidates: list[Candidate]  # Best first.
    spans: list[ValueSpan]  # Of the best.
    domain_cost: float = 0.0


class _Filling(NamedTuple):
    atom: Atom
    words: range = range(0)


def rank(
    domain: Domain, utterance: Utterance, hypotheses: Sequence[FormHypothesis], *, is_blind: bool
) -> Parse:
    """Equivalent forms pool their probability. A blind network cannot read an unseen word."""
    grammar = domain.grammar
    salient = [] if grammar.anchored else list(_salient_phrases(domain, utterance, is_blind))
    scored = []
    for hypothesis in hypotheses:
        slots, fillings = hypothesis.constraints.slots, _fill(grammar, utterance, hypothesis)
        if not grammar.anchored:
            _hear_lexicon(domain, utterance, slots, fillings)
        if not any(_is_invented(grammar, utterance, *s) for s in zip(slots, fillings, strict=True)):
            chance = _chance_of_omissions(domain, utterance, salient, fillings)
            scored.append((chance * math.exp(hypothesis.score), hypothesis.constraints, fillings))
    found: dict[str, tuple[Candidate, list[Slot], list[_Filling]]] = {}
    for score, constraints, fillings in sorted(scored, key=lambda item: -item[0]):
        form = grammar.build(constraints.symbols, constraints.slots, [f.atom for f in fillings])
        key = canonical(form, grammar.notation) if len(scored) > 1 else ""
        if key not in found:
            candidate = Candidate(grammar.notation.write(form), 0.0, constraints.written)
            found[key] = candidate, constraints.slots, fillings
        candidate, slots, fillings = found[key]
        found[key] = candidate._replace(score=candidate.score + score), slots, fillings
    ranked = sorted(found.values(), key=lambda item: -item[0].score)
    spans = _value_spans(grammar, utterance, *ranked[0][1:]) if ranked else []
    return Parse([candidate for candidate, _, _ in ranked], spans)


def _fill(grammar: Grammar, utterance: Utterance, hypothesis: FormHypothesis) -> list[_Filling]:
    constraints = hypothesis.constraints
    fillings = list(map(_Filling, constraints.settled))
    for (n, *_), choice in zip(constraints.open_slots, hypothesis.choices, strict=True):
        fillings[n] = _chosen(grammar, utterance, choice, constraints.slots[n].kind)
    return fillings


def _chosen(grammar: Grammar, utterance: Utterance, choice: Choice, kind: str) -> _Filling:
    if choice.mention >= 0:
        return _mentioned(utterance.mentions[choice.mention])
    if not isinstance(value := grammar.values.items[choice.value], Template):
        return _Filling(value)
    # The lexicon overrules a copy, so it also serves slots that training filled by copying.
    listed = [
        mention
        for mention in ([] if grammar.anchored else utterance.mentions)
        if mention.start <= choice.start and choice.end <= mention.end
        if mention.type in (kind, value.suffix)
    ]
    if listed:
        return _mentioned(min(listed, key=lambda mention: mention.end - mention.start))
    copied = value.copy(utterance, (choice.start, choice.end), grammar.notation)
    return _Filling(Atom(Role.CONSTANT, copied), range(choice.start, choice.end))


def _mentioned(mention: Mention) -> _Filling:
    return _Filling(Atom(Role.CONSTANT, mention.atom), range(mention.start, mention.end))


def _hear_lexicon(
    domain: Domain, utterance: Utterance, slots: Sequence[Slot], fillings: list[_Filling]
) -> None:
    """Put each mention that the form lacks in the one slot, if any, that fits it and is free."""
    grammar = domain.grammar
    for mention in sorted(utterance.mentions, key=lambda mention: mention.start - mention.end):
        heard = _mentioned(mention)
        if any(set(heard.words) & set(filling.words) for filling in fillings):
            continue
        free = [n for n, filling in enumerate(fillings) if _is_free(filling, fillings)]
        if same := [n for n in free if fillings[n].atom == heard.atom]:
            fillings[same[0]] = heard
        elif all(filling.atom != heard.atom for filling in fillings):
            is_usual = _omission_rate(domain, utterance, heard.words) >= RARELY
            fitting = [n for n in free if _fits(grammar, mention, slots[n].kind, is_usual)]
            if len(fitting) == 1:
                fillings[fitting[0]] = heard


def _is_free(filling: _Filling, fillings: Sequence[_Filling]) -> bool:
    """Whether no words gave a constant, or only a part of another's, as in `Kansas City`."""
    words = set(filling.words)
    is_shared = not words or any(words < set(other.words) for other in fillings)
    return filling.atom.role == Role.CONSTANT and is_shared


def _fits(grammar: Grammar, mention: Mention, kind: str, is_often_left_out: bool) -> bool:
    values = grammar.values_of(kind)
    if is_often_left_out and MENTIONED in values:  # The network was taught when to take it.
        return False
    if "/" in mention.type:
        return mention.type == kind
    known = [value.text for value in values if isinstance(value, Atom) and value.text]
    if mention.type:
        return any(text.endswith(mention.type) for text in known)
    are_numbers = all(re.fullmatch(NUMBER, text) for text in (mention.atom, *known))
    return mention.atom in known or (bool(known) and are_numbers)


def _is_invented(grammar: Grammar, utterance: Utterance, slot: Slot, filling: _Filling) -> bool:
    cues = None if filling.words else grammar.value_cues.get(slot.kind, {}).get(filling.atom.text)
    return cues is not None and set(cues).isdisjoint(utterance.words)


def _salient_phrases(
    domain: Domain, utterance: Utterance, is_blind: bool
) -> Iterator[tuple[range, str | None]]:
    """The words that a form should use, each with an atom that would serve as well.

    `one`, `first` and `second` are too seldom numbers to count. Any constant with a digit in it
    that no words gave may stand for a number, as 120 does for `two hours`.
    """
    for mention in utterance.mentions:
        yield range(mention.start, mention.end), mention.atom
    for start, end, digits, is_ordinal in utterance.numbers:
        if digits not in (("1", "2") if is_ordinal else ("1",)):
            yield range(start, end), NUMBER
    for n, word in enumerate(utterance.words):
        if word.startswith("0"):
            yield range(n, n + 1), NUMBER
        elif is_blind and word in NEGATIONS and word not in domain.vocabulary.counts:
            yield range(n, n + 1), None


def _chance_of_omissions(
    domain: Domain,
    utterance: Utterance,
    salient: Sequence[tuple[range, str | None]],
    fillings: Sequence[_Filling],
) -> float:
    used = {word for filling in fillings for word in filling.words}
    atoms = {filling.atom.text for filling in fillings}
    if any(re.search(r"\d", filling.atom.text) for filling in fillings if not filling.words):
        atoms.add(NUMBER)
    used.update(word for words, atom in salient if atom in atoms for word in words)
    chance = 1.0
    for words, _ in salient:
        if used.isdisjoint(words):
            chance *= _omission_rate(domain, utterance, words)
            used.update(words)
    return chance


def _omission_rate(domain: Domain, utterance: Utterance, words: range) -> float:
    return min(domain.vocabulary.omission_rate(utterance.words[n]) for n in words)


def _value_spans(
    grammar: Grammar, utterance: Utterance, slots: Sequence[Slot], fillings: Sequence[_Filling]
) -> list[ValueSpan]:
    spans = set()
    for slot, (_, words) in zip(slots, fillings, strict=True):
        if words and grammar.is_value(slot.label):
            key = split_keyword(slot.label)[0] if grammar.notation.has_keywords else None
            start, end = utterance.starts[words[0]], utterance.ends[words[-1]]
            spans.add(ValueSpan(start, end, key or slot.label))
    return sorted(spans)
