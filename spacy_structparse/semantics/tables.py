"""Reading files of pairs, and lexicons."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..files import read_lines
from .notations import Notation, recognise

_TEXT_HEADING = re.compile(r"utterance|question|query|text|sentence|input|source|phrase", re.I)
_FORM_HEADING = re.compile(
    r"form|pars|target|output|label|funql|lambda|prolog|\blf\b|\bmr\b|constant|value", re.I
)
_BRACKET = re.compile(r"[(\[]")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_CATEGORY = re.compile(r"\s+:-\s+\S+\s+:\s+")  # As in `texas :- NP : texas:s`.
Row = tuple[int, list[str]]


def read_pairs(file: Path) -> list[tuple[str, str]]:
    """The utterances and forms of a file of `utterance<TAB>form`. A header may name the columns."""
    rows = list(_two_columns(file, _rows(read_lines(file)), "an utterance, a tab and a form"))
    _check(file, rows, recognise(form for _, (_, form) in rows))
    return [(text, form) for _, (text, form) in rows]


def read_lexicon(file: Path) -> list[tuple[str, str]]:
    """The entries of a file of `phrase<TAB>constant`, or of `phrase :- NP : constant`."""
    lines = [_CATEGORY.sub("\t", line) for line in read_lines(file)]
    rows = list(_two_columns(file, _rows(lines), "a phrase, a tab and a constant"))
    terms = [row for row in rows if _BRACKET.search(row[1][1])]
    _check(file, terms, recognise(constant for _, (_, constant) in terms))
    return [(phrase, constant) for _, (phrase, constant) in rows]


def _rows(lines: list[str]) -> list[Row]:
    """The lines that have cells, without a title above them."""
    rows = [(n, line.rstrip().split("\t")) for n, line in enumerate(lines, 1) if line.strip()]
    has_title = len(rows) > 1 and len(rows[0][1]) == 1 and not _BRACKET.search(rows[0][1][0])
    return [(n, _unquote([cell.strip() for cell in cells])) for n, cells in rows[has_title:]]


def _unquote(cells: list[str]) -> list[str]:
    """Spreadsheets quote every cell, or else those that have a comma or a quote."""
    matches = [_QUOTED_CELL.fullmatch(cell) for cell in cells]
    return [
        m[1].replace('""', '"') if m and (all(matches) or re.search('[,"(\\[]', m[1])) else cell
        for cell, m in zip(cells, matches, strict=True)
    ]


def _two_columns(file: Path, rows: list[Row], expected: str) -> Iterator[Row]:
    columns, width = [0, 1], 2
    if rows and _is_header(rows):
        (_, names), *rows = rows
        form = next((n for n, name in enumerate(names) if _FORM_HEADING.search(name)), 1)
        others = [n for n in range(len(names)) if n != form]
        text = next((n for n in others if _TEXT_HEADING.search(names[n])), others[0])
        columns, width = [text, form], len(names)
    elif all(_BRACKET.search(c[0]) and not _BRACKET.search(c[-1]) for _, c in rows):
        columns.reverse()
    for number, cells in rows:
        if not max(columns) < len(cells) <= width or not all(cells[n] for n in columns):
            raise InputError(
                f"{file}, line {number}: expected {expected}, found {len(cells)} columns"
            )
        yield number, [cells[n] for n in columns]


def _is_header(rows: list[Row]) -> bool:
    """A first row without brackets that names its columns, or is capitalised and alone in that."""
    first, *rest = (cells for _, cells in rows)
    if len(first) < 2 or any(map(_BRACKET.search, first)):
        return False
    is_named = any(map(_TEXT_HEADING.search, first)) and any(map(_FORM_HEADING.search, first))
    is_capitalised = all(cell.isalpha() and cell[0].isupper() for cell in first)
    return is_named or (is_capitalised and all(_BRACKET.search("".join(cells)) for cells in rest))


def _check(file: Path, rows: list[Row], notation: Notation) -> None:
    for number, (_, form) in rows:
        try:
            if isinstance(notation.read(form), str) and re.fullmatch(r"[^'\"]*[（［].*", form):
                raise InputError("its brackets are full-width; type them in ASCII")
        except InputError as error:
            raise InputError(f"{file}, line {number}: bad {notation.name} form: {error}") from None
