"""How well a form accounts for the words of an utterance.

A decoder trained on little data tends to pass over a word such as "not", or a whole name. So
forms are ranked again by a model of the reverse direction, in which each predicate gives off each
word at some Poisson rate. The rates are fitted by expectation maximisation.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

BACKGROUND, NAME = " background", " name"  # Sources of words, beside the predicates.
IN_LEXICON = " lexicon"  # Stands for each word of a mention that is rare in training.
ROUNDS = 8
FLOOR = 0.5  # Times that a word is taken to have appeared for no reason.


class Account(NamedTuple):
    words: list[str]  # Those that the form takes as no constant.
    names: list[str]  # Those that it does.
    labels: list[str]


@dataclass
class Coverage:
    uses: dict[str, int] = field(default_factory=dict)  # Of each source.
    counts: dict[str, dict[str, float]] = field(default_factory=dict)  # By word, then source.

    def __post_init__(self) -> None:
        self._rates = {
            word: {source: count / (self.uses[source] + 1) for source, count in counts.items()}
            for word, counts in self.counts.items()
        }
        self._totals = dict.fromkeys(self.uses, 0.0)
        for rates in self._rates.values():
            for source, rate in rates.items():
                self._totals[source] += rate

    def score(self, account: Account) -> float:
        """The log likelihood of the words, up to a constant."""
        floor, sources = FLOOR / self.uses[BACKGROUND], [BACKGROUND, *account.labels]
        total = -sum(self._totals.get(label, 0) for label in account.labels)
        for words, origins in ((account.words, sources), (account.names, [NAME])):
            for rates in filter(None, map(self._rates.get, words)):
                total += math.log(floor + sum([rates.get(source, 0) for source in origins]))
            total += math.log(floor) * sum(word not in self._rates for word in words)
        return total

    def learn(self, accounts: Sequence[Account]) -> None:
        """Share out each new word among its example's sources, given the earlier counts."""
        links: dict[tuple[str, str], int] = {}
        rows, n_tokens = [], 0
        for words, names, labels in accounts:
            for source in (BACKGROUND, NAME, *labels):
                self.uses[source] = self.uses.get(source, 0) + 1
            for tokens, sources in ((words, [BACKGROUND, *labels]), (names, [NAME])):
                for word in tokens:
                    rows += [(n_tokens, links.setdefault((word, s), len(links))) for s in sources]
                    n_tokens += 1
        if not rows:
            return
        token, link = np.array(rows).T
        before = np.array([self.counts.get(word, {}).get(source, 0) for word, source in links])
        uses = np.array([self.uses[source] for _, source in links])
        rates = np.ones(len(links))
        for _ in range(ROUNDS):
            counts = before + np.bincount(
                link, rates[link] / np.bincount(token, rates[link])[token]
            )
            rates = counts / uses
        for (word, source), count in zip(links, counts.round(2).tolist(), strict=True):
            if count:
                self.counts.setdefault(word, {})[source] = count
        self.__post_init__()
