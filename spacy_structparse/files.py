"""Finding and reading users' files."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .errors import InputError
from .inputs import is_redirected_to

MAX_BYTES = 256_000_000  # Of a file that is read whole, as training data is.
LINE_END = re.compile(r"\r\n?+|\n")
CLUTTER = re.compile(r"\..*|thumbs\.db|desktop\.ini", re.I)
_DOCUMENTATION = re.compile(r"(readme|licen[cs]e|copying)(\..*)?|.*\.md", re.I)
_DATA_SUFFIXES = {".tsv", ".csv", ".conll", ".conllu", ".raw", ".mrg", ".psd", ".tree", ".spacy"}
# A line of pairs, of trees or of Tibetan.
_DATA_LINE = re.compile(r"\S *+\t\s*+\S|^\s*\((?:\s*$|.*\(|\S+ \S+\)+\s*$)|[\u0f40-\u0f6c]")


def _raise(problem: object) -> None:
    raise InputError(problem)


def list_files(
    path: Path, report: Callable[[object], None] = _raise, skip: re.Pattern | None = None
) -> list[Path]:
    """The file itself, or those below a folder, in name order.

    A folder's files whose names match `skip` are left out: by default, its hidden files and its
    documentation. So is this process's own output.
    """
    files, pending, seen = [], [path], set()
    while pending:
        path = pending.pop()
        try:
            if not path.exists():
                report(f"{path}: no such file or folder")
            elif not path.is_dir():
                files.append(path)
            elif path.resolve() not in seen:  # Links may lead in a circle.
                seen.add(path.resolve())
                pending += [
                    child
                    for child in sorted(path.iterdir(), reverse=True)
                    if not (skip or CLUTTER).fullmatch(child.name)
                    and not is_redirected_to(child)
                    and (skip or not _is_documentation(child))
                ]
        except OSError as error:
            report(f"{error.filename or path}: {error.strerror}")
    return files


def _is_documentation(file: Path) -> bool:
    """A name such as `license.txt` is not enough, since data may be about licences."""
    if not _DOCUMENTATION.fullmatch(file.name) or file.suffix.lower() in _DATA_SUFFIXES:
        return False
    if not file.is_file():
        return False
    text = read_bytes(file).decode("utf-8-sig", "replace")
    lines = [line for line in LINE_END.split(text) if line.strip()]
    return 2 * sum(bool(_DATA_LINE.search(line)) for line in lines) <= len(lines)


def read_corpus[T](
    path: Path | None, read: Callable[[Path], Iterable[T]], what: str
) -> Iterator[T]:
    """What `read` finds in each file of a training corpus, which must be something."""
    if path is None:
        raise InputError(f"no file of {what} is named: set --paths.train and --paths.dev")
    is_empty = True
    for file in list_files(Path(path)):
        for item in read(file):
            is_empty = False
            yield item
    if is_empty:
        raise InputError(f"{path}: no {what} found")


def not_utf8(source: str | Path, line: int) -> InputError:
    return InputError(f"{source}, line {line}: not UTF-8; save the file as UTF-8")


def decode(data: bytes, source: str | Path) -> str:
    """UTF-8 bytes as text, without a byte order mark."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(source, error.object.count(b"\n", 0, error.start) + 1) from None


def read_text(file: Path) -> str:
    return decode(read_bytes(file), file)


def read_lines(file: Path) -> list[str]:
    """Unlike in `str.splitlines`, only CR and LF end a line."""
    lines = LINE_END.split(read_text(file))
    return lines if lines[-1] else lines[:-1]


def read_bytes(file: Path) -> bytes:
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file}: over {MAX_BYTES // 10**6} MB; split it into several files")
    return file.read_bytes()
