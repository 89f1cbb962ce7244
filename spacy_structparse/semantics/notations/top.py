"""TOP brackets, such as `[IN:GET_WEATHER Rain in [SL:LOCATION Oslo ] ? ]`."""

import re

from ...errors import InputError
from ...trees import Tree
from .base import Form, Notation, nest


class Top(Notation):
    """A backslash makes a square bracket part of a word."""

    name = "top"
    opening = re.compile(r"\s*\[")
    token = re.compile(r"\[\s*[^\s\[\]]*|\]|(?:\\[\[\]]|[^\s\[\]])++")

    def read(self, text: str) -> Form:
        items = (
            Tree(token[1:].strip()) if token[0] == "[" else None if token == "]" else token
            for token in self.tokens(text)
        )
        form = nest(items)
        if isinstance(form, str) or not all(node.label for node in form.subtrees()):
            raise InputError("expected a bracket with a label, such as [IN:STOP stop ]")
        return form

    def write(self, form: Form) -> str:
        if isinstance(form, str):
            return form
        return form.fold(lambda label, parts: " ".join([f"[{label}", *parts, "]"]))

    def constant(self, text: str, quote: str = "") -> str:
        return re.sub(r"[\[\]]", r"\\\g<0>", text)
