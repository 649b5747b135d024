"""What the words of a document say for and against each candidate."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from namesakes.indexer.linking.digests import NO_PROPERTY, term
from namesakes.indexer.linking.scene import Scene
from namesakes.indexer.linking.vectors import WordVectors, unit
from namesakes.records import Span
from namesakes.text.bags import UNKNOWN, Array, Bags, ranges
from namesakes.text.folding import folded_words
from namesakes.text.tagged import Tagged
from namesakes.text.topics import TopicModel

_NEAR = 8  # tokens on each side of a name
_NEAR_MENTIONS = 4
_CACHED_TOKENS = 300_000
# Each chain has a row of each of these, and after them all comes one for the document.
_R_CONTEXT, _BESIDE, _OWN, _VIEWS = range(4)
_VECTOR, _TERM, _TOPIC = range(3)


class Evidence(NamedTuple):
    """Each has a row for each candidate."""

    meaning: Array  # cosines with the r-context, nearby words, document and description, and more
    overlap: Array  # of its name's words, then of its text's, with the same three
    properties: Array  # log-likelihood ratios for nationality and the rest; see `_properties`

    @property
    def shared_words(self) -> Array:
        """How much of the entry's name and text the document holds, besides the name."""
        total: Array = np.expm1(self.overlap[:, 5]) + np.expm1(self.overlap[:, 12])
        return total

    def fit(self, rows: Array) -> Array:
        """Whether the context clearly backs the other properties, nationality, words, subject."""
        measures = (self.properties[rows, :2], self.overlap[rows, 8:9], self.meaning[rows, :1])
        backed: Array = np.hstack(measures) > (1, 1, 0.5, 0.25)
        return backed


class _Codes(dict[str, int]):
    """Numbers the tokens met so far, and keeps for each its vector's row, term and topic row."""

    def __init__(self, vectors: WordVectors, topics: TopicModel) -> None:
        self._vocabularies = vectors.vocabulary.rows, topics.vocabulary.rows
        self.table = np.zeros((3, 1024), np.int64)

    def __missing__(self, token: str) -> int:
        code = self[token] = len(self)
        if code == self.table.shape[1]:
            self.table = np.tile(self.table, 2)
        word = max(folded_words(token), key=len, default="")
        in_vectors, in_topics = (rows.get(word, UNKNOWN) for rows in self._vocabularies)
        self.table[:, code] = in_vectors, term(word), in_topics
        return code

    def read(self, tokens: list[str]) -> Array:
        if len(self) > _CACHED_TOKENS:
            self.clear()
        codes = np.fromiter(map(self.__getitem__, tokens), np.int64, len(tokens))
        return self.table.take(codes, axis=1)


