"""Rebuilds namesakes/models/reviews. Needs torch, transformers and scikit-learn."""

import random
import tempfile
import time
from pathlib import Path

import click
import msgspec
import numpy as np
import torch

from namesakes.indexer.reviews import weights
from namesakes.indexer.reviews.network import Network
from training.corpus import DATA
from training.reviews import examples
from training.reviews.batches import epoch
from training.reviews.lexicon import Lexicon
from training.reviews.ranker import fit_ranker
from training.reviews.student import Student

_CACHE = Path(tempfile.gettempdir()) / "namesakes-reviews"
_REPEATS = 3  # of the labelled sentences that follow our own definition of a reason
_UNSEEN_A_SIDE = 100  # rated reviews of each domain and polarity, kept for the ranker


@click.command()
@click.option("--data", type=Path, default=DATA)
@click.option("--out", type=Path, default=weights.FOLDER)
@click.option("--cache", type=Path, default=_CACHE, help="Where the encoder's vectors are kept.")
@click.option("--epochs", default=5)
def main(data: Path, out: Path, cache: Path, epochs: int) -> None:
    torch.manual_seed(0)
    chance = random.Random(0)
    for folder in (out, cache):
        folder.mkdir(parents=True, exist_ok=True)
    reviews, labels = examples.load_reviews(data), examples.load_labels()
    unseen = _unseen(reviews, set(labels))
    own = {key: [*examples.model_labelled(reviews[key], labels[key])] for key in labels}
    public = [e for e in examples.public_labelled(data) if e.kinds or e.helpfulness is not None]
    polar = (
        row for key, row in reviews.items() if abs(row["rating"] - 3) >= 1 and key not in unseen
    )
    rated = [review for review in map(examples.rated, polar) if review.sentences]
    lexicon = Lexicon([*public, *(e for review in rated for e in review.sentences)], cache)
    student = Student(lexicon)
    seen = [example for key in labels if key not in unseen for example in own[key]]
    rates = np.linspace(1, 0.05, epochs + 1).tolist()
    for number in range(epochs):
        batches = epoch(public + seen * _REPEATS, rated, lexicon, chance)
        loss = student.fit(batches, (rates[number], rates[number + 1]))
        click.echo(f"epoch {number + 1}: loss {loss:.3f}, {time.process_time():.0f} s", err=True)

    student.export(cache / "unseen.npz")
    ranker = fit_ranker(Network(cache / "unseen.npz"), [*unseen.values()], labels)
    rest = [example for key in labels if key in unseen for example in own[key]]
    last = [*chance.sample(public, len(public) // 3), *seen, *rest * 2 * _REPEATS]
    student.fit(epoch(last, chance.sample(rated, len(rated) // 5), lexicon, chance), (0.3, 0.0))
    student.export(out / weights.NETWORK.name)
    (out / weights.RANKER.name).write_bytes(
        msgspec.json.format(msgspec.json.encode(ranker)) + b"\n"
    )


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
