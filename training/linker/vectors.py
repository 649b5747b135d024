"""Rebuilds the linker's word vectors: python -m training.linker.vectors

They start from WordLlama's token vectors and are tuned to tell, among a batch of entries, the
one that a passage is about. Needs torch, tokenizers, safetensors and wordllama.
"""

import argparse
import random
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from namesakes.indexer.linking.vectors import EMPHASIS, ENTRY_WORDS, FOLDER, SLOTS, neighbours
from namesakes.text.bags import Array
from namesakes.text.folding import folded_words, name_key
from namesakes.text.tokens import tokenize
from training.biographies import core, read_biographies, split_sentences
from training.corpus import DATA, read_rows
from training.linker.corpus import Page, read_openings, read_pages
from training.topics import HELD_OUT_FOLD, words_about

WORDS, SLOT_TOKENS, WIDTH = 70_000, 1200, 128
EPOCHS, BATCH, SHARPNESS = 4, 512, 14.0


class Pair(NamedTuple):
    context: list[str]
    entry: list[str]
    around: list[str]  # the tokens next to the name, where there is a name


def anchor_pairs(
    page: Page, openings: dict[str, str], chance: random.Random, share: float
) -> Iterator[Pair]:
    words, starts, ends, _ = tokenize(page.text, "en")
    for start, end, target in page.anchors:
        if chance.random() < share * (1 if page.text[start].isupper() else 0.25):
            first, last = bisect_right(ends, start), bisect_left(starts, end)
            reach = chance.choice((8, 15, 15, 40))
            context = words[max(first - reach, 0) : first] + words[last : last + reach]
            opening = openings.get(target, "")[: chance.choice((0, 120, 200, 300))]
            entry = folded_words(f"{target} {opening}")
            yield Pair(folded_words(" ".join(context)), entry, neighbours(words, first, last))


def read_pairs(data: Path) -> list[list[Pair]]:
    """In groups whose members are hard to tell apart; a batch comes from one group."""
    chance = random.Random(0)
    openings = read_openings(data)
    briefly, fully, leads = [], [], []
    anchors: list[Pair] = []
    people = read_biographies(data)
    for person in people:
        if person.fold != HELD_OUT_FOLD and len(person.sentences) > 1 and person.description:
            rest = person.sentences[1:]
            brief = folded_words(core(person.description))
            briefly.append(Pair(words_about(person, rest, 120), brief, []))
            passage = words_about(person, rest[chance.randrange(len(rest)) :][:2], 60)
            entry = chance.choice((person.description, f"{person.title} {person.sentences[0]}"))
            fully.append(Pair(passage, folded_words(entry), []))
    titles = {person.title for person in people}
    for page in read_pages(data, "wiki-leads"):
        opening, *rest = split_sentences(page.text) or [""]
        if rest and page.title not in titles:
            own = set(folded_words(page.title))
            context = [word for word in folded_words(" ".join(rest)) if word not in own]
            leads.append(Pair(context[:80], folded_words(f"{page.title} {opening}"), []))
    for name, share in (("wiki-anchors-2008", 1), ("wiki-anchors-2017", 1), ("wiki-schools", 0.5)):
        for page in read_pages(data, name):
            if not page.is_for_ranker:
                anchors += anchor_pairs(page, openings, chance, share)
    return [briefly, fully, leads, anchors]


def choose_spellings(data: Path) -> tuple[dict[str, str], Array]:
    """The commonest folded words with their commonest spellings, and which are often lower case."""
    counts: Counter[str] = Counter()
    names = ("biographies", "biographies-pantheon", "wiki-leads", "wiki-anchors-2008")
    for name in (*names, "news-bbc", "news-wikinews"):
        for row in read_rows(data / "train" / f"{name}.jsonl.gz"):
            weight = 4 if name.startswith("news") else 1
            counts.update(list(set(re.findall(r"\w+", row["text"][:3000]))) * weight)
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for spelling, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if (word := name_key(spelling)) and " " not in word:
            spellings.setdefault(word, spelling)
            totals[word] += count
    chosen = {word: spellings[word] for word, _ in totals.most_common(WORDS)}
    return chosen, np.array([counts[word] > 0.08 * totals[word] for word in chosen])


def pretrained(spellings: list[str]) -> Array:
    package = Path(str(distribution("wordllama").locate_file("wordllama")))
    pieces = load_file(package / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]
    tokenizer = Tokenizer.from_file(str(package / "tokenizers/l2_supercat_tokenizer_config.json"))
    encoded = tokenizer.encode_batch(spellings, add_special_tokens=False)
    table = np.stack([pieces[word.ids].astype(np.float32).sum(axis=0) for word in encoded])
    table /= np.array([len(word.ids) for word in encoded], np.float32)[:, None] ** 0.25
    scaled: Array = table / np.linalg.norm(table, axis=1).mean()
    return scaled


