"""Characters per second of `tibetan_sentencizer` beside botok, on one thread, in one run.

    python benchmarks/tibetan_speed.py corpus/tibetan/dev --peer-python .venv-peers/bin/python \\
        --pack botok-data/dialect_packs/general

Both start from raw text. Each of our timings has a new pipeline, whose vocab has not met the text.
"""

import argparse
from pathlib import Path

import spacy
import torch
from spacy.language import Language
from spacy.vocab import Vocab
from timing import ask_peer, best_time, print_table

from spacy_structparse.tibetan.corpus import read_docs

TOKENIZERS = {
    "spaCy's tokenizer": "spacy.Tokenizer.v1",
    "syllable tokenizer": "spacy_structparse.TibetanSyllableTokenizer.v1",
    "word tokenizer": "spacy_structparse.TibetanWordTokenizer.v1",
}
SHORT, SINGLES = 300, 200


def new_pipeline(tokenizer: str) -> Language:
    nlp = spacy.blank("bo", config={"nlp": {"tokenizer": {"@tokenizers": tokenizer}}})
    nlp.add_pipe("tibetan_sentencizer")
    nlp("ང་བོད་པ་ཡིན། ཁོ་སློབ་མ་རེད།")
    return nlp


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path, help="A folder with files of sentences.")
    arguments.add_argument("--peer-python", help="The Python of an environment with botok.")
    arguments.add_argument("--pack", help="botok's dialect pack.")
    options = arguments.parse_args()

    torch.set_num_threads(1)
    files = sorted(options.corpus.rglob("*.txt"))
    texts = [doc.text for file in files for doc in read_docs(file, Vocab())]
    whole = " ".join(texts)
    singles = [whole[at : at + SHORT] for at in range(0, len(whole), len(whole) // SINGLES)]
    requests = [{"texts": texts}, {"texts": singles}]
    batched, one_by_one = ask_peer(options.peer_python, "botok", options.pack, requests)

    def rate(tokenizer: str, some: list[str], *, pipe: bool) -> float:
        def run() -> float:
            nlp = new_pipeline(tokenizer)
            return best_time(lambda: list(nlp.pipe(some) if pipe else map(nlp, some)), repeats=1)

        return sum(map(len, some)) / min(run() for _ in range(3))

    peer, default = len(whole) / batched, TOKENIZERS["spaCy's tokenizer"]
    rows = [
        (f"nlp.pipe, {name}", rate(t, texts, pipe=True), peer) for name, t in TOKENIZERS.items()
    ]
    rows.append(("nlp(), all in one Doc", rate(default, [whole], pipe=False), peer))
    peer = sum(map(len, singles)) / one_by_one
    for name in ("spaCy's tokenizer", "word tokenizer"):
        ours = rate(TOKENIZERS[name], singles, pipe=False)
        rows.append((f"nlp(), {SHORT} characters, {name}", ours, peer))
    print_table("Characters/s", ["botok"], rows)


if __name__ == "__main__":
    main()
