"""The training configs. The wheel carries this folder as `spacy_structparse.configs`."""
