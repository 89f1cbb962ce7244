"""How copied words become a constant, such as `New York` to `new_york:ci`."""

import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from .notations import Notation
from .utterance import Utterance

CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "same": str,
    "title": str.title,
    "upper": str.upper,
}
_PARTS = [
    re.compile(f"""({prefix})(['"]?)(.+?)\\2({suffix})""")
    for prefix, suffix in product(("", r"[\w.]+[.:]"), ("", r":[^:'\"]+"))
]
_ESCAPE = re.compile(r"\\(['\"\\\[\]])")
Spans = list[tuple[int, int]]


class Template(NamedTuple):
    prefix: str = ""
    suffix: str = ""
    quote: str = ""
    joiner: str | None = None  # None keeps the words apart, as a run.
    case: str = "same"

    def apply(self, text: str, notation: Notation) -> str:
        words = CASES[self.case](text).split()
        if self.joiner is None:
            return " ".join(map(notation.constant, words))
        body = self.joiner.join(words)
        if self.quote and not self.prefix and not (self.suffix and notation.name == "prolog"):
            return notation.constant(body, self.quote) + self.suffix
        return notation.constant(self.prefix + body + self.suffix, self.quote)


def find_templates(
    atom: str, utterance: Utterance, notation: Notation, *, runs: bool
) -> dict[Template, Spans]:
    """Each template that makes this atom from some words, likeliest first, with their spans."""
    found: dict[Template, Spans] = {}
    for match in filter(None, (parts.fullmatch(atom) for parts in _PARTS)):
        prefix, quote, body, suffix = match.groups()
        joiners = (
            [None] if runs else [" ", "_"] if quote or notation.name == "prolog" else ["_", " "]
        )
        for span in utterance.find(atom if runs else _ESCAPE.sub(r"\1", body)):
            for case, used, joiner in product(CASES, dict.fromkeys([quote, ""]), joiners):
                template = (
                    Template(case=case) if runs else Template(prefix, suffix, used, joiner, case)
                )
                if template.apply(utterance.text_of(*span), notation) == atom:
                    found[template] = sorted({*found.get(template, ()), span})
    return found
