"""From the public corpora, as downloaded, to training files and a lexicon."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from ...files import read_text
from ...inputs import Inputs
from ...output import OutputFile
from ..etexts import on_one_line, without_page_marks
from ..formats import NOT_SENTENCES, Document, Word, conllu_sentence
from ..script import SHADS
from .convention import Convention, with_polite_you
from .modern import read_nanhai, read_news
from .sentences import read_ntrex, read_sib200, read_tmx
from .soas import read_brat, read_old_tibetan
from .word_lists import read_verbs, read_words

SPLITS = ("train", "dev", "test")
_VARIANT = re.compile(r"[({][^,(){}]*,([^(){}]*)[)}]|[\[\]]")  # The group is the editors' reading.


def prepare(raw: Path, output: Path) -> None:
    """Write `output/<split>/<register>/<corpus>` for each corpus that `raw` has, and a lexicon."""
    inputs, is_empty = Inputs(raw), True
    for name, parts in _files(raw):
        if text := "".join(parts):
            OutputFile(output / name, inputs).write(text, replace=False)
            is_empty = False
    if is_empty:
        raise InputError(f"{raw}: no Tibetan corpus found; name the folder that `download` wrote")
    OutputFile(output / "lexicon.tsv", inputs).write(_lexicon(raw), replace=False)


def _files(raw: Path) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name, and its text in parts."""

    def found(pattern: str) -> list[Path]:
        return sorted(raw.glob(pattern))

    convention = None
    for split in SPLITS:
        soas = list(map(read_brat, found(f"{split}/soas_classical/*/*.ann")))
        taranatha = list(map(read_brat, found(f"{split}/soas_taranatha/*.ann")))
        news = [text for file in found(f"{split}/tibetan_news/*") for text in read_news(file)]
        nanhai = map(read_nanhai, found(f"{split}/nanhai/*.txt"))
        convention = convention or Convention(soas, news)
        if split == "train":
            soas, taranatha = (list(map(with_polite_you, pages)) for pages in (soas, taranatha))
        files: dict[str, Iterable[str]] = {
            "modern/ntrex.txt": map(_to_lines, read_ntrex(raw / "all/ntrex", split)),
            "modern/sib200.txt": map(_to_lines, read_sib200(raw / "all/sib200", split)),
            "modern/nanhai.conllu": map(_running_text, map(convention.convert, nanhai)),
            "modern/news.conllu": map(_running_text, map(convention.convert, news)),
            "classical/84000.txt": map(_to_lines, map(read_tmx, found(f"{split}/84000/*.tmx"))),
            "classical/soas.conllu": map(_running_text, soas),
            "classical/taranatha.conllu": map(_running_text, taranatha),
            "classical/soas_old.conllu": map(
                _to_conllu, read_old_tibetan(raw / split / "soas_old")
            ),
            "classical/kangyur.raw": map(_volume, found(f"{split}/kangyur/*.txt")),
        }
        yield from ((f"{split}/{name}", parts) for name, parts in files.items())


def _lexicon(raw: Path) -> str:
    entries = [
        *(entry for file in sorted(raw.glob("all/verb_stems/*")) for entry in read_verbs(file)),
        *(entry for file in sorted(raw.glob("all/botok_words/*")) for entry in read_words(file)),
    ]
    rows = ("\t".join(entry).rstrip() + "\n" for entry in dict.fromkeys(entries))
    return "# form\tpos\tlemma\n" + "".join(rows)


def _to_lines(sentences: list[str]) -> str:
    return "\n".join(sentences) + "\n\n"


def _volume(file: Path) -> str:
    return on_one_line(_VARIANT.sub(r"\1", without_page_marks(read_text(file)))) + "\n"


def _running_text(words: list[Word]) -> str:
    """As CoNLL-U, in units that end at shads and are no sentences."""
    units: list[list[Word]] = [[]]
    for word in words:
        if units[-1] and units[-1][-1].text in SHADS and word.text not in SHADS:
            units.append([])
        units[-1].append(word)
    return _to_conllu(Document(units, has_sentences=False))


def _to_conllu(document: Document) -> str:
    header = "# newdoc\n" if document.has_sentences else f"# newdoc\n{NOT_SENTENCES}\n"
    return header + "".join(map(conllu_sentence, document.sentences))
