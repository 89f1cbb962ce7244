"""Finding and reading users' files, and writing ours whole or not at all."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .errors import InputError

_DOCUMENTATION = re.compile(r"(readme|licen[cs]e|copying|thumbs|desktop)(\..*)?|.*\.md", re.I)
_LINE_END = re.compile(r"\r\n?|\n")


def list_files(path: Path) -> list[Path]:
    """The file itself, or every data file below a folder, in name order."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    files = []
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and not _DOCUMENTATION.fullmatch(child.name):
            files += list_files(child)
    return files


def decode(data: bytes, source: str | Path) -> str:
    """UTF-8 bytes as text, without a byte order mark."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: not UTF-8; save the file as UTF-8") from None


def split_lines(text: str) -> list[str]:
    """Unlike in `str.splitlines`, only CR and LF end a line."""
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def read_lines(file: Path) -> list[str]:
    return split_lines(decode(file.read_bytes(), file))


def read_docbin(file: Path, vocab: Vocab) -> list[Doc]:
    try:
        return list(DocBin(store_user_data=True).from_disk(file).get_docs(vocab))
    except ValueError:
        raise InputError(f"{file}: not a readable .spacy file") from None


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to; it becomes `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, "new")
        yield draft
        if draft.is_dir() and target.is_dir():
            shutil.move(target, Path(scratch, "old"))
        draft.replace(target)
