import pytest

from spacy_structparse import InputError
from spacy_structparse.semantics.tables import read_lexicon, read_pairs

PAIRS = [("tea, please", 'order("tea")'), ("stop", "halt()"), ("what is it", "ask(it)")]
CLEAN = "".join(f"{text}\t{form}\n" for text, form in PAIRS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\t\r\n\t\r\n"),
        "Utterance\tForm\n" + CLEAN,
        CLEAN.replace("stop\thalt()", '"stop"\t"halt()"'),
        "".join(f"{form}\t{text}\n" for text, form in PAIRS),
        "My orders\n\nFrage\tBedeutung\n" + CLEAN,
        "id\tlogical_form\tquestion\n" + "".join(f"7\t{form}\t{text}\n" for text, form in PAIRS),
        CLEAN.replace('tea, please\torder("tea")', '"tea, please"\t"order(""tea"")"'),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "a.tsv").write_bytes(content.encode())
    assert read_pairs(tmp_path / "a.tsv") == PAIRS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a\tf(b", "ends too early"),
        ("a\tf(b))", "unexpected"),
        ("a\tf('b)", "never closed"),
        ("a\tf（b）", "full-width"),
        ("a f(b)", "a tab"),
        ("a\tf(b)\tc", "3 columns"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "a.tsv").write_text(f"{CLEAN}\n{line}\n")
    with pytest.raises(InputError, match=f"a.tsv, line 5: .*{message}"):
        read_pairs(tmp_path / "a.tsv")


def test_a_first_pair_without_brackets_is_no_header(tmp_path):
    (tmp_path / "a.tsv").write_text("stop\tSTOP\n" + CLEAN)
    assert read_pairs(tmp_path / "a.tsv") == [("stop", "STOP"), *PAIRS]


def test_lexicons(tmp_path):
    (tmp_path / "a.txt").write_text("phrase\tconstant\nthe city\toslo:ci\nsas :- NP : sk:al\n")
    assert read_lexicon(tmp_path / "a.txt") == [("the city", "oslo:ci"), ("sas", "sk:al")]
