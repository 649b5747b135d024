"""A transformer that learns from the labelled sentences and labels many more for the network.

It is also told each sentence's stars, which the network never sees.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from namesakes.indexer.reviews.network import Kind
from training.reviews.encoder import equal_lengths
from training.reviews.examples import Example
from training.reviews.student import kind_loss

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
_LONGEST = 56  # word pieces


class Teacher:
    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        self._body = AutoModel.from_pretrained(TEACHER, attention_probs_dropout_prob=0.0)
        self._body.embeddings.requires_grad_(False)
        self._head = torch.nn.Linear(self._body.config.hidden_size, len(Kind))

    def fit(self, stages: Sequence[Sequence[Example]], chance: random.Random) -> None:
        groups = [
            {"params": [p for p in self._body.parameters() if p.requires_grad], "lr": 1.2e-4},
            {"params": list(self._head.parameters()), "lr": 2e-3},
        ]
        optimiser = torch.optim.AdamW(groups, fused=True)
        batches = []
        for examples in stages:
            own = [([examples[n] for n in rows], ids) for rows, ids in self._batches(examples, 600)]
            batches += chance.sample(own, len(own))
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 40, 1 - step / len(batches))
        )
        self._body.train()
        for examples, ids in batches:
            optimiser.zero_grad()
            with torch.autocast("cpu", torch.bfloat16):
                logits = self._logits(ids)
            torch.autograd.backward(kind_loss(examples, logits) / 32)
            torch.nn.utils.clip_grad_norm_(self._body.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        self._body.eval().to(torch.bfloat16)

    def label(self, examples: Sequence[Example]) -> NDArray[np.float32]:
        chances = np.zeros((len(examples), len(Kind)), np.float32)
        with torch.inference_mode():
            for rows, ids in self._batches(examples, 1500):
                chances[rows] = self._logits(ids).softmax(1).numpy()
        return chances

    def _logits(self, ids: torch.Tensor) -> Any:
        return self._head(self._body(ids).last_hidden_state.float().mean(1)).float()

    def _batches(
        self, examples: Sequence[Example], tokens: int
    ) -> Iterator[tuple[list[int], torch.Tensor]]:
        texts = [f"{e.stars or '?'} : {' '.join(e.words)}".replace(" n't", "n't") for e in examples]
        ids = self._tokenizer(texts, truncation=True, max_length=_LONGEST)["input_ids"]
        for rows in equal_lengths(ids, tokens):
            yield rows, torch.tensor([ids[row] for row in rows])


def teach(stages: Sequence[Sequence[Example]], pool: Sequence[Example], cache: Path) -> None:
    """Gives each example of the pool its `chances`."""
    path = cache / f"taught-{len(pool)}-{sum(map(len, stages))}.npy"
    if not path.exists():
        teacher = Teacher()
        teacher.fit(stages, random.Random(0))
        np.save(path, teacher.label(pool))
    for example, chances in zip(pool, np.load(path), strict=True):
        example.chances = chances
        if chances.max() > 0.85:
            example.sure = Kind(int(chances.argmax()))
