"""`structparse download` and `structparse prepare-tibetan`"""

from pathlib import Path
from typing import Annotated

import typer

from .. import datasets
from ..datasets.sources import DEFAULT_SOURCES
from ..errors import InputError
from ..tibetan.prepare import prepare


def download(
    corpora: Annotated[list[str], typer.Argument(help="Their names, such as masc or ntrex.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Files go to OUTPUT/<split>/<corpus>/.")
    ] = Path("corpus"),
    mirror: Annotated[str, typer.Option(help="Copy from MIRROR/<corpus>/ instead.")] = "",
    sources: Annotated[str, typer.Option(help="A source list to use in place of ours.")] = "",
) -> None:
    """Download public corpora, and verify their checksums."""
    known = datasets.read_sources(Path(sources or DEFAULT_SOURCES))
    if unknown := [name for name in corpora if name.lower() not in known]:
        raise InputError(f"no corpus is called {unknown[0]}; choose from {', '.join(known)}")
    for name in corpora:
        corpus = known[name.lower()]
        datasets.download(corpus, output, Path(mirror) if mirror else None)
        print(f"{corpus.name}: {len(corpus.files)} files verified in {output}")


def prepare_tibetan(
    downloaded: Annotated[Path, typer.Argument(help="The output of `download`.", exists=True)],
    output: Annotated[Path, typer.Argument(help="Files go to OUTPUT/<split>/<register>/.")],
) -> None:
    """Turn the public Tibetan corpora into files of sentences and CoNLL-U."""
    prepare(downloaded, output)
