"""Reading text as a stream of lines or paragraphs, each with its place in its source."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import BinaryIO, Literal, NamedTuple

from ..errors import InputError
from ..files import LINE_END, not_utf8

MAX_PASSAGE = 1_000_000  # Characters.
LONG_PARAGRAPH = 100_000  # A longer one is cut.
_BLOCK = 50_000
_BLANK_LINE = re.compile(rf"(?:{LINE_END.pattern})[^\S\r\n]*(?:{LINE_END.pattern})")
_LETTER = re.compile(r"[^\W_]")
# A paragraph of marks alone, such as `* * *`, is no sentence, and stays with the one before.
_BEFORE_WORDS = re.compile(rf"{_BLANK_LINE.pattern}(?=(?:(?!{_BLANK_LINE.pattern})[\W_])*+[^\W_])")
WORD_START = re.compile(r"\s(?=\S)")
_UNDECODED = re.compile("[\udc80-\udcff]|\0.\0.\0")  # UTF-16 without its mark has many nulls.

Cuts = Sequence[re.Pattern[str]] | None
"""Where a long paragraph may be cut, after a match of the first pattern that has one.
None to read lines instead."""
GoesOn = Callable[[str, int, int], bool] | None
"""Whether a paragraph may go on over the blank line between two offsets in a text."""


class Passage(NamedTuple):
    """A part of a source. Only `search` and `complexity` read any but text."""

    source: str
    offset: int  # In characters, after any byte order mark. For trees, in lines.
    text: str
    kind: Literal["text", "trees", "docbin"] = "text"
    docbin: bytes = b""


def read_stream(
    data: BinaryIO, source: str, cuts: Cuts, goes_on: GoesOn = None
) -> Iterator[Passage]:
    """Each line, or each paragraph that is not blank."""
    return cut_text(read_blocks(data, source), source, cuts, goes_on, is_typed=data.isatty())


def read_blocks(data: BinaryIO, source: str) -> Iterator[str]:
    """The text in blocks, or in lines as they are typed."""
    stream = io.TextIOWrapper(data, "utf-8-sig", "surrogateescape", newline="")
    read, line = stream.readline if data.isatty() else stream.read, 1
    try:
        while block := read(_BLOCK):
            if fault := _UNDECODED.search(block):
                raise not_utf8(source, line + block.count("\n", 0, fault.start()))
            line += block.count("\n")
            yield block
    finally:
        if not data.closed:
            stream.detach()


def cut_text(
    blocks: Iterable[str], source: str, cuts: Cuts, goes_on: GoesOn = None, *, is_typed: bool
) -> Iterator[Passage]:
    paragraph_end = _BLANK_LINE if is_typed else _BEFORE_WORDS  # A typist wants the answer now.
    goes_on = None if is_typed else goes_on
    for offset, text in _split(blocks, paragraph_end if cuts else LINE_END, cuts, goes_on):
        if len(text) > MAX_PASSAGE:
            raise InputError(
                f"{source}, character {offset:,}: over {MAX_PASSAGE:,} characters without a"
                f" {'space' if cuts else 'line break'}"
            )
        if not cuts or text.strip():
            yield Passage(source, offset, text)


def _split(
    blocks: Iterable[str], separator: re.Pattern[str], cuts: Cuts, goes_on: GoesOn
) -> Iterator[tuple[int, str]]:
    offset, text = 0, ""
    for block in blocks:
        text, start = text + block, 0
        # A final CR may be half of a CRLF.
        for match in separator.finditer(text, 0, len(text) - text.endswith("\r")):
            if goes_on and goes_on(text, *match.span()):
                continue
            if not cuts or _LETTER.search(text, start, match.start()):
                yield offset + start, text[start : match.start()]
                start = match.end()
        if len(text) - start > LONG_PARAGRAPH and (end := _last_cut(text, start, cuts or [])):
            yield offset + start, text[start:end]
            start = end
        offset, text = offset + start, text[start:]
        if len(text) > MAX_PASSAGE:
            break
    if text:
        yield offset, text.removesuffix("\r")


def _last_cut(text: str, start: int, cuts: Sequence[re.Pattern[str]]) -> int | None:
    ends = ([m.end() for m in cut.finditer(text, max(start, len(text) - _BLOCK))] for cut in cuts)
    return next((found[-1] for found in ends if found), None)
