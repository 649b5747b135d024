"""The shipped network in PyTorch: its losses, its training and its export."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from namesakes.indexer.reviews.network import (
    ACTIVATION_GRID,
    DILATIONS,
    WEIGHT_GRID,
    Kind,
    neighbours,
)
from training.reviews.batches import Batch
from training.reviews.examples import Example
from training.reviews.lexicon import Lexicon

_WIDTH = 64
_HIDDEN = 96
_bce = functional.binary_cross_entropy_with_logits


class Student(nn.Module):  # type: ignore[misc, unused-ignore]
    """A word is its encoder vector, projected, plus a correction that only seen words get."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.forms = lexicon.forms
        self.vectors = torch.from_numpy(lexicon.vectors)
        self.projection = nn.Linear(self.vectors.shape[1], _WIDTH, bias=False)
        self.corrections = nn.Embedding(len(self.vectors), _WIDTH, sparse=True)
        nn.init.zeros_(self.corrections.weight)
        self.convolutions = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.hidden = nn.Linear(2 * _WIDTH, _HIDDEN)
        self.sentence = nn.Linear(_HIDDEN, len(Kind) + 2)
        self.token = nn.Linear(_WIDTH, 2)
        dense = [p for name, p in self.named_parameters() if not name.startswith("corrections")]
        self._dense = torch.optim.AdamW(dense, weight_decay=0.05, fused=True)
        self._sparse = torch.optim.Adagrad(
            [self.corrections.weight], initial_accumulator_value=1e-5
        )

    def embed(self, ids: Tensor) -> Tensor:
        return self.projection(self.vectors[ids]) + self.corrections(ids)  # type: ignore[no-any-return, unused-ignore]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        distinct, places = np.unique(batch.ids, return_inverse=True)
        words = functional.dropout(self.embed(torch.from_numpy(distinct)), 0.2, self.training)
        states = words.index_select(0, torch.from_numpy(places))
        for layer, window in zip(self.convolutions, neighbours(batch.lengths), strict=True):
            padded = functional.pad(states, (0, 0, 0, 1))
            inputs = padded.index_select(0, torch.from_numpy(window.ravel()))
            states = states + layer(inputs.view(len(states), -1)).relu()
        lengths = torch.from_numpy(batch.lengths)
        tokens, starts = torch.arange(len(states)), lengths.cumsum(0) - lengths
        pools = [functional.embedding_bag(tokens, states, starts, mode=m) for m in ("max", "mean")]
        pooled = functional.dropout(torch.cat(pools, 1), 0.15, self.training)
        return self.sentence(self.hidden(pooled).relu()), self.token(states)

    def fit(self, batches: Iterable[Batch], rates: tuple[float, float]) -> None:
        """One pass, the learning rate going from the first share of its peak to the second."""
        self.train()
        ready = list(batches)
        for batch, rate in zip(ready, np.linspace(*rates, len(ready)).tolist(), strict=True):
            self._dense.param_groups[0]["lr"] = 3e-3 * rate
            self._sparse.param_groups[0]["lr"] = 0.06 * rate
            self.zero_grad()
            loss = _loss(batch, *self(batch))
            loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
            self._dense.step()
            self._sparse.step()

    def export(self, path: Path) -> None:
        with torch.no_grad():
            table = self.embed(torch.arange(len(self.vectors))).numpy() * ACTIVATION_GRID
        arrays = {"embedding": np.rint(table).clip(-127, 127).astype(np.int8)}
        for name, values in self.state_dict().items():
            if not name.startswith(("projection", "corrections")):
                grid = WEIGHT_GRID if name.endswith("weight") else ACTIVATION_GRID
                arrays[name] = np.ascontiguousarray(np.rint(values.numpy().T * grid), np.int16)
        for lang, forms in self.forms.items():
            arrays[f"words.{lang}"] = np.frombuffer("\n".join(forms).encode(), np.uint8)
        unfinished = path.with_suffix(".new.npz")
        np.savez(unfinished, allow_pickle=False, **arrays)
        unfinished.replace(path)


def kind_loss(examples: Sequence[Example], logits: Tensor) -> Tensor:
    """A source that cannot tell a reason from a verdict is satisfied by either."""
    allowed = np.ones((len(examples), len(Kind)), np.float32)
    taught = np.zeros_like(allowed)
    for row, example in enumerate(examples):
        if example.chances is not None:
            taught[row] = example.chances
        elif example.kinds:
            allowed[row] = [kind in example.kinds for kind in range(len(Kind))]
    chances = (logits.softmax(1) * torch.from_numpy(allowed)).sum(1)
    imitation = (torch.from_numpy(taught) * logits.log_softmax(1)).sum(1)
    return -(
        torch.tensor([e.weight for e in examples]) * ((chances + 1e-3).log() + imitation)
    ).sum()


def _loss(batch: Batch, whole: Tensor, tokens: Tensor) -> Tensor:
    examples = batch.examples
    loss = kind_loss(examples, whole[:, : len(Kind)])

    rated = torch.from_numpy(batch.reviews >= 0)
    owners = torch.from_numpy(batch.reviews)[rated]
    positive = torch.tensor(batch.positive, dtype=torch.float32)
    sentiment = whole[rated, len(Kind)]
    sums = torch.zeros(len(positive)).index_add(0, owners, sentiment)
    sizes = owners.bincount(minlength=len(positive)).clamp(min=1)
    loss = loss + _bce(sums / sizes.sqrt(), positive, reduction="sum")
    loss = loss + 0.25 * _bce(sentiment, positive[owners], reduction="sum")

    scored = [(row, e.helpfulness) for row, e in enumerate(examples) if e.helpfulness is not None]
    if scored:
        rows, scores = zip(*scored, strict=True)
        wanted = 2 * (torch.tensor(scores) - 1.15)
        loss = loss + 0.5 * (whole[list(rows), len(Kind) + 1] - wanted).square().sum()

    targets, tones = torch.from_numpy(batch.targets), torch.from_numpy(batch.tones)
    known = (targets >= 0).float()
    loss = loss + 0.4 * _bce(tokens[:, 0], targets.clamp(min=0), known, reduction="sum")
    loss = loss + 0.3 * _bce(tokens[:, 1], (tones > 0).float(), tones.abs(), reduction="sum")
    return loss / len(examples)
