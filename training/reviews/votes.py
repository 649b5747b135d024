"""Rebuilds votes.json, and measures it on each domain when that is left out of the fit.

votes.jsonl is model-labelled: for one sentence of each review, the offset of each candidate's
last word with 1 (praised), -1 (faulted) or 0 (only mentioned). The network learned from none of it.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from sklearn.linear_model import LogisticRegression

from namesakes.indexer.annotation.annotator import tag_documents
from namesakes.indexer.reviews import votes, weights
from namesakes.indexer.reviews.key_phrases import Counts
from namesakes.indexer.reviews.opinions import LEAST_VOTE
from namesakes.indexer.reviews.phrases import PhraseFinder
from namesakes.indexer.reviews.scoring import score_reviews
from namesakes.records import Document
from namesakes.search.reviews.quotes import SURE
from training.corpus import DATA
from training.reviews.examples import Row, load_reviews
from training.reviews.ranker import write_weights

LABELS = Path(__file__).with_name("votes.jsonl")


class Case(NamedTuple):
    domain: str
    judged: votes.Judged
    side: votes.Side
    is_key: bool
    sign: int


def load_cases(reviews: dict[str, Row]) -> list[Case]:
    labels = {r["id"]: dict(r["words"]) for r in map(json.loads, LABELS.read_text().splitlines())}
    domains = defaultdict(list)
    for id in labels:
        domains[reviews[id]["domain"]].append(reviews[id])
    return [case for name, rows in domains.items() for case in _cases(name, rows, labels)]


def _cases(domain: str, rows: list[Row], labels: dict[str, dict[int, int]]) -> Iterator[Case]:
    fields = ("id", "text", "title", "lang", "product", "rating")
    documents = [Document(**{name: row[name] for name in fields}) for row in rows]
    tagged = tag_documents(documents)
    counts, found = Counts("en"), []
    for number, _, scores in score_reviews(documents, tagged):
        document, tokens = documents[number], tagged[number]
        finder = PhraseFinder(tokens, document.product)
        counts.add((run for s in scores for run in finder.nouns(s.span)), len(tokens.words))
        for candidate, judged, side in (e for s in scores for e in votes.evidence(finder, s)):
            sign = labels[document.id].get(tokens.starts[candidate.last - 1] - document.text_offset)
            if sign is not None:
                found.append((candidate.aspect, judged, side, sign))
    for aspect, judged, side, sign in found:
        yield Case(domain, judged, side, counts.is_key(aspect), sign)


def fit(cases: Sequence[Case]) -> weights.Voter:
    def logistic(inputs: Sequence[Sequence[float]], answers: list[bool]) -> list[float]:
        model = LogisticRegression(fit_intercept=False, max_iter=500).fit(inputs, answers)
        return list(model.coef_[0].round(4).tolist())

    *judged, key = logistic([(*c.judged, c.is_key) for c in cases], [c.sign != 0 for c in cases])
    signed = [case for case in cases if case.sign]
    side = logistic([case.side for case in signed], [case.sign > 0 for case in signed])
    return weights.Voter(
        dict(zip(votes.Judged._fields, judged, strict=True)),
        dict(zip(votes.Side._fields, side, strict=True)),
        key,
    )


def left_out(cases: Sequence[Case]) -> Iterator[tuple[Case, float, bool]]:
    """Each case with the sureness of its vote and whether that is right."""
    for domain in dict.fromkeys(case.domain for case in cases):
        voter = fit([case for case in cases if case.domain != domain])
        for case in cases:
            if case.domain == domain:
                judged, side = votes.weigh(voter, case.judged, case.side)
                sureness = votes.sureness(judged + voter.key_phrase * case.is_key, side)
                yield case, sureness, side * case.sign > 0


def rebuild(reviews: dict[str, Row], out: Path) -> None:
    cases = load_cases(reviews)
    results, true = list(left_out(cases)), sum(case.sign != 0 for case in cases)
    for name, least in (("every candidate", 0), ("counted", LEAST_VOTE), ("quoted", SURE)):
        cast = [(case, right) for case, sureness, right in results if sureness >= least]
        right = sum(right for _, right in cast)
        reversed_ = sum(bool(case.sign) and not right for case, right in cast)
        click.echo(
            f"{name:16} {len(cast):5} votes: {right / len(cast):.3f} right, "
            f"{reversed_ / len(cast):.3f} on the wrong side, {right / true:.3f} of the true ones"
        )
    write_weights(fit(cases), out / weights.VOTER.name)


@click.command()
@click.option("--data", type=Path, default=DATA)
@click.option("--out", type=Path, default=weights.FOLDER)
def main(data: Path, out: Path) -> None:
    rebuild(load_reviews(data), out)


if __name__ == "__main__":
    main()
