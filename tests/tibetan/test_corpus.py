import random

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_structparse import InputError
from spacy_structparse.tibetan.corpus import create_tibetan_reader, read_docs
from spacy_structparse.tibetan.texts import sentence_texts

LINES = "ང་བོད་པ་ཡིན།\nཁོ་སློབ་མ་རེད།\n\nཡག་པོ་འདུག\n"
CONLLU = """\
1\tཁོ\t_\tPRON\t_\t_\t3\tnsubj:agent\t_\tSpaceAfter=No
2\tས་\t_\tADP\t_\t_\t0\troot\t_\tSpaceAfter=No
3\tབཤད\t_\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No
4\t།\t_\tPUNCT\t_\t_\t0\troot\t_\t_

"""
MODEL = "components.tibetan_sentencizer.model"


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [sentence_texts(doc) for doc in read_docs(path, Vocab())]


def test_every_format_and_spelling_gives_the_sentences(tmp_path):
    expected = [["ང་བོད་པ་ཡིན། ", "ཁོ་སློབ་མ་རེད། "], ["ཡག་པོ་འདུག "]]
    assert read(tmp_path / "a.txt", LINES) == expected
    assert (
        read(tmp_path / "b.txt", "\ufeff\r\n" + LINES.replace("\n", " \r\n") + "\r\n") == expected
    )
    stored = DocBin(docs=read_docs(tmp_path / "a.txt", Vocab())).to_bytes()
    assert read(tmp_path / "c.spacy", stored) == expected
    assert read(tmp_path / "d.conllu", 2 * CONLLU) == [["ཁོས་བཤད། "] * 2]


def test_only_the_key_space_after_takes_a_space_away(tmp_path):
    conllu = CONLLU.replace("SpaceAfter=No", "CorrectSpaceAfter=No", 1).replace(
        "\tSpaceAfter=No", "\tGloss=x|SpaceAfter=No"
    )
    assert read(tmp_path / "a.conllu", conllu) == [["ཁོ ས་བཤད། "]]


@pytest.mark.parametrize("name", ["a.txt", "a.spacy", "a.raw"])
def test_repeats_hold_for_every_format(tmp_path, name):
    (tmp_path / "b.txt").write_text(LINES, "utf-8")
    stored = DocBin(docs=read_docs(tmp_path / "b.txt", Vocab())).to_bytes()
    once = read(tmp_path / name, stored if name == "a.spacy" else LINES)
    assert len(list(read_docs(tmp_path / name, Vocab(), repeats={"a": 3}))) == 3 * len(once) > 0


def test_grammar_labels_modern_text_that_has_no_sentences(tmp_path):
    found = {}
    for register in ("modern", "classical"):
        (tmp_path / register).mkdir()
        (tmp_path / register / "a.raw").write_text("ཆུ་དང་། ཇ་རེད། ཤིང་། ཇ་རེད། ཅེས་བཤད།", "utf-8")
        nlp = spacy.blank("bo")
        examples = list(create_tibetan_reader(tmp_path / register)(nlp))
        targets = (
            nlp.add_pipe("tibetan_sentencizer").load_bundled().training_batch(examples).targets
        )
        assert max(targets.boundaries) < 0
        found[register] = targets.weak_boundaries.clip(min=-1).tolist()
    assert found == {"modern": [0, 1, -1, 0, -1], "classical": [-1] * 5}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", CONLLU + "1 ཁོ\n", "line 6"),
        ("a.txt", "nga bod pa yin/\n", "no Tibetan script"),
        ("a.txt", LINES.encode("utf-16"), "not UTF-8"),
        ("a.txt", "\n", "no sentences"),
    ],
)
def test_bad_files_are_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path / name, content)


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("", {}),
        ("_paper", {f"{MODEL}.recurrent": False, f"{MODEL}.dependencies": False}),
        (
            "_paper",
            {f"{MODEL}.units": "syllables", f"{MODEL}.crf": False, f"{MODEL}.dependencies": False},
        ),
        ("_paper", {}),
        ("_tune", {"training.optimizer.learn_rate.initial_rate": 0.02}),
    ],
)
def test_spacy_train_learns_a_convention_of_its_own(root, tmp_path, config, settings):
    """Here a sentence ends after དང, and never after ཡིན."""
    rng = random.Random(0)

    def clause(last):
        return "་".join([*rng.choices(["ང", "ཁོ", "མི", "ཆུ"], k=rng.randint(1, 4)), last]) + "།"

    lines = [" ".join(map(clause, ["ཡིན"] * rng.randint(0, 2) + ["དང"])) for _ in range(60)]
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "toy.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / "data" / "toy.conllu").write_text("# sentences = no\n" + CONLLU, "utf-8")
    paths = {"paths.train": str(tmp_path / "data"), "paths.dev": str(tmp_path / "data")}
    steps = {"training.max_steps": 40, "training.eval_frequency": 40}
    train(
        root / f"configs/tibetan_sentencizer{config}.cfg",
        tmp_path,
        overrides=paths | steps | settings,
    )
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["sents_f"] > 0.95
    assert "nsubj" in nlp.get_pipe("tibetan_sentencizer").labels
