"""Logits set by hand, for what the ranker's training texts cannot show it."""

import numpy as np

from namesakes.indexer.linking.context import Evidence
from namesakes.indexer.linking.scene import Scene
from namesakes.text.bags import Array

PLACED = 4.0  # the text names the entry's region, which an encyclopedia seldom abbreviates
_UNDESCRIBED = 0.8  # the text gives the person no role
_STAFF = 1.7  # a staff list is used on documents that name its people on any subject
_TELLING = 1.5  # nats from which a context is about some calling


def benefit_of_doubt(scene: Scene, evidence: Evidence) -> Array:
    """For people, the more the less their context says. It only weighs against "a stranger"."""
    leanings = [
        _UNDESCRIBED * (not chain.description)
        + _STAFF * any(digest.is_staff for digest in options.digests)
        if chain.type == "person"
        else 0
        for chain, options in zip(scene.chains, scene.options, strict=True)
    ]
    told = np.maximum.reduceat(evidence.told, scene.firsts)
    benefits: Array = (np.clip(1 - told / _TELLING, 0, 1) * leanings)[scene.owners]
    return benefits
