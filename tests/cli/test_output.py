"""No command harms a file that was there before it, apart from its named output."""

import errno
import json
import os
import random
import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import Mock

import pytest
import spacy
import typer

from spacy_structparse import loading
from spacy_structparse.cli import app
from spacy_structparse.cli.config import shipped_config
from spacy_structparse.datasets.sources import RemoteFile, digest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links")

TREE = "(S (NP (NNS Dogs)) (VP (VBP bark)))\n"
PAIR = "rivers in ohio\tanswer(river(loc_2(stateid('ohio'))))\n"
RAW = "Some plain words, enough for a paragraph of running text.\n"
UNIT = '<tuv xml:lang="bo">ང་དང་། ཁོ་ཡིན།</tuv>'
SOURCES = f"""[raw]
url = "http://127.0.0.1:9"
sha256 = "{digest([(RemoteFile("raw", "a.txt", ""), RAW.encode())])}"
files = [{{ path = "{{}}", splits.raw = "a.txt" }}]
text = {{ words = 1000 }}
"""
FILES = {
    "in/texts/a.txt": "Dogs bark.\n",
    "in/texts/more/b.txt": "rivers in Ohio\n",
    "in/trees/a.mrg": TREE,
    "in/pairs/a.tsv": PAIR,
    "in/dev.tsv": PAIR,
    "in/lexicon.tsv": "buckeye land\tstateid('ohio')\n",
    "in/records": json.dumps([{"type": "state", "value": "ohio"}]),
    "in/rules": "state|{value}|stateid('{value}')\n",
    "in/sources": SOURCES,
    "in/heads": "[phrases]\n",
    "in/patterns": "NP\n",
    "in/code.py": "",
    "in/tune.cfg": shipped_config("sketch_semparser_tune"),
    "in/mirror/raw/a.txt": RAW,
    "in/downloaded/raw/raw/a.txt": RAW,
    "in/words.tsv": "བཀྲ་ཤིས་བདེ་ལེགས\n",
    "in/tibetan/train/84000/a.tmx": f'<tmx xmlns="http://www.lisa.org/tmx14">{UNIT}</tmx>',
    "linked/c.txt": "Cats purr.\n",
    **{
        f"mine/{name}": "precious"
        for name in [
            *("notes", "docs.spacy", "000.txt", ".hidden", "README.md", "model-best/notes"),
            *("raw/raw/a.txt", "train/classical/84000.txt"),
        ]
    },
}


class Use(NamedTuple):
    """A command line. A word that starts with `in/` is an input, and `OUT` is the output."""

    line: str
    suffix: str = ""
    writes_folder: bool = False
    folder_may_hold_inputs: bool = False  # Since only some of the folder is read or written.


USES = [
    Use("parse in/texts -o OUT"),
    Use("parse in/texts --format docbin -o OUT", writes_folder=True),
    Use("search NP in/texts in/trees --head-rules in/heads -o OUT", ".html"),
    Use("complexity in/texts in/trees --patterns in/patterns -o OUT", ".csv"),
    Use("forms in/texts --lexicon in/lexicon.tsv -m in/model -o OUT"),
    Use("sentences in/texts/a.txt in/texts/more -o OUT", ".jsonl"),
    Use("words in/texts/a.txt --dictionary in/words.tsv -o OUT", ".conllu"),
    Use("evaluate in/pairs in/dev.tsv -m in/model -o OUT"),
    Use("convert in/trees OUT", ".spacy"),
    Use("lexicon in/records OUT --entries in/rules"),
    Use("config -o OUT"),
    Use("bundle in/model OUT", writes_folder=True),
    Use(
        "train in/tune.cfg -o OUT --code in/code.py --paths.train in/pairs --paths.dev in/dev.tsv"
        " --paths.lexicon in/lexicon.tsv --training.max_steps 1 --overwrite",
        writes_folder=True,
        folder_may_hold_inputs=True,
    ),
    Use("download raw --mirror in/mirror --sources in/sources -o OUT", "", True, True),
    Use(
        "prepare-english raw --downloaded in/downloaded --held-out in/trees --sources in/sources"
        " -o OUT",
        writes_folder=True,
        folder_may_hold_inputs=True,
    ),
    Use("prepare-tibetan in/tibetan OUT", writes_folder=True, folder_may_hold_inputs=True),
]


