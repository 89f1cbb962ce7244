"""A batch of texts as a network reads them: units, grouped into clauses.

A clause runs up to the next gap where a sentence could end.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..line_breaks import LineBreaks
from ..neural.ragged import Bools, Ints, following, positions, preceding
from ..starts import INSIDE, START, UNDECIDED
from .features import Kind
from .gaps import Pause, Stop
from .grammar import Ending
from .layout import line_ends, word_spaces
from .units import Units, find_units

ALWAYS, ASK, NEVER = START, UNDECIDED, INSIDE  # Whether a sentence ends in a gap.
MAX_CLAUSE = 100  # Units. Text with no pauses is read in parts of this length.
LONGEST_QUESTION = 12  # Units, of one that is known by its "you".


class Clauses(NamedTuple):
    units: Units
    # For each unit:
    pauses: Ints  # After it.
    is_joined: Bools  # Whether it can be of one word with the unit before.
    # For each clause:
    last_units: Ints
    lengths: Ints
    rule: Ints  # For the gap after it.
    endings: Ints

    @property
    def text(self) -> Ints:
        return self.units.text[self.last_units]

    @property
    def ends_text(self) -> Bools:
        return self.units.last[self.last_units] == self.last_units

    @property
    def has_shad(self) -> Bools:
        return self.pauses[self.last_units] >= Pause.SHAD

    @property
    def cuts(self) -> Ints:
        """The offset at which the next sentence would start."""
        return self.units.ends[self.last_units] + self.units.gaps["cut"][self.last_units]

    @property
    def quoting(self) -> Ints:
        """For each unit, a feature for the quotes and brackets after it, beside those of pauses."""
        return len(Pause) + 1 + self.units.gaps["closes"] + 2 * self.units.gaps["opens"]

    def clause_ending_at(self, offsets: Ints) -> Ints:
        """The clause in whose closing gap each offset lies, or -1 where there is none."""
        clause_of_gap = np.full(len(self.pauses) + 1, -1)
        clause_of_gap[self.last_units + 1] = np.arange(len(self.lengths))
        gaps = np.searchsorted(self.units.ends, offsets, side="right")
        in_gap = offsets <= np.append(self.units.starts, np.iinfo(np.int64).max)[gaps]
        return np.where(in_gap, clause_of_gap[gaps], -1)


def find_clauses(
    split_texts: Sequence[list[str]], line_breaks: LineBreaks = "auto"
) -> Clauses | None:
    """From each text's gaps and units, as `script` splits them. None if they have no unit."""
    if all(len(parts) == 1 for parts in split_texts):
        return None
    units = find_units(split_texts)
    gaps, ends_text = units.gaps, units.ends_text
    pauses = np.where(units.are(Kind.BARE), gaps["pause_after_bare"], gaps["pause"])
    pauses[word_spaces(units)] = Pause.TSHEG
    rule = _rules(units, pauses, ends_text)
    rule[line_ends(units, line_breaks)] = ALWAYS
    rule[ends_text] = NEVER

    is_last = (rule != NEVER) | ends_text | (pauses >= Pause.SHAD)
    last, lengths = _runs_ending(is_last)
    if lengths.max() > MAX_CLAUSE:
        last, lengths = _runs_ending(is_last | (positions(lengths) % MAX_CLAUSE == MAX_CLAUSE - 1))
    is_tibetan = ~units.are(Kind.FOREIGN)
    joins = (gaps["joins"] > 0) & (rule == NEVER) & ~ends_text & is_tibetan
    endings = _endings(units, last, lengths)
    return Clauses(units, pauses, preceding(joins) & is_tibetan, last, lengths, rule[last], endings)


def _runs_ending(is_last: Bools) -> tuple[Ints, Ints]:
    last = is_last.nonzero()[0]
    return last, last - np.concatenate([[-1], last[:-1]])


def _rules(units: Units, pauses: Ints, ends_text: Bools) -> Ints:
    """What the conventions of the scripts settle for the gap after each unit."""
    rule, stop = np.where(pauses > Pause.TSHEG, ASK, NEVER), units.gaps["stop"]
    is_foreign = units.are(Kind.FOREIGN)
    if is_foreign.any() or stop.any():
        before_foreign = following(is_foreign)
        in_foreign = is_foreign & ((pauses < Pause.SHAD) | (stop != Stop.NONE))
        full_stop = (stop == Stop.PERIOD) & is_foreign & ~units.are(Kind.ABBREVIATION)
        after_foreign = preceding(is_foreign & ~ends_text)
        list_number = units.are(Kind.NUMBER) & ~(after_foreign & before_foreign)
        rule[in_foreign & (before_foreign | (stop != Stop.NONE))] = NEVER
        rule[(stop == Stop.MARK) | (full_stop & ~list_number)] = ALWAYS
        rule[in_foreign & following(units.are(Kind.LOWER_CASE))] = NEVER
    rule[following(units.are(Kind.QUOTATIVE)) & (units.gaps["quotes"] + stop > 0)] = NEVER
    return rule


def _endings(units: Units, last: Ints, lengths: Ints) -> Ints:
    """What grammar says of each clause, in the light of the clause after."""
    after = np.minimum(last + 1, units.last[last])
    endings = np.fromiter(map(units.ending, last.tolist(), lengths.tolist(), strict=True), np.int64)
    if (is_either := endings == Ending.REASON_OR_QUESTION).any():
        has_you = np.logical_or.reduceat(units.are(Kind.SECOND_PERSON), last - lengths + 1)
        asks = (has_you & (lengths <= LONGEST_QUESTION)) | units.are(Kind.POLITE_REPLY)[after]
        endings[is_either] = np.where(asks, Ending.FINAL, Ending.LINKING)[is_either]
    endings[units.are(Kind.QUOTATIVE)[after] & (after > last)] = Ending.LINKING
    return endings
