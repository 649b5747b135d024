"""The vocabulary, its starting vectors, and a way from English words to Dutch ones."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from wordfreq import top_n_list, zipf_frequency

from namesakes.indexer.reviews.network import NUMBER, UNKNOWN, Vocabulary, word_form
from namesakes.text.aspects import LANGUAGES
from training.reviews.encoder import embed
from training.reviews.examples import Example

_GENERAL_WORDS = {"en": 20_000, "nl": 30_000}
_LEAST_COUNT = {"en": 4, "nl": 2}
_DIMENSIONS = 192
_CHOICES = 8  # translations kept for each word
_TRANSLATED = 9000  # the commonest English words of the reviews


class Lexicon:
    def __init__(self, examples: Iterable[Example], cache: Path) -> None:
        written: dict[str, Counter[str]] = {lang: Counter() for lang in LANGUAGES}
        for example in examples:
            written[example.lang].update(example.words)
        glossary = _glossary()
        self.forms = {lang: _forms(written[lang], lang) for lang in LANGUAGES}
        listed = {word for words in glossary.values() for word in words}
        self.forms["nl"] += sorted(listed - set(self.forms["nl"]))
        self.forms["en"] += sorted(glossary.keys() - set(self.forms["en"]))
        self._first_dutch = len(self.forms["en"])
        self.rows = {
            "en": Vocabulary(self.forms["en"], 0),
            "nl": Vocabulary(self.forms["nl"], self._first_dutch),
        }
        vectors = embed([*self.forms["en"], *self.forms["nl"]], cache / "words")
        vectors = _unit(vectors - vectors.mean(0))
        pairs = [
            (self.rows["en"][english], self.rows["nl"][dutch])
            for english, words in glossary.items()
            for dutch in words
        ]
        # The encoder misreads many a lone Dutch word; its translation sets it right.
        english, dutch = np.array(pairs).T
        np.add.at(vectors, dutch, vectors[english])
        vectors = _unit(vectors)
        _, axes = np.linalg.eigh(vectors.T @ vectors)
        self.vectors = vectors @ axes[:, -_DIMENSIONS:] * np.float32(_DIMENSIONS**0.5)
        self.dutch = self._translations(vectors, glossary)

    def _translations(
        self, vectors: NDArray[np.float32], glossary: dict[str, list[str]]
    ) -> NDArray[np.int64]:
        """For each row, rows to draw from when it is put into Dutch; itself if there are none."""
        first = self._first_dutch
        table = np.repeat(np.arange(len(vectors))[:, None], _CHOICES, axis=1)
        commonness = np.array([zipf_frequency(form, "nl") for form in self.forms["nl"]], "float32")
        for start in range(0, min(_TRANSLATED, first), 1000):
            rows = np.arange(start, min(start + 1000, first))
            likeness = vectors[rows] @ vectors[first:].T
            for row, own in zip(rows, likeness, strict=True):
                close = np.flatnonzero(own > max(own.max() - 0.12, 0.6))
                best = close[np.argsort(-(own[close] + 0.04 * commonness[close]))[:4]]
                if len(best):
                    table[row] = np.resize(best, _CHOICES) + first
        for form in set(self.forms["en"]).intersection(self.forms["nl"]):
            if not form.isalpha():
                table[self.rows["en"][form]] = self.rows["nl"][form]
        for english, words in glossary.items():
            table[self.rows["en"][english]] = np.resize(
                [self.rows["nl"][w] for w in words], _CHOICES
            )
        for auxiliary in ("do", "does", "did"):  # Dutch needs none
            table[self.rows["en"][auxiliary]] = -1
        return table


def _forms(written: Counter[str], lang: str) -> list[str]:
    counts: Counter[str] = Counter()
    for word, count in written.items():
        counts[word_form(word)] += count
    own = [form for form, count in counts.most_common() if count >= _LEAST_COUNT[lang]]
    general = [word_form(word) for word in top_n_list(lang, _GENERAL_WORDS[lang]) if word.isalpha()]
    # Addresses and handles are nobody's vocabulary.
    usable = (f for f in own if f.strip() and (len(f) < 4 or f.replace("-", "").isalpha()))
    return list(dict.fromkeys([UNKNOWN, NUMBER, *usable, *general]))


def _glossary() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("glossary-nl.txt").read_text().splitlines()
    entries = [entry.split() for line in lines if line[0] != "#" for entry in line.split(";")]
    return {english: dutch for english, *dutch in entries}


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
