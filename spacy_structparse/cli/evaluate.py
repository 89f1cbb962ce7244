"""`structparse evaluate`"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from spacy.language import Language
from spacy.training import Example
from wasabi import table

from ..constituency import corpus as treebanks
from ..constituency.scoring import create_evalb_scorer
from ..errors import InputError
from ..files import decode, list_files, replacing
from ..semantics.corpus import create_pairs_reader
from ..tibetan.corpus import create_tibetan_reader
from ..tibetan.script import TIBETAN
from .options import COMPONENTS, GpuOption, ModelOption, load_pipeline

SENTENCES_PER_DOC = 100
_HEADINGS = {
    "distance_parser": {
        "bracket_f": "F1",
        "bracket_p": "Precision",
        "bracket_r": "Recall",
        "bracket_exact": "Exact",
        "tag_acc": "Tags",
        "boundary_f": "Boundaries",
    },
    "sketch_semparser": {
        "form_acc": "Canonical",
        "form_strict": "Strict",
        "sketch_acc": "Sketch",
        "form_answered": "Answered",
        "form_ece": "Calibration error",
    },
    "tibetan_sentencizer": {
        "sents_f": "F1",
        "sents_p": "Precision",
        "sents_r": "Recall",
        "word_f": "Words",
    },
}


def evaluate(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders, each scored apart.")],
    model: ModelOption = None,
    component: Annotated[
        str | None,
        typer.Option(help="The component to score.", show_default="the model's, or the data's"),
    ] = None,
    by_folder: Annotated[
        bool, typer.Option("--by-folder", help="Score each subfolder apart.")
    ] = False,
    by_file: Annotated[bool, typer.Option("--by-file", help="Score each file apart.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Parse plain text, not gold words and sentences.")
    ] = False,
    ignore_tag: Annotated[
        list[str] | None,
        typer.Option(
            help="A tag to leave out of a parser's score, in place of its list. Repeatable."
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A JSON file.")] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score a component against annotated data."""
    if component not in (None, *COMPONENTS):
        raise InputError(f"no component is called {component}; choose from {', '.join(COMPONENTS)}")
    nlp, pipe = load_pipeline(model, component or (None if model else _suited(paths[0])), gpu_id)
    if ignore_tag and pipe.factory == "distance_parser":
        pipe.scorer = create_evalb_scorer(ignore_tag)
    if by_folder:
        paths = [part for path in paths for part in sorted(path.glob("*/")) or [path]]
    if by_file:
        paths = [file for path in paths for file in list_files(path)]
    headings = {n: h for n, h in _HEADINGS[pipe.factory].items() if raw or n != "boundary_f"}
    results = {}
    for path in paths:
        examples = list(_read_examples(pipe.factory, nlp, path, raw))
        docs = nlp.pipe(example.predicted for example in examples)
        scores = pipe.score(
            [Example(d, eg.reference) for d, eg in zip(docs, examples, strict=True)]
        )
        results[str(path)] = {name: scores[name] for name in headings}
    rows = [
        [path, *("-" if score is None else f"{100 * score:.2f}" for score in scores.values())]
        for path, scores in results.items()
    ]
    aligns: Any = ["l", *"r" * len(headings)]
    print(
        table(rows, header=["Data", *headings.values()], divider=True, max_col=200, aligns=aligns)
    )
    if output:
        with replacing(output) as draft:
            srsly.write_json(draft, results)


def _suited(path: Path) -> str:
    """The component whose training data looks like the first file here."""
    for file in list_files(path)[:1]:
        text = "(" if file.suffix.lower() == ".spacy" else decode(file.read_bytes(), file).lstrip()
        if not text.startswith("("):
            if TIBETAN.search(text):
                return "tibetan_sentencizer"
            if re.search(r"\S\t\S", text):
                return "sketch_semparser"
    return "distance_parser"


def _read_examples(factory: str, nlp: Language, path: Path, raw: bool) -> Iterator[Example]:
    if factory == "tibetan_sentencizer":
        return create_tibetan_reader(path)(nlp)
    if factory == "sketch_semparser":
        return create_pairs_reader(path)(nlp)
    docs = treebanks.read_docs(path, nlp.vocab, SENTENCES_PER_DOC)
    return (Example(nlp.make_doc(d.text), d) if raw else treebanks.gold_example(d) for d in docs)
