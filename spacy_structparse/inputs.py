"""What a command reads, known by identity, so that no path or link can disguise it."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from .errors import InputError

Identity = tuple[int, object]  # The device, and the file's number on it.


class Inputs:
    """Files, and folders with all that is not hidden below them.

    None and missing paths are ignored. Refuses at once if standard output would add to an input.
    """

    def __init__(self, *paths: str | Path | None, stdin: bool = False) -> None:
        self._paths: dict[Identity | None, Path] = {}
        named = [Path(path) for path in paths if path]
        pending = named[::-1]
        while pending:
            path = pending.pop()
            if (key := _identity(path)) and key not in self._paths:
                self._paths[key] = path
                with suppress(OSError):  # No folder, or one that its reader will report.
                    pending += (p for p in path.iterdir() if not p.name.startswith("."))
        if stdin and (key := _identity(sys.stdin)):
            self._paths[key] = Path("standard input")
        if shown := self._paths.get(key := _identity(sys.stdout)):
            # A file that the shell has just made in an input folder is merely passed over.
            is_named = key in map(_identity, [*named, *([sys.stdin] if stdin else [])])
            if is_named or os.fstat(sys.stdout.fileno()).st_size:
                raise InputError(f"{shown} is both input and output; redirect to another file")

    def refuse_output(self, output: Path) -> None:
        """Raise if this file or folder is an input, holds one, or lies in one."""
        with suppress(FileNotFoundError, NotADirectoryError):
            output.stat()  # Reports a circle of links.
        if same := self._paths.get(_identity(output)):
            also = "" if same == output else f" (as {same})"
            raise InputError(f"{output} is both input{also} and output; name another output")
        for parent in output.resolve().parents:
            if folder := self._paths.get(_identity(parent)):
                raise InputError(f"{output} is inside the input {folder}; name a place outside it")
        for child in output.rglob("*") if output.is_dir() else ():
            if held := self._paths.get(_identity(child)):
                raise InputError(f"{output} holds the input {held}; name another output")


def is_redirected_to(file: Path) -> bool:
    """Whether this process's own output or messages go to this file."""
    return _identity(file) in {_identity(sys.stdout), _identity(sys.stderr)} - {None}


def _identity(file: Path | IO | None) -> Identity | None:
    """None for what cannot be overwritten, such as a terminal or a pipe, or is not there."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())  # type: ignore[union-attr]
    except OSError, ValueError, AttributeError:
        return None
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None
    # Some network drives on Windows number no files.
    return status.st_dev, status.st_ino or (file.resolve() if isinstance(file, Path) else file)
