"""Finds a knowledge base's names in a text, and links its chains."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from namesakes.errors import BadRequest
from namesakes.indexer.linking.candidates import Candidates, Options, Wanted
from namesakes.indexer.linking.context import Reader
from namesakes.indexer.linking.digests import Digests
from namesakes.indexer.linking.methods import METHODS, Method
from namesakes.indexer.linking.ranker import Ranker, entry_types, load_networks
from namesakes.indexer.linking.scene import Scene, Stretch
from namesakes.indexer.linking.spotting import Spotter
from namesakes.indexer.linking.vectors import FOLDER, load_vectors, unit
from namesakes.indexer.linking.words import WordCodes
from namesakes.kb import KnowledgeBase
from namesakes.records import ENTITY_TYPES, Chain, EntityType, Link
from namesakes.text.bags import Array
from namesakes.text.names import MAX_NAME_LENGTH
from namesakes.text.tagged import Name, Tagged
from namesakes.text.topics import TopicModel, load_topics
lazy from namesakes.indexer.linking import aida, baselines, kea, keyphrases, tagme

# A long document is linked a stretch at a time, which keeps the cost linear.
_STRETCH_CHAINS = 64
_STRETCH_CANDIDATES = 1500
_SCENE_CANDIDATES = 1000  # enough to outweigh the cost of a call to NumPy
_SPELLINGS = 4
_MENTIONS_READ = 30


class Linker:
    """`weights` is a file from `namesakes tune`, for the method "kea". One thread at a time."""

    def __init__(
        self,
        kb: KnowledgeBase,
        method: str = "learned",
        topics: TopicModel | None = None,
        weights: Path | None = None,
    ) -> None:
        if method not in METHODS:
            raise BadRequest(f"there is no linker {method!r}; choose from {', '.join(METHODS)}")
        if weights and method != "kea":
            raise BadRequest(f"tuned weights are for the linker 'kea', not {method!r}")
        self.kb, self._name, self._weights = kb, method, weights
        self._topics = topics or load_topics()
        vectors = load_vectors()
        codes = WordCodes(vectors, self._topics)
        self._digests = Digests(kb, vectors, codes, self._topics)
        self._candidates = Candidates(kb, vectors, self._digests)
        self._spotter = Spotter(kb, vectors, lru_cache(50_000)(self._type_of))
        self.reader = Reader(vectors, codes, self._topics)

    def spot(self, tagged: Tagged) -> list[Name]:
        """The tagger's names, corrected and extended by the aliases."""
        return self._spotter.spot(tagged)

    def link(self, texts: Iterable[tuple[Tagged, Sequence[Chain]]]) -> None:
        """Sets each chain's `link`, to None for a stranger. Many texts at once cost less."""
        texts = list(texts)
        for _, chains in texts:
            for chain in chains:
                chain.link = None
        for scene in self.scenes(texts):
            for chain, choice in zip(scene.chains, self._method.choose(scene), strict=True):
                if choice:
                    entry = scene.digests[choice.row]
                    chain.link = Link(
                        entry.id,
                        entry.name,
                        round(choice.confidence, 2),
                        choice.reason,
                        entry.type,
                        entry.description,
                        entry.url,
                    )

    def scenes(self, texts: Sequence[tuple[Tagged, Sequence[Chain]]]) -> Iterator[Scene]:
        """The chains that have candidates. Only the learned method takes several stretches."""
        wanted = [[_wanted(tagged.text, chain) for chain in chains] for tagged, chains in texts]
        known = self._candidates.get(name for names in wanted for name in names)
        waiting, rows = [], 0
        for (tagged, chains), names in zip(texts, wanted, strict=True):
            pairs = zip(chains, map(known.get, names), strict=True)
            for stretch in _stretches(tagged, [(one, found) for one, found in pairs if found]):
                waiting.append(stretch)
                rows += sum(len(options.digests) for options in stretch.options)
                if rows >= _SCENE_CANDIDATES or self._name != "learned":
                    yield Scene(waiting)
                    waiting, rows = [], 0
        if waiting:
            yield Scene(waiting)

    @cached_property
    def _networks(self) -> dict[str, list[Array]]:
        return load_networks(FOLDER)

    @cached_property
    def _method(self) -> Method:
        population = self.kb.population
        if self._name == "learned":
            return Ranker(self._networks, self.reader, population)
        if self._name == "tagme":
            return tagme.Tagme(population)
        if self._name == "aida":
            return aida.Aida(keyphrases.Keyphrases(self.kb, load_vectors().rarity), population)
        if self._name == "kea":
            weights = kea.KeaWeights.read(self._weights or FOLDER / "kea.json")
            return kea.Kea(weights, self.reader, population)
        return (
            baselines.Prior() if self._name == "prior" else baselines.Topics(self._topics, self.kb)
        )

    def _type_of(self, entry_id: str) -> EntityType:
        if stated := self.kb.entries([entry_id])[entry_id].type:
            return stated
        digest = self._digests.get([entry_id])[entry_id]
        if digest.likely_type:
            return digest.likely_type
        guess = entry_types(self._networks["types"], unit(digest.vector[None])[0])
        return ENTITY_TYPES[int(guess.argmax())]


def _stretches(tagged: Tagged, found: list[tuple[Chain, Options]]) -> Iterator[Stretch]:
    """Of about equal size."""
    count = -(-len(found) // _STRETCH_CHAINS)
    first = rows = 0
    for last, (_, options) in enumerate(found, 1):
        rows += len(options.digests)
        full = (last - first) * count >= len(found) or rows >= _STRETCH_CANDIDATES
        if full or last == len(found):
            yield Stretch(tagged, *zip(*found[first:last], strict=True))
            first, rows = last, 0


def _wanted(text: str, chain: Chain) -> Wanted:
    """The chain's name, then its other spellings; each with its # if it stands as a hashtag."""
    spellings = {chain.name: chain.name}
    for start, end in chain.mentions[:_MENTIONS_READ]:
        spelling = text[start : min(end, start + MAX_NAME_LENGTH)]
        if text[start - 1 : start] == "#" and " " not in spelling:
            spellings[spelling] = f"#{spelling}"
        elif spelling not in spellings:
            spellings[spelling] = spelling
    return Wanted(tuple(spellings.values())[:_SPELLINGS], chain.type == "person")
