"""The baseline: all-MiniLM-L6-v2 over the lifted text."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..binary import Code
from ..places import BINARY
from .data import write_codes

MODEL = "Xenova/all-MiniLM-L6-v2"
LONGEST = 256
"""Word pieces, as the model's own settings have it."""


def texts(codes: Sequence[Code]) -> list[dict[int, str]]:
    """The statements of each public function, with values numbered in order. Its name and selector are not there."""
    with tempfile.TemporaryDirectory() as folder:
        write_codes(codes, Path(folder))
        output = subprocess.check_output([BINARY, "graph", "--show", "code", "--format", "json", "."], cwd=folder)
    found: list[dict[int, str]] = [{} for _ in codes]
    for contract in json.loads(output):
        for function in (it for it in contract["functions"] if it["selector"]):
            text = "; ".join(statement["text"] for block in function["blocks"] for statement in block["statements"])
            found[int(Path(contract["path"]).stem)][int(function["selector"], 16)] = _renumbered(text)
    return found


def _renumbered(text: str) -> str:
    numbers: dict[str, int] = {}
    return re.sub(r"\bv\d+", lambda value: f"v{numbers.setdefault(value[0], len(numbers))}", text)


def encode(sentences: list[str]) -> NDArray[np.float32]:
    os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)
    vectors = {}
    for sentence in set(sentences):
        ids = np.array([tokenizer.encode(sentence).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors[sentence] = session.run(None, inputs)[0][0].mean(0)
    return np.array([vectors[sentence] for sentence in sentences], np.float32)
