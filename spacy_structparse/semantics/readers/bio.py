"""Words with BIO tags: a word a line, or the three files `seq.in`, `seq.out` and `label`."""

import re
from itertools import groupby
from pathlib import Path

from ...errors import InputError
from ...files import LINE_END, read_text
from .rows import Row, write_intent

PARALLEL = ("seq.in", "seq.out", "label")
NO_INTENT = "slots"
_TAG = re.compile(r"O|[BIESLU]-\S+")
_TAGGED = re.compile(rf"\s*(\S+)(?:\s+\S+)*?\s+({_TAG.pattern})\s*")
_NUMBERED = re.compile(r"\d+\t(?=[^\t]+\t[^\t]+\t)")  # As in `1<TAB>show<TAB>intent<TAB>O`.
_INTENT = re.compile(r"#\s*intent\s*[:=]\s*(.*\S)\s*", re.IGNORECASE)


def is_bio(text: str) -> bool:
    lines = [line for line in LINE_END.split(text[:10_000]) if line.strip() and line[0] != "#"]
    tags = [line.split()[-1] for line in lines if len(line.split()) > 1]
    n_tags = sum(bool(_TAG.fullmatch(tag)) for tag in tags)
    return n_tags > 0.9 * len(tags) and any(tag.startswith("B-") for tag in tags)


def is_parallel(file: Path) -> bool:
    return file.name in PARALLEL and all(file.with_name(name).is_file() for name in PARALLEL)


def read_rows(file: Path, text: str) -> list[Row]:
    """Blank lines part the utterances. The intent is a comment, or alone on the last line."""
    rows = []
    lines = enumerate(LINE_END.split(text), 1)
    for is_blank, group in groupby(lines, key=lambda line: not line[1].strip()):
        block = [] if is_blank else list(group)
        intent, tagged = NO_INTENT, []
        for number, line in block:
            if match := _INTENT.fullmatch(line):
                intent = match[1]
            elif line.startswith(("# ", "-DOCSTART-")) and not _TAG.fullmatch(line[2:].strip()):
                continue
            elif match := _TAGGED.fullmatch(_NUMBERED.sub("", line, count=1)):
                tagged.append((match[1], match[2]))
            elif tagged and number == block[-1][0] and len(line.split()) == 1:
                intent = line.strip()
            else:
                raise InputError(f"{file}, line {number}: expected a word and a tag such as B-city")
        if tagged:
            rows.append(_row(block[0][0], intent, tagged))
    return rows


def read_parallel_rows(file: Path, text: str) -> list[Row]:
    """The three files are read for the first of them, so that a folder gives each row once."""
    if file.name != PARALLEL[0]:
        return []
    texts = text, *(read_text(file.with_name(name)) for name in PARALLEL[1:])
    columns = [LINE_END.split(text.rstrip()) for text in texts]
    if len(set(map(len, columns))) > 1:
        raise InputError(f"{file}: {', '.join(PARALLEL)} differ in their numbers of lines")
    rows = []
    for number, (text, tags, intent) in enumerate(zip(*columns, strict=True), 1):
        if len(text.split()) != len(tags.split()) or not all(map(_TAG.fullmatch, tags.split())):
            raise InputError(f"{file}, line {number}: seq.out needs one BIO tag for each word")
        if tagged := list(zip(text.split(), tags.split(), strict=True)):
            rows.append(_row(number, intent.strip() or NO_INTENT, tagged))
    return rows


def _row(line: int, intent: str, tagged: list[tuple[str, str]]) -> Row:
    slots: list[tuple[str, str]] = []
    previous = "O"
    for word, tag in tagged:
        if tag[0] in "IEL" and previous[0] in "BI" and tag[2:] == previous[2:]:
            slots[-1] = tag[2:], f"{slots[-1][1]} {word}"
        elif tag != "O":
            slots.append((tag[2:], word))
        previous = tag
    return Row(f"line {line}", " ".join(word for word, _ in tagged), write_intent(intent, slots))
