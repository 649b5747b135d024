"""A small vector for each common English stem, so that "dentist" and "teeth" count as alike."""

from pathlib import Path

import numpy as np
from wordfreq import top_n_list

from namesakes.indexer.clues import term_id
from namesakes.text.terms import stem
from training.linker.vectors import pretrained

STEMS, WIDTH = 24_000, 96


def write_embeddings(out: Path) -> None:
    commonest: dict[int, str] = {}
    for word in top_n_list("en", 60_000):
        if word.isalpha() and word.isascii() and len(commonest) < STEMS:
            commonest.setdefault(term_id(stem(word)), word)
    terms, words = zip(*sorted(commonest.items()), strict=True)
    table = pretrained(list(words)) + pretrained([word.title() for word in words])
    table -= table.mean(axis=0)
    # The leading columns of these nested vectors were trained to stand alone.
    table = table[:, :WIDTH] / np.linalg.norm(table[:, :WIDTH], axis=1, keepdims=True)
    vectors = np.clip(np.round(table * 127 * 2), -127, 127).astype(np.int8)
    np.savez_compressed(out / "embeddings.npz", terms=np.array(terms, np.uint32), vectors=vectors)
