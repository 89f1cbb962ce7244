"""Words per second of `distance_parser` beside supar's CRF parser, on one thread, in one run.

    python benchmarks/parser_speed.py corpus/english/dev/masc --peer-python .venv-peers/bin/python

We start from raw text and end with annotated Docs, sentence boundaries included. supar is given
gold words and sentences, and its best batch size. Both are credited with the gold word count.
"""

import argparse
import re
import tempfile
from pathlib import Path

import spacy
import torch
from spacy.util import minibatch
from timing import ask_peer, best_time, print_table

from spacy_structparse import Tree, doc_from_trees, read_treebank

PEER_BATCH_SIZES = (500, 1500, 5000)
SINGLES = 100


def for_peer(tree: Tree) -> Tree:
    """supar trips on brackets, spaces and backslashes in words."""
    return tree.fold(
        lambda label, children: Tree(
            label, [re.sub(r"[()\\\s]", "/", c) if isinstance(c, str) else c for c in children]
        )
    )


def time_peer(python: str | None, trees: list[Tree], singles: list[Tree]) -> tuple[float, float]:
    """supar's seconds for all the trees in batches, and for the singles one call each."""
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample.mrg")
        lines = [f"(TOP {for_peer(tree).to_brackets()})\n" for tree in trees[:200]]
        sample.write_text("".join(lines), "utf-8")
        sentences = [for_peer(tree).leaves() for tree in trees]
        requests = [{"calls": [sentences], "batch": size} for size in PEER_BATCH_SIZES]
        requests.append({"calls": [[for_peer(t).leaves()] for t in singles], "batch": 5000})
        *batched, one_by_one = ask_peer(python, "supar", str(sample), requests)
    return min(batched), one_by_one


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebank", help="The sentences to parse.")
    arguments.add_argument("--peer-python", help="The Python of an environment with supar.")
    arguments.add_argument("--model", help="A pipeline to time in place of the bundled one.")
    options = arguments.parse_args()

    torch.set_num_threads(1)
    nlp = spacy.load(options.model) if options.model else spacy.blank("en")
    if not options.model:
        nlp.add_pipe("distance_parser")
    trees = read_treebank(options.treebank)
    singles = [tree for tree in trees if 18 <= len(tree.leaves()) <= 22][:SINGLES]

    def texts(some: list[Tree], size: int) -> list[str]:
        return [doc_from_trees(nlp.vocab, group).text for group in minibatch(some, size)]

    sentences, paragraphs, calls = texts(trees, 1), texts(trees, 8), texts(singles, 1)
    whole = " ".join(sentences)
    nlp.max_length = len(whole)
    jobs = {
        "nlp.pipe, 8 sentences a Doc": lambda: list(nlp.pipe(paragraphs)),
        "nlp.pipe, 1 sentence a Doc": lambda: list(nlp.pipe(sentences)),
        "nlp.pipe, and every parse_string": lambda: [
            sentence._.parse_string for doc in nlp.pipe(paragraphs) for sentence in doc.sents
        ],
        "nlp(), all in one Doc": lambda: nlp(whole),
    }
    peer_batched, peer_single = time_peer(options.peer_python, trees, singles)
    words, single_words = (sum(len(tree.leaves()) for tree in some) for some in (trees, singles))
    rows = [(name, words / best_time(job), words / peer_batched) for name, job in jobs.items()]
    seconds = best_time(lambda: [nlp(text) for text in calls])
    rows.append(("nlp(), one 20-word sentence", single_words / seconds, single_words / peer_single))
    print_table("Words/s", "supar", rows)


if __name__ == "__main__":
    main()
