"""From training pairs to lessons: each form's sketch, and where each of its atoms comes from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..trees import Tree
from .grammar import MENTIONED, Analysis, Grammar
from .notations import Notation
from .notations.base import Form
from .sketch import Slot
from .templates import Spans, Template, find_templates
from .utterance import Utterance, squeeze
from .variables import Atom, Role, read_atoms
from .vocabulary import Vocabulary

Pair = tuple[Utterance, Form]


class Source(NamedTuple):
    """Where an atom comes from: the lexicon if it can, else a copy, else the list of values."""

    value: int  # The template for a copy, or the atom itself. -1 if there is neither.
    mentions: list[int]
    spans: Spans


class Lesson(NamedTuple):
    utterance: Utterance
    sketch: tuple[int, ...]
    sources: list[Source]  # For each slot. Empty if a tiled form does not fit its words.


class _Clues(NamedTuple):
    mentions: list[int]
    templates: dict[Template, Spans]


def start_grammar(
    notation: Notation, pairs: Sequence[tuple[str, Form]], *, keep_atoms: bool
) -> Grammar:
    """An empty grammar, with the habits that most of these texts and forms show."""
    tiled = sum(
        isinstance(form, Tree) and _letters("".join(form.leaves())) == _letters(text)
        for text, form in pairs
    )
    free = sum(_has_free_variable(read_atoms(form)[0]) for _, form in pairs)
    return Grammar(
        notation,
        tiled=tiled > 0.8 * len(pairs),
        keep_atoms=keep_atoms,
        free_variables=free > 0.2 * len(pairs),
        reads_mentions=False,
    )


def learn(grammar: Grammar, vocabulary: Vocabulary, pairs: Sequence[Pair]) -> list[Lesson | None]:
    """Extend the grammar and vocabulary. A form with an unbound variable teaches nothing."""
    grammar.learn_arities(form for _, form in pairs)
    usable = {
        n: (utterance, analysis, _find_clues(utterance, analysis, grammar))
        for n, (utterance, form) in enumerate(pairs)
        if not _has_free_variable((analysis := grammar.analyse(form)).atoms)
        or grammar.free_variables
    }
    evidence: Counter[Atom] = Counter()  # How much more often than not the words give an atom.
    fits: dict[str, Counter[Template]] = defaultdict(Counter)
    for _, analysis, clues in usable.values():
        for slot, atom, clue in zip(analysis.slots, analysis.atoms, clues, strict=False):
            evidence[atom] += 1 if clue.mentions or clue.templates else -1
            fits[slot.kind].update(list(clue.templates))

    def source(utterance: Utterance, slot: Slot, atom: Atom, clue: _Clues) -> Source:
        if evidence[atom] < 0 or not (clue.mentions or clue.templates):
            grammar.allow(slot.kind, atom)
            return Source(grammar.values.numbers[atom], [], [])
        if clue.mentions:
            grammar.allow(slot.kind, MENTIONED, (utterance.mentions[n].type for n in clue.mentions))
        if not clue.templates:
            return Source(-1, clue.mentions, [])
        template = max(clue.templates, key=fits[slot.kind].__getitem__)
        grammar.allow(slot.kind, template)
        return Source(grammar.values.numbers[template], clue.mentions, clue.templates[template])

    lessons = {}
    for n, (utterance, (sketch, slots, atoms), clues) in usable.items():
        sources = [source(utterance, *known) for known in zip(slots, atoms, clues, strict=False)]
        lessons[n] = Lesson(utterance, tuple(map(grammar.symbols.add, sketch)), sources)
        grammar.longest = max(grammar.longest, len(sketch))
        grammar.reads_mentions |= bool(utterance.mentions)
        vocabulary.cased |= utterance.text != utterance.text.lower()
    vocabulary.learn(_cue_evidence(lesson, grammar) for lesson in lessons.values())
    return [lessons.get(n) for n in range(len(pairs))]


def named_words(lesson: Lesson) -> set[int]:
    """The words that give the form a constant."""
    mentions = lesson.utterance.mentions
    spans = (s for f in lesson.sources for s in [*f.spans, *(mentions[n][:2] for n in f.mentions)])
    return {word for start, end in spans for word in range(start, end)}


def _cue_evidence(lesson: Lesson, grammar: Grammar) -> tuple[list[str], set[str], set[str]]:
    words = lesson.utterance.words
    named = set() if grammar.tiled else named_words(lesson)
    labels = {label for n in lesson.sketch if (label := grammar.symbols.items[n].label)}
    return words, {word for n, word in enumerate(words) if n not in named}, labels


def _find_clues(utterance: Utterance, analysis: Analysis, grammar: Grammar) -> list[_Clues]:
    if grammar.tiled:
        return _tile(utterance, analysis.atoms)
    clues = []
    for slot, (role, text, _) in zip(analysis.slots, analysis.atoms, strict=True):
        if role != Role.CONSTANT or grammar.keep_atoms:
            clues.append(_Clues([], {}))
            continue
        named = [n for n, mention in enumerate(utterance.mentions) if mention.atom == text]
        fitting = [n for n in named if utterance.mentions[n].type == slot.kind]
        templates = find_templates(text, utterance, grammar.notation, runs=grammar.runs)
        clues.append(_Clues(fitting or named, templates))
    return clues


def _tile(utterance: Utterance, runs: list[Atom]) -> list[_Clues]:
    """Each run of words starts where the last one ended."""
    clues, word = [], 0
    for run in runs:
        start, missing = word, len(_letters(run.text))
        while word < len(utterance.words) and (missing > 0 or word == start):
            missing -= len(_letters(utterance.text_of(word, word := word + 1)))
        if missing or word == start:
            return []
        clues.append(_Clues([], {Template(): [(start, word)]}))
    return clues if word == len(utterance.words) else []


def _letters(text: str) -> str:
    return squeeze(text).replace("\\[", "[").replace("\\]", "]")


def _has_free_variable(atoms: list[Atom]) -> bool:
    return any(atom.role == Role.FREE for atom in atoms)
