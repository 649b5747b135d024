"""Rebuilds the linker's ranker and KEA's default weights: python -m training.linker

Run it after training.topics, training.linker_vectors and the tagger. Needs torch.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from namesakes.indexer.linking import Linker, kea
from namesakes.indexer.linking.ranker import ROUNDS, Company, Network, local_features, run
from namesakes.indexer.linking.tuning import tally
from namesakes.indexer.linking.vectors import FOLDER, load_vectors, unit
from namesakes.kb import Entry, write
from namesakes.records import ENTITY_TYPES
from namesakes.text.bags import Array, ranges
from namesakes.text.folding import folded_words
from training.biographies import read_biographies
from training.corpus import DATA, read_rows
from training.linker_bases import ABSENT, Encyclopedia, Exercise, Namesakes
from training.linker_texts import (
    Text,
    annotated,
    by_overlap,
    encyclopedia_pages,
    lives,
    marked_pages,
    news,
    surnames,
)

HIDDEN, EPOCHS, BATCH = (64, 32), 8, 256


class Material(NamedTuple):
    encyclopedia: Encyclopedia
    namesakes: Namesakes
    pages: list[Text]
    lives: list[Text]
    news: list[Text]
    lists: list[Text]  # AIDA's names, without the text between them
    graph: list[Entry]


class Lesson(NamedTuple):
    """A scene."""

    source: str
    features: Array
    company: Company
    right: Array  # by candidate, how many mentions mean it
    strangers: Array  # by chain, how many mean none
    kea_scores: Array | None


def read_material(data: Path) -> Material:
    chance, people = random.Random(0), read_biographies(data)
    encyclopedia = Encyclopedia(data, people)
    return Material(
        encyclopedia,
        Namesakes(people),
        annotated([*encyclopedia_pages(data, chance), *surnames(people, chance)]),
        [by_overlap(text) for text in annotated(lives(people, chance), given=False)],
        news(data, encyclopedia.openings, chance),
        annotated(marked_pages(data / "train" / "linking-graph-docs.jsonl.gz")),
        msgspec.convert([*read_rows(data / "train" / "linking-graph-kb.jsonl.gz")], list[Entry]),
    )


def exercises(material: Material) -> Iterator[tuple[str, Exercise]]:
    chance = random.Random(1)

    def parts(texts: list[Text], count: int) -> list[list[Text]]:
        shuffled = chance.sample(texts, len(texts))
        return [shuffled[part::count] for part in range(count)]

    for part in parts(material.pages, 40) + parts(material.pages, 40) + parts(material.news, 8):
        yield "encyclopedia", material.encyclopedia.exercise(part, chance)
    for part in parts(material.lives, 2) + parts(material.lives, 2):
        yield "lives", material.namesakes.exercise(part, chance)
    for part in parts(material.news, 10) + parts(material.news, 10) + parts(material.pages, 4):
        yield "passing", material.namesakes.exercise(part, chance)
    yield "graph", Exercise(material.graph, material.lists, [t.meanings for t in material.lists])
    # Once more with some entries gone, and with the descriptions that are at hand.
    openings = material.encyclopedia.openings
    kept = {
        entry.id: msgspec.structs.replace(entry, description=openings.get(entry.name, ""))
        for entry in material.graph
        if chance.random() > 0.06
    }
    texts = material.lists[::3]
    answers = [{s: e if e in kept else ABSENT for s, e in t.meanings.items()} for t in texts]
    yield "graph", Exercise([*kept.values()], texts, answers)


def fit_types(material: Material) -> list[Array]:
    """Guesses an entry's type from its words, as the tagger types the names that mean it."""
    openings, vectors, chance = material.encyclopedia.openings, load_vectors(), random.Random(0)
    votes: Counter[tuple[str, int]] = Counter()
    for text in material.pages + material.news:
        for chain in text.chains:
            if chain.type_confidence > 0.7 and (title := text.meanings.get(chain.mentions[0])):
                votes[title, ENTITY_TYPES.index(chain.type)] += 1
    told = [f"{t} {openings.get(t, '')[: chance.choice((0, 140, 300))]}" for t, _ in votes]
    inputs, _ = unit(np.array([vectors.of_entry(folded_words(text)) for text in told]))
    model = LogisticRegression(C=3, max_iter=300)
    model.fit(inputs, [kind for _, kind in votes], np.sqrt(list(votes.values())))
    return [model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32)]


