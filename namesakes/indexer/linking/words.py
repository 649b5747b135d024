"""Tokens as numbers, so that many texts can be read in a few array operations."""

from array import array
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from namesakes.indexer.linking.vectors import WordVectors
from namesakes.text.bags import UNKNOWN, Array
from namesakes.text.folding import folded_words
from namesakes.text.topics import TopicModel

VECTOR, TERM, TOPIC = range(3)
TERMS = 1 << 22  # each is exact as a float32
_TERM_LETTERS = 6  # "German" meets "Germany", and "cricket" "cricketer", in any language
_OTHER_FORMS = ("woman", "person")
_CACHED_TOKENS = 300_000


class WordCodes(dict[str, int]):
    def __init__(self, vectors: WordVectors, topics: TopicModel) -> None:
        self._in_vectors, self._in_topics = vectors.vocabulary.rows, topics.vocabulary.rows
        self._table = array("i")

    def __missing__(self, token: str) -> int:
        code = self[token] = len(self)
        word = token.lower()
        if not (word.isascii() and word.isalnum()):
            word = max(folded_words(token), key=len, default="")
        # The models have seen far more of a chairman than of a chairwoman or a chairperson.
        if word.endswith(_OTHER_FORMS) and word not in _OTHER_FORMS:
            word = word.removesuffix("woman").removesuffix("person") + "man"
        term = crc32(word[:_TERM_LETTERS].encode()) % TERMS
        self._table.extend(
            (self._in_vectors.get(word, UNKNOWN), term, self._in_topics.get(word, UNKNOWN))
        )
        return code

    def read(self, tokens: Sequence[str]) -> Array:
        """For each token: its row among the word vectors, its term, and its row in the topics."""
        if len(self) > _CACHED_TOKENS:
            self.clear()
            del self._table[:]
        codes = np.fromiter(map(self.__getitem__, tokens), np.int32, len(tokens))
        return np.frombuffer(self._table, np.int32).reshape(-1, 3).take(codes, axis=0)
