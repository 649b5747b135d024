"""What the words of a document say for and against each candidate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from namesakes.indexer.linking.digests import NO_PROPERTY
from namesakes.indexer.linking.passages import NEAR_MENTIONS, Passages, View, gather_passages
from namesakes.indexer.linking.scene import Scene
from namesakes.indexer.linking.vectors import WordVectors, cosines, unit
from namesakes.indexer.linking.words import TERM, TERMS, TOPIC, VECTOR, WordCodes
from namesakes.text.bags import UNKNOWN, Array, Bags, distinct
from namesakes.text.tagged import Tagged
from namesakes.text.topics import TopicModel, load_topics

_NAME, _TEXT = 0, 9  # where their columns start in `Evidence.overlap`
_PROPERTY_FEATURES = 20
_USUAL_ENTROPY = 3.0  # of a kind's values, in nats


class Evidence(NamedTuple):
    """Each has a row for each candidate."""

    vectors: Array  # the entry's unit vector; without the mention's words; without nationality too
    meaning: Array  # cosines with the r-context and other passages, and what qualifies them
    overlap: Array  # of its name's words, then of its text's; see `_overlap`
    properties: Array  # see `Reader._properties`

    @property
    def shared_words(self) -> Array:
        """How much of the entry's name and text the document holds, besides the name."""
        total: Array = np.expm1(self.overlap[:, [_NAME + 7, _TEXT + 7]]).sum(axis=1)
        return total

    @property
    def told(self) -> Array:
        """How far the r-context moves the profiles, in nats; 0 for an entry without properties."""
        return self.properties[:, 4]

    def fit(self, rows: Array) -> Array:
        """Whether the context clearly backs the other properties, nationality, words, subject."""
        measures = (self.properties[:, :2], self.overlap[:, _TEXT + 1], self.meaning[:, 0])
        backed: Array = np.column_stack(measures)[rows] > (1, 1, 0.5, 0.25)
        return backed


class _EntryWords(NamedTuple):
    """The words of all candidates."""

    rows: Array
    chains: Array
    slots: Array
    vector_rows: Array
    emphasis: Array
    rarities: Array  # in the name, and in the text


