"""The bundled Tibetan pipeline on text that was not translated: prose, news and an e-text.

    python benchmarks/tibetan_real_text.py corpus/tibetan [--model PIPELINE]

Training had none of it. The labels of tibetan_pauses.tsv are a model's. The two lists of words
here are written apart from the component's grammar.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import spacy
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.vocab import Vocab

from spacy_structparse.docbins import read_docbin
from spacy_structparse.files import read_lines, read_text
from spacy_structparse.tibetan.corpus import read_docs
from spacy_structparse.tibetan.scoring import boundaries
from spacy_structparse.tibetan.script import LETTER, TIBETAN
from spacy_structparse.tibetan.texts import sentence_texts

WORDS = {"@tokenizers": "spacy_structparse.TibetanWordTokenizer.v1"}
CONNECTIVE = "དང|ནི|ནས|ཏེ|སྟེ|ཞིང|ཅིང|ཤིང|ན|ལ|ཀྱང|ཡང|པས|བས|དུ|ཏུ|ཀྱིས|གིས|ཕྱིར|མོད|ཚེ|རྗེས|སྐབས|དུས|སྟབས|ཆེད|ཟད"
AUXILIARY = "རེད|འདུག|ཡིན|ཡོད|སོང|མེད|མིན"
PAUSE = f"(?:་?།|(?<=ག) )[། ]*+(?={LETTER})(?!ཞེས|ཅེས|ཟེར)"
PAGE_BREAK = re.compile(r"(?<=་)\n\[\d+x?[ab]\]\n\[[^]]*\]")
N_QUERIES = 300


def cuts_of(nlp: Language, texts: list[str]) -> list[set[int]]:
    """Where each text's sentences start."""
    return [{sentence.start_char for sentence in doc.sents} for doc in nlp.pipe(texts)]


def share_cut(texts: list[str], cuts: list[set[int]], words: str) -> tuple[float, int]:
    pauses = [
        match.end() in own
        for text, own in zip(texts, cuts, strict=True)
        for match in re.finditer(f"་(?:{words}){PAUSE}", text)
    ]
    return fmean(pauses), len(pauses)


def labelled_pauses(nlp: Language, corpus: Path) -> None:
    names = sorted(file.stem for file in (corpus / "raw/test/nanhai").glob("*.txt"))
    docs = nlp.pipe(doc.text for doc in read_docs(corpus / "test/modern/nanhai.conllu", Vocab()))
    found = {name: boundaries(sentence_texts(doc)) for name, doc in zip(names, docs, strict=True)}
    lines = read_lines(Path(__file__).with_name("tibetan_pauses.tsv"))
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    by_reason, score = defaultdict(list), PRFScore()
    for name, letters, label, reason in rows:
        is_cut, ends = int(letters) in found[name], label == "ends"
        by_reason[label, reason].append(is_cut == ends)
        score.score_set({0} if is_cut else set(), {0} if ends else set())
    print("| Label | Reason | Pauses | Right |\n|---|---|--:|--:|")
    for (label, reason), outcomes in sorted(by_reason.items(), reverse=True):
        print(f"| {label} | {reason} | {len(outcomes)} | {sum(outcomes)} |")
    n_ends = score.tp + score.fn
    print(
        f"\nF1 {score.fscore:.1%}; cutting at every pause, {2 * n_ends / (n_ends + len(rows)):.1%}"
    )


def news(nlp: Language, corpus: Path) -> dict[str, tuple[float, int]]:
    texts = [doc.text for doc in read_docbin(corpus / "raw/test/tibetan_news/dev.spacy", Vocab())]
    cuts = cuts_of(nlp, texts)
    cut, n_connectives = share_cut(texts, cuts, CONNECTIVE)
    words = (token.text.rstrip("་") for text in texts for token in nlp.make_doc(text))
    counts = Counter(word for word in words if "་" in word and TIBETAN.match(word))
    whole = [len(nlp.make_doc(word)) == 1 for word, _ in counts.most_common(N_QUERIES)]
    return {
        "News: uncut after a connective": (1 - cut, n_connectives),
        "News: cut after a final auxiliary": share_cut(texts, cuts, AUXILIARY),
        "News: the commonest long words stay one token alone": (fmean(whole), len(whole)),
    }


def etext(nlp: Language, corpus: Path) -> dict[str, tuple[float, int]]:
    (file,) = (corpus / "raw/etext/kangyur").glob("*.txt")
    text, results = read_text(file), {}
    layouts = {"folio marks": text, "a blank line": PAGE_BREAK.sub("\n\n", text)}
    for name, laid_out in layouts.items():
        nlp.max_length = len(laid_out)
        (cuts,) = cuts_of(nlp, [laid_out])
        breaks = PAGE_BREAK.finditer(text) if laid_out is text else re.finditer("་\n\n", laid_out)
        uncut = [cuts.isdisjoint(range(m.start(), m.end() + 1)) for m in breaks]
        results[f"Kangyur: uncut at a page break after a tsheg, as {name}"] = (
            fmean(uncut),
            len(uncut),
        )
    return results


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path, help="The folder that `download-tibetan` wrote.")
    arguments.add_argument("--model", help="A trained pipeline, in place of the bundled weights.")
    options = arguments.parse_args()
    nlp = spacy.blank("bo", config={"nlp": {"tokenizer": WORDS}})
    if options.model:
        nlp.add_pipe("tibetan_sentencizer", source=spacy.load(options.model))
        nlp.tokenizer.initialize(list, model=options.model)
    else:
        nlp.add_pipe("tibetan_sentencizer")
    labelled_pauses(nlp, options.corpus)
    print("\n| Measure | Cases | Share |\n|---|--:|--:|")
    for name, (share, count) in (news(nlp, options.corpus) | etext(nlp, options.corpus)).items():
        print(f"| {name} | {count:,} | {share:.1%} |")


if __name__ == "__main__":
    main()
