"""`structparse sentences`"""

from typing import Annotated

import typer

from ..tibetan.component import TibetanSentencizer
from ..tibetan.labels import Register
from ..tibetan.texts import on_one_line, sentence_texts
from .inputs import read_pieces
from .options import FilesArgument, GpuOption, ModelOption, TextOption, load_pipeline

MAX_CHARACTERS = 20_000_000  # Without a blank line.


def sentences(
    files: FilesArgument = None,
    text: TextOption = None,
    register: Annotated[
        Register | None, typer.Option(help="The text's register.", show_default="predicted")
    ] = None,
    model: ModelOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Split Tibetan text, and write one sentence a line."""
    nlp, sentencizer = load_pipeline(model, TibetanSentencizer.factory, gpu_id)
    sentencizer.register = register or sentencizer.register
    nlp.max_length = MAX_CHARACTERS
    for doc in nlp.pipe(read_pieces(files, text, lines=False, max_length=nlp.max_length)):
        for line in filter(None, map(on_one_line, sentence_texts(doc))):
            print(line)