class Reader:
    def __init__(self, vectors: WordVectors, codes: WordCodes, topics: TopicModel) -> None:
        self._vectors, self._codes, self._topics = vectors, codes, topics
        self._latest: tuple[Tagged, Array] | None = None  # a long document has many scenes
        self._slots = np.zeros(TERMS, np.int32)  # all 0 between calls
        shipped = load_topics()
        nations = vectors.vocabulary.of_words(
            phrase.split() for phrase in (*shipped.values("nationality"), *shipped.countries)
        )
        self._is_nation = np.zeros(len(vectors.rarities), bool)
        self._is_nation[nations.rows] = True
        callings = vectors.vocabulary.of_words(map(str.split, sorted(shipped.values("profession"))))
        self._callings, _ = unit(vectors.sums(*callings))

    def read(self, scene: Scene) -> Evidence:
        passages = gather_passages(scene, self._encode, self._encode_text)
        words, slots, width = self._entry_words(scene, passages)
        own = _holds((len(scene.chains), width), slots, passages.names, passages.mentions)
        passages = passages._replace(
            context=passages.context.without(own, slots), beside=passages.beside.without(own, slots)
        )
        is_own = own[words.chains, words.slots]
        vectors, lengths = self._entry_vectors(scene, words, is_own)
        return Evidence(
            vectors,
            np.hstack((self._meaning(scene, passages, vectors), np.log1p(lengths))),
            _overlap(
                scene, passages, slots, width, words._replace(rarities=words.rarities * ~is_own)
            ),
            self._properties(scene, passages),
        )

    def _encode(self, tokens: Sequence[str], lang: str) -> Array:
        codes = self._codes.read(tokens)
        # The shipped models know English; shared spellings still count in any language.
        if lang != "en":
            codes[:, VECTOR] = UNKNOWN
            if self._topics.is_shipped:
                codes[:, TOPIC] = UNKNOWN
        return codes

    def _encode_text(self, tagged: Tagged) -> Array:
        if not self._latest or self._latest[0] is not tagged:
            self._latest = tagged, self._encode(tagged.words, tagged.lang)
        return self._latest[1]

    def _entry_words(self, scene: Scene, passages: Passages) -> tuple[_EntryWords, Array, int]:
        """With each token's slot, and how many there are: one for each of their terms, and 0."""
        tables = [digest.words for digest in scene.digests]
        table = np.concatenate(tables)
        terms, token_terms = table[:, 0].astype(np.int32), passages.codes[:, TERM]
        named = (token_terms[view.tokens] for view in (passages.names, passages.mentions))
        wanted = distinct(np.concatenate((terms, *named)))
        self._slots[wanted] = np.arange(1, len(wanted) + 1)
        entry_slots, slots = self._slots[terms], self._slots[token_terms]
        self._slots[wanted] = 0
        rows = np.arange(len(tables)).repeat([len(each) for each in tables])
        vector_rows = table[:, 1].astype(np.int32)
        words = (rows, scene.owners[rows], entry_slots, vector_rows, table[:, 2], table[:, 3:].T)
        return _EntryWords(*words), slots, len(wanted) + 1

    def _entry_vectors(self, scene: Scene, words: _EntryWords, own: Array) -> tuple[Array, Array]:
        size = len(scene.digests)
        sums = [np.array([digest.vector for digest in scene.digests])]
        # Namesakes are often compatriots, so a calling is also weighed by itself.
        for gone in (own, self._is_nation[words.vector_rows] & ~own):
            part = words.rows[gone], words.vector_rows[gone], size, words.emphasis[gone]
            sums.append(sums[-1] - self._vectors.sums(*part))
        units, lengths = unit(np.stack(sums, axis=1).reshape(len(sums) * size, -1))
        return units.reshape(size, len(sums), -1), lengths.reshape(size, -1)

    def _meaning(self, scene: Scene, passages: Passages, entries: Array) -> Array:
        count, vectors, rows = len(scene.chains), self._vectors, passages.codes[:, VECTOR]

        def add(view: View, size: int = count) -> Array:
            return vectors.sums(view.owners, rows[view.tokens], size)

        whole = add(passages.wide, len(scene.stretches))[scene.stretch_of]
        sums = (add(passages.context), add(passages.beside), whole - add(passages.mentions))
        units, lengths = zip(*map(unit, (*sums, add(passages.description))), strict=True)
        around = [
            [row for span in spans[:NEAR_MENTIONS] for row in vectors.slot_rows(text.words, *span)]
            if text.lang == "en"
            else []
            for text, spans in zip(scene.texts, scene.mentions, strict=True)
        ]
        sizes = np.array([len(each) for each in around])
        owners, slots = np.arange(count).repeat(sizes), [row for each in around for row in each]
        # Slots were trained as logits, so their length is their confidence.
        shares = 1 / sizes[owners].astype(np.float32)
        neighbours = vectors.sums(owners, np.array(slots, np.int32), count, shares)
        alike = cosines(entries, np.stack((*units, neighbours), axis=1), scene.owners)
        # A poor fit says most where the text would fit some other calling well.
        rivals = [(units[view] @ self._callings.T).max(axis=1) for view in (0, -1)]
        return np.hstack((alike, np.array((*np.log1p(lengths), *rivals)).T[scene.owners]))

    def _properties(self, scene: Scene, passages: Passages) -> Array:
        """By r-context, document and description, for the other kinds and for nationality: the
        log-likelihood ratio, the highest chance of any value, and how much the passage tells.

        Last, whether the entry has any of either.
        """
        profiles = self._topics.profiles
        result = np.zeros((len(scene.digests), _PROPERTY_FEATURES), np.float32)
        columns = np.array([digest.properties for digest in scene.digests])
        sorts = np.array([(k != "nationality", k == "nationality") for k in profiles.kinds], "f4")
        held = (columns[:, :, 0] != NO_PROPERTY).astype(np.float32)
        has = held @ sorts.reshape(-1, 2) > 0
        # The profiles were learned from lives, and reading by them is dear.
        is_person = np.array([chain.type == "person" for chain in scene.chains])[scene.owners]
        rows = np.flatnonzero(np.where(is_person, has.any(axis=1), has[:, 0]))
        if not len(rows):
            return result
        chains, parts = scene.owners[rows], []
        # Among three departments no ratio can be as high as among five hundred professions.
        entropies = -np.add.reduceat(profiles.priors * np.log(profiles.priors), profiles.firsts)
        scales = np.clip(_USUAL_ENTROPY / entropies, 1, 4)[profiles.kind_of]
        for view, owners, size in (
            (passages.context, chains, len(scene.chains)),
            (passages.wide, scene.stretch_of[chains], len(scene.stretches)),
            (passages.description, chains, len(scene.chains)),
        ):
            bags = Bags.of(view.owners, passages.codes[view.tokens, TOPIC], size)
            wanted = (np.bincount(owners, minlength=size) > 0) & (bags.lengths() > 0)
            part = np.zeros((len(rows), 6), np.float32)
            if (read := wanted[owners]).any():
                bag, own = wanted.cumsum()[owners[read]] - 1, rows[read]
                chances = profiles.probabilities(bags.only(wanted))
                ratios = np.log(chances / profiles.priors + 1e-3) * scales
                values = ratios[bag[:, None, None], columns[own]]
                best = np.where(columns[own] == NO_PROPERTY, -99, values).max(axis=2)
                sureness = np.maximum.reduceat(chances, profiles.firsts, axis=1)[bag]
                told = np.add.reduceat(chances * ratios, profiles.firsts, axis=1)[bag]
                part[read] = np.hstack(
                    [each * held[own] @ sorts for each in (best, sureness, told)]
                )
            parts.append(part)
        result[rows] = np.hstack((*parts, has[rows]))
        return result


def _overlap(
    scene: Scene, passages: Passages, slots: Array, width: int, words: _EntryWords
) -> Array:
    """For name and text: their weight, then the weight and share found in each passage."""
    size = len(scene.digests)
    found = [
        _holds((len(scene.chains), width), slots, *views)[words.chains, words.slots]
        for views in (
            [passages.context],
            [passages.beside],
            [passages.adjacent, passages.description],
        )
    ]
    anywhere = _holds((len(scene.stretches), width), slots, passages.wide)
    found.append(anywhere[scene.stretch_of[words.chains], words.slots])
    columns = []
    for rarities in words.rarities:
        totals = np.bincount(words.rows, rarities, size)
        columns.append(np.log1p(totals))
        for there in map(np.flatnonzero, found):
            matched = np.bincount(words.rows[there], rarities[there], size)
            columns += [np.log1p(matched), matched / (totals + 0.01)]
    return np.array(columns, np.float32).T


def _holds(shape: tuple[int, int], slots: Array, *views: View) -> Array:
    """For each owner of the views and each slot, whether any of its tokens has that."""
    table = np.zeros(shape, bool)
    for view in views:
        table[view.owners, slots[view.tokens]] = True
    return table
