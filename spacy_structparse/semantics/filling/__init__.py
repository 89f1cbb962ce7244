"""The second stage, which fills a sketch's open slots.

A slot takes a value from the grammar or a mention from the lexicon. If the value is a template,
a span of words is chosen for it too. The decoder must fill whatever sketch it is given, so a
tagger has a say too: it gives each word its role, which is the kind of slot that uses it, or none.
"""

from .filler import Choice, Filler
from .loss import filling_loss
from .plans import Planner
from .search import fill_sketches

__all__ = ["Choice", "Filler", "Planner", "fill_sketches", "filling_loss"]
