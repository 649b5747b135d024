"""Glaser's context study (ch. 3): which text around a name best tells two people apart?"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.tables import print_table
from namesakes.indexer.annotation.annotator import draft_chains, tag_documents
from namesakes.indexer.annotation.chains import Draft
from namesakes.indexer.annotation.references import Filter, r_context
from namesakes.records import Document
from namesakes.text.tagged import Tagged
from namesakes.text.terms import content_stems
from training.corpus import read_rows

CONTEXTS = ("sentence", "window", "document", *get_args(Filter))
CLASSIFIERS: dict[str, Any] = {
    "naive Bayes": MultinomialNB(),
    "decision tree": DecisionTreeClassifier(random_state=0),
    "SVM": LinearSVC(random_state=0, max_iter=100_000),
}
PAIRS, FOLDS = 10, 5

Sighting = tuple[int, Tagged, Draft]


def _sentences(context: Any, tagged: Tagged, chain: Draft, sentence: int) -> list[int]:
    count = len(tagged.sentences) - 1
    plain = {
        "sentence": [sentence],
        "window": list(range(max(0, sentence - 1), min(count, sentence + 2))),
        "document": list(range(count)),
    }
    return plain[context] if context in plain else r_context(chain, context)


def _samples(pair: list[list[Sighting]], context: str) -> Iterator[tuple[list[str], int, int]]:
    """For each mention: its words less the two names, its person and its document."""
    names = {
        word for person in pair for _, _, chain in person for word in content_stems(chain.name)
    }
    for person, sightings in enumerate(pair):
        for document, tagged, chain in sightings:
            bounds = tagged.sentences
            for occurrence in chain.occurrences:
                text = " ".join(
                    word
                    for i in _sentences(context, tagged, chain, occurrence.sentence)
                    for word in tagged.words[bounds[i] : bounds[i + 1]]
                )
                yield [word for word in content_stems(text) if word not in names], person, document


def _pairs(data: Path) -> list[list[list[Sighting]]]:
    """The most reported people of one section, two by two: as hard as the paper's politicians."""
    rows = list(read_rows(data / "train" / "news-bbc.jsonl.gz"))
    documents = [Document(row["id"], row["text"], row["title"], lang="en") for row in rows]
    sections: dict[str, dict[str, list[Sighting]]] = defaultdict(lambda: defaultdict(list))
    for number, (document, tagged) in enumerate(
        zip(documents, tag_documents(documents), strict=True)
    ):
        for chain in draft_chains(document, tagged):
            if chain.person and chain.person.is_full:
                sections[rows[number]["category"]][chain.name].append((number, tagged, chain))
    pairs = []
    for people in sections.values():
        ranked = sorted(people.values(), key=len, reverse=True)
        pairs += [ranked[i : i + 2] for i in range(0, len(ranked) - 1, 2)]
    return sorted(pairs, key=lambda pair: -len(pair[1]))[:PAIRS]


def context_study(data: Path) -> None:
    pairs = _pairs(data)

    def row(context: str) -> list[object]:
        scores = defaultdict(list)
        for pair in pairs:
            bags, people, documents = zip(*_samples(pair, context), strict=True)
            counts = CountVectorizer(analyzer=list, binary=True).fit_transform(bags)
            folds = list(StratifiedGroupKFold(FOLDS).split(counts, people, documents))
            for name, classifier in CLASSIFIERS.items():
                predicted = cross_val_predict(classifier, counts, people, cv=folds)
                scores[name].append(f1_score(people, predicted, average="weighted"))
        return [context, *map(fmean, scores.values())]

    print_table(["Context", *CLASSIFIERS], map(row, CONTEXTS))
