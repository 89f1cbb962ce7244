"""`structparse evaluate`"""

from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.training import Example
from wasabi import table

from ..constituency.corpus import gold_example, read_docs
from ..constituency.scoring import EQUAL_LABELS, score_examples
from ..files import replacing
from .options import GpuOption, ModelOption, find_parser, load_pipeline

SENTENCES_PER_DOC = 100
_HEADINGS = {
    "bracket_f": "F1",
    "bracket_p": "Precision",
    "bracket_r": "Recall",
    "bracket_exact": "Exact",
    "tag_acc": "Tags",
    "boundary_f": "Boundaries",
}


def evaluate(
    treebanks: Annotated[list[Path], typer.Argument(help="Files or folders, each scored apart.")],
    model: ModelOption = None,
    by_folder: Annotated[
        bool, typer.Option("--by-folder", help="Score each subfolder apart.")
    ] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Start from plain text, not gold words and sentences.")
    ] = False,
    ignore_tag: Annotated[
        list[str] | None,
        typer.Option(help="A tag to leave out, in place of the model's list. Repeatable."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A JSON file.")] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score a parser against treebanks, as EVALB does."""
    nlp = load_pipeline(model, gpu_id)
    names = [name for name in _HEADINGS if raw or name != "boundary_f"]
    if by_folder:
        treebanks = [part for path in treebanks for part in sorted(path.glob("*/")) or [path]]
    results = {}
    for path in treebanks:
        examples = [
            Example(nlp.make_doc(doc.text), doc) if raw else gold_example(doc)
            for doc in read_docs(path, nlp.vocab, SENTENCES_PER_DOC)
        ]
        parsed = nlp.pipe(example.predicted for example in examples)
        examples = [Example(doc, eg.reference) for doc, eg in zip(parsed, examples, strict=True)]
        if ignore_tag:
            scores = score_examples(ignore_tag, EQUAL_LABELS, examples)
        else:
            scores = find_parser(nlp).score(examples)
        results[str(path)] = {name: scores[name] for name in names}
    rows = [
        [path, *("-" if score is None else f"{100 * score:.2f}" for score in scores.values())]
        for path, scores in results.items()
    ]
    header = ["Treebank", *(_HEADINGS[name] for name in names)]
    print(table(rows, header=header, divider=True, max_col=200, aligns=["l", *"r" * len(names)]))
    if output:
        with replacing(output) as draft:
            srsly.write_json(draft, results)
