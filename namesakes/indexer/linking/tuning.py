"""Tunes KEA's weights on labelled documents."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from namesakes.errors import BadRequest
from namesakes.indexer.linking.kea import Case, KeaWeights, grid_search, score
from namesakes.indexer.linking.linker import Linker
from namesakes.indexer.linking.scene import Scene
from namesakes.records import Chain, Span
from namesakes.text.bags import Array
from namesakes.text.tagged import Tagged

Labelled = tuple[Tagged, Sequence[Chain], Mapping[Span, str]]  # a stranger's ID is empty


def tally(scene: Scene, answers: Sequence[Mapping[Span, str]]) -> tuple[Array, Array]:
    """How many mentions mean each candidate, and how many of each chain's mean a stranger.

    There are `answers` for each stretch.
    """
    right: list[int] = []
    strangers = []
    for stretch, known in zip(scene.stretches, answers, strict=True):
        for chain, options in zip(stretch.chains, stretch.options, strict=True):
            meant = [known.get(span) for span in chain.mentions]
            right += [meant.count(digest.id) for digest in options.digests]
            strangers.append(meant.count(""))
    return np.array(right), np.array(strangers)


def tune(linker: Linker, texts: Iterable[Labelled]) -> tuple[KeaWeights, float]:
    """The best weights, and the share of the labelled mentions that they get right."""
    cases, labelled, without_candidates = [], 0, 0
    for tagged, chains, answers in texts:
        labelled += len(answers)
        without_candidates += sum(not answer for answer in answers.values())
        for scene in linker.scenes([(tagged, chains)]):
            scores = score(scene, linker.reader, linker.kb.population)
            cases.append(Case(scores, scene.owners, *tally(scene, [answers])))
            without_candidates -= cases[-1].strangers.sum()
    if not any(case.right.any() for case in cases):
        raise BadRequest("no labelled mention has its `entity` among the entries of its name")
    weights, correct = grid_search(cases)
    return weights, float(correct + without_candidates) / labelled
