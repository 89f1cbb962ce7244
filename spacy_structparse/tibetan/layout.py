"""What the lines and the spacing of a text say about its sentences."""

import numpy as np

from ..line_breaks import LineBreaks
from ..neural.ragged import Bools, following, preceding
from .features import Kind
from .gaps import Break, Pause, Stop
from .grammar import Ending
from .units import Units

NEIGHBOURS = 4  # The lines to each side that show how wide the text is set.
FULL = 0.6  # A line with this share of that width may have been wrapped.
NARROWEST, FEWEST_FULL = 50, 3  # What shows wrapping where no line ends inside a clause.
REACH, FEWEST_SPACES, SPACED = 8, 3, 0.35  # Of the gaps this near, so many and this share.


def line_ends(units: Units, line_breaks: LineBreaks) -> Bools:
    """The units after which a line break ends the sentence."""
    ends = units.gaps["line_break"] > 0
    if line_breaks == "split" or not ends.any():
        return ends
    last = np.flatnonzero(ends | units.ends_text)
    gaps, after = units.gaps[last], np.minimum(last + 1, len(ends) - 1)
    sizes = np.diff(last, prepend=-1)
    endings = np.fromiter(map(units.ending, last.tolist(), sizes.tolist(), strict=True), np.int64)
    is_inside_clause, turns_page = gaps["joins"] > 0, gaps["turns_page"] > 0
    is_wrapped = _are_wrapped(units, last, is_inside_clause)
    is_linked = (endings == Ending.LINKING) | units.are(Kind.QUOTATIVE)[after]
    is_foreign = units.are(Kind.FOREIGN)[last]

    # A writer may leave out the shad at a paragraph's end, but only modern auxiliaries show that.
    is_closed = units.are(Kind.MODERN_AUXILIARY)[last] & ~units.are(Kind.CLOSED_CLASS)[after]
    is_page_break = (
        (is_inside_clause & ~is_closed)
        | turns_page
        | (is_wrapped & (is_linked | (endings == Ending.NOMINAL)))
    ) & (is_inside_clause | ~is_foreign)
    is_like_next = (sizes == following(sizes)) & ~units.ends_text[last]
    has_two_shads = gaps["pause_after_bare"] >= Pause.TWO_SHADS
    is_verse = has_two_shads & (is_like_next | preceding(is_like_next))
    goes_on = is_foreign & units.are(Kind.LOWER_CASE)[after]
    is_heading = ~(is_inside_clause | turns_page | is_wrapped | is_linked | is_verse | goes_on)
    is_blank = gaps["line_break"] == Break.BLANK_LINE
    ends[last] &= np.where(is_blank, ~is_page_break, is_heading & (line_breaks == "auto"))
    return ends


def _are_wrapped(units: Units, last: np.ndarray, is_inside_clause: Bools) -> Bools:
    """Whether each line is about as long as those round it, in a text that is set to a width."""
    lengths = units.ends[last] - units.starts[np.append(0, last[:-1] + 1)]
    near = np.arange(len(last))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    lines, texts = near.clip(0, len(last) - 1), units.text[last]
    is_near = (lines == near) & (texts[lines] == texts[:, None])
    width = (lengths[lines] * is_near).max(axis=1, keepdims=True)
    is_full = is_near & (lengths[lines] >= FULL * width)
    is_even = (width[:, 0] >= NARROWEST) & (is_full.sum(axis=1) >= FEWEST_FULL)
    is_cut = is_inside_clause & (last < units.last[last])
    return is_full[:, NEIGHBOURS] & (is_even | (is_full & is_cut[lines]).any(axis=1))


def word_spaces(units: Units) -> Bools:
    """The units after which a space only parts two words, in a text that was segmented already."""
    gaps, is_tibetan = units.gaps, ~units.are(Kind.FOREIGN)
    is_space = (gaps["pause"] == Pause.SPACE) | (gaps["pause"] == Pause.TSHEG_SPACE)
    is_space &= is_tibetan & following(is_tibetan) & ~units.ends_text
    is_space &= (gaps["line_break"] == Break.NONE) & (gaps["stop"] == Stop.NONE)
    spaces = np.flatnonzero(is_space)
    if len(spaces) < FEWEST_SPACES:
        return np.zeros_like(is_space)
    low = np.maximum(spaces - REACH, units.first[spaces])
    high = np.minimum(spaces + REACH, units.last[spaces])
    counts = spaces.searchsorted(high) - spaces.searchsorted(low)
    is_space[spaces] = counts >= np.maximum(FEWEST_SPACES, SPACED * (high - low))
    # འདུག takes no shad, so its space may still be a pause.
    may_pause = units.are(Kind.MODERN_AUXILIARY) & units.are(Kind.BARE)
    return is_space & ~(may_pause & ~following(units.are(Kind.CLOSED_CLASS)))
