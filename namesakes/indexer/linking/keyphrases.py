"""AIDA's similarity between a mention's context and an entry's keyphrases."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from namesakes.indexer.linking.scene import Scene
from namesakes.kb import KnowledgeBase
from namesakes.text.bags import Array
from namesakes.text.folding import folded_words

_CLAUSE_BREAK = re.compile(r"[,.;:()]|\b(?:is|was|are|were|an?|the|and|who|which|that|in|by)\b")
_MOST_PHRASES = 200
_MOST_LINKS = 100
Keyphrase = dict[str, float]  # its words' weights


def cover_score(phrase: Keyphrase, places: Mapping[str, Sequence[int]]) -> float:
    """Matching words / length of their shortest cover * (their share of the weight) ** 2."""
    found = [places[word] for word in phrase if word in places]
    if not found:
        return 0.0
    share = sum(weight for word, weight in phrase.items() if word in places) / sum(phrase.values())
    shortest = 1 if len(found) == 1 else min(_cover(start, found) for own in found for start in own)
    return len(found) / shortest * share**2


def _cover(start: int, found: list[Sequence[int]]) -> float:
    if any(own[-1] < start for own in found):
        return float("inf")
    return max(own[bisect_left(own, start)] for own in found) - start + 1


class Keyphrases:
    """An entry's keyphrases, categories and linked titles, and its description's phrases."""

    def __init__(self, kb: KnowledgeBase, rarity: Callable[[str], float]) -> None:
        self._kb, self._rarity = kb, rarity
        self._of = lru_cache(20_000)(self._read)

    def _read(self, entry_id: str) -> list[Keyphrase]:
        entry = self._kb.entries([entry_id])[entry_id]
        texts = [*entry.keyphrases, *entry.categories]
        texts += _CLAUSE_BREAK.split(f"{entry.name}. {entry.description}. {entry.text[:1000]}")
        texts += [value for values in entry.properties.values() for value in values]
        texts += [linked.name for linked in self._kb.entries(entry.links[:_MOST_LINKS]).values()]
        phrases = (
            {word: weight for word in folded_words(text) if (weight := self._rarity(word))}
            for text in list(dict.fromkeys(texts))[:_MOST_PHRASES]
        )
        return [phrase for phrase in phrases if phrase]

    def similarity(self, scene: Scene) -> Array:
        """The context is the document less the words of the name itself."""
        everywhere: dict[str, list[int]] = defaultdict(list)
        (stretch,) = scene.stretches
        tokens = stretch.tagged.words[slice(*stretch.wide)]
        for place, word in enumerate(folded_words(" ".join(tokens))):
            everywhere[word].append(place)
        scores = []
        for chain, options in zip(scene.chains, scene.options, strict=True):
            own = set(folded_words(chain.name))
            places = {word: at for word, at in everywhere.items() if word not in own}
            for digest in options.digests:
                scores.append(sum(cover_score(phrase, places) for phrase in self._of(digest.id)))
        return np.array(scores, float)
