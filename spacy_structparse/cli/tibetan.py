"""`structparse sentences` and `words`"""

from pathlib import Path
from typing import Annotated

import typer

from ..streaming.formats import WordsFormat
from ..streaming.tibetan import SentencesJob, WordsJob
from ..tibetan.dictionary import read_entries
from ..tibetan.labels import Register
from .options import LineBreaksOption
from .stream import FormatOption, Stream, streaming

RegisterOption = Annotated[
    Register | None, typer.Option(help="The text's register.", show_default="predicted")
]
PageMarksOption = Annotated[
    bool, typer.Option(help="Keep folio marks and page numbers, such as [2a.1], in the text.")
]


@streaming
def sentences(
    stream: Stream,
    format: FormatOption = None,
    register: RegisterOption = None,
    line_breaks: LineBreaksOption = None,
    page_marks: PageMarksOption = True,
) -> None:
    """Split Tibetan text, and write one sentence a line."""
    stream.annotate(
        SentencesJob, format, register=register, line_breaks=line_breaks, page_marks=page_marks
    )


@streaming
def words(
    stream: Stream,
    format: Annotated[
        WordsFormat | None, typer.Option("--format", "-f", show_default="by the output's suffix")
    ] = None,
    dictionary: Annotated[
        Path | None, typer.Option(help="Your own words, one a line, with any tag and lemma.")
    ] = None,
    register: RegisterOption = None,
    line_breaks: LineBreaksOption = None,
    page_marks: PageMarksOption = True,
) -> None:
    """Split Tibetan text into words, and write one sentence a line."""
    stream.annotate(
        WordsJob,
        format,
        reads=[dictionary],
        suffixes={".conllu": "conllu"},
        entries=tuple(read_entries(dictionary or ())),
        register=register,
        line_breaks=line_breaks,
        page_marks=page_marks,
    )