def padded(texts: list[list[str]], rows: dict[str, int], width: int) -> torch.Tensor:
    grid = np.full((len(texts), width), -1)
    for line, words in zip(grid, texts, strict=True):
        known = [rows[word] for word in words if word in rows][:width]
        line[: len(known)] = known
    return torch.from_numpy(grid)


def tune(groups: list[list[Pair]], words: list[str], tokens: list[str], start: Array) -> Array:
    """The table of `WordVectors`. A shared projection moves even the words that no pair holds."""
    torch.manual_seed(0)
    rows = {word: row for row, word in enumerate(words)}
    token_rows = {token: row for row, token in enumerate(tokens)}
    batches = []
    for pairs in groups:
        around = [[token_rows.get(token, len(tokens)) for token in pair.around] for pair in pairs]
        contexts = padded([pair.context for pair in pairs], rows, 120)
        entries = padded([pair.entry for pair in pairs], rows, ENTRY_WORDS)
        batches.append((contexts, entries, torch.tensor(around, dtype=torch.long)))
    base = torch.from_numpy(start)
    projection = torch.nn.Parameter(torch.eye(base.shape[1])[:, :WIDTH].clone())
    shifts = torch.nn.Embedding(len(words), WIDTH + 1, sparse=True)  # the last is a log weight
    torch.nn.init.zeros_(shifts.weight)
    slots = torch.nn.Parameter(torch.zeros(len(SLOTS), len(tokens) + 1, WIDTH))
    optimisers = [
        torch.optim.Adam([{"params": [projection], "lr": 1e-3}, {"params": [slots], "lr": 6e-3}]),
        torch.optim.Adagrad(shifts.parameters(), lr=0.04, initial_accumulator_value=0.3),
    ]

    def vectors(used: torch.Tensor) -> torch.Tensor:
        shift = shifts(used)
        result: torch.Tensor = (base[used] @ projection + shift[:, :-1]) * (3 * shift[:, -1:]).exp()
        return result

    def encode(grid: torch.Tensor, emphasis: torch.Tensor) -> torch.Tensor:
        kept = (grid >= 0) & (torch.rand(grid.shape) > 0.1)
        used, places = grid[kept].unique(return_inverse=True)
        offsets = kept.sum(1).cumsum(0) - kept.sum(1)
        weights = emphasis.expand(grid.shape)[kept]
        sums = functional.embedding_bag(
            places, vectors(used), offsets, mode="sum", per_sample_weights=weights
        )
        return functional.normalize(sums, dim=1)

    for epoch in range(EPOCHS):
        plan = [
            (data, part) for data in batches for part in torch.randperm(len(data[0])).split(BATCH)
        ]
        total = 0.0
        for step in torch.randperm(len(plan)).tolist():
            (contexts, entries, around_rows), part = plan[step]
            targets = encode(entries[part], torch.from_numpy(EMPHASIS))
            queries = SHARPNESS * encode(contexts[part], torch.ones(1))
            if around_rows.shape[1]:
                queries = queries + slots[torch.arange(len(SLOTS)), around_rows[part]].sum(1)
            logits, answers = queries @ targets.T, torch.arange(len(part))
            loss = functional.cross_entropy(logits, answers, reduction="sum")
            loss = loss + functional.cross_entropy(logits.T, answers, reduction="sum")
            torch.autograd.backward(loss / 2)
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            total += loss.item() / 2 / len(part)
        print(f"epoch {epoch + 1}: loss {total / len(plan):.3f}", flush=True)
    with torch.no_grad():
        table: Array = torch.cat([vectors(torch.arange(len(words))), slots.flatten(0, 1)]).numpy()
    return table


def save(folder: Path, words: list[str], tokens: list[str], table: Array, ordinary: Array) -> None:
    scales = np.maximum(np.abs(table).max(axis=1), 1e-9) / 31  # six bits a number compress well
    np.savez_compressed(
        folder / "vectors.npz",
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        slot_tokens=np.frombuffer(" ".join(tokens).encode(), np.uint8),
        table=(table / scales[:, None]).round().astype(np.int8),
        scales=scales.astype(np.float32),
        ordinary=ordinary,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--out", type=Path, default=FOLDER)
    args = parser.parse_args()
    groups = read_pairs(args.data)
    spellings, ordinary = choose_spellings(args.data)
    print(f"{sum(map(len, groups))} pairs", flush=True)
    counts = Counter(token for pairs in groups for pair in pairs for token in pair.around)
    words, tokens = list(spellings), [token for token, _ in counts.most_common(SLOT_TOKENS)]
    table = tune(groups, words, tokens, pretrained(list(spellings.values())))
    save(args.out, words, tokens, table, ordinary)


if __name__ == "__main__":
    main()
