"""Between Docs and plain parses."""

from bisect import bisect_left
from collections.abc import Iterable

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..trees import Tree
from .extensions import register
from .parse import Parse
from .spacing import guess_spaces
from .storage import load_brackets, store_brackets


def doc_from_trees(vocab: Vocab, trees: Iterable[Tree]) -> Doc:
    """A Doc with these trees as its sentences, spaced as people would type them."""
    register()
    parse = Parse.from_trees(trees)
    spaces = [
        space
        for start, end in parse.sentences()
        for space in guess_spaces(parse.words[start:end], parse.tags[start:end])
    ]
    if spaces:
        spaces[-1] = False
    starts = set(parse.sentence_starts)
    is_start: list[bool | int | None] = [i in starts for i in range(len(spaces))]
    doc = Doc(vocab, words=parse.words, spaces=spaces, tags=parse.tags, sent_starts=is_start)
    # A leaf of nothing but white space is no word, so brackets shrink off it.
    kept = [i for i, word in enumerate(parse.words) if not word.isspace()]
    spans = [(bisect_left(kept, i), bisect_left(kept, j), label) for i, j, label in parse.brackets]
    store_brackets(doc, [(kept[i], kept[j - 1] + 1, label) for i, j, label in spans if i < j])
    return doc


def parse_of(doc: Doc) -> Parse:
    """The words, tags, sentences and constituents of a parsed Doc."""
    parse = Parse([], [], [], [])
    word_at, word_after = {}, {}
    starts_sentence = True
    for token in doc:
        starts_sentence = starts_sentence or bool(token.is_sent_start)
        if not (word := token.text).isspace():
            word_at[token.idx] = len(parse.words)
            word_after[token.idx + len(word)] = len(parse.words) + 1
            if starts_sentence:
                parse.sentence_starts.append(len(parse.words))
            starts_sentence = False
            parse.words.append(word)
            parse.tags.append(token.tag_)
    parse.brackets.extend(
        (word_at[start], word_after[end], label)
        for start, end, label in load_brackets(doc)
        if start in word_at and end in word_after
    )
    return parse
