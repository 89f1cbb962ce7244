import pytest

from spacy_structparse.constituency import distances


@pytest.fixture(scope="session")
def through_distances():
    """Take a tree to its distances and back, by the steps that training and parsing take."""

    def round_trip(tree):
        words, brackets = tree.tagged_words(), distances.tree_to_brackets(tree)
        heights = distances.syntactic_distances(distances.gap_depths(brackets, len(words)))
        chains = distances.collect_chains(brackets)
        spans = [*zip(*distances.split_spans(heights), strict=True)]
        spans += [(word, word + 1) for word in range(len(words))]
        labelled = [(*span, chains.get(span, ())) for span in spans]
        return distances.brackets_to_tree(distances.unfold_chains(labelled), words)

    return round_trip
