"""Builds a topic-property model from texts and the properties of those they are about."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma
from sklearn.cluster import KMeans
from sklearn.decomposition import LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfTransformer
from sklearn.preprocessing import normalize

from namesakes.errors import BadRequest
from namesakes.indexer.learning.profiles import fit_profiles
from namesakes.text.bags import Array, Bags, Vocabulary, WordWeights
from namesakes.text.profiles import damping
from namesakes.text.topics import ARRAYS, MANIFEST, Manifest

_MOST_WORDS = 40_000
_MOST_VALUES = 1000  # of one kind of property
_FEWEST_EXAMPLES = 3
_DOCUMENTS_SEEN = 200_000  # over all passes


class Example(NamedTuple):
    words: Sequence[str]  # folded
    properties: Collection[str] = ()  # keys, as "field:optics"


def choose_vocabulary(texts: Iterable[Sequence[str]], unwanted: Collection[str] = ()) -> Vocabulary:
    counts = Counter(word for words in texts for word in set(words))
    useful = [
        word
        for word, count in counts.items()
        if count > 1 and len(word) > 1 and not word[0].isdigit() and word not in unwanted
    ]
    return Vocabulary(sorted(useful, key=lambda word: (-counts[word], word))[:_MOST_WORDS])


def _matrix(bags: Bags, width: int, values: Array) -> csr_array:
    places = (bags.owners.astype(np.int32), bags.rows.astype(np.int32))
    return csr_array((values.astype(np.float32), places), shape=(bags.size, width))


def _clustered_counts(corpus: csr_array, count: int) -> Array:
    """Word counts in each of `count` clusters of similar documents."""
    reduction = TruncatedSVD(min(2 * count, *corpus.shape), n_iter=3, random_state=0)
    points = normalize(reduction.fit_transform(TfidfTransformer().fit_transform(corpus)))
    clusters = KMeans(count, n_init=1, max_iter=30, random_state=0).fit_predict(points)
    members = Bags(clusters, np.arange(len(clusters)), count)
    counts: Array = (_matrix(members, len(clusters), np.ones(len(clusters))) @ corpus).toarray()
    return counts


def fit_topics(vocabulary: Vocabulary, texts: Sequence[Sequence[str]], count: int) -> Array:
    """How often each word (a row) was put down to each topic."""
    bags = vocabulary.of_words(texts)
    present = _matrix(bags, len(vocabulary.words), np.ones(len(bags.rows)))
    # In any language, the words that are everywhere mark no topic.
    everywhere = present.mean(axis=0) > np.clip(3 / count, 0.1, 0.9)
    topical = ~everywhere & np.array([w not in ENGLISH_STOP_WORDS for w in vocabulary.words], bool)
    if topical.sum() < count:
        raise BadRequest(f"these documents share too few words to learn {count} topics from")
    corpus = present[np.random.default_rng(0).permutation(len(texts))][:, topical]
    lda = LatentDirichletAllocation(
        count,
        doc_topic_prior=0.1,
        topic_word_prior=0.02,
        learning_decay=0.51,
        learning_offset=3,
        batch_size=8192,
        total_samples=len(texts),
        max_doc_update_iter=30,
        mean_change_tol=3e-3,
        random_state=0,
    ).partial_fit(corpus[:1])
    # From a random start, a third of the topics end as jumbles of rare words.
    lda.components_ = start = _clustered_counts(corpus, count) + lda.topic_word_prior
    lda.exp_dirichlet_component_ = np.exp(digamma(start) - digamma(start.sum(1, keepdims=True)))
    for _ in range(int(np.clip(_DOCUMENTS_SEEN // len(texts), 1, 20))):
        lda.partial_fit(corpus)
    counts = np.zeros((len(vocabulary.words), count), np.float32)
    counts[topical] = np.maximum(lda.components_.T - lda.topic_word_prior, 0)
    return counts


def _marking_words(vocabulary: Vocabulary, counts: Array, shares: Array) -> list[list[str]]:
    """Frequent in the topic, and rare outside it."""
    best = np.argsort(-counts * np.sqrt(shares), axis=0, kind="stable")[:10]
    return [[vocabulary.words[row] for row in rows] for rows in best.T]


def _fit_kinds(
    words: csr_array, examples: Sequence[Example]
) -> tuple[list[str], Array, Array, Array]:
    width = words.shape[1]
    counts = Counter(key for example in examples for key in example.properties)
    usable = sorted(key for key, count in counts.items() if count >= _FEWEST_EXAMPLES)
    keys: list[str] = []
    parts = [(np.zeros((width, 0), np.float32), np.zeros(0, np.float32), np.zeros(0, np.float32))]
    for kind in sorted({key.split(":")[0] for key in usable}):
        own = [key for key in usable if key.startswith(f"{kind}:")]
        own = sorted(own, key=lambda key: -counts[key])[:_MOST_VALUES]
        if len(own) > 1:
            held = Vocabulary(own).of_words(example.properties for example in examples)
            labels = _matrix(held, len(own), np.ones(len(held.rows)))
            known = held.lengths() > 0
            parts.append(fit_profiles(words[known], labels[known]))
            keys += own
    weights, bias, priors = (np.hstack(part) for part in zip(*parts, strict=True))
    return keys, weights, bias, priors


def write_model(
    folder: Path,
    vocabulary: Vocabulary,
    topic_counts: Array,
    examples: Sequence[Example],
    countries: Mapping[str, str] | None = None,
) -> Manifest:
    """Fits the profiles to the examples and saves them with the topics."""
    shares = topic_counts / np.maximum(topic_counts.sum(axis=1, keepdims=True), 1e-9)
    topics = WordWeights.of(np.where(shares >= 0.04, shares, 0))
    bags = vocabulary.of_words(example.words for example in examples)
    words = _matrix(bags, len(vocabulary.words), damping(bags.lengths())[bags.owners])
    keys, weights, bias, priors = _fit_kinds(words, examples)
    held = Vocabulary(keys).of_words(example.properties for example in examples)
    corpora = _matrix(held, len(keys), np.ones(len(held.rows))).T @ (words @ shares)
    corpora /= np.maximum(corpora.sum(axis=1, keepdims=True), 1e-9)
    arrays: dict[str, Any] = {
        "bias": bias,
        "priors": priors,
        "property_topics": corpora.astype(np.float16),
    }
    for prefix, matrix in (("topic", topics), ("profile", WordWeights.of(weights))):
        arrays |= {f"{prefix}_{name}": array for name, array in matrix._asdict().items()}
    manifest = Manifest(
        "",
        " ".join(vocabulary.words),
        _marking_words(vocabulary, topic_counts, shares),
        keys,
        {
            name: people
            for name, people in (countries or {}).items()
            if f"nationality:{people}" in keys
        },
    )
    content = [msgspec.json.encode(manifest), *(array.tobytes() for array in arrays.values())]
    manifest.fingerprint = hashlib.sha256(b"".join(content)).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / ARRAYS, **arrays)
    (folder / MANIFEST).write_bytes(msgspec.json.encode(manifest))
    return manifest
