"""Reads the region that a text puts after a place: "Perth, Scotland", "Dover, Del."."""

import re

import numpy as np
from rapidfuzz.distance import LCSseq

from namesakes.indexer.linking.scene import Scene
from namesakes.text.bags import Array
from namesakes.text.folding import name_key

_REGION = re.compile(r" ?, (?=[^\Wa-z\d])(?P<short>(?: ?[A-Z][a-z]{0,4}\.){1,2})?")
_MENTIONS, _REACH = 3, 60


def placed_rows(scene: Scene) -> Array:
    """Whether each candidate's name ends in a region that the text gives too."""
    placed = np.zeros(len(scene.digests), bool)
    for number in np.flatnonzero(scene.sizes > 1).tolist():
        text, options = scene.texts[number].text, scene.options[number]
        for _, end in scene.chains[number].mentions[:_MENTIONS]:
            if not (found := _REGION.match(text, end)):
                continue
            following, short = name_key(text[end : end + _REACH]), name_key(found["short"] or "")
            for row, digest in enumerate(options.digests, int(scene.firsts[number])):
                before, key, region = digest.name_keys[0].partition(f"{options.key} ")
                if key and not before and digest.name.count(",") + digest.name.count("("):
                    in_full = f"{following} ".startswith(f"{region} ")
                    placed[row] |= in_full or _abbreviates(short.replace(" ", ""), region)
    return placed


def _abbreviates(letters: str, region: str) -> bool:
    return (
        len(letters) > 1
        and letters[0] == region[0]
        and LCSseq.similarity(letters, region) == len(letters)
    )
