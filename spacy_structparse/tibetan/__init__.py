"""`tibetan_sentencizer` and the Tibetan tokenizers."""
