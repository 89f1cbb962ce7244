"""Trees, brackets and drawing. Knows neither spaCy nor torch."""

from .tree import Tree
from .treebank import read_treebank

__all__ = ["Tree", "read_treebank"]
