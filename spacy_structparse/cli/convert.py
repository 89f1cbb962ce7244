"""`structparse convert`"""

from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..constituency.corpus import read_docs
from ..errors import InputError
from ..files import replacing


def convert(
    treebank: Annotated[Path, typer.Argument(help="A file or folder of bracketed trees.")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.")],
    sentences_per_doc: Annotated[int, typer.Option(min=1, help="Trees in each Doc.")] = 4,
) -> None:
    """Convert a treebank to a .spacy file."""
    if output.suffix != ".spacy":
        raise InputError(f"{output}: the output's name must end in .spacy")
    docs = DocBin(docs=read_docs(treebank, Vocab(), sentences_per_doc))
    with replacing(output) as draft:
        docs.to_disk(draft)
    print(f"Saved {len(docs)} Docs to {output}")
