import io
import random
import re

import pytest

from spacy_structparse import InputError
from spacy_structparse.streaming import passages
from spacy_structparse.streaming.parsing import ParseJob
from spacy_structparse.streaming.tibetan import SentencesJob


def read(text, cuts):
    return list(passages.read_stream(io.BytesIO(text.encode()), "text", cuts))


def test_blocks_of_any_size_give_the_same_lines_and_paragraphs(monkeypatch):
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices(["a", "é", " ", "\n", "\r", "\r\n"], k=rng.randrange(20)))
        monkeypatch.setattr(passages, "_BLOCK", rng.randint(1, 6))
        plain = re.sub("\r\n?", "\n", text)
        lines, paragraphs = read(text, None), read(text, ParseJob().cuts)
        assert [line.text for line in lines] == plain.splitlines()
        wanted = [part.split() for part in re.split(r"\n *\n", plain) if part.strip()]
        assert [paragraph.text.split() for paragraph in paragraphs] == wanted
        assert all(text.startswith(passage.text, passage.offset) for passage in lines + paragraphs)


@pytest.mark.parametrize(
    ("job", "unit", "start"),
    [
        (ParseJob(), "See Prof. Smith for\ndetails. ", "See"),
        (ParseJob(), "no marks at all\n", "no marks"),
        (SentencesJob(), "ཀུ་ཤུ་དང་། ང་ཡིན།ཞེས་ཐོས་སོ། །", "ཀུ་ཤུ"),
        (SentencesJob(), "བོད་", "བོད"),
    ],
)
def test_a_text_without_blank_lines_is_cut_at_the_best_places(job, unit, start):
    text = unit * (400_000 // len(unit))
    found = read(text, job.cuts)
    assert "".join(passage.text for passage in found) == text
    assert all(passage.text.startswith(start) and len(passage.text) <= 150_000 for passage in found)


@pytest.mark.parametrize("cuts", [None, ParseJob().cuts])
def test_an_endless_word_is_refused_without_reading_on(cuts):
    data = io.BytesIO(b"a" * 5_000_000)
    with pytest.raises(InputError, match="over 1,000,000 characters without a"):
        list(passages.read_stream(data, "text", cuts))
    assert data.tell() < 1_200_000
