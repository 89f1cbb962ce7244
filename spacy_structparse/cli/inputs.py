"""The text that a command works on."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..files import decode, list_files, split_lines

_BLANK_LINE = re.compile(r"\n\s*\n")


def read_pieces(
    paths: list[Path] | None, text: str | None, *, lines: bool, max_length: int
) -> Iterator[str]:
    """Each paragraph, or each line, of the files, the text or standard input."""
    for source, content in _read(paths or [], text):
        pieces = split_lines(content)
        for piece in pieces if lines else _BLANK_LINE.split("\n".join(pieces)):
            if len(piece) > max_length:
                cure = "line breaks" if lines else "blank lines between paragraphs"
                raise InputError(f"{source}: over {max_length:,} characters at once. Add {cure}.")
            yield piece


def _read(paths: list[Path], text: str | None) -> Iterator[tuple[str, str]]:
    if paths and text is not None:
        raise InputError("give files or --text, not both")
    if text is not None:
        yield "--text", text
    elif not paths:
        yield "standard input", decode(sys.stdin.buffer.read(), "standard input")
    for file in [file for path in paths for file in list_files(path)]:
        yield str(file), decode(file.read_bytes(), file)
