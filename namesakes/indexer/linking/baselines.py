"""Methods that go by one kind of evidence."""

from math import sqrt

import numpy as np

from namesakes.indexer.linking.digests import NO_PROPERTY, Digest, told_of
from namesakes.indexer.linking.methods import Choice
from namesakes.indexer.linking.scene import Scene
from namesakes.kb import KnowledgeBase
from namesakes.records import Weights
from namesakes.text.topics import TopicModel

_KEPT_TOPICS = 10
_LEAST_COSINE = 0.15


class Prior:
    """The most common meaning of each name."""

    def choose(self, scene: Scene) -> list[Choice | None]:
        priors = scene.priors[scene.firsts].tolist()
        return [
            Choice(row, prior, f"the most common meaning of this name ({prior:.0%})")
            for row, prior in zip(scene.firsts.tolist(), priors, strict=True)
        ]


def cosine(one: Weights, other: Weights) -> float:
    lengths = sqrt(sum(v * v for v in one.values()) * sum(v * v for v in other.values()))
    return sum(v * other.get(key, 0) for key, v in one.items()) / lengths if lengths else 0.0


class Topics:
    """Glaser (ch. 4): the r-context's ten strongest topics against those of the properties."""

    def __init__(self, topics: TopicModel, kb: KnowledgeBase) -> None:
        self._topics, self._kb = topics, kb

    def choose(self, scene: Scene) -> list[Choice | None]:
        pairs = zip(scene.owners, scene.digests, strict=True)
        cosines = np.array([cosine(scene.chains[c].topics, self._of(each)) for c, each in pairs])
        return [
            Choice(row, float(cosines[row]), f"its topics agree (cosine {cosines[row]:.2f})")
            if cosines[row] >= _LEAST_COSINE
            else None
            for row in scene.best(cosines).tolist()
        ]

    def _of(self, digest: Digest) -> Weights:
        held = [kind[kind != NO_PROPERTY] for kind in digest.properties]
        corpora = [self._topics.property_topics[kind].mean(axis=0) for kind in held if len(kind)]
        if not corpora:
            return self._topics.vector(told_of(self._kb.entries([digest.id])[digest.id]))
        shares = np.mean(corpora, axis=0)
        strongest = np.argsort(-shares, kind="stable")[:_KEPT_TOPICS]
        return {str(topic): float(shares[topic]) for topic in strongest}
