"""Time supar's CRF parser for parser_speed.py. Runs in an environment of its own, with supar 1.1.4.

Its default char-LSTM model is trained for one pass over a few trees: speed hardly depends on
the weights. Each line of standard input is a JSON request, answered by a line of seconds.
"""

import json
import os
import sys
import time
from pathlib import Path

os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"  # supar reloads its own pickled checkpoint.

import torch
from supar import CRFConstituencyParser


def main() -> None:
    torch.set_num_threads(1)
    trees = Path(sys.argv[1])
    data = dict.fromkeys(("train", "dev", "test"), str(trees))
    model = {"encoder": "lstm", "feat": ["char"], "embed": None, "build": True}
    adam = {"lr": 2e-3, "mu": 0.9, "nu": 0.9, "eps": 1e-12, "weight_decay": 0}
    schedule = {"decay": 0.75, "decay_steps": 5000, "checkpoint": False}
    path = str(trees.with_name("model"))
    parser = CRFConstituencyParser.build(path, **data, **model, **adam, **schedule)
    parser.save(path)  # Training reloads it, and saves one only if the score rises.
    parser.train(**data, epochs=1, buckets=4, batch_size=200, mbr=False, verbose=False)
    for line in sys.stdin:
        request = json.loads(line)
        start = time.perf_counter()
        for sentences in request["calls"]:
            buckets = min(32, len(sentences))
            parser.predict(
                sentences, batch_size=request["batch"], buckets=buckets, mbr=False, verbose=False
            )
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
