"""`structparse forms` and `structparse lexicon`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..files import decode, replacing
from ..semantics.component import SketchSemparser
from .inputs import read_pieces
from .options import FilesArgument, GpuOption, ModelOption, TextOption, load_pipeline


def forms(
    files: FilesArgument = None,
    text: TextOption = None,
    scores: Annotated[bool, typer.Option("--scores", help="Add a tab and the score.")] = False,
    lexicon: Annotated[Path | None, typer.Option(help="More phrases and constants.")] = None,
    model: ModelOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Read one utterance a line, and write its logical form, or an empty line if it has none."""
    nlp, parser = load_pipeline(model, SketchSemparser.factory, gpu_id)
    parser.unit = "doc"
    if lexicon:
        parser.add_entries(lexicon)
    for doc in nlp.pipe(read_pieces(files, text, lines=True, max_length=nlp.max_length)):
        print((doc._.logical_form or "") + f"\t{doc._.logical_form_score:.3f}" * scores)


def lexicon(
    records: Annotated[Path, typer.Argument(help="A JSON list of objects, each with a `type`.")],
    output: Annotated[Path, typer.Argument(help="The lexicon file to write.")],
    entry: Annotated[
        list[str], typer.Option(help="TYPE|PHRASE|CONSTANT, with {field} for a field. Repeatable.")
    ],
) -> None:
    """Make a lexicon from the records of a database."""
    try:
        lines = dict.fromkeys(
            f"{phrase}\t{constant}\n".format_map(record)
            for record in json.loads(decode(records.read_bytes(), records))
            for kind, phrase, constant in (rule.split("|") for rule in entry)
            if record["type"] == kind
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{records} does not fit these entries: {error!r}") from None
    with replacing(output) as draft:
        draft.write_text("".join(lines), "utf-8")
