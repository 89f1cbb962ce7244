"""JSON, such as `{"name": "set_timer", "arguments": {"minutes": 6}}`."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ....errors import InputError
from ....trees import Tree
from ..keywords import OBJECT, key_of, keyword_node, split_keyword
from .base import NUMBER, Form
from .calls import NAME, Calls, Entry

FUNCTION_KEYS = ("intent", "function", "tool", "action", "command")
NAME_KEYS = (*FUNCTION_KEYS, "name", "type")  # The last two only beside a key for the arguments.


@dataclass(frozen=True)
class Json(Calls):
    """An object that names a function is read as a call, so the name is part of the sketch."""

    name_key: str | None = None
    arguments_key: str | None = None  # None if the arguments stand beside the name.
    name_first: bool = True  # Or else last.

    name: ClassVar[str] = "json"
    opening = re.compile(r"""\s*(?:(?:\[\s*)*\{(?!\s*')|\[\s*["\]])""")
    plain = re.compile(NUMBER)

    @classmethod
    def count(cls, forms: Sequence[str]) -> int:
        """Unlike calls, these need no keyword."""
        return sum(bool(cls.opening.match(form)) for form in forms)

    @classmethod
    def fit(cls, forms: Sequence[str]) -> Self:
        notation = replace(super().fit(forms), string_quote='"', bare_words=False)
        objects: list[dict[str, Any]] = []
        for form in forms:
            with suppress(InputError):
                data = _load(form)
                items = data if isinstance(data, list) else [data]
                objects += [item for item in items if isinstance(item, dict)]
        for key in NAME_KEYS:
            calls = [item for item in objects if isinstance(item.get(key), str)]
            if 2 * len(calls) <= len(objects):
                continue
            orders = [list(call) for call in calls if len(call) > 1]
            is_first = 2 * sum(order[-1] == key for order in orders) <= len(orders)
            others = {(k, type(v)) for call in calls for k, v in call.items() if k != key}
            if [kind for _, kind in others] == [dict] and all(len(c) == 2 for c in calls):
                arguments_key = others.pop()[0]
                return replace(
                    notation, name_key=key, arguments_key=arguments_key, name_first=is_first
                )
            if key in FUNCTION_KEYS:
                return replace(notation, name_key=key, name_first=is_first)
        return notation

    def read(self, text: str) -> Form:
        form = super().read(text)
        _load(text)
        return form if isinstance(form, str) else form.fold(self._find_call)

    def data(self, form: Form) -> Any:
        return _load(self.write(form))

    def write_call(self, name: str, arguments: list[Any]) -> str:
        if self.arguments_key is not None:
            arguments = [Entry(self.arguments_key, self.write_object(arguments))]
        named = Entry(self.name_key or "", self.constant(name, '"'))
        return self.write_object([named, *arguments] if self.name_first else [*arguments, named])

    def _find_call(self, label: str, children: list[Any]) -> Tree:
        node, (key, kind) = Tree(label, children), split_keyword(label)
        if kind != OBJECT:
            return node
        entries = {key_of(child): child for child in children}
        if len(entries) < len(children):
            raise InputError("an object has a key twice")
        match entries.pop(self.name_key, None), list(entries.values()):
            case Tree(label=own, children=[str(name)]), arguments if (
                own == f"{self.name_key}=" and re.fullmatch(f'"{NAME}"', name)
            ):
                if self.arguments_key is not None:
                    if [a.label for a in arguments] != [f"{self.arguments_key}={OBJECT}"]:
                        return node
                    arguments = arguments[0].children
                call = Tree(self.value(name), arguments)
                return call if key is None else keyword_node(key, call)
        return node


def _load(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{error.msg.lower()} at character {error.pos + 1}") from None
    except RecursionError, ValueError:
        raise InputError("it nests too deeply, or has too long a number") from None
