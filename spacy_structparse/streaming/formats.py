"""The formats of results, and writing the results of a run's batches in each."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from spacy.tokens import DocBin

from ..errors import InputError
from ..inputs import Inputs
from ..output import NumberedFiles, OutputFile, is_stream
from ..trees.page import PAGE_END, PAGE_START

Format = Literal["lines", "jsonl", "docbin", "html"]
WordsFormat = Literal["lines", "jsonl", "docbin", "conllu"]
AnyFormat = Format | WordsFormat
_FORMATS: dict[str, AnyFormat] = {
    ".txt": "lines",
    ".jsonl": "jsonl",
    ".html": "html",
    ".spacy": "docbin",
}


class Writer:
    """Writes to a path, or to standard output. Without a format, the path's suffix gives it.

    `suffixes` are more that suit the command, with their formats.
    """

    def __init__(
        self,
        path: str | None,
        format: AnyFormat | None,
        inputs: Inputs,
        suffixes: Mapping[str, AnyFormat] | None = None,
    ) -> None:
        formats = {**_FORMATS, **(suffixes or {})}
        by_suffix = formats.get(Path(path or "").suffix.lower(), "lines")
        self.format = format or by_suffix
        self.output: OutputFile | NumberedFiles
        if self.format == "docbin" and path is None and sys.stdout.isatty():
            raise InputError("a DocBin is no text: name a file with --output")
        if self.format == "docbin" != by_suffix and path and not is_stream(Path(path)):
            self.output = NumberedFiles(path, inputs, ".spacy")
        else:
            self.output = OutputFile(path, inputs, suffixes=None if format else list(formats))

    def write(self, parts: Iterable[bytes], is_complete: Callable[[], bool]) -> None:
        if isinstance(self.output, NumberedFiles):
            return self.output.write(parts, is_complete)
        with self.output.open(is_complete) as file:
            for part in self._framed(parts):
                file.write(part)
                file.flush()

    def _framed(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        if self.format == "docbin":
            docs = DocBin(store_user_data=True)
            for part in parts:
                docs.merge(DocBin(store_user_data=True).from_bytes(part))
            yield docs.to_bytes()
        elif self.format == "html":
            yield PAGE_START.encode()
            yield from parts
            yield PAGE_END.encode()
        else:
            yield from parts


def encode(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # A file's name need not be UTF-8.
