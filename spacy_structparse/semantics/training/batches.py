"""Putting a step's examples, their variants and their negatives together."""

import random
from collections.abc import Sequence

from spacy.tokens import Doc

from ..domain import Domain
from ..domain.utterance import Utterance
from ..network.batch import WordBatch, first_tokens_of, gather_words
from ..network.semparser import Training
from .alignment import AlignedExample
from .augmentation import augment
from .drafts import Tokenizer
from .example_cache import ExampleCache
from .negatives import Omission, add_words, make_outsider, marks_of, omit_value
from .noise import hide_words, scramble

OMISSIONS, OUTSIDERS = 0.16, 0.2  # Made up for each example, on average.
REFUSED_WEIGHT, SCRAMBLED_WEIGHT = 3.0, 0.3  # In the loss, against an example's 1.
Placed = tuple[Doc, AlignedExample]


def plain_batch(docs: list[Doc], examples: Sequence[Placed], domain: Domain) -> Training:
    """The examples as they are, among these Docs. Their words, scrambled, are the outsiders."""
    job = _batch(docs, examples, [], domain)
    if job.words is not None:
        job.outsiders.append((scramble(job.words, domain.vocabulary.is_cue), SCRAMBLED_WEIGHT))
    return job


def augmented_batch(
    examples: Sequence[Placed], domain: Domain, cache: ExampleCache, tokenizer: Tokenizer
) -> tuple[list[Doc], Training]:
    """A variant of each example, with negatives, and the new Docs of them all."""
    pool = cache.values
    varied = [augment(eg, domain, pool, tokenizer) or (doc, eg) for doc, eg in examples]
    originals = [example for _, example in examples if example.sketch]
    omissions = [(doc, o) for doc, eg in varied if eg.sketch and (o := omit_value(eg, domain))]
    for example in originals:
        if random.random() < OMISSIONS:
            made = add_words(example, random.choice(originals), domain, pool, tokenizer)
            omissions += [made] if made else []
        if random.random() < OUTSIDERS:
            doc = make_outsider(example, domain, cache.chatter, tokenizer)
            varied.append((doc, AlignedExample(domain.read(doc))))
    docs = list(dict.fromkeys(doc for doc, _ in [*varied, *omissions]))
    return docs, _batch(docs, varied, omissions, domain)


def _batch(
    docs: list[Doc],
    examples: Sequence[Placed],
    omissions: Sequence[tuple[Doc, Omission]],
    domain: Domain,
) -> Training:
    first_tokens = first_tokens_of(docs)

    def gather(placed: Sequence[tuple[Doc, AlignedExample | Omission]]) -> WordBatch | None:
        utterances: list[Utterance] = [item.utterance for _, item in placed]
        firsts = [first_tokens[doc] for doc, _ in placed]
        return gather_words(utterances, firsts, domain) if placed else None

    positives = [(doc, hide_words(eg, domain)) for doc, eg in examples if eg.sketch]
    refused = gather([(doc, example) for doc, example in examples if not example.sketch])
    return Training(
        constraints=domain.constraints,
        examples=[example for _, example in positives],
        words=gather(positives),
        marks=[marks_of(example, domain) for _, example in positives],
        outsiders=[] if refused is None else [(refused, REFUSED_WEIGHT)],
        omissions=[omission for _, omission in omissions],
        omission_words=gather(omissions),
    )
