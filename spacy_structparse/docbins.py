"""Reading `.spacy` files."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .errors import InputError
from .files import MAX_BYTES, read_bytes

MAX_UNPACKED = 4 * MAX_BYTES


def is_docbin(file: Path) -> bool:
    return file.suffix.lower() == ".spacy"


def read_docbin(file: Path, vocab: Vocab) -> list[Doc]:
    return list(unpack_docbin(read_bytes(file), str(file), vocab))


def unpack_docbin(data: bytes, source: str, vocab: Vocab) -> Iterator[Doc]:
    try:
        if _is_within_limit(data):
            yield from DocBin(store_user_data=True).from_bytes(data).get_docs(vocab)
            return
    except ValueError, LookupError, TypeError, zlib.error:
        raise InputError(f"{source}: not a readable .spacy file") from None
    raise InputError(f"{source}: over {MAX_UNPACKED // 10**6:,} MB unpacked; split it into several")


def _is_within_limit(data: bytes) -> bool:
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(data), 10_000):
        if (size := size + len(unpacker.decompress(data[start : start + 10_000]))) > MAX_UNPACKED:
            return False
    return True
