"""Fuzzing, limits, damaged files and threads, for all three components."""

import json
import pickle
import random
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import spacy
import srsly
from spacy.tokens import Doc

from spacy_structparse import InputError, Tree, docbins, files, read_treebank
from spacy_structparse.loading import load_pipeline
from spacy_structparse.semantics.forms.canonical import canonical
from spacy_structparse.semantics.forms.notations import NOTATIONS
from spacy_structparse.semantics.readers import read_lexicon, read_pairs
from spacy_structparse.tibetan.formats import read_conllu, read_sentence_lines
from spacy_structparse.tibetan.words import cut_syllables
from spacy_structparse.trees.treebank import clean_trees

NOISE = [*"()[]{}'\"\\,;:$?@#-=.<> \t\n\r\0\u200b\ufeff\x85aA1é", "\\+", "-NONE-", "IN:", "lambda"]
TIBETAN = [*"ཀགངདཞཤའིོུྐྲ་༌།༎༔༄༅༠༡༼༽“”", "ཞེས", "[4b]", "。", "Yes."]
FORMS = {
    "s-expression": '(lambda $0 e (and (flight $0) (to $0 "New York")))',
    "prolog": "job(A), \\+ (loc(A, 'san jose') ; f([a, b]))",
    "calls": "go(to=['New York', stop(n=2)], at={'a': True})",
    "json": '{"name": "go", "arguments": {"to": ["Oslo", 2], "at": "the old harbour"}}',
    "top": "[IN:GO go to [SL:TO the \\[ sea ] ]",
}
TEXTS = {
    "distance_parser": [f"The {n} cats sat{', and sat' * n}. They purred." for n in range(24)],
    "sketch_semparser": [
        f"{question} {state}"
        for question in ("rivers in", "what states border", "how big is", "sing of")
        for state in ("Ohio", "Utah", "New York", "Iowa", "Maine", "Idaho")
    ],
    "tibetan_sentencizer": [f"ང་བོད་པ་ཡིན།{'ཀུ་ཤུ་དང་། ' * n}ཁོ་རེད།" for n in range(24)],
}


def mutations(text, count, noise=NOISE):
    """The text with a few stretches dropped, repeated or replaced by noise."""
    rng = random.Random(0)
    for _ in range(count):
        mutant = text
        for _ in range(rng.randint(1, 4)):
            start = rng.randint(0, len(mutant))
            end = start + rng.choice([0, 0, 1, 1, 5, 50])
            middle = rng.choice(["", mutant[start:end] * 3, *rng.choices(noise, k=3)])
            mutant = mutant[:start] + middle + mutant[end:]
        yield mutant


def test_fuzzed_brackets():
    n_read = 0
    for text in mutations("( (S (NP-SBJ (DT The) (NN cat)) (-NONE- *))\n (. .))\n(X (Y y))", 5000):
        with suppress(InputError):
            Tree.from_brackets(text).to_svg()
        try:
            trees = clean_trees(text, "fuzz")
        except InputError:
            continue
        for tree in trees:
            assert len(Tree.from_brackets(tree.to_brackets()).leaves()) == len(tree.leaves())
        n_read += 1
    assert 500 < n_read < 4500


@pytest.mark.parametrize("name", FORMS)
def test_fuzzed_forms(name):
    notation, n_read, meanings = NOTATIONS[name](), 0, set()
    for text in mutations(FORMS[name], 4000):
        try:
            form = notation.read(text)
        except InputError:
            continue
        again = notation.read(notation.write(form))
        assert again == form
        meanings.add(canonical(again, notation))
        n_read += 1
    assert 200 < n_read < 3800
    assert canonical(notation.read(FORMS[name]), notation) in meanings
    assert n_read / 3 < len(meanings) < n_read


@pytest.mark.parametrize(
    ("read", "sample"),
    [
        (read_pairs, "utterance\tform\ngo\tf(a)\nstop it\tg('b')\n"),
        (
            read_pairs,
            '{"text": "go", "form": {"a": 1}}\n{"messages": [{"role": "user", "content": "go"}]}',
        ),
        (read_pairs, "# intent: go\nto O\nOslo B-city\n\nnow O\nstop\n"),
        (read_lexicon, "texas :- NP : texas:s\nohio\tstateid('ohio')\n"),
        (
            read_conllu,
            "1-2 ངས _ _ _ _ _ _ _ _\n1 ང _ PRON _ _ 0 arg1 _ _\n".replace(" ", "\t"),
        ),
        (read_sentence_lines, "ང་ཡིན།\n\nཁོ་རེད།\n"),
    ],
)
def test_fuzzed_files(read, sample, tmp_path):
    outcomes = set()
    for text in mutations(sample, 1000):
        (tmp_path / "data").write_bytes(text.encode())
        try:
            outcomes.add(bool(list(read(tmp_path / "data"))))
        except InputError as error:
            assert "data" in str(error)
            outcomes.add(InputError)
    assert {True, InputError} <= outcomes


