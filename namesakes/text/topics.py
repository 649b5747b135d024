"""The topic-property model (Glaser 2020, ch. 4): LDA topics, and a profile for each property."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np

from namesakes.errors import BadRequest, NotFound
from namesakes.records import Weights
from namesakes.text.bags import Array, Bags, Vocabulary, WordWeights
from namesakes.text.folding import folded_words
from namesakes.text.profiles import Profiles
from namesakes.text.tagged import Tagged

SHIPPED = Path(__file__).parents[1] / "models" / "topics"
MANIFEST, ARRAYS = "model.json", "weights.npz"
_KEPT_TOPICS = 10
_SMALLEST_SHARE = 0.02
_ROUNDS = 2
_BAGS_AT_ONCE = 100  # their arrays fit in the processor's cache


class Manifest(msgspec.Struct):
    """All of a model but its arrays."""

    fingerprint: str
    vocabulary: str  # separated by spaces
    topics: list[list[str]]  # the words that mark each
    properties: list[str]
    countries: dict[str, str] = {}  # {"netherlands": "dutch"}


class TopicModel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        except OSError as error:
            raise NotFound(f"{folder} holds no topic model: {error.strerror}") from error
        except msgspec.DecodeError as error:
            raise BadRequest(f"{folder / MANIFEST} is not a topic model: {error}") from error
        self.fingerprint = self._manifest.fingerprint
        self.countries = self._manifest.countries
        self.is_shipped = folder == SHIPPED
        self.vocabulary = Vocabulary(self._manifest.vocabulary.split())
        offsets, columns, weights = self._read("topic_offsets", "topic_columns", "topic_weights")
        self._topics = WordWeights(offsets, columns, weights.astype(np.float32))
        self._labels = np.array([str(n) for n in range(len(self._manifest.topics))], object)

    def _read(self, *names: str) -> list[Array]:
        try:
            with np.load(self._folder / ARRAYS, allow_pickle=False) as arrays:
                return [arrays[name] for name in names]
        except (OSError, KeyError, ValueError, EOFError, BadZipFile) as error:
            raise BadRequest(f"{self._folder / ARRAYS} cannot be read: {error}") from error

    @cached_property
    def profiles(self) -> Profiles:
        *weights, bias, priors = self._read(
            "profile_offsets", "profile_columns", "profile_weights", "bias", "priors"
        )
        synonyms = {name: f"nationality:{people}" for name, people in self.countries.items()}
        return Profiles(self._manifest.properties, WordWeights(*weights), bias, priors, synonyms)

    @cached_property
    def property_topics(self) -> Array:
        """For each of the profiles' keys, the topics of all that was read about its bearers."""
        return self._read("property_topics")[0].astype(np.float32)

    def values(self, kind: str) -> frozenset[str]:
        """The folded values of a kind of property: of "profession", "film director" and so on."""
        pairs = (key.split(":") for key in self._manifest.properties)
        return frozenset(value for own, value in pairs if own == kind)

    def words(self, topic: int | str) -> list[str]:
        """The words that mark a topic, best first."""
        return self._manifest.topics[int(topic)]

    def vector(self, text: str) -> Weights:
        """A text's strongest topics; none if the model knows none of its words."""
        return self._strongest(self.vocabulary.of_words([folded_words(text)]))[0]

    def describe(
        self, texts: Iterable[tuple[Tagged, Sequence[Sequence[int]]]], people: Sequence[bool]
    ) -> list[tuple[Weights, Weights]]:
        """Topics for each list of sentence indexes, and properties for those about `people`.

        One call for many short texts costs far less than a call for each.
        """
        bags = self.vocabulary.of_sentences(texts)
        topics = _in_parts(self._strongest, bags)
        personal = bags.only(np.array(people)) if any(people) else None
        properties = _in_parts(self.profiles.supported, personal) if personal else iter(())
        return [
            (own, next(properties) if is_person else {})
            for own, is_person in zip(topics, people, strict=True)
        ]

    def shares(self, bags: Bags) -> Array:
        """Each bag's mixture of topics, by a few rounds of EM from an even start."""
        width = len(self._labels)
        lengths, columns, likelihoods = self._topics.select(bags.rows)
        words = np.arange(len(lengths)).repeat(lengths)
        cells = bags.owners[words] * width + columns
        counts = np.bincount(cells, likelihoods, bags.size * width)
        for _ in range(_ROUNDS):
            claims = likelihoods * counts[cells]
            claims /= np.bincount(words, claims)[words]
            counts = np.bincount(cells, claims, bags.size * width)
        mixtures = counts.reshape(bags.size, width)
        shares: Array = mixtures / np.maximum(mixtures.sum(axis=1, keepdims=True), 1e-9)
        return shares

    def _strongest(self, bags: Bags) -> list[Weights]:
        shares = self.shares(bags)
        owners, topics = (shares >= _SMALLEST_SHARE).nonzero()
        kept = shares[owners, topics]
        order = np.argsort(owners * 2 - kept.round(6), kind="stable")
        labels, values = self._labels[topics[order]].tolist(), kept[order].round(2).tolist()
        found, first = [], 0
        for count in np.bincount(owners, minlength=bags.size).tolist():
            last = first + min(count, _KEPT_TOPICS)
            found.append(dict(zip(labels[first:last], values[first:last], strict=True)))
            first += count
        return found


def _in_parts(weigh: Callable[[Bags], list[Weights]], bags: Bags) -> Iterator[Weights]:
    for first in range(0, bags.size, _BAGS_AT_ONCE):
        yield from weigh(bags.part(first, _BAGS_AT_ONCE))


@lru_cache(maxsize=2)
def _load(folder: Path, written: int | None) -> TopicModel:
    return TopicModel(folder)


def load_topics(folder: Path | None = None) -> TopicModel:
    """The shipped model, or one that `namesakes train` wrote; read again once that changes."""
    if folder is None:
        return _load(SHIPPED, None)
    manifest = Path(folder, MANIFEST)
    return _load(Path(folder), manifest.stat().st_mtime_ns if manifest.is_file() else None)
