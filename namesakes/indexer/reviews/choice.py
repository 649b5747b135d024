"""Chooses each review's snippets, once the collection's key phrases are known."""

from collections.abc import Callable, Collection, Sequence

import msgspec

from namesakes.errors import BadRequest
from namesakes.indexer.reviews import baselines
from namesakes.indexer.reviews.key_phrases import Counts, category_key, load_counts
from namesakes.indexer.reviews.notes import Notes
from namesakes.indexer.reviews.opinions import find_opinions
from namesakes.records import Polarity, Record, Review, Snippet
from namesakes.text.aspects import LANGUAGES

_BASELINES = {"two-step": baselines.two_step, "strongest": baselines.strongest}
METHODS = ("learned", *_BASELINES)
_MOST_OPINIONS = 40
_decode_notes = msgspec.msgpack.Decoder(Notes).decode


def choose_snippets(
    records: Sequence[Record],
    values: Callable[[Collection[str]], dict[str, bytes]],
    method: str,
    removed: Sequence[Record] = (),
) -> dict[str, bytes]:
    """Completes the reviews among `records` in place, and returns the counts to store.

    `removed` are stored records that this wave replaces or deletes. Reviews whose snippets were
    chosen before are left as they are.
    """
    if method not in METHODS:
        raise BadRequest(f"no snippet method {method!r}: choose from {', '.join(METHODS)}")
    fresh = []
    for record in records:
        if record.review and record.review.notes:
            notes = _decode_notes(record.review.notes)
            fresh.append((category_key(record.document, notes.lang), record.review, notes))
    gone = [
        (category_key(r.document, r.lang), r) for r in removed if r.review and r.lang in LANGUAGES
    ]
    languages = {key: notes.lang for key, _, notes in fresh} | {key: r.lang for key, r in gone}
    counts = load_counts(languages, values)
    for key, record in gone:
        counts[key].remove(record.document.text)
    for key, _, notes in fresh:
        nouns = (run for sentence in notes.sentences for run in sentence.nouns)
        counts[key].add(nouns, notes.words, notes.pointed)
    for key, review, notes in fresh:
        _complete(review, notes, counts[key], method)
    for record in records:
        if record.review:
            _add_facets(record, record.review)
    return {key: category.encode() for key, category in counts.items()}


def _complete(review: Review, notes: Notes, counts: Counts, method: str) -> None:
    opinions = [found for sentence in notes.sentences for found in find_opinions(sentence, counts)]
    opinions.sort(key=lambda opinion: -opinion.score)

    def best(side: Polarity, other: Snippet | None = None) -> Snippet | None:
        own = [opinion for opinion in opinions if opinion.polarity == side]
        if method in _BASELINES and notes.sentences:
            chosen = _BASELINES[method](notes.sentences, 1 if side == "positive" else -1, counts)
            same = (opinion for opinion in own if opinion.start == chosen.start)
            own = [next(same, Snippet(chosen.start, chosen.end, side))] if opinions else []
        apart = (opinion for opinion in own if not other or opinion.start != other.start)
        return next(apart, own[0] if own else None)

    review.snippet = best("positive" if notes.leans_positive else "negative")
    if review.polarity == "mixed":
        counter = best("negative" if notes.leans_positive else "positive", review.snippet)
        if review.snippet:
            review.snippet, review.counter_snippet = _apart(review.snippet, counter, notes)
        else:
            review.snippet = counter
    review.opinions = opinions[:_MOST_OPINIONS]
    review.notes = b""


def _apart(main: Snippet, counter: Snippet | None, notes: Notes) -> tuple[Snippet, Snippet | None]:
    """When one sentence holds both the best pro and the best con, each gets its own clause."""
    if not counter or counter.start != main.start:
        return main, counter
    sides = next(sentence.sides for sentence in notes.sentences if sentence.start == main.start)
    if not sides:
        return main, None
    one, other = (
        Snippet(*sides[whole.polarity], whole.polarity, whole.aspects, whole.score)
        for whole in (main, counter)
    )
    return one, other


def _add_facets(record: Record, review: Review) -> None:
    record.facets["polarity"] = [review.polarity]
    if aspects := sorted({aspect for opinion in review.opinions for aspect in opinion.aspects}):
        record.facets["aspect"] = aspects
