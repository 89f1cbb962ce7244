"""Questions whose subject is a gerund phrase, as in "Is eating late bad?". Treebanks have few."""

from collections.abc import Iterator, Sequence
from random import choice, random

from ..parse import Parse
from .editing import SpacedParse

LONGEST_GERUND = 7  # Words.


def with_gerund_subject(text: SpacedParse, recent: Sequence[SpacedParse]) -> SpacedParse:
    """A question from some recent text, with a gerund phrase from another; or else the text.

    Half are instead look-alikes with no gerund, such as "Who is eating late?".
    """
    questions = [(other, *span) for other in recent for span in _inverted_subjects(other)]
    gerunds = [(other, *span) for other in recent for span in _gerunds(other)]
    if not questions or not gerunds:
        return text
    source, start, end = choice(gerunds)
    phrase = source.phrase(start, end).recased(str.lower, 1)
    clause, parse = (0, end - start, "S"), phrase.parse
    brackets = [bracket for bracket in parse.brackets if bracket != clause]
    functions = {bracket: tags for bracket, tags in parse.functions.items() if bracket != clause}
    if random() < 0.5:
        parse = parse._replace(brackets=brackets, functions=functions)
        return _progressive_question(phrase._replace(parse=parse))
    functions[clause] = ("NOM", "SBJ")
    gerund = phrase._replace(
        parse=parse._replace(brackets=[clause, *brackets], functions=functions)
    )

    source, start, end = choice(questions)
    first, last = next(span for span in source.parse.sentences() if span[1] > start)
    return source.phrase(first, last).spliced(start - first, end - first, gerund)


def _progressive_question(phrase: SpacedParse) -> SpacedParse:
    verb, tag = choice([("is", "VBZ"), ("is", "VBZ"), ("was", "VBD")])
    words, tags = [choice(["Who", "What"]), verb, "", "?"], ["WP", tag, "", "."]
    brackets = [(0, 4, "SBARQ"), (0, 1, "WHNP"), (1, 3, "SQ"), (1, 3, "VP")]
    frame = SpacedParse(Parse(words, tags, [0], brackets), [" ", " ", "", " "])
    return frame.spliced(2, 3, phrase)


def _inverted_subjects(text: SpacedParse) -> Iterator[tuple[int, int]]:
    """Those between an auxiliary that suits a gerund and the rest of their question."""
    parse = text.parse
    ends = {start + 1: end for start, end, label in parse.brackets if label == "SQ"}
    for (start, end, _), functions in parse.functions.items():
        if (
            "SBJ" in functions
            and end < ends.get(start, 0)
            and parse.tags[start - 1] in ("VBZ", "VBD", "MD")
            and parse.words[end].isalpha()
        ):
            yield start, end


def _gerunds(text: SpacedParse) -> Iterator[tuple[int, int]]:
    for start, end, label in text.parse.brackets:
        if label == "VP" and text.parse.tags[start] == "VBG" and 1 < end - start <= LONGEST_GERUND:
            yield start, end