class Reader:
    def __init__(self, vectors: WordVectors, topics: TopicModel) -> None:
        self._vectors, self._topics = vectors, topics
        self._codes = _Codes(vectors, topics)
        self._latest: tuple[Tagged, Array] | None = None  # a long document has many scenes

    def read(self, scene: Scene) -> Evidence:
        tagged = scene.tagged
        if not self._latest or self._latest[0] is not tagged:
            self._latest = tagged, self._codes.read(tagged.words)
        views, tokens = _views(scene)
        codes = self._latest[1].take(tokens, axis=1)
        # The shipped models know English; shared spellings still count in any language.
        if tagged.lang != "en":
            codes[_VECTOR] = UNKNOWN
            if self._topics.is_shipped:
                codes[_TOPIC] = UNKNOWN
        return Evidence(
            self._meaning(scene, views, codes[_VECTOR]),
            _overlap(scene, views, codes[_TERM]),
            self._properties(scene, views, codes[_TOPIC]),
        )

    def _meaning(self, scene: Scene, views: Array, rows: Array) -> Array:
        count, vectors = len(scene.chains), self._vectors
        known = rows != UNKNOWN
        lengths = np.bincount(views[known], minlength=_VIEWS * count + 1).tolist()
        more: list[int] = []
        english, in_vectors = scene.tagged.lang == "en", vectors.vocabulary.rows
        for chain in scene.chains:
            words = folded_words(chain.description) if english and chain.description else ()
            described = [in_vectors[word] for word in words if word in in_vectors]
            more += described
            lengths.append(len(described))
        for mentions in scene.mentions:
            used = mentions[:_NEAR_MENTIONS] if english else ()
            slots = [row for span in used for row in vectors.slot_rows(scene.tagged.words, *span)]
            more += slots
            lengths.append(len(slots))
        columns = np.concatenate((rows[known], more), dtype=np.int32, casting="unsafe")
        offsets = np.cumsum([0, *lengths], dtype=np.int32)
        bags = (np.ones(len(columns), np.float32), columns, offsets)
        sums = csr_array(bags, shape=(len(lengths), len(vectors.table))) @ vectors.table
        sums[_OWN * count : _VIEWS * count] = sums[_VIEWS * count] - sums[_OWN * count :][:count]
        sums = np.delete(sums, _VIEWS * count, axis=0)
        units, norms = unit(sums)
        # Slots were trained as logits, so their length is their confidence.
        units[-count:] = sums[-count:] / np.maximum(lengths[-count:], 1).astype(np.float32)[:, None]
        by_chain = units.reshape(-1, count, vectors.width).transpose(1, 2, 0)
        cosines = (scene.vectors @ by_chain[scene.owners]).reshape(len(scene.owners), -1)
        return np.hstack((cosines, np.log1p(norms[:-count]).reshape(-1, count).T[scene.owners]))

    def _properties(self, scene: Scene, views: Array, rows: Array) -> Array:
        """By r-context and document: the other kinds' ratio, nationality's, and the best possible.

        Last, whether the entry has any of either.
        """
        columns = scene.gather("properties")
        held = columns[:, :, :1] != NO_PROPERTY
        if not held.any():
            return np.zeros((len(columns), 10), np.float32)
        count, profiles = len(scene.chains), self._topics.profiles
        read = (views < count) | (views == _VIEWS * count)
        bags = Bags.of(np.minimum(views[read], count), rows[read], count + 1)
        chances = profiles.probabilities(bags)
        ratios = np.full((count + 1, len(profiles.keys) + 1), -99, np.float32)
        ratios[:, :-1] = np.log(chances / profiles.priors + 1e-3) * (bags.lengths() > 0)[:, None]
        sorts = np.array([(k != "nationality", k == "nationality") for k in profiles.kinds], "f4")
        sureness = np.maximum.reduceat(chances, profiles.firsts, axis=1) @ sorts
        has = held[:, :, 0] @ sorts > 0
        parts = []
        for bag in (scene.owners, np.full(len(columns), count)):
            best = ratios[bag[:, None, None], columns].max(axis=2) * held[:, :, 0]
            parts += [best @ sorts, sureness[bag] * has]
        return np.hstack((*parts, has))


def _views(scene: Scene) -> tuple[Array, Array]:
    """The view of each token read, in order, and its index. Only `_OWN` holds the name itself."""
    count, size = len(scene.chains), len(scene.tagged.words)
    beside: list[list[Span]] = [
        [(max(0, first - _NEAR), min(size, last + _NEAR)) for first, last in each[:_NEAR_MENTIONS]]
        for each in scene.mentions
    ]
    groups = (*scene.contexts, *beside, *scene.mentions, [scene.wide])
    spans = np.array([(view, *span) for view, each in enumerate(groups) for span in each])
    lengths = np.maximum(spans[:, 2] - spans[:, 1], 0)
    views, tokens = spans[:, 0].repeat(lengths), ranges(spans[:, 1], lengths)
    kinds, chains = np.divmod(views, count)
    own = kinds == _OWN
    bearer = np.full(size, -1, np.int8)
    bearer[tokens[own]] = chains[own]
    in_wide = (tokens >= scene.wide[0]) & (tokens < scene.wide[1])
    kept = np.where(own, in_wide, (bearer[tokens] != chains) | (kinds == _VIEWS))
    return views[kept], tokens[kept]


def _overlap(scene: Scene, views: Array, terms: Array) -> Array:
    count, rows = len(scene.chains), len(scene.owners)
    seen = np.sort(np.append(views << 32 | terms, 1 << 62))
    sides, wanted = scene.gather("terms").T
    rarities = scene.gather("rarities")
    chains = np.arange(count).repeat([len(each.rarities) for each in scene.options])
    sides = sides + 2 * scene.firsts[chains]
    totals = np.bincount(sides, rarities, 2 * rows)
    found = [np.log1p(totals)]
    for view in (chains + _R_CONTEXT * count, chains + _BESIDE * count, _VIEWS * count):
        keys = view << 32 | wanted
        matched = np.bincount(sides, rarities * (seen[seen.searchsorted(keys)] == keys), 2 * rows)
        found += [np.log1p(matched), matched / (totals + 0.01)]
    return np.array(found, np.float32).T.reshape(rows, -1)