def test_every_command_is_driven():
    assert {use.line.split()[0] for use in USES} == set(typer.main.get_command(app).commands)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    (folder / "in/texts/link").symlink_to("../../linked")
    nlp = spacy.blank("en")
    nlp.add_pipe("sketch_semparser")
    nlp.to_disk(folder / "in/model")
    return folder


@pytest.fixture
def loaded_once(monkeypatch, template):
    load = cache(loading.load_pipeline)

    def load_pipeline(model, factory, gpu_id=-1):
        return load(model and str(template / "in/model"), factory)

    monkeypatch.setattr("spacy_structparse.streaming.job.load_pipeline", load_pipeline)


def snapshot():
    """Each file's contents, and each link's target."""
    paths = (Path(top, name) for top, folders, files in os.walk(".") for name in folders + files)
    return {
        path: path.readlink() if path.is_symlink() else path.read_bytes()
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def disguise(path, rng, suffix="", hard=False):
    """Another name for the same place."""
    alias = Path(f"alias{rng.getrandbits(32)}{suffix}")
    way = rng.choice(["same", "absolute", "roundabout", "link", "linked folder", "hard link"])
    if way == "hard link" and hard and path.is_file():
        alias.hardlink_to(path)
    elif way == "link" or path.suffix != suffix:
        alias.symlink_to(path)
    elif way == "linked folder":
        alias.symlink_to(".")
        return alias / path
    else:
        return {"absolute": path.absolute(), "roundabout": "mine/.." / path}.get(way, path)
    return alias


def outputs_to_try(use, inputs):
    """Each with whether the command must refuse it."""
    read = [file for path in inputs for file in [path, *sorted(path.rglob("*.*"))[:2]]]
    read += [Path("linked/c.txt")] if Path("in/texts") in inputs else []
    inside = [path / f"new{use.suffix}" for path in read if path.is_dir()]
    inside += [Path("linked/new")] if Path("in/texts") in inputs else []
    for path in [*read, *inside, Path("in"), Path()]:
        yield path, path.is_file() or not (use.folder_may_hold_inputs or not inputs)
    for name in ("mine", "mine/notes", "mine/docs.spacy", "mine/notes/below", "new/er/still"):
        yield Path(name), False


@pytest.mark.usefixtures("loaded_once")
@pytest.mark.parametrize("use", USES, ids=lambda use: use.line.split()[0])
def test_only_the_named_output_changes(structparse, template, tmp_path, monkeypatch, use):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Or Python would cache `--code`.
    rng = random.Random(0)
    words = use.line.split()
    inputs = [Path(word) for word in words if word.startswith("in/")]
    data = [path for path in inputs if path.name not in ("model", "code.py")]

    def attempt(output, failure=None):
        """Run on a new copy of the tree, check it, and give the files that the command made."""
        scratch = tmp_path / "scratch"
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(scratch, ignore_errors=True)
        monkeypatch.chdir(shutil.copytree(template, scratch, symlinks=True))
        if failure == "bad input" and data:
            path = rng.choice(data)
            (next(path.rglob("*.*")) if path.is_dir() else path).write_bytes(b"caf\xe9 (")
        names = {str(path): disguise(path, rng, path.suffix) for path in inputs}
        names["OUT"] = disguise(output, rng, use.suffix, hard=True)
        before, named = snapshot(), names["OUT"].resolve()
        with monkeypatch.context() as patch:
            if isinstance(failure, BaseException):
                patch.setattr(Path, "replace", Mock(side_effect=failure))
            try:
                structparse(*(names.get(word, word) for word in words))
                succeeded = True
            except RuntimeError:
                succeeded = False
        after = snapshot()
        changed = {path.resolve() for path in before if before[path] != after.get(path)}
        assert changed <= ({named} if succeeded else set()), (names, failure)
        assert not list(Path().rglob(".partial-*"))
        return succeeded, after.keys() - before.keys()

    monkeypatch.chdir(template)
    for output, must_refuse in list(outputs_to_try(use, inputs)):
        succeeded, made = attempt(output)
        assert not must_refuse or not (succeeded or made), output
    assert succeeded and made  # The last output was a new one.
    earlier = Path("new" if use.writes_folder else "mine/notes")
    for failure in (OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()):
        assert attempt(earlier, failure) == (False, set())
    attempt(earlier, "bad input")
