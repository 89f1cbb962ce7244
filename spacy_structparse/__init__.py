"""Trainable spaCy components for structure."""

from .constituency.docs import doc_from_trees
from .constituency.extensions import NotAConstituentError
from .constituency.extensions import register as register_extensions
from .constituency.storage import NotParsedError
from .errors import InputError
from .trees import Tree, read_treebank

__all__ = [
    "InputError",
    "NotAConstituentError",
    "NotParsedError",
    "Tree",
    "doc_from_trees",
    "read_treebank",
    "register_extensions",
]
