"""`structparse download`, `prepare-english` and `prepare-tibetan`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .. import datasets
from ..datasets.raw_text import sample_text
from ..datasets.sources import DEFAULT_SOURCES, Corpus
from ..errors import InputError
from ..inputs import Inputs
from ..output import NumberedFiles
from ..tibetan.preparation import prepare
from ..trees import read_treebank

CorporaArgument = Annotated[list[str], typer.Argument(help="Their names, such as masc or ntrex.")]
SourcesOption = Annotated[str, typer.Option(help="A source list to use in place of ours.")]


def download(
    corpora: CorporaArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Files go to OUTPUT/<split>/<corpus>/.")
    ] = Path("corpus"),
    mirror: Annotated[str, typer.Option(help="Copy from MIRROR/<corpus>/ instead.")] = "",
    sources: SourcesOption = "",
) -> None:
    """Download public corpora, and verify their checksums."""
    for corpus in _look_up(corpora, sources):
        changed = datasets.download(corpus, output, Path(mirror) if mirror else None)
        for path in changed:
            note = "differs from the source's, and is left as it is; delete it to get the original"
            print(f"structparse: {path} {note}", file=sys.stderr)
        print(f"{corpus.name}: {len(corpus.files) - len(changed)} files verified in {output}")


def prepare_english(
    corpora: CorporaArgument,
    downloaded: Annotated[Path, typer.Option(help="The output of `download`.", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    held_out: Annotated[list[Path], typer.Option(help="A treebank to share no text with.")],
    words: Annotated[int, typer.Option(min=0, help="How many to keep; 0 for all.")] = 0,
    sources: SourcesOption = "",
) -> None:
    """Sample plain text from the public corpora, for a teacher to parse."""
    chosen = _look_up(corpora, sources)
    folders = {downloaded / file.split / corpus.name for corpus in chosen for file in corpus.files}
    parts = NumberedFiles(output, Inputs(*folders, *held_out, sources), ".txt")
    taken = (word for path in held_out for tree in read_treebank(path) for word in tree.leaves())
    n_words = sample_text(chosen, downloaded, parts, " ".join(taken), words)
    print(f"Saved {n_words:,} words to {output}")


def prepare_tibetan(
    downloaded: Annotated[Path, typer.Argument(help="The output of `download`.", exists=True)],
    output: Annotated[Path, typer.Argument(help="Files go to OUTPUT/<split>/<register>/.")],
) -> None:
    """Turn the public Tibetan corpora into files of sentences and CoNLL-U."""
    prepare(downloaded, output)


def _look_up(names: list[str], sources: str) -> list[Corpus]:
    known = datasets.read_sources(Path(sources or DEFAULT_SOURCES))
    if unknown := [name for name in names if name.lower() not in known]:
        raise InputError(f"no corpus is called {unknown[0]}; choose from {', '.join(known)}")
    return [known[name.lower()] for name in names]
