"""Options that several commands take."""

from typing import Annotated

import spacy
import typer
from spacy.language import Language

from ..constituency.component import DistanceParser
from ..errors import InputError

ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A pipeline's name or folder.", show_default="bundled"),
]
GpuOption = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for CPU.")]


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise InputError(f"--gpu-id {gpu_id}: {error}") from None


def load_pipeline(model: str | None, gpu_id: int = -1) -> Language:
    """The named pipeline, which must have a parser, or else the bundled English one."""
    use_gpu(gpu_id)
    if model is None:
        nlp = spacy.blank("en")
        nlp.add_pipe(DistanceParser.factory)
        return nlp
    nlp = spacy.load(model)
    find_parser(nlp)
    return nlp


def find_parser(nlp: Language) -> DistanceParser:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, DistanceParser):
            return pipe
    raise InputError(f"the pipeline {nlp.path} has no {DistanceParser.factory}")
