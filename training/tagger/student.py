"""The network of `namesakes.text.network` in PyTorch: fitting it and exporting its weights."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from namesakes.text import network
from namesakes.text.network import ACTIVATION_SCALE, DILATIONS, REACH
from namesakes.text.tokens import Gap
from namesakes.text.word_features import TABLE_SIZES, lexicon_rows, table_rows, word_hashes
from training.tagger.labels import UNKNOWN, Passage
from training.tagger.lexicon import Lexicon

WIDTH = 64
CODE_WIDTH = 24  # bytes shipped for each word of the lexicon
BATCH = 3072
_WEIGHT_STEP = 1 / 512


class Student:
    def __init__(self, lexicon: Lexicon) -> None:
        torch.manual_seed(0)
        self._lexicon = lexicon
        self._random = np.random.default_rng(0)
        self._hashes: dict[str, list[int]] = {}
        described = lexicon.describe(np.arange(1)).shape[1]
        shapes = {
            "table": ((sum(TABLE_SIZES), WIDTH), 0.03),
            "gaps": ((len(Gap), WIDTH), 0.1),
            "encoder": ((described, CODE_WIDTH), 0.04),
            "projection": ((CODE_WIDTH, WIDTH), 0.2),
            "kernels": ((len(DILATIONS), 3 * WIDTH, WIDTH), 0.04),
            "biases": ((len(DILATIONS), WIDTH), 0.0),
            "output": ((WIDTH, network.POS.stop), 0.05),
            "output_bias": ((network.POS.stop,), 0.0),
        }
        self.weights = {
            name: (torch.randn(shape) * spread).requires_grad_()
            for name, (shape, spread) in shapes.items()
        }

    def fit(self, documents: Iterator[Passage], tokens: int) -> None:
        steps, stream = tokens // BATCH, chain.from_iterable(documents)
        table, *others = self.weights.values()
        groups = [{"params": [table], "weight_decay": 0.1}, {"params": others}]
        optimizer = torch.optim.AdamW(groups, weight_decay=0.03, betas=(0.9, 0.99), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer,
            [8e-3, 4e-3],
            steps,
            pct_start=0.04,
            anneal_strategy="linear",
            cycle_momentum=False,
        )
        for step in range(steps):
            batch = list(islice(stream, BATCH))
            with torch.autocast("cpu", torch.bfloat16):
                scores = self._scores(batch)
            loss = _loss(scores, batch[REACH:-REACH])
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(others, 1.0)
            optimizer.step()
            schedule.step()
            if step % 500 == 0:
                print(f"step {step} of {steps}: loss {loss.item():.3f}", file=sys.stderr)

    def _embed(self, words: list[str], in_names: Any) -> Any:
        weights, chance = self.weights, self._random.random
        new = [word for word in words if word not in self._hashes]
        self._hashes.update(zip(new, word_hashes(new).tolist(), strict=True))
        hashes = np.array([self._hashes[word] for word in words])
        known = lexicon_rows(self._lexicon.keys, hashes)
        # New texts hold new names, so hide what is known of some, and of a few other words.
        hidden = chance(len(words)) < np.where(in_names, 0.06, 0.01)
        known[hidden] = -1
        unseen = hidden | (chance(len(words)) < np.where(in_names, 0.3, 0.05))
        hashes[unseen, 0] = self._random.integers(2**31, size=unseen.sum())
        rows = torch.from_numpy(table_rows(hashes))
        codes = torch.tanh(torch.from_numpy(self._lexicon.describe(known)) @ weights["encoder"])
        hashed = functional.embedding_bag(rows, weights["table"], mode="sum")
        return hashed + codes @ weights["projection"]

    def _scores(self, batch: Passage) -> Any:
        weights = self.weights
        numbers: dict[str, int] = {}
        words = np.array([numbers.setdefault(token.word, len(numbers)) for token in batch])
        in_names = np.zeros(len(numbers), bool)
        in_names[words[[token.type != UNKNOWN for token in batch]]] = True
        in_names &= [not word.islower() and len(word) > 2 for word in numbers]
        state = self._embed(list(numbers), in_names).index_select(0, torch.from_numpy(words))
        gaps = torch.from_numpy(np.array([token.gap for token in batch]))
        state = state + weights["gaps"].index_select(0, gaps)
        kept = self._random.integers(256, size=state.shape, dtype=np.uint8) > 25
        state = (state * torch.from_numpy(kept / np.float32(0.9))).bfloat16()
        for step, kernel, bias in zip(
            DILATIONS, weights["kernels"], weights["biases"], strict=True
        ):
            middle = state[step:-step]
            window = torch.cat([state[: -2 * step], middle, state[2 * step :]], dim=1)
            state = middle + torch.addmm(bias, window, kernel).relu()
        return torch.addmm(weights["output_bias"], state, weights["output"]).float()

    def save(self, path: Path) -> None:
        weights = {name: tensor.detach().numpy() for name, tensor in self.weights.items()}
        blocks = np.array_split(np.arange(len(self._lexicon.keys) + 1), 64)
        codes = np.vstack([self._lexicon.describe(rows) @ weights["encoder"] for rows in blocks])

        def whole(name: str) -> Any:
            return np.rint(weights[name] * ACTIVATION_SCALE)

        def stepped(values: Any) -> Any:
            return np.rint(values / _WEIGHT_STEP) * _WEIGHT_STEP

        np.savez(
            path,
            keys=self._lexicon.keys,
            lexicon=np.rint(np.tanh(codes) * ACTIVATION_SCALE).astype(np.int8),
            table=whole("table").clip(-127, 127).astype(np.int8),
            gaps=whole("gaps"),
            projection=stepped(weights["projection"]),
            kernels=stepped(weights["kernels"]).reshape(-1, 3, WIDTH, WIDTH),
            biases=whole("biases"),
            output=stepped(weights["output"]),
            output_bias=whole("output_bias"),
        )


def _loss(scores: Any, batch: Passage) -> Any:
    labels = [(token.boundary, token.type, token.pos, token.opens) for token in batch]
    boundary, kind, pos, opens = torch.from_numpy(np.array(labels)).T

    def mistakes(columns: slice, wanted: Any) -> Any:
        # Classes along the middle axis: PyTorch vectorises that far better than short rows.
        return functional.cross_entropy(scores[:, columns].T[None], wanted[None], reduction="sum")

    sentences = functional.binary_cross_entropy_with_logits(
        scores[:, network.SENTENCE], opens.float(), reduction="sum"
    )
    names = 3 * mistakes(network.BOUNDARY, boundary) + 1.5 * mistakes(network.TYPE, kind)
    return (names + mistakes(network.POS, pos) + 2 * sentences) / len(batch)
