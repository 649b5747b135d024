"""Where names stand in a document, whether detected or given."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec import Struct

from namesakes.records import GIVEN, Document, EntityType, Mention
from namesakes.text.tagged import Name, Tagged


class Occurrence(Struct):
    """One name, as characters of the content and as tokens."""

    start: int
    end: int
    first: int
    last: int
    sentence: int
    type: EntityType
    confidence: float


def sentence_of(tagged: Tagged, token: int) -> int:
    return max(0, min(bisect_right(tagged.sentences, token), len(tagged.sentences) - 1) - 1)


def detected(tagged: Tagged, names: Sequence[Name]) -> list[Occurrence]:
    starts, ends, sentences = tagged.starts, tagged.ends, tagged.sentences
    return [
        Occurrence(
            starts[name.first],
            ends[name.last - 1],
            name.first,
            name.last,
            bisect_right(sentences, name.first) - 1,
            name.type,
            name.confidence,
        )
        for name in names
    ]


def given(document: Document, tagged: Tagged, mentions: Sequence[Mention]) -> list[Occurrence]:
    """Every given mention, with the tagger's opinion of its type where it came without one."""
    named = {token: name for name in tagged.names for token in range(name.first, name.last)}
    found = []
    for mention in mentions:
        shift = document.text_offset if mention.field == "text" else 0
        start, end = mention.start + shift, mention.end + shift
        first, last = bisect_right(tagged.ends, start), bisect_left(tagged.starts, end)
        kind: EntityType = "other"
        confidence = 0.0
        if mention.type:
            kind, confidence = mention.type, GIVEN
        elif name := next((named[i] for i in reversed(range(first, last)) if i in named), None):
            exact = (name.first, name.last) == (first, last)
            kind, confidence = name.type, name.confidence * (1 if exact else 0.6)
        sentence = sentence_of(tagged, first)
        found.append(Occurrence(start, end, first, last, sentence, kind, confidence))
    return sorted(found, key=lambda occurrence: (occurrence.start, occurrence.end))
