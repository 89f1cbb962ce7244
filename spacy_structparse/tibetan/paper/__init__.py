"""The paper's BiLSTM-CRF, which is the architecture `TibetanSentencizer.v1`."""
