"""Time botok 1.1.7 for tibetan_speed.py. Its argument is the folder of the `general` dialect pack.

Each line of standard input is a JSON request, answered by a line of seconds.
"""

import json
import sys
import time
from pathlib import Path

from botok import Config, WordTokenizer, sentence_tokenizer


def main() -> None:
    pack = Path(sys.argv[1])
    if not pack.is_dir():  # botok would download one.
        raise SystemExit(f"{pack}: no such folder")
    tokenizer = WordTokenizer(config=Config.from_path(pack))
    for line in sys.stdin:
        texts = json.loads(line)["texts"]
        start = time.perf_counter()
        for text in texts:
            sentence_tokenizer(tokenizer.tokenize(text))
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
