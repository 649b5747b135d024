"""How well found clusters agree with true ones."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct
from scipy.optimize import linear_sum_assignment

# For one item: its found cluster, and the one or more people whom it is really about.
Labelled = tuple[Hashable, frozenset[str]]


class Scores(Struct):
    precision: float  # these three are B-cubed
    recall: float
    f: float
    purity: float
    inverse_purity: float
    micro_f1: float  # these two pair each true person with at most one cluster
    macro_f1: float


def harmonic(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def score(items: Sequence[Labelled]) -> Scores:
    """B-cubed is in the form of Amigó et al. (2009), which allows several true labels an item."""
    kinds = Counter(items)
    clusters = {found: number for number, found in enumerate(dict.fromkeys(f for f, _ in kinds))}
    people = sorted({person for _, true in kinds for person in true})
    counts = np.array(list(kinds.values()), dtype=float)
    in_cluster = np.eye(len(clusters))[[clusters[found] for found, _ in kinds]]
    is_about = np.array([[person in true for person in people] for _, true in kinds], dtype=float)

    together, shared = in_cluster @ in_cluster.T, is_about @ is_about.T
    precisions = (together * (shared > 0)) @ counts / (together @ counts)
    recalls = (together * (shared > 0) / np.maximum(shared, 1)) @ counts / ((shared > 0) @ counts)
    precision, recall = (float(np.average(each, weights=counts)) for each in (precisions, recalls))

    overlap = (in_cluster * counts[:, None]).T @ is_about
    found_sizes, true_sizes = counts @ in_cluster, counts @ is_about
    rows, columns = linear_sum_assignment(overlap, maximize=True)
    hits = overlap[rows, columns]
    return Scores(
        precision,
        recall,
        harmonic(precision, recall),
        purity=float(overlap.max(axis=1).sum() / found_sizes.sum()),
        inverse_purity=float(overlap.max(axis=0).sum() / true_sizes.sum()),
        micro_f1=float(2 * hits.sum() / (found_sizes.sum() + true_sizes.sum())),
        macro_f1=float((2 * hits / (found_sizes[rows] + true_sizes[columns])).sum() / len(people)),
    )


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return Scores(
        *(fmean(getattr(one, name) for one in scores) for name in Scores.__struct_fields__)
    )
