"""What is known of a word beyond the labelled text: its vectors, its case, its use in names."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from namesakes.text.folding import fold
from namesakes.text.word_features import word_hashes
from training.corpus import read_rows
from training.tagger.teachers import spacy_teacher

_SIZES = {"en": 240_000, "nl": 160_000}
_BIOGRAPHIES = ("biographies", "biographies-pantheon")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]+")
_WORD = re.compile(r"[^\W\d_]+(?:['.&-][^\W\d_]+)*\.?")


@dataclass
class Lexicon:
    """Rows follow the sorted `keys`, and a last row of zeros stands for unknown words."""

    keys: NDArray[np.uint32]
    vectors: NDArray[np.float32]
    vector_rows: NDArray[np.int64]  # of the word in lower case, and with capitals
    counts: NDArray[np.float32]

    def describe(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        vectors = self.vectors[self.vector_rows[rows]].reshape(len(rows), -1)
        return np.hstack([vectors, self.counts[rows]])


def people(data: Path) -> list[str]:
    titles = {
        row["title"].split(" (")[0]
        for source in _BIOGRAPHIES
        for row in read_rows(data / "train" / f"{source}.jsonl.gz")
    }
    plain = re.compile(r"[^\W\d_]{2,}(?: [^\W\d_]+(?:['-][^\W\d_]+)?){1,3}")
    noble = re.compile(r"\b(?:of|the|Saint|Pope|King|Queen|Princes?s?|Emperor|Sir|Jr|[IVX]+)\b")
    return sorted(
        title
        for title in titles
        if plain.fullmatch(title)
        and not noble.search(title)
        and not title.split()[-1].islower()  # "Ana Ruiz bibliography"
    )


def given_names(data: Path) -> list[str]:
    """Those of two people or more, less the ones that are short enough to be a word somewhere."""
    counts = Counter(fold(name.split()[0]) for name in people(data))
    return sorted(name for name, count in counts.items() if count > 1 and len(name) > 2)


def build_lexicon(lang: str, data: Path) -> Lexicon:
    vocab = spacy_teacher(lang).vocab
    # A word's rank and vector row in lower case, capitalised and in capitals.
    forms: dict[str, list[tuple[int, int] | None]] = {}
    for rank, (key, row) in enumerate(vocab.vectors.key2row.items()):  # most frequent first
        word = vocab.strings[key]
        if _WORD.fullmatch(word) and (lang == "nl" or "-" not in word):
            case = 0 if word.islower() else 2 if word.isupper() else 1
            known = forms.setdefault(fold(word), [None] * 3)
            known[case] = known[case] or (rank, row)
    names = [fold(name).split() for name in people(data)]
    given, surnames = Counter(name[0] for name in names), Counter(name[-1] for name in names)
    lower, capitalised = _count_cases(data)
    tallies = (given, surnames, lower, capitalised)
    common_names = [word for word, count in capitalised.most_common() if count > 3]
    words = list(dict.fromkeys([*list(forms)[: _SIZES[lang] // 2], *common_names, *forms]))
    words = words[: _SIZES[lang]]
    keys, order = np.unique(word_hashes(words)[:, 0].astype(np.uint32), return_index=True)

    vectors = np.asarray(vocab.vectors.data, np.float32)
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    vectors = np.vstack([(vectors - vectors.mean(0)) * 6, np.zeros_like(vectors[:1])])
    vector_rows = np.full((len(keys) + 1, 2), -1)
    counts = np.zeros((len(keys) + 1, 3 + len(tallies)), np.float32)
    for at, word in enumerate(words[index] for index in order):
        small, title, upper = known = forms.get(word, [None] * 3)
        vector_rows[at] = [form[1] if form else -1 for form in (small, title or upper)]
        counts[at, :3] = [1e6 / (form[0] + 100) if form else 0 for form in known]
        # Less one, or a name used for training would vouch for itself.
        counts[at, 3:] = [max(tally[word] - 1, 0) for tally in tallies]
    return Lexicon(keys, vectors, vector_rows, (np.log1p(counts) / 2).astype(np.float32))


def _count_cases(data: Path) -> tuple[Counter[str], Counter[str]]:
    seen: Counter[str] = Counter()
    for source in (*_BIOGRAPHIES, "wiki-leads", "wiki-anchors-2008"):
        for row in read_rows(data / "train" / f"{source}.jsonl.gz"):
            seen.update(_MID_SENTENCE.findall(row["text"]))
    lower: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for word, count in seen.items():
        (lower if word.islower() else capitalised)[fold(word)] += count
    return lower, capitalised
