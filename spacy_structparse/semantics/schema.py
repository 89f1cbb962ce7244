"""How a domain is saved. A change to these names or their order is a new format."""

from typing import Any

from .calibration import Calibration
from .domain import Domain
from .domain.grammar import Grammar, Numbering
from .domain.lexicon import Lexicon
from .domain.templates import Template
from .domain.vocabulary import Vocabulary
from .forms.notations import NOTATIONS
from .forms.sketch import Symbol
from .forms.variables import Atom

# These are saved as objects.
GRAMMAR = (
    *("anchored", "keep_atoms", "free_variables", "reads_mentions", "longest"),
    *("variables", "lists", "kind_values", "kind_types"),
    *("shares_words", "limits", "roots", "nestings", "key_orders", "repeated_keys", "value_cues"),
)
_SPACING = ("padded", "comma")
_CALLS = (*_SPACING, "string_quote", "assignment", "colon", "bare_words")
NOTATION = dict.fromkeys(("s-expression", "prolog", "top"), _SPACING) | {
    "calls": _CALLS,
    "json": (*_CALLS, "name_key", "arguments_key", "name_first"),
}
VOCABULARY = ("counts", "cues", "cased", "omissions")
CALIBRATION = ("slope", "intercept", "domain_weight", "tail")
# These are saved as rows. The length of a value tells an atom from a template.
SYMBOL = ("label", "n_atoms", "n_children", "binds")  # And then its atom's row, or null.
ATOM = ("role", "text", "distance")
TEMPLATE = ("prefix", "suffix", "quote", "joiner", "case")

Saved = dict[str, Any]


def dump_domain(domain: Domain) -> Saved:
    return {
        "grammar": _dump_grammar(domain.grammar),
        "vocabulary": _attributes(domain.vocabulary, VOCABULARY),
        "lexicon": list(domain.lexicon.entries),
        "calibration": _attributes(domain.calibration, CALIBRATION),
    }


def load_domain(saved: Saved) -> Domain:
    saved = _upgrade(saved) if "coverage" in saved else saved
    grammar = _load_grammar(saved["grammar"])
    return Domain(
        grammar=grammar,
        vocabulary=Vocabulary(**_items(saved["vocabulary"], VOCABULARY)),
        lexicon=Lexicon(grammar.notation, saved["lexicon"]),
        calibration=Calibration(**_items(saved["calibration"], CALIBRATION)),
    )


def _upgrade(saved: Saved) -> Saved:
    """From `format` 1, which knew no nestings, and counted each word's sources as `coverage`."""
    unknown = {
        "shares_words": True,
        "limits": "none",
        "roots": [],
        "nestings": {},
        "value_cues": {},
    }
    renamed = {"anchored": saved["grammar"]["tiled"], "key_orders": {}, "repeated_keys": []}
    omissions = {
        word: round(sum(count for source, count in sources.items() if source != " name"))
        for word, sources in saved["coverage"]["counts"].items()
    }
    return saved | {
        "grammar": saved["grammar"] | unknown | renamed,
        "vocabulary": saved["vocabulary"] | {"omissions": omissions},
        "calibration": Calibration(*saved["calibration"])._asdict(),
    }


def labels_in(saved: Saved) -> tuple[str, ...]:
    """The predicates and operators of a saved domain, if there is one."""
    symbols = map(_load_symbol, saved["grammar"]["symbols"] if saved else ())
    return tuple(sorted({symbol.label for symbol in symbols if symbol.label}))


def is_same_training(first: Domain, second: Domain) -> bool:
    """Whether two domains were extended by the same examples."""
    is_same_grammar = _dump_grammar(first.grammar) == _dump_grammar(second.grammar)
    return is_same_grammar and first.vocabulary == second.vocabulary


def _dump_grammar(grammar: Grammar) -> Saved:
    return _attributes(grammar, GRAMMAR) | {
        "notation": _attributes(grammar.notation, ("name", *NOTATION[grammar.notation.name])),
        "symbols": [
            [*_row(symbol, SYMBOL), symbol.atom and _row(symbol.atom, ATOM)]
            for symbol in grammar.symbols.items
        ],
        "values": [
            _row(v, ATOM if isinstance(v, Atom) else TEMPLATE) for v in grammar.values.items
        ],
        "types": grammar.types.items,
        "kinds": grammar.kinds.items,
    }


def _load_grammar(saved: Saved) -> Grammar:
    name = saved["notation"]["name"]
    return Grammar(
        notation=NOTATIONS[name](**_items(saved["notation"], NOTATION[name])),
        symbols=Numbering(map(_load_symbol, saved["symbols"])),
        values=Numbering(
            Atom(**_named(row, ATOM))
            if len(row) == len(ATOM)
            else Template(**_named(row, TEMPLATE))
            for row in saved["values"]
        ),
        types=Numbering(saved["types"]),
        kinds=Numbering(saved["kinds"]),
        **_items(saved, GRAMMAR),
    )


def _load_symbol(row: list) -> Symbol:
    *fields, atom = row
    return Symbol(**_named(fields, SYMBOL), atom=atom and Atom(**_named(atom, ATOM)))


def _attributes(source: object, names: tuple[str, ...]) -> Saved:
    return {name: getattr(source, name) for name in names}


def _items(saved: Saved, names: tuple[str, ...]) -> Saved:
    return {name: saved[name] for name in names}


def _row(source: object, names: tuple[str, ...]) -> list:
    return [getattr(source, name) for name in names]


def _named(row: list, names: tuple[str, ...]) -> Saved:
    return dict(zip(names, row, strict=True))
