"""What the words around a name say of its bearer's profession, nationality and the like."""

from collections.abc import Container, Mapping, Sequence
from itertools import pairwise

import numpy as np

from namesakes.records import Weights
from namesakes.text.bags import Array, Bags, WordWeights
from namesakes.text.folding import name_key

_SUPPORTED = 0.35
_LONGEST_PHRASE = 4


def property_key(kind: str, value: str) -> str:
    """As in "profession:film director". Keys hold no dots, which Elasticsearch forbids."""
    return f"{name_key(kind)}:{name_key(value)}"


def damping(lengths: Array) -> Array:
    """Words are not independent witnesses: the evidence of n of them grows as the root of n."""
    damped: Array = 1 / np.sqrt(lengths + 8.0)
    return damped


def find_phrases(words: Sequence[str], phrases: Container[str]) -> list[str]:
    """The phrases among folded words, left to right; of those that overlap, the longest."""
    found, start = [], 0
    while start < len(words):
        for end in range(min(len(words), start + _LONGEST_PHRASE), start, -1):
            if (phrase := " ".join(words[start:end])) in phrases:
                found.append(phrase)
                break
        start = end
    return found


class Profiles:
    """A profile of word weights for each property; those of one kind compete in a softmax."""

    def __init__(
        self,
        keys: Sequence[str],
        weights: WordWeights,
        bias: Array,
        priors: Array,
        synonyms: Mapping[str, str],
    ) -> None:
        self.keys = keys  # those of a kind stand together
        self.priors = priors
        self.columns = {key: column for column, key in enumerate(keys)}
        self._weights = weights._replace(weights=weights.weights.astype(np.float32))
        self._bias = bias
        kinds = [key.split(":")[0] for key in keys]
        self.kinds = list(dict.fromkeys(kinds))
        self.kind_of = [self.kinds.index(kind) for kind in kinds]  # by column
        self.firsts = [kinds.index(kind) for kind in self.kinds]  # each kind's first column
        self._phrases = {key.split(":")[1]: column for key, column in self.columns.items()}
        self._phrases |= {phrase: self.columns[key] for phrase, key in synonyms.items()}
        self.parts = {word for phrase in self._phrases for word in phrase.split()}

    def probabilities(self, bags: Bags) -> Array:
        """A row for each bag and a column for each of `keys`."""
        width = len(self.keys)
        lengths, columns, weights = self._weights.select(bags.rows)
        cells = (bags.owners * width).repeat(lengths) + columns
        sums = np.bincount(cells, weights, bags.size * width).reshape(bags.size, width)
        logits = (sums * damping(bags.lengths())[:, None] + self._bias).astype(np.float32)
        odds: Array = np.exp(np.minimum(logits, 60))
        for first, last in pairwise([*self.firsts, width]):
            odds[:, first:last] /= odds[:, first:last].sum(axis=1, keepdims=True)
        return odds

    def supported(self, bags: Bags) -> list[Weights]:
        """For each bag, the properties that are likely, and more so than before reading it."""
        found: list[Weights] = [{} for _ in range(bags.size)]
        chances = self.probabilities(bags)
        owners, columns = (chances > np.maximum(_SUPPORTED, (1 + 3 * self.priors) / 4)).nonzero()
        values = chances[owners, columns].astype(float).round(2).tolist()
        for owner, column, value in zip(owners.tolist(), columns.tolist(), values, strict=True):
            found[owner][self.keys[column]] = value
        return found

    def named_in(self, words: Sequence[str]) -> list[int]:
        """The columns of the properties that folded words such as "dutch singer" name."""
        phrases = find_phrases([word for word in words if word in self.parts], self._phrases)
        return list(dict.fromkeys(self._phrases[phrase] for phrase in phrases))
