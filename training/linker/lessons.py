"""What the ranker learns from: scenes whose features are worked out, with their answers."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from namesakes.indexer.linking import Linker, kea
from namesakes.indexer.linking.ranker import Company, Network, local_features
from namesakes.indexer.linking.tuning import tally
from namesakes.kb import Entry, KnowledgeBase
from namesakes.records import Chain
from namesakes.text.bags import Array
from namesakes.text.tagged import Tagged
from training.biographies import read_biographies
from training.corpus import read_rows
from training.linker import texts as sources
from training.linker.bases import ABSENT, Exercise
from training.linker.encyclopedia import Encyclopedia
from training.linker.people import Namesakes
from training.linker.texts import Text, annotated


class Material(NamedTuple):
    encyclopedia: Encyclopedia
    namesakes: Namesakes
    pages: list[Text]
    lives: list[Text]
    news: list[Text]
    passing: list[Text]  # sentences on people in the lives of others
    lists: list[Text]  # AIDA's names, without the text between them
    graph: list[Entry]


class Lesson(NamedTuple):
    """A scene."""

    features: Array
    sizes: Array  # by chain, its number of candidates
    company: Company | None
    right: Array  # by candidate, how many mentions mean it
    strangers: Array  # by chain, how many mean none
    costs: Array  # by chain, of getting it wrong


def read_material(data: Path) -> Material:
    chance, people = random.Random(0), read_biographies(data)
    encyclopedia = Encyclopedia(data, people)
    news, in_the_news = sources.news(data, encyclopedia.openings, encyclopedia.obscure, chance)
    pages = [*sources.encyclopedia_pages(data, chance), *sources.shortened_news(news, chance)]
    pages += [*sources.surnames(people, chance)][::2]
    return Material(
        encyclopedia,
        Namesakes(people, in_the_news),
        annotated(pages),
        sources.detected(sources.lives(people, chance)),
        news,
        sources.detected(sources.passing(people, chance)),
        annotated(sources.marked_pages(data / "train" / "linking-graph-docs.jsonl.gz")),
        msgspec.convert([*read_rows(data / "train" / "linking-graph-kb.jsonl.gz")], list[Entry]),
    )


def exercises(material: Material) -> Iterator[Exercise]:
    chance = random.Random(1)

    def parts(texts: list[Text], count: int, times: int = 1) -> Iterator[list[Text]]:
        for _ in range(times):
            shuffled = chance.sample(texts, len(texts))
            yield from (shuffled[part::count] for part in range(count))

    news = [material.encyclopedia.with_usual_meanings(text) for text in material.news]
    for part in (*parts(material.pages, 40, 2), *parts(news[::2], 8)):
        yield material.encyclopedia.exercise(part, chance, material.namesakes.in_the_news)
    for part in parts(material.lives, 2, 3):
        yield material.namesakes.exercise(part, chance, in_passing=False)
    for part in parts(material.news + material.passing, 12, 2):
        yield material.namesakes.exercise(part, chance, in_passing=True)
    yield Exercise(material.graph, material.lists, [text.meanings for text in material.lists])
    # Once more with some entries gone, and with the descriptions that are at hand.
    openings = material.encyclopedia.openings
    kept = {
        entry.id: replace(entry, description=openings.get(entry.name, ""))
        for entry in material.graph
        if chance.random() > 0.06
    }
    texts = material.lists[::3]
    answers = [{s: e if e in kept else ABSENT for s, e in t.meanings.items()} for t in texts]
    yield Exercise([*kept.values()], texts, answers)


def _capture_cost(chain: Chain, tagged: Tagged) -> float:
    """Of linking a stranger, against losing a known person: low where little is said of them."""
    if tagged.lang != "en":
        return 0.4
    if chain.description:
        return 2.0
    is_subject = any(start == chain.mentions[0][0] for start, _ in chain.context)
    return min(len(chain.context), 2) if is_subject else 0.3


def study(exercise: Exercise, kb: KnowledgeBase, typer: Network) -> Iterator[Lesson]:
    linker, texts, answers = Linker(kb), [], {}
    for number, (text, known) in enumerate(zip(exercise.texts, exercise.answers, strict=True)):
        if known:
            # The ranker must cope with languages whose words it does not know.
            tagged = text.tagged if number % 25 else replace(text.tagged, lang="nl")
            texts.append((tagged, text.chains))
            answers[id(tagged)] = known
    for scene in linker.scenes(texts):
        right, strangers = tally(scene, [answers[id(each.tagged)] for each in scene.stretches])
        evidence, costs = linker.reader.read(scene), np.ones(len(strangers))
        if exercise.in_passing:
            pairs = zip(scene.chains, scene.texts, strict=True)
            costs = np.where(strangers, [_capture_cost(*pair) for pair in pairs], 1)
        company = Company.of(scene, evidence.vectors, kb.population)
        yield Lesson(
            local_features(scene, evidence, typer), scene.sizes, company, right, strangers, costs
        )


def kea_cases(exercise: Exercise, kb: KnowledgeBase) -> Iterator[kea.Case]:
    """Nine weights need few examples."""
    linker = Linker(kb, "kea")
    for text, known in zip(exercise.texts[::25], exercise.answers[::25], strict=True):
        for scene in linker.scenes([(text.tagged, text.chains)]) if known else ():
            scores = kea.score(scene, linker.reader, kb.population)
            yield kea.Case(scores, scene.owners, *tally(scene, [known]))
