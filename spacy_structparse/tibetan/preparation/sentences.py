"""The corpora that are cut into sentences, or into the units of a translation."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from spacy.util import minibatch

from ...errors import InputError
from ...files import read_lines

_TMX, _XML = "{http://www.lisa.org/tmx14}", "{http://www.w3.org/XML/1998/namespace}"
# NTREX has no split of its own. All other documents are for training.
_NTREX = {
    "dev": """
        bbc.381679 bbc.381736 cbsnews.248387 cnbc.com.6769 cnbc.com.6770 cnbc.com.6790
        cnn.304404 euronews-en.153797 guardian.221718 independent.226301 independent.226317
        newsweek.51329 newsweek.51330 nytimes.184862 reuters.218861 reuters.218914 rt.com.91350
        scotsman.133804 telegraph.405413 upi.176249""",
    "test": """
        abcnews.306758 abcnews.306776 bbc.381647 bbc.381692 bbc.381760 bbc.381780 cbsnews.248411
        cbsnews.248484 cnbc.com.6784 cnn.304400 cnn.304447 dailymail.co.uk.298595
        dailymail.co.uk.298622 dailymail.co.uk.298686 independent.226349 newsweek.51307
        newsweek.51310 newsweek.51338 newsweek.51340 reuters.218865 reuters.218911
        reuters.218933 rt.com.91334 rt.com.91335 rt.com.91337 scotsman.133758 scotsman.133783
        telegraph.405401 telegraph.405422 telegraph.405430 thelocal.65969""",
}


def read_ntrex(folder: Path, split: str) -> Iterator[list[str]]:
    if folder.exists():
        names = read_lines(folder / "DOCUMENT_IDS.tsv")
        lines = zip(names, read_lines(folder / "newstest2019-ref.bod.txt"), strict=True)
        for name, group in groupby(lines, key=lambda line: line[0]):
            if _ntrex_split(name) == split:
                yield [sentence for _, sentence in group]


def _ntrex_split(document: str) -> str:
    return next((split for split in _NTREX if document in _NTREX[split].split()), "train")


def read_sib200(folder: Path, split: str) -> Iterator[list[str]]:
    """Unconnected sentences, 20 to a document. The last 200 are test; each fourth before, dev."""
    if folder.exists():
        rows = csv.DictReader(read_lines(folder / "train.tsv"), delimiter="\t")
        texts = [row["text"] for row in sorted(rows, key=lambda row: int(row["index_id"]))]
        if split == "test":
            yield from minibatch(texts[-200:], 20)
        else:
            documents = enumerate(minibatch(texts[:-200], 20))
            yield from (lines for n, lines in documents if (n % 4 == 2) == (split == "dev"))


def read_tmx(file: Path) -> list[str]:
    try:
        variants = ElementTree.parse(file).iter(f"{_TMX}tuv")
    except ElementTree.ParseError as error:
        raise InputError(f"{file}: {error}") from None
    units = ("".join(v.itertext()) for v in variants if v.get(f"{_XML}lang") == "bo")
    # Line breaks and their indents are the XML's layout, also in the middle of a clause.
    return [unit for raw in units if (unit := re.sub(r"\n\s*", "", raw).strip())]
