"""The record that an unfinished training run keeps, and whether a new run may carry on from it."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from spacy.util import dict_to_dot
from thinc.api import Config

from .errors import InputError
from .files import list_files

PROGRESS_FILE = "progress.json"
PROGRESS_FORMAT = 2


@dataclass
class Progress:
    config: str
    data: dict[str, str] | None  # The digest of each file read. Format 1 has none.
    step: int = 0
    best_score: float | None = None

    @classmethod
    def start(cls, config: Config) -> Self:
        files = (file for path in data_paths(config) for file in list_files(path))
        return cls(config.to_str(), {f.as_posix(): _digest(f) for f in files if f.is_file()})

    @classmethod
    def read(cls, checkpoint: Path) -> Self | None:
        """None if no run there is unfinished."""
        if not (file := checkpoint / PROGRESS_FILE).exists():
            return None
        try:
            saved = json.loads(file.read_bytes())
            if saved["format"] <= PROGRESS_FORMAT:
                return cls(saved["config"], saved.get("data"), saved["step"], saved["best_score"])
        except ValueError, KeyError, TypeError:
            raise InputError(f"{file} is damaged; delete it, and give --overwrite") from None
        raise InputError(f"{file} was saved by a later spacy-structparse; upgrade to resume")

    def write(self, checkpoint: Path) -> None:
        fields = {
            "format": PROGRESS_FORMAT,
            "config": self.config,
            "data": self.data,
            "step": self.step,
            "best_score": self.best_score,
        }
        (checkpoint / PROGRESS_FILE).write_text(json.dumps(fields), "utf-8")

    def changes(self, new: Self) -> Iterator[str]:
        """How a new run differs from this one."""
        before, after = (dict_to_dot(Config().from_str(run.config)) for run in (self, new))
        # Since format 1, the shipped configs have gained settings that spell out defaults.
        for name in before if self.data is None else before | after:
            if before.get(name) != after.get(name):
                yield f"other settings ({name} was {json.dumps(before.get(name))})"
        if self.data is not None and new.data is not None:
            for name in self.data | new.data:
                if self.data.get(name) != new.data.get(name):
                    yield f"other data ({name} has changed)"


def data_paths(config: Config) -> list[Path]:
    """The files and folders that a config reads: corpora, lexicons, vectors and other models."""
    settings = dict_to_dot(config.interpolate())
    variables = [value for name, value in settings.items() if name.startswith("paths.")]

    def is_read(name: str, value: Any) -> bool:
        if name.startswith("components."):
            return name.endswith(".source") or value in variables
        return name.startswith(("corpora.", "initialize.")) and "@" not in name

    values = (value for name, value in settings.items() if is_read(name, value))
    texts = (text for value in values for text in (value if isinstance(value, list) else [value]))
    found = (text for text in texts if isinstance(text, str) and os.path.exists(text))  # noqa: PTH110
    return list(map(Path, dict.fromkeys(found)))


def _digest(file: Path) -> str:
    with file.open("rb") as data:
        return hashlib.file_digest(data, "sha256").hexdigest()
