"""`structparse parse`"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..files import decode, list_files
from .options import GpuOption, ModelOption, load_pipeline

_LINE_END = re.compile(r"\r\n?|\n")
_BLANK_LINE = re.compile(r"\n\s*\n")


def parse(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="UTF-8 files or folders.", show_default="standard input"),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="Parse this text.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    draw: Annotated[bool, typer.Option("--draw", help="Draw each tree.")] = False,
    model: ModelOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Parse text, and write one bracketed tree a line."""
    if files and text is not None:
        raise InputError("give files or --text, not both")
    nlp = load_pipeline(model, gpu_id)
    docs = (
        doc
        for source, content in _read(files or [], text)
        for doc in _make_docs(nlp, _LINE_END.sub("\n", content), source, lines)
    )
    for doc in nlp.pipe(docs):
        for tree in doc._.trees:
            print(f"{tree}\n" if draw else tree.to_brackets())
        if lines and not doc.text.strip():
            print()  # Keeps the output's lines beside the input's.


def _read(paths: list[Path], text: str | None) -> Iterator[tuple[str, str]]:
    if text is not None:
        yield "--text", text
    elif not paths:
        yield "standard input", decode(sys.stdin.buffer.read(), "standard input")
    for file in [file for path in paths for file in list_files(path)]:
        yield str(file), decode(file.read_bytes(), file)


def _make_docs(nlp: Language, text: str, source: str, lines: bool) -> Iterator[Doc]:
    """A Doc for each paragraph, or for each line as one sentence."""
    if not text:
        return
    for piece in text.removesuffix("\n").split("\n") if lines else _BLANK_LINE.split(text):
        if len(piece) > nlp.max_length:
            raise InputError(
                f"{source}: over {nlp.max_length:,} characters without a break."
                " Put blank lines between paragraphs, or use --lines."
            )
        doc = nlp.make_doc(piece)
        if lines:
            for token in doc[1:]:
                token.is_sent_start = False
        yield doc
