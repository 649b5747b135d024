"""The multilingual encoder that gives words their first vectors, which are cached."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WIDTH = 384
_BATCH_TOKENS = 1500
_LONGEST = 64


def embed(texts: Sequence[str], cache: Path) -> NDArray[np.float32]:
    """One vector a text. English and Dutch texts that mean the same lie close together."""
    known_file, vectors_file = cache.with_suffix(".json"), cache.with_suffix(".npy")
    known: list[str] = json.loads(known_file.read_text()) if known_file.exists() else []
    vectors = np.load(vectors_file) if known else np.zeros((0, _WIDTH), np.float16)
    if missing := sorted(set(texts) - set(known)):
        known, vectors = known + missing, np.concatenate([vectors, _encode(missing)])
        np.save(vectors_file, vectors)
        known_file.write_text(json.dumps(known))
    rows = {text: row for row, text in enumerate(known)}
    return np.asarray(vectors[[rows[text] for text in texts]], np.float32)


def _encode(texts: list[str]) -> NDArray[np.float16]:
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16).eval()
    pieces = AutoTokenizer.from_pretrained(ENCODER)(texts, truncation=True, max_length=_LONGEST)
    ids = pieces["input_ids"]
    vectors = np.zeros((len(texts), _WIDTH), np.float16)
    with torch.inference_mode():
        for rows in equal_lengths(ids, _BATCH_TOKENS):
            states = model(torch.tensor([ids[row] for row in rows])).last_hidden_state
            vectors[rows] = states.float().mean(1).numpy()
    return vectors


def equal_lengths(ids: list[list[int]], tokens: int) -> Iterator[list[int]]:
    """Batches of row numbers that need no padding."""
    by_length: dict[int, list[int]] = {}
    for row, own in enumerate(ids):
        by_length.setdefault(len(own), []).append(row)
    for length, rows in by_length.items():
        size = tokens // max(length, 12)
        yield from (rows[first : first + size] for first in range(0, len(rows), size))
