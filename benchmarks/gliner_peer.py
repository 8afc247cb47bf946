"""Time GLiNER on request. It runs in its own environment, so it imports nothing of ours.

The weights are random, which costs the same as trained ones. Each line of standard input is a
JSON request, and the answer is the seconds that it took.
"""

import json
import sys
import time
from contextlib import redirect_stdout
from functools import cache
from typing import Any

import torch
from gliner import GLiNER, GLiNERConfig

BACKBONES = {
    "small": "cross-encoder/nli-deberta-v3-small",
    "medium": "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
}


@cache
def build(size: str, dtype: str) -> Any:
    config = GLiNERConfig(
        model_name=BACKBONES[size], hidden_size=512, max_width=12, span_mode="markerV0"
    )
    model = GLiNER.from_config(config, backbone_from_pretrained=False)
    model = model.to(getattr(torch, dtype)).eval()
    model.inference(["Warm up."], ["thing"], threshold=1.0)
    return model


def seconds(size: str, dtype: str, texts: list[str], labels: list[str]) -> float:
    model = build(size, dtype)
    start = time.perf_counter()
    model.inference(sorted(texts, key=len), labels, threshold=1.0, batch_size=8)
    return time.perf_counter() - start


if __name__ == "__main__":
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            answer = seconds(**json.loads(line))
        print(answer, flush=True)
