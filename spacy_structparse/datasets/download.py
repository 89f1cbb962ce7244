"""Fetching a corpus. Nothing is written until all of it has arrived and matched its digest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from tqdm import tqdm

from ..errors import InputError
from ..files import replacing
from .sources import Corpus, RemoteFile, digest

TIMEOUT_SECONDS = 60
CONNECTIONS = 4


def download(corpus: Corpus, output: Path, mirror: Path | None = None) -> None:
    """Put a corpus in `output/<split>/<corpus>/`, from its source or from a folder of copies."""
    paths = {file: output / file.split / corpus.name / file.name for file in corpus.files}
    present = ((file, path.read_bytes()) for file, path in paths.items() if path.is_file())
    if digest(present) == corpus.sha256:
        return
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        results = pool.map(_mirror_reader(mirror, corpus) if mirror else _fetch, corpus.files)
        progress = tqdm(results, corpus.name, len(corpus.files), unit="file", disable=None)
        contents = dict(zip(corpus.files, progress, strict=True))
    if (found := digest(contents.items())) != corpus.sha256:
        raise InputError(
            f"{corpus.name}: checksum mismatch, so nothing was saved."
            f" Expected {corpus.sha256}, got {found}"
        )
    for file, path in paths.items():
        with replacing(path) as draft:
            draft.write_bytes(contents[file])


def _fetch(file: RemoteFile) -> bytes:
    try:
        with urlopen(file.url, timeout=TIMEOUT_SECONDS) as response:
            return response.read()
    except (OSError, HTTPException) as error:
        raise InputError(f"could not download {file.url}: {error}") from None


def _mirror_reader(mirror: Path, corpus: Corpus) -> Callable[[RemoteFile], bytes]:
    """Finds each file by name, anywhere below `mirror/<corpus>`."""
    paths = (mirror / corpus.name).rglob("*")
    copies = {name: p for p in paths for name in (p.name, f"{p.parent.name}/{p.name}")}

    def read(file: RemoteFile) -> bytes:
        if file.name not in copies:
            raise InputError(f"the mirror has no {file.name} below {mirror / corpus.name}")
        return copies[file.name].read_bytes()

    return read
