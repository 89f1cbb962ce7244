"""JSON and JSON Lines: records of an utterance and its form, chat logs, or a Snips dataset."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...files import LINE_END
from ..extensions import form_text
from . import chats, snips
from .rows import Row, find_fields, write_intent

_SLOT_FIELDS = ("slots", "entities")


def is_json(text: str) -> bool:
    """Whether the text starts with an object, and is no table with JSON in a column."""
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', text)) and not re.search(r"[}\]]\t+\S", text)


def read_rows(file: Path, text: str) -> list[Row]:
    rows: list[Row] = []
    for place, record in _records(file, text):
        try:
            rows += _read_record(place, record)
        except InputError as error:
            raise InputError(f"{file}, {place}: {error}") from None
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise InputError(f"{file}, {place}: a field is missing or malformed: {error}") from None
    return rows


def _records(file: Path, text: str) -> Iterator[tuple[str, Any]]:
    """The JSON values that follow one another, or the items of one that is a list."""
    text = LINE_END.sub("\n", text)
    decoder, gap, line, start, end = json.JSONDecoder(), re.compile(r"\s*+"), 1, 0, 0
    while (space := gap.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{file}, line {error.lineno}: not JSON: {error.msg}") from None
        except RecursionError, ValueError:
            raise InputError(f"{file}, line {line}: too deep, or too long a number") from None
        if isinstance(value, list) and not chats.is_chat(value):
            yield from ((f"record {n}", item) for n, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _read_record(place: str, record: Any) -> Iterator[Row]:
    messages: Any = record.get("messages") if isinstance(record, dict) else record
    if chats.is_chat(messages):
        yield from (Row(place, text, form_text(calls)) for text, calls in chats.requests(messages))
    elif not isinstance(record, dict):
        raise InputError(f"expected an object, found {type(record).__name__}")
    elif snips.is_dataset(record):
        yield from snips.read_rows(record)
    elif fields := find_fields(names := list(record)):
        text, form = (record[names[n]] for n in fields)
        if not isinstance(text, str):
            raise InputError(f"expected a string as {names[fields[0]]!r}")
        if names[fields[1]].lower() == "intent" and form and isinstance(form, str):
            form = write_intent(form, _slots(record))
        yield Row(place, text, form_text(form))
    else:
        raise InputError(
            f"expected the keys 'text' and 'form', or 'messages'; found {', '.join(record)[:80]}"
        )


def _slots(record: dict[str, Any]) -> list[tuple[str, Any]]:
    """Those beside an intent: an object, or a list of objects with an `entity` and a `value`."""
    slots: Any = next(filter(None, map(record.get, _SLOT_FIELDS)), {})
    if isinstance(slots, dict):
        return list(slots.items())
    return [(slot["entity"], slot["value"]) for slot in slots]
