"""`structparse evaluate`"""

from collections.abc import Iterator
from heapq import nlargest
from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.language import Language
from spacy.training import Example

from ..constituency import corpus as treebanks
from ..constituency.scoring import create_evalb_scorer
from ..errors import InputError
from ..files import list_files
from ..inputs import Inputs
from ..loading import COMPONENTS, load_pipeline
from ..output import OutputFile
from ..pipe import BundledPipe
from ..reports import Report
from ..semantics.corpus import create_pairs_reader
from ..tibetan.corpus import create_tibetan_reader
from ..tokenizing import tokenize
from .options import GpuOption, ModelOption, RepairOption
from .reporting import print_report, print_table
from .suitability import suited_component

SENTENCES_PER_DOC = 100
_HEADINGS = {
    "distance_parser": {
        "bracket_f": "F1",
        "bracket_p": "Precision",
        "bracket_r": "Recall",
        "bracket_exact": "Exact",
        "tag_acc": "Tags",
        "function_f": "Functions",
        "confidence_ece": "Calibration error",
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
        "word_pos_acc": "Tags",
        "word_lemma_acc": "Lemmas",
        "dependency_f": "Dependencies",
    },
}


def evaluate(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders, each scored apart.")],
    model: ModelOption = None,
    component: Annotated[
        str | None,
        typer.Option(help="The component to score.", show_default="the one that suits the data"),
    ] = None,
    by_folder: Annotated[
        bool, typer.Option("--by-folder", help="Score each subfolder apart.")
    ] = False,
    by_file: Annotated[bool, typer.Option("--by-file", help="Score each file apart.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Parse plain text, not gold words and sentences.")
    ] = False,
    repair: RepairOption = False,
    ignore_tag: Annotated[
        list[str] | None,
        typer.Option(
            help="A tag to leave out of a parser's score, in place of its list. Repeatable."
        ),
    ] = None,
    errors: Annotated[int, typer.Option(min=0, help="How many of the worst errors to show.")] = 3,
    brief: Annotated[bool, typer.Option("--brief", help="Give the totals alone.")] = False,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="PATH", help="A JSON file.")
    ] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score a component against annotated data, and break its errors down."""
    if by_folder:
        paths = [part for path in paths for part in sorted(path.glob("[!.]*/")) or [path]]
    json_file = OutputFile(output, Inputs(*paths, model), suffixes=[".json"])
    nlp, pipe = _load(model, component, paths[0], gpu_id)
    if ignore_tag and pipe.factory == "distance_parser":
        pipe.scorer = create_evalb_scorer(ignore_tag)
    if by_file:
        paths = [file for path in paths for file in list_files(path)]
    headings = {n: h for n, h in _HEADINGS[pipe.factory].items() if raw or n != "boundary_f"}
    results, reports = {}, {}
    for path in paths:
        examples = list(_read_examples(pipe.factory, nlp, path, raw, repair))
        docs = nlp.pipe(example.predicted for example in examples)
        examples = [Example(d, eg.reference) for d, eg in zip(docs, examples, strict=True)]
        scores = pipe.score(examples)
        results[str(path)] = {name: scores[name] for name in headings}
        if not brief:
            tables, mistakes = pipe.break_down(examples)
            worst = nlargest(errors, mistakes, key=lambda mistake: mistake.weight)
            reports[str(path)] = Report(tables, worst)
    for name, report in reports.items():
        print(f"== {name}")
        print_report(report)
    print_table(
        "Data", {path: {headings[n]: row[n] for n in headings} for path, row in results.items()}
    )
    if output:
        for name, (tables, worst) in reports.items():
            results[name] |= {"breakdown": tables, "errors": [m._asdict() for m in worst]}
        json_file.write(srsly.json_dumps(results, indent=2) + "\n")


def _load(
    model: str | None, component: str | None, data: Path, gpu_id: int
) -> tuple[Language, BundledPipe]:
    """The named component, or else the one that suits the data, or else the model's own."""
    if component not in (None, *COMPONENTS):
        raise InputError(f"no component is called {component}; choose from {', '.join(COMPONENTS)}")
    if component or not model:
        return load_pipeline(model, component or suited_component(data), gpu_id)
    nlp, first = load_pipeline(model, None, gpu_id)
    ours = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, BundledPipe)]
    suited = suited_component(data) if len(ours) > 1 else None
    return nlp, next((pipe for pipe in ours if pipe.factory == suited), first)


def _read_examples(
    factory: str, nlp: Language, path: Path, raw: bool, repair: bool
) -> Iterator[Example]:
    if factory == "tibetan_sentencizer":
        return create_tibetan_reader(path)(nlp)
    if factory == "sketch_semparser":
        return create_pairs_reader(path)(nlp)
    docs = treebanks.read_docs(path, nlp.vocab, SENTENCES_PER_DOC, repair=repair)
    return (Example(tokenize(nlp, d.text), d) if raw else treebanks.gold_example(d) for d in docs)
