"""Time a T5 model for forms_speed.py: greedy, with each output as long as the gold form.

The model is not fine-tuned, which speed does not depend on. Each line of standard input is a JSON
request, answered by a line of seconds.
"""

import json
import sys
import time

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


def main() -> None:
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
    model = AutoModelForSeq2SeqLM.from_pretrained(sys.argv[1]).eval()
    for line in sys.stdin:
        request = json.loads(line)
        # Sorted by output length, so that a batch wastes as few steps as it can.
        pairs = sorted((len(tokenizer(form).input_ids), text) for text, form in request["pairs"])
        start = time.perf_counter()
        for first in range(0, len(pairs), request["batch"]):
            lengths, texts = zip(*pairs[first : first + request["batch"]], strict=True)
            inputs = tokenizer(list(texts), return_tensors="pt", padding=True)
            output = model.generate(
                **inputs, min_new_tokens=lengths[-1], max_new_tokens=lengths[-1]
            )
            tokenizer.batch_decode(output)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
