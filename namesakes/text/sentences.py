"""The rules that any tagger's sentences keep."""

from collections.abc import Iterable

from namesakes.text.name_spans import inner_tokens
from namesakes.text.tagged import Name

# Text without punctuation is cut here, so that work on a sentence stays bounded.
MOST_TOKENS = 200


def sentence_starts(proposed: Iterable[int], names: list[Name], length: int) -> list[int]:
    """Each sentence's first token, then `length`. No sentence starts inside a name."""
    inside = inner_tokens(names)
    starts = [0]
    for start in (*proposed, length):
        while start - starts[-1] > MOST_TOKENS:
            cut = starts[-1] + MOST_TOKENS
            while cut in inside:
                cut += 1
            starts.append(cut)
        if start > starts[-1] and start not in inside:
            starts.append(start)
    return starts
