"""The tokens that are read for each chain of a scene."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from namesakes.indexer.linking.scene import Scene
from namesakes.records import Span
from namesakes.text.bags import Array, ranges
from namesakes.text.folding import folded_words
from namesakes.text.tagged import Tagged

NEAR_MENTIONS = 4
_BESIDE, _ADJACENT = 8, 3  # tokens on each side of a name


class View(NamedTuple):
    """Token `tokens[i]` is read for `owners[i]`. Sorted by owner."""

    owners: Array
    tokens: Array

    @classmethod
    def of(cls, spans: Sequence[Sequence[Span]], bounds: Array, reach: int = 0) -> View:
        """Each owner's spans count from the first of its `bounds`, and are cut to fit them."""
        owners = np.arange(len(spans)).repeat([len(each) for each in spans])
        ends = np.array([end for each in spans for span in each for end in span], np.int64)
        limits = bounds[owners]
        wanted = ends.reshape(-1, 2) + limits[:, :1] + (-reach, reach)
        firsts, lasts = wanted.clip(limits[:, :1], limits[:, 1:]).T
        lengths = np.maximum(lasts - firsts, 0)
        return cls(owners.repeat(lengths), ranges(firsts, lengths))

    def only(self, kept: Array) -> View:
        return View(self.owners[kept], self.tokens[kept])

    def without(self, unwanted: Array, slots: Array) -> View:
        return self.only(~unwanted[self.owners, slots[self.tokens]])


class Passages(NamedTuple):
    """`wide` is owned by stretches, the others by chains."""

    codes: Array  # a row for each token; see `WordCodes.read`
    wide: View
    context: View
    beside: View
    adjacent: View
    mentions: View  # those within `wide`
    names: View
    description: View


def gather_passages(
    scene: Scene,
    encode: Callable[[Sequence[str], str], Array],
    encode_text: Callable[[Tagged], Array],
) -> Passages:
    parts: list[Array] = []
    bounds, size, latest = [], 0, None
    for tagged, _, _ in scene.stretches:
        if tagged is not latest:
            parts.append(encode_text(latest := tagged))
            size += len(tagged.words)
        bounds.append((size - len(tagged.words), size))
    by_stretch = np.array(bounds)
    by_chain = by_stretch[scene.stretch_of]
    wides = np.array([each.wide for each in scene.stretches])
    mentions = View.of(scene.mentions, by_chain)
    firsts, lasts = (wides + by_stretch[:, :1])[scene.stretch_of[mentions.owners]].T
    first_few = [each[:NEAR_MENTIONS] for each in scene.mentions]
    views = [
        View.of([[each.wide] for each in scene.stretches], by_stretch),
        View.of(scene.contexts, by_chain),
        View.of(first_few, by_chain, _BESIDE),
        View.of(first_few, by_chain, _ADJACENT),
        mentions.only((firsts <= mentions.tokens) & (mentions.tokens < lasts)),
    ]
    descriptions = [
        folded_words(chain.description) if chain.description and tagged.lang == "en" else []
        for tagged, chain in zip(scene.texts, scene.chains, strict=True)
    ]
    for texts in ([options.key.split() for options in scene.options], descriptions):
        parts.append(encode([word for words in texts for word in words], "en"))
        owners = np.arange(len(texts)).repeat([len(words) for words in texts])
        views.append(View(owners, size + np.arange(len(owners))))
        size += len(owners)
    return Passages(np.concatenate(parts), *views)
