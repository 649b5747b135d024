"""Experiments on the resolver: its settings, its evidence, growth, and its confidence."""

import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import get_args
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from benchmarks.resolver.sets import SETS, LabelledSet, load_sets
from benchmarks.tables import print_table
from namesakes.evaluation.gold import chain_named
from namesakes.indexer.annotation import annotator
from namesakes.indexer.annotation.references import Filter, r_context
from namesakes.indexer.clues import TERM_BITS, Kind, pack, unpack
from namesakes.indexer.resolution.reclustering import Reclustered, recluster
from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.scorer import Scorer, load_scorer
from namesakes.records import Record
from namesakes.store import open_store
from namesakes.text.folding import name_key

Sets = dict[str, LabelledSet]
GRID = {
    "bias": (-2.25, -1.95, -1.65),
    "rare_surname": (0.7, 1.3),
    "rare_given": (0.0, 0.4),
    "dominance": (0.0, 0.5, 1.0),
    "few_documents": (0.0, 0.55),
    "ceiling": (0.6, 9.0),
}
FOLDS = 5
ABLATIONS = {
    "the document's words": [Kind.DOCUMENT_WORD],
    "other names": [Kind.DOCUMENT_NAME, Kind.CONTEXT_NAME],
    "the r-context and nearby words": [Kind.CONTEXT_WORD, Kind.NEAR_WORD, Kind.PHRASE],
    "role": [Kind.ROLE],
    "site": [Kind.SITE],
}


def _with(**settings: float) -> Scorer:
    scorer = load_scorer()
    return replace(scorer, settings=replace(scorer.settings, **settings))


def _row(title: str, sets: Sets, resolve: Callable[[LabelledSet], list[Record]]) -> list[object]:
    return [title, *(one.evaluate(resolve(one)).mean.f for one in sets.values())]


def tune(sets: Sets) -> None:
    """One setting for all sets, scored on names that had no part in choosing it."""
    grid = [dict(zip(GRID, values, strict=True)) for values in product(*GRID.values())]
    scores = [
        np.array(
            [[s.f for s in one.evaluate(one.resolved(_with(**p))).names.values()] for p in grid]
        )
        for one in sets.values()
    ]
    held_out: list[list[float]] = [[] for _ in sets]
    for fold in range(FOLDS):
        masks = [np.arange(table.shape[1]) % FOLDS == fold for table in scores]
        best = np.argmax(
            sum(t[:, ~mask].mean(axis=1) for t, mask in zip(scores, masks, strict=True))
        )
        for kept, table, mask in zip(held_out, scores, masks, strict=True):
            kept += table[best, mask].tolist()
    best = np.argmax(sum(table.mean(axis=1) for table in scores))
    rows: list[list[object]] = [["cross-validated by name", *map(fmean, held_out)]]
    rows.append([f"best on all names: {grid[best]}", *(float(t[best].mean()) for t in scores)])
    print_table(["B-cubed F", *sets], rows)


def versloot(labelled: LabelledSet) -> list[Record]:
    """His final rule (§7.5): chains whose most frequent name is the same are one entity."""
    records = labelled.copies()
    for record in records:
        for chain in record.chains:
            names = Counter(name_key(record.document.quote(span)) for span in chain.mentions)
            chain.entity = max(names, key=lambda name: (names[name], len(name.split())))
    return records


def _without(kinds: list[Kind]) -> Callable[[LabelledSet], list[Record]]:
    def edit(vector: bytes) -> bytes:
        rows, clues, weights = unpack([vector])
        kept = ~np.isin(clues >> TERM_BITS, kinds)
        return pack(rows[kept], clues[kept], weights[kept], 1)[0]

    return lambda labelled: labelled.resolved(load_scorer(), edit)


def ablation(sets: Sets) -> None:
    def rows() -> Iterator[list[object]]:
        yield _row("all evidence", sets, _without([]))
        for title, kinds in ABLATIONS.items():
            yield _row(f"without {title}", sets, _without(kinds))
        yield _row(
            "without how common the name is",
            sets,
            lambda s: s.resolved(_with(rare_surname=0, rare_given=0)),
        )
        yield _row(
            "without how many documents it has",
            sets,
            lambda s: s.resolved(_with(dominance=0, few_documents=0)),
        )
        yield _row("Versloot's final rule", sets, versloot)

    print_table(["B-cubed F", *sets], rows())


def filters(data: Path) -> None:
    """The resolver under each of the four r-context filters."""

    def row(kept: Filter) -> list[object]:
        with patch.object(annotator, "r_context", partial(r_context, kept=kept)):
            return _row(kept, load_sets(data), _without([]))

    print_table(["B-cubed F", *SETS], map(row, get_args(Filter)))


def in_batches(labelled: LabelledSet, batches: int, afresh: bool = False) -> list[Record]:
    records = labelled.copies()
    random.Random(0).shuffle(records)
    with tempfile.TemporaryDirectory() as folder:
        store = open_store(folder, create=True)
        with store.writer() as writer:
            for batch in range(batches):
                resolution = Resolution(store)
                resolution.place(sorted(records[batch::batches], key=lambda record: record.id))
                writer.commit(resolution.change())
            for change in recluster(store, Reclustered()) if afresh else ():
                writer.commit(change)
        records = list(store.scan())
        entities = {one.id: one.redirect or one.id for one in store.scan_entities()}
        store.close()
    for chain in (chain for record in records for chain in record.chains):
        chain.entity = entities[chain.entity]
    return records


def growth(sets: Sets) -> None:
    rows = [
        _row("one batch", sets, partial(in_batches, batches=1)),
        _row("ten batches", sets, partial(in_batches, batches=10)),
        _row("ten batches, then resolve", sets, partial(in_batches, batches=10, afresh=True)),
    ]
    print_table(["B-cubed F", *sets], rows)


def calibration(sets: Sets) -> None:
    """A decision is right if most of its cluster is that person, or a loner really is alone."""
    bands = defaultdict(list)
    for labelled in sets.values():
        records = {record.id: record for record in labelled.resolved(load_scorer())}
        decided = [
            (chain, label)
            for label in labelled.labels
            if label.document in records
            and (chain := chain_named(records[label.document], label.name))
        ]
        clusters = defaultdict(list)
        for chain, label in decided:
            clusters[chain.entity].append(label)
        sizes = Counter(person for _, label in decided for person in label.people)
        for chain, label in decided:
            others = [one for one in clusters[chain.entity] if one is not label]
            right = (
                fmean(bool(one.people & label.people) for one in others) >= 0.5
                if others
                else all(sizes[person] == 1 for person in label.people)
            )
            bands[min(9, max(5, int(chain.confidence * 10)))].append((chain.confidence, right))
    print_table(
        ["confidence", "decisions", "mean confidence", "share right"],
        (
            [f"0.{band} and up", len(pairs), *map(fmean, zip(*pairs, strict=True))]
            for band, pairs in sorted(bands.items())
        ),
    )