def study(source: str, exercise: Exercise, typer: Network) -> Iterator[Lesson]:
    with tempfile.TemporaryDirectory() as folder, write(exercise.entries, folder) as kb:
        linker = Linker(kb)
        for number, (text, answers) in enumerate(zip(*exercise[1:], strict=True)):
            # The ranker must cope with languages whose words it does not know.
            tagged = text.tagged if number % 25 else msgspec.structs.replace(text.tagged, lang="nl")
            for scene in linker.scenes(tagged, text.chains) if answers else ():
                right, strangers = tally(scene, answers)
                if right.any() or strangers.any():
                    yield Lesson(
                        source,
                        local_features(scene, linker.reader.read(scene), typer),
                        Company.of(scene, kb.population),
                        right,
                        strangers,
                        None if number % 8 else kea.score(scene, linker.reader, kb.population),
                    )


def fit_round(lessons: list[Lesson], features: Array) -> list[Array]:
    """Minimises the cross-entropy of each chain's softmax over its candidates and a stranger."""
    torch.manual_seed(0)
    sizes = np.concatenate([np.bincount(each.company.owners) for each in lessons])
    firsts = sizes.cumsum() - sizes
    right = np.concatenate([each.right for each in lessons]).astype(np.float32)
    strangers = np.concatenate([each.strangers for each in lessons])
    mentions = np.add.reduceat(right, firsts) + strangers
    worth = (np.sqrt(np.minimum(mentions, 6)) / np.maximum(mentions, 1)).astype(np.float32)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.02
    inputs = torch.from_numpy((features - mean) / spread)
    layers = [
        torch.nn.Linear(a, b) for a, b in zip((len(mean), *HIDDEN), (*HIDDEN, 1), strict=True)
    ]
    relu = torch.nn.ReLU()
    model = torch.nn.Sequential(layers[0], relu, torch.nn.Dropout(0.1), layers[1], relu, layers[2])
    judged = np.flatnonzero(mentions)
    steps = len(judged) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=EPOCHS * steps)
    shuffler = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for chains in np.array_split(shuffler.permutation(judged), steps):
            rows = ranges(firsts[chains], sizes[chains])
            owners = torch.from_numpy(np.arange(len(chains)).repeat(sizes[chains]))
            logits = model(inputs[rows])[:, 0]
            totals = torch.ones(len(chains)).index_add(0, owners, logits.clamp(max=40).exp()).log()
            weights = torch.from_numpy(worth[chains])
            loss = (weights * torch.from_numpy(mentions[chains]) * totals).sum()
            loss = loss - (weights[owners] * torch.from_numpy(right[rows]) * logits).sum()
            optimiser.zero_grad()
            torch.autograd.backward(loss / len(chains))
            optimiser.step()
            schedule.step()
    arrays = [part.detach().numpy() for layer in layers for part in (layer.weight.T, layer.bias)]
    scaled = arrays[0] / spread[:, None]
    return [scaled, arrays[1] - mean @ scaled, *arrays[2:4], arrays[4][:, 0], arrays[5]]


def fit_rounds(lessons: list[Lesson]) -> list[list[Array]]:
    networks = []
    inputs = [each.features for each in lessons]
    for number in range(ROUNDS):
        networks.append(fit_round(lessons, np.concatenate(inputs)))
        if number < ROUNDS - 1:
            inputs = [
                np.hstack((each.features, each.company.features(run(networks[-1], own))))
                for each, own in zip(lessons, inputs, strict=True)
            ]
    return networks


def save(folder: Path, typer: Network, lessons: list[Lesson]) -> None:
    networks = {"types": typer} | {f"round{n}": net for n, net in enumerate(fit_rounds(lessons))}
    arrays: dict[str, Array] = {
        f"{name}.{number}": np.ascontiguousarray(array, np.float32)
        for name, network in networks.items()
        for number, array in enumerate(network)
    }
    np.savez_compressed(folder / "ranker.npz", allow_pickle=False, **arrays)
    cases = [
        kea.Case(each.kea_scores, each.company.owners, each.right, each.strangers)
        for each in lessons
        if each.kea_scores is not None
    ]
    kea.grid_search(cases)[0].write(folder / "kea.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--out", type=Path, default=FOLDER)
    args = parser.parse_args()
    material = read_material(args.data)
    typer = fit_types(material)
    lessons = [each for pair in exercises(material) for each in study(*pair, typer)]
    print(Counter(each.source for each in lessons))
    save(args.out, typer, lessons)


if __name__ == "__main__":
    main()
