"""Fits the profiles of one kind of property: a sparse softmax over bags of words."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from namesakes.text.bags import Array

_MOST_WEIGHTS = 250_000
_MOST_A_WORD = 32  # or "the" would have a weight in every profile, and cost the most to read
_EPOCHS = 3
_FEWEST_STEPS = 60
_BATCH = 1024
_RATE = 0.9
_CAUTION = 0.02  # keeps a word's first sighting from getting a full step


def fit_profiles(words: csr_array, labels: csr_array) -> tuple[Array, Array, Array]:
    """Weights (words by properties), bias and priors. An example's labels share its mass.

    scikit-learn's softmax takes neither several labels an example nor a budget of weights.
    """
    targets = csr_array(labels / labels.sum(axis=1)[:, None], dtype=np.float32)
    priors = targets.mean(axis=0)
    bias = np.log(priors).astype(np.float32)
    weights = np.zeros((words.shape[1], labels.shape[1]), np.float32)
    _descend(words, targets, weights, bias, np.ones(weights.shape, bool))
    importance = np.abs(weights) * np.asarray((words > 0).sum(axis=0))[:, None] ** 0.25
    if labels.shape[1] > _MOST_A_WORD:
        importance *= importance >= np.sort(importance, axis=1)[:, [-_MOST_A_WORD]]
    spare = max(importance.size - _MOST_WEIGHTS, 0)
    kept = importance > (np.partition(importance.ravel(), spare)[spare] if spare else 0)
    weights[:] = 0
    _descend(words, targets, weights, bias, kept)
    return weights, bias, priors.astype(np.float32)


def _descend(
    words: csr_array, targets: csr_array, weights: Array, bias: Array, free: Array
) -> None:
    """AdaGrad on the `free` weights, in place."""
    random = np.random.default_rng(0)
    squares = np.full(weights.shape, _CAUTION, np.float32)
    bias_squares = np.ones(len(bias), np.float32)
    count = words.shape[0]
    for _ in range(_EPOCHS):
        steps = min(count, max(_FEWEST_STEPS, count // _BATCH))
        for batch in np.array_split(random.permutation(count), steps):
            examples = words[batch]
            errors = softmax(examples @ weights + bias, axis=1) - targets[batch].toarray()
            seen = np.unique(examples.indices)
            slope = (examples[:, seen].T @ errors) * free[seen]
            squares[seen] += slope**2
            weights[seen] -= _RATE * slope / np.sqrt(squares[seen])
            bias_squares += errors.sum(axis=0) ** 2
            bias -= 0.2 * errors.sum(axis=0) / np.sqrt(bias_squares)
