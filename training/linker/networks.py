"""Fits the ranker's networks."""

import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from namesakes.indexer.linking.ranker import ROUNDS, Network, run
from namesakes.indexer.linking.vectors import load_vectors, unit
from namesakes.records import ENTITY_TYPES
from namesakes.text.bags import Array, ranges
from namesakes.text.folding import folded_words
from training.linker.lessons import Lesson, Material

MEMBERS, HIDDEN, EPOCHS, BATCH = 6, (48, 24), 8, 256


def fit_types(material: Material) -> list[Array]:
    """Guesses an entry's type from its words, as the tagger types the names that mean it."""
    openings, vectors, chance = material.encyclopedia.openings, load_vectors(), random.Random(0)
    votes: Counter[tuple[str, int]] = Counter()
    for text in material.pages + material.news:
        for chain in text.chains:
            if chain.type_confidence > 0.7 and (title := text.meanings.get(chain.mentions[0])):
                votes[title, ENTITY_TYPES.index(chain.type)] += 1
    told = [f"{t} {openings.get(t, '')[: chance.choice((0, 140, 300))]}" for t, _ in votes]
    known = vectors.vocabulary.rows
    rows = [[known[word] for word in folded_words(text) if word in known] for text in told]
    owners = np.arange(len(rows)).repeat([len(each) for each in rows])
    sums, _ = vectors.of_entries(
        owners, np.array([row for each in rows for row in each]), len(rows)
    )
    inputs, _ = unit(sums)
    model = LogisticRegression(C=3, max_iter=300)
    model.fit(inputs, [kind for _, kind in votes], np.sqrt(list(votes.values())))
    return [model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32)]


def fit_round(lessons: list[Lesson], features: Array) -> list[Array]:
    """Minimises the cross-entropy of each chain's softmax over its candidates and a stranger.

    Each small network has a start of its own, and weighs the chains by lots of its own.
    """
    torch.manual_seed(0)
    sizes = np.concatenate([each.sizes for each in lessons])
    firsts = sizes.cumsum() - sizes
    right = np.concatenate([each.right for each in lessons]).astype(np.float32)
    strangers = np.concatenate([each.strangers for each in lessons])
    mentions = np.add.reduceat(right, firsts) + strangers
    costs = np.concatenate([each.costs for each in lessons])
    worth = (costs * np.sqrt(np.minimum(mentions, 6)) / np.maximum(mentions, 1)).astype(np.float32)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.02
    inputs = torch.from_numpy((features - mean) / spread)
    parameters = []
    for width, height in pairwise((len(mean), *HIDDEN, 1)):
        parameters.append((2 * torch.rand(MEMBERS, width, height) - 1) / width**0.5)
        parameters.append(torch.zeros(MEMBERS, 1, height))
    lots = torch.from_numpy(worth) * torch.empty(MEMBERS, len(worth)).exponential_().sqrt()
    judged = np.flatnonzero(worth)
    steps = len(judged) // BATCH
    optimiser = torch.optim.AdamW([each.requires_grad_() for each in parameters], weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=EPOCHS * steps)
    shuffler = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for chains in np.array_split(shuffler.permutation(judged), steps):
            rows = ranges(firsts[chains], sizes[chains])
            owners = torch.from_numpy(np.arange(len(chains)).repeat(sizes[chains]))
            hidden = inputs[rows]
            for layer in range(0, len(parameters), 2):
                hidden = (hidden.relu() if layer else hidden).expand(MEMBERS, -1, -1)
                hidden = torch.baddbmm(parameters[layer + 1], hidden, parameters[layer])
            logits, weights = hidden[:, :, 0], lots[:, chains]
            odds = logits.clamp(max=40).exp()
            totals = torch.ones(weights.shape).index_add(1, owners, odds).log()
            loss = (weights * torch.from_numpy(mentions[chains]) * totals).sum()
            loss = loss - (weights[:, owners] * torch.from_numpy(right[rows]) * logits).sum()
            optimiser.zero_grad()
            torch.autograd.backward(loss / len(chains))
            optimiser.step()
            schedule.step()
    first, bias, *rest = (each.detach().numpy() for each in parameters)
    scaled = first / spread[:, None]
    return [scaled, bias - (mean @ scaled)[:, None], *rest]


def fit_rounds(lessons: list[Lesson]) -> list[list[Array]]:
    networks = [fit_round(lessons, np.concatenate([each.features for each in lessons]))]
    joined = [(each, company) for each in lessons if (company := each.company)]
    later = [each._replace(costs=each.costs * company.joined) for each, company in joined]
    inputs = [each.features for each in later]
    while len(networks) < ROUNDS:
        inputs = [
            np.hstack((each.features, company.features(run(networks[-1], own))))
            for (each, company), own in zip(joined, inputs, strict=True)
        ]
        networks.append(fit_round(later, np.concatenate(inputs)))
    return networks


def save(folder: Path, typer: Network, rounds: list[list[Array]]) -> None:
    networks = {"types": typer} | {f"round{n}": network for n, network in enumerate(rounds)}
    arrays: dict[str, Array] = {
        f"{name}.{number}": np.ascontiguousarray(array, np.float32)
        for name, network in networks.items()
        for number, array in enumerate(network)
    }
    np.savez_compressed(folder / "ranker.draft.npz", allow_pickle=False, **arrays)
    (folder / "ranker.draft.npz").replace(folder / "ranker.npz")
