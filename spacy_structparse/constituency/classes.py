"""The classes that the network chooses among."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from ..neural.ragged import Bools
from .distances import Chain, collect_chains
from .parse import Parse

NO_CHAIN = 0

Function = tuple[str, str]
"""A label and a function tag that it may carry, such as `("NP", "SBJ")`."""


class Classes:
    """Tags, unary chains and functions, each numbered by its place. The empty chain is first."""

    def __init__(
        self,
        tags: Iterable[str] = (),
        chains: Iterable[Iterable[str]] = ((),),
        functions: Iterable[Iterable[str]] = (),
    ) -> None:
        self.tags = {tag: number for number, tag in enumerate(tags)}
        self.chains = {tuple(chain): number for number, chain in enumerate(chains)}
        self.functions = {(label, tag): number for number, (label, tag) in enumerate(functions)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "tags": list(self.tags),
            "chains": [list(chain) for chain in self.chains],
            "functions": [list(function) for function in self.functions],
        }

    @property
    def sizes(self) -> dict[str, int]:
        """The network's. One that has learned no function tags has no head for them."""
        sizes = {"n_tags": max(len(self.tags), 1), "n_chains": len(self.chains)}
        return sizes | {"n_functions": len(self.functions)} if self.functions else sizes

    @cached_property
    def functions_of_chain(self) -> Bools:
        """(chains, functions): whether the chain has the function's label."""
        allowed = [[label in chain for label, _ in self.functions] for chain in self.chains]
        return np.array(allowed, dtype=bool)

    def extended(self, parses: Iterable[Parse]) -> Classes:
        """These classes, followed by any others that the parses have; itself if they have none."""
        tags: set[str] = set()
        chains: set[Chain] = set()
        functions: set[Function] = set()
        for parse in parses:
            tags.update(filter(None, parse.tags))
            chains.update(collect_chains(parse.brackets).values())
            for (_, _, label), found in parse.functions.items():
                functions.update((label, tag) for tag in found)
        new = (
            sorted(tags - self.tags.keys()),
            sorted(chains - self.chains.keys()),
            sorted(functions - self.functions.keys()),
        )
        if not any(new):
            return self
        return Classes([*self.tags, *new[0]], [*self.chains, *new[1]], [*self.functions, *new[2]])
