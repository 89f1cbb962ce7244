"""Downloading and verifying the public corpora."""

from .download import download
from .sources import Corpus, read_sources

__all__ = ["Corpus", "download", "read_sources"]
