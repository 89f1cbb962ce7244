r"""Prolog terms and FunQL, such as `job(A), \+ loc(A, 'san jose')`."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from typing import Any, NamedTuple

from ....errors import InputError
from ....trees import Tree
from .base import DOUBLE_QUOTED, SINGLE_QUOTED, Form, Notation

AND, OR, NOT, GROUP, LIST = ",", ";", "\\+", "", "[]"  # Labels. A group is a pair of brackets.
_PUNCTUATION = {AND, OR, NOT, "(", ")", "[", "]", ""}


class Prolog(Notation):
    name = "prolog"
    opening = re.compile(r"\s*(?:\\\+|[^\s(\[]+\s*\(|\(\s*[^\s()]+\()")
    token = re.compile(
        rf"""\\\+|[()\[\],;]|{SINGLE_QUOTED}|{DOUBLE_QUOTED}|(?P<stray>['"])|[^\s()\[\],;]+"""
    )
    plain = re.compile(r"""(?![A-Z]\d*$|_)[^\s()\[\],;'"\\]+""")
    quote = "'"

    def read(self, text: str) -> Form:
        stack, functor = [_Open(GROUP, closer="")], ""
        for token, following in pairwise([*self.tokens(text), "", ""]):
            top = stack[-1]
            if top.wants_term and token == NOT:
                top.negations += 1
            elif top.wants_term and token in ("(", "["):
                stack.append(_Open(functor, ")") if token == "(" else _Open(LIST, "]"))
                functor = ""
            elif top.wants_term and token not in _PUNCTUATION:
                if following == "(":
                    functor = token
                else:
                    top.add(token)
            elif not top.wants_term and token in (AND, OR):
                top.separate(token)
            elif token == top.closer and (not top.wants_term or top.may_be_empty):
                closed = stack.pop().close()
                if not stack:
                    return closed.children[0]
                stack[-1].add(closed)
            else:
                break
        raise InputError(f"unexpected {token}" if token else "the form ends too early")

    def write(self, form: Form) -> str:
        return form if isinstance(form, str) else form.fold(self._write_node).text

    def node_data(self, label: str, children: list[Any]) -> Any:
        if label == GROUP and not isinstance(children[0], str):
            return children[0]
        return super().node_data("" if label == LIST else label, children)

    def _write_node(self, label: str, children: list[_Written | str]) -> _Written:
        parts = [_Written(c, _Looseness.TERM) if isinstance(c, str) else c for c in children]

        def texts(*too_loose: _Looseness) -> list[str]:
            return [self._bracket(p.text) if p.looseness in too_loose else p.text for p in parts]

        commas, disjunctions = (_Looseness.AND, _Looseness.BOTH), (_Looseness.OR, _Looseness.BOTH)
        if label == AND:
            return _Written(self.comma.join(texts(*commas, *disjunctions)), _Looseness.AND)
        if label == OR:
            has_comma = any(part.looseness == _Looseness.AND for part in parts)
            return _Written(" ; ".join(texts(*disjunctions)), disjunctions[has_comma])
        if label == NOT:
            text = f"{NOT} {texts(*commas, *disjunctions)[0]}"
        elif label == GROUP:
            text = self._bracket(parts[0].text)
        elif label == LIST:
            text = f"[{self.comma.join(texts(*commas))}]"
        else:
            text = label + " " * self.padded + self._bracket(self.comma.join(texts(*commas)))
        return _Written(text, _Looseness.TERM)

    def _bracket(self, text: str) -> str:
        return f"( {text} )" if self.padded else f"({text})"


class _Looseness(IntEnum):
    """Which operators stand outside all of a text's brackets."""

    TERM, AND, OR, BOTH = range(4)


class _Written(NamedTuple):
    text: str
    looseness: _Looseness


@dataclass
class _Open:
    """A bracket being read. In a group a comma means "and"; elsewhere it ends an argument."""

    label: str
    closer: str
    arguments: list[list[list[Form]]] = field(default_factory=lambda: [[[]]])  # Of ors, of ands.
    negations: int = 0
    wants_term: bool = True

    @property
    def may_be_empty(self) -> bool:
        return self.label != GROUP and self.arguments == [[[]]] and not self.negations

    def add(self, term: Form) -> None:
        for _ in range(self.negations):
            term = Tree(NOT, [term])
        self.arguments[-1][-1].append(term)
        self.negations, self.wants_term = 0, False

    def separate(self, operator: str) -> None:
        if operator == OR:
            self.arguments[-1].append([])
        elif self.label != GROUP:
            self.arguments.append([[]])
        self.wants_term = True

    def close(self) -> Tree:
        arguments = [] if self.wants_term else self.arguments
        return Tree(self.label, [_join(OR, [_join(AND, c) for c in ors]) for ors in arguments])


def _join(operator: str, terms: list[Form]) -> Form:
    return terms[0] if len(terms) == 1 else Tree(operator, terms)
