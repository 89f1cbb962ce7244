import sys

import pytest

from spacy_structparse import InputError
from spacy_structparse.files import CLUTTER, list_files
from spacy_structparse.tibetan.formats import read_conllu
from spacy_structparse.tibetan.preparation import prepare


def test_only_documentation_is_left_out_of_a_folder_of_data(tmp_path):
    data = {
        "copying.tsv": "a bad line, for its reader to name",
        "copying/a.txt": "copy it\tcopy()",
        "license.tsv": "renew it\trenew()",
        "license.txt": "utterance\tform\nrenew it\trenew()",
        "licence.parse": "(S\n  (NP (PRP It))\n  (VBD expired))",
        "readme.bo": "ང་ཡིན།",
    }
    documentation = {
        "LICENSE": "Terms\n\n\t(a) of use\n\t(b) of sale (if any)",
        "notes.md": "# Notes\nA line looks like this:\n(S (NN rain))",
        "readme.txt": "Pairs.",
    }
    for name, text in (data | documentation).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    assert set(list_files(tmp_path)) == {tmp_path / name for name in data}
    assert len(list_files(tmp_path, skip=CLUTTER)) == len(data | documentation)


def test_redirected_output_is_no_input(tmp_path, monkeypatch):
    (tmp_path / "a.txt").touch()
    with (tmp_path / "out.txt").open("w") as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        assert list_files(tmp_path) == [tmp_path / "a.txt"]


def test_conllu_sentences_that_run_together_lose_no_word(tmp_path):
    sentence = "".join(f"{number}\tང" + "\t_" * 8 + "\n" for number in ("1-2", "1", "2"))
    (tmp_path / "a.conllu").write_text(sentence * 2, "utf-8")
    (document,) = read_conllu(tmp_path / "a.conllu")
    assert [[word.text for word in words] for words in document.sentences] == [["ང"], ["ང"]]


def test_preparing_a_folder_without_tibetan_corpora_is_an_error(tmp_path):
    (tmp_path / "raw").mkdir()
    with pytest.raises(InputError, match="raw: no Tibetan corpus found"):
        prepare(tmp_path / "raw", tmp_path / "out")
