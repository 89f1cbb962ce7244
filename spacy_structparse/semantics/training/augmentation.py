"""Recombining training pairs: longer lists, other values and numbers, typos and fillers."""

import random
import re
from dataclasses import replace
from itertools import pairwise

from spacy.tokens import Doc

from ..domain import Domain
from ..domain.templates import NUMERALS, Template
from ..forms.sketch import HOLE, find_slots, parents
from . import english
from .alignment import AlignedExample
from .drafts import Chunk, Draft, Tokenizer, ValuePool

# The chance of each edit: for an utterance or, in the second row, for each of its values.
LONGER_LIST, TYPO, FILLER, LOWER_CASE = 0.4, 0.12, 0.2, 0.08
OTHER_VALUE, OTHER_NUMBER, OTHER_QUOTATION = 0.5, 0.5, 0.3
MAX_NEW_ITEMS = 4
QUOTES = '"', "“"
_SEPARATOR = re.compile(r"\s*(?:,?\s*(?:and|or)\b|,)", re.IGNORECASE)


def augment(
    example: AlignedExample, domain: Domain, pool: ValuePool, tokenizer: Tokenizer
) -> tuple[Doc, AlignedExample] | None:
    """A random variant of an example, with its Doc; or None if there is none to be had."""
    if (draft := Draft.of(example, domain)) is None:
        return None
    added = _lengthen_list(draft, domain) if random.random() < LONGER_LIST else []
    for before, chunk in (pair for pair in pairwise(draft.chunks) if pair[1].sort):
        if chunk in added or random.random() < OTHER_VALUE:
            vars(chunk).update(vars(pool.other(chunk)))
        if _is_count(chunk, domain) and random.random() < OTHER_NUMBER:
            chunk.text = english.random_number()
        elif before.text.endswith(QUOTES) and not chunk.atom and random.random() < OTHER_QUOTATION:
            chunk.text = english.chatter(())
    if random.random() < TYPO:
        plain = [chunk for chunk in draft.chunks if not chunk.is_value]
        chunk = random.choices(plain, [len(chunk.text) + 0.1 for chunk in plain])[0]
        chunk.text = misspell(chunk.text)
    _add_fillers(draft, domain, *random_fillers())
    if random.random() < LOWER_CASE:
        for chunk in draft.chunks:
            chunk.text = chunk.text.lower()
    return draft.finish(domain, tokenizer)


def random_fillers() -> tuple[str, str]:
    """What to put before an utterance and after it, spaces included. Often nothing."""
    before = after = ""
    if random.random() < FILLER:
        for opener in random.sample(english.OPENERS, random.choice([1, 1, 2])):
            before += opener + random.choice([" ", " ", ", "])
    if random.random() < (0.5 if before else FILLER / 2):
        after = random.choice([" ", " ", ", "]) + random.choice(english.CLOSERS)
    return random.choice([before, before.capitalize()]), after


def misspell(text: str) -> str:
    """The text with a letter inside a long word dropped, doubled, or swapped with the next."""
    words = re.finditer(r"[^\W\d_]{4,}", text)
    if not (places := [at for word in words for at in range(word.start() + 1, word.end() - 1)]):
        return text
    at = random.choice(places)
    first, second = text[at], text[at + 1]
    typo = random.choice([first, second, first + first + second, second + first])
    return text[:at] + typo + text[at + 2 :]


def _is_count(chunk: Chunk, domain: Domain) -> bool:
    template = domain.grammar.values.items[chunk.template]
    is_numeral = (
        chunk.template >= 0 and isinstance(template, Template) and template.case in NUMERALS
    )
    return is_numeral and not chunk.atom and not english.ORDINAL.search(chunk.text)


def _lengthen_list(draft: Draft, domain: Domain) -> list[Chunk]:
    """Repeat an item that follows one like it, with its comma or `and`. Returns the new chunks."""
    symbols = domain.grammar.look_up(draft.sketch)
    above, slots = parents(symbols), find_slots(symbols)

    def after(position: int) -> tuple[int, int, int]:
        """Where a list's item ends in the sketch, among the slots, and among the chunks."""
        end = above.index(above[position], position + 1)
        inside = (n for n, slot in enumerate(slots) if position <= slot.position < end)
        own = [draft.fillers[n] for n in inside]
        last = max((n for n, chunk in enumerate(draft.chunks) if chunk in own), default=-1)
        return end, sum(slot.position < end for slot in slots), last + 1

    neighbours = []
    latest: dict[int, int] = {}  # Each list's last item so far.
    for position, (symbol, parent) in enumerate(zip(symbols, above, strict=True)):
        is_item = symbol.label is not None or (symbol == HOLE and not domain.grammar.has_runs)
        if is_item and parent >= 0 and symbols[parent].n_children < 0:
            if parent in latest and symbols[latest[parent]].label == symbol.label:
                neighbours.append((latest[parent], position))
            latest[parent] = position
    if not neighbours:
        return []
    starts, ends = map(after, random.choice(neighbours))
    symbol_part, slot_part, chunk_part = map(slice, starts, ends, strict=True)
    item, chunks, fillers = (
        draft.sketch[symbol_part],
        draft.chunks[chunk_part],
        draft.fillers[slot_part],
    )
    is_whole = {f for f in fillers if isinstance(f, Chunk)} == {
        chunk for chunk in chunks if chunk in draft.fillers
    }
    if not (chunk_part.start and is_whole and _SEPARATOR.match("".join(c.text for c in chunks))):
        return []
    added: list[Chunk] = []
    for _ in range(random.randint(1, MAX_NEW_ITEMS)):
        copies = {chunk: replace(chunk) for chunk in chunks}
        first = next(chunk for chunk in copies.values() if chunk.text.strip())
        if not first.is_value and random.random() < 0.7:
            first.text = _SEPARATOR.sub(",", first.text, count=1)
        draft.sketch[symbol_part.start : symbol_part.start] = item
        draft.chunks[chunk_part.start : chunk_part.start] = copies.values()
        draft.fillers[slot_part.start : slot_part.start] = [
            copies[filler] if isinstance(filler, Chunk) else filler for filler in fillers
        ]
        added += copies.values()
    return added


def _add_fillers(draft: Draft, domain: Domain, before: str, after: str) -> None:
    """In an anchored form, a filler joins the root's first or last run, or becomes a new one."""
    grammar = domain.grammar
    if after:
        last = next(chunk for chunk in reversed(draft.chunks) if chunk.text.strip())
        if not last.is_value and random.random() < 0.7:
            last.text = last.text.rstrip(" .?!")
    if not grammar.anchored:
        draft.chunks = [Chunk(before), *draft.chunks, Chunk(after)]
        return
    hole, run = grammar.symbols.numbers[HOLE], grammar.values.numbers[Template()]
    first, last = draft.chunks[1], draft.chunks[-2]
    is_one_run = len(draft.sketch) == 1
    if after and (is_one_run or draft.sketch[-2] == hole):
        last.text += after
    elif after:
        draft.chunks.append(chunk := Chunk(after, run))
        draft.fillers.append(chunk)
        draft.sketch.insert(-1, hole)
    if before and (is_one_run or draft.sketch[1] == hole):
        first.text = before + first.text
    elif before:
        draft.chunks.insert(0, chunk := Chunk(before, run))
        draft.fillers.insert(0, chunk)
        draft.sketch.insert(1, hole)
