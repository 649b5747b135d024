"""Rebuilds network.npz and ranker.json. Needs torch, transformers and scikit-learn."""

import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import numpy as np
import torch

from namesakes.indexer.reviews import weights
from namesakes.indexer.reviews.network import Network
from training.corpus import DATA
from training.reviews import examples
from training.reviews.batches import Batch, epoch
from training.reviews.lexicon import Lexicon
from training.reviews.ranker import fit_ranker, write_weights
from training.reviews.student import Student
from training.reviews.teacher import teach

_CACHE = Path(tempfile.gettempdir()) / "namesakes-reviews"
_REPEATS = 2  # of the labelled sentences that follow our own definition of a reason
_UNSEEN_A_SIDE = 100  # rated reviews of each domain and polarity, kept for the ranker


@click.command()
@click.option("--data", type=Path, default=DATA)
@click.option("--out", type=Path, default=weights.FOLDER)
@click.option("--cache", type=Path, default=_CACHE, help="Keeps the transformers' output.")
@click.option("--epochs", default=6)
def main(data: Path, out: Path, cache: Path, epochs: int) -> None:
    torch.manual_seed(0)
    torch.sparse.check_sparse_tensor_invariants.disable()  # type: ignore[no-untyped-call, unused-ignore]
    chance = random.Random(0)
    for folder in (out, cache):
        folder.mkdir(parents=True, exist_ok=True)
    reviews, labels = examples.load_reviews(data), examples.load_labels()
    unseen = _unseen(reviews, set(labels))
    own = {key: [*examples.model_labelled(reviews[key], labels[key])] for key in labels}
    public = [e for e in examples.public_labelled(data) if e.kinds or e.helpfulness is not None]
    rated = [examples.rated(row) for key, row in reviews.items() if key not in unseen]
    rated = [review for review in rated if review.sentences]
    seen = [example for key in labels if key not in unseen for example in own[key]]
    rest = [example for key in labels if key in unseen for example in own[key]]

    english = [example for example in seen if example.lang == "en"]
    tested = [replace(example) for example in rest if example.lang == "en"]
    pool = examples.unlabelled(rated, chance)
    marked = chance.sample([e for e in public if e.weight >= 0.4 and e.kinds], 5000)
    teach([marked + english, english, english], pool + tested, cache)
    _report("teacher", tested, [example.chances for example in tested])

    lexicon = Lexicon([*public, *(e for review in rated for e in review.sentences)], cache)
    student = Student(lexicon)

    def mixture(labelled: list[examples.Example], share: float) -> Iterator[Batch]:
        some = [e for source in (public, pool) for e in source if chance.random() < share]
        return epoch(some + labelled, rated, lexicon, chance)

    rates = np.linspace(1, 0.05, epochs + 1).tolist()
    for number in range(epochs):
        student.fit(mixture(seen * _REPEATS, 0.6), (rates[number], rates[number + 1]))
        student.export(cache / "unseen.npz")
        network = Network(cache / "unseen.npz")
        _report(f"epoch {number + 1}", tested, network.read([e.words for e in tested], "en").kinds)

    ranker = fit_ranker(network, [*unseen.values()], labels)
    student.fit(mixture(seen + rest * 2 * _REPEATS, 0.4), (0.2, 0.0))
    student.export(out / weights.NETWORK.name)
    write_weights(ranker, out / weights.RANKER.name)


def _report(model: str, tested: list[examples.Example], chances: Iterable[Any]) -> None:
    right = fmean(own.argmax() in e.kinds for e, own in zip(tested, chances, strict=True))
    seconds = time.process_time()
    click.echo(f"{model}: {right:.3f} of {len(tested)} unseen sentences, {seconds:.0f} s", err=True)


def _unseen(reviews: dict[str, examples.Row], labelled: set[str]) -> dict[str, examples.Row]:
    held = [row for key, row in reviews.items() if examples.is_held_out(key)]
    chosen = [row for row in held if row["id"] in labelled]
    for domain in examples.DOMAINS:
        others = [
            r for r in held if r["domain"] == domain and r["id"] not in labelled and r["text"]
        ]
        chosen += [row for row in others if row["rating"] >= 4][:_UNSEEN_A_SIDE]
        chosen += [row for row in others if row["rating"] <= 2][:_UNSEEN_A_SIDE]
    return {row["id"]: row for row in chosen}


if __name__ == "__main__":
    main()
