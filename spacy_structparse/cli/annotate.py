"""`structparse parse` and `forms`"""

from pathlib import Path
from typing import Annotated

import typer

from ..semantics.readers import read_lexicon
from ..streaming.logical_forms import FormsJob
from ..streaming.parsing import ParseJob
from .options import FunctionsOption, LineBreaksOption, LinesOption
from .stream import FormatOption, Stream, streaming


@streaming
def parse(
    stream: Stream,
    format: FormatOption = None,
    lines: LinesOption = False,
    tokens: Annotated[
        bool, typer.Option("--tokens", help="Each line is one sentence, split into words already.")
    ] = False,
    line_breaks: LineBreaksOption = None,
    functions: FunctionsOption = False,
    root: Annotated[bool, typer.Option("--root", help="Put each tree under ROOT.")] = False,
    indent: Annotated[bool, typer.Option("--indent", help="Start a line for each phrase.")] = False,
    draw: Annotated[bool, typer.Option("--draw", help="Draw each tree as text.")] = False,
    soft_targets: Annotated[
        bool, typer.Option("--soft-targets", help="Save the model's scores too, for distilling.")
    ] = False,
) -> None:
    """Parse text, and write one bracketed tree a line."""
    stream.annotate(
        ParseJob,
        format,
        lines=lines or tokens,
        tokens=tokens,
        line_breaks=line_breaks,
        functions=functions,
        root=root,
        indent=indent,
        draw=draw,
        soft_targets=soft_targets,
    )


@streaming
def forms(
    stream: Stream,
    format: FormatOption = None,
    scores: Annotated[bool, typer.Option("--scores", help="Add a tab and the score.")] = False,
    lexicon: Annotated[Path | None, typer.Option(help="More phrases and constants.")] = None,
) -> None:
    """Read one utterance a line, and write its logical form, or an empty line if it has none."""
    entries = tuple(read_lexicon(lexicon) if lexicon else ())
    stream.annotate(
        FormsJob,
        format,
        reads=[lexicon],
        suffixes={".tsv": "lines"},
        scores=scores,
        entries=entries,
    )
