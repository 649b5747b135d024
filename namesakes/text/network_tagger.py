"""The shipped tagger: reads sentences, parts of speech and names off the network's scores."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from namesakes.text import network
from namesakes.text.name_spans import Guess, settle
from namesakes.text.network import PADDING, REACH, Floats, Network
from namesakes.text.sentences import sentence_starts
from namesakes.text.tagged import Tagged
from namesakes.text.tokens import Gap, Tokens, tokenize

_POS_TAGS = np.array(network.POS_TAGS, object)
_BATCH_TOKENS = 20_000
# A token at least this likely to be in a name is one, if the text has that name elsewhere.
_DOUBT = 0.03


class NetworkTagger:
    def __init__(self, lang: str, model: Network) -> None:
        self._lang = lang
        self._network = model

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        tagged: list[Tagged] = []
        batch: list[tuple[str, Tokens]] = []
        size = 0
        for number, text in enumerate(texts, 1):
            batch.append((text, tokens := tokenize(text, self._lang)))
            size += len(tokens.words) + REACH
            if size >= _BATCH_TOKENS or number == len(texts):
                tagged += self._tag_batch(batch)
                batch, size = [], 0
        return tagged

    def _tag_batch(self, batch: list[tuple[str, Tokens]]) -> Iterator[Tagged]:
        words, gap_bytes = PADDING.copy(), bytearray(REACH)
        for _, tokens in batch:
            words += tokens.words
            words += PADDING
            gap_bytes += tokens.gaps + bytes(REACH)
        gaps = np.frombuffer(gap_bytes, np.uint8)
        reading = _Reading(len(words) - 2 * REACH)
        for at, scores in self._network.scores(words, gaps):
            reading.note(at, scores)
        reading.find_names(gaps[REACH:-REACH], [len(tokens.words) for _, tokens in batch])

        first = 0
        for text, tokens in batch:
            last = first + len(tokens.words)
            guesses = reading.guesses(first, last)
            names = (
                settle(tokens, guesses, _within(reading.doubtful, first, last)) if guesses else []
            )
            sentences = sentence_starts(_within(reading.openers, first, last), names, last - first)
            pos = _POS_TAGS.take(reading.pos[first:last]).tolist()
            yield Tagged(text, self._lang, *tokens[:3], pos, sentences, names)
            first = last + REACH


class _Reading:
    """What the scores say of a batch's tokens, which are numbered with their padding."""

    def __init__(self, size: int) -> None:
        self.pos = np.empty(size, np.uint8)
        self._scores = np.empty((network.TYPE.stop, size), np.float32)

    def note(self, at: int, scores: Floats) -> None:
        self.pos[at : at + len(scores)] = scores[:, network.POS].argmax(1)
        self._scores[:, at : at + len(scores)] = scores[:, : network.TYPE.stop].T

    def find_names(self, gaps: NDArray[np.uint8], lengths: list[int]) -> None:
        scores = self._scores
        outside, begin, inside = _softmax(scores[network.BOUNDARY])
        padding = (np.cumsum(np.add(lengths, REACH))[:-1, None] - np.arange(1, REACH + 1)).ravel()
        outside[padding] = 1
        paragraphs = gaps == Gap.PARAGRAPH
        named = outside < 0.5
        self.openers = np.flatnonzero((scores[network.SENTENCE] > 0) | paragraphs).tolist()
        self.doubtful = np.flatnonzero(~named & (outside < 1 - _DOUBT)).tolist()

        begins = (begin > inside) | paragraphs
        begins[1:] |= ~named[:-1]
        # At a line break, the odds of a new sentence count towards a new name.
        continues = scores[network.INSIDE] - scores[network.BEGIN]
        begins |= (gaps > Gap.TAB) & (scores[network.SENTENCE] > continues)
        # Only a given name and a surname, alone in neighbouring cells, make one name.
        tabs = gaps == Gap.TAB
        if tabs.any():
            alone = np.roll(begins, 1) & np.append((begins | tabs | ~named)[1:], True)
            begins |= tabs & ~alone
        members = np.flatnonzero(named)
        heads = np.flatnonzero(begins[members])
        sizes = np.diff(heads, append=len(members))
        types = np.add.reduceat(_softmax(scores[network.TYPE][:, members]), heads, axis=1) / sizes
        self._firsts = members[heads].tolist()
        self._sizes = sizes.tolist()
        self._confidences = (1 - np.add.reduceat(outside[members], heads) / sizes).tolist()
        self._types = types.T.tolist()
        self._end_confidences = (1 - outside[members[heads + sizes - 1]]).tolist()

    def guesses(self, first: int, last: int) -> list[Guess]:
        return [
            Guess(
                start := self._firsts[at] - first,
                start + self._sizes[at],
                self._confidences[at],
                self._types[at],
                self._end_confidences[at],
            )
            for at in range(bisect_left(self._firsts, first), bisect_left(self._firsts, last))
        ]


def _softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(0))
    odds /= sum(odds)  # row by row, so that the order of addition never varies
    return odds


def _within(positions: list[int], first: int, last: int) -> list[int]:
    found = positions[bisect_left(positions, first) : bisect_left(positions, last)]
    return [at - first for at in found]