@pytest.mark.parametrize("factory", TEXTS)
def test_fuzzed_text_is_never_changed(factory):
    nlp, _ = load_pipeline(None, factory)
    texts = list(mutations(TEXTS[factory][1], 500, NOISE + TIBETAN * 2))
    assert [doc.text for doc in nlp.pipe(texts)] == texts


def test_long_runs_in_tibetan_script():
    nlp, _ = load_pipeline(None, "tibetan_sentencizer")
    for run in [*'ཀ་། \n\x85\u200b“"༄1a.', "[4b]", "a-", "་ "]:
        text = f"ང{'' if run.isspace() else '་'}{run * 20_000}ང"
        assert "".join(cut_syllables(text)) == text
        doc = nlp(Doc(nlp.vocab, words=[text], spaces=[False]))
        expected = [text[:-1], "ང"] if run in "\n\x85" else [text]  # Blank lines end a sentence.
        assert [sentence.text_with_ws for sentence in doc.sents] == expected


def test_limits(nlp, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="50,001 words, over the limit of 50,000"):
        nlp(Doc(nlp.vocab, words=["a"] * 50_001, sent_starts=[True] + [False] * 50_000))
    with pytest.raises(InputError, match="nest over 200,000 deep"):
        Tree.from_brackets("(A " * 200_001)
    with pytest.raises(InputError, match="over 10,000 columns deep"):
        str(Tree.from_brackets("(A " * 3000 + "a" + ")" * 3000))
    for name, form in FORMS.items():
        with pytest.raises(InputError, match="over 10,000 atoms and brackets"):
            NOTATIONS[name]().read(form[:6] * 100_000)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    for read in (read_treebank, read_pairs, lambda file: list(read_sentence_lines(file))):
        with pytest.raises(InputError, match="huge: over 256 MB"):
            read(tmp_path / "huge")
    monkeypatch.setattr(docbins, "MAX_UNPACKED", 10**6)
    (tmp_path / "bomb.spacy").write_bytes(zlib.compress(bytes(2 * 10**6)))
    with pytest.raises(InputError, match="over 1 MB unpacked"):
        docbins.read_docbin(tmp_path / "bomb.spacy", nlp.vocab)


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("factory", TEXTS)
def test_bad_weights_are_named_and_run_no_code(factory, tmp_path):
    nlp, pipe = load_pipeline(None, factory)
    pipe.save_compact(tmp_path / "pipe")
    model, cfg = tmp_path / "pipe" / "model", tmp_path / "pipe" / "cfg"
    weights, trap = model.read_bytes(), pickle.dumps(Payload(tmp_path / "ran"))
    message = srsly.msgpack_loads(weights)
    inner = srsly.msgpack_dumps({"sizes": pipe.sizes, "weights": trap})
    message["shims"] = [[inner] * len(shims) for shims in message["shims"]]
    for content in (weights[: len(weights) // 2], b"", trap, srsly.msgpack_dumps(message)):
        model.write_bytes(content)
        with pytest.raises(InputError, match=r"pipe.model: the weights are missing or damaged"):
            pipe.from_disk(tmp_path / "pipe")
    (tmp_path / "doc.spacy").write_bytes(zlib.compress(trap))
    with pytest.raises(InputError, match="not a readable"):
        docbins.read_docbin(tmp_path / "doc.spacy", nlp.vocab)
    assert not (tmp_path / "ran").exists()

    model.write_bytes(weights)
    labels = json.loads(cfg.read_text("utf-8"))
    cfg.write_text(json.dumps(labels | {"tags": [], "relations": [], "vocabulary": {}}))
    with pytest.raises(InputError, match=r"pipe.model: the weights do not belong"):
        pipe.from_disk(tmp_path / "pipe")
    cfg.write_text("{")
    with pytest.raises(InputError, match=r"pipe.cfg: the labels are missing or damaged"):
        pipe.from_disk(tmp_path / "pipe")


@pytest.mark.parametrize("factory", TEXTS)
def test_threads_share_one_pipeline_from_its_first_call(factory):
    def results(n_threads):
        nlp = spacy.blank("xx")
        nlp.add_pipe(factory)
        with ThreadPoolExecutor(n_threads) as pool:
            return [doc.to_bytes(exclude=["strings"]) for doc in pool.map(nlp, TEXTS[factory] * 2)]

    assert results(8) == results(1)
