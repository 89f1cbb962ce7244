"""`structparse parse`"""

from typing import Annotated

import typer
from spacy.tokens import Doc

from ..constituency.component import DistanceParser
from .inputs import read_pieces
from .options import FilesArgument, GpuOption, ModelOption, TextOption, load_pipeline


def parse(
    files: FilesArgument = None,
    text: TextOption = None,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    draw: Annotated[bool, typer.Option("--draw", help="Draw each tree.")] = False,
    model: ModelOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Parse text, and write one bracketed tree a line."""
    nlp, _ = load_pipeline(model, DistanceParser.factory, gpu_id)
    docs = map(nlp.make_doc, read_pieces(files, text, lines=lines, max_length=nlp.max_length))
    for doc in nlp.pipe(map(_as_one_sentence, docs) if lines else docs):
        for tree in doc._.trees:
            print(f"{tree}\n" if draw else tree.to_brackets())
        if lines and not doc.text.strip():
            print()  # Keeps the output's lines beside the input's.


def _as_one_sentence(doc: Doc) -> Doc:
    for token in doc[1:]:
        token.is_sent_start = False
    return doc
